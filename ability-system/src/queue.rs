//! Events that wait for the game.

use std::mem::ManuallyDrop;

use crate::{ActorEvent, ActorEventKind};

/// Events in the order they happened. Past the limit the oldest are dropped and counted, so a game
/// that never drains them does not grow without bound.
#[derive(Clone, Debug)]
pub(crate) struct Events {
    /// Only the newest `limit` are waiting. Older ones count as dropped, and are removed in bulk.
    events: Vec<ActorEvent>,
    /// How many events have left `events`, by being drained or dropped.
    gone: u64,
    dropped: u64,
    limit: usize,
    is_muted: [bool; ActorEventKind::ALL.len()],
}

impl Events {
    pub(crate) fn new() -> Self {
        let is_muted = [false; ActorEventKind::ALL.len()];
        Self { events: Vec::new(), gone: 0, dropped: 0, limit: 65_536, is_muted }
    }

    /// This is written so that the compiler builds the event in the vector, and not on the stack:
    /// there is no way on which it is dropped before the push, and the push never has to grow.
    #[inline(always)]
    pub(crate) fn emit(&mut self, event: ActorEvent) {
        let (is_muted, event) = (self.is_muted[event.kind() as usize], ManuallyDrop::new(event));
        while self.events.len() == self.events.capacity() {
            self.events.reserve(1);
        }
        self.events.push(ManuallyDrop::into_inner(event));
        if is_muted {
            self.retract();
        }
    }

    #[cold]
    fn retract(&mut self) {
        self.events.pop();
    }

    pub(crate) fn mute(&mut self, kinds: impl IntoIterator<Item = ActorEventKind>) {
        self.is_muted.fill(false);
        kinds.into_iter().for_each(|kind| self.is_muted[kind as usize] = true);
    }

    pub(crate) fn set_limit(&mut self, limit: usize) {
        self.drop_excess();
        self.limit = limit;
    }

    /// Frees the dropped events, once there are enough to be worth moving the others.
    #[inline]
    pub(crate) fn trim(&mut self) {
        if self.excess() > self.limit / 4 {
            self.drop_excess();
        }
    }

    /// The waiting events, which the caller must take out.
    #[inline]
    pub(crate) fn take(&mut self) -> &mut Vec<ActorEvent> {
        if self.excess() > 0 {
            self.drop_excess();
        }
        self.gone += self.events.len() as u64;
        &mut self.events
    }

    /// The numbers of the waiting events, counting from the first that was ever raised.
    #[inline]
    pub(crate) fn numbers(&self) -> std::ops::Range<u64> {
        self.gone + self.excess() as u64..self.gone + self.events.len() as u64
    }

    pub(crate) fn dropped(&self) -> u64 {
        self.dropped + self.excess() as u64
    }

    #[inline]
    fn excess(&self) -> usize {
        self.events.len().saturating_sub(self.limit)
    }

    fn drop_excess(&mut self) {
        let excess = self.events.drain(..self.excess()).count() as u64;
        (self.gone, self.dropped) = (self.gone + excess, self.dropped + excess);
    }
}
