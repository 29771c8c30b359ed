//! Dragging, clicking and the number keys: gestures to transactions.

use bevy::prelude::*;
use bevy_panoply::prelude::*;

use super::slots::look_of;
use super::{shapes, theme};
use crate::cast::Holder;
use crate::moves::{Gear, Slot};

pub fn plugin(app: &mut App) {
    app.init_resource::<Dragged>()
        .add_systems(Update, (hold_by_key, follow_pointer))
        .add_observer(pick_up)
        .add_observer(drop_on_slot)
        .add_observer(let_go)
        .add_observer(click);
}

/// What the pointer carries. The item itself stays in its slot until it is dropped.
#[derive(Resource, Default)]
pub struct Dragged {
    origin: Option<Slot>,
    suitable: Vec<Slot>,
}

impl Dragged {
    pub fn origin(&self) -> Option<Slot> {
        self.origin
    }

    /// Whether this is a slot in which the item would be put to use.
    pub fn suits(&self, slot: Slot) -> bool {
        self.suitable.contains(&slot)
    }
}

#[derive(Component)]
struct Ghost;

const GHOST_SIZE: i32 = 48;

fn pick_up(
    drag: On<Pointer<DragStart>>,
    gear: Gear,
    slots: Query<&Slot>,
    mut dragged: ResMut<Dragged>,
    mut commands: Commands,
) {
    let Ok(&from) = slots.get(drag.entity) else { return };
    let Some(item) = gear.item_in(from).filter(|_| drag.button == PointerButton::Primary) else {
        return;
    };
    let suits = |to: &Slot| {
        to.holder != Holder::Bag
            && gear.drag(from, *to).is_some_and(|it| gear.realm.preview(&it.transaction).is_ok())
    };
    *dragged =
        Dragged { origin: Some(from), suitable: slots.iter().copied().filter(suits).collect() };

    let look = look_of(item);
    commands.spawn((
        Ghost,
        Node { position_type: PositionType::Absolute, ..theme::centred(px(GHOST_SIZE)) },
        GlobalZIndex(2),
        children![shapes::icon(look.shape, look.color, GHOST_SIZE)],
    ));
}

fn follow_pointer(
    mut ghost: Single<&mut Node, With<Ghost>>,
    window: Single<&Window>,
    scale: Res<UiScale>,
) {
    if let Some(pointer) = window.cursor_position() {
        let corner = pointer / scale.0 - GHOST_SIZE as f32 / 2.0;
        (ghost.left, ghost.top) = (px(corner.x), px(corner.y));
    }
}

fn drop_on_slot(
    drop: On<Pointer<DragDrop>>,
    gear: Gear,
    slots: Query<&Slot>,
    mut commands: Commands,
) {
    if drop.button == PointerButton::Primary
        && let Ok([&from, &to]) = slots.get_many([drop.dropped, drop.entity])
        && let Some(gesture) = gear.drag(from, to)
    {
        commands.entity(gear.player()).commit(gesture.transaction);
    }
}

fn let_go(
    _: On<Pointer<DragEnd>>,
    ghosts: Query<Entity, With<Ghost>>,
    mut dragged: ResMut<Dragged>,
    mut commands: Commands,
) {
    *dragged = Dragged::default();
    ghosts.iter().for_each(|ghost| commands.entity(ghost).try_despawn());
}

fn click(click: On<Pointer<Click>>, gear: Gear, slots: Query<&Slot>, mut commands: Commands) {
    let Ok(&slot) = slots.get(click.entity) else { return };
    let transaction = match click.button {
        PointerButton::Secondary => gear.quick(slot).map(|gesture| gesture.transaction),
        PointerButton::Primary if slot.holder == Holder::Hotbar => gear.hold(slot.index),
        _ => None,
    };
    if let Some(transaction) = transaction {
        commands.entity(gear.player()).commit(transaction);
    }
}

/// The first slot is also taken in hand while none is selected, as in a new game.
fn hold_by_key(keys: Res<ButtonInput<KeyCode>>, gear: Gear, mut commands: Commands) {
    let digits = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4];
    let pressed = digits.into_iter().position(|digit| keys.just_pressed(digit));
    let is_idle = gear.container(Holder::Hotbar).is_some_and(|hotbar| hotbar.selected().is_none());
    if let Some(hold) = pressed.or(is_idle.then_some(0)).and_then(|index| gear.hold(index)) {
        commands.entity(gear.player()).commit(hold);
    }
}
