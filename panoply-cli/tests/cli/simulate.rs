//! `panoply simulate`, and the loops and variables that it builds on.

use std::fs;

use serde_json::Value;

use crate::support::{Desk, RAT, assert_mentions, in_repository};

/// Each blow kills with a chance of 1 in `$sides`.
const DUEL: &str = r#"let sides = 4
+++
actors.rat.attribute_sets = ["Health"]
effects.blow.modifiers = [{ attribute = "IncomingDamage", value = "if(dice(1, caller.Sides) == 1, 100, 0)" }]
items = { b.tags = ["Sword.Long"], "=a<&".tags = ["Sword"], base = { abstract = true, tags = ["Sword"] } }
+++
let weapon = b
spawn rat rat
until attr rat Health <= 0
    apply rat blow Sides=$sides
    tick 1
end
record blows time
"#;

fn desk(scenario: &str) -> Desk {
    Desk::new().with("a.scenario", scenario)
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn the_mean_and_the_spread_are_those_of_the_odds() {
    let outcome =
        desk(DUEL).panoply(&words("simulate a.scenario --vary sides=1,4 --seeds 4000 --json"));
    let rows: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let figure = |row: usize, key: &str| rows[row][key].as_f64().unwrap();
    assert_eq!(
        [figure(0, "sides"), figure(0, "blows.mean"), figure(0, "blows.sd")],
        [1.0, 1.0, 0.0]
    );
    // The blows are geometric, with a mean of 4 and a variance of 12. Allow four standard errors.
    assert!((figure(1, "blows.mean") - 4.0).abs() < 4.0 * (12.0_f64 / 4000.0).sqrt(), "{rows}");
    assert!((figure(1, "blows.sd") - 12.0_f64.sqrt()).abs() < 0.32, "{rows}");
}

#[test]
fn results_and_failures_are_the_same_on_any_number_of_cores() {
    for (last_line, status) in [("", 0), ("expect time < 15", 1)] {
        let desk = desk(&format!("{DUEL}{last_line}"));
        let [one, many] = ["1", "5"].map(|threads| {
            let mut command =
                desk.command(&words("simulate a.scenario --vary sides=2..4 --seeds 300 --csv"));
            command.env("RAYON_NUM_THREADS", threads).output().unwrap()
        });
        assert_eq!(one.status.code(), Some(status));
        assert_eq!(one, many);
    }
}

#[test]
fn a_failure_prints_the_command_that_repeats_it() {
    let desk = desk(&format!("seed 7\n{DUEL}expect time < 9"));
    let outcome = desk.panoply(&words("simulate a.scenario --vary sides=1,4 --seeds 200"));
    let command = outcome.stderr.lines().last().unwrap().strip_prefix("panoply ").unwrap();
    let again = desk.panoply(&words(command));
    assert_eq!((outcome.status, again.status), (1, 1));
    assert_eq!(outcome.stderr.lines().next(), again.stderr.lines().next());
}

#[test]
fn names_stay_text_and_saves_stay_in_memory() {
    let desk = desk(&format!("{DUEL}save a.json\nload a.json\nshow rat"));
    let call = "simulate a.scenario --vary weapon=tag:Sword --let sides=1 --csv --plot a.svg";
    let rows = "weapon,blows.mean,blows.sd,blows.min,blows.max\n'=a<&,1,0,1,1\nb,1,0,1,1\n";
    assert_eq!(desk.panoply(&words(call)).stdout, rows);
    assert_mentions(&fs::read_to_string(desk.path("a.svg")).unwrap(), ["=a&lt;&amp;"]);
    assert!(!desk.path("a.json").exists());
}

#[test]
fn a_wrong_call_exits_with_2() {
    for call in
        ["--vary x=1", "--vary weapon=tag:Axe", "--vary sides=3..1", "--sort x", "--seeds 0"]
    {
        let outcome = desk(DUEL).panoply(&words(&format!("simulate a.scenario {call}")));
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{call}");
    }
}

#[test]
fn a_record_that_only_some_runs_have_fails() {
    let outcome = desk("let n = 1\nrepeat $n\nrecord t time\nend")
        .panoply(&words("simulate a.scenario --vary n=1,0"));
    assert_eq!(outcome.status, 1);
    assert_mentions(&outcome.stderr, ["without the record `t`", "--let n=0 --seed 1"]);
}

#[test]
fn loops_and_comparisons_fail_clearly() {
    for (lines, status, message) in [
        ("until time > 0\nuntil time > 0\nend\nend", 1, "100,000 rounds"),
        ("expect attr rat Health < none", 1, "compares numbers"),
        ("record a archetype rat", 1, "a number to record"),
        ("repeat 2", 2, "no `end`"),
        ("end", 2, "no `repeat`"),
        ("repeat 2\nbegin\nend", 2, "same loop"),
    ] {
        let outcome = desk(&format!("{RAT}{lines}")).panoply(&["run", "a.scenario"]);
        assert_eq!(outcome.status, status, "{lines}");
        assert_mentions(&outcome.stderr, [message]);
    }
}

#[test]
fn the_end_of_a_malformed_loop_is_no_second_mistake() {
    let outcome = desk("repeat -1\nend").panoply(&["run", "a.scenario"]);
    assert_eq!((outcome.status, outcome.stderr.matches("error:").count()), (2, 1));
}

#[test]
fn a_formula_that_rolls_cannot_choose_gear() {
    let input = "spawn hero adventurer\nbest hero.worn \"1d6\"";
    let outcome = Desk::new().piping(input, &["play"]);
    assert_mentions(&outcome.stderr, ["cannot be used: this formula cannot roll"]);
}

#[test]
fn the_plot_in_the_manual_is_what_its_command_draws() {
    let (desk, duel) = (Desk::new(), in_repository("examples/packs/swords/duel.scenario"));
    let options = words("--vary weapon=tag:Item.Sword --vary level=1..20 --seeds 10 --plot a.svg");
    assert_eq!(
        desk.panoply(&[vec!["simulate", duel.to_str().unwrap()], options].concat()).status,
        0
    );
    let [drawn, shown] =
        [desk.path("a.svg"), in_repository("docs/duel.svg")].map(fs::read_to_string);
    assert!(drawn.unwrap().lines().eq(shown.unwrap().lines()), "draw docs/duel.svg again");
}
