//! Bytes and server time for each tick, with 64 clients that each own one of 1,000 geared actors
//! and see them all.
//!
//! In a busy tick of 1/64 s, about 16 periods fall, 16 buffs land and 16 end, and 4 actors move a
//! piece of gear. Clients acknowledge each update before the next. The time is that of
//! `Server::receive` and `Server::update`; the realm's own tick and the replicas are left out.

mod support;

use std::time::{Duration, Instant};

use panoply::net::{ClientId, Replica, Server};
use panoply::{ActorId, Application, Realm, Transaction, owner_of};

const CLIENTS: usize = 64;
const ACTORS: usize = 1_000;
const TICK: Duration = Duration::from_micros(15_625);
const TICKS: usize = 128;

struct Game {
    realm: Realm,
    actors: Vec<ActorId>,
    server: Server,
    replicas: Vec<Replica>,
}

impl Game {
    fn new(mode: &str) -> Self {
        let content = support::content(mode);
        let mut realm = Realm::new(content.clone());
        let spawn = |_| {
            realm.tick(Duration::from_millis(1)).unwrap();
            support::spawn_geared(&mut realm)
        };
        let actors: Vec<_> = (0..ACTORS).map(spawn).collect();
        let mut server = Server::new(&realm);
        (0..CLIENTS).for_each(|n| _ = server.connect(ClientId::new(n as u64)).own(actors[n]));
        Self { realm, actors, server, replicas: vec![Replica::new(content); CLIENTS] }
    }

    /// The bytes that each client is sent, and the server's time.
    fn exchange(&mut self) -> (Vec<usize>, Duration) {
        let replies: Vec<_> = self.replicas.iter_mut().map(Replica::outgoing).collect();
        let start = Instant::now();
        for (client, reply) in
            (0..).zip(&replies).filter_map(|(n, reply)| Some((n, reply.as_ref()?)))
        {
            self.server.receive(&mut self.realm, ClientId::new(client), reply).unwrap();
        }
        let messages = self.server.update(&self.realm);
        let time = start.elapsed();

        let mut bytes = vec![0; CLIENTS];
        for (client, message) in messages {
            let client = client.get() as usize;
            bytes[client] = message.len();
            self.replicas[client].receive(&message).unwrap();
            self.replicas[client].drain_events().for_each(drop);
        }
        self.realm.drain_events().for_each(drop);
        (bytes, time)
    }

    fn move_gear(&mut self, actor: ActorId) {
        let gear =
            self.realm.inventory().query(owner_of(actor)).kind("gear0").items().next().unwrap();
        let to = if gear.container().name() == Some("worn") { "bag" } else { "worn" };
        let moved = Transaction::new().equip(gear.id(), self.realm.container(actor, to).unwrap());
        self.realm.commit(&moved).unwrap();
    }

    fn busy_tick(&mut self, tick: usize) {
        for n in 0..16 {
            let actor = self.actors[(tick * 16 + n) % ACTORS];
            self.realm
                .actor_mut(actor)
                .unwrap()
                .apply(Application::new("buff0").level(0.25))
                .unwrap();
        }
        (0..4).for_each(|n| self.move_gear(self.actors[(tick * 4 + n) * 7 % ACTORS]));
        self.realm.tick(TICK).unwrap();
    }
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
        let join = (0..3).map(|_| game.exchange().0[0]).max().unwrap();

        let (idle_bytes, idle_times): (Vec<_>, Vec<_>) =
            (0..TICKS).map(|_| game.exchange()).unzip();
        let idle: usize = idle_bytes.iter().flatten().sum();

        game.move_gear(game.actors[0]);
        game.exchange();
        game.move_gear(game.actors[0]);
        let equip = game.exchange().0[0];

        let mut play = |tick| {
            game.busy_tick(tick);
            game.exchange()
        };
        (0..32).for_each(|tick| _ = play(tick));
        let (busy_bytes, busy_times): (Vec<_>, Vec<_>) = (32..32 + TICKS).map(play).unzip();
        let busy = busy_bytes.iter().flatten().sum::<usize>() as f64 / (TICKS * CLIENTS) as f64;
        let (busy_time, idle_time) = (median(busy_times), median(idle_times));
        println!(
            "{mode:<8} {join:>11}  {busy:>16.1}  {busy_time:>13.0}  {idle:>16}  {idle_time:>13.0}  {equip:>25}"
        );
    }
    println!("Bytes are for one client, and times for all {CLIENTS}.");
}
