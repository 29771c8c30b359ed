//! A button for each input, with its cooldown.

use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy_panoply::panoply::{ActivationError, ActorView, Remaining};
use bevy_panoply::prelude::*;

use super::shapes;
use super::theme::{self, column, row, text};
use crate::cast::{Dummy, Hero};
use crate::fight::{INPUTS, UseInput, ability_on};
use crate::look::Look;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (read, draw).chain()).add_observer(click);
}

/// It holds the name of its input.
#[derive(Component)]
pub struct AbilityButton(pub &'static str);

/// All that a button is drawn from.
#[derive(Component, Default, PartialEq)]
struct Face {
    look: Option<Look>,
    is_ready: bool,
    /// The tenths of a second that are left, and how many there were.
    cooldown: Option<(u128, u128)>,
}

pub fn bar() -> impl Bundle {
    let keyed = |(_, input)| {
        let button = (
            AbilityButton(input),
            Face::default(),
            theme::framed(theme::centred(px(56)), 8),
            BackgroundColor(theme::WELL),
            Pickable::default(),
            Hovered::default(),
        );
        let node = Node { align_items: AlignItems::Center, ..column(6) };
        (node, children![button, theme::key_cap(input)])
    };
    let bar = Node { justify_content: JustifyContent::SpaceBetween, ..row(6) };
    (bar, Children::spawn(SpawnIter(INPUTS.into_iter().map(keyed))))
}

fn click(click: On<Pointer<Click>>, buttons: Query<&AbilityButton>, mut commands: Commands) {
    if let Ok(&AbilityButton(input)) = buttons.get(click.entity) {
        commands.trigger(UseInput(input));
    }
}

fn read(
    realm: Res<GameRealm>,
    hero: Single<Entity, With<Hero>>,
    dummy: Single<Entity, With<Dummy>>,
    buttons: Query<(&AbilityButton, &mut Face)>,
) {
    let (Ok(hero), Ok(dummy)) = (realm.actor(*hero), realm.id(*dummy)) else { return };
    for (button, mut face) in buttons {
        let now = ability_on(hero, button.0).map(|spec| {
            let verdict =
                realm.can_activate(hero.id(), Activation::new(spec.ability()).target(dummy));
            let name = hero.catalog().abilities().name(spec.ability());
            Face {
                look: Some(Look::or_plain(spec.definition().fragments().get())),
                is_ready: matches!(verdict, Ok(_) | Err(ActivationError::Cooldown { .. })),
                cooldown: cooldown(hero, name),
            }
        });
        face.set_if_neq(now.unwrap_or_default());
    }
}

/// A cooldown is an effect that grants a tag, and the effect knows its whole duration.
fn cooldown(hero: ActorView, ability: &str) -> Option<(u128, u128)> {
    let tag = hero.catalog().tags().get(format!("Cooldown.{ability}"))?;
    let effect = hero.effects().find(|effect| effect.definition().granted_tags().has(tag))?;
    let tenths = |time| match time {
        Remaining::Finite(time) => Some(time.as_millis().div_ceil(100)),
        Remaining::Infinite => None,
    };
    tenths(effect.remaining()).zip(tenths(effect.duration()))
}

fn draw(buttons: Query<(Entity, &Face), Changed<Face>>, mut commands: Commands) {
    let shade = |height: f32, color| {
        let (bottom, height, border_radius) = (px(0), percent(height), BorderRadius::all(px(7)));
        let node = Node { bottom, height, border_radius, ..theme::cover() };
        (node, BackgroundColor(color))
    };
    let dusk = theme::WELL.with_alpha(0.85);
    for (button, face) in buttons {
        let mut button = commands.entity(button);
        button.despawn_children().insert(BorderColor::all(theme::EDGE));
        let Some(look) = &face.look else { continue };
        button.with_child(shapes::icon(look.shape, look.color, 38));
        if let Some((left, whole)) = face.cooldown {
            let seconds = text(format!("{:.1}", left as f32 / 10.0), 16, theme::TEXT);
            let shadow = TextShadow { offset: Vec2::ONE, color: Color::BLACK };
            button.with_child(shade(100.0, dusk));
            button
                .with_child(shade(100.0 * left as f32 / whole as f32, look.color.with_alpha(0.15)));
            button.with_child((theme::cover(), children![(seconds, shadow)]));
        } else if face.is_ready {
            button.insert(BorderColor::all(theme::WELL.mix(&look.color, 0.7)));
        } else {
            button.with_child(shade(100.0, dusk));
        }
    }
}
