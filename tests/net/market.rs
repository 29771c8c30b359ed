//! Clients craft, buy, sell and trade over a bad network, while the server saves and loads.

mod books;
mod wishes;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use panoply::net::{Access, LossyLink, Replica, ReplicaEvent, Request, Server};
use panoply::save::{Format, RealmSave};
use panoply::{ActorId, Content, Deal, ItemView, Realm, Transaction, actor_of};

use self::books::{PACK, assert_accounted_for, offers};
use self::wishes::wish;
use crate::common::{self, Dice};
use crate::table::id;

/// A counter on a pile that is never offered.
const SECRET: i64 = 0x1234_5678_9abc;

/// What a client saw as it asked.
#[derive(Debug)]
enum Seen {
    Total(Option<u64>),
    Offers(Vec<String>),
    Nothing,
}

struct Player {
    owned: Vec<ActorId>,
    replica: Replica,
    up: LossyLink,
    down: LossyLink,
    /// For each request that the server has yet to run.
    seen: VecDeque<Seen>,
}

struct Market {
    realm: Realm,
    server: Server,
    players: Vec<Player>,
    people: Vec<ActorId>,
    merchant: ActorId,
    /// The offers that each side saw as it last accepted.
    accepted: BTreeMap<ActorId, Vec<String>>,
    reached: BTreeSet<String>,
}

fn content() -> Content {
    Content::from_toml(PACK).unwrap()
}

fn tells(message: &[u8], number: i64) -> bool {
    let mut encodings = [postcard::to_allocvec(&number), postcard::to_allocvec(&(number as u64))];
    encodings.iter_mut().flatten().any(|it| message.windows(it.len()).any(|bytes| bytes == &it[..]))
}

impl Market {
    /// The first client owns two people. The last sees nobody but its own and the merchant.
    fn new(dice: &mut Dice) -> Self {
        let mut realm = Realm::new(content());
        let people = Vec::from_iter((0..4).map(|_| realm.spawn("person").unwrap()));
        let merchant = realm.spawn("merchant").unwrap();
        for (&person, number) in people.iter().zip(0..) {
            let bag = realm.container(person, "bag").unwrap();
            let diary = panoply::NewItem::new("diary").counter("Text", SECRET + number);
            realm.commit(&Transaction::new().give(bag, diary)).unwrap();
        }
        let mut server = Server::new(&realm);
        let mut link = || LossyLink::new(dice.roll()).loss(0.3).duplication(0.2).delay(0..=2);
        let player = |(client, owned): (usize, &[ActorId])| {
            let mut rights = server.connect(id(client));
            owned.iter().for_each(|&actor| _ = rights.own(actor));
            for shop in ["stall", "bazaar"] {
                rights.open(realm.container(merchant, shop).unwrap(), Access::Look);
            }
            if client == 2 {
                rights.see_only([]);
            }
            let (replica, seen) = (Replica::new(content()), VecDeque::new());
            Player { owned: owned.to_vec(), replica, up: link(), down: link(), seen }
        };
        let owned = [&people[..2], &people[2..3], &people[3..]];
        let players = owned.into_iter().enumerate().map(player).collect();
        Self { realm, server, players, people, merchant, accepted: [].into(), reached: [].into() }
    }

