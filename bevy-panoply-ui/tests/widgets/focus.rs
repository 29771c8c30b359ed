use GamepadButton as Pad;
use KeyCode::*;
use bevy::input_focus::{FocusCause, InputFocus};
use bevy::prelude::*;
use bevy_panoply_ui::prelude::*;
use bevy_panoply_ui::{Attention, Spot};

use crate::support::{HEAD, Player, bag, pouch};

fn selected(player: &Player) -> Option<usize> {
    player.realm().inventory().container(player.container("belt")).unwrap().selected()
}

#[test]
fn the_keyboard_alone_carries_turns_splits_and_sorts() {
    let mut player = Player::new();
    player.give(bag(0, 0), "sword", 1);
    player.give(bag(1, 0), "coin", 9);
    player.keys([Tab, Tab, Enter, KeyR, ArrowDown, ArrowDown, ArrowDown, Enter]);
    assert_eq!(player.piles("bag"), ["coin*9@1,0", "sword@0,3@90"]);
    player.keys([ArrowUp, ArrowUp, ArrowUp, ArrowRight, KeyX, Minus, Minus, Equal, Tab, Enter]);
    assert_eq!(player.piles("pouch"), ["coin*4@0"]);
    player.keys([Tab, Tab, Tab, KeyO]);
    assert_eq!(player.piles("bag"), ["sword@0,0", "coin*5@1,0"]);
}

#[test]
fn a_gamepad_alone_does_the_same_and_crosses_from_widget_to_widget() {
    let mut player = Player::new();
    player.give(bag(0, 0), "helm", 1);
    player.buttons([Pad::Select, Pad::DPadRight, Pad::DPadRight]);
    assert_eq!(Some(player.handle(bag(0, 0))), player.attended());
    assert_eq!(player.floating_text()[0], "Iron Helm");
    player.buttons([Pad::South, Pad::DPadLeft, Pad::DPadLeft, Pad::South]);
    assert_eq!(player.piles("worn"), ["helm@0"]);
    player.buttons([Pad::West]);
    assert_eq!(player.piles("bag"), ["helm@0,0"]);
}

#[test]
fn a_stick_that_is_held_moves_once_and_then_repeats() {
    let mut player = Player::new();
    player.buttons([Pad::Select, Pad::Select]);
    player.push_stick(1.0);
    player.wait(0.2);
    assert_eq!(Some(player.handle(bag(1, 0))), player.attended());
    player.wait(0.3);
    player.push_stick(0.1);
    player.wait(1.0);
    assert_eq!(Some(player.handle(bag(2, 0))), player.attended());
}

#[test]
fn keys_are_the_games_until_a_widget_has_the_focus_and_again_after_escape() {
    let mut player = Player::new();
    player.give(HEAD, "cap", 1);
    player.point_at(HEAD);
    player.keys([KeyF, Enter, ArrowDown, Enter]);
    assert_eq!(player.piles("worn"), ["cap@0"]);

    let is_engaged = |player: &Player| player.app.world().resource::<Attention>().is_engaged();
    player.keys([Tab, Enter, Escape]);
    assert!(is_engaged(&player));
    player.keys([Escape, KeyF]);
    assert_eq!((is_engaged(&player), player.piles("worn").len()), (false, 1));
}

#[test]
fn a_widget_that_is_hidden_takes_back_what_is_carried_and_takes_no_keys() {
    let mut player = Player::new();
    let chest = player.show(ContainerWidget::new(player.smith, "chest"));
    player.give(("chest", Spot::Cell(0, 0)), "coin", 1);
    player.keys([Tab; 5]);
    assert_eq!(player.floating_text(), ["Coin"]);
    player.keys([Enter]);
    player.world().entity_mut(chest).insert(Visibility::Hidden);
    player.settle();
    player.keys([KeyF]);
    assert_eq!((player.piles("chest").len(), player.overlays()), (1, vec![]));
    assert!(!player.world().resource::<Attention>().is_engaged());
}

#[test]
fn the_hotbar_is_selected_by_click_digit_and_shoulder_but_not_while_text_is_typed() {
    let mut player = Player::new();
    player.point_at(("belt", Spot::Numbered(2)));
    player.click(PointerButton::Primary);
    assert_eq!(selected(&player), Some(2));
    player.buttons([Pad::LeftTrigger]);
    assert_eq!(selected(&player), Some(0));
    player.keys([Digit2, Digit9]);
    assert_eq!((selected(&player), player.refusals()), (Some(1), vec![]));

    let field = player.show(Text::new("Say:"));
    player.world().resource_mut::<InputFocus>().set(field, FocusCause::Pressed);
    player.keys([Digit1]);
    assert_eq!(selected(&player), Some(1));
}

#[test]
fn the_focus_stays_in_a_list_when_its_line_goes() {
    let mut player = Player::new();
    player.show(ContainerWidget::new(player.smith, "chest").list());
    player.give(("chest", Spot::Anywhere), "coin", 1);
    player.give(("chest", Spot::Anywhere), "herb", 1);
    player.keys([Tab; 5]);
    player.keys([KeyF, KeyF]);
    assert_eq!(player.piles("bag"), ["coin@0,0", "herb@1,0"]);

    player.give(pouch(0), "cap", 1);
    player.drag(pouch(0), ("chest", Spot::Anywhere));
    assert_eq!(player.piles("chest"), ["cap@0,0"]);
}

#[test]
fn a_games_own_node_joins_the_focus_and_is_activated() {
    #[derive(Resource, Default)]
    struct Presses(u32);

    let mut player = Player::new();
    let button = player
        .show((Tip::Text("Rest".into()), Node { width: px(40), height: px(40), ..default() }));
    player.app.init_resource::<Presses>();
    player
        .world()
        .entity_mut(button)
        .observe(|_: On<Activated>, mut presses: ResMut<Presses>| presses.0 += 1);
    player.keys([Tab; 5]);
    assert_eq!(player.floating_text(), ["Rest"]);
    player.keys([Enter]);
    player.move_to(player.rect(button).center());
    player.click(PointerButton::Primary);
    assert_eq!(player.world().resource::<Presses>().0, 2);
}
