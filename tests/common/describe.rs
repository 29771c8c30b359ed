//! Events and state as text with names in place of ids, to compare realms whose ids differ.

use std::collections::BTreeMap;
use std::fmt::Debug;

use panoply::*;

use super::{STATS, actors, piles};

/// The tags that tests bring to a read.
pub(crate) const TAGGED_READS: &[&[&str]] =
    &[&["Damage.Fire", "Item.Odd"], &["Ability.N0", "Item.Even"]];

/// Drains the events.
pub(crate) fn events(realm: &mut Realm) -> Vec<String> {
    let events: Vec<_> = realm.drain_events().collect();
    let catalog = realm.content().catalog();
    let describe = |event: &Event| match event {
        Event::Actor(event) => format!(
            "{:?} {} {}",
            event.kind(),
            event.actor(),
            actor_event(catalog.abilities(), event)
        ),
        Event::Inventory(event) => item_event(catalog.inventory(), event),
        other => format!("{other:?}"),
    };
    events.iter().map(describe).collect()
}

fn actor_event(catalog: &AbilityCatalog, event: &ActorEvent) -> String {
    use ActorEvent::*;

    let fx = |it: &EffectEvent| {
        format!(
            "{} from {} at {} {:?}",
            catalog.effects().name(it.effect),
            it.source,
            it.level,
            it.handle
        )
    };
    let (tags, abilities, attributes) = (catalog.tags(), catalog.abilities(), catalog.attributes());
    let named = |values: &CallerValues| {
        BTreeMap::from_iter(values.iter().map(|it| (catalog.value_names().name(it.0), it.1)))
    };
    match event {
        EffectDetails { effect, context, values, .. } => {
            let context = origin(context);
            format!("{} {context:?} {:?}", fx(effect), named(values))
        }
        EffectApplied(it) | EffectAdded(it) | EffectExecuted(it) | EffectSuppressed(it)
        | EffectResumed(it) => fx(it),
        StacksChanged { effect, old, new, .. } => format!("{} {old} {new}", fx(effect)),
        EffectRemoved { effect, premature, stacks, context, values, .. } => {
            let context = origin(context);
            format!("{} {premature} {stacks} {context:?} {:?}", fx(effect), named(values))
        }
        ImmunityBlocked { effect, by, .. } => format!("{} by {}", fx(effect), fx(by)),
        ModifierSkipped { effect, attribute, .. } => {
            format!("{} {}", fx(effect), attributes.name(*attribute))
        }
        Cue { cue, phase, level, context, magnitude, tags: hit, .. } => {
            let context = origin(context);
            format!(
                "{} {phase:?} {level} {context:?} {magnitude} {:?}",
                tags.name(*cue),
                hit.names(tags)
            )
        }
        AttributeChanged { attribute, old, new, .. } => {
            format!("{} {old:?} {new:?}", attributes.name(*attribute))
        }
        TagChanged { tag, old, new, .. } => format!("{} {old} {new}", tags.name(*tag)),
        AbilityGranted(it) | AbilityRevoked(it) => {
            format!("{} {:?}", abilities.name(it.ability), it.spec)
        }
        AbilityActivated(it) | AbilityCommitted(it) | AbilityEnded(it) | AbilityCancelled(it) => {
            format!("{} {:?}", abilities.name(it.ability), it.run)
        }
        Gameplay { event, .. } => {
            format!(
                "{} {:?} {} {:?}",
                tags.name(event.tag),
                event.other,
                event.magnitude,
                event.tags.names(tags)
            )
        }
        DamageReceived { damage, effect, context, tags: hit, .. } => {
            let context = origin(context);
            format!(
                "{damage:?} {} {context:?} {:?}",
                catalog.effects().name(*effect),
                hit.names(tags)
            )
        }
        _ => String::new(),
    }
}

/// A context without the tags of its item, which it holds as ids.
fn origin(context: &EffectContext) -> impl Debug {
    let object = context.source_object().map(|it| (it.key(), it.data()));
    (context.source(), object, context.causer(), context.location(), context.payload())
}

fn container(catalog: &InventoryCatalog, id: ContainerId) -> String {
    match id.owner_and_name() {
        Some((owner, name)) => format!("{owner}.{}", catalog.container_names().name(name)),
        None => id.to_string(),
    }
}

