//! The game's own fragment: how an item or an ability is shown.

use bevy::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// `fragments.look` in the pack.
#[derive(Deserialize, Clone, PartialEq)]
pub struct Look {
    pub shape: Shape,
    #[serde(deserialize_with = "hex")]
    pub color: Color,
    #[serde(default)]
    pub rarity: Rarity,
    pub text: String,
}

impl Look {
    /// What has no look, or has lost its definition, is still shown.
    pub fn or_plain(look: Option<&Self>) -> Self {
        look.cloned().unwrap_or(Self {
            shape: Shape::Burst,
            color: Color::srgb(0.5, 0.5, 0.5),
            rarity: Rarity::Common,
            text: String::new(),
        })
    }
}

fn hex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Color, D::Error> {
    Srgba::hex(String::deserialize(deserializer)?).map(Color::from).map_err(D::Error::custom)
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Sword,
    Axe,
    Staff,
    Shield,
    Helm,
    Armour,
    Boots,
    Belt,
    Amulet,
    Potion,
    Fist,
    Slash,
    Drop,
    Burst,
}

#[derive(Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Rarity {
    #[default]
    Common,
    Uncommon,
    Rare,
    Epic,
    Legendary,
}

impl Rarity {
    pub fn color(self) -> Color {
        match self {
            Self::Common => Color::srgb_u8(0xa9, 0xb1, 0xc0),
            Self::Uncommon => Color::srgb_u8(0x62, 0xc9, 0x7f),
            Self::Rare => Color::srgb_u8(0x5b, 0xa4, 0xff),
            Self::Epic => Color::srgb_u8(0xba, 0x82, 0xff),
            Self::Legendary => Color::srgb_u8(0xff, 0xa9, 0x3d),
        }
    }
}
