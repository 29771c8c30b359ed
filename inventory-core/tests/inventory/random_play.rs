//! What must hold after any transaction at all.

use std::collections::BTreeMap;

use inventory_core::__private::Marks;
use inventory_core::__private::{Follow, ProvidedCapacity};
use inventory_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::world::*;

const KINDS: [&str; 9] =
    ["arrow", "arrow", "ingot", "gem", "pouch", "magic_pouch", "sword", "shield", "maul"];

/// The numbers that choose an operation and its arguments from what there is at the time.
type Dice = [usize; 5];

/// Adds an operation, and returns whether it keeps the units of every kind the same.
fn add_operation(
    world: &World,
    ground: &[ExtractedItem],
    all: Transaction,
    dice: Dice,
) -> (Transaction, bool) {
    let [operation, first, second, slot, amount] = dice;
    let mut items: Vec<ItemRef> = all_items(&world.inventory).map(|it| it.id().into()).collect();
    items.extend((0..all.len().max(1)).map(ItemRef::ResultOf));
    let containers: Vec<_> = all_containers(&world.inventory).map(ContainerView::id).collect();
    let (item, other) = (items[first % items.len()], items[second % items.len()]);
    let container = containers[second % containers.len()];
    let place = if slot % 8 < 3 { container.slot(slot % 8) } else { container.into() };
    let (kind, amount) = (KINDS[first % KINDS.len()], amount as u64 % 12);
    match operation % 20 {
        0 | 1 => (all.give(place, kind), false),
        2 => (all.give(place, units(kind, amount)), false),
        3 => (all.give_partial(place, units(kind, amount)), false),
        4 => (all.take(container, kind, amount), false),
        5 => (all.destroy_units(item, amount), false),
        6 => (all.extract(item), false),
        7 if !ground.is_empty() => (all.insert(&ground[first % ground.len()], place), false),
        7 | 8 => (all.move_to(item, place), true),
        9 => (all.transfer(item, place), true),
        10 => (all.equip(item, place), true),
        11 => (all.equip(item, world.worn.slot(slot % 3)), true),
        12 => (all.swap(item, other), true),
        13 => (all.split(item, amount % 4, place), true),
        14 => (all.merge(item, other), true),
        15 => (all.set_state(item, "Held"), true),
        16 => (all.set_tags(item, ["Drawn"].into_iter().take(slot % 2)), true),
        17 => (all.set_counter(item, "Cut", amount as i64 % 2), true),
        18 => (all.select(world.hotbar.slot(slot % 2)), true),
        _ => (all.select(place), true),
    }
}

fn millionths(container: ContainerView) -> u64 {
    let piles = container.items().map(|item| {
        let unit = (item.definition().unwrap().weight() * 1e6).round() as u64;
        let contents = item.contents().filter(|it| !it.layout().unwrap().is_weightless());
        unit * u64::from(item.units()) + contents.map_or(0, millionths)
    });
    piles.sum()
}

fn totals(inventory: &Inventory) -> [u64; 9] {
    KINDS
        .map(|kind| inventory.owners().map(|owner| inventory.query(owner).kind(kind).units()).sum())
}

fn check_consistency(inventory: &Inventory) {
    for container in all_containers(inventory) {
        assert_eq!(container.weight(), millionths(container) as f64 / 1e6);
        assert!(container.max_weight().is_none_or(|limit| container.weight() <= limit));
        assert_eq!(container.pile_count(), container.items().count());
        assert_eq!(container.overflow(), container.items().filter(|it| it.is_overflow()).count());
        assert!(container.host().is_none_or(|host| host.owner() == container.owner()));
        let is_maul = |item: ItemView| item.definition().unwrap().name() == "maul";
        for maul in container.items().filter(|&item| is_maul(item) && item.slot_tag().is_some()) {
            assert!(container.items().all(|other| other.id() == maul.id() || other.slot() == 2));
        }
    }
    for item in all_items(inventory) {
        assert!((1..=item.definition().unwrap().max_stack()).contains(&item.units()));
        assert_eq!(inventory.item(item.id()).map(describe_item), Some(describe_item(item)));
    }
    for owner in inventory.owners() {
        let is_provided = |it: ContainerView| it.layout().unwrap().has_provided_capacity();
        let has_any = all_containers(inventory).any(|it| it.owner() == owner && is_provided(it));
        assert_eq!(inventory.has_provided_capacities(owner), has_any);
    }
}

