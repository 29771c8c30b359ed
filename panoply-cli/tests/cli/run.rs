//! `panoply run`: exit statuses, streams, and files as people save them.

use std::process::Stdio;

use crate::support::{Desk, Outcome, RAT, assert_mentions};

fn run(commands: &str) -> Outcome {
    Desk::new().with("a.scenario", format!("{RAT}{commands}")).panoply(&["run", "a.scenario"])
}

#[test]
fn standard_output_has_only_what_scenarios_print() {
    let outcome = run("apply rat damage Damage=99.5\nget attr rat Health\nget attr rat Stamina");
    assert_eq!((outcome.status, &*outcome.stdout), (0, "0.5\nnone\n"));
    assert_eq!(outcome.stderr, "1 scenario: 1 passed, 0 failed\n");
}

#[test]
fn a_failed_expectation_shows_its_line_and_both_values_and_goes_on() {
    let outcome = run("expect attr rat Health = 5\nget attr rat Health");
    assert_eq!((outcome.status, &*outcome.stdout), (1, "100\n"));
    let parts = ["a.scenario:5", "expect attr rat Health = 5", "expected 5, found 100", "base"];
    assert_mentions(&outcome.stderr, parts);
}

#[test]
fn a_refusal_that_is_not_expected_stops_the_scenario() {
    for line in ["tick -1", "refuse cooldown tick -1"] {
        let outcome = run(&format!("{line}\nget attr rat Health"));
        assert_eq!((outcome.status, &*outcome.stdout), (1, ""));
        assert_mentions(&outcome.stderr, ["bad_value"]);
    }
}

#[test]
fn an_expected_refusal_that_does_not_come_fails() {
    assert_eq!(run("refuse bad_value tick 1").status, 1);
}

#[test]
fn nothing_of_a_malformed_scenario_runs() {
    let outcome = run("get attr rat Health\ntikc 1\ntick soon");
    assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
    assert_mentions(&outcome.stderr, ["a.scenario:6", "did you mean `tick`?", "a.scenario:7"]);
}

#[test]
fn a_mistake_in_inline_content_names_its_line_in_the_scenario() {
    let desk = Desk::new().with("a.scenario", "# A typo.\n+++\nitems.axe.wieght = 1\n+++");
    let outcome = desk.panoply(&["run", "a.scenario"]);
    assert_eq!(outcome.status, 1);
    assert_mentions(&outcome.stderr, ["a.scenario:3", "weight"]);
}

#[test]
fn wrong_calls_and_unreadable_files_give_status_two() {
    let desk = Desk::new().with("empty/notes.txt", "").with("a.scenario", "use nowhere");
    let calls: [&[_]; 6] = [
        &[],
        &["fly"],
        &["run"],
        &["run", "b.scenario"],
        &["run", "empty"],
        &["run", "a.scenario"],
    ];
    for call in calls {
        assert_eq!(desk.panoply(call).status, 2, "{call:?}");
    }
}

#[test]
fn a_folder_runs_in_name_order_and_the_worst_status_counts() {
    let desk = Desk::new()
        .with("all/b/deep.SCENARIO", format!("{RAT}get tag rat Any"))
        .with("all/a.scenario", format!("{RAT}get attr rat Health\ntick -1"))
        .with("all/.hidden.scenario", "nonsense");
    let outcome = desk.panoply(&["run", "all"]);
    assert_eq!((outcome.status, &*outcome.stdout), (1, "100\n0\n"));
    assert_mentions(&outcome.stderr, ["2 scenarios: 1 passed, 1 failed"]);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let desk = Desk::new().with("a.scenario", format!("{RAT}get attr rat Health"));
    for call in [&["run", "a.scenario"][..], &["demo"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(call).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{call:?}");
    }
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let clean = "use \"my pack\"\nspawn Zoé fée\nget attr zoé Health # all of it\n";
    let utf16 = || std::iter::once(0xfeff).chain(clean.encode_utf16());
    let variants: [Vec<u8>; 9] = [
        clean.into(),
        format!("\u{feff}{clean}").into(),
        utf16().flat_map(u16::to_le_bytes).collect(),
        utf16().flat_map(u16::to_be_bytes).collect(),
        clean.replace('\n', " \r\n\t").into(),
        clean.replace('\n', "\r").replace("get ", "get\t\u{a0}").into(),
        clean.to_uppercase().replace("MY PACK", "my pack").into(),
        clean.replace('"', "").into(),
        clean.replace("\"my pack\"", r"'.\my pack\pack.toml'").into(),
    ];
    for bytes in variants {
        let desk = Desk::new()
            .with("dé jà/my pack/pack.toml", "actors.'fée'.attribute_sets = ['Health']")
            .with("dé jà/a.scenario", &bytes);
        let outcome = desk.panoply(&["run", "dé jà/a.scenario"]);
        assert_eq!(outcome.stdout, "100\n", "{outcome:?} from {:?}", bytes.escape_ascii());
    }
}
