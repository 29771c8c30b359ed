use bevy::input::ButtonState;
use bevy::picking::pointer::PointerAction;
use bevy::prelude::*;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::Part;
use bevy_panoply_ui::prelude::*;

use crate::support::{Player, bag};

/// How much of a widget's well one kind of part covers.
fn share(player: &mut Player, widget: Entity, part: Part) -> f32 {
    let (well, parts) = (player.parts(widget, Part::Well)[0], player.parts(widget, part));
    let area = |node| player.rect(node).size().element_product();
    (parts.into_iter().map(area).sum::<f32>() / area(well) * 20.0).round() / 20.0
}

fn health_of_smith(player: &Player) -> f64 {
    player.realm().attribute(player.smith, "Health").unwrap()
}

#[test]
fn a_bar_shows_its_gauge() {
    let mut player = Player::new();
    let bar = player.show((Bar::new(Color::WHITE), AttributeGauge::of_body(player.hero, "Health")));
    player.apply("blow");
    assert_eq!(player.text_in(bar), ["Health", "90 / 100"]);
    assert_eq!(share(&mut player, bar, Part::Fill), 0.9);
}

#[test]
fn a_buff_shows_its_stacks_and_time_until_it_ends() {
    let mut player = Player::new();
    let row = player.show(BuffIcons::of(player.hero));
    (0..3).for_each(|_| player.apply("poison"));
    player.wait(5.0);
    assert_eq!(player.text_in(row), ["Poi", "3", "5s"]);
    assert_eq!(share(&mut player, row, Part::Shade), 0.5);
    player.keys([KeyCode::Tab; 5]);
    assert_eq!(player.floating_text(), ["Poison", "It stings.", "3 stacks"]);
    player.wait(5.0);
    assert_eq!((player.text_in(row), player.overlays()), (vec![], vec![]));
}

#[test]
fn a_button_strikes_by_pointer_key_gamepad_and_focus_and_shows_its_cooldown() {
    let mut player = Player::new();
    let button =
        AbilityButton::new(player.hero, "strike").key(KeyCode::KeyQ).gamepad(GamepadButton::Start);
    let button = player.show(button);
    player.move_to(player.rect(button).center());
    player.click(PointerButton::Primary);
    player.wait(2.5);
    assert_eq!(
        (player.text_in(button), health_of_smith(&player)),
        (["Str", "3s", "Q"].map(String::from).into(), 90.0)
    );
    assert_eq!(share(&mut player, button, Part::Shade), 0.5);

    player.wait(2.5);
    assert_eq!(share(&mut player, button, Part::Shade), 0.0);
    player.keys([KeyCode::KeyQ]);
    player.wait(5.0);
    player.buttons([GamepadButton::Start]);
    player.wait(5.0);
    player.keys([KeyCode::Tab; 5]);
    player.keys([KeyCode::Enter]);
    assert_eq!((health_of_smith(&player), player.refusals()), (60.0, vec![]));
}

#[test]
fn a_button_shows_its_cast_and_its_charges() {
    let mut player = Player::new();
    let button = player.show(AbilityButton::new(player.hero, "flare").key(KeyCode::KeyQ));
    assert_eq!(player.text_of(button, Part::Count), ["2"]);
    player.keys([KeyCode::KeyQ]);
    player.wait(0.25);
    let strip = player.parts(button, Part::Fill)[0];
    assert_eq!(player.rect(strip).width(), 12.0);
    player.wait(0.75);
    assert_eq!(
        (player.text_of(button, Part::Count), player.parts(button, Part::Fill)),
        (vec!["1".into()], vec![])
    );
}

#[test]
fn a_button_holds_an_input_for_as_long_as_it_is_down() {
    let mut player = Player::new();
    player.show(AbilityButton::for_input(player.hero, "Guard").key(KeyCode::KeyE));
    let is_guarding =
        |player: &Player| player.realm().actor(player.hero).unwrap().has_tag("State.Guarding");
    player.set_key(KeyCode::KeyE, ButtonState::Pressed);
    player.wait(1.0);
    assert!(is_guarding(&player));
    player.set_key(KeyCode::KeyE, ButtonState::Released);
    assert!(!is_guarding(&player));
}

#[test]
fn an_input_is_released_by_what_pressed_it_or_as_its_button_goes() {
    let mut player = Player::new();
    let button = player.show(AbilityButton::for_input(player.hero, "Guard").key(KeyCode::KeyE));
    let is_guarding =
        |player: &Player| player.realm().actor(player.hero).unwrap().has_tag("State.Guarding");
    player.set_key(KeyCode::Enter, ButtonState::Pressed);
    player.keys([KeyCode::KeyE]);
    assert!(!is_guarding(&player));

    player.move_to(player.rect(button).center());
    player.pointer(PointerAction::Press(PointerButton::Primary));
    assert!(is_guarding(&player));
    player.world().despawn(button);
    player.settle();
    assert!(!is_guarding(&player));
}

#[test]
fn a_button_that_is_not_displayed_has_no_key() {
    let mut player = Player::new();
    let node = Node { display: Display::None, ..default() };
    player.show((AbilityButton::new(player.hero, "strike").key(KeyCode::KeyQ), node));
    player.keys([KeyCode::KeyQ]);
    assert_eq!(health_of_smith(&player), 100.0);
}

#[test]
fn the_key_that_turns_an_item_does_not_strike_too() {
    let mut player = Player::new();
    player.show(AbilityButton::new(player.hero, "strike").key(KeyCode::KeyR));
    player.give(bag(0, 0), "sword", 1);
    player.lift(bag(0, 0));
    player.keys([KeyCode::KeyR]);
    player.let_go();
    assert_eq!(health_of_smith(&player), 100.0);
    player.keys([KeyCode::KeyR]);
    assert_eq!(health_of_smith(&player), 90.0);
}
