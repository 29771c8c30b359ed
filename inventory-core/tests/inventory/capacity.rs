use inventory_core::__private::Follow;
use inventory_core::*;

use crate::world::*;

fn resize(world: &mut World, slots: f64) -> bool {
    world.inventory.refresh_capacities(HERO, Context::new(&[&Sizes(slots, 0.0)]))
}

#[test]
fn an_answer_is_rounded_down_and_kept_in_range_or_else_falls_back() {
    let mut world = World::new();
    assert!(!world.inventory.has_provided_capacities(HERO));
    let bag = world.add("elastic");
    for (answer, slots) in [(5.9, 5), (-1.0, 0), (f64::NAN, 2), (1e30, 65_535), (f64::INFINITY, 2)]
    {
        assert!(resize(&mut world, answer));
        assert_eq!(world.container(bag).capacity(), slots);
    }
    assert!(!resize(&mut world, 2.0));
}

#[test]
fn overflow_stays_and_can_leave_but_nothing_joins_it() {
    let mut world = World::new();
    let bag = world.add("elastic");
    resize(&mut world, 4.0);
    let low = world.give(bag.slot(0), units("arrow", 10));
    let (high, gem) = (world.give(bag.slot(2), "arrow"), world.give(bag.slot(3), "gem"));
    let outsider = world.give(world.bag, "shield");
    world.inventory.drain_events().for_each(drop);

    resize(&mut world, 2.0);
    let events: Vec<_> = world.inventory.drain_events().collect();
    assert!(matches!(events[..], [InventoryEvent::OverflowChanged { piles: 2, .. }]));
    assert!(world.item(gem).is_overflow() && world.item(gem).placement().is_some());

    world.refuse("no_room", tx().give(bag, "arrow"));
    world.refuse("no_room", tx().merge(low, high));
    world.refuse("no_room", tx().move_to(outsider, bag.slot(1)));
    world.refuse("no_such_slot", tx().swap(outsider, gem));
    world.commit(tx().move_to(gem, bag.slot(3)).swap(outsider, low).swap(outsider, low));
    world.commit(tx().split(low, 1, bag).destroy(ItemRef::ResultOf(0)));

    // The bag holds no more piles afterwards, so what the equip displaces may enter.
    let worn = world.give(world.worn.slot("Slot.Belt"), "gem");
    world.commit(tx().equip(gem, world.worn));
    assert_eq!((world.place(worn), world.container(bag).overflow()), ((bag, 1), 1));
}

#[test]
fn a_held_container_is_asked_again_once_it_has_come_to_another_owner() {
    let mut world = World::new();
    let sizes = Sizes(3.0, 1.0);
    let outer = world.give(world.bag, "pouch");
    let give = tx().give(inside(outer), "magic_pouch");
    let pouch =
        world.inventory.commit_with(&give, Context::new(&[&sizes])).unwrap().item(0).unwrap();

    let trade = tx().move_to(outer, world.chest).give(inside(pouch), units("gem", 3));
    world.inventory.commit_with(&trade, Context::new(&[&sizes])).unwrap();
    let contents = world.container(inside(pouch));
    assert_eq!((contents.owner(), contents.capacity(), contents.overflow()), (FRIEND, 1, 2));
    assert!(!world.inventory.has_provided_capacities(HERO));

    assert!(world.inventory.fork([FRIEND]).refresh_capacities(FRIEND, Context::EMPTY));
    world.commit(tx().destroy(outer));
    assert!(!world.inventory.has_provided_capacities(FRIEND));
}

#[test]
fn a_container_over_its_weight_limit_may_get_lighter_but_not_heavier() {
    let mut content = content();
    content.layout("pack", LayoutDef::new("Bag", 4).max_weight(CapacityDef::provided("size", "")));
    let mut world = World::of(content.build().unwrap());
    let pack = world.add("pack");
    resize(&mut world, 20.0);
    let iron = world.give(pack, units("ingot", 5));

    resize(&mut world, 1.0);
    world.refuse("too_heavy", tx().give(pack, "arrow"));
    let receipt = world.commit(tx().destroy_units(iron, 1).give_partial(pack, units("shield", 3)));
    assert_eq!((receipt.rest(1), world.container(pack).weight()), (1, 20.0));
}
