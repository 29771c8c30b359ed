//! What an applied effect takes along in an actor save: its identity, and its source.

use std::sync::Arc;

use definition_kit::saved::Whole;

use super::TravelRecord;
use crate::actor::Actor;
use crate::effect::{Activator, Active, Captured};
use crate::id::Serial;
use crate::{AbilitySystem, ActorId};

/// An actor's id with its spawn stamp, which tells it from one with that id in another system.
pub(super) type Stamped = (ActorId, u64);

/// The actor that an effect was first applied to, and the age that it had there.
pub(super) type Identity = (Stamped, Serial);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Travel {
    pub(super) identity: Identity,
    /// Its source, while that is not in this system. It becomes the source again on a return.
    pub(crate) absent_source: Option<Stamped>,
}

impl From<Travel> for TravelRecord {
    fn from(Travel { identity: (first_target, first_age), absent_source }: Travel) -> Self {
        let saved = |(id, stamp): Stamped| (Whole::of(id), Whole(stamp));
        Self {
            first_target: saved(first_target),
            first_age: Whole(first_age),
            absent_source: absent_source.map(saved),
        }
    }
}

impl From<&TravelRecord> for Travel {
    fn from(saved: &TravelRecord) -> Self {
        Self {
            identity: (stamped(saved.first_target), saved.first_age.0),
            absent_source: saved.absent_source.map(stamped),
        }
    }
}

pub(super) fn stamped((id, stamp): (Whole, Whole)) -> Stamped {
    (id.get(), stamp.0)
}

impl Active {
    /// Its identity, given the actor that it is on.
    pub(super) fn identity(&self, actor: Stamped) -> Identity {
        self.travel.as_ref().map_or((actor, self.serial), |travel| travel.identity)
    }

    /// Finds its source in the system that it has come to. One that is not there gets an id that no
    /// actor has, so that reads of it give its last values. Returns whether it was found.
    pub(super) fn find_source(
        &mut self,
        system: &AbilitySystem,
        (saved, target): (ActorId, ActorId),
    ) -> bool {
        let source = self.spec.context.source.unwrap_or(saved);
        // Two realms can have twins, but another's effect never comes from its own target.
        let is_here = |&(id, stamp): &Stamped| {
            id != target && system.actors.get(id).map(Actor::stamped) == Some((id, stamp))
        };
        let same = self.travel.as_ref().and_then(|travel| travel.absent_source).filter(is_here);
        let found = if source == saved { Some(target) } else { same.map(|(id, _)| id) };
        self.spec.context.source = found.or(Some(source.as_absent()));
        if let Some(mut activator) = self.spec.activator() {
            if activator.actor == saved {
                // Its run is not in the save, and may still be going on only in the same actor.
                let run = if target == saved { activator.run } else { Activator::NONE };
                activator = Activator { actor: target, run, ..activator };
            } else if found != Some(activator.actor) {
                activator.actor = activator.actor.as_absent();
            }
            self.spec.captured_mut().activator = Some(activator);
            if let Some(heir) = system.heir_of(&self.spec).filter(|heir| heir.actor != target) {
                self.spec.captured_mut().activator = Some(heir);
            }
        }
        if found.is_some() {
            self.travel.iter_mut().for_each(|travel| travel.absent_source = None);
            for captured in self.spec.captured.iter_mut().map(Arc::make_mut) {
                (captured.last_values, captured.last_tagged) = (None, Vec::new());
            }
            self.spec.captured.take_if(|captured| **captured == Captured::default());
        }
        found.is_some()
    }
}

impl Actor {
    pub(super) fn stamped(&self) -> Stamped {
        (self.id, self.spawn_stamp)
    }
}
