//! A request to start an ability.

use std::sync::Arc;

use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, OwnedKey};
use smallvec::SmallVec;

use super::Terms;
use crate::effect::Extras;
use crate::values::{CallerValues, NamedValues};
use crate::{
    AbilityCatalog, AbilityId, ActivationError, ActorId, GameplayEvent, InputId, SourceKey,
    SpecHandle,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    Ability(OwnedKey<AbilityId>),
    Input(OwnedKey<InputId>),
    Spec(SpecHandle),
}

/// An ability to start, and how. A name or an id is one already, with no target.
///
/// Of the specs that fit, the first that can start does: by highest level, then one from no item,
/// then by lowest item id.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Activation {
    pub(crate) choice: Choice,
    pub(crate) source: Option<SourceKey>,
    pub(crate) targets: SmallVec<[ActorId; 2]>,
    pub(crate) values: NamedValues,
    pub(crate) extras: Option<Arc<Extras>>,
}

impl Activation {
    fn of(choice: Choice) -> Self {
        Self {
            choice,
            source: None,
            targets: SmallVec::new(),
            values: NamedValues::default(),
            extras: None,
        }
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

    /// Only a spec with this source object will do.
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
    pub fn location(mut self, location: [f64; 3]) -> Self {
        Extras::edit(&mut self.extras).location = Some(location);
        self
    }

    /// The game's own values. Its effects carry them in their context.
    pub fn payload(mut self, payload: Data) -> Self {
        Extras::edit(&mut self.extras).payload = Some(payload);
        self
    }

    /// Its targets.
    pub fn targets(&self) -> &[ActorId] {
        &self.targets
    }

    /// Whether it brings any caller values.
    #[doc(hidden)]
    pub fn has_values(&self) -> bool {
        self.values.iter().next().is_some()
    }

    pub(crate) fn launch(&self, catalog: &AbilityCatalog) -> Result<Launch<'_>, ActivationError> {
        let values = self.values.resolve(catalog.vocabulary());
        let values = values
            .filter(|_| Extras::are_finite(self.extras.as_ref()))
            .ok_or(ActivationError::BadValue)?;
        Ok(Launch { targets: &self.targets, values, extras: self.extras.clone(), event: None })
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
