//! The events of both stores, in one order.

use ability_system::{AbilitySystem, ActorEvent};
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
        let mut next_of_actors = system.events().first_waiting();
        let (mut of_actors, mut of_items) = (system.drain_events(), self.inventory.drain_events());
        let mut stamps = self.stamps.drain();
        std::iter::from_fn(move || {
            if stamps.as_slice().first().is_some_and(|&before| before <= next_of_actors) {
                stamps.next();
                return of_items.next().map(Event::Inventory);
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
        let (first, mut told) = (system.events().first_waiting(), 0);
        let of_actors = system.events().waiting();
        let mut of_items = self.inventory.events().waiting().iter().zip(self.stamps.waiting());
        loop {
            let next = of_items.next();
            let until = next.map_or(u64::MAX, |(_, before)| before.saturating_sub(first));
            let until = until.min(of_actors.len() as u64).max(told as u64) as usize;
            of_actors[told..until].iter().for_each(|event| read(EventRef::Actor(event)));
            let Some((event, _)) = next else { break };
            read(EventRef::Inventory(event));
            told = until;
        }
        system.clear_events();
        self.inventory.events_mut().clear();
        self.stamps.clear();
    }

    /// Sets how many events of each store may wait before the oldest are dropped.
    pub fn set_event_limit(&mut self, system: &mut AbilitySystem, limit: usize) {
        self.inventory.set_event_limit(limit);
        self.stamps.set_limit(limit);
        system.set_event_limit(limit);
    }

    /// How many events were ever dropped unread.
    pub fn dropped_events(&self, system: &AbilitySystem) -> u64 {
        self.stamps.dropped() + system.dropped_events()
    }

    /// Numbers the inventory's new events by the system's event that they come before.
    #[inline]
    pub(crate) fn stamp_events(&mut self, system: &AbilitySystem) {
        for _ in self.stamps.raised()..self.inventory.events().raised() {
            self.stamps.push(system.events().raised());
        }
    }

    /// Starts again with no events.
    pub(crate) fn forget_events(&mut self) {
        (*self.inventory.events_mut(), self.stamps) = Default::default();
    }
}
