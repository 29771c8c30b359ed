//! Attributes: a base, the modifiers on it, and the current value that they fold to.

mod agenda;
mod base;
mod cell;
mod cells;
mod changes;
mod entries;
mod entry;
mod evaluate;
mod explain;
mod fold;
mod gauge;
mod hooks;
mod outdate;
mod pending;
mod sets;
mod store;
mod tagged;

pub(crate) use base::{Writing, clamp_bases, lower_bases, put_base, recheck_maximums, write_base};
pub(crate) use cell::Presence;
pub(crate) use changes::report_changes;
pub(crate) use entries::{add_entry, remove_entry, wait_for_turn};
pub(crate) use entry::{Class, Entry, Following, Origin};
pub(crate) use evaluate::evaluate;
pub use explain::{ExplainedModifier, Explanation, ModifierOrigin};
pub(crate) use fold::execute;
pub use fold::{Term, fold_terms};
pub use gauge::Gauge;
pub use hooks::{
    AttributeChange, AttributeHooks, BaseWrite, ExecutedModifier, HookContext, UnclampedValue,
};
pub(crate) use hooks::{tell_executed, tell_hooks};
pub(crate) use outdate::{edit_cell, outdate};
pub(crate) use pending::{Node, PendingValues};
pub(crate) use sets::hold_set;
pub(crate) use store::Bounds;
pub(crate) use store::{Attributes, HostModifier};
