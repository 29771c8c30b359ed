//! Reading a spec.

use std::fmt;

use serde::de::DeserializeOwned;

use super::{Holder, Spec};
use crate::{AbilityDefinition, AbilityId, ActorView, InputId, SourceObject, SpecHandle, Variable};

/// An ability as one actor holds it, from one source.
#[derive(Clone, Copy)]
pub struct AbilitySpec<'a> {
    pub(crate) actor: ActorView<'a>,
    pub(crate) state: &'a Spec,
}

impl<'a> AbilitySpec<'a> {
    /// Its handle.
    pub fn handle(self) -> SpecHandle {
        SpecHandle { actor: self.actor.id(), serial: self.state.serial }
    }

    /// The id of its definition.
    pub fn ability(self) -> AbilityId {
        self.state.ability
    }

    /// Its definition.
    pub fn definition(self) -> &'a AbilityDefinition {
        &self.actor.catalog().abilities()[self.ability()]
    }

    /// Its level.
    pub fn level(self) -> f64 {
        self.state.terms.level
    }

    /// The input that it is bound to.
    pub fn input(self) -> Option<InputId> {
        self.state.input
    }

    /// The item, or other thing, that it acts for.
    pub fn source_object(self) -> Option<&'a SourceObject> {
        self.state.terms.context.source_object()
    }

    /// Whether the host gives it directly.
    pub fn is_granted(self) -> bool {
        matches!(self.state.holder, Holder::Grant(_))
    }

    /// Whether it has a run.
    pub fn is_running(self) -> bool {
        self.actor.state.abilities.is_running(self.state.serial)
    }

    /// A variable that its `per_actor` behavior keeps.
    pub fn variable<T: DeserializeOwned + Default>(self, variable: Variable<T>) -> T {
        self.state.variables.get(variable)
    }
}

impl fmt::Debug for AbilitySpec<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
