//! A damage formula in Rust: armour takes a share, and a blow in the back goes through it.

use panoply::{Application, Capture, Content, Execution, ExecutionContext, Op, Realm};

const PACK: &str = r#"
attribute_sets.Combat = { Attack = 40, Armor = 100 }
effects.blow = { executions = ["mitigated"] }
actors.fighter = { attribute_sets = ["Health", "Combat"] }
"#;

struct Mitigated;

const ATTACK: usize = 0;
const ARMOR: usize = 1;

impl Execution for Mitigated {
    fn captures(&self) -> Vec<Capture> {
        vec![Capture::source("Attack").snapshot(), Capture::target("Armor")]
    }

    fn execute(&self, blow: &mut ExecutionContext<'_>) {
        let armor = if blow.source_has("State.Behind") { 0.0 } else { blow.captured(ARMOR) };
        let damage = blow.captured(ATTACK) * 100.0 / (100.0 + armor);
        blow.modify("IncomingDamage", Op::AddBase, damage);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut realm = Realm::new(
        Content::builder().execution("mitigated", Mitigated).toml("pack", PACK).build()?,
    );
    let (rogue, knight) = (realm.spawn("fighter")?, realm.spawn("fighter")?);

    // A thrown knife is made now and lands later, with the Attack of the moment that it was thrown.
    let knife = realm.system().make_spec(Application::new("blow").source(rogue))?;
    realm.actor_mut(rogue)?.set_base("Attack", 30.0)?;
    realm.actor_mut(knight)?.apply_spec(&knife)?;
    assert_eq!(realm.attribute(knight, "Health"), Some(80.0));

    realm.actor_mut(rogue)?.add_tag("State.Behind")?;
    realm.actor_mut(knight)?.apply(Application::new("blow").source(rogue))?;
    assert_eq!(realm.attribute(knight, "Health"), Some(50.0));
    println!("40 against armour did 20, and 30 in the back did 30");
    Ok(())
}
