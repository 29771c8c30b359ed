//! Questions about a realm, and their answers.

use std::str::FromStr;

use definition_kit::json;
use serde::{Deserialize, Serialize};

use super::{CommandError, ContainerPath};
use crate::{
    ActorId, ContainerView, ItemId, ItemView, Realm, Remaining, SourceKey, SourceObject,
    UnknownName, actor_of,
};

/// An actor, and the name of something that it has: an attribute, a tag, an effect, an ability.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OfActor {
    /// The actor.
    pub actor: ActorId,
    /// The name.
    pub name: String,
}

/// A question about a realm. It only reads, so a replica's realm can answer it too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Query {
    /// An attribute's current value.
    Attribute(OfActor),
    /// An attribute's base value.
    Base(OfActor),
    /// How many times the actor has a tag.
    Tag(OfActor),
    /// How many instances of an effect the actor has.
    Effects(OfActor),
    /// How many instances of an effect are not suppressed.
    InForce(OfActor),
    /// The stacks of all instances of an effect.
    Stacks(OfActor),
    /// The seconds left on the longest instance of an effect.
    Remaining(OfActor),
    /// The item or item set behind the newest instance of an effect.
    EffectSource(OfActor),
    /// How many specs of an ability the actor has.
    Abilities(OfActor),
    /// How many activations of an ability are running.
    Running(OfActor),
    /// The seconds until an ability is ready.
    Cooldown(OfActor),
    /// The level of an ability's best spec.
    Level(OfActor),
    /// The item or item set behind an ability's best spec.
    Source(OfActor),
    /// How many units of an item lie directly in a container.
    Count {
        /// The container.
        #[serde(flatten)]
        container: ContainerPath,
        /// The item's definition.
        kind: String,
    },
    /// How many piles lie directly in a container.
    Piles(ContainerPath),
    /// How many slots a container has.
    Capacity(ContainerPath),
    /// How many piles lie past a container's capacity.
    Overflow(ContainerPath),
    /// The weight of what is in a container.
    Weight(ContainerPath),
    /// Where a pile is.
    Place(ItemId),
    /// How many units a pile has.
    Units(ItemId),
    /// A pile's equipment state, as its full tag.
    State(ItemId),
    /// One of a pile's counters.
    Counter {
        /// The pile.
        item: ItemId,
        /// The counter.
        name: String,
    },
}

/// The answer to a [`Query`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Value {
    /// The thing is absent, or hidden from this client.
    None,
    /// A value, a level, a weight, or a time in seconds.
    Number(f64),
    /// A count or a counter.
    Whole(#[serde(with = "json::whole")] i64),
    /// A time that has no end.
    Infinite,
    /// A tag.
    Tag(String),
    /// What an effect or an ability comes from. An item is its id, and an item set is its name.
    Source(SourceKey),
    /// A slot of a container.
    Place {
        /// The container.
        #[serde(flatten)]
        container: ContainerPath,
        /// The slot's number.
        slot: usize,
        /// The slot's tag, if it has one.
        slot_tag: Option<String>,
    },
}

impl Query {
    /// Answers the question. An id that is stale, or a name that the content does not define, is an
    /// error. A known thing that the actor merely lacks is [absent](Self::when_absent).
    pub fn run(&self, realm: &Realm) -> Result<Value, CommandError> {
        // A realm can hold things whose definitions are gone, so a name is checked only afterwards.
        let answer = self.answer(realm).map(|value| value.unwrap_or_else(|| self.when_absent()));
        let is_in_doubt = match &answer {
            Ok(value) => *value == self.when_absent(),
            Err(error) => !matches!(error, CommandError::Container(_)),
        };
        self.unknown_name(realm).filter(|_| is_in_doubt).map_or(answer, |name| Err(name.into()))
    }

    /// The answer if the thing is absent: 0 for a count, and otherwise [`Value::None`].
    pub fn when_absent(&self) -> Value {
        use Query::*;
        match self {
            Tag(_) | Effects(_) | InForce(_) | Stacks(_) | Abilities(_) | Running(_) => count(0),
            Count { .. } | Piles(_) | Overflow(_) => count(0),
            _ => Value::None,
        }
    }

