//! Floats that come back exactly, even after another program has parsed and printed the save.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// An `f64`. Two are equal if their bits are, so -0 is not taken for the default and left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Real(pub f64);

/// In a binary format, this lets a small whole number take two or three bytes.
#[derive(Serialize, Deserialize)]
enum Form {
    Whole(i32),
    Single(f32),
    Double(f64),
}

impl Real {
    /// The number if it is finite, with -0 made 0.
    pub fn finite(self) -> Option<f64> {
        self.0.is_finite().then_some(self.0 + 0.0)
    }
}

impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = self.0;
        if serializer.is_human_readable() {
            // JSON has no infinity or NaN, and JavaScript prints -0 as 0.
            match self.finite().map(Self) == Some(*self) {
                true => serializer.serialize_f64(value),
                false => serializer.collect_str(&value),
            }
        } else if Self((value as i32).into()) == *self {
            Form::Whole(value as i32).serialize(serializer)
        } else if Self((value as f32).into()) == *self {
            Form::Single(value as f32).serialize(serializer)
        } else {
            Form::Double(value).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Real {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let value = Value::deserialize(deserializer)?;
            // `null` is how JSON tools write a number that is not finite.
            let number = (value.as_f64().or_else(|| value.as_str()?.parse().ok()))
                .or(value.is_null().then_some(f64::NAN));
            let error = || D::Error::custom(format!("{value} is not a number"));
            return number.map(Self).ok_or_else(error);
        }
        Ok(Self(match Form::deserialize(deserializer)? {
            Form::Whole(value) => value.into(),
            Form::Single(value) => value.into(),
            Form::Double(value) => value,
        }))
    }
}
