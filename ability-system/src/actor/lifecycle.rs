//! From spawn to despawn.

use std::sync::Arc;

use super::{LooseTag, set_loose_tag};
use crate::ability::{Holder, Terms};
use crate::catalog::Needs;
use crate::effect::{LastValues, Removal};
use crate::step::Step;
use crate::{ActorEvent, ActorId, ArchetypeId, ability, attribute, effect, grant};

/// Gives a new actor all that its archetype has.
pub(crate) fn populate(step: &mut Step<'_>, actor: ActorId, archetype: ArchetypeId) {
    let def = &step.catalog.archetypes()[archetype];
    step.system.actors[actor].replication = def.replication;
    let name = step.catalog.archetypes().name(archetype).bytes();
    let kind = name.fold(0_u16, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    step.system.actors[actor].spawn_stamp =
        step.system.now + step.system.next_serial + u64::from(kind);
    step.host.spawned(step.system, actor, archetype);
    step.system.scratch.grants.host_changed = true;
    if def.has_ability_system {
        add_ability_system(step, actor, archetype);
    }
}

pub(crate) fn add_ability_system(step: &mut Step<'_>, actor: ActorId, archetype: ArchetypeId) {
    let archetype = &step.catalog.archetypes()[archetype];
    let state = &mut step.system.actors[actor];
    state.has_ability_system = true;
    state.replication = archetype.replication;
    step.system.scratch.grants.play_changed.push(actor);

    for &set in &archetype.sets {
        attribute::hold_set(step, actor, set, |held| held.innate = true);
    }
    for &(attribute, base) in &archetype.bases {
        attribute::put_base(step, actor, attribute, base);
    }
    attribute::clamp_bases(step, actor);
    for &tag in &archetype.tags {
        set_loose_tag(step, actor, LooseTag { tag, count: 1, replicated: false });
    }
    step.catch_up();
    for &effect in &archetype.effects {
        let mut spec = step.system.spec_on_terms(effect, &Terms::plain(actor));
        if let Err(error) = effect::apply(step, actor, &mut spec) {
            let effect = step.catalog.effects().name(effect);
            tracing::debug!(%actor, effect, %error, "an archetype's effect is refused");
        }
    }
    for &ability in &archetype.abilities {
        let older_passives = step.system.scratch.passives.len();
        ability::learn(step, actor, ability, Terms::plain(actor), None);
        ability::start_passives(step, older_passives);
    }
}

pub(crate) fn set_in_play(step: &mut Step<'_>, actor: ActorId, in_play: bool) {
    let state = &mut step.system.actors[actor];
    if state.in_play == in_play || state.last_values.is_some() {
        return;
    }
    state.in_play = in_play;
    step.system.scratch.grants.play_changed.push(actor);
    if in_play {
        attribute::recheck_maximums(step, actor);
    }
}

/// Effects on others must not see the actor lose its grants, so its values are copied first.
pub(crate) fn begin_despawn(step: &mut Step<'_>, actor: ActorId) {
    set_in_play(step, actor, false);
    let state = &mut step.system.actors[actor];
    state.last_values = Some(Arc::new(LastValues::of(state, step.catalog)));
    grant::reconcile(step);
    ability::cancel_runs(step, actor, |_, _| true);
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
    let changes = step.system.scratch.values.changes.iter_mut();
    changes.filter(|it| it.actor == actor).for_each(|it| it.new = it.old);
    step.system.actors.remove(actor);
    step.system.scratch.grants.play_changed.push(actor);
    step.emit(ActorEvent::Despawned { actor });
}
