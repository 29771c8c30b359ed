//! The loop of a co-op action game, with no window: a server and two clients play it and check each step.
//! Run it with `cargo run -p bevy-panoply --example action`. `game.rs` has the patterns to copy.

mod game;
mod table;

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_panoply::net::ClientId;
use bevy_panoply::panoply::net::Status;
use bevy_panoply::panoply::save::SaveFilter;
use bevy_panoply::panoply::{ActorId, ItemId, Remaining, owner_of};
use bevy_panoply::prelude::*;
use game::{Flashes, Position, Projectile};
use table::{Peer, Table};

const CLIENTS: [ClientId; 2] = [ClientId::new(0), ClientId::new(1)];

struct Story {
    table: Table,
    heroes: [ActorId; 2],
}

fn main() -> Result {
    let mut story = Story::begin();
    story.a_cast_is_one_projectile_everywhere()?;
    story.two_race_for_the_loot()?;
    story.swings_need_no_target_but_must_reach()?;
    story.an_entity_of_the_game_outlasts_a_loss_of_sight();
    story.a_client_that_joins_again_draws_what_is_there();
    story.heroes_come_back_and_travel()?;
    story.clients_notice_that_the_server_is_gone();
    Ok(())
}

fn spawn(server: &mut Peer, archetype: &str, place: f64) -> ActorId {
    let entity = server.world().spawn((Actor::new(archetype), Position(place))).id();
    server.realm().id(entity).expect("the pack has the archetype")
}

fn pile(peer: &Peer, owner: ActorId, kind: &str) -> Option<ItemId> {
    peer.realm().inventory().query(owner_of(owner)).kind(kind).items().next().map(|it| it.id())
}

impl Story {
    /// Alice's plugin makes entities for her. Bob's game makes its own, even before their actors come.
    fn begin() -> Self {
        let mut server = Peer::new(PanoplyPlugin::default().with_seed(7));
        let heroes = [0.0, 1.0].map(|place| spawn(&mut server, "hero", place));
        let mut clients =
            [PanoplyPlugin::default(), PanoplyPlugin::default().leave_entities_to_the_game()]
                .map(Peer::new);
        clients.iter_mut().for_each(Peer::join);
        let early = clients[1].world().spawn(Actor::existing(heroes[0])).id();
        clients[1].app().add_observer(|new: On<ActorArrived>, mut commands: Commands| {
            commands.spawn(Actor::existing(new.actor));
        });

        let mut table = Table::new(server, clients);
        CLIENTS
            .into_iter()
            .zip(heroes)
            .for_each(|(client, hero)| _ = table.host().connect(client).own(hero));
        table.play(2);
        assert_eq!(table.clients[1].entity(heroes[0]), early);
        println!("Alice and Bob have joined.");
        Self { table, heroes }
    }

