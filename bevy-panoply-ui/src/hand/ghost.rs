//! The picture of what is carried.

use bevy::picking::pointer::{PointerId, PointerLocation};
use bevy::prelude::*;
use bevy_panoply::panoply::Cell;
use bevy_panoply::prelude::*;

use super::Hand;
use crate::attention::Anchors;
use crate::sketch::{Of, Sketch};
use crate::tile::{Pitch, Presence, Tile};
use crate::{Attention, ContainerWidget, PartOf, Slot, Spot, Theme};

#[derive(Component)]
#[require(Sketch, Pickable::IGNORE, GlobalZIndex(i32::MAX - 2))]
pub(crate) struct Ghost;

/// It has its shape while it is over a grid, and else is as large as a slot.
pub(crate) fn sketch(
    (hand, attention, realm, theme): (Res<Hand>, Res<Attention>, Res<GameRealm>, Res<Theme>),
    ghost: Option<Single<(Entity, &mut Sketch, &mut Node), With<Ghost>>>,
    (slots, widgets): (Query<(&Slot, &PartOf)>, Query<&ContainerWidget>),
    (pointers, anchors): (Query<(&PointerId, &PointerLocation)>, Anchors),
    (mut pitch_of_grid, mut commands): (Local<Option<Pitch>>, Commands),
) {
    let Some(carry) = hand.0 else {
        *pitch_of_grid = None;
        return ghost.iter().for_each(|ghost| commands.entity(ghost.0).despawn());
    };
    // In the gap between two cells it stays as it was.
    if let Some((slot, widget)) = attention.entity().and_then(|it| slots.get(it).ok()) {
        let grid = widgets.get(widget.0).ok().filter(|_| matches!(slot.spot, Spot::Cell(..)));
        *pitch_of_grid = grid.map(|grid| grid.pitch(&theme));
    }

    let tile = match carry.pile(&realm) {
        Some(pile) => Tile::of_pile(&realm, pile, &theme),
        None => Tile::of_kind(Of::Widget, Some(carry.kind), "", &theme),
    };
    let (tile, mut sketch) =
        (Tile { units: carry.units, presence: Presence::Carried, ..tile }, Sketch::default());
    let grip = match pitch_of_grid.zip(carry.shape(&realm)) {
        Some((pitch, shape)) => {
            tile.in_grid(&mut sketch, (shape, Cell::new(0, 0).turned(carry.turn)), pitch, &theme);
            pitch.rect(vec2(carry.grip.0.into(), carry.grip.1.into()), Vec2::ONE)
        }
        None => {
            let slot = Rect::new(0.0, 0.0, theme.slot_size, theme.slot_size);
            tile.in_slot(&mut sketch, slot, &theme);
            slot
        }
    };

    let anchor = attention.entity().and_then(|it| anchors.of(it));
    let pointer =
        pointers.iter().find(|it| Some(*it.0) == carry.pointer).and_then(|it| it.1.location());
    let held_at = match (pointer, &anchor) {
        (Some(pointer), _) => pointer.position / anchors.scale(),
        (None, Some(anchor)) => anchor.rect.min + anchor.rect.height() / 2.0 - 8.0,
        (None, None) => return,
    };
    let corner = held_at - grip.center();
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(corner.x),
        top: px(corner.y),
        ..default()
    };
    match ghost.map(Single::into_inner) {
        Some((_, mut old_sketch, mut old_node)) => {
            old_sketch.set_if_neq(sketch);
            old_node.set_if_neq(node);
        }
        None => {
            let mut ghost = commands.spawn((Ghost, sketch, node));
            anchor.and_then(|it| it.camera).into_iter().for_each(|it| _ = ghost.insert(it));
        }
    }
}
