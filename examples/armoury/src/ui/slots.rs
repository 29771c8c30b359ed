//! The bag, the paper doll and the hotbar.

use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy_panoply::panoply::ItemView;

use super::drag::Dragged;
use super::lines::{Line, Lines};
use super::shapes;
use super::theme::{self, column, row, text};
use crate::cast::Holder;
use crate::look::Look;
use crate::moves::{Gear, Slot};

const BAG_COLUMNS: usize = 6;
const HOTBAR_SLOTS: usize = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (grow_bag, read_slots, draw_slots).chain());
}

/// All that a slot is drawn from.
#[derive(Component, Default, PartialEq)]
struct Face {
    item: Option<(Look, u32)>,
    /// What an empty slot is for.
    label: String,
    is_past_capacity: bool,
    accent: Option<Color>,
}

#[derive(Component)]
struct BagGrid;

#[derive(Component)]
struct BagNote;

pub fn look_of(item: ItemView) -> Look {
    Look::or_plain(item.definition().and_then(|definition| definition.fragments().get()))
}

fn slot(holder: Holder, index: usize, size: i32) -> impl Bundle {
    (
        Slot { holder, index },
        Face::default(),
        theme::framed(theme::centred(px(size)), 8),
        Pickable::default(),
        Hovered::default(),
    )
}

pub fn bag() -> impl Bundle {
    let grid = Node { flex_wrap: FlexWrap::Wrap, row_gap: px(6), ..row(6) };
    let note = (BagNote, Lines::default(), column(4));
    theme::panel("BAG", 0.0, (column(10), children![(BagGrid, grid), note]))
}

pub fn paper_doll() -> impl Bundle {
    let side = |first: usize| {
        let slots = (first..first + 3).map(|index| slot(Holder::Worn, index, 58));
        (column(8), Children::spawn(SpawnIter(slots)))
    };
    let figure = (
        Node { margin: UiRect::horizontal(px(-24)), flex_shrink: 0.0, ..theme::centred(px(184)) },
        shapes::picture(shapes::PERSON, theme::EDGE),
    );
    let doll = Node { justify_content: JustifyContent::SpaceBetween, ..row(0) };
    theme::panel("EQUIPMENT", 0.0, (doll, children![side(0), figure, side(3)]))
}

pub fn hotbar() -> impl Bundle {
    let keyed = |index: usize| {
        (
            Node { align_items: AlignItems::Center, ..column(6) },
            children![slot(Holder::Hotbar, index, 56), theme::key_cap((index + 1).to_string())],
        )
    };
    let bar = Node { justify_content: JustifyContent::SpaceBetween, ..row(6) };
    (bar, Children::spawn(SpawnIter((0..HOTBAR_SLOTS).map(keyed))))
}

/// Keeps enough rows for the capacity and any overflow, and four at least.
fn grow_bag(
    gear: Gear,
    grid: Single<(Entity, Option<&Children>), With<BagGrid>>,
    mut note: Single<&mut Lines, With<BagNote>>,
    mut commands: Commands,
) {
    let Some(bag) = gear.container(Holder::Bag) else { return };
    let needed = bag.items().map(|item| item.slot() + 1).fold(bag.capacity(), usize::max);
    let needed = needed.next_multiple_of(BAG_COLUMNS).max(4 * BAG_COLUMNS);
    let (grid, slots) = (grid.0, grid.1.map_or(&[][..], |slots| slots));
    for index in slots.len()..needed {
        commands.spawn((slot(Holder::Bag, index, 48), ChildOf(grid)));
    }
    slots.iter().skip(needed).for_each(|&spare| commands.entity(spare).despawn());

    let used = format!("{} of {} slots", bag.pile_count(), bag.capacity());
    note.set_if_neq(Lines(vec![match bag.overflow() {
        0 => Line::Pair(used, "grows with Strength".into(), theme::MUTED),
        piles => Line::Pair(used, format!("{piles} overflowing"), theme::BAD),
    }]));
}

fn read_slots(gear: Gear, dragged: Res<Dragged>, slots: Query<(&Slot, &Hovered, &mut Face)>) {
    let tags = gear.realm.content().catalog().abilities().tags();
    for (&slot, hovered, mut face) in slots {
        let Some(container) = gear.container(slot.holder) else { continue };
        let item = gear.item_in(slot).filter(|_| dragged.origin() != Some(slot));
        let tag = container.slot_tag(slot.index).filter(|_| slot.holder == Holder::Worn);
        let label = tag.and_then(|tag| tags.name(tag).rsplit('.').next());
        let is_past_capacity = slot.index >= container.capacity();
        let accent = if hovered.get() && !is_past_capacity {
            Some(theme::TEXT)
        } else if dragged.suits(slot) {
            Some(theme::GOOD)
        } else if is_past_capacity && item.is_some() {
            Some(theme::BAD)
        } else {
            (container.selected() == Some(slot.index)).then_some(theme::GOLD)
        };
        face.set_if_neq(Face {
            item: item.map(|item| (look_of(item), item.units())),
            label: label.unwrap_or_default().into(),
            is_past_capacity,
            accent,
        });
    }
}

fn draw_slots(slots: Query<(Entity, &Slot, &Face), Changed<Face>>, mut commands: Commands) {
    for (entity, slot, face) in slots {
        let (fill, edge) = match &face.item {
            Some(_) if face.is_past_capacity => (theme::WELL.mix(&theme::BAD, 0.25), theme::BAD),
            Some((look, _)) => {
                let rarity = look.rarity.color();
                (theme::WELL.mix(&rarity, 0.14), theme::WELL.mix(&rarity, 0.65))
            }
            None if face.is_past_capacity => (Color::NONE, theme::PANEL.mix(&theme::EDGE, 0.35)),
            None => (theme::WELL, theme::EDGE),
        };
        let outline = Outline::new(px(2), px(0), face.accent.unwrap_or(Color::NONE));
        let mut entity = commands.entity(entity);
        entity.despawn_children().insert((BackgroundColor(fill), BorderColor::all(edge), outline));

        let Some((look, units)) = &face.item else {
            entity.with_child(text(&face.label, 11, theme::MUTED));
            continue;
        };
        let size = if slot.holder == Holder::Bag { 36 } else { 42 };
        entity.with_child(shapes::icon(look.shape, look.color, size));
        if *units > 1 {
            let (right, bottom) = (px(3), px(1));
            let corner = Node { position_type: PositionType::Absolute, right, bottom, ..default() };
            entity.with_child((corner, text(units.to_string(), 13, theme::TEXT)));
        }
    }
}
