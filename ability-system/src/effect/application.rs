//! A request to apply an effect.

use std::sync::Arc;

use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, OwnedKey};

use super::{Extras, Remains};
use crate::ability::Terms;
use crate::values::{NamedValues, finite};
use crate::{
    AbilitySystem, ActorId, ApplyError, EffectContext, EffectId, EffectSpec, SourceObject,
};

/// An effect to apply, and how. A name or an id is one already: at level 1, from the target itself.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Application {
    effect: OwnedKey<EffectId>,
    level: Option<f64>,
    context: EffectContext,
    values: NamedValues,
}

impl Application {
    /// An application of this effect.
    #[inline]
    pub fn new(effect: impl Key<EffectId>) -> Self {
        let (context, values) = Default::default();
        Self { effect: effect.to_ref(), level: None, context, values }
    }

    /// Its level.
    #[inline]
    pub fn level(self, level: f64) -> Self {
        Self { level: Some(level), ..self }
    }

    /// The actor that it comes from.
    #[inline]
    pub fn source(mut self, source: ActorId) -> Self {
        self.context.source = Some(source);
        self
    }

    /// The item, or other thing, that it acts for.
    pub fn source_object(mut self, object: impl Into<SourceObject>) -> Self {
        self.context.source_object = Some(object.into());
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
        Extras::edit(&mut self.context.extras).causer = Some(causer);
        self
    }

    /// Where it hits.
    pub fn location(mut self, location: [f64; 3]) -> Self {
        Extras::edit(&mut self.context.extras).location = Some(location);
        self
    }

    /// The game's own values, which come back in events.
    pub fn payload(mut self, payload: Data) -> Self {
        Extras::edit(&mut self.context.extras).payload = Some(payload);
        self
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
        self.resolve(effect.into()).map(|spec| self.outlast_source(spec))
    }

    pub(crate) fn outlast_source(&self, mut spec: EffectSpec) -> EffectSpec {
        if self.catalog.effects()[spec.effect].needs_source
            && let Some(source) = spec.context.source.and_then(|source| self.actors.get(source))
        {
            spec.captured_mut().remains = Some(Arc::new(Remains::of(source, &self.catalog)));
        }
        spec
    }

    #[inline(always)]
    pub(crate) fn resolve(&self, application: Application) -> Result<EffectSpec, ApplyError> {
        self.resolve_over(application, None)
    }

    /// Whatever the application leaves unsaid comes from `defaults`.
    #[inline(always)]
    pub(crate) fn resolve_over(
        &self,
        application: Application,
        defaults: Option<&Terms>,
    ) -> Result<EffectSpec, ApplyError> {
        let Application { effect, level, mut context, values } = application;
        let (effect, _) = self.catalog.effects().find(effect)?;
        let mut values = values.resolve(self.catalog.vocabulary()).ok_or(ApplyError::BadValue)?;
        let level = level.or(defaults.map(|terms| terms.level)).unwrap_or(1.0);
        let level = finite(level).ok_or(ApplyError::BadValue)?;
        if !Extras::are_finite(context.extras.as_ref()) {
            return Err(ApplyError::BadValue);
        }
        if let Some(source) = context.source {
            self.actor(source)?;
        }
        if let Some(defaults) = defaults {
            let inherited = defaults.context.clone();
            context.source = context.source.or(inherited.source);
            context.source_object = context.source_object.or(inherited.source_object);
            context.extras = context.extras.or(inherited.extras);
            let given = std::mem::replace(&mut values, defaults.values.clone());
            values.extend(&given);
        }
        let mut spec = EffectSpec::new(effect, Terms { level, context, values });
        if spec.context.source.is_some() {
            self.capture_source(&mut spec);
        }
        Ok(spec)
    }
}
