//! The events of both stores, in one order.

use ability_system::__private::Hosted;
use ability_system::{AbilitySystem, ActorEvent};
use inventory_core::__private::Follow;
use inventory_core::InventoryEvent;

use crate::LinkedInventory;

/// Something that happened to an item or to an actor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// From the inventory.
    Inventory(InventoryEvent),
    /// From the ability system.
    Actor(ActorEvent),
}

/// An [`Event`] that is only lent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventRef<'a> {
    /// From the inventory.
    Inventory(&'a InventoryEvent),
    /// From the ability system.
    Actor(&'a ActorEvent),
}

impl From<EventRef<'_>> for Event {
    fn from(event: EventRef<'_>) -> Self {
        match event {
            EventRef::Inventory(event) => Self::Inventory(*event),
            EventRef::Actor(event) => Self::Actor(event.clone()),
        }
    }
}

impl LinkedInventory {
    /// Takes all events of both stores, in the order they happened.
    #[inline]
    pub fn drain_events<'a>(
        &'a mut self,
        system: &'a mut AbilitySystem,
    ) -> impl Iterator<Item = Event> + 'a {
        let mut next_of_actors = system.event_numbers().start;
        let mut of_actors = system.drain_events();
        let mut of_items = self.inventory.events_mut().waiting().drain(..).peekable();
        std::iter::from_fn(move || {
            if let Some((_, event)) = of_items.next_if(|&(before, _)| before <= next_of_actors) {
                return Some(Event::Inventory(event));
            }
            next_of_actors += 1;
            of_actors.next().map(Event::Actor)
        })
    }

    /// Takes all events like [`drain_events`](Self::drain_events), but only lends each to `read`.
    /// That is quicker, as an event is large.
    #[inline]
    pub fn drain_events_with(
        &mut self,
        system: &mut AbilitySystem,
        mut read: impl FnMut(EventRef<'_>),
    ) {
        let mut number = system.event_numbers().start;
        let of_items = self.inventory.events_mut().waiting().drain(..);
        system.drain_all_events(|mut of_actors| {
            for (before, event) in of_items.as_slice() {
                let count = before.saturating_sub(number).min(of_actors.len() as u64);
                let earlier;
                (earlier, of_actors) = of_actors.split_at(count as usize);
                number += count;
                earlier.iter().for_each(|event| read(EventRef::Actor(event)));
                read(EventRef::Inventory(event));
            }
            of_actors.iter().for_each(|event| read(EventRef::Actor(event)));
        });
    }

    /// Sets how many events of each store may wait before the oldest are dropped.
    pub fn set_event_limit(&mut self, system: &mut AbilitySystem, limit: usize) {
        self.inventory.set_event_limit(limit);
        system.set_event_limit(limit);
    }

    /// How many events were ever dropped unread.
    pub fn dropped_events(&self, system: &AbilitySystem) -> u64 {
        self.inventory.dropped_events() + system.dropped_events()
    }

    /// Starts again with no events.
    pub(crate) fn forget_events(&mut self) {
        *self.inventory.events_mut() = Default::default();
    }
}
