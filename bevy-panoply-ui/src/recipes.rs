//! A list of what can be crafted.

use bevy::prelude::*;
use bevy_panoply::panoply::{ContainerId, RecipeId};

use crate::container::SketchedAt;
use crate::hand::Holding;
use crate::screen::Screen;
use crate::sketch::{Of, Sketch, Styling, at};
use crate::tile::{Pitch, Presence, Tile};
use crate::{Part, Slot, Spot, Theme};

/// Lists recipes, each with how often it can be followed now. A click crafts one. A recipe that changes an
/// item is followed by dropping that item on it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[require(Sketch, SketchedAt)]
pub struct RecipeBook {
    crafter: Entity,
    into: String,
    only: Option<Vec<String>>,
    line_height: Option<f32>,
}

impl RecipeBook {
    /// All recipes of the pack. What they make goes into this container of the crafter's.
    pub fn new(crafter: Entity, into: impl Into<String>) -> Self {
        Self { crafter, into: into.into(), only: None, line_height: None }
    }

    /// Only these recipes, in this order.
    #[must_use]
    pub fn only(self, recipes: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { only: Some(recipes.into_iter().map(Into::into).collect()), ..self }
    }

    /// The height of a line in logical pixels, in place of the [theme's](Theme::slot_size).
    #[must_use]
    pub fn slot_size(self, size: f32) -> Self {
        Self { line_height: Some(size), ..self }
    }

    fn sketch(
        &self,
        screen: &Screen,
        holding: &Holding,
        into: ContainerId,
        theme: &Theme,
    ) -> Option<Sketch> {
        let (recipes, bench) =
            (screen.realm.content().catalog().recipes(), screen.realm.workbench(into).ok()?);
        let listed: Vec<RecipeId> = match &self.only {
            Some(names) => names.iter().filter_map(|name| recipes.id(name.as_str())).collect(),
            None => recipes.iter().map(|(id, _)| id).collect(),
        };
        let pitch = Pitch { slot: self.line_height.unwrap_or(theme.slot_size), gap: theme.gap };
        let mut sketch =
            Sketch::sized(pitch.line(listed.len().checked_sub(1)?, theme.line_width).max);
        for (number, id) in listed.into_iter().enumerate() {
            let (recipe, times) = (&recipes[id], bench.craftable(id).unwrap_or(0));
            let slot = Slot { container: into, spot: Spot::Recipe(id), is_read_only: false };
            let (of, line) = (Of::Spot(slot.spot), pitch.line(number, theme.line_width));
            let (kind, units) = recipe.gives().first().copied().unzip();
            let tile = Tile {
                units: units.unwrap_or(1),
                value: format!("x{times}"),
                presence: Presence::dimmed_if(times == 0),
                ..Tile::of_kind(of, kind, recipe.display_name(), theme)
            };
            tile.in_slot(&mut sketch, line, theme);
            let edge = if holding.is_taken_by(screen, slot) { theme.good } else { Color::NONE };
            let tip = slot.tip(screen.realm.inventory());
            sketch.add(of, Part::Handle, at(line)).edge(edge, theme).handle(tip, Some(slot));
        }
        Some(sketch)
    }
}

pub(crate) fn sketch(
    books: Query<(Ref<RecipeBook>, &mut SketchedAt, &mut Sketch)>,
    (screen, holding): (Screen, Holding),
    (theme, styling): (Res<Theme>, Res<Styling>),
) {
    for (book, mut sketched_at, mut sketch) in books {
        let into = screen.realm.container(book.crafter, book.into.as_str()).ok();
        let is_behind = sketched_at.advance(&screen, into);
        if is_behind || book.is_changed() || styling.is_changed() || holding.has_moved() {
            let new = into.and_then(|into| book.sketch(&screen, &holding, into, &theme));
            sketch.set_if_neq(new.unwrap_or_default());
        }
    }
}
