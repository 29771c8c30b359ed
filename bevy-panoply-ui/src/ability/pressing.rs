//! Pressing an ability's button, and letting go of it.

use bevy::ecs::system::SystemParam;
use bevy::picking::pointer::{PointerId, PointerPress};
use bevy::prelude::*;
use bevy_panoply::prelude::*;

use super::{AbilityButton, Aim, Choice};
use crate::attention::Focus;
use crate::screen::Screen;
use crate::{Action, Attention, Controls, PartOf};

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(press_by_pointer)
        .add_observer(press_by_focus)
        .add_observer(release_as_it_goes);
}

/// How far down a button is.
#[derive(Component, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Travel {
    #[default]
    Up,
    Pressed(Finger),
    /// With the actor that it has activated.
    Held(Finger, Entity),
}

/// What has pressed a button, and must let go of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finger {
    Pointer(PointerId),
    Focus,
    Key(KeyCode),
    Pad(GamepadButton),
}

fn press_by_pointer(press: On<Pointer<Press>>, parts: Query<&PartOf>, travels: Query<&mut Travel>) {
    let handle = Some(press.entity).filter(|_| press.button == PointerButton::Primary);
    push(handle, Finger::Pointer(press.pointer_id), parts, travels);
}

fn press_by_focus(
    action: On<Action>,
    attention: Res<Attention>,
    (parts, travels): (Query<&PartOf>, Query<&mut Travel>),
) {
    push(attention.entity().filter(|_| *action == Action::Grab), Finger::Focus, parts, travels);
}

fn push(
    handle: Option<Entity>,
    finger: Finger,
    parts: Query<&PartOf>,
    mut travels: Query<&mut Travel>,
) {
    if let Some(mut travel) = handle.and_then(|it| travels.get_mut(parts.get(it).ok()?.0).ok()) {
        *travel = Travel::Pressed(finger);
    }
}

#[derive(SystemParam)]
pub(crate) struct Fingers<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    gamepads: Query<'w, 's, &'static Gamepad>,
    pointers: Query<'w, 's, (&'static PointerId, &'static PointerPress)>,
    controls: Res<'w, Controls>,
    attention: Res<'w, Attention>,
}

impl Fingers<'_, '_> {
    fn is_down(&self, finger: Finger) -> bool {
        match finger {
            Finger::Pointer(id) => {
                self.pointers.iter().any(|it| *it.0 == id && it.1.is_primary_pressed())
            }
            Finger::Focus => self.bindings().any(|it| it.1 == Action::Grab && self.is_down(it.0)),
            Finger::Key(key) => self.keys.pressed(key),
            Finger::Pad(button) => self.gamepads.iter().any(|pad| pad.pressed(button)),
        }
    }

    /// The key that turns a sword in the bag must not swing it too.
    fn has_struck(&self, finger: Finger) -> bool {
        let is_new = match finger {
            Finger::Key(key) => self.keys.just_pressed(key),
            Finger::Pad(button) => self.gamepads.iter().any(|pad| pad.just_pressed(button)),
            Finger::Pointer(_) | Finger::Focus => false,
        };
        let is_the_widgets = || self.bindings().any(|it| it.0 == finger && !it.1.is_global());
        is_new && !(self.attention.is_engaged() && is_the_widgets())
    }

    fn bindings(&self) -> impl Iterator<Item = (Finger, Action)> {
        let keys = self.controls.keys.iter().map(|it| (Finger::Key(it.0), it.1));
        keys.chain(self.controls.buttons.iter().map(|it| (Finger::Pad(it.0), it.1)))
    }
}

pub(crate) fn follow_buttons(
    buttons: Query<(Entity, &AbilityButton, &mut Travel)>,
    (fingers, focus, screen): (Fingers, Focus, Screen),
    aims: Query<&Aim>,
    mut commands: Commands,
) {
    for (entity, button, mut travel) in buttons {
        let mut bound =
            button.key.map(Finger::Key).into_iter().chain(button.button.map(Finger::Pad));
        let struck = bound
            .find(|&it| fingers.has_struck(it) && screen.is_shown(entity) && !focus.is_elsewhere());
        match (*travel, struck) {
            (Travel::Pressed(finger), _) | (_, Some(finger)) => {
                let Ok(mut body) = commands.get_entity(button.body(&screen.realm)) else {
                    continue;
                };
                body.activate(button.activation(&screen.realm, &aims), []);
                *travel = Travel::Held(finger, body.id());
            }
            (Travel::Held(finger, _), None) if !fingers.is_down(finger) => {
                release(button, &mut travel, &mut commands);
            }
            _ => {}
        }
    }
}

/// A button that goes while it is down must not leave a guard up for ever.
fn release_as_it_goes(
    gone: On<Discard, AbilityButton>,
    mut buttons: Query<(&AbilityButton, &mut Travel)>,
    mut commands: Commands,
) {
    if let Ok((button, mut travel)) = buttons.get_mut(gone.entity) {
        release(button, &mut travel, &mut commands);
    }
}

fn release(button: &AbilityButton, travel: &mut Travel, commands: &mut Commands) {
    if let (Travel::Held(_, body), Choice::Input(input)) = (std::mem::take(travel), &button.choice)
        && let Ok(mut body) = commands.get_entity(body)
    {
        body.release_input(input.as_str());
    }
}
