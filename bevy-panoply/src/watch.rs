//! Which mirrors and visuals are to be read again, so that an actor which is idle costs nothing.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{Allow, IterQueryData};
use bevy_ecs::world::DeferredWorld;
use panoply::__private::WatchRealm;

use crate::GameRealm;

/// What is followed in place of a body that has no entity yet. It is due whenever an entity is bound.
pub(crate) const ANY_NEWCOMER: Entity = Entity::PLACEHOLDER;

/// Some things, or all that there are.
#[derive(Clone, Debug, Default)]
pub(crate) enum Due<T> {
    #[default]
    All,
    Only(Vec<T>),
}

impl<T: Ord> Due<T> {
    pub(crate) fn add(&mut self, more: impl IntoIterator<Item = T>) {
        if let Self::Only(listed) = self {
            listed.extend(more);
        }
    }

    /// What is due, each once and in order. Nothing is due afterwards.
    pub(crate) fn take(&mut self) -> Self {
        let mut taken = std::mem::replace(self, Self::Only(Vec::new()));
        if let Self::Only(listed) = &mut taken {
            listed.sort_unstable();
            listed.dedup();
        }
        taken
    }
}

impl Due<Entity> {
    /// Visits what a query has of these entities.
    pub(crate) fn visit<D: IterQueryData>(
        &self,
        query: &mut Query<D, Allow<Disabled>>,
        mut visit: impl FnMut(D::Item<'_, '_>),
    ) {
        match self {
            Self::All => query.iter_mut().for_each(visit),
            Self::Only(entities) => {
                entities.iter().for_each(|&entity| _ = query.get_mut(entity).map(&mut visit));
            }
        }
    }
}

/// What a publish is to look at.
#[derive(Resource, Default)]
pub(crate) struct Watch {
    pub(crate) due: Due<Entity>,
    /// Whether any item has changed since the last publish.
    pub(crate) have_items_changed: bool,
    items_version: u64,
    pub(crate) followers: Followers,
}

/// The entities that show something of actors.
pub(crate) struct Followers {
    /// The entity of an actor, and another that follows it.
    pairs: BTreeSet<(Entity, Option<Entity>)>,
    give_back: Sender<Interest>,
    given_back: Mutex<Receiver<Interest>>,
}

impl Default for Followers {
    fn default() -> Self {
        let (give_back, given_back) = mpsc::channel();
        Self { pairs: BTreeSet::new(), give_back, given_back: Mutex::new(given_back) }
    }
}

/// An entity, and the actors other than its own that it follows: an owner and its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Interest {
    follower: Entity,
    subjects: [Option<Entity>; 2],
}

impl Interest {
    fn pairs(self) -> impl Iterator<Item = (Entity, Option<Entity>)> {
        self.subjects.into_iter().flatten().map(move |subject| (subject, Some(self.follower)))
    }
}

/// A part of each mirror, which makes its entity due as it is dropped. That is how a mirror is noticed
/// which the game has overwritten in place, since a `Changed` filter would look at every one.
#[derive(Debug, Default)]
pub(crate) struct Ticket(Option<(Interest, Sender<Interest>)>);

impl Clone for Ticket {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if let Some((interest, give_back)) = &self.0 {
            // Nobody listens once the world is being dropped.
            _ = give_back.send(*interest);
        }
    }
}

impl Followers {
    /// Has an entity be due whenever one of these actors is.
    pub(crate) fn enlist(
        &mut self,
        ticket: &mut Ticket,
        follower: Entity,
        subjects: [Option<Entity>; 2],
    ) {
        let interest = Interest { follower, subjects };
        self.pairs.extend(interest.pairs());
        if ticket.0.as_ref().is_none_or(|held| held.0 != interest) {
            *ticket = Ticket(Some((interest, self.give_back.clone())));
        }
    }

    fn of(&self, subject: Entity) -> impl Iterator<Item = Entity> {
        let from = self.pairs.range((subject, None)..);
        from.take_while(move |pair| pair.0 == subject).filter_map(|pair| pair.1)
    }

    /// The entities whose mirrors are new, or gone.
    fn take_unsettled(&mut self) -> Vec<Entity> {
        let given_back = self.given_back.get_mut().unwrap_or_else(PoisonError::into_inner);
        let forget = |interest: Interest| {
            interest.pairs().for_each(|pair| _ = self.pairs.remove(&pair));
            interest.follower
        };
        given_back.try_iter().map(forget).collect()
    }
}

/// The hook of a mirror that has been inserted.
pub(crate) fn wake(world: DeferredWorld, context: HookContext) {
    if let Some(watch) = world.get_resource::<Watch>() {
        let interest = Interest { follower: context.entity, subjects: [None; 2] };
        _ = watch.followers.give_back.send(interest);
    }
}

pub(crate) fn find_due(mut realm: ResMut<GameRealm>, mut watch: ResMut<Watch>) {
    let realm = realm.bypass_change_detection();
    let (unsettled, rebound) = (watch.followers.take_unsettled(), realm.roster.take_rebound());
    if !realm.is_current() {
        return realm.upset();
    }
    let version = realm.items_version();
    watch.have_items_changed = std::mem::replace(&mut watch.items_version, version) != version;

    realm.collect_changes();
    watch.due = match realm.to_mirror.take() {
        Due::All => Due::All,
        Due::Only(actors) => {
            let newcomers = rebound.first().map(|_| ANY_NEWCOMER);
            let changed = actors.into_iter().filter_map(|actor| realm.entity(actor));
            let changed = changed.chain(rebound).chain(newcomers);
            let concerned = changed.flat_map(|it| watch.followers.of(it).chain([it]));
            Due::Only(concerned.chain(unsettled).collect()).take()
        }
    };
}
