//! Print the tooltip of a dropped axe, and compare it with what the hero is wielding.

use panoply::{Content, LineOrigin, Loot, Realm};

const PACK: &str = r#"
attribute_sets.Combat = { Strength = 12, Attack = 0, Armor = 0 }
containers.paperdoll = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Hand" }] }
actors.adventurer = { attribute_sets = ["Combat"], containers = { worn = "paperdoll" } }

items.staff = { name = "Quarterstaff", bonuses = { Attack = 8, Armor = 2 } }
rarities.rare = { affixes = { prefix = 1, suffix = 1 }, name = "{prefix} {item} {suffix}" }
loot.ogre.always = [{ item = "axe", rarity = "rare" }]

[items.axe]
name = "Axe"
description = "Chops for {Damage} damage."
stats = { Damage = 10 }
bonuses = { Attack = "item.Damage" }
requires = "target.Strength >= 12"

[affixes.heavy]
name = "Heavy"
pool = "prefix"
rolls = { Percent = [40, 60] }
modifies_item = [{ stat = "Damage", op = "multiply_additive", value = "1 + roll.Percent / 100" }]

[affixes.of_the_bear]
name = "of the Bear"
pool = "suffix"
rolls = { Might = [3, 8] }
bonuses = { Strength = "roll.Might" }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut realm = Realm::new(Content::from_toml(PACK)?);
    let hero = realm.spawn("adventurer")?;
    let worn = realm.container(hero, "worn")?;
    realm.give(worn, "staff", 1)?;

    // The axe lies on the ground: it is rolled, but in nobody's inventory.
    let axe = realm.roll_loot(Loot::new("ogre").finder(hero))?.remove(0);

    let tooltip = realm.describe_for(axe.clone(), hero)?;
    assert_eq!(tooltip.lines[0].text, "Heavy Axe of the Bear");
    for line in &tooltip.lines {
        // A game would choose a colour here.
        let mark = match line.origin {
            _ if !line.is_active => '!',
            LineOrigin::Affix(_) => '*',
            _ => ' ',
        };
        println!("{mark} {}", line.text);
    }

    println!("\nIn place of what you wield:");
    let tried = realm.try_on(axe, worn)?;
    for change in tried.attribute_changes() {
        let name = realm.system().catalog().attributes()[change.attribute].display_name();
        let gain = change.new.unwrap_or(0.0) - change.old.unwrap_or(0.0);
        println!("  {gain:+.1} {name}");
    }
    assert_eq!(tried.actor(hero).and_then(|hero| hero.attribute("Armor")), Some(0.0));
    assert_eq!(realm.attribute(hero, "Armor"), Some(2.0));
    Ok(())
}
