//! What a client shows before the server has answered.

use std::time::Duration;

use panoply::net::{ReplicaEvent, Request};
use panoply::{
    Activation, AttributeView, Deal, ItemId, ItemView, Observer, ObserverHandler, Remaining,
    ReplicationMode, Transaction, owner_of,
};

use crate::table::{ALICE, BOB, Table, id};

#[test]
fn a_confirmed_prediction_shows_no_flicker_and_repeats_no_cue() {
    let mut table = Table::new();
    let hero = table.heroes[ALICE];
    table.replicas[ALICE].request(Request::activate(hero, "harden")).unwrap();
    let predicted = table.events(ALICE);
    assert_eq!(
        predicted,
        ["+Cue.Stone", "Armor 5", "Mana 30", "Cooldown.harden x1", "Cooldown x1", "!Cue.Flash"]
    );

    table.sync();
    assert_eq!(table.events(ALICE), ["confirmed"]);
    assert_eq!(table.events(BOB), ["+Cue.Stone", "Armor 5", "!Cue.Flash"]);
}

#[test]
fn a_rejected_prediction_is_rolled_back_with_an_event() {
    let mut table = Table::new();
    let hero = table.heroes[ALICE];
    table.realm.actor_mut(hero).unwrap().add_tag("State.Silenced").unwrap();
    table.replicas[ALICE].request(Request::activate(hero, "harden")).unwrap();
    table.events(ALICE);

    table.sync();
    let rollback = [
        "-Cue.Stone",
        "Armor 0",
        "Mana 50",
        "Cooldown.harden x0",
        "Cooldown x0",
        "rejected: requirements",
    ];
    assert_eq!(table.events(ALICE), rollback);
}

#[test]
fn a_prediction_outlasts_an_update_that_does_not_answer_it_and_counts_down() {
    let mut table = Table::new();
    let hero = table.heroes[ALICE];
    table.replicas[ALICE].request(Request::activate(hero, "harden")).unwrap();
    table.events(ALICE);

    table.realm.tick(Duration::from_secs(1)).unwrap();
    table.replicas[ALICE].tick(Duration::from_secs(1));
    table.realm.actor_mut(hero).unwrap().set_base("Mana", 45.0).unwrap();
    let (_, update) = table.server.update(&table.realm).remove(ALICE);
    table.replicas[ALICE].receive(&update).unwrap();
    assert_eq!(table.events(ALICE), ["Mana 25"]);

    table.replicas[ALICE].tick(Duration::from_millis(500));
    let cooldown = table.replicas[ALICE].realm().actor(hero).unwrap().cooldown("harden").unwrap();
    assert_eq!(cooldown, Remaining::Finite(Duration::from_millis(1500)));
}

#[test]
fn chance_and_effects_on_others_wait_for_the_server() {
    let mut table = Table::new();
    let [hero, rival] = table.heroes;
    table.replicas[ALICE].request(Request::activate(hero, "harden")).unwrap();
    table.replicas[ALICE]
        .request(Request::activate(hero, Activation::new("bolt").target(rival)))
        .unwrap();
    let outcome = |table: &Table| {
        let realm = table.replicas[ALICE].realm();
        (realm.actor(hero).unwrap().effects_of("lucky").count(), realm.attribute(rival, "Attack"))
    };
    assert_eq!(outcome(&table), (0, Some(10.0)));
    table.sync();
    assert_eq!(outcome(&table), (1, Some(9.0)));
}

#[test]
fn a_value_that_hidden_things_feed_is_the_servers_and_moves_with_a_prediction() {
    let mut table = Table::new();
    let (hero, worn) = (table.heroes[ALICE], table.container(ALICE, "worn"));
    table.realm.actor_mut(hero).unwrap().apply("menace").unwrap();
    let helm = table.give(table.container(ALICE, "bag"), "helm", 1);
    table.sync();
    let armor = AttributeView::of_actor(hero, "Armor");
    let shown = |table: &Table| table.replicas[ALICE].realm().gauge(&armor).unwrap().value();
    assert_eq!(shown(&table), 9.0);

    let equip = Transaction::new().equip(helm, worn);
    let preview = table.replicas[ALICE].realm().preview(&equip).unwrap();
    assert_eq!(preview.actor(hero).unwrap().attribute("Armor"), Some(19.0));
    table.replicas[ALICE].request(equip).unwrap();
    assert_eq!(shown(&table), 19.0);

    table.events(ALICE);
    table.sync();
    assert_eq!(table.events(ALICE), ["confirmed"]);
}

