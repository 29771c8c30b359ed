use bevy_ecs::prelude::*;
use bevy_panoply::AccessError;
use bevy_panoply::net::*;
use bevy_panoply::panoply::command::Command;
use bevy_panoply::panoply::net::{Access, Asker, LossyLink, ReplicaEvent, Request, Status};
use bevy_panoply::panoply::save::{Format, RealmSave};
use bevy_panoply::panoply::{Activation, Data, ReplicationMode};
use bevy_panoply::prelude::*;

use crate::combat::fiery_hits;
use crate::economy::count;
use crate::packs::Disk;
use crate::support::{Game, PACK};

const ALICE: ClientId = ClientId::new(1);

/// Two apps, and a network between them that loses, doubles and delays.
struct Session {
    server: Game,
    client: Game,
    up: LossyLink,
    down: LossyLink,
    /// The server's entity for the actor that the client owns.
    hero: Entity,
}

fn join(client: &mut Game) {
    let replica = Replica::new(client.realm().content().clone());
    client.listen::<ToServer>().realm_mut().join(replica);
    client.app.add_observer(|spawned: On<ActorSpawned>, mut commands: Commands| {
        let mirrors =
            (ActorAttributes::default(), ActorTags::default(), EquipmentVisuals::default());
        commands.entity(spawned.entity).insert(mirrors);
    });
}

impl Session {
    fn new() -> Self {
        Self::between(Game::new(), Game::loading())
    }

    fn between(mut server: Game, mut client: Game) -> Self {
        let hero = server.spawn("hero");
        let mut host = RealmServer::new(server.realm());
        host.connect(ALICE).own(server.realm().id(hero).unwrap());
        server.listen::<ToClient>().app.insert_resource(host);
        join(&mut client);
        Self::start(server, client, hero)
    }

    fn start(server: Game, client: Game, hero: Entity) -> Self {
        let link = |seed| LossyLink::new(seed).loss(0.2).duplication(0.2).delay(0..=2);
        let mut session = Self { server, client, up: link(1), down: link(2), hero };
        session.settle();
        session
    }

    fn settle(&mut self) {
        for _ in 0..100 {
            let arrived = self.up.deliver().into_iter().map(|it| FromClient::new(ALICE, it));
            self.server.world().write_message_batch(arrived);
            self.server.frame(1);
            self.server.heard::<ToClient>().into_iter().for_each(|it| self.down.send(it.bytes));

            let arrived = self.down.deliver().into_iter().map(FromServer::new);
            self.client.world().write_message_batch(arrived);
            self.client.frame(1);
            self.client.heard::<ToServer>().into_iter().for_each(|it| self.up.send(it.bytes));
        }
    }

    /// The client's entity for one of the server's.
    fn twin(&self, entity: Entity) -> Entity {
        self.client.realm().entity(self.server.realm().id(entity).unwrap()).unwrap()
    }

    fn shown_armor(&self, twin: Entity) -> Option<f64> {
        self.client.get::<ActorAttributes>(twin).get("Armor")
    }
}

#[test]
fn actors_appear_and_vanish_on_a_replica_as_entities() {
    let mut session = Session::new();
    let news = session.client.heard::<NetMessage>();
    assert!(matches!(news[..], [NetMessage::Replica(ReplicaEvent::Connected)]));
    session.client.name_by_archetype();
    let rat = session.server.spawn("rat");
    session.settle();
    let twin = session.twin(rat);
    assert_eq!(session.client.get::<Name>(twin).as_str(), "rat");
    assert_eq!(session.shown_armor(twin), Some(5.0));
    assert!(session.client.get::<ActorTags>(twin).has("Kind.Rat"));

    session.server.world().despawn(rat);
    session.settle();
    assert!(!session.client.exists(twin));
    assert_eq!(session.client.heard::<ActorDespawned>().len(), 1);
}

