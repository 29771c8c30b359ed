//! The component that makes an entity an actor.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use panoply::{ActorId, Realm};

use crate::backlog::submit;
use crate::{CommandError, GameRealm};

/// Makes its entity an actor.
///
/// Inserting it spawns the actor: at once, or as soon as the pack has loaded. If that is
/// [refused](crate::Refused) the entity stays, with no actor. Removing or replacing it, or
/// despawning the entity, ends the actor's play, revokes its grants and
/// [hands back its items](crate::ActorDespawned).
///
/// On a replica the actors are the server's, and one that loses its entity gets a new one. A clone
/// of an entity is no actor.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_add = arrive, on_discard = depart, clone_behavior = Ignore)]
pub struct Actor(Origin);

#[derive(Clone, Debug, PartialEq)]
enum Origin {
    Archetype(String),
    Existing(ActorId),
}

impl Actor {
    /// A new actor, from one of the pack's `actors`.
    pub fn new(archetype: impl Into<String>) -> Self {
        Self(Origin::Archetype(archetype.into()))
    }

    /// An actor that the realm has already, for a game that saves or replicates its own entities.
    /// If another entity has that actor, it is despawned.
    pub fn existing(actor: ActorId) -> Self {
        Self(Origin::Existing(actor))
    }

    fn spawn(self, realm: &mut GameRealm, entity: Entity) -> Result<(), CommandError> {
        if realm.roster.actor(entity).is_some() {
            return Ok(());
        }
        let actor = match self.0 {
            // Most refusals are part of play, but this one is a mistake that nobody may listen for.
            Origin::Archetype(name) => (realm.own()?.spawn(name))
                .inspect_err(|error| tracing::warn!("entity {entity} gets no actor: {error}"))?,
            Origin::Existing(actor) => Realm::actor(realm, actor)?.id(),
        };
        realm.roster.bind(entity, actor);
        Ok(())
    }
}

/// Bevy runs this before the observers of `Add`, so their commands find the actor there.
fn arrive(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(actor) = world.get::<Actor>(entity).cloned() else { return };
    world.commands().queue(submit(entity, |realm, entity| actor.spawn(realm, entity)));
}

/// A component that replaces another is not added, so it arrives here.
fn depart(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| {
        let successor = world.get::<Actor>(entity).cloned();
        let replace = submit(entity, |realm, entity| {
            if let Some(actor) = realm.roster.actor(entity)
                && successor.as_ref().is_none_or(|next| next.0 != Origin::Existing(actor))
            {
                despawn(realm, entity, actor);
            }
            successor.map_or(Ok(()), |next| next.spawn(realm, entity))
        });
        replace(world);
    });
}

fn despawn(realm: &mut GameRealm, entity: Entity, actor: ActorId) {
    let items = realm.own().ok().and_then(|realm| realm.despawn(actor).ok());
    if items.is_none() {
        // A replica still has the actor, which needs another entity.
        realm.epoch += 1;
    }
    realm.roster.unbind(entity, items.unwrap_or_default());
}
