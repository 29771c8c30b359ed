//! What an effect gives while it is in force: modifiers, tags, abilities and cues.
//!
//! Everything here only edits. The step works out what follows.

use super::execute::raise_lasting_cue;
use super::lists::{Listing, list, reachable};
use super::{Active, EffectKey, Inputs, Instance, Moment, Status, Way, skip_modifier};
use crate::ability::{self, Holder};
use crate::actor::Actor;
use crate::attribute::{self, Entry, Following, Node};
use crate::catalog::{Lasting, Modifier, Needs, Stage};
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use crate::timer::{Phase, Timer};
use crate::{ActorEvent, ActorId, ActorView, CuePhase, EffectDefinition, Side, actor, grant};

/// Puts a saved instance among the actor's effects, with its clocks as they are.
pub(crate) fn insert(step: &mut Step<'_>, id: ActorId, def: &EffectDefinition, active: Active) {
    let stored = step.system.actors[id].effects.insert(|| active);
    let entering = Entering::of(stored, def);
    enter(step, id, def, entering);
}

/// What it takes to set an instance going, once that has been stored and has its clocks.
pub(crate) struct Entering {
    key: EffectKey,
    serial: Serial,
    stacks: u32,
    is_watched: bool,
    deadlines: [Option<Nanos>; 2],
}

impl Entering {
    #[inline(always)]
    pub(crate) fn of((key, active): (EffectKey, &mut Active), def: &EffectDefinition) -> Self {
        let Active { serial, stacks, expires_at, next_period, .. } = *active;
        let is_watched = active.is_watched(def);
        active.status = if is_watched { Status::Undecided } else { Status::InForce };
        Self { key, serial, stacks, is_watched, deadlines: [expires_at, next_period] }
    }
}

