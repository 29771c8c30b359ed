//! Attributes: a base, the modifiers on it, and the current value that they fold to.

mod base;
mod cell;
mod evaluate;
mod explain;
mod fold;
mod gauge;
mod hooks;
mod pending;
mod store;

pub(crate) use base::{clamp_bases, lower_bases, put_base, recheck_maximums, write_base};
pub(crate) use cell::Presence;
pub(crate) use evaluate::{adjust_cell, edit_cell, evaluate, hold_set, outdate, report_changes};
pub use explain::{ExplainedModifier, Explanation, ModifierOrigin};
pub(crate) use fold::{Entry, Origin, execute};
pub use gauge::Gauge;
pub use hooks::{
    AttributeChange, AttributeHooks, BaseWrite, ExecutedModifier, HookContext, UnclampedValue,
};
pub(crate) use hooks::{tell_executed, tell_hooks};
pub(crate) use pending::{Node, PendingValues};
pub(crate) use store::{Attributes, HostModifier};
