//! Questions about a realm, and their answers.

use std::str::FromStr;

use definition_kit::json;
use serde::{Deserialize, Serialize};

use super::{AttributeChange, CommandError, ContainerPath, ItemOdds, Sample};
use crate::{
    ActorError, ActorId, Cell, ContainerView, Content, DealError, ItemId, ItemView, Loot, Purchase,
    Realm, Remaining, Sale, SlotRef, SourceKey, SourceObject, Tooltip, UnknownName, Ware, actor_of,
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
    /// What an actor was spawned from.
    Archetype(ActorId),
    /// An attribute's current value.
    Attribute(OfActor),
    /// An attribute's value in a read that brings tags.
    AttributeFor {
        /// The actor.
        actor: ActorId,
        /// The attribute.
        name: String,
        /// The tags.
        tags: Vec<String>,
    },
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
    /// How much damage the pools of its effects in force can still take.
    Absorb(ActorId),
    /// The seconds or the events left on the longest instance of an effect.
    Remaining(OfActor),
    /// The item or item set behind the newest instance of an effect.
    EffectSource(OfActor),
    /// How many specs of an ability the actor has.
    Abilities(OfActor),
    /// How many activations of an ability are running.
    Running(OfActor),
    /// The seconds or the events until an ability is ready.
    Cooldown(OfActor),
    /// How many charges of an ability are left.
    Charges(OfActor),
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
    /// How many slots or cells a container has.
    Capacity(ContainerPath),
    /// How many of its slots or cells are free.
    Free(ContainerPath),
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
    /// One of a pile's stats.
    Stat {
        /// The pile.
        item: ItemId,
        /// The stat.
        name: String,
    },
    /// The name of a pile for players.
    Name(ItemId),
    /// A pile's own `description`, with its numbers in place.
    Description(ItemId),
    /// A pile's rarity.
    Rarity(ItemId),
    /// How many affixes a pile has.
    Affixes(ItemId),
    /// 1 if a pile has an affix, and else 0.
    Affix {
        /// The pile.
        item: ItemId,
        /// The affix.
        affix: String,
    },
    /// One roll of one of a pile's affixes.
    Roll {
        /// The pile.
        item: ItemId,
        /// The affix.
        affix: String,
        /// The roll.
        name: String,
    },
    /// 1 if a pile is [usable](Realm::is_usable), and else 0.
    Usable(ItemId),
    /// The value that an attribute of a place's actor would have if it [wore](Realm::try_on) a pile
    /// there.
    Tried {
        /// The pile.
        item: ItemId,
        /// The container.
        #[serde(flatten)]
        container: ContainerPath,
        /// The slot, or else the one that an equip would choose.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        slot: Option<SlotRef>,
        /// The attribute.
        name: String,
    },
    /// A whole [tooltip](Realm::describe).
    Describe {
        /// The item.
        item: Sample,
        /// Whom its numbers and requirements are for, if not the actor that has it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        wearer: Option<ActorId>,
    },
    /// Each attribute that would change if an item were [worn](Realm::try_on) in a place.
    TryOn {
        /// The item.
        item: Sample,
        /// The container.
        #[serde(flatten)]
        container: ContainerPath,
        /// The slot, or else the one that an equip would choose.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        slot: Option<SlotRef>,
    },
    /// The [odds](Realm::odds) of a loot table.
    Odds(Loot),
    /// How often a recipe could be followed at once, up to 65,535.
    Craftable {
        /// The container that it would give into.
        into: ContainerPath,
        /// The recipe.
        recipe: String,
    },
    /// What one unit would cost a customer now. It is absent if the shop does not sell that.
    Price {
        /// The shop.
        shop: ContainerPath,
        /// What would be bought.
        ware: Ware,
        /// The customer's container.
        into: ContainerPath,
    },
    /// What a whole pile would earn a customer now. It is absent if the shop does not buy that.
    Proceeds {
        /// The shop.
        shop: ContainerPath,
        /// The pile.
        item: ItemId,
        /// The customer's container.
        into: ContainerPath,
    },
    /// An actor's side of its trade: `open` or `accepted`. It is absent if there is no trade.
    Trade(ActorId),
    /// What an actor offers in its trade.
    Offers(ActorId),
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
    /// A count, a counter, or a number of events.
    Whole(#[serde(with = "json::whole")] i64),
    /// A time that has no end.
    Infinite,
    /// The name of a definition, or a text for players.
    Name(String),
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
        /// In a grid, the pile's top left cell and its turn.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cell: Option<Cell>,
    },
    /// What an item is and does.
    Tooltip(Tooltip),
    /// The attributes that would change, by actor and then by name.
    Changes(Vec<AttributeChange>),
    /// What a loot table can give. The likeliest comes first.
    Odds(Vec<ItemOdds>),
    /// Each pile that is offered, with how many of its units.
    Offers(Vec<(ItemId, u32)>),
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
        unknown_name(self, realm.content())
            .filter(|_| is_in_doubt)
            .map_or(answer, |name| Err(name.into()))
    }

    /// The answer if the thing is absent: 0 for a count, and otherwise [`Value::None`].
    pub fn when_absent(&self) -> Value {
        use Query::*;
        match self {
            Tag(_) | Effects(_) | InForce(_) | Stacks(_) | Abilities(_) | Running(_) => count(0),
            Count { .. } | Piles(_) | Overflow(_) | Affixes(_) | Affix { .. } => count(0),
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
            Archetype(id) => {
                let archetypes = realm.system().catalog().archetypes();
                realm.actor(*id)?.archetype().map(|it| Value::Name(archetypes.name(it).into()))
            }
            Attribute(it) => actor(it)?.attribute(&it.name).map(Value::Number),
            AttributeFor { actor, name, tags } => {
                let table = realm.system().catalog().tags();
                let tags: Result<Vec<_>, _> = tags.iter().map(|tag| table.intern(tag)).collect();
                realm
                    .actor(*actor)?
                    .attribute_for(name, tags.map_err(ActorError::from)?)
                    .map(Value::Number)
            }
            Absorb(id) => Some(Value::Number(realm.actor(*id)?.absorb())),
            Charges(it) => actor(it)?.charges(&it.name).map(count),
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
            Free(path) => Some(count(container(realm, path)?.free())),
            Overflow(path) => Some(count(container(realm, path)?.overflow())),
            Weight(path) => Some(Value::Number(container(realm, path)?.weight())),
            Place(id) => {
                let (item, catalog) = (pile(realm, *id)?, realm.inventory().catalog());
                let container = ContainerPath::of(item.container().id(), catalog);
                let slot_tag = item.slot_tag().map(|tag| catalog.tags().name(tag).into());
                Some(Value::Place { container, slot: item.slot(), slot_tag, cell: item.cell() })
            }
            Units(id) => Some(count(pile(realm, *id)?.units())),
            State(id) => {
                let tags = realm.inventory().catalog().tags();
                Some(Value::Tag(tags.name(pile(realm, *id)?.state()).into()))
            }
            Counter { item, name } => pile(realm, *item)?.counter(name).map(Value::Whole),
            Stat { item, name } => realm.stat(pile(realm, *item)?.id(), name).map(Value::Number),
            Name(id) => Some(Value::Name(pile(realm, *id)?.display_name())),
            Description(id) => realm.linked.description(pile(realm, *id)?.id()).map(Value::Name),
            Rarity(id) => {
                let rarities = realm.inventory().catalog().rarities();
                pile(realm, *id)?.rarity().map(|it| Value::Name(rarities.name(it).into()))
            }
            Affixes(id) => Some(count(pile(realm, *id)?.affixes().len())),
            Affix { item, affix } => Some(count(pile(realm, *item)?.affix(affix).is_some())),
            Roll { item, affix, name } => pile(realm, *item)?.roll(affix, name).map(Value::Whole),
            Usable(id) => realm.is_usable(pile(realm, *id)?.id()).map(count),
            Tried { item, container: path, slot, name } => {
                let (id, owner) = container(realm, path).map(|it| (it.id(), it.owner()))?;
                let tried =
                    realm.try_on(*item, slot.clone().map_or(id.into(), |it| id.slot(it)))?;
                let wearer = realm.links().actor(owner).and_then(|actor| tried.actor(actor));
                wearer.and_then(|wearer| wearer.attribute(name)).map(Value::Number)
            }
            Describe { item, wearer } => Some(Value::Tooltip(match wearer {
                Some(wearer) => realm.describe_for(item, realm.actor(*wearer)?.id())?,
                None => realm.describe(item)?,
            })),
            TryOn { item, container: path, slot } => {
                let id = container(realm, path)?.id();
                let tried = realm.try_on(item, slot.clone().map_or(id.into(), |it| id.slot(it)))?;
                Some(Value::Changes(AttributeChange::all_of(realm, &tried)))
            }
            Odds(loot) => Some(Value::Odds(ItemOdds::all_of(realm, loot.clone())?)),
            Craftable { into, recipe } => {
                Some(count(realm.workbench(container(realm, into)?.id())?.craftable(recipe)?))
            }
            Price { shop, ware, into } => {
                let (shop, into) = (container(realm, shop)?.id(), container(realm, into)?.id());
                money(realm.price(&Purchase::new(shop, ware.clone(), into)))?
            }
            Proceeds { shop, item, into } => {
                let (shop, into) = (container(realm, shop)?.id(), container(realm, into)?.id());
                money(realm.proceeds(&Sale::new(shop, *item, into)))?
            }
            Trade(id) => realm.trade(realm.actor(*id)?.id()).map(|side| {
                Value::Name(if side.has_accepted() { "accepted" } else { "open" }.into())
            }),
            Offers(id) => {
                realm.trade(realm.actor(*id)?.id()).map(|it| Value::Offers(it.offers().collect()))
            }
        })
    }
}

