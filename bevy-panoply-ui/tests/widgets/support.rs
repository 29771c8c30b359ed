//! An app with Bevy's own layout and picking, and a player to use it.

use std::time::Duration;

use bevy::camera::{CameraPlugin, NormalizedRenderTarget, RenderTargetInfo};
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::{ButtonState, InputPlugin};
use bevy::input_focus::InputFocusPlugin;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::prelude::*;
use bevy::text::TextPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::ui::UiPlugin;
use bevy::window::{PrimaryWindow, WindowRef};
use bevy_panoply::panoply::{AbilityRun, Behavior, Cell, ContainerId, ItemView};
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;
use bevy_panoply_ui::{Attention, Part, PartOf, Slot, Spot};

/// Runs until its input is let go.
struct Hold;

impl Behavior for Hold {
    fn activate(&self, run: &mut AbilityRun<'_>) {
        run.wait_for_release();
    }

    fn resume(&self, run: &mut AbilityRun<'_>) {
        run.end();
    }
}

/// A place of a container, by its name.
pub(crate) type At = (&'static str, Spot);

pub(crate) const HEAD: At = ("worn", Spot::Numbered(0));
pub(crate) const MAIN: At = ("worn", Spot::Numbered(1));
pub(crate) const OFF: At = ("worn", Spot::Numbered(2));

pub(crate) fn bag(column: u16, row: u16) -> At {
    ("bag", Spot::Cell(column, row))
}

pub(crate) fn pouch(slot: usize) -> At {
    ("pouch", Spot::Numbered(slot))
}

#[derive(Resource, Default)]
struct Refusals(Vec<String>);

pub(crate) struct Player {
    pub(crate) app: App,
    pub(crate) hero: Entity,
    pub(crate) smith: Entity,
    root: Entity,
    pointer: Vec2,
    gamepad: Entity,
}

impl Player {
    /// With a hero, whose doll, bag, pouch and belt are on screen from left to right.
    pub(crate) fn new() -> Self {
        let mut player = Self::alone();
        let [hero, smith] = ["hero", "smith"].map(|it| player.world().spawn(Actor::new(it)).id());
        player.take_seat(hero, smith);
        player
    }

    /// With no actor. Time stands still unless it is told to pass.
    pub(crate) fn alone() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, InputPlugin, InputFocusPlugin))
            .add_plugins((WindowPlugin::default(), AssetPlugin::default(), ImagePlugin::default()))
            .add_plugins((bevy::mesh::MeshPlugin, CameraPlugin, bevy::image::TextureAtlasPlugin))
            .add_plugins((TextPlugin, UiPlugin, DefaultPickingPlugins))
            .add_plugins((PanoplyPlugin::default().in_schedule(PreUpdate), PanoplyUiPlugin))
            .configure_content(|it| {
                it.behavior("hold", Hold).toml("pack.toml", include_str!("pack.toml"))
            })
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
            .init_resource::<Refusals>()
            .add_observer(|it: On<Refused>, mut all: ResMut<Refusals>| {
                all.0.push(it.error.reason().into())
            });
        app.finish();

        let (world, mut camera) = (app.world_mut(), Camera::default());
        world.resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        camera.computed.target_info =
            Some(RenderTargetInfo { physical_size: uvec2(1600, 900), scale_factor: 1.0 });
        world.spawn((Camera2d, camera));
        let node = Node {
            column_gap: px(20),
            padding: px(20).all(),
            align_items: AlignItems::Start,
            ..default()
        };
        let (root, gamepad) = (world.spawn(node).id(), world.spawn_empty().id());
        let connection =
            GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
        world.write_message(GamepadConnectionEvent::new(gamepad, connection));

        let (hero, smith) = (Entity::PLACEHOLDER, Entity::PLACEHOLDER);
        let mut player = Self { app, hero, smith, root, pointer: Vec2::ZERO, gamepad };
        player.settle();
        player
    }

    pub(crate) fn take_seat(&mut self, hero: Entity, smith: Entity) {
        (self.hero, self.smith) = (hero, smith);
        self.world().entity_mut(hero).insert((Viewer, Aim(vec![smith])));
        ["worn", "bag", "pouch", "belt"]
            .into_iter()
            .for_each(|it| _ = self.show(ContainerWidget::new(hero, it)));
    }

    pub(crate) fn show(&mut self, widget: impl Bundle) -> Entity {
        let root = self.root;
        let widget = self.world().spawn((widget, ChildOf(root))).id();
        self.settle();
        widget
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn realm(&self) -> &GameRealm {
        self.app.world().resource()
    }

    pub(crate) fn settle(&mut self) {
        (0..3).for_each(|_| self.app.update());
    }

    pub(crate) fn wait(&mut self, seconds: f64) {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)))
            .update();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        self.settle();
    }

    pub(crate) fn refusals(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world().resource_mut::<Refusals>().0)
    }

    pub(crate) fn container(&self, name: &str) -> ContainerId {
        let realm = self.realm();
        realm.container(self.hero, name).or_else(|_| realm.container(self.smith, name)).unwrap()
    }

    pub(crate) fn give(&mut self, (name, spot): At, item: &str, units: u64) -> ItemId {
        let place = match spot {
            Spot::Cell(column, row) => self.container(name).slot(Cell::new(column, row)),
            Spot::Numbered(slot) => self.container(name).slot(slot),
            _ => self.container(name).into(),
        };
        let item =
            self.world().resource_mut::<GameRealm>().authority().unwrap().give(place, item, units);
        self.settle();
        item.unwrap()
    }

    pub(crate) fn apply(&mut self, effect: &str) {
        let hero = self.hero;
        self.world().resource_mut::<GameRealm>().actor_mut(hero).unwrap().apply(effect).unwrap();
        self.settle();
    }

    /// Each pile of a container, as `sword@0,2@90` or `coin*5@3`.
    pub(crate) fn piles(&self, name: &str) -> Vec<String> {
        let inventory = self.realm().inventory();
        let tell = |pile: ItemView<'_>| {
            let units =
                if pile.units() == 1 { String::new() } else { format!("*{}", pile.units()) };
            let place =
                pile.cell().map_or_else(|| pile.slot().to_string(), |cell| cell.to_string());
            format!("{}{units}@{place}", inventory.catalog().items().name(pile.kind()))
        };
        inventory.container(self.container(name)).unwrap().items().map(tell).collect()
    }

    pub(crate) fn handle(&mut self, (name, spot): At) -> Entity {
        let (container, world) = (self.container(name), self.world());
        let mut slots = world.query::<(Entity, &Slot)>();
        slots
            .iter(world)
            .find(|it| (it.1.container, it.1.spot) == (container, spot))
            .expect("no such slot")
            .0
    }

    /// The nodes of a widget that are one kind of part, from left to right.
    pub(crate) fn parts(&mut self, widget: Entity, part: Part) -> Vec<Entity> {
        let world = self.world();
        let mut nodes = world.query::<(Entity, &Part, &PartOf, &UiGlobalTransform)>();
        let mut parts =
            Vec::from_iter(nodes.iter(world).filter(|it| (*it.1, it.2.0) == (part, widget)));
        parts.sort_by_key(|it| it.3.translation.as_ivec2().to_array());
        parts.into_iter().map(|it| it.0).collect()
    }

    pub(crate) fn rect(&self, node: Entity) -> Rect {
        let node = self.app.world().entity(node);
        let (centre, size) = (
            node.get::<UiGlobalTransform>().unwrap().translation,
            node.get::<ComputedNode>().unwrap().size(),
        );
        Rect::from_center_size(centre, size)
    }

    /// All the text in a node, in order.
    pub(crate) fn text_in(&self, node: Entity) -> Vec<String> {
        let world = self.app.world();
        let inner =
            world.get::<Children>(node).into_iter().flatten().flat_map(|&it| self.text_in(it));
        world.get::<Text>(node).map(|it| it.0.clone()).into_iter().chain(inner).collect()
    }

    pub(crate) fn text_of(&mut self, widget: Entity, part: Part) -> Vec<String> {
        self.parts(widget, part).into_iter().flat_map(|it| self.text_in(it)).collect()
    }

    /// What floats above all else: the picture of what is carried, and then the tooltip.
    pub(crate) fn overlays(&mut self) -> Vec<Entity> {
        let world = self.world();
        let mut overlays = Vec::from_iter(
            world.query::<(&GlobalZIndex, Entity)>().iter(world).map(|it| (it.0.0, it.1)),
        );
        overlays.sort();
        overlays.into_iter().map(|it| it.1).collect()
    }

    pub(crate) fn floating_text(&mut self) -> Vec<String> {
        self.overlays().into_iter().flat_map(|it| self.text_in(it)).collect()
    }

    /// The places whose edges have the colour of a gain, and those of a refusal.
    pub(crate) fn lit(&mut self, name: &str) -> [Vec<Spot>; 2] {
        let (container, theme, world) = (self.container(name), Theme::default(), self.world());
        let mut slots = world.query::<(&Slot, &BorderColor, &UiGlobalTransform)>();
        let mut slots = Vec::from_iter(slots.iter(world).filter(|it| it.0.container == container));
        slots.sort_by_key(|it| it.2.translation.as_ivec2().yx().to_array());
        [theme.good, theme.bad]
            .map(|color| slots.iter().filter(|it| it.1.top == color).map(|it| it.0.spot).collect())
    }

    pub(crate) fn attended(&self) -> Option<Entity> {
        self.app.world().resource::<Attention>().entity()
    }

    pub(crate) fn pointer(&mut self, action: PointerAction) {
        let (position, world) = (self.pointer, self.world());
        let window = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).ok();
        let target = NormalizedRenderTarget::Window(WindowRef::Primary.normalize(window).unwrap());
        world.write_message(PointerInput::new(
            PointerId::Mouse,
            Location { target, position },
            action,
        ));
        self.settle();
    }

    pub(crate) fn move_to(&mut self, position: Vec2) {
        let delta = position - std::mem::replace(&mut self.pointer, position);
        self.pointer(PointerAction::Move { delta });
    }

    pub(crate) fn point_at(&mut self, at: At) {
        let handle = self.handle(at);
        self.move_to(self.rect(handle).center());
    }

    pub(crate) fn click(&mut self, button: PointerButton) {
        self.pointer(PointerAction::Press(button));
        self.pointer(PointerAction::Release(button));
    }

    pub(crate) fn right_click(&mut self, at: At) {
        self.point_at(at);
        self.click(PointerButton::Secondary);
    }

    pub(crate) fn lift(&mut self, from: At) {
        self.point_at(from);
        self.pointer(PointerAction::Press(PointerButton::Primary));
        self.move_to(self.pointer + 2.0);
    }

    pub(crate) fn let_go(&mut self) {
        self.pointer(PointerAction::Release(PointerButton::Primary));
    }

    pub(crate) fn drop_on(&mut self, to: At) {
        self.point_at(to);
        self.let_go();
    }

    pub(crate) fn drag(&mut self, from: At, to: At) {
        self.lift(from);
        self.drop_on(to);
    }

    pub(crate) fn set_key(&mut self, key_code: KeyCode, state: ButtonState) {
        let (logical_key, window) = (Key::Dead(None), Entity::PLACEHOLDER);
        self.world().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        });
        self.settle();
    }

    pub(crate) fn keys(&mut self, keys: impl IntoIterator<Item = KeyCode>) {
        for key in keys {
            self.set_key(key, ButtonState::Pressed);
            self.set_key(key, ButtonState::Released);
        }
    }

    pub(crate) fn buttons(&mut self, buttons: impl IntoIterator<Item = GamepadButton>) {
        for (button, value) in buttons.into_iter().flat_map(|it| [(it, 1.0), (it, 0.0)]) {
            let event = RawGamepadButtonChangedEvent::new(self.gamepad, button, value);
            self.world().write_message(RawGamepadEvent::Button(event));
            self.settle();
        }
    }

    pub(crate) fn push_stick(&mut self, right: f32) {
        let event = RawGamepadAxisChangedEvent::new(self.gamepad, GamepadAxis::LeftStickX, right);
        self.world().write_message(RawGamepadEvent::Axis(event));
        self.settle();
    }
}
