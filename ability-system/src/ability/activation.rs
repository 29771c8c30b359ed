//! A request to start an ability.

use std::sync::Arc;
use std::time::Duration;

use definition_kit::json::{self, is_default};
use definition_kit::saved::Real;
use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, OwnedKey};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Cause, Terms};
use crate::effect::Extras;
use crate::time::{self, Nanos};
use crate::values::{CallerValues, NamedValues};
use crate::{
    AbilityCatalog, AbilityId, AbilitySystem, ActivationError, ActorId, EffectContext, InputId,
    SourceKey, SpecHandle,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[serde(expecting = r#"expected an ability's name, {"input": NAME} or {"spec": HANDLE}"#)]
pub(crate) enum Choice {
    Input(OwnedKey<InputId>),
    Spec(SpecHandle),
    #[serde(untagged)]
    Ability(OwnedKey<AbilityId>),
}

/// An ability to start, and how. An ability's name or id converts into one that has no target.
///
/// If several specs fit, the first that can start is used. They are tried by highest level, then
/// those that come from no item, then by lowest item id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Activation {
    #[serde(rename = "ability")]
    pub(crate) choice: Choice,
    #[serde(rename = "source_key", skip_serializing_if = "is_default")]
    pub(crate) source: Option<SourceKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    targets: Targets,
    #[serde(default, skip_serializing_if = "is_default")]
    values: NamedValues,
    #[serde(skip_serializing_if = "is_default")]
    location: Option<[Real; 3]>,
    #[serde(default, skip_serializing_if = "is_default", with = "json::data")]
    payload: Option<Data>,
    #[serde(default, rename = "early_by_nanos", skip_serializing_if = "is_default")]
    early_by: Nanos,
}

impl Activation {
    #[inline]
    fn of(choice: Choice) -> Self {
        let (targets, values) = Default::default();
        Self { choice, source: None, targets, values, location: None, payload: None, early_by: 0 }
    }

    /// Starts a spec of this ability.
    pub fn new(ability: impl Key<AbilityId>) -> Self {
        Self::of(Choice::Ability(ability.to_ref()))
    }

    /// Starts a spec that is bound to this input.
    pub fn by_input(input: impl Key<InputId>) -> Self {
        Self::of(Choice::Input(input.to_ref()))
    }

    /// Starts this very spec.
    pub fn by_spec(spec: SpecHandle) -> Self {
        Self::of(Choice::Spec(spec))
    }

    /// Starts only a spec that has this source object, such as one granted by a certain item.
    pub fn source_key(self, source: SourceKey) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Adds a target. One that is added twice is one target.
    #[inline]
    pub fn target(mut self, target: ActorId) -> Self {
        self.targets.push(target);
        self
    }

    /// A caller value for its effects.
    pub fn value(mut self, name: impl Key<ValueName>, value: f64) -> Self {
        self.values.push(name, value);
        self
    }

    /// Where it is aimed. Its effects carry this in their context.
    pub fn location(self, location: [f64; 3]) -> Self {
        Self { location: Some(location.map(Real)), ..self }
    }

    /// The game's own values. Its effects carry them in their context.
    pub fn payload(self, payload: Data) -> Self {
        Self { payload: Some(payload), ..self }
    }

    /// Lets it start while no more than this is left of its cooldown. What is left is added to its
    /// cast or, if it has none, to its next cooldown. So the ability is no faster over time.
    pub fn early_by(self, most: Duration) -> Self {
        Self { early_by: time::from_duration(most), ..self }
    }

    /// Its targets, as they were added.
    pub fn targets(&self) -> &[ActorId] {
        &self.targets
    }

    /// What [`payload`](Self::payload) has set.
    pub fn payload_data(&self) -> Option<&Data> {
        self.payload.as_ref()
    }

    /// The key that [`source_key`](Self::source_key) has set.
    pub fn required_source(&self) -> Option<&SourceKey> {
        self.source.as_ref()
    }

    /// The same with names in place of the catalog's ids, so that it can be serialized.
    pub fn by_name(mut self, catalog: &AbilityCatalog) -> Self {
        match &mut self.choice {
            Choice::Ability(key) => *key = key.by_name(|id| catalog.abilities().name(id)),
            Choice::Input(key) => *key = key.by_name(|id| catalog.inputs().name(id)),
            Choice::Spec(_) => {}
        }
        self.values.use_names(catalog.value_names());
        self
    }

    /// The same without the targets that fail a test.
    pub fn retain_targets(mut self, mut keep: impl FnMut(ActorId) -> bool) -> Self {
        self.targets.retain(|target| keep(*target));
        self
    }

    /// Targets that are gone are passed over.
    #[inline(always)]
    pub(crate) fn launch(&self, system: &AbilitySystem) -> Result<Launch<'_>, ActivationError> {
        let mut launch = Launch { early_by: self.early_by, ..Launch::default() };
        if self.location.is_some() || self.payload.is_some() {
            let location = self.location.map(|location| location.map(|number| number.0));
            let extras = Extras { causer: None, location, payload: self.payload.clone() };
            launch.extras = Some(Arc::new(extras));
        }
        if !Extras::are_finite(launch.extras.as_ref()) {
            return Err(ActivationError::BadValue);
        }
        let names = system.catalog.value_names();
        self.values.lay_over(&mut launch.values, names).ok_or(ActivationError::BadValue)?;
        let present = self.targets.iter().filter(|&&target| system.actors.get(target).is_some());
        present.for_each(|&target| launch.targets.push(target));
        if launch.targets.len() > 1 {
            launch.targets = distinct(&launch.targets);
        }
        Ok(launch)
    }
}

impl<K: Key<AbilityId>> From<K> for Activation {
    fn from(ability: K) -> Self {
        Self::new(ability)
    }
}

/// What a run gets from whatever starts it.
#[derive(Debug, Default)]
pub(crate) struct Launch<'a> {
    pub(super) targets: Targets,
    pub(super) values: CallerValues,
    pub(super) extras: Option<Arc<Extras>>,
    pub(super) cause: Cause<'a>,
    /// It answers the actor's own death, or the blow that killed it.
    pub(super) reaches_the_dead: bool,
    /// How much of its cooldown may be left.
    pub(super) early_by: Nanos,
}

