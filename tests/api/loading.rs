//! Changed content, and saves that are refused.

use panoply::save::AdjustmentKind::*;
use panoply::save::*;
use panoply::*;
use serde_json::{Value, json};

use crate::support::*;

const OLD: &str = r#"
attribute_sets = { Lore = { Runes = 1 }, Craft = { Skill = 1, Knack = 1 } }
containers.sack = { type = "Container.Bag", slots = 2 }
containers.belt = { type = "Container.Belt", slots = [{ tag = "Slot.Left" }, { tag = "Slot.Right" }] }
items = { axe = {}, relic = {}, coin = {}, box.holds = "backpack", horn.grants = [{ ability = "chant" }] }
effects = { hex.duration = 9, glow.duration = 9, haste.duration = 9, rage = { duration = 9, stacking.limit = 5 } }
abilities = { kick = {}, drum.behavior = "drum", chant.duration = "infinite" }
"#;

const NEW: &str = r#"
attribute_sets.Craft.Skill = 1
containers.belt = { type = "Container.Belt", slots = [{ tag = "Slot.Right" }] }
items = { hatchet = {}, coin = {}, horn = {} }
effects = { glow = {}, haste.duration = "infinite", rage = { duration = 9, stacking.limit = 1 } }
abilities = { drum.behavior = "drum", chant.duration = "infinite" }
redirects.items.axe = "hatchet"
"#;

struct RetypedDrum;

impl Behavior for RetypedDrum {
    fn variables(&self) -> Vec<VariableType> {
        vec![Variable::<String>::new("beats").declare()]
    }

