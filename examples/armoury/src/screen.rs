//! The panels around the arena. They are built anew for each hero, since a load brings another entity.

use std::time::Duration;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;

use crate::fight::{Challenge, Hero, Smith};
use crate::style::{self, column, panel, row, text, title};
use crate::{arena, shapes};

/// The layout is made for this size, and scaled to fit the window.
pub const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 800.0);

const CELL: f32 = 38.0;

pub fn plugin(app: &mut App) {
    let challenge = (|mut commands: Commands| commands.trigger(Challenge))
        .run_if(input_just_pressed(KeyCode::Space));
    app.insert_resource(ClearColor(style::BACKDROP))
        .insert_resource(Tab::Shop)
        .add_systems(Startup, lay_out)
        .add_systems(Update, (fit_window, challenge, fill_counter))
        .add_observer(furnish)
        .add_observer(|chosen: On<Activated>, tabs: Query<&TabButton>, mut tab: ResMut<Tab>| {
            tabs.get(chosen.entity).into_iter().for_each(|button| *tab = button.0);
        })
        .add_observer(show_spoils);
}

/// What a foe has left, and when.
#[derive(Component)]
struct Spoils(Duration);

/// A part of the screen that shows the hero.
#[derive(Component, Clone, Copy)]
enum Pane {
    Doll,
    Stats,
    Belt,
    Abilities,
    Bag,
}

/// What is on the counter, below the bag.
#[derive(Resource, Clone, Copy, PartialEq)]
enum Tab {
    Spoils,
    Shop,
    Forge,
}

#[derive(Component)]
struct TabButton(Tab);

#[derive(Component)]
struct Counter;

fn lay_out(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
    let pane = |name, pane, node, grow| (panel(grow), children![title(name), (pane, node)]);
    let tab = |name, tab| (TabButton(tab), Tip::Nothing, style::cap(name, 14));
    let tabs =
        children![tab("Spoils", Tab::Spoils), tab("Shop", Tab::Shop), tab("Forge", Tab::Forge)];
    let side = |width| Node { width: px(width), flex_shrink: 0.0, ..column(12) };

    let left = children![
        pane("EQUIPMENT", Pane::Doll, row(0), 0.0),
        pane("HERO", Pane::Stats, column(4), 1.0)
    ];
    let actions = children![
        pane("ABILITIES", Pane::Abilities, row(6), 1.0),
        pane("BELT", Pane::Belt, row(0), 1.0)
    ];
    let middle = children![arena::stage(), (row(12), actions)];
    let counter = (panel(1.0), children![(row(6), tabs), (Counter, column(10))]);
    let right = children![pane("BAG", Pane::Bag, row(0), 0.0), counter];
    let motto = text("Win, loot, dress, and go again.", 13, style::MUTED);
    commands.spawn((
        Node {
            width: percent(100),
            height: percent(100),
            padding: UiRect::axes(px(16), px(12)),
            ..column(12)
        },
        children![
            (row(16), children![text("ARMOURY", 24, style::GOLD), motto]),
            (
                Node { flex_grow: 1.0, min_height: px(0), column_gap: px(12), ..default() },
                children![
                    (side(280), left),
                    (Node { flex_grow: 1.0, ..column(12) }, middle),
                    (side(362), right)
                ],
            ),
            key_hints(),
        ],
    ));
}

fn furnish(added: On<Add, Hero>, panes: Query<(Entity, &Pane)>, mut commands: Commands) {
    let hero = added.entity;
    let stat = move |name| (StatLine, AttributeGauge::of_actor(hero, name));
    let button =
        move |(input, key, pad)| AbilityButton::for_input(hero, input).key(key).gamepad(pad);
    for (entity, pane) in panes {
        let mut entity = commands.entity(entity);
        entity.despawn_children();
        match pane {
            Pane::Doll => entity.with_child(silhouette()).with_child(paper_doll(hero)),
            Pane::Belt => entity.with_child(ContainerWidget::new(hero, "belt")),
            Pane::Bag => entity.with_child(ContainerWidget::new(hero, "bag").slot_size(CELL)),
            Pane::Stats => {
                let stats =
                    ["Strength", "Attack", "Armor", "Crit", "MaxHealth", "MaxStamina", "Victories"];
                entity.insert(Children::spawn(stats.map(stat).to_vec()))
            }
            Pane::Abilities => {
                let inputs = [
                    ("Strike", KeyCode::KeyQ, GamepadButton::South),
                    ("Weapon", KeyCode::KeyW, GamepadButton::West),
                    ("Guard", KeyCode::KeyE, GamepadButton::East),
                    ("Drink", KeyCode::KeyR, GamepadButton::North),
                ];
                entity.insert(Children::spawn(inputs.map(button).to_vec()))
            }
        };
    }
}

