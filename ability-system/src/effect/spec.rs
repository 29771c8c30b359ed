//! An effect that is ready to be applied.

use std::sync::Arc;

use definition_kit::{Data, ValueName};
use gameplay_tags::TagSet;
use smallvec::SmallVec;

use super::inputs::LastTagged;
use super::{Activator, LastValues};
use crate::ability::Terms;
use crate::catalog::Needs;
use crate::formula::Read;
use crate::values::CallerValues;
use crate::{
    AbilitySystem, ActorId, ActorView, EffectDefinition, EffectEvent, EffectHandle, EffectId, Side,
    SourceKey, SourceObject,
};

/// Where an effect comes from.
#[derive(Debug, Default, PartialEq)]
#[repr(C)]
pub struct EffectContext {
    pub(crate) source: Option<ActorId>,
    pub(crate) source_object: Option<SourceObject>,
    /// Boxed, because most effects have none.
    pub(crate) extras: Option<Arc<Extras>>,
}

/// Inlined, a copy is written straight to where it stays.
impl Clone for EffectContext {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { extras: self.extras.clone(), source_object: self.source_object.clone(), ..*self }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Extras {
    pub(crate) causer: Option<ActorId>,
    pub(crate) location: Option<[f64; 3]>,
    pub(crate) payload: Option<Data>,
}

impl Extras {
    pub(crate) fn edit(extras: &mut Option<Arc<Self>>) -> &mut Self {
        Arc::make_mut(extras.get_or_insert_default())
    }

    #[inline]
    pub(crate) fn are_finite(extras: Option<&Arc<Self>>) -> bool {
        extras.and_then(|extras| extras.location).is_none_or(|at| at.iter().all(|x| x.is_finite()))
    }
}

impl EffectContext {
    /// Whether dropping it frees nothing.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        let Self { source: _, source_object, extras } = self;
        let is_plain = |SourceObject { key, data, tags }: &SourceObject| {
            matches!(key, SourceKey::Number(_)) && data.is_none() && tags.is_none()
        };
        extras.is_none() && source_object.as_ref().is_none_or(is_plain)
    }

    /// The instigator. If a spec was given none, its target becomes the source as it is applied.
    /// It may be an actor that is gone, or that stayed in another realm.
    /// On a replica there is none if the client cannot see it.
    pub fn source(&self) -> Option<ActorId> {
        self.source
    }

    /// The item, or other thing, that it acts for.
    #[inline]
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
    #[inline]
    pub fn payload(&self) -> Option<&Data> {
        self.extras.as_ref()?.payload.as_ref()
    }
}

/// An effect with its level, context and caller values, and what it has captured of its source.
/// It can be applied later, and to many.
#[derive(Debug, PartialEq)]
// What each event of an active effect needs comes first.
#[repr(C)]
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
    pub(crate) snapshots: SmallVec<[(Read, f64); 2]>,
    pub(crate) target_tags: TagSet,
    /// What live reads give once the source is gone.
    pub(crate) last_values: Option<Arc<LastValues>>,
    pub(crate) last_tagged: LastTagged,
    /// It is kept only if the effect [needs it](Needs::ACTIVATOR).
    pub(crate) activator: Option<Activator>,
}

impl Captured {
    #[inline(never)]
    fn of(activator: Activator) -> Arc<Self> {
        Arc::new(Self { activator: Some(activator), ..Self::default() })
    }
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
    #[inline]
    pub fn context(&self) -> &EffectContext {
        &self.context
    }

    /// A caller value.
    pub fn value(&self, name: ValueName) -> Option<f64> {
        self.values.get(name)
    }

