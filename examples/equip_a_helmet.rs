//! Put on a helmet and armour rises. Drop it in a bag and it does not.

use panoply::{Content, Realm, Transaction};

const PACK: &str = r#"
attribute_sets.Combat = { Armor = 5 }

containers.backpack = { type = "Container.Bag", slots = 20 }
containers.paperdoll = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Head" }] }
items.iron_helm = { bonuses = { Armor = 10 } }

actors.adventurer = { attribute_sets = ["Combat"], containers = { bag = "backpack", worn = "paperdoll" } }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut realm = Realm::new(Content::from_toml(PACK)?);
    let hero = realm.spawn("adventurer")?;
    let (bag, worn) = (realm.container(hero, "bag")?, realm.container(hero, "worn")?);

    let helm = realm.give(bag, "iron_helm", 1)?;
    assert_eq!(realm.attribute(hero, "Armor"), Some(5.0));
    println!("in the bag, its grant {}", realm.why(helm).ok_or("no helm")?.grants[0].verdict);

    // A tooltip can ask what would change, with nothing changed.
    let preview = realm.preview(&Transaction::new().equip(helm, worn))?;
    for panoply::PreviewedAttribute { attribute, old, new, .. } in preview.attribute_changes() {
        let name = realm.system().catalog().attributes()[attribute].name();
        println!("equipping would take {name} from {old:?} to {new:?}");
    }

    realm.equip(helm, worn)?;
    assert_eq!(realm.attribute(hero, "Armor"), Some(15.0));

    realm.commit(&Transaction::new().move_to(helm, bag))?;
    assert_eq!(realm.attribute(hero, "Armor"), Some(5.0));
    Ok(())
}
