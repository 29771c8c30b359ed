//! The end of an effect.

use smallvec::SmallVec;

use super::force::Way;
use super::{Active, EffectSpec, Seat, Standing};
use crate::id::Serial;
use crate::step::Step;
use crate::{ActorEvent, ActorId, EffectDefinition};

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
    #[inline]
    pub(crate) fn remove_effect(&mut self, id: ActorId, serial: Serial, departure: Departure) {
        if let Some(seat) = self.system.actors[id].effects.seat_of(serial) {
            self.unseat(id, seat, departure);
        }
    }

    /// Structure: removes the effect in a seat that is taken.
    pub(crate) fn unseat(&mut self, id: ActorId, seat: Seat, departure: Departure) {
        let mut actor = &mut self.system.actors[id];
        let active = &actor.effects[seat];
        let (def, serial) = (&self.catalog.effects()[active.spec.effect], active.serial);
        if active.force == Standing::InForce {
            let done = actor.attributes.remove_alone(id, def, &mut self.system.work.moves);
            if done < def.lasting_modifiers().len() || !def.gives_only_modifiers {
                self.withdraw_from(done, id, serial, def);
                actor = &mut self.system.actors[id];
            }
        }
        if def.needs_source || def.acts_on_ending || actor.effects[seat].is_watched(def) {
            self.take_leave(id, seat, def, departure);
            actor = &mut self.system.actors[id];
        }
        let active = &mut actor.effects[seat];
        self.system.events.emit(ActorEvent::EffectRemoved {
            effect: active.event(id),
            premature: departure != Departure::Expired,
            stacks: active.stacks,
            context: std::mem::take(&mut active.spec.context),
        });
        actor.effects.vacate(seat);
    }

    /// Strikes an effect off the lists that have it, and notes what its end sets off.
    #[cold]
    fn take_leave(
        &mut self,
        id: ActorId,
        seat: Seat,
        def: &EffectDefinition,
        departure: Departure,
    ) {
        let active = &self.system.actors[id].effects[seat];
        let (serial, source) = (active.serial, active.spec.context.source);
        if def.acts_on_ending && departure != Departure::WithItsActor && !self.is_quiet() {
            self.system.work.farewells.push(Farewell {
                actor: id,
                spec: active.spec.clone(),
                departure,
            });
        }
        if active.is_watched(def) {
            self.watch(Way::Out, id, serial, def);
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
