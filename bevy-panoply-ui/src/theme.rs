//! Colours and sizes.

use bevy::prelude::*;

/// How all widgets look. They are drawn again when it changes.
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(Resource, Clone, Default)]
pub struct Theme {
    /// The typeface and the size of ordinary text.
    pub font: TextFont,
    /// The side of a slot, a cell or a button, in logical pixels.
    pub slot_size: f32,
    /// The space between two of those.
    pub gap: f32,
    /// The radius of corners.
    pub radius: f32,
    /// The width of a list, and the most that a tooltip has.
    pub line_width: f32,
    /// Behind a tooltip.
    pub panel: Color,
    /// An empty slot, and the empty part of a bar.
    pub well: Color,
    /// Borders.
    pub edge: Color,
    /// Ordinary text, and an item whose rarity has no `fragments.color`.
    pub text: Color,
    /// Text that matters less.
    pub muted: Color,
    /// The focus, the selected slot, prices and headings.
    pub accent: Color,
    /// A gain, and a place that takes what is carried.
    pub good: Color,
    /// A loss, a refusal and overflow.
    pub bad: Color,
    /// What is laid over something that is cooling down or cannot be used.
    pub shade: Color,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            font: TextFont::from_font_size(13.0),
            slot_size: 48.0,
            gap: 4.0,
            radius: 6.0,
            line_width: 280.0,
            panel: Color::srgb_u8(0x0d, 0x0f, 0x16),
            well: Color::srgb_u8(0x10, 0x12, 0x1b),
            edge: Color::srgb_u8(0x2f, 0x35, 0x48),
            text: Color::srgb_u8(0xd8, 0xdc, 0xe6),
            muted: Color::srgb_u8(0x82, 0x8a, 0x9e),
            accent: Color::srgb_u8(0xe8, 0xbf, 0x6a),
            good: Color::srgb_u8(0x62, 0xc9, 0x7f),
            bad: Color::srgb_u8(0xe8, 0x64, 0x6c),
            shade: Color::BLACK.with_alpha(0.7),
        }
    }
}
