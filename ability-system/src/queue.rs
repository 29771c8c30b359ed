//! Events that wait for the game.

use std::vec::Drain;

use crate::{ActorEvent, ActorEventKind, in_place};

/// Events in the order they happened. Past the limit the oldest are dropped and counted, so a game
/// that never drains them does not grow without bound.
#[derive(Clone, Debug)]
pub(crate) struct Events {
    /// Only the newest `limit` are waiting. Older ones count as dropped, and are removed in bulk.
    events: Vec<ActorEvent>,
    /// Every one of `events` [is plain](ActorEvent::is_plain).
    are_plain: bool,
    /// How many events have left `events`, by being drained or dropped.
    gone: u64,
    dropped: u64,
    limit: usize,
    is_muted: [bool; ActorEventKind::ALL.len()],
    /// The game has asked for `EffectDetails`.
    pub(crate) gives_details: bool,
}

impl Events {
    pub(crate) fn new() -> Self {
        let is_muted = [false; ActorEventKind::ALL.len()];
        Self {
            events: Vec::new(),
            are_plain: true,
            gone: 0,
            dropped: 0,
            limit: 65_536,
            is_muted,
            gives_details: false,
        }
    }

    #[inline(always)]
    pub(crate) fn emit(&mut self, event: ActorEvent) {
        let is_muted = self.push(event);
        if is_muted {
            self.retract();
        }
    }

    /// Adds an event, and returns whether it must be [retracted](Self::retract) because it is muted.
    #[inline(always)]
    pub(crate) fn push(&mut self, event: ActorEvent) -> bool {
        let kind = event.kind();
        self.are_plain &= event.is_plain();
        in_place::push(&mut self.events, event);
        self.is_muted[kind as usize]
    }

    /// Adds events of one kind, which must be [plain](ActorEvent::is_plain).
    #[inline(always)]
    pub(crate) fn emit_all(
        &mut self,
        kind: ActorEventKind,
        events: impl Iterator<Item = ActorEvent>,
    ) {
        if !self.is_muted[kind as usize] {
            self.events.extend(events);
        }
    }

    pub(crate) fn newest(&self) -> Option<&ActorEvent> {
        self.events.last()
    }

    /// Drops the last event where it lies, as `pop` would first copy it out.
    #[cold]
    pub(crate) fn retract(&mut self) {
        self.events.truncate(self.events.len() - 1);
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
        if self.events.len() > self.limit && self.excess() > self.limit / 4 {
            self.drop_excess();
        }
    }

    /// Takes the waiting events out.
    #[inline]
    pub(crate) fn drain(&mut self) -> Drain<'_, ActorEvent> {
        if self.excess() > 0 {
            self.drop_excess();
        }
        self.gone += self.events.len() as u64;
        self.are_plain = true;
        self.events.drain(..)
    }

    /// Takes them out, and lends them to `read`.
    #[inline]
    pub(crate) fn drain_with(&mut self, read: impl FnOnce(&[ActorEvent])) {
        let (are_plain, events) = (self.are_plain, self.drain());
        read(events.as_slice());
        if are_plain {
            // The list is empty already, and this spares a look at each event for what to free.
            std::mem::forget(events);
        }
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
