//! A row of buffs and debuffs.

use bevy::prelude::*;
use bevy_panoply::panoply::{ActorView, Turn};
use bevy_panoply::prelude::*;

use crate::sketch::{Align, Of, Sketch, at};
use crate::tile::Pitch;
use crate::{Depicted, Part, Theme, Tip, words};

/// Shows an actor's buffs and debuffs in a row, each with its time and its stacks. One that is
/// suppressed is dark.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[require(Sketch)]
pub struct BuffIcons {
    actor: Entity,
    tag: Option<String>,
}

impl BuffIcons {
    /// Those of an actor, or of the [body](GameRealm::body) that it is linked to.
    pub fn of(actor: Entity) -> Self {
        Self { actor, tag: None }
    }

    /// Only the effects that have this tag, or a child of it.
    #[must_use]
    pub fn tagged(self, tag: impl Into<String>) -> Self {
        Self { tag: Some(tag.into()), ..self }
    }

    fn sketch(&self, body: Entity, actor: ActorView<'_>, theme: &Theme) -> Sketch {
        let wanted = self.tag.as_deref().map(|tag| actor.catalog().tags().get(tag));
        let buffs = Vec::from_iter(actor.buffs().filter(|buff| {
            wanted.is_none_or(|tag| tag.is_some_and(|tag| buff.definition().tags().has(tag)))
        }));
        let pitch = Pitch { slot: (theme.slot_size * 0.7).round(), gap: theme.gap };
        let row = vec2(buffs.len().max(1) as f32, 1.5);
        let mut sketch = Sketch::sized(pitch.rect(Vec2::ZERO, row).size());
        for (number, buff) in buffs.into_iter().enumerate() {
            let (of, square) =
                (Of::Buff(buff.handle()), pitch.rect(vec2(number as f32, 0.0), Vec2::ONE));
            let below = pitch.rect(vec2(number as f32, 1.0), vec2(1.0, 0.5));
            let left = buff.remaining().fraction_of(buff.duration());
            let dark = if buff.is_in_force() { 1.0 - left } else { 1.0 };
            sketch.add(of, Part::Well, at(square)).fill(theme.well).edge(theme.edge, theme);
            let picture = Depicted::Effect(buff.effect());
            sketch.add(of, Part::Icon, at(square.inflate(-3.0))).icon(picture, Turn::None);
            shade(&mut sketch, of, square, dark, theme);
            let (stacks, time) = (words::several(buff.stacks()), words::time(buff.remaining()));
            sketch.write((of, Part::Count), (at(square), Align::BottomRight), stacks, theme.text);
            sketch.write((of, Part::Time), (at(below), Align::Centre), time, theme.accent);
            let handle = sketch.add(of, Part::Handle, at(square)).rounded(theme);
            handle.handle(Tip::Effect(body, buff.handle()), None);
        }
        sketch
    }
}

/// Darkens a part of a square from the top. It moves by whole pixels, so most frames change nothing.
pub(crate) fn shade(sketch: &mut Sketch, of: Of, square: Rect, part: f64, theme: &Theme) {
    let height = (square.height() * part as f32).round();
    if height > 0.0 {
        let dark = Node { height: px(height), ..at(square) };
        sketch.add(of, Part::Shade, dark).fill(theme.shade).rounded(theme);
    }
}

pub(crate) fn sketch(
    rows: Query<(&BuffIcons, &mut Sketch)>,
    realm: Res<GameRealm>,
    theme: Res<Theme>,
) {
    for (row, mut sketch) in rows {
        let body = realm.body(row.actor).unwrap_or(row.actor);
        let new = realm.actor(body).map(|actor| row.sketch(body, actor, &theme));
        sketch.set_if_neq(new.unwrap_or_default());
    }
}
