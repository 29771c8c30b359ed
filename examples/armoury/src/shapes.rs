//! The game's art: pictures made of rounded boxes, on a square of 100 by 100.

use Ink::{Dark, Gold, Hole, Light, Main, Wood};
use bevy::prelude::*;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::style;

pub fn plugin(app: &mut App) {
    app.configure_content(|content| content.fragment::<Look>("look")).add_observer(draw_icon);
}

/// `fragments.look` in the pack.
#[derive(Deserialize, Clone, Copy)]
pub struct Look {
    shape: Shape,
    #[serde(deserialize_with = "hex")]
    color: Color,
}

impl Look {
    pub fn picture(self) -> impl Bundle {
        picture(parts(self.shape), self.color)
    }
}

fn hex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Color, D::Error> {
    Srgba::hex(String::deserialize(deserializer)?).map(Color::from).map_err(D::Error::custom)
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Person,
    Sword,
    Axe,
    Staff,
    Shield,
    Helm,
    Armour,
    Boots,
    Belt,
    Amulet,
    Ring,
    Potion,
    Coin,
    Ingot,
    Fist,
    Slash,
    Drop,
    Burst,
}

#[derive(Clone, Copy)]
enum Ink {
    Main,
    Light,
    Dark,
    Gold,
    Wood,
    Hole,
}

/// A box: its ink, its centre, width and height, its corners from the top left clockwise as
/// percentages of its shorter side, and how many degrees it is turned.
#[derive(Clone, Copy)]
pub struct Part(Ink, [u8; 4], [u8; 4], i16);

const SHARP: [u8; 4] = [0; 4];
const SOFT: [u8; 4] = [20; 4];
const ROUND: [u8; 4] = [50; 4];

pub const PERSON: &[Part] = &[
    Part(Dark, [44, 79, 9, 36], ROUND, 0),
    Part(Dark, [56, 79, 9, 36], ROUND, 0),
    Part(Dark, [33, 47, 8, 30], ROUND, 18),
    Part(Dark, [68, 45, 8, 29], ROUND, -32),
    Part(Main, [50, 47, 25, 38], [35, 35, 20, 20], 0),
    Part(Main, [50, 17, 17, 19], ROUND, 0),
];

pub const BANNER: &[Part] = &[
    Part(Main, [50, 78, 28, 28], SHARP, 45),
    Part(Main, [50, 42, 40, 72], SHARP, 0),
    Part(Gold, [50, 46, 16, 16], SHARP, 45),
    Part(Main, [50, 46, 10, 10], SHARP, 45),
    Part(Wood, [50, 6, 54, 5], ROUND, 0),
];