    /// All its caller values.
    pub fn values(&self) -> &CallerValues {
        &self.values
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
    pub(crate) fn activator(&self) -> Option<Activator> {
        self.captured.as_ref()?.activator
    }

    #[inline]
    pub(crate) fn event(&self, target: ActorId, handle: Option<EffectHandle>) -> EffectEvent {
        let source = self.context.source.unwrap_or(target);
        EffectEvent { target, source, effect: self.effect, level: self.level, handle }
    }

    /// Takes the snapshots of one side that it does not have yet.
    #[inline(never)]
    pub(crate) fn snapshot(
        &mut self,
        def: &EffectDefinition,
        side: Side,
        value: impl Fn(Read, &Self) -> f64,
    ) {
        for &read in def.snapshots.iter().filter(|read| read.side == side) {
            if !self.snapshots().iter().any(|taken| taken.0 == read) {
                let taken = (read, value(read, self));
                match &mut self.captured {
                    Some(captured) => Arc::make_mut(captured).snapshots.push(taken),
                    none => {
                        let snapshots = SmallVec::from_buf_and_len([taken; 2], 1);
                        *none = Some(Arc::new(Captured { snapshots, ..Captured::default() }));
                    }
                }
            }
        }
    }

    #[inline]
    pub(super) fn snapshots(&self) -> &[(Read, f64)] {
        self.captured.as_ref().map_or(&[], |captured| &captured.snapshots)
    }

    /// Captures a living source, into a spec that has captured none.
    #[inline(always)]
    pub(super) fn capture(&mut self, def: &EffectDefinition, source: ActorView<'_>) {
        if !source.state.tags.is_empty() {
            self.source_tags = source.state.tags.to_set();
        }
        if !def.snapshots.is_empty() {
            self.snapshot(def, Side::Source, |read, spec| source.read(read, spec));
        }
    }

    /// The same for a source that is gone.
    #[cold]
    fn capture_last_values(&mut self, def: &EffectDefinition) {
        if let Some(last_values) = self.last_values().cloned() {
            self.source_tags = last_values.tags.clone();
            self.snapshot(def, Side::Source, |read, spec| spec.last_read(read, &last_values));
        }
    }

    /// Takes the snapshots of one side, in place of any earlier ones.
    pub(super) fn snapshot_anew(
        &mut self,
        def: &EffectDefinition,
        side: Side,
        actor: ActorView<'_>,
    ) {
        if self.captured.is_none() || self.snapshots().iter().any(|taken| taken.0.side == side) {
            self.captured_mut().snapshots.retain(|taken| taken.0.side != side);
        }
        self.snapshot(def, side, |read, spec| actor.read(read, spec));
    }

    /// Captures the target as it is now, in place of any earlier capture.
    #[inline(always)]
    pub(crate) fn capture_target(&mut self, def: &EffectDefinition, target: ActorView<'_>) {
        if def.snapshots.iter().any(|read| read.side == Side::Target) {
            self.snapshot_anew(def, Side::Target, target);
        }
        if def.needs.contains(Needs::TARGET_TAGS) {
            self.captured_mut().target_tags = target.state.tags.to_set();
        }
    }
}

impl AbilitySystem {
    /// Captures the tags and snapshots of the spec's source, alive or gone.
    #[inline(always)]
    pub(crate) fn capture_source(&self, spec: &mut EffectSpec) {
        let def = &self.catalog.effects()[spec.effect];
        let Some(source) = spec.context.source else { return };
        match self.actor(source) {
            Ok(source) => spec.capture(def, source),
            Err(_) => spec.capture_last_values(def),
        }
    }

    /// A spec that has yet to capture its source.
    #[inline(always)]
    pub(crate) fn bare_spec(
        &self,
        effect: EffectId,
        terms: &Terms,
        activator: Option<Activator>,
    ) -> EffectSpec {
        let needs = self.catalog.effects()[effect].needs;
        let captured = activator.filter(|_| needs.contains(Needs::ACTIVATOR)).map(Captured::of);
        let (level, context, values) = (terms.level, terms.context.clone(), terms.values.clone());
        EffectSpec { effect, level, context, values, source_tags: TagSet::new(), captured }
    }

    #[inline(always)]
    pub(crate) fn spec_on_terms(
        &self,
        effect: EffectId,
        terms: &Terms,
        activator: Option<Activator>,
    ) -> EffectSpec {
        let mut spec = self.bare_spec(effect, terms, activator);
        self.capture_source(&mut spec);
        spec
    }

    /// The spec of an effect that `parent` sets off. It has yet to capture its source.
    pub(crate) fn sequel_of(&self, parent: &EffectSpec, effect: EffectId) -> EffectSpec {
        let mut spec = self.bare_spec(effect, &parent.terms(), parent.activator());
        if let Some(from) = &parent.captured
            && (from.last_values.is_some() || !from.last_tagged.is_empty())
        {
            let to = spec.captured_mut();
            (to.last_values, to.last_tagged) = (from.last_values.clone(), from.last_tagged.clone());
        }
        spec
    }
}
