//! A request to start an ability.

use std::sync::Arc;

use definition_kit::json::{self, is_default};
use definition_kit::saved::Real;
use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, OwnedKey};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Terms;
use crate::effect::Extras;
use crate::values::{CallerValues, NamedValues};
use crate::{
    AbilityCatalog, AbilityId, ActivationError, ActorId, GameplayEvent, InputId, SourceKey,
    SpecHandle,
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
    targets: SmallVec<[ActorId; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    values: NamedValues,
    #[serde(skip_serializing_if = "is_default")]
    location: Option<[Real; 3]>,
    #[serde(default, skip_serializing_if = "is_default", with = "json::data")]
    payload: Option<Data>,
}

impl Activation {
    fn of(choice: Choice) -> Self {
        let (targets, values) = Default::default();
        Self { choice, source: None, targets, values, location: None, payload: None }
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

    /// Adds a target.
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

    /// Its targets.
    pub fn targets(&self) -> &[ActorId] {
        &self.targets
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

    pub(crate) fn launch(&self, catalog: &AbilityCatalog) -> Result<Launch<'_>, ActivationError> {
        let location = self.location.map(|location| location.map(|number| number.0));
        let extras = Extras { causer: None, location, payload: self.payload.clone() }.shared();
        let values = (self.values.resolve(catalog.value_names()))
            .filter(|_| Extras::are_finite(extras.as_ref()))
            .ok_or(ActivationError::BadValue)?;
        Ok(Launch { targets: &self.targets, values, extras, event: None })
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
    pub(super) targets: &'a [ActorId],
    pub(super) values: CallerValues,
    pub(super) extras: Option<Arc<Extras>>,
    pub(super) event: Option<&'a GameplayEvent>,
}

impl Launch<'_> {
    pub(super) fn over(&self, spec: &Terms) -> Terms {
        let mut terms = spec.clone();
        terms.values.extend(&self.values);
        terms.context.extras.clone_from(&self.extras);
        terms
    }
}

/// What a server checks in a client's request.
#[easy_ext::ext(HasValues)]
pub impl Activation {
    /// Whether it brings any caller values.
    fn has_values(&self) -> bool {
        self.values.iter().next().is_some()
    }
}