#[test]
fn a_command_on_a_client_is_shown_at_once_and_confirmed_with_no_flicker() {
    let mut session = Session::new();
    let helm = session.server.give(session.hero, "bag", "helm");
    session.settle();
    let (twin, client) = (session.twin(session.hero), &mut session.client);
    client.watch::<ActorAttributes>();
    client.commit(twin, Transaction::new().equip(helm, client.container(twin, "worn")));
    client.frame(0);
    assert_eq!((client.changes::<ActorAttributes>(), client.meshes(twin).len()), (1, 1));
    let predicted = client.visuals(twin);
    assert_eq!(session.shown_armor(twin), Some(15.0));

    session.settle();
    assert_eq!(session.server.attribute(session.hero, "Armor"), Some(15.0));
    assert_eq!(session.client.visuals(twin), predicted);
    assert_eq!(session.client.changes::<ActorAttributes>(), 0);
    let news = session.server.heard::<NetMessage>();
    assert!(matches!(news[..], [NetMessage::Answered { client: ALICE, .. }]));
}

#[test]
fn a_client_puts_on_its_best_gear_and_hears_of_the_move_once() {
    let mut session = Session::new();
    let helm = session.server.give(session.hero, "bag", "helm");
    session.settle();
    let twin = session.twin(session.hero);
    session.client.heard::<InventoryMessage>();
    session.client.order(twin, |hero| _ = hero.wear_best("worn", "target.Armor"));
    session.settle();
    assert_eq!(session.server.attribute(session.hero, "Armor"), Some(15.0));
    let heard = session.client.heard::<InventoryMessage>();
    let is_the_move = |it: &InventoryMessage| {
        it.entity == twin
            && matches!(it.event, panoply::InventoryEvent::Moved { item, .. } if item == helm)
    };
    assert!(heard.len() == 1 && is_the_move(&heard[0]), "{heard:?}");
    assert!(session.server.world().resource::<RealmServer>().stats(ALICE).unwrap().bytes_sent > 0);
}

#[test]
fn a_client_sees_its_cast_at_once_and_then_the_damage_in_a_cue() {
    let mut session = Session::new();
    let rat = session.server.spawn("rat");
    session.settle();
    let (hero, rat) = (session.twin(session.hero), session.twin(rat));
    session.client.order(hero, |hero| _ = hero.activate("flare", [rat]));
    assert_eq!(session.client.realm().actor(hero).unwrap().casts().count(), 1);

    session.settle();
    assert_eq!(fiery_hits(&mut session.client), [(rat, Some(hero), 12.0)]);
    assert_eq!(session.client.realm().actor(hero).unwrap().casts().count(), 0);
}

#[test]
fn a_rejected_command_is_rolled_back_and_refused_on_its_entity() {
    let mut session = Session::new();
    let helm = session.server.give(session.hero, "bag", "helm");
    session.settle();
    session.server.commit(session.hero, Transaction::new().destroy(helm));
    let (twin, client) = (session.twin(session.hero), &mut session.client);
    client.commit(twin, Transaction::new().equip(helm, client.container(twin, "worn")));
    session.settle();
    let refusals = session.client.refusals();
    assert_eq!(refusals.iter().map(|refusal| refusal.0).collect::<Vec<_>>(), [twin]);
    assert_eq!((session.shown_armor(twin), session.client.meshes(twin).len()), (Some(5.0), 0));
}

#[test]
fn a_commit_on_the_resource_is_sent_like_the_command() {
    let mut session = Session::new();
    let [helm, lost] = [(); 2].map(|()| session.server.give(session.hero, "bag", "helm"));
    session.settle();
    let (twin, client) = (session.twin(session.hero), &mut session.client);
    let wear = Transaction::new().equip(helm, client.container(twin, "worn"));
    assert_eq!(client.realm_mut().commit(&wear).unwrap().item(0), Some(helm));
    assert_eq!(client.attribute(twin, "Armor"), Some(15.0));
    let forbidden = client.realm_mut().commit(&Transaction::new().destroy(helm));
    assert_eq!(forbidden.unwrap_err().reason(), "not_allowed");
    session.settle();
    assert_eq!(session.server.attribute(session.hero, "Armor"), Some(15.0));

    session.server.commit(session.hero, Transaction::new().destroy(lost));
    session.client.realm_mut().commit(&Transaction::new().swap(lost, helm)).unwrap();
    session.settle();
    assert_eq!(session.client.refusals(), [(twin, "not_allowed".into())]);
}

