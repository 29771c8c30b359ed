//! What saved state is made of. Saves hold names, never ids, so they outlast changes of content.

mod name;
mod reader;
mod real;
mod report;
mod version;

pub use name::{Name, NameTable, Writer};
pub use reader::{Inconsistent, Reader, Redirect};
pub use real::Real;
pub use report::{Adjustment, AdjustmentKind, Report};
pub use version::{VERSION, Version};

/// No saved count of ids may reach this, so that counting on from it cannot overflow.
pub const MAX_SERIAL: u64 = 1 << 60;
