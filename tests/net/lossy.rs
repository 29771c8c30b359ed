//! Random play over a network that loses 30% of its messages, and doubles and reorders others.

use std::collections::{BTreeSet, HashSet};

use panoply::net::{Access, LossyLink, Replica, ReplicaEvent, Request, Server, Status};
use panoply::{Activation, ActorId, Content, Realm, Transaction, Verdict};
use proptest::prelude::*;

use crate::common::{self, Dice, Pack, STATS, Step, Verb, packs, play, steps};
use crate::sight::{knows_gear, reckoned, sight, tags_of_effects};
use crate::table::{self, id, reseal};

struct Player {
    owned: Vec<ActorId>,
    replica: Replica,
    up: LossyLink,
    down: LossyLink,
    /// All that it should have seen, as of each update.
    true_sights: HashSet<BTreeSet<String>>,
    asked: usize,
    answered: usize,
}

struct Game {
    realm: Realm,
    server: Server,
    players: Vec<Player>,
    requests_run: usize,
}

impl Game {
    /// Each side compiles the content for itself.
    fn new(
        realm: Realm,
        content: impl Fn() -> Content,
        owned: [Vec<ActorId>; 2],
        seed: u64,
    ) -> Self {
        let mut server = Server::new(&realm);
        let mut dice = Dice::new(seed);
        let mut link = || LossyLink::new(dice.roll()).loss(0.3).duplication(0.2).delay(0..=3);
        let player = |(client, owned): (usize, Vec<ActorId>)| {
            let mut rights = server.connect(id(client));
            owned.iter().for_each(|&actor| _ = rights.own(actor));
            let (replica, true_sights) = (Replica::new(content()), HashSet::new());
            Player { owned, replica, up: link(), down: link(), true_sights, asked: 0, answered: 0 }
        };
        let players = owned.into_iter().enumerate().map(player).collect();
        Self { realm, server, players, requests_run: 0 }
    }

    fn random(pack: &Pack, seed: u64) -> Self {
        let realm = common::start(pack.content());
        let actors = common::actors(&realm);
        Self::new(
            realm,
            || pack.content(),
            [vec![actors[0], actors[3]], vec![actors[1], actors[2]]],
            seed,
        )
    }

    /// One frame on every side. `alter` may change each message on its way.
    fn frame_with(&mut self, alter: &mut dyn FnMut(Vec<u8>) -> Vec<u8>) -> usize {
        let mut refused = 0;
        for (client, player) in self.players.iter_mut().enumerate() {
            player.replica.outgoing().into_iter().for_each(|message| player.up.send(message));
            for message in player.up.deliver() {
                let answers = self.server.receive(&mut self.realm, id(client), &alter(message));
                self.requests_run +=
                    answers.inspect_err(|_| refused += 1).map_or(0, |answers| answers.len());
            }
        }
        for (client, message) in self.server.update(&self.realm) {
            self.players[client.get() as usize].down.send(message);
        }
        for player in &mut self.players {
            for message in player.down.deliver() {
                refused += usize::from(player.replica.receive(&alter(message)).is_err());
            }
            let is_answer = |event: &ReplicaEvent| {
                matches!(event, ReplicaEvent::Confirmed { .. } | ReplicaEvent::Rejected { .. })
            };
            player.answered += player.replica.drain_events().filter(is_answer).count();
        }
        refused
    }

    /// With nothing predicted, a replica must show the realm as it was at some update: never half
    /// of a transaction, nor a mix of two moments.
    fn frame(&mut self) {
        assert_eq!(self.frame_with(&mut |message| message), 0, "an honest message was refused");
        for player in &mut self.players {
            let truth = sight(&self.realm, Some(&player.owned));
            player.true_sights.insert(truth.clone());
            if player.replica.status() == Status::Connected && player.replica.pending_count() == 0 {
                let seen = sight(player.replica.realm(), None);
                let unlike: Vec<_> = seen.symmetric_difference(&truth).collect();
                assert!(
                    player.true_sights.contains(&seen),
                    "a state that never was; unlike the present in {unlike:#?}"
                );
            }
        }
    }

