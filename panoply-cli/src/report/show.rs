//! All that an actor has.

use std::time::Duration;

use panoply::{ActorView, ContainerView, Realm, Remaining, actor_of, owner_of};

use super::grid::Drawing;
use super::{
    Table, Text, absent, cast_left, charges, effect_name, from, length, line, list, number, paint,
    pile, standing, style, time_left,
};
use crate::scenario::labels::{Labels, slot_name};

pub(crate) fn show(realm: &Realm, labels: &Labels, label: &str) -> String {
    let Ok(actor) = realm.actor(labels.actor(label)) else { return absent(label) };
    let sheet = Sheet { realm, labels, actor };
    let tables = [sheet.attributes(), sheet.tags(), sheet.effects(), sheet.abilities()];
    let containers = realm.inventory().containers(owner_of(actor.id()));
    std::iter::once(sheet.heading(label))
        .chain(tables.iter().map(Table::to_string))
        .chain(containers.map(|container| {
            sheet.container(&format!("{label}.{}", container.name().unwrap_or_default()), container)
        }))
        .chain([sheet.trade().to_string()])
        .collect()
}

struct Sheet<'a> {
    realm: &'a Realm,
    labels: &'a Labels,
    actor: ActorView<'a>,
}

/// What is told of one container.
#[derive(Default)]
struct Listing {
    drawing: Option<Drawing>,
    table: Table,
    /// The grids in it, which are drawn after it.
    nested: String,
}

