//! The component that makes an entity an actor.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::Reflect;
use panoply::{ActorId, Realm};

use crate::backlog::submit;
use crate::roster::Bond;
use crate::{CommandError, Departure, GameRealm};

/// Makes its entity an actor.
///
/// Inserting it spawns the actor: at once, or as soon as the pack has loaded. If that is
/// [refused](crate::Refused) the entity stays, with no actor. Removing or replacing it, or
/// despawning the entity, ends the actor's play, revokes its grants and
/// [hands back its items](crate::ActorDespawned).
///
/// On a replica the actors are the server's, and one that loses its entity gets a new one. A clone
/// of an entity is no actor.
#[derive(Component, Reflect, Clone, Debug)]
#[component(immutable, on_add = arrive, on_discard = depart, clone_behavior = Ignore)]
#[reflect(Component, Debug)]
pub struct Actor(Origin);

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Origin {
    Archetype(String),
    Existing(ActorId),
    /// The plugin has made the entity, for an actor that had none.
    Adopted(ActorId),
}

impl Actor {
    /// A new actor, from one of the pack's `actors`.
    pub fn new(archetype: impl Into<String>) -> Self {
        Self(Origin::Archetype(archetype.into()))
    }

    /// An actor that is not the entity's to spawn, for a game that saves or replicates its own entities.
    /// The entity waits until the realm has that actor, and again whenever it is out of sight. If
    /// another entity has the actor, that one is despawned.
    pub fn existing(actor: ActorId) -> Self {
        Self(Origin::Existing(actor))
    }

    pub(crate) fn adopted(actor: ActorId) -> Self {
        Self(Origin::Adopted(actor))
    }

    fn spawn(self, realm: &mut GameRealm, entity: Entity) -> Result<(), CommandError> {
        if let Some(actor) = realm.roster.actor(entity) {
            if self.0 == Origin::Existing(actor) {
                realm.roster.hand_to_the_game(entity);
            }
            return Ok(());
        }
        match self.0 {
            Origin::Archetype(name) => {
                // Most refusals are part of play, but this one is a mistake that nobody may listen for.
                let actor = (realm.own()?.spawn(name)).inspect_err(|error| {
                    tracing::warn!("entity {entity} gets no actor: {error}")
                })?;
                realm.roster.bind(entity, actor, Bond::Made);
            }
            // A scene can bring this too, and name an actor that is long gone.
            Origin::Adopted(actor) => {
                realm.roster.bind(entity, actor, Bond::Made);
                realm.to_enrol.add([actor]);
            }
            Origin::Existing(actor) if Realm::actor(realm, actor).is_ok() => {
                realm.roster.bind(entity, actor, Bond::Bound)
            }
            Origin::Existing(actor) => realm.roster.wait(entity, actor),
        }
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
    let old = world.get::<Actor>(entity).cloned();
    world.commands().queue(move |world: &mut World| {
        let successor = world.get::<Actor>(entity).cloned();
        let replace = submit(entity, move |realm, entity| {
            if let Some(Actor(Origin::Existing(actor))) = old {
                realm.roster.stop_waiting(entity, actor);
            }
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

pub(crate) fn despawn(realm: &mut GameRealm, entity: Entity, actor: ActorId) {
    let items = realm.own().ok().and_then(|realm| realm.despawn(actor).ok());
    if items.is_none() {
        // A replica still has the actor, which needs another entity.
        realm.to_enrol.add([actor]);
    }
    realm.roster.unbind(entity, Departure::Removed, items.unwrap_or_default());
}
