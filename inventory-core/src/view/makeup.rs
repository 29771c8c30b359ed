//! What a pile is made of, whether or not it is in an inventory.

use definition_kit::ValueName;

use crate::definition::NamePart;
use crate::goods::Goods;
use crate::{Affix, ExtractedItem, InventoryCatalog, ItemKind, ItemView, RarityId, RuleQuery};

/// A pile's kind, counters, affixes and contents, from which its name and its stats follow.
#[derive(Clone, Copy, Debug)]
pub struct Makeup<'a>(pub(crate) Whereabouts<'a>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Whereabouts<'a> {
    Inside(ItemView<'a>),
    Extracted(&'a ExtractedItem),
    /// Units that are in no pile yet.
    Loose(&'a Goods),
}

impl<'a> Makeup<'a> {
    #[inline]
    pub(crate) fn goods(self) -> &'a Goods {
        match self.0 {
            Whereabouts::Inside(item) => &item.pile.goods,
            Whereabouts::Extracted(item) => item.goods(),
            Whereabouts::Loose(goods) => goods,
        }
    }

    /// The pile, if it is in an inventory.
    #[inline]
    pub fn view(self) -> Option<ItemView<'a>> {
        if let Whereabouts::Inside(item) = self.0 { Some(item) } else { None }
    }

    /// Which item it is.
    #[inline]
    pub fn kind(self) -> ItemKind {
        self.goods().kind
    }

    /// How many units it has. Units that are in no pile count as one.
    #[inline]
    pub fn units(self) -> u32 {
        match self.0 {
            Whereabouts::Inside(item) => item.units(),
            Whereabouts::Extracted(item) => item.units(),
            Whereabouts::Loose(_) => 1,
        }
    }

    /// Its counters, sorted by id.
    #[inline]
    pub fn counters(self) -> &'a [(ValueName, i64)] {
        self.goods().traits.counters.as_slice()
    }

    /// One of its counters.
    #[inline]
    pub fn counter(self, name: ValueName) -> Option<i64> {
        self.goods().traits.counters.get(name)
    }

    /// Its rarity.
    pub fn rarity(self) -> Option<RarityId> {
        self.goods().traits.rolled.rarity
    }

    /// Its affixes, in the order that they came.
    #[inline]
    pub fn affixes(self) -> &'a [Affix] {
        &self.goods().traits.rolled.affixes
    }

    /// Visits the piles that lie directly in it.
    pub fn for_each_inside(self, mut visit: impl FnMut(Self)) {
        match self.0 {
            Whereabouts::Inside(item) => (item.contents().into_iter())
                .for_each(|contents| contents.items().for_each(|inner| visit(inner.into()))),
            Whereabouts::Extracted(item) => item.contents().for_each(|(_, it)| visit(it.into())),
            Whereabouts::Loose(_) => {}
        }
    }

    /// The name that players see, by the pattern of its rarity.
    pub fn display_name(self, catalog: &InventoryCatalog) -> String {
        let (items, kind) = (catalog.items(), self.kind());
        let own = items.get(kind).map_or_else(|| items.name(kind), |item| item.display_name());
        let rarity = self.rarity().and_then(|rarity| catalog.rarities().get(rarity));
        let Some(pattern) = rarity.and_then(|it| it.pattern.as_ref()) else { return own.into() };
        let affixes = || self.affixes().iter().filter_map(|it| catalog.affixes().get(it.id));
        let name = String::from_iter(pattern.iter().map(|part| {
            match part {
                NamePart::Text(text) => &**text,
                NamePart::Item => own,
                NamePart::FirstOf(pool) => affixes()
                    .find(|affix| affix.pool.as_ref().is_some_and(|it| it.0 == *pool))
                    .map_or("", |affix| affix.display_name()),
            }
        }));
        Vec::from_iter(name.split(' ').filter(|word| !word.is_empty())).join(" ")
    }
}

impl<'a> From<ItemView<'a>> for Makeup<'a> {
    #[inline]
    fn from(item: ItemView<'a>) -> Self {
        Self(Whereabouts::Inside(item))
    }
}

/// Its ids are those of the item's own [catalog](ExtractedItem::catalog).
impl<'a> From<&'a ExtractedItem> for Makeup<'a> {
    fn from(item: &'a ExtractedItem) -> Self {
        Self(Whereabouts::Extracted(item))
    }
}

impl<'a> From<&RuleQuery<'a>> for Makeup<'a> {
    fn from(query: &RuleQuery<'a>) -> Self {
        query.makeup
    }
}
