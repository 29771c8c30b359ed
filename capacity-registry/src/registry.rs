//! Looks up capacity providers by name.

use std::sync::Arc;

use crate::CapacityProvider;

/// The providers that definitions may name. Names ignore letter case.
#[derive(Clone, Debug, Default)]
pub struct CapacityRegistry {
    providers: Vec<(Box<str>, Arc<dyn CapacityProvider>)>,
}

impl CapacityRegistry {
    /// A registry with no providers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a provider, replacing any other with that name.
    pub fn register(&mut self, name: &str, provider: impl CapacityProvider) {
        self.providers.retain(|(other, _)| !unicase::eq(&**other, name));
        self.providers.push((name.into(), Arc::new(provider)));
    }

    /// The provider that is registered under this name.
    pub fn get(&self, name: &str) -> Option<&dyn CapacityProvider> {
        self.iter().find(|&(other, _)| unicase::eq(other, name)).map(|(_, provider)| provider)
    }

    /// Every provider with its name, in the order they were registered.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &dyn CapacityProvider)> {
        self.providers.iter().map(|(name, provider)| (&**name, &**provider))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CapacityQuery, Context, Measure};

    #[test]
    fn a_name_in_another_case_replaces_the_provider() {
        let mut registry = CapacityRegistry::new();
        registry.register("Größe", |_: &str| Ok(|_: &CapacityQuery| Some(1.0)));
        registry.register("GRÖßE", |_: &str| Ok(|_: &CapacityQuery| Some(2.0)));
        assert_eq!(registry.iter().count(), 1);

        let source = registry.get("größe").unwrap().bind("").unwrap();
        let query = CapacityQuery::new(0, Measure::Weight, Context::EMPTY);
        assert_eq!(source.capacity(&query), Some(2.0));
    }
}
