//! How a pile, a ware or a recipe is drawn.

use bevy::prelude::*;
use bevy_panoply::panoply::{Cell, ItemKind, ItemView, Realm, Shape, Turn};

use crate::icon::rarity_color;
use crate::sketch::{Align, Of, Sketch, at};
use crate::{Depicted, Part, Theme, words};

/// The sizes of a widget's slots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pitch {
    pub(crate) slot: f32,
    pub(crate) gap: f32,
}

impl Pitch {
    /// The box of some slots, from a column and a row on.
    pub(crate) fn rect(self, corner: Vec2, slots: Vec2) -> Rect {
        let step = self.slot + self.gap;
        Rect::from_corners(corner * step, (corner + slots) * step - self.gap)
    }

    /// One line of a list.
    pub(crate) fn line(self, number: usize, width: f32) -> Rect {
        let slot = self.rect(vec2(0.0, number as f32), Vec2::ONE);
        Rect { max: vec2(width, slot.max.y), ..slot }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Plain,
    /// It has been picked up from here, or cannot be had.
    Dimmed,
    /// It has no back, so that what lies under it shows.
    Carried,
}

impl Presence {
    pub(crate) fn dimmed_if(is_dimmed: bool) -> Self {
        if is_dimmed { Self::Dimmed } else { Self::Plain }
    }
}

pub(crate) struct Tile {
    pub(crate) of: Of,
    pub(crate) kind: Option<ItemKind>,
    pub(crate) name: String,
    pub(crate) units: u32,
    pub(crate) color: Color,
    /// What stands at the end of its line in a list, such as a price.
    pub(crate) value: String,
    pub(crate) presence: Presence,
}

impl Tile {
    pub(crate) fn of_kind(of: Of, kind: Option<ItemKind>, name: &str, theme: &Theme) -> Self {
        let (name, value) = (name.into(), String::new());
        Self { of, kind, name, units: 1, color: theme.text, value, presence: Presence::Plain }
    }

    pub(crate) fn of_pile(realm: &Realm, pile: ItemView<'_>, theme: &Theme) -> Self {
        let is_amiss = pile.is_overflow() || realm.is_usable(pile.id()) == Some(false);
        let rarity = rarity_color(realm, pile.rarity()).unwrap_or(theme.text);
        Self {
            units: pile.units(),
            color: if is_amiss { theme.bad } else { rarity },
            ..Self::of_kind(Of::Pile(pile.id()), Some(pile.kind()), &pile.display_name(), theme)
        }
    }

    /// In one slot. If that is a line of a list, its name and its value stand beside the picture.
    pub(crate) fn in_slot(&self, sketch: &mut Sketch, slot: Rect, theme: &Theme) {
        let square = Rect::from_corners(slot.min, slot.min + slot.height());
        self.draw(sketch, &[slot], (square, Turn::None), square, theme);
        let words = Rect::new(square.max.x + 2.0, slot.min.y, slot.max.x - 4.0, slot.max.y);
        if slot.width() > 2.0 * slot.height() {
            sketch.write((self.of, Part::Name), (at(words), Align::Left), &self.name, self.color);
            sketch.write(
                (self.of, Part::Value),
                (at(words), Align::Right),
                &self.value,
                theme.accent,
            );
        } else {
            sketch.write(
                (self.of, Part::Price),
                (at(slot), Align::TopLeft),
                &self.value,
                theme.accent,
            );
        }
        self.dim(sketch, &[slot], theme);
    }

    /// Over the cells that it covers in a grid.
    pub(crate) fn in_grid(
        &self,
        sketch: &mut Sketch,
        (shape, cell): (&Shape, Cell),
        pitch: Pitch,
        theme: &Theme,
    ) {
        let corner = vec2(cell.column.into(), cell.row.into());
        let size = |turn| <[u16; 2]>::from(shape.size(turn)).map(f32::from).into();
        let bounds = pitch.rect(corner, size(cell.turn));
        let upright = pitch.rect(corner, size(Turn::None)).size();
        let patches = if shape.area() as f32 == size(Turn::None).element_product() {
            vec![bounds]
        } else {
            let patch = |(column, row)| pitch.rect(vec2(column as f32, row as f32), Vec2::ONE);
            shape.cells(cell).map(patch).collect()
        };
        let picture = (Rect::from_center_size(bounds.center(), upright), cell.turn);
        self.draw(sketch, &patches, picture, *patches.last().unwrap_or(&bounds), theme);
        sketch.write(
            (self.of, Part::Price),
            (at(bounds), Align::TopLeft),
            &self.value,
            theme.accent,
        );
        self.dim(sketch, &patches, theme);
    }

    fn draw(
        &self,
        sketch: &mut Sketch,
        patches: &[Rect],
        (picture, turn): (Rect, Turn),
        count_in: Rect,
        theme: &Theme,
    ) {
        for &patch in patches.iter().filter(|_| self.presence != Presence::Carried) {
            let (fill, edge) =
                (theme.well.mix(&self.color, 0.12), theme.well.mix(&self.color, 0.5));
            sketch.add(self.of, Part::Tile, at(patch)).fill(fill).edge(edge, theme);
        }
        if let Some(kind) = self.kind {
            sketch
                .add(self.of, Part::Icon, at(picture.inflate(-4.0)))
                .icon(Depicted::Item(kind), turn);
        }
        let corner = (at(count_in), Align::BottomRight);
        sketch.write((self.of, Part::Count), corner, words::several(self.units), theme.text);
    }

    fn dim(&self, sketch: &mut Sketch, patches: &[Rect], theme: &Theme) {
        for &patch in patches.iter().filter(|_| self.presence == Presence::Dimmed) {
            sketch.add(self.of, Part::Shade, at(patch)).fill(theme.shade).rounded(theme);
        }
    }
}
