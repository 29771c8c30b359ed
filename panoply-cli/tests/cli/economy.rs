//! What the reports tell of grids, deals and trades.

use panoply::{Content, NewItem, Realm, Tooltip};

use crate::support::{Desk, Outcome, assert_mentions};

const PACK: &str = r###"+++
attribute_sets.Room = { Columns = 4, Rows = 3 }
containers.pack = { type = "Bag", grid = [{ attribute = "Columns" }, { attribute = "Rows" }] }
containers.tin = { type = "Bag", grid = [2, 1] }
containers.stall = { type = "Shop", slots = 2, shop = { currency.item = "coin", sells = ["rod"] } }
actors.hero = { attribute_sets = ["Room"], containers = { bag = "pack", stall = "stall" } }

abilities = { sip = {}, shake = {} }
recipes.hook = { takes = [{ item = "rod" }], gives = ["hook"] }

[items]
coin = { max_stack = 50 }
rod = { size = [1, 3], rotates = true, price = 4 }
hook = { shape = ["##", "#."] }
tin = { holds = "tin", contents = ["coin"] }
cup = {}
tea.grants = [
    { ability = "shake", changes = [{ counter = "Foam", add = 2, max = 5 }] },
    { ability = "sip", changes = [{ becomes = "cup" }], gives = [{ item = "coin", units = 2 }] },
]
+++
spawn ada hero
spawn bo hero
"###;

const TRADE: &str = "give ada.bag coin x9 as purse
    trade ada.bag bo.bag
    offer purse x5
    accept bo
";

fn play(commands: &str) -> (Desk, Outcome) {
    let desk = Desk::new().with("a.scenario", format!("{PACK}{commands}"));
    let outcome = desk.panoply(&["run", "a.scenario"]);
    (desk, outcome)
}

fn printed(commands: &str) -> String {
    let (_, outcome) = play(commands);
    assert_eq!(outcome.status, 0, "{outcome:?}");
    outcome.stdout
}

#[test]
fn show_draws_a_grid_with_its_overflow_and_then_the_grids_in_it() {
    let commands = "give ada.bag hook
        give ada.bag:1,1 tin as box
        give ada.bag:1,2@90 rod
        set-base ada Columns 3
        show ada";
    let expected = "\
ada.bag  3 by 3, 6 of 9 cells
      0 1 2
   0  A A .
   1  A B .
   2  . ! !
  A  0,0     hook
  B  1,1     tin   as box
  !  1,2@90  rod           overflow
box.contents  2 by 1, 1 of 2 cells
      0 1
   0  A .
  A  0,0  coin
";
    assert_mentions(&printed(commands), [expected]);
}

#[test]
fn a_huge_grid_is_drawn_in_part_and_all_its_piles_are_listed() {
    let commands = "set-base ada Columns 255
        set-base ada Rows 255
        give ada.bag:200,200 hook
        show ada";
    let shown = printed(commands);
    assert_mentions(&shown, ["down to row 63", "only the top left 64 by 64", "200,200  hook"]);
    assert!(shown.lines().count() < 15, "{shown}");
}

#[test]
fn piles_that_touch_never_share_a_letter() {
    let shown = printed("set-base ada Columns 52\ngive ada.bag cup x104\nshow ada");
    assert_mentions(&shown, ["   0  ABCD", "   1  BCDE"]);
}

#[test]
fn show_and_inspect_tell_both_sides_of_a_trade() {
    let (desk, outcome) = play(&format!("{TRADE}show ada\nsave a.sav"));
    let expected = "\
Trade with bo
  ada  has not accepted  offers purse x5
  bo   has accepted      offers nothing
";
    assert_mentions(&outcome.stdout, [expected]);
    let sides = ["offers item 1 x5, and has not accepted", "offers nothing, and has accepted"];
    let inspected = desk.panoply(&["inspect", "a.sav"]).stdout;
    assert_mentions(&inspected, sides.into_iter().chain(["0,0: coin x9"]));
}

#[test]
fn a_preview_tells_what_a_deal_would_take_and_give() {
    let bought = printed("give ada.bag coin x9 as purse\npreview buy bo.stall rod ada.bag");
    assert_eq!(bought, "  purse     units  9 -> 5\n  rod[2]  + new    ada.bag:1,0\n");
    let made = printed("give ada.bag rod as stick\npreview craft ada.bag hook");
    assert_eq!(made, "  stick    - gone\n  hook[2]  + new   ada.bag:0,0\n");
    let withdrawn = printed(&format!("{TRADE}preview withdraw purse"));
    assert_mentions(&withdrawn, ["- offer of purse", "accepted -> open"]);
}

#[test]
fn reports_tell_what_the_use_of_an_item_changes_and_gives() {
    let expected = "\
drink (tea) is Stored at ada.bag:0,0
  ability  shake  level 1  in force  On use: +2 Foam (up to 5)
  ability  sip    level 1  in force  On use: becomes cup, On use: gives coin x2
";
    let told = printed("give ada.bag tea as drink\nwhy drink\npreview activate ada sip");
    assert_mentions(&told, [expected, "tea -> cup"]);
}

#[test]
fn a_tooltip_has_a_size_and_a_price_only_where_there_is_one() {
    assert_eq!(printed("describe rod\ndescribe cup"), "rod\n  Size: 1 by 3\n  Price: 4\ncup\n");
}

#[test]
fn label_names_the_oldest_pile_and_fails_if_there_is_none() {
    let commands =
        "give ada.bag:2,0 cup\ngive ada.bag cup\nlabel ada.bag cup as old\nget place old";
    assert_eq!(printed(commands), "ada.bag:2,0\n");
    for (wanted, reason) in [
        ("ada.bag rod", "no_such_item"),
        ("ada.bag rood", "unknown_name"),
        ("ada.box rod", "no_such_container"),
    ] {
        let (_, outcome) = play(&format!("label {wanted} as it"));
        assert_eq!(outcome.status, 1);
        assert_mentions(&outcome.stderr, [reason]);
    }
}

#[test]
fn the_outcomes_of_a_use_come_back_from_json() {
    let realm = Realm::new(Content::from_toml(PACK.split("+++").nth(1).unwrap()).unwrap());
    let tooltip = realm.describe(NewItem::new("tea")).unwrap();
    let json = serde_json::to_string(&tooltip).unwrap();
    assert_mentions(&json, [r#""kind":"on_use","outcome":{"becomes":"cup"}"#]);
    assert_eq!(serde_json::from_str::<Tooltip>(&json).unwrap(), tooltip);
}
