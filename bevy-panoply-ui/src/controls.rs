//! From keys and gamepads to actions.

use std::time::Duration;

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;

use crate::attention::Focus;

/// Something that the player asks of the widgets. The [`Controls`] trigger these. A game with an input
/// map of its own can trigger them too.
#[derive(Event, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Gives the focus to the next widget on screen, or to the first.
    NextWidget,
    /// Moves the focus up.
    Up,
    /// Moves the focus down.
    Down,
    /// Moves the focus left.
    Left,
    /// Moves the focus right.
    Right,
    /// Picks up, puts down, or presses.
    Grab,
    /// Wears, puts away, loots, buys or crafts.
    Use,
    /// Picks up half of a pile, or halves what is carried.
    Split,
    /// Carries one more unit.
    More,
    /// Carries one unit fewer.
    Fewer,
    /// Turns what is carried.
    Turn,
    /// Sorts the container.
    Sort,
    /// Puts back what is carried, or else gives up the focus.
    Cancel,
    /// Selects this slot of the hotbar, counted from 0.
    Hold(usize),
    /// Selects the next slot of the hotbar.
    HoldNext,
}

impl Action {
    /// Whether it works while no widget has the focus and nothing is carried.
    pub(crate) fn is_global(self) -> bool {
        matches!(self, Self::NextWidget | Self::Hold(_) | Self::HoldNext)
    }

    fn repeats(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::Left | Self::Right | Self::More | Self::Fewer)
    }
}

/// Which keys and buttons do what. The left stick moves the focus as the pad does.
///
/// Only those for [`NextWidget`](Action::NextWidget) and the hotbar work at all times. The others are
/// the game's, unless the widgets [are engaged](crate::Attention::is_engaged).
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(Resource, Clone, Default)]
pub struct Controls {
    /// For the keyboard.
    pub keys: Vec<(KeyCode, Action)>,
    /// For any gamepad.
    pub buttons: Vec<(GamepadButton, Action)>,
    /// While one of these is down, a drag takes half of a pile.
    pub split_modifiers: Vec<KeyCode>,
}

impl Default for Controls {
    fn default() -> Self {
        use {GamepadButton as Pad, KeyCode::*};
        let digits =
            [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0];
        let both = [
            (Tab, Pad::Select, Action::NextWidget),
            (ArrowUp, Pad::DPadUp, Action::Up),
            (ArrowDown, Pad::DPadDown, Action::Down),
            (ArrowLeft, Pad::DPadLeft, Action::Left),
            (ArrowRight, Pad::DPadRight, Action::Right),
            (Enter, Pad::South, Action::Grab),
            (KeyF, Pad::West, Action::Use),
            (KeyX, Pad::North, Action::Split),
            (Equal, Pad::RightTrigger2, Action::More),
            (Minus, Pad::LeftTrigger2, Action::Fewer),
            (KeyR, Pad::RightTrigger, Action::Turn),
            (KeyO, Pad::LeftThumb, Action::Sort),
            (Escape, Pad::East, Action::Cancel),
        ];
        let holds = digits.into_iter().enumerate().map(|(slot, key)| (key, Action::Hold(slot)));
        let hold_next = (Pad::LeftTrigger, Action::HoldNext);
        Self {
            keys: both.iter().map(|it| (it.0, it.2)).chain(holds).collect(),
            buttons: both.iter().map(|it| (it.1, it.2)).chain([hold_next]).collect(),
            split_modifiers: vec![ShiftLeft, ShiftRight],
        }
    }
}

/// How long a gamepad's button is held until it first repeats, and then between repeats.
const REPEATS: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(110)];

/// How far the stick is pushed before it counts.
const DEAD_ZONE: f32 = 0.6;

pub(crate) fn read(
    (controls, focus, time): (Res<Controls>, Focus, Res<Time<Real>>),
    (mut keys, gamepads): (MessageReader<KeyboardInput>, Query<&Gamepad>),
    mut held: Local<Option<(Action, Duration)>>,
    mut commands: Commands,
) {
    let mut actions = Vec::new();
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        let bound = controls.keys.iter().filter(|it| it.0 == key.key_code).map(|it| it.1);
        actions.extend(bound.filter(|action| !key.repeat || action.repeats()));
    }

    let mut pushed = None;
    for gamepad in gamepads {
        for &(button, action) in &controls.buttons {
            if action.repeats() && gamepad.pressed(button) {
                pushed = Some(action);
            } else if gamepad.just_pressed(button) {
                actions.push(action);
            }
        }
        pushed = pushed.or(direction(gamepad.left_stick()));
    }
    let now = time.elapsed();
    *held = pushed.map(|action| match held.filter(|held| held.0 == action) {
        Some((_, next)) if now < next => (action, next),
        earlier => {
            actions.push(action);
            (action, now + REPEATS[usize::from(earlier.is_some())])
        }
    });

    for action in actions.into_iter().filter(|_| !focus.is_elsewhere()) {
        // An earlier action of this frame may bring or take the focus.
        commands.queue(move |world: &mut World| {
            if action.is_global() || world.resource::<crate::Attention>().is_engaged() {
                world.trigger(action);
            }
        });
    }
}

fn direction(stick: Vec2) -> Option<Action> {
    let (along, [back, forth]) = match stick.x.abs() > stick.y.abs() {
        true => (stick.x, [Action::Left, Action::Right]),
        false => (stick.y, [Action::Down, Action::Up]),
    };
    (along.abs() > DEAD_ZONE).then_some(if along < 0.0 { back } else { forth })
}
