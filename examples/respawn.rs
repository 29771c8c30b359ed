//! A loadout that outlives its body. Nothing is given again, and nothing is taken back by hand.

use panoply::{AttributeView, Content, Realm, owner_of};

const PACK: &str = r#"
effects.padded = { duration = "infinite", modifiers = [{ attribute = "MaxHealth", value = 100 }] }
containers.kit = { type = "Container.Equipment", slots = 4 }
items.flak_vest = { grants = [{ effect = "padded" }] }
items.dog_tags = {}

actors.account = { ability_system = false, containers = { loadout = "kit" } }
actors.soldier = { attribute_sets = ["Health"], containers = { pockets = "kit" } }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut realm = Realm::new(Content::from_toml(PACK)?);
    let player = realm.spawn("account")?;
    realm.give(realm.container(player, "loadout")?, "flak_vest", 1)?;

    // The health bar follows whichever body the account has.
    let bar = AttributeView::of_body(owner_of(player), "Health");

    for life in 1..=2 {
        assert_eq!(realm.gauge(&bar), None);
        let body = realm.spawn("soldier")?;
        realm.link(player, body)?;
        realm.give(realm.container(body, "pockets")?, "dog_tags", 1)?;

        let health = realm.gauge(&bar).ok_or("no body")?;
        assert_eq!((health.value(), health.max()), (100.0, Some(200.0)));

        // What the body carried itself is handed back, for the game to drop on the ground.
        let dropped = realm.despawn(body)?;
        println!(
            "life {life}: the bar stood at {}, and {} pile fell",
            health.fraction(),
            dropped.len()
        );
    }
    Ok(())
}
