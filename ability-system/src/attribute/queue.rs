//! Parts of attributes that wait to be worked out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::ActorId;
use crate::catalog::Rank;

/// One stage of one attribute of one actor. Nodes sort in the order of evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(u64);

impl Node {
    #[inline]
    pub(crate) fn new(rank: Rank, actor: ActorId) -> Self {
        Self(u64::from(rank) << 32 | u64::from(actor.index()))
    }

    #[inline]
    pub(super) fn rank(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub(super) fn actor_index(self) -> u32 {
        self.0 as u32
    }
}

const FEW: usize = 8;

/// Nodes, lowest first. There are seldom more than a few, and those are kept sorted in place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    /// The lowest nodes, lowest last.
    few: [Node; FEW],
    len: usize,
    /// The others. It is empty unless `few` is full.
    rest: BinaryHeap<Reverse<Node>>,
}

impl Queue {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(super) fn push(&mut self, node: Node) {
        let mut at = self.len;
        if at >= FEW {
            return self.spill(node);
        }
        self.len += 1;
        while at > 0 && self.few[at - 1] < node {
            self.few[at] = self.few[at - 1];
            at -= 1;
        }
        self.few[at] = node;
    }

    #[cold]
    fn spill(&mut self, node: Node) {
        self.rest.push(Reverse(node.max(self.few[0])));
        self.few[0] = node.min(self.few[0]);
        self.few.sort_unstable_by_key(|&node| Reverse(node));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Node> {
        let node = *self.few.get(self.len.wrapping_sub(1))?;
        self.len -= 1;
        if self.len == FEW - 1 {
            self.refill();
        }
        Some(node)
    }

    #[cold]
    fn refill(&mut self) {
        if let Some(Reverse(node)) = self.rest.pop() {
            self.push(node);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_come_lowest_first_however_many_there_are() {
        let (mut queue, mut model) = (Queue::default(), BinaryHeap::new());
        for turn in 0..200_u64 {
            let node = Node(turn * 37 % 101);
            queue.push(node);
            model.push(Reverse(node));
            if turn % 3 == 0 {
                assert_eq!(queue.pop(), model.pop().map(|it| it.0));
            }
        }
        while let Some(Reverse(node)) = model.pop() {
            assert_eq!(queue.pop(), Some(node));
        }
        assert!(queue.is_empty() && queue.pop().is_none());
    }
}
