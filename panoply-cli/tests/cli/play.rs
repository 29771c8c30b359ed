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

fn play(input: &str) -> crate::support::Outcome {
    Desk::new().piping(format!("spawn hero adventurer\n{input}"), &["play"])
}

#[test]
fn the_prompt_lists_the_content_that_it_has_now() {
    assert_mentions(&play("list items").stdout, ["iron_helm", "bonuses.Armor"]);
    let outcome = Desk::new().piping("+++\nitems.pebble = {}\n+++\nlist", &["play"]);
    assert!(outcome.stdout.contains("pebble") && !outcome.stdout.contains("iron_helm"));
}

#[test]
fn the_prompt_takes_back_the_names_that_it_prints() {
    let printed = play("give hero.worn iron_helm").stdout;
    let name = printed.split_whitespace().find(|it| it.starts_with("iron_helm[")).unwrap();
    let wrong = name.replace("iron_helm", "ruby");
    let outcome = play(&format!(
        "give hero.worn iron_helm\ndestroy {wrong}\nexpect attr hero Armor = 5\n\
         destroy {name}\nexpect attr hero Armor = 0"
    ));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_mentions(&outcome.stderr, [&*format!("no item labelled `{wrong}`")]);
}

#[test]
fn undo_passes_over_queries_and_refusals_and_takes_a_transaction_whole() {
    let outcome = play(
        "give hero.worn iron_helm as helm\nbegin\ndestroy helm\ncommit\nexpect attr hero Armor = 0\n\
         give hero.worn ruby\nundo\nexpect attr hero Armor = 5\n\
         undo\nexpect attr hero Armor = 0\nwhy helm\nundo\nundo",
    );
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_mentions(&outcome.stdout, ["took back `begin`", "took back `spawn hero adventurer`"]);
    assert_mentions(&outcome.stderr, ["no item labelled `helm`", "nothing to undo"]);
}

#[test]
fn undo_takes_a_loop_whole_even_one_that_failed_or_has_no_end() {
    for last_lines in ["end", "expect time < 2\nend", "tick 1"] {
        let outcome = play(&format!("tick 1\nrepeat 3\ntick 1\n{last_lines}\nundo\nget time"));
        assert_mentions(&outcome.stdout, ["took back `repeat 3`"]);
        assert_eq!(outcome.stdout.lines().last(), Some("1"), "{last_lines}");
    }
}

#[test]
fn a_loop_that_fails_leaves_no_transaction_open() {
    let outcome = play("repeat 2\nbegin\nexpect time = 1\ncommit\nend\ngive hero.worn iron_helm");
    assert_mentions(&outcome.stdout, ["0 -> 5"]);
}

#[test]
fn input_that_ends_inside_a_loop_is_reported() {
    assert_mentions(&play("repeat 2\ntick 1").stderr, ["no `end`"]);
}

#[test]
fn undo_takes_back_spawns_one_at_a_time() {
    let spawns = "spawn a adventurer\ngive a.worn iron_helm\nspawn b adventurer\nspawn x nobody\n\
                  spawn c adventurer\nspawn d adventurer\n";
    let input = "undo\nexpect attr c Armor = 0\nshow d\nundo\nexpect attr b Armor = 0\nshow c\n\
                 undo\nexpect attr a Armor = 5\nshow b\n";
    let outcome = Desk::new().piping(format!("{spawns}{input}"), &["play"]);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_mentions(&outcome.stderr, ["labelled `d`", "labelled `c`", "labelled `b`"]);
    assert_mentions(
        &outcome.stdout,
        ["took back `spawn d adventurer`", "took back `spawn b adventurer`"],
    );
}
