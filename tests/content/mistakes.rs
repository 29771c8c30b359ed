//! Each mistake is reported once, where it is, and hides no other.

use panoply::Content;

use crate::support::mistakes;

fn in_toml(pack: &str) -> Vec<String> {
    mistakes(Content::from_toml(pack))
}

fn in_json(pack: &str) -> Vec<String> {
    mistakes(Content::builder().json("pack.json", pack).build())
}

#[test]
fn all_mistakes_are_reported_in_one_run() {
    let pack = r#"
[attribute_sets.Combat]
Armor = "none"
Mana = { bsae = 5, replicate = "me" }

[curves.blade]
keys = [[0, 0], [1], [2, 3, 4]]

[effects.plated]
duration = "infinite"
colour = "red"
modifiers = [
    { atribute = "Armor", value = 1 },
    { attribute = "Armor", value = true },
    { attribute = "Armor" },
    { attribute = "Armor", op = "add", value = { curve = "blade", scael = 2 } },
    { attribute = "Armour", value = 1, channel = 300 },
]

[containers.bag]
type = "Container.Bag"
slots = 4
accepts = ["Item"]

[items.helm]
weight = "heavy"
max_stack = 1.5
tags = "Item.Helm"
grant = [{ effect = "platd" }]

[itmes.boots]
holds = "sack"
"#;
    insta::assert_snapshot!(in_toml(pack).join("\n"));
}

#[test]
fn a_definition_that_cannot_be_read_can_still_be_named() {
    let pack = r#"
        effects.glow = 5
        effects.haste.duration = true
        containers.bag.slots = 4
        items.ring = { holds = "bag", grants = [{ effect = "glow" }, { effect = "haste" }] }"#;
    let found = in_toml(pack);
    assert_eq!(found.len(), 3, "{found:#?}");
    assert_eq!(found[2], "4: containers.bag: the key `type` is missing");
}

#[test]
fn a_misspelled_key_is_taken_for_the_one_that_was_meant() {
    let pack = "effects.glow.durration = 'infinite'\nitems.ring.grants = [{ efect = 'glow' }]";
    assert_eq!(
        in_toml(pack),
        [
            "1: effects.glow.durration: there is no key `durration` here (did you mean `duration`?)",
            "2: items.ring.grants[0].efect: there is no key `efect` here (did you mean `effect`?)",
        ]
    );
}

#[test]
fn what_a_dropped_value_leaves_empty_is_no_second_mistake() {
    let pack = "items.ring.grants = [{ effect = 5 }]\ncurves.c.keys = [[0, 'a']]";
    assert_eq!(in_toml(pack).len(), 2, "{:#?}", in_toml(pack));
}

#[test]
fn a_key_written_twice_in_another_case_is_refused() {
    let found = in_toml("[items.axe]\nweight = 1\nWeight = 2");
    assert!(found[0].starts_with("3: items.axe.Weight: the key `Weight` is defined twice"));
    assert_eq!(found.len(), 1);
}

#[test]
fn a_built_in_name_cannot_be_defined_again() {
    assert_eq!(
        in_toml("\n[effects.heal]"),
        ["2: effects.heal: the effect `heal` is defined twice"]
    );
}

#[test]
fn toml_that_repeats_a_table_or_a_key_shows_both_places() {
    let pack = "[items.glow]\n[effects.glow]\n[items.axe]\nweight = 1\nweight = 2\n[items.glow]";
    insta::assert_snapshot!(Content::from_toml(pack).unwrap_err());
}

#[test]
fn bad_syntax_names_the_definition_and_blames_no_other_file() {
    let result = Content::builder()
        .toml("a.toml", "[effects.glow]\nduration = infinite")
        .toml("b.toml", "items.ring.grants = [{ effect = 'glow' }]")
        .build();
    let found = mistakes(result);
    assert!(found[0].starts_with("2: effects.glow.duration: this is not valid TOML"), "{found:?}");
    assert_eq!(found.len(), 1);
}

#[test]
fn json_has_lines_and_key_paths_too() {
    let pack = "{\"items\": {\n\"axe\": {\"weight\": 1,\n\"weight\": 2},\n\"axe\": {},\n\"bow\": {\"holds\": \"x\"}}}";
    assert_eq!(
        in_json(pack),
        [
            "3: items.axe.weight: the key `weight` is defined twice",
            "4: items.axe: the item `axe` is defined twice",
            "5: items.bow.holds: there is no container layout `x`",
        ]
    );
}

#[test]
fn json_with_a_last_comma_or_a_comment_is_told_so() {
    let found = &in_json("{\n\"items\": {},\n}")[0];
    assert!(found.starts_with("3: -: this is not valid JSON"), "{found}");
    assert!(found.ends_with("(take out the comma after the last entry)"), "{found}");
    assert!(in_json("{ // axes\n}")[0].contains("no comments"));
}

