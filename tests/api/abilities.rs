//! Inputs, instancing, and behaviors.

use panoply::ActorEventKind::*;
use panoply::*;

use crate::support::*;

const PACK: &str = r#"
abilities.drum = { behavior = "drum", input = "Fire" }
abilities.echo = { behavior = "drum", instancing = "per_execution" }
abilities.sacrifice.behavior = "sacrifice"
effects.plated = { duration = "infinite", modifiers = [{ attribute = "Armor", value = 5 }] }
items.stick.grants = [{ ability = "drum", level = { counter = "Rank" } }]
items.idol.grants = [{ ability = "sacrifice" }, { effect = "plated" }]
"#;

struct Sacrifice;

impl Behavior for Sacrifice {
    fn activate(&self, run: &mut AbilityRun<'_>) {
        let idol = run.item().unwrap().id();
        assert_eq!(run.actor().attribute("Armor"), Some(5.0));
        run.commit_items(&Transaction::new().destroy(idol)).unwrap().unwrap();
        assert_eq!(run.actor().attribute("Armor"), Some(0.0));
        run.end();
    }
}

fn game() -> Game {
    Game::with(built(builder(PACK).behavior("drum", Drum).behavior("sacrifice", Sacrifice)))
}

#[test]
fn an_input_starts_its_ability_and_only_its_own_release_ends_it() {
    let mut game = game();
    let spec = game.hero().learn("drum").unwrap();
    assert!(game.hero().bind_input(spec, "Alt"));
    assert_eq!(
        game.hero().activate(Activation::by_input("Fire")),
        Err(ActivationError::NotGranted)
    );
    game.hero().activate(Activation::by_input("Alt")).unwrap();
    game.hero().release_input("Fire");
    assert_eq!(game.view().runs().count(), 1);
    game.hero().release_input("Alt");
    assert_eq!(game.view().runs().count(), 0);
}

#[test]
fn an_ability_given_for_one_run_leaves_with_it() {
    let mut game = game();
    game.hero().activate_once("drum", 2.0).unwrap();
    game.tick(1.0);
    assert_eq!(game.value("Health"), 98.0);
    game.hero().send_event("Event.Stop.Now").unwrap();
    let mut kinds = game.kinds();
    kinds.retain(|kind| format!("{kind:?}").starts_with("Ability"));
    assert_eq!(
        kinds,
        [AbilityGranted, AbilityActivated, AbilityCommitted, AbilityEnded, AbilityRevoked]
    );
    assert_eq!(game.view().abilities().count(), 0);
}

#[test]
fn per_actor_variables_outlast_a_run() {
    let mut game = game();
    let spec = game.hero().learn("drum").unwrap();
    for _ in 0..2 {
        let run = game.hero().activate("drum").unwrap();
        assert_eq!(game.hero().activate("drum"), Err(ActivationError::AlreadyActive));
        game.tick(1.0);
        game.hero().cancel_run(run);
    }
    assert_eq!(game.view().spec(spec).unwrap().variable(BEATS), 2);
}

#[test]
fn per_execution_runs_have_variables_of_their_own() {
    let mut game = game();
    game.hero().learn("echo").unwrap();
    for _ in 0..2 {
        game.hero().activate("echo").unwrap();
        game.tick(1.0);
    }
    assert_eq!(game.value("Health"), 100.0 - (1.0 + 2.0) - 1.0);
}

#[test]
fn a_running_ability_follows_its_items_level() {
    let mut game = game();
    let stick = game.give("bag", NewItem::new("stick").counter("Rank", 1));
    let run = game.hero().activate("drum").unwrap();
    game.commit(Transaction::new().set_counter(stick, "Rank", 7));
    game.tick(1.0);
    assert_eq!(game.value("Health"), 93.0);
    assert!(game.view().runs_of("drum").eq([run]));
}

#[test]
fn a_behavior_can_destroy_the_item_that_gives_it() {
    let mut game = game();
    let idol = game.give("bag", "idol");
    game.hero().activate("sacrifice").unwrap();
    assert!(game.realm.inventory().item(idol).is_none());
    assert_eq!((game.view().abilities().count(), game.view().runs().count()), (0, 0));
}
