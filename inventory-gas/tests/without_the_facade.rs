//! The two stores and the link do the whole job by themselves.

use std::time::Duration;

use ability_system::*;
use inventory_core::*;
use inventory_gas::*;

#[test]
fn a_worn_ring_works_over_time_until_it_is_destroyed() {
    let drain = EffectDef::infinite().period(1.0).modifier(ModifierDef::add("IncomingDamage", 5.0));
    let knight = ArchetypeDef::new().attribute_sets(["Health"]).container("worn", "finger");
    let mut gear = GearCatalogBuilder::new();
    gear.abilities().effect("drain", drain).archetype("knight", knight);
    gear.inventory()
        .layout("finger", LayoutDef::new("Container.Equipment", 1).state("Equipped"))
        .item("ring", ItemDef::new().grant(GrantDef::effect("drain").states(["Equipped"])));
    let catalog = gear.build().unwrap();
    let mut system = AbilitySystem::new(catalog.abilities().clone());
    let mut items = LinkedInventory::new(catalog);
    let knight = system.spawn("knight", &mut items).unwrap();
    let worn = items.inventory().find_container(owner_of(knight), "worn").unwrap();

    let receipt = items.commit(&mut system, &Transaction::new().give(worn, "ring")).unwrap();
    system.tick(Duration::from_secs(2), &mut items).unwrap();
    assert_eq!(system.attribute(knight, "Health"), Some(90.0));

    items.commit(&mut system, &Transaction::new().destroy(receipt.item(0).unwrap())).unwrap();
    system.tick(Duration::from_secs(2), &mut items).unwrap();
    assert_eq!(system.attribute(knight, "Health"), Some(90.0));
}
