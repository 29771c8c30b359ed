use bevy::input::ButtonState;
use bevy::input::mouse::MouseScrollUnit;
use bevy::input::touch::TouchPhase;
use bevy::picking::pointer::PointerAction;
use bevy::prelude::*;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::Spot;
use bevy_panoply_ui::prelude::*;

use crate::support::{HEAD, MAIN, OFF, Player, bag, pouch};

#[test]
fn a_drop_moves_merges_or_swaps() {
    let mut player = Player::new();
    player.give(pouch(0), "herb", 7);
    player.give(pouch(1), "herb", 6);
    player.give(pouch(2), "coin", 9);
    player.drag(pouch(2), pouch(5));
    assert_eq!(player.piles("pouch"), ["herb*7@0", "herb*6@1", "coin*9@5"]);
    player.drag(pouch(0), pouch(1));
    assert_eq!(player.piles("pouch"), ["herb*3@0", "herb*10@1", "coin*9@5"]);
    // A pile that is full takes no more, so the two change places.
    player.drag(pouch(0), pouch(1));
    player.drag(pouch(5), pouch(0));
    assert_eq!(player.piles("pouch"), ["coin*9@0", "herb*3@1", "herb*10@5"]);
    assert!(player.refusals().is_empty());
}

#[test]
fn a_helm_replaces_the_one_that_is_worn_from_either_side() {
    let mut player = Player::new();
    player.give(HEAD, "cap", 1);
    player.give(bag(3, 1), "helm", 1);
    player.drag(bag(3, 1), HEAD);
    assert_eq!(player.realm().attribute(player.hero, "Armor"), Some(15.0));
    assert_eq!(player.piles("bag"), ["cap@3,1"]);
    player.drag(HEAD, bag(3, 1));
    assert_eq!([player.piles("worn"), player.piles("bag")], [["cap@0"], ["helm@3,1"]]);
}

#[test]
fn a_two_hander_takes_the_place_of_sword_and_shield_however_it_is_dropped() {
    for (from, to) in [(pouch(3), MAIN), (pouch(3), OFF), (MAIN, pouch(3))] {
        let mut player = Player::new();
        player.give(MAIN, "sword", 1);
        player.give(OFF, "shield", 1);
        player.give(pouch(3), "maul", 1);
        player.drag(from, to);
        assert_eq!(player.piles("worn"), ["maul@1"], "{from:?} to {to:?}");
        assert_eq!(player.piles("pouch"), ["shield@0", "sword@3"]);

        player.drag(pouch(0), OFF);
        assert_eq!(player.piles("worn"), ["shield@2"]);
    }
}

#[test]
fn what_is_taken_off_onto_something_else_is_put_away() {
    let mut player = Player::new();
    player.give(HEAD, "cap", 1);
    player.give(pouch(0), "coin", 2);
    player.drag(HEAD, pouch(0));
    assert_eq!(player.piles("pouch"), ["coin*2@0", "cap@1"]);
}

#[test]
fn a_slot_takes_as_much_of_a_pile_as_it_holds() {
    let mut player = Player::new();
    player.give(pouch(0), "potion", 5);
    player.drag(pouch(0), OFF);
    assert_eq!([player.piles("worn"), player.piles("pouch")], [["potion*2@2"], ["potion*3@0"]]);
}

#[test]
fn places_that_would_take_it_light_up_and_a_refusal_says_why() {
    let mut player = Player::new();
    player.give(pouch(0), "cap", 1);
    player.give(pouch(1), "crown", 1);
    player.lift(pouch(0));
    assert_eq!(player.lit("worn"), [vec![HEAD.1], vec![]]);
    assert_eq!(player.lit("belt"), [[], []]);
    player.let_go();
    assert_eq!(player.lit("worn"), [[], []]);

    player.lift(pouch(1));
    player.point_at(HEAD);
    assert_eq!(player.lit("worn"), [vec![], vec![HEAD.1]]);
    assert_eq!(player.floating_text(), ["Cro", "Its requirements are not met"]);
    player.let_go();
    assert_eq!((player.refusals(), player.piles("worn")), (vec!["requirements".into()], vec![]));
}

#[test]
fn in_a_grid_an_item_is_held_where_it_was_grabbed_and_turns_around_that() {
    let mut player = Player::new();
    player.give(bag(0, 0), "sword", 1);
    player.lift(bag(0, 1));
    player.point_at(bag(3, 2));
    assert_eq!(player.lit("bag")[0], [bag(3, 1).1, bag(3, 2).1, bag(3, 3).1]);
    player.keys([KeyCode::KeyR]);
    assert_eq!(player.lit("bag")[0], [bag(2, 2).1, bag(3, 2).1, bag(4, 2).1]);
    player.let_go();
    assert_eq!(player.piles("bag"), ["sword@2,2@90"]);

    // At an edge it is pushed in. The other button turns it too.
    player.lift(bag(3, 2));
    player.point_at(bag(0, 0));
    player.click(PointerButton::Secondary);
    player.let_go();
    assert_eq!(player.piles("bag"), ["sword@0,0@180"]);
}

