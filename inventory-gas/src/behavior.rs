//! What an ability's behavior can do with items.

use ability_system::__private::RunHost;
use ability_system::AbilityRun;
use inventory_core::{Inventory, ItemView, Receipt, Transaction, TransactionError};

use crate::__private::OwnersIn;
use crate::{GearSource, LinkedInventory};

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::AbilityRun<'_> {}
}

/// What the bridge adds to an [`AbilityRun`]. Each gives `None` if the system's host is not a
/// [`LinkedInventory`].
pub trait ItemAbility: sealed::Sealed {
    /// The containers and items.
    fn inventory(&self) -> Option<&Inventory>;

    /// The item that the ability acts for, if it has one and that is still there.
    fn item(&self) -> Option<ItemView<'_>>;

    /// Runs a transaction, such as a reload or a repair, and brings grants in line with it.
    fn commit_items(
        &mut self,
        transaction: &Transaction,
    ) -> Option<Result<Receipt, TransactionError>>;
}

impl ItemAbility for AbilityRun<'_> {
    fn inventory(&self) -> Option<&Inventory> {
        self.host().map(LinkedInventory::inventory)
    }

    fn item(&self) -> Option<ItemView<'_>> {
        self.inventory()?.item(GearSource::of(self.source_object()?).item()?)
    }

    fn commit_items(
        &mut self,
        transaction: &Transaction,
    ) -> Option<Result<Receipt, TransactionError>> {
        self.with_host(|linked: &mut LinkedInventory, system| {
            // Capacities follow attributes at the end of a step, and this is the middle of one.
            for owner in linked.owners_in(transaction) {
                linked.refresh_capacities(system, owner);
            }
            linked.change(system, |inventory, context| inventory.commit_with(transaction, context))
        })
    }
}
