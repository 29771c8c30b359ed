//! The names, numbers and data of format 1. They are frozen: released saves depend on every detail.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The names that a binary save refers to by number.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct NameTable(Vec<Box<str>>);

/// A name.
#[derive(Debug)]
pub struct Name(NameForm);

#[derive(Debug, Deserialize)]
enum NameForm {
    Listed(u32),
    Text(Box<str>),
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Box::deserialize(deserializer).map(|text| Self(NameForm::Text(text)))
        } else {
            NameForm::deserialize(deserializer).map(Self)
        }
    }
}

/// An `f64`. JSON has `null` for any that is not finite.
#[derive(Debug)]
pub struct Real(f64);

#[derive(Deserialize)]
enum RealForm {
    Whole(i32),
    Single(f32),
    Double(f64),
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            // It was written as a bare number, which RON would not read as an `Option`.
            let value = Value::deserialize(deserializer)?;
            let number = value.as_f64().or(value.is_null().then_some(f64::NAN));
            let error = || D::Error::custom(format!("{value} is not a number"));
            return number.map(Self).ok_or_else(error);
        }
        Ok(Self(match RealForm::deserialize(deserializer)? {
            RealForm::Whole(value) => value.into(),
            RealForm::Single(value) => value.into(),
            RealForm::Double(value) => value,
        }))
    }
}

/// A game's own value. A binary format has it as JSON text.
#[derive(Debug)]
pub struct Data(Value);

fn nests_past(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(list) => depth == 0 || list.iter().any(|it| nests_past(it, depth - 1)),
        Value::Object(map) => depth == 0 || map.values().any(|it| nests_past(it, depth - 1)),
        _ => false,
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = if deserializer.is_human_readable() {
            Value::deserialize(deserializer)?
        } else {
            serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)?
        };
        if nests_past(&value, 64) {
            return Err(D::Error::custom("it nests more than 64 deep"));
        }
        Ok(Self(value))
    }
}

// The conversion to the present types.

/// Converts each element of a list.
pub fn list<Old: Into<New>, New>(list: Vec<Old>) -> Vec<New> {
    list.into_iter().map(Into::into).collect()
}

/// Converts both halves of each pair in a list.
pub fn pairs<A: Into<B>, X: Into<Y>, B, Y>(list: Vec<(A, X)>) -> Vec<(B, Y)> {
    list.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

impl From<NameTable> for super::NameTable {
    fn from(old: NameTable) -> Self {
        Self(old.0)
    }
}

impl From<Name> for super::Name {
    fn from(old: Name) -> Self {
        Self(match old.0 {
            NameForm::Listed(index) => super::name::Form::Listed(index),
            NameForm::Text(text) => super::name::Form::Text(text),
        })
    }
}

impl From<Real> for super::Real {
    fn from(old: Real) -> Self {
        Self(old.0)
    }
}

impl From<Data> for super::SavedData {
    fn from(old: Data) -> Self {
        Self(crate::Data::of_json(old.0))
    }
}
