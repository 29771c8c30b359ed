//! A restore makes no unit exist twice.

use panoply::save::{ActorSave, Format, RealmSave};
use panoply::*;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::*;

const PACK: &str = "items.coin.max_stack = 1000000";

fn coins(units: u64) -> NewItem {
    NewItem::new("coin").units(units)
}

fn checkpoint(game: &Game) -> ActorSave {
    ActorSave::of(&game.realm, game.hero, Format::Binary).unwrap()
}

fn handed_back(game: &mut Game, save: &ActorSave) -> Vec<u32> {
    let removed = save.restore(&mut game.realm, game.hero).unwrap().removed;
    removed.iter().map(ExtractedItem::units).collect()
}

#[test]
fn units_that_come_back_are_not_handed_to_the_game_too() {
    let mut game = Game::new(PACK);
    let (bag, saved) = (game.container("bag"), game.give("bag", coins(30)));
    let save = checkpoint(&game);
    game.commit(Transaction::new().split(saved, 10, bag));
    assert_eq!(handed_back(&mut game, &save), [0; 0]);

    let found = Transaction::new().give(bag.slot(5), coins(4)).merge(saved, ItemRef::ResultOf(0));
    game.commit(found);
    assert_eq!(handed_back(&mut game, &save), [4]);
    assert_eq!(game.realm.inventory().container(bag).unwrap().count("coin"), 30);
}

#[test]
fn units_are_followed_through_the_games_hands() {
    let mut game = Game::new(PACK);
    let (bag, saved) = (game.container("bag"), game.give("bag", coins(30)));
    let save = checkpoint(&game);
    let dropping = Transaction::new().split(saved, 10, bag).extract(ItemRef::ResultOf(0));
    let dropped = game.realm.commit(&dropping).unwrap().into_extracted().next().unwrap();
    let dropped = serde_json::from_str(&serde_json::to_string(&dropped).unwrap()).unwrap();
    game.commit(
        Transaction::new().insert(&dropped, game.realm.container(game.foe, "bag").unwrap()),
    );
    assert_eq!(save.restore(&mut game.realm, game.hero).unwrap_err().reason(), "duplicate_item");
}

#[test]
fn a_refused_transaction_leaves_no_trace_of_a_merge() {
    let mut game = Game::new(PACK);
    let (theirs, mine) =
        (game.realm.container(game.foe, "bag").unwrap(), game.give("bag", coins(3)));
    game.realm.give(theirs, "coin", 5).unwrap();
    let before = game.bytes();
    let refused = Transaction::new().transfer(mine, theirs).take(theirs, "coin", 9);
    assert_eq!(game.realm.commit(&refused).unwrap_err().reason(), "bad_amount");
    assert_eq!(game.bytes(), before);
}

#[test]
fn a_purse_that_takes_in_thousands_of_piles_stays_small_and_forgets_none() {
    let mut game = Game::new(PACK);
    let (bag, purse) = (game.container("bag"), game.realm.container(game.foe, "bag").unwrap());
    game.realm.give(purse, "coin", 1).unwrap();
    let mine = game.give("bag", coins(30));
    let before_paying = checkpoint(&game);
    let paying = Transaction::new().split(mine, 10, bag).transfer(ItemRef::ResultOf(0), purse);
    game.commit(paying);
    let after_paying = checkpoint(&game);

    let loot = Transaction::new()
        .give(purse.slot(7), "coin")
        .transfer(ItemRef::ResultOf(0), purse.slot(0));
    (0..5_000).for_each(|_| game.commit(loot.clone()));
    assert!(game.bytes().len() < 4_000);
    RealmSave::from_bytes(&game.bytes()).unwrap().load_into(&mut game.realm).unwrap();
    let refusal = before_paying.restore(&mut game.realm, game.hero).unwrap_err();
    assert_eq!(refusal.reason(), "duplicate_item");
    assert_eq!(handed_back(&mut game, &after_paying), [0; 0]);
}

const ALCHEMY: &str = "items = { lead.max_stack = 9, gold.max_stack = 9, tin = {} }";

#[test]
fn units_that_have_become_another_item_are_not_handed_to_the_game_too() {
    let mut game = Game::new(ALCHEMY);
    let (bag, lead) = (game.container("bag"), game.give("bag", NewItem::new("lead").units(5)));
    let save = checkpoint(&game);
    let changing = Transaction::new().split(lead, 2, bag).turn_into(ItemRef::ResultOf(0), "gold");
    game.commit(changing.clone());
    assert_eq!(handed_back(&mut game, &save), [0; 0]);

    game.commit(changing.give(bag, NewItem::new("gold").units(4)));
    assert_eq!(handed_back(&mut game, &save), [4]);
    game.commit(Transaction::new().turn_into(lead, "gold"));
    assert_eq!(handed_back(&mut game, &save), [0; 0]);
    assert_eq!(game.realm.inventory().container(bag).unwrap().count("lead"), 5);
}

