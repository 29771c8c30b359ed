//! Magnitudes, as written.

use gameplay_tags::TagQueryDef;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{EventClockDef, SpanDef, number_or};

/// Which of an effect's two actors is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    /// The actor that the effect comes from.
    Source,
    /// The actor that it is applied to.
    Target,
}

/// Which of an attribute's numbers is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Aspect {
    Current,
    Base,
    Bonus,
    UpToChannel(u8),
    /// The current value, with the modifiers that are for the tags which the read brings.
    Tagged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Timing {
    Live,
    Snapshot,
}

/// One read of an attribute. It is of the current value, and live, unless told otherwise.
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Capture {
    pub(crate) side: Side,
    pub(crate) attribute: String,
    pub(crate) aspect: Aspect,
    pub(crate) timing: Timing,
}

impl Capture {
    fn new(side: Side, attribute: &str) -> Self {
        Self { side, attribute: attribute.into(), aspect: Aspect::Current, timing: Timing::Live }
    }

    /// Reads an attribute of the source.
    pub fn source(attribute: &str) -> Self {
        Self::new(Side::Source, attribute)
    }

    /// Reads an attribute of the target.
    pub fn target(attribute: &str) -> Self {
        Self::new(Side::Target, attribute)
    }

    /// Reads the base.
    pub fn base(self) -> Self {
        Self { aspect: Aspect::Base, ..self }
    }

    /// Reads the current value less the base.
    pub fn bonus(self) -> Self {
        Self { aspect: Aspect::Bonus, ..self }
    }

    /// Reads the value after this channel, before the clamp.
    pub fn up_to_channel(self, channel: u8) -> Self {
        Self { aspect: Aspect::UpToChannel(channel), ..self }
    }

    /// Also counts the modifiers that are `for` the tags of the effect, its ability and its item.
    pub fn tagged(self) -> Self {
        Self { aspect: Aspect::Tagged, ..self }
    }

    /// Reads once: the source when the spec is made, the target just before it is applied.
    pub fn snapshot(self) -> Self {
        Self { timing: Timing::Snapshot, ..self }
    }
}

/// A number that an effect works out. A plain `f64` is one, and a `&str` is a formula.
#[derive(Clone, Debug, Serialize)]
pub struct MagnitudeDef(pub(crate) MagnitudeForm);

#[derive(Clone, Debug, Serialize)]
pub(crate) enum MagnitudeForm {
    Constant(f64),
    Formula { text: String, timing: Timing },
    Curve { name: String, scale: f64 },
    Attribute { capture: Capture, coefficient: f64, pre_add: f64, post_add: f64 },
    SetByCaller(String),
    Custom(String),
}

impl MagnitudeDef {
    /// Its value, if it is written as one number, in quotes or not.
    pub(crate) fn literal(&self) -> Option<f64> {
        match &self.0 {
            MagnitudeForm::Constant(value) => Some(*value),
            MagnitudeForm::Formula { text, .. } => text.trim().parse().ok(),
            _ => None,
        }
    }

    /// A formula whose reads are taken once: of the source when the spec is made, and of the
    /// target just before it is applied.
    pub fn snapshot(formula: &str) -> Self {
        Self(MagnitudeForm::Formula { text: formula.into(), timing: Timing::Snapshot })
    }

    /// A curve at the effect's level, times `scale`.
    pub fn curve(name: &str, scale: f64) -> Self {
        Self(MagnitudeForm::Curve { name: name.into(), scale })
    }

    /// The caller value of this name.
    pub fn set_by_caller(name: &str) -> Self {
        Self(MagnitudeForm::SetByCaller(name.into()))
    }

    /// The game's [`CustomMagnitude`](crate::CustomMagnitude) of this name.
    pub fn custom(name: &str) -> Self {
        Self(MagnitudeForm::Custom(name.into()))
    }
}

impl From<i32> for MagnitudeDef {
    fn from(value: i32) -> Self {
        f64::from(value).into()
    }
}

impl From<f64> for MagnitudeDef {
    fn from(value: f64) -> Self {
        Self(MagnitudeForm::Constant(value))
    }
}

impl From<&str> for MagnitudeDef {
    fn from(formula: &str) -> Self {
        Self(MagnitudeForm::Formula { text: formula.into(), timing: Timing::Live })
    }
}

impl From<Capture> for MagnitudeDef {
    fn from(capture: Capture) -> Self {
        AttributeMagnitude::new(capture).into()
    }
}

/// The magnitude `coefficient * (value + pre_add) + post_add`.
#[derive(Clone, Debug)]
#[must_use]
pub struct AttributeMagnitude {
    capture: Capture,
    coefficient: f64,
    pre_add: f64,
    post_add: f64,
}

impl AttributeMagnitude {
    /// The value as it is.
    pub fn new(capture: Capture) -> Self {
        Self { capture, coefficient: 1.0, pre_add: 0.0, post_add: 0.0 }
    }

    /// What it is multiplied by.
    pub fn coefficient(self, coefficient: f64) -> Self {
        Self { coefficient, ..self }
    }

    /// What is added before that.
    pub fn pre_add(self, pre_add: f64) -> Self {
        Self { pre_add, ..self }
    }

    /// What is added after that.
    pub fn post_add(self, post_add: f64) -> Self {
        Self { post_add, ..self }
    }
}

impl From<AttributeMagnitude> for MagnitudeDef {
    fn from(magnitude: AttributeMagnitude) -> Self {
        let AttributeMagnitude { capture, coefficient, pre_add, post_add } = magnitude;
        Self(MagnitudeForm::Attribute { capture, coefficient, pre_add, post_add })
    }
}