    /// Runs a message's requests, and each again on a copy, so that the books see them one by one.
    fn receive(&mut self, client: usize, message: &[u8]) {
        let mut copy = self.realm.clone();
        let answers = self.server.receive(&mut self.realm, id(client), message).unwrap();
        for answer in &answers {
            let seen = self.players[client].seen.pop_front().unwrap();
            if let Err(reason) = answer.outcome {
                self.reached.insert(reason.into());
                continue;
            }
            let (request, before) = (answer.request.clone().unwrap(), copy.clone());
            request.clone().into_command(before.content()).run(&mut copy).unwrap();
            let total = assert_accounted_for(&before, &copy, &request);
            let what = match (request, seen) {
                (Request::Deal(Deal::Buy(it)), Seen::Total(seen)) => {
                    assert!(total <= seen.unwrap_or(0), "{it:?} cost {total}, not {seen:?}");
                    "a purchase"
                }
                (Request::Deal(Deal::Sell(it)), Seen::Total(seen)) => {
                    assert!(total >= seen.unwrap(), "{it:?} earned {total}, not {seen:?}");
                    "a sale"
                }
                (Request::Deal(Deal::Accept { actor, .. }), Seen::Offers(seen)) => {
                    self.accepted.insert(actor, seen);
                    if copy.trade(actor).is_some() {
                        continue;
                    }
                    let partner = before.trade(actor).unwrap().partner().actor();
                    for side in [actor, partner] {
                        assert_eq!(self.accepted.remove(&side), Some(offers(&before, side)));
                    }
                    match [actor, partner].map(|it| self.people.iter().position(|&p| p == it)) {
                        _ if offers(&before, actor).is_empty() => continue,
                        [Some(0 | 1), Some(0 | 1)] => "an exchange within one client",
                        [Some(3), _] | [_, Some(3)] => "an exchange with somebody unseen",
                        _ => "an exchange",
                    }
                }
                (Request::Deal(Deal::Craft(_)), _) => "a craft",
                _ => continue,
            };
            self.reached.insert(what.into());
        }
        if !answers.is_empty() {
            assert_eq!(common::state(&copy), common::state(&self.realm));
        }
    }

    fn frame(&mut self) {
        for client in 0..self.players.len() {
            let player = &mut self.players[client];
            player.replica.outgoing().into_iter().for_each(|message| player.up.send(message));
            player.up.deliver().iter().for_each(|message| self.receive(client, message));
        }
        for (client, message) in self.server.update(&self.realm) {
            let player = &mut self.players[client.get() as usize];
            for (person, number) in self.people.iter().zip(0..) {
                let is_own = player.owned.contains(person);
                assert!(is_own || !tells(&message, SECRET + number), "{client} reads a diary");
                if is_own && tells(&message, SECRET + number) {
                    self.reached.insert("a counter is found in the bytes".into());
                }
            }
            player.down.send(message);
        }
        for player in &mut self.players {
            for message in player.down.deliver() {
                player.replica.receive(&message).unwrap();
                if player.replica.pending_count() == 0 {
                    player.seen.clear();
                }
            }
            let is_interrupted = |it: &ReplicaEvent| matches!(it, ReplicaEvent::Rejected { reason, .. } if reason == "interrupted");
            if player.replica.drain_events().filter(is_interrupted).count() > 0 {
                self.reached.insert("interrupted".into());
            }
        }
    }

    fn ask(&mut self, dice: &mut Dice) {
        let player = &mut self.players[dice.pick(&[0, 0, 1, 2])];
        let (realm, actor) = (player.replica.realm(), dice.pick(&player.owned));
        let Some(request) = wish(realm, actor, self.merchant, dice) else { return };
        let seen = match &request {
            Request::Deal(Deal::Buy(it)) => Seen::Total(realm.price(it).ok()),
            Request::Deal(Deal::Sell(it)) => Seen::Total(realm.proceeds(it).ok()),
            Request::Deal(Deal::Accept { .. }) => Seen::Offers(offers(realm, actor)),
            _ => Seen::Nothing,
        };
        let names_a_stand_in =
            matches!(&request, Request::Deal(it) if it.items().iter().any(|it| it.get() >> 60 > 0));
        if player.replica.request(request).is_ok() {
            player.seen.push_back(seen);
            self.reached.extend(names_a_stand_in.then(|| "a deal in a predicted pile".into()));
        }
    }