pub(crate) type Targets = SmallVec<[ActorId; 2]>;

/// `clone` would go through an iterator, and most runs have one target.
#[inline(always)]
pub(super) fn copy_targets(targets: &[ActorId]) -> Targets {
    match *targets {
        [only] => Targets::from_buf_and_len([only; 2], 1),
        _ => Targets::from_slice(targets),
    }
}

/// Each target once, in the order that they were first named.
pub(crate) fn distinct(targets: &[ActorId]) -> Targets {
    let mut seen = FxHashSet::default();
    targets.iter().copied().filter(|&target| seen.insert(target)).collect()
}

impl Launch<'_> {
    /// Whether [laying it over](Self::over) these terms makes any difference.
    #[inline(always)]
    pub(super) fn changes(&self, spec: &Terms) -> bool {
        !self.values.is_empty() || self.extras.is_some() || spec.context.extras.is_some()
    }

    #[inline(always)]
    pub(super) fn over(&self, spec: &Terms) -> Terms {
        let EffectContext { source, ref source_object, .. } = spec.context;
        let (extras, source_object) = (self.extras.clone(), source_object.clone());
        let values = if self.values.is_empty() {
            spec.values.clone()
        } else {
            self.values.over(&spec.values)
        };
        Terms {
            level: spec.level,
            context: EffectContext { source, source_object, extras },
            values,
        }
    }
}

/// What a server checks in a client's request.
#[easy_ext::ext(HasValues)]
pub impl Activation {
    /// Whether it brings any numbers of its own: caller values, or how early it may be.
    fn has_values(&self) -> bool {
        self.values.iter().next().is_some() || self.early_by > 0
    }
}
