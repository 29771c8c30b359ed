//! The one way that leads out of the system.

use std::any::Any;

use definition_kit::Random;

use crate::__private::Change;
use crate::{AbilitySystem, ActorId, ArchetypeId, SourceObject};

/// Whatever gives actors their grants. It is passed in with each call and never stored. There are
/// two hosts: `()`, which grants nothing, and the `LinkedInventory` of `inventory-gas`. A game
/// does not implement it.
///
/// Once a system has an inventory, it needs it in every call. An activation through `()` is then
/// refused as [`WrongHost`](crate::ActivationError::WrongHost), and in a debug build any other
/// change through `()` panics.
pub trait Host: HostProtocol {}

impl Host for () {}

/// What a system asks of its [`Host`].
pub trait HostProtocol: Any {
    /// An actor has been spawned, and is about to get what its archetype gives.
    fn spawned(&mut self, _system: &AbilitySystem, _actor: ActorId, _archetype: ArchetypeId) {}

    /// Gives a new actor some of the items that it starts with, and returns whether there were any.
    fn stock(
        &mut self,
        _: &AbilitySystem,
        _: (ActorId, ArchetypeId),
        _: Stocking,
        _: &mut Random,
    ) -> bool {
        false
    }

    /// Gives an actor those of its archetype's containers that it lacks, and returns their names.
    fn add_containers(&mut self, _: &AbilitySystem, _: ActorId, _: ArchetypeId) -> Vec<String> {
        Vec::new()
    }

    /// Gives a source object that the game has named the tags of the thing that it stands for.
    fn tag_object(&self, _object: &mut SourceObject) {}

    /// Whether the thing that granted an ability can pay for a use of it.
    fn can_pay(&self, _system: &AbilitySystem, _claim: &Claim<'_>) -> bool {
        false
    }

    /// Pays in full, or else pays nothing and returns false. What that does to grants waits for
    /// the next [`reconcile`](Self::reconcile).
    fn pay(&mut self, _system: &AbilitySystem, _claim: &Claim<'_>, _: &mut Random) -> bool {
        false
    }

    /// Brings grants in line with the host's state. It is called after a spawn, after a payment,
    /// when an actor begins or ends play, and when the host asks for it.
    fn reconcile(&mut self, change: &mut Change<'_>) {
        change.to_judge();
    }

    /// A step has ended, and values are final.
    fn step_ended(&mut self, _system: &AbilitySystem) {}
}

impl HostProtocol for () {}

impl AbilitySystem {
    /// Notes that the system has an inventory from now on, if `host` is one.
    pub(crate) fn adopt(&mut self, host: &dyn Host) {
        self.needs_host |= !(host as &dyn Any).is::<()>();
    }

    /// Whether the system has an inventory, and was given `()` in its place.
    pub(crate) fn lacks(&self, host: &dyn Host) -> bool {
        self.needs_host && (host as &dyn Any).is::<()>()
    }
}

/// Which containers of a new actor get their items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stocking {
    /// First those whose capacities are plain numbers.
    Fixed,
    /// Then, once those items grant, the rest.
    Provided,
}

/// A granted ability's request that its host pay for a use.
#[derive(Debug)]
pub struct Claim<'a> {
    /// The actor that uses the ability.
    pub actor: ActorId,
    /// What granted it.
    pub source_object: &'a SourceObject,
    /// Which of that thing's grants it is.
    pub index: u32,
}
