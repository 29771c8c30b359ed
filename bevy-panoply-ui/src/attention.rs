//! What the player points at or has focused, whichever moved last.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::input_focus::{FocusCause, InputFocus};
use bevy::math::CompassOctant;
use bevy::picking::hover::HoverMap;
use bevy::prelude::*;
use bevy::ui::auto_directional_navigation::AutoDirectionalNavigator;

use crate::hand::Hand;
use crate::screen::Screen;
use crate::sketch::Painted;
use crate::{Action, PartOf, Slot, Theme, Tip};

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(navigate).add_observer(next_widget).add_observer(click);
}

/// Which node the player is looking at.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Clone, Default)]
pub struct Attention {
    entity: Option<Entity>,
    is_engaged: bool,
}

impl Attention {
    /// The node with a [`Tip`] that is under the pointer or has the focus, whichever moved last.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }

    /// Whether a widget has the focus, or something is carried. The widgets then use their
    /// [controls](crate::Controls), so a game that steers by the same ones should not.
    pub fn is_engaged(&self) -> bool {
        self.is_engaged
    }
}

/// A node with a [`Tip`], other than a slot, has been clicked, or pressed by key or gamepad.
#[derive(EntityEvent, Reflect, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Activated {
    /// The node.
    pub entity: Entity,
}

#[derive(SystemParam)]
pub(crate) struct Focus<'w, 's> {
    focus: Res<'w, InputFocus>,
    others: Query<'w, 's, &'static InheritedVisibility, (With<Node>, Without<Tip>)>,
}

impl Focus<'_, '_> {
    /// Whether something else has the keys, such as a field of text.
    pub(crate) fn is_elsewhere(&self) -> bool {
        self.focus.get().is_some_and(|it| self.others.get(it).is_ok_and(|shown| shown.get()))
    }
}

/// The last that was seen of the pointer and the focus.
#[derive(Default)]
pub(crate) struct Seen {
    hovered: Option<Entity>,
    /// The focused node, its widget, and where it was.
    focused: Option<(Entity, Option<Entity>, Vec2)>,
}

pub(crate) fn follow(
    (hovers, parents): (Res<HoverMap>, Query<&ChildOf>),
    (screen, hand): (Screen, Res<Hand>),
    handles: Query<(Entity, Option<&PartOf>, &UiGlobalTransform), With<Tip>>,
    (mut focus, mut attention): (ResMut<InputFocus>, ResMut<Attention>),
    mut seen: Local<Seen>,
) {
    // A line of a list goes when its pile does. The focus then stays in the widget.
    if let Some((gone, Some(widget), was_at)) = seen.focused.filter(|it| !handles.contains(it.0))
        && focus.get().is_none_or(|it| it == gone)
    {
        let siblings = handles.iter().filter(|it| it.1 == Some(&PartOf(widget)));
        let distance = |it: &(_, _, &UiGlobalTransform)| it.2.translation.distance(was_at) as u32;
        siblings
            .min_by_key(distance)
            .into_iter()
            .for_each(|it| focus.set(it.0, FocusCause::Navigated));
    }

    let under = hovers.values().flat_map(|hits| hits.keys().copied());
    let hovered = under
        .flat_map(|it| [it].into_iter().chain(parents.iter_ancestors(it)))
        .find(|&it| handles.contains(it));
    let focused = focus.get().filter(|&it| screen.is_shown(it)).and_then(|it| handles.get(it).ok());
    let focused =
        focused.map(|(entity, widget, at)| (entity, widget.map(|it| it.0), at.translation));
    let before = std::mem::replace(&mut *seen, Seen { hovered, focused });

    let focused = focused.map(|it| it.0);
    let entity = if focused != before.focused.map(|it| it.0) {
        focused.or(hovered)
    } else if hovered != before.hovered {
        hovered.or(focused.filter(|_| !hand.is_dragging()))
    } else {
        attention.entity
    };
    attention.set_if_neq(Attention { entity, is_engaged: focused.is_some() || hand.0.is_some() });
}

fn navigate(
    action: On<Action>,
    mut navigator: AutoDirectionalNavigator,
    (hand, handles): (Res<Hand>, Query<(), With<Tip>>),
    mut attention: ResMut<Attention>,
) {
    let direction = match *action {
        Action::Up => CompassOctant::North,
        Action::Down => CompassOctant::South,
        Action::Left => CompassOctant::West,
        Action::Right => CompassOctant::East,
        _ => return,
    };
    if !hand.is_dragging() {
        // At an edge it stays where it is.
        let reached = navigator.navigate(direction).ok().or(navigator.input_focus());
        attention.entity = reached.filter(|&it| handles.contains(it));
    }
}

