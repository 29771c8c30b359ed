//! Which items are on follows from the present state, and judging that again leaves no trace.

use std::collections::BTreeMap;

use panoply::{Application, GearSource, ItemId, ItemView, Realm, Transaction};
use proptest::prelude::*;

use crate::common::*;
use crate::grants::values_over_equal_bases;
use crate::model;
use crate::support::*;

/// What [`start`] gives, with more in the heroes' bags, and each one's `Armor` following the other's
/// `Might`.
pub(crate) fn bonded(pack: &Pack) -> Realm {
    let mut realm = start(pack.content());
    let all = actors(&realm);
    let mut nest = None;
    for index in (0..9).rev() {
        let bag = realm.container(all[index % 2], "bag").unwrap();
        // Of the two that hold a container, one goes into the other, and the next item into that.
        let into = nest.filter(|_| index > 1 && index < 4).unwrap_or(bag);
        let given = realm.give(into, format!("it{index}").as_str(), 1).ok();
        nest = given.and_then(|it| Some(realm.inventory().item(it)?.contents()?.id()));
    }
    for (target, source) in [(all[0], all[1]), (all[1], all[0])] {
        realm.actor_mut(target).unwrap().apply(Application::new(BOND).source(source)).unwrap();
    }
    realm
}

/// The name and the handle of each effect and ability that a pile grants.
fn handles(realm: &Realm) -> BTreeMap<ItemId, Vec<(String, String)>> {
    let (catalog, mut handles) = (realm.system().catalog(), BTreeMap::<_, Vec<_>>::new());
    for actor in realm.system().actors() {
        let effects = actor.effects().filter(|it| it.is_granted()).map(|it| {
            (it.source_object(), catalog.effects().name(it.effect()), format!("{:?}", it.handle()))
        });
        let specs = actor.abilities().filter(|it| it.is_granted()).map(|it| {
            (
                it.source_object(),
                catalog.abilities().name(it.ability()),
                format!("{:?}", it.handle()),
            )
        });
        for (object, name, handle) in effects.chain(specs) {
            if let Some(item) = object.and_then(|it| GearSource::of(it).item()) {
                handles.entry(item).or_default().push((format!("{} {name}", actor.id()), handle));
            }
        }
    }
    handles.values_mut().for_each(|it| it.sort());
    handles
}

/// All that decides what a pile grants, if it is on.
fn circumstances(realm: &Realm, item: ItemId) -> Option<impl PartialEq + use<>> {
    let lineage =
        std::iter::successors(Some(realm.inventory().item(item)?), |it| it.container().host());
    let facts = |it: ItemView<'_>| {
        let facts = (Goods::of(realm, it), it.owner(), it.state(), realm.stat(it.id(), "Edge"));
        (facts, realm.is_usable(it.id()))
    };
    Some(Vec::from_iter(lineage.map(facts)))
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn what_is_on_is_what_the_rounds_call_for(pack in demanding_packs(), steps in steps(50)) {
        let mut realm = bonded(&pack);
        for step in &steps {
            let _ = play(&mut realm, step);
            model::check(&pack, &realm);
        }
    }

    #[test]
    fn an_item_that_stays_on_keeps_its_handles(
        pack in demanding_packs().prop_map(Pack::calmed),
        steps in steps_of([Verb::ON_ITEMS, &[Verb::Tag, Verb::SetBase, Verb::Apply, Verb::Remove]].concat(), 60),
    ) {
        let mut realm = bonded(&pack);
        for step in &steps {
            let before = realm.clone();
            play_on(&mut realm, &[*step]);
            let after = handles(&realm);
            for (item, had) in handles(&before) {
                if circumstances(&before, item) == circumstances(&realm, item) {
                    assert_eq!(after.get(&item), Some(&had), "{item} after {step:?}");
                }
            }
        }
    }

    #[test]
    fn the_order_of_equipping_never_matters(
        mut pack in demanding_packs().prop_map(Pack::calmed),
        order in Just(Vec::from_iter(0..8_usize)).prop_shuffle(),
        roll: u64,
    ) {
        pack.strip("actors", &["effects"]);
        pack.strip("items", &["blocks_slots"]);
        pack.strip("items", &["size", "shape"]);
        pack.strip("containers", &["limits"]);
        pack.tree["containers"]["paperdoll"]["slots"] = 4.into();
        let (mut realm, dice) = (Realm::new(pack.content()), &mut Dice::new(roll));
        let heroes = [(); 2].map(|()| realm.spawn("hero").unwrap());
        let chest = realm.spawn("account").unwrap();
        let mut moves = Vec::new();
        for at in 0..order.len() {
            let (bag, item) = (realm.container(chest, "bag").unwrap(), dice.name("it", 9));
            let item = realm.give(bag.slot(at), item.as_str(), 1).unwrap();
            realm.commit(&Transaction::new().roll(item, "rare", 2)).unwrap();
            let worn = realm.container(heroes[at % 2], "worn").unwrap();
            moves.push(Transaction::new().equip(item, worn.slot(at / 2)));
        }
        for (target, source) in [(0, 1), (1, 0)] {
            realm.actor_mut(heroes[target]).unwrap().apply(Application::new(BOND).source(heroes[source])).unwrap();
        }

        let mut shuffled = realm.clone();
        for (at, other) in order.into_iter().enumerate() {
            realm.commit(&moves[at]).unwrap();
            shuffled.commit(&moves[other]).unwrap();
        }
        assert_same_lines(&values_over_equal_bases(&mut realm), &values_over_equal_bases(&mut shuffled));
    }
}
