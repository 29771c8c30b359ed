use bevy_panoply::prelude::*;

use crate::support::Game;

#[test]
fn a_drop_reads_its_finder_and_is_refused_if_it_does_not_fit() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    game.order(hero, |it| _ = it.drop_loot("worn", "hoard", None));
    assert_eq!(game.attribute(hero, "Armor"), Some(5.0));

    game.order(hero, |it| _ = it.drop_loot("worn", "hoard", Some(hero)));
    assert_eq!(game.attribute(hero, "Armor"), Some(10.0));

    game.order(hero, |it| _ = it.drop_loot("worn", "hoard", Some(hero)));
    game.frame(0);
    assert_eq!(game.refusals(), [(hero, "no_room".into())]);
}

#[test]
fn loot_can_be_rolled_and_described_before_anyone_has_it() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    let loot = Loot::new("hoard").finder(game.realm().id(hero).unwrap());
    let crown = game.realm_mut().roll_loot(loot).unwrap().remove(0);
    assert_eq!(game.realm().describe(crown).unwrap().lines[0].text, "sturdy crown");
}

#[test]
fn visuals_and_mirrors_notice_a_roll_and_an_item_that_is_switched_off() {
    let mut game = Game::new();
    game.watch::<ItemVisual>();
    let hero = game.spawn("hero");
    game.insert(hero, (EquipmentVisuals::default(), ActorAttributes::default()));
    let crown = game.give(hero, "worn", "crown");
    let news = |game: &mut Game| {
        game.frame(0);
        (game.changes::<ItemVisual>(), game.get::<ActorAttributes>(hero).get("Armor"))
    };
    assert_eq!(news(&mut game), (1, Some(6.0)));

    game.commit(hero, Transaction::new().roll(crown, "magic", 1));
    assert_eq!(news(&mut game), (1, Some(10.0)));
    assert_eq!(news(&mut game), (0, Some(10.0)));

    game.order(hero, |it| _ = it.edit_actor(|actor| Ok(actor.set_base("Attack", 9.0)?)));
    assert_eq!(news(&mut game), (1, Some(5.0)));
    assert_eq!(game.realm().is_usable(crown), Some(false));
}
