//! Something that has been picked up: how much of it, how it is turned, and where it is held.

use bevy::picking::pointer::PointerId;
use bevy_panoply::panoply::{Cell, ContainerId, ItemKind, ItemView, Realm, Shape, Turn};
use bevy_panoply::prelude::*;

use crate::{Slot, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Thing {
    Pile(ItemId),
    /// From the endless stock of a shop.
    Ware(ContainerId, ItemKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Carry {
    pub(crate) thing: Thing,
    pub(crate) kind: ItemKind,
    pub(crate) units: u32,
    pub(crate) turn: Turn,
    /// The column and the row of its own box that are under the pointer or the focus.
    pub(super) grip: (u16, u16),
    /// The pointer that drags it. Without one, it follows the focus.
    pub(super) pointer: Option<PointerId>,
    /// The container that it was picked up from.
    pub(crate) home: ContainerId,
    /// How many units there were to take, when that was last looked at.
    available: u32,
}

impl Carry {
    /// All of the pile in a place, or one unit of a ware.
    pub(super) fn from(realm: &Realm, slot: Slot, pointer: Option<PointerId>) -> Option<Self> {
        let pile = slot.pile(realm.inventory());
        let (thing, kind, units) = match slot.spot {
            _ if slot.is_read_only => return None,
            Spot::Ware(kind) => (Thing::Ware(slot.container, kind), kind, 1),
            _ => pile.map(|pile| (Thing::Pile(pile.id()), pile.kind(), pile.units()))?,
        };
        let (turn, home) = (Turn::None, slot.container);
        let mut carry =
            Self { thing, kind, units, turn, grip: (0, 0), pointer, home, available: 0 };
        carry.available = carry.count(realm)?;
        if let (Spot::Cell(column, row), Some(corner)) = (slot.spot, pile.and_then(ItemView::cell))
        {
            (carry.turn, carry.grip) = (corner.turn, (column - corner.column, row - corner.row));
        } else {
            let (width, height) = carry.size(realm);
            carry.grip = ((width - 1) / 2, (height - 1) / 2);
        }
        Some(carry)
    }

    pub(crate) fn pile<'a>(&self, realm: &'a Realm) -> Option<ItemView<'a>> {
        let Thing::Pile(id) = self.thing else { return None };
        realm.inventory().item(id)
    }

    /// The same, fitted to what is left of it. A whole pile stays whole as it grows.
    pub(super) fn still_there(self, realm: &Realm) -> Option<Self> {
        let available = self.count(realm)?;
        let units =
            if self.units == self.available { available } else { self.units.min(available) };
        Some(Self { units, available, ..self })
    }

    pub(super) fn is_divisible(&self) -> bool {
        self.available > 1
    }

    pub(super) fn halve(&mut self) {
        self.units = self.units.div_ceil(2);
    }

    pub(super) fn add_units(&mut self, more: i32) {
        self.units = self.units.saturating_add_signed(more).clamp(1, self.available.max(1));
    }

    /// A quarter clockwise, around where it is held.
    pub(super) fn turn(&mut self, realm: &GameRealm) {
        if self.shape(realm).is_some_and(Shape::rotates) {
            let (_, height) = self.size(realm);
            self.grip = ((height - 1).saturating_sub(self.grip.1), self.grip.0);
            self.turn = self.turn.next();
        }
    }

    /// Where its corner comes when it is held over a cell. It is pushed in from the grid's edges.
    pub(crate) fn cell_in(&self, realm: &Realm, slot: Slot) -> Option<Cell> {
        let Spot::Cell(column, row) = slot.spot else { return None };
        let (grid, (width, height)) =
            (realm.inventory().container(slot.container)?.grid()?, self.size(realm));
        let column = column.saturating_sub(self.grip.0).min(grid.columns.saturating_sub(width));
        let row = row.saturating_sub(self.grip.1).min(grid.rows.saturating_sub(height));
        Some(Cell::new(column, row).turned(self.turn))
    }

    /// The cells that it covers with its corner at one.
    pub(crate) fn cells(&self, realm: &Realm, corner: Cell) -> Vec<Cell> {
        let cell = |(column, row)| Cell::new(column as u16, row as u16);
        self.shape(realm).map_or_else(|| vec![corner], |it| it.cells(corner).map(cell).collect())
    }

    pub(super) fn shape<'a>(&self, realm: &'a Realm) -> Option<&'a Shape> {
        Some(realm.inventory().catalog().items().get(self.kind)?.shape())
    }

    fn size(&self, realm: &Realm) -> (u16, u16) {
        self.shape(realm).map_or((1, 1), |shape| shape.size(self.turn))
    }

    /// `None` if it is no longer where it was picked up.
    fn count(&self, realm: &Realm) -> Option<u32> {
        realm.inventory().container(self.home)?;
        match self.thing {
            Thing::Ware(..) => {
                Some(realm.inventory().catalog().items().get(self.kind)?.max_stack())
            }
            Thing::Pile(_) => {
                let is_same =
                    |it: &ItemView<'_>| (it.container().id(), it.kind()) == (self.home, self.kind);
                self.pile(realm).filter(is_same).map(ItemView::units)
            }
        }
    }
}