#[test]
fn the_resource_runs_a_command_on_a_server_and_sends_it_on_a_client() {
    let mut session = Session::new();
    let (hero, twin) = (session.hero, session.twin(session.hero));
    let spawn = Command::Spawn("rat".into());
    assert!(session.server.realm_mut().run(hero, spawn.clone()).unwrap().is_some());
    assert_eq!(session.client.realm_mut().run(twin, spawn).unwrap_err().reason(), "not_allowed");
    session.settle();
    assert_eq!(session.server.heard::<ActorSpawned>().len(), 2);

    let realm = session.client.realm();
    let (actor, content) = (realm.id(twin).unwrap(), realm.content().clone());
    let guard = Request::activate(actor, Activation::by_input("Guard"));
    for (request, guards) in [(guard, 1), (Request::release_input(actor, "Guard"), 0)] {
        let sent = session.client.realm_mut().run(twin, request.into_command(&content));
        assert_eq!(sent.unwrap(), None);
        session.settle();
        assert_eq!(session.server.realm().actor(hero).unwrap().tag_count("State.Guarding"), guards);
    }
}

#[test]
fn a_client_strikes_an_entity_and_hears_of_the_wound() {
    let mut session = Session::new();
    let rat = session.server.spawn("rat");
    session.settle();
    let (hero, target) = (session.twin(session.hero), session.twin(rat));
    session.client.order(hero, |hero| _ = hero.activate("strike", [target]));
    session.settle();
    assert_eq!(session.server.attribute(rat, "Health"), Some(90.0));
    assert!(session.client.heard::<ActorMessage>().iter().any(|message| {
        message.entity == target
            && matches!(message.event, ActorEvent::AttributeChanged { new: Some(90.0), .. })
    }));
}

#[test]
fn what_only_a_server_may_do_is_refused_on_a_replica() {
    let mut session = Session::new();
    let (twin, client) = (session.twin(session.hero), &mut session.client);
    client.order(twin, |twin| _ = twin.give("bag", "helm"));
    let local = client.spawn("rat");
    client.frame(0);
    assert_eq!(client.refusals(), [twin, local].map(|entity| (entity, "not_allowed".into())));
}

#[test]
fn the_gear_of_another_players_account_is_seen_on_its_body() {
    let mut session = Session::new();
    let (account, body) = (session.server.spawn("account"), session.server.spawn("rat"));
    session.server.order(account, |account| _ = account.give("worn", "helm").link_to(body));
    session.server.realm_mut().actor_mut(body).unwrap().set_replication(ReplicationMode::Minimal);
    session.settle();
    assert_eq!(session.client.meshes(session.twin(body)), ["helm.glb"]);
}

#[test]
fn entities_outlast_a_hot_reload_on_both_sides() {
    let disks = [Disk::with_pack(), Disk::with_pack()];
    let mut session = Session::between(disks[0].loaded_game(), disks[1].loaded_game());
    session.server.give(session.hero, "worn", "helm");
    session.settle();
    let twin = session.twin(session.hero);

    let edited = PACK.replace("value = 10", "value = 30");
    disks[1].write("pack/main.toml", &edited);
    session.client.await_pack().unwrap();
    session.settle();
    assert_eq!(session.client.realm().replica().unwrap().status(), Status::ContentMismatch);
    assert_eq!(session.client.realm().id(twin), Err(AccessError::NotConnected));
    assert_eq!(session.shown_armor(twin), Some(15.0));

    disks[0].write("pack/main.toml", &edited);
    session.server.await_pack().unwrap();
    session.settle();
    assert_eq!((session.twin(session.hero), session.shown_armor(twin)), (twin, Some(35.0)));
    assert_eq!(session.client.meshes(twin), ["helm.glb"]);
}

