//! Effects that end with their cause.

use std::mem::discriminant;

use smallvec::SmallVec;

use super::{EffectSpec, Instance, Removal, remove};
use crate::ability::Holder;
use crate::id::Serial;
use crate::step::Step;
use crate::{AbilityId, AbilitySystem, ActorId, EffectDefinition, EndsWith, SourceObject};

/// The activation that applied an effect, or the first of its chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Activator {
    pub(crate) actor: ActorId,
    pub(crate) ability: AbilityId,
    pub(crate) run: Serial,
    pub(crate) spec: Serial,
    pub(crate) holder: Holder,
}

impl Activator {
    /// Stands for a run or a spec that is not there.
    pub(crate) const NONE: Serial = 0;
}

/// What of an actor an effect ends with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Anchor {
    Actor,
    Run(Serial),
    Spec(Serial),
}

impl EffectSpec {
    /// What it ends with, and on which actor that is.
    #[inline(always)]
    pub(crate) fn anchor(&self, def: &EffectDefinition) -> Option<(ActorId, Anchor)> {
        Some(match (def.ends_with?, self.activator()) {
            (EndsWith::Activation, Some(it)) => (it.actor, Anchor::Run(it.run)),
            (EndsWith::Grant, Some(it)) => (it.actor, Anchor::Spec(it.spec)),
            _ => (self.context.source?, Anchor::Actor),
        })
    }
}

impl AbilitySystem {
    /// A restore gives specs new ages. If the spec that applied an effect is gone, this is the
    /// activator with the spec that the same item, or the same kind of holder, gives in its place.
    pub(crate) fn heir_of(&self, spec: &EffectSpec) -> Option<Activator> {
        let old = spec.activator()?;
        let specs = self.actors.get(old.actor)?.abilities.specs.iter().filter(|it| {
            (it.ability, discriminant(&it.holder)) == (old.ability, discriminant(&old.holder))
                && SourceObject::same(
                    it.terms.context.source_object(),
                    spec.context.source_object(),
                )
        });
        let heir = specs.min_by_key(|it| (it.serial != old.spec, it.holder != old.holder))?;
        Some(Activator { spec: heir.serial, holder: heir.holder, ..old })
    }

    /// Whether an effect ends with something that is over.
    pub(crate) fn has_lost_anchor(&self, spec: &EffectSpec) -> bool {
        let Some((actor, anchor)) = spec.anchor(&self.catalog.effects()[spec.effect]) else {
            return false;
        };
        // In another realm, the same age may be that of another ability.
        let ability = spec.activator().map(|it| it.ability);
        self.actors.get(actor).is_none_or(|actor| match anchor {
            _ if actor.last_values.is_some() => true,
            Anchor::Actor => false,
            Anchor::Run(run) => actor.abilities.running(run).map(|it| it.ability) != ability,
            Anchor::Spec(spec) => actor.abilities.spec(spec).map(|it| it.ability) != ability,
        })
    }
}

/// Removes an effect that ends with something which is already over.
pub(crate) fn cut_loose(step: &mut Step<'_>, (serial, actor): Instance) {
    let active = step.system.actors[actor].effects.get(serial);
    if active.is_some_and(|active| step.system.has_lost_anchor(&active.spec)) {
        remove(step, actor, serial, Removal::Removed);
    }
}

/// Removes the effects that end with something of an actor's, oldest first.
#[inline]
pub(crate) fn end_tied(step: &mut Step<'_>, actor: ActorId, anchor: Anchor) {
    let tied = &step.system.actors[actor].tied;
    if tied.is_empty() {
        return;
    }
    let own =
        tied[tied.partition_point(|it| it.0 < anchor)..].iter().take_while(|it| it.0 == anchor);
    // A fork may lack a target.
    let own = own.map(|it| it.1).filter(|&(_, target)| step.system.actors.get(target).is_some());
    for (serial, target) in own.collect::<SmallVec<[Instance; 4]>>() {
        remove(step, target, serial, Removal::Removed);
        // Suppression may be in the middle of this very actor, and would miss the change.
        step.system.scratch.todo.unjudged.push(target);
    }
}
