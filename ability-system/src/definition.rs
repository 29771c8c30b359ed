//! Definitions as they are written, in a pack or in Rust: everything by name, nothing checked yet.
//!
//! Each builder method is named for its key in a pack.

mod ability;
mod archetype;
mod attribute;
mod condition;
mod curve;
mod effect;
mod magnitude;
mod modifier;
mod query;
mod span;
mod stacking;

pub use ability::{AbilityDef, CostDef, Instancing, PulseDef, Recharge, TriggerFrom};
pub(crate) use ability::{CooldownDef, RunLength};
pub use archetype::{ArchetypeDef, ReplicationMode};
pub use attribute::{AttributeDef, AttributeSetDef, BoundDef};
pub use condition::ConditionDef;
pub use curve::{CurveDef, Interpolation};
pub(crate) use effect::DurationDef;
pub use effect::{EffectDef, EndsWith};
pub(crate) use magnitude::{Aspect, MagnitudeForm, Side, Timing};
pub use magnitude::{AttributeMagnitude, Capture, MagnitudeDef};
pub use modifier::{ModifierDef, Op};
pub use query::EffectQueryDef;
pub(crate) use span::SpanForm;
pub use span::{EventClockDef, SpanDef};
pub use stacking::{DurationPolicy, ExpirationPolicy, PeriodPolicy, StackBy, StackingDef};

use serde_untagged::UntaggedEnumVisitor;

/// A visitor that reads any number through `wrap`. The caller adds the other forms of the value.
fn number_or<'c, 'de, T>(wrap: fn(f64) -> T) -> UntaggedEnumVisitor<'c, 'de, T>
where
    T: 'c,
{
    UntaggedEnumVisitor::new()
        .f64(move |number| Ok(wrap(number)))
        .i64(move |number| Ok(wrap(number as f64)))
        .u64(move |number| Ok(wrap(number as f64)))
}

fn strings(names: impl IntoIterator<Item: Into<String>>) -> impl Iterator<Item = String> {
    names.into_iter().map(Into::into)
}
