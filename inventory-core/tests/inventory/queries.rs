use inventory_core::*;

use crate::world::*;

fn ids(query: ItemQuery) -> Vec<ItemId> {
    query.items().map(ItemView::id).collect()
}

#[test]
fn items_are_found_by_definition_tag_container_slot_and_state() {
    let mut world = World::new();
    let sword = world.give(world.worn, "sword");
    let gem = world.give(inside(sword), "gem");
    let pouch = world.give(world.bag, "pouch");
    let packed = world.give(inside(pouch), units("arrow", 4));
    let loose = world.give(world.bag, units("arrow", 2));
    world.give(world.chest, "arrow");

    let query = || world.inventory.query(HERO);
    assert_eq!(ids(query()), [pouch, packed, loose, sword, gem]);
    assert_eq!(query().kind("Arrow").units(), 6);
    assert_eq!(ids(query().tag("Ammo").container(world.bag)), [loose]);
    assert_eq!(ids(query().container_type("Container.Equipment")), [sword, gem]);
    assert_eq!(ids(query().slot("Slot.Hand").state("Equipped").kind("gem")), [gem]);
    assert_eq!(ids(query().state("Held")), []);
    assert_eq!(ids(query().tag("Unheard.Of")), []);
}

#[test]
fn a_filter_names_the_first_list_that_fails() {
    let mut world = World::new();
    let catalog = world.inventory.catalog();
    let filter = PlacementFilter::new(
        catalog,
        &PlacementFilterDef::new()
            .containers(["Container.Hotbar"])
            .slots(["Drawn"])
            .states(["Held"]),
    )
    .unwrap();
    let sword = world.give(world.bag, "sword");
    let inner = world.give(inside(sword), "sword");
    let gem = world.give(inside(inner), "gem");
    let check = |world: &World| filter.check(&world.item(gem).placement().unwrap());

    assert_eq!(check(&world), Err(FilterMiss::Containers));
    world.commit(tx().move_to(sword, world.hotbar).set_tags(gem, ["Drawn"]).set_state(gem, "Held"));
    assert_eq!(check(&world), Err(FilterMiss::Slots));
    world.commit(tx().set_tags(sword, ["Drawn.High"]));
    assert_eq!(check(&world), Err(FilterMiss::States));
    world.commit(tx().select(world.hotbar.slot(0)));
    assert_eq!(check(&world), Ok(()));
    assert_eq!(ids(world.inventory.query(HERO).placed(&filter)), [sword, inner, gem]);
}
