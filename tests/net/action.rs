//! Projectiles, guards, loot on the ground and a server that is gone.

use std::time::Duration;

use panoply::net::{Asker, ClientId, Replica, ReplicaEvent, Request, RequestError, Status};
use panoply::{Activation, ActorEvent, ActorId, Content, GroundDrop, Realm, Transaction, owner_of};

use crate::wire::{CLIENT, Wire};

const PACK: &str = r#"
containers.pack = { type = "Container.Bag", slots = 6 }
items.bomb = { grants = [{ ability = "throw" }] }
effects.cut = { modifiers = [{ attribute = "IncomingDamage", value = 30 }] }
effects.hex = { replicate = "none", modifiers = [{ attribute = "IncomingDamage", value = 999 }] }
abilities.throw = { launches = ["cut"], activate_if = { none = ["State.Bound"] } }
abilities.strike = { target_effects = ["cut"] }
actors.hero = { attribute_sets = ["Health"], abilities = ["strike"], containers = { bag = "pack" }, items.bag = ["bomb"] }
actors.ground = { ability_system = false, containers = { heap = "pack" } }
"#;

fn wire() -> (Wire, [ActorId; 3]) {
    let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
    let heroes = [(); 3].map(|()| realm.spawn("hero").unwrap());
    (Wire::new(realm, heroes[0], 5, |link| link.loss(0.2).delay(4..=8)).joined(), heroes)
}

fn bomb(realm: &Realm, of: ActorId) -> panoply::ItemId {
    realm.inventory().items(owner_of(of)).next().unwrap().id()
}

fn reasons(wire: &mut Wire) -> Vec<String> {
    wire.settle();
    let reason =
        |it| if let ReplicaEvent::Rejected { reason, .. } = it { Some(reason) } else { None };
    wire.events.drain(..).filter_map(reason).collect()
}

#[test]
fn a_shot_is_told_once_names_only_what_is_seen_and_is_retracted_if_refused() {
    let (mut wire, [own, other, hidden]) = wire();
    wire.server.client_mut(CLIENT).unwrap().see_only([other]);
    wire.settle();
    wire.replica.request(Request::activate(own, "throw")).unwrap();
    wire.realm
        .actor_mut(other)
        .unwrap()
        .activate(Activation::new("throw").target(hidden).target(own))
        .unwrap();
    wire.realm.actor_mut(hidden).unwrap().activate("throw").unwrap();
    wire.settle();
    let shot = |event| match event {
        ReplicaEvent::Actor(ActorEvent::Launched(it)) => {
            Some((it.run.actor, it.targets, it.context.source_object().is_some(), it.specs.len()))
        }
        _ => None,
    };
    let shots = Vec::from_iter(wire.events.drain(..).filter_map(shot));
    assert_eq!(shots, [(own, vec![], true, 0), (other, vec![own], false, 0)]);

    wire.realm.actor_mut(own).unwrap().add_tag("State.Bound").unwrap();
    wire.replica.request(Request::activate(own, "throw")).unwrap();
    wire.settle();
    assert!(matches!(wire.events.last(), Some(ReplicaEvent::Retracted(ActorEvent::Launched(_)))));
}

#[test]
fn a_target_that_has_left_sight_spoils_no_swing_and_a_hidden_blow_names_no_killer() {
    let (mut wire, [own, near, leaving]) = wire();
    wire.server.client_mut(CLIENT).unwrap().see_only([near]);
    let strike = |targets: &[ActorId]| {
        Request::activate(
            own,
            targets.iter().fold(Activation::new("strike"), |it, &at| it.target(at)),
        )
    };
    wire.replica.request(strike(&[leaving, near])).unwrap();
    wire.replica.request(strike(&[leaving])).unwrap();
    wire.settle();
    assert!(
        wire.events
            .iter()
            .any(|it| matches!(*it, ReplicaEvent::OutOfSight { actor, .. } if actor == leaving))
    );
    assert_eq!(reasons(&mut wire), ["not_allowed"]);
    assert_eq!(
        [near, leaving].map(|it| wire.realm.attribute(it, "Health")),
        [Some(70.0), Some(100.0)]
    );

    wire.realm
        .actor_mut(own)
        .unwrap()
        .apply(panoply::Application::new("hex").source(near))
        .unwrap();
    wire.settle();
    assert!(matches!(
        wire.events.last(),
        Some(ReplicaEvent::Actor(ActorEvent::Died { killer: None, .. }))
    ));
}

#[test]
fn a_guard_refuses_with_its_own_reason_before_anything_runs() {
    let (mut wire, [own, near, far]) = wire();
    for target in [far, near] {
        wire.replica
            .request(Request::activate(own, Activation::new("strike").target(target)))
            .unwrap();
    }
    let guard =
        |asker: &Asker<'_>| if asker.actors() == [own, far] { Err("out_of_range") } else { Ok(()) };
    let message = wire.replica.outgoing().unwrap();
    assert_eq!(
        wire.server.receive_guarded(&mut wire.realm, CLIENT, &message, guard).unwrap().len(),
        2
    );
    assert_eq!(reasons(&mut wire), ["out_of_range"]);
    assert_eq!([near, far].map(|it| wire.realm.attribute(it, "Health")), [Some(70.0), Some(100.0)]);
}

