//! The situations that make stats and requirements hard.

use std::collections::BTreeSet;

use panoply::{ItemId, Realm};

use crate::common::*;
use crate::model::Rounds;
use crate::requirements::bonded;
use crate::support::play_on;

const WANTED: &[&str] = &[
    "a chain",
    "a curse that spoils its own requirement",
    "an item that would carry itself",
    "items that need each other",
    "a switch by another actor",
    "a switch with no move",
    "a gem in an item that is off",
    "an affix of an item that is off",
    "a set piece that is off",
    "a gem that changes a stat",
    "a gem in a gem",
    "an affix that changes a stat",
];

fn note_rounds(
    pack: &Pack,
    realm: &Realm,
    rounds: &Rounds,
    note: &mut impl FnMut(&'static str, bool),
) {
    let met_with = |on: &[ItemId]| {
        let off = rounds.off.iter().copied().filter(|it| !on.contains(it));
        Rounds::met_without(pack, realm, off.collect())
    };
    let met = met_with(&[]);
    note("a chain", rounds.on.values().any(|&round| round > 1));
    for &item in rounds.on.keys().filter(|it| !met.contains(it)) {
        let off = rounds.off.iter().copied().chain([item]).collect();
        note(
            "a curse that spoils its own requirement",
            Rounds::met_without(pack, realm, off).contains(&item),
        );
    }
    let carried = Vec::from_iter(rounds.off.iter().map(|&it| (it, met_with(&[it]))));
    for (item, by_it) in &carried {
        note("an item that would carry itself", by_it.contains(item));
        let is_mutual = carried
            .iter()
            .any(|(other, by)| other != item && by.contains(item) && by_it.contains(other));
        note("items that need each other", is_mutual);

        let pile = realm.inventory().item(*item).unwrap();
        let gems = pile.contents().filter(|it| it.layout().unwrap().inherits());
        note("a gem in an item that is off", gems.is_some_and(|it| it.items().next().is_some()));
        note("an affix of an item that is off", !pile.affixes().is_empty());
        note("a set piece that is off", !realm.why(*item).unwrap().sets.is_empty());
    }
}

fn note_stats(pack: &Pack, realm: &Realm, note: &mut impl FnMut(&'static str, bool)) {
    for pile in piles(realm) {
        let written = &pack.tree["items"][realm.inventory().catalog().items().name(pile.kind())];
        let is_changed =
            written["stats"]["Edge"] == 3 && realm.stat(pile.id(), "Edge") != Some(3.0);
        let has_gems = pile.contents().is_some_and(|it| it.items().next().is_some());
        let passes_it_on = pile.container().host().is_some() && !written["modifies_host"].is_null();
        note("a gem that changes a stat", is_changed && pile.affixes().is_empty());
        note("an affix that changes a stat", is_changed && !has_gems);
        note("a gem in a gem", has_gems && passes_it_on);
    }
}

#[test]
fn random_play_reaches_the_hard_cases_and_the_model_mostly_judges_them_alone() {
    let (mut missing, mut judged, mut borrowed) = (BTreeSet::from_iter(WANTED), 0, 0);
    let mut note = |what: &'static str, is_so: bool| _ = is_so && missing.remove(&what);
    for roll in 0..30 {
        let (pack, dice) = (Pack::demanding(roll), &mut Dice::new(!roll));
        let mut realm = bonded(&pack);
        play_on(&mut realm, &Vec::from_iter((0..roll).map(|_| Step::random(dice))));
        let rounds = Rounds::of(&pack, &realm);
        note_stats(&pack, &realm, &mut note);
        if rounds.is_borrowed {
            borrowed += 1;
            continue;
        }
        judged += 1;
        note_rounds(&pack, &realm, &rounds, &mut note);

        let (first, before) = (actors(&realm)[0], realm.clone());
        let _ = realm.actor_mut(first).unwrap().set_base("Might", 30.0);
        for pile in piles(&realm).into_iter().filter(|it| rounds.off.contains(&it.id())) {
            let is_own = before.links().actor(pile.owner()) == Some(first);
            let what = if is_own { "a switch with no move" } else { "a switch by another actor" };
            note(what, realm.is_usable(pile.id()) == Some(true));
        }
    }
    assert!(missing.is_empty() && judged >= 2 * borrowed, "{missing:?} {judged} {borrowed}");
}
