//! What a pile is made of, apart from how many units it has and where it lies.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use definition_kit::{Data, ValueName};
use gameplay_tags::TagSet;
use smallvec::SmallVec;

use crate::ItemKind;
use crate::affix::Rolled;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Goods {
    pub(crate) kind: ItemKind,
    pub(crate) traits: SharedTraits,
}

impl Goods {
    /// Whether units of both could share a pile, if neither holds a container.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.traits.instance.is_none() && self == other
    }

    /// What units that leave a pile are made of. Its instance object stays with it.
    pub(crate) fn split(&self) -> Self {
        let mut goods = self.clone();
        if goods.traits.instance.is_some() {
            goods.traits.edit().instance = None;
        }
        goods
    }
}

/// What tells a pile from others of its kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    pub(crate) counters: Counters,
    pub(crate) tags: TagSet,
    pub(crate) instance: Option<Data>,
    pub(crate) rolled: Rolled,
}

/// Most piles have no traits, or those of their definition, and so need no memory for them.
#[derive(Clone, Default, Eq)]
pub(crate) struct SharedTraits(Option<Arc<Traits>>);

static NO_TRAITS: Traits = Traits {
    counters: Counters(SmallVec::new_const()),
    tags: TagSet::new(),
    instance: None,
    rolled: Rolled::NONE,
};

impl SharedTraits {
    /// Copies them first, if they are shared.
    pub(crate) fn edit(&mut self) -> &mut Traits {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}

impl From<Traits> for SharedTraits {
    fn from(traits: Traits) -> Self {
        Self((traits != NO_TRAITS).then(|| Arc::new(traits)))
    }
}

impl Deref for SharedTraits {
    type Target = Traits;

    #[inline]
    fn deref(&self) -> &Traits {
        self.0.as_deref().unwrap_or(&NO_TRAITS)
    }
}

impl PartialEq for SharedTraits {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<Traits>(&**self, &**other) || **self == **other
    }
}

impl fmt::Debug for SharedTraits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Traits::fmt(self, f)
    }
}

/// Sorted by id, so that equal counters compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counters(SmallVec<[(ValueName, i64); 2]>);

impl Counters {
    #[inline]
    pub(crate) fn as_slice(&self) -> &[(ValueName, i64)] {
        &self.0
    }

    #[inline]
    pub(crate) fn get(&self, name: ValueName) -> Option<i64> {
        self.position(name).ok().map(|at| self.0[at].1)
    }

    /// Sets or removes a counter, and returns what it was.
    pub(crate) fn set(&mut self, name: ValueName, value: Option<i64>) -> Option<i64> {
        match (self.position(name), value) {
            (Ok(at), Some(value)) => Some(std::mem::replace(&mut self.0[at].1, value)),
            (Ok(at), None) => Some(self.0.remove(at).1),
            (Err(at), Some(value)) => {
                self.0.insert(at, (name, value));
                None
            }
            (Err(_), None) => None,
        }
    }

    #[inline]
    fn position(&self, name: ValueName) -> Result<usize, usize> {
        self.0.binary_search_by_key(&name, |&(name, _)| name)
    }
}
