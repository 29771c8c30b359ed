//! Where each place of a container goes on screen, and what is drawn there.

use bevy::prelude::*;
use bevy_panoply::panoply::{ContainerView, ItemView, Ware};

use super::{ContainerWidget, Form, Slot, Spot};
use crate::hand::Holding;
use crate::screen::{Purpose, Screen};
use crate::sketch::{Align, Of, Sketch, at};
use crate::tile::{Presence, Tile};
use crate::{Part, Theme};

/// With more places than this, only the one that is pointed at says whether it takes what is carried.
const MOST_LIT: usize = 256;

pub(super) struct Drawing<'a, 'w, 's> {
    pub(super) screen: &'a Screen<'w, 's>,
    pub(super) holding: &'a Holding<'w, 's>,
    pub(super) widget: &'a ContainerWidget,
    pub(super) container: ContainerView<'a>,
    pub(super) theme: &'a Theme,
}

impl Drawing<'_, '_, '_> {
    pub(super) fn sketch(&self) -> Sketch {
        let (places, theme) = (self.places(), self.theme);
        let mut sketch = Sketch::sized(places.iter().fold(Vec2::ZERO, |all, it| all.max(it.1.max)));
        for &(spot, rect) in &places {
            let of = Of::Spot(spot);
            sketch.add(of, Part::Well, at(rect)).fill(theme.well).edge(theme.edge, theme);
            match self.tile_at(spot) {
                Some(tile) => tile.in_slot(&mut sketch, rect, theme),
                None => {
                    let label = self.tag_of(spot).and_then(|tag| tag.rsplit('.').next());
                    let centre = (at(rect), Align::Centre);
                    sketch.write((of, Part::Label), centre, label.unwrap_or_default(), theme.muted);
                }
            }
        }
        for pile in self.container.items().filter(|it| self.has_cells() && !it.is_overflow()) {
            if let Some(lie) = pile.definition().map(|it| it.shape()).zip(pile.cell()) {
                self.tile(pile).in_grid(&mut sketch, lie, self.widget.pitch(theme), theme);
            }
        }
        self.add_handles(&mut sketch, &places);
        sketch
    }

    fn add_handles(&self, sketch: &mut Sketch, places: &[(Spot, Rect)]) {
        let (theme, inventory) = (self.theme, self.screen.realm.inventory());
        let landing = self.holding.landing(self.screen, self.slot(Spot::Anywhere));
        let is_lit = |spot| {
            let is_a_place =
                places.len() <= MOST_LIT && !matches!(spot, Spot::Cell(..) | Spot::Ware(_));
            is_a_place && self.holding.is_taken_by(self.screen, self.slot(spot))
        };
        for &(spot, rect) in places {
            let (fill, edge) = match landing.as_ref().filter(|it| it.spots.contains(&spot)) {
                Some(landing) => {
                    let color = if landing.is_accepted { theme.good } else { theme.bad };
                    (color.with_alpha(0.12), color)
                }
                None if is_lit(spot) => (Color::NONE, theme.good),
                None if self.container.selected().map(Spot::Numbered) == Some(spot) => {
                    (Color::NONE, theme.accent)
                }
                None => (Color::NONE, Color::NONE),
            };
            let slot = self.slot(spot);
            let handle = sketch.add(Of::Spot(spot), Part::Handle, at(rect));
            handle.fill(fill).edge(edge, theme).handle(slot.tip(inventory), Some(slot));
        }
    }

    fn slot(&self, spot: Spot) -> Slot {
        Slot {
            container: self.container.id(),
            spot,
            is_read_only: self.widget.is_locked(&self.screen.realm),
        }
    }

    fn has_cells(&self) -> bool {
        self.container.grid().is_some() && self.widget.form != Form::List
    }

    fn tag_of(&self, spot: Spot) -> Option<&str> {
        let Spot::Numbered(slot) = spot else { return None };
        Some(self.screen.realm.inventory().catalog().tags().name(self.container.slot_tag(slot)?))
    }

    /// The places that are no cells, in order.
    fn spots(&self) -> Vec<Spot> {
        let (container, catalog) = (self.container, self.screen.realm.content().catalog());
        let wares = catalog.sold_by(container.layout_id()).unwrap_or_default();
        let mut spots = Vec::from_iter(wares.iter().copied().map(Spot::Ware));
        let is_grid = container.grid().is_some();
        if !is_grid {
            let is_needed = |&slot: &usize| {
                self.widget.form != Form::List
                    || container.slot_tag(slot).is_some()
                    || container.item_at(slot).is_some()
            };
            spots.extend((0..container.capacity()).filter(is_needed).map(Spot::Numbered));
        }
        let is_apart = |pile: &ItemView<'_>| pile.is_overflow() || is_grid && !self.has_cells();
        spots.extend(container.items().filter(is_apart).map(|pile| Spot::Pile(pile.id())));
        let has_free_line = self.widget.form == Form::List && container.slot_tag(0).is_none();
        spots.extend((has_free_line && container.free() > 0).then_some(Spot::Anywhere));
        spots
    }

    fn places(&self) -> Vec<(Spot, Rect)> {
        let (pitch, mut spots) = (self.widget.pitch(self.theme), self.spots());
        let mut corners = Vec::new();
        let columns = match (self.widget.form, self.container.grid()) {
            (Form::List, _) => {
                let line = |(number, spot)| (spot, pitch.line(number, self.theme.line_width));
                return spots.into_iter().enumerate().map(line).collect();
            }
            (_, Some(grid)) => {
                let cells = (0..grid.rows).flat_map(|y| (0..grid.columns).map(move |x| (x, y)));
                corners.extend(cells.map(|(x, y)| (Spot::Cell(x, y), vec2(x.into(), y.into()))));
                usize::from(grid.columns)
            }
            (Form::Columns(columns), _) => columns,
            _ if Purpose::of(&self.screen.realm, self.container) == Purpose::Hotbar => spots.len(),
            _ => (spots.len() as f32).sqrt().ceil() as usize,
        };
        for (tag, corner) in &self.widget.places {
            let has_tag =
                |&spot: &Spot| self.tag_of(spot).is_some_and(|it| it.eq_ignore_ascii_case(tag));
            corners.extend(spots.iter().position(has_tag).map(|at| (spots.remove(at), *corner)));
        }
        let (below, columns) =
            (corners.iter().map(|it| it.1.y + 1.0).fold(0.0, f32::max), columns.max(1));
        let flow =
            |number: usize| vec2((number % columns) as f32, below + (number / columns) as f32);
        corners.extend(spots.into_iter().enumerate().map(|(number, spot)| (spot, flow(number))));
        corners.into_iter().map(|(spot, corner)| (spot, pitch.rect(corner, Vec2::ONE))).collect()
    }

    /// What is drawn in a place that is no cell.
    fn tile_at(&self, spot: Spot) -> Option<Tile> {
        let inventory = self.screen.realm.inventory();
        match spot {
            Spot::Cell(..) => None,
            Spot::Ware(kind) => {
                let name = inventory.catalog().items().get(kind)?.display_name();
                let tile = Tile::of_kind(Of::Spot(spot), Some(kind), name, self.theme);
                Some(Tile { value: self.price(kind.into()), ..tile })
            }
            _ => self.slot(spot).pile(inventory).map(|pile| self.tile(pile)),
        }
    }

    fn tile(&self, pile: ItemView<'_>) -> Tile {
        Tile {
            value: self.price(pile.id().into()),
            presence: Presence::dimmed_if(self.holding.has_all_of(pile)),
            ..Tile::of_pile(&self.screen.realm, pile, self.theme)
        }
    }

    fn price(&self, ware: Ware) -> String {
        self.screen.price(self.container.id(), ware).map(|it| it.to_string()).unwrap_or_default()
    }
}
