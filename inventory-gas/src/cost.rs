//! What an item pays for a use of its ability.

use std::cmp::Reverse;

use ability_system::__private::Claim;
use ability_system::AbilitySystem;
use definition_kit::{Random, ValueName};
use inventory_core::{ItemId, ItemView, Transaction};
use smallvec::SmallVec;

use crate::catalog::{Consume, ItemChange, Piles, Supply};
use crate::definition::PaidFrom;
use crate::{GearSource, LinkedInventory};

pub(crate) struct Payment {
    /// It is empty if the use is free.
    pub(crate) transaction: Transaction,
    /// It only takes what is there, so it need not be tried to know that it works.
    pub(crate) is_sure: bool,
}

impl Payment {
    fn free() -> Self {
        Self { transaction: Transaction::new(), is_sure: true }
    }
}

impl LinkedInventory {
    /// What pays a claim. `None` if it cannot be paid.
    pub(crate) fn payment(
        &self,
        system: &AbilitySystem,
        claim: &Claim<'_>,
        random: &mut Random,
    ) -> Option<Payment> {
        let GearSource::Item(id) = GearSource::of(claim.source_object) else {
            return Some(Payment::free());
        };
        // A run can outlast its item, or its item's place with this actor, and then pays nothing
        // more.
        let item = self
            .inventory
            .item(id)
            .filter(|item| self.links.actor(item.owner()) == Some(claim.actor))?;
        let grant = self.catalog.grant(item.kind(), claim.index)?;
        if grant.consumes.is_empty() && grant.changes.is_empty() && grant.gives.is_empty() {
            return Some(Payment::free());
        }

        let mut purse = Purse::default();
        for consume in &grant.consumes {
            match *consume {
                Consume::Counter(counter, amount) => purse.take_counter(item, counter, amount)?,
                Consume::OwnUnits(units) => purse.take_units([item], units)?,
                Consume::OtherUnits(ref supply, units) => {
                    let owners = self.links.owners(claim.actor).iter();
                    let mut others: SmallVec<[_; 8]> = (owners
                        .flat_map(|&owner| self.inventory.items(owner)))
                    .filter(|&other| supply.includes(other, id))
                    .collect();
                    others
                        .sort_unstable_by_key(|it| (!self.catalog.is_stored(it.state()), it.id()));
                    purse.take_units(others, units)?;
                }
            }
        }
        let is_used_up = purse.taken_from(item) == item.units();
        let taking = purse.into_transaction(item);
        // A replica predicts only what is taken, if the rest needs a roll.
        let may_roll = || {
            grant.gives.rolled.is_some()
                || self.catalog.rolls_contents()
                || grant
                    .changes
                    .iter()
                    .any(|it| matches!(it, ItemChange::Roll(..) | ItemChange::AddAffix(_)))
        };
        if grant.changes.is_empty() && grant.gives.is_empty() || self.is_replica && may_roll() {
            return Some(Payment { transaction: taking, is_sure: true });
        }
        let changes = grant.changes.iter().filter(|_| !is_used_up);
        let changing = changes.fold(taking, |so_far, change| change.add_to(so_far, id));
        let rolled =
            grant.gives.roll(&self.catalog, system.actor(claim.actor).ok(), 1, Some(random));
        let transaction = grant.gives.add_to(changing, item.container().id(), 1, rolled.ok()?);
        Some(Payment { transaction, is_sure: false })
    }
}

impl Supply {
    /// Whether a pile may pay for an ability of the item `granter`.
    fn includes(&self, pile: ItemView<'_>, granter: ItemId) -> bool {
        let mut hosts = std::iter::successors(Some(pile), |it| it.container().host());
        self.piles.include(pile)
            && pile.id() != granter
            && !pile.holds_items()
            && pile.placement().is_some_and(|placement| self.place.check(&placement).is_ok())
            && (self.from != Some(PaidFrom::Contents) || hosts.any(|host| host.id() == granter))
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

    fn taken_from(&self, pile: ItemView<'_>) -> u32 {
        self.units_taken.iter().filter(|entry| entry.0.id() == pile.id()).map(|entry| entry.1).sum()
    }

    fn take_units(
        &mut self,
        piles: impl IntoIterator<Item = ItemView<'a>>,
        mut wanted: u32,
    ) -> Option<()> {
        for pile in piles {
            let units = wanted.min(pile.units() - self.taken_from(pile));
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
