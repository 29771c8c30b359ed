//! Asking whether a drop would be accepted, in a realm and on a replica.

use panoply::net::{ClientId, Replica, Server};
use panoply::*;

use crate::support::*;

const PACK: &str = r#"
containers.case = { type = "Container.Bag", grid = [3, 3], limits = [{ tags.any = ["Gem"], max = 2 }] }
items.spear = { size = [1, 3], rotates = true }
items.gem.tags = ["Gem"]
items.maul.equip_if = "target.Might >= 20"
"#;

/// A transaction, and the reason for its refusal with the piles in its way.
type Drag = (Transaction, Result<(), (&'static str, Vec<ItemId>)>);

/// The case has a spear down its right side, and a gem in each of the other cells of its top row.
fn drags(game: &mut Game) -> Vec<Drag> {
    let case = game.realm.add_container(game.hero, "case", "case").unwrap();
    let at = |column, row, turn| case.slot(Cell::new(column, row).turned(turn));
    let [right, left, spear] = [(1, "gem"), (0, "gem"), (2, "spear")]
        .map(|(column, item)| game.realm.give(at(column, 0, Turn::None), item, 1).unwrap());
    let [third, maul] = ["gem", "maul"].map(|item| game.give("bag", item));
    let moving = |item, to| Transaction::new().move_to(item, to);
    vec![
        (moving(spear, at(0, 1, Turn::Quarter)), Ok(())),
        (moving(spear, at(0, 0, Turn::Quarter)), Err(("slot_occupied", vec![left, right]))),
        (moving(spear, at(1, 1, Turn::Quarter)), Err(("no_such_slot", vec![]))),
        (moving(left, at(2, 2, Turn::None)), Err(("slot_occupied", vec![spear]))),
        (moving(left, at(0, 1, Turn::Half)), Err(("bad_value", vec![]))),
        (moving(third, at(0, 1, Turn::None)), Err(("over_limit", vec![left, right]))),
        (Transaction::new().swap(third, left), Ok(())),
        (Transaction::new().equip(maul, game.container("worn")), Err(("requirements", vec![]))),
    ]
}

#[track_caller]
fn assert_answers(realm: &Realm, drags: &[Drag]) {
    let verdict = |error: TransactionError| (error.reason(), error.in_the_way().to_vec());
    for (drag, expected) in drags {
        assert_eq!(&realm.can_commit(drag).map_err(verdict), expected, "{drag:?}");
    }
}

#[test]
fn the_answer_is_that_of_a_commit_and_nothing_changes() {
    let mut game = Game::new(PACK);
    let drags = drags(&mut game);
    game.realm.drain_events().for_each(drop);
    let before = (game.bytes(), game.realm.inventory().version(owner_of(game.hero)));
    assert_answers(&game.realm, &drags);
    assert_eq!((game.bytes(), game.realm.inventory().version(owner_of(game.hero))), before);
    assert_eq!(game.realm.drain_events().count(), 0);
    for (drag, _) in &drags {
        assert_eq!(game.realm.can_commit(drag), game.realm.clone().commit(drag).map(drop));
    }
}

#[test]
fn a_replica_gives_the_same_answers_and_counts_what_it_has_predicted() {
    let mut game = Game::new(PACK);
    let drags = drags(&mut game);
    let (mut server, mut replica) = (Server::new(&game.realm), Replica::new(content(PACK)));
    let client = ClientId::new(1);
    server.connect(client).own(game.hero);
    for _ in 0..3 {
        for (_, bytes) in server.update(&game.realm) {
            replica.receive(&bytes).unwrap();
        }
        if let Some(bytes) = replica.outgoing() {
            server.receive(&mut game.realm, client, &bytes).unwrap();
        }
    }
    assert_answers(replica.realm(), &drags);
    assert_eq!(replica.pending_count(), 0);

    let (turning_the_spear, onto_its_old_place) = (&drags[0].0, &drags[3].0);
    replica.request(turning_the_spear.clone()).unwrap();
    assert_eq!(replica.realm().can_commit(onto_its_old_place), Ok(()));
}
