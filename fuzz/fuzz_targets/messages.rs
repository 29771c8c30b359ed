//! Any bytes as a message to a server or to a replica, after a real handshake.
//!
//! The first byte chooses the moment in an honest conversation, and so the direction. The rest
//! stands in for the message of that moment, with a right checksum. The conversation then goes on.

#![no_main]

use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use panoply::net::{ClientId, Replica, Request, Server};
use panoply::{Activation, Transaction};
use panoply_fuzz::{Fight, add_samples, play_on, with_checksum, without_checksum};

const CLIENT: ClientId = ClientId::new(1);
const ROUNDS: usize = 6;

fuzz_target!(init: add_samples("messages", samples()), |bytes: &[u8]| {
    let Some((&chosen, forged)) = bytes.split_first() else { return };
    converse(|moment, honest| {
        if moment == usize::from(chosen) % (2 * ROUNDS) { with_checksum(forged.into()) } else { honest }
    });
});

fn samples() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    converse(|moment, honest| {
        samples.push([&[moment as u8], without_checksum(&honest)].concat());
        honest
    });
    samples
}

/// Each message passes through `wire`: to the server at even moments, to the replica at odd ones.
fn converse(mut wire: impl FnMut(usize, Vec<u8>) -> Vec<u8>) {
    let Fight { mut realm, hero, ogre, sword, potions } = Fight::start();
    let (mut server, mut replica) = (Server::new(&realm), Replica::new(realm.content().clone()));
    server.connect(CLIENT).own(hero);
    let (bag, worn) =
        (realm.container(hero, "bag").unwrap(), realm.container(hero, "worn").unwrap());
    let frame = Duration::from_millis(400);

    for round in 0..ROUNDS {
        let requests = match round {
            3 => vec![
                Request::activate(hero, Activation::new("strike").target(ogre)),
                Transaction::new().split(potions, 1, bag).move_to(sword, bag.slot(5)).into(),
            ],
            4 => vec![
                Transaction::new().equip(sword, worn).select(bag.slot(0)).into(),
                Request::activate(hero, "drink"),
                Request::cancel(hero, "strike"),
            ],
            _ => Vec::new(),
        };
        requests.into_iter().for_each(|request| _ = replica.request(request));
        if let Some(message) = replica.outgoing() {
            _ = server.receive(&mut realm, CLIENT, &wire(2 * round, message));
        }
        realm.tick(frame).unwrap();
        replica.tick(frame);
        for (_, message) in server.update(&realm) {
            _ = replica.receive(&wire(2 * round + 1, message));
        }
    }
    play_on(&mut realm);
}
