//! Effects: from a request, through its checks, to their end.

mod absorb;
mod active;
mod application;
mod apply;
mod clock;
mod conditions;
mod counting;
mod execute;
mod force;
mod inputs;
mod lists;
mod measure;
mod query;
mod refusal;
mod remove;
mod spec;
mod stack;
mod store;
mod suppression;
mod tie;
mod view;

pub(crate) use absorb::absorb;
pub(crate) use active::{Active, Instance, Status};
pub use application::Application;
pub(crate) use apply::{
    Applied, announce, announce_new, apply, apply_again, apply_unchecked, react_to_application,
};
use clock::wind_by;
pub(crate) use clock::{Count, Winding, expire, run_out, run_period, wind};
pub(crate) use counting::count_event;
pub(crate) use execute::{Executing, skip_modifier};
pub(crate) use force::{Entering, enter, insert, revise};
pub(crate) use inputs::{Inputs, LastValues, Moment};
pub(crate) use lists::Way;
pub(crate) use measure::{Measures, measure};
pub use query::EffectQuery;
pub use refusal::ApplyError;
pub use remove::EffectError;
pub(crate) use remove::{EndedEffect, Removal, apply_end_effects, remove, remove_where};
pub(crate) use spec::{Captured, Extras};
pub use spec::{EffectContext, EffectSpec};
pub(crate) use stack::capture_target;
pub(crate) use store::{EffectKey, Effects};
pub use suppression::Suppression;
pub(crate) use suppression::{judge_next_condition, judge_suppression};
pub(crate) use tie::{Activator, Anchor, cut_loose, end_tied};
pub use view::ActiveEffect;