fn check_changes_are_told(before: &Inventory, after: &Inventory, marks: &Marks) {
    for id in all_items(before).chain(all_items(after)).map(ItemView::id) {
        let [was, is] = [before, after].map(|inventory| inventory.item(id).map(describe_item));
        assert!(was == is || marks.items().contains(&id), "{was:?} became {is:?} unmarked");
    }
    for id in all_containers(before).chain(all_containers(after)).map(ContainerView::id) {
        let [was, is] =
            [before, after].map(|it| it.container(id).map(|it| (it.owner(), it.weight())));
        assert!(was == is || marks.containers().contains(&id), "{id:?} changed unmarked");
    }
    for owner in [HERO, FRIEND] {
        let [was, is] = [before, after].map(|inventory| describe(&inventory.fork([owner])));
        assert!(was == is || before.version(owner) != after.version(owner));
    }
}

/// Where the events alone say that each pile is, and with how many units.
type Mirror = BTreeMap<ItemId, (ContainerId, usize, u32)>;

fn check_events(inventory: &mut Inventory, mirror: &mut Mirror) {
    for event in inventory.drain_events() {
        match event {
            InventoryEvent::Added { item, units, at, .. } => {
                assert_eq!(mirror.insert(item, (at.container(), at.slot(), units)), None);
            }
            InventoryEvent::Removed { item, units, from, .. } => {
                assert_eq!(mirror.remove(&item), Some((from.container(), from.slot(), units)));
            }
            InventoryEvent::Moved { item, to, .. } => {
                mirror.insert(item, (to.container(), to.slot(), mirror[&item].2));
            }
            InventoryEvent::Changed {
                item,
                at,
                change: PileChange::Units { new: after, .. },
                ..
            } => {
                mirror.insert(item, (at.container(), at.slot(), after));
            }
            _ => {}
        }
    }
    let piles =
        all_items(inventory).map(|it| (it.id(), (it.container().id(), it.slot(), it.units())));
    assert_eq!(*mirror, piles.collect());
}

