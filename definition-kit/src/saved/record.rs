//! Records: the structs of a save, which can gain fields without a new format.
//!
//! In a text format a record is an ordinary object. Postcard writes no field names, so there a
//! record is a list of its fields, less those at the end that have their defaults. A reader gives
//! the fields that are missing their defaults, and refuses a list that is longer than it knows.

use serde::de::DeserializeOwned;

/// Defines records.
///
/// Add a new field at the end, with `#[serde(default)]`. Earlier saves then read as its type's
/// `Default`. Never remove or reorder fields, and add a new variant of an enum at its end too.
#[macro_export]
macro_rules! records {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)+
    })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        // `remote` makes the derived code plain functions, which the impls below call for text.
        #[serde(remote = "Self", deny_unknown_fields)]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)+
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeSeq;

                if serializer.is_human_readable() {
                    return Self::serialize(self, serializer);
                }
                let is_set = [$(self.$field != <$type>::default()),+];
                let count = is_set.iter().rposition(|&it| it).map_or(0, |last| last + 1);
                let (mut list, mut left) = (serializer.serialize_seq(Some(count))?, 0..count);
                $(left.next().map(|_| list.serialize_element(&self.$field)).transpose()?;)+
                list.end()
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            #[inline]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct List;

                impl<'de> serde::de::Visitor<'de> for List {
                    type Value = $name;

                    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        f.write_str("a list of fields")
                    }

                    #[inline]
                    fn visit_seq<L>(self, mut list: L) -> Result<Self::Value, L::Error>
                    where
                        L: serde::de::SeqAccess<'de>,
                    {
                        let record = $name { $($field: list.next_element()?.unwrap_or_default()),+ };
                        match list.next_element::<()>()? {
                            None => Ok(record),
                            Some(()) => Err(serde::de::Error::custom("unknown field")),
                        }
                    }
                }

                match deserializer.is_human_readable() {
                    true => Self::deserialize(deserializer),
                    false => deserializer.deserialize_seq(List),
                }
            }
        }
    )+};
}

/// Why bytes are not the records that were asked for.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    /// They have a field or a variant that a later release has added.
    #[error("it holds something that this release does not know")]
    Unknown,
    /// They do not follow the format.
    #[error("{0}")]
    Malformed(String),
}

/// Reads records from postcard, which trusts no length that the remaining bytes cannot fill.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    match postcard::take_from_bytes(bytes) {
        Ok((records, [])) => Ok(records),
        Ok(_) => Err(DecodeError::Malformed("there are bytes after its end".into())),
        // Postcard has errors of its own for bad bytes. This one comes from a record or an enum.
        Err(postcard::Error::SerdeDeCustom) => Err(DecodeError::Unknown),
        Err(error) => Err(DecodeError::Malformed(error.to_string())),
    }
}
