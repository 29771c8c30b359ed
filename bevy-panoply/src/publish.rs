//! From what has happened in the realm to entities, messages and observers.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use panoply::net::ReplicaEvent;
use panoply::{ActorEvent, ActorId, Event, InventoryEvent, OwnerId, Realm, actor_of};

use crate::events::announce;
use crate::net::NetMessage;
use crate::realm::{Side, follows};
use crate::roster::{Roster, Spawner};
use crate::watch::Due;
use crate::{
    Actor, ActorArrived, ActorDespawned, ActorDied, ActorMessage, CommandError, Departure,
    GameRealm, InventoryMessage, Refused,
};

/// What [`gather`] has found and [`deliver`] will tell. Whatever observers set off meanwhile is
/// for the next publish, so no chain of them can hold up a frame.
#[derive(Resource, Default)]
pub(crate) struct Outbox {
    notices: Vec<Notice>,
    orphans: BTreeSet<Entity>,
}

enum Notice {
    Actor(ActorMessage),
    Inventory(InventoryMessage),
    Net(NetMessage),
    Refused(Refused),
    Died(ActorDied),
    Despawned(ActorDespawned),
}

pub(crate) fn gather(world: &mut World) {
    // Taking events changes nothing that the game can read.
    let take = |world: &mut World| {
        take_events(world.resource_mut::<GameRealm>().bypass_change_detection())
    };
    // Events say why actors have gone, and are addressed only once the new ones have entities.
    let mut events = take(world);
    check_roster(world);
    events.extend(take(world));

    let mut notices = std::mem::take(&mut world.resource_mut::<Outbox>().notices);
    let mut realm = world.resource_mut::<GameRealm>();
    let realm = realm.bypass_change_detection();
    notices.extend(events.into_iter().flat_map(|event| address(realm, event)).flatten());
    let deaths =
        Vec::from_iter(notices.iter().filter_map(|notice| death_in(&realm.roster, notice)));
    notices.extend(deaths.into_iter().map(Notice::Died));
    let news = realm.roster.take_news();
    notices.extend(realm.refusals.drain(..).map(Notice::Refused));
    notices.extend(news.despawned.into_iter().map(Notice::Despawned));

    let mut outbox = world.resource_mut::<Outbox>();
    (outbox.notices, outbox.orphans) = (notices, news.orphans);
    // These go first, so that the mirrors and observers that they add miss nothing.
    for spawned in news.spawned {
        // Observers of this event add components, which would panic on an entity that is gone.
        if world.get_entity(spawned.entity).is_ok() {
            announce(world, spawned);
        } else {
            world.write_message(spawned);
        }
    }
}

pub(crate) fn deliver(world: &mut World) {
    let mut outbox = world.resource_mut::<Outbox>();
    let mut notices = std::mem::take(&mut outbox.notices);
    let orphans = std::mem::take(&mut outbox.orphans);
    for notice in notices.drain(..) {
        match notice {
            Notice::Actor(message) => announce(world, message),
            Notice::Inventory(message) => announce(world, message),
            Notice::Net(message) => _ = world.write_message(message),
            Notice::Refused(message) => announce(world, message),
            Notice::Died(message) => announce(world, message),
            Notice::Despawned(message) => announce(world, message),
        }
    }
    world.resource_mut::<Outbox>().notices = notices;

    for orphan in orphans {
        // An observer may have despawned it, or given it another actor.
        if world.resource::<GameRealm>().roster.actor(orphan).is_none()
            && let Ok(orphan) = world.get_entity_mut(orphan)
        {
            orphan.despawn();
        }
    }
}

/// Gives an entity to each actor that lacks one, and orphans those whose actors are gone.
fn check_roster(world: &mut World) {
    let mut realm = world.resource_mut::<GameRealm>();
    if !realm.is_current() {
        return;
    }
    let realm = realm.bypass_change_detection();
    realm.collect_changes();
    let candidates = match realm.to_enrol.take() {
        Due::All => {
            realm.roster.actors().chain(realm.system().actors().map(|it| it.id())).collect()
        }
        Due::Only(actors) => actors,
    };
    let (mut new, gone): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|&actor| Realm::actor(realm, actor).is_ok());
    new.retain(|&actor| realm.entity(actor).is_none());
    gone.into_iter().for_each(|actor| realm.roster.lose(actor, Departure::Despawned));

    for actor in new {
        let roster = &mut world.resource_mut::<GameRealm>().into_inner().roster;
        // An observer may have given it an entity meanwhile.
        if roster.entity(actor).is_some() || roster.admit(actor) {
            continue;
        }
        if roster.spawner == Spawner::Plugin {
            world.spawn(Actor::adopted(actor));
        } else if roster.announced.insert(actor) {
            announce(world, ActorArrived { actor });
        }
    }
}

