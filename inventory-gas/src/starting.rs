//! Giving actors and items what they start with.

use ability_system::__private::Stocking;
use ability_system::{AbilitySystem, ActorId, ArchetypeId};
use definition_kit::Random;
use inventory_core::__private::{Follow, ProvidedCapacity, StartingItem};
use inventory_core::{ContainerId, Context, ItemKind};

use crate::catalog::Given;
use crate::{GearCatalog, LinkedInventory, LootError, owner_of};

/// What a new item holds. The inventory asks this as it gives one.
pub(crate) fn contents_of_new(
    kind: ItemKind,
    context: Context<'_>,
    random: Option<&mut Random>,
) -> Option<Vec<StartingItem>> {
    let Some(catalog) = context.get::<GearCatalog>() else { return Some(Vec::new()) };
    starting_items(catalog, &catalog.rules_or_none(kind).contents, random)
}

/// `None` if it needs random numbers, and has none.
fn starting_items(
    catalog: &GearCatalog,
    given: &Given,
    random: Option<&mut Random>,
) -> Option<Vec<StartingItem>> {
    let rolled = match given.roll(catalog, None, 1, random) {
        Ok(rolled) => rolled,
        Err(LootError::Refused(_)) => return None,
        Err(error) => {
            tracing::warn!(%error, "rolled starting items are left out");
            Vec::new()
        }
    };
    Some(given.fixed_items().chain(rolled.into_iter().map(StartingItem::Rolled)).collect())
}

impl LinkedInventory {
    /// Returns whether the actor had any items to get in this round.
    pub(crate) fn stock_actor(
        &mut self,
        system: &AbilitySystem,
        (actor, archetype): (ActorId, ArchetypeId),
        round: Stocking,
        random: &mut Random,
    ) -> bool {
        if self.catalog.starting_items(archetype).is_empty() {
            return false;
        }
        let (catalog, owner, mut has_any) = (self.catalog.clone(), owner_of(actor), false);
        self.refresh_capacities(system, owner);
        for (name, layout, given) in catalog.starting_items(archetype) {
            if catalog.inventory().layouts()[*layout].has_provided_capacity()
                != (round == Stocking::Provided)
            {
                continue;
            }
            let items = starting_items(&catalog, given, Some(random)).unwrap_or_default();
            let stocked = self.change_rolling(system, random, |inventory, lent| {
                inventory.stock(ContainerId::named(owner, *name), &items, false, lent)
            });
            if let Err(error) = stocked {
                tracing::warn!(%actor, %error, "starting items are refused");
            }
            has_any = true;
        }
        has_any
    }
}
