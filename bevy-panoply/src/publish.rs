//! From what has happened in the realm to entities, messages and observers.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use panoply::net::{ReplicaEvent, Status};
use panoply::{ActorEvent, ActorId, Event, InventoryEvent, OwnerId, Realm, actor_of};

use crate::events::announce;
use crate::net::NetMessage;
use crate::realm::Side;
use crate::roster::Roster;
use crate::{
    Actor, ActorDespawned, ActorMessage, CommandError, GameRealm, InventoryMessage, Refused,
};

/// What [`gather`] has found and [`deliver`] will tell. Whatever observers set off meanwhile is
/// for the next publish, so no chain of them can hold up a frame.
#[derive(Resource, Default)]
pub(crate) struct Outbox {
    notices: Vec<Notice>,
    orphans: BTreeSet<Entity>,
    /// The epoch in which the roster was last checked against the realm.
    checked: u64,
}

enum Notice {
    Actor(ActorMessage),
    Inventory(InventoryMessage),
    Net(NetMessage),
    Refused(Refused),
    Despawned(ActorDespawned),
}

pub(crate) fn gather(world: &mut World) {
    check_roster(world);

    let mut notices = std::mem::take(&mut world.resource_mut::<Outbox>().notices);
    let mut realm = world.resource_mut::<GameRealm>();
    // Taking events changes nothing that the game can read.
    let realm = realm.bypass_change_detection();
    take_events(realm, &mut notices);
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
    let realm = world.resource::<GameRealm>();
    let epoch = realm.epoch;
    if !realm.is_current() || world.resource::<Outbox>().checked == epoch {
        return;
    }
    let actors = realm.system().actors().map(|actor| actor.id());
    let new: Vec<_> = actors.filter(|&actor| realm.entity(actor).is_none()).collect();

    let mut realm = world.resource_mut::<GameRealm>();
    let mut roster = std::mem::take(&mut realm.roster);
    roster.retain(|actor| Realm::actor(&realm, actor).is_ok());
    realm.roster = roster;

    world.resource_mut::<Outbox>().checked = epoch;
    for actor in new {
        world.spawn(Actor::existing(actor));
    }
}

fn take_events(realm: &mut GameRealm, notices: &mut Vec<Notice>) {
    let roster = &realm.roster;
    match &mut realm.side {
        Side::Authority(realm) => {
            notices.extend(realm.drain_events().filter_map(|event| match event {
                Event::Actor(event) => address_actor_event(roster, event),
                Event::Inventory(event) => address_inventory_event(roster, event),
                _ => None,
            }));
        }
        Side::Replica { replica, askers } => {
            let is_connected = replica.status() == Status::Connected;
            for event in replica.drain_events() {
                match &event {
                    // The replica has dropped its state, but the actor keeps its entity.
                    ReplicaEvent::Actor(ActorEvent::Despawned { .. }) if !is_connected => continue,
                    ReplicaEvent::Actor(event) => {
                        notices.extend(address_actor_event(roster, event.clone()));
                        continue;
                    }
                    ReplicaEvent::Confirmed { request, .. } => _ = askers.remove(request),
                    ReplicaEvent::Rejected { request, reason, .. } => {
                        let error = CommandError::Rejected { reason: reason.clone() };
                        let refused =
                            askers.remove(request).map(|entity| Refused { entity, error });
                        notices.extend(refused.map(Notice::Refused));
                    }
                    _ => {}
                }
                notices.push(Notice::Net(NetMessage::Replica(event)));
            }
        }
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
        | ActorEvent::EffectRemoved { effect, .. }
        | ActorEvent::ImmunityBlocked { effect, .. }
        | ActorEvent::ModifierSkipped { effect, .. } => Some(effect.source),
        ActorEvent::Cue { context, .. } | ActorEvent::DamageReceived { context, .. } => {
            context.source()
        }
        ActorEvent::Gameplay { event, .. } => event.other,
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
