//! What reaches whom.

use std::time::Duration;

use panoply::net::{Access, ReplicaEvent, Request};
use panoply::{
    ActorEvent, ActorId, Application, ContainerId, Data, GearSource, ItemId, NewItem,
    ReplicationMode, Transaction,
};

use crate::table::{ALICE, BOB, Table, id};

impl Table {
    /// Which of the two clients have been sent these bytes.
    fn told(&self, secret: &[u8]) -> [bool; 2] {
        self.sent
            .each_ref()
            .map(|sent| sent.iter().any(|it| it.windows(secret.len()).any(|bytes| bytes == secret)))
    }
}

#[test]
fn what_a_client_may_not_see_is_not_in_its_bytes() {
    let mut table = Table::new();
    let hero = table.heroes[ALICE];
    let mut actor = table.realm.actor_mut(hero).unwrap();
    // Even with every effect sent to everyone.
    actor.set_replication(ReplicationMode::Full);
    let [public, private, secret] = [0.123_456_789, 0.234_567_891, 0.345_678_912];
    [("Speed", public), ("Mana", private), ("Threat", secret)]
        .into_iter()
        .for_each(|(name, base)| actor.set_base(name, base).unwrap());
    actor.add_tag("Watched.ByGuards").unwrap();
    actor.add_replicated_tag("Quest.Started").unwrap();
    actor.apply(Application::new("stoneskin").source(hero)).unwrap();
    for (container, word) in
        [("worn", "on-the-head"), ("bag", "in-the-bag"), ("hidden", "in-the-dark")]
    {
        let charm = NewItem::new("charm")
            .counter(word, 1)
            .instance(Data::new(&word.to_uppercase()).unwrap());
        table.give(table.container(ALICE, container), charm, 1);
    }
    table.sync();

    let [everyone, owner, nobody] = [[true, true], [true, false], [false, false]];
    for (value, audience) in [(public, everyone), (private, owner), (secret, nobody)] {
        assert_eq!(table.told(&value.to_le_bytes()), audience, "{value}");
    }
    for (word, audience) in
        [("on-the-head", everyone), ("in-the-bag", owner), ("in-the-dark", nobody)]
    {
        assert_eq!(table.told(word.as_bytes()), audience, "{word}");
        assert_eq!(table.told(word.to_uppercase().as_bytes()), audience, "{word}");
    }
    assert_eq!((table.told(b"Quest.Started"), table.told(b"ByGuards")), (owner, nobody));
}

#[test]
fn a_roll_is_only_in_the_bytes_of_those_who_see_its_item() {
    for (container, audience) in
        [("worn", [true, true]), ("bag", [true, false]), ("hidden", [false, false])]
    {
        let mut table = Table::new();
        table.realm.actor_mut(table.heroes[ALICE]).unwrap().set_replication(ReplicationMode::Full);
        let charm = table.give(table.container(ALICE, container), "charm", 1);
        table.sync();
        table.realm.commit(&Transaction::new().roll(charm, "fabled", 1)).unwrap();
        table.sync();

        let roll =
            table.realm.inventory().item(charm).unwrap().roll("whispering", "Secret").unwrap();
        assert_eq!(table.told(&postcard::to_allocvec(&roll).unwrap()), audience, "{container}");
        assert_eq!(table.told(b"fabled"), audience, "{container}");
        // The effects that it grants reach everyone, and have it as a caller value.
        let as_value = table.told(&(roll as f64).to_le_bytes());
        assert!([ALICE, BOB].iter().all(|&it| audience[it] || !as_value[it]), "{container}");
    }
}

#[test]
fn a_hidden_effect_and_its_tags_and_cues_are_not_in_the_bytes_in_any_mode() {
    for mode in [ReplicationMode::Full, ReplicationMode::Mixed, ReplicationMode::Minimal] {
        let mut table = Table::new();
        let mut actor = table.realm.actor_mut(table.heroes[ALICE]).unwrap();
        actor.set_replication(mode);
        for effect in ["veil", "whisper", "brand", "omen"] {
            actor.apply(effect).unwrap();
        }
        table.sync();
        let veiled = ["+Cue.Veil", "State.Veiled x1", "State x1", "!Cue.Whisper"];
        assert_eq!(table.events(ALICE), veiled, "{mode:?}");
        table.realm.tick(Duration::from_secs(10)).unwrap();
        table.sync();
        assert_eq!(table.events(ALICE), ["-Cue.Veil", "State.Veiled x0", "State x0"], "{mode:?}");
        assert!(table.events(BOB).is_empty(), "{mode:?}");

        for word in ["veil", "Veil", "Whisper"] {
            assert!(!table.told(word.as_bytes())[BOB], "{word} in {mode:?}");
        }
        for word in ["brand", "Brand", "Omen"] {
            assert_eq!(table.told(word.as_bytes()), [false, false], "{word} in {mode:?}");
        }
    }
}

