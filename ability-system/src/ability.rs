//! Abilities: the specs that an actor holds, and the runs that they start.

mod activate;
mod activation;
mod behavior;
mod commit;
mod give;
mod run;
mod state;
mod trigger;
mod variable;
mod view;

pub use activate::ActivationError;
pub(crate) use activate::rank_specs;
pub use activation::Activation;
pub(crate) use activation::{Choice, Launch};
pub use behavior::{AbilityRun, Behavior, Cause};
pub use give::Learning;
pub(crate) use state::{Abilities, Ending, Holder, Run, Spec, Terms, Waits};
pub(crate) use trigger::QueuedEvent;
pub use trigger::{GameplayEvent, NewEvent};
pub(crate) use variable::Variables;
pub use variable::{Variable, VariableType};
pub use view::AbilitySpec;
