//! Each limit gives a refusal that names it, and many mistakes are all told.

use panoply::Content;

use crate::support::*;

#[test]
fn a_refusal_names_the_limit() {
    let nested = |open: &str, inner: &str, close: &str| {
        format!("{}{inner}{}", open.repeat(10_000), close.repeat(10_000))
    };
    let formula = |text: String| format!("effects.a.duration = '{text}'");
    for (toml, limit) in [
        (formula(nested("(", "1", ")")), "32"),
        (formula(nested("abs(", "1", ")")), "32"),
        (formula(nested("not ", "1", "")), "32"),
        (format!("effects.a.apply_if = {}", nested("{ all = [", "'A'", "] }")), "32"),
        (format!("items.a.fragments.b = {}", nested("[", "1", "]")), "32"),
        ("containers.a = { type = 'A', slots = 65536 }".into(), "65535"),
        ("items.a.max_stack = 4294967296".into(), "4294967295"),
        ("effects.a = { duration = 1, period = 0.0009 }".into(), "1 ms"),
    ] {
        let error = Content::from_toml(&toml).unwrap_err();
        let told = brief(error.diagnostics());
        let names_it = |text: &str| text.contains(limit);
        let mistake = &error.diagnostics()[0];
        assert!(names_it(mistake.message()) || mistake.help().is_some_and(names_it), "{told:?}");
    }
}

#[test]
fn each_mistake_in_a_long_list_is_told_at_its_line() {
    let modifiers: String =
        (0..1000).map(|n| format!("{{ attribute = 'Gone{n}', value = 1 }},\n")).collect();
    let error = Content::from_toml(&format!("effects.a.modifiers = [{modifiers}]")).unwrap_err();
    let lines = error.diagnostics().iter().map(|mistake| mistake.line().unwrap());
    assert!(lines.eq(1..=1000));
}

#[test]
fn a_fallback_is_read_in_any_letter_case() {
    let toml = "containers.a = { type = 'A', slots = { attribute = 'Health', Fallback = 2 } }";
    Content::from_toml(toml).unwrap();
}

#[test]
fn a_ring_of_immunities_is_found_in_every_form() {
    for query in [
        "effects = ['ward']",
        "tags.any = ['Other', { all = ['Own'] }]",
        "grants.all = ['Given']",
        "owns.any = ['Given.Child']",
        "tags.none = ['Other']",
    ] {
        let told = mistakes(Content::from_toml(&format!(
            "items.a.grants = [{{ effect = 'ward' }}, {{ effect = 'bane' }}]
            [effects.ward]
            duration = 'infinite'
            tags = ['Own.Child']
            grants_tags = ['Given.Child']
            immune_to = [{{ effects = ['bane'] }}]
            [effects.bane]
            duration = 'infinite'
            immune_to = [{{ {query} }}]"
        )));
        assert!(told[0].contains("depends on itself"), "{query}: {told:?}");
    }
}

#[test]
fn a_query_in_a_file_nests_32_deep_and_no_deeper() {
    let formats = [
        (
            "a.toml",
            "effects = { a = { duration = 1, immune_to = [{ tags = QUERY }] } }",
            "{ all = [",
        ),
        (
            "a.toml",
            "[containers.a]\ntype = 'A'\nslots = [{ tag = 'A', accepts = QUERY }]",
            "{ any = [",
        ),
        ("a.json", r#"{ "effects": { "a": { "apply_if": QUERY } } }"#, r#"{ "none": ["#),
    ];
    for (name, pack, open) in formats {
        let nested = |depth| {
            let query = format!("{}\"A\"{}", open.repeat(depth), "] }".repeat(depth));
            load(&[(name, pack.replace("QUERY", &query))])
        };
        nested(32).unwrap();
        assert!(mistakes(nested(33))[0].contains("32"));
    }
}
