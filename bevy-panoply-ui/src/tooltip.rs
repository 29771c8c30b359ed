//! The tooltip: when it is written, and where it stands.

mod writing;

use bevy::prelude::*;
use bevy::ui::auto_directional_navigation::AutoDirectionalNavigation;
use bevy_panoply::Revision;
use bevy_panoply::panoply::{
    AbilityId, AttributeId, ContainerId, EffectHandle, ItemKind, RecipeId,
};
use bevy_panoply::prelude::*;
use writing::{Page, Writer};

use crate::attention::Anchors;
use crate::hand::Holding;
use crate::screen::Screen;
use crate::sketch::{Align, Of, Sketch, Styling};
use crate::{Attention, Part, PartOf, Theme};

/// What a node's tooltip is about. With this a node of the game's own takes part in the widgets' focus,
/// and is [`Activated`](crate::Activated).
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[require(Node, Pickable, AutoDirectionalNavigation)]
#[non_exhaustive]
pub enum Tip {
    /// It has no tooltip.
    Nothing,
    /// These words.
    Text(String),
    /// A pile, with what wearing it would change, beside what it would replace.
    Item(ItemId),
    /// An item in the endless stock of a shop, likewise.
    Ware(ContainerId, ItemKind),
    /// A recipe, for the owner of a container.
    Recipe(ContainerId, RecipeId),
    /// How an actor's attribute comes to its value.
    Attribute(Entity, AttributeId),
    /// An effect on an actor.
    Effect(Entity, EffectHandle),
    /// An ability of an actor.
    Ability(Entity, AbilityId),
}

impl Tip {
    /// The actor that it is about.
    fn subject(&self, screen: &Screen) -> Option<Entity> {
        match *self {
            Self::Nothing | Self::Text(_) => None,
            Self::Item(item) => screen.owner(screen.realm.inventory().item(item)?.container().id()),
            Self::Ware(container, _) | Self::Recipe(container, _) => screen.owner(container),
            Self::Attribute(actor, _) | Self::Effect(actor, _) | Self::Ability(actor, _) => {
                Some(actor)
            }
        }
    }
}

/// The space between a tooltip and what it is about.
const MARGIN: f32 = 10.0;

/// Holds the pages side by side.
#[derive(Component)]
#[require(Node, Pickable::IGNORE, GlobalZIndex(i32::MAX - 1))]
pub(crate) struct Tooltip(Vec<Page>);

pub(crate) fn sketch(
    (screen, holding, attention): (Screen, Holding, Res<Attention>),
    (tips, tooltip): (Query<&Tip>, Option<Single<(Entity, &Tooltip)>>),
    (theme, styling): (Res<Theme>, Res<Styling>),
    mut written_for: Local<Option<(Tip, [Option<Revision>; 2])>>,
    mut commands: Commands,
) {
    let tip = attention.entity().filter(|&it| screen.is_shown(it)).and_then(|it| tips.get(it).ok());
    let now = tip.map(|tip| {
        let actors = [tip.subject(&screen), screen.viewer()];
        (tip.clone(), actors.map(|actor| actor.map(|it| screen.realm.revision(it))))
    });
    if *written_for == now && !holding.has_moved() && !styling.is_changed() {
        return;
    }
    *written_for = now;

    let writer = Writer { screen: &screen, theme: &theme };
    let pages = match tip {
        Some(tip) if holding.is_empty() => writer.about(tip),
        _ => holding.meaning(&screen).and_then(|it| writer.about_drop(&it)).into_iter().collect(),
    };
    if tooltip.as_ref().is_some_and(|it| it.1.0 == pages && !styling.is_changed()) {
        return;
    }
    // Where it goes depends on its size, so it is laid out once before it is seen.
    let mut root = match tooltip {
        Some(old) if pages.is_empty() => return commands.entity(old.0).despawn(),
        Some(old) => commands.entity(old.0),
        None if pages.is_empty() => return,
        None => commands.spawn(Visibility::Hidden),
    };
    root.despawn_children().with_children(|root| {
        pages.iter().for_each(|page| _ = root.spawn(panel(page, &theme)));
    });
    root.insert(Tooltip(pages));
}

fn panel(page: &Page, theme: &Theme) -> impl Bundle {
    let mut sketch = Sketch::new(Node { flex_direction: FlexDirection::Column, ..default() });
    for (number, line) in page.lines.iter().enumerate() {
        let margin = UiRect::top(px(if line.opens_paragraph && number > 0 { 8 } else { 0 }));
        let node = Node { margin, max_width: px(theme.line_width), ..default() };
        sketch.write((Of::Line(number), Part::Name), (node, Align::Left), &line.text, line.color);
    }
    let (border, border_radius) = (UiRect::all(px(1)), BorderRadius::all(px(theme.radius)));
    let node = Node { padding: UiRect::axes(px(6), px(8)), border, border_radius, ..default() };
    let edge = page.lines.first().map_or(theme.edge, |title| theme.edge.mix(&title.color, 0.4));
    (sketch, node, BackgroundColor(theme.panel), BorderColor::all(edge), Pickable::IGNORE)
}

type Placed = (Entity, &'static mut Node, &'static mut Visibility, Option<&'static UiTargetCamera>);

/// It stands beside the widget, so that it hides none of its slots, and stays on the screen.
pub(crate) fn place(
    tooltip: Single<Placed, With<Tooltip>>,
    (attention, anchors, parts): (Res<Attention>, Anchors, Query<&PartOf>),
    mut commands: Commands,
) {
    let (entity, mut node, mut visibility, camera) = tooltip.into_inner();
    let Some(handle) = attention.entity() else { return };
    let (Some(anchor), Some(own)) = (anchors.of(handle), anchors.of(entity)) else { return };
    let widget =
        parts.get(handle).ok().and_then(|it| anchors.of(it.0)).map_or(anchor.rect, |it| it.rect);
    let (size, screen) = (own.rect.size(), anchor.screen);

    let has_room = |beside: Rect| beside.min.x.max(screen.x - beside.max.x) >= size.x + MARGIN;
    let beside = if has_room(widget) { widget } else { anchor.rect };
    let (left, flex_direction) = match beside.min.x > screen.x - beside.max.x {
        true => (beside.min.x - MARGIN - size.x, FlexDirection::RowReverse),
        false => (beside.max.x + MARGIN, FlexDirection::Row),
    };
    let corner = vec2(left, anchor.rect.min.y).min(screen - size - MARGIN).max(Vec2::ZERO).round();
    node.set_if_neq(Node {
        position_type: PositionType::Absolute,
        left: px(corner.x),
        top: px(corner.y),
        flex_direction,
        align_items: AlignItems::Start,
        column_gap: px(6),
        ..default()
    });
    visibility.set_if_neq(if size == Vec2::ZERO {
        Visibility::Hidden
    } else {
        Visibility::Inherited
    });
    if let Some(wanted) = anchor.camera.filter(|wanted| Some(wanted) != camera) {
        commands.entity(entity).insert(wanted);
    }
}
