//! The command tells what went wrong, where it could have passed or stayed silent.

use std::fs;

use crate::support::{Desk, Outcome, RAT, assert_mentions, in_repository};

const PACK: &str = "
    effects.poison.duration = 5
    effects.broken.modifiers = [{ attribute = 'Health', value = '1 / target.Shield' }]
    effects.echo.on_apply = ['echo']
    abilities.bite = {}
    items.coin = { max_stack = 4000000000, counters.Year = 9007199254740993 }
    containers.purse = { type = 'Purse', slots = 2 }
    actors.rat = { attribute_sets = ['Health'], containers.purse = 'purse' }
";

/// The commands start at line 3.
fn run(commands: &str) -> Outcome {
    let scenario = format!("use pack.toml\nspawn rat rat\n{commands}");
    Desk::new().with("pack.toml", PACK).with("a.scenario", scenario).panoply(&["run", "a.scenario"])
}

fn check(pack: &str) -> Outcome {
    Desk::new().with("pack.toml", pack).panoply(&["check", "pack.toml"])
}

#[test]
fn a_query_of_a_name_that_was_never_defined_is_an_error() {
    for (line, meant) in [
        ("expect effects rat poisen = 0", "poison"),
        ("get remaining rat poisen", "poison"),
        ("expect running rat bit = 0", "bite"),
        ("expect attr rat Helth = none", "Health"),
        ("expect count rat.purse con = 0", "coin"),
        ("expect count rat.nowhere con = 0", "coin"),
        ("despawn rat\nexpect stacks rat poisen = 0", "poison"),
        ("connect ann\nexpect @ann effects rat poisen = 0", "poison"),
    ] {
        let outcome = run(line);
        assert_eq!((outcome.status, &*outcome.stdout), (1, ""), "{line}");
        assert_mentions(&outcome.stderr, [&*format!("did you mean `{meant}`?")]);
    }
}

#[test]
fn a_query_may_name_what_earlier_content_defined() {
    let outcome =
        run("+++\nactors.rat = {}\n+++\n+++\n+++\nget effects rat poison\nget level rat bite");
    assert_eq!((outcome.status, &*outcome.stdout), (0, "0\nnone\n"), "{outcome:?}");
}

#[test]
fn counts_capacities_and_counters_compare_exactly() {
    for (query, right, wrong) in [
        ("count rat.purse coin", "3e6", "3000001"),
        ("capacity rat.purse", "2.0", "2.000001"),
        ("counter c Year", "9007199254740993", "9007199254740992"),
    ] {
        let expect =
            |value| run(&format!("give rat.purse coin x3000000 as c\nexpect {query} = {value}"));
        assert_eq!([right, wrong].map(|value| expect(value).status), [0, 1], "{query}");
    }
}

#[test]
fn skipped_modifiers_and_cut_chains_are_warnings() {
    let commands = "apply rat broken\napply rat echo\napply rat broken\n";
    let prompt = Desk::new().with("pack.toml", PACK);
    let played = prompt.piping(format!("spawn rat rat\n{commands}"), &["play", "pack.toml"]);
    let ran = run(commands);
    assert_mentions(&ran.stderr, ["a.scenario:3", "a.scenario:4"]);
    for outcome in [ran, played] {
        let count = |words| outcome.stderr.matches(words).count();
        assert_eq!(outcome.status, 0);
        assert_eq!(count("warning: a modifier of `broken` on `Health` of rat is skipped"), 2);
        assert_eq!(count("warning: a chain of effects and abilities is cut"), 1);
    }
}

