//! `panoply check` and `panoply new`.

use crate::support::{Desk, assert_mentions, in_repository};

#[test]
fn each_faulty_pack_fails_and_mentions_its_names() {
    let folders = ["content-errors", "combat-errors", "rolled-gear-errors"];
    let folders = folders.map(|name| in_repository(&format!("tests/scenarios/{name}")));
    for entry in folders.into_iter().flat_map(|it| std::fs::read_dir(it).unwrap()) {
        let pack = entry.unwrap().path();
        let text = std::fs::read_to_string(&pack).unwrap();
        let (_, names) = text.lines().next().unwrap().split_once("mentions:").unwrap();
        let outcome = Desk::new().panoply(&["check", pack.to_str().unwrap()]);
        assert_eq!(outcome.status, 1, "{pack:?}");
        assert_mentions(&outcome.stderr, names.split_whitespace());
    }
}

#[test]
fn the_example_packs_are_free_of_warnings() {
    let examples = std::fs::read_dir(in_repository("examples/packs")).unwrap();
    let examples = examples.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    for pack in examples.chain([in_repository("panoply-cli/starter")]) {
        let outcome = Desk::new().panoply(&["check", "--json", pack.to_str().unwrap()]);
        assert_eq!((outcome.status, &*outcome.stdout), (0, "[]\n"), "{pack:?}");
    }
}

#[test]
fn json_gives_each_mistake_with_its_place() {
    let desk = Desk::new().with("pack.toml", "[effects.stunned]\ndurration = 2");
    let outcome = desk.panoply(&["check", "pack.toml", "--json"]);
    let found: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(outcome.status, 1);
    assert_eq!((&found[0]["file"], &found[0]["line"]), (&"pack.toml".into(), &2.into()));
}

#[test]
fn a_name_of_the_games_code_is_a_warning_to_check_and_an_error_to_run() {
    let desk = Desk::new()
        .with("pack.toml", "effects.blow.executions = ['pierce']")
        .with("a.scenario", "use pack.toml");
    let checked = desk.panoply(&["check", "pack.toml"]);
    assert_eq!(checked.status, 0);
    assert_mentions(&checked.stderr, ["warning", "pierce"]);
    assert_eq!(desk.panoply(&["run", "a.scenario"]).status, 1);
}

#[test]
fn a_missing_pack_is_a_wrong_call() {
    assert_eq!(Desk::new().panoply(&["check", "nowhere"]).status, 2);
}

#[test]
fn a_new_pack_checks_and_runs() {
    let desk = Desk::new();
    for command in ["new", "check", "run"] {
        let outcome = desk.panoply(&[command, "games/my pack"]);
        assert_eq!(outcome.status, 0, "{outcome:?}");
    }
}

#[test]
fn a_new_pack_overwrites_nothing() {
    let desk = Desk::new().with("pack/gear.toml", "# mine");
    assert_eq!(desk.panoply(&["new", "pack"]).status, 2);
    assert_eq!(std::fs::read_to_string(desk.path("pack/gear.toml")).unwrap(), "# mine");
    assert_eq!(std::fs::read_dir(desk.path("pack")).unwrap().count(), 1);
}
