//! How an attribute comes to its value.

use std::collections::BTreeSet;
use std::sync::Arc;

use gameplay_tags::__private::DenseId;
use gameplay_tags::{TagQuery, TagSet};

use super::entry::OriginKind;
use super::evaluate::unclamped;
use super::fold::{best_of_each_type, fold};
use crate::id::BonusType;
use crate::{ActorView, AttributeId, EffectHandle, EffectId, Op, SourceObject};

/// An attribute's base, each modifier in force, and the clamp.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The attribute.
    pub attribute: AttributeId,
    /// Its base.
    pub base: f64,
    /// The modifiers, in the order that they are folded. Some may not [count](ExplainedModifier::counts).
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
    /// Its type of bonus.
    pub bonus_type: Option<String>,
    /// Whether it is only `for` reads that bring certain tags.
    pub is_tagged: bool,
    /// False if the read lacks those tags, or if a better modifier has the same type of bonus.
    pub counts: bool,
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
    /// The attribute's own `follows`.
    Follows,
}

impl Explanation {
    /// Explains a read that brings `tags`, or else a plain one.
    pub(crate) fn of(
        actor: ActorView<'_>,
        attribute: AttributeId,
        tags: Option<&TagSet>,
    ) -> Option<Self> {
        let attributes = &actor.state.attributes;
        let (cell, def) =
            (attributes.present(attribute)?, actor.catalog().attributes().get(attribute)?);
        let passes = |query: &TagQuery| tags.is_some_and(|tags| query.matches(tags));
        let tagged =
            actor.tagged_entries(attribute).map(|(entry, query)| (entry, Some(passes(query))));
        let mut all = Vec::from_iter(cell.entries.iter().map(|&entry| (entry, None)).chain(tagged));
        all.sort_by(|a, b| a.0.order(&b.0));
        let read = Vec::from_iter(all.iter().filter(|it| it.1 != Some(false)).map(|it| it.0));
        let groups = read.chunk_by(|a, b| a.class.folds_with(b.class));
        let best =
            BTreeSet::from_iter(groups.flat_map(best_of_each_type).map(|entry| entry.origin));

        let modifiers = all.iter().filter_map(|&(entry, passes)| {
            let origin = match entry.origin.kind() {
                OriginKind::Effect(serial, _) => {
                    let spec = &actor.state.effects.get(serial)?.spec;
                    ModifierOrigin::Effect {
                        handle: EffectHandle { actor: actor.id(), serial },
                        effect: spec.effect,
                        source_object: spec.context.source_object.clone(),
                    }
                }
                OriginKind::Host(number) => {
                    let modifier = attributes.host_modifiers.iter().find(|m| m.number == number)?;
                    ModifierOrigin::Host { label: Arc::clone(&modifier.label) }
                }
                OriginKind::Follows => ModifierOrigin::Follows,
            };
            let super::Entry { class, value, stacks, bonus_type, .. } = entry;
            let (op, channel, priority) = (class.op(), class.channel(), class.priority());
            let types = &actor.catalog().0.bonus_types;
            Some(ExplainedModifier {
                op,
                value,
                stacks: stacks as u32,
                channel,
                priority: if op == Op::Override { priority } else { 0 },
                bonus_type: bonus_type
                    .map(|it| types.name(BonusType::from_index(it.get() - 1)).into()),
                is_tagged: passes.is_some(),
                counts: passes != Some(false)
                    && (bonus_type.is_none() || best.contains(&entry.origin)),
                origin,
            })
        });
        let bounds = attributes.bounds(def);
        Some(Self {
            attribute,
            base: cell.base,
            modifiers: modifiers.collect(),
            unclamped: unclamped(attribute, fold(cell.base, &read), def),
            min: bounds.min(),
            max: bounds.max(),
            current: tags.map_or(cell.current.get(), |tags| actor.value_for(attribute, tags))?,
        })
    }
}
