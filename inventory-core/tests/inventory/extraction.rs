use definition_kit::Checker;
use inventory_core::__private::{CompileItems, Follow, ItemVocabulary};
use inventory_core::*;

use crate::world::*;

fn extract(world: &mut World, item: ItemId) -> ExtractedItem {
    world.commit(tx().extract(item)).into_extracted().next().unwrap()
}

#[test]
fn an_extracted_pile_comes_back_whole_and_only_once() {
    let mut world = World::new();
    let pouch = world.give(world.bag, "pouch");
    let arrows = world.give(inside(pouch).slot(2), units("arrow", 5).counter("Quality", 3));
    world.commit(tx().set_tags(arrows, ["Poisoned"]).set_state(arrows, "Held"));
    let before = describe(&world.inventory);

    let dropped = extract(&mut world, pouch);
    assert!(world.inventory.item(arrows).is_none());
    let contents: Vec<_> =
        dropped.contents().map(|(slot, it)| (slot, it.id(), it.units())).collect();
    assert_eq!(contents, [(2, arrows, 5)]);

    world.refuse("not_accepted", tx().insert(&dropped, world.worn.slot(0)));
    world.commit(tx().insert(&dropped, world.bag));
    assert_eq!(describe(&world.inventory), before);
    world.refuse("duplicate_item", tx().insert(&dropped, world.chest));

    world.commit(tx().move_to(arrows, world.chest).destroy(pouch));
    let error = world.refuse("duplicate_item", tx().insert(&dropped, world.bag));
    assert_eq!(error.item(), Some(arrows));
}

#[test]
fn an_id_inserted_after_a_rollback_is_not_given_out_again() {
    let mut world = World::new();
    let rollback = world.inventory.clone();
    let gem = world.give(world.bag, "gem");
    let dropped = extract(&mut world, gem);
    world.inventory = rollback;
    world.commit(tx().insert(&dropped, world.bag));
    assert!(world.give(world.bag, "gem") > gem);
}

#[test]
fn removing_an_owner_hands_back_its_piles() {
    let mut world = World::new();
    let (sword, gem) = (world.give(world.worn, "sword"), world.give(world.bag, "gem"));
    world.give(inside(sword), "gem");
    let loot = world.inventory.remove_owner(HERO);
    assert_eq!(loot.iter().map(ExtractedItem::id).collect::<Vec<_>>(), [gem, sword]);
    assert_eq!(world.inventory.owners().collect::<Vec<_>>(), [FRIEND]);
    assert!(world.inventory.remove_owner(HERO).is_empty());

    world.commit(loot.iter().fold(tx(), |all, pile| all.insert(pile, world.chest)));
    assert_eq!(world.inventory.query(FRIEND).kind("gem").units(), 2);
}

#[test]
fn a_pile_whose_definition_or_layout_is_gone_is_inert_but_can_be_moved() {
    let mut old = content();
    old.layout("lining", LayoutDef::new("Container.Bag", 1))
        .item("party_hat", ItemDef::new().weight(1.0).holds("lining"));
    let mut old = World::of(old.build().unwrap());
    let hat = old.give(old.bag, "party_hat");
    let gem = old.give(inside(hat), "gem");
    let dropped = extract(&mut old, hat);

    let mut checker = Checker::new(old.inventory.catalog().vocabulary());
    let mut world = World::of(content().compile(&mut checker));
    world.commit(tx().insert(&dropped, world.bag).move_to(hat, world.hotbar));
    assert!(world.item(hat).definition().is_none() && world.item(hat).placement().is_none());
    assert!(world.item(gem).is_overflow() && world.item(gem).placement().is_none());

    world.refuse("no_room", tx().give(inside(hat), "gem"));
    world.commit(tx().move_to(gem, world.bag).destroy(hat));
    assert!(world.item(gem).placement().is_some());
}

#[test]
fn a_fork_has_only_its_owners_and_gives_the_same_ids() {
    let mut world = World::new();
    let sword = world.give(world.hotbar, "sword");
    world.commit(tx().give(inside(sword), "gem").select(world.hotbar.slot(0)));
    let theirs = world.give(world.chest, "gem");
    assert_eq!(describe(&world.inventory.fork([FRIEND, HERO, HERO])), describe(&world.inventory));

    let mut fork = world.inventory.fork([HERO]);
    assert!(fork.item(theirs).is_none());
    let give = tx().give(world.bag, "arrow");
    assert_eq!(fork.commit(&give), world.inventory.commit(&give));
}
