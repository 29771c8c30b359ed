//! What a realm should hold, worked out slowly from the pack as it was written.
//!
//! The model shares no code with the library. It takes from the realm only what cannot be derived:
//! where piles lie, links, bases, loose tags, applied effects and running abilities.

mod attributes;
mod items;

use std::collections::BTreeMap;

use panoply::{ActorId, ActorView, Realm, SourceKey, SourceObject};
use serde_json::Value;

use crate::common::{Pack, actors};

/// The ability that random packs give through effects alone.
const LENT_ABILITY: &str = "ab5";

/// A grant, or a lasting effect however it came.
#[derive(Clone, Debug)]
struct Held {
    name: String,
    key: Option<SourceKey>,
    level: f64,
    /// The caller value `Rank`, which is the only one that lasting modifiers read.
    rank: f64,
    stacks: u32,
    source: ActorId,
    is_granted: bool,
    is_in_force: bool,
}

struct Model<'a> {
    pack: &'a Value,
    realm: &'a Realm,
    effects: BTreeMap<ActorId, Vec<Held>>,
}

/// Panics where the realm departs from the model.
pub(crate) fn check(pack: &Pack, realm: &Realm) {
    let mut model = Model { pack: &pack.tree, realm, effects: BTreeMap::new() };
    for id in actors(realm) {
        let actor = realm.actor(id).unwrap();
        let effects = model.lasting_effects(actor);
        model.check_effects(actor, &effects);
        model.check_abilities(actor, &effects);
        model.check_tags(actor, &effects);
        model.check_sets(actor);
        model.effects.insert(id, effects);
    }
    for id in actors(realm) {
        model.check_attributes(realm.actor(id).unwrap());
        model.check_containers(id);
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
    fn definition(&self, effect: &Held) -> &'a Value {
        &self.pack["effects"][&effect.name]
    }

    /// Each count of each tag that the actor should have.
    fn tags(&self, actor: ActorView<'a>, effects: &[Held]) -> Vec<&'a str> {
        let catalog = actor.catalog();
        let loose = actor.tags().map(|(tag, _)| catalog.tags().name(tag));
        let owned = actor.runs().flat_map(|(_, ability)| {
            names(&self.pack["abilities"][catalog.abilities().name(ability)]["owned_tags"])
        });
        let in_force = effects.iter().filter(|effect| effect.is_in_force);
        let granted = in_force.flat_map(|effect| names(&self.definition(effect)["grants_tags"]));
        loose.filter(|tag| is_under(tag, "Mood")).chain(owned).chain(granted).collect()
    }

    fn lasting_effects(&self, actor: ActorView<'a>) -> Vec<Held> {
        let catalog = actor.catalog();
        let rank = catalog.value_names().get("Rank");
        let applied = actor.effects().filter(|effect| !effect.is_granted()).map(|effect| Held {
            name: catalog.effects().name(effect.effect()).to_owned(),
            key: key(effect.source_object()),
            level: effect.spec().level(),
            rank: rank.and_then(|rank| effect.spec().value(rank)).unwrap_or(0.0),
            stacks: effect.stacks(),
            source: effect.spec().context().source().unwrap_or(actor.id()),
            is_granted: false,
            is_in_force: false,
        });
        let mut effects: Vec<_> = applied.chain(self.grants(actor, "effect")).collect();
        effects.sort_by(|a, b| b.level.partial_cmp(&a.level).unwrap().then(a.key.cmp(&b.key)));

        // Nothing depends on itself, so asking again and again comes to rest.
        loop {
            let verdicts: Vec<_> =
                (0..effects.len()).map(|at| self.is_in_force(actor, &effects, at)).collect();
            if effects.iter().map(|effect| effect.is_in_force).eq(verdicts.iter().copied()) {
                return effects;
            }
            effects
                .iter_mut()
                .zip(verdicts)
                .for_each(|(effect, verdict)| effect.is_in_force = verdict);
        }
    }

    /// The best grants must come first in `effects`.
    fn is_in_force(&self, actor: ActorView<'a>, effects: &[Held], at: usize) -> bool {
        let (effect, definition) = (&effects[at], self.definition(&effects[at]));
        let own_tags: Vec<_> = names(&definition["tags"]).collect();
        let matches = |query: &Value| {
            let is_named =
                query["effects"].is_null() || names(&query["effects"]).any(|it| it == effect.name);
            is_named && holds(&query["tags"], &own_tags)
        };
        let mut in_force = effects.iter().filter(|other| other.is_in_force);
        let is_immune =
            in_force.any(|other| list(&self.definition(other)["immune_to"]).iter().any(matches));
        let better =
            effects[..at].iter().filter(|it| it.is_granted && it.name == effect.name).count();
        let limit = definition["stacking"]["limit"].as_u64().unwrap_or(0) as usize;
        let is_outranked = limit > 0 && better >= limit;
        holds(&definition["active_if"], &self.tags(actor, effects))
            && !(effect.is_granted && (is_immune || is_outranked))
    }

    fn check_effects(&self, actor: ActorView<'a>, effects: &[Held]) {
        let found = actor.effects().map(|it| {
            let name = actor.catalog().effects().name(it.effect());
            (name, key(it.source_object()), it.spec().level(), it.is_granted(), it.is_in_force())
        });
        let expected = effects
            .iter()
            .map(|it| (&*it.name, it.key.clone(), it.level, it.is_granted, it.is_in_force));
        assert_same_bag(actor, found, expected);

        for effect in effects {
            let condition = &self.definition(effect)["remove_if"];
            let is_due = !condition.is_null() && holds(condition, &self.tags(actor, effects));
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

    fn check_tags(&self, actor: ActorView<'a>, effects: &[Held]) {
        let tags = self.tags(actor, effects);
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