    fn a_cast_is_one_projectile_everywhere(&mut self) -> Result {
        let (table, alice) = (&mut self.table, self.heroes[0]);
        let goblin = spawn(&mut table.server, "goblin", 2.0);
        table.server.order(alice, |it| _ = it.edit_actor(|it| Ok(it.learn("roar").map(drop)?)));
        table.play(2);
        let fireball = Activation::new("fireball").location([2.0, 0.0, 0.0]);
        table.clients[0].order(alice, |it| _ = it.activate(fireball, []).activate("roar", []));
        table.play(2);
        for peer in table.peers() {
            let world = peer.world();
            assert_eq!(
                Vec::from_iter(world.query::<&Projectile>().iter(world).map(|it| it.aim)),
                [2.0]
            );
            let heard = peer.heard::<ActorMessage>();
            assert_eq!(
                heard.iter().filter(|it| matches!(it.event, ActorEvent::Signal { .. })).count(),
                1
            );
        }
        println!("One cast made one fireball on each peer, and one roar shook each camera once.");

        // A game that saves keeps the spec with its projectile.
        let through_a_save =
            |realm: Res<GameRealm>, mut fireball: Single<&mut Projectile>| -> Result {
                let text = serde_json::to_string(&realm.save_spec(&fireball.specs[0]))?;
                fireball.specs[0] = realm.load_spec(&serde_json::from_str(&text)?)?;
                Ok(())
            };
        table
            .server
            .world()
            .run_system_once::<_, Result, _>(through_a_save)
            .expect("there is one fireball")?;
        let bodies = Vec::from_iter(table.peers().map(|peer| peer.entity(goblin)));
        table.peers().for_each(|peer| {
            peer.world().run_system_once(game::land).expect("it has what it needs")
        });
        table.play(2);
        for (peer, body) in table.peers().zip(bodies) {
            let deaths = Vec::from_iter(
                peer.heard::<ActorDied>().into_iter().map(|it| (it.entity, it.killer)),
            );
            assert_eq!(deaths, [(body, Some(peer.entity(alice)))]);
            assert_eq!(peer.realm().attribute(peer.entity(alice), "Experience"), Some(10.0));
        }
        println!("It landed, and everybody knows who killed the goblin.");
        Ok(())
    }

    fn two_race_for_the_loot(&mut self) -> Result {
        let table = &mut self.table;
        let heap = table.server.realm().grounds().next().ok_or("nothing was dropped")?.actor();
        for (client, hero) in table.clients.iter_mut().zip(self.heroes) {
            assert_eq!(client.get::<Position>(heap).0, 2.0);
            let bag = client.realm().container(client.entity(hero), "bag")?;
            let take =
                Transaction::new().move_to(pile(client, heap, "crown").ok_or("no crown")?, bag);
            client.order(hero, |it| _ = it.commit(take));
        }
        table.play(2);
        let refusals = Vec::from_iter(table.clients.iter_mut().flat_map(Peer::heard::<Refused>));
        assert_eq!(Vec::from_iter(refusals.iter().map(|it| it.error.reason())), ["no_such_item"]);
        assert!(table.peers().all(|peer| peer.realm().entity(heap).is_none()));
        println!(
            "Both reached for its crown. The loser heard that it was gone, and so is the heap."
        );

        let (alice, [_, bob]) = (self.heroes[0], &table.clients);
        assert_eq!(bob.realm().grounds().count(), 0);
        let gem = pile(&table.clients[0], alice, "gem").ok_or("no gem")?;
        table.clients[0]
            .order(alice, |it| _ = it.drop_on_ground(GroundDrop::pile(gem).at([0.0; 3])));
        table.play(2);
        assert!(table.clients[1].realm().inventory().item(gem).is_some());
        println!("Alice dropped her gem, and Bob sees it.");
        Ok(())
    }

    fn swings_need_no_target_but_must_reach(&mut self) -> Result {
        let (table, bob) = (&mut self.table, self.heroes[1]);
        let [near, doomed, far] =
            [2.0, 3.0, 5_000.0].map(|place| spawn(&mut table.server, "goblin", place));
        table.play(2);
        let [at_near, at_doomed, at_far] =
            [near, doomed, far].map(|it| table.clients[1].entity(it));
        table.clients[1].order(bob, |it| {
            it.activate("swing", [])
                .activate("swing", [at_near, at_doomed])
                .activate("swing", [at_far]);
        });
        table.server.order(doomed, |it| it.despawn());
        table.play(2);
        assert!(
            table
                .peers()
                .all(|peer| peer.get::<Flashes>(near).0 == 1 && peer.get::<Flashes>(far).0 == 0)
        );
        let swing = table.clients[1].realm().system().catalog().abilities().id("swing");
        let refusals = table.clients[1].heard::<Refused>();
        assert_eq!(
            Vec::from_iter(refusals.iter().map(|it| (it.error.reason(), it.ability))),
            [("out_of_range", swing)]
        );
        println!(
            "Bob swung at the air, and at two goblins of which one was gone. At 5 km he was refused."
        );
        Ok(())
    }

