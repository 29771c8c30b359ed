//! A crowd in which much happens.

use std::time::Duration;

use panoply::{ActorId, Application, Realm, Transaction, owner_of};

use super::support;

/// Geared actors, whose periods are spread over a second.
pub(crate) fn crowd(replication: &str, actors: usize) -> (Realm, Vec<ActorId>) {
    let mut realm = Realm::new(support::content(replication));
    let spawn = |_| {
        realm.tick(Duration::from_secs(1) / actors as u32).unwrap();
        support::spawn_geared(&mut realm)
    };
    let actors = (0..actors).map(spawn).collect();
    (realm, actors)
}

/// Puts on a piece of gear, or takes it off.
pub(crate) fn move_gear(realm: &mut Realm, actor: ActorId) {
    let gear = realm.inventory().query(owner_of(actor)).kind("gear0").items().next().unwrap();
    let to = if gear.container().name() == Some("worn") { "bag" } else { "worn" };
    realm
        .commit(&Transaction::new().equip(gear.id(), realm.container(actor, to).unwrap()))
        .unwrap();
}

/// Starts 16 buffs of a quarter of a second, and has 4 actors move a piece of gear.
pub(crate) fn stir(realm: &mut Realm, actors: &[ActorId], tick: usize) {
    for n in 0..16 {
        let mut actor = realm.actor_mut(actors[(tick * 16 + n) % actors.len()]).unwrap();
        actor.apply(Application::new("buff0").level(0.25)).unwrap();
    }
    (0..4).for_each(|n| move_gear(realm, actors[(tick * 4 + n) * 7 % actors.len()]));
}
