//! `panoply play` and `panoply demo`.

use crate::support::{Desk, assert_mentions};

#[test]
fn the_demo_tells_of_equips_and_a_fight_without_colour_in_a_pipe() {
    let outcome = Desk::new().panoply(&["demo"]);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    assert_mentions(&outcome.stdout, ["0 -> 5", "`cooldown`", "by poison", "out of health"]);
    assert!(!outcome.stdout.contains('\u{1b}'));
}

#[test]
fn the_prompt_tells_what_changed_and_goes_on_after_a_mistake() {
    let input = "spawn hero adventurer\ngiev\ngive hero.worn ruby\ngive hero.worn iron_helm\n";
    let outcome = Desk::new().piping(input, &["play"]);
    assert_eq!(outcome.status, 0);
    assert_mentions(&outcome.stderr, ["did you mean `give`?", "not_accepted"]);
    assert_mentions(&outcome.stdout, ["Armor", "0 -> 5"]);
}

#[test]
fn the_prompt_gives_help_and_stops_at_quit() {
    let outcome = Desk::new().piping("help equip\nquit\nnonsense\n", &["play"]);
    assert_mentions(&outcome.stdout, ["equip ITEM PLACE"]);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn a_piped_expectation_that_fails_sets_the_status() {
    let desk = Desk::new().with("rat.toml", "actors.rat.attribute_sets = ['Health']");
    let outcome = desk.piping("spawn rat rat\nexpect attr rat Health = 1", &["play", "rat.toml"]);
    assert_eq!(outcome.status, 1);
}
