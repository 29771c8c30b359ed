//! What a behavior remembers.

use std::fmt;
use std::marker::PhantomData;

use definition_kit::Data;
use serde::de::DeserializeOwned;

/// The name and type of a [`Behavior`](crate::Behavior)'s variable. Until it is set, it has its
/// type's default.
///
/// ```
/// const COMBO: ability_system::Variable<u32> = ability_system::Variable::new("combo");
/// ```
pub struct Variable<T> {
    pub(crate) name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Variable<T> {
    /// A variable. Saves know it by this name.
    pub const fn new(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }
}

impl<T: DeserializeOwned> Variable<T> {
    /// Its entry in [`Behavior::variables`](crate::Behavior::variables).
    pub fn declare(self) -> VariableType {
        VariableType { name: self.name, fits: |data| data.get::<T>().is_ok() }
    }
}

/// A [`Variable`] of any type.
#[derive(Clone, Copy, Debug)]
pub struct VariableType {
    name: &'static str,
    fits: fn(&Data) -> bool,
}

impl VariableType {
    /// Whether a saved value is another variable's, or else of this one's type.
    pub(crate) fn admits(&self, name: &str, data: &Data) -> bool {
        self.name != name || (self.fits)(data)
    }
}

impl<T> Clone for Variable<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Variable<T> {}

impl<T> fmt::Debug for Variable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Variable({})", self.name)
    }
}

/// Sorted by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variables(pub(crate) Vec<(Box<str>, Data)>);

impl Variables {
    pub(crate) fn get<T: DeserializeOwned + Default>(&self, variable: Variable<T>) -> T {
        let stored = self.0.iter().find(|(name, _)| **name == *variable.name);
        stored.and_then(|(_, data)| data.get().ok()).unwrap_or_default()
    }

    pub(crate) fn set(&mut self, name: &str, data: Data) {
        match self.0.binary_search_by(|(other, _)| (**other).cmp(name)) {
            Ok(at) => self.0[at].1 = data,
            Err(at) => self.0.insert(at, (name.into(), data)),
        }
    }
}
