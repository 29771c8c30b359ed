//! The inventory with no ability system: a bank whose size follows the player's guild rank.

use std::collections::HashMap;
use std::error::Error;

use inventory_core::{
    BindError, CapacityDef, CapacityQuery, Context, Inventory, InventoryCatalogBuilder, ItemDef,
    LayoutDef, NewItem, OwnerId, Transaction,
};

/// The game's own state. The inventory never learns of it, and only passes it to the provider.
struct Guild {
    ranks: HashMap<u64, u32>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let catalog = InventoryCatalogBuilder::new()
        .provider("per_rank", |argument: &str| {
            let step: f64 = argument.parse().map_err(|_| BindError::new("expected a number"))?;
            Ok(move |query: &CapacityQuery| {
                let rank = query.context().get::<Guild>()?.ranks.get(&query.owner())?;
                Some(step * f64::from(*rank))
            })
        })
        .layout(
            "vault",
            LayoutDef::new("Bank", CapacityDef::provided("per_rank", "2").fallback(1.0)),
        )
        .item("ore", ItemDef::new().max_stack(10))
        .build()?;

    let mut inventory = Inventory::new(catalog);
    let player = OwnerId::new(1);
    let mut guild = Guild { ranks: HashMap::from([(player.get(), 2)]) };
    let bank = inventory.add_container(player, "bank", "vault", Context::new(&[&guild]))?;

    let haul = NewItem::new("ore").units(45);
    if let Err(refused) = inventory.commit(&Transaction::new().give(bank, haul.clone())) {
        println!("All 45 at once: {}", refused.describe(inventory.catalog()));
    }
    let receipt = inventory.commit(&Transaction::new().give_partial(bank, haul))?;
    println!("As much as fits: {} ore is left over", receipt.rest(0));

    guild.ranks.remove(&player.get());
    inventory.refresh_capacities(player, Context::new(&[&guild]));
    let bank = inventory.container(bank).ok_or("the bank is gone")?;
    println!(
        "Out of the guild: {} slot, {} piles of overflow, and still {} ore",
        bank.capacity(),
        bank.overflow(),
        bank.count("ore"),
    );
    Ok(())
}
