//! The end of an effect.

use smallvec::SmallVec;

use super::force::Way;
use super::{Active, EffectSpec, Standing};
use crate::id::Serial;
use crate::step::Step;
use crate::{AbilitySystem, ActorEvent, ActorId};

/// Why an active effect was not changed or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EffectError {
    /// It has ended, or is on another actor.
    #[error("the actor has no such active effect")]
    NoSuchEffect,
    /// It is the item's: move or change the item.
    #[error("the effect is granted, and follows whatever grants it")]
    Granted,
    /// The number is not finite.
    #[error("the value is not a finite number")]
    BadValue,
}

impl EffectError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchEffect => "no_such_effect",
            Self::Granted => "granted",
            Self::BadValue => "bad_value",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    Expired,
    Removed,
    /// There is nobody left to apply a chain to.
    WithItsActor,
}

/// An effect that has ended, and has yet to set off what follows.
#[derive(Clone, Debug)]
pub(crate) struct Farewell {
    actor: ActorId,
    spec: EffectSpec,
    departure: Departure,
}

impl Step<'_> {
    /// Structure.
    pub(crate) fn remove_effect(&mut self, id: ActorId, serial: Serial, departure: Departure) {
        let Some(active) = self.system.actors[id].effects.get(serial) else { return };
        let def = &self.catalog.effects()[active.spec.effect];
        if active.force == Standing::InForce {
            self.withdraw(id, serial, def);
        }
        let is_chained =
            def.acts_on_ending && departure != Departure::WithItsActor && !self.is_quiet();
        let AbilitySystem { actors, work, events, .. } = &mut *self.system;
        let actor = &mut actors[id];
        let Some(active) = actor.effects.get_mut(serial) else { return };
        if is_chained {
            work.farewells.push(Farewell { actor: id, spec: active.spec.clone(), departure });
        }
        let (is_watched, source) = (active.is_watched(def), active.spec.context.source);
        events.emit(ActorEvent::EffectRemoved {
            effect: active.event(id),
            premature: departure != Departure::Expired,
            stacks: active.stacks,
            context: std::mem::take(&mut active.spec.context),
        });
        actor.effects.remove(serial, def);
        if is_watched {
            actor.unsettle(&mut work.unstable);
        }
        self.depend(Way::Out, id, source, def);
    }

    /// Structure: takes `stacks` from each applied effect that `matches`, and says how many did.
    pub(crate) fn remove_where(
        &mut self,
        actor: ActorId,
        stacks: u32,
        matches: impl Fn(&Active) -> bool,
    ) -> usize {
        let applied =
            self.system.actors[actor].effects.iter().filter(|active| active.grant.is_none());
        let found: SmallVec<[(Serial, u32); 8]> = applied
            .filter(|active| matches(active))
            .map(|active| (active.serial, active.stacks))
            .collect();
        for &(serial, has) in &found {
            if has <= stacks {
                self.remove_effect(actor, serial, Departure::Removed);
            } else {
                self.revise(actor, serial, |active| active.stacks -= stacks);
            }
        }
        found.len()
    }

    /// Runs the chains of the effects that have ended, and says whether there were any.
    pub(crate) fn run_farewells(&mut self) -> bool {
        if self.system.work.farewells.is_empty() {
            return false;
        }
        for Farewell { actor, spec, departure } in std::mem::take(&mut self.system.work.farewells) {
            let def = &self.catalog.effects()[spec.effect];
            let first =
                if departure == Departure::Expired { &def.on_expire } else { &def.on_remove };
            // Where a call or a timer ended it, the effect stands in the chain as its first link.
            let depth = self.system.work.depth;
            self.system.work.depth = depth.max(1);
            self.chain(actor, &spec, first);
            self.chain(actor, &spec, &def.on_end);
            self.system.work.depth = depth;
        }
        true
    }
}
