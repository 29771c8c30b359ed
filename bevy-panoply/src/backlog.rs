//! Work for the realm. It is done at once if the pack has loaded, and otherwise queued in order.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;

use crate::{CommandError, GameRealm, Refused};

type Work = Box<dyn FnOnce(&mut GameRealm, Entity) -> Result<(), CommandError> + Send + Sync>;

/// It is apart from the [`GameRealm`], which a game can take out of the world for a while.
#[derive(Resource, Default)]
pub(crate) struct Backlog(VecDeque<(Entity, Work)>);

/// A command that does something to the realm on behalf of an entity.
pub(crate) fn submit(
    entity: Entity,
    work: impl FnOnce(&mut GameRealm, Entity) -> Result<(), CommandError> + Send + Sync + 'static,
) -> impl FnOnce(&mut World) + Send + 'static {
    move |world| {
        world.get_resource_or_init::<Backlog>().0.push_back((entity, Box::new(work)));
        run(world);
    }
}

pub(crate) fn run(world: &mut World) {
    if !world.get_resource::<GameRealm>().is_some_and(GameRealm::is_loaded) {
        return;
    }
    while let Some((entity, work)) = world.resource_mut::<Backlog>().0.pop_front() {
        let mut realm = world.resource_mut::<GameRealm>();
        realm.attempted = None;
        if let Err(error) = work(&mut realm, entity) {
            tracing::debug!(%entity, %error, "refused");
            let ability = realm.attempted;
            realm.refusals.push(Refused { entity, error, ability });
        }
    }
}
