//! A +5 sword and a +50 sword are one item with a counter. This content is built in Rust.

use panoply::{
    ArchetypeContainers, ArchetypeDef, AttributeSetDef, Content, EffectDef, GrantDef, ItemDef,
    ItemGrants, LayoutDef, ModifierDef, NewItem, Realm, Transaction,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let content = Content::builder()
        .attribute_set("Combat", AttributeSetDef::new().attribute("Attack", 10.0))
        .effect(
            "enchanted",
            EffectDef::infinite().modifier(ModifierDef::add("Attack", "2 * level")),
        )
        .item(
            "sword",
            ItemDef::new()
                .counter("Enchant", 0)
                .grant(GrantDef::effect("enchanted").level_from("Enchant")),
        )
        .layout("hand", LayoutDef::new("Container.Equipment", 1))
        .archetype(
            "fighter",
            ArchetypeDef::new().attribute_sets(["Combat"]).container("hand", "hand"),
        )
        .build()?;
    let mut realm = Realm::new(content);
    let hero = realm.spawn("fighter")?;

    let loot = NewItem::new("sword").counter("Enchant", 5);
    let receipt = realm.commit(&Transaction::new().give(realm.container(hero, "hand")?, loot))?;
    let sword = receipt.item(0).ok_or("a give makes a pile")?;
    assert_eq!(realm.attribute(hero, "Attack"), Some(20.0));

    // The grant stays the same effect, and takes its new level in place.
    realm.commit(&Transaction::new().set_counter(sword, "Enchant", 50))?;
    assert_eq!(realm.attribute(hero, "Attack"), Some(110.0));

    // With no counter at all it grants at level 0, and never at some designer's default.
    realm.commit(&Transaction::new().clear_counter(sword, "Enchant"))?;
    assert_eq!(realm.attribute(hero, "Attack"), Some(10.0));
    println!("Attack went from 20 to 110, and back to the bare 10");
    Ok(())
}
