//! The `panoply` command as a user calls it, and the runner as a game's tests do.

mod check;
mod inspect;
mod mutation;
mod play;
mod reports;
mod run;
mod runner;
mod schema;
mod support;