/// Commits, and describes the result, the state, the events, the marks and whose version has moved.
fn all_that_shows(inventory: &mut Inventory, transaction: &Transaction) -> String {
    let before = [HERO, FRIEND].map(|owner| (owner, inventory.version(owner)));
    let result = inventory.commit(transaction);
    let moved = before.map(|(owner, version)| inventory.version(owner) != version);
    check_consistency(inventory);
    let marks = inventory.take_marks(|_, marks| format!("{marks:?}"));
    let (events, mut lent) = (Vec::from_iter(inventory.clone().drain_events()), Vec::new());
    inventory.drain_events_with(|event| lent.push(*event));
    assert_eq!(lent, events);
    format!("{result:?} {moved:?} {marks} {events:?} {:?}", describe(inventory))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_is_lost_doubled_or_changed_untold(
        rounds in prop::collection::vec((prop::collection::vec(any::<Dice>(), 1..4), 0..5_u8), 150),
    ) {
        let mut world = World::new();
        world.add("elastic");
        world.inventory.start_marking(Default::default());
        let (mut ground, mut mirror) = (Vec::new(), Mirror::new());
        for (operations, size) in rounds {
            let sizes = Sizes(size.into(), 2.0);
            world.inventory.refresh_capacities(HERO, Context::new(&[&sizes]));
            check_events(&mut world.inventory, &mut mirror);

            let (transaction, conserves) = operations.iter().fold((tx(), true), |so_far, &dice| {
                let (all, conserves) = add_operation(&world, &ground, so_far.0, dice);
                (all, conserves && so_far.1)
            });
            let before = world.inventory.clone();
            let result = world.inventory.commit_with(&transaction, Context::new(&[&sizes]));

            // A fork is built anew, so it shares no keys or leftovers with the original.
            let mut fork = before.fork([HERO, FRIEND]);
            prop_assert_eq!(&fork.commit_with(&transaction, Context::new(&[&sizes])), &result);
            prop_assert_eq!(describe(&fork), describe(&world.inventory));

            let marks = world.inventory.take_marks(|_, marks| marks.clone());
            match result {
                Ok(receipt) => ground.extend(receipt.into_extracted()),
                Err(_) => {
                    prop_assert_eq!(describe(&world.inventory), describe(&before));
                    prop_assert!(marks.items().is_empty() && marks.containers().is_empty());
                    prop_assert!(world.inventory.drain_events().next().is_none());
                    prop_assert_eq!(world.inventory.version(HERO), before.version(HERO));
                }
            }
            prop_assert!(!conserves || totals(&world.inventory) == totals(&before));
            check_consistency(&world.inventory);
            check_changes_are_told(&before, &world.inventory, &marks);
        }
    }

    /// One operation by itself may take a shorter way than one of several.
    #[test]
    fn an_operation_alone_does_what_it_does_beside_one_that_does_nothing(
        rounds in prop::collection::vec((any::<Dice>(), 0..5_u8), 200),
    ) {
        let mut world = World::new();
        world.add("elastic");
        let unselected = world.add("pocket");
        world.inventory.start_marking(Default::default());
        for (dice, size) in rounds {
            world.inventory.refresh_capacities(HERO, Context::new(&[&Sizes(size.into(), 2.0)]));
            let (alone, _) = add_operation(&world, &[], tx(), dice);
            if matches!(alone.operations(), [Operation::Select { .. }]) {
                continue;
            }
            let mut other = world.inventory.clone();
            let expected = all_that_shows(&mut other, &alone.clone().select(unselected));
            prop_assert_eq!(all_that_shows(&mut world.inventory, &alone), expected);
        }
    }

    /// Sorts, and gives into a grid, take a shorter way where there is no rule to ask.
    #[test]
    fn a_rule_that_allows_everything_changes_nothing(
        rounds in prop::collection::vec((any::<Dice>(), 0..5_u8), 200),
    ) {
        let [mut ruled, mut free] = [true, false].map(|has_rule| {
            let mut content = content();
            let side = CapacityDef::provided("size", "").fallback(2.0);
            content.layout("case", LayoutDef::grid("Container.Bag", side, 3).max_weight(20));
            content.item("plank", ItemDef::new().size(3, 1).rotates().weight(5.0));
            if has_rule {
                content.rule_everywhere(|_: &RuleQuery| Ok(()));
            }
            let mut world = World::of(content.build().unwrap());
            world.inventory.start_marking(Default::default());
            (world.add("case"), world.add("elastic"), world)
        });
        for (dice, size) in rounds {
            let (case, elastic, world) = &free;
            let sorted = [*case, *elastic, world.bag, world.hotbar][dice[1] % 4];
            let transaction = match dice[0] / 20 % 8 {
                0 | 1 => tx().sort(sorted),
                2 => tx().give(*case, ["plank", "shield", "arrow"][dice[1] % 3]),
                _ => add_operation(world, &[], tx(), dice).0,
            };
            let [expected, shown] = [&mut ruled.2, &mut free.2].map(|World { inventory, .. }| {
                inventory.refresh_capacities(HERO, Context::new(&[&Sizes(size.into(), 2.0)]));
                all_that_shows(inventory, &transaction)
            });
            prop_assert_eq!(shown, expected);
        }
    }
}