#[test]
fn a_client_predicts_only_the_cues_that_it_may_see_and_plays_each_once() {
    let mut table = Table::new();
    let hero = table.heroes[ALICE];
    table.realm.actor_mut(hero).unwrap().learn("sneak").unwrap();
    table.sync();
    table.replicas[ALICE].request(Request::activate(hero, "sneak")).unwrap();
    assert_eq!(table.events(ALICE), ["+Cue.Veil", "State.Veiled x1", "State x1", "!Cue.Whisper"]);
    table.sync();
    assert_eq!(table.events(ALICE), ["confirmed"]);
    assert!(table.events(BOB).is_empty());
}

#[test]
fn a_nested_container_is_seen_only_with_its_host() {
    let mut table = Table::new();
    let pouch = table.give(table.container(ALICE, "worn"), "pouch", 1);
    let coin = table.give(ContainerId::contents_of(pouch), "coin", 1);
    let seen_in = |table: &mut Table, place: ContainerId| {
        table.realm.commit(&Transaction::new().move_to(pouch, place)).unwrap();
        table.sync();
        [ALICE, BOB].map(|client| (table.sees(client, pouch), table.sees(client, coin)))
    };
    let [worn, hidden] = ["worn", "hidden"].map(|name| table.container(ALICE, name));
    let vendor = table.vendor;
    assert_eq!(seen_in(&mut table, worn), [(true, true), (true, false)]);
    assert_eq!(seen_in(&mut table, hidden), [(false, false), (false, false)]);
    assert_eq!(seen_in(&mut table, vendor), [(true, true), (true, true)]);
}

#[test]
fn an_actor_out_of_sight_is_gone_and_comes_back_as_it_is_then() {
    let mut table = Table::new();
    let rival = table.heroes[BOB];
    table.realm.actor_mut(rival).unwrap().apply("stoneskin").unwrap();
    table.sync();
    table.events(ALICE);
    table.server.client_mut(id(ALICE)).unwrap().see_only([]);
    table.sync();
    assert_eq!(table.events(ALICE), ["-Cue.Stone", "gone"]);
    assert_eq!(
        table.replicas[ALICE].realm().system().actors().count(),
        3,
        "its own, the chest and the vendor"
    );

    table.sent = Default::default();
    table.realm.actor_mut(rival).unwrap().apply("flash").unwrap();
    table.realm.actor_mut(rival).unwrap().set_base("Attack", 77.0).unwrap();
    table.sync();
    assert!(table.sent[ALICE].is_empty());

    table.server.client_mut(id(ALICE)).unwrap().see_all();
    table.sync();
    assert_eq!(table.replicas[ALICE].realm().attribute(rival, "Attack"), Some(77.0));
}

#[test]
fn private_things_come_and_go_with_ownership() {
    let mut table = Table::new();
    let rival = table.heroes[BOB];
    let coin = table.give(table.container(BOB, "bag"), "coin", 1);
    let private = |table: &mut Table| {
        table.sync();
        (table.sees(ALICE, coin), table.replicas[ALICE].realm().attribute(rival, "Mana"))
    };
    table.server.client_mut(id(ALICE)).unwrap().own(rival);
    assert_eq!(private(&mut table), (true, Some(50.0)));
    table.server.client_mut(id(ALICE)).unwrap().disown(rival);
    assert_eq!(private(&mut table), (false, None));
}

#[test]
fn a_link_to_a_body_is_sent_only_to_those_who_see_the_body() {
    let mut table = Table::new();
    let account = table.heroes[BOB];
    table.server.client_mut(id(ALICE)).unwrap().see_only([account]);
    let body = table.spawn_with_rare_id();
    table.realm.link(account, body).unwrap();
    table.sync();
    let id_as_sent = postcard::to_allocvec(&body).unwrap();
    assert_eq!(table.told(&id_as_sent), [false, true]);

    for (seen, told) in [(vec![account, body], Some(body)), (vec![account], None)] {
        table.server.client_mut(id(ALICE)).unwrap().see_only(seen);
        table.sync();
        assert_eq!(table.replicas[ALICE].body_of(account), told);
    }
}

impl Table {
    /// An actor whose id, as it is sent, is found nowhere else in a message.
    fn spawn_with_rare_id(&mut self) -> ActorId {
        for _ in 0..90 {
            let earlier = self.realm.spawn("hero").unwrap();
            self.realm.despawn(earlier).unwrap();
        }
        self.realm.spawn("hero").unwrap()
    }

