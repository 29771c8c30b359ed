//! The fighters. An actor's entity is its figure, so the gear that hangs on it moves with it.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;

use crate::fight::{self, Challenge, Foe, Hero};
use crate::herald;
use crate::shapes::{self, Look};
use crate::style::{self, text};

const FIGURE_SIZE: i32 = 250;
const LUNGE_SECONDS: f32 = 0.3;
const FLOAT_SECONDS: f32 = 1.2;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (pose, float, offer_fight))
        .add_observer(enter)
        .add_observer(
            |pressed: On<Activated>, gongs: Query<(), With<Gong>>, mut commands: Commands| {
                gongs.get(pressed.entity).into_iter().for_each(|()| commands.trigger(Challenge));
            },
        )
        .add_observer(wear)
        .add_observer(react);
}

#[derive(Component)]
struct Stage;

/// The button that calls for a foe.
#[derive(Component)]
struct Gong;

/// A fighter's name, bars and buffs, which go when it does.
#[derive(Component)]
#[relationship(relationship_target = Nameplate)]
struct NameplateOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = NameplateOf, linked_spawn)]
struct Nameplate(Entity);

#[derive(Component)]
struct Figure {
    /// 1 to the right, -1 to the left.
    facing: f32,
    /// The seconds that are left of a lunge.
    lunge: f32,
    /// From 0, upright, to 1, on the ground.
    fall: f32,
    /// Numbers take turns at a few places, so that quick ones can all be read.
    numbers: u8,
}

impl Figure {
    fn new(facing: f32) -> Self {
        Self { facing, lunge: 0.0, fall: 0.0, numbers: 0 }
    }

    fn standing(self) -> impl Bundle {
        (self.spot(FIGURE_SIZE, 52), self)
    }

    /// A box of some width, centred on where the figure stands.
    fn spot(&self, width: i32, bottom: i32) -> Node {
        Node {
            left: percent(50.0 - 24.0 * self.facing),
            margin: UiRect::left(px(-width / 2)),
            bottom: px(bottom),
            ..style::square(px(width))
        }
    }
}

/// A number that rises and fades. It holds its age in seconds.
#[derive(Component)]
struct Floating(f32);

pub fn stage() -> impl Bundle {
    let stops = |from: Color, to: Color| {
        BackgroundGradient::from(LinearGradient::to_bottom(vec![from.into(), to.into()]))
    };
    let floor = Node {
        left: px(0),
        bottom: px(0),
        height: px(110),
        border_radius: BorderRadius::bottom(px(9)),
        ..style::square(percent(100))
    };
    let shadow = |facing| {
        let border_radius = BorderRadius::MAX;
        let node = Node { height: px(16), border_radius, ..Figure::new(facing).spot(150, 52) };
        (node, BackgroundColor(Color::BLACK.with_alpha(0.4)))
    };
    let arch = |facing| {
        let border_radius = BorderRadius::top(percent(50));
        let node = Node { height: px(270), border_radius, ..Figure::new(facing).spot(190, 110) };
        (node, stops(Color::srgb_u8(0x12, 0x14, 0x22), Color::srgb_u8(0x22, 0x1e, 0x32)))
    };
    let banner = (
        Node { left: percent(50), ..Figure::new(1.0).spot(110, 290) },
        shapes::picture(shapes::BANNER, Color::srgb_u8(0x6e, 0x2b, 0x3a)),
    );
    let gong = (
        Node {
            height: auto(),
            justify_content: JustifyContent::Center,
            ..Figure::new(-1.0).spot(200, 190)
        },
        children![(Gong, Tip::Nothing, style::cap("", 18))],
    );
    (
        Stage,
        style::framed(Node { flex_grow: 1.0, ..default() }, 10),
        stops(Color::srgb_u8(0x13, 0x17, 0x26), Color::srgb_u8(0x3a, 0x30, 0x48)),
        children![
            (floor, stops(Color::srgb_u8(0x26, 0x21, 0x2d), Color::srgb_u8(0x15, 0x14, 0x1d))),
            arch(1.0),
            arch(-1.0),
            banner,
            shadow(1.0),
            shadow(-1.0),
            gong,
            herald::line(),
        ],
    )
}

fn enter(
    added: On<Add, (Hero, Foe)>,
    fighters: Query<(&Name, Has<Hero>)>,
    (stage, realm): (Single<Entity, With<Stage>>, Res<GameRealm>),
    mut commands: Commands,
) -> Result {
    let (fighter, (name, is_hero)) = (added.entity, fighters.get(added.entity)?);
    let actor = realm.actor(fighter)?;
    let look =
        actor.archetype().and_then(|it| actor.catalog().archetypes()[it].fragments().get::<Look>());
    let figure = Figure::new(if is_hero { 1.0 } else { -1.0 });
    let plate = Node {
        top: px(16),
        bottom: auto(),
        height: auto(),
        flex_direction: FlexDirection::Column,
        row_gap: px(5),
        ..figure.spot(240, 0)
    };

    let mut body = commands.entity(fighter);
    body.insert((figure.standing(), ChildOf(*stage)));
    look.into_iter().for_each(|look| _ = body.insert(look.picture()));

    let bar = |color, attribute| (Bar::new(color), AttributeGauge::of_actor(fighter, attribute));
    let parts = children![
        text(name.as_str(), 16, style::TEXT),
        bar(style::HEALTH, "Health"),
        bar(style::STAMINA, "Stamina"),
        BuffIcons::of(fighter).tagged("Effect.Shown"),
    ];
    commands.spawn((NameplateOf(fighter), plate, parts, ChildOf(*stage)));
    Ok(())
}

