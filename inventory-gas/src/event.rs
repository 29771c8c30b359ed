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

impl LinkedInventory {
    /// Takes the events of both stores, in the order they happened.
    pub fn drain_events<'a>(
        &'a mut self,
        system: &'a mut AbilitySystem,
    ) -> impl Iterator<Item = Event> + 'a {
        std::iter::from_fn(move || {
            let next_of_system = system.events().first_waiting();
            match self.events.peek() {
                Some(&(before, _)) if before <= next_of_system => {
                    self.events.pop().map(|(_, event)| Event::Inventory(event))
                }
                _ => system.drain_events().next().map(Event::Actor),
            }
        })
    }

    /// Sets how many events of each store may wait before the oldest are dropped.
    pub fn set_event_limit(&mut self, system: &mut AbilitySystem, limit: usize) {
        self.events.set_limit(limit);
        system.set_event_limit(limit);
    }

    /// How many events were ever dropped unread.
    pub fn dropped_events(&self, system: &AbilitySystem) -> u64 {
        self.events.dropped() + system.events().dropped()
    }

    /// Numbers the inventory's new events by the system's event that they come before.
    #[inline]
    pub(crate) fn collect_events(&mut self, system: &AbilitySystem) {
        let before = system.events().raised();
        for event in self.inventory.drain_events() {
            self.events.push((before, event));
        }
    }
}
