//! The two stores and the link do the whole job by themselves.

use std::time::Duration;

use ability_system::*;
use inventory_core::*;
use inventory_gas::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

fn catalog() -> GearCatalog {
    let drain = EffectDef::infinite().period(1.0).modifier(ModifierDef::add("IncomingDamage", 5.0));
    let mend = EffectDef::instant().modifier(ModifierDef::add("IncomingHealing", 3));
    let knight = ArchetypeDef::new().attribute_sets(["Health"]).container("worn", "finger");
    let ring = ItemDef::new()
        .grant(GrantDef::effect("drain").states(["Equipped"]))
        .grant(GrantDef::ability("pray").states(["Equipped"]));
    let scroll = ItemDef::new().grant(GrantDef::ability("pray").consumes(ConsumeDef::units(1)));
    let mut gear = GearCatalog::builder();
    gear.abilities()
        .effect("drain", drain)
        .effect("mend", mend)
        .ability("pray", AbilityDef::new().cooldown(9.0).self_effects(["mend"]))
        .archetype("knight", knight);
    gear.inventory()
        .layout("finger", LayoutDef::new("Container.Equipment", 1).state("Equipped"))
        .item("ring", ring)
        .item("scroll", scroll);
    gear.build().unwrap()
}

fn knight_with_ring() -> (AbilitySystem, LinkedInventory, ActorId, ItemId) {
    let catalog = catalog();
    let mut system = AbilitySystem::new(catalog.abilities().clone());
    let mut items = LinkedInventory::new(catalog);
    let knight = system.spawn("knight", &mut items).unwrap();
    let worn = items.inventory().find_container(owner_of(knight), "worn").unwrap();
    let receipt = items.commit(&mut system, &Transaction::new().give(worn, "ring")).unwrap();
    (system, items, knight, receipt.item(0).unwrap())
}

fn through_json<T: Serialize + DeserializeOwned>(save: &T) -> T {
    serde_json::from_str(&serde_json::to_string(save).unwrap()).unwrap()
}

#[test]
fn a_worn_ring_works_over_time_until_it_is_destroyed() {
    let (mut system, mut items, knight, ring) = knight_with_ring();
    system.tick(Duration::from_secs(2), &mut items).unwrap();
    assert_eq!(system.attribute(knight, "Health"), Some(90.0));

    items.commit(&mut system, &Transaction::new().destroy(ring)).unwrap();
    system.tick(Duration::from_secs(2), &mut items).unwrap();
    assert_eq!(system.attribute(knight, "Health"), Some(90.0));
}

#[test]
fn a_save_goes_on_with_its_grants_clocks_and_cooldowns() {
    let (mut system, mut items, knight, _) = knight_with_ring();
    system.tick(Duration::from_millis(1500), &mut items).unwrap();
    system.actor_mut(knight, &mut items).unwrap().activate("pray").unwrap();

    let save = through_json(&GearSave::of(&system, &items));
    let (mut system, mut items, report) = save.load(catalog()).unwrap();
    assert!(report.is_empty());
    system.tick(Duration::from_millis(500), &mut items).unwrap();
    assert_eq!(system.attribute(knight, "Health"), Some(93.0));
    let again = system.actor_mut(knight, &mut items).unwrap().activate("pray");
    let left = Remaining::Finite(Duration::from_millis(8_500));
    assert!(matches!(again, Err(ActivationError::Cooldown { remaining, .. }) if remaining == left));
}

#[test]
fn each_store_can_be_saved_alone() {
    let (_, items, knight, ring) = knight_with_ring();
    let save = through_json(&InventorySave::of(items.inventory()));
    let (mut inventory, _) = save.load(catalog().inventory().clone(), Context::EMPTY).unwrap();
    assert_eq!(inventory.item(ring).unwrap().owner(), owner_of(knight));
    assert_eq!(inventory.drain_events().count(), 0);
    inventory.commit(&Transaction::new().destroy(ring)).unwrap();
    assert_eq!(inventory.drain_events().count(), 1);

    let mut system = AbilitySystem::new(catalog().abilities().clone());
    let knight = system.spawn("knight", &mut ()).unwrap();
    system.actor_mut(knight, &mut ()).unwrap().apply("drain").unwrap();
    let save = through_json(&AbilitySave::of(&system));
    let (mut system, _) = save.load(catalog().abilities().clone()).unwrap();
    system.tick(Duration::from_secs(1), &mut ()).unwrap();
    assert_eq!(system.attribute(knight, "Health"), Some(95.0));
}

#[test]
fn a_save_of_a_later_format_is_refused_with_the_cause() {
    let (system, items, ..) = knight_with_ring();
    let text = serde_json::to_string(&GearSave::of(&system, &items)).unwrap();
    let later = text.replace("\"version\":2", "\"version\":3");
    let error = serde_json::from_str::<GearSave>(&later).unwrap_err();
    assert!(error.to_string().contains("the save has format 3"), "{error}");
}

#[test]
fn no_container_goes_to_a_number_that_a_later_actor_could_get() {
    let (mut system, mut items, ..) = knight_with_ring();
    let nobody = OwnerId::new(1);
    let refused = items.add_container(&mut system, nobody, "chest", "finger");
    assert_eq!(refused, Err(AddContainerError::NoSuchOwner(nobody)));
}

#[test]
fn an_activation_without_the_inventory_is_refused_and_costs_nothing() {
    let (mut system, mut items, knight, ring) = knight_with_ring();
    let worn = items.inventory().find_container(owner_of(knight), "worn").unwrap();
    items.commit(&mut system, &Transaction::new().destroy(ring).give(worn, "scroll")).unwrap();
    let saved =
        |system: &_, items: &_| serde_json::to_string(&GearSave::of(system, items)).unwrap();
    let before = saved(&system, &items);

    let refusals = [
        system.actor(knight).unwrap().can_activate("pray", &()).err(),
        system.actor_mut(knight, &mut ()).unwrap().activate("pray").err(),
        system.actor_mut(knight, &mut ()).unwrap().activate_once("pray", 1.0).err(),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap().reason()), ["wrong_host"; 3]);
    assert_eq!(saved(&system, &items), before);

    system.actor_mut(knight, &mut items).unwrap().activate("pray").unwrap();
    assert_eq!(items.inventory().container(worn).unwrap().items().count(), 0);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "needs the same host"]
fn a_debug_build_catches_a_geared_system_that_is_given_no_inventory() {
    let (mut system, _, knight, _) = knight_with_ring();
    system.actor_mut(knight, &mut ()).unwrap().end_play();
}
