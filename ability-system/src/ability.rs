//! Abilities: the specs that an actor holds, and the runs that they start.

mod activate;
mod activation;
mod behavior;
mod bill;
mod cast;
mod commit;
mod cooldown;
mod gates;
mod give;
mod passive;
mod refusal;
mod run;
mod state;
mod trigger;
mod variable;
mod view;

pub use activate::ServerOnly;
pub(crate) use activate::{activate, activate_once, insert_run, rank_specs};
pub use activation::{Activation, HasValues};
pub(crate) use activation::{Choice, Launch, Targets, distinct};
pub use behavior::{AbilityRun, Behavior, Cause, RunHost};
pub use bill::{Bill, BillError};
pub use cast::Cast;
pub use gates::ActivationAttempt;
pub use give::Learning;
pub(crate) use give::{give_spec, learn, revoke_first_specs, revoke_spec, revoke_specs};
pub(crate) use passive::{
    interrupt_runs, line_up_passives, start_passives, start_specs, take_passives,
};
pub use refusal::ActivationError;
pub(crate) use run::{
    cancel_by_tags, cancel_runs, end_run, run_timer, tell_ended, wake_on_release,
};
pub(crate) use state::{Abilities, Ending, Holder, Owed, Run, Spec, Terms, Waits};
pub use trigger::{GameplayEvent, NewEvent};
pub(crate) use trigger::{Mailbox, Sender, handle_next_event};
pub(crate) use variable::Variables;
pub use variable::{Variable, VariableType};
pub use view::AbilitySpec;
