//! A game's own values in a save.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::Data;
use crate::json::INEXACT;

/// The only key of an object that stands for the JSON text under it.
const TEXT_KEY: &str = "$json";

/// [`Data`] that comes back equal, even after another program has parsed and printed the save.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedData(pub Data);

/// A reprint rounds a large whole number. It also turns `1.0` into `1`, which is other data.
fn survives_a_reprint(value: &Value) -> bool {
    match value {
        Value::Number(number) => match number.as_i128() {
            Some(whole) => whole.abs() < INEXACT.into(),
            None => number.as_f64().is_some_and(|float| float.fract() != 0.0),
        },
        Value::Array(list) => list.iter().all(survives_a_reprint),
        Value::Object(map) => map.values().all(survives_a_reprint),
        _ => true,
    }
}

impl Serialize for SavedData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = &*self.0.0;
        // A bare `null` would be read as no data at all.
        let is_ambiguous = value.is_null() || value.get(TEXT_KEY).is_some();
        if serializer.is_human_readable() && (is_ambiguous || !survives_a_reprint(value)) {
            return serializer.collect_map([(TEXT_KEY, value.to_string())]);
        }
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_human_readable = deserializer.is_human_readable();
        let data = Data::deserialize(deserializer)?;
        match data.0.as_object().filter(|map| is_human_readable && map.len() == 1) {
            Some(map) if let Some(Value::String(text)) = map.get(TEXT_KEY) => {
                serde_json::from_str(text).map(Self).map_err(D::Error::custom)
            }
            _ => Ok(Self(data)),
        }
    }
}
