//! What a give makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use definition_kit::json::{self, Whole, is_default};
use definition_kit::{Data, ValueName};
use gameplay_tags::__private::Resolve;
use gameplay_tags::{Key, Names, OwnedKey};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use thin_vec::ThinVec;

use crate::affix::Rolled;
use crate::extracted::PackedPile;
use crate::goods::{Goods, SharedTraits};
use crate::{
    ExtractedItem, InventoryCatalog, ItemDefinition, ItemId, ItemKind, NewAffix, RarityId, Refusal,
    WholeRange,
};

/// What a give makes. An item's name or id converts into one unit of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct NewItem {
    pub(crate) kind: OwnedKey<ItemKind>,
    #[serde(default = "one", with = "json::whole")]
    pub(crate) units: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    counters: NamedNumbers,
    #[serde(default, skip_serializing_if = "is_default", with = "json::data")]
    pub(crate) instance: Option<Data>,
    /// Boxed, so that an operation stays small.
    #[serde(default, skip_serializing_if = "is_default")]
    rarity: Option<Box<OwnedKey<RarityId>>>,
    #[serde(default, skip_serializing_if = "is_default")]
    affixes: ThinVec<NewAffix>,
}

fn one() -> u64 {
    1
}

impl NewItem {
    /// One unit, with the counters of its definition.
    #[inline]
    pub fn new(kind: impl Key<ItemKind>) -> Self {
        Self {
            kind: kind.to_ref(),
            units: 1,
            counters: NamedNumbers::default(),
            instance: None,
            rarity: None,
            affixes: ThinVec::new(),
        }
    }

    /// This many units, in as many piles as they need.
    #[inline]
    pub fn units(mut self, units: u64) -> Self {
        self.units = units;
        self
    }

    /// Sets a counter, in addition to or in place of the definition's.
    pub fn counter(mut self, name: impl Key<ValueName>, value: i64) -> Self {
        self.counters.push(name, value);
        self
    }

    /// Gives each new pile this instance object, which keeps it from merging.
    pub fn instance(mut self, instance: Data) -> Self {
        self.instance = Some(instance);
        self
    }

    /// Gives it a rarity. This draws no affixes, as a [roll](crate::Transaction::roll) does.
    pub fn rarity(mut self, rarity: impl Key<RarityId>) -> Self {
        self.rarity = Some(Box::new(rarity.to_ref()));
        self
    }

    /// Adds an affix, as [`add_affix`](crate::Transaction::add_affix) would.
    pub fn affix(mut self, affix: impl Into<NewAffix>) -> Self {
        self.affixes.push(affix.into());
        self
    }

    /// Which item it makes.
    pub fn kind(&self) -> &OwnedKey<ItemKind> {
        &self.kind
    }

    /// How many units it makes.
    pub fn unit_count(&self) -> u64 {
        self.units
    }

    /// The same with names in place of the catalog's ids, so that serde can write it.
    pub fn by_name(mut self, catalog: &InventoryCatalog) -> Self {
        self.kind = self.kind.by_name(|id| catalog.items().name(id));
        self.counters.use_names(catalog.value_names());
        self.rarity.iter_mut().for_each(|it| **it = it.by_name(|id| catalog.rarities().name(id)));
        self.affixes.iter_mut().for_each(|affix| affix.use_names(catalog));
        self
    }

    #[inline]
    pub(crate) fn is_rolled(&self) -> bool {
        self.rarity.is_some() || self.has_affixes()
    }

    #[inline]
    pub(crate) fn has_affixes(&self) -> bool {
        !self.affixes.is_empty()
    }

    /// Its rarity and affixes. `draw` gives each roll that is not fixed.
    pub(crate) fn rolled(
        &self,
        catalog: &InventoryCatalog,
        item: &ItemDefinition,
        mut draw: impl FnMut(WholeRange) -> Result<i64, Refusal>,
    ) -> Result<Rolled, Refusal> {
        let rarity = self.rarity.as_ref().map(|it| catalog.rarities().find(it.key()));
        let rarity = rarity.transpose().map_err(Refusal::UnknownName)?.map(|(id, _)| id);
        let mut rolled = Rolled { rarity, ..Rolled::NONE };
        for affix in &self.affixes {
            affix.add_to(&mut rolled, Some(item), catalog, &mut draw)?;
        }
        Ok(rolled)
    }

    pub(crate) fn sample(
        &self,
        catalog: &InventoryCatalog,
        id: ItemId,
    ) -> Result<ExtractedItem, Refusal> {
        let (kind, item) = catalog.items().find(self.kind.key()).map_err(Refusal::UnknownName)?;
        let mut goods = self.goods(catalog, kind, item);
        goods.traits.edit().rolled = self.rolled(catalog, item, |range| Ok(range.low()))?;
        Ok(ExtractedItem(Arc::new(PackedPile {
            catalog: catalog.clone(),
            id,
            goods,
            units: self.units.clamp(1, item.max_stack().into()) as u32,
            own_state: None,
            past: Default::default(),
            is_switched_off: false,
            cell: None,
            contents: None,
        })))
    }

    /// What its piles are made of but for their affixes, once its kind is resolved.
    #[inline(always)]
    pub(crate) fn goods(
        &self,
        catalog: &InventoryCatalog,
        kind: ItemKind,
        definition: &ItemDefinition,
    ) -> Goods {
        let mut traits = definition.traits.clone();
        if !self.counters.0.is_empty() || self.instance.is_some() {
            traits = self.lay_over(traits, catalog);
        }
        Goods { kind, traits }
    }

    fn lay_over(&self, mut traits: SharedTraits, catalog: &InventoryCatalog) -> SharedTraits {
        let edited = traits.edit();
        for (name, value) in self.counters.iter() {
            edited.counters.set(name.intern_in(catalog.value_names()), Some(value));
        }
        if let Some(instance) = &self.instance {
            edited.instance = Some(instance.clone());
        }
        traits
    }
}

impl From<&str> for NewItem {
    fn from(kind: &str) -> Self {
        Self::new(kind)
    }
}

impl From<ItemKind> for NewItem {
    #[inline]
    fn from(kind: ItemKind) -> Self {
        Self::new(kind)
    }
}

/// Counters or rolls, as an operation holds them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct NamedNumbers(ThinVec<(OwnedKey<ValueName>, i64)>);

impl NamedNumbers {
    pub(crate) fn push(&mut self, name: impl Key<ValueName>, value: i64) {
        self.0.push((name.to_ref(), value));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&OwnedKey<ValueName>, i64)> {
        self.0.iter().map(|(name, value)| (name, *value))
    }

    pub(crate) fn use_names(&mut self, names: &Names<ValueName>) {
        self.0.iter_mut().for_each(|(name, _)| *name = name.by_name(|id| names.name(id)));
    }
}

impl Serialize for NamedNumbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (name, Whole(value))))
    }
}

impl<'de> Deserialize<'de> for NamedNumbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let numbers = BTreeMap::<String, Whole<i64>>::deserialize(deserializer)?;
        Ok(Self(numbers.into_iter().map(|(name, value)| (name.to_ref(), value.0)).collect()))
    }
}
