//! A game's own code in every place that takes some.

use panoply::*;

use crate::support::*;

const PACK: &str = r#"
attribute_sets.Wrath = { Fury = 0, Peak = 0, Insult = { meta = true } }
containers.rack = { type = "Container.Rack", slots = { pegs = "2" }, rules = ["no_junk"] }
actors.smith = { attribute_sets = ["Health", "Combat", "Wrath"], containers = { rack = "rack" } }
effects.heft = { duration = "infinite", modifiers = [{ attribute = "Armor", value = { custom = "half_might" } }] }
effects.taunt = { executions = ["insult"], can_apply = ["not_oneself"] }
abilities.drum.behavior = "drum"
items.hammer = { fragments.price = 30, grants = [{ effect = "heft" }, { ability = "drum" }] }
items.junk.fragments.price = 0
items.curse.fragments.price = 13
"#;

#[derive(serde::Deserialize)]
struct Price(u32);

struct Code;

impl CustomMagnitude for Code {
    fn captures(&self) -> Vec<Capture> {
        vec![Capture::target("Might")]
    }

    fn calculate(&self, calculation: &Calculation<'_>) -> f64 {
        calculation.captured(0) / 2.0
    }
}

impl Execution for Code {
    fn captures(&self) -> Vec<Capture> {
        vec![Capture::source("Might").snapshot()]
    }

    fn execute(&self, execution: &mut ExecutionContext<'_>) {
        let insult = execution.captured(0) + execution.value("Spite").unwrap();
        execution.modify("Insult", Op::AddBase, insult);
    }
}

impl Requirement for Code {
    fn allows(&self, attempt: &Attempt<'_>) -> bool {
        attempt.source().map(ActorView::id) != Some(attempt.target().id())
    }
}

impl AttributeHooks for Code {
    fn adjust_base(&self, write: &BaseWrite<'_>) -> f64 {
        if write.name() == "Fury" { write.value() * 2.0 } else { write.value() }
    }

    fn adjust_current(&self, value: &UnclampedValue<'_>) -> f64 {
        value.value().floor()
    }

    fn executed(&self, executed: &mut ExecutedModifier<'_>) {
        let amount = executed.amount();
        executed.set_base("Fury", amount).unwrap();
    }

    fn changed(&self, change: &mut AttributeChange<'_>) {
        if change.name() == "Fury" {
            let after = change.new_value();
            change.set_base("Peak", after).unwrap();
        }
    }
}

struct Pegs(f64);

impl CapacitySource for Pegs {
    fn capacity(&self, _: &CapacityQuery) -> Option<f64> {
        Some(self.0)
    }
}

#[derive(Default)]
struct Meshes(Vec<ItemId>);

impl ObserverHandler for Meshes {
    fn entered(&mut self, item: ItemView) {
        self.0.push(item.id());
    }

    fn left(&mut self, item: ItemId) {
        self.0.retain(|&shown| shown != item);
    }
}

#[test]
fn a_games_own_code_plugs_into_every_seam() {
    let priced = |price: u32, reason: &'static str| {
        move |query: &RuleQuery| {
            if query.fragment::<Price>().unwrap().0 == price { Err(reason) } else { Ok(()) }
        }
    };
    let mut game = Game::with(built(
        builder(PACK)
            .fragment::<Price>("price")
            .provider("pegs", |pegs: &str| {
                pegs.parse().map(Pegs).map_err(|_| BindError::new("not a number"))
            })
            .rule("no_junk", priced(0, "junk"))
            .rule_everywhere(priced(13, "cursed"))
            .magnitude("half_might", Code)
            .execution("insult", Code)
            .requirement("not_oneself", Code)
            .hooks("Wrath", Code)
            .behavior("drum", Drum)
            .resolver(|item: ItemView<'_>| Some(data(&format!("peg {}", item.slot())))),
    ));
    game.hero = game.realm.spawn("smith").unwrap();
    let rack = game.container("rack");

    assert_eq!(game.realm.give(rack, "junk", 1).unwrap_err().reason(), "junk");
    assert_eq!(game.realm.give(rack, "curse", 1).unwrap_err().reason(), "cursed");
    assert_eq!(game.realm.give(rack, "hammer", 3).unwrap_err().reason(), "no_room");
    let hammer = game.give("rack", "hammer");
    let (mut observer, mut meshes) = (Observer::new(owner_of(game.hero)), Meshes::default());
    observer.sync(game.realm.inventory(), &mut meshes);
    assert_eq!(meshes.0, [hammer]);

    game.hero().set_base("Might", 14.0).unwrap();
    assert_eq!(game.value("Armor"), 7.0);
    game.commit(Transaction::new().move_to(hammer, rack.slot(1)));
    let heft = game.view().effects_of("heft").next().unwrap();
    assert_eq!(text(heft.source_object().unwrap().data()), "peg 1");

    let (taunt, foe) = (Application::new("taunt").value("Spite", 0.75), game.foe);
    assert_eq!(game.hero().apply(taunt.clone()).unwrap_err().reason(), "custom");
    game.hero().apply(taunt.source(foe)).unwrap();
    assert_eq!(game.view().base("Fury"), Some(21.5));
    assert_eq!(["Fury", "Peak", "Insult"].map(|name| game.value(name)), [21.0, 21.0, 0.0]);

    game.hero().activate("drum").unwrap();
    game.tick(2.0);
    assert_eq!(game.value("Health"), 97.0);
    game.commit(Transaction::new().destroy(hammer));
    observer.sync(game.realm.inventory(), &mut meshes);
    assert_eq!((meshes.0.len(), game.view().runs().count()), (0, 0));
}
