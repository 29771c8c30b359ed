//! Which entity is which actor.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::{Entity, EntityHashMap};
use panoply::{ActorId, ExtractedItem};

use crate::{ActorDespawned, ActorSpawned, Departure};

/// Entities and actors, one to one, and the changes that the game has yet to be told of.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub(crate) spawner: Spawner,
    actors: EntityHashMap<(ActorId, Bond)>,
    entities: BTreeMap<ActorId, Entity>,
    /// The game's entities whose actors have yet to come.
    waiting: BTreeMap<ActorId, Entity>,
    /// The actors with no entity that the game has been told of.
    pub(crate) announced: BTreeSet<ActorId>,
    /// Actors that have left since the last publish, and whose last events are still to be told.
    former: BTreeMap<ActorId, Entity>,
    /// Entities that have gained or lost an actor, and whose mirrors have yet to show it.
    rebound: Vec<Entity>,
    news: News,
}

/// Who spawns and despawns the entities of actors that come and go by themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Spawner {
    #[default]
    Plugin,
    Game,
}

/// What an entity is to its actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bond {
    /// One was made for the other.
    Made,
    /// The game has bound an entity of its own, which outlasts a loss of sight.
    Bound,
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
        self.actors.get(&entity).map(|bound| bound.0)
    }

    pub(crate) fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    pub(crate) fn present_or_former(&self, actor: ActorId) -> Option<Entity> {
        self.entity(actor).or_else(|| self.former.get(&actor).copied())
    }

    /// An entity that had the actor before loses it.
    pub(crate) fn bind(&mut self, entity: Entity, actor: ActorId, bond: Bond) {
        self.lose(actor, Departure::Replaced);
        self.actors.insert(entity, (actor, bond));
        self.entities.insert(actor, entity);
        self.waiting.remove(&actor);
        self.rebound.push(entity);
        self.news.orphans.remove(&entity);
        self.news.spawned.push(ActorSpawned { entity, actor });
    }

    /// The game has made an entity its own, which has its actor already.
    pub(crate) fn hand_to_the_game(&mut self, entity: Entity) {
        self.actors.entry(entity).and_modify(|bound| bound.1 = Bond::Bound);
    }

    pub(crate) fn wait(&mut self, entity: Entity, actor: ActorId) {
        self.waiting.insert(actor, entity);
    }

    pub(crate) fn stop_waiting(&mut self, entity: Entity, actor: ActorId) {
        if self.waiting.get(&actor) == Some(&entity) {
            self.waiting.remove(&actor);
        }
    }

    /// Binds the entity that waits for an actor, and returns whether there is one.
    pub(crate) fn admit(&mut self, actor: ActorId) -> bool {
        self.waiting.remove(&actor).map(|entity| self.bind(entity, actor, Bond::Bound)).is_some()
    }

    pub(crate) fn unbind(&mut self, entity: Entity, why: Departure, items: Vec<ExtractedItem>) {
        let Some((actor, _)) = self.actors.remove(&entity) else { return };
        self.entities.remove(&actor);
        self.former.insert(actor, entity);
        self.rebound.push(entity);
        self.news.despawned.push(ActorDespawned { entity, actor, why, items });
    }

    /// Has an entity despawned, once the game has been told that its actor is gone.
    pub(crate) fn orphan(&mut self, entity: Entity) {
        self.news.orphans.insert(entity);
    }

    /// An actor has gone without its entity.
    pub(crate) fn lose(&mut self, actor: ActorId, why: Departure) {
        self.announced.remove(&actor);
        let Some(entity) = self.entity(actor) else { return };
        if why == Departure::OutOfSight && self.actors[&entity].1 == Bond::Bound {
            self.wait(entity, actor);
        } else if self.spawner == Spawner::Plugin {
            self.orphan(entity);
        }
        self.unbind(entity, why, Vec::new());
    }

    /// The actors that have entities, or that the game has been told of.
    pub(crate) fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.entities.keys().chain(&self.announced).copied()
    }

    pub(crate) fn take_rebound(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.rebound)
    }

    /// For a game in which ids mean other actors.
    pub(crate) fn forget_waiting(&mut self) {
        self.waiting.clear();
    }

    /// Also forgets the former actors, so their events must have been addressed by now.
    pub(crate) fn take_news(&mut self) -> News {
        self.former.clear();
        std::mem::take(&mut self.news)
    }
}
