//! Comparisons that several properties make.

use std::collections::BTreeMap;

use panoply::save::{Format, RealmSave};
use panoply::{
    ActorId, ActorView, EffectHandle, ExtractedItem, ItemView, ModifierOrigin, Realm, owner_of,
};

use crate::common::{Pack, Step, events, play, rolled, start, state};

pub(crate) fn bytes(realm: &Realm) -> Vec<u8> {
    RealmSave::of(realm, Format::Binary).to_bytes()
}

/// A realm after some play, with no events waiting.
pub(crate) fn played(pack: &Pack, steps: &[Step]) -> Realm {
    let mut realm = start(pack.content());
    play_on(&mut realm, steps);
    realm
}

pub(crate) fn play_on(realm: &mut Realm, steps: &[Step]) {
    for step in steps {
        let _ = play(realm, step);
    }
    realm.drain_events().for_each(drop);
}

/// A pile and where it lies, with no id, so that it compares across realms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Goods {
    /// The container's name, and then a slot for each level of nesting.
    pub(crate) place: String,
    pub(crate) name: String,
    pub(crate) units: u32,
    pub(crate) counters: BTreeMap<String, i64>,
    tags_and_instance: String,
    rolled: String,
}

impl Goods {
    pub(crate) fn of(realm: &Realm, pile: ItemView<'_>) -> Self {
        let (catalog, container) = (realm.inventory().catalog(), pile.container());
        let within = container.host().map(|host| Self::of(realm, host).place);
        let counter = |&(name, value)| (catalog.value_names().name(name).to_owned(), value);
        Self {
            place: format!("{}:{}", within.as_deref().or(container.name()).unwrap(), pile.slot()),
            name: catalog.items().name(pile.kind()).to_owned(),
            units: pile.units(),
            counters: pile.counters().iter().map(counter).collect(),
            rolled: rolled(realm, pile),
            tags_and_instance: format!(
                "{:?}",
                (pile.dynamic_tags().names(catalog.tags()), pile.instance())
            ),
        }
    }
}

/// All that an actor owns, at any depth.
pub(crate) fn goods(realm: &Realm, actor: ActorId) -> Vec<Goods> {
    sorted(realm.inventory().items(owner_of(actor)).map(|pile| Goods::of(realm, pile)))
}

/// Each pile in the game's hands, and each that is inside one.
pub(crate) fn unpacked<'a>(
    piles: impl IntoIterator<Item = &'a ExtractedItem>,
) -> Vec<&'a ExtractedItem> {
    let (mut waiting, mut all) = (Vec::from_iter(piles), Vec::new());
    while let Some(pile) = waiting.pop() {
        all.push(pile);
        waiting.extend(pile.contents().map(|(_, inner)| inner));
    }
    all
}

/// The name and level of each learned ability. Only forgetting tells one from an ability that an
/// effect lends or that was activated once, so this tries it on a clone.
pub(crate) fn learned(realm: &Realm, actor: ActorId) -> Vec<(&str, f64)> {
    let (view, mut clone) = (realm.actor(actor).unwrap(), realm.clone());
    let specs =
        view.abilities().filter(|it| clone.actor_mut(actor).unwrap().forget_spec(it.handle()));
    specs.map(|it| (view.catalog().abilities().name(it.ability()), it.level())).collect()
}

/// The value of an effect's only modifier on an attribute.
pub(crate) fn modifier_of(
    actor: ActorView<'_>,
    effect: EffectHandle,
    attribute: &str,
) -> Option<f64> {
    let mut modifiers = actor.explain(attribute)?.modifiers.into_iter();
    let found = modifiers
        .find(|it| matches!(it.origin, ModifierOrigin::Effect { handle, .. } if handle == effect));
    found.map(|modifier| modifier.value)
}

pub(crate) fn sorted<T: Ord>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::from_iter(all);
    all.sort();
    all
}

/// Like `assert_eq!`, but shows only where two long lists part.
#[track_caller]
pub(crate) fn assert_same_lines<T: PartialEq + std::fmt::Debug>(left: &[T], right: &[T]) {
    let shared = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    let from = shared.saturating_sub(6);
    let near = |lines| <[T]>::iter(lines).skip(from).take(12).collect::<Vec<_>>();
    assert!(left == right, "line {shared} differs:\n{:#?}\n{:#?}", near(left), near(right));
}

#[track_caller]
pub(crate) fn assert_same(left: &Realm, right: &Realm) {
    assert_same_lines(&state(left), &state(right));
    if bytes(left) != bytes(right) {
        let json =
            |realm| String::from_utf8(RealmSave::of(realm, Format::Json).to_bytes()).unwrap();
        let (left, right) = (json(left), json(right));
        assert_same_lines(&Vec::from_iter(left.lines()), &Vec::from_iter(right.lines()));
        panic!("the binary saves differ, though those in JSON do not");
    }
}

/// Both realms are the same now, answer each step alike, and are the same afterwards.
pub(crate) fn assert_go_on_alike(left: &mut Realm, right: &mut Realm, steps: &[Step]) {
    assert_same(left, right);
    left.set_effect_details(true);
    right.set_effect_details(true);
    for step in steps {
        assert_eq!(play(left, step), play(right, step), "{step:?}");
        assert_same_lines(&events(left), &events(right));
    }
    assert_same(left, right);
}
