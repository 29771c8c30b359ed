//! What a client may ask, and what the server does with those that it should not.

use panoply::command::Command;
use panoply::net::{Asker, MAX_CLIENT_MESSAGE, MAX_PAYLOAD, MessageError, Request, RequestError};
use panoply::save::{Format, RealmSave};
use panoply::{Activation, ContainerId, Data, ItemId, ItemRef, Operation, Transaction};
use serde_json::json;

use crate::table::{ALICE, BOB, Table, id, reseal};

/// Requests that Alice may not make, on a table that has what they name.
fn forbidden(table: &mut Table) -> Vec<Request> {
    let ([hero, rival], bag) = (table.heroes, table.container(ALICE, "bag"));
    let own = table.give(bag, "coin", 5);
    let lockbox = table.give(bag, "lockbox", 1);
    let locked = table.give(ContainerId::contents_of(lockbox), "coin", 5);
    let worn = table.give(table.container(BOB, "worn"), "helm", 1);
    let carried = table.give(table.container(BOB, "bag"), "coin", 5);
    let for_sale = table.give(table.vendor, "helm", 1);
    table.sync();
    let new = Transaction::new;
    let transactions = [
        new().give(bag, "coin"),
        new().set_counter(own, "Roll", 99),
        new().destroy(own),
        new().move_to(worn, bag),
        new().move_to(carried, bag),
        new().move_to(for_sale, bag),
        new().move_to(locked, bag),
        new().move_to(ItemId::new(999), bag),
        new().swap(own, worn),
        new().merge(carried, own),
        new().move_to(own, table.vendor),
        new().move_to(own, table.container(ALICE, "hidden")),
        new().move_to(lockbox, bag).move_to(own, ItemRef::ResultOf(0).contents()),
        new().select(table.container(BOB, "worn").slot(0)),
    ];
    let others = [
        Request::activate(rival, "harden"),
        Request::activate(hero, "ascend"),
        Request::activate(hero, Activation::by_input("jump")),
        Request::activate(hero, Activation::new("bolt").target(rival).value("Damage", 9999.0)),
        Request::activate(hero, Activation::new("harden").payload(Data::new(&7).unwrap())),
        Request::release_input(rival, "jump"),
        Request::cancel(hero, "harden"),
    ];
    transactions.into_iter().map(Request::from).chain(others).collect()
}

#[test]
fn a_replica_refuses_at_once_what_is_not_the_clients_to_ask() {
    let mut table = Table::new();
    for request in forbidden(&mut table) {
        assert_eq!(
            table.replicas[ALICE].request(request.clone()),
            Err(RequestError::NotAllowed),
            "{request:?}"
        );
    }
}

