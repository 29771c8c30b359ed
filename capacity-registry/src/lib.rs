//! Lets a game's own code decide how many slots, or how much weight, a container can hold.
//!
//! A [`CapacityProvider`] is registered by name. It parses a designer's argument, only once,
//! into a [`CapacitySource`]. The source then answers each [`CapacityQuery`] from an attribute, a
//! guild's rank, a purchase or anything else, and the inventory does not need to know which.
//!
//! ```
//! use capacity_registry::{BindError, CapacityQuery, CapacityRegistry, Context, Measure};
//!
//! struct GuildRank(u8);
//!
//! let mut registry = CapacityRegistry::new();
//! registry.register("per_rank", |argument: &str| {
//!     let step: f64 = argument.parse().map_err(|_| BindError::new("expected a number"))?;
//!     Ok(move |query: &CapacityQuery| Some(step * f64::from(query.context().get::<GuildRank>()?.0)))
//! });
//!
//! let source = registry.get("Per_Rank").unwrap().bind("10")?;
//! let ask = |context: Context| source.capacity(&CapacityQuery::new(7, Measure::Slots, context));
//! assert_eq!(ask(Context::new(&[&GuildRank(3)])), Some(30.0));
//! assert_eq!(ask(Context::EMPTY), None);
//! # Ok::<(), BindError>(())
//! ```

mod context;
mod provider;
mod query;
mod registry;

pub use context::Context;
pub use provider::{BindError, CapacityProvider, CapacitySource};
pub use query::{CapacityQuery, Measure};
pub use registry::CapacityRegistry;