impl Sheet<'_> {
    fn heading(&self, label: &str) -> String {
        let (id, links) = (self.actor.id(), self.realm.links());
        let link = match links.actor(owner_of(id)) {
            Some(other) if other == id => None,
            Some(other) => Some(format!("its items grant to {}", self.labels.actor_name(other))),
            None => Some("its items grant to nobody".into()),
        };
        let feeders = links.owners(id).iter().map(|&owner| actor_of(owner)).filter(|&it| it != id);
        let archetypes = self.actor.catalog().archetypes();
        let remarks = [
            self.actor.archetype().map(|it| format!("archetype {}", archetypes.name(it))),
            self.actor.is_dead().then(|| "dead".into()),
            (!self.actor.has_ability_system()).then(|| "no ability system".into()),
            (!self.actor.is_in_play()).then(|| "out of play".into()),
            link,
        ];
        let feeders = feeders.map(|owner| format!("fed by {}", self.labels.actor_name(owner)));
        line(list([
            paint(style::MARGIN, label),
            list(remarks.into_iter().flatten().chain(feeders)),
        ]))
    }

    fn attributes(&self) -> Table {
        let mut table = Table::titled("Attributes");
        for (id, value) in self.actor.attributes() {
            let definition = self.actor.catalog().attributes().get(id);
            let Some(definition) = definition.filter(|it| !it.is_meta()) else { continue };
            let base = self.actor.base(id).filter(|&base| base != value);
            let base = base.map(|base| paint(style::FAINT, format!("base {}", number(base))));
            table.row([definition.name().into(), number(value).into(), base.unwrap_or_default()]);
        }
        table
    }

    fn tags(&self) -> Table {
        let mut table = Table::titled("Tags");
        for (tag, count) in self.actor.tags() {
            table.row([self.actor.catalog().tags().name(tag), &times(count)]);
        }
        table
    }

    fn effects(&self) -> Table {
        let mut table = Table::titled("Effects");
        for effect in self.actor.effects() {
            let style = if effect.is_in_force() { style::GOOD } else { style::DOUBTFUL };
            table.row([
                effect_name(self.realm, effect.effect()).into(),
                paint(style, standing(effect)),
                from(self.labels.source_name(self.realm, effect.source_object())).into(),
                time_left(effect.remaining()).into(),
            ]);
        }
        table
    }

    fn abilities(&self) -> Table {
        let mut table = Table::titled("Abilities");
        for spec in self.actor.abilities() {
            let (actor, ability) = (self.actor, spec.ability());
            let running = match cast_left(actor, spec) {
                Some(left) => Some(format!("casting, {}", time_left(left))),
                None => spec.is_running().then(|| "running".into()),
            };
            let waiting = match actor.cooldown(ability) {
                None | Some(Remaining::Finite(Duration::ZERO)) => actor
                    .next_charge(ability)
                    .and_then(length)
                    .map(|it| format!("recharges in {it}")),
                Some(left) => Some(list(["cooling down".into(), time_left(left)]).to_string()),
            };
            table.row([
                self.actor.catalog().abilities().name(spec.ability()).into(),
                format!("level {}", number(spec.level())).into(),
                from(self.labels.source_name(self.realm, spec.source_object())).into(),
                charges(actor, ability).unwrap_or_default().into(),
                paint(style::DOUBTFUL, list([running, waiting].into_iter().flatten())),
            ]);
        }
        table
    }

    fn trade(&self) -> Table {
        let Some(own) = self.realm.trade(self.actor.id()) else { return Table::default() };
        let partner = self.labels.actor_name(own.partner().actor());
        let mut table = Table::titled(format!("Trade with {partner}"));
        for side in [own, own.partner()] {
            let offers = side.offers().map(|(item, units)| {
                format!("{} {}", self.labels.item_name(self.realm, item), times(units.into()))
            });
            let offers = list(offers.map(|offer| offer.trim_end().to_owned()));
            table.row([
                self.labels.actor_name(side.actor()).into(),
                match side.has_accepted() {
                    true => paint(style::GOOD, "has accepted"),
                    false => paint(style::DOUBTFUL, "has not accepted"),
                },
                Text::from("offers ")
                    + if side.offers().next().is_some() { offers } else { "nothing".into() },
            ]);
        }
        table
    }

    /// A container, and then each grid that is nested in it.
    fn container(&self, name: &str, container: ContainerView<'_>) -> String {
        let capacity = container.capacity();
        let room = match container.grid() {
            Some(size) => {
                let covered = capacity - container.free();
                format!("{} by {}, {covered} of {capacity} cells", size.columns, size.rows)
            }
            None => format!("{} of {capacity} slots", container.pile_count()),
        };
        let weight = match (container.weight(), container.max_weight()) {
            (0.0, None) => String::new(),
            (weight, None) => format!("weight {}", number(weight)),
            (weight, Some(most)) => format!("weight {} of {}", number(weight), number(most)),
        };
        let mut listing = Listing { drawing: Drawing::of(container), ..Listing::default() };
        self.piles(&mut listing, container, 0);
        let Listing { drawing, table, nested } = listing;
        let drawing = drawing.as_ref().map(Drawing::text).unwrap_or_default();
        let (name, facts) = (paint(style::STRONG, name), paint(style::FAINT, list([room, weight])));
        format!("{name}  {facts}\n{drawing}{table}{nested}")
    }

    fn piles(&self, listing: &mut Listing, container: ContainerView<'_>, depth: usize) {
        let catalog = self.realm.inventory().catalog();
        for item in container.items() {
            let label = self.labels.items.iter().find(|&(_, &id)| id == item.id());
            let is_off = pile::is_switched_off(self.realm, item);
            let tags = item.dynamic_tags().names(self.actor.catalog().tags());
            let remarks = (pile::traits(self.realm, item).into_iter().map(Text::from))
                .chain(tags.into_iter().map(Text::from))
                .chain(is_off.then(|| paint(style::DOUBTFUL, "switched off")))
                .chain(item.is_overflow().then(|| paint(style::DOUBTFUL, "overflow")))
                .chain(item.placement().is_none().then(|| paint(style::DOUBTFUL, "inert")));
            let is_stored = item.state() == catalog.stored_state();
            let mark = listing.drawing.as_ref().and_then(|drawing| drawing.mark(item.id()));
            listing.table.row([
                String::from_iter(mark).into(),
                ("  ".repeat(depth) + &slot_name(self.realm, item)).into(),
                catalog.items().name(item.kind()).into(),
                times(item.units().into()).into(),
                label.map(|(label, _)| format!("as {label}").into()).unwrap_or_default(),
                if is_stored { "" } else { catalog.state_name(item.state()) }.into(),
                list(remarks),
            ]);
            match item.contents() {
                Some(grid) if grid.grid().is_some() => {
                    let host = self.labels.item_name(self.realm, item.id());
                    listing.nested += &self.container(&format!("{host}.contents"), grid);
                }
                Some(contents) => self.piles(listing, contents, depth + 1),
                None => {}
            }
        }
    }
}

/// `x3`, or nothing for one.
fn times(count: u64) -> String {
    if count == 1 { String::new() } else { format!("x{count}") }
}
