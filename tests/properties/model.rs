//! What a realm should hold, worked out slowly from the pack as it was written.
//!
//! The model shares no code with the library. It takes from the realm only what cannot be derived:
//! where piles lie, their counters and rolls, links, bases, loose tags, applied effects and running abilities.

mod attributes;
mod bounds;
mod force;
mod formula;
mod items;
mod life;
mod rounds;
mod sheet;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use panoply::{ActorId, ActorView, EffectHandle, ItemId, Realm, SourceKey, SourceObject};
pub(crate) use rounds::Rounds;
use serde_json::Value;

use crate::common::{Pack, actors};

/// The ability that random packs give through effects alone.
const LENT_ABILITY: &str = "ab5";

type Numbers = BTreeMap<String, f64>;

/// A grant, or a lasting effect however it came.
#[derive(Clone, Debug)]
struct Held {
    name: String,
    /// Where the pack spells out its modifiers, if it has no name of its own.
    pointer: Option<String>,
    key: Option<SourceKey>,
    level: f64,
    /// What its formulas read as `item.X` and `roll.X`, under those names.
    numbers: Numbers,
    stacks: u32,
    source: ActorId,
    /// A grant has none.
    applied: Option<EffectHandle>,
    is_in_force: bool,
}

struct Model<'a> {
    pack: &'a Value,
    realm: &'a Realm,
    effects: BTreeMap<ActorId, Vec<Held>>,
    /// The current values that have been worked out from `effects` as they now are.
    values: RefCell<BTreeMap<(ActorId, String), Option<f64>>>,
    /// The items that are switched off.
    off: BTreeSet<ItemId>,
    /// In a round: the bases of the attributes whose sets come and go with such items.
    bases: BTreeMap<(ActorId, String), Option<f64>>,
    /// Whether it has had to take the realm's word for something.
    has_asked_realm: Cell<bool>,
}

/// Panics where the realm departs from the model.
pub(crate) fn check(pack: &Pack, realm: &Realm) {
    let mut model = Model::new(pack, realm);
    let rounds = Rounds::of(pack, realm);
    model.off.clone_from(&rounds.off);
    model.settle();
    model.check_switches(&rounds);
    model.check_stats();
    for id in actors(realm) {
        let (actor, effects) = (realm.actor(id).unwrap(), &model.effects[&id]);
        model.check_effects(actor, effects);
        model.check_abilities(actor, effects);
        model.check_tags(actor);
        model.check_sets(actor);
        model.check_attributes(actor);
        model.check_containers(id);
    }
    check_lives(pack, realm);
}

