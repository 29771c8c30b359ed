//! A bag whose size is an attribute. When it shrinks, nothing is lost.

use panoply::{Content, Event, InventoryEvent, Realm};

const PACK: &str = r#"
attribute_sets.Body = { Strength = 4 }
effects.mighty = { duration = 10, modifiers = [{ attribute = "Strength", value = 3 }] }

containers.backpack = { type = "Container.Bag", slots = { attribute = "Strength", fallback = 2 } }
items.boulder = {}
actors.porter = { attribute_sets = ["Body"], containers = { bag = "backpack" } }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut realm = Realm::new(Content::from_toml(PACK)?);
    let porter = realm.spawn("porter")?;
    let bag = realm.container(porter, "bag")?;
    assert_eq!(realm.give(bag, "boulder", 7).unwrap_err().reason(), "no_room");

    realm.actor_mut(porter)?.apply("mighty")?;
    realm.give(bag, "boulder", 7)?;

    realm.tick(std::time::Duration::from_secs(10))?;
    for event in realm.drain_events() {
        if let Event::Inventory(InventoryEvent::OverflowChanged { piles, .. }) = event {
            println!("the potion wears off, and {piles} boulders no longer fit");
        }
    }
    let bag = realm.inventory().container(bag).ok_or("no bag")?;
    assert_eq!((bag.capacity(), bag.pile_count(), bag.overflow()), (4, 7, 3));
    Ok(())
}
