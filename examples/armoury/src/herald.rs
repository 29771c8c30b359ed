//! One line over the arena, which tells the latest news and then fades.

use bevy::prelude::*;
use bevy_panoply::prelude::*;

use crate::fight::Hero;
use crate::style::{self, text};

const SECONDS: f32 = 4.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, fade).add_observer(proclaim).add_observer(refused).add_observer(died);
    app.add_observer(|rejected: On<PackRejected>, mut commands: Commands| {
        let cause = rejected.error.to_string();
        let cause = cause.lines().next().unwrap_or_default();
        commands.trigger(News(format!("The edit is not used. {cause}"), style::BAD));
    });
}

#[derive(Event)]
pub struct News(pub String, pub Color);

/// It holds the seconds that are left of its news.
#[derive(Component)]
struct Herald(f32);

pub fn line() -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        bottom: px(14),
        left: px(14),
        right: px(14),
        ..default()
    };
    (Herald(0.0), node, text("", 15, style::TEXT), TextLayout::justify(Justify::Center), ZIndex(1))
}

fn proclaim(news: On<News>, herald: Single<(&mut Herald, &mut Text, &mut TextColor)>) {
    let (mut herald, mut text, mut color) = herald.into_inner();
    (herald.0, text.0, color.0) = (SECONDS, news.0.clone(), news.1);
}

fn fade(time: Res<Time>, herald: Single<(&mut Herald, &mut TextColor)>) {
    let (mut herald, mut color) = herald.into_inner();
    if herald.0 > 0.0 {
        herald.0 -= time.delta_secs();
        color.0.set_alpha(herald.0.clamp(0.0, 1.0));
    }
}

fn refused(refused: On<Refused>, mut commands: Commands) {
    let words = match (refused.error.reason(), refused.ability) {
        ("cost", Some(_)) => "You are out of breath.",
        ("cost", None) => "You cannot afford that.",
        ("no_target", _) => "Nobody is there. Call for a foe.",
        ("missing_items", _) => "You lack what that takes.",
        ("no_room", _) => "There is no room for that.",
        // A button or a tooltip shows the rest.
        _ => return,
    };
    commands.trigger(News(words.into(), style::BAD));
}

fn died(died: On<ActorDied>, heroes: Query<(), With<Hero>>, mut commands: Commands) {
    commands.trigger(match heroes.contains(died.entity) {
        true => News("You fall. Find better gear, and try again.".into(), style::BAD),
        false => News("Victory! The spoils are yours.".into(), style::GOLD),
    });
}