    fn wait_until_quiet(&mut self) {
        for _ in 0..2_000 {
            self.frame();
            let is_quiet = |(client, player): (usize, &Player)| {
                self.server.is_up_to_date(id(client)) && player.replica.pending_count() == 0
            };
            if self.players.iter().enumerate().all(is_quiet) {
                return;
            }
        }
        panic!("the network never went quiet");
    }

    /// The server plays the step, or a client asks for it if it can.
    fn take_turn(&mut self, step: &Step) {
        // A trade shows piles that `sight` takes for hidden. `market` plays those.
        if step.verb == Verb::Barter {
            return;
        }
        let dice = &mut Dice::new(!step.roll);
        let player = &mut self.players[dice.below(2)];
        let seen = player.replica.realm();
        let request = match step.verb {
            _ if dice.one_in(3) || seen.system().actors().next().is_none() => None,
            Verb::Activate => seen.actor(dice.pick(&player.owned)).ok().and_then(|actor| {
                let ability = dice
                    .pick_any(&actor.abilities().map(|spec| spec.ability()).collect::<Vec<_>>())?;
                Some(Request::activate(
                    actor.id(),
                    Activation::new(ability).target(dice.pick(&common::actors(seen))),
                ))
            }),
            Verb::Craft | Verb::Shop => common::deal(seen, step).map(Request::from),
            _ => common::transaction(seen, step).map(Request::from),
        };
        if request.is_some_and(|request| player.replica.request(request).is_ok()) {
            player.asked += 1;
        } else {
            let _ = play(&mut self.realm, step);
        }
    }
}

/// What a replica works out for the piles that it sees, as far as it is sent what that rests on.
fn assert_gear_agrees(
    pack: &Pack,
    seen: &Realm,
    truth: &Realm,
    owned: &[ActorId],
    hides_nothing: bool,
) {
    for pile in common::piles(seen) {
        let (id, real) = (pile.id(), truth.inventory().item(pile.id()).unwrap());
        let written = &pack.tree["items"][seen.inventory().catalog().items().name(pile.kind())];
        if pile.contents().is_none() && real.contents().is_none() || hides_nothing {
            for &stat in STATS {
                assert_eq!(seen.stat(id, stat), truth.stat(id, stat), "{stat} of {real:?}");
            }
        }
        let wearer = truth.links().actor(real.owner());
        let grants = truth.why(id).unwrap().grants;
        let is_judged =
            grants.iter().any(|it| matches!(it.verdict, Verdict::InForce | Verdict::SwitchedOff));
        let reads_tags = written["requires"].as_str().is_some_and(|it| it.contains("has("));
        let is_known = hides_nothing && !reads_tags && wearer.is_some();
        if is_judged || is_known {
            assert_eq!(seen.is_usable(id), truth.is_usable(id), "{real:?} {}", written["requires"]);
        }
        // A tooltip's formulas may read a mood that the server keeps to itself.
        let moods = |realm: &Realm, wearer| realm.actor(wearer).unwrap().tag_count("Mood");
        let is_told = |it| owned.contains(&it) && moods(seen, it) == moods(truth, it);
        if is_known && wearer.is_some_and(is_told) {
            assert_eq!(
                seen.describe(id).unwrap().to_string(),
                truth.describe(id).unwrap().to_string()
            );
        }
    }
}

