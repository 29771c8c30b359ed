//! What a game's own code can do in a fight, and combat rules that are written in Rust.

use std::time::Duration;

use panoply::net::{ClientId, Replica, ReplicaEvent, Server};
use panoply::*;

use crate::support::{Game, builder, built, seconds};

const PACK: &str = r#"
effects.smite = { tags = ["Damage.Holy"], executions = ["crit"], cues = ["Cue.Hit"] }
effects.dazed = { duration = "level" }
effects.parry = { duration = "infinite", absorbs = { amount = 1, tags = { all = ["Hit.Crit"] } } }
effects.gloat.modifiers = [{ attribute = "Might", value = "caller.Magnitude" }]
abilities.on_crit = { triggers = ["Event.Damage.Dealt"], trigger_if = { all = ["Hit.Crit"] }, self_effects = ["gloat"] }
abilities.on_cheer = { triggers = ["Event.Cheer"], self_effects = ["gloat"] }
abilities.gamble = { behavior = "gamble", cost = { Might = 1 } }
"#;

/// Always a critical hit of 20, which dazes and is cheered.
struct Crit;

impl Execution for Crit {
    fn execute(&self, hit: &mut ExecutionContext<'_>) {
        hit.tag_hit("Hit.Crit");
        hit.modify("IncomingDamage", Op::AddBase, 20.0);
        hit.apply(hit.target(), "dazed");
        hit.send_event(
            hit.context().source().unwrap(),
            NewEvent::new("Event.Cheer").magnitude(100.0),
        );
    }
}

/// Needs a target, and sets its actor's armor at random.
struct Gamble;