#[test]
fn a_minimal_actor_is_not_predicted() {
    let mut table = Table::new();
    let (hero, worn) = (table.heroes[ALICE], table.container(ALICE, "worn"));
    table.realm.actor_mut(hero).unwrap().set_replication(ReplicationMode::Minimal);
    let helm = table.give(table.container(ALICE, "bag"), "helm", 1);
    table.sync();
    table.events(ALICE);

    table.replicas[ALICE].request(Transaction::new().equip(helm, worn)).unwrap();
    table.replicas[ALICE].request(Request::activate(hero, "harden")).unwrap();
    assert!(table.events(ALICE).is_empty());
    assert_ne!(
        table.replicas[ALICE].realm().inventory().item(helm).unwrap().container().id(),
        worn
    );

    table.sync();
    assert_eq!(table.replicas[ALICE].realm().attribute(hero, "Armor"), Some(15.0));
    assert!(table.events(ALICE).contains(&"!Cue.Flash".into()));
}

#[test]
fn a_pile_that_is_only_predicted_can_be_moved_on() {
    let mut table = Table::new();
    let bag = table.container(ALICE, "bag");
    let coins = table.give(bag, "coin", 50);
    table.sync();

    let split = table.replicas[ALICE].request(Transaction::new().split(coins, 20, bag)).unwrap();
    let guess = table.replicas[ALICE].prediction(split).unwrap().new_piles()[0];
    table.replicas[ALICE].request(Transaction::new().move_to(guess, table.chest)).unwrap();
    table.sync();

    let real = table.realm.inventory().container(table.chest).unwrap().item_at(0).unwrap();
    assert_eq!(real.units(), 20);
    let first = table.replicas[ALICE]
        .drain_events()
        .find(|it| matches!(it, ReplicaEvent::Confirmed { .. }));
    assert!(
        matches!(first, Some(ReplicaEvent::Confirmed { new_piles, .. }) if new_piles == [(guess, real.id())])
    );
    assert!(table.sees(ALICE, real.id()) && !table.sees(ALICE, guess));
}

#[test]
fn an_observer_hears_of_a_predicted_move_once() {
    #[derive(Default)]
    struct Log(Vec<&'static str>);

    impl ObserverHandler for Log {
        fn entered(&mut self, _: ItemView<'_>) {
            self.0.push("entered");
        }

        fn changed(&mut self, _: ItemView<'_>) {
            self.0.push("changed");
        }

        fn left(&mut self, _: ItemId) {
            self.0.push("left");
        }
    }

    let mut table = Table::new();
    let worn = table.container(ALICE, "worn");
    let helm = table.give(table.container(ALICE, "bag"), "helm", 1);
    let (mut observer, mut log) = (Observer::new(owner_of(table.heroes[ALICE])), Log::default());
    table.sync();
    observer.sync(table.replicas[ALICE].realm().inventory(), &mut log);
    table.replicas[ALICE].request(Transaction::new().equip(helm, worn)).unwrap();
    observer.sync(table.replicas[ALICE].realm().inventory(), &mut log);
    table.sync();
    observer.sync(table.replicas[ALICE].realm().inventory(), &mut log);
    assert_eq!(log.0, ["entered", "changed"]);
}

#[test]
fn a_declined_trade_takes_the_offer_of_an_unseen_partner_along() {
    let mut table = Table::new();
    let [own, other] = [ALICE, BOB].map(|client| table.container(client, "bag"));
    let helm = table.give(other, "helm", 1);
    table.server.client_mut(id(ALICE)).unwrap().see_only([]);
    table.realm.deal(Deal::Trade(own, other)).unwrap();
    table.realm.deal(Deal::offer(helm)).unwrap();
    table.sync();
    assert!(table.sees(ALICE, helm));

    table.replicas[ALICE].request(Deal::Decline(table.heroes[ALICE])).unwrap();
    table.sync();
    assert!(!table.sees(ALICE, helm));
}

#[test]
fn an_acceptance_is_stale_if_the_offer_before_it_came_out_otherwise_than_predicted() {
    let mut table = Table::new();
    let [own, other] = [ALICE, BOB].map(|client| table.container(client, "bag"));
    let (hero, coins) = (table.heroes[ALICE], table.give(own, "coin", 5));
    table.realm.deal(Deal::Trade(own, other)).unwrap();
    table.sync();

    table.give(own, "coin", 90);
    table.replicas[ALICE].request(Deal::offer(coins)).unwrap();
    table.replicas[ALICE].request(Deal::accept(hero)).unwrap();
    table.sync();
    assert_eq!(table.events(ALICE), ["confirmed", "rejected: stale_offer"]);

    let split = table.replicas[ALICE].request(Transaction::new().split(coins, 5, own)).unwrap();
    let few = table.replicas[ALICE].prediction(split).unwrap().new_piles()[0];
    for deal in [Deal::Withdraw(coins), Deal::offer(few), Deal::accept(hero)] {
        table.replicas[ALICE].request(deal).unwrap();
    }
    table.sync();
    assert_eq!(table.events(ALICE), ["confirmed"; 4]);
}
