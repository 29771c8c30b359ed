//! A request to apply an effect.

use std::sync::Arc;

use definition_kit::json::{self, is_default};
use definition_kit::saved::Real;
use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, OwnedKey};
use serde::{Deserialize, Serialize};

use super::{Extras, LastValues};
use crate::catalog::Needs;
use crate::values::{NamedValues, finite};
use crate::{
    AbilityCatalog, AbilitySystem, ActorId, ApplyError, EffectId, EffectSpec, SourceObject,
};

/// An effect to apply, and how. An effect's name or id converts into one at level 1, whose source
/// is the target itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Application {
    effect: OwnedKey<EffectId>,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "json::float")]
    level: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    source: Option<ActorId>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) source_object: Option<SourceObject>,
    #[serde(default, skip_serializing_if = "is_default")]
    values: NamedValues,
    #[serde(skip_serializing_if = "is_default")]
    causer: Option<ActorId>,
    #[serde(skip_serializing_if = "is_default")]
    location: Option<[Real; 3]>,
    #[serde(default, skip_serializing_if = "is_default", with = "json::data")]
    payload: Option<Data>,
}

impl Application {
    /// An application of this effect.
    #[inline]
    pub fn new(effect: impl Key<EffectId>) -> Self {
        let (level, source, source_object, values, causer, location, payload) = Default::default();
        let effect = effect.to_ref();
        Self { effect, level, source, source_object, values, causer, location, payload }
    }

    /// Its level.
    #[inline]
    pub fn level(mut self, level: f64) -> Self {
        self.level = Some(level);
        self
    }

    /// The actor that it comes from.
    #[inline]
    pub fn source(mut self, source: ActorId) -> Self {
        self.source = Some(source);
        self
    }

    /// The item, or other thing, that it acts for.
    pub fn source_object(mut self, object: impl Into<SourceObject>) -> Self {
        self.source_object = Some(object.into());
        self
    }

    /// A caller value.
    #[inline]
    pub fn value(mut self, name: impl Key<ValueName>, value: f64) -> Self {
        self.values.push(name, value);
        self
    }

    /// The actor that carries it, such as a projectile.
    pub fn causer(mut self, causer: ActorId) -> Self {
        self.causer = Some(causer);
        self
    }

    /// Where it hits.
    pub fn location(mut self, location: [f64; 3]) -> Self {
        self.location = Some(location.map(Real));
        self
    }

    /// The game's own values, which come back in events.
    pub fn payload(mut self, payload: Data) -> Self {
        self.payload = Some(payload);
        self
    }

    /// The same with names in place of the catalog's ids, so that it can be serialized.
    pub fn by_name(mut self, catalog: &AbilityCatalog) -> Self {
        self.effect = self.effect.by_name(|id| catalog.effects().name(id));
        self.values.use_names(catalog.value_names());
        self
    }

    #[inline(always)]
    pub(crate) fn effect(&self, system: &AbilitySystem) -> Result<EffectId, ApplyError> {
        Ok(system.catalog.effects().find(self.effect.key())?.0)
    }

    /// Moves what has been set here into a spec of its effect, and captures the source.
    #[inline(always)]
    pub(crate) fn lay_over(
        &mut self,
        spec: &mut EffectSpec,
        system: &AbilitySystem,
    ) -> Result<(), ApplyError> {
        if let Some(level) = self.level {
            spec.level = finite(level).ok_or(ApplyError::BadValue)?;
        }
        if self.causer.is_some() || self.location.is_some() || self.payload.is_some() {
            let location = self.location.map(|location| location.map(|number| number.0));
            let extras = Extras { causer: self.causer, location, payload: self.payload.take() };
            spec.context.extras = Some(Arc::new(extras));
        }
        if !Extras::are_finite(spec.context.extras.as_ref()) {
            return Err(ApplyError::BadValue);
        }
        let names = system.catalog.value_names();
        self.values.lay_over(&mut spec.values, names).ok_or(ApplyError::BadValue)?;
        if self.source_object.is_some() {
            spec.context.source_object = self.source_object.take();
        }
        spec.context.source = self.source.or(spec.context.source);
        if spec.context.source.is_some() {
            system.capture_source(spec);
        }
        Ok(())
    }
}

impl<K: Key<EffectId>> From<K> for Application {
    #[inline]
    fn from(effect: K) -> Self {
        Self::new(effect)
    }
}

impl AbilitySystem {
    /// Makes a spec now, to [apply later](crate::ActorMut::apply_spec) or to several actors. It
    /// captures its source's tags and snapshots. If the source is gone by the time the effect is
    /// applied, live reads of the source give the values that it has now.
    pub fn make_spec(&self, effect: impl Into<Application>) -> Result<EffectSpec, ApplyError> {
        self.resolve_over(effect.into(), |effect| EffectSpec::blank(effect, 1.0))
            .map(|spec| self.outlast_source(spec))
    }

    pub(crate) fn outlast_source(&self, mut spec: EffectSpec) -> EffectSpec {
        if self.catalog.effects()[spec.effect].needs.contains(Needs::SOURCE)
            && let Some(source) = spec.context.source.and_then(|source| self.actors.get(source))
        {
            spec.captured_mut().last_values = Some(Arc::new(LastValues::of(source, &self.catalog)));
            spec.captured_mut().last_tagged = self.last_tagged(&spec, source);
        }
        spec
    }

    /// Whatever the application leaves unsaid comes from the spec that `defaults` makes.
    pub(crate) fn resolve_over(
        &self,
        mut application: Application,
        defaults: impl FnOnce(EffectId) -> EffectSpec,
    ) -> Result<EffectSpec, ApplyError> {
        let mut spec = defaults(application.effect(self)?);
        application.lay_over(&mut spec, self).map(|()| spec)
    }
}
