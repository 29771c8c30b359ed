//! Saves under content that has nothing in common with theirs but some names.

use panoply::save::{ActorSave, RealmSave, hot_reload};
use panoply::{ContainerId, Content, ItemId, Realm, owner_of};
use proptest::prelude::*;

use crate::common::*;
use crate::model;
use crate::saves::{formats, ids, ids_within};
use crate::support::*;

/// Another pack, in which each of these names may be spelled differently and so be unknown.
fn other_packs() -> impl Strategy<Value = Pack> {
    const NAMES: &[&str] = &[
        "it1",
        "it3",
        "it7",
        "af2",
        "rare",
        "fx3",
        "fx4",
        "ab1",
        "pouch",
        "hotbar",
        "Arcane",
        "Ward",
        "Slot.Head",
    ];
    (thrifty_packs(), prop::sample::subsequence(NAMES, 0..5)).prop_map(|(pack, lost)| {
        let rename = |text: String, name: &str| text.replace(name, &format!("{name}x"));
        let text = lost.into_iter().fold(pack.tree.to_string(), rename);
        Pack { tree: serde_json::from_str(&text).unwrap() }
    })
}

fn holdings(realm: &Realm) -> Vec<(ItemId, String, u32, Option<ItemId>)> {
    let name = |kind| realm.inventory().catalog().items().name(kind).to_owned();
    let host = |container: ContainerId| container.host();
    piles(realm)
        .into_iter()
        .map(|it| (it.id(), name(it.kind()), it.units(), host(it.container().id())))
        .collect()
}

/// Plays on, and shows that what comes of it is a realm like any other.
pub(crate) fn assert_playable(mut realm: Realm, steps: &[Step]) {
    play_on(&mut realm, steps);
    let content: Content = realm.content().clone();
    let (loaded, _) = RealmSave::from_bytes(&bytes(&realm)).unwrap().load(content).unwrap();
    assert_eq!(holdings(&loaded), holdings(&realm));
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn a_load_under_other_content_keeps_every_pile(
        pack in thrifty_packs(), other in other_packs(), format in formats(), before in steps(70), after in steps(40),
    ) {
        let old = played(&pack, &before);
        let (mut new, _) = RealmSave::of(&old, format).load(other.content()).unwrap();
        assert_eq!(holdings(&new), holdings(&old));
        model::check_lives(&other, &new);

        let (back, _) = RealmSave::of(&new, format).load(old.content().clone()).unwrap();
        // Piles get new places where slots become a grid, or a grid slots.
        let is_in_grid = |realm: &Realm, id| realm.inventory().item(id).unwrap().cell().is_some();
        let places = |realm: &Realm| {
            let kept = piles(realm).into_iter().filter(|it| is_in_grid(&old, it.id()) == is_in_grid(&new, it.id()));
            Vec::from_iter(kept.map(|it| (it.container().id(), it.slot(), it.state())))
        };
        assert_eq!(holdings(&back), holdings(&old));
        assert_eq!(places(&back), places(&old));

        play_on(&mut new, &after);
        let (mut twin, _) = RealmSave::of(&new, format).load(new.content().clone()).unwrap();
        assert_go_on_alike(&mut new, &mut twin, &after);
    }

    #[test]
    fn a_hot_reload_of_other_content_keeps_every_pile(
        pack in packs(), other in other_packs(), before in steps(70), after in steps(40),
    ) {
        let mut realm = played(&pack, &before);
        let held = holdings(&realm);
        hot_reload(&mut realm, &other.content()).unwrap();
        assert_eq!(holdings(&realm), held);
        model::check_lives(&other, &realm);
        assert_playable(realm, &after);
    }

    #[test]
    fn an_actor_arrives_whole_under_other_content(
        pack in packs(), other in other_packs(), format in formats(), import: bool,
        before in steps(70), after in steps(40),
    ) {
        let old = played(&pack, &before);
        let Some(&traveller) = actors(&old).first() else { return Ok(()) };
        let save = ActorSave::of(&old, traveller, format).unwrap();

        let mut realm = if import { start(other.content()) } else { Realm::new(other.content()) };
        let actor = if import { actors(&realm)[0] } else { realm.spawn("hero").unwrap() };
        let had = Vec::from_iter(piles(&realm).iter().map(|pile| (pile.id(), pile.kind())));
        let restored = if import { save.import(&mut realm, actor) } else { save.restore(&mut realm, actor) };
        let handed_back = ids_within(&restored.unwrap().removed);
        assert_eq!(realm.inventory().items(owner_of(actor)).count(), save.pile_count());
        // A starting item with the id of a saved pile may be that pile, if it is or was the same item.
        let mut shared = 0;
        for &(id, kind) in &had {
            let now = realm.inventory().item(id).map(|pile| pile.kind());
            assert!(handed_back.contains(&id) || now.is_some());
            assert!(!handed_back.contains(&id) || now != Some(kind));
            shared += usize::from(!import && !handed_back.contains(&id));
        }
        assert_eq!(ids(&realm).len() + handed_back.len() + shared, had.len() + save.pile_count());
        model::check_lives(&other, &realm);
        assert_playable(realm, &after);
    }
}
