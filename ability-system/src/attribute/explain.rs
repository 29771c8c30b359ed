//! How an attribute comes to its value.

use std::sync::Arc;

use super::evaluate::unclamped;
use super::fold::Origin;
use crate::{ActorView, AttributeId, EffectHandle, EffectId, Op, SourceObject};

/// An attribute's base, each modifier in force, and the clamp.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The attribute.
    pub attribute: AttributeId,
    /// Its base.
    pub base: f64,
    /// The modifiers, in the order that they count.
    pub modifiers: Vec<ExplainedModifier>,
    /// The value after the modifiers and the set's hooks.
    pub unclamped: f64,
    /// The lower bound now.
    pub min: Option<f64>,
    /// The upper bound now.
    pub max: Option<f64>,
    /// The current value.
    pub current: f64,
}

/// One modifier of an [`Explanation`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedModifier {
    /// What it does.
    pub op: Op,
    /// Its value for one stack; NaN if it is skipped.
    pub value: f64,
    /// How many times it counts.
    pub stacks: u32,
    /// Its channel.
    pub channel: u8,
    /// Its priority among overrides.
    pub priority: i32,
    /// Where it comes from.
    pub origin: ModifierOrigin,
}

/// Where a modifier comes from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ModifierOrigin {
    /// An active effect.
    #[non_exhaustive]
    Effect {
        /// The instance.
        handle: EffectHandle,
        /// Its definition.
        effect: EffectId,
        /// What it acts for.
        source_object: Option<SourceObject>,
    },
    /// The host, as an inventory does for a container's weight.
    #[non_exhaustive]
    Host {
        /// What the host calls it.
        label: Arc<str>,
    },
}

impl Explanation {
    pub(crate) fn of(actor: ActorView<'_>, attribute: AttributeId) -> Option<Self> {
        let attributes = &actor.state.attributes;
        let (cell, def) =
            (attributes.present(attribute)?, actor.catalog().attributes().get(attribute)?);
        let modifiers = cell.entries.iter().filter_map(|entry| {
            let origin = match entry.origin {
                Origin::Effect(serial, _) => {
                    let spec = &actor.state.effects.get(serial)?.spec;
                    ModifierOrigin::Effect {
                        handle: EffectHandle { actor: actor.id(), serial },
                        effect: spec.effect,
                        source_object: spec.context.source_object.clone(),
                    }
                }
                Origin::Host(number) => {
                    let modifier = attributes.host_modifiers.iter().find(|m| m.number == number)?;
                    ModifierOrigin::Host { label: Arc::clone(&modifier.label) }
                }
            };
            let super::Entry { op, value, stacks, channel, priority, .. } = *entry;
            Some(ExplainedModifier { op, value, stacks, channel, priority, origin })
        });
        let bounds = attributes.bounds(def);
        Some(Self {
            attribute,
            base: cell.base,
            modifiers: modifiers.collect(),
            unclamped: unclamped(attribute, cell, def),
            min: bounds.min,
            max: bounds.max,
            current: cell.current.get()?,
        })
    }
}