impl<'de> Deserialize<'de> for MagnitudeDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or(Self::from)
            .expecting("a number, a formula in quotes, or a table such as { curve = \"name\" }")
            .string(|formula| Ok(formula.into()))
            .map(|map| map.deserialize::<MagnitudeTable>()?.magnitude())
            .deserialize(deserializer)
    }
}

/// Every key of every table form. One struct reads them all, so that a misspelled key is named.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MagnitudeTable {
    formula: Option<String>,
    curve: Option<String>,
    attribute: Option<String>,
    set_by_caller: Option<String>,
    custom: Option<String>,
    /// Only a cooldown has this form.
    pub(super) effect: Option<String>,
    /// Only a duration, a period or a cooldown has this form.
    event: Option<String>,
    count: Option<MagnitudeDef>,
    of: Option<Side>,
    #[serde(rename = "if")]
    only_if: Option<TagQueryDef>,
    snapshot: Option<bool>,
    scale: Option<f64>,
    from: Option<Side>,
    read: Option<ReadKey>,
    up_to_channel: Option<u8>,
    coefficient: Option<f64>,
    pre_add: Option<f64>,
    post_add: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ReadKey {
    Current,
    Base,
    Bonus,
}

type ReadError = serde_untagged::de::Error;

impl MagnitudeTable {
    pub(super) fn span(mut self) -> Result<SpanDef, ReadError> {
        if self.event.is_none() && self.count.is_some() {
            return Err(ReadError::custom("`count` needs an `event` to count"));
        }
        let Some(event) = self.event.take() else { return self.magnitude().map(SpanDef::from) };
        let clock = EventClockDef {
            event,
            count: self.count.take().unwrap_or(1.into()),
            of: self.of.take().unwrap_or(Side::Target),
            only_if: self.only_if.take().unwrap_or_default(),
        };
        self.nothing_beside("event").map(|()| clock.into())
    }

    pub(super) fn magnitude(mut self) -> Result<MagnitudeDef, ReadError> {
        let (key, form) = if let Some(text) = self.formula.take() {
            ("formula", MagnitudeForm::Formula { text, timing: self.take_timing() })
        } else if let Some(name) = self.curve.take() {
            ("curve", MagnitudeForm::Curve { name, scale: self.scale.take().unwrap_or(1.0) })
        } else if let Some(attribute) = self.attribute.take() {
            ("attribute", self.take_attribute(attribute)?)
        } else if let Some(name) = self.set_by_caller.take() {
            ("set_by_caller", MagnitudeForm::SetByCaller(name))
        } else if let Some(name) = self.custom.take() {
            ("custom", MagnitudeForm::Custom(name))
        } else if self.event.is_some() {
            return Err(ReadError::custom("only a duration, a period or a cooldown counts events"));
        } else {
            return Err(ReadError::custom(
                "a magnitude needs `formula`, `curve`, `attribute`, `set_by_caller` or `custom`",
            ));
        };
        self.nothing_beside(key).map(|()| MagnitudeDef(form))
    }

    fn take_timing(&mut self) -> Timing {
        if self.snapshot.take() == Some(true) { Timing::Snapshot } else { Timing::Live }
    }

    fn take_attribute(&mut self, attribute: String) -> Result<MagnitudeForm, ReadError> {
        let aspect = match (self.read.take(), self.up_to_channel.take()) {
            (None | Some(ReadKey::Current), Some(channel)) => Aspect::UpToChannel(channel),
            (None | Some(ReadKey::Current), None) => Aspect::Current,
            (Some(ReadKey::Base), None) => Aspect::Base,
            (Some(ReadKey::Bonus), None) => Aspect::Bonus,
            (Some(_), Some(_)) => {
                return Err(ReadError::custom("`up_to_channel` goes only with read = \"current\""));
            }
        };
        let side = self.from.take().unwrap_or(Side::Target);
        Ok(MagnitudeForm::Attribute {
            capture: Capture { side, attribute, aspect, timing: self.take_timing() },
            coefficient: self.coefficient.take().unwrap_or(1.0),
            pre_add: self.pre_add.take().unwrap_or(0.0),
            post_add: self.post_add.take().unwrap_or(0.0),
        })
    }

    /// Fails if the table has a key that does not go with `key`.
    pub(super) fn nothing_beside(&self, key: &str) -> Result<(), ReadError> {
        let left = [
            ("formula", self.formula.is_some()),
            ("curve", self.curve.is_some()),
            ("attribute", self.attribute.is_some()),
            ("set_by_caller", self.set_by_caller.is_some()),
            ("custom", self.custom.is_some()),
            ("effect", self.effect.is_some()),
            ("event", self.event.is_some()),
            ("count", self.count.is_some()),
            ("of", self.of.is_some()),
            ("if", self.only_if.is_some()),
            ("snapshot", self.snapshot.is_some()),
            ("scale", self.scale.is_some()),
            ("from", self.from.is_some()),
            ("read", self.read.is_some()),
            ("up_to_channel", self.up_to_channel.is_some()),
            ("coefficient", self.coefficient.is_some()),
            ("pre_add", self.pre_add.is_some()),
            ("post_add", self.post_add.is_some()),
        ];
        match left.into_iter().find(|&(_, given)| given) {
            Some((other, _)) => {
                Err(ReadError::custom(format!("`{other}` does not go with `{key}`")))
            }
            None => Ok(()),
        }
    }
}
