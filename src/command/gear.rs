//! The parts of queries about gear and loot, and of their answers.

use serde::{Deserialize, Serialize};

use crate::{ActorId, ItemId, Loot, LootError, NewItem, Preview, Realm, Subject};

/// An item to describe or to try on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sample {
    /// A pile in the inventory.
    Pile(ItemId),
    /// What a give would make. A roll that is not fixed has its lowest value.
    New(NewItem),
}

impl From<&Sample> for Subject {
    fn from(sample: &Sample) -> Self {
        match sample {
            Sample::Pile(id) => Self::Pile(*id),
            Sample::New(item) => Self::New(item.clone()),
        }
    }
}

/// An attribute that wearing an item would change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AttributeChange {
    /// The actor.
    pub actor: ActorId,
    /// The attribute.
    pub attribute: String,
    /// Its value now, unless its set would arrive.
    pub old: Option<f64>,
    /// What its value would be, unless its set would leave.
    pub new: Option<f64>,
}

impl AttributeChange {
    pub(super) fn all_of(realm: &Realm, preview: &Preview) -> Vec<Self> {
        let attributes = realm.system().catalog().attributes();
        let mut all = Vec::from_iter(preview.attribute_changes().map(|it| Self {
            actor: it.actor,
            attribute: attributes[it.attribute].name().into(),
            old: it.old,
            new: it.new,
        }));
        all.sort_by(|a, b| (a.actor, &a.attribute).cmp(&(b.actor, &b.attribute)));
        all
    }
}

/// How likely one use of a loot table is to give an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemOdds {
    /// The item, of any rarity.
    pub item: String,
    /// The chance of at least one unit, from 0 to 1.
    pub chance: f64,
    /// How many units it gives on average.
    pub mean: f64,
}

impl ItemOdds {
    pub(super) fn all_of(realm: &Realm, loot: Loot) -> Result<Vec<Self>, LootError> {
        let (items, odds) = (realm.inventory().catalog().items(), realm.odds(loot)?.into_iter());
        let named = odds.map(|it| Self {
            item: items.name(it.item).into(),
            chance: it.chance,
            mean: it.mean,
        });
        Ok(named.collect())
    }
}
