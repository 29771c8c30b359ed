//! Health, shield and stamina, and the effects that are running out.

use bevy::prelude::*;
use bevy_panoply::panoply::Remaining;
use bevy_panoply::prelude::*;

use super::lines::{Line, Lines};
use super::theme::{self, column, text};
use crate::cast::{Dummy, Player};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (fill, list_effects))
        .add_observer(follow_player)
        .add_observer(follow_dummy);
}

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Side {
    Hero,
    Dummy,
}

/// It holds the name of its attribute.
#[derive(Component)]
struct Bar(&'static str);

pub fn nameplate(side: Side) -> impl Bundle {
    let pools = [("Health", theme::HEALTH), ("Shield", theme::SHIELD), ("Stamina", theme::STAMINA)];
    let (name, count) = if side == Side::Hero { ("Hero", 3) } else { ("Training dummy", 1) };
    let bars = pools.into_iter().take(count).map(move |(pool, color)| bar(side, pool, color));
    let effects =
        (side, Lines::default(), Node { padding: UiRect::horizontal(px(8)), ..column(2) });
    (
        Node { width: px(236), ..column(5) },
        Children::spawn((Spawn(text(name, 16, theme::TEXT)), SpawnIter(bars), Spawn(effects))),
    )
}

fn bar(side: Side, attribute: &'static str, color: Color) -> impl Bundle {
    let border_radius = BorderRadius::all(px(5));
    let track = Node {
        height: px(20),
        padding: UiRect::horizontal(px(8)),
        justify_content: JustifyContent::SpaceBetween,
        border_radius,
        ..theme::row(0)
    };
    let fill = Node { left: px(0), width: px(0), border_radius, ..theme::cover() };
    (
        Bar(attribute),
        side,
        track,
        BackgroundColor(theme::BACKDROP.mix(&color, 0.18)),
        children![
            (fill, BackgroundColor(color)),
            text(attribute, 12, theme::TEXT),
            text("", 12, theme::TEXT),
        ],
    )
}

/// These bars follow the player from body to body, so a respawn needs no code here.
fn follow_player(
    player: On<Add, Player>,
    bars: Query<(Entity, &Bar, &Side)>,
    mut commands: Commands,
) {
    for (entity, bar, _) in bars.iter().filter(|(.., side)| **side == Side::Hero) {
        commands.entity(entity).insert(AttributeGauge::of_body(player.entity, bar.0));
    }
}

fn follow_dummy(dummy: On<Add, Dummy>, bars: Query<(Entity, &Bar, &Side)>, mut commands: Commands) {
    for (entity, bar, _) in bars.iter().filter(|(.., side)| **side == Side::Dummy) {
        commands.entity(entity).insert(AttributeGauge::of_actor(dummy.entity, bar.0));
    }
}

fn fill(
    bars: Query<(&AttributeGauge, &Children), Changed<AttributeGauge>>,
    mut nodes: Query<&mut Node>,
    mut texts: Query<&mut Text>,
) -> Result {
    for (gauge, parts) in bars {
        let Some(gauge) = gauge.get() else { continue };
        nodes.get_mut(parts[0])?.width = percent(gauge.fraction() * 100.0);
        let maximum = gauge.max().unwrap_or_default();
        texts.get_mut(parts[2])?.0 = format!("{:.0} / {maximum:.0}", gauge.value());
    }
    Ok(())
}

fn list_effects(
    realm: Res<GameRealm>,
    player: Single<Entity, With<Player>>,
    dummy: Single<Entity, With<Dummy>>,
    lists: Query<(&Side, &mut Lines)>,
) {
    let Some(shown) = realm.content().catalog().abilities().tags().get("Effect.Shown") else {
        return;
    };
    for (side, mut lines) in lists {
        let entity = if *side == Side::Hero { realm.body(*player) } else { Some(*dummy) };
        let Some(actor) = entity.and_then(|entity| realm.actor(entity).ok()) else { continue };
        let effects = actor.effects().filter(|effect| effect.definition().tags().has(shown));
        let listed = effects.filter_map(|effect| {
            let Remaining::Finite(left) = effect.remaining() else { return None };
            let left = format!("{}s", left.as_secs_f32().ceil());
            Some(Line::Pair(effect.definition().display_name().into(), left, theme::GOLD))
        });
        lines.set_if_neq(Lines(listed.collect()));
    }
}
