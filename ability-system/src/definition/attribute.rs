//! Attribute sets, as written.

use definition_kit::Visibility;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};

use super::number_or;

/// Attributes that an actor has or lacks together.
#[derive(Clone, Debug, Default, Serialize)]
#[must_use]
pub struct AttributeSetDef {
    pub(crate) attributes: Vec<(String, AttributeDef)>,
}

impl AttributeSetDef {
    /// A set with no attributes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an attribute: a plain base, or an [`AttributeDef`].
    pub fn attribute(mut self, name: &str, attribute: impl Into<AttributeDef>) -> Self {
        self.attributes.push((name.into(), attribute.into()));
        self
    }
}

impl<'de> Deserialize<'de> for AttributeSetDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let attributes = IndexMap::<String, AttributeDef>::deserialize(deserializer)?;
        Ok(Self { attributes: attributes.into_iter().collect() })
    }
}

/// One attribute: its first base, and its bounds.
#[derive(Clone, Debug, Default, Serialize)]
#[must_use]
pub struct AttributeDef(pub(crate) AttributeTable);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AttributeTable {
    pub(crate) name: Option<String>,
    pub(crate) base: f64,
    pub(crate) min: Option<BoundDef>,
    pub(crate) max: Option<BoundDef>,
    pub(crate) follows: Option<String>,
    pub(crate) replicate: Option<Visibility>,
    pub(crate) meta: bool,
}

impl AttributeDef {
    /// An attribute that starts at `base`.
    pub fn new(base: f64) -> Self {
        Self(AttributeTable { base, ..AttributeTable::default() })
    }

    /// Makes it a meta attribute. The set's hooks consume each change, and it reads 0 again.
    pub fn meta() -> Self {
        Self(AttributeTable { meta: true, ..AttributeTable::default() })
    }

    /// The name that players see.
    pub fn display_name(mut self, name: &str) -> Self {
        self.0.name = Some(name.into());
        self
    }

    /// The least that it can be: a number, or an attribute's name.
    pub fn min(mut self, bound: impl Into<BoundDef>) -> Self {
        self.0.min = Some(bound.into());
        self
    }

    /// The most that it can be: a number, or an attribute's name.
    pub fn max(mut self, bound: impl Into<BoundDef>) -> Self {
        self.0.max = Some(bound.into());
        self
    }

    /// A formula over the actor's other attributes, which is always added to the base.
    pub fn follows(mut self, formula: &str) -> Self {
        self.0.follows = Some(formula.into());
        self
    }

    /// Which clients it reaches; all of them by default.
    pub fn replicate(mut self, visibility: Visibility) -> Self {
        self.0.replicate = Some(visibility);
        self
    }
}

impl From<i32> for AttributeDef {
    fn from(value: i32) -> Self {
        f64::from(value).into()
    }
}

impl From<f64> for AttributeDef {
    fn from(base: f64) -> Self {
        Self::new(base)
    }
}

impl<'de> Deserialize<'de> for AttributeDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or(Self::new)
            .expecting("a number, or a table such as { base = 50, min = 0 }")
            .map(|map| map.deserialize().map(Self))
            .deserialize(deserializer)
    }
}

/// A bound of an attribute.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub enum BoundDef {
    /// A number.
    Fixed(f64),
    /// The current value of another attribute. Where the actor lacks that, there is no bound.
    Attribute(String),
}

impl From<i32> for BoundDef {
    fn from(value: i32) -> Self {
        f64::from(value).into()
    }
}

impl From<f64> for BoundDef {
    fn from(value: f64) -> Self {
        Self::Fixed(value)
    }
}

impl From<&str> for BoundDef {
    fn from(attribute: &str) -> Self {
        Self::Attribute(attribute.into())
    }
}

impl<'de> Deserialize<'de> for BoundDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or(Self::Fixed)
            .expecting("a number or an attribute's name")
            .string(|name| Ok(name.into()))
            .deserialize(deserializer)
    }
}
