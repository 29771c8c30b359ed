//! Compiled definitions, found by name or by id.

use std::fmt;

use gameplay_tags::__private::{NameMap, printable};
use gameplay_tags::{Key, NameId, Names};

use crate::__private::Advise;
use crate::{Checker, Vocabulary};

/// A name that nothing has, or an id whose definition is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName(Box<Unknown>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Unknown {
    kind: &'static str,
    name: String,
    nearest: Option<String>,
}

impl UnknownName {
    /// The name that was asked for.
    pub fn name(&self) -> &str {
        &self.0.name
    }
}

/// Making the error.
#[easy_ext::ext(NewUnknownName)]
pub impl UnknownName {
    /// There is no `kind` of this `name` among `known`.
    fn new<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let nearest = nearest(name, known).map(String::from);
        Self(Box::new(Unknown { kind, name: name.into(), nearest }))
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} `{}`", self.0.kind, printable(&self.0.name))?;
        let mut nearest = self.0.nearest.iter();
        nearest.try_for_each(|nearest| write!(f, "; did you mean `{}`?", printable(nearest)))
    }
}

impl std::error::Error for UnknownName {}

/// The known name most like `name`, if any is near enough to have been meant.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 200;
    if name.len() > LONGEST {
        return None;
    }
    let name = name.to_lowercase();
    let near_enough = name.chars().count().div_ceil(2).max(1);
    let (mut best, mut to_beat) = (None, near_enough + 1);
    for known in known.into_iter().filter(|known| known.len() <= LONGEST) {
        let lower = known.to_lowercase();
        let is_part = name.len() >= 3 && lower.contains(&name);
        let mut distance = if is_part { near_enough } else { usize::MAX };
        if least_distance(&name, &lower) < to_beat {
            distance = distance.min(strsim::osa_distance(&name, &lower));
        }
        if distance < to_beat {
            (best, to_beat) = (Some(known), distance);
        }
    }
    best
}

/// A cheap lower bound of the edit distance: each character that one has too many takes an edit.
fn least_distance(first: &str, second: &str) -> usize {
    const BUCKETS: usize = 64;
    let mut surplus = [0_i16; BUCKETS];
    first.chars().for_each(|c| surplus[c as usize % BUCKETS] += 1);
    second.chars().for_each(|c| surplus[c as usize % BUCKETS] -= 1);
    let total = |sign: i16| surplus.iter().map(|count| (count * sign).max(0)).sum::<i16>();
    total(1).max(total(-1)) as usize
}

/// The definitions of one kind.
///
/// Names are declared first, so that definitions can refer to each other in any order. Ids come
/// from the [`Vocabulary`], so there may be ids with no definition here.
#[derive(Debug)]
pub struct Definitions<I: NameId, T> {
    names: Names<I>,
    by_name: NameMap<I>,
    order: Vec<I>,
    by_id: Vec<Option<T>>,
    /// Whether a name is one that no person wrote, and so is never suggested.
    is_made_up: fn(&str) -> bool,
}

impl<I: NameId, T> Definitions<I, T> {
    /// The definition of an id.
    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.by_id.get(id.index())?.as_ref()
    }

    /// The id of a declared name. An id is passed through unchecked.
    #[inline]
    pub fn id(&self, key: impl Key<I>) -> Option<I> {
        key.id_or_name().map_or_else(|name| self.by_name.get(name).copied(), Some)
    }

    /// The id and definition of a name or an id.
    #[inline]
    pub fn find(&self, key: impl Key<I>) -> Result<(I, &T), UnknownName> {
        let key = key.id_or_name();
        let id = key.map_or_else(|name| self.by_name.get(name).copied(), Some);
        id.and_then(|id| Some((id, self.get(id)?))).ok_or_else(|| self.unknown(key))
    }

    #[cold]
    fn unknown(&self, key: Result<I, &str>) -> UnknownName {
        UnknownName::new(I::KIND, key.map_or_else(|name| name, |id| self.name(id)), self.known())
    }

    fn known(&self) -> impl Iterator<Item = &str> {
        self.by_name.iter().map(|(name, _)| name).filter(|name| !(self.is_made_up)(name))
    }

    /// The name of an id, even one with no definition here.
    pub fn name(&self, id: I) -> &str {
        self.names.name(id)
    }

    /// The table that the ids come from.
    pub fn names(&self) -> &Names<I> {
        &self.names
    }

    /// Every definition, in the order of declaration.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.order.iter().filter_map(|&id| Some((id, self.get(id)?)))
    }
}

/// Compiling definitions.
#[easy_ext::ext(Define)]
pub impl<I: NameId, T> Definitions<I, T> {
    /// No definitions yet.
    fn new(vocabulary: &Vocabulary) -> Self {
        let names = vocabulary.names();
        Self {
            names,
            by_name: NameMap::new(),
            order: Vec::new(),
            by_id: Vec::new(),
            is_made_up: |_| false,
        }
    }

    /// Names of this kind are never suggested for a misspelled one.
    fn never_suggesting(self, is_made_up: fn(&str) -> bool) -> Self {
        Self { is_made_up, ..self }
    }

    /// Makes room for so many more definitions.
    fn reserve(&mut self, more: usize) {
        self.by_id.reserve_exact(more);
    }

    /// Claims a name. One that is blank or taken is an error at the checker's place.
    fn declare(&mut self, checker: &mut Checker, name: &str) -> Option<I> {
        if name.trim().is_empty() {
            checker.error(format!("this {} has no name", I::KIND));
            return None;
        }
        if let Some(&first) = self.by_name.get(name) {
            let first = self.names.name(first);
            let problem = checker.error(format!("the {} `{name}` is defined twice", I::KIND));
            if first != name {
                problem.advise(format!("names ignore letter case, so it is the same as `{first}`"));
            }
            return None;
        }
        let id = self.names.intern(name);
        self.by_name.insert(name, id);
        self.order.push(id);
        Some(id)
    }

    /// Lets a further name find a declared id.
    fn alias(&mut self, name: &str, id: I) {
        self.by_name.insert(name, id);
    }

    /// Gives a declared id its definition.
    fn define(&mut self, id: I, definition: T) {
        if self.by_id.len() <= id.index() {
            self.by_id.resize_with(self.order.len().max(id.index() + 1), || None);
        }
        self.by_id[id.index()] = Some(definition);
    }

    /// The id of a declared name. Any other is an error at the checker's place.
    fn refer(&self, checker: &mut Checker, name: &str) -> Option<I> {
        let id = self.by_name.get(name).copied();
        if id.is_none() {
            checker.unknown(I::KIND, name, self.known());
        }
        id
    }

    /// The definition of an id, while compiling.
    fn get_mut(&mut self, id: I) -> Option<&mut T> {
        self.by_id.get_mut(id.index())?.as_mut()
    }
}

/// For ids that compiled definitions hold of each other.
///
/// # Panics
///
/// If the id has no definition. Use [`get`](Definitions::get) for an id from outside.
impl<I: NameId, T> std::ops::Index<I> for Definitions<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        self.get(id).expect("compiled definitions refer only to each other")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_name_is_suggested() {
        let known = ["fireball", "blink", "IncomingDamage"];
        assert_eq!(nearest("Firebell", known), Some("fireball"));
        assert_eq!(nearest("damage", known), Some("IncomingDamage"));
        assert_eq!(nearest("teleport", known), None);
    }
}
