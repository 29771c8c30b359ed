//! The transaction that each gesture stands for. A tooltip previews the very one that a drop or a
//! click commits, so it cannot be wrong.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_panoply::panoply::{ContainerView, ItemView};
use bevy_panoply::prelude::*;

use crate::cast::{Holder, Player};

/// One slot of one of the player's containers.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    pub holder: Holder,
    pub index: usize,
}

/// A transaction, and the words for it.
pub struct Move {
    pub condition: &'static str,
    pub transaction: Transaction,
}

/// The player's containers. A system that takes this is skipped while there is no player.
#[derive(SystemParam)]
pub struct Gear<'w, 's> {
    pub realm: Res<'w, GameRealm>,
    player: Single<'w, 's, Entity, With<Player>>,
}

impl Gear<'_, '_> {
    pub fn player(&self) -> Entity {
        *self.player
    }

    pub fn container(&self, holder: Holder) -> Option<ContainerView<'_>> {
        self.realm.inventory().container(self.realm.container(self.player(), holder.name()).ok()?)
    }

    pub fn item_in(&self, slot: Slot) -> Option<ItemView<'_>> {
        self.container(slot.holder)?.item_at(slot.index)
    }

    /// Dragging from one slot to another.
    pub fn drag(&self, from: Slot, to: Slot) -> Option<Move> {
        let item = self.item_in(from).filter(|_| from != to)?;
        let place = self.container(to.holder)?.id().slot(to.index);
        let stacks = item.definition().is_some_and(|definition| definition.max_stack() > 1);
        let transaction = match self.item_in(to) {
            None => Transaction::new().move_to(item.id(), place),
            Some(pile) if stacks && pile.kind() == item.kind() => {
                Transaction::new().merge(item.id(), pile.id())
            }
            Some(other) => Transaction::new().swap(item.id(), other.id()),
        };
        Some(Move { condition: "If dropped here", transaction })
    }

    /// A right click: put it to use, or else put it away.
    pub fn quick(&self, slot: Slot) -> Option<Move> {
        let (item, hotbar) = (self.item_in(slot)?, self.container(Holder::Hotbar)?);
        let is = |tag| {
            let tag = self.realm.content().catalog().abilities().tags().get(tag);
            item.definition().zip(tag).is_some_and(|(definition, tag)| definition.tags().has(tag))
        };
        let (id, new) = (item.id(), Transaction::new());
        let (condition, transaction) = match slot.holder {
            Holder::Bag if is("Item.Weapon") => {
                let free = (0..hotbar.capacity()).find(|&index| hotbar.item_at(index).is_none());
                let place = || hotbar.id().slot(free.or(hotbar.selected()).unwrap_or(0));
                ("If held", new.equip(id, place()).select(place()))
            }
            Holder::Bag if is("Item.Potion") => ("If on the hotbar", new.transfer(id, hotbar.id())),
            Holder::Bag => ("If worn", new.equip(id, self.container(Holder::Worn)?.id())),
            Holder::Hotbar if is("Item.Weapon") && hotbar.selected() != Some(slot.index) => {
                ("If held", new.select(hotbar.id().slot(slot.index)))
            }
            _ => ("If put away", new.transfer(id, self.container(Holder::Bag)?.id())),
        };
        Some(Move { condition, transaction })
    }

    /// Taking what is in a slot of the hotbar in hand.
    pub fn hold(&self, index: usize) -> Option<Transaction> {
        Some(Transaction::new().select(self.container(Holder::Hotbar)?.id().slot(index)))
    }
}
