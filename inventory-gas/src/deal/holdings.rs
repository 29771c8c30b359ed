//! What an owner has to pay with.

use std::cell::OnceCell;

use inventory_core::{ContainerView, ItemId, ItemKind, ItemView, Refusal, Tag};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::DealError;
use crate::{LinkedInventory, Piles};

type Positions = SmallVec<[usize; 2]>;

/// Every pile of an owner, indexed so that a recipe looks only at those that it names.
#[derive(Debug)]
pub(super) struct Holdings<'a> {
    linked: &'a LinkedInventory,
    /// In the order that they are spent: those that were named, then plain ones, then the oldest.
    pub(super) piles: Vec<Holding<'a>>,
    by_kind: FxHashMap<ItemKind, Positions>,
    by_tag: OnceCell<FxHashMap<Tag, Positions>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Holding<'a> {
    pub(super) item: ItemView<'a>,
    pub(super) is_named: bool,
    /// How many of its units may be spent.
    pub(super) spare: u32,
}

impl<'a> Holdings<'a> {
    /// All that the owner of a container has. The piles of `named` are spent first.
    pub(super) fn of(
        linked: &'a LinkedInventory,
        into: ContainerView<'a>,
        named: &[ItemId],
    ) -> Result<Self, DealError> {
        let pile = |&id: &ItemId| linked.inventory.item(id).ok_or(Refusal::NoSuchItem);
        let piles: Vec<_> = named.iter().map(pile).collect::<Result<_, _>>()?;
        if let Some(other) = piles.iter().find(|pile| pile.owner() != into.owner()) {
            return Err(DealError::NotOwn(other.id()));
        } else if let Some(full) = piles.iter().find(|pile| pile.holds_items()) {
            return Err(DealError::NotEmpty(full.id()));
        }

        let position = |item: ItemView<'_>| named.iter().position(|&id| id == item.id());
        let mut piles = Vec::from_iter(linked.inventory.items(into.owner()).map(|item| {
            let is_named = position(item).is_some();
            let may_go =
                linked.may_be_used_up(item, into) && (is_named || linked.is_put_away(item));
            Holding { item, is_named, spare: if may_go { item.units() } else { 0 } }
        }));
        piles.sort_by_cached_key(|&Holding { item, .. }| {
            (position(item).unwrap_or(usize::MAX), !is_plain(item), item.id())
        });
        let mut by_kind = FxHashMap::<_, Positions>::default();
        piles
            .iter()
            .enumerate()
            .for_each(|(at, it)| by_kind.entry(it.item.kind()).or_default().push(at));
        Ok(Self { linked, piles, by_kind, by_tag: OnceCell::new() })
    }

    /// The positions of the piles that will do, lowest first.
    pub(super) fn matching(&self, piles: Piles) -> &[usize] {
        let found = match piles {
            Piles::Of(kind) => self.by_kind.get(&kind),
            Piles::Tagged(tag) => self.by_tag.get_or_init(|| self.index_tags()).get(&tag),
        };
        found.map_or(&[], |positions| positions)
    }

    fn index_tags(&self) -> FxHashMap<Tag, Positions> {
        let (table, mut by_tag) =
            (self.linked.inventory.catalog().tags(), FxHashMap::<_, Positions>::default());
        for (at, pile) in self.piles.iter().enumerate() {
            let own = pile.item.definition().into_iter().flat_map(|item| item.tags().iter());
            for tag in own.flat_map(|tag| table.lineage(tag)) {
                let positions = by_tag.entry(tag).or_default();
                positions.extend((positions.last() != Some(&at)).then_some(at));
            }
        }
        by_tag
    }
}

impl LinkedInventory {
    /// Whether a pile holds nothing, is in no offer, and is not where the goods are to go.
    pub(super) fn may_be_used_up(&self, item: ItemView<'_>, into: ContainerView<'_>) -> bool {
        !item.holds_items() && !self.trades.covers(item.id()) && into.id().host() != Some(item.id())
    }

    /// Whether a pile is `Stored`, and set into nothing. An inert one only seems to be, as worn gear
    /// does while its layout is missing.
    fn is_put_away(&self, item: ItemView<'_>) -> bool {
        let mut around = std::iter::successors(Some(item), |item| item.container().host());
        item.placement().is_some_and(|it| self.catalog.is_stored(it.state()))
            && around.all(|item| item.inherits_from().is_none())
    }
}

fn is_plain(item: ItemView<'_>) -> bool {
    (item.rarity().is_none() && item.affixes().is_empty())
        && (item.dynamic_tags().is_empty() && item.instance().is_none())
        && item.definition().is_some_and(|definition| definition.counters() == item.counters())
}
