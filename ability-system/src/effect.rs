//! Effects: from a request, through the gates, to their end.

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
mod suppression;
mod view;

pub(crate) use active::{Active, Effects, Seat, Standing};
pub use application::Application;
pub use apply::ApplyError;
pub(crate) use inputs::{Inputs, Moment, Remains};
pub use query::EffectQuery;
pub use remove::EffectError;
pub(crate) use remove::{Departure, Farewell};
pub(crate) use spec::{Captured, Extras};
pub use spec::{EffectContext, EffectSpec};
pub use suppression::Suppression;
pub use view::ActiveEffect;
