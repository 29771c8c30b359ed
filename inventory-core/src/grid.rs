//! Containers that are grids of cells.
//!
//! A pile in a grid also has a slot, like any other, by which a search for its kind finds it. That
//! slot depends on what came and went before, so it decides nothing and is never shown. The number
//! that a game sees is that of the pile's top left cell.

mod cell;
mod cover;
mod shape;

use std::collections::BTreeMap;

pub use cell::{BadTurn, Cell, GridSize, Turn};
pub(crate) use cover::Cover;
pub use shape::Shape;

use crate::store::{ContainerKey, Pile, PileKey, Store};
use crate::{InventoryCatalog, ItemId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// Overflow covers cells too, so no move makes a pile overflow.
    pub(crate) cover: Cover,
    /// By their top left cells, and then oldest first.
    pub(crate) piles: BTreeMap<(usize, ItemId), PileKey>,
    /// The piles that stick out, or that overlap an older one which is in place. Sorted.
    pub(crate) overflow: Vec<ItemId>,
    /// Whether that list has to be worked out again.
    is_untidy: bool,
    /// Piles that lay in slots when they were saved. They get cells once the size is known.
    pub(crate) waiting: Vec<PileKey>,
}

impl Pile {
    pub(crate) fn shape<'a>(&self, catalog: &'a InventoryCatalog) -> &'a Shape {
        Shape::of(catalog.items().get(self.goods.kind))
    }

    /// Its cell, if it is known to lie in a grid.
    pub(crate) fn cell(&self) -> Cell {
        self.spot.cell.unwrap_or(Cell::NOWHERE)
    }

    /// Its place in the order of a grid.
    pub(crate) fn grid_order(&self) -> (usize, ItemId) {
        (self.cell().rank(), self.id)
    }
}

impl Grid {
    pub(crate) fn new(size: GridSize) -> Self {
        Self { cover: Cover::new(size), ..Self::default() }
    }

    pub(crate) fn add(&mut self, catalog: &InventoryCatalog, key: PileKey, pile: &Pile) {
        self.piles.insert(pile.grid_order(), key);
        self.is_untidy |= !self.cover.add(pile.shape(catalog), pile.cell());
    }

    pub(crate) fn remove(&mut self, catalog: &InventoryCatalog, pile: &Pile) {
        self.piles.remove(&pile.grid_order());
        self.cover.remove(pile.shape(catalog), pile.cell());
        self.is_untidy |= !self.overflow.is_empty();
    }

    /// Takes on new cells for all its piles, each of which is in place.
    pub(crate) fn rearrange<'a>(
        &mut self,
        cover: Cover,
        piles: impl Iterator<Item = (PileKey, &'a Pile)>,
    ) {
        self.cover = cover;
        self.piles = piles.map(|(key, pile)| (pile.grid_order(), key)).collect();
        self.is_untidy |= !self.overflow.is_empty();
    }

    pub(crate) fn is_overflow(&self, pile: &Pile) -> bool {
        self.overflow.binary_search(&pile.id).is_ok()
    }
}

impl Store {
    /// Works out which piles of a grid are overflow, if that may have changed.
    pub(crate) fn tidy(&mut self, catalog: &InventoryCatalog, key: ContainerKey) {
        let container = &mut self.containers[key];
        let Some(grid) = container.grid.as_mut().filter(|grid| grid.is_untidy) else { return };
        let mut piles = Vec::from_iter(grid.piles.values().map(|&pile| &self.piles[pile]));
        piles.sort_unstable_by_key(|pile| pile.id);
        let mut in_place = Cover::new(grid.cover.size);
        piles.retain(|pile| {
            let (shape, at) = (pile.shape(catalog), pile.cell());
            !(in_place.contains(shape, at)
                && in_place.is_clear(shape, at)
                && in_place.add(shape, at))
        });
        (grid.overflow, grid.is_untidy) = (piles.iter().map(|pile| pile.id).collect(), false);
        container.overflow = grid.overflow.len();
    }

    /// Gives a grid the size that has been answered for it. No pile moves, but those that have been
    /// waiting get the first places where they fit.
    pub(crate) fn resize_grid(
        &mut self,
        catalog: &InventoryCatalog,
        key: ContainerKey,
        size: GridSize,
    ) {
        let Some(grid) = self.containers[key].grid.as_deref_mut() else { return };
        let old = std::mem::replace(grid, Grid { is_untidy: true, ..Grid::new(size) });
        old.piles.into_values().for_each(|pile| grid.add(catalog, pile, &self.piles[pile]));
        for key in old.waiting {
            let is_waiting = |pile: &&mut Pile| {
                pile.spot.cell == Some(Cell::NOWHERE) && grid.piles.contains_key(&pile.grid_order())
            };
            if let Some(pile) = self.piles.get_mut(key).filter(is_waiting)
                && let Some(cell) = grid.cover.first_fit(pile.shape(catalog), |_| true)
            {
                grid.remove(catalog, pile);
                pile.spot.cell = Some(cell);
                grid.add(catalog, key, pile);
            }
        }
        self.tidy(catalog, key);
    }
}
