//! The hero's numbers, and how the one last pointed at comes about.

use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy_panoply::panoply::{ExplainedModifier, GearSource, ModifierOrigin, Op};
use bevy_panoply::prelude::*;

use super::lines::{Line, Lines};
use super::log::item_name;
use super::theme::{self, column, number, text};
use crate::cast::Hero;

pub fn plugin(app: &mut App) {
    app.insert_resource(Explained(STATS[1])).add_systems(Update, (rows, explain).chain());
}

#[derive(Component, Clone, Copy, PartialEq)]
pub struct Stat {
    pub attribute: &'static str,
    pub label: &'static str,
}

pub const STATS: [Stat; 7] = [
    Stat { attribute: "Strength", label: "Strength" },
    Stat { attribute: "Attack", label: "Attack" },
    Stat { attribute: "Armor", label: "Armour" },
    Stat { attribute: "MaxHealth", label: "Health" },
    Stat { attribute: "MaxShield", label: "Shield" },
    Stat { attribute: "MaxStamina", label: "Stamina" },
    Stat { attribute: "BagSlots", label: "Bag slots" },
];

#[derive(Resource)]
struct Explained(Stat);

#[derive(Component)]
struct Working;

pub fn panel() -> impl Bundle {
    let row = |stat: Stat| {
        let node = Node {
            justify_content: JustifyContent::SpaceBetween,
            padding: UiRect::axes(px(10), px(4)),
            border_radius: BorderRadius::all(px(6)),
            ..default()
        };
        let cells = children![text(stat.label, 14, theme::MUTED), text("", 14, theme::TEXT)];
        (stat, node, Pickable::default(), Hovered::default(), cells)
    };
    let working = Node { flex_grow: 1.0, padding: UiRect::all(px(10)), ..column(3) };
    let content = children![
        (column(0), Children::spawn(SpawnIter(STATS.into_iter().map(row)))),
        (
            Working,
            Lines::default(),
            theme::framed(working, 8),
            BackgroundColor(theme::WELL),
            BorderColor::all(theme::EDGE),
        ),
    ];
    theme::panel("STATS", 1.0, (Node { flex_grow: 1.0, ..column(10) }, content))
}

fn rows(
    realm: Res<GameRealm>,
    hero: Single<Entity, With<Hero>>,
    rows: Query<(&Stat, &Hovered, &Children, &mut BackgroundColor)>,
    mut texts: Query<&mut Text>,
    mut explained: ResMut<Explained>,
) {
    for (&stat, hovered, cells, mut background) in rows {
        if hovered.get() {
            explained.0 = stat;
        }
        let color = if explained.0 == stat { theme::EDGE } else { Color::NONE };
        background.set_if_neq(BackgroundColor(color));
        if let Ok(mut value) = texts.get_mut(cells[1]) {
            let now = realm.attribute(*hero, stat.attribute);
            value.set_if_neq(Text(now.map(number).unwrap_or_default()));
        }
    }
}

fn explain(
    realm: Res<GameRealm>,
    hero: Single<Entity, With<Hero>>,
    explained: Res<Explained>,
    mut working: Single<&mut Lines, With<Working>>,
) {
    let Stat { attribute, label } = explained.0;
    let Some(how) = realm.actor(*hero).ok().and_then(|hero| hero.explain(attribute)) else {
        return;
    };
    let mut lines = vec![Line::Pair("Base".into(), number(how.base), theme::TEXT)];
    lines.extend(how.modifiers.iter().map(|modifier| modifier_line(&realm, modifier)));
    if how.current != how.unclamped {
        lines.push(Line::Pair("Held to its limit".into(), number(how.current), theme::MUTED));
    }
    lines.extend([Line::Rule, Line::Pair(label.into(), number(how.current), theme::GOLD)]);
    working.set_if_neq(Lines(lines));
}

fn modifier_line(realm: &GameRealm, modifier: &ExplainedModifier) -> Line {
    let value = modifier.value;
    let (amount, helps) = match modifier.op {
        Op::AddBase | Op::AddFinal => (theme::signed(value), value >= 0.0),
        Op::MultiplyAdditive | Op::MultiplyCompound => (format!("x{value}"), value >= 1.0),
        other => (format!("{} {}", other.name(), number(value)), true),
    };
    let name = origin_name(realm, &modifier.origin).unwrap_or_default();
    Line::Pair(name, amount, if helps { theme::GOOD } else { theme::BAD })
}

/// The item or the set behind a lasting grant, and otherwise the effect.
fn origin_name(realm: &GameRealm, origin: &ModifierOrigin) -> Option<String> {
    let ModifierOrigin::Effect { handle, source_object, .. } = origin else { return None };
    let effect = realm.system().actor(handle.actor()).ok()?.effect(*handle)?;
    Some(match source_object.as_ref().filter(|_| effect.is_granted()).map(GearSource::of) {
        Some(GearSource::Item(item)) => item_name(realm.inventory().item(item)?).into(),
        Some(GearSource::ItemSet(set)) => format!("{set} set"),
        _ => effect.definition().display_name().into(),
    })
}