proptest! {
    #![proptest_config(common::config(24))]

    #[test]
    fn once_quiet_every_replica_has_what_its_client_may_see(mut pack in packs(), steps in steps(60), seed: u64) {
        let hides_nothing = seed.is_multiple_of(3);
        if hides_nothing {
            ["attribute_sets", "effects"].into_iter().for_each(|kind| pack.strip(kind, &["replicate"]));
            pack.tree["containers"].as_object_mut().unwrap().values_mut().for_each(|it| it["replicate"] = "all".into());
        }
        let mut game = Game::random(&pack, seed);
        for step in &steps {
            game.take_turn(step);
            game.frame();
        }
        game.wait_until_quiet();

        prop_assert_eq!(game.requests_run, game.players.iter().map(|player| player.asked).sum::<usize>());
        for player in &game.players {
            let seen = player.replica.realm();
            prop_assert_eq!(player.answered, player.asked);
            prop_assert_eq!(sight(seen, None), sight(&game.realm, Some(&player.owned)));
            assert_gear_agrees(&pack, seen, &game.realm, &player.owned, hides_nothing);
            for actor in game.realm.system().actors() {
                let mirror = seen.actor(actor.id()).unwrap();
                for (tag, count) in tags_of_effects(actor, Some(&player.owned)) {
                    prop_assert_eq!(mirror.tag_count(tag), count, "{} of {:?}", tag, actor);
                }
                let knows_all = hides_nothing && knows_gear(&game.realm, actor, &player.owned);
                let [found, expected] = [mirror, actor].map(|it| reckoned(it, actor, &player.owned, knows_all));
                prop_assert_eq!(found, expected);
                prop_assert!(mirror.tags().all(|(tag, _)| mirror.tag_count(tag) <= actor.tag_count(mirror.catalog().tags().name(tag))));
            }
        }
    }

    #[test]
    fn two_clients_that_grab_one_item_get_one_item(seed: u64) {
        let content = || Content::from_toml(table::PACK).unwrap();
        let mut realm = Realm::new(content());
        let [alice, bob, chest] = ["hero", "hero", "chest"].map(|archetype| realm.spawn(archetype).unwrap());
        let loot = realm.container(chest, "loot").unwrap();
        let helm = realm.give(loot, "helm", 1).unwrap();
        let mut game = Game::new(realm, content, [vec![alice], vec![bob]], seed);
        (0..2).for_each(|client| _ = game.server.client_mut(id(client)).unwrap().open(loot, Access::Use));
        let honest = &mut |message| message;
        while game.players.iter().any(|player| player.replica.status() != Status::Connected) {
            game.frame_with(honest);
        }

        for player in &mut game.players {
            let worn = player.replica.realm().container(player.owned[0], "worn").unwrap();
            player.replica.request(Transaction::new().equip(helm, worn)).unwrap();
            prop_assert_eq!(player.replica.realm().attribute(player.owned[0], "Armor"), Some(10.0));
        }
        (0..200).for_each(|_| _ = game.frame_with(honest));
        for realm in game.players.iter().map(|player| player.replica.realm()).chain([&game.realm]) {
            let armor = [alice, bob].map(|hero| realm.attribute(hero, "Armor").unwrap());
            prop_assert!(armor == [10.0, 0.0] || armor == [0.0, 10.0], "{armor:?}");
            prop_assert_eq!(common::piles(realm).len(), 1);
        }
    }

    #[test]
    fn random_and_altered_messages_never_panic_either_side(pack in packs(), steps in steps(60), seed: u64) {
        let (mut game, mut dice) = (Game::random(&pack, seed), Dice::new(seed));
        game.wait_until_quiet();
        let mut alter = |mut message: Vec<u8>| {
            let at = dice.below(message.len());
            match dice.below(8) {
                0 => message.fill_with(|| dice.roll() as u8),
                1 => message.truncate(at),
                2 => message[at] = dice.roll() as u8,
                3 => message[at] = message[at].wrapping_add(1),
                4 => message[at] ^= 1 << dice.below(8),
                _ => {}
            }
            reseal(message)
        };
        for step in &steps {
            game.take_turn(step);
            game.frame_with(&mut alter);
        }

        // Whatever they did to the replicas, the realm is one that could be saved and loaded.
        let save = panoply::save::RealmSave::of(&game.realm, panoply::save::Format::Binary);
        prop_assert!(save.load(pack.content()).is_ok());
    }
}