    fn answer(&self, realm: &Realm) -> Result<Option<Value>, CommandError> {
        use Query::*;
        let actor = |it: &OfActor| realm.actor(it.actor);
        let effects = |it| actor(it).map(|actor| actor.effects_of(&it.name));
        let specs = |it| actor(it).map(|actor| actor.specs_of(&it.name));
        let source = |object: &SourceObject| Value::Source(object.key().clone());
        Ok(match self {
            Attribute(it) => actor(it)?.attribute(&it.name).map(Value::Number),
            Base(it) => actor(it)?.base(&it.name).map(Value::Number),
            Tag(it) => Some(count(actor(it)?.tag_count(&it.name))),
            Effects(it) => Some(count(effects(it)?.count())),
            InForce(it) => Some(count(effects(it)?.filter(|it| it.is_in_force()).count())),
            Stacks(it) => Some(Value::Whole(effects(it)?.map(|it| i64::from(it.stacks())).sum())),
            Remaining(it) => effects(it)?.map(|it| it.remaining()).max().map(Value::from),
            EffectSource(it) => effects(it)?.last().and_then(|it| it.source_object()).map(source),
            Abilities(it) => Some(count(specs(it)?.count())),
            Running(it) => Some(count(actor(it)?.runs_of(&it.name).count())),
            Cooldown(it) => match actor(it)?.cooldown(&it.name) {
                // A replica that is not sent the cooldown's effect does not know when it ends.
                Some(crate::Remaining::Infinite) if actor(it)?.is_replica() => None,
                left => left.map(Value::from),
            },
            Level(it) => specs(it)?.next().map(|spec| Value::Number(spec.level())),
            Source(it) => specs(it)?.next().and_then(|spec| spec.source_object()).map(source),
            Count { container: path, kind } => Some(count(container(realm, path)?.count(kind))),
            Piles(path) => Some(count(container(realm, path)?.pile_count())),
            Capacity(path) => Some(count(container(realm, path)?.capacity())),
            Overflow(path) => Some(count(container(realm, path)?.overflow())),
            Weight(path) => Some(Value::Number(container(realm, path)?.weight())),
            Place(id) => {
                let (item, catalog) = (pile(realm, *id)?, realm.inventory().catalog());
                let container = ContainerPath::of(item.container().id(), catalog);
                let slot_tag = item.slot_tag().map(|tag| catalog.tags().name(tag).into());
                Some(Value::Place { container, slot: item.slot(), slot_tag })
            }
            Units(id) => Some(count(pile(realm, *id)?.units())),
            State(id) => {
                let tags = realm.inventory().catalog().tags();
                Some(Value::Tag(tags.name(pile(realm, *id)?.state()).into()))
            }
            Counter { item, name } => pile(realm, *item)?.counter(name).map(Value::Whole),
        })
    }

    fn unknown_name(&self, realm: &Realm) -> Option<UnknownName> {
        use Query::*;
        let catalog = realm.system().catalog();
        match self {
            Attribute(it) | Base(it) => catalog.attributes().find(&it.name).err(),
            Effects(it) | InForce(it) | Stacks(it) | Remaining(it) | EffectSource(it) => {
                catalog.effects().find(&it.name).err()
            }
            Abilities(it) | Running(it) | Cooldown(it) | Level(it) | Source(it) => {
                catalog.abilities().find(&it.name).err()
            }
            Count { kind, .. } => realm.inventory().catalog().items().find(kind).err(),
            _ => None,
        }
    }
}

fn count(count: impl TryInto<i64>) -> Value {
    Value::Whole(count.try_into().unwrap_or(i64::MAX))
}

fn pile(realm: &Realm, id: ItemId) -> Result<ItemView<'_>, CommandError> {
    realm.inventory().item(id).ok_or(CommandError::NoSuchItem(id))
}

fn container<'a>(
    realm: &'a Realm,
    path: &ContainerPath,
) -> Result<ContainerView<'a>, CommandError> {
    match path {
        ContainerPath::Named(owner, name) => {
            let id = realm.container(actor_of(*owner), name)?;
            Ok(realm.inventory().container(id).expect("the realm has just found this container"))
        }
        ContainerPath::ContentsOf(item) => {
            // Outside a transaction `result_of` names no pile, and neither does the id 0.
            let id = item.id().unwrap_or(ItemId::new(0));
            pile(realm, id)?.contents().ok_or(CommandError::NoContents(id))
        }
    }
}

impl From<Remaining> for Value {
    fn from(remaining: Remaining) -> Self {
        match remaining {
            // One division gives the nearest float, where `as_secs_f64` rounds twice.
            Remaining::Finite(time) => Self::Number(time.as_nanos() as f64 / 1e9),
            Remaining::Infinite => Self::Infinite,
        }
    }
}

/// Reads a query from JSON.
impl FromStr for Query {
    type Err = CommandError;

    fn from_str(json: &str) -> Result<Self, CommandError> {
        super::from_json(json)
    }
}