    fn activate(&self, _: &mut AbilityRun<'_>) {}
}

fn old_game() -> Game {
    Game::with(built(builder(OLD).behavior("drum", Drum)))
}

fn new_content() -> Content {
    built(builder(NEW).behavior("drum", RetypedDrum))
}

fn tree(game: &Game) -> Value {
    serde_json::from_slice(&RealmSave::of(&game.realm, Format::Json).to_bytes()).unwrap()
}

#[test]
fn a_report_lists_all_that_todays_content_could_not_take() {
    let mut game = old_game();
    for name in ["sack", "belt"] {
        game.realm.add_container(game.hero, name, name).unwrap();
        game.give(name, "coin");
    }
    for item in ["axe", "relic", "horn"] {
        game.give("bag", item);
    }
    let mut hero = game.hero();
    for effect in ["hex", "glow", "haste", "rage", "rage"] {
        hero.apply(effect).unwrap();
    }
    hero.add_attribute_set("Lore").unwrap();
    hero.add_attribute_set("Craft").unwrap();
    hero.learn("kick").unwrap();
    hero.learn("drum").unwrap();
    hero.activate("drum").unwrap();
    hero.activate("chant").unwrap();
    hero.add_tag("Quest.Done").unwrap();
    game.tick(1.0);

    let edited = tree(&game).to_string().replace("Quest.Done", "Quest..Done");
    let (_, report) =
        RealmSave::from_bytes(edited.as_bytes()).unwrap().load(new_content()).unwrap();
    assert_eq!(
        Vec::from_iter(report.iter().map(|line| (line.kind, line.name))),
        [
            (Redirected, "axe"),
            (UnknownItem, "relic"),
            (UnknownLayout, "sack"),
            (MissingSlot, "Slot.Left"),
            (UnknownEffect, "hex"),
            (UnknownAbility, "kick"),
            (UnknownAttribute, "Craft.Knack"),
            (UnknownAttribute, "Lore.Runes"),
            (UnknownAttributeSet, "Lore"),
            (BecameInstant, "glow"),
            (DurationChanged, "haste"),
            (StacksReduced, "rage"),
            (RunEnded, "chant"),
            (VariableChangedType, "beats"),
            (ImpossibleValue, "Quest..Done"),
        ]
    );
}

#[test]
fn cached_ids_keep_their_meaning_through_a_hot_reload() {
    let mut game = old_game();
    let (catalog, bag) = (game.realm.content().catalog().clone(), game.container("bag"));
    let effect = |name| catalog.abilities().effects().id(name).unwrap();
    let rage = game.hero().apply(effect("rage")).unwrap().unwrap();
    hot_reload(&mut game.realm, &new_content()).unwrap();

    assert_eq!(game.view().effect(rage).unwrap().effect(), effect("rage"));
    game.hero().apply(effect("haste")).unwrap();
    assert_eq!(game.view().effects_of("haste").next().unwrap().remaining(), Remaining::Infinite);
    assert_eq!(game.hero().apply(effect("hex")).unwrap_err().reason(), "unknown_name");
    game.realm.give(bag, catalog.inventory().items().id("coin").unwrap(), 1).unwrap();
    assert_eq!(game.realm.inventory().container(bag).unwrap().count("coin"), 1);
}

#[test]
fn each_bad_save_is_refused_with_its_cause_and_the_realm_is_untouched() {
    let mut game = old_game();
    let outer = game.give("bag", "box");
    let inner = game.realm.give(ContainerId::contents_of(outer), "box", 1).unwrap();
    let (good, tree) = (game.bytes(), tree(&game));
    let edited = |edit: &dyn Fn(&mut Value)| {
        let mut tree = tree.clone();
        edit(&mut tree);
        tree.to_string().into_bytes()
    };
    let with_containers = |edit: &dyn Fn(&mut Vec<Value>)| {
        edited(&|tree| edit(tree["of"]["realm"]["inventory"]["containers"].as_array_mut().unwrap()))
    };
    let cycle = with_containers(&|containers| {
        let pile = std::mem::replace(&mut containers[0]["items"], json!([]));
        containers.iter_mut().find(|it| it["of"]["item"] == inner.get()).unwrap()["items"] = pile;
    });
    let id_twice = with_containers(&|containers| {
        let pile = containers[0]["items"].clone();
        containers.last_mut().unwrap()["items"] = pile;
    });
    let mut flipped = good.clone();
    flipped[40] ^= 1;
    let cases = [
        (b"hello".to_vec(), "not_a_save"),
        (good[..good.len() / 2].to_vec(), "cut"),
        (flipped, "damaged"),
        (edited(&|tree| tree["panoply_save"] = json!(VERSION + 1)), "newer"),
        (ActorSave::of(&game.realm, game.hero, Format::Binary).unwrap().to_bytes(), "wrong_kind"),
        (cycle, "inconsistent"),
        (id_twice, "inconsistent"),
    ];

    game.hero().set_base("Might", 3.0).unwrap();
    let running = game.bytes();
    for (bytes, reason) in cases {
        let loaded = RealmSave::from_bytes(&bytes).and_then(|save| save.load_into(&mut game.realm));
        assert_eq!(loaded.unwrap_err().reason(), reason);
        assert_eq!(game.bytes(), running);
    }
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(RealmSave::read(folder.path().join("none.sav")).unwrap_err().reason(), "unreadable");
}

#[test]
fn json_that_ends_in_the_middle_of_a_number_is_cut() {
    for number in ["-", "1.", "1e", "1e-"] {
        let text = format!(r#"{{"panoply_save": 1, "of": {{"realm": [{number}"#);
        assert_eq!(RealmSave::from_bytes(text.as_bytes()).unwrap_err().reason(), "cut", "{number}");
    }
}

#[test]
fn a_save_is_invisible_after_emptying_an_item_that_no_longer_holds_a_container() {
    let mut game = Game::new("items = { coin = {}, box.holds = 'backpack' }");
    let host = game.give("bag", "box");
    let coin = game.realm.give(ContainerId::contents_of(host), "coin", 1).unwrap();
    hot_reload(&mut game.realm, &content("items = { coin = {}, box = {} }")).unwrap();
    game.commit(Transaction::new().destroy(coin));

    let unbroken = game.bytes();
    RealmSave::from_bytes(&unbroken).unwrap().load_into(&mut game.realm).unwrap();
    assert_eq!(game.bytes(), unbroken);
}
