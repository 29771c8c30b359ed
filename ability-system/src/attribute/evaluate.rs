//! Keeps current values up to date, eagerly and in the catalog's order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use smallvec::SmallVec;

use super::fold::{Entry, Origin, fold};
use super::store::{Cell, HeldSet, Presence};
use crate::catalog::{Rank, Stage};
use crate::effect::{Inputs, Moment};
use crate::step::Step;
use crate::values::finite;
use crate::{
    ActorEvent, ActorId, AttributeDefinition, AttributeId, AttributeSetId, UnclampedValue,
    Visibility,
};

/// One stage of one attribute of one actor. Nodes sort in the order of evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(u64);

impl Node {
    #[inline]
    pub(crate) fn new(rank: Rank, actor: ActorId) -> Self {
        Self(u64::from(rank) << 32 | u64::from(actor.index))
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

/// Nodes, lowest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<Node>>);

impl Queue {
    #[inline]
    pub(super) fn push(&mut self, node: Node) {
        self.0.push(Reverse(node));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Node> {
        self.0.pop().map(|entry| entry.0)
    }
}

/// A current value that has moved, and what it was.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved {
    pub(super) actor: ActorId,
    pub(super) attribute: AttributeId,
    pub(super) old: Option<f64>,
}

/// The folded value, as the set's hooks adjust it.
pub(super) fn unclamped(cell: &Cell, def: &AttributeDefinition) -> f64 {
    def.hooks.iter().fold(fold(cell.base, &cell.entries), |value, hooks| {
        let unclamped = UnclampedValue { attribute: cell.attribute, definition: def, value };
        finite(hooks.adjust_current(&unclamped)).unwrap_or(value)
    })
}

impl Step<'_> {
    /// Structure: changes an attribute's base, presence or modifiers.
    #[inline]
    pub(crate) fn edit_cell(
        &mut self,
        actor: ActorId,
        id: AttributeId,
        edit: impl FnOnce(&mut Cell),
    ) {
        let cell = self.system.actors[actor].attributes.entry(id, self.catalog);
        edit(cell);
        let has_readers = !cell.readers.is_empty();
        let bit = 1 << Stage::Current.index();
        if cell.queued & bit == 0 {
            cell.queued |= bit;
            let rank = self.catalog.attributes()[id].rank(Stage::Current);
            self.system.work.stale.push(Node::new(rank, actor));
        }
        if has_readers {
            self.outdate_readers(actor, id);
        }
    }

    /// Structure: changes why an actor has a set, and so perhaps whether it does.
    pub(crate) fn hold_set(
        &mut self,
        actor: ActorId,
        set: AttributeSetId,
        edit: impl FnOnce(&mut HeldSet),
    ) {
        let sets = &mut self.system.actors[actor].attributes.sets;
        let before = sets.iter().position(|held| held.set == set).map(|at| sets.remove(at));
        let mut held = before.unwrap_or(HeldSet { set, innate: false, grants: 0 });
        edit(&mut held);
        let is_held = held.innate || held.grants > 0;
        sets.extend(is_held.then_some(held));
        if is_held != before.is_some() {
            let presence = if is_held { Presence::Here } else { Presence::Away };
            let (attributes, is_mirror) = (self.catalog.attributes(), self.is_predicting(actor));
            let is_known =
                |&&id: &&AttributeId| !is_mirror || attributes[id].visibility() != Visibility::None;
            for &attribute in self.catalog.attribute_sets()[set].attributes.iter().filter(is_known)
            {
                self.edit_cell(actor, attribute, |cell| cell.presence = presence);
            }
        }
    }

    pub(crate) fn outdate(&mut self, node: Node) {
        let (attribute, stage) = self.catalog.0.stages[node.rank()];
        let actor = self.system.actors.at_mut(node.actor_index());
        let Some(cell) = actor.and_then(|actor| actor.attributes.cell_mut(attribute)) else {
            return;
        };
        let bit = 1 << stage.index();
        if cell.queued & bit == 0 {
            cell.queued |= bit;
            self.system.work.stale.push(node);
        }
    }

    fn outdate_readers(&mut self, actor: ActorId, id: AttributeId) {
        let mut next = 0;
        while let Some(&reader) =
            self.system.actors[actor].attributes.cell(id).and_then(|cell| cell.readers.get(next))
        {
            self.outdate(reader);
            next += 1;
        }
    }

    /// Works out everything that is out of date. Lower ranks go first, so whatever a node reads
    /// is already final.
    #[inline]
    pub(crate) fn evaluate(&mut self) {
        while let Some(node) = self.system.work.stale.pop() {
            let (attribute, stage) = self.catalog.0.stages[node.rank()];
            let Some(actor) = self.system.actors.at_mut(node.actor_index()) else { continue };
            let id = actor.id;
            actor.attributes.entry(attribute, self.catalog).queued &= !(1 << stage.index());
            match stage {
                Stage::Channel(channel) => self.evaluate_channel(id, attribute, channel),
                Stage::Current => self.evaluate_current(id, attribute, node),
            }
        }
    }

    fn evaluate_channel(&mut self, id: ActorId, attribute: AttributeId, channel: u8) {
        let actor = &self.system.actors[id];
        let Some(cell) = actor.attributes.cell(attribute) else { return };
        let mut changes = SmallVec::<[_; 4]>::new();
        for (at, entry) in cell.entries.iter().enumerate() {
            if let (true, Origin::Effect(serial, index)) = (entry.is_live, entry.origin)
                && entry.channel == channel
                && let Some(active) = actor.effects.get(serial)
            {
                let modifier =
                    &self.catalog.effects()[active.spec.effect].modifiers[index as usize];
                let inputs = Inputs::new(self.system, actor, &active.spec, Moment::Lasting);
                let value = inputs.lasting(&modifier.magnitude);
                if value.to_bits() != entry.value.to_bits() {
                    changes.push((at, value, value.is_nan().then(|| active.event(id))));
                }
            }
        }
        if changes.is_empty() {
            return;
        }
        self.edit_cell(id, attribute, |cell| {
            changes.iter().for_each(|&(at, value, _)| cell.entries[at].value = value);
            cell.entries.sort_unstable_by(Entry::order);
        });
        for effect in changes.into_iter().filter_map(|change| change.2) {
            self.skip_modifier(effect, attribute);
        }
    }

    fn evaluate_current(&mut self, id: ActorId, attribute: AttributeId, node: Node) {
        let def = &self.catalog.attributes()[attribute];
        let (actor, work) = (&mut self.system.actors[id], &mut self.system.work);
        let bounds = actor.attributes.bounds(def);
        let Some(cell) = actor.attributes.cell_mut(attribute) else { return };
        let new = match cell.presence {
            Presence::Here if def.meta => Some(0.0),
            Presence::Here => {
                let local = bounds.clamp(unclamped(cell, def));
                Some(actor.mirror.as_mut().map_or(local, |mirror| mirror.value(attribute, local)))
            }
            Presence::Never | Presence::Away => None,
        };
        if bounds.max.is_some_and(|max| cell.base > max) {
            work.over_max.push(node);
        }
        let old = mem::replace(&mut cell.current, new);
        if new == old {
            return;
        }
        let moved = Moved { actor: id, attribute, old };
        if !mem::replace(&mut cell.is_unreported, true) {
            work.unreported.push(moved);
        }
        if !def.hooks.is_empty() && !mem::replace(&mut cell.is_unnoticed, true) {
            work.unnoticed.push(moved);
        }
        if !cell.readers.is_empty() {
            self.outdate_readers(id, attribute);
        }
        for &bounded in &def.bounds_of {
            self.outdate(Node::new(self.catalog.attributes()[bounded].rank(Stage::Current), id));
        }
    }

    pub(crate) fn report_attributes(&mut self) {
        let mut moved = mem::take(&mut self.system.work.unreported);
        for Moved { actor: id, attribute, old } in moved.drain(..) {
            let Some(actor) = self.system.actors.get_mut(id) else { continue };
            let Some(cell) = actor.attributes.cell_mut(attribute) else { continue };
            cell.is_unreported = false;
            let new = cell.current;
            if new != old {
                actor.note_change(&mut self.system.work.changed_actors);
                self.emit(ActorEvent::AttributeChanged { actor: id, attribute, old, new });
            }
        }
        self.system.work.unreported = moved;
    }
}
