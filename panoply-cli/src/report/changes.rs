//! What a command changed.
//!
//! Two states are compared, so a long tick or a load is told as briefly as an equip.

use std::collections::{BTreeMap, BTreeSet};

use panoply::{ActorEvent, ActorId, ActorView, ItemId, ItemView, Remaining, owner_of};

use super::{
    Table, Text, cast_left, charges, counted, effect_name, from, gained, list, lost, number, paint,
    pile, standing, style, time_left,
};
use crate::scenario::world::World;

/// What can be told of a world, by whom or what it is about.
#[derive(Debug)]
pub(crate) struct Snapshot(BTreeMap<Subject, Facts>);

/// Items come first, as what they do to actors follows from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Item(ItemId),
    Actor(ActorId),
}

/// The order in which the facts of one subject are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Status,
    Offer,
    Affix,
    Effect,
    Ability,
    Tag,
    Number,
}

#[derive(Debug, Default)]
struct Facts {
    name: String,
    /// All that is told of a subject that comes or goes.
    summary: String,
    values: BTreeMap<(Topic, String), String>,
}

impl Snapshot {
    pub(crate) fn of(world: &World) -> Self {
        Self::of_actors(world, world.realm.system().actors())
    }

    /// The same for just some actors and their items.
    pub(crate) fn of_some(world: &World, actors: &[ActorId]) -> Self {
        Self::of_actors(world, actors.iter().filter_map(|&id| world.realm.actor(id).ok()))
    }

    fn of_actors<'a>(world: &World, actors: impl Iterator<Item = ActorView<'a>>) -> Self {
        let mut subjects = BTreeMap::new();
        for actor in actors {
            subjects.insert(Subject::Actor(actor.id()), Facts::of_actor(world, actor));
            for item in world.realm.inventory().items(owner_of(actor.id())) {
                subjects.insert(Subject::Item(item.id()), Facts::of_item(world, item));
            }
        }
        Self(subjects)
    }

    /// The events of the latest command, and then what differs from this snapshot.
    pub(crate) fn changes(&self, now: &World) -> String {
        self.changes_to(&Self::of(now), now)
    }

    /// The same for a command that has reached only these actors.
    pub(crate) fn changes_of_some(&self, now: &World, actors: &[ActorId]) -> String {
        self.changes_to(&Self::of_some(now, actors), now)
    }

    fn changes_to(&self, after: &Self, now: &World) -> String {
        let mut table = Table::default();
        for subject in self.0.keys().chain(after.0.keys()).collect::<BTreeSet<_>>() {
            match (self.0.get(subject), after.0.get(subject)) {
                (Some(old), Some(new)) => old.compare(new, &mut table),
                (None, Some(new)) => {
                    table.row([(&new.name).into(), gained("new"), (&new.summary).into()])
                }
                (Some(old), None) => table.row([(&old.name).into(), lost("gone")]),
                (None, None) => {}
            }
        }
        format!("{}{table}", events(now))
    }
}

impl Facts {
    fn of_actor(world: &World, actor: ActorView<'_>) -> Self {
        let (World { realm, labels, .. }, catalog) = (world, actor.catalog());
        let mut facts = Self { name: labels.actor_name(actor.id()), ..Self::default() };
        let owner = owner_of(actor.id());
        let link = realm.links().actor(owner).map(|actor| labels.actor_name(actor));
        facts.add(Topic::Status, "grants to", link.unwrap_or("nobody".into()));
        facts.add(Topic::Status, "in play", if actor.is_in_play() { "yes" } else { "no" });

        let titled = |kind: &str, name: &str, source| {
            format!("{kind} {name} {}", from(labels.source_name(realm, source)))
                .trim_end()
                .to_owned()
        };
        for effect in actor.effects() {
            let name = effect_name(realm, effect.effect());
            // A cooldown is left out here, because the tag that it grants is shown.
            if !name.starts_with("cooldown:") {
                let title = titled("effect", name, effect.source_object());
                facts.add(
                    Topic::Effect,
                    title,
                    list([standing(effect), events_left(effect.remaining())]).to_string(),
                );
            }
        }
        for spec in actor.abilities() {
            let name = catalog.abilities().name(spec.ability());
            let doing = if cast_left(actor, spec).is_some() { "casting" } else { "running" };
            let wait = actor.next_charge(spec.ability()).or(actor.cooldown(spec.ability()));
            let parts = [
                Some(format!("level {}", number(spec.level()))),
                spec.is_running().then(|| doing.into()),
                charges(actor, spec.ability()),
                wait.map(events_left),
            ];
            let title = titled("ability", name, spec.source_object());
            facts.add(Topic::Ability, title, list(parts.into_iter().flatten()).to_string());
        }
        for (tag, count) in actor.tags() {
            facts.add(Topic::Tag, format!("tag {}", catalog.tags().name(tag)), format!("x{count}"));
        }
        for (id, value) in actor.attributes() {
            if let Some(attribute) = catalog.attributes().get(id).filter(|it| !it.is_meta()) {
                facts.add(Topic::Number, attribute.name(), number(value));
            }
        }
        if let Some(side) = realm.trade(actor.id()) {
            let title = format!("trade with {}", labels.actor_name(side.partner().actor()));
            facts.add(Topic::Status, title, if side.has_accepted() { "accepted" } else { "open" });
            for (item, units) in side.offers() {
                let title = format!("offer of {}", labels.item_name(realm, item));
                facts.add(Topic::Offer, title, counted(units as usize, "unit"));
            }
        }
        for container in realm.inventory().containers(owner) {
            let name = container.name().unwrap_or_default();
            let (room, size) = match container.grid() {
                Some(size) => ("grid", format!("{} by {}", size.columns, size.rows)),
                None => ("slots", container.capacity().to_string()),
            };
            facts.add(Topic::Number, format!("{name} {room}"), size);
            facts.add(Topic::Number, format!("{name} overflow"), container.overflow().to_string());
        }
        facts
    }

