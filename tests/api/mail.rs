//! Items in the game's hands, on their way to another realm or across an update.

use panoply::save::{Format, RealmSave, hot_reload};
use panoply::*;

use crate::support::*;

const HERE: &str = r#"
containers.sockets = { type = "Container.Socket", slots = [{ tag = "Slot.Left" }, { tag = "Slot.Right" }] }
items.sword = { holds = "sockets", counters = { Edge = 5, Shine = 1 } }
items.gem = { max_stack = 9, counters = { Carats = 2 } }
items.rock = {}
"#;

/// The same definitions in another order, so that every id differs.
const THERE: &str = r#"
items.rock = {}
items.gem = { max_stack = 9, counters = { Carats = 2 } }
items.sword = { holds = "sockets", counters = { Shine = 1, Edge = 5 } }
containers.tray = { type = "Container.Tray", slots = [{ tag = "Slot.Right" }] }
containers.sockets = { type = "Container.Socket", slots = [{ tag = "Slot.Left" }, { tag = "Slot.Right" }] }
"#;

fn parcel(game: &mut Game) -> ExtractedItem {
    let sword = game.give("bag", NewItem::new("sword").counter("Edge", 7).instance(data("Sting")));
    let sockets = ContainerId::contents_of(sword);
    let packing = Transaction::new()
        .give(sockets.slot("Slot.Right"), NewItem::new("gem").units(3))
        .set_tags(ItemRef::ResultOf(0), ["Cursed.Mildly"])
        .set_state(ItemRef::ResultOf(0), "Held")
        .clear_counter(sword, "Shine")
        .select(sockets.slot("Slot.Left"))
        .extract(sword);
    game.realm.commit(&packing).unwrap().into_extracted().next().unwrap()
}

/// Delivers to the hero's bag, checks the parcel, and gives the sword's id.
#[track_caller]
fn deliver(game: &mut Game, delivery: impl Fn(Transaction, ContainerId) -> Transaction) -> ItemId {
    let delivery = delivery(Transaction::new(), game.container("bag"));
    let previewed = game.realm.preview(&delivery).unwrap().receipt().clone();
    assert_eq!(game.realm.commit(&delivery).unwrap(), previewed);
    let (inventory, id) = (game.realm.inventory(), previewed.item(0).unwrap());
    let (catalog, sword) = (inventory.catalog(), inventory.item(id).unwrap());
    assert_eq!(sword.definition().unwrap().name(), "sword");
    assert_eq!((sword.counter("Edge"), sword.counter("Shine")), (Some(7), None));
    assert_eq!(text(sword.instance()), "Sting");
    assert_eq!(sword.contents().unwrap().selected(), Some(0));
    let gem = sword.contents().unwrap().item_at("Slot.Right").unwrap();
    assert_eq!((gem.definition().unwrap().name(), gem.units()), ("gem", 3));
    assert_eq!(gem.counter("Carats"), Some(2));
    assert_eq!(gem.dynamic_tags().names(catalog.tags()), ["Cursed.Mildly"]);
    assert_eq!(catalog.state_name(gem.state()), "Held");
    id
}

#[test]
fn a_realm_that_loaded_the_pack_apart_takes_an_item_whatever_ids_it_has_given() {
    let (parcel, mut there) = (parcel(&mut Game::new(HERE)), Game::new(THERE));
    let own = there.give("bag", "sword");
    assert_eq!(own, parcel.id());
    assert!(deliver(&mut there, |it, bag| it.insert(&parcel, bag)) > own);
}

#[test]
fn an_item_is_plain_data_in_text_and_in_binary() {
    let sent = parcel(&mut Game::new(HERE));
    let copies: [ExtractedItem; 2] = [
        serde_json::from_slice(&serde_json::to_vec(&sent).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&sent).unwrap()).unwrap(),
    ];
    for parcel in copies {
        assert_eq!((&parcel, parcel.name(), parcel.counter("Edge")), (&sent, "sword", Some(7)));
        let mut there = Game::new(THERE);
        assert_eq!(deliver(&mut there, |it, bag| it.insert(&parcel, bag)), sent.id());
        let again = Transaction::new().insert(&parcel, there.container("bag"));
        assert_eq!(there.realm.commit(&again).unwrap_err().reason(), "duplicate_item");
        assert!(deliver(&mut there, |it, bag| it.import(&parcel, bag)) > sent.id());

        let mut there = Game::new(THERE);
        let rock = there.give("bag", "rock");
        assert!(deliver(&mut there, |it, bag| it.insert(&parcel, bag)) > rock);
    }
}

#[test]
fn an_item_that_waits_through_an_update_is_adjusted_as_a_saved_one_is() {
    let mut game = Game::new(&HERE.replace("items.sword", "items.blade"));
    let blade = game.give("bag", "blade");
    let dropping = Transaction::new().clear_counter(blade, "Shine").extract(blade);
    let dropped = game.realm.commit(&dropping).unwrap().into_extracted().next().unwrap();
    let stored = serde_json::to_string(&dropped).unwrap();

    let update =
        HERE.replace("Edge = 5", "Edge = 9, Wear = 25") + "redirects.items.blade = 'sword'";
    hot_reload(&mut game.realm, &content(&update)).unwrap();
    let save = RealmSave::of(&game.realm, Format::Binary);
    for item in [dropped, serde_json::from_str(&stored).unwrap()] {
        save.load_into(&mut game.realm).unwrap();
        game.commit(Transaction::new().insert(&item, game.container("bag")));
        let sword = game.realm.inventory().item(blade).unwrap();
        assert_eq!(sword.definition().unwrap().name(), "sword");
        assert_eq!(
            ["Edge", "Shine", "Wear"].map(|it| sword.counter(it)),
            [Some(5), None, Some(25)]
        );
    }
}
