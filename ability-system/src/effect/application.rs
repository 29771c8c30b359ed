//! A request to apply an effect.

use std::sync::Arc;

use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, OwnedKey};

use super::{Extras, Remains};
use crate::ability::Terms;
use crate::values::{NamedValues, finite};
use crate::{AbilitySystem, ActorId, ApplyError, EffectId, EffectSpec, SourceObject};

/// An effect to apply, and how. A name or an id is one already: at level 1, from the target itself.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Application {
    effect: OwnedKey<EffectId>,
    level: Option<f64>,
    source: Option<ActorId>,
    /// Apart, so that the many applications that have none are quick to make and to drop.
    details: Option<Details>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    source_object: Option<SourceObject>,
    extras: Option<Arc<Extras>>,
    values: NamedValues,
}

impl Application {
    /// An application of this effect.
    #[inline]
    pub fn new(effect: impl Key<EffectId>) -> Self {
        Self { effect: effect.to_ref(), level: None, source: None, details: None }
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
        self.details().source_object = Some(object.into());
        self
    }

    /// A caller value.
    #[inline]
    pub fn value(mut self, name: impl Key<ValueName>, value: f64) -> Self {
        self.details().values.push(name, value);
        self
    }

    /// The actor that carries it, such as a projectile.
    pub fn causer(mut self, causer: ActorId) -> Self {
        Extras::edit(&mut self.details().extras).causer = Some(causer);
        self
    }

    /// Where it hits.
    pub fn location(mut self, location: [f64; 3]) -> Self {
        Extras::edit(&mut self.details().extras).location = Some(location);
        self
    }

    /// The game's own values, which come back in events.
    pub fn payload(mut self, payload: Data) -> Self {
        Extras::edit(&mut self.details().extras).payload = Some(payload);
        self
    }

    #[inline]
    fn details(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    #[inline(always)]
    pub(crate) fn effect(&self, system: &AbilitySystem) -> Result<EffectId, ApplyError> {
        Ok(system.catalog.effects().find(self.effect.key())?.0)
    }

    /// Lays all that it says over a spec of its effect, and captures the source.
    #[inline(always)]
    pub(crate) fn lay_over(
        &mut self,
        spec: &mut EffectSpec,
        system: &AbilitySystem,
    ) -> Result<(), ApplyError> {
        if let Some(level) = self.level {
            spec.level = finite(level).ok_or(ApplyError::BadValue)?;
        }
        if let Some(details) = &mut self.details {
            details.lay_over(spec, system)?;
        }
        if let Some(source) = self.source {
            spec.context.source = Some(system.actor(source)?.id());
        }
        if spec.context.source.is_some() {
            system.capture_source(spec);
        }
        Ok(())
    }
}

impl Details {
    #[inline(never)]
    fn lay_over(
        &mut self,
        spec: &mut EffectSpec,
        system: &AbilitySystem,
    ) -> Result<(), ApplyError> {
        if !(self.values.are_finite() && Extras::are_finite(self.extras.as_ref())) {
            return Err(ApplyError::BadValue);
        }
        self.values.lay_over(&mut spec.values, system.catalog.vocabulary());
        let context = &mut spec.context;
        context.source_object = self.source_object.take().or(context.source_object.take());
        context.extras = self.extras.take().or(context.extras.take());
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
    /// Makes a spec now, to [apply later](crate::ActorMut::apply_spec) or to many. It captures its
    /// source's tags and snapshots. If the source is gone by the time it lands, live reads give
    /// what they would have given now.
    pub fn make_spec(&self, effect: impl Into<Application>) -> Result<EffectSpec, ApplyError> {
        self.resolve_over(effect.into(), None).map(|spec| self.outlast_source(spec))
    }

    pub(crate) fn outlast_source(&self, mut spec: EffectSpec) -> EffectSpec {
        if self.catalog.effects()[spec.effect].needs_source
            && let Some(source) = spec.context.source.and_then(|source| self.actors.get(source))
        {
            spec.captured_mut().remains = Some(Arc::new(Remains::of(source, &self.catalog)));
        }
        spec
    }

    /// Whatever the application leaves unsaid comes from `defaults`.
    pub(crate) fn resolve_over(
        &self,
        mut application: Application,
        defaults: Option<&Terms>,
    ) -> Result<EffectSpec, ApplyError> {
        let effect = application.effect(self)?;
        let mut spec = match defaults {
            Some(terms) => EffectSpec::new(effect, terms.clone()),
            None => EffectSpec::blank(effect, 1.0),
        };
        application.lay_over(&mut spec, self).map(|()| spec)
    }
}
