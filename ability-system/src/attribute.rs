//! Attributes: a base, the modifiers on it, and the current value that they fold to.

mod alone;
mod base;
mod cell;
mod evaluate;
mod explain;
mod fold;
mod gauge;
mod hooks;
mod queue;
mod store;

pub(crate) use cell::{Move, Presence};
pub use explain::{ExplainedModifier, Explanation, ModifierOrigin};
pub(crate) use fold::{Entry, Origin, execute};
pub use gauge::Gauge;
pub(crate) use hooks::Unnoticed;
pub use hooks::{
    AttributeChange, AttributeHooks, BaseWrite, ExecutedModifier, HookContext, UnclampedValue,
};
pub(crate) use queue::{Node, Queue};
pub(crate) use store::{Attributes, HostModifier};