#[test]
fn a_pile_that_has_become_another_item_cannot_be_inserted_a_second_time() {
    let mut game = Game::new(ALCHEMY);
    let (bag, pile) = (game.container("bag"), game.give("bag", "lead"));
    let drop_as = |game: &mut Game, item: &str| {
        let dropping = Transaction::new().turn_into(pile, item).extract(pile);
        let dropped = game.realm.commit(&dropping).unwrap().into_extracted().next().unwrap();
        game.commit(Transaction::new().insert(&dropped, bag));
        serde_json::from_str(&serde_json::to_string(&dropped).unwrap()).unwrap()
    };
    let save = checkpoint(&game);
    let copies: [ExtractedItem; 2] = ["lead", "gold"].map(|item| drop_as(&mut game, item));
    let refuses_all = |game: &mut Game| {
        for copy in &copies {
            let again = game.realm.commit(&Transaction::new().insert(copy, bag));
            assert_eq!(again.unwrap_err().reason(), "duplicate_item");
        }
    };
    RealmSave::from_bytes(&game.bytes()).unwrap().load_into(&mut game.realm).unwrap();
    refuses_all(&mut game);
    assert_eq!(handed_back(&mut game, &save), [0; 0]);
    refuses_all(&mut game);
    game.commit(Transaction::new().turn_into(pile, "tin"));
    refuses_all(&mut game);
}

#[test]
fn a_starting_item_that_only_shares_an_id_with_a_saved_pile_is_handed_back() {
    let mut old = Game::new(ALCHEMY);
    let saved = ["lead", "gold"].map(|item| old.give("bag", item));
    let novice = "actors.novice = { extends = 'hero', items.bag = ['tin', 'gold'] }";
    let mut realm = Realm::new(content(&format!("{ALCHEMY}\n{novice}")));
    let novice = realm.spawn("novice").unwrap();
    let removed = checkpoint(&old).restore(&mut realm, novice).unwrap().removed;
    assert!(removed.iter().map(|it| (it.id(), it.name())).eq([(saved[0], "tin")]));

    let bag = realm.container(novice, "bag").unwrap();
    realm.commit(&Transaction::new().insert(&removed[0], bag)).unwrap();
    let bag = realm.inventory().container(bag).unwrap();
    assert_eq!(["lead", "gold", "tin"].map(|item| bag.count(item)), [1, 1, 1]);
}

#[test]
fn no_mix_of_checkpoints_gifts_and_changes_of_item_adds_a_unit() {
    for seed in 0..60 {
        let mut game = Game::new(ALCHEMY);
        let (actors, mut saves) = ([game.hero, game.foe], Vec::new());
        let bags = actors.map(|actor| game.realm.container(actor, "bag").unwrap());
        for (bag, item, units) in [(0, "lead", 6), (0, "tin", 1), (1, "gold", 4), (1, "lead", 2)] {
            game.realm.give(bags[bag], item, units).unwrap();
        }
        let (realm, mut dice) = (&mut game.realm, Pcg32::seed_from_u64(seed));
        let mut below = |bound: usize| dice.next_u32() as usize % bound;
        let piles = |realm: &Realm| {
            let all = actors.iter().flat_map(|&it| realm.inventory().items(owner_of(it)));
            Vec::from_iter(all.map(|pile| (pile.id(), pile.units())))
        };
        for _ in 0..60 {
            let (who, all, new) = (below(2), piles(realm), Transaction::new());
            let (pile, mut hands) = (all[below(all.len())].0, Vec::new());
            match below(7) {
                0 => saves.push((who, ActorSave::of(realm, actors[who], Format::Json).unwrap())),
                1 | 2 if !saves.is_empty() => {
                    let (who, save) = &saves[below(saves.len())];
                    hands = save.restore(realm, actors[*who]).map_or(hands, |it| it.removed);
                }
                3 => _ = realm.commit(&new.split(pile, 1, bags[who])),
                4 => _ = realm.commit(&new.transfer(pile, bags[who])),
                _ => _ = realm.commit(&new.turn_into(pile, ["lead", "gold", "tin"][below(3)])),
            }
            let units = piles(realm).into_iter().map(|it| it.1);
            let units: u32 = units.chain(hands.iter().map(ExtractedItem::units)).sum();
            assert!(units <= 13, "{units} units with the seed {seed}");
            for pile in hands {
                _ = realm.commit(&Transaction::new().insert(&pile, bags[who]));
            }
        }
    }
}
