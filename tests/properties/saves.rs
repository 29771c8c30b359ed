//! A save is invisible, and an actor's save neither doubles nor loses.

use std::collections::BTreeSet;

use panoply::save::{ActorSave, AdjustmentKind, Format, Missing, RealmSave, hot_reload};
use panoply::{ActorId, Content, ExtractedItem, ItemId, Realm, owner_of};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::*;
use crate::model;
use crate::support::*;

pub(crate) fn formats() -> impl Strategy<Value = Format> {
    prop_oneof![Just(Format::Binary), Just(Format::Json)]
}

pub(crate) fn reloaded(realm: &Realm, format: Format, content: Content) -> Realm {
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
    sorted(unpacked(piles).into_iter().map(ExtractedItem::id))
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
        pack in thrifty_packs(), format in formats(), who: Index, keep: bool,
        before in steps(50), between in steps(12), after in steps(10),
    ) {
        let mut realm = played(&pack, &before);
        let Some(&actor) = actors(&realm).get(who.index(4)) else { return Ok(()) };
        let save = ActorSave::from_bytes(&ActorSave::of(&realm, actor, format).unwrap().to_bytes()).unwrap();
        let saved = ids_of(&realm, actor);
        let kinds: Vec<_> = realm.inventory().items(owner_of(actor)).map(|pile| pile.kind()).collect();
        play_on(&mut realm, &between);
        let (untouched, had) = (realm.clone(), ids_of(&realm, actor));
        let elsewhere = &ids(&realm) - &had;
        let shares_a_kind = |&id: &ItemId| kinds.contains(&untouched.inventory().item(id).unwrap().kind());

        match save.restore_with(&mut realm, actor, if keep { Missing::Keep } else { Missing::Remove }) {
            Ok(restored) => {
                assert_eq!(ids_of(&realm, actor), saved);
                assert_eq!(piles(&realm).len(), saved.len() + elsewhere.len());
                // A newer pile may have been split from a saved one, whose units have come back.
                let handed_back = BTreeSet::from_iter(ids_within(&restored.removed));
                assert!(handed_back.is_subset(&(&had - &saved)));
                assert!((&(&had - &saved) - &handed_back).iter().all(shares_a_kind));
            }
            Err(error) => {
                let is_gone = realm.actor(actor).is_err();
                assert_eq!(error.reason(), if is_gone { "no_such_actor" } else { "duplicate_item" });
                assert!(is_gone || elsewhere.iter().any(shares_a_kind));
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
        pack in thrifty_packs(), format in formats(), there in steps(50), here in steps(20), after in steps(10),
    ) {
        let origin = played(&pack, &there);
        let Some(&traveller) = actors(&origin).first() else { return Ok(()) };
        let save = ActorSave::of(&origin, traveller, format).unwrap();
        let mut realm = played(&pack, &here);
        let natives = ids(&realm);
        let actor = realm.spawn("hero").unwrap();

        save.import(&mut realm, actor).unwrap();
        let first = ids_of(&realm, actor);
        let effects = realm.actor(actor).unwrap().effects().count();
        let again = save.import(&mut realm, actor).unwrap();
        assert_eq!(ids_within(&again.removed), Vec::from_iter(first));
        assert_eq!(goods(&realm, actor), goods(&origin, traveller));
        assert_eq!(&ids(&realm) - &ids_of(&realm, actor), natives);
        // A passive that the save does not know, as of one who was out of play, has its try each time.
        if again.report.iter().all(|it| it.kind != AdjustmentKind::NewPassive) {
            assert_eq!(realm.actor(actor).unwrap().effects().count(), effects);
        }
        model::check(&pack, &realm);
        play_on(&mut realm, &after);
        model::check(&pack, &realm);
    }
}