    fn an_entity_of_the_game_outlasts_a_loss_of_sight(&mut self) {
        let (table, alice) = (&mut self.table, self.heroes[0]);
        let entity = table.clients[1].entity(alice);
        table.clients[1].heard::<ActorDespawned>();
        table.host().client_mut(CLIENTS[1]).expect("Bob is connected").see_only([]);
        table.play(2);
        let gone = table.clients[1].heard::<ActorDespawned>();
        assert!(
            gone.iter().any(|it| it.entity == entity)
                && gone.iter().all(|it| it.why == Departure::OutOfSight)
        );
        table.host().client_mut(CLIENTS[1]).expect("Bob is connected").see_all();
        table.play(2);
        assert_eq!(table.clients[1].entity(alice), entity);
        println!("Alice left Bob's sight, and came back as the same entity.");
    }

    fn a_client_that_joins_again_draws_what_is_there(&mut self) {
        let (table, alice) = (&mut self.table, self.heroes[0]);
        table.server.order(alice, |it| _ = it.apply_effect("blessing", None));
        table.clients[0].join();
        table.host().connect(CLIENTS[0]).own(alice);
        table.play(3);
        assert!(table.peers().all(|peer| peer.get::<ActorCues>(alice).len() == 1));
        let client = &table.clients[0];
        let (buffs, cooldowns) =
            (client.get::<ActorBuffs>(alice), client.get::<ActorCooldowns>(alice));
        assert_eq!((buffs.len(), cooldowns.len()), (1, 1));
        assert_eq!(cooldowns[0].1.total(), Remaining::Finite(std::time::Duration::from_secs(120)));
        println!("Alice joined again, and has her aura, one buff and a cooldown to draw.");
    }

    fn heroes_come_back_and_travel(&mut self) -> Result {
        let (table, [alice, bob]) = (&mut self.table, self.heroes);
        let entities = Vec::from_iter(table.peers().map(|peer| peer.entity(alice)));
        table
            .server
            .order(alice, |it| _ = it.apply_effect("burn", None).apply_effect("burn", None));
        table.play(1);
        assert_eq!(table.server.heard::<ActorDied>().len(), 1);
        table.server.order(alice, |it| _ = it.respawn(None));

        let (travellers, realm) =
            ([alice, bob].map(|it| table.server.entity(it)), table.server.realm());
        let keep = SaveFilter::progress(realm.system().catalog());
        table.server.world().resource_mut::<GameRealm>().change_level(travellers, &keep)?;
        table.play(2);
        for (peer, entity) in table.peers().zip(entities) {
            assert_eq!((peer.entity(alice), peer.realm().system().actors().count()), (entity, 2));
            let values = ["Health", "Experience"].map(|it| peer.realm().attribute(entity, it));
            assert_eq!(
                (values, peer.get::<ActorCues>(alice).len()),
                ([Some(100.0), Some(10.0)], 0)
            );
        }
        assert_eq!(table.clients[0].get::<ActorCooldowns>(alice).len(), 1);
        table.clients[0].order(alice, |it| _ = it.activate("roar", []));
        table.play(1);
        assert!(table.clients[0].heard::<Refused>().is_empty());
        println!(
            "Alice died, came back and went to the next level, with all that she has learned."
        );
        Ok(())
    }

    fn clients_notice_that_the_server_is_gone(&mut self) {
        for (is_running, status) in
            [(true, Status::Connected), (false, Status::Stale), (true, Status::Connected)]
        {
            self.table.is_server_running = is_running;
            self.table.play(8);
            assert!(
                self.table
                    .clients
                    .iter()
                    .all(|it| it.realm().replica().unwrap().status() == status)
            );
        }
        println!("The server hung for a while, and both clients noticed.");
    }
}