#[test]
fn the_server_refuses_the_same_from_a_client_that_does_not_check() {
    let mut table =
        Table::with(|server| server, |replica| replica.with_policy(|_: &Asker<'_>| true));
    let requests = forbidden(&mut table);
    let before = RealmSave::of(&table.realm, Format::Binary);
    requests.iter().for_each(|request| _ = table.replicas[ALICE].request(request.clone()).unwrap());
    table.sync();
    let outcomes: Vec<_> = table.answers.iter().map(|answer| answer.outcome.clone()).collect();
    assert_eq!(outcomes, vec![Err("not_allowed"); requests.len()]);
    assert_eq!(RealmSave::of(&table.realm, Format::Binary), before);
}

/// A real message from Alice, in which one request has been replaced by other text.
fn message_with(table: &mut Table, request: &str) -> Vec<u8> {
    let padding = Request::release_input(table.heroes[ALICE], "x".repeat(1100));
    let content = table.realm.content();
    let honest = serde_json::to_vec(&padding.clone().into_command(content)).unwrap();
    table.replicas[ALICE].request(padding).unwrap();
    let mut message = table.replicas[ALICE].outgoing().unwrap();
    let at = message.windows(honest.len()).position(|bytes| bytes == honest).unwrap();
    message.splice(at..at + honest.len(), format!("{request:0$}", honest.len()).into_bytes());
    reseal(message)
}

#[test]
fn a_command_that_is_no_request_is_refused_whatever_the_policy_and_adds_no_name() {
    let mut table = Table::with(|server| server.with_policy(|_: &Asker<'_>| true), |it| it);
    let (hero, bag) = (u64::from(table.heroes[ALICE]), table.container(ALICE, "bag"));
    let coin = table.give(bag, "coin", 1);
    let receipt = table.realm.commit(&Transaction::new().extract(coin)).unwrap();
    let insert =
        Command::Transaction(Transaction::new().insert(receipt.extracted(0).unwrap(), bag));
    table.sync();
    let commands = [
        json!({"spawn": "hero"}),
        json!({"add_tag": {"actor": hero, "name": "Novel"}}),
        json!({"activate": {"actor": hero, "ability": "harden", "once_at_level": 9}}),
        json!({"commit": [{"select": {"place": {"container": [hero, "Novel"]}}}]}),
        json!(insert.by_name(table.realm.content())),
    ];
    let cases = commands.map(|it| (it.to_string(), "not_allowed"));
    let before = RealmSave::of(&table.realm, Format::Binary);
    for (text, reason) in cases.into_iter().chain([("[".repeat(900), "malformed")]) {
        let message = message_with(&mut table, &text);
        let answers = table.server.receive(&mut table.realm, id(ALICE), &message).unwrap();
        assert_eq!((&answers[0].request, &answers[0].outcome), (&None, &Err(reason)), "{text}");
        table.sync();
    }
    assert_eq!(RealmSave::of(&table.realm, Format::Binary), before);
    let catalog = table.realm.inventory().catalog();
    assert_eq!((catalog.tags().get("Novel"), catalog.container_names().get("Novel")), (None, None));
}

#[test]
fn a_policy_lets_a_client_drop_its_own_items_and_the_game_gets_them() {
    fn may_drop(asker: &Asker<'_>) -> bool {
        let Request::Commit(transaction) = asker.request() else { return false };
        transaction
            .operations()
            .iter()
            .all(|it| matches!(it, Operation::Extract { .. }) && asker.may_touch(it))
    }
    let mut table =
        Table::with(|server| server.with_policy(may_drop), |replica| replica.with_policy(may_drop));
    let [own, other] =
        [ALICE, BOB].map(|client| table.give(table.container(client, "worn"), "helm", 1));
    table.sync();

    assert_eq!(
        table.replicas[ALICE].request(Transaction::new().extract(other)),
        Err(RequestError::NotAllowed)
    );
    table.replicas[ALICE].request(Transaction::new().extract(own)).unwrap();
    table.sync();
    assert_eq!(table.answers[0].outcome.as_ref().unwrap().extracted(0).unwrap().id(), own);
}

#[test]
fn a_policy_allows_a_payload_up_to_the_limit() {
    fn takes_text(asker: &Asker<'_>) -> bool {
        let mut payloads = asker.request().payloads();
        asker.is_allowed_but_for_payload() && payloads.all(|data| data.get::<String>().is_ok())
    }
    let mut table =
        Table::with(|server| server.with_policy(takes_text), |it| it.with_policy(takes_text));
    let [hero, rival] = table.heroes;
    // The quotes count too.
    let text = |bytes: usize| Data::new(&"x".repeat(bytes - 2)).unwrap();
    let harden = |actor, data| Request::activate(actor, Activation::new("harden").payload(data));
    let replica = &mut table.replicas[ALICE];
    assert_eq!(
        replica.request(harden(hero, Data::new(&7).unwrap())),
        Err(RequestError::NotAllowed)
    );
    assert_eq!(replica.request(harden(rival, text(9))), Err(RequestError::NotAllowed));
    assert_eq!(replica.request(harden(hero, text(MAX_PAYLOAD + 1))), Err(RequestError::TooLarge));

    let large = harden(hero, text(MAX_PAYLOAD + 1)).into_command(table.realm.content());
    let message = message_with(&mut table, &serde_json::to_string(&large).unwrap());
    let answers = table.server.receive(&mut table.realm, id(ALICE), &message).unwrap();
    assert_eq!(answers[0].outcome, Err("too_large"));
    table.sync();

    table.replicas[ALICE].request(harden(hero, text(MAX_PAYLOAD))).unwrap();
    assert_eq!(table.replicas[ALICE].realm().attribute(hero, "Mana"), Some(30.0), "predicted");
    table.sync();
    let payload = |it: panoply::ActiveEffect<'_>| it.spec().context().payload().cloned();
    assert_eq!(
        table.realm.actor(hero).unwrap().effects().find_map(payload),
        Some(text(MAX_PAYLOAD))
    );
}

#[test]
fn a_request_that_arrives_again_does_not_run_again() {
    let mut table = Table::new();
    let [hero, rival] = table.heroes;
    table.replicas[ALICE]
        .request(Request::activate(hero, Activation::new("bolt").target(rival)))
        .unwrap();
    let message = table.replicas[ALICE].outgoing().unwrap();
    for _ in 0..3 {
        table.server.receive(&mut table.realm, id(ALICE), &message).unwrap();
        table.sync();
    }
    assert_eq!(table.realm.attribute(rival, "Attack"), Some(9.0));
}

#[test]
fn a_closed_chest_refuses_a_request_that_was_on_its_way() {
    let mut table = Table::new();
    let (coin, bag) = (table.give(table.chest, "coin", 1), table.container(ALICE, "bag"));
    table.sync();
    table.replicas[ALICE].request(Transaction::new().move_to(coin, bag)).unwrap();
    table.server.client_mut(id(ALICE)).unwrap().close(table.chest);
    table.sync();
    assert_eq!(table.events(ALICE), ["rejected: not_allowed"]);
    assert!(!table.sees(ALICE, coin) && table.sees(BOB, coin));
}

#[test]
fn malformed_oversized_and_flooding_clients_are_refused_and_others_are_served() {
    let mut table = Table::new();
    let mut receive =
        |client, bytes: &[u8]| table.server.receive(&mut table.realm, id(client), bytes).map(drop);
    assert_eq!(receive(7, b"hello"), Err(MessageError::NotConnected));
    assert_eq!(receive(ALICE, b"hello"), Err(MessageError::Malformed));
    assert_eq!(receive(ALICE, &reseal(vec![200; 9])), Err(MessageError::OtherProtocol));
    assert_eq!(receive(ALICE, &vec![0; MAX_CLIENT_MESSAGE + 1]), Err(MessageError::TooLarge));
    assert_eq!((0..512).map(|_| receive(ALICE, b"")).last(), Some(Err(MessageError::Flooding)));

    table.replicas[BOB].request(Request::activate(table.heroes[BOB], "harden")).unwrap();
    table.sync();
    assert_eq!(table.realm.attribute(table.heroes[BOB], "Mana"), Some(30.0));
}

#[test]
fn a_burst_of_requests_is_spread_over_updates_and_none_is_lost() {
    let mut table = Table::new();
    let [hero, rival] = table.heroes;
    let bolt = Request::activate(hero, Activation::new("bolt").target(rival));
    (0..256).for_each(|_| _ = table.replicas[ALICE].request(bolt.clone()).unwrap());
    assert_eq!(table.replicas[ALICE].request(bolt), Err(RequestError::TooMany));

    while let Some(message) = table.replicas[ALICE].outgoing() {
        assert!(message.len() <= 1_200);
        table.answers.extend(table.server.receive(&mut table.realm, id(ALICE), &message).unwrap());
    }
    assert_eq!(table.answers.len(), 64);
    table.sync();
    assert_eq!(table.realm.attribute(rival, "Attack"), Some(10.0 - 256.0));

    let bag = table.container(ALICE, "bag");
    let long = (0..65).fold(Transaction::new(), |so_far, _| so_far.select(bag));
    assert_eq!(table.replicas[ALICE].request(long), Err(RequestError::TooLarge));
}
