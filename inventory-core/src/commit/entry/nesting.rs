//! How deep containers may nest, and how many piles one may come to hold.

use super::{Checked, Commit};
use crate::store::{ContainerKey, PileKey};
use crate::{MAX_NESTING, Refusal};

impl Commit<'_> {
    /// Checks that a pile, with all that it holds, can lie in a container.
    #[inline]
    pub(in crate::commit) fn check_nesting(&self, pile: PileKey, into: ContainerKey) -> Checked {
        if self.store.piles[pile].contents.is_none() { Ok(()) } else { self.check_host(pile, into) }
    }

    #[cold]
    fn check_host(&self, pile: PileKey, into: ContainerKey) -> Checked {
        let moved = &self.store.piles[pile];
        let depth = |container| self.store.hosts(container).count();
        let checked = if self.store.hosts(into).any(|host| host == pile) {
            Err(Refusal::Cycle.error().within(self.store.containers[into].id))
        } else if depth(into) > depth(moved.spot.container) {
            self.check_depth(self.store.nesting(pile), into)
        } else {
            Ok(())
        };
        checked.map_err(|error| error.about(Some(moved.id), moved.goods.kind))
    }

    /// Checks that so many more containers, one inside the other, can lie in this one.
    pub(in crate::commit) fn check_depth(&self, nesting: usize, into: ContainerKey) -> Checked {
        if self.store.hosts(into).count() + nesting <= MAX_NESTING {
            return Ok(());
        }
        let error = Refusal::TooDeep.error().within(self.store.containers[into].id);
        Err(error.limited_to(MAX_NESTING as f64))
    }

    /// Checks that a pile from outside has not left a container with more piles than its capacity
    /// and than it had `before` the operation. Only overflow lets that happen.
    #[inline]
    pub(in crate::commit) fn check_crowding(&self, entered: PileKey, before: usize) -> Checked {
        let container = self.reader().item(entered).container();
        if container.pile_count() <= container.container.limits.slots.max(before) {
            return Ok(());
        }
        Err(self.refuse(Refusal::NoRoom, entered).limited_to(container.capacity() as f64))
    }
}