#[test]
fn a_server_from_before_the_pack_serves_it_and_its_clients_follow_a_load() {
    let (mut server, mut client) = (Game::loading(), Game::loading());
    let mut host = RealmServer::new(server.realm());
    host.connect(ALICE);
    server.listen::<ToClient>().app.insert_resource(host);
    let hero = server.spawn("hero");
    join(&mut client);
    let mut session = Session::start(server, client, hero);
    let (twin, save) = (session.twin(hero), RealmSave::of(session.server.realm(), Format::Binary));

    session.server.give(hero, "worn", "helm");
    let rat = session.server.spawn("rat");
    session.settle();
    let twin_rat = session.twin(rat);
    assert_eq!(session.client.meshes(twin), ["helm.glb"]);

    save.load_into(session.server.authority()).unwrap();
    session.settle();
    assert_eq!((session.shown_armor(twin), session.client.meshes(twin).len()), (Some(5.0), 0));
    assert!(!session.client.exists(twin_rat));
}

#[test]
fn a_client_holds_and_releases_an_input() {
    let mut session = Session::new();
    let twin = session.twin(session.hero);
    let guards =
        |it: &Session| it.server.realm().actor(it.hero).unwrap().tag_count("State.Guarding");
    session.client.order(twin, |twin| _ = twin.activate("guard", []));
    session.settle();
    assert_eq!(guards(&session), 1);
    session.client.order(twin, |twin| _ = twin.release_input("Guard"));
    session.settle();
    assert_eq!(guards(&session), 0);
}

#[test]
fn damaged_bytes_are_reported_with_their_sender() {
    let mut session = Session::new();
    session.server.world().write_message(FromClient::new(ALICE, *b"not a message"));
    session.server.frame(1);
    let news = session.server.heard::<NetMessage>();
    assert!(matches!(news[..], [NetMessage::BadBytes { client: Some(ALICE), .. }]));
}

#[test]
fn a_client_that_restarts_leaves_its_server_and_plays_alone() {
    let mut session = Session::new();
    let twin = session.twin(session.hero);
    session.client.realm_mut().restart();
    let rat = session.client.spawn("rat");
    session.settle();
    assert!(!session.client.exists(twin));
    assert_eq!((session.client.actors(), session.client.attribute(rat, "Armor")), (1, Some(5.0)));
}

#[test]
fn a_server_that_restarts_serves_no_client_on_its_old_rights() {
    let mut session = Session::new();
    let (old, twin) = (session.server.realm().id(session.hero), session.twin(session.hero));
    session.server.realm_mut().restart();
    let stranger = session.server.spawn("hero");
    assert_eq!(session.server.realm().id(stranger), old);
    session.client.order(twin, |it| _ = it.activate("strike", [twin]));
    session.settle();
    assert_eq!(session.server.attribute(stranger, "Health"), Some(100.0));
    assert!(!session.server.world().contains_resource::<RealmServer>());

    session.client.realm_mut().restart();
    session.client.frame(0);
    assert_eq!(session.client.refusals(), [(twin, "interrupted".into())]);
}

#[test]
fn a_request_made_on_the_realm_has_an_id_that_its_answer_repeats() {
    let mut session = Session::new();
    let helm = session.server.give(session.hero, "bag", "helm");
    session.settle();
    let twin = session.twin(session.hero);
    let equip = Transaction::new().equip(helm, session.client.container(twin, "worn"));
    let id = session.client.realm_mut().request(twin, equip).unwrap();
    session.settle();
    let news = session.client.heard::<NetMessage>();
    assert!(
        matches!(news.last(), Some(NetMessage::Replica(ReplicaEvent::Confirmed { request, .. })) if *request == id)
    );
}