/// Sets an instance going.
#[inline(always)]
pub(crate) fn enter(step: &mut Step<'_>, id: ActorId, def: &EffectDefinition, entering: Entering) {
    let Entering { key, serial, stacks, is_watched, deadlines: [expiry, period] } = entering;
    if def.is_listed()
        && let Some(active) = step.system.actors[id].effects.at(key)
    {
        list(step, Way::In, id, active.listing(def), def);
    }
    if is_watched {
        watch(step, Way::In, id, serial, def);
    } else {
        give(step, (serial, id), stacks, def);
    }
    let timer = Timer { serial, actor: id.index(), effect: key };
    if let Some(at) = expiry {
        step.system.set_timer(Phase::Expiry, timer, at);
    }
    if let Some(at) = period {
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
    way.edit(&mut step.system.actors[id].effects.watched, (def.rank, serial));
    judge_again(step, id, def);
}

/// Has suppression look at an actor on which an instance has come, gone or changed. Even one that
/// stays suppressed could be in force in a state that the host imagines.
fn judge_again(step: &mut Step<'_>, id: ActorId, def: &EffectDefinition) {
    step.system.actors[id].judge_again(&mut step.system.scratch.todo.unjudged);
    if def.feeds_host {
        grant::reopen(step, id);
    }
}

/// Suppresses an effect, or puts it in force. `status` must differ from the one that it has.
pub(super) fn set_status(step: &mut Step<'_>, actor: ActorId, serial: Serial, status: Status) {
    let Some(active) = step.system.actors[actor].effects.get_mut(serial) else { return };
    let (before, event) = (std::mem::replace(&mut active.status, status), active.event(actor));
    let (def, stacks) = (&step.catalog.effects()[active.spec.effect], active.stacks);
    let (key, source) = (step.system.actors[actor].effects.key(serial), event.source);
    match (before, status) {
        (Status::Suppressed, _) => step.emit(ActorEvent::EffectResumed(event)),
        (_, Status::Suppressed) => step.emit(ActorEvent::EffectSuppressed(event)),
        _ => {}
    }
    if status == Status::InForce {
        give(step, (serial, actor), stacks, def);
    } else if let (Status::InForce, Some(key)) = (before, key) {
        take_back(step, (serial, actor), (key, stacks, source), def);
    }
}

#[inline(always)]
fn give(step: &mut Step<'_>, instance @ (_, actor): Instance, stacks: u32, def: &EffectDefinition) {
    add_modifiers(step, instance, stacks, def);
    if def.needs.contains(Needs::EXTRAS) {
        actor::count_tags(step, actor, def.tags_at(stacks), 1);
        if !(def.grants_abilities.is_empty() && def.cues.is_empty()) {
            give_abilities_and_cues(step, instance, def);
        }
    }
}

fn give_abilities_and_cues(step: &mut Step<'_>, (serial, actor): Instance, def: &EffectDefinition) {
    let Some(spec) = step.system.actors[actor].effects.get(serial).map(|it| it.spec.clone()) else {
        return;
    };
    for &ability in &def.grants_abilities {
        let terms = spec.terms().for_ability_of(actor);
        ability::give_spec(step, actor, ability, Holder::Effect(serial), terms);
    }
    def.cues.iter().for_each(|&cue| raise_lasting_cue(step, actor, cue, CuePhase::Added, &spec));
}

/// The instance need not be listed any more, so this is given its key, its stacks and its source.
#[inline(always)]
pub(super) fn take_back(
    step: &mut Step<'_>,
    instance @ (_, actor): Instance,
    (key, stacks, source): (EffectKey, u32, ActorId),
    def: &EffectDefinition,
) {
    remove_modifiers(step, instance, Some(source), def);
    if def.needs.contains(Needs::EXTRAS) {
        actor::count_tags(step, actor, def.tags_at(stacks), -1);
        if !(def.grants_abilities.is_empty() && def.cues.is_empty()) {
            take_back_abilities_and_cues(step, instance, key, def);
        }
    }
}

fn take_back_abilities_and_cues(
    step: &mut Step<'_>,
    (serial, actor): Instance,
    key: EffectKey,
    def: &EffectDefinition,
) {
    let Some(spec) = step.system.actors[actor].effects.at(key).map(|it| it.spec.clone()) else {
        return;
    };
    let most = (0, def.grants_abilities.len());
    ability::revoke_first_specs(step, actor, most, |spec| spec.holder == Holder::Effect(serial));
    def.cues.iter().for_each(|&cue| raise_lasting_cue(step, actor, cue, CuePhase::Removed, &spec));
}

#[inline(always)]
fn add_modifiers(step: &mut Step<'_>, (serial, id): Instance, stacks: u32, def: &EffectDefinition) {
    if !def.tagged_modifiers.is_empty() {
        Way::In.edit(&mut step.system.actors[id].attributes.tagged, serial);
    }
    for (index, Lasting { attribute, is_constant, entry }) in def.lasting.iter().enumerate() {
        let own = || Entry { stacks: stacks.into(), origin: entry.origin.of(serial), ..*entry };
        if *is_constant {
            attribute::add_entry(step, id, *attribute, own);
        } else {
            add_worked_out(step, (serial, id), &def.modifiers[index], own());
        }
    }
}

#[inline(never)]
fn add_worked_out(
    step: &mut Step<'_>,
    (serial, id): Instance,
    modifier: &Modifier,
    mut entry: Entry,
) {
    // What a live modifier reads may be out of date, so it gets its value in its turn.
    match &mut entry.following {
        Following::Nothing => entry.value = lasting_value(step, (serial, id), modifier),
        Following::Actor(_) => {}
        Following::Effect(place) => *place = step.system.actors[id].effects.place_of(serial),
    }
    attribute::add_entry(step, id, modifier.attribute, || entry);
    if entry.following != Following::Nothing {
        let active = step.system.actors[id].effects.get(serial);
        follow_reads(step, Way::In, id, active.and_then(|it| it.spec.context.source), modifier);
    }
}

fn lasting_value(step: &mut Step<'_>, (serial, id): Instance, modifier: &Modifier) -> f64 {
    let actor = &step.system.actors[id];
    let Some(active) = actor.effects.get(serial) else { return f64::NAN };
    let value =
        Inputs::new(step.system, actor, &active.spec, Moment::Lasting).lasting(&modifier.magnitude);
    if value.is_nan() {
        skip_modifier(step, active.event(id), modifier.attribute);
    }
    value
}

#[inline(always)]
fn remove_modifiers(
    step: &mut Step<'_>,
    (serial, id): Instance,
    source: Option<ActorId>,
    def: &EffectDefinition,
) {
    if !def.tagged_modifiers.is_empty() {
        Way::Out.edit(&mut step.system.actors[id].attributes.tagged, serial);
    }
    for (index, Lasting { attribute, entry, .. }) in def.lasting.iter().enumerate() {
        attribute::remove_entry(step, id, *attribute, entry.origin.of(serial));
        if entry.following != Following::Nothing {
            follow_reads(step, Way::Out, id, source, &def.modifiers[index]);
        }
    }
}

/// Lets `look` see the actor as it would be without one instance's modifiers.
pub(super) fn without_modifiers(
    step: &mut Step<'_>,
    id: ActorId,
    active: &Active,
    look: impl FnOnce(ActorView<'_>),
) {
    let def = &step.catalog.effects()[active.spec.effect];
    step.system.actors.touch(id);
    remove_modifiers(step, (active.serial, id), active.spec.context.source, def);
    attribute::evaluate(step);
    look(step.view(id));
    add_modifiers(step, (active.serial, id), active.stacks, def);
    attribute::evaluate(step);
}

/// Enters a live modifier as a reader of each attribute that it follows, or strikes it out.
fn follow_reads(
    step: &mut Step<'_>,
    way: Way,
    target: ActorId,
    source: Option<ActorId>,
    modifier: &Modifier,
) {
    let source = source.unwrap_or(target);
    let rank = step.catalog.attributes()[modifier.attribute].rank(Stage::Channel(modifier.channel));
    let reader = Node::new(rank, target);
    for read in &modifier.live_reads {
        let subject = if read.side == Side::Source { source } else { target };
        if let Some(subject) = reachable(step, target, Some(subject)) {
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
    if let Some(key) = step.system.actors[id].effects.key(serial) {
        revise_at(step, id, key, edit);
    }
}

/// The same for the instance at a key.
#[inline(always)]
pub(super) fn revise_at(
    step: &mut Step<'_>,
    id: ActorId,
    key: EffectKey,
    edit: impl FnOnce(&mut Active),
) {
    let Some(active) = step.system.actors[id].effects.at_mut(key) else { return };
    let def = &step.catalog.effects()[active.spec.effect];
    let old = (active.listing(def), active.stacks);
    edit(active);
    replace(step, (id, key), def, old);
}

#[inline]
fn replace(
    step: &mut Step<'_>,
    (id, key): (ActorId, EffectKey),
    def: &EffectDefinition,
    (old, had): (Listing, u32),
) {
    let serial = old.serial;
    let Some(active) = step.system.actors[id].effects.at(key) else { return };
    let (new, stacks, effect) = (active.listing(def), active.stacks, active.event(id));
    let (is_in_force, is_watched) = (active.status == Status::InForce, active.is_watched(def));
    if def.is_listed() {
        list(step, Way::Out, id, old, def);
        list(step, Way::In, id, new, def);
    }
    if is_in_force {
        if !def.lasting.is_empty() {
            remove_modifiers(step, (serial, id), old.source, def);
            add_modifiers(step, (serial, id), stacks, def);
        }
        if def.charges > 0 {
            actor::count_tags(step, id, def.tags_at(stacks), 1);
            actor::count_tags(step, id, def.tags_at(had), -1);
        }
    }
    if is_watched {
        judge_again(step, id, def);
    }
    if !def.grants_abilities.is_empty()
        && let Actor { effects, abilities, .. } = &mut step.system.actors[id]
        && let Some(active) = effects.at(key)
    {
        let terms = active.spec.terms().for_ability_of(id);
        abilities.set_terms(&terms, |spec| spec.holder == Holder::Effect(serial));
    }
    if stacks != had {
        step.emit(ActorEvent::StacksChanged { effect, old: had, new: stacks });
    }
}
