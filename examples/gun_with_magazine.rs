//! Firing spends a counter of the gun, and needs no code. Reloading is a behavior that waits, and
//! then turns cartridges into that counter in one transaction.

use std::time::Duration;

use panoply::{AbilityRun, Activation, Behavior, Content, ItemAbility, Realm, Transaction};

const PACK: &str = r#"
effects.bullet = { modifiers = [{ attribute = "IncomingDamage", value = 10 }] }
abilities.fire = { tags = ["Ability.Fire"], target_effects = ["bullet"] }
abilities.reload = { behavior = "reload", blocks = ["Ability.Fire"] }

containers.belt = { type = "Container.Bag", slots = 4 }
actors.soldier = { attribute_sets = ["Health"], containers = { belt = "belt" } }
items.cartridge = { max_stack = 50 }

[items.pistol]
counters = { Rounds = 2, Magazine = 6 }
grants = [{ ability = "fire", consumes = [{ counter = "Rounds", amount = 1 }] }, { ability = "reload" }]
"#;

struct Reload;

impl Behavior for Reload {
    fn activate(&self, run: &mut AbilityRun<'_>) {
        run.wait(Duration::from_secs(2));
    }

    fn resume(&self, run: &mut AbilityRun<'_>) {
        match refill(run).and_then(|refill| run.commit_items(&refill)) {
            Some(Ok(_)) => run.end(),
            _ => run.cancel(),
        }
    }
}

fn refill(run: &AbilityRun<'_>) -> Option<Transaction> {
    let gun = run.item()?;
    let (rounds, belt) = (gun.counter("Rounds")?, gun.container());
    let loaded = (gun.counter("Magazine")? - rounds).min(belt.count("cartridge") as i64);
    let paid = Transaction::new().take(belt.id(), "cartridge", loaded.try_into().ok()?);
    Some(paid.set_counter(gun.id(), "Rounds", rounds + loaded))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut realm =
        Realm::new(Content::builder().behavior("reload", Reload).toml("pack", PACK).build()?);
    let (hero, enemy) = (realm.spawn("soldier")?, realm.spawn("soldier")?);
    let belt = realm.container(hero, "belt")?;
    let pistol = realm.give(belt, "pistol", 1)?;
    realm.give(belt, "cartridge", 4)?;
    let fire = Activation::new("fire").target(enemy);

    while realm.actor_mut(hero)?.activate(fire.clone()).is_ok() {
        println!("bang");
    }
    assert_eq!(realm.attribute(enemy, "Health"), Some(80.0));

    realm.actor_mut(hero)?.activate("reload")?;
    assert_eq!(realm.actor_mut(hero)?.activate(fire).unwrap_err().reason(), "blocked");
    realm.tick(Duration::from_secs(2))?;
    let pistol = realm.inventory().item(pistol).ok_or("no pistol")?;
    assert_eq!((pistol.counter("Rounds"), pistol.container().count("cartridge")), (Some(4), 0));
    println!("reloaded with the last 4 cartridges");
    Ok(())
}
