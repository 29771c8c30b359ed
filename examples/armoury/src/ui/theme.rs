//! The palette, and the pieces that every panel is made of.

use bevy::prelude::*;

pub const BACKDROP: Color = Color::srgb_u8(0x0d, 0x0f, 0x16);
pub const PANEL: Color = Color::srgb_u8(0x17, 0x1a, 0x25);
pub const WELL: Color = Color::srgb_u8(0x0f, 0x11, 0x1a);
pub const EDGE: Color = Color::srgb_u8(0x2b, 0x31, 0x44);
pub const TEXT: Color = Color::srgb_u8(0xe4, 0xe7, 0xef);
pub const MUTED: Color = Color::srgb_u8(0x8a, 0x92, 0xa8);
pub const GOLD: Color = Color::srgb_u8(0xe9, 0xc0, 0x6c);
pub const GOOD: Color = Color::srgb_u8(0x74, 0xd6, 0x8f);
pub const BAD: Color = Color::srgb_u8(0xf2, 0x72, 0x72);
pub const HEALTH: Color = Color::srgb_u8(0xbe, 0x3f, 0x4c);
pub const SHIELD: Color = Color::srgb_u8(0x37, 0x7d, 0xc8);
pub const STAMINA: Color = Color::srgb_u8(0x3a, 0x8f, 0x5c);

pub fn row(gap: i32) -> Node {
    Node { align_items: AlignItems::Center, column_gap: px(gap), ..default() }
}

pub fn column(gap: i32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

/// Covers its parent, and centres its children.
pub fn cover() -> Node {
    Node { position_type: PositionType::Absolute, ..centred(percent(100)) }
}

pub fn centred(size: Val) -> Node {
    Node {
        width: size,
        height: size,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    }
}

/// Adds a thin border with round corners.
pub fn framed(node: Node, radius: i32) -> Node {
    Node { border: UiRect::all(px(1)), border_radius: BorderRadius::all(px(radius)), ..node }
}

pub fn text(text: impl Into<String>, size: u8, color: Color) -> (Text, TextFont, TextColor) {
    (Text::new(text), TextFont::from_font_size(f32::from(size)), TextColor(color))
}

pub fn panel(title: &'static str, flex_grow: f32, content: impl Bundle) -> impl Bundle {
    let padding = UiRect::all(px(14));
    (
        framed(Node { flex_grow, padding, min_height: px(0), ..column(10) }, 10),
        BackgroundColor(PANEL),
        BorderColor::all(EDGE),
        children![text(title, 12, GOLD), content],
    )
}

pub fn key_cap(key: impl Into<String>) -> impl Bundle {
    (
        framed(Node { padding: UiRect::axes(px(6), px(1)), ..default() }, 4),
        BackgroundColor(PANEL),
        BorderColor::all(EDGE),
        children![text(key, 12, TEXT)],
    )
}

/// With at most one decimal.
pub fn number(value: f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 10.0).round() / 10.0 + 0.0).to_string()
}

pub fn signed(value: f64) -> String {
    format!("{}{}", if value < 0.0 { "" } else { "+" }, number(value))
}
