//! Whatever a realm can hold, its own save loads.

use panoply::save::{Format, RealmSave, hot_reload};
use panoply::*;

use crate::support::*;

#[track_caller]
fn assert_loads(game: &mut Game) {
    let before = game.bytes();
    let report = RealmSave::from_bytes(&before).unwrap().load_into(&mut game.realm).unwrap();
    assert!(game.bytes() == before, "{report}");
}

#[test]
fn many_large_chests_load_with_a_pile_in_the_last_slot_of_each() {
    for (chests, slots) in [(300, MAX_SLOTS), (25_000, 1_000)] {
        let mut game = Game::new(&format!(
            "items.coin = {{}}
            containers.vault = {{ type = 'Container.Chest', slots = {slots} }}
            actors.chest = {{ ability_system = false, containers.loot = 'vault' }}"
        ));
        for _ in 0..chests {
            let chest = game.realm.spawn("chest").unwrap();
            let loot = game.realm.container(chest, "loot").unwrap();
            game.realm.give(loot.slot(slots - 1), "coin", 1).unwrap();
        }
        assert_loads(&mut game);
    }
}

#[test]
fn a_container_fills_up_around_a_pile_in_a_far_slot() {
    let mut game =
        Game::new("items.coin = {}\ncontainers.vault = { type = 'Vault', slots = 2000 }");
    let vault = game.realm.add_container(game.hero, "vault", "vault").unwrap();
    let far = game.realm.give(vault.slot(1_500), "coin", 1).unwrap();
    game.realm.give(vault, "coin", 1_999).unwrap();
    assert_eq!(game.realm.give(vault, "coin", 1).unwrap_err().reason(), "no_room");
    game.commit(Transaction::new().take(vault, "coin", 1));
    assert!(game.realm.inventory().item(far).is_none());
    assert_loads(&mut game);
}

#[test]
fn a_save_that_names_an_absurd_slot_takes_no_memory_for_it() {
    let mut game = Game::new("items.coin = {}");
    game.realm.give(game.container("bag").slot(7), "coin", 1).unwrap();
    let text = String::from_utf8(RealmSave::of(&game.realm, Format::Json).to_bytes()).unwrap();
    let mut load = |slot: u32| {
        let edited = text.replace("\"number\": 7", &format!("\"number\": {slot}"));
        RealmSave::from_bytes(edited.as_bytes()).unwrap().load_into(&mut game.realm)
    };
    assert_eq!(load(2_000_000_000).unwrap().iter().count(), 1);
    assert_eq!(load(u32::MAX).unwrap_err().reason(), "inconsistent");
}

#[test]
fn a_pile_that_an_update_has_given_a_container_can_be_split() {
    let mut game = Game::new("items.jar.max_stack = 9");
    let jars = game.give("bag", NewItem::new("jar").units(9));
    hot_reload(&mut game.realm, &content("items.jar.holds = 'backpack'")).unwrap();
    let bag = game.container("bag");
    game.commit(Transaction::new().split(jars, 4, bag).split(jars, 1, bag));
    assert_loads(&mut game);
}

#[test]
fn an_actor_with_the_most_effects_and_runs_loads() {
    let mut game = Game::new(
        "effects.mark.duration = 'infinite'
        abilities.stance = { duration = 'infinite', instancing = 'per_execution' }",
    );
    game.hero().learn("stance").unwrap();
    while game.hero().apply("mark").is_ok() {}
    while game.hero().activate("stance").is_ok() {}
    assert_loads(&mut game);
}