    /// The same for an item.
    fn give_with_rare_id(&mut self, to: ContainerId, item: &str) -> ItemId {
        for _ in 0..20_000 {
            let earlier = self.give(self.chest, "coin", 1);
            self.realm.commit(&Transaction::new().destroy(earlier)).unwrap();
        }
        self.give(to, item, 1)
    }

    /// The source, the causer and the item of an actor's oldest effect, as a client knows them.
    fn origin(
        &mut self,
        client: usize,
        actor: ActorId,
    ) -> (Option<ActorId>, Option<ActorId>, Option<ItemId>) {
        self.sync();
        let effect = self.replicas[client].realm().actor(actor).unwrap().effects().next().unwrap();
        let context = effect.spec().context();
        let item = context.source_object().and_then(|object| GearSource::of(object).item());
        (context.source(), context.causer(), item)
    }

    fn sources_of_cues(&mut self, client: usize) -> Vec<Option<ActorId>> {
        let source = |event| match event {
            ReplicaEvent::Actor(ActorEvent::Cue { context, .. }) => Some(context.source()),
            _ => None,
        };
        self.replicas[client].drain_events().filter_map(source).collect()
    }
}

#[test]
fn effects_and_cues_name_an_actor_and_its_item_only_to_clients_that_see_them() {
    let mut table = Table::new();
    let victim = table.heroes[ALICE];
    table.server.client_mut(id(ALICE)).unwrap().see_only([]);
    let sniper = table.spawn_with_rare_id();
    let worn = table.realm.container(sniper, "worn").unwrap();
    let weapon = table.give_with_rare_id(worn, "coin");
    let object = table
        .realm
        .content()
        .catalog()
        .source_object(table.realm.inventory().item(weapon).unwrap());
    let mut actor = table.realm.actor_mut(victim).unwrap();
    actor.set_replication(ReplicationMode::Full);
    for effect in ["stoneskin", "flash"] {
        let shot = Application::new(effect).source(sniper).causer(sniper);
        actor.apply(shot.source_object(object.clone())).unwrap();
    }

    let (named, nameless) = ((Some(sniper), Some(sniper), Some(weapon)), (None, None, None));
    assert_eq!([ALICE, BOB].map(|client| table.origin(client, victim)), [nameless, named]);
    assert_eq!(table.sources_of_cues(ALICE), [None; 2]);
    assert_eq!(table.sources_of_cues(BOB), [Some(sniper); 2]);
    assert_eq!(table.told(&postcard::to_allocvec(&sniper).unwrap()), [false, true]);
    assert_eq!(table.told(&postcard::to_allocvec(&weapon).unwrap()), [false, true]);

    table.server.client_mut(id(ALICE)).unwrap().see_only([sniper]);
    assert_eq!(table.origin(ALICE, victim), named);
    let bag = table.realm.container(sniper, "bag").unwrap();
    table.realm.commit(&Transaction::new().move_to(weapon, bag)).unwrap();
    assert_eq!(table.origin(ALICE, victim), (Some(sniper), Some(sniper), None));
    table.server.client_mut(id(ALICE)).unwrap().open(bag, Access::Look);
    assert_eq!(table.origin(ALICE, victim), named);
    table.server.client_mut(id(ALICE)).unwrap().close(bag).see_only([]);
    assert_eq!(table.origin(ALICE, victim), nameless);
    table.realm.despawn(sniper).unwrap();
    assert_eq!(table.origin(BOB, victim), nameless);
}

#[test]
fn grants_of_hidden_items_are_sent_without_their_items() {
    let mut table = Table::new();
    let (hero, bag) = (table.heroes[ALICE], table.container(ALICE, "bag"));
    table.realm.actor_mut(hero).unwrap().set_replication(ReplicationMode::Full);
    let charm = table.give_with_rare_id(bag, "charm");
    table.give(bag, "charm", 1);
    assert_eq!([ALICE, BOB].map(|client| table.origin(client, hero).2), [Some(charm), None]);
    assert_eq!(table.told(&postcard::to_allocvec(&charm).unwrap()), [true, false]);
    assert_eq!(table.replicas[BOB].realm().actor(hero).unwrap().effects().count(), 2);

    table.sent = Default::default();
    table
        .realm
        .commit(&Transaction::new().move_to(charm, table.container(ALICE, "hidden")))
        .unwrap();
    assert_eq!(table.origin(ALICE, hero).2, None);
    assert!(table.sent[BOB].is_empty());
}
