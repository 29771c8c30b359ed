//! Events that wait for the game.

use std::mem::ManuallyDrop;
use std::vec::Drain;

/// Events in the order they happened. Past its limit the oldest are dropped and counted, so a game
/// that never drains does not grow without bound.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct EventQueue<E> {
    /// Only the newest `limit` are waiting. Older ones count as dropped, and go in batches, so
    /// that adding an event is no more than a push.
    events: Vec<E>,
    /// The number of the first of `events`.
    first: u64,
    /// Where in `events` those start that may yet be retracted.
    tentative: Option<usize>,
    limit: usize,
    dropped: u64,
}

impl<E> EventQueue<E> {
    /// How many events wait, unless [set](Self::set_limit) otherwise.
    pub const DEFAULT_LIMIT: usize = 65_536;

    /// An empty queue.
    pub fn new() -> Self {
        Self {
            events: Vec::new(),
            first: 0,
            tentative: None,
            limit: Self::DEFAULT_LIMIT,
            dropped: 0,
        }
    }

    /// Adds an event.
    #[inline(always)]
    pub fn push(&mut self, event: E) {
        // With nothing to drop should growing fail, and no growing left for `push`, the compiler
        // writes the event's fields straight into the vector.
        let event = ManuallyDrop::new(event);
        while self.events.len() == self.events.capacity() {
            self.make_room();
        }
        self.events.push(ManuallyDrop::into_inner(event));
    }

    #[cold]
    fn make_room(&mut self) {
        if self.excess() > self.events.len() / 4 {
            self.drop_excess();
        }
        self.events.reserve(1);
    }

    #[inline]
    fn excess(&self) -> usize {
        self.tentative.unwrap_or(self.events.len()).saturating_sub(self.limit)
    }

    #[cold]
    fn drop_excess(&mut self) {
        let excess = self.excess();
        self.events.drain(..excess);
        self.first += excess as u64;
        self.dropped += excess as u64;
        self.tentative = self.tentative.map(|start| start - excess);
    }

    /// Makes the events that follow tentative, until they are [confirmed](Self::confirm) or
    /// [retracted](Self::retract). So long, they push no older one out.
    #[inline]
    pub fn begin(&mut self) {
        self.tentative = Some(self.events.len());
    }

    /// Keeps the tentative events.
    #[inline]
    pub fn confirm(&mut self) {
        self.tentative = None;
    }

    /// Takes the tentative events back.
    pub fn retract(&mut self) {
        self.tentative.take().into_iter().for_each(|start| self.events.truncate(start));
    }

    /// Takes back the event that has just been added.
    #[cold]
    pub fn retract_last(&mut self) {
        self.events.truncate(self.events.len().saturating_sub(1));
    }

    /// Takes all waiting events, oldest first, whether or not the iterator is run to its end.
    #[inline]
    pub fn drain(&mut self) -> Drain<'_, E> {
        if self.events.len() > self.limit {
            self.drop_excess();
        }
        self.first = self.raised();
        self.events.drain(..)
    }

    /// Lends `read` each waiting event, oldest first, and drops it where it lies.
    #[inline]
    pub fn drain_with(&mut self, mut read: impl FnMut(&E)) {
        if self.events.len() > self.limit {
            self.drop_excess();
        }
        self.first = self.raised();
        self.events.retain(|event| {
            read(event);
            false
        });
    }

    /// The waiting events from this number on, left where they are.
    pub fn since(&self, number: u64) -> impl Iterator<Item = &E> {
        let start = number.clamp(self.first_waiting(), self.raised()) - self.first;
        self.events[start as usize..].iter()
    }

    /// How many events may wait.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Sets how many events may wait.
    pub fn set_limit(&mut self, limit: usize) {
        self.drop_excess();
        self.limit = limit;
        self.drop_excess();
    }

    /// How many events were ever added. This is the number that the next one gets, by which two
    /// queues can be read as one.
    #[inline]
    pub fn raised(&self) -> u64 {
        self.first + self.events.len() as u64
    }

    /// The number of the oldest event that still waits.
    #[inline]
    pub fn first_waiting(&self) -> u64 {
        self.first + self.excess() as u64
    }

    /// How many events were ever dropped unread.
    pub fn dropped(&self) -> u64 {
        self.dropped + self.excess() as u64
    }
}

impl<E> Default for EventQueue<E> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limited_to(limit: usize) -> EventQueue<u32> {
        let mut queue = EventQueue::new();
        queue.set_limit(limit);
        queue
    }

    #[test]
    fn a_full_queue_drops_its_oldest_and_stays_small() {
        let mut queue = limited_to(2);
        (0..1000).for_each(|event| queue.push(event));
        assert!(queue.events.capacity() <= 8);
        assert_eq!((queue.dropped(), queue.first_waiting()), (998, 998));
        assert_eq!(Vec::from_iter(queue.since(0)), [&998, &999]);
        queue.set_limit(10);
        assert_eq!(Vec::from_iter(queue.drain()), [998, 999]);
        assert_eq!((queue.dropped(), queue.raised()), (998, 1000));
    }

    #[test]
    fn retracted_events_have_pushed_none_out() {
        let mut queue = limited_to(2);
        (0..7).for_each(|event| queue.push(event));
        queue.begin();
        (100..200).for_each(|event| queue.push(event));
        queue.retract();
        assert_eq!((queue.dropped(), queue.raised()), (5, 7));
        assert_eq!(Vec::from_iter(queue.drain()), [5, 6]);
    }
}
