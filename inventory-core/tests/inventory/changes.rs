use inventory_core::__private::Follow;
use inventory_core::__private::Marks;
use inventory_core::*;

use crate::world::*;

fn marks(world: &mut World) -> Marks {
    world.inventory.take_marks(|_, marks| marks.clone())
}

#[test]
fn marks_are_off_until_asked_for_and_cover_only_what_may_have_changed() {
    let mut world = World::new();
    let (sword, pouch) = (world.give(world.hotbar, "sword"), world.give(world.bag, "pouch"));
    let (socketed, packed) = (world.give(inside(sword), "gem"), world.give(inside(pouch), "gem"));
    assert!(marks(&mut world).items().is_empty());
    world.inventory.start_marking(Default::default());

    world.commit(tx().select(world.hotbar.slot(0)).move_to(pouch, world.bag.slot(4)));
    let taken = marks(&mut world);
    assert_eq!((taken.items(), taken.containers()), (&[sword, pouch, socketed][..], &[][..]));

    world.commit(tx().move_to(pouch, world.chest));
    let taken = marks(&mut world);
    assert_eq!(taken.items(), [pouch, packed]);
    assert_eq!(taken.containers(), [inside(pouch), world.bag, world.chest]);

    drop(world.inventory.remove_owner(FRIEND));
    let taken = marks(&mut world);
    assert_eq!(taken.items(), [pouch, packed]);
    assert_eq!(taken.containers(), [inside(pouch), world.chest, world.chest]);
}

#[test]
fn many_marks_have_no_repeats() {
    let mut world = World::new();
    world.inventory.start_marking(Default::default());
    for _ in 0..40 {
        let gem = world.give(world.bag, "gem");
        world.commit(tx().destroy(gem));
    }
    assert_eq!(marks(&mut world).items(), Vec::from_iter((1..=40).map(ItemId::new)));
}

#[test]
fn events_come_in_the_order_things_happened() {
    let mut world = World::new();
    let arrows = ItemRef::ResultOf(0);
    world.refuse("bad_amount", tx().give(world.bag, "arrow").take(world.bag, "arrow", 2));
    world.commit(
        tx().give(world.bag, units("arrow", 3))
            .move_to(arrows, world.chest)
            .destroy_units(arrows, 1)
            .select(world.hotbar.slot(1))
            .destroy(arrows),
    );
    let events: Vec<_> = world.inventory.drain_events().collect();
    assert!(matches!(
        events[..],
        [
            InventoryEvent::Added { units: 3, .. },
            InventoryEvent::Moved { from, to, .. },
            InventoryEvent::Changed { change: PileChange::Units { old: 3, new: 2, .. }, .. },
            InventoryEvent::Selected { slot: Some(1), .. },
            InventoryEvent::Removed { units: 2, .. },
        ] if (from.owner(), to.owner()) == (HERO, FRIEND)
    ));
}

#[test]
fn an_inventory_can_be_shared_between_threads() {
    fn is_shareable<T: Clone + Send + Sync>() {}
    is_shareable::<(Inventory, Transaction, ExtractedItem, Observer, TransactionError)>();
}
