//! Serde helpers for JSON that people write by hand, and that JavaScript may parse and print.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// JavaScript rounds whole numbers from here on.
pub(crate) const INEXACT: u64 = 1 << 53;

/// A whole number, which is written as a string of digits if JavaScript would round it.
///
/// A bare number of that size is refused, because it may have been rounded already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Whole<T = u64>(pub T);

impl Whole {
    /// The number of an id.
    pub fn of(id: impl Into<u64>) -> Self {
        Self(id.into())
    }

    /// The id with this number.
    pub fn get<I: From<u64>>(self) -> I {
        self.0.into()
    }
}

impl<T> From<T> for Whole<T> {
    fn from(number: T) -> Self {
        Self(number)
    }
}

impl From<Whole> for u64 {
    fn from(number: Whole) -> Self {
        number.0
    }
}

impl<T: Copy + Into<i128> + Serialize> Serialize for Whole<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = self.0.into();
        if serializer.is_human_readable() && number.abs() >= INEXACT.into() {
            return serializer.collect_str(&number);
        }
        self.0.serialize(serializer)
    }
}

impl<'de, T: TryFrom<i128> + Deserialize<'de>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_whole(deserializer, INEXACT - 1).map(Self)
    }
}

fn read_whole<'de, T: TryFrom<i128> + Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
    largest_bare: u64,
) -> Result<T, D::Error> {
    if !deserializer.is_human_readable() {
        return T::deserialize(deserializer);
    }
    let written = serde_json::Value::deserialize(deserializer)?;
    // Some programs print a large whole number with an exponent, which makes it a float.
    let float = written.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < INEXACT as f64);
    let bare = written.as_number().and_then(|it| it.as_i128().or(float.map(|it| it as i128)));
    if bare.is_some_and(|number| number.abs() > largest_bare.into()) {
        return Err(D::Error::custom(format!("{written} needs over 53 bits: put it in quotes")));
    }
    let number = bare.or_else(|| written.as_str()?.parse().ok()).and_then(|it| it.try_into().ok());
    let kind = std::any::type_name::<T>();
    number
        .ok_or_else(|| D::Error::custom(format!("{written} is not a whole number of type {kind}")))
}

/// For `#[serde(with)]` on a field that is written as a [`Whole`].
pub mod whole {
    use super::{Deserialize, Deserializer, Serialize, Serializer, Whole};

    /// Writes it.
    pub fn serialize<T: Copy, S: Serializer>(number: &T, to: S) -> Result<S::Ok, S::Error>
    where
        Whole<T>: Serialize,
    {
        Whole(*number).serialize(to)
    }

    /// Reads it.
    pub fn deserialize<'de, T, D: Deserializer<'de>>(from: D) -> Result<T, D::Error>
    where
        Whole<T>: Deserialize<'de>,
    {
        Whole::deserialize(from).map(|whole| whole.0)
    }
}

/// Like [`whole`], for an `Option`.
pub mod optional_whole {
    use super::{Deserialize, Deserializer, Serialize, Serializer, Whole};

    /// Writes it.
    pub fn serialize<T: Copy, S: Serializer>(number: &Option<T>, to: S) -> Result<S::Ok, S::Error>
    where
        Whole<T>: Serialize,
    {
        number.map(Whole).serialize(to)
    }

    /// Reads it.
    pub fn deserialize<'de, T, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error>
    where
        Whole<T>: Deserialize<'de>,
    {
        Ok(Option::deserialize(from)?.map(|Whole(number)| number))
    }
}

/// Like [`whole`], for an id. It reads a bare number of any size, as games have stored ids so.
pub mod id {
    pub use super::whole::serialize;

    /// Reads it.
    pub fn deserialize<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
        super::read_whole(from, u64::MAX)
    }
}

/// Reads a float. JSON writes NaN and infinity as `null`, so that is read as NaN, and a logged
/// command that was refused for such a number is refused again.
pub fn float<'de, T: From<f64>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or(f64::NAN).into())
}

/// Whether a field has its default value, and so need not be written.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For `#[serde(with)]` on a game's own optional data, which is written as a save writes it.
pub mod data {
    use super::{Deserialize, Deserializer, Serialize, Serializer};
    use crate::Data;
    use crate::saved::SavedData;

    /// Writes it.
    pub fn serialize<S: Serializer>(data: &Option<Data>, to: S) -> Result<S::Ok, S::Error> {
        data.clone().map(SavedData).serialize(to)
    }

    /// Reads it.
    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Data>, D::Error> {
        Ok(Option::deserialize(from)?.map(|SavedData(data)| data))
    }
}
