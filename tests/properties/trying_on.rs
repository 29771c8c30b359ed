//! Trying an item on shows what wearing it would do.

use panoply::{ItemView, Realm, Transaction, actor_of};
use proptest::prelude::*;

use crate::common::*;
use crate::requirements::bonded;
use crate::support::*;

/// Whether an item would block a slot with this tag.
fn blocks(pack: &Pack, realm: &Realm, item: ItemView<'_>, slot: &str) -> bool {
    let name = realm.inventory().catalog().items().name(item.kind());
    pack.tree["items"][name]["blocks_slots"][0].as_str().is_some_and(|it| slot.starts_with(it))
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn trying_on_equals_wearing_in_place_of_what_is_in_the_way(
        pack in demanding_packs().prop_map(Pack::calmed), steps in steps(40), roll: u64,
    ) {
        let (mut realm, dice, mut compared) = (bonded(&pack), &mut Dice::new(roll), 0);
        play_on(&mut realm, &steps);
        let slots = pack.tree["containers"]["paperdoll"]["slots"].as_array().unwrap();
        let tag = |slot: usize| slots[slot]["tag"].as_str().unwrap();
        let dolls = Vec::from_iter(actors(&realm).into_iter().filter_map(|it| realm.container(it, "worn").ok()));
        for _ in 0..30 {
            let (Some(item), Some(worn)) = (dice.pick_any(&piles(&realm)), dice.pick_any(&dolls)) else { return Ok(()) };
            let (doll, slot) = (realm.inventory().container(worn).unwrap(), dice.below(slots.len()));
            let in_the_way = doll.items().filter(|&other| {
                other.id() != item.id()
                    && (other.slot() == slot
                        || blocks(&pack, &realm, other, tag(slot))
                        || blocks(&pack, &realm, item, tag(other.slot())))
            });
            let cleared = in_the_way.fold(Transaction::new(), |all, it| all.destroy(it.id()));
            let mut real = realm.clone();
            if real.commit(&cleared.move_to(item.id(), worn.slot(slot))).is_err() {
                continue;
            }
            let tried = realm.try_on(item.id(), worn.slot(slot)).unwrap();
            let Some(wearer) = realm.links().actor(doll.owner()) else { continue };
            let [found, expected] = [tried.actor(wearer).unwrap(), real.actor(wearer).unwrap()]
                .map(|it| Vec::from_iter(it.attributes()));
            assert_eq!(found, expected, "{item:?} in slot {slot} of {}", actor_of(doll.owner()));
            compared += 1;
        }
        prop_assume!(compared > 0);
    }
}
