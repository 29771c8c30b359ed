//! What an effect gives while it is in force: modifiers, tags, abilities and cues.
//!
//! Everything here is structure.

use thin_vec::ThinVec;

use super::{Active, Inputs, Moment, Seat, Standing};
use crate::ability::Holder;
use crate::attribute::Node;
use crate::catalog::{Magnitude, Modifier, Stage};
use crate::event::Events;
use crate::id::Serial;
use crate::step::Step;
use crate::{ActorEvent, ActorId, CuePhase, EffectDefinition, EffectEvent, Side};

/// Whether something is being set up or taken down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    In,
    Out,
}

impl Way {
    /// Adds an entry to a sorted list, or removes one.
    fn edit<T: Ord>(self, list: &mut ThinVec<T>, entry: T) {
        match (self, list.binary_search(&entry)) {
            (Self::In, Ok(at) | Err(at)) => list.insert(at, entry),
            (Self::Out, Ok(at)) => _ = list.remove(at),
            (Self::Out, Err(_)) => {}
        }
    }
}

impl Step<'_> {
    /// Puts a saved instance among the actor's effects, with its clocks as they are.
    pub(crate) fn insert_effect(&mut self, id: ActorId, def: &EffectDefinition, saved: Active) {
        let (seat, active) = self.system.actors[id].effects.take_seat(saved.serial, saved.grant);
        *active = saved;
        self.establish(id, seat, def, |_, _| ());
    }

    /// Takes in a new instance, whose seat has been filled.
    pub(crate) fn welcome_effect(&mut self, id: ActorId, seat: Seat, def: &EffectDefinition) {
        self.establish(id, seat, def, |events, event| {
            events.emit(ActorEvent::EffectApplied(event));
            events.emit(ActorEvent::EffectAdded(event));
        });
    }

    #[inline(always)]
    fn establish(
        &mut self,
        id: ActorId,
        seat: Seat,
        def: &EffectDefinition,
        announce: impl FnOnce(&mut Events, EffectEvent),
    ) {
        let actor = &mut self.system.actors[id];
        let active = &mut actor.effects[seat];
        announce(&mut self.system.events, active.event(id));
        let Active { serial, stacks, .. } = *active;
        let is_timed = active.expires_at.get().or(active.next_period.get()).is_some();
        if active.is_watched(def) {
            active.force = Standing::Undecided;
            self.watch(Way::In, id, serial, def);
        } else {
            active.force = Standing::InForce;
            let moves = &mut self.system.work.moves;
            let done = actor.attributes.add_alone(id, def, (serial, stacks), moves);
            if done < def.lasting_modifiers().len() || !def.gives_only_modifiers {
                self.contribute_from(done, id, serial, stacks, def);
            }
        }
        if def.needs_source {
            self.depend(Way::In, id, self.system.actors[id].effects[seat].spec.context.source, def);
        }
        if is_timed {
            self.start_clocks(id, seat, def);
        }
    }

    /// Keeps the actor's list of the effects that suppression must look at.
    #[cold]
    pub(super) fn watch(&mut self, way: Way, id: ActorId, serial: Serial, def: &EffectDefinition) {
        let actor = &mut self.system.actors[id];
        way.edit(&mut actor.effects.watched, (def.rank, serial));
        actor.unsettle(&mut self.system.work.unstable);
    }

    /// Keeps the source's list of those who would miss it.
    #[cold]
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
            self.contribute_from(0, actor, serial, stacks, def);
        } else if before == Standing::InForce {
            self.withdraw_from(0, actor, serial, def);
        }
    }

    /// Gives all that an effect gives, but for its modifiers before `first`.
    #[cold]
    fn contribute_from(
        &mut self,
        first: usize,
        actor: ActorId,
        serial: Serial,
        stacks: u32,
        def: &EffectDefinition,
    ) {
        self.add_modifiers(actor, serial, stacks, &def.lasting_modifiers()[first..]);
        self.hand_on(Way::In, actor, serial, def);
    }

    /// Takes back all that an effect gives, but for its modifiers before `first`.
    #[cold]
    pub(super) fn withdraw_from(
        &mut self,
        first: usize,
        actor: ActorId,
        serial: Serial,
        def: &EffectDefinition,
    ) {
        self.remove_modifiers(actor, serial, &def.lasting_modifiers()[first..]);
        self.hand_on(Way::Out, actor, serial, def);
    }

    /// Gives an effect's tags and abilities and starts its cues, or takes them back and stops them.
    #[inline]
    fn hand_on(&mut self, way: Way, actor: ActorId, serial: Serial, def: &EffectDefinition) {
        self.count_tags(actor, &def.grants_tags, if way == Way::In { 1 } else { -1 });
        if def.grants_abilities.is_empty() && def.cues.is_empty() {
            return;
        }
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

    fn add_modifiers(&mut self, id: ActorId, serial: Serial, stacks: u32, modifiers: &[Modifier]) {
        for modifier in modifiers {
            let mut entry = modifier.entry;
            entry.assign(serial, stacks);
            // What a live one reads may be out of date, so it gets its value in its turn.
            if !entry.is_live && !matches!(modifier.magnitude, Magnitude::Constant(_)) {
                entry.value = self.lasting_value(id, serial, modifier);
            }
            self.adjust_cell(id, modifier.attribute, |cell| cell.insert(entry));
            if entry.is_live {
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

    fn remove_modifiers(&mut self, id: ActorId, serial: Serial, modifiers: &[Modifier]) {
        for modifier in modifiers {
            let origin = modifier.entry.origin_in(serial);
            self.adjust_cell(id, modifier.attribute, |cell| cell.remove(origin));
            if modifier.entry.is_live {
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
            self.remove_modifiers(id, serial, def.lasting_modifiers());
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
            self.add_modifiers(id, serial, new, def.lasting_modifiers());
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
