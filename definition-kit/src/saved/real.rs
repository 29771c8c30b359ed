//! Numbers, in few bytes where they allow it.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An `f64` that comes back with the same bits. In a binary format a small whole number takes two
/// or three bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Real(pub f64);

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

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = self.0;
        let is_exact = |narrowed: f64| narrowed.to_bits() == value.to_bits();
        if serializer.is_human_readable() {
            serializer.serialize_f64(value)
        } else if is_exact((value as i32).into()) {
            Form::Whole(value as i32).serialize(serializer)
        } else if is_exact((value as f32).into()) {
            Form::Single(value as f32).serialize(serializer)
        } else {
            Form::Double(value).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            // JSON writes `null` for what is not finite, as a snapshot that overflowed can be.
            return Option::deserialize(deserializer).map(|value| Self(value.unwrap_or(f64::NAN)));
        }
        Ok(Self(match Form::deserialize(deserializer)? {
            Form::Whole(value) => value.into(),
            Form::Single(value) => value.into(),
            Form::Double(value) => value,
        }))
    }
}
