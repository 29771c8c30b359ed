//! The queue of what is out of date.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;

use super::Node;

/// Gives its nodes lowest first. It mostly holds a few, for which a sorted list is quicker than a
/// heap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda {
    /// The lowest nodes, highest first. It is empty only if there are no others.
    soon: ArrayVec<Node, 16>,
    later: BinaryHeap<Reverse<Node>>,
}

impl Agenda {
    /// How many nodes are next in turn. It is 0 only if there are none at all.
    #[inline(always)]
    pub(super) fn due(&self) -> usize {
        self.soon.len()
    }

    /// Whether all its nodes are higher than this one.
    #[inline]
    pub(super) fn comes_after(&self, node: Node) -> bool {
        self.soon.last().is_none_or(|&lowest| lowest > node)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, node: Node) {
        if self.soon.is_full() || !self.later.is_empty() {
            return self.push_among_many(node);
        }
        self.push_soon(node);
    }

    #[inline(always)]
    fn push_soon(&mut self, node: Node) {
        let is_in_order = self.soon.last().is_none_or(|&lowest| lowest >= node);
        self.soon.push(node);
        if !is_in_order {
            let list = &mut self.soon[..];
            let mut at = list.len() - 1;
            while let Some(&before) = list.get(at.wrapping_sub(1)).filter(|&&it| it < node) {
                (list[at], list[at - 1]) = (before, node);
                at -= 1;
            }
        }
    }

    #[cold]
    fn push_among_many(&mut self, node: Node) {
        if node >= self.soon[0] {
            return self.later.push(Reverse(node));
        }
        if self.soon.is_full() {
            self.later.push(Reverse(self.soon.remove(0)));
        }
        self.push_soon(node);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Node> {
        let node = self.soon.pop()?;
        if self.soon.is_empty() && !self.later.is_empty() {
            self.refill();
        }
        Some(node)
    }

    #[cold]
    fn refill(&mut self) {
        self.soon.extend(self.later.pop().map(|it| it.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ActorId;

    #[test]
    fn nodes_come_lowest_first_however_many_wait() {
        let (mut agenda, mut heap) = (Agenda::default(), BinaryHeap::new());
        for turn in 0..2000_u32 {
            // The number that wait swings between none and fifty.
            if (turn % 4 == 0) == (turn % 200 < 100) {
                assert_eq!(agenda.pop(), heap.pop().map(|Reverse(node)| node));
            } else {
                let node = Node::new(turn * turn % 97, ActorId::from(u64::from(turn % 3)));
                agenda.push(node);
                heap.push(Reverse(node));
            }
            assert_eq!(agenda.due() == 0, heap.is_empty());
        }
    }
}
