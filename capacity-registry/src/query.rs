//! The question.

use crate::Context;

/// What a capacity limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The number of slots. The answer is rounded down.
    Slots,
    /// The total weight.
    Weight,
}

/// How much fits in a container of this owner?
#[derive(Clone, Copy, Debug)]
pub struct CapacityQuery<'a> {
    owner: u64,
    measure: Measure,
    context: Context<'a>,
}

impl<'a> CapacityQuery<'a> {
    /// The question for one owner and measure.
    #[inline]
    pub fn new(owner: u64, measure: Measure, context: Context<'a>) -> Self {
        Self { owner, measure, context }
    }

    /// The number of the container's outermost owner.
    #[inline]
    pub fn owner(&self) -> u64 {
        self.owner
    }

    /// What is asked for.
    #[inline]
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// What the caller has lent.
    #[inline]
    pub fn context(&self) -> Context<'a> {
        self.context
    }
}
