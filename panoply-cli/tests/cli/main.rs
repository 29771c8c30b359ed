//! The `panoply` command as a user calls it, and the runner as a game's tests do.

mod check;
mod combat;
mod economy;
mod gear;
mod honesty;
mod inspect;
mod list;
mod mutation;
mod odds;
mod play;
mod reports;
mod run;
mod runner;
mod schema;
mod simulate;
mod support;