    fn of_item(world: &World, item: ItemView<'_>) -> Self {
        let World { realm, labels, .. } = world;
        let (catalog, place) = (realm.inventory().catalog(), labels.place_name(realm, item));
        let is_off = pile::is_switched_off(realm, item);
        let summary = [place.clone(), counted(item.units() as usize, "unit")];
        let summary = (summary.into_iter().take(if item.units() == 1 { 1 } else { 2 }))
            .chain(pile::traits(realm, item))
            .chain(is_off.then(|| "switched off".into()));
        let name = labels.item_name(realm, item.id());

        let mut facts = Self { name, summary: list(summary).to_string(), ..Self::default() };
        facts.add(Topic::Status, "definition", catalog.items().name(item.kind()));
        facts.add(Topic::Status, "place", place);
        facts.add(Topic::Status, "state", catalog.state_name(item.state()));
        facts.add(Topic::Status, "units", item.units().to_string());
        for tag in item.dynamic_tags().names(catalog.tags()) {
            facts.add(Topic::Tag, format!("tag {tag}"), "");
        }
        if is_off {
            facts.add(Topic::Status, "switched off", "");
        }
        if let Some(rarity) = pile::rarity(realm, item) {
            facts.add(Topic::Status, "rarity", rarity);
        }
        for (affix, rolls) in pile::affixes(realm, item) {
            facts.add(Topic::Affix, format!("affix {affix}"), rolls);
        }
        for (name, value) in pile::stats(realm, item) {
            facts.add(Topic::Number, name, value);
        }
        for (name, value) in pile::counters(realm, item) {
            facts.add(Topic::Number, name, value.to_string());
        }
        facts
    }

    /// Several instances of one effect share a row.
    fn add(&mut self, topic: Topic, title: impl Into<String>, value: impl AsRef<str>) {
        let held = self.values.entry((topic, title.into())).or_default();
        held.extend([if held.is_empty() { "" } else { "; " }, value.as_ref()]);
    }

    fn compare(&self, new: &Self, table: &mut Table) {
        for key in self.values.keys().chain(new.values.keys()).collect::<BTreeSet<_>>() {
            let (title, name) = (&key.1, Text::from(&new.name));
            match (self.values.get(key), new.values.get(key)) {
                (Some(old), Some(new)) if old != new => {
                    let change = Text::from(format!("{old} -> ")) + paint(style::STRONG, new);
                    table.row([name, format!("  {title}").into(), change]);
                }
                (None, Some(new)) => table.row([name, gained(title), new.into()]),
                (Some(_), None) => table.row([name, lost(title)]),
                _ => {}
            }
        }
    }
}

/// Seconds are left out, since every tick would change them.
fn events_left(remaining: Remaining) -> String {
    if matches!(remaining, Remaining::Events(_)) { time_left(remaining) } else { String::new() }
}

fn events(world: &World) -> Table {
    let mut table = Table::default();
    for event in &world.events.recent {
        if let Some(words) = tell(world, event) {
            table.row([format!("{} {words}", world.labels.actor_name(event.actor()))]);
        }
    }
    if world.events.untold > 0 {
        table.row([format!("and {} more", world.events.untold)]);
    }
    table
}

/// What follows the actor's name.
fn tell(world: &World, event: &ActorEvent) -> Option<String> {
    let World { realm, labels, .. } = world;
    let abilities = realm.system().catalog().abilities();
    Some(match event {
        ActorEvent::DamageReceived { damage, effect, context, .. } => {
            let (amount, effect) = (number(damage.amount), effect_name(realm, *effect));
            let source = from(labels.source_name(realm, context.source_object()));
            let remarks = [
                Some(format!("takes {amount} damage by {effect} {source}").trim_end().into()),
                (damage.shield_lost > 0.0)
                    .then(|| format!("{} of it absorbed", number(damage.shield_lost))),
                damage.shield_broken.then(|| "and its shield breaks".into()),
            ];
            list(remarks.into_iter().flatten()).to_string()
        }
        ActorEvent::OutOfHealth { .. } => "is out of health".into(),
        ActorEvent::OutOfStamina { .. } => "is out of stamina".into(),
        ActorEvent::ImmunityBlocked { effect, by, .. } => {
            format!(
                "is immune to {} by {}",
                effect_name(realm, effect.effect),
                effect_name(realm, by.effect)
            )
        }
        ActorEvent::AbilityActivated(run) => format!("uses {}", abilities.name(run.ability)),
        ActorEvent::AbilityCancelled(run) => format!("breaks off {}", abilities.name(run.ability)),
        _ => return None,
    })
}
