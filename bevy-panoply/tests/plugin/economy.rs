use bevy_ecs::prelude::*;
use bevy_panoply::panoply::{Cell, ContainerId, Turn};
use bevy_panoply::prelude::*;

use crate::support::Game;

/// How many units of an item lie in an entity's bag.
pub(crate) fn count(game: &Game, owner: Entity, item: &str) -> u64 {
    game.realm().inventory().container(game.container(owner, "bag")).unwrap().count(item)
}

/// A pedlar with a rod in its grid, the grid, and the rod.
fn pedlar_with_a_rod(game: &mut Game) -> (Entity, ContainerId, ItemId) {
    let pedlar = game.spawn("pedlar");
    (pedlar, game.container(pedlar, "bag"), game.give(pedlar, "bag", "rod"))
}

fn changes(game: &mut Game) -> usize {
    game.frame(0);
    game.changes::<ItemVisual>()
}

#[test]
fn a_craft_waits_for_the_pack_and_its_refusal_is_told() {
    let mut game = Game::loading();
    let hero = game.spawn("hero");
    game.order(hero, |it| _ = it.give("bag", "rod").craft("bag", "staff").craft("bag", "staff"));
    game.frame(0);
    assert_eq!([count(&game, hero, "rod"), count(&game, hero, "staff")], [0, 1]);
    assert_eq!(game.refusals(), [(hero, "missing_items".into())]);
}

#[test]
fn the_resource_buys_and_sells_at_once() {
    let mut game = Game::new();
    let pedlar = game.spawn("pedlar");
    let hero = game.spawn("hero");
    let (stall, bag) = (game.container(pedlar, "stall"), game.container(hero, "bag"));
    let purchase = Purchase::new(stall, "rod", bag);
    let refusal = game.realm_mut().deal(hero, purchase.clone()).unwrap_err();
    assert_eq!(refusal.reason(), "cost");

    game.order(hero, |it| _ = it.give("bag", NewItem::new("coin").units(5)));
    let bought = game.realm_mut().deal(hero, purchase).unwrap().unwrap();
    let sold = game.realm_mut().deal(hero, Sale::new(stall, bought.items[0], bag));
    assert_eq!((bought.total, sold.unwrap().unwrap().total), (4, 2));
    assert_eq!(count(&game, hero, "coin"), 3);
}

#[test]
fn a_drop_can_be_asked_about_and_a_grid_sorted() {
    let mut game = Game::new();
    let (pedlar, bag, rod) = pedlar_with_a_rod(&mut game);
    let coins = game.realm().inventory().container(bag).unwrap().items().next().unwrap().id();
    let onto_the_coins = Transaction::new().move_to(rod, bag.slot(Cell::new(0, 0)));
    assert_eq!(game.realm().can_commit(&onto_the_coins).unwrap_err().in_the_way(), [coins]);

    game.commit(pedlar, Transaction::new().sort(bag));
    assert_eq!(game.realm().inventory().item(rod).unwrap().cell(), Some(Cell::new(0, 0)));
}

#[test]
fn a_visual_is_marked_when_its_pile_turns_and_replaced_when_it_becomes_another_item() {
    let mut game = Game::new();
    game.watch::<ItemVisual>();
    let (pedlar, bag, rod) = pedlar_with_a_rod(&mut game);
    game.commit(pedlar, Transaction::new().take(bag, "coin", 10));
    game.insert(pedlar, EquipmentVisuals::default().states(["Stored"]));
    assert_eq!(changes(&mut game), 1);
    let shown = game.visuals(pedlar);

    let upright = bag.slot(Cell::new(1, 0).turned(Turn::Quarter));
    game.commit(pedlar, Transaction::new().move_to(rod, upright));
    assert_eq!((changes(&mut game), game.visuals(pedlar)), (1, shown));

    game.commit(pedlar, Transaction::new().turn_into(rod, "sword"));
    assert_eq!((changes(&mut game), game.meshes(pedlar)), (1, vec!["sword.glb".into()]));
}

#[test]
fn the_visuals_of_a_gem_and_its_host_notice_each_other() {
    let mut game = Game::new();
    game.watch::<ItemVisual>();
    let hero = game.spawn("hero");
    game.insert(hero, EquipmentVisuals::default());
    let staff = game.give(hero, "worn", "staff");
    assert_eq!(changes(&mut game), 1);

    game.commit(hero, Transaction::new().give(ContainerId::contents_of(staff), "opal"));
    assert_eq!(changes(&mut game), 2);
    game.give(hero, "bag", "rod");
    assert_eq!(changes(&mut game), 0);

    game.order(hero, |it| _ = it.edit_actor(|actor| Ok(actor.set_base("Attack", 9.0)?)));
    assert_eq!(changes(&mut game), 2);
}
