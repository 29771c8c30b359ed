//! `panoply odds`

use serde_json::{Value, json};

use crate::support::{Desk, assert_mentions};

const PACK: &str = r#"
items = { bone = {}, coin = { max_stack = 99 }, ruby = {} }
loot.empty = {}

[loot.goblin]
always = [{ item = "bone" }]
entries = [{ weight = 3 }, { item = "coin", units = [3, 9] }, { item = "ruby", levels = [10, 99], weight = 4 }]
"#;

fn desk() -> Desk {
    Desk::new().with("pack.toml", PACK)
}

#[test]
fn the_likeliest_item_comes_first() {
    let expected = "\
goblin at level 1
  item  chance  mean
  bone  100%    1
  coin  25%     1.5
";
    assert_eq!(desk().panoply(&["odds", "pack.toml", "goblin"]).stdout, expected);
    assert_eq!(
        desk().panoply(&["odds", "pack.toml", "empty"]).stdout,
        "empty at level 1 gives nothing\n"
    );
}

#[test]
fn json_has_the_odds_at_the_level_that_is_asked_for() {
    let outcome = desk().panoply(&["odds", "pack.toml", "goblin", "--level", "10", "--json"]);
    let expected = json!([
        { "item": "bone", "chance": 1.0, "mean": 1.0 },
        { "item": "ruby", "chance": 0.5, "mean": 0.5 },
        { "item": "coin", "chance": 0.125, "mean": 0.75 },
    ]);
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap(), expected);
}

#[test]
fn a_wrong_call_and_a_bad_pack_have_their_own_statuses() {
    let misspelled = desk().panoply(&["odds", "pack.toml", "gobin"]);
    assert_mentions(&misspelled.stderr, ["did you mean `goblin`"]);
    assert_eq!((misspelled.status, &*misspelled.stdout), (2, ""));
    assert_eq!(desk().panoply(&["odds", "missing.toml", "goblin"]).status, 2);

    let desk = Desk::new().with("pack.toml", "loot.a.entries = [{ loot = 'a' }]");
    assert_eq!(desk.panoply(&["odds", "pack.toml", "a"]).status, 1);
}

/// There are 10^10 paths from the top to an item, so only one visit to each table is fast enough.
#[test]
fn tables_nested_ten_deep_that_share_their_children_take_under_a_second() {
    let mut pack = String::new();
    for n in 0..10 {
        pack += &format!("items.gem{n} = {{}}\nloot.t10_{n}.entries = [{{ item = 'gem{n}' }}]\n");
        for depth in 0..10 {
            let entries = (0..10).map(|child| format!("{{ loot = 't{}_{child}' }},", depth + 1));
            let entries = String::from_iter(entries);
            pack += &format!("loot.t{depth}_{n} = {{ rolls = 2, entries = [{entries}] }}\n");
        }
    }
    let desk = Desk::new().with("pack.toml", pack);
    let outcome = desk.panoply(&["odds", "pack.toml", "t0_0"]);
    assert_eq!(outcome.stdout.matches("102.4").count(), 10, "{outcome:?}");
}
