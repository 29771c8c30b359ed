//! A game's own values, in a form that can be cloned, compared and saved.

mod outline;

use std::fmt;
use std::sync::Arc;

use outline::Outline;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// How deep a value may nest. JSON readers stop at 128, and a save needs some of that itself.
const MAX_DEPTH: usize = 64;

/// The only key of an object that stands for the RON text under it. RON can say all that serde
/// can, and is used for a value that JSON would change.
const RON_KEY: &str = "$ron";

/// A value that could not be stored as [`Data`], or not be read back as the type asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{type_name}` does not fit this data: {cause}")]
pub struct DataError {
    type_name: &'static str,
    cause: Box<str>,
}

impl DataError {
    fn of<T>(cause: impl fmt::Display) -> Self {
        Self { type_name: std::any::type_name::<T>(), cause: cause.to_string().into() }
    }
}

/// A value of any serde type: an item's instance object, an effect's payload, an ability's
/// variable. It needs no registration, and is the same before and after a save. A clone is cheap.
///
/// ```
/// let data = definition_kit::Data::new(&("Excalibur".to_string(), 3))?;
/// assert_eq!(data.get::<(String, u8)>()?.1, 3);
/// # Ok::<(), definition_kit::DataError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Data(pub(crate) Arc<Value>);

impl Data {
    /// Stores a value. One that serde would not read back as it is, such as a variant of an
    /// untagged enum that looks like an earlier one, is refused now rather than changed later.
    pub fn new<T: Serialize + DeserializeOwned>(value: &T) -> Result<Self, DataError> {
        let outline = Outline::of(value).map_err(DataError::of::<T>)?;
        let if_faithful = |data: Self| {
            let copy = Outline::of(&data.get::<T>()?).map_err(DataError::of::<T>)?;
            let changed = || DataError::of::<T>("it would come back as another value");
            outline.matches(&copy).then_some(data).ok_or_else(changed)
        };
        if let Ok(json) = serde_json::to_value(value)
            && let Ok(data) = if_faithful(Self::checked(json).map_err(DataError::of::<T>)?)
        {
            return Ok(data);
        }
        let text = ron::to_string(&outline.with_sorted_maps()).map_err(DataError::of::<T>)?;
        if_faithful(Self::of_json(serde_json::json!({ RON_KEY: text })))
    }

    fn checked(value: Value) -> Result<Self, &'static str> {
        if nests_past(&value, MAX_DEPTH) {
            return Err("it nests more than 64 deep");
        }
        Ok(Self::of_json(value))
    }

    pub(crate) fn of_json(mut value: Value) -> Self {
        // Another crate may turn on serde_json's `preserve_order`, and hash order must not leak.
        value.sort_all_objects();
        Self(Arc::new(value))
    }

    /// A copy of the value, as a `T`.
    pub fn get<T: DeserializeOwned>(&self) -> Result<T, DataError> {
        match self.0.as_object().filter(|map| map.len() == 1).and_then(|map| map.get(RON_KEY)) {
            Some(Value::String(text)) => ron::from_str(text).map_err(DataError::of::<T>),
            _ => T::deserialize(&*self.0).map_err(DataError::of::<T>),
        }
    }
}

fn nests_past(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(list) => depth == 0 || list.iter().any(|v| nests_past(v, depth - 1)),
        Value::Object(map) => depth == 0 || map.values().any(|v| nests_past(v, depth - 1)),
        _ => false,
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

/// Binary formats do not describe themselves, so there the value travels as JSON text.
impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            serializer.serialize_str(&self.0.to_string())
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = if deserializer.is_human_readable() {
            Value::deserialize(deserializer)?
        } else {
            serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)?
        };
        Self::checked(value).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_json_unless_that_would_change_it() {
        assert_eq!(format!("{:?}", Data::new(&Some(1.5)).unwrap()), "1.5");
        assert_eq!(format!("{:?}", Data::new(&f64::INFINITY).unwrap()), r#"{"$ron":"inf"}"#);
    }

    #[test]
    fn a_value_is_not_read_as_another_type() {
        assert!(Data::new(&1.5).unwrap().get::<String>().is_err());
    }
}