#[test]
fn save_replaces_only_a_save() {
    let save_over = |name: &str, earlier: &[u8]| {
        let desk = Desk::new().with(name, earlier).with("a.scenario", format!("{RAT}save {name}"));
        let outcome = desk.panoply(&["run", "a.scenario"]);
        (outcome, fs::read(desk.path(name)).unwrap())
    };
    for (name, text) in
        [("pack.toml", "items.a = {}"), ("a.json", "{ \"items\": {"), ("a.txt", "\n")]
    {
        let (outcome, left) = save_over(name, text.as_bytes());
        assert_eq!((outcome.status, &*left), (2, text.as_bytes()));
        assert_mentions(&outcome.stderr, [name, "is not a save"]);
    }
    for name in ["a.sav", "a.json"] {
        let (_, whole) = save_over(name, b"");
        for earlier in [&whole[..], &whole[..whole.len() / 2]] {
            let (outcome, left) = save_over(name, earlier);
            assert_eq!((outcome.status, &left), (0, &whole));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_was_killed_leaves_nothing_after_the_next() {
    let desk = Desk::new().with("a.scenario", format!("{RAT}save a.json"));
    let files = || fs::read_dir(desk.path("")).unwrap().count();
    for _ in 0..2 {
        // The system kills a process that writes past its limit on the size of files.
        let script = "ulimit -c 0; ulimit -f 0; exec \"$0\" run a.scenario";
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_panoply")]).current_dir(desk.path(""));
        assert!(!shell.output().unwrap().status.success());
    }
    assert!(!desk.path("a.json").exists());
    assert_eq!(desk.panoply(&["run", "a.scenario"]).status, 0);
    assert_eq!((files(), desk.path("a.json").exists()), (2, true));
}

#[test]
fn each_untidy_file_is_read_or_refused_with_its_cause() {
    for entry in fs::read_dir(in_repository("tests/scenarios/files")).unwrap() {
        let path = entry.unwrap().path();
        let (status, words): (_, &[_]) = match path.file_name().unwrap().to_str().unwrap() {
            "total-row.csv" => (0, &["warning: `Total` is the sum of the rows above it"]),
            "bare-tags.ini" | "misspelled-key.ini" => (1, &["+GameplayTagList="]),
            "misspelled-attribute.csv" => (1, &["did you mean `MaxHealth`?"]),
            "unquoted-decimal-comma.csv" => (1, &["decimal comma"]),
            "curly-quotes.toml" => (1, &["curly quotes", "decimal comma"]),
            _ => (0, &["is in order\n"]),
        };
        let outcome = Desk::new().panoply(&["check", path.to_str().unwrap()]);
        assert_eq!(outcome.status, status, "{outcome:?}");
        assert_mentions(&outcome.stderr, words.iter().copied());
    }
}

#[test]
fn a_folder_does_not_pass_over_what_is_nearly_content() {
    for (json, cause) in
        [(r#"{ "itmes": { "axe": {} } }"#, "`items`"), (r#"[{ "1": 5 }]"#, "`Name`")]
    {
        let outcome = Desk::new().with("pack/a.json", json).panoply(&["check", "pack"]);
        assert_eq!(outcome.status, 1);
        assert_mentions(&outcome.stderr, [cause]);
    }
}

#[test]
fn check_warns_of_a_capacity_whose_attribute_the_archetype_cannot_have() {
    let pack = "
        attribute_sets.Carry.Slots = 4
        containers.bag = { type = 'Bag', slots.attribute = 'Slots', max_weight.attribute = 'Slots' }
        actors.hero = { attribute_sets = ['Carry'], containers.bag = 'bag' }
        actors.account = { ability_system = false, containers.bag = 'bag' }
        actors.mule.containers.pack = 'bag'
    ";
    let outcome = check(pack);
    assert_eq!(outcome.status, 0);
    assert_mentions(
        &outcome.stderr,
        ["pack.toml:6", "`mule` cannot have", "`Carry`", "2 warnings"],
    );
    let granted = check(&format!("{pack}\nitems.saddle.grants = [{{ attribute_set = 'Carry' }}]"));
    assert_eq!(granted.stderr, "pack.toml is in order\n");
}

#[test]
fn check_warns_of_a_base_that_its_bounds_would_clamp() {
    let with = |bases| {
        check(&format!(
            "actors.ogre = {{ attribute_sets = ['Health'], attributes = {{ {bases} }} }}"
        ))
    };
    assert_mentions(&with("Health = 500").stderr, ["clamped to its `max` of 100", "`MaxHealth`"]);
    assert_mentions(&with("MaxHealth = 0").stderr, ["clamped to its `min` of 1"]);
    for bases in ["Health = 500, MaxHealth = 500", "MaxHealth = 50"] {
        assert_eq!(with(bases).stderr, "pack.toml is in order\n");
    }
}

#[test]
fn a_query_in_a_pack_may_nest_32_deep() {
    let nested = |depth| {
        format!("effects.a.apply_if = {}'A'{}", "{ all = [".repeat(depth), "] }".repeat(depth))
    };
    assert_eq!([32, 33].map(|depth| check(&nested(depth)).status), [0, 1]);
}

#[test]
fn control_characters_in_names_and_saves_are_printed_escaped() {
    let pack = r#"
        attribute_sets.S."A\u001b[2J\nB" = 1
        effects."e\u0007" = { duration = 9, modifiers = [{ attribute = "A\u001b[2J\nB", value = 1 }] }
        actors.rat = { attribute_sets = ["S"], effects = ["e\u0007"] }
    "#;
    let scenario =
        "use pack.toml\nspawn r\u{7} rat\nshow r\u{7}\nsave a.sav\nget attr r\u{7} x\u{9b}";
    let desk = Desk::new().with("pack.toml", pack).with("a.scenario", scenario);
    let desk = desk.with("bad.toml", "\"k\\u001b[2J\\nB\" = '\u{9b}'");
    for call in [&["run", "a.scenario"][..], &["inspect", "a.sav"], &["check", "bad.toml"]] {
        // With colour forced, nothing is stripped on the way out.
        let output = desk.command(call).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_mentions(&text, [r"\u{1b}[2J\nB"]);
        assert!(!text.contains(['\u{7}', '\u{9b}']) && !text.contains("\u{1b}[2J"), "{text:?}");
    }
}

#[cfg(unix)]
#[test]
fn control_characters_in_paths_are_printed_escaped() {
    let desk = Desk::new().with("a\r.toml", "").with("b\r.toml", "?").with("c\r.scenario", "?");
    for [command, path] in [
        ["check", "a\r.toml"],
        ["check", "b\r.toml"],
        ["run", "c\r.scenario"],
        ["inspect", "d\r."],
        ["new", "e\r."],
    ] {
        let Outcome { stdout, stderr, .. } = desk.panoply(&[command, path]);
        let text = stdout + &stderr;
        assert!(text.contains(r"\r.") && !text.contains('\r'), "{text:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_command_that_is_printed_can_be_pasted_into_a_shell() {
    for folder in ["my pack", "it's $HOME & \"more\"", "a*;b", "-x"] {
        let desk = Desk::new();
        let printed = desk.panoply(&["new", "--", folder]).stdout;
        let (_, rest) = printed.split_once("panoply check").unwrap();
        let script = format!("\"$0\" check {}", rest.split_once("finds mistakes").unwrap().0);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_panoply")]).current_dir(desk.path(""));
        assert!(shell.output().unwrap().status.success(), "{script}");
    }
}

#[test]
fn text_in_a_code_page_is_refused_with_its_line() {
    let bytes = b"tick 1\nspawn Zo\xe9 adventurer\n";
    let desk = Desk::new().with("a.scenario", bytes);
    assert_mentions(&desk.panoply(&["run", "a.scenario"]).stderr, ["a.scenario:2", "as UTF-8"]);
    assert_mentions(&desk.piping(*bytes, &["play"]).stderr, ["line 2", "UTF-8"]);

    let utf16 = "\u{feff}spawn Zoé adventurer\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_mentions(&desk.piping(Vec::from_iter(utf16), &["play"]).stdout, ["Zoé"]);
}
