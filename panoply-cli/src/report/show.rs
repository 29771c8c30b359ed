//! All that an actor has.

use std::time::Duration;

use panoply::{ActorView, ContainerView, Realm, Remaining, actor_of, owner_of};

use super::{Table, absent, counters, from, list, number, paint, standing, style, time_left};
use crate::scenario::labels::{Labels, slot_name};

pub(crate) fn show(realm: &Realm, labels: &Labels, label: &str) -> String {
    let Ok(actor) = realm.actor(labels.actor(label)) else { return absent(label) };
    let sheet = Sheet { realm, labels, actor };
    let tables = [sheet.attributes(), sheet.tags(), sheet.effects(), sheet.abilities()];
    let containers = realm.inventory().containers(owner_of(actor.id()));
    std::iter::once(sheet.heading(label))
        .chain(tables.iter().map(Table::to_string))
        .chain(containers.map(|container| sheet.container(label, container)))
        .collect()
}

struct Sheet<'a> {
    realm: &'a Realm,
    labels: &'a Labels,
    actor: ActorView<'a>,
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
        let remarks = [
            (!self.actor.has_ability_system()).then(|| "no ability system".into()),
            (!self.actor.is_in_play()).then(|| "out of play".into()),
            link,
        ];
        let parts = (std::iter::once(paint(style::MARGIN, label)))
            .chain(remarks.into_iter().flatten())
            .chain(feeders.map(|owner| format!("fed by {}", self.labels.actor_name(owner))));
        list(parts) + "\n"
    }

    fn attributes(&self) -> Table {
        let mut table = Table::titled("Attributes");
        for (id, value) in self.actor.attributes() {
            let definition = self.actor.catalog().attributes().get(id);
            let Some(definition) = definition.filter(|it| !it.is_meta()) else { continue };
            let base = self.actor.base(id).filter(|&base| base != value);
            let base = base.map(|base| paint(style::FAINT, format!("base {}", number(base))));
            table.row([definition.name().into(), number(value), base.unwrap_or_default()]);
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
                self.actor.catalog().effects().name(effect.effect()).into(),
                paint(style, standing(effect)),
                from(self.labels.source_name(self.realm, effect.source_object())),
                time_left(effect.remaining()),
            ]);
        }
        table
    }

    fn abilities(&self) -> Table {
        let mut table = Table::titled("Abilities");
        for spec in self.actor.abilities() {
            let cooling = match self
                .actor
                .cooldown(spec.ability())
                .unwrap_or(Remaining::Finite(std::time::Duration::ZERO))
            {
                Remaining::Finite(Duration::ZERO) => None,
                left => Some(list(["cooling down".into(), time_left(left)])),
            };
            let doing = spec.is_running().then(|| "running".into()).into_iter().chain(cooling);
            table.row([
                self.actor.catalog().abilities().name(spec.ability()).into(),
                format!("level {}", number(spec.level())),
                from(self.labels.source_name(self.realm, spec.source_object())),
                paint(style::DOUBTFUL, list(doing)),
            ]);
        }
        table
    }

    fn container(&self, label: &str, container: ContainerView<'_>) -> String {
        let name =
            paint(style::STRONG, format!("{label}.{}", container.name().unwrap_or_default()));
        let slots = format!("{} of {} slots", container.pile_count(), container.capacity());
        let weight = match (container.weight(), container.max_weight()) {
            (0.0, None) => String::new(),
            (weight, None) => format!("weight {}", number(weight)),
            (weight, Some(most)) => format!("weight {} of {}", number(weight), number(most)),
        };
        let mut table = Table::default();
        self.piles(&mut table, container, 0);
        format!("{name}  {}\n{table}", paint(style::FAINT, list([slots, weight])))
    }

    fn piles(&self, table: &mut Table, container: ContainerView<'_>, depth: usize) {
        let catalog = self.realm.inventory().catalog();
        for item in container.items() {
            let label = self.labels.items.iter().find(|&(_, &id)| id == item.id());
            let counters = counters(self.realm, item).into_iter();
            let tags = item.dynamic_tags().names(self.actor.catalog().tags());
            let remarks = (counters.map(|(name, value)| format!("{name}={value}")))
                .chain(tags.into_iter().map(String::from))
                .chain(item.is_overflow().then(|| paint(style::DOUBTFUL, "overflow")))
                .chain(item.placement().is_none().then(|| paint(style::DOUBTFUL, "inert")));
            let is_stored = item.state() == catalog.stored_state();
            table.row([
                "  ".repeat(depth) + &slot_name(self.realm, item),
                catalog.items().name(item.kind()).into(),
                times(item.units().into()),
                label.map(|(label, _)| format!("as {label}")).unwrap_or_default(),
                if is_stored { "" } else { catalog.state_name(item.state()) }.into(),
                list(remarks),
            ]);
            if let Some(contents) = item.contents() {
                self.piles(table, contents, depth + 1);
            }
        }
    }
}

/// `x3`, or nothing for one.
fn times(count: u64) -> String {
    if count == 1 { String::new() } else { format!("x{count}") }
}
