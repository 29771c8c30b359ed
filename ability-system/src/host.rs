//! The one seam that leads out of the system.

use std::any::Any;

use crate::{AbilitySystem, ActorId, ArchetypeId, Change, SourceObject};

/// Whatever gives actors their grants. It is passed in with each call and never stored. `()` is a
/// host that grants nothing, and the `LinkedInventory` of `inventory-gas` is the other. The trait
/// is not for a game to implement.
///
/// A system needs the same host in every call. A debug build panics if it gets the other.
pub trait Host: Any {
    /// An actor has been spawned, and is about to get what its archetype gives.
    #[doc(hidden)]
    fn spawned(&mut self, _system: &AbilitySystem, _actor: ActorId, _archetype: ArchetypeId) {}

    /// Whether the thing that granted an ability can pay for a use of it.
    #[doc(hidden)]
    fn can_pay(&self, _system: &AbilitySystem, _claim: &Claim<'_>) -> bool {
        true
    }

    /// Pays in full, or else pays nothing and returns false. What that does to grants waits for
    /// the next [`reconcile`](Self::reconcile).
    #[doc(hidden)]
    fn pay(&mut self, _system: &AbilitySystem, _claim: &Claim<'_>) -> bool {
        true
    }

    /// Brings grants in line with the host's state. This is asked after the host has been
    /// told of a spawn, has paid or has called [`AbilitySystem::settle`], and when play changes.
    #[doc(hidden)]
    fn reconcile(&mut self, _change: &mut Change<'_>) {}

    /// A step has ended, and may have [changed some actors](AbilitySystem::changed_actors).
    #[doc(hidden)]
    fn settled(&mut self, _system: &AbilitySystem) {}
}

impl Host for () {}

/// A granted ability's request that its host pay for a use.
#[derive(Debug)]
#[doc(hidden)]
pub struct Claim<'a> {
    pub(crate) actor: ActorId,
    pub(crate) source_object: &'a SourceObject,
    pub(crate) index: u32,
}

impl Claim<'_> {
    /// The actor that uses the ability.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// What granted it.
    pub fn source_object(&self) -> &SourceObject {
        self.source_object
    }

    /// Which of that thing's grants it is, as given in [`Grant::new`](crate::Grant::new).
    pub fn index(&self) -> u32 {
        self.index
    }
}
