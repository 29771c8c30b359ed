use bevy_panoply::prelude::*;

use crate::support::Game;

#[test]
fn a_worn_item_has_a_child_entity_and_a_stored_one_has_none() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    game.insert(hero, EquipmentVisuals::default());
    let helm = game.give(hero, "worn", "helm");
    game.give(hero, "bag", "sword");
    game.frame(0);
    assert_eq!(game.meshes(hero), ["helm.glb"]);
    let entity = game.visuals(hero)[0].0;
    let visual = game.get::<ItemVisual>(entity);
    assert_eq!((visual.owner(), visual.item()), (hero, helm));
    assert!(visual.is_in_slot("Slot.Head") && !visual.is_in_slot("Slot.Feet"));

    game.commit(hero, Transaction::new().move_to(helm, game.container(hero, "bag")));
    game.frame(0);
    assert!(!game.exists(entity));
}

#[test]
fn drawing_a_sword_replaces_its_visual_and_blunting_it_only_marks_it() {
    let mut game = Game::new();
    game.watch::<ItemVisual>();
    let hero = game.spawn("hero");
    game.insert(hero, EquipmentVisuals::default());
    let sword = game.give(hero, "belt", "sword");
    game.frame(0);
    let sheathed = game.visuals(hero)[0].0;
    assert!(!game.get::<ItemVisual>(sheathed).is_in_state("Held"));

    game.commit(hero, Transaction::new().select(game.container(hero, "belt").slot(0)));
    game.frame(0);
    let drawn = game.visuals(hero);
    assert!(!game.exists(sheathed) && game.get::<ItemVisual>(drawn[0].0).is_in_state("Held"));
    game.frame(2);
    assert_eq!(game.changes::<ItemVisual>(), 2);

    game.commit(hero, Transaction::new().set_counter(sword, "Edge", 1));
    game.frame(0);
    assert_eq!((game.visuals(hero), game.changes::<ItemVisual>()), (drawn, 1));
}

#[test]
fn visuals_move_to_whichever_body_the_owner_has() {
    let mut game = Game::new();
    let (account, first, second) = (game.spawn("account"), game.spawn("rat"), game.spawn("rat"));
    game.insert(account, EquipmentVisuals::default());
    game.order(account, |account| _ = account.give("worn", "helm").link_to(first));
    game.frame(0);
    assert_eq!(game.meshes(first), ["helm.glb"]);

    game.order(account, |account| _ = account.link_to(second));
    game.frame(0);
    assert_eq!((game.meshes(first).len(), game.meshes(second).len()), (0, 1));

    game.world().despawn(second);
    game.frame(0);
    game.order(account, |account| _ = account.link_to(first));
    game.frame(0);
    assert_eq!(game.meshes(first), ["helm.glb"]);

    game.world().despawn(account);
    assert!(game.meshes(first).is_empty());
}

#[test]
fn replacing_the_component_applies_its_filter_and_removing_it_undresses() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    game.order(hero, |hero| _ = hero.give("worn", "helm").give("bag", "sword"));
    for (visuals, mesh) in [
        (EquipmentVisuals::default().slots(["Slot.Head"]), "helm.glb"),
        (EquipmentVisuals::default().states(["Stored"]).containers(["Container"]), "sword.glb"),
    ] {
        game.insert(hero, visuals);
        game.frame(0);
        assert_eq!(game.meshes(hero), [mesh]);
    }
    game.world().entity_mut(hero).remove::<EquipmentVisuals>();
    assert!(game.meshes(hero).is_empty());
}
