//! Bytes over links that are long or slow, in the crowd of the bandwidth table.

use std::sync::LazyLock;
use std::time::Duration;

use panoply::net::{LossyLink, Request, Server, Status};
use panoply::{ActorId, Content, Realm};

use crate::busy;
use crate::sight::sight;
use crate::wire::{CLIENT, TICK, Wire};

static CROWD: LazyLock<(Realm, Vec<ActorId>)> = LazyLock::new(|| busy::crowd("mixed", 1_000));

fn in_the_crowd(link: impl Fn(LossyLink) -> LossyLink) -> Wire {
    Wire::new(CROWD.0.clone(), CROWD.1[0], 1, link)
}

fn play_busily(wire: &mut Wire, ticks: std::ops::Range<usize>) {
    for tick in ticks {
        busy::stir(&mut wire.realm, &CROWD.1, tick);
        wire.frame();
    }
}

/// Actors that cost little to encode, for a test that needs many ticks.
fn in_a_light_crowd(link: impl Fn(LossyLink) -> LossyLink) -> (Wire, Vec<ActorId>) {
    let pack = "attribute_sets.Body = { Noise = 0 }\nactors.person = { attribute_sets = ['Body'] }";
    let mut realm = Realm::new(Content::from_toml(pack).unwrap());
    let actors = Vec::from_iter((0..20).map(|_| realm.spawn("person").unwrap()));
    (Wire::new(realm, actors[0], 1, link).joined(), actors)
}

fn change_all(wire: &mut Wire, actors: &[ActorId], tick: usize) {
    for &actor in actors {
        wire.realm.actor_mut(actor).unwrap().set_base("Noise", tick as f64 + 0.1).unwrap();
    }
}

fn assert_has_caught_up(wire: &mut Wire) {
    wire.settle();
    assert!(sight(wire.replica.realm(), None) == sight(&wire.realm, Some(&CROWD.1[..1])));
}

#[test]
fn latency_costs_no_bytes_and_a_busy_tick_is_under_a_kilobyte() {
    let [near, far, lossy] = [(0, 0.0), (3, 0.0), (3, 0.02)].map(|(delay, loss)| {
        let mut wire = in_the_crowd(|link| link.delay(delay..=delay).loss(loss));
        wire.settle();
        assert!(wire.bytes_sent() < 250_000, "a join of {} bytes", wire.bytes_sent());
        play_busily(&mut wire, 0..20);
        wire.sent.clear();
        play_busily(&mut wire, 20..84);
        let bytes = wire.bytes_sent() / 64;
        assert_has_caught_up(&mut wire);
        bytes
    });
    assert!(far <= near + near / 10 && lossy < 1_000, "{near}, {far} and {lossy} bytes a tick");
}

#[test]
fn a_join_over_a_slow_stream_is_sent_once() {
    let mut direct = in_the_crowd(|link| link);
    direct.settle();
    let state = direct.bytes_sent();
    for bytes_a_second in [10_000, 60_000, 125_000, 1_250_000] {
        let bandwidth = bytes_a_second / 64;
        let mut wire = in_the_crowd(|link| link.ordered().bandwidth(bandwidth).delay(2..=4));
        let frames = wire.settle();
        assert!(wire.bytes_sent() < state + state / 10, "{} for {state}", wire.bytes_sent());
        assert!(frames < state / bandwidth * 5 / 4 + 48, "{frames} frames at {bytes_a_second}");
    }
}

#[test]
fn a_stream_that_is_too_slow_for_a_busy_crowd_builds_no_queue() {
    let bandwidth = 20_000 / 64;
    let mut wire = in_the_crowd(|link| link.ordered().bandwidth(bandwidth).delay(2..=2)).joined();
    play_busily(&mut wire, 0..320);
    let queued = wire.down.bytes_in_flight();
    assert!(queued < 32 * bandwidth, "{queued} bytes, which is over half a second");
    assert!(wire.stats().actors_waiting > 0);
    assert_has_caught_up(&mut wire);
}

