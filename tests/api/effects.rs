//! Specs, queries, updates in place, and events.

use panoply::ActorEventKind::*;
use panoply::*;

use crate::support::*;

const PACK: &str = r#"
effects.live_bolt.modifiers = [{ attribute = "IncomingDamage", value = "source.Might" }]
effects.aimed_bolt.modifiers = [{ attribute = "IncomingDamage", value = { formula = "source.Might", snapshot = true } }]
effects.burn = { duration = 4, tags = ["Effect.Fire"] }
effects.chill = { duration = 9, tags = ["Effect.Ice"], grants_tags = ["State.Slow"] }
effects.ward = { duration = "infinite", immune_to = [{ tags = { any = ["Effect.Fire"] } }] }
effects.guard = { duration = 5, modifiers = [{ attribute = "Armor", value = "level * caller.Plates" }] }
effects.pulse = { duration = 1, period = 1, cues = ["Cue.Pulse"], stacking = { limit = 3 }, active_if = { none = ["State.Numb"] } }
effects.flinch = { modifiers = [{ attribute = "Might", value = -4 }], on_apply = ["rally"] }
effects.rally.modifiers = [{ attribute = "Might", value = 4 }, { attribute = "Armor", value = 1 }, { attribute = "Armor", value = 2 }]
effects.aura = { duration = "infinite", tags = ["Effect.Fire"] }
items.torch.grants = [{ effect = "aura" }]
"#;

fn spec_from_foe(game: &Game, effect: &str) -> EffectSpec {
    game.realm.system().make_spec(Application::new(effect).source(game.foe)).unwrap()
}

#[test]
fn a_spec_reads_snapshots_when_it_is_made_and_live_values_when_it_lands() {
    let mut game = Game::new(PACK);
    let (aimed, live) = (spec_from_foe(&game, "aimed_bolt"), spec_from_foe(&game, "live_bolt"));
    game.foe().set_base("Might", 30.0).unwrap();
    game.hero().apply_spec(&aimed).unwrap();
    assert_eq!(game.value("Health"), 90.0);
    game.hero().apply_spec(&live).unwrap();
    assert_eq!(game.value("Health"), 60.0);
}

#[test]
fn a_spec_lands_after_its_source_is_gone_and_another_actor_has_spawned() {
    let mut game = Game::new(PACK);
    let bolt = spec_from_foe(&game, "live_bolt");
    game.realm.despawn(game.foe).unwrap();
    game.foe = game.realm.spawn("hero").unwrap();
    game.foe().set_base("Might", 77.0).unwrap();
    game.hero().apply_spec(&bolt).unwrap();
    assert_eq!(game.value("Health"), 90.0);
}

#[test]
fn queries_find_by_own_granted_and_source_tags_and_removal_passes_over_grants() {
    let mut game = Game::new(PACK);
    let foe = game.foe;
    game.foe().add_tag("Race.Imp").unwrap();
    game.hero().apply(Application::new("burn").source(foe)).unwrap();
    game.foe().remove_tag("Race.Imp").unwrap();
    game.hero().apply("chill").unwrap();
    game.give("bag", "torch");

    let catalog = game.view().catalog().clone();
    let any = |tag| TagQueryDef::new().any([tag]);
    let found = |query: EffectQueryDef| -> Vec<_> {
        let query = catalog.effect_query(&query).unwrap();
        game.view().effects_matching(&query).map(|it| catalog.effects().name(it.effect())).collect()
    };
    let query = EffectQueryDef::new;
    assert_eq!(found(query().tags(any("Effect.Fire"))), ["burn", "aura"]);
    assert_eq!(found(query().grants(any("State"))), ["chill"]);
    assert_eq!(found(query().owns(TagQueryDef::new().all(["Effect", "State"]))), ["chill"]);
    assert_eq!(found(query().source(any("Race"))), ["burn"]);
    assert_eq!(found(query().tags(any("Effect.Fire")).effects(["aura", "chill"])), ["aura"]);

    let fire = catalog.effect_query(&query().tags(any("Effect.Fire"))).unwrap();
    assert_eq!(game.hero().remove_matching(&fire), 1);
    let aura = game.view().effects_of("aura").next().unwrap().handle();
    assert_eq!(game.hero().remove(aura), Err(EffectError::Granted));
}

