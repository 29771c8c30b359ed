//! A save that the game encodes itself, in a serde format of its choice.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::{Error as _, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::{ByteBuf, Bytes};

/// The record at the top of a store's save.
pub trait State: Serialize + DeserializeOwned {
    /// The name of the save's type, for formats that write it.
    const NAME: &str;
    /// The format that this release writes.
    const VERSION: u32;
    /// The same state in format 1.
    type V1: DeserializeOwned + Into<Self>;
}

/// A state beside the version of its format. It reads format 1 too.
///
/// A binary format gets the state as bytes of postcard, so records can grow in any format.
#[derive(Clone, Debug, PartialEq)]
pub struct Versioned<T>(pub T);

impl<T: State> Serialize for Versioned<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_human_readable = serializer.is_human_readable();
        let mut fields = serializer.serialize_struct(T::NAME, 2)?;
        fields.serialize_field("version", &T::VERSION)?;
        if is_human_readable {
            fields.serialize_field("state", &self.0)?;
        } else {
            let bytes = postcard::to_allocvec(&self.0).map_err(S::Error::custom)?;
            fields.serialize_field("state", Bytes::new(&bytes))?;
        }
        fields.end()
    }
}

impl<'de, T: State> Deserialize<'de> for Versioned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = InFormat(T::VERSION, PhantomData);
        deserializer.deserialize_struct(T::NAME, &["version", "state"], visitor).map(Self)
    }
}

/// Reads a state that has this version.
struct InFormat<T>(u32, PhantomData<T>);

impl<T: State> InFormat<T> {
    fn new<E: Error>(version: u32) -> Result<Self, E> {
        let newest = T::VERSION;
        (1..=newest).contains(&version).then_some(Self(version, PhantomData)).ok_or_else(|| {
            E::custom(format!(
                "the save has format {version}, and this release reads 1 to {newest}"
            ))
        })
    }
}

impl<'de, T: State> DeserializeSeed<'de> for InFormat<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        match self.0 {
            1 => T::V1::deserialize(deserializer).map(Into::into),
            _ if deserializer.is_human_readable() => T::deserialize(deserializer),
            _ => super::decode(&ByteBuf::deserialize(deserializer)?)
                .map_err(|cause| Error::custom(format!("the save cannot be read: {cause}"))),
        }
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Key {
    Version,
    State,
    /// Format 1 has another key for the state in each store.
    #[serde(other)]
    V1,
}

impl<'de, T: State> Visitor<'de> for InFormat<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a save: a version and a state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<T, A::Error> {
        let version = fields.next_element()?.ok_or_else(|| Error::missing_field("version"))?;
        fields.next_element_seed(Self::new(version)?)?.ok_or_else(|| Error::missing_field("state"))
    }

    /// A program that sorts keys puts the version last. The state's key then tells the format.
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<T, A::Error> {
        let (mut version, mut state) = (None, None);
        while let Some(key) = fields.next_key()? {
            let implied = match key {
                Key::Version => {
                    version = Some(Self::new(fields.next_value()?)?.0);
                    continue;
                }
                _ if state.is_some() => return Err(Error::custom("the save has an unknown key")),
                Key::State => self.0,
                Key::V1 => 1,
            };
            state = Some(fields.next_value_seed(Self::new(version.unwrap_or(implied))?)?);
        }
        version.ok_or_else(|| Error::missing_field("version"))?;
        state.ok_or_else(|| Error::missing_field("state"))
    }
}
