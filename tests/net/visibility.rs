//! What reaches whom.

use panoply::{Application, ContainerId, Data, NewItem, ReplicationMode, Transaction};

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
    let (account, archetype) = (table.heroes[BOB], "hero");
    table.server.client_mut(id(ALICE)).unwrap().see_only([account]);
    // Each despawn moves the generation on, which makes an id that is found nowhere else.
    for _ in 0..90 {
        let earlier = table.realm.spawn(archetype).unwrap();
        table.realm.despawn(earlier).unwrap();
    }
    let body = table.realm.spawn(archetype).unwrap();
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