fn offer_fight(
    (hero, foes): (Single<Entity, With<Hero>>, Query<(), With<Foe>>),
    gong: Single<(&mut Visibility, &Children), With<Gong>>,
    (realm, mut texts): (Res<GameRealm>, Query<&mut Text>),
) -> Result {
    let (mut visibility, label) = gong.into_inner();
    visibility.set_if_neq(if foes.is_empty() { Visibility::Inherited } else { Visibility::Hidden });
    texts
        .get_mut(label[0])?
        .set_if_neq(Text(format!("Fight round {}", fight::round(&realm, *hero))));
    Ok(())
}

/// Draws an item where it is worn or held. Panoply spawns and despawns these entities.
fn wear(added: On<Add, ItemVisual>, visuals: Query<&ItemVisual>, mut commands: Commands) {
    /// The slot, then the centre and the size on the figure. Later ones are in front.
    const ANCHORS: [(&str, [f32; 3]); 7] = [
        ("Slot.Feet", [50.0, 89.0, 28.0]),
        ("Slot.Chest", [50.0, 45.0, 45.0]),
        ("Slot.Waist", [50.0, 62.0, 29.0]),
        ("Slot.Neck", [50.0, 36.0, 15.0]),
        ("Slot.Head", [50.0, 15.0, 30.0]),
        ("Slot.Hand.Shield", [29.0, 57.0, 32.0]),
        ("Slot.Hand.Weapon", [80.0, 39.0, 54.0]),
    ];
    let Ok(visual) = visuals.get(added.entity) else { return };
    let Some(layer) = ANCHORS.iter().position(|&(slot, _)| visual.is_in_slot(slot)) else { return };
    let Some(look) = visual.fragment::<Look>() else { return };
    let [x, y, size] = ANCHORS[layer].1;
    let tilt = if visual.is_in_slot("Slot.Hand.Weapon") { 16.0 } else { 0.0 };
    commands.entity(added.entity).insert((
        Node {
            left: percent(x - size / 2.0),
            top: percent(y - size / 2.0),
            ..style::square(percent(size))
        },
        UiTransform::from_rotation(Rot2::degrees(tilt)),
        ZIndex(layer as i32 + 1),
        look.picture(),
    ));
}

fn react(
    message: On<ActorMessage>,
    realm: Res<GameRealm>,
    stage: Single<Entity, With<Stage>>,
    mut figures: Query<&mut Figure>,
    mut commands: Commands,
) {
    let ActorEvent::DamageReceived { damage, effect, .. } = message.event else { return };
    let is_blow = realm.content().catalog().abilities().effects().id("blow") == Some(effect);
    if let Some(mut attacker) = message.source.and_then(|source| figures.get_mut(source).ok())
        && is_blow
    {
        attacker.lunge = LUNGE_SECONDS;
    }
    let Ok(mut victim) = figures.get_mut(message.entity) else { return };
    victim.numbers = (victim.numbers + 1) % 3;
    let (color, size) = match is_blow {
        _ if victim.facing > 0.0 => (style::BAD, 26),
        true => (style::GOLD, 28),
        false => (style::TEXT, 20),
    };
    let spot = victim.spot(80, FIGURE_SIZE + 40);
    let margin = UiRect::left(px(i32::from(victim.numbers) * 50 - 90));
    commands.spawn((
        Floating(0.0),
        Node { height: auto(), margin, ..spot },
        text(damage.amount.round().to_string(), size, color),
        TextLayout::justify(Justify::Center),
        ChildOf(*stage),
    ));
}

fn pose(time: Res<Time>, figures: Query<(&mut Figure, &ActorTags, &mut UiTransform)>) {
    for (mut figure, tags, mut transform) in figures {
        let falling = if tags.has("State.Fallen") { 3.0 } else { -3.0 };
        figure.fall = (figure.fall + falling * time.delta_secs()).clamp(0.0, 1.0);
        figure.lunge = (figure.lunge - time.delta_secs()).max(0.0);

        let reach = (PI * figure.lunge / LUNGE_SECONDS).sin();
        transform.set_if_neq(UiTransform {
            translation: Val2::px(figure.facing * 70.0 * reach, 80.0 * figure.fall),
            rotation: Rot2::degrees(figure.facing * (12.0 * reach - 86.0 * figure.fall)),
            scale: vec2(figure.facing, 1.0),
        });
    }
}

fn float(
    time: Res<Time>,
    numbers: Query<(Entity, &mut Floating, &mut UiTransform, &mut TextColor)>,
    mut commands: Commands,
) {
    for (entity, mut age, mut transform, mut color) in numbers {
        age.0 += time.delta_secs();
        let progress = age.0 / FLOAT_SECONDS;
        transform.translation = Val2::px(0, -60.0 * progress);
        color.0.set_alpha((1.0 - progress * progress).max(0.0));
        if progress >= 1.0 {
            commands.entity(entity).despawn();
        }
    }
}