fn paper_doll(hero: Entity) -> ContainerWidget {
    ContainerWidget::new(hero, "worn")
        .slot_size(58.0)
        .place("Slot.Head", 0.0, 0.0)
        .place("Slot.Chest", 0.0, 1.1)
        .place("Slot.Feet", 0.0, 2.2)
        .place("Slot.Neck", 3.1, 0.0)
        .place("Slot.Waist", 3.1, 1.1)
        .place("Slot.Ring", 3.1, 2.2)
        .place("Slot.Hand.Weapon", 1.0, 3.4)
        .place("Slot.Hand.Shield", 2.1, 3.4)
}

fn silhouette() -> impl Bundle {
    (
        Node { left: px(28), top: px(4), ..style::square(px(195)) },
        shapes::picture(shapes::PERSON, style::EDGE),
    )
}

fn show_spoils(spawned: On<ActorSpawned>, realm: Res<GameRealm>, mut commands: Commands) {
    if realm.ground(spawned.actor).is_some() {
        commands.entity(spawned.entity).insert(Spoils(realm.system().elapsed()));
        commands.insert_resource(Tab::Spoils);
    }
}

/// The spoils that are shown are the latest of which something is left.
fn fill_counter(
    (tab, spoils): (Res<Tab>, Query<(Entity, &Spoils)>),
    (hero, smith): (Single<Entity, With<Hero>>, Single<Entity, With<Smith>>),
    (counter, buttons): (Single<Entity, With<Counter>>, Query<(&TabButton, &mut BorderColor)>),
    mut shown: Local<Option<(Tab, Entity, Option<Entity>)>>,
    mut commands: Commands,
) {
    let spoils =
        spoils.iter().max_by_key(|it| it.1.0).map(|it| it.0).filter(|_| *tab == Tab::Spoils);
    if shown.replace((*tab, *hero, spoils)) == Some((*tab, *hero, spoils)) {
        return;
    }
    for (button, mut border) in buttons {
        border.set_all(if button.0 == *tab { style::GOLD } else { style::EDGE });
    }
    let mut counter = commands.entity(*counter);
    counter.despawn_children();
    let (counter, advice) = match (*tab, spoils) {
        (Tab::Spoils, None) => (&mut counter, "Win a fight, and what falls lies here."),
        (Tab::Spoils, Some(spoils)) => (
            counter.with_child(ContainerWidget::new(spoils, "spoils").slot_size(CELL)),
            "Right click to take.",
        ),
        (Tab::Shop, _) => {
            let stall = ContainerWidget::new(*smith, "stall").columns(6).slot_size(52.0);
            (counter.with_child(stall), "Right click to buy. Drop here to sell.")
        }
        (Tab::Forge, _) => {
            (counter.with_child(RecipeBook::new(*hero, "bag").slot_size(42.0)), "Click to craft.")
        }
    };
    counter.with_child(text(advice, 12, style::MUTED));
}

fn key_hints() -> impl Bundle {
    let hints = [
        ("Space", "fight"),
        ("Right click", "wear"),
        ("Drag", "move"),
        ("R", "turn"),
        ("Shift", "split"),
        ("Tab", "keys only"),
        ("F5", "save"),
        ("F9", "load"),
        ("F12", "inspect"),
    ];
    let hint = |(key, does)| (row(7), children![style::cap(key, 12), text(does, 12, style::MUTED)]);
    (
        Node { justify_content: JustifyContent::Center, ..row(20) },
        Children::spawn(SpawnIter(hints.into_iter().map(hint))),
    )
}

fn fit_window(window: Single<&Window, Changed<Window>>, mut scale: ResMut<UiScale>) {
    let fit = (window.size() / DESIGN_SIZE).min_element().max(0.1);
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq(fit);
}
