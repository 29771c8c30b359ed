//! The end of a transaction: judging its final state, and making it known.

use std::collections::BTreeSet;

use super::journal::{Touched, Undo};
use super::{Checked, Commit};
use crate::definition::Limits;
use crate::store::{Container, ContainerKey, Pile, PileKey};
use crate::{InventoryEvent, ItemView, OwnerId, PileChange, Refusal, TransactionError};

impl Commit<'_> {
    /// Only what the transaction changed is judged, so a state that a content update has made
    /// illegal does not refuse everything else.
    #[inline]
    pub(super) fn judge_final_state(&self) -> Checked {
        for touched in &self.journal.touched {
            let container = &self.store.containers[touched.container];
            if container.weight > container.limits.weight
                && container.weight > touched.weight
                && !self.store.is_retired(container)
            {
                return Err(self.too_heavy(touched.container));
            }
            if !container.is_plain && !self.store.is_retired(container) {
                self.judge_limits_and_rules(touched.container)?;
            }
        }
        if self.journal.has_blockers { self.judge_blocked_slots() } else { Ok(()) }
    }

    #[inline(never)]
    fn judge_limits_and_rules(&self, key: ContainerKey) -> Checked {
        let view = self.reader().container(key);
        let Some(layout) = view.layout() else { return Ok(()) };
        for (tally, limit) in view.container.tallies.iter().zip(layout.limits()) {
            if tally.now > tally.before.max(limit.max().into()) {
                let laid =
                    |undo: &Undo| if let Undo::Laid(pile) = *undo { Some(pile) } else { None };
                let came =
                    BTreeSet::from_iter(self.ids(self.journal.undos.iter().filter_map(laid)));
                let counted = view.items().filter(|pile| limit.counts(pile.definition()));
                let error =
                    Refusal::OverLimit.error().within(view.id()).limited_to(limit.max().into());
                return Err(
                    error.because_of(counted.map(ItemView::id).filter(|id| !came.contains(id)))
                );
            }
        }
        let judged = layout.rules.iter().try_for_each(|rule| rule.check_final(view, self.context));
        judged.map_err(|reason| Refusal::Rule(reason).error().within(view.id()))
    }

    #[cold]
    fn judge_blocked_slots(&self) -> Checked {
        for undo in &self.journal.undos {
            let &Undo::Laid(key) = undo else { continue };
            let pile = &self.store.piles[key];
            if !pile.is_retired && self.reader().conflicts(pile.spot).next().is_some() {
                let rivals = self.ids(self.reader().conflicts(pile.spot));
                return Err(self.refuse(Refusal::SlotBlocked, key).because_of(rivals));
            }
        }
        Ok(())
    }

    /// Blames the last pile that came or grew in the container, at any depth.
    #[cold]
    fn too_heavy(&self, key: ContainerKey) -> TransactionError {
        let container = &self.store.containers[key];
        let error = Refusal::TooHeavy.error().within(container.id);
        let error = error.limited_to(container.limits.weight.to_f64());
        let is_inside = |pile: &&Pile| {
            let hosts = self.store.hosts(pile.spot.container).map(|host| &self.store.piles[host]);
            !pile.is_retired && hosts.chain([*pile]).any(|pile| pile.spot.container == key)
        };
        let mut gains = self.journal.undos.iter().rev().filter_map(|undo| match *undo {
            Undo::Laid(pile) => Some(&self.store.piles[pile]),
            Undo::Edited(pile, PileChange::Units { old: before, .. }) => {
                Some(&self.store.piles[pile]).filter(|pile| pile.units > before)
            }
            _ => None,
        });
        match gains.find(is_inside) {
            Some(pile) => error.about(Some(pile.id), pile.goods.kind),
            None => error,
        }
    }

    /// Does what has waited for the final state, and forgets how to undo the changes.
    #[inline]
    pub(super) fn publish(&mut self) {
        self.publish_touched();
        if std::mem::take(&mut self.journal.has_hosts) {
            (0..self.journal.undos.len()).for_each(|at| self.follow_owner(self.journal.undos[at]));
        }
        // Last, because earlier changes still refer to these piles.
        while let Some(pile) = self.journal.retired.pop() {
            self.store.free(pile);
        }
        self.journal.undos.clear();
        (self.journal.has_blockers, self.journal.random) = (false, None);
        self.journal.replaced.clear();
        self.events.trim();
    }

    fn publish_touched(&mut self) {
        let mut first_owner = None;
        for &Touched { container: key, weight, overflow } in &self.journal.touched {
            let container = &mut self.store.containers[key];
            container.is_touched = false;
            let owners = (*first_owner.get_or_insert(container.owner), container.owner);
            if owners.0 != owners.1 {
                self.store.dealings.write(|| owners);
            }
            if !container.is_plain {
                container.tallies.iter_mut().for_each(|tally| tally.before = tally.now);
                self.store.tidy(self.catalog, key);
            }
            self.store.advance_version_of(key);
            let container = &self.store.containers[key];
            if container.weight != weight {
                self.marks.container(container.id);
            }
            if self.marks.reach.hosts {
                self.store.hosts(key).for_each(|host| self.marks.item(self.store.piles[host].id));
            }
            if container.overflow != overflow && !self.store.is_retired(container) {
                self.events.push(overflow_changed(container));
            }
        }
        self.journal.touched.clear();
    }

    /// Marks the container of a pile that has come, gone or changed its owner.
    pub(super) fn mark_host(&mut self, contents: ContainerKey) {
        self.journal.has_hosts = true;
        self.marks.container(self.store.containers[contents].id);
    }

    /// Marks a pile, and those that inherit their placement from it.
    pub(super) fn mark_with_inheritors(&mut self, key: PileKey) {
        let pile = &self.store.piles[key];
        self.marks.item(pile.id);
        if let Some(contents) = pile.contents {
            self.mark_inheritors(contents);
        }
    }

    /// Marks a pile, and those that lie directly in it.
    #[cold]
    pub(super) fn mark_with_contents(&mut self, key: PileKey) {
        let (store, pile) = (&*self.store, &self.store.piles[key]);
        let inside = pile.contents.into_iter().flat_map(|it| store.containers[it].slots.iter());
        inside.for_each(|(_, inner)| self.marks.item(store.piles[inner].id));
        self.marks.item(pile.id);
    }

    #[cold]
    pub(super) fn mark_inheritors(&mut self, contents: ContainerKey) {
        if self.reader().container(contents).layout().is_some_and(|layout| layout.inherits()) {
            self.for_each_pile(contents, Self::mark_with_inheritors);
        }
    }

    /// Keeps track of whose provided capacities a container has.
    #[cold]
    fn follow_owner(&mut self, undo: Undo) {
        match undo {
            Undo::Created(pile) | Undo::Retired(pile) => {
                if let Some(contents) = self.store.piles[pile].contents {
                    self.store.relist(self.catalog, contents);
                }
            }
            Undo::Rehomed(container, _) => {
                self.store.relist(self.catalog, container);
                if self.store.containers[container].listed_with.is_some() {
                    self.refresh_limits(container);
                }
            }
            _ => {}
        }
    }

    pub(crate) fn refresh_capacities(mut self, owner: OwnerId) -> bool {
        let mut has_changed = false;
        let mut next = 0;
        while let Some(&(_, key)) =
            self.store.owners.get(&owner).and_then(|it| it.provided.get(next))
        {
            has_changed |= self.refresh_limits(key);
            next += 1;
        }
        self.events.trim();
        has_changed
    }

    /// Returns whether the answers are different.
    fn refresh_limits(&mut self, key: ContainerKey) -> bool {
        let limits = self.ask_limits(key);
        let container = &self.store.containers[key];
        if container.limits == limits
            && container.grid.as_ref().is_none_or(|it| it.waiting.is_empty())
        {
            return false;
        }
        let (overflow, owner) = (container.overflow, container.owner);
        self.store.set_limits(self.catalog, key, limits);
        let container = &self.store.containers[key];
        if container.overflow != overflow {
            self.events.push(overflow_changed(container));
        }
        self.store.advance_version(owner);
        true
    }

    pub(super) fn ask_limits(&self, container: ContainerKey) -> Limits {
        let container = self.reader().container(container);
        let layout = container.layout();
        layout.map_or(Limits::CLOSED, |layout| {
            let Container { is_replica, limits, owner, .. } = *container.container;
            layout.ask_limits_or(
                owner,
                self.context,
                if is_replica { limits } else { layout.fallback_limits() },
            )
        })
    }
}

fn overflow_changed(container: &Container) -> InventoryEvent {
    let Container { owner, id, overflow, .. } = *container;
    InventoryEvent::OverflowChanged { owner, container: id, piles: overflow }
}
