//! Nothing lost, nothing doubled, and no surprise.

use std::collections::BTreeMap;

use panoply::{Event, InventoryEvent, ItemId, ItemKind, PileChange, Realm};
use proptest::prelude::*;

use crate::common::*;
use crate::support::*;

fn units_by_kind(realm: &Realm) -> BTreeMap<ItemKind, u32> {
    let mut totals = BTreeMap::new();
    for pile in piles(realm) {
        *totals.entry(pile.kind()).or_default() += pile.units();
    }
    totals
}

fn units_by_pile(realm: &Realm) -> BTreeMap<ItemId, u32> {
    piles(realm).into_iter().map(|pile| (pile.id(), pile.units())).collect()
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn a_refused_call_changes_nothing(pack in packs(), steps in steps(60)) {
        let mut realm = start(pack.content());
        for step in &steps {
            let mut before = realm.clone();
            let outcome = play(&mut realm, step);
            let mut events = events(&mut realm);
            match outcome {
                Ok(_) | Err("stack_full") => continue,
                // These may use up random numbers.
                Err("chance" | "requirements") if step.verb == Verb::Apply => {
                    before.set_seed(step.roll);
                    realm.set_seed(step.roll);
                    assert_same(&before, &realm);
                }
                Err(_) => assert_same(&before, &realm),
            }
            if outcome == Err("immune") {
                assert!(events.remove(0).starts_with("ImmunityBlocked"));
            }
            assert_same_lines(&events, &[]);
        }
    }

    #[test]
    fn rearranging_conserves_units(
        pack in calm_packs(),
        steps in steps_of(vec![Verb::Move, Verb::Transfer, Verb::Equip, Verb::Swap, Verb::Split, Verb::Merge, Verb::Stow, Verb::Barter, Verb::Edit, Verb::Link, Verb::SetBase], 80),
    ) {
        let mut realm = start(pack.content());
        let totals = units_by_kind(&realm);
        for step in &steps {
            let _ = play(&mut realm, step);
            assert_eq!(units_by_kind(&realm), totals, "{step:?}");
        }
    }

    #[test]
    fn events_account_for_every_unit(pack in packs(), steps in steps(80)) {
        let mut realm = start(pack.content());
        let mut books = units_by_pile(&realm);
        for step in &steps {
            let _ = play(&mut realm, step);
            for event in realm.drain_events() {
                let Event::Inventory(event) = event else { continue };
                match event {
                    InventoryEvent::Added { item, units, .. } => assert_eq!(books.insert(item, units), None),
                    InventoryEvent::Removed { item, units, .. } => assert_eq!(books.remove(&item), Some(units)),
                    InventoryEvent::Changed { item, change: PileChange::Units { old: before, new: after, .. }, .. } => {
                        assert_eq!(books.insert(item, after), Some(before));
                    }
                    _ => {}
                }
            }
            assert_eq!(units_by_pile(&realm), books, "{step:?}");
        }
    }

    #[test]
    fn a_preview_equals_doing_it(pack in packs(), steps in steps(80)) {
        let mut realm = start(pack.content());
        for step in &steps {
            if let Some(deal) = deal(&realm, step) {
                let (preview, done) = (realm.preview_deal(deal.clone()), realm.deal(deal));
                assert_eq!(preview.as_ref().map(|it| it.receipt()), done.as_ref().map(|it| &it.receipt));
                assert_same_lines(preview.as_ref().map_or(&[], |it| it.events()), &Vec::from_iter(realm.drain_events()));
                continue;
            }
            let Some(transaction) = transaction(&realm, step) else {
                play_on(&mut realm, &[*step]);
                continue;
            };
            let preview = realm.preview(&transaction);
            let foreseen = realm.can_commit(&transaction);
            let done = realm.commit(&transaction);
            assert_eq!(foreseen.as_ref().err(), done.as_ref().err());
            assert_eq!(preview.as_ref().map(|it| it.receipt()), done.as_ref());
            let Ok(preview) = preview else { continue };
            assert_same_lines(preview.events(), &realm.drain_events().collect::<Vec<_>>());
            for foreseen in actors(&realm).into_iter().filter_map(|id| preview.actor(id)) {
                assert!(foreseen.attributes().eq(realm.actor(foreseen.id()).unwrap().attributes()));
            }
        }
    }
}
