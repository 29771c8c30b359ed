//! Changed content, and saves that are refused.

use inventory_core::InventorySave;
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

fn lines(report: &Report) -> Vec<(AdjustmentKind, &str, usize)> {
    report.iter().map(|line| (line.kind, line.name, line.count)).collect()
}

const LENIENT: &str = r#"
containers.quiver = { type = "Container.Quiver", slots = 2 }
containers.sack = { type = "Container.Bag", slots = 3 }
containers.sling = { type = "Container.Bag", slots = 3 }
containers.hands = { type = "Container.Hands", slots = [{ tag = "Slot.Left" }, { tag = "Slot.Right" }] }
items = { fish = {}, coin.max_stack = 99, pebble = {}, anvil.weight = 9, pike = {}, torch = {}, maul = {} }
"#;

const STRICT: &str = r#"
containers.quiver = { type = "Container.Quiver", slots = 2, accepts.all = ["Ammo"] }
containers.sack = { type = "Container.Bag", slots = 1 }
containers.sling = { type = "Container.Bag", slots = 3, max_weight = 5 }
containers.hands = { type = "Container.Hands", slots = [{ tag = "Slot.Left" }, { tag = "Slot.Right" }] }
[items]
fish = {}
coin.max_stack = 10
pebble = {}
anvil.weight = 9
pike.blocks_slots = ["Slot.Right"]
torch.counters.Fuel = 3
maul.equip_if = "target.Might >= 15"
"#;

#[test]
fn a_report_lists_new_counters_and_each_pile_that_todays_rules_would_refuse() {
    let mut game = Game::new(LENIENT);
    let kit =
        [("quiver", "fish", 1), ("sack", "pebble", 3), ("sling", "anvil", 1), ("hands", "pike", 1)];
    for (name, item, units) in kit {
        let container = game.realm.add_container(game.hero, name, name).unwrap();
        game.realm.give(container, item, units).unwrap();
    }
    game.give("hands", "torch");
    game.give("worn", "maul");
    game.give("bag", "maul");
    game.give("bag", NewItem::new("coin").units(50));
    let actor = ActorSave::of(&game.realm, game.hero, Format::Binary).unwrap();

    let broken = ["anvil", "coin", "fish", "maul", "pebble", "pike", "torch"];
    let mut expected =
        Vec::from(broken.map(|it| (PileBreaksRules, it, 1 + usize::from(it == "pebble"))));
    expected.push((CounterAdded, "torch.Fuel", 1));
    assert_eq!(lines(&hot_reload(&mut game.realm, &content(STRICT)).unwrap()), expected);
    assert_eq!(lines(&actor.restore(&mut game.realm, game.hero).unwrap().report), expected);
    assert_eq!(lines(&actor.import(&mut game.realm, game.foe).unwrap().report), expected);
}

#[test]
fn a_report_does_not_list_what_play_had_done_before_the_save() {
    let mut game = Game::new(
        "containers.sack = { type = 'Container.Bag', slots.attribute = 'Might' }
        items = { pebble = {}, maul.equip_if = 'target.Might >= 10' }",
    );
    game.realm.add_container(game.hero, "sack", "sack").unwrap();
    game.give("sack", NewItem::new("pebble").units(5));
    game.give("worn", "maul");
    game.hero().set_base("Might", 2.0).unwrap();
    let actor = ActorSave::of(&game.realm, game.hero, Format::Json).unwrap();
    let realm = RealmSave::of(&game.realm, Format::Json);
    assert_eq!(lines(&realm.load_into(&mut game.realm).unwrap()), []);
    assert_eq!(lines(&actor.import(&mut game.realm, game.foe).unwrap().report), []);
}

#[test]
fn items_of_format_1_stay_as_they_were_and_the_report_lists_the_counters_that_they_lack() {
    let game = Game::new("items.pick.counters.Durability = 25");
    let save = json!({"version": 1, "inventory": {"last_item": 1, "containers": [{
        "of": {"owner": [0, "bag"]},
        "layout": "backpack",
        "items": [{"id": 1, "item": "pick", "units": 1, "slot": {"number": 0}}],
    }]}});
    let mut save: InventorySave = serde_json::from_value(save).unwrap();
    let catalog = game.realm.inventory().catalog().clone();
    for expected in [&[(CounterMissing, "pick.Durability", 1)][..], &[]] {
        let (inventory, report) = save.load(catalog.clone(), Context::EMPTY).unwrap();
        assert_eq!(lines(&report), expected);
        assert_eq!(inventory.item(ItemId::new(1)).unwrap().counters(), []);
        save = InventorySave::of(&inventory);
    }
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