#[test]
fn small_unreliable_messages_are_enough_for_a_join_and_a_large_request() {
    let (realm, actors) = busy::crowd("full", 40);
    for (seed, size) in (0..8).zip([128, 1_200].into_iter().cycle()) {
        let link = |link: LossyLink| link.loss(0.3).duplication(0.1).delay(0..=6);
        let mut wire = Wire::new(realm.clone(), actors[0], seed, link);
        wire.server = Server::new(&wire.realm).with_message_size(size);
        wire.server.connect(CLIENT).own(actors[0]);
        wire.settle();
        assert!(sight(wire.replica.realm(), None) == sight(&wire.realm, Some(&actors[..1])));

        wire.replica.request(Request::release_input(actors[0], "x".repeat(5_000))).unwrap();
        assert!(wire.replica.clone().outgoing().unwrap().len() <= size);
        wire.settle();
        assert!(wire.sent.iter().flatten().all(|&message| message <= size));
    }
}

#[test]
fn a_link_whose_way_grows_longer_is_used_in_full_again() {
    let (mut wire, actors) = in_a_light_crowd(|link| link);
    wire.down = wire.down.clone().delay(20..=20);
    let waiting = Vec::from_iter((0..520).map(|tick| {
        change_all(&mut wire, &actors, tick);
        wire.frame();
        wire.stats().actors_waiting
    }));
    assert!(waiting.iter().any(|&it| it > 0) && waiting[470..].iter().all(|&it| it == 0));
}

#[test]
fn a_stalled_server_takes_no_honest_client_for_a_flood() {
    let (realm, actors) = busy::crowd("mixed", 20);
    // A client at 240 frames a second, which asks for something in each of them for as long as it can.
    for seconds in [0.6, 30.0] {
        let mut wire =
            Wire::new(realm.clone(), actors[0], 2, |it| it.delay(6..=8).duplication(0.1)).joined();
        for tick in 0..32 {
            busy::stir(&mut wire.realm, &actors, tick);
            wire.frame();
        }
        for _ in 0..(seconds * 240.0) as u32 {
            let _ = wire.replica.request(Request::release_input(actors[0], "jump"));
            wire.client_frame(TICK / 4);
            for message in wire.up.deliver() {
                wire.server.receive(&mut wire.realm, CLIENT, &message).unwrap();
            }
        }
        wire.settle();
        assert_eq!((wire.replica.status(), wire.rejections()), (Status::Connected, 0));
    }
}

#[test]
fn a_request_after_an_outage_is_answered_at_once() {
    for outage in [600, 660] {
        let (mut wire, actors) = in_a_light_crowd(|link| link.delay(2..=2));
        wire.down = wire.down.clone().loss(1.0);
        for tick in 0..outage {
            change_all(&mut wire, &actors, tick.min(100));
            wire.frame();
        }
        wire.down = wire.down.clone().loss(0.0);
        wire.replica.request(Request::release_input(actors[0], "jump")).unwrap();
        let frames = wire.settle();
        assert!(frames < 32, "{frames} frames after an outage of {outage}");
    }
}

#[test]
fn statistics_tell_the_round_trip_the_loss_and_the_bytes() {
    let (realm, actors) = busy::crowd("mixed", 20);
    let mut wire = Wire::new(realm, actors[0], 3, |link| link.delay(3..=3));
    assert_eq!(wire.stats().round_trip, None);
    wire.down = wire.down.clone().loss(0.1);
    for tick in 0..600 {
        busy::move_gear(&mut wire.realm, actors[tick % 20]);
        wire.frame();
    }
    let stats = wire.stats();
    // Three ticks each way, and one for each side to answer.
    assert!(stats.round_trip.unwrap().abs_diff(8 * TICK) < Duration::from_millis(2), "{stats:?}");
    assert!((0.05..0.15).contains(&stats.loss), "{stats:?}");
    assert_eq!(stats.bytes_sent, wire.bytes_sent() as u64);
    assert!(stats.bytes_received > 0 && stats.bytes_waiting > 0);
    wire.settle();
    assert_eq!((wire.stats().bytes_waiting, wire.stats().actors_waiting), (0, 0));
}
