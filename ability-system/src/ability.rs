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

pub use activate::{ActivationError, ServerOnly};
pub(crate) use activate::{activate, activate_once, insert_run, rank_specs};
pub use activation::{Activation, HasValues};
pub(crate) use activation::{Choice, Launch};
pub use behavior::{AbilityRun, Behavior, Cause, RunHost};
pub use give::Learning;
pub(crate) use give::{give_spec, learn, revoke_specs, start_passives, start_specs, take_passives};
pub(crate) use run::{cancel_runs, end_run, run_timer, tell_ended, wake_on_release};
pub(crate) use state::{Abilities, Ending, Holder, Run, Spec, Terms, Waits};
pub use trigger::{GameplayEvent, NewEvent};
pub(crate) use trigger::{QueuedEvent, handle_event};
pub(crate) use variable::Variables;
pub use variable::{Variable, VariableType};
pub use view::AbilitySpec;
