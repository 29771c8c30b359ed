//! A block of text that is drawn again only when it reads differently.

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::ui::UiSystems;

use super::theme::{self, text};

pub fn plugin(app: &mut App) {
    // Any later, and new lines would be blank for a frame.
    let draw = draw.before(UiSystems::Prepare).before(UiSystems::Stack);
    app.add_systems(PostUpdate, draw.before(VisibilitySystems::VisibilityPropagate));
}

#[derive(Component, Default, PartialEq)]
pub struct Lines(pub Vec<Line>);

#[derive(Clone, PartialEq)]
pub enum Line {
    Title(String, Color),
    Text(String, Color),
    /// A label on the left, and a coloured value on the right.
    Pair(String, String, Color),
    Rule,
}

fn draw(blocks: Query<(Entity, &Lines), Changed<Lines>>, mut commands: Commands) {
    for (block, Lines(lines)) in blocks {
        let mut block = commands.entity(block);
        block.despawn_children();
        for line in lines {
            match line {
                Line::Title(title, color) => block.with_child(text(title, 16, *color)),
                Line::Text(words, color) => block
                    .with_child((Node { flex_shrink: 0.0, ..default() }, text(words, 12, *color))),
                Line::Pair(label, value, color) => block.with_child((
                    Node { justify_content: JustifyContent::SpaceBetween, ..theme::row(12) },
                    children![text(label, 12, theme::TEXT), text(value, 12, *color)],
                )),
                Line::Rule => block.with_child((
                    Node { height: px(1), margin: UiRect::vertical(px(3)), ..default() },
                    BackgroundColor(theme::EDGE),
                )),
            };
        }
    }
}