    /// What the game itself does meanwhile.
    fn meddle(&mut self, dice: &mut Dice) {
        let [one, other] = [(); 2].map(|()| dice.pick(&self.people));
        let bags = [one, other].map(|it| self.realm.container(it, "bag").unwrap());
        match dice.below(60) {
            0 if dice.one_in(2) => {
                let save = RealmSave::of(&self.realm, dice.pick(&[Format::Binary, Format::Json]));
                let before = common::state(&self.realm);
                self.realm = save.load(self.realm.content().clone()).unwrap().0;
                assert_eq!(common::state(&self.realm), before);
            }
            1..6 => {
                let charm = dice.below(6) as f64;
                self.realm.actor_mut(one).unwrap().set_base("Charm", charm).unwrap();
            }
            6..9 => {
                let piles = common::piles(&self.realm).into_iter();
                let axes = piles.filter(|it| it.counter("Edge").is_some()).map(|it| it.id());
                if let Some(axe) = dice.pick_any(&Vec::from_iter(axes)) {
                    let honed = Transaction::new().set_counter(axe, "Edge", dice.below(5) as i64);
                    self.realm.commit(&honed).unwrap();
                }
            }
            9..20 => _ = self.realm.deal(Deal::Trade(bags[0], bags[1])),
            _ => {}
        }
    }

    fn assert_agreed_once_quiet(&mut self) {
        let is_quiet = |market: &Self| {
            let mut players = market.players.iter().enumerate();
            players.all(|(n, it)| {
                market.server.is_up_to_date(id(n)) && it.replica.pending_count() == 0
            })
        };
        let quiet = (0..2_000).find(|_| {
            self.frame();
            is_quiet(self)
        });
        assert!(quiet.is_some(), "the network never went quiet");
        for Player { owned, replica, .. } in &self.players {
            let trades = owned.iter().filter_map(|&it| self.realm.trade(it));
            let offered =
                Vec::from_iter(trades.flat_map(|it| it.partner().offers()).map(|it| it.0));
            let is_shown = |pile: &ItemView<'_>| {
                let mut around = std::iter::successors(Some(*pile), |it| it.container().host());
                let owner = actor_of(pile.owner());
                owned.contains(&owner)
                    || owner == self.merchant
                    || around.any(|it| offered.contains(&it.id()))
            };
            let facts = |it: ItemView<'_>| (it.owner(), books::describe(it));
            assert_eq!(
                Vec::from_iter(common::piles(replica.realm()).into_iter().map(facts)),
                Vec::from_iter(common::piles(&self.realm).into_iter().filter(is_shown).map(facts))
            );
            for &actor in owned {
                let facts = |realm: &Realm| {
                    let trade = realm.trade(actor);
                    let sides = trade.map(|it| [it, it.partner()].map(|it| it.has_accepted()));
                    (
                        offers(realm, actor),
                        sides,
                        trade.map(|it| it.version()),
                        realm.attribute(actor, "Gold"),
                    )
                };
                assert_eq!(facts(replica.realm()), facts(&self.realm));
            }
        }
    }
}

#[test]
fn every_unit_is_accounted_for_and_nobody_gets_other_terms_than_they_saw() {
    let mut reached = BTreeSet::new();
    for case in 0..common::config(8).cases {
        println!("case {case}");
        let dice = &mut Dice::new(case.into());
        let mut market = Market::new(dice);
        for turn in 0..200 {
            if turn % 40 == 0 {
                market.assert_agreed_once_quiet();
            }
            market.ask(dice);
            market.meddle(dice);
            (0..dice.below(3)).for_each(|_| market.frame());
        }
        market.assert_agreed_once_quiet();
        reached.append(&mut market.reached);
    }
    let wanted = "a purchase,a sale,a craft,an exchange,an exchange within one client,\
        an exchange with somebody unseen,a deal in a predicted pile,interrupted,price_changed,\
        stale_offer,cost,missing_items,no_room,a counter is found in the bytes";
    assert_eq!(Vec::from_iter(wanted.split(',').filter(|&it| !reached.contains(it))), [""; 0]);
}
