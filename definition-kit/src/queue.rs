//! Events that wait for the game.

use std::collections::VecDeque;

/// Events in the order they happened. Past its limit the oldest are dropped and counted, so a game
/// that never drains does not grow without bound.
#[derive(Clone, Debug)]
pub struct EventQueue<E> {
    events: VecDeque<E>,
    limit: usize,
    raised: u64,
    dropped: u64,
}

impl<E> EventQueue<E> {
    /// How many events wait, unless [set](Self::set_limit) otherwise.
    pub const DEFAULT_LIMIT: usize = 65_536;

    /// An empty queue.
    pub fn new() -> Self {
        Self { events: VecDeque::new(), limit: Self::DEFAULT_LIMIT, raised: 0, dropped: 0 }
    }

    /// Adds an event.
    #[inline]
    pub fn push(&mut self, event: E) {
        self.raised += 1;
        if self.events.len() >= self.limit {
            self.dropped += 1;
            if self.events.pop_front().is_none() {
                return;
            }
        }
        self.events.push_back(event);
    }

    /// Takes the oldest event.
    #[inline]
    pub fn pop(&mut self) -> Option<E> {
        self.events.pop_front()
    }

    /// The oldest event.
    #[inline]
    pub fn peek(&self) -> Option<&E> {
        self.events.front()
    }

    /// The waiting events from this number on, left where they are.
    pub fn since(&self, number: u64) -> impl Iterator<Item = &E> {
        let skipped = number.saturating_sub(self.first_waiting()).min(self.events.len() as u64);
        self.events.range(skipped as usize..)
    }

    /// How many events may wait.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Sets how many events may wait.
    pub fn set_limit(&mut self, limit: usize) {
        let excess = self.events.len().saturating_sub(limit);
        self.events.drain(..excess);
        self.dropped += excess as u64;
        self.limit = limit;
    }

    /// How many events were ever added. This is the number that the next one gets, by which two
    /// queues can be read as one.
    #[inline]
    pub fn raised(&self) -> u64 {
        self.raised
    }

    /// The number of the oldest event that still waits.
    #[inline]
    pub fn first_waiting(&self) -> u64 {
        self.raised - self.events.len() as u64
    }

    /// How many events were ever dropped unread.
    pub fn dropped(&self) -> u64 {
        self.dropped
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

    #[test]
    fn a_full_queue_drops_its_oldest() {
        let mut queue = EventQueue::new();
        queue.set_limit(2);
        (0..5).for_each(|event| queue.push(event));
        assert_eq!((queue.dropped(), queue.first_waiting()), (3, 3));
        assert_eq!([queue.pop(), queue.pop(), queue.pop()], [Some(3), Some(4), None]);
    }
}
