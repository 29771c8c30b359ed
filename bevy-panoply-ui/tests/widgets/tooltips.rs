use bevy::prelude::*;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;
use bevy_panoply_ui::{Part, Spot};

use crate::support::{HEAD, MAIN, OFF, Player, bag};

#[test]
fn an_item_is_compared_with_what_is_worn_even_if_it_is_anothers() {
    let mut player = Player::new();
    let chest = ("chest", Spot::Cell(0, 0));
    player.show(ContainerWidget::new(player.smith, "chest"));
    player.give(HEAD, "cap", 1);
    player.give(chest, "helm", 1);
    player.point_at(chest);
    let helm = ["Iron Helm", "+10 Armour", "If worn", "Armour 6 > 15 (+9)"];
    assert_eq!(player.floating_text(), [&helm[..], &["Worn now", "Cap", "+1 Armour"]].concat());

    player.point_at(HEAD);
    assert_eq!(player.floating_text(), ["Cap", "+1 Armour"]);
    player.point_at(bag(0, 0));
    assert!(player.overlays().is_empty());
}

#[test]
fn a_two_hander_shows_both_things_that_it_replaces() {
    let mut player = Player::new();
    player.give(MAIN, "sword", 1);
    player.give(OFF, "shield", 1);
    player.give(bag(0, 0), "maul", 1);
    player.point_at(bag(0, 2));
    assert_eq!(player.floating_text(), ["Maul", "Worn now", "Sword", "Shield"]);
}

#[test]
fn a_tooltip_follows_the_realm_while_the_pointer_rests() {
    let mut player = Player::new();
    player.give(bag(0, 0), "helm", 1);
    player.point_at(bag(0, 0));
    assert_eq!(player.floating_text()[3], "Armour 5 > 15 (+10)");
    player.give(HEAD, "cap", 1);
    assert_eq!(player.floating_text()[3], "Armour 6 > 15 (+9)");
}

#[test]
fn a_tooltip_is_on_the_screen_and_clear_of_its_widget() {
    let mut player = Player::new();
    let corner =
        Node { position_type: PositionType::Absolute, left: px(1330), top: px(690), ..default() };
    let chest = player.show((ContainerWidget::new(player.smith, "chest"), corner));
    player.give(("chest", Spot::Cell(4, 3)), "helm", 1);
    player.point_at(("chest", Spot::Cell(4, 3)));
    let tooltip = player.overlays()[0];
    let (rect, screen) = (player.rect(tooltip), Rect::new(0.0, 0.0, 1600.0, 900.0));
    assert!(player.world().get::<InheritedVisibility>(tooltip).unwrap().get());
    assert!(!rect.is_empty() && screen.union(rect) == screen, "{rect:?}");
    assert!(rect.intersect(player.rect(chest)).is_empty(), "{rect:?}");
}

#[test]
fn a_stat_says_how_it_comes_about() {
    let mut player = Player::new();
    let line = player.show((StatLine, AttributeGauge::of_actor(player.hero, "Armor")));
    player.give(HEAD, "helm", 1);
    assert_eq!(player.text_in(line), ["Armour", "15"]);
    let handle = player.parts(line, Part::Handle)[0];
    player.move_to(player.rect(handle).center());
    assert_eq!(player.floating_text(), ["Armour 15", "5 to start with", "+10 from Iron Helm"]);
}
