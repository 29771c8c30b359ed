//! A button that starts an ability.

pub(crate) mod pressing;

use bevy::prelude::*;
use bevy_panoply::panoply::net::Request;
use bevy_panoply::panoply::{AbilityId, ActorView, Turn};
use bevy_panoply::prelude::*;
use pressing::Travel;

use crate::buffs::shade;
use crate::sketch::{Align, Of, Sketch, at};
use crate::{Depicted, Part, Theme, Tip, words};

/// Starts an ability at the actor's [`Aim`], and shows its cooldown, its charges and its cast. It is
/// dark while the ability would be refused, and empty while the actor lacks it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[require(Sketch, Travel)]
pub struct AbilityButton {
    actor: Entity,
    choice: Choice,
    key: Option<KeyCode>,
    button: Option<GamepadButton>,
}

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Choice {
    Ability(String),
    Input(String),
}

/// The targets of the [buttons](AbilityButton) that are for this entity.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Default)]
pub struct Aim(#[entities] pub Vec<Entity>);

impl AbilityButton {
    /// For one ability of an actor, or of the [body](GameRealm::body) that it is linked to.
    pub fn new(actor: Entity, ability: impl Into<String>) -> Self {
        Self { actor, choice: Choice::Ability(ability.into()), key: None, button: None }
    }

    /// For whichever ability has this `input`, which may change with the gear. Letting go of the button
    /// releases the input.
    pub fn for_input(actor: Entity, input: impl Into<String>) -> Self {
        Self { actor, choice: Choice::Input(input.into()), key: None, button: None }
    }

    /// This key presses it too, and is shown on it.
    #[must_use]
    pub fn key(self, key: KeyCode) -> Self {
        Self { key: Some(key), ..self }
    }

    /// This button of any gamepad presses it too.
    #[must_use]
    pub fn gamepad(self, button: GamepadButton) -> Self {
        Self { button: Some(button), ..self }
    }

    fn body(&self, realm: &GameRealm) -> Entity {
        realm.body(self.actor).unwrap_or(self.actor)
    }

    fn activation(&self, realm: &GameRealm, aims: &Query<&Aim>) -> Activation {
        let activation = match &self.choice {
            Choice::Ability(ability) => Activation::new(ability.as_str()),
            Choice::Input(input) => Activation::by_input(input.as_str()),
        };
        let targets = aims.get(self.actor).into_iter().flat_map(|aim| &aim.0);
        targets.flat_map(|&target| realm.id(target)).fold(activation, Activation::target)
    }

    fn sketch(&self, realm: &GameRealm, activation: Activation, theme: &Theme) -> Sketch {
        let (body, square) =
            (self.body(realm), Rect::new(0.0, 0.0, theme.slot_size, theme.slot_size));
        let mut sketch = Sketch::sized(square.size());
        sketch.add(Of::Widget, Part::Well, at(square)).fill(theme.well).edge(theme.edge, theme);
        let tip = realm.actor(body).ok().and_then(|actor| {
            let ability =
                actor.ability_for(&activation).filter(|&it| actor.specs_of(it).next().is_some())?;
            let is_ready = realm.check(&Request::activate(actor.id(), activation)).is_ok();
            face(&mut sketch, square, (actor, ability, is_ready), theme);
            Some(Tip::Ability(body, ability))
        });
        let key = self.key.map(|key| format!("{key:?}")).unwrap_or_default();
        let key = key.trim_start_matches("Key").trim_start_matches("Digit");
        sketch.write((Of::Widget, Part::Key), (at(square), Align::TopLeft), key, theme.accent);
        let handle = sketch.add(Of::Widget, Part::Handle, at(square)).rounded(theme);
        handle.handle(tip.unwrap_or(Tip::Nothing), None);
        sketch
    }
}

fn face(
    sketch: &mut Sketch,
    square: Rect,
    (actor, ability, is_ready): (ActorView<'_>, AbilityId, bool),
    theme: &Theme,
) {
    let of = Of::Widget;
    sketch
        .add(of, Part::Icon, at(square.inflate(-5.0)))
        .icon(Depicted::Ability(ability), Turn::None);
    let (cooldown, charges) =
        (actor.running_cooldown(ability), actor.charges(ability).unwrap_or(1));
    let dark = match cooldown {
        Some(cooldown) if is_ready || charges == 0 => cooldown.fraction_left(),
        _ => f64::from(!is_ready),
    };
    shade(sketch, of, square, dark, theme);
    if let Some(cooldown) = cooldown {
        let color = if charges == 0 { theme.text } else { theme.muted };
        sketch.write(
            (of, Part::Time),
            (at(square), Align::Centre),
            words::time(cooldown.remaining),
            color,
        );
    }
    if actor.catalog().abilities()[ability].charges() > 1 {
        sketch.write(
            (of, Part::Count),
            (at(square), Align::BottomRight),
            charges.to_string(),
            theme.text,
        );
    }
    if let Some(cast) = actor.casts().find(|cast| cast.ability == ability) {
        let done = 1.0 - cast.remaining.div_duration_f32(cast.duration).min(1.0);
        let strip =
            Rect::new(0.0, square.max.y - 6.0, (square.width() * done).round(), square.max.y);
        sketch.add(of, Part::Fill, at(strip)).fill(theme.accent).rounded(theme);
    }
}

pub(crate) fn sketch(
    buttons: Query<(&AbilityButton, &mut Sketch)>,
    aims: Query<&Aim>,
    (realm, theme): (Res<GameRealm>, Res<Theme>),
) {
    for (button, mut sketch) in buttons {
        sketch.set_if_neq(button.sketch(&realm, button.activation(&realm, &aims), &theme));
    }
}
