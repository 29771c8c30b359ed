//! From spawn to despawn.

use std::sync::Arc;

use super::heritage;
use crate::ability::Holder;
use crate::catalog::Needs;
use crate::effect::{LastValues, Removal};
use crate::host::Stocking;
use crate::step::Step;
use crate::{ActorEvent, ActorId, ArchetypeId, ability, attribute, effect, grant};

/// Gives a new actor all that its archetype has.
pub(crate) fn populate(step: &mut Step<'_>, actor: ActorId, archetype: ArchetypeId) {
    let def = &step.catalog.archetypes()[archetype];
    step.system.actors[actor].replication = def.replication;
    step.system.actors[actor].heritage = Some(Arc::clone(&def.heritage));
    let name = step.catalog.archetypes().name(archetype).bytes();
    let kind = name.fold(0_u16, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    step.system.actors[actor].spawn_stamp =
        step.system.now + step.system.next_serial + u64::from(kind);
    step.host.spawned(step.system, actor, archetype);
    step.system.scratch.todo.grants.host_changed = true;
    if def.has_ability_system {
        give_attributes(step, actor, archetype);
    }
    for round in [Stocking::Fixed, Stocking::Provided] {
        let mut random = step.system.random.clone();
        if step.host.stock(step.system, (actor, archetype), round, &mut random) {
            step.system.random = random;
            grant::reconcile(step);
        }
    }
    if def.has_ability_system {
        give_the_rest(step, actor, archetype);
    }
}

pub(crate) fn add_ability_system(step: &mut Step<'_>, actor: ActorId, archetype: ArchetypeId) {
    give_attributes(step, actor, archetype);
    give_the_rest(step, actor, archetype);
}

fn give_attributes(step: &mut Step<'_>, actor: ActorId, archetype: ArchetypeId) {
    let archetype = &step.catalog.archetypes()[archetype];
    let state = &mut step.system.actors[actor];
    state.has_ability_system = true;
    state.replication = archetype.replication;
    step.system.scratch.todo.grants.play_changed.push(actor);

    let sets = archetype.gifts.sets.iter().map(|&set| &step.catalog.attribute_sets()[set]);
    state.attributes.make_room_for(sets.flat_map(|set| &set.attributes).copied(), step.catalog);
    for &set in &archetype.gifts.sets {
        attribute::hold_set(step, actor, set, |held| held.innate = true);
    }
    for &(attribute, base) in &archetype.bases {
        attribute::put_base(step, actor, attribute, base);
    }
    attribute::evaluate(step);
}

fn give_the_rest(step: &mut Step<'_>, actor: ActorId, archetype: ArchetypeId) {
    attribute::clamp_bases(step, actor);
    heritage::give(step, actor, &step.catalog.archetypes()[archetype].gifts);
    step.system.withhold_death_event(actor);
}

pub(crate) fn set_in_play(step: &mut Step<'_>, actor: ActorId, in_play: bool) {
    let state = &mut step.system.actors[actor];
    if state.in_play == in_play || state.last_values.is_some() {
        return;
    }
    state.in_play = in_play;
    step.system.scratch.todo.grants.play_changed.push(actor);
    if in_play {
        attribute::recheck_maximums(step, actor);
    }
}

/// Effects on others must not see the actor lose its grants, so its values are copied first.
pub(crate) fn begin_despawn(step: &mut Step<'_>, actor: ActorId) {
    set_in_play(step, actor, false);
    let state = &mut step.system.actors[actor];
    state.last_values = Some(Arc::new(LastValues::of(state, step.catalog)));
    keep_tagged_reads(step, actor);
    grant::reconcile(step);
    ability::cancel_runs(step, actor, |_, _| true);
    for (_, (serial, target)) in step.system.actors[actor].tied.clone() {
        if target != actor && step.system.actors.get(target).is_some() {
            effect::remove(step, target, serial, Removal::Removed);
        }
    }
}

/// What a tagged read gives depends on the effect that reads, so each keeps its own last values.
fn keep_tagged_reads(step: &mut Step<'_>, source: ActorId) {
    if !step.catalog.0.reads_with_tags {
        return;
    }
    let mut dependents = step.system.actors[source].dependents.clone();
    dependents.dedup();
    for target in dependents {
        let (system, from) = (&*step.system, &step.system.actors[source]);
        let Some(dependent) = system.actors.get(target) else { continue };
        let own = dependent.effects.iter().filter(|it| it.spec.context.source == Some(source));
        let reads = Vec::from_iter(own.map(|it| (it.serial, system.last_tagged(&it.spec, from))));
        for (serial, reads) in reads.into_iter().filter(|it| !it.1.is_empty()) {
            if let Some(active) = step.system.actors[target].effects.get_mut(serial) {
                active.spec.captured_mut().last_tagged = reads;
            }
        }
    }
}

pub(crate) fn complete_despawn(step: &mut Step<'_>, actor: ActorId) {
    step.system.actors[actor].abilities.runs.clear();
    let serials = Vec::from_iter(step.system.actors[actor].effects.iter().map(|it| it.serial));
    for serial in serials.into_iter().rev() {
        effect::remove(step, actor, serial, Removal::WithItsActor);
    }
    ability::revoke_specs(step, actor, |spec| !matches!(spec.holder, Holder::Effect(_)));

    let state = &mut step.system.actors[actor];
    let (last_values, mut dependents) =
        (state.last_values.take(), std::mem::take(&mut state.dependents));
    dependents.dedup();
    for dependent in dependents {
        let Some(dependent) = step.system.actors.get_mut(dependent) else { continue };
        for active in dependent.effects.iter_mut() {
            let needs_source =
                step.catalog.effects()[active.spec.effect].needs.contains(Needs::SOURCE);
            if needs_source && active.spec.context.source == Some(actor) {
                active.spec.captured_mut().last_values.clone_from(&last_values);
            }
        }
    }
    // The step's report leaves out an actor that is gone.
    step.system.scratch.values.changes.leave_out(actor);
    step.system.actors.remove(actor);
    step.system.scratch.todo.grants.play_changed.push(actor);
    step.emit(ActorEvent::Despawned { actor });
}