#[rustfmt::skip]
fn parts(shape: Shape) -> &'static [Part] {
    match shape {
        Shape::Person => PERSON,
        Shape::Ring => &[
            Part(Gold, [50, 60, 58, 58], ROUND, 0), Part(Hole, [50, 60, 38, 38], ROUND, 0),
            Part(Main, [50, 28, 28, 28], SOFT, 45), Part(Light, [46, 24, 8, 8], ROUND, 0),
        ],
        Shape::Coin => &[
            Part(Dark, [54, 52, 66, 66], ROUND, 0), Part(Main, [48, 48, 66, 66], ROUND, 0),
            Part(Dark, [48, 48, 24, 24], SOFT, 45),
        ],
        Shape::Ingot => &[
            Part(Dark, [50, 58, 84, 34], SOFT, -18), Part(Main, [49, 46, 76, 26], SOFT, -18),
            Part(Light, [46, 41, 50, 6], ROUND, -18),
        ],
        Shape::Sword => &[
            Part(Main, [50, 36, 12, 68], [50, 50, 0, 0], 0), Part(Dark, [50, 42, 3, 52], ROUND, 0),
            Part(Wood, [50, 82, 8, 20], SHARP, 0), Part(Gold, [50, 71, 36, 7], ROUND, 0),
            Part(Gold, [50, 93, 12, 12], ROUND, 0),
        ],
        Shape::Axe => &[
            Part(Wood, [50, 52, 7, 96], ROUND, 0), Part(Main, [50, 27, 62, 15], SHARP, 27),
            Part(Main, [50, 27, 62, 15], SHARP, -27), Part(Main, [50, 27, 56, 22], SHARP, 0),
            Part(Light, [21, 27, 13, 44], [50, 0, 0, 50], 0), Part(Light, [79, 27, 13, 44], [0, 50, 50, 0], 0),
            Part(Dark, [50, 27, 12, 28], SOFT, 0), Part(Main, [50, 95, 11, 9], ROUND, 0),
        ],
        Shape::Staff => &[
            Part(Wood, [50, 62, 7, 74], ROUND, 0), Part(Main, [50, 18, 28, 28], ROUND, 0),
            Part(Light, [46, 14, 10, 10], ROUND, 0), Part(Gold, [50, 34, 20, 6], ROUND, 0),
        ],
        Shape::Shield => &[
            Part(Light, [50, 52, 70, 84], [12, 12, 50, 50], 0), Part(Main, [50, 52, 58, 72], [8, 8, 50, 50], 0),
            Part(Dark, [50, 52, 8, 72], SHARP, 0), Part(Gold, [50, 46, 20, 20], ROUND, 0),
        ],
        Shape::Helm => &[
            Part(Gold, [50, 14, 10, 18], ROUND, 0), Part(Main, [50, 52, 66, 70], [50, 50, 16, 16], 0),
            Part(Hole, [50, 54, 48, 10], ROUND, 0), Part(Hole, [50, 72, 12, 30], SHARP, 0),
            Part(Light, [50, 34, 8, 28], ROUND, 0),
        ],
        Shape::Armour => &[
            Part(Dark, [19, 28, 26, 24], [60, 20, 20, 30], -14), Part(Dark, [81, 28, 26, 24], [20, 60, 30, 20], 14),
            Part(Main, [50, 52, 60, 76], SOFT, 0), Part(Light, [50, 46, 6, 44], ROUND, 0),
            Part(Dark, [50, 76, 60, 6], SHARP, 0), Part(Dark, [50, 19, 26, 10], [0, 0, 50, 50], 0),
        ],
        Shape::Boots => &[
            Part(Main, [28, 48, 28, 56], SOFT, 0), Part(Main, [22, 72, 40, 20], [50, 0, 10, 10], 0),
            Part(Main, [72, 48, 28, 56], SOFT, 0), Part(Main, [78, 72, 40, 20], [0, 50, 10, 10], 0),
            Part(Light, [28, 23, 34, 12], SOFT, 0), Part(Light, [72, 23, 34, 12], SOFT, 0),
        ],
        Shape::Belt => &[
            Part(Main, [50, 50, 96, 24], SOFT, 0), Part(Gold, [50, 50, 36, 36], SOFT, 0),
            Part(Dark, [50, 50, 20, 20], SOFT, 0), Part(Gold, [17, 50, 7, 7], ROUND, 0),
            Part(Gold, [83, 50, 7, 7], ROUND, 0),
        ],
        Shape::Amulet => &[
            Part(Gold, [35, 30, 5, 52], ROUND, -30), Part(Gold, [65, 30, 5, 52], ROUND, 30),
            Part(Gold, [50, 68, 40, 40], SOFT, 45), Part(Main, [50, 68, 30, 30], SOFT, 45),
            Part(Light, [46, 63, 9, 9], ROUND, 0),
        ],
        Shape::Potion => &[
            Part(Light, [50, 30, 20, 28], SHARP, 0), Part(Wood, [50, 13, 28, 12], SOFT, 0),
            Part(Light, [50, 64, 62, 60], ROUND, 0), Part(Main, [50, 64, 52, 50], ROUND, 0),
            Part(Light, [39, 55, 10, 12], ROUND, 0),
        ],
        Shape::Fist => &[
            Part(Dark, [50, 78, 36, 24], SOFT, 0), Part(Main, [50, 48, 64, 52], [30; 4], 0),
            Part(Dark, [35, 34, 3, 22], ROUND, 0), Part(Dark, [50, 34, 3, 22], ROUND, 0),
            Part(Dark, [65, 34, 3, 22], ROUND, 0), Part(Light, [38, 58, 42, 16], ROUND, 0),
        ],
        Shape::Slash => &[
            Part(Dark, [34, 36, 7, 60], ROUND, 42), Part(Main, [50, 50, 11, 100], ROUND, 42),
            Part(Dark, [66, 64, 7, 60], ROUND, 42),
        ],
        Shape::Drop => &[
            Part(Main, [50, 58, 60, 60], [0, 50, 50, 50], 45), Part(Light, [50, 68, 26, 26], [0, 50, 50, 50], 45),
        ],
        Shape::Burst => &[
            Part(Dark, [50, 50, 60, 60], SHARP, 0), Part(Main, [50, 50, 62, 62], SHARP, 45),
            Part(Light, [50, 50, 28, 28], ROUND, 0),
        ],
    }
}

/// The children that draw a picture in their square parent.
pub fn picture(parts: &'static [Part], color: Color) -> impl Bundle {
    let draw = move |&Part(ink, [x, y, width, height], corners, turn): &Part| {
        let [x, y, width, height] = [x, y, width, height].map(f32::from);
        let [a, b, c, d] = corners.map(percent);
        let node = Node {
            position_type: PositionType::Absolute,
            left: percent(x - width / 2.0),
            top: percent(y - height / 2.0),
            width: percent(width),
            height: percent(height),
            border_radius: BorderRadius::new(a, b, c, d),
            ..default()
        };
        let color = match ink {
            Main => color,
            Light => color.mix(&Color::WHITE, 0.3),
            Dark => color.mix(&style::BACKDROP, 0.35),
            Gold => style::GOLD,
            Wood => Color::srgb_u8(0x7d, 0x55, 0x37),
            Hole => color.mix(&style::BACKDROP, 0.85),
        };
        (node, BackgroundColor(color), UiTransform::from_rotation(Rot2::degrees(turn.into())))
    };
    Children::spawn(SpawnIter(parts.iter().map(draw)))
}

/// The widgets give each icon a box, which in a grid has the item's size.
fn draw_icon(added: On<Add, Icon>, icons: Query<(&Icon, &Node)>, mut commands: Commands) {
    let Ok((icon, &Node { width: Val::Px(width), height: Val::Px(height), .. })) =
        icons.get(added.entity)
    else {
        return;
    };
    let Some(&look) = icon.fragment::<Look>() else { return };
    // A long thing fills a long box, and lies across a square one.
    let is_long = matches!(look.shape, Shape::Sword | Shape::Axe | Shape::Staff);
    let (side, degrees) = match width == height {
        true if is_long => (1.15 * width, 40.0),
        _ => (width.max(height).min(3.2 * width.min(height)), 0.0),
    };
    let side = if let Shape::Axe = look.shape { side.min(1.3 * width) } else { side };
    let node = Node {
        left: px((width - side) / 2.0),
        top: px((height - side) / 2.0),
        ..style::square(px(side))
    };
    let turn = UiTransform::from_rotation(Rot2::degrees(degrees));
    commands.spawn((node, turn, look.picture(), ChildOf(added.entity)));
}
