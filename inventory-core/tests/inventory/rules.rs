use inventory_core::*;

use crate::world::*;

struct Needs(u32);
struct Strength(u32);

fn strong_enough(query: &RuleQuery) -> Result<(), &'static str> {
    let strength = query.context().get::<Strength>().map_or(0, |strength| strength.0);
    match query.fragment::<Needs>() {
        Some(needs) if query.slot_tag().is_some() && strength < needs.0 => Err("requirements"),
        _ => Ok(()),
    }
}

fn world() -> World {
    let mut content = content();
    content
        .rule_everywhere(strong_enough)
        .rule("odd_slots", |query: &RuleQuery| match query.slot() % 2 {
            1 => Ok(()),
            _ => Err("even_slot"),
        })
        .layout("rack", LayoutDef::new("Container.Rack", 4).rule("Odd_Slots"))
        .item("axe", ItemDef::new().tags(["Item.Weapon"]).max_stack(2).fragment(Needs(15)));
    World::of(content.build().unwrap())
}

#[test]
fn a_search_passes_over_slots_that_a_rule_refuses_and_reports_it_when_none_is_left() {
    let mut world = world();
    let rack = world.add("rack");
    let (first, second) = (world.give(rack, "gem"), world.give(rack, "gem"));
    assert_eq!((world.place(first).1, world.place(second).1), (1, 3));
    assert_eq!(world.refuse("even_slot", tx().give(rack, "gem")).slot(), Some(0));

    let shield = world.give(world.bag, "shield");
    world.commit(tx().equip(shield, rack));
    assert_eq!((world.place(shield), world.place(first)), ((rack, 1), (world.bag, 0)));
}

#[test]
fn a_rule_is_asked_by_every_operation_that_brings_units() {
    let mut world = world();
    let strong = tx().give(world.worn.slot(0), "axe");
    let held = world.inventory.commit_with(&strong, Context::new(&[&Strength(15)])).unwrap();
    let (held, spare) = (held.item(0).unwrap(), world.give(world.bag, units("axe", 2)));
    let shield = world.give(world.worn, "shield");
    let sword = world.give(world.worn.slot("Slot.Belt"), "sword");

    world.refuse("requirements", tx().give(world.worn, "axe"));
    world.refuse("requirements", tx().transfer(spare, world.worn));
    world.refuse("requirements", tx().merge(spare, held));
    world.refuse("requirements", tx().equip(spare, world.worn));
    world.refuse("requirements", tx().swap(shield, spare));
    world.refuse("requirements", tx().destroy(shield).split(spare, 1, world.worn));
    world.refuse("requirements", tx().equip(sword, world.worn.slot(0)));
}

#[test]
fn not_accepted_comes_before_a_rule() {
    let mut content = content();
    content.rule_everywhere(|_: &RuleQuery| Err("locked"));
    let mut world = World::of(content.build().unwrap());
    world.refuse("not_accepted", tx().give(world.worn.slot(0), "gem"));
    world.refuse("locked", tx().give(world.worn, "gem"));
}
