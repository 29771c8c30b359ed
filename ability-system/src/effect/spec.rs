//! An effect that is ready to be applied.

use std::sync::Arc;

use definition_kit::{Data, ValueName};
use gameplay_tags::TagSet;

use super::LastValues;
use crate::ability::Terms;
use crate::actor::Actor;
use crate::catalog::Needs;
use crate::formula::Read;
use crate::values::CallerValues;
use crate::{
    AbilitySystem, ActorId, EffectDefinition, EffectEvent, EffectHandle, EffectId, Side,
    SourceObject,
};

/// Where an effect comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EffectContext {
    pub(crate) source: Option<ActorId>,
    pub(crate) source_object: Option<SourceObject>,
    /// Boxed, because most effects have none.
    pub(crate) extras: Option<Arc<Extras>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Extras {
    pub(crate) causer: Option<ActorId>,
    pub(crate) location: Option<[f64; 3]>,
    pub(crate) payload: Option<Data>,
}

impl Extras {
    /// `None` if there is nothing to keep, as there usually is not.
    #[inline]
    pub(crate) fn shared(self) -> Option<Arc<Self>> {
        (self != Self::default()).then(|| Arc::new(self))
    }

    pub(crate) fn edit(extras: &mut Option<Arc<Self>>) -> &mut Self {
        Arc::make_mut(extras.get_or_insert_default())
    }

    #[inline]
    pub(crate) fn are_finite(extras: Option<&Arc<Self>>) -> bool {
        extras.and_then(|extras| extras.location).is_none_or(|at| at.iter().all(|x| x.is_finite()))
    }
}

impl EffectContext {
    /// The instigator. If a spec was given none, its target becomes the source as it is applied.
    pub fn source(&self) -> Option<ActorId> {
        self.source
    }

    /// The item, or other thing, that it acts for.
    pub fn source_object(&self) -> Option<&SourceObject> {
        self.source_object.as_ref()
    }

    /// The actor that carried it, such as a projectile.
    pub fn causer(&self) -> Option<ActorId> {
        self.extras.as_ref()?.causer
    }

    /// Where it hit.
    pub fn location(&self) -> Option<[f64; 3]> {
        self.extras.as_ref()?.location
    }

    /// The game's own values.
    pub fn payload(&self) -> Option<&Data> {
        self.extras.as_ref()?.payload.as_ref()
    }
}

/// An effect with its level, context and caller values, and what it has captured of its source.
/// It can be applied later, and to many.
#[derive(Debug, PartialEq)]
pub struct EffectSpec {
    pub(crate) effect: EffectId,
    pub(crate) level: f64,
    pub(crate) context: EffectContext,
    pub(crate) values: CallerValues,
    pub(crate) source_tags: TagSet,
    /// Boxed, because most effects capture nothing more.
    pub(crate) captured: Option<Arc<Captured>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Captured {
    pub(crate) snapshots: Vec<(Read, f64)>,
    pub(crate) target_tags: TagSet,
    /// What live reads give once the source is gone.
    pub(crate) last_values: Option<Arc<LastValues>>,
}

/// Inlined, a copy is written straight to where it stays.
impl Clone for EffectSpec {
    #[inline(always)]
    fn clone(&self) -> Self {
        let (source_tags, captured) = (self.source_tags.clone(), self.captured.clone());
        Self {
            context: self.context.clone(),
            values: self.values.clone(),
            source_tags,
            captured,
            ..*self
        }
    }
}

impl EffectSpec {
    #[inline]
    pub(crate) fn new(effect: EffectId, terms: Terms) -> Self {
        let Terms { level, context, values } = terms;
        Self { effect, level, context, values, source_tags: TagSet::new(), captured: None }
    }

    /// A spec with no source, no source object and no caller values.
    #[inline]
    pub(crate) fn blank(effect: EffectId, level: f64) -> Self {
        let (context, values) = Default::default();
        Self::new(effect, Terms { level, context, values })
    }