/// Takes the events of either side, and unbinds the actors that they say are gone.
fn take_events(realm: &mut GameRealm) -> Vec<ReplicaEvent> {
    let events: Vec<_> = match &mut realm.side {
        Side::Authority(realm) => {
            Vec::from_iter(realm.drain_events().filter_map(|event| match event {
                Event::Actor(event) => Some(ReplicaEvent::Actor(event)),
                Event::Inventory(event) => Some(ReplicaEvent::Inventory(event)),
                _ => None,
            }))
        }
        Side::Replica { replica, .. } => {
            // A replica that has dropped its state has lost no actor, and they keep their entities.
            let is_following = follows(replica);
            let is_told = |event: &_| {
                is_following || !matches!(event, ReplicaEvent::Actor(ActorEvent::Despawned { .. }))
            };
            replica.drain_events().filter(is_told).collect()
        }
    };
    for event in &events {
        let (actor, why) = match *event {
            ReplicaEvent::OutOfSight { actor, .. } => (actor, Departure::OutOfSight),
            ReplicaEvent::Actor(ActorEvent::Despawned { actor, .. }) => {
                (actor, Departure::Despawned)
            }
            _ => continue,
        };
        if Realm::actor(realm, actor).is_err() {
            realm.roster.lose(actor, why);
        }
    }
    events
}

fn address(realm: &mut GameRealm, event: ReplicaEvent) -> [Option<Notice>; 2] {
    let mut asker = |request| match &mut realm.side {
        Side::Replica { askers, .. } => askers.remove(request),
        Side::Authority(_) => None,
    };
    let refused = match &event {
        ReplicaEvent::Confirmed { request, .. } => asker(request).and(None),
        ReplicaEvent::Rejected { request, reason, .. } => {
            asker(request).map(|(entity, ability)| Refused {
                entity,
                error: CommandError::Rejected { reason: reason.clone() },
                ability,
            })
        }
        _ => None,
    };
    let notice = match event {
        ReplicaEvent::Actor(event) => address_actor_event(&realm.roster, event),
        ReplicaEvent::Inventory(event) => address_inventory_event(&realm.roster, event),
        other => Some(Notice::Net(NetMessage::Replica(other))),
    };
    [refused.map(Notice::Refused), notice]
}

fn death_in(roster: &Roster, notice: &Notice) -> Option<ActorDied> {
    match *notice {
        Notice::Actor(ActorMessage { entity, event: ActorEvent::Died { killer, .. }, .. }) => {
            Some(ActorDied { entity, killer: killer.and_then(|killer| roster.entity(killer)) })
        }
        _ => None,
    }
}

/// `None` for an actor that came and went between two publishes and never had an entity.
fn address_actor_event(roster: &Roster, event: ActorEvent) -> Option<Notice> {
    let entity = roster.present_or_former(event.actor())?;
    let source = source_of(&event).and_then(|source| roster.present_or_former(source));
    Some(Notice::Actor(ActorMessage { entity, source, event }))
}

fn source_of(event: &ActorEvent) -> Option<ActorId> {
    match event {
        ActorEvent::EffectApplied(effect)
        | ActorEvent::EffectAdded(effect)
        | ActorEvent::EffectExecuted(effect)
        | ActorEvent::EffectSuppressed(effect)
        | ActorEvent::EffectResumed(effect)
        | ActorEvent::StacksChanged { effect, .. }
        | ActorEvent::EffectDetails { effect, .. }
        | ActorEvent::EffectRemoved { effect, .. }
        | ActorEvent::ImmunityBlocked { effect, .. }
        | ActorEvent::ModifierSkipped { effect, .. } => Some(effect.source),
        ActorEvent::Cue { context, .. } | ActorEvent::DamageReceived { context, .. } => {
            context.source()
        }
        ActorEvent::Gameplay { event, .. } => event.other,
        ActorEvent::Died { killer, .. } => *killer,
        _ => None,
    }
}

fn address_inventory_event(roster: &Roster, event: InventoryEvent) -> Option<Notice> {
    let (owner, source) = match event {
        InventoryEvent::Added { at, .. } | InventoryEvent::Changed { at, .. } => (at.owner(), None),
        InventoryEvent::Removed { from, .. } => (from.owner(), None),
        InventoryEvent::Moved { from, to, .. } => (to.owner(), Some(from.owner())),
        InventoryEvent::Selected { owner, .. } | InventoryEvent::OverflowChanged { owner, .. } => {
            (owner, None)
        }
        _ => return None,
    };
    let entity_of = |owner: OwnerId| roster.present_or_former(actor_of(owner));
    let (entity, source) = (entity_of(owner)?, source.and_then(entity_of));
    Some(Notice::Inventory(InventoryMessage { entity, source, event }))
}
