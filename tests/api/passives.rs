//! Passives that have a behavior, through death and actor saves.

use std::time::Duration;

use panoply::save::{ActorSave, Format};
use panoply::*;

use crate::support::*;

const PACK: &str = r#"
effects.thick_skin = { duration = "infinite", modifiers = [{ attribute = "Armor", value = 5 }] }
effects.pulse.modifiers = [{ attribute = "MaxShield", value = 1 }]

[abilities.aura]
behavior = "aura"
activate_on_grant = true
cost = { Might = 10 }
cooldown = 100
self_effects = ["thick_skin"]
"#;

const CALLS: Variable<Vec<String>> = Variable::new("calls");

/// Pays, applies its effects, and pulses at once and then each second. It notes why it is called.
struct Aura;

fn note(run: &mut AbilityRun<'_>) {
    let mut calls = run.get(CALLS);
    calls.push(format!("{:?}", run.cause()));
    run.set(CALLS, calls).unwrap();
}

impl Behavior for Aura {
    fn activate(&self, run: &mut AbilityRun<'_>) {
        note(run);
        run.commit().unwrap();
        run.apply_effects();
        self.resume(run);
    }

    fn resume(&self, run: &mut AbilityRun<'_>) {
        run.apply(run.actor().id(), "pulse").unwrap();
        run.wait(Duration::from_secs(1));
    }

    fn end(&self, run: &mut AbilityRun<'_>) {
        note(run);
    }
}

fn game() -> Game {
    let mut game = Game::with(built(builder(PACK).behavior("aura", Aura)));
    game.hero().learn("aura").unwrap();
    game.tick(1.0);
    game
}

fn assert_it_runs_on_and_nothing_has_doubled(mut game: Game, calls: &[&str]) {
    assert_eq!(game.view().specs_of("aura").next().unwrap().variable(CALLS), calls);
    assert_eq!(["Might", "Armor", "MaxShield"].map(|name| game.value(name)), [0.0, 5.0, 2.0]);
    assert_eq!(game.view().cooldown("aura"), Some(seconds(99.0)));
    game.tick(1.0);
    assert_eq!(game.value("MaxShield"), 3.0);
}

#[test]
fn a_behavior_is_told_of_its_death_and_then_that_it_starts_again() {
    let mut game = game();
    game.hero().set_base("Health", 0.0).unwrap();
    assert!(game.view().is_dead());
    game.hero().set_base("Health", 1.0).unwrap();
    assert_it_runs_on_and_nothing_has_doubled(game, &["Activated", "Cancelled", "Restarted"]);
}

#[test]
fn a_behavior_starts_again_with_its_variables_after_a_restore_or_an_import() {
    let mut home = game();
    let save = ActorSave::of(&home.realm, home.hero, Format::Binary).unwrap();
    save.restore(&mut home.realm, home.hero).unwrap();
    assert_it_runs_on_and_nothing_has_doubled(home, &["Activated", "Restarted"]);

    let mut abroad = Game::with(built(builder(PACK).behavior("aura", Aura)));
    save.import(&mut abroad.realm, abroad.hero).unwrap();
    assert_it_runs_on_and_nothing_has_doubled(abroad, &["Activated", "Restarted"]);
}
