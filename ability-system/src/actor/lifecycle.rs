//! From spawn to despawn.

use std::sync::Arc;

use super::LooseTag;
use crate::ability::{Holder, Terms};
use crate::effect::{Departure, Remains};
use crate::step::Step;
use crate::{ActorEvent, ActorId, ArchetypeId};

impl Step<'_> {
    pub(crate) fn populate(&mut self, actor: ActorId, archetype: ArchetypeId) {
        let def = &self.catalog.archetypes()[archetype];
        self.system.actors[actor].replication = def.replication;
        let name = self.catalog.archetypes().name(archetype).bytes();
        let kind = name.fold(0_u16, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        self.system.actors[actor].spawn_stamp =
            self.system.now + self.system.next_serial + u64::from(kind);
        self.host.spawned(self.system, actor, archetype);
        self.system.work.host_changed = true;
        if def.has_ability_system {
            self.add_ability_system(actor, archetype);
        }
    }

    pub(crate) fn add_ability_system(&mut self, actor: ActorId, archetype: ArchetypeId) {
        let archetype = &self.catalog.archetypes()[archetype];
        let state = &mut self.system.actors[actor];
        state.has_ability_system = true;
        state.replication = archetype.replication;
        self.system.work.play_changed.push(actor);

        for &set in &archetype.sets {
            self.hold_set(actor, set, |held| held.innate = true);
        }
        for &(attribute, base) in &archetype.bases {
            self.put_base(actor, attribute, base);
        }
        self.clamp_bases(actor);
        for &tag in &archetype.tags {
            self.set_loose_tag(actor, LooseTag { tag, count: 1, replicated: false });
        }
        self.settle();
        for &effect in &archetype.effects {
            let mut spec = self.system.spec_on_terms(effect, &Terms::plain(actor));
            if let Err(error) = self.apply(actor, &mut spec) {
                let effect = self.catalog.effects().name(effect);
                tracing::debug!(%actor, effect, %error, "an archetype's effect is refused");
            }
        }
        for &ability in &archetype.abilities {
            let mark = self.fresh_mark();
            self.learn(actor, ability, Terms::plain(actor), None);
            self.start_fresh(mark);
        }
    }

    pub(crate) fn set_in_play(&mut self, actor: ActorId, in_play: bool) {
        let state = &mut self.system.actors[actor];
        if state.in_play == in_play || state.remains.is_some() {
            return;
        }
        state.in_play = in_play;
        self.system.work.play_changed.push(actor);
        if in_play {
            self.recheck_maximums(actor);
        }
    }

    /// Others must not see the actor lose its grants, so its values are put by first.
    pub(crate) fn begin_departure(&mut self, actor: ActorId) {
        self.set_in_play(actor, false);
        let state = &mut self.system.actors[actor];
        state.remains = Some(Arc::new(Remains::of(state, self.catalog)));
        self.reconcile();
        self.cancel_runs(actor, |_, _| true);
    }

    pub(crate) fn complete_departure(&mut self, actor: ActorId) {
        self.system.actors[actor].abilities.runs.clear();
        while let Some(seat) = self.system.actors[actor].effects.newest() {
            self.unseat(actor, seat, Departure::WithItsActor);
        }
        self.revoke_specs(actor, |spec| !matches!(spec.holder, Holder::Effect(_)));

        let state = &mut self.system.actors[actor];
        let (remains, mut dependents) =
            (state.remains.take(), std::mem::take(&mut state.dependents));
        dependents.dedup();
        for dependent in dependents {
            let Some(dependent) = self.system.actors.get_mut(dependent) else { continue };
            dependent.effects.for_each_mut(|active| {
                let needs_source = self.catalog.effects()[active.spec.effect].needs_source;
                if needs_source && active.spec.context.source == Some(actor) {
                    active.spec.captured_mut().remains.clone_from(&remains);
                }
            });
        }
        self.forget_moves(actor);
        self.system.actors.remove(actor);
        self.system.work.play_changed.push(actor);
        self.emit(ActorEvent::Despawned { actor });
    }
}
