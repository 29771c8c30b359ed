//! What an effect gives while it is in force: modifiers, tags, abilities and cues.
//!
//! Everything here only edits. The step works out what follows.

use thin_vec::ThinVec;

use super::execute::raise_cue;
use super::{Active, Inputs, Moment, Status, skip_modifier};
use crate::ability::{self, Holder};
use crate::attribute::{self, Entry, Node, Origin};
use crate::catalog::{Magnitude, Modifier, Needs, Stage};
use crate::id::Serial;
use crate::role::Duty;
use crate::step::Step;
use crate::timer::{Phase, Timer};
use crate::{ActorEvent, ActorId, CuePhase, EffectDefinition, Side, actor};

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

/// Puts a new or a saved instance among the actor's effects, with its clocks as they are.
#[inline(always)]
pub(crate) fn insert(step: &mut Step<'_>, id: ActorId, def: &EffectDefinition, mut active: Active) {
    let Active { serial, expires_at, next_period, .. } = active;
    let is_watched = active.is_watched(def);
    if is_watched {
        watch(step, Way::In, id, serial, def);
    } else {
        give(step, id, &active, def);
    }
    depend_on_source(step, Way::In, id, active.spec.context.source, def);
    active.status = if is_watched { Status::Undecided } else { Status::InForce };
    let effect = step.system.actors[id].effects.insert(active);
    let timer = Timer { serial, actor: id.index(), effect };
    if let Some(at) = expires_at {
        step.system.set_timer(Phase::Expiry, timer, at);
    }
    if let Some(at) = next_period {
        step.system.set_timer(Phase::Period, timer, at);
    }
}

/// Keeps the actor's list of the effects that suppression must judge.
pub(super) fn watch(
    step: &mut Step<'_>,
    way: Way,
    id: ActorId,
    serial: Serial,
    def: &EffectDefinition,
) {
    let actor = &mut step.system.actors[id];
    way.edit(&mut actor.effects.watched, (def.rank, serial));
    actor.judge_again(&mut step.system.scratch.unjudged);
}

/// Keeps the source's list of the actors that will need its values if it is despawned.
#[inline(always)]
pub(super) fn depend_on_source(
    step: &mut Step<'_>,
    way: Way,
    target: ActorId,
    source: Option<ActorId>,
    def: &EffectDefinition,
) {
    if def.needs.contains(Needs::SOURCE)
        && let Some(source) = source.filter(|&source| source != target)
        && step.system.actors[target].role.does(Duty::FollowOthers)
        && let Some(source) = step.system.actors.get_mut(source)
    {
        way.edit(&mut source.dependents, target);
    }
}

/// Suppresses an effect, or puts it in force. `status` must differ from the one that it has.
pub(super) fn set_status(step: &mut Step<'_>, actor: ActorId, serial: Serial, status: Status) {
    let Some(active) = step.system.actors[actor].effects.get_mut(serial) else { return };
    let (before, event) = (std::mem::replace(&mut active.status, status), active.event(actor));
    let (def, active) = (&step.catalog.effects()[active.spec.effect], active.clone());
    match (before, status) {
        (Status::Suppressed, _) => step.emit(ActorEvent::EffectResumed(event)),
        (_, Status::Suppressed) => step.emit(ActorEvent::EffectSuppressed(event)),
        _ => {}
    }
    if status == Status::InForce {
        give(step, actor, &active, def);
    } else if before == Status::InForce {
        take_back(step, actor, &active, def);
    }
}

#[inline(always)]
fn give(step: &mut Step<'_>, actor: ActorId, active: &Active, def: &EffectDefinition) {
    add_modifiers(step, actor, active, def);
    actor::count_tags(step, actor, &def.grants_tags, 1);
    for &ability in &def.grants_abilities {
        let terms = active.spec.terms().for_ability_of(actor);
        ability::give_spec(step, actor, ability, Holder::Effect(active.serial), terms);
    }
    def.cues.iter().for_each(|&cue| raise_cue(step, actor, cue, CuePhase::Added, &active.spec));
}

#[inline(always)]
pub(super) fn take_back(
    step: &mut Step<'_>,
    actor: ActorId,
    active: &Active,
    def: &EffectDefinition,
) {
    remove_modifiers(step, actor, active, def);
    actor::count_tags(step, actor, &def.grants_tags, -1);
    if !def.grants_abilities.is_empty() {
        ability::revoke_specs(step, actor, |spec| spec.holder == Holder::Effect(active.serial));
    }
    def.cues.iter().for_each(|&cue| raise_cue(step, actor, cue, CuePhase::Removed, &active.spec));
}