/// Widgets take turns from left to right, and each is entered at its top left. Buttons and lines that
/// have one parent take one turn, and none while something is carried.
fn next_widget(
    action: On<Action>,
    (handles, parents): (Query<(Entity, Option<&PartOf>, Has<Slot>), With<Tip>>, Query<&ChildOf>),
    (screen, anchors, hand): (Screen, Anchors, Res<Hand>),
    (mut focus, mut attention): (ResMut<InputFocus>, ResMut<Attention>),
) {
    if *action != Action::NextWidget || hand.is_dragging() {
        return;
    }
    let widget_of =
        |(handle, widget, _): (Entity, Option<&PartOf>, bool)| widget.map_or(handle, |it| it.0);
    let group_of = |handle| match (widget_of(handle), handle.2) {
        (widget, false) => parents.get(widget).map_or(widget, ChildOf::parent),
        (widget, true) => widget,
    };
    let corner = |node| anchors.of(node).map(|it| it.rect.min.as_ivec2()).unwrap_or_default();

    let mut entries = Vec::from_iter(
        handles.iter().filter(|it| screen.is_shown(it.0) && (it.2 || hand.0.is_none())),
    );
    entries
        .sort_by_cached_key(|&it| (corner(widget_of(it)).to_array(), corner(it.0).yx().to_array()));
    let mut entered = EntityHashSet::new();
    entries.retain(|&it| entered.insert(group_of(it)));

    let present = focus.get().and_then(|it| handles.get(it).ok()).map(group_of);
    let next = entries.iter().position(|&it| Some(group_of(it)) == present).map_or(0, |at| at + 1);
    if let Some(&(handle, ..)) = entries.get(next).or(entries.first()) {
        focus.set(handle, FocusCause::Navigated);
        *attention = Attention { entity: Some(handle), is_engaged: true };
    }
}

pub(crate) fn leave(mut focus: ResMut<InputFocus>, handles: Query<(), With<Tip>>) {
    if focus.get().is_some_and(|it| handles.contains(it)) {
        focus.clear();
    }
}

fn click(
    click: On<Pointer<Click>>,
    buttons: Query<(), (With<Tip>, Without<Slot>)>,
    mut commands: Commands,
) {
    if click.button == PointerButton::Primary && buttons.contains(click.entity) {
        commands.trigger(Activated { entity: click.entity });
    }
}

/// The pointer marks all of a pile. The focus marks its cell too, since that is where it moves on from.
pub(crate) fn outline(
    (attention, focus, theme): (Res<Attention>, Res<InputFocus>, Res<Theme>),
    (handles, widgets, hand): (Query<(&Tip, &PartOf), With<Slot>>, Query<&Painted>, Res<Hand>),
    mut outlined: Local<Vec<Entity>>,
    mut commands: Commands,
) {
    let mut now = match attention.entity.and_then(|it| handles.get(it).ok()) {
        Some((&Tip::Item(pile), widget)) if hand.0.is_none() => {
            widgets.get(widget.0).into_iter().flat_map(|it| it.tiles(pile)).collect()
        }
        _ => Vec::new(),
    };
    let is_needed = |&it: &Entity| focus.get() == Some(it) || now.is_empty() && !hand.is_dragging();
    now.extend(attention.entity.filter(is_needed));
    if *outlined != now {
        for node in std::mem::replace(&mut *outlined, now) {
            commands.get_entity(node).into_iter().for_each(|mut it| _ = it.try_remove::<Outline>());
        }
        let outline = Outline::new(px(2), px(-1), theme.accent);
        for &node in &*outlined {
            commands.get_entity(node).into_iter().for_each(|mut it| _ = it.try_insert(outline));
        }
    }
}

/// Where a node is, in the pixels that a `Node` is written in.
pub(crate) struct Anchor {
    pub(crate) rect: Rect,
    /// The size of all that it is drawn on.
    pub(crate) screen: Vec2,
    pub(crate) camera: Option<UiTargetCamera>,
}

type Geometry = (
    &'static ComputedNode,
    &'static UiGlobalTransform,
    &'static ComputedUiRenderTargetInfo,
    &'static ComputedUiTargetCamera,
);

#[derive(SystemParam)]
pub(crate) struct Anchors<'w, 's> {
    nodes: Query<'w, 's, Geometry>,
    scale: Res<'w, UiScale>,
}

impl Anchors<'_, '_> {
    pub(crate) fn of(&self, entity: Entity) -> Option<Anchor> {
        let (node, transform, target, camera) = self.nodes.get(entity).ok()?;
        let scale = node.inverse_scale_factor();
        Some(Anchor {
            rect: Rect::from_center_size(transform.translation * scale, node.size() * scale),
            screen: target.physical_size().as_vec2() * scale,
            camera: camera.get().map(UiTargetCamera),
        })
    }

    pub(crate) fn scale(&self) -> f32 {
        self.scale.0
    }
}
