//! Arguments that may be a name or, as the fast path, its id.

#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{NameId, Names};

/// A name, or the id that it resolves to.
pub trait Key<I: NameId>: Resolve<I> {}

/// What Panoply does with a [`Key`].
pub trait Resolve<I: NameId> {
    /// The id, or else the name that still has to be looked up.
    fn id_or_name(&self) -> Result<I, &str>;

    /// This key as an owned value.
    #[inline]
    fn to_ref(&self) -> OwnedKey<I> {
        self.id_or_name().map_or_else(|name| OwnedKey(Err(name.into())), |id| OwnedKey(Ok(id)))
    }

    /// The id, if the table has met the name.
    #[inline]
    fn find_in(&self, names: &Names<I>) -> Option<I> {
        self.id_or_name().map_or_else(|name| names.get(name), Some)
    }

    /// The name, as it was given or as the table spells it.
    fn name_in<'a>(&'a self, names: &'a Names<I>) -> &'a str {
        self.id_or_name().map_or_else(|name| name, |id| names.name(id))
    }

    /// The id; a new name is added to the table.
    #[inline]
    fn intern_in(&self, names: &Names<I>) -> I {
        self.id_or_name().unwrap_or_else(|name| names.intern(name))
    }
}

/// An owned [`Key`], as requests keep it until they run.
///
/// In serde it is a name. One that holds an id fails to serialize, because the id would mean
/// something else in another run of the program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, Serialize, Deserialize))]
#[cfg_attr(feature = "reflect", reflect(where I: NameId))]
pub struct OwnedKey<I>(Result<I, Box<str>>);

impl<I: NameId> Key<I> for I {}
impl<I: NameId> Resolve<I> for I {
    #[inline]
    fn id_or_name(&self) -> Result<I, &str> {
        Ok(*self)
    }
}

macro_rules! keys {
    ($this:ident => $body:expr; $($ty:ty),+) => {$(
        impl<I: NameId> Key<I> for $ty {}
        impl<I: NameId> Resolve<I> for $ty {
            #[inline]
            fn id_or_name(&self) -> Result<I, &str> {
                let $this = self;
                $body
            }
        }
    )+};
}

keys!(name => Err(name); &str, String, &String);
keys!(owned => owned.0.as_ref().copied().map_err(|name| &**name); OwnedKey<I>);

impl<I: NameId> OwnedKey<I> {
    /// This key without giving it away.
    #[inline]
    pub fn key(&self) -> impl Key<I> + Copy + '_ {
        Lent(self.id_or_name())
    }

    /// The same key as a name. If it holds an id, `name_of` gives that id's name.
    #[must_use]
    pub fn by_name<'a>(&'a self, name_of: impl FnOnce(I) -> &'a str) -> Self {
        self.id_or_name().map_or_else(|name| name, name_of).to_ref()
    }
}

impl<I: NameId> Serialize for OwnedKey<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Ok(id) => Err(serde::ser::Error::custom(format!("{id:?} is an id: call `by_name`"))),
            Err(name) => serializer.serialize_str(name),
        }
    }
}

impl<'de, I> Deserialize<'de> for OwnedKey<I> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::deserialize(deserializer).map(|name| Self(Err(name)))
    }
}

#[derive(Clone, Copy)]
struct Lent<'a, I>(Result<I, &'a str>);

keys!(lent => lent.0; Lent<'_, I>);
