//! What the game is told about its actors.
//!
//! Each is written as a message, for systems, and triggered on its entity, for observers.

use bevy_ecs::prelude::*;
use panoply::{ActorEvent, ActorId, ExtractedItem, InventoryEvent};

use crate::CommandError;

/// An entity has got its actor. This comes before any other event of that actor.
///
/// An actor that a load or a server brought has a new entity, with nothing on it but
/// [`Actor`](crate::Actor). This is the moment to give it the rest.
///
/// If the entity is gone again by the time this is told, it is only written as a message.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActorSpawned {
    /// The entity.
    pub entity: Entity,
    /// Its actor.
    pub actor: ActorId,
}

/// An entity has lost its actor. This comes after every other event of that actor.
///
/// If the game despawned the entity, only messages and global observers are left to hear of it. If
/// the actor went first, by a load or on a server, the entity is despawned right after this.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActorDespawned {
    /// The entity.
    pub entity: Entity,
    /// The actor that it had. If its [`Actor`](crate::Actor) was replaced, it has another by now.
    pub actor: ActorId,
    /// What was in the actor's own containers, to [insert](panoply::Transaction::insert) in a
    /// corpse or to let go. It is empty if the actor went first.
    pub items: Vec<ExtractedItem>,
}

/// Something happened to an actor.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActorMessage {
    /// The actor that it happened to.
    pub entity: Entity,
    /// The source of the effect, cue or damage, or the other actor of a gameplay event.
    pub source: Option<Entity>,
    /// What happened.
    pub event: ActorEvent,
}

/// Something happened to an item or a container. A replica raises none.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct InventoryMessage {
    /// The owner. For a pile that moved, it is the owner that has it now.
    pub entity: Entity,
    /// For a pile that moved, the owner that had it before.
    pub source: Option<Entity>,
    /// What happened.
    pub event: InventoryEvent,
}

/// A [command](crate::ActorCommands), or the spawn of an [`Actor`](crate::Actor), was refused.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The entity that it was for.
    pub entity: Entity,
    /// Why the command was refused.
    pub error: CommandError,
}

/// Tells both systems and observers.
pub(crate) fn announce<E>(world: &mut World, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    world.write_message(event.clone());
    world.trigger(event);
    // What an observer asked for is done before the next event is told.
    world.flush();
}