#[test]
fn level_and_caller_values_change_in_place_while_the_clock_runs_on() {
    let mut game = Game::new(PACK);
    let guard = game.hero().apply(Application::new("guard").value("Plates", 2.0)).unwrap().unwrap();
    game.tick(2.0);
    game.hero().set_effect_level(guard, 3.0).unwrap();
    assert_eq!(game.value("Armor"), 6.0);
    game.hero().set_effect_value(guard, "Plates", 5.0).unwrap();
    assert_eq!(game.value("Armor"), 15.0);
    assert_eq!(game.view().effect(guard).unwrap().remaining(), seconds(3.0));
}

#[test]
fn an_effect_tells_of_each_turn_of_its_life_in_order() {
    let mut game = Game::new(PACK);
    let story = |game: &mut Game| -> Vec<String> {
        let line = |event| match event {
            ActorEvent::Cue { phase, .. } => format!("cue {phase:?}"),
            ActorEvent::EffectRemoved { premature, stacks, .. } => {
                format!("removed {premature} {stacks}")
            }
            other => format!("{:?}", other.kind()),
        };
        game.events().into_iter().filter(|it| it.kind() != TagChanged).map(line).collect()
    };
    game.hero().apply("pulse").unwrap();
    assert_eq!(story(&mut game), ["EffectApplied", "EffectAdded", "cue Added"]);
    game.hero().apply("pulse").unwrap();
    assert_eq!(story(&mut game), ["EffectApplied", "StacksChanged"]);
    game.hero().add_tag("State.Numb").unwrap();
    assert_eq!(story(&mut game), ["EffectSuppressed", "cue Removed"]);
    game.hero().remove_tag("State.Numb").unwrap();
    assert_eq!(story(&mut game), ["EffectResumed", "cue Added"]);
    game.tick(1.0);
    assert_eq!(
        story(&mut game),
        ["EffectExecuted", "cue Executed", "cue Removed", "removed false 2"]
    );
}

#[test]
fn an_immunity_says_what_it_blocked_and_by_what() {
    let mut game = Game::new(PACK);
    let (ward, foe) = (game.hero().apply("ward").unwrap(), game.foe);
    game.events();
    assert_eq!(
        game.hero().apply(Application::new("burn").source(foe)).unwrap_err().reason(),
        "immune"
    );
    let [ActorEvent::ImmunityBlocked { effect, by, .. }] = game.events()[..] else { panic!() };
    assert_eq!((effect.source, effect.target, by.handle), (foe, game.hero, ward));
}

#[test]
fn attribute_events_report_settled_values_only() {
    let mut game = Game::new(PACK);
    game.hero().apply("flinch").unwrap();
    let mut events = game.events();
    events.retain(|event| event.kind() == AttributeChanged);
    let [ActorEvent::AttributeChanged { old, new, .. }] = events[..] else { panic!("{events:?}") };
    assert_eq!((old, new), (Some(0.0), Some(3.0)));
}

#[test]
fn damage_reports_its_split_and_the_games_own_context() {
    let mut game = Game::new(PACK);
    game.hero().set_base("MaxShield", 5.0).unwrap();
    game.hero().set_base("Shield", 5.0).unwrap();
    let hit = Application::new("damage").value("Damage", 12.0).source(game.foe);
    game.hero()
        .apply(hit.location([1.0, 2.0, 3.0]).payload(data("head")).source_object(data("trap")))
        .unwrap();

    let event = game.events().into_iter().find(|event| event.kind() == DamageReceived);
    let Some(ActorEvent::DamageReceived { damage, context, .. }) = event else { panic!() };
    assert_eq!((damage.shield_lost, damage.health_lost, damage.shield_broken), (5.0, 7.0, true));
    assert_eq!((context.source(), context.location()), (Some(game.foe), Some([1.0, 2.0, 3.0])));
    assert_eq!(text(context.payload()), "head");
    assert_eq!(text(context.source_object().unwrap().data()), "trap");
}
