//! What an effect gives while it is in force: modifiers, tags, abilities and cues.
//!
//! Everything here is structure.

use super::{Active, Inputs, Moment, Standing};
use crate::ability::Holder;
use crate::attribute::{Entry, Node, Origin};
use crate::catalog::{Magnitude, Modifier, Stage};
use crate::id::Serial;
use crate::step::Step;
use crate::timer::Phase;
use crate::{ActorEvent, ActorId, CuePhase, EffectDefinition, Side};

/// Whether something is being set up or taken down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    In,
    Out,
}

impl Way {
    /// Adds an entry to a sorted list, or removes one.
    fn edit<T: Ord>(self, list: &mut Vec<T>, entry: T) {
        match (self, list.binary_search(&entry)) {
            (Self::In, Ok(at) | Err(at)) => list.insert(at, entry),
            (Self::Out, Ok(at)) => _ = list.remove(at),
            (Self::Out, Err(_)) => {}
        }
    }
}

impl Step<'_> {
    /// Puts an instance among the actor's effects, with its clocks as they are.
    #[inline(always)]
    pub(crate) fn insert_effect(
        &mut self,
        id: ActorId,
        def: &EffectDefinition,
        mut active: Active,
    ) {
        let Active { serial, stacks, expires_at, next_period, .. } = active;
        let (is_watched, source) = (active.is_watched(def), active.spec.context.source);
        active.force = if is_watched { Standing::Undecided } else { Standing::InForce };
        let actor = &mut self.system.actors[id];
        actor.effects.insert(active, def);
        if is_watched {
            actor.unsettle(&mut self.system.work.unstable);
        } else {
            self.contribute(id, serial, stacks, def);
        }
        self.depend(Way::In, id, source, def);
        if let Some(at) = expires_at {
            self.schedule(Phase::Expiry, id, serial, at);
        }
        if let Some(at) = next_period {
            self.schedule(Phase::Period, id, serial, at);
        }
    }

    /// Keeps the source's list of those who would miss it.
    #[inline]
    pub(super) fn depend(
        &mut self,
        way: Way,
        target: ActorId,
        source: Option<ActorId>,
        def: &EffectDefinition,
    ) {
        if let Some(source) = source.filter(|&source| def.needs_source && source != target)
            && !self.is_predicting(target)
            && let Some(source) = self.system.actors.get_mut(source)
        {
            way.edit(&mut source.dependents, target);
        }
    }

    pub(super) fn set_force(&mut self, actor: ActorId, serial: Serial, force: Standing) {
        let Some(active) = self.system.actors[actor].effects.get_mut(serial) else { return };
        let (before, event) = (std::mem::replace(&mut active.force, force), active.event(actor));
        let (def, stacks) = (&self.catalog.effects()[active.spec.effect], active.stacks);
        match (before, force) {
            _ if before == force => return,
            (Standing::Suppressed, Standing::InForce) => {
                self.emit(ActorEvent::EffectResumed(event))
            }
            (_, Standing::Suppressed) => self.emit(ActorEvent::EffectSuppressed(event)),
            _ => {}
        }
        if force == Standing::InForce {
            self.contribute(actor, serial, stacks, def);
        } else if before == Standing::InForce {
            self.withdraw(actor, serial, def);
        }
    }

    #[inline]
    fn contribute(&mut self, actor: ActorId, serial: Serial, stacks: u32, def: &EffectDefinition) {
        self.add_modifiers(actor, serial, stacks, def);
        self.count_tags(actor, &def.grants_tags, 1);
        if !(def.grants_abilities.is_empty() && def.cues.is_empty()) {
            self.hand_on(Way::In, actor, serial, def);
        }
    }

    #[inline]
    pub(super) fn withdraw(&mut self, actor: ActorId, serial: Serial, def: &EffectDefinition) {
        self.remove_modifiers(actor, serial, def);
        self.count_tags(actor, &def.grants_tags, -1);
        if !(def.grants_abilities.is_empty() && def.cues.is_empty()) {
            self.hand_on(Way::Out, actor, serial, def);
        }
    }

    /// Gives an effect's abilities and starts its cues, or takes them back and stops them.
    #[inline(never)]
    fn hand_on(&mut self, way: Way, actor: ActorId, serial: Serial, def: &EffectDefinition) {
        let Some(active) = self.system.actors[actor].effects.get(serial) else { return };
        let terms = active.spec.terms();
        let phase = if way == Way::In {
            for &ability in &def.grants_abilities {
                let terms = terms.clone().for_ability_of(actor);
                self.give_spec(actor, ability, Holder::Effect(serial), terms);
            }
            CuePhase::Added
        } else {
            self.revoke_specs(actor, |spec| spec.holder == Holder::Effect(serial));
            CuePhase::Removed
        };
        for &cue in &def.cues {
            let (level, context) = (terms.level, terms.context.clone());
            self.emit(ActorEvent::Cue { actor, cue, phase, level, context });
        }
    }

    fn add_modifiers(&mut self, id: ActorId, serial: Serial, stacks: u32, def: &EffectDefinition) {
        for (index, modifier) in def.lasting_modifiers().iter().enumerate() {
            let is_live = !modifier.live_reads.is_empty();
            let value = match modifier.magnitude {
                Magnitude::Constant(value) => value,
                // What it reads may be out of date, so it gets its value in its turn.
                _ if is_live => 0.0,
                _ => self.lasting_value(id, serial, modifier),
            };
            let mut entry = Entry::new(modifier.op, value, Origin::Effect(serial, index as u32));
            (entry.channel, entry.priority) = (modifier.channel, modifier.priority);
            (entry.stacks, entry.is_live) = (stacks, is_live);
            self.adjust_cell(id, modifier.attribute, |cell| cell.insert(entry));
            if is_live {
                self.follow_reads(Way::In, id, serial, modifier);
            }
        }
    }

    #[inline(never)]
    fn lasting_value(&mut self, id: ActorId, serial: Serial, modifier: &Modifier) -> f64 {
        let actor = &self.system.actors[id];
        let Some(active) = actor.effects.get(serial) else { return f64::NAN };
        let inputs = Inputs::new(self.system, actor, &active.spec, Moment::Lasting);
        let value = inputs.lasting(&modifier.magnitude);
        if value.is_nan() {
            self.skip_modifier(active.event(id), modifier.attribute);
        }
        value
    }

    fn remove_modifiers(&mut self, id: ActorId, serial: Serial, def: &EffectDefinition) {
        for (index, modifier) in def.lasting_modifiers().iter().enumerate() {
            let origin = Origin::Effect(serial, index as u32);
            self.adjust_cell(id, modifier.attribute, |cell| cell.remove(origin));
            if !modifier.live_reads.is_empty() {
                self.follow_reads(Way::Out, id, serial, modifier);
            }
        }
    }

    /// Enters a live modifier as a reader of each attribute that it follows, or strikes it out.
    #[inline(never)]
    fn follow_reads(&mut self, way: Way, target: ActorId, serial: Serial, modifier: &Modifier) {
        let active = self.system.actors[target].effects.get(serial);
        let source = active.and_then(|active| active.spec.context.source).unwrap_or(target);
        let rank =
            self.catalog.attributes()[modifier.attribute].rank(Stage::Channel(modifier.channel));
        let reader = Node::new(rank, target);
        for read in &modifier.live_reads {
            let subject = if read.side == Side::Source { source } else { target };
            if (subject == target || !self.is_predicting(target))
                && let Some(subject) = self.system.actors.get_mut(subject)
            {
                way.edit(&mut subject.attributes.readers, (read.attribute, reader));
            }
        }
        if way == Way::In {
            self.outdate(reader);
        }
    }

    /// Changes an instance's spec or stacks in place. Its tags, abilities and cues stay.
    pub(crate) fn revise(&mut self, id: ActorId, serial: Serial, edit: impl FnOnce(&mut Active)) {
        let Some(active) = self.system.actors[id].effects.get(serial) else { return };
        let def = &self.catalog.effects()[active.spec.effect];
        let (in_force, old, old_source) =
            (active.force == Standing::InForce, active.stacks, active.spec.context.source);
        self.depend(Way::Out, id, old_source, def);
        if in_force {
            self.remove_modifiers(id, serial, def);
        }

        let actor = &mut self.system.actors[id];
        let Some(active) = actor.effects.get_mut(serial) else { return };
        edit(active);
        let (effect, new, terms) = (active.event(id), active.stacks, active.spec.terms());
        if active.is_watched(def) {
            actor.unsettle(&mut self.system.work.unstable);
        }

        self.depend(Way::In, id, terms.context.source, def);
        if in_force {
            self.add_modifiers(id, serial, new, def);
        }
        if !def.grants_abilities.is_empty() {
            let terms = terms.for_ability_of(id);
            self.system.actors[id]
                .abilities
                .set_terms(&terms, |spec| spec.holder == Holder::Effect(serial));
        }
        if new != old {
            self.emit(ActorEvent::StacksChanged { effect, old, new });
        }
    }
}
