//! What the game is told about its actors.
//!
//! Each is written as a message, for systems, and triggered on its entity, for observers.

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use panoply::{AbilityId, ActorEvent, ActorId, ExtractedItem, InventoryEvent};

use crate::CommandError;

/// An entity has got its actor. This comes before any other event of that actor.
///
/// An actor that a load or a server brought has a new entity, with nothing on it but
/// [`Actor`](crate::Actor). This is the moment to give it the rest.
///
/// If the entity is gone again by the time this is told, it is only written as a message.
#[derive(Message, EntityEvent, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct ActorSpawned {
    /// The entity.
    pub entity: Entity,
    /// Its actor.
    pub actor: ActorId,
}

/// The realm has an actor that no entity has or waits for. This comes only if the plugin
/// [leaves entities to the game](crate::PanoplyPlugin::leave_entities_to_the_game), as a message and to
/// global observers.
#[derive(Message, Event, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct ActorArrived {
    /// The actor, to [bind](crate::Actor::existing) to an entity.
    pub actor: ActorId,
}

/// An actor has died. This comes after the other events of its publish, so an observer can
/// [bury](crate::ActorCommands::bury) it.
#[derive(Message, EntityEvent, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct ActorDied {
    /// The actor.
    pub entity: Entity,
    /// The source of the last blow, if that is another actor and is still there to be seen.
    pub killer: Option<Entity>,
}

/// Why an entity has lost its actor.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Departure {
    /// The game has buried or despawned the entity, or taken [`Actor`](crate::Actor) off it.
    Removed,
    /// The realm or the server no longer has the actor.
    Despawned,
    /// The server still has the actor, and this client no longer sees it.
    OutOfSight,
    /// Another entity has taken the actor, or another game the realm's place.
    Replaced,
}

/// An entity has lost its actor. This comes after every other event of that actor.
///
/// If the game despawned the entity, only messages and global observers are left to hear of it. If
/// it [buried](crate::ActorCommands::bury) the entity, or the actor went first, the entity is still whole,
/// and is despawned right after this.
#[derive(Message, EntityEvent, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct ActorDespawned {
    /// The entity.
    pub entity: Entity,
    /// The actor that it had. If its [`Actor`](crate::Actor) was replaced, it has another by now.
    pub actor: ActorId,
    /// Why it has lost it.
    pub why: Departure,
    /// What was in the actor's own containers, to [insert](panoply::Transaction::insert) in a
    /// corpse or to let go. It is empty if the actor went first.
    pub items: Vec<ExtractedItem>,
}

/// Something happened to an actor.
#[derive(Message, EntityEvent, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct ActorMessage {
    /// The actor that it happened to.
    pub entity: Entity,
    /// The source of the effect, cue or damage, or the other actor of a gameplay event.
    pub source: Option<Entity>,
    /// What happened.
    pub event: ActorEvent,
}

/// Something happened to an item or a container.
#[derive(Message, EntityEvent, Reflect, Clone, Debug)]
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
#[derive(Message, EntityEvent, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The entity that it was for.
    pub entity: Entity,
    /// Why the command was refused.
    pub error: CommandError,
    /// The ability, if the command was an activation.
    pub ability: Option<AbilityId>,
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
