//! What saved state is made of. Saves hold names, never ids, so they outlast changes of content.

mod data;
mod name;
pub(crate) mod reader;
mod real;
mod record;
mod report;
pub mod v1;
mod versioned;

pub use data::SavedData;
pub use name::{Name, NameTable, Writer};
pub use reader::{Inconsistent, Reader, Redirect};
pub use real::Real;
pub use record::{DecodeError, decode};
pub use report::{Adjustment, AdjustmentKind, Report};
pub use versioned::{State, Versioned};

pub use crate::json::Whole;

/// A load refuses ids and ages from here up, so that counting on from one cannot overflow.
pub const MAX_SERIAL: u64 = 1 << 60;
