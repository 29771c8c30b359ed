//! A save is invisible, and an actor's save neither doubles nor loses.

use std::collections::BTreeSet;

use panoply::save::{ActorSave, Format, Missing, RealmSave, hot_reload};
use panoply::{ActorId, Content, ExtractedItem, ItemId, Realm, owner_of};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::*;
use crate::model;
use crate::support::*;

pub(crate) fn formats() -> impl Strategy<Value = Format> {
    prop_oneof![Just(Format::Binary), Just(Format::Json)]
}

fn reloaded(realm: &Realm, format: Format, content: Content) -> Realm {
    let bytes = RealmSave::of(realm, format).to_bytes();
    let (loaded, report) = RealmSave::from_bytes(&bytes).unwrap().load(content).unwrap();
    assert!(report.is_empty(), "{report}");
    loaded
}

pub(crate) fn ids(realm: &Realm) -> BTreeSet<ItemId> {
    piles(realm).into_iter().map(|pile| pile.id()).collect()
}

fn ids_of(realm: &Realm, actor: ActorId) -> BTreeSet<ItemId> {
    realm.inventory().items(owner_of(actor)).map(|pile| pile.id()).collect()
}

pub(crate) fn ids_within<'a>(piles: impl IntoIterator<Item = &'a ExtractedItem>) -> Vec<ItemId> {
    let mut waiting: Vec<_> = piles.into_iter().collect();
    let mut ids = Vec::new();
    while let Some(pile) = waiting.pop() {
        ids.push(pile.id());
        waiting.extend(pile.contents().map(|(_, inner)| inner));
    }
    ids.sort();
    ids
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn a_loaded_realm_goes_on_like_the_unbroken_one(
        pack in packs(), format in formats(), before in steps(80), after in steps(30),
    ) {
        let mut unbroken = played(&pack, &before);
        let mut loaded = reloaded(&unbroken, format, unbroken.content().clone());
        assert_go_on_alike(&mut unbroken, &mut loaded, &after);
    }

    #[test]
    fn the_ids_of_the_content_make_no_difference_to_a_load(
        pack in packs(), format in formats(), before in steps(80), after in steps(30),
    ) {
        let mut unbroken = played(&pack, &before);
        let mut loaded = reloaded(&unbroken, format, pack.renumbered_content());
        assert_go_on_alike(&mut unbroken, &mut loaded, &after);
    }

    #[test]
    fn reloading_the_same_content_again_and_again_is_invisible(pack in packs(), steps in steps(50)) {
        let content = pack.content();
        let mut unbroken = start(pack.content());
        let mut reloaded = unbroken.clone();
        for steps in steps.chunks(8) {
            let report = hot_reload(&mut reloaded, &content).unwrap();
            assert!(report.is_empty(), "{report}");
            assert_go_on_alike(&mut unbroken, &mut reloaded, steps);
        }
    }

    #[test]
    fn a_restore_neither_doubles_nor_loses_an_item(
        pack in packs(), format in formats(), who: Index, keep: bool,
        before in steps(50), between in steps(12), after in steps(10),
    ) {
        let mut realm = played(&pack, &before);
        let Some(&actor) = actors(&realm).get(who.index(4)) else { return Ok(()) };
        let save = ActorSave::from_bytes(&ActorSave::of(&realm, actor, format).unwrap().to_bytes()).unwrap();
        let saved = ids_of(&realm, actor);
        play_on(&mut realm, &between);
        let (untouched, had) = (realm.clone(), ids_of(&realm, actor));
        let elsewhere = &ids(&realm) - &had;

        match save.restore_with(&mut realm, actor, if keep { Missing::Keep } else { Missing::Remove }) {
            Ok(restored) => {
                assert_eq!(ids_of(&realm, actor), saved);
                assert_eq!(piles(&realm).len(), saved.len() + elsewhere.len());
                assert_eq!(ids_within(&restored.removed), Vec::from_iter(&had - &saved));
            }
            Err(error) => {
                assert_eq!(error.reason() == "duplicate_item", realm.actor(actor).is_ok() && !saved.is_disjoint(&elsewhere), "{error}");
                assert_same(&untouched, &realm);
            }
        }
        model::check(&pack, &realm);
        play_on(&mut realm, &after);
        model::check(&pack, &realm);
        assert_same(&realm, &reloaded(&realm, format, realm.content().clone()));
    }

    #[test]
    fn an_import_brings_every_pile_under_a_new_id(
        pack in packs(), format in formats(), there in steps(50), here in steps(20), after in steps(10),
    ) {
        let origin = played(&pack, &there);
        let Some(&traveller) = actors(&origin).first() else { return Ok(()) };
        let save = ActorSave::of(&origin, traveller, format).unwrap();
        let mut realm = played(&pack, &here);
        let actor = realm.spawn("hero").unwrap();
        let natives = ids(&realm);
        let goods = |realm: &Realm, actor| {
            let name = |kind| realm.inventory().catalog().items().name(kind).to_owned();
            let piles = realm.inventory().items(owner_of(actor));
            let mut goods: Vec<_> = piles.map(|it| (name(it.kind()), it.units(), it.slot(), it.counter("Rank"))).collect();
            goods.sort();
            goods
        };

        save.import(&mut realm, actor).unwrap();
        let first = ids_of(&realm, actor);
        let effects = realm.actor(actor).unwrap().effects().count();
        let again = save.import(&mut realm, actor).unwrap();
        assert_eq!(ids_within(&again.removed), Vec::from_iter(first));
        assert_eq!(goods(&realm, actor), goods(&origin, traveller));
        assert_eq!(&ids(&realm) - &ids_of(&realm, actor), natives);
        assert_eq!(realm.actor(actor).unwrap().effects().count(), effects);
        model::check(&pack, &realm);
        play_on(&mut realm, &after);
        model::check(&pack, &realm);
    }
}
