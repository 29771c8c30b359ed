//! Tells when two keys of a table name the same thing.

use gameplay_tags::__private::NameMap;

/// A map by name, in any letter case. Among attributes, `Armor` and `Combat.Armor` find each other,
/// but `Combat.Armor` and `Siege.Armor` do not.
pub(in crate::content) struct Names<T> {
    by_spelling: NameMap<T>,
    /// What is under `Set.Name`, by `Name`. There is none unless the names are of attributes.
    by_own_name: Option<NameMap<T>>,
}

impl<T: Copy> Names<T> {
    pub(super) fn plain() -> Self {
        Self { by_spelling: NameMap::new(), by_own_name: None }
    }

    pub(in crate::content) fn of_attributes() -> Self {
        Self { by_spelling: NameMap::new(), by_own_name: Some(NameMap::new()) }
    }

    pub(in crate::content) fn get(&self, name: &str) -> Option<T> {
        let in_other_form = || match (self.by_own_name.as_ref()?, name.rsplit_once('.')) {
            (_, Some((_, own_name))) => self.by_spelling.get(own_name),
            (by_own_name, None) => by_own_name.get(name),
        };
        self.by_spelling.get(name).or_else(in_other_form).copied()
    }

    pub(in crate::content) fn insert(&mut self, name: &str, value: T) {
        self.by_spelling.insert(name, value);
        if let (Some(names), Some((_, own_name))) = (&mut self.by_own_name, name.rsplit_once('.')) {
            names.insert(own_name, value);
        }
    }
}