#[inline(always)]
fn add_modifiers(step: &mut Step<'_>, id: ActorId, active: &Active, def: &EffectDefinition) {
    for (modifier, index) in def.lasting_modifiers().iter().zip(0..) {
        let &Modifier { attribute, op, channel, priority, .. } = modifier;
        let is_live = !modifier.live_reads.is_empty();
        let value = match modifier.magnitude {
            Magnitude::Constant(value) => value,
            // What a live modifier reads may be out of date, so it gets its value in its turn.
            _ if is_live => 0.0,
            _ => lasting_value(step, id, active, modifier),
        };
        let (stacks, origin) = (active.stacks, Origin::Effect(active.serial, index));
        let entry = Entry { channel, op, priority, value, stacks, is_live, origin };
        attribute::adjust_cell(step, id, attribute, |cell| cell.insert(entry));
        if is_live {
            follow_reads(step, Way::In, id, active, modifier);
        }
    }
}

fn lasting_value(step: &mut Step<'_>, id: ActorId, active: &Active, modifier: &Modifier) -> f64 {
    let inputs = Inputs::new(step.system, &step.system.actors[id], &active.spec, Moment::Lasting);
    let value = inputs.lasting(&modifier.magnitude);
    if value.is_nan() {
        skip_modifier(step, active.event(id), modifier.attribute);
    }
    value
}

#[inline(always)]
fn remove_modifiers(step: &mut Step<'_>, id: ActorId, active: &Active, def: &EffectDefinition) {
    for (modifier, index) in def.lasting_modifiers().iter().zip(0..) {
        let origin = Origin::Effect(active.serial, index);
        attribute::adjust_cell(step, id, modifier.attribute, |cell| cell.remove(origin));
        if !modifier.live_reads.is_empty() {
            follow_reads(step, Way::Out, id, active, modifier);
        }
    }
}

/// Enters a live modifier as a reader of each attribute that it follows, or strikes it out.
fn follow_reads(
    step: &mut Step<'_>,
    way: Way,
    target: ActorId,
    active: &Active,
    modifier: &Modifier,
) {
    let source = active.spec.context.source.unwrap_or(target);
    let rank = step.catalog.attributes()[modifier.attribute].rank(Stage::Channel(modifier.channel));
    let reader = Node::new(rank, target);
    for read in &modifier.live_reads {
        let subject = if read.side == Side::Source { source } else { target };
        if (subject == target || step.system.actors[target].role.does(Duty::FollowOthers))
            && let Some(subject) = step.system.actors.get_mut(subject)
        {
            way.edit(&mut subject.attributes.readers, (read.attribute, reader));
        }
    }
    if way == Way::In {
        attribute::outdate(step, reader);
    }
}

/// Changes an instance's spec or stacks in place. Its tags, abilities and cues stay.
pub(crate) fn revise(
    step: &mut Step<'_>,
    id: ActorId,
    serial: Serial,
    edit: impl FnOnce(&mut Active),
) {
    let Some(active) = step.system.actors[id].effects.get_mut(serial) else { return };
    let old = active.clone();
    edit(active);
    replace(step, id, &old);
}

fn replace(step: &mut Step<'_>, id: ActorId, old: &Active) {
    let Some(new) = step.system.actors[id].effects.get(old.serial).cloned() else { return };
    let def = &step.catalog.effects()[new.spec.effect];
    depend_on_source(step, Way::Out, id, old.spec.context.source, def);
    depend_on_source(step, Way::In, id, new.spec.context.source, def);
    if new.status == Status::InForce {
        remove_modifiers(step, id, old, def);
        add_modifiers(step, id, &new, def);
    }
    let actor = &mut step.system.actors[id];
    if new.is_watched(def) {
        actor.judge_again(&mut step.system.scratch.unjudged);
    }
    if !def.grants_abilities.is_empty() {
        let terms = new.spec.terms().for_ability_of(id);
        actor.abilities.set_terms(&terms, |spec| spec.holder == Holder::Effect(new.serial));
    }
    if new.stacks != old.stacks {
        let effect = new.event(id);
        step.emit(ActorEvent::StacksChanged { effect, old: old.stacks, new: new.stacks });
    }
}
