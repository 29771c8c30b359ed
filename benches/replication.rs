//! Bytes and server time for each tick, with 64 clients that each own one of 1,000 geared actors
//! and see them all.
//!
//! In a busy tick of 1/64 s, about 16 periods fall, 16 buffs land and 16 end, and 4 actors move a
//! piece of gear. A round trip takes about 100 ms, and 2% of messages are lost. The time is that of
//! `Server::receive` and `Server::update`; the realm's own tick and the replicas are left out.

#[path = "support/busy.rs"]
mod busy;
mod support;

use std::time::{Duration, Instant};

use panoply::net::{ClientId, LossyLink, Replica, Server};
use panoply::{ActorId, Realm};

const CLIENTS: u64 = 64;
const ACTORS: usize = 1_000;
const TICK: Duration = Duration::from_micros(15_625);
const TICKS: usize = 128;

struct Client {
    id: ClientId,
    replica: Replica,
    up: LossyLink,
    down: LossyLink,
}

struct Game {
    realm: Realm,
    actors: Vec<ActorId>,
    server: Server,
    clients: Vec<Client>,
}

impl Game {
    fn new(mode: &str) -> Self {
        let (realm, actors) = busy::crowd(mode, ACTORS);
        let mut server = Server::new(&realm);
        let client = |number| {
            let id = ClientId::new(number);
            server.connect(id).own(actors[number as usize]);
            let link = |seed| LossyLink::new(seed).loss(0.02);
            // With the tick that a client takes to answer, a round trip is 6.5 ticks on average.
            let (up, down) = (link(number).delay(2..=3), link(!number).delay(3..=3));
            Client { id, replica: Replica::new(realm.content().clone()), up, down }
        };
        let clients = (0..CLIENTS).map(client).collect();
        Self { realm, actors, server, clients }
    }

    /// One tick of the network. It gives the server's time.
    fn exchange(&mut self) -> Duration {
        let arrived = Vec::from_iter(self.clients.iter_mut().map(|it| (it.id, it.up.deliver())));
        let start = Instant::now();
        for (client, messages) in &arrived {
            for message in messages {
                self.server.receive(&mut self.realm, *client, message).unwrap();
            }
        }
        let messages = self.server.update(&self.realm);
        let time = start.elapsed();

        for (client, message) in messages {
            self.clients[client.get() as usize].down.send(message);
        }
        for Client { replica, up, down, .. } in &mut self.clients {
            down.deliver().iter().for_each(|message| replica.receive(message).unwrap());
            replica.outgoing().into_iter().for_each(|message| up.send(message));
            replica.drain_events().for_each(drop);
        }
        self.realm.drain_events().for_each(drop);
        time
    }

    fn settle(&mut self) {
        self.exchange();
        while !self.clients.iter().all(|client| self.server.is_up_to_date(client.id)) {
            self.exchange();
        }
    }

    /// The bytes that each client is sent meanwhile, repeats included.
    fn bytes_of(&mut self, play: impl FnOnce(&mut Self)) -> Vec<u64> {
        let sent = |game: &Self| {
            Vec::from_iter(
                game.clients.iter().map(|it| game.server.stats(it.id).unwrap().bytes_sent),
            )
        };
        let before = sent(self);
        play(self);
        sent(self).into_iter().zip(before).map(|(after, before)| after - before).collect()
    }

    fn busy_tick(&mut self, tick: usize) -> Duration {
        busy::stir(&mut self.realm, &self.actors, tick);
        self.realm.tick(TICK).unwrap();
        self.exchange()
    }
}

fn mean(bytes: Vec<u64>) -> f64 {
    bytes.iter().sum::<u64>() as f64 / bytes.len() as f64
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e6
}

fn main() {
    println!(
        "mode     join, bytes  busy tick, bytes  busy tick, us  idle tick, bytes  idle tick, us  equip to its owner, bytes"
    );
    for mode in ["full", "mixed", "minimal"] {
        let mut game = Game::new(mode);
        let join = mean(game.bytes_of(Game::settle));

        let (mut idle_times, mut busy_times) = (Vec::new(), Vec::new());
        let idle =
            mean(game.bytes_of(|game| idle_times.extend((0..TICKS).map(|_| game.exchange()))));

        busy::move_gear(&mut game.realm, game.actors[0]);
        game.settle();
        busy::move_gear(&mut game.realm, game.actors[0]);
        let equip = game.bytes_of(|game| _ = game.exchange())[0];

        (0..32).for_each(|tick| _ = game.busy_tick(tick));
        let play =
            |game: &mut Game| busy_times.extend((32..32 + TICKS).map(|it| game.busy_tick(it)));
        let busy = mean(game.bytes_of(play)) / TICKS as f64;
        let (busy_time, idle_time) = (median(busy_times), median(idle_times));
        println!(
            "{mode:<8} {join:>11.0}  {busy:>16.1}  {busy_time:>13.0}  {idle:>16}  {idle_time:>13.0}  {equip:>25}"
        );
    }
    println!("Bytes are for one client, and times for all {CLIENTS}.");
}