#[test]
fn an_item_turns_on_the_spot_and_moves_over_its_own_cells() {
    let mut player = Player::new();
    player.give(bag(1, 0), "sword", 1);
    player.drag(bag(1, 1), bag(1, 2));
    assert_eq!(player.piles("bag"), ["sword@1,1"]);
    player.lift(bag(1, 2));
    player.keys([KeyCode::KeyR]);
    player.let_go();
    assert_eq!(player.piles("bag"), ["sword@0,2@90"]);
}

#[test]
fn in_a_grid_it_changes_places_with_one_pile_and_not_with_two() {
    let mut player = Player::new();
    player.give(bag(0, 0), "sword", 1);
    player.give(bag(2, 0), "coin", 1);
    player.give(bag(2, 2), "herb", 1);
    player.lift(bag(0, 0));
    player.point_at(bag(2, 0));
    assert_eq!(player.lit("bag")[1].len(), 3);
    player.drop_on(bag(2, 1));
    assert_eq!(player.piles("bag"), ["herb@0,0", "coin@2,0", "sword@2,1"]);
}

#[test]
fn the_gap_between_two_cells_of_an_item_is_a_part_of_it() {
    let mut player = Player::new();
    player.give(bag(0, 0), "shield", 1);
    let [first, last] = [bag(0, 0), bag(1, 1)].map(|at| player.handle(at));
    player.move_to(player.rect(first).center().midpoint(player.rect(last).center()));
    player.click(PointerButton::Secondary);
    assert_eq!(player.piles("worn"), ["shield@2"]);
}

#[test]
fn the_hole_in_a_shape_belongs_to_what_lies_in_it() {
    let mut player = Player::new();
    player.give(bag(0, 0), "hook", 1);
    player.give(bag(1, 1), "coin", 1);
    player.drag(bag(1, 1), bag(4, 3));
    assert_eq!(player.piles("bag"), ["hook@0,0", "coin@4,3"]);
}

#[test]
fn a_pile_is_split_with_shift_and_the_wheel() {
    let mut player = Player::new();
    player.give(pouch(0), "coin", 20);
    player.set_key(KeyCode::ShiftLeft, ButtonState::Pressed);
    player.lift(pouch(0));
    let (unit, phase) = (MouseScrollUnit::Line, TouchPhase::Moved);
    player.pointer(PointerAction::Scroll { unit, x: 0.0, y: -1.0, phase });
    assert_eq!(player.floating_text(), ["Coi", "9"]);
    player.drop_on(bag(1, 1));
    assert_eq!([player.piles("pouch"), player.piles("bag")], [["coin*11@0"], ["coin*9@1,1"]]);
    player.drag(pouch(0), bag(1, 1));
    assert_eq!([player.piles("pouch"), player.piles("bag")], [["coin*5@0"], ["coin*15@1,1"]]);
}

#[test]
fn a_drag_ends_in_nothing_outside_the_widgets_on_escape_or_when_its_pile_goes() {
    let mut player = Player::new();
    let coin = player.give(pouch(0), "coin", 2);
    player.lift(pouch(0));
    player.move_to(vec2(1200.0, 600.0));
    player.let_go();
    assert!(player.overlays().is_empty());

    player.lift(pouch(0));
    player.keys([KeyCode::Escape]);
    player.drop_on(pouch(1));
    assert_eq!(player.piles("pouch"), ["coin*2@0"]);

    player.lift(pouch(0));
    player.world().resource_mut::<GameRealm>().commit(&Transaction::new().destroy(coin)).unwrap();
    player.give(pouch(0), "herb", 1);
    player.drop_on(pouch(1));
    assert_eq!((player.piles("pouch"), player.refusals()), (vec!["herb@0".into()], vec![]));
}

#[test]
fn a_right_click_wears_puts_away_and_loots() {
    let mut player = Player::new();
    player.show(ContainerWidget::new(player.smith, "chest"));
    let chest = |column| ("chest", Spot::Cell(column, 0));
    player.give(chest(2), "helm", 1);
    player.give(pouch(0), "coin", 3);
    player.right_click(chest(2));
    player.right_click(bag(0, 0));
    assert_eq!(player.piles("worn"), ["helm@0"]);
    player.right_click(HEAD);
    player.right_click(pouch(0));
    assert_eq!([player.piles("bag"), player.piles("chest")], [["helm@0,0"], ["coin*3@0,0"]]);
}

#[test]
fn overflow_is_shown_and_can_be_taken_out() {
    let mut player = Player::new();
    let coin = player.give(pouch(7), "coin", 1);
    player.apply("weak");
    player.drag(("pouch", Spot::Pile(coin)), pouch(0));
    assert_eq!(player.piles("pouch"), ["coin@0"]);
}

#[test]
fn a_widget_that_is_read_only_neither_gives_nor_takes() {
    let mut player = Player::new();
    player.show(ContainerWidget::new(player.smith, "chest").read_only());
    let chest = |column| ("chest", Spot::Cell(column, 0));
    player.give(chest(0), "helm", 1);
    player.give(pouch(0), "coin", 1);
    player.drag(chest(0), pouch(1));
    player.drag(pouch(0), chest(1));
    player.right_click(chest(0));
    player.right_click(pouch(0));
    assert_eq!([player.piles("chest"), player.piles("pouch")], [["helm@0,0"], ["coin@0"]]);
}
