//! Attributes: a base, the modifiers on it, and the current value that they fold to.

mod base;
mod evaluate;
mod explain;
mod fold;
mod gauge;
mod hooks;
mod store;

pub(crate) use evaluate::{Moved, Node, Queue};
pub use explain::{ExplainedModifier, Explanation, ModifierOrigin};
pub(crate) use fold::{Entry, Origin, execute};
pub use gauge::Gauge;
pub use hooks::{
    AttributeChange, AttributeHooks, BaseWrite, ExecutedModifier, HookContext, UnclampedValue,
};
pub(crate) use store::{Attributes, HostModifier, Presence};
