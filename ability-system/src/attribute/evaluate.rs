//! Keeps current values up to date, eagerly and in the catalog's order.

use smallvec::SmallVec;

use super::cell::{Cell, Current, Move, Presence};
use super::fold::{Entry, Origin, fold};
use super::store::HeldSet;
use super::{Node, Unnoticed};
use crate::catalog::Stage;
use crate::effect::{Inputs, Moment};
use crate::step::Step;
use crate::values::finite;
use crate::{
    AbilitySystem, ActorEvent, ActorId, AttributeDefinition, AttributeId, AttributeSetId,
    UnclampedValue, Visibility,
};

/// The folded value, as the set's hooks adjust it.
pub(super) fn unclamped(attribute: AttributeId, cell: &Cell, def: &AttributeDefinition) -> f64 {
    def.hooks.iter().fold(fold(cell.base, &cell.entries), |value, hooks| {
        let unclamped = UnclampedValue { attribute, definition: def, value };
        finite(hooks.adjust_current(&unclamped)).unwrap_or(value)
    })
}

impl Step<'_> {
    /// Structure: changes an attribute's base, presence or modifiers.
    pub(crate) fn edit_cell(
        &mut self,
        actor: ActorId,
        id: AttributeId,
        edit: impl FnOnce(&mut Cell),
    ) {
        edit(self.system.actors[actor].attributes.entry(id, self.catalog));
        self.outdate_cell(actor, id);
    }

    /// The same for a base or an effect's modifier, but a value that stands alone is folded at
    /// once. It is reported in the order of such changes, which must follow from the state.
    #[inline]
    pub(crate) fn adjust_cell(
        &mut self,
        actor: ActorId,
        id: AttributeId,
        edit: impl FnOnce(&mut Cell),
    ) {
        let cell = self.system.actors[actor].attributes.entry(id, self.catalog);
        edit(cell);
        if cell.stands_alone {
            cell.refold(actor, id, &mut self.system.work.moves);
        } else {
            self.outdate_cell(actor, id);
        }
    }

    #[inline(never)]
    fn outdate_cell(&mut self, actor: ActorId, id: AttributeId) {
        let def = &self.catalog.attributes()[id];
        let Some(cell) = self.system.actors[actor].attributes.cell_mut(id) else { return };
        if cell.enqueue(Stage::Current) {
            self.system.work.stale.push(Node::new(def.rank(Stage::Current), actor));
        }
        if def.is_read {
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
            let members = &self.catalog.attribute_sets()[set].attributes;
            self.system.actors[actor].attributes.make_room_for(members, self.catalog);
            let is_known =
                |&&id: &&AttributeId| !is_mirror || attributes[id].visibility() != Visibility::None;
            for &attribute in members.iter().filter(is_known) {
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
        if cell.enqueue(stage) {
            self.system.work.stale.push(node);
        }
    }

    /// Outdates the live modifiers that read an attribute.
    fn outdate_readers(&mut self, actor: ActorId, id: AttributeId) {
        let mut next = self.system.actors[actor].attributes.readers.partition_point(|it| it.0 < id);
        while let Some(&(read, reader)) = self.system.actors[actor].attributes.readers.get(next)
            && read == id
        {
            self.outdate(reader);
            next += 1;
        }
    }

    /// Works out everything that is out of date.
    #[inline]
    pub(crate) fn evaluate(&mut self) {
        if !self.system.work.stale.is_empty() {
            self.evaluate_stale();
        }
    }

    /// Lower ranks go first, so whatever a node reads is already final.
    fn evaluate_stale(&mut self) {
        let stages = &self.catalog.0.stages[..];
        while let Some(node) = self.system.work.stale.pop() {
            match stages[node.rank()] {
                (attribute, Stage::Current) => self.evaluate_current(node, attribute),
                (attribute, Stage::Channel(channel)) => {
                    self.evaluate_channel(node, attribute, channel);
                }
            }
        }
    }

    #[inline(never)]
    fn evaluate_channel(&mut self, node: Node, attribute: AttributeId, channel: u8) {
        let Some(actor) = self.system.actors.at_mut(node.actor_index()) else { return };
        let is_independent = self.catalog.attributes()[attribute].is_independent();
        let cell = actor.attributes.entry(attribute, self.catalog);
        cell.dequeue(Stage::Channel(channel), is_independent && actor.mirror.is_none());
        let id = actor.id;
        let actor = &self.system.actors[id];
        let Some(cell) = actor.attributes.cell(attribute) else { return };
        let mut changes = SmallVec::<[_; 4]>::new();
        for (at, entry) in cell.entries.iter().enumerate() {
            if let (true, Origin::Effect(serial, index)) = (entry.is_live, entry.origin())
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

    #[inline]
    fn evaluate_current(&mut self, node: Node, attribute: AttributeId) {
        let def = &self.catalog.attributes()[attribute];
        let Some(actor) = self.system.actors.at_mut(node.actor_index()) else { return };
        let (id, work, bounds) = (actor.id, &mut self.system.work, actor.attributes.bounds(def));
        let Some(cell) = actor.attributes.cell_mut(attribute) else { return };
        cell.dequeue(Stage::Current, def.is_independent() && actor.mirror.is_none());
        let new = match cell.presence {
            Presence::Here if def.meta => Current::of(0.0),
            Presence::Here => {
                let local = bounds.clamp(unclamped(attribute, cell, def));
                let mirror = actor.mirror.as_mut();
                Current::of(mirror.map_or(local, |mirror| mirror.value(attribute, local)))
            }
            Presence::Never | Presence::Away => Current::NONE,
        };
        if bounds.max.is_some_and(|max| cell.base > max) {
            work.over_max.push(node);
        }
        let old = cell.current;
        if !cell.set_current(id, attribute, new, &mut work.moves) {
            return;
        }
        if !def.hooks.is_empty() && cell.await_notice() {
            work.unnoticed.push(Unnoticed { actor: id, attribute, old });
        }
        if def.is_read {
            self.outdate_readers(id, attribute);
        }
        for &bounded in &def.bounds_of {
            self.outdate(Node::new(self.catalog.attributes()[bounded].rank(Stage::Current), id));
        }
    }

    #[inline(always)]
    pub(crate) fn report_attributes(&mut self) {
        let AbilitySystem { work, events, .. } = &mut *self.system;
        for &Move { actor, attribute, old, new } in &work.moves {
            if new != old {
                let (old, new) = (old.get(), new.get());
                events.emit(ActorEvent::AttributeChanged { actor, attribute, old, new });
            }
        }
    }

    /// Leaves an actor that is about to go out of the step's report.
    pub(crate) fn forget_moves(&mut self, actor: ActorId) {
        let moves = self.system.work.moves.iter_mut();
        moves.filter(|moved| moved.actor == actor).for_each(|moved| moved.new = moved.old);
    }
}
