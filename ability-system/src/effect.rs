//! Effects: from a request, through its checks, to their end.

mod active;
mod application;
mod apply;
mod clock;
mod execute;
mod force;
mod inputs;
mod query;
mod remove;
mod spec;
mod stack;
mod suppression;
mod view;

pub(crate) use active::{Active, EffectKey, Effects, Status};
pub use application::Application;
pub use apply::ApplyError;
pub(crate) use apply::{Applied, add, apply, apply_unchecked, duration_of, react_to_application};
pub(crate) use clock::{expire, run_period, set_clock};
pub(crate) use execute::{Executing, skip_modifier};
pub(crate) use force::{insert, revise};
pub(crate) use inputs::{Inputs, LastValues, Moment};
pub use query::EffectQuery;
pub use remove::EffectError;
pub(crate) use remove::{EndedEffect, Removal, apply_end_effects, remove, remove_where};
pub(crate) use spec::{Captured, Extras};
pub use spec::{EffectContext, EffectSpec};
pub use suppression::Suppression;
pub(crate) use suppression::judge_suppression;
pub use view::ActiveEffect;