/// The name in a query that this content does not define, if there is one.
pub fn unknown_name(query: &Query, content: &Content) -> Option<UnknownName> {
    use Query::*;
    let catalog = content.catalog().abilities();
    match query {
        Attribute(it) | Base(it) => catalog.attributes().find(&it.name).err(),
        AttributeFor { name, .. } | Tried { name, .. } => catalog.attributes().find(name).err(),
        Effects(it) | InForce(it) | Stacks(it) | Remaining(it) | EffectSource(it) => {
            catalog.effects().find(&it.name).err()
        }
        Abilities(it) | Running(it) | Cooldown(it) | Charges(it) | Level(it) | Source(it) => {
            catalog.abilities().find(&it.name).err()
        }
        Count { kind, .. } => content.catalog().inventory().items().find(kind).err(),
        Affix { affix, .. } | Roll { affix, .. } => {
            content.catalog().inventory().affixes().find(affix).err()
        }
        Craftable { recipe, .. } => content.catalog().recipes().find(recipe).err(),
        Price { ware: Ware::Kind(kind), .. } => {
            content.catalog().inventory().items().find(kind.key()).err()
        }
        _ => None,
    }
}

fn money(total: Result<u64, DealError>) -> Result<Option<Value>, DealError> {
    match total {
        Err(DealError::NotForSale | DealError::HiddenPrice) => Ok(None),
        total => total.map(count).map(Some),
    }
}

fn count(count: impl TryInto<i64>) -> Value {
    Value::Whole(count.try_into().unwrap_or(i64::MAX))
}

fn pile(realm: &Realm, id: ItemId) -> Result<ItemView<'_>, CommandError> {
    realm.inventory().item(id).ok_or(CommandError::NoSuchItem(id))
}

pub(super) fn container<'a>(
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
            Remaining::Events(events) => count(events),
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
