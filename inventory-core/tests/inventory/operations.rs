use inventory_core::*;

use crate::world::*;

#[test]
fn a_later_operation_names_the_pile_that_an_earlier_one_made() {
    let mut world = World::new();
    let pouch = ItemRef::ResultOf(0);
    let reward =
        tx().give(world.bag, "pouch").give(pouch.contents(), "gem").equip(pouch, world.worn);
    let receipt = world.commit(reward);
    let (pouch, gem) = (receipt.item(0).unwrap(), receipt.item(1).unwrap());
    assert_eq!((world.place(pouch), world.place(gem)), ((world.worn, 2), (inside(pouch), 0)));

    world.refuse("no_such_item", tx().destroy(ItemRef::ResultOf(0)));
    world.refuse("no_such_container", tx().give(inside(gem), "gem"));
}

#[test]
fn a_refused_transaction_uses_up_no_id_and_says_what_it_concerns() {
    let mut world = World::new();
    let error =
        world.refuse("no_room", tx().give(world.bag, "gem").give(world.bag, units("gem", 6)));
    assert_eq!((error.operation(), error.container()), (Some(1), Some(world.bag)));
    assert_eq!(
        error.describe(world.inventory.catalog()).to_string(),
        "there is no room (`gem`, in `bag` of owner 1, limit 6)"
    );
    assert_eq!(world.give(world.bag, "gem"), ItemId::new(1));
}

#[test]
fn too_heavy_names_the_enclosing_container_and_the_pile_that_tipped_it() {
    let mut world = World::new();
    let pouch = world.give(world.bag, "pouch");
    let iron = world.give(inside(pouch), units("ingot", 7));
    let error = world.refuse("too_heavy", tx().give(inside(pouch), "ingot"));
    assert_eq!((error.item(), error.container()), (Some(iron), Some(world.bag)));
    assert_eq!((error.operation(), error.limit()), (None, Some(30.0)));
}

#[test]
fn a_give_names_its_first_new_pile_or_else_the_first_topped_up() {
    let mut world = World::new();
    let first = world.give(world.bag, units("arrow", 4));
    assert_eq!(world.give(world.bag, units("arrow", 4)), first);
    let second = world.give(world.bag, units("arrow", 15));
    assert_eq!((world.item(first).units(), world.place(second)), (10, (world.bag, 1)));
    world.refuse("no_room", tx().give(world.bag.slot(0), "arrow"));
    world.refuse("no_room", tx().give(world.bag.slot(5), units("arrow", 11)));
    world.refuse("no_room", tx().give(world.bag.slot(5), units("pouch", 2)));
    world.refuse("slot_occupied", tx().give(world.bag.slot(0), "gem"));
    world.refuse("no_such_slot", tx().give(world.worn.slot("Slot.Hand"), "shield"));
    world.refuse("unknown_name", tx().give(world.bag, "arow"));
}

#[test]
fn named_counters_are_laid_over_those_of_the_definition() {
    let mut world = World::new();
    let gem = world.give(world.bag, NewItem::new("gem").counter("cut", 5).counter("Flaws", 0));
    let read = ["Cut", "Glow", "Flaws", "Other"].map(|name| world.item(gem).counter(name));
    assert_eq!(read, [Some(5), Some(2), Some(0), None]);
}

#[test]
fn a_partial_give_stops_at_the_slots_or_the_weight_and_returns_the_rest() {
    let mut world = World::new();
    assert_eq!(world.commit(tx().give_partial(world.hotbar, units("arrow", 27))).rest(0), 7);
    let receipt = world.commit(tx().give_partial(world.hotbar, units("arrow", 3)));
    assert_eq!((receipt.item(0), receipt.rest(0)), (None, 3));
    assert_eq!(world.commit(tx().give_partial(world.worn, units("arrow", 5))).rest(0), 2);

    let pouch = world.give(world.bag, "pouch");
    assert_eq!(world.commit(tx().give_partial(inside(pouch), units("ingot", 20))).rest(0), 13);
    assert_eq!(world.container(world.bag).weight(), 29.0);
    world.refuse("not_accepted", tx().give_partial(world.worn.slot(0), "arrow"));
}

#[test]
fn an_instance_object_keeps_piles_apart_and_is_not_copied_by_a_split() {
    let mut world = World::new();
    let engraved = units("arrow", 4).instance(Data::new(&"For the dragon".to_string()).unwrap());
    let (first, second) =
        (world.give(world.bag, engraved.clone()), world.give(world.bag, engraved));
    world.refuse("not_alike", tx().merge(first, second));

    let half = world.commit(tx().split(first, 2, world.bag)).item(0).unwrap();
    assert_eq!(world.item(half).instance(), None);
    assert_eq!(world.item(first).instance().unwrap().get::<String>().unwrap(), "For the dragon");
    world.commit(tx().clear_instance(first).merge(half, first));
    assert_eq!(world.item(first).units(), 4);
}

