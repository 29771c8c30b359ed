//! What an inventory passes to a provider when it needs a capacity.

use crate::Context;

/// What a capacity limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The number of slots. The answer is rounded down, unless it is within 1e-12 of a whole number.
    Slots,
    /// The total weight.
    Weight,
}

/// A request for the number of slots, or the weight limit, of one of an owner's containers.
#[derive(Clone, Copy, Debug)]
pub struct CapacityQuery<'a> {
    owner: u64,
    measure: Measure,
    context: Context<'a>,
}

impl<'a> CapacityQuery<'a> {
    /// A query for one owner and measure.
    #[inline]
    pub fn new(owner: u64, measure: Measure, context: Context<'a>) -> Self {
        Self { owner, measure, context }
    }

    /// The id of the container's owner. A nested container has the owner of the outermost one.
    #[inline]
    pub fn owner(&self) -> u64 {
        self.owner
    }

    /// Whether the query is for slots or for weight.
    #[inline]
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The values that the caller has passed in for the provider to read.
    #[inline]
    pub fn context(&self) -> Context<'a> {
        self.context
    }
}
