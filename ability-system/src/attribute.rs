//! Attributes: a base, the modifiers on it, and the current value that they fold to.

mod base;
mod evaluate;
mod explain;
mod fold;
mod gauge;
mod hooks;
mod queue;
mod store;

pub(crate) use evaluate::Moved;
pub use explain::{ExplainedModifier, Explanation, ModifierOrigin};
pub(crate) use fold::{Entry, Origin, execute};
pub use gauge::Gauge;
pub use hooks::{
    AttributeChange, AttributeHooks, BaseWrite, ExecutedModifier, HookContext, UnclampedValue,
};
pub(crate) use queue::{Node, Queue};
pub(crate) use store::{Attributes, HostModifier, Presence};
