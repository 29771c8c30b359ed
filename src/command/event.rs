//! Events with names in place of interned ids.

use std::collections::BTreeMap;

use definition_kit::saved::SavedData;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::ContainerPath;
use crate::save::SpecSave;
use crate::{
    AbilityCatalog, ActorEvent, CallerValues, Content, EffectContext, EffectEvent, Event,
    InventoryCatalog, InventoryEvent, Location, PileChange,
};

/// An [`Event`] that serde can write and read. It is one flat object, which has the event's kind
/// under `event`, and its fields beside that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedEvent {
    event: String,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl NamedEvent {
    /// Looks up the names for an event of a realm that has this content.
    pub fn new(event: &Event, content: &Content) -> Self {
        let (event, parts) = match event {
            Event::Inventory(event) => item_event(event, content.catalog().inventory()),
            Event::Actor(event) => actor_event(event, content.catalog().abilities()),
            _ => ("unknown".into(), Value::Null),
        };
        Self { event, fields: serde_json::from_value(parts).unwrap_or_default() }
    }

    /// Its kind, such as `item_moved` or `attribute_changed`.
    pub fn kind(&self) -> &str {
        &self.event
    }

    /// A field, if the event has it and it can be read as a `T`.
    pub fn get<T: DeserializeOwned>(&self, field: &str) -> Option<T> {
        T::deserialize(self.fields.get(field)?).ok()
    }
}

fn item_event(event: &InventoryEvent, catalog: &InventoryCatalog) -> (String, Value) {
    use InventoryEvent::*;
    let name = |kind| catalog.items().name(kind);
    let within = |owner, container| {
        with(json!({ "owner": owner }), json!(ContainerPath::of(container, catalog)))
    };
    let place = |at: Location| with(within(at.owner(), at.container()), json!({"slot": at.slot()}));
    let (kind, fields) = match *event {
        Added { item, kind, units, at, .. } => (
            "item_added",
            json!({"item": item, "kind": name(kind), "units": units, "at": place(at)}),
        ),
        Removed { item, kind, units, from, .. } => (
            "item_removed",
            json!({"item": item, "kind": name(kind), "units": units, "from": place(from)}),
        ),
        Moved { item, from, to, .. } => {
            ("item_moved", json!({"item": item, "from": place(from), "to": place(to)}))
        }
        Changed { item, at, change, .. } => {
            let change = match change {
                PileChange::Units { old, new, .. } => json!({"units": {"old": old, "new": new}}),
                PileChange::Counter(name) => json!({"counter": catalog.value_names().name(name)}),
                other => json!(snake_case(other)),
            };
            ("item_changed", json!({"item": item, "at": place(at), "change": change}))
        }
        Selected { owner, container, slot, .. } => {
            ("selected", with(within(owner, container), json!({"slot": slot})))
        }
        OverflowChanged { owner, container, piles, .. } => {
            ("overflow_changed", with(within(owner, container), json!({"piles": piles})))
        }
        _ => ("unknown", Value::Null),
    };
    (kind.into(), fields)
}

fn actor_event(event: &ActorEvent, catalog: &AbilityCatalog) -> (String, Value) {
    use ActorEvent::*;
    let (tags, attributes, abilities) = (catalog.tags(), catalog.attributes(), catalog.abilities());
    let about = |it: &EffectEvent| {
        let effect = catalog.effects().name(it.effect);
        json!({"effect": effect, "source": it.source, "level": it.level, "handle": it.handle})
    };
    let named = |values: &CallerValues| {
        let each = values.iter().map(|(name, value)| (catalog.value_names().name(name), value));
        json!(BTreeMap::from_iter(each))
    };
    let fields = match event {
        AttributeChanged { attribute, old, new, .. } => {
            json!({"attribute": attributes.name(*attribute), "old": old, "new": new})
        }
        TagChanged { tag, old, new, .. } => json!({"tag": tags.name(*tag), "old": old, "new": new}),
        EffectApplied(it) | EffectAdded(it) | EffectExecuted(it) | EffectSuppressed(it)
        | EffectResumed(it) => about(it),
        StacksChanged { effect, old, new, .. } => {
            with(about(effect), json!({"old": old, "new": new}))
        }
        EffectDetails { effect, context, values, .. } => {
            with(about(effect), json!({"context": origin(context), "values": named(values)}))
        }
        EffectRemoved { effect, premature, stacks, context, values, .. } => with(
            about(effect),
            json!({
                "premature": premature, "stacks": stacks, "context": origin(context),
                "values": named(values),
            }),
        ),
        ImmunityBlocked { effect, by, .. } => with(about(effect), json!({"by": about(by)})),
        ModifierSkipped { effect, attribute, .. } => {
            with(about(effect), json!({"attribute": attributes.name(*attribute)}))
        }
        Cue { cue, phase, level, magnitude, tags: hit, context, .. } => json!({
            "cue": tags.name(*cue), "phase": snake_case(phase), "level": level,
            "magnitude": magnitude, "tags": hit.names(tags), "context": origin(context),
        }),
        AbilityGranted(it) | AbilityRevoked(it) => {
            json!({"ability": abilities.name(it.ability), "spec": it.spec})
        }
        AbilityActivated(it) | AbilityCommitted(it) | AbilityEnded(it) | AbilityCancelled(it) => {
            json!({"ability": abilities.name(it.ability), "run": it.run})
        }
        Launched(shot) => json!({
            "ability": abilities.name(shot.run.ability), "run": shot.run.run, "level": shot.level,
            "targets": shot.targets, "context": origin(&shot.context),
            "specs": Vec::from_iter(shot.specs.iter().map(|spec| SpecSave::of(spec, catalog))),
        }),
        Signal { run, tag, data, .. } => json!({
            "ability": abilities.name(run.ability), "run": run.run, "tag": tags.name(*tag),
            "data": data.clone().map(SavedData),
        }),
        Died { killer, .. } => json!({"killer": killer}),
        Gameplay { event, .. } => json!({
            "tag": tags.name(event.tag), "other": event.other, "magnitude": event.magnitude,
            "tags": event.tags.names(tags), "payload": event.payload.clone().map(SavedData),
        }),
        DamageReceived { damage, effect, tags: hit, context, .. } => json!({
            "effect": catalog.effects().name(*effect), "context": origin(context),
            "amount": damage.amount, "shield_lost": damage.shield_lost,
            "health_lost": damage.health_lost, "shield_broken": damage.shield_broken,
            "depleted": damage.depleted, "tags": hit.names(tags),
        }),
        _ => Value::Null,
    };
    (snake_case(event.kind()), with(json!({"actor": event.actor()}), fields))
}

fn origin(context: &EffectContext) -> Value {
    json!({
        "source": context.source(), "source_object": context.source_object(),
        "causer": context.causer(), "location": context.location(),
        "payload": context.payload().cloned().map(SavedData),
    })
}

/// The fields of two objects together.
fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

/// The name of a variant that has no fields, as serde's `snake_case` would write it.
fn snake_case(variant: impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}
