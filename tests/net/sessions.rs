//! Handshakes, silences, loads and reloads.

use panoply::net::{MessageError, Replica, Request, RequestError, Status};
use panoply::save::{Format, RealmSave, hot_reload};
use panoply::{Content, Transaction};

use crate::table::{ALICE, BOB, PACK, Table, id};

#[test]
fn nothing_is_sent_while_nothing_that_a_client_sees_changes() {
    let mut table = Table::new();
    table.sent = Default::default();
    for _ in 0..600 {
        table.realm.tick(std::time::Duration::from_millis(16)).unwrap();
        table.exchange();
    }
    assert_eq!(table.sent.each_ref().map(Vec::len), [0, 0]);

    table.give(table.container(ALICE, "bag"), "coin", 1);
    table.sync();
    assert_eq!(table.sent.each_ref().map(Vec::len), [1, 0]);
}

#[test]
fn an_equip_of_three_modifiers_costs_its_owner_at_most_128_bytes() {
    let mut table = Table::new();
    let helm = table.give(table.container(ALICE, "bag"), "helm", 1);
    table.realm.tick(std::time::Duration::from_secs(3600)).unwrap();
    table.sync();
    table.sent = Default::default();
    table.replicas[ALICE]
        .request(
            Transaction::new()
                .equip(helm, table.realm.container(table.heroes[ALICE], "worn").unwrap()),
        )
        .unwrap();
    table.sync();
    let bytes: usize = table.sent[ALICE].iter().map(Vec::len).sum();
    assert!((1..=128).contains(&bytes), "{bytes} bytes");
}

#[test]
fn other_content_is_refused_on_both_sides_and_other_comments_are_not() {
    let mut table = Table::new();
    let mut replica =
        Replica::new(Content::from_toml(&PACK.replace("Mana = 20", "Mana = 1")).unwrap());
    table.server.connect(id(ALICE));
    let (_, greeting) = table.server.update(&table.realm).remove(0);
    assert_eq!(replica.receive(&greeting), Err(MessageError::ContentMismatch));
    assert_eq!(replica.status(), Status::ContentMismatch);
    let hello = replica.outgoing().unwrap();
    assert_eq!(
        table.server.receive(&mut table.realm, id(ALICE), &hello),
        Err(MessageError::ContentMismatch)
    );
    assert_eq!(replica.request(Transaction::new()), Err(RequestError::NotConnected));

    replica.set_content(&Content::from_toml(&format!("# a comment\n{PACK}")).unwrap()).unwrap();
    table.replicas[ALICE] = replica;
    table.sync();
    assert_eq!(table.replicas[ALICE].status(), Status::Connected);
}

#[test]
fn after_a_load_or_a_rollback_clients_get_the_whole_state_again() {
    let mut table = Table::new();
    let (hero, bag) = (table.heroes[ALICE], table.container(ALICE, "bag"));
    let (save, clone) = (RealmSave::of(&table.realm, Format::Binary), table.realm.clone());
    let coin = table.give(bag, "coin", 1);
    table.sync();

    table.replicas[ALICE].request(Request::activate(hero, "harden")).unwrap();
    save.load_into(&mut table.realm).unwrap();
    table.sync();
    let events = table.events(ALICE);
    assert!(
        events.contains(&"rejected: interrupted".into()) && events.contains(&"connected".into())
    );
    assert_eq!(
        (table.sees(ALICE, coin), table.replicas[ALICE].realm().attribute(hero, "Mana")),
        (false, Some(50.0))
    );

    // The same number of changes, and so the same versions, as the realm that it replaces.
    table.give(bag, "coin", 1);
    table.sync();
    table.realm = clone;
    table.give(bag, "coin", 7);
    table.sync();
    assert_eq!(table.replicas[ALICE].realm().inventory().item(coin).unwrap().units(), 7);
}

#[test]
fn a_hot_reload_on_both_sides_is_followed() {
    let mut table = Table::new();
    table.give(table.container(ALICE, "worn"), "helm", 1);
    table.sync();
    let update = Content::from_toml(&PACK.replace("value = 10", "value = 30")).unwrap();
    hot_reload(&mut table.realm, &update).unwrap();
    table.replicas.iter_mut().for_each(|replica| replica.set_content(&update).unwrap());
    table.sync();
    assert_eq!(table.replicas[BOB].realm().attribute(table.heroes[ALICE], "Armor"), Some(30.0));
}

#[test]
fn a_client_that_reconnects_starts_over_and_its_old_messages_do_nothing() {
    let mut table = Table::new();
    let hero = table.heroes[ALICE];
    table.replicas[ALICE].request(Request::activate(hero, "harden")).unwrap();
    let late = table.replicas[ALICE].outgoing().unwrap();
    table.server.disconnect(id(ALICE));
    table.server.connect(id(ALICE)).own(hero);
    table.sync();
    assert_eq!(table.server.receive(&mut table.realm, id(ALICE), &late), Ok(Vec::new()));
    assert_eq!(table.replicas[ALICE].realm().attribute(hero, "Mana"), Some(50.0));
}

#[test]
fn a_silent_client_costs_a_bounded_amount_and_catches_up() {
    let mut table = Table::new();
    let bag = table.container(ALICE, "bag");
    let doomed = table.give(table.chest, "helm", 1);
    table.sync();
    table.realm.commit(&Transaction::new().destroy(doomed)).unwrap();

    // The length of its debug form stands for all that the server keeps.
    let mut churn = |updates| {
        let mut messages = 0;
        for _ in 0..updates {
            let (coin, passer_by) =
                (table.give(bag, "coin", 1), table.realm.spawn("hero").unwrap());
            messages += table.server.update(&table.realm).len();
            table.realm.commit(&Transaction::new().destroy(coin)).unwrap();
            table.realm.despawn(passer_by).unwrap();
        }
        (messages, format!("{:?}", table.server).len())
    };
    let ((_, early), (messages, late)) = (churn(1_100), churn(1_100));
    assert!(late < early + early / 10, "{early} grew to {late}");
    assert!(messages < 2 * 1_100 / 10, "{messages} messages");

    table.sync();
    assert!(!table.sees(ALICE, doomed));
    assert_eq!(table.replicas[ALICE].realm().system().actors().count(), 4);
}

#[test]
fn an_id_that_a_load_gives_out_again_is_not_the_old_owners() {
    let mut table = Table::new();
    let save = RealmSave::of(&table.realm, Format::Binary);
    let pet = table.realm.spawn("hero").unwrap();
    table.server.client_mut(id(ALICE)).unwrap().own(pet);
    table.sync();

    (table.realm, _) = save.load(table.realm.content().clone()).unwrap();
    table.sync();
    assert_eq!(table.realm.spawn("hero"), Ok(pet));
    table.sync();
    assert!(table.replicas[ALICE].owned().eq([table.heroes[ALICE]]));
}
