use inventory_core::*;

use crate::world::*;

struct Log(Vec<String>);

impl ObserverHandler for Log {
    fn entered(&mut self, item: ItemView) {
        self.0.push(format!("+{}", item.id().get()));
    }

    fn changed(&mut self, item: ItemView) {
        self.0.push(format!("~{}", item.id().get()));
    }

    fn left(&mut self, item: ItemId) {
        self.0.push(format!("-{}", item.get()));
    }
}

fn sync(observer: &mut Observer, world: &World) -> String {
    let mut log = Log(Vec::new());
    observer.sync(&world.inventory, &mut log);
    log.0.join(" ")
}

#[test]
fn an_observer_is_told_what_entered_changed_and_left() {
    let mut world = World::new();
    let equipped = PlacementFilter::new(
        world.inventory.catalog(),
        &PlacementFilterDef::new().states(["Equipped"]),
    )
    .unwrap();
    let mut observer = Observer::filtered(HERO, equipped);
    let sword = world.give(world.bag, "sword");
    let gem = world.give(inside(sword), "gem");
    let maul = world.give(world.bag, "maul");
    assert_eq!(sync(&mut observer, &world), "");

    world.commit(tx().equip(sword, world.worn));
    assert_eq!(sync(&mut observer, &world), "+1 +2");
    world.commit(tx().set_counter(gem, "Glow", 9));
    assert_eq!(sync(&mut observer, &world), "~2");
    world.commit(tx().equip(maul, world.worn.slot(0)));
    assert_eq!(sync(&mut observer, &world), "-1 -2 +3");
    drop(world.inventory.remove_owner(HERO));
    assert_eq!(sync(&mut observer, &world), "-3");
}

#[test]
fn a_shut_gate_holds_everything_back_and_a_new_context_derives_it_all_again() {
    let mut world = World::new();
    let mut observer = Observer::new(HERO);
    world.give(world.bag, "gem");
    assert_eq!(sync(&mut observer, &world), "+1");

    observer.shut_gate();
    observer.context_changed();
    world.give(world.bag, "gem");
    assert_eq!(sync(&mut observer, &world), "");
    observer.open_gate();
    assert_eq!(sync(&mut observer, &world), "-1 +1 +2");
    assert_eq!(sync(&mut observer, &world), "");
}

#[test]
fn an_observer_notices_a_rollback_that_has_reached_the_same_version() {
    let mut world = World::new();
    let mut observer = Observer::new(HERO);
    let rollback = world.inventory.clone();
    world.give(world.bag, "gem");
    let version = world.inventory.version(HERO);
    assert_eq!(sync(&mut observer, &world), "+1");

    world.inventory = rollback;
    world.give(world.bag, "shield");
    assert_eq!(world.inventory.version(HERO), version);
    assert_eq!(sync(&mut observer, &world), "-1 +1");
}
