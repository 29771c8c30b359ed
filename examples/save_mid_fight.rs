//! Save between two bites of a poison, load, and finish the fight exactly as it would have gone.

use std::error::Error;
use std::time::Duration;

use panoply::save::{Format, RealmSave};
use panoply::{Activation, ActorId, Content, Realm};

const PACK: &str = r#"
effects.hale = { duration = "infinite", modifiers = [{ attribute = "MaxHealth", value = 50 }] }
effects.venom = { duration = 6, period = 1, modifiers = [{ attribute = "IncomingDamage", value = "2 + 6 * rand()" }] }
abilities.sting = { cooldown = 2, target_effects = ["venom"] }

containers.kit = { type = "Container.Equipment", slots = 2 }
items.breastplate = { grants = [{ effect = "hale" }] }
actors.knight = { attribute_sets = ["Health"], containers = { worn = "kit" } }
actors.scorpion = { abilities = ["sting"] }
"#;

/// Plays until the knight falls or `limit` is up.
fn fight(
    realm: &mut Realm,
    [knight, scorpion]: [ActorId; 2],
    limit: Duration,
) -> Result<(), Box<dyn Error>> {
    while realm.attribute(knight, "Health") > Some(0.0) && realm.system().elapsed() < limit {
        let _ = realm.actor_mut(scorpion)?.activate(Activation::new("sting").target(knight));
        realm.tick(Duration::from_millis(100))?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let content = Content::from_toml(PACK)?;
    let mut realm = Realm::new(content.clone());
    let actors @ [knight, _] = [realm.spawn("knight")?, realm.spawn("scorpion")?];
    realm.give(realm.container(knight, "worn")?, "breastplate", 1)?;
    realm.actor_mut(knight)?.set_base("Health", 150.0)?;
    fight(&mut realm, actors, Duration::from_millis(2500))?;

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("quicksave.sav");
    RealmSave::of(&realm, Format::for_path(&path)).write(&path)?;
    let (mut loaded, report) = RealmSave::read(&path)?.load(content)?;
    assert!(report.is_empty());

    // Health is above the bare maximum, and the load has not cut it.
    assert!(loaded.attribute(knight, "Health") > Some(100.0));

    fight(&mut realm, actors, Duration::MAX)?;
    fight(&mut loaded, actors, Duration::MAX)?;
    let bytes = |realm: &Realm| RealmSave::of(realm, Format::Binary).to_bytes();
    assert_eq!(bytes(&loaded), bytes(&realm));
    println!("with or without the load, the knight falls after {:?}", loaded.system().elapsed());
    Ok(())
}
