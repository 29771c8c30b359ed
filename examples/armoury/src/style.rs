//! The palette, and the pieces that every panel is made of.

use bevy::prelude::*;

pub const BACKDROP: Color = Color::srgb_u8(0x0d, 0x0f, 0x16);
pub const PANEL: Color = Color::srgb_u8(0x17, 0x1a, 0x25);
pub const EDGE: Color = Color::srgb_u8(0x2b, 0x31, 0x44);
pub const TEXT: Color = Color::srgb_u8(0xe4, 0xe7, 0xef);
pub const MUTED: Color = Color::srgb_u8(0x8a, 0x92, 0xa8);
pub const GOLD: Color = Color::srgb_u8(0xe9, 0xc0, 0x6c);
pub const BAD: Color = Color::srgb_u8(0xf2, 0x72, 0x72);
pub const HEALTH: Color = Color::srgb_u8(0xbe, 0x3f, 0x4c);
pub const STAMINA: Color = Color::srgb_u8(0x3a, 0x8f, 0x5c);

pub fn row(gap: i32) -> Node {
    Node { align_items: AlignItems::Center, column_gap: px(gap), ..default() }
}

pub fn column(gap: i32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

/// A square that is out of the flow of its parent.
pub fn square(side: Val) -> Node {
    Node { position_type: PositionType::Absolute, width: side, height: side, ..default() }
}

/// Adds a thin border with round corners.
pub fn framed(node: Node, radius: i32) -> impl Bundle {
    let (border, border_radius) = (UiRect::all(px(1)), BorderRadius::all(px(radius)));
    (Node { border, border_radius, ..node }, BackgroundColor(PANEL), BorderColor::all(EDGE))
}

pub fn text(text: impl Into<String>, size: u8, color: Color) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(f32::from(size)), TextColor(color))
}

pub fn panel(flex_grow: f32) -> impl Bundle {
    framed(Node { flex_grow, padding: UiRect::all(px(14)), min_height: px(0), ..column(10) }, 10)
}

pub fn title(words: &'static str) -> impl Bundle {
    text(words, 12, GOLD)
}

pub fn cap(words: &'static str, size: u8) -> impl Bundle {
    let padding = UiRect::axes(px(size / 2), px(size / 6));
    (framed(Node { padding, ..default() }, 5), children![text(words, size, TEXT)])
}