/// The part of [`check`] that also holds while some piles are inert.
pub(crate) fn check_lives(pack: &Pack, realm: &Realm) {
    let model = Model::new(pack, realm);
    for actor in realm.system().actors() {
        model.check_life(actor);
        model.check_bounds(actor);
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn names(value: &Value) -> impl Iterator<Item = &str> {
    list(value).iter().map(|name| name.as_str().unwrap())
}

fn is_under(held: &str, wanted: &str) -> bool {
    held.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn holds(query: &Value, tags: &[&str]) -> bool {
    if let Some(wanted) = query.as_str() {
        return tags.iter().any(|held| is_under(held, wanted));
    }
    let results = |key| list(&query[key]).iter().map(|term| holds(term, tags)).collect::<Vec<_>>();
    let any = results("any");
    !results("all").contains(&false)
        && (any.is_empty() || any.contains(&true))
        && !results("none").contains(&true)
}

fn key(object: Option<&SourceObject>) -> Option<SourceKey> {
    object.map(|object| object.key().clone())
}

#[track_caller]
fn assert_same_bag<T: PartialOrd + std::fmt::Debug>(
    actor: ActorView<'_>,
    found: impl Iterator<Item = T>,
    expected: impl Iterator<Item = T>,
) {
    let sorted = |mut list: Vec<T>| {
        list.sort_by(|a, b| a.partial_cmp(b).unwrap());
        list
    };
    assert_eq!(sorted(found.collect()), sorted(expected.collect()), "{actor:?}");
}

impl<'a> Model<'a> {
    fn new(pack: &'a Pack, realm: &'a Realm) -> Self {
        Self {
            pack: &pack.tree,
            realm,
            effects: BTreeMap::new(),
            values: RefCell::default(),
            off: BTreeSet::new(),
            bases: BTreeMap::new(),
            has_asked_realm: Cell::new(false),
        }
    }

    fn definition(&self, effect: &Held) -> &'a Value {
        match &effect.pointer {
            Some(pointer) => self.pack.pointer(pointer).unwrap(),
            None => &self.pack["effects"][&effect.name],
        }
    }

    /// Each count of each tag that the actor should have.
    fn tags(&self, actor: ActorView<'a>) -> Vec<&'a str> {
        let (catalog, effects) = (actor.catalog(), &self.effects[&actor.id()]);
        let loose = actor.tags().map(|(tag, _)| catalog.tags().name(tag));
        let owned = actor.runs().flat_map(|(_, ability)| {
            names(&self.pack["abilities"][catalog.abilities().name(ability)]["owned_tags"])
        });
        let in_force = effects.iter().filter(|effect| effect.is_in_force);
        let granted = in_force.flat_map(|effect| names(&self.definition(effect)["grants_tags"]));
        loose.filter(|tag| is_under(tag, "Mood")).chain(owned).chain(granted).collect()
    }

    fn check_effects(&self, actor: ActorView<'a>, effects: &[Held]) {
        let found = actor.effects().map(|it| {
            let name = actor.catalog().effects().name(it.effect());
            (
                name,
                key(it.source_object()),
                it.spec().level(),
                (!it.is_granted()).then(|| it.handle()),
                it.is_in_force(),
            )
        });
        let expected = effects
            .iter()
            .map(|it| (&*it.name, it.key.clone(), it.level, it.applied, it.is_in_force));
        assert_same_bag(actor, found, expected);

        for effect in effects {
            let is_due = self.condition(actor, effect, "remove_if") == Some(true);
            assert!(!is_due, "{actor:?} still has {effect:?}");
        }
    }

    fn check_abilities(&self, actor: ActorView<'a>, effects: &[Held]) {
        let name = |ability| actor.catalog().abilities().name(ability);
        let given =
            actor.abilities().filter(|it| it.is_granted() || name(it.ability()) == LENT_ABILITY);
        let found = given.map(|it| (name(it.ability()), key(it.source_object()), it.level()));

        let grants = self.grants(actor, "ability");
        let lent = effects.iter().filter(|effect| effect.is_in_force).flat_map(|effect| {
            names(&self.definition(effect)["grants_abilities"])
                .map(|name| (name, effect.key.clone(), effect.level))
        });
        assert_same_bag(
            actor,
            found,
            grants.iter().map(|it| (&*it.name, it.key.clone(), it.level)).chain(lent),
        );
    }

    fn check_tags(&self, actor: ActorView<'a>) {
        let tags = self.tags(actor);
        for wanted in
            tags.iter().copied().filter(|tag| !is_under(tag, "Mood")).chain(["Mark", "Busy"])
        {
            let count = tags.iter().filter(|held| is_under(held, wanted)).count();
            assert_eq!(actor.tag_count(wanted), count as u64, "{wanted} of {actor:?}");
        }
    }

    fn check_sets(&self, actor: ActorView<'a>) {
        let has = |name| {
            actor.attribute_sets().any(|set| actor.catalog().attribute_sets().name(set) == name)
        };
        let grants = self.grants(actor, "attribute_set");
        assert!(grants.iter().all(|grant| has(&*grant.name)), "{actor:?} lacks one of {grants:?}");
        // Nothing but a grant ever gives this one.
        assert_eq!(has("Arcane"), grants.iter().any(|grant| grant.name == "Arcane"), "{actor:?}");
    }
}
