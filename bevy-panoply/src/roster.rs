//! Which entity is which actor.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::{Entity, EntityHashMap};
use panoply::{ActorId, ExtractedItem};

use crate::{ActorDespawned, ActorSpawned};

/// Entities and actors, one to one, and the changes that the game has yet to be told of.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    actors: EntityHashMap<ActorId>,
    entities: BTreeMap<ActorId, Entity>,
    /// Actors that have left since the last publish, and whose last events are still to be told.
    former: BTreeMap<ActorId, Entity>,
    news: News,
}

/// How a roster has changed.
#[derive(Debug, Default)]
pub(crate) struct News {
    pub(crate) spawned: Vec<ActorSpawned>,
    pub(crate) despawned: Vec<ActorDespawned>,
    /// Entities whose actors went without them.
    pub(crate) orphans: BTreeSet<Entity>,
}

impl Roster {
    pub(crate) fn actor(&self, entity: Entity) -> Option<ActorId> {
        self.actors.get(&entity).copied()
    }

    pub(crate) fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    pub(crate) fn present_or_former(&self, actor: ActorId) -> Option<Entity> {
        self.entity(actor).or_else(|| self.former.get(&actor).copied())
    }

    /// An entity that had the actor before is orphaned.
    pub(crate) fn bind(&mut self, entity: Entity, actor: ActorId) {
        if let Some(previous) = self.entity(actor) {
            self.orphan(previous);
        }
        self.actors.insert(entity, actor);
        self.entities.insert(actor, entity);
        self.news.orphans.remove(&entity);
        self.news.spawned.push(ActorSpawned { entity, actor });
    }

    pub(crate) fn unbind(&mut self, entity: Entity, items: Vec<ExtractedItem>) {
        let Some(actor) = self.actors.remove(&entity) else { return };
        self.entities.remove(&actor);
        self.former.insert(actor, entity);
        self.news.despawned.push(ActorDespawned { entity, actor, items });
    }

    /// Orphans the entity of each actor that is gone.
    pub(crate) fn retain(&mut self, exists: impl Fn(ActorId) -> bool) {
        let gone = self.entities.iter().filter(|&(&actor, _)| !exists(actor));
        let gone: Vec<_> = gone.map(|(_, &entity)| entity).collect();
        gone.into_iter().for_each(|entity| self.orphan(entity));
    }

    fn orphan(&mut self, entity: Entity) {
        self.unbind(entity, Vec::new());
        self.news.orphans.insert(entity);
    }

    /// Also forgets the former actors, so their events must have been addressed by now.
    pub(crate) fn take_news(&mut self) -> News {
        self.former.clear();
        std::mem::take(&mut self.news)
    }
}
