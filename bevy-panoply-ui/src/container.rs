//! The widget of a container.

mod drawing;

use bevy::prelude::*;
use bevy_panoply::Revision;
use bevy_panoply::panoply::{
    Cell, ContainerId, ContainerView, Inventory, ItemKind, ItemView, RecipeId,
};
use bevy_panoply::prelude::*;
use drawing::Drawing;

use crate::hand::Holding;
use crate::screen::{Purpose, Screen};
use crate::sketch::{Sketch, Styling};
use crate::tile::Pitch;
use crate::{Theme, Tip};

/// Shows a container, and lets the player move what is in it.
///
/// It takes its form from the container's layout. A grid is drawn cell by cell, slots with tags are
/// labelled, a hotbar marks its selected slot, and a shop shows its stock with prices. Overflow comes
/// after the rest, so that it can be taken out.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[require(Sketch, SketchedAt)]
pub struct ContainerWidget {
    source: Source,
    form: Form,
    /// The tag, column and row of each slot that has been placed.
    places: Vec<(String, Vec2)>,
    slot_size: Option<f32>,
    is_read_only: bool,
}

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Source {
    Named(Entity, String),
    ContentsOf(ItemId),
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
enum Form {
    Natural,
    Columns(usize),
    List,
}

impl ContainerWidget {
    /// The container that an actor has under a name. It shows nothing while there is none.
    pub fn new(owner: Entity, name: impl Into<String>) -> Self {
        Self::of(Source::Named(owner, name.into()))
    }

    /// The container that an item holds, such as a pouch or the sockets of a sword.
    pub fn contents_of(item: ItemId) -> Self {
        Self::of(Source::ContentsOf(item))
    }

    /// Puts so many slots side by side. By default a hotbar is one row, and other slots make a square.
    #[must_use]
    pub fn columns(self, columns: usize) -> Self {
        Self { form: Form::Columns(columns.max(1)), ..self }
    }

    /// Gives each pile a line, with its name. Of the free places, only one and those with tags are shown.
    #[must_use]
    pub fn list(self) -> Self {
        Self { form: Form::List, ..self }
    }

    /// Puts the next slot with this tag at a column and a row, which need not be whole: a paper doll.
    /// Slots that are not placed come below the others.
    #[must_use]
    pub fn place(mut self, slot: impl Into<String>, column: f32, row: f32) -> Self {
        self.places.push((slot.into(), vec2(column, row)));
        self
    }

    /// The side of a slot in logical pixels, in place of the [theme's](Theme::slot_size).
    #[must_use]
    pub fn slot_size(self, size: f32) -> Self {
        Self { slot_size: Some(size), ..self }
    }

    /// The player can only look. On a client, that is so for all that it has no rights to.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    /// The container that it shows now.
    pub fn container<'a>(&self, realm: &'a GameRealm) -> Option<ContainerView<'a>> {
        realm.inventory().container(match &self.source {
            Source::Named(owner, name) => realm.container(*owner, name.as_str()).ok()?,
            Source::ContentsOf(item) => ContainerId::contents_of(*item),
        })
    }

    /// What lies in an item that is for sale is bought with it, and cannot be taken out.
    pub(crate) fn is_locked(&self, realm: &GameRealm) -> bool {
        let around =
            std::iter::successors(self.container(realm), |it| Some(it.host()?.container()));
        self.is_read_only || around.skip(1).any(|it| Purpose::of(realm, it) == Purpose::Shop)
    }

    pub(crate) fn pitch(&self, theme: &Theme) -> Pitch {
        Pitch { slot: self.slot_size.unwrap_or(theme.slot_size), gap: theme.gap }
    }

    fn of(source: Source) -> Self {
        let (form, places) = (Form::Natural, Vec::new());
        Self { source, form, places, slot_size: None, is_read_only: false }
    }
}

/// A place in a widget, where things can be picked up and put down. It is on a
/// [handle](crate::Part::Handle).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Clone)]
#[non_exhaustive]
pub struct Slot {
    /// The container. For a recipe, it is the one that gets what is made.
    pub container: ContainerId,
    /// Which place it is.
    pub spot: Spot,
    /// Whether its widget is [read-only](ContainerWidget::read_only), or shows the inside of an item that
    /// is for sale.
    pub is_read_only: bool,
}

/// Which place of a widget a [`Slot`] is.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spot {
    /// A slot, by its number.
    Numbered(usize),
    /// A cell of a grid, by its column and row.
    Cell(u16, u16),
    /// A pile that is shown apart from where it lies: overflow, or a line of a grid's list.
    Pile(ItemId),
    /// Wherever there is room: the free line of a list.
    Anywhere,
    /// An item of which a shop has an endless stock.
    Ware(ItemKind),
    /// A line of a [recipe book](crate::RecipeBook).
    Recipe(RecipeId),
}

impl Slot {
    /// The pile that is shown there.
    pub fn pile(self, inventory: &Inventory) -> Option<ItemView<'_>> {
        let container = inventory.container(self.container)?;
        match self.spot {
            Spot::Numbered(slot) => container.item_at(slot),
            Spot::Cell(column, row) => {
                container.item_at(Cell::new(column, row)).filter(|pile| !pile.is_overflow())
            }
            Spot::Pile(pile) => inventory.item(pile),
            Spot::Anywhere | Spot::Ware(_) | Spot::Recipe(_) => None,
        }
    }

    pub(crate) fn tip(self, inventory: &Inventory) -> Tip {
        match self.spot {
            Spot::Ware(kind) => Tip::Ware(self.container, kind),
            Spot::Recipe(recipe) => Tip::Recipe(self.container, recipe),
            _ => self.pile(inventory).map_or(Tip::Nothing, |pile| Tip::Item(pile.id())),
        }
    }
}

/// The state of the realm that a widget's sketch was made from.
#[derive(Component, Default)]
pub(crate) struct SketchedAt(Option<(Option<ContainerId>, [Revision; 2])>);

impl SketchedAt {
    /// Notes the present state, and says whether it is another.
    pub(crate) fn advance(&mut self, screen: &Screen, container: Option<ContainerId>) -> bool {
        let now = Some((container, screen.revisions(container)));
        std::mem::replace(&mut self.0, now) != now
    }
}

pub(crate) fn sketch(
    widgets: Query<(Ref<ContainerWidget>, &mut SketchedAt, &mut Sketch)>,
    (screen, holding): (Screen, Holding),
    (theme, styling): (Res<Theme>, Res<Styling>),
) {
    for (widget, mut sketched_at, mut sketch) in widgets {
        let container = widget.container(&screen.realm);
        let is_behind = sketched_at.advance(&screen, container.map(ContainerView::id));
        if is_behind || widget.is_changed() || styling.is_changed() || holding.has_moved() {
            let (screen, holding, widget, theme) = (&screen, &holding, &*widget, &*theme);
            let draw = |container| Drawing { screen, holding, widget, container, theme }.sketch();
            sketch.set_if_neq(container.map(draw).unwrap_or_default());
        }
    }
}