#[test]
fn a_pile_does_not_merge_with_itself_or_split_off_everything() {
    let mut world = World::new();
    let arrows = world.give(world.bag, units("arrow", 4));
    world.refuse("no_room", tx().merge(arrows, arrows));
    world.refuse("bad_amount", tx().split(arrows, 4, world.bag));
    world.refuse("bad_amount", tx().destroy_units(arrows, (1 << 32) + 1));
}

#[test]
fn a_transfer_tops_up_and_the_rest_keeps_the_id() {
    let mut world = World::new();
    let carried = world.give(world.bag, units("arrow", 7));
    let spare = world.give(world.chest, units("arrow", 5));
    world.refuse("no_room", tx().transfer(spare, world.bag.slot(0)));
    assert_eq!(world.commit(tx().transfer(spare, world.bag)).item(0), Some(spare));
    assert_eq!((world.item(carried).units(), world.item(spare).units()), (10, 2));

    let few = world.give(world.chest, "arrow");
    assert_eq!(world.commit(tx().transfer(few, world.bag)).item(0), Some(spare));
    assert!(world.inventory.item(few).is_none());
}

#[test]
fn an_equip_stows_the_occupant_and_then_each_pile_in_conflict() {
    let mut world = World::new();
    let (sword, shield) = (world.give(world.worn, "sword"), world.give(world.worn, "shield"));
    let maul = world.give(world.bag.slot(3), "maul");
    world.commit(tx().set_state(sword, "Held").equip(maul, world.worn.slot("slot.hand.main")));
    assert_eq!((world.place(sword), world.place(shield)), ((world.bag, 3), (world.bag, 0)));
    assert_eq!((world.state(sword), world.state(maul)), ("Stored", "Equipped"));

    world.refuse("slot_blocked", tx().move_to(shield, world.worn.slot(1)));
    world.commit(tx().move_to(shield, world.worn));
    assert_eq!(world.place(shield), (world.worn, 2));
}

#[test]
fn an_equip_cannot_stow_a_pouch_inside_itself() {
    let mut world = World::new();
    let pouch = world.give(world.worn.slot("Slot.Belt"), "pouch");
    let gem = world.give(inside(pouch), "gem");
    world.refuse("cycle", tx().equip(gem, world.worn));
    world.refuse("cycle", tx().swap(gem, pouch));
}

#[test]
fn containers_nest_16_deep_and_no_deeper() {
    let mut world = World::new();
    let outer = world.give(world.hotbar, "pouch");
    let inner = (1..MAX_NESTING).fold(outer, |host, _| world.give(inside(host), "pouch"));
    world.give(inside(inner), "gem");
    let error = world.refuse("too_deep", tx().give(inside(inner), "pouch"));
    assert_eq!(error.limit(), Some(16.0));

    let other = world.give(world.hotbar, "pouch");
    world.refuse("too_deep", tx().move_to(outer, inside(other)));
    let packed = world.commit(tx().extract(outer)).extracted(0).unwrap().clone();
    world.refuse("too_deep", tx().insert(&packed, inside(other)));
}

#[test]
fn the_largest_containers_and_piles_work_and_a_larger_give_is_refused() {
    let mut content = content();
    content
        .layout("hoard", LayoutDef::new("Container.Bag", MAX_SLOTS as u32))
        .item("star", ItemDef::new().max_stack(u32::MAX).weight(1e12));
    let mut world = World::of(content.build().unwrap());
    let hoard = world.add("hoard");
    world.refuse("no_room", tx().give(hoard, units("gem", 4_000_000_000)));
    world.refuse("no_room", tx().give(hoard, units("star", u64::MAX)));

    let all = MAX_SLOTS as u64 * u64::from(u32::MAX);
    assert_eq!(world.commit(tx().give_partial(hoard, units("star", all + 1))).rest(0), 1);
    assert_eq!(world.container(hoard).count("star"), all);
    world.commit(tx().take(hoard, "star", all));
    assert_eq!(world.container(hoard).weight(), 0.0);
}

#[test]
fn stale_ids_and_malformed_names_are_refused() {
    let mut world = World::new();
    let gem = world.give(world.bag, "gem");
    world.refuse("bad_value", tx().set_tags(gem, ["Fine", "Not..Fine"]));
    world.refuse("bad_value", tx().set_state(gem, ""));
    world.refuse("no_such_slot", tx().move_to(gem, world.bag.slot(usize::MAX)));
    world.refuse("no_such_slot", tx().give(world.bag.slot(usize::MAX), "arrow"));
    world.refuse("no_such_slot", tx().select(world.hotbar.slot(2)));
    world.refuse("no_such_item", tx().give(inside(ItemId::new(u64::MAX)), "gem"));
    drop(world.inventory.remove_owner(FRIEND));
    world.refuse("no_such_container", tx().move_to(gem, world.chest));

    let mut add = |name, layout| world.inventory.add_container(HERO, name, layout, Context::EMPTY);
    assert!(matches!(add("BAG", "pocket"), Err(AddContainerError::NameTaken(_))));
    assert!(matches!(add("other", "poket"), Err(AddContainerError::UnknownLayout(_))));
}
