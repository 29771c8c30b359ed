//! An activation, as a client sends it.

use std::sync::Arc;

use definition_kit::Data;
use definition_kit::saved::Real;
use gameplay_tags::Key;
use serde::{Deserialize, Serialize};

use crate::ability::Choice;
use crate::effect::Extras;
use crate::id::Serial;
use crate::{AbilityCatalog, Activation, ActorId, SourceKey, SpecHandle};

/// An [`Activation`], by name. Reading it adds nothing to the catalog's tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentActivation {
    choice: SentChoice,
    source: Option<SourceKey>,
    targets: Vec<ActorId>,
    values: Vec<(String, Real)>,
    location: Option<[Real; 3]>,
    payload: Option<Data>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum SentChoice {
    Ability(String),
    Input(String),
    Spec(ActorId, Serial),
}

impl Activation {
    /// The form in which it is sent.
    #[doc(hidden)]
    pub fn to_sent(&self, catalog: &AbilityCatalog) -> SentActivation {
        let (extras, values) = (self.extras.as_deref(), catalog.vocabulary().values());
        SentActivation {
            choice: match &self.choice {
                Choice::Ability(ability) => {
                    SentChoice::Ability(ability.name_in(catalog.abilities().names()).into())
                }
                Choice::Input(input) => SentChoice::Input(input.name_in(catalog.inputs()).into()),
                Choice::Spec(spec) => SentChoice::Spec(spec.actor, spec.serial),
            },
            source: self.source.clone(),
            targets: self.targets.to_vec(),
            values: self
                .values
                .iter()
                .map(|(name, value)| (name.name_in(values).into(), Real(*value)))
                .collect(),
            location: extras.and_then(|extras| extras.location).map(|location| location.map(Real)),
            payload: extras.and_then(|extras| extras.payload.clone()),
        }
    }
}

impl SentActivation {
    /// The activation, with `number` applied to a numbered source.
    pub fn read(self, number: impl Fn(u64) -> u64) -> Activation {
        let mut activation = match self.choice {
            SentChoice::Ability(ability) => Activation::new(ability),
            SentChoice::Input(input) => Activation::by_input(input),
            SentChoice::Spec(actor, serial) => Activation::by_spec(SpecHandle { actor, serial }),
        };
        activation.source = self.source.map(|key| match key {
            SourceKey::Number(old) => SourceKey::Number(number(old)),
            other => other,
        });
        activation.targets = self.targets.into();
        if self.location.is_some() || self.payload.is_some() {
            let location = self.location.map(|location| location.map(|real| real.0));
            activation.extras =
                Some(Arc::new(Extras { causer: None, location, payload: self.payload }));
        }
        self.values
            .into_iter()
            .fold(activation, |activation, (name, value)| activation.value(name, value.0))
    }
}