    /// Its definition.
    pub fn effect(&self) -> EffectId {
        self.effect
    }

    /// Its level.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// Where it comes from.
    pub fn context(&self) -> &EffectContext {
        &self.context
    }

    /// A caller value.
    pub fn value(&self, name: ValueName) -> Option<f64> {
        self.values.get(name)
    }

    /// The tags that its source had when it was made. A grant has none.
    pub fn source_tags(&self) -> &TagSet {
        &self.source_tags
    }

    /// What it hands on to the effects and abilities that follow from it.
    pub(crate) fn terms(&self) -> Terms {
        Terms { level: self.level, context: self.context.clone(), values: self.values.clone() }
    }

    pub(crate) fn captured_mut(&mut self) -> &mut Captured {
        Arc::make_mut(self.captured.get_or_insert_default())
    }

    pub(crate) fn last_values(&self) -> Option<&Arc<LastValues>> {
        self.captured.as_ref()?.last_values.as_ref()
    }

    #[inline]
    pub(crate) fn event(&self, target: ActorId, handle: Option<EffectHandle>) -> EffectEvent {
        let source = self.context.source.unwrap_or(target);
        EffectEvent { target, source, effect: self.effect, level: self.level, handle }
    }

    /// Takes the snapshots of one side that it does not have yet.
    #[cold]
    pub(crate) fn snapshot(
        &mut self,
        def: &EffectDefinition,
        side: Side,
        value: impl Fn(Read) -> f64,
    ) {
        for &read in def.snapshots.iter().filter(|read| read.side == side) {
            let snapshots = &mut self.captured_mut().snapshots;
            if !snapshots.iter().any(|taken| taken.0 == read) {
                snapshots.push((read, value(read)));
            }
        }
    }

    /// Captures a living source, into a spec that has captured none.
    #[inline]
    pub(super) fn capture(&mut self, def: &EffectDefinition, source: &Actor) {
        if !source.tags.is_empty() {
            self.source_tags = source.tags.to_set();
        }
        if !def.snapshots.is_empty() {
            self.snapshot(def, Side::Source, |read| {
                source.attributes.read(read.attribute, read.aspect)
            });
        }
    }

    /// Captures the target as it is now, in place of any earlier capture.
    #[inline(always)]
    pub(crate) fn capture_target(&mut self, def: &EffectDefinition, target: &Actor) {
        if !def.snapshots.is_empty() {
            self.captured_mut().snapshots.retain(|taken| taken.0.side != Side::Target);
            self.snapshot(def, Side::Target, |read| {
                target.attributes.read(read.attribute, read.aspect)
            });
        }
        if def.needs.contains(Needs::TARGET_TAGS) {
            self.captured_mut().target_tags = target.tags.to_set();
        }
    }
}

impl AbilitySystem {
    /// Captures the tags and snapshots of the spec's source, alive or gone.
    pub(crate) fn capture_source(&self, spec: &mut EffectSpec) {
        let def = &self.catalog.effects()[spec.effect];
        let Some(source) = spec.context.source else { return };
        if let Some(source) = self.actors.get(source) {
            spec.capture(def, source);
        } else if let Some(last_values) = spec.last_values().cloned() {
            spec.source_tags = last_values.tags.clone();
            spec.snapshot(def, Side::Source, |read| last_values.read(read.attribute, read.aspect));
        }
    }

    pub(crate) fn spec_on_terms(&self, effect: EffectId, terms: &Terms) -> EffectSpec {
        let mut spec = EffectSpec::new(effect, terms.clone());
        self.capture_source(&mut spec);
        spec
    }

    /// The spec of an effect that `parent` sets off.
    pub(crate) fn chained_spec(&self, effect: EffectId, parent: &EffectSpec) -> EffectSpec {
        let mut spec = EffectSpec::new(effect, parent.terms());
        if let Some(last_values) = parent.last_values() {
            spec.captured_mut().last_values = Some(Arc::clone(last_values));
        }
        self.capture_source(&mut spec);
        spec
    }
}
