//! The best gear is what trying everything by hand finds.

use std::fmt::Write;

use panoply::save::{Format, RealmSave};
use panoply::{ActorId, ContainerId, Content, ItemId, Realm, Transaction};
use proptest::prelude::*;

use crate::common::{Dice, config};

const SLOTS: [(&str, &str); 4] = [
    ("Main", "'Hand'"),
    ("Off", "'Hand', 'Shield'"),
    ("Ring.Left", "'Ring'"),
    ("Ring.Right", "'Ring'"),
];

const GOALS: [&str; 4] = [
    "target.Attack",
    "target.Attack * target.Strength",
    "min(target.Attack, target.Strength)",
    "target.Attack / (target.Strength - 10)",
];

/// Items with sets, unique passives, two-handers and requirements, and a hero who has one of each.
fn wardrobe(dice: &mut Dice, items: usize, is_plain: bool) -> (Realm, ActorId) {
    let slots = SLOTS.map(|(tag, any)| format!("{{ tag = 'Slot.{tag}', accepts.any = [{any}] }}"));
    let slots = if is_plain { "3".into() } else { format!("[{}]", slots.join(", ")) };
    let mut pack = format!(
        "attribute_sets.Combat = {{ Attack = 10, Strength = 10 }}
        effects.fury = {{ duration = 'infinite', stacking.limit = 1, modifiers = [{{ attribute = 'Attack', value = 4 }}] }}
        item_sets.pair = {{ pieces = ['i0', 'i1', 'i2'], states = ['Equipped'], bonuses = [{{ pieces = 2, modifiers = [{{ attribute = 'Attack', value = 7 }}] }}] }}
        containers.bag = {{ type = 'Bag', slots = 200 }}
        containers.body = {{ type = 'Body', state = 'Equipped', slots = {slots}, limits = [{{ tags.any = ['Ring'], max = {} }}] }}
        actors.hero = {{ attribute_sets = ['Combat'], containers = {{ bag = 'bag', worn = 'body' }} }}\n",
        1 + dice.below(2),
    );
    for item in 0..items {
        let (tag, attack, strength) =
            (dice.pick(&["Hand", "Hand", "Shield", "Ring", "Ring"]), dice.below(8), dice.below(5));
        let extra = dice.pick(&[
            "",
            "",
            ", blocks_slots = ['Slot.Off']",
            ", requires = 'target.Strength >= 12'",
            ", equip_if = 'target.Strength >= 11'",
            ", grants = [{ effect = 'fury', states = ['Equipped'] }]",
            ", grants = [{ modifiers = [{ attribute = 'Attack', value = 3 }], slots = ['Slot.Off'] }]",
        ]);
        let bonuses =
            format!("{{ Attack = {}, Strength = {} }}", attack as i32 - 2, strength as i32 - 1);
        writeln!(pack, "items.i{item} = {{ tags = ['{tag}'], bonuses = {bonuses}{extra} }}")
            .unwrap();
    }
    let mut realm = Realm::new(Content::from_toml(&pack).unwrap());
    let hero = realm.spawn("hero").unwrap();
    let [bag, worn] = containers(&realm, hero);
    for item in 0..items {
        let pile = realm.give(bag, format!("i{item}"), 1).unwrap();
        let _ = realm.commit(&Transaction::new().equip(pile, worn.slot(dice.below(6))));
    }
    (realm, hero)
}

fn containers(realm: &Realm, hero: ActorId) -> [ContainerId; 2] {
    ["bag", "worn"].map(|name| realm.container(hero, name).unwrap())
}

fn value(realm: &Realm, hero: ActorId, goal: usize) -> f64 {
    let [attack, strength] = ["Attack", "Strength"].map(|it| realm.attribute(hero, it).unwrap());
    [attack, attack * strength, attack.min(strength), attack / (strength - 10.0)][goal]
}

fn places(realm: &Realm, hero: ActorId) -> Vec<(ItemId, Option<usize>)> {
    let piles = realm.inventory().items(panoply::owner_of(hero));
    let mut places = Vec::from_iter(
        piles.map(|it| (it.id(), (it.container().name() == Some("worn")).then(|| it.slot()))),
    );
    places.sort_unstable();
    places
}

/// The value, and how few piles have moved.
fn merit(before: &Realm, after: &Realm, hero: ActorId, goal: usize) -> Option<(f64, isize)> {
    let moved =
        places(before, hero).into_iter().zip(places(after, hero)).filter(|(a, b)| a != b).count();
    Some((value(after, hero, goal), -(moved as isize))).filter(|it| it.0.is_finite())
}

/// Tries every way to fill the slots: first all that changes comes off, and then the rest goes on.
fn brute_force(realm: &Realm, hero: ActorId, goal: usize) -> Option<(f64, isize)> {
    let ([bag, worn], now) = (containers(realm, hero), places(realm, hero));
    let (slots, choices) = (realm.inventory().container(worn).unwrap().capacity(), now.len() + 1);
    let outfit = |number: usize| {
        let chosen = Vec::from_iter(
            (0..slots).map(|slot| now.get(number / choices.pow(slot as u32) % choices)),
        );
        let off = now.iter().filter(|it| it.1.is_some_and(|slot| chosen[slot] != Some(it)));
        let off = off.fold(Transaction::new(), |so_far, it| so_far.move_to(it.0, bag));
        let on = chosen.iter().enumerate().filter_map(|(slot, it)| Some((slot, (*it)?.0)));
        let transaction =
            on.fold(off, |so_far, (slot, pile)| so_far.move_to(pile, worn.slot(slot)));
        realm.can_commit(&transaction).ok()?;
        let mut after = realm.clone();
        after.commit(&transaction).unwrap();
        merit(realm, &after, hero, goal)
    };
    (0..choices.pow(slots as u32)).filter_map(outfit).max_by(|a, b| a.partial_cmp(b).unwrap())
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn the_best_gear_equals_brute_force(roll: u64, goal in 0..GOALS.len()) {
        let dice = &mut Dice::new(roll);
        let is_plain = dice.one_in(4);
        let (realm, hero) = wardrobe(dice, 6, is_plain);
        let before = RealmSave::of(&realm, Format::Binary);
        let best = realm.best(containers(&realm, hero)[1], GOALS[goal]).unwrap();
        prop_assert!(best.is_exhaustive && RealmSave::of(&realm, Format::Binary) == before);

        let mut after = realm.clone();
        after.commit(&best.transaction).unwrap();
        let found = merit(&realm, &after, hero, goal);
        prop_assert_eq!(found.map(|it| it.0), best.value);
        prop_assert_eq!(found, brute_force(&realm, hero, goal));
    }
}

#[test]
fn a_search_that_is_not_exhaustive_says_so_and_never_makes_things_worse() {
    let (mut realm, hero) = wardrobe(&mut Dice::new(1), 90, false);
    let worn = containers(&realm, hero)[1];
    for _ in 0..2 {
        let (before, best) = (value(&realm, hero, 1), realm.best(worn, GOALS[1]).unwrap());
        realm.commit(&best.transaction).unwrap();
        assert!(!best.is_exhaustive && best.value == Some(value(&realm, hero, 1)));
        assert!(best.value > Some(before) || best.transaction.is_empty());
    }
}
