//! An effect names the game's own type for the item behind it: here, for a kill feed.

use panoply::{Activation, ActorEvent, Content, Data, Event, GearSource, ItemView, Realm};
use serde::{Deserialize, Serialize};

const PACK: &str = r#"
effects.cut = { modifiers = [{ attribute = "IncomingDamage", value = 30 }] }
abilities.slash = { target_effects = ["cut"] }
containers.hand = { type = "Container.Equipment", slots = 1 }
actors.fighter = { attribute_sets = ["Health"], containers = { hand = "hand" } }

[items.sabre]
name = "Cavalry Sabre"
fragments.icon = { file = "sabre.png" }
grants = [{ ability = "slash" }]
"#;

/// A fragment: what the game adds to an item's definition.
#[derive(Deserialize)]
struct Icon {
    file: String,
}

/// What the rest of the game knows a weapon by.
#[derive(Serialize, Deserialize)]
struct Weapon {
    title: String,
    icon: String,
}

fn resolve(item: ItemView<'_>) -> Option<Data> {
    let definition = item.definition()?;
    let icon = definition.fragments().get::<Icon>()?.file.clone();
    Data::new(&Weapon { title: definition.display_name().into(), icon }).ok()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let content =
        Content::builder().fragment::<Icon>("icon").resolver(resolve).toml("pack", PACK).build()?;
    let mut realm = Realm::new(content);
    let (hero, bandit) = (realm.spawn("fighter")?, realm.spawn("fighter")?);
    let sabre = realm.give(realm.container(hero, "hand")?, "sabre", 1)?;
    realm.actor_mut(hero)?.activate(Activation::new("slash").target(bandit))?;

    let hit = realm.drain_events().find_map(|event| match event {
        Event::Actor(ActorEvent::DamageReceived { context, .. }) => {
            context.source_object().cloned()
        }
        _ => None,
    });
    let object = hit.ok_or("no hit")?;
    let weapon: Weapon = object.data().ok_or("not resolved")?.get()?;
    println!("the bandit was hit by [{}] {}", weapon.icon, weapon.title);
    assert_eq!(
        (GearSource::of(&object), &*weapon.title),
        (GearSource::Item(sabre), "Cavalry Sabre")
    );
    Ok(())
}