fn item_event(catalog: &InventoryCatalog, event: &InventoryEvent) -> String {
    use InventoryEvent::*;

    let place = |at: &Location| {
        format!("{} {}:{}", at.owner(), container(catalog, at.container()), at.slot())
    };
    match event {
        Added { item, kind, units, at, .. } => {
            format!("Added {item} {} {units} {}", catalog.items().name(*kind), place(at))
        }
        Removed { item, kind, units, from, .. } => {
            format!("Removed {item} {} {units} {}", catalog.items().name(*kind), place(from))
        }
        Moved { item, from, to, .. } => format!("Moved {item} {} {}", place(from), place(to)),
        Changed { item, change: PileChange::Counter(name), .. } => {
            format!("Changed {item} {}", catalog.value_names().name(*name))
        }
        Changed { item, change, .. } => format!("Changed {item} {change:?}"),
        Selected { container: id, slot, .. } => {
            format!("Selected {} {slot:?}", container(catalog, *id))
        }
        OverflowChanged { container: id, piles, .. } => {
            format!("OverflowChanged {} {piles}", container(catalog, *id))
        }
        other => format!("{other:?}"),
    }
}

/// What a game can read, with all that is derived and so in no save. Numbers are exact.
pub(crate) fn state(realm: &Realm) -> Vec<String> {
    let (catalog, inventory) = (realm.system().catalog(), realm.inventory());
    let mut lines = Vec::new();
    for id in actors(realm) {
        let actor = realm.actor(id).unwrap();
        let archetype = actor.archetype().map(|it| catalog.archetypes().name(it));
        lines.push(format!("{id} is {archetype:?}"));
        lines.extend(actor.attributes().map(|(attribute, value)| {
            format!(
                "{id} {} = {value:?} over {:?}",
                catalog.attributes().name(attribute),
                actor.base(attribute)
            )
        }));
        lines.extend(TAGGED_READS.iter().map(|&tags| {
            let read = |(it, _)| actor.attribute_for(it, tags.iter().copied());
            format!("{id} for {tags:?} = {:?}", Vec::from_iter(actor.attributes().map(read)))
        }));
        lines.extend(
            actor.tags().map(|(tag, count)| format!("{id} {} x{count}", catalog.tags().name(tag))),
        );
        lines.extend(actor.effects().map(|it| {
            let facts = (
                it.handle(),
                it.spec().level(),
                it.stacks(),
                (it.remaining(), it.duration()),
                it.absorb(),
                it.suppression(),
                origin(it.spec().context()),
            );
            format!("{id} {} {facts:?}", catalog.effects().name(it.effect()))
        }));
        lines.extend(actor.abilities().map(|it| {
            let facts = (
                it.handle(),
                it.level(),
                it.is_running(),
                it.source_object().map(SourceObject::key),
                actor.cooldown(it.ability()),
                (actor.charges(it.ability()), actor.next_charge(it.ability())),
            );
            format!("{id} {} {facts:?}", catalog.abilities().name(it.ability()))
        }));
        lines.extend(
            actor.casts().map(|it| format!("{id} casts {:?}", (it.run, it.remaining, it.duration))),
        );
        lines.extend(realm.trade(id).map(|it| {
            let facts = (Vec::from_iter(it.offers()), it.has_accepted(), it.version());
            format!("{id} trades with {} {facts:?}", it.partner().actor())
        }));
        lines.extend(inventory.containers(owner_of(id)).map(|it| {
            let facts = (
                it.capacity(),
                it.overflow(),
                it.weight(),
                it.max_weight(),
                it.selected(),
                it.free(),
            );
            format!("{id} {:?} {facts:?}", it.name())
        }));
    }
    lines.extend(piles(realm).into_iter().map(|it| {
        let place = container(inventory.catalog(), it.container().id());
        let facts = (
            it.slot(),
            it.cell(),
            it.units(),
            it.is_overflow(),
            catalog.tags().name(it.state()),
            it.weight(),
        );
        format!("{} {} in {place} {facts:?}", it.id(), inventory.catalog().items().name(it.kind()))
    }));
    lines.extend(piles(realm).into_iter().map(|it| {
        let stats = Vec::from_iter(STATS.iter().map(|&stat| realm.stat(it.id(), stat)));
        format!("{} {} = {stats:?} {:?}", it.id(), rolled(realm, it), realm.is_usable(it.id()))
    }));
    lines
}

/// A pile's rarity, and its affixes with their rolls.
pub(crate) fn rolled(realm: &Realm, pile: ItemView<'_>) -> String {
    let catalog = realm.inventory().catalog();
    let affixes = pile.affixes().iter().map(|affix| {
        let rolls = affix.rolls().iter().map(|it| (catalog.value_names().name(it.0), it.1));
        (catalog.affixes().name(affix.id()), BTreeMap::from_iter(rolls))
    });
    let rarity = pile.rarity().map(|it| catalog.rarities().name(it));
    format!("{rarity:?} {:?}", BTreeMap::from_iter(affixes))
}