#[test]
fn a_column_counts_characters_however_long_the_line() {
    let pack = format!(r#"{{"items": {{"{}": {{"weight": -1}}}}}}"#, "é".repeat(3000));
    let error = Content::builder().json("pack.json", &pack).build().unwrap_err();
    assert_eq!(error.diagnostics()[0].column(), Some(3027));
    assert!(error.to_string().contains("pack.json:1:3027"));
}

#[test]
fn a_diagnostic_serializes_for_tools() {
    let error = Content::from_toml("[items.axe]\nwieght = 1").unwrap_err();
    assert_eq!(
        serde_json::to_value(error.diagnostics()).unwrap(),
        serde_json::json!([{
            "severity": "error",
            "file": "<toml>",
            "line": 2,
            "column": 1, "sheet": null, "cell": null,
            "key_path": "items.axe.wieght",
            "message": "there is no key `wieght` here",
            "help": "did you mean `weight`?",
        }])
    );
}

#[test]
fn debug_is_as_readable_as_display_and_only_colored_has_colour() {
    let error = Content::from_toml("[items.axe]\nwieght = 1").unwrap_err();
    assert!(format!("{error:?}").ends_with(&error.to_string()));
    assert!(!error.to_string().contains('\u{1b}'));
    assert!(error.colored().contains('\u{1b}'));
}

#[test]
fn nesting_past_the_limit_is_refused_by_name() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let dotted = |parts| vec!["a"; parts].join(".");
    // `items`, `axe` and `fragments` are three of the levels.
    assert!(Content::from_toml(&format!("items.axe.fragments.a = {}", nested(29))).is_ok());
    for found in [
        in_toml(&format!("items.axe.fragments.a = {}", nested(30))),
        in_toml(&format!("a = {}", nested(100_000))),
        in_toml(&format!("{} = 1", dotted(100_000))),
        in_toml(&format!("a = {}1{}", format!("{{ {} = ", dotted(79)).repeat(32), "}".repeat(32))),
        in_json(&format!(r#"{{"items": {}}}"#, nested(100_000))),
    ] {
        assert!(found[0].contains("the limit of 32"), "{found:?}");
    }
}

#[test]
fn a_definition_made_of_mistakes_is_given_up_on() {
    let found = in_toml(&format!("items.axe.tags = [{}]", "1, ".repeat(20_000)));
    assert_eq!(found.len(), 101);
    assert_eq!(found[0], "1: items.axe: this has too many mistakes to list them all");
}

#[test]
fn a_grant_may_pass_no_gate_even_if_its_code_is_missing() {
    for gate in ["can_apply = ['code']", "apply_if.all = ['A']", "remove_if.all = ['A']"] {
        let pack = format!(
            "items.charm.grants = [{{ effect = 'luck' }}]\n[effects.luck]\nduration = 'infinite'\n{gate}"
        );
        let found =
            mistakes(Content::builder().toml("a.toml", &pack).tolerate_missing_code().build());
        let key = gate.split(['.', ' ']).next().unwrap();
        assert!(found.iter().any(|it| it.contains("items.charm") && it.contains(key)), "{found:?}");
    }
}

#[test]
fn an_effect_may_not_be_suppressed_by_the_ability_that_it_gives() {
    let found = in_toml(
        "abilities.roar = { duration = 1, owned_tags = ['Loud'] }
         effects.shy = { duration = 'infinite', grants_abilities = ['roar'], active_if.none = ['Loud'] }",
    );
    assert!(matches!(&found[..], [only] if only.contains("effects.shy")), "{found:?}");
}

#[test]
fn each_likely_slip_gets_a_warning() {
    let content = Content::from_toml(include_str!("samples/slips.toml")).unwrap();
    insta::assert_snapshot!(crate::support::brief(content.warnings()).join("\n"));
}

#[test]
fn a_mistake_in_modifiers_is_reported_where_they_are_written() {
    let pack = r#"attribute_sets.Combat.Armor = 0
        items.helm.bonuses.Armor = { attribute = "Health", snapshot = true }
        items.ring = { grants = [{}], requires = "level > 2" }
        item_sets.pair = { pieces = ["helm"], bonuses = [
            { pieces = 1, modifiers = [{ attribute = "Armour", value = 1 }] },
            { pieces = 1, modifiers = [{ attribute = "Armor", value = "item.Quality" }] },
        ] }
        affixes.firm = { rolls.Might = 1, bonuses.Armor = "roll.Mite" }"#;
    let mut found = in_toml(pack);
    found.sort();
    insta::assert_snapshot!(found.join("\n"));
}
