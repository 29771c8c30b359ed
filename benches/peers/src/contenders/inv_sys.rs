//! `inv-sys`: `auto_stack` to give, and a search for the item's slot to take.

use std::hint::black_box;

use inv_sys::{Inv, ItemStack, Stacksize};

use crate::setting::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Kind(usize);

impl Stacksize for Kind {
    fn get_max_stacksize(&self) -> usize {
        MAX_STACK as usize
    }
}

pub struct GiveAndTake(Inv<Kind>);

impl GiveAndTake {
    pub fn new() -> Self {
        let mut bag = Inv::new(SLOTS);
        for kind in 0..FILLED {
            bag.auto_stack(ItemStack::new(Kind(kind), UNITS as usize)).unwrap();
        }
        Self(bag)
    }

    #[inline]
    fn give(&mut self, kind: Kind) {
        self.0.auto_stack(ItemStack::new(kind, UNITS as usize)).unwrap();
    }
}

impl Contender for GiveAndTake {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            let kind = black_box(Kind(FILLED));
            self.give(kind);
            let slot = black_box(&mut self.0).find_slot_mut(kind).unwrap();
            slot.decrease_amount_by(UNITS as usize).unwrap();
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        slot_by_slot(|slot| {
            let pile = self.0.get_slot(slot).unwrap().inner().as_ref()?;
            Some((pile.get_item().0, pile.get_amount() as u32))
        })
    }

    fn halfway(&mut self) -> Vec<f64> {
        self.give(Kind(FILLED));
        self.outcome()
    }
}