#[test]
fn the_ground_is_open_to_those_that_it_names_and_sees() {
    let (mut wire, [own, other, third]) = wire();
    let [theirs, for_all] = [other, third].map(|it| bomb(&wire.realm, it));
    wire.realm.drop_on_ground(&GroundDrop::pile(theirs).only_for([other])).unwrap();
    let heap = wire.realm.drop_on_ground(&GroundDrop::pile(for_all)).unwrap().unwrap();
    let seen = |wire: &mut Wire| {
        wire.settle();
        [theirs, for_all].map(|it| wire.replica.realm().inventory().item(it).is_some())
    };
    assert_eq!(seen(&mut wire), [false, true]);
    assert_eq!(wire.replica.realm().ground(heap).unwrap().dropped_by(), None);
    wire.server.client_mut(CLIENT).unwrap().own(other);
    assert_eq!(seen(&mut wire), [true, true]);
    wire.server.client_mut(CLIENT).unwrap().disown(other);
    assert_eq!(seen(&mut wire), [false, true]);

    let take = Transaction::new().move_to(for_all, wire.realm.container(own, "bag").unwrap());
    wire.replica.request(take).unwrap();
    wire.server.client_mut(CLIENT).unwrap().see_only([]);
    assert_eq!(reasons(&mut wire).len(), 1);
    assert!(wire.realm.actor(heap).is_ok());

    // A client that joins later finds it open too.
    wire.server.disconnect(CLIENT);
    wire.server.connect(ClientId::new(9)).see_only([]);
    wire.server.connect(CLIENT).own(own);
    wire.replica = Replica::new(wire.realm.content().clone());
    assert_eq!(seen(&mut wire), [false, true]);
}

#[test]
fn a_client_drops_only_its_own_piles_and_only_for_all() {
    let (mut wire, [own, other, _]) = wire();
    let [mine, theirs] = [own, other].map(|it| bomb(&wire.realm, it));
    let forbidden = [
        GroundDrop::pile(theirs),
        GroundDrop::pile(mine).archetype("hero"),
        GroundDrop::pile(mine).only_for([own]),
        GroundDrop::all_of(other),
    ];
    for drop in forbidden {
        assert_eq!(wire.replica.request(drop), Err(RequestError::NotAllowed));
    }
    wire.replica.request(GroundDrop::pile(mine)).unwrap();
    assert!(reasons(&mut wire).is_empty());
    assert_eq!(wire.realm.grounds().map(|it| it.dropped_by()).collect::<Vec<_>>(), [Some(own)]);
}

#[test]
fn a_replica_is_stale_only_while_its_server_is_silent() {
    let (mut wire, _) = wire();
    (0..64 * 30).for_each(|_| wire.frame());
    assert!(wire.events.is_empty() && wire.bytes_sent() < 1_000);

    let second = Duration::from_secs(1);
    (0..6).for_each(|_| wire.client_frame(second));
    assert_eq!(wire.replica.status(), Status::Stale);
    (0..256).for_each(|_| wire.frame());
    assert_eq!(wire.events, [ReplicaEvent::Stale, ReplicaEvent::Resumed]);
}

#[test]
fn a_guard_can_measure_a_move_between_two_heaps_from_the_clients_hero() {
    let (mut wire, [own, other, third]) = wire();
    let piles = [other, third].map(|it| bomb(&wire.realm, it));
    let [far, near] =
        piles.map(|it| wire.realm.drop_on_ground(&GroundDrop::pile(it)).unwrap().unwrap());
    wire.settle();
    let pull = Transaction::new().move_to(piles[0], wire.realm.container(near, "heap").unwrap());
    wire.replica.request(pull).unwrap();
    let (message, mut concerned) = (wire.replica.outgoing().unwrap(), Vec::new());
    let guard = |asker: &Asker<'_>| {
        concerned = asker.actors();
        Ok(())
    };
    wire.server.receive_guarded(&mut wire.realm, CLIENT, &message, guard).unwrap();
    assert_eq!(concerned, [far, near, own]);
}

#[test]
fn the_ground_closes_at_once_to_a_client_that_loses_the_actor_it_is_for() {
    let (mut wire, [own, other, _]) = wire();
    let pile = bomb(&wire.realm, other);
    wire.server.client_mut(CLIENT).unwrap().own(other);
    wire.realm.drop_on_ground(&GroundDrop::pile(pile).only_for([other])).unwrap();
    wire.settle();
    let take = Transaction::new().move_to(pile, wire.realm.container(own, "bag").unwrap());
    wire.replica.request(take).unwrap();
    wire.server.client_mut(CLIENT).unwrap().disown(other);
    let message = wire.replica.outgoing().unwrap();
    wire.server.receive(&mut wire.realm, CLIENT, &message).unwrap();
    assert_eq!(reasons(&mut wire), ["not_allowed"]);
    assert!(wire.replica.realm().inventory().item(pile).is_none());
}
