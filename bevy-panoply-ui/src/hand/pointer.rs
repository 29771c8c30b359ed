//! Dragging, clicking and the wheel.

use bevy::prelude::*;

use super::{Arm, Carry};
use crate::{Action, Controls};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(pick_up)
        .add_observer(drop_on_slot)
        .add_observer(|end: On<Pointer<DragEnd>>, arm: Arm| {
            let_go(arm, end.pointer_id, end.button == PointerButton::Primary);
        })
        .add_observer(|cancel: On<Pointer<Cancel>>, arm: Arm| let_go(arm, cancel.pointer_id, true))
        .add_observer(click)
        .add_observer(turn)
        .add_observer(scroll);
}

fn pick_up(
    drag: On<Pointer<DragStart>>,
    (keys, controls): (Res<ButtonInput<KeyCode>>, Res<Controls>),
    mut arm: Arm,
) {
    if let Some(slot) = arm.slot(drag.entity).filter(|_| drag.button == PointerButton::Primary) {
        arm.hand.0 = Carry::from(&arm.screen.realm, slot, Some(drag.pointer_id));
        if keys.any_pressed(controls.split_modifiers.iter().copied()) {
            arm.adjust(|carry, _| carry.halve());
        }
    }
}

fn drop_on_slot(drop: On<Pointer<DragDrop>>, mut arm: Arm) {
    if drop.button == PointerButton::Primary
        && arm.hand.0.is_some_and(|carry| carry.pointer == Some(drop.pointer_id))
        && let Some(slot) = arm.slot(drop.entity)
    {
        arm.put_down(slot);
    }
}

fn let_go(mut arm: Arm, pointer: bevy::picking::pointer::PointerId, is_over: bool) {
    if is_over && arm.hand.0.is_some_and(|carry| carry.pointer == Some(pointer)) {
        arm.hand.0 = None;
    }
}

fn click(click: On<Pointer<Click>>, mut arm: Arm) {
    let Some(slot) = arm.slot(click.entity) else { return };
    // A hand that shakes makes a drag of a click, which then ends where it began.
    let has_stayed =
        |carry: Carry| carry.pointer.is_some() && arm.screen.drop_on(&carry, slot).is_none();
    match (click.button, arm.hand.0) {
        (PointerButton::Primary, carry) if carry.is_none_or(has_stayed) => {
            arm.ask(slot, |screen, slot| screen.press(slot));
        }
        (PointerButton::Primary, _) => arm.put_down(slot),
        (PointerButton::Secondary, None) => arm.ask(slot, |screen, slot| screen.use_at(slot)),
        (PointerButton::Middle, None) => arm.ask(slot, |screen, slot| screen.sort(slot)),
        _ => {}
    }
}

fn turn(mut press: On<Pointer<Press>>, mut arm: Arm) {
    if press.button == PointerButton::Secondary && arm.hand.0.is_some() {
        press.propagate(false);
        arm.adjust(Carry::turn);
    }
}

fn scroll(mut scroll: On<Pointer<Scroll>>, mut arm: Arm) {
    if scroll.y != 0.0 && arm.hand.0.is_some_and(|carry| carry.is_divisible()) {
        scroll.propagate(false);
        arm.commands.trigger(if scroll.y > 0.0 { Action::More } else { Action::Fewer });
    }
}