#[test]
fn a_payload_needs_a_policy_on_both_sides() {
    fn takes_payloads(asker: &Asker<'_>) -> bool {
        asker.is_allowed_but_for_payload()
    }
    let guard = |session: &mut Session| {
        let (twin, stance) = (session.twin(session.hero), Data::new(&3).unwrap());
        let guard = Activation::new("guard").payload(stance);
        session.client.order(twin, |twin| _ = twin.activate(guard, []));
        session.settle();
        let runs = session.server.realm().actor(session.hero).unwrap().runs().count();
        (runs, session.client.refusals().pop().map(|refusal| refusal.1))
    };
    let mut session = Session::new();
    assert_eq!(guard(&mut session), (0, Some("not_allowed".into())));

    let Session { mut server, mut client, hero, .. } = session;
    let mut host = RealmServer::new(server.realm()).with_policy(takes_payloads);
    host.connect(ALICE).own(server.realm().id(hero).unwrap());
    server.app.insert_resource(host);
    let replica = Replica::new(client.realm().content().clone()).with_policy(takes_payloads);
    client.realm_mut().join(replica);
    assert_eq!(guard(&mut Session::start(server, client, hero)), (1, None));
}

#[test]
fn a_client_buys_and_crafts_at_once_and_hears_of_a_rejection() {
    let mut session = Session::new();
    let pedlar = session.server.spawn("pedlar");
    let stall = session.server.container(pedlar, "stall");
    let mut host = session.server.world().resource_mut::<RealmServer>();
    host.client_mut(ALICE).unwrap().open(stall, Access::Look);
    session.server.order(session.hero, |it| _ = it.give("bag", NewItem::new("coin").units(5)));
    session.settle();

    let (hero, pedlar) = (session.twin(session.hero), session.twin(pedlar));
    let client = &mut session.client;
    let (stall, bag) = (client.container(pedlar, "stall"), client.container(hero, "bag"));
    let purchase = Purchase::new(stall, "rod", bag);
    client.order(hero, |it| _ = it.deal(purchase.clone()).craft("bag", "staff"));
    assert_eq!([count(client, hero, "coin"), count(client, hero, "staff")], [1, 1]);
    assert_eq!(client.realm_mut().deal(hero, purchase).unwrap(), None);

    session.settle();
    assert_eq!(count(&session.server, session.hero, "staff"), 1);
    assert_eq!(session.client.refusals(), [(hero, "cost".into())]);
}

#[test]
fn a_client_offers_and_accepts_in_a_trade_that_the_server_opens() {
    let mut session = Session::new();
    let (hero, server) = (session.hero, &mut session.server);
    let pedlar = server.spawn("pedlar");
    let (helm, rod) = (server.give(hero, "bag", "helm"), server.give(pedlar, "bag", "rod"));
    let trade = Deal::Trade(server.container(hero, "bag"), server.container(pedlar, "bag"));
    server.order(pedlar, |it| _ = it.deal(trade).deal(Deal::offer(rod)));
    let [hero_id, pedlar_id] = [hero, pedlar].map(|it| server.realm().id(it).unwrap());
    session.settle();

    let twin = session.twin(hero);
    let theirs = session.client.realm().trade(hero_id).unwrap().partner();
    assert_eq!(Vec::from_iter(theirs.offers()), [(rod, 1)]);
    session.client.order(twin, |it| _ = it.deal(Deal::offer(helm)).deal(Deal::accept(hero_id)));
    session.settle();
    session.server.order(pedlar, |it| _ = it.deal(Deal::accept(pedlar_id)));
    session.settle();
    assert_eq!(
        [count(&session.client, twin, "rod"), count(&session.server, pedlar, "helm")],
        [1, 1]
    );
}

#[test]
fn an_entity_that_the_game_has_made_its_own_outlasts_a_loss_of_sight() {
    let mut session = Session::new();
    let rat = session.server.spawn("rat");
    session.settle();
    let (twin, id) = (session.twin(rat), session.server.realm().id(rat).unwrap());
    session.client.insert(twin, Actor::existing(id));
    for seen in [None, Some(id)] {
        let mut host = session.server.world().resource_mut::<RealmServer>();
        host.client_mut(ALICE).unwrap().see_only(seen);
        session.settle();
        assert!(session.client.exists(twin));
        assert_eq!(session.client.realm().entity(id), seen.map(|_| twin));
    }
}
