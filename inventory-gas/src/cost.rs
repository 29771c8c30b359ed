//! What an item pays for a use of its ability.

use std::cmp::Reverse;

use ability_system::__private::Claim;
use definition_kit::ValueName;
use inventory_core::{ItemView, Transaction};
use smallvec::SmallVec;

use crate::catalog::{Consume, Piles};
use crate::{GearSource, LinkedInventory};

impl LinkedInventory {
    /// The transaction that pays a claim, which is empty if it is free. `None` if it cannot be
    /// paid.
    pub(crate) fn payment(&self, claim: &Claim<'_>) -> Option<Transaction> {
        let GearSource::Item(id) = GearSource::of(claim.source_object) else {
            return Some(Transaction::new());
        };
        // A run can outlast its item, or its item's place with this actor, and then pays nothing
        // more.
        let item = self
            .inventory
            .item(id)
            .filter(|item| self.links.actor(item.owner()) == Some(claim.actor))?;
        let grant = self.catalog.rules(item.kind())?.grants.get(claim.index as usize)?;

        let mut purse = Purse::default();
        for &consume in &grant.consumes {
            match consume {
                Consume::Counter(counter, amount) => purse.take_counter(item, counter, amount)?,
                Consume::OwnUnits(units) => purse.take_units([item], units)?,
                Consume::OtherUnits(piles, units) => {
                    let owners = self.links.owners(claim.actor).iter();
                    let mut others: SmallVec<[_; 8]> = (owners
                        .flat_map(|&owner| self.inventory.items(owner)))
                    .filter(|&other| {
                        other.id() != id && piles.include(other) && other.placement().is_some()
                    })
                    .collect();
                    others.sort_unstable_by_key(|other| other.id());
                    purse.take_units(others, units)?;
                }
            }
        }
        Some(purse.into_transaction(item))
    }
}

impl Piles {
    fn include(self, item: ItemView<'_>) -> bool {
        match self {
            Self::Of(kind) => item.kind() == kind,
            Self::Tagged(tag) => {
                item.definition().is_some_and(|definition| definition.tags().has(tag))
            }
        }
    }
}

/// What has been set aside so far, so that two costs cannot both count the same arrow.
#[derive(Default)]
struct Purse<'a> {
    counters_left: SmallVec<[(ValueName, i64); 2]>,
    units_taken: SmallVec<[(ItemView<'a>, u32); 2]>,
}

impl<'a> Purse<'a> {
    fn take_counter(&mut self, item: ItemView<'_>, counter: ValueName, amount: u32) -> Option<()> {
        let so_far =
            self.counters_left.iter().rfind(|entry| entry.0 == counter).map(|entry| entry.1);
        let left = so_far.or(item.counter(counter))?.checked_sub(amount.into())?;
        (left >= 0).then(|| self.counters_left.push((counter, left)))
    }

    fn take_units(
        &mut self,
        piles: impl IntoIterator<Item = ItemView<'a>>,
        mut wanted: u32,
    ) -> Option<()> {
        for pile in piles {
            let taken = self.units_taken.iter().filter(|entry| entry.0.id() == pile.id());
            let units = wanted.min(pile.units() - taken.map(|entry| entry.1).sum::<u32>());
            self.units_taken.extend((units > 0).then_some((pile, units)));
            wanted -= units;
            if wanted == 0 {
                return Some(());
            }
        }
        None
    }

    fn into_transaction(mut self, item: ItemView<'_>) -> Transaction {
        let mut transaction = Transaction::new();
        for (counter, left) in self.counters_left {
            transaction = transaction.set_counter(item.id(), counter, left);
        }
        // A pile that is used up takes its contents with it, so what is inside pays first.
        let depth = |pile: ItemView<'_>| {
            std::iter::successors(Some(pile), |p| p.container().host()).count()
        };
        self.units_taken.sort_by_key(|entry| Reverse(depth(entry.0)));
        for (pile, units) in self.units_taken {
            transaction = transaction.destroy_units(pile.id(), units.into());
        }
        transaction
    }
}
