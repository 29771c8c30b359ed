//! What an effect gives while it is in force: modifiers, tags, abilities and cues.
//!
//! Everything here is structure.

use super::{Active, Inputs, Moment, Standing};
use crate::ability::Holder;
use crate::attribute::{Entry, Node, Origin};
use crate::catalog::{Modifier, Stage};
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
    pub(crate) fn insert_effect(&mut self, id: ActorId, active: Active) {
        let def = &self.catalog.effects()[active.spec.effect];
        let Active { serial, expires_at, next_period, .. } = active;
        let (is_watched, source) = (active.is_watched(def), active.spec.context.source);
        let actor = &mut self.system.actors[id];
        actor.effects.insert(active, def);
        if is_watched {
            actor.unsettle(&mut self.system.work.unstable);
        } else {
            self.set_force(id, serial, Standing::InForce);
        }
        self.depend(Way::In, id, source, def);
        for (phase, at) in [(Phase::Expiry, expires_at), (Phase::Period, next_period)] {
            at.into_iter().for_each(|at| self.schedule(phase, id, serial, at));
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
        match (before, force) {
            _ if before == force => return,
            (Standing::Suppressed, Standing::InForce) => {
                self.emit(ActorEvent::EffectResumed(event))
            }
            (_, Standing::Suppressed) => self.emit(ActorEvent::EffectSuppressed(event)),
            _ => {}
        }
        if force == Standing::InForce {
            self.contribute(Way::In, actor, serial);
        } else if before == Standing::InForce {
            self.contribute(Way::Out, actor, serial);
        }
    }

    pub(super) fn contribute(&mut self, way: Way, actor: ActorId, serial: Serial) {
        let Some(active) = self.system.actors[actor].effects.get(serial) else { return };
        let def = &self.catalog.effects()[active.spec.effect];
        let hands_on = !(def.grants_abilities.is_empty() && def.cues.is_empty());
        let handed_on = hands_on.then(|| active.spec.terms());

        self.contribute_modifiers(way, actor, serial, def);
        self.count_tags(actor, &def.grants_tags, if way == Way::In { 1 } else { -1 });
        let Some(terms) = handed_on else { return };
        let phase = if way == Way::In {
            for &ability in &def.grants_abilities {
                self.give_spec(
                    actor,
                    ability,
                    Holder::Effect(serial),
                    terms.clone().for_ability_of(actor),
                );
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

    fn contribute_modifiers(
        &mut self,
        way: Way,
        id: ActorId,
        serial: Serial,
        def: &EffectDefinition,
    ) {
        for (index, modifier) in def.lasting_modifiers().iter().enumerate() {
            let origin = Origin::Effect(serial, index as u32);
            match way {
                Way::In => self.add_entry(id, serial, modifier, origin),
                Way::Out => self.remove_entry(id, modifier.attribute, origin),
            }
            if !modifier.live_reads.is_empty() {
                self.follow_reads(way, id, serial, modifier);
            }
        }
    }

    fn add_entry(&mut self, id: ActorId, serial: Serial, modifier: &Modifier, origin: Origin) {
        let actor = &self.system.actors[id];
        let Some(active) = actor.effects.get(serial) else { return };
        let is_live = !modifier.live_reads.is_empty();
        // What a live modifier reads may be out of date, so it gets its value in its turn.
        let value = match is_live {
            true => 0.0,
            false => Inputs::new(self.system, actor, &active.spec, Moment::Lasting)
                .lasting(&modifier.magnitude),
        };
        let Modifier { attribute, op, channel, priority, .. } = *modifier;
        let entry = Entry { channel, op, priority, value, stacks: active.stacks, is_live, origin };
        if value.is_nan() {
            self.skip_modifier(active.event(id), attribute);
        }
        self.edit_cell(id, attribute, |cell| cell.insert(entry));
    }

    pub(crate) fn remove_entry(
        &mut self,
        actor: ActorId,
        attribute: crate::AttributeId,
        origin: Origin,
    ) {
        self.edit_cell(actor, attribute, |cell| {
            if let Some(at) = cell.entries.iter().rposition(|entry| entry.origin == origin) {
                cell.entries.remove(at);
            }
        });
    }

    /// Enters a live modifier as a reader of each attribute that it follows, or strikes it out.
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
                way.edit(
                    &mut subject.attributes.entry(read.attribute, self.catalog).readers,
                    reader,
                );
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
            self.contribute_modifiers(Way::Out, id, serial, def);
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
            self.contribute_modifiers(Way::In, id, serial, def);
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
