//! What the thing under the pointer is, and what using it would change.

use std::collections::BTreeSet;

use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy_panoply::panoply::{ActorView, ItemView};

use super::abilities::AbilityButton;
use super::drag::Dragged;
use super::lines::{Line, Lines};
use super::slots::look_of;
use super::{log, stats, theme};
use crate::fight::ability_on;
use crate::look::Look;
use crate::moves::{Gear, Move, Slot};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (write, place).chain());
}

#[derive(Component)]
struct Tooltip;

fn spawn(mut commands: Commands) {
    let node = Node {
        display: Display::None,
        position_type: PositionType::Absolute,
        width: px(264),
        padding: UiRect::all(px(12)),
        ..theme::column(4)
    };
    commands.spawn((
        Tooltip,
        Lines::default(),
        theme::framed(node, 8),
        BackgroundColor(theme::BACKDROP),
        BorderColor::all(theme::MUTED.with_alpha(0.6)),
        BoxShadow::new(Color::BLACK.with_alpha(0.7), px(0), px(6), px(0), px(12)),
        GlobalZIndex(1),
    ));
}

fn write(
    gear: Gear,
    dragged: Res<Dragged>,
    slots: Query<(&Slot, &Hovered)>,
    buttons: Query<(&AbilityButton, &Hovered)>,
    mut tooltip: Single<&mut Lines, With<Tooltip>>,
) {
    let hero = gear.realm.body(gear.player()).and_then(|hero| gear.realm.actor(hero).ok());
    let slot = slots.iter().find(|(_, hovered)| hovered.get()).map(|(&slot, _)| slot);
    let button = buttons.iter().find(|(_, hovered)| hovered.get()).map(|(button, _)| button);
    let lines = hero.and_then(|hero| match (slot, dragged.origin()) {
        (Some(to), Some(from)) => {
            Some(of_item(&gear, hero, gear.item_in(from)?, gear.drag(from, to)?))
        }
        (Some(slot), None) => Some(of_item(&gear, hero, gear.item_in(slot)?, gear.quick(slot)?)),
        (None, _) => of_ability(hero, button?),
    });
    tooltip.set_if_neq(Lines(lines.unwrap_or_default()));
}

fn of_ability(hero: ActorView, button: &AbilityButton) -> Option<Vec<Line>> {
    let ability = ability_on(hero, button.0)?.definition();
    let look = Look::or_plain(ability.fragments().get());
    let name = ability.display_name().into();
    Some(vec![Line::Title(name, look.color), Line::Text(look.text, theme::MUTED)])
}

fn of_item(gear: &Gear, hero: ActorView, item: ItemView, gesture: Move) -> Vec<Line> {
    let look = look_of(item);
    let mut lines = vec![
        Line::Title(log::item_name(item).into(), look.rarity.color()),
        Line::Text(format!("{:?}", look.rarity), look.rarity.color().with_alpha(0.7)),
        Line::Text(look.text, theme::MUTED),
        Line::Rule,
        Line::Text(gesture.condition.into(), theme::GOLD),
    ];
    match gear.realm.preview(&gesture.transaction) {
        Ok(preview) => {
            let after = preview.actor(hero.id()).unwrap_or(hero);
            let changes = [stat_changes(hero, after), ability_changes(hero, after)].concat();
            if changes.is_empty() {
                lines.push(Line::Text("Nothing changes.".into(), theme::MUTED));
            }
            lines.extend(changes);
        }
        Err(error) => lines.push(Line::Text(log::refusal(&error), theme::BAD)),
    }
    lines
}

fn stat_changes(before: ActorView, after: ActorView) -> Vec<Line> {
    let change = |stat: stats::Stat| {
        let (old, new) = (before.attribute(stat.attribute)?, after.attribute(stat.attribute)?);
        let (from, to, by) = (theme::number(old), theme::number(new), theme::signed(new - old));
        let color = if new > old { theme::GOOD } else { theme::BAD };
        (new != old).then(|| Line::Pair(stat.label.into(), format!("{from} > {to} ({by})"), color))
    };
    stats::STATS.into_iter().filter_map(change).collect()
}

fn ability_changes(before: ActorView, after: ActorView) -> Vec<Line> {
    let names = |actor: ActorView| -> BTreeSet<String> {
        actor.abilities().map(|spec| spec.definition().display_name().into()).collect()
    };
    let (old, new) = (names(before), names(after));
    let line = |name: &String, word: &str, color| Line::Pair(name.clone(), word.into(), color);
    let gained = new.difference(&old).map(|name| line(name, "gained", theme::GOOD));
    gained.chain(old.difference(&new).map(|name| line(name, "lost", theme::BAD))).collect()
}

/// It opens towards the middle of the window, so it always fits.
fn place(
    tooltip: Single<(&mut Node, &Lines), With<Tooltip>>,
    window: Single<&Window>,
    scale: Res<UiScale>,
) {
    let (mut node, lines) = tooltip.into_inner();
    let mut new = Node { display: Display::None, ..node.clone() };
    if let Some(pointer) = window.cursor_position().filter(|_| !lines.0.is_empty()) {
        let (pointer, size) = (pointer / scale.0, window.size() / scale.0);
        let sides = |at: f32, size: f32| {
            if at < size / 2.0 { (px(at + 28.0), auto()) } else { (auto(), px(size - at + 28.0)) }
        };
        new.display = Display::Flex;
        (new.left, new.right) = sides(pointer.x, size.x);
        (new.top, new.bottom) = sides(pointer.y, size.y);
    }
    node.set_if_neq(new);
}