impl Behavior for Gamble {
    fn check(&self, attempt: &ActivationAttempt<'_>) -> Result<(), &'static str> {
        if attempt.targets().is_empty() { Err("nobody_to_play_with") } else { Ok(()) }
    }

    fn activate(&self, run: &mut AbilityRun<'_>) {
        run.commit().unwrap();
        let (roll, actor) = (run.random(), run.actor().id());
        run.actor_mut(actor).unwrap().set_base("Armor", roll).unwrap();
        run.end();
    }
}

fn content() -> Content {
    built(builder(PACK).execution("crit", Crit).behavior("gamble", Gamble))
}

fn names(game: &Game, tags: &TagSet) -> String {
    tags.names(game.realm.system().catalog().tags()).join(" ")
}

fn smite(game: &mut Game) {
    let smite = Application::new("smite").source(game.hero).level(3.0);
    game.foe().apply(smite).unwrap();
}

#[test]
fn an_execution_tags_its_hit_sends_events_and_applies_effects() {
    let mut game = Game::with(content());
    for ability in ["on_crit", "on_cheer"] {
        game.hero().learn(ability).unwrap();
    }
    game.foe().apply("parry").unwrap();
    smite(&mut game);

    assert_eq!(game.value("Might"), 10.0 + 20.0 + 100.0);
    let foe = game.realm.actor(game.foe).unwrap();
    assert_eq!(foe.attribute("Health"), Some(81.0));
    let dazed = foe.effects_of("dazed").next().unwrap();
    assert_eq!(
        (dazed.remaining(), dazed.spec().context().source()),
        (seconds(3.0), Some(game.hero))
    );

    let told = game.events().into_iter().filter_map(|event| match event {
        ActorEvent::DamageReceived { damage, tags, .. } => Some((damage.shield_lost, tags)),
        ActorEvent::Cue { magnitude, tags, .. } => Some((magnitude, tags)),
        _ => None,
    });
    let told = Vec::from_iter(told.map(|(amount, tags)| (amount, names(&game, &tags))));
    assert_eq!(told, [1.0, 20.0].map(|amount| (amount, "Damage.Holy Hit.Crit".to_owned())));
}

#[test]
fn a_client_gets_the_magnitude_and_the_tags_of_a_cue() {
    let (mut game, client) = (Game::with(content()), ClientId::new(1));
    let (mut server, mut replica) = (Server::new(&game.realm), Replica::new(content()));
    server.connect(client);
    let mut sync = |game: &mut Game| {
        for _ in 0..4 {
            if let Some(message) = replica.outgoing() {
                server.receive(&mut game.realm, client, &message).unwrap();
            }
            for (_, message) in server.update(&game.realm) {
                replica.receive(&message).unwrap();
            }
        }
        Vec::from_iter(replica.drain_events().filter_map(|event| match event {
            ReplicaEvent::Actor(ActorEvent::Cue { magnitude, tags, .. }) => {
                Some((magnitude, tags.iter().count()))
            }
            _ => None,
        }))
    };
    sync(&mut game);
    smite(&mut game);
    assert_eq!(sync(&mut game), [(20.0, 2)]);
}

#[test]
fn a_behavior_refuses_with_its_own_reason_and_draws_the_numbers_of_the_realm() {
    let mut game = Game::with(content());
    game.hero().learn("gamble").unwrap();
    let before = game.bytes();
    assert_eq!(
        game.realm.can_activate(game.hero, "gamble").unwrap_err().reason(),
        "nobody_to_play_with"
    );
    assert_eq!(game.hero().activate("gamble").unwrap_err().reason(), "nobody_to_play_with");
    assert_eq!(game.bytes(), before);

    let (mut twin, foe) = (game.realm.clone(), game.foe);
    game.hero().activate(Activation::new("gamble").target(foe)).unwrap();
    assert_eq!((game.value("Armor"), game.realm.random()), (twin.random(), twin.random()));
    assert_ne!(game.realm.random(), game.realm.random());
}

#[test]
fn the_details_of_instant_and_blocked_effects_are_raised_once_they_are_asked_for() {
    let mut game = Game::new(
        r#"effects.jab.values = { Roll = "3d1" }
        effects.hex = { duration = 5, values = { Roll = "4d1" } }
        effects.ward = { duration = 5, immune_to = [{ effects = ["jab"] }] }"#,
    );
    let roll = game.realm.system().catalog().value_names().get("Roll").unwrap();
    let rolls = |game: &mut Game| {
        Vec::from_iter(game.events().into_iter().filter_map(|event| match event {
            ActorEvent::EffectDetails { context, values, .. }
            | ActorEvent::EffectRemoved { context, values, .. } => {
                Some((context.source()?, values.get(roll)?))
            }
            _ => None,
        }))
    };
    let (foe, from_foe) = (game.foe, |effect: &str, foe| Application::new(effect).source(foe));
    game.hero().apply(from_foe("jab", foe)).unwrap();
    game.hero().apply(from_foe("hex", foe)).unwrap();
    game.tick(5.0);
    assert_eq!(rolls(&mut game), [(foe, 4.0)]);

    game.realm.set_effect_details(true);
    game.hero().apply(from_foe("jab", foe)).unwrap();
    game.hero().apply("ward").unwrap();
    game.hero().apply(from_foe("jab", foe)).unwrap_err();
    assert_eq!(rolls(&mut game), [(foe, 3.0), (foe, 3.0)]);
}

#[test]
fn a_refusal_keeps_its_random_numbers_unless_a_roll_decided_it() {
    let mut game = Game::new(
        r#"effects.brief = { duration = "rand() / 1000", values = { Roll = "1d6" } }
        effects.broken.values = { Roll = "1d6 / 0" }
        effects.warded.values = { Roll = "1d6" }
        effects.unlucky.chance = "rand() - 1"
        effects.picky = { values = { Roll = "1d6" }, apply_if = "caller.Roll > 6" }
        effects.ward = { duration = 5, immune_to = [{ effects = ["warded"] }] }"#,
    );
    game.hero().apply("ward").unwrap();
    for (effect, reason, keeps) in [
        ("brief", "bad_duration", true),
        ("broken", "bad_value", true),
        ("warded", "immune", true),
        ("unlucky", "chance", false),
        ("picky", "requirements", false),
    ] {
        let before = game.bytes();
        assert_eq!(game.hero().apply(effect).unwrap_err().reason(), reason);
        assert_eq!(game.bytes() == before, keeps, "{effect}");
    }
}

#[test]
fn an_explanation_says_which_modifiers_count() {
    let mut game = Game::new(
        r#"attribute_sets.Derived.Power = { follows = "target.Might" }
        [effects.gear]
        duration = "infinite"
        modifiers = [
            { attribute = "Power", value = 1, bonus_type = "luck" },
            { attribute = "Power", value = 2, bonus_type = "luck" },
            { attribute = "Power", value = 4, bonus_type = "luck", for = { all = ["Fire"] } },
        ]"#,
    );
    game.hero().add_attribute_set("Derived").unwrap();
    game.hero().apply("gear").unwrap();
    let counted = |explanation: Option<Explanation>| {
        let explanation = explanation.unwrap();
        assert_eq!(explanation.modifiers.len(), 4);
        assert_eq!(explanation.modifiers[0].origin, ModifierOrigin::Follows);
        let counting = explanation.modifiers.iter().filter(|it| it.counts);
        (Vec::from_iter(counting.map(|it| it.value)), explanation.current)
    };
    assert_eq!(counted(game.view().explain("Power")), (vec![10.0, 2.0], 12.0));
    assert_eq!(counted(game.view().explain_for("Power", ["Fire.Blue"])), (vec![10.0, 4.0], 14.0));
}

#[test]
fn a_spec_in_flight_keeps_the_tagged_read_of_a_source_that_is_gone() {
    let mut game = Game::new(
        r#"effects.pyromancy = { duration = "infinite", modifiers = [{ attribute = "Might", value = 5, for = { all = ["Fire"] } }] }
        effects.bolt = { tags = ["Fire"], modifiers = [{ attribute = "IncomingDamage", value = "tagged(source.Might)" }] }"#,
    );
    game.foe().apply("pyromancy").unwrap();
    let bolt = game.realm.system().make_spec(Application::new("bolt").source(game.foe)).unwrap();
    game.realm.despawn(game.foe).unwrap();
    game.hero().apply_spec(&bolt).unwrap();
    assert_eq!(game.value("Health"), 85.0);
}

#[test]
fn the_ability_system_alone_has_casts_charges_and_turns() -> Result<(), Box<dyn std::error::Error>>
{
    let guard = EffectDef::timed(EventClockDef::new("Event.Turn").count(2))
        .absorbs("2d1", TagQueryDef::new())
        .active_if("target.Health > 0");
    let brace = AbilityDef::new().cast_time(1.0).cooldown(10.0).charges(2).self_effects(["guard"]);
    let catalog = AbilityCatalog::builder()
        .effect("guard", guard)
        .ability("brace", brace)
        .archetype("knight", ArchetypeDef::new().attribute_sets(["Health"]).abilities(["brace"]))
        .build()?;
    let mut system = AbilitySystem::new(catalog);
    let knight = system.spawn("knight", &mut ())?;
    system.actor_mut(knight, &mut ())?.activate("brace")?;
    system.tick(Duration::from_millis(250), &mut ())?;
    let cast = system.actor(knight)?.casts().next().unwrap();
    assert_eq!((cast.remaining.as_millis(), cast.duration.as_millis()), (750, 1000));

    system.tick(Duration::from_secs(1), &mut ())?;
    system.actor_mut(knight, &mut ())?.send_event("Event.Turn")?;
    let knight = system.actor(knight)?;
    assert_eq!(
        (knight.charges("brace"), knight.next_charge("brace")),
        (Some(1), Some(seconds(9.75)))
    );
    let guard = knight.effects_of("guard").next().unwrap();
    assert_eq!((guard.remaining(), guard.duration()), (Remaining::Events(1), Remaining::Events(2)));
    assert_eq!((knight.absorb(), knight.casts().count()), (2.0, 0));
    Ok(())
}
