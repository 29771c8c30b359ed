//! A flurry that strikes for as long as its button is held. Each strike adds to a combo, which is
//! kept from one flurry to the next unless that is interrupted.

use std::time::Duration;

use panoply::{
    AbilityRun, Activation, Application, Behavior, Cause, Content, Realm, Variable, VariableType,
};

const PACK: &str = r#"
effects.jab = { modifiers = [{ attribute = "IncomingDamage", value = "caller.Combo" }] }
effects.stun = { duration = 1, cancels_abilities = ["Ability.Channel"] }
abilities.flurry = { behavior = "flurry", input = "attack", cost = { Stamina = 10 }, tags = ["Ability.Channel"] }
actors.monk = { attribute_sets = ["Health", "Stamina"], abilities = ["flurry"] }
"#;

const COMBO: Variable<u32> = Variable::new("combo");
const BETWEEN_STRIKES: Duration = Duration::from_millis(250);

struct Flurry;

impl Behavior for Flurry {
    fn variables(&self) -> Vec<VariableType> {
        vec![COMBO.declare()]
    }

    fn activate(&self, run: &mut AbilityRun<'_>) {
        run.wait(BETWEEN_STRIKES);
        run.wait_for_release();
    }

    fn resume(&self, run: &mut AbilityRun<'_>) {
        // Each strike is paid for, so the flurry also ends when stamina does.
        if run.cause() == Cause::InputReleased || run.commit().is_err() {
            return run.end();
        }
        let combo = run.get(COMBO) + 1;
        let _ = run.set(COMBO, combo);
        for target in run.targets().to_vec() {
            let _ = run.apply(target, Application::new("jab").value("Combo", combo.into()));
        }
        run.wait(BETWEEN_STRIKES);
    }

    fn end(&self, run: &mut AbilityRun<'_>) {
        if run.cause() == Cause::Cancelled {
            let _ = run.set(COMBO, 0);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut realm =
        Realm::new(Content::builder().behavior("flurry", Flurry).toml("pack", PACK).build()?);
    let (monk, rival) = (realm.spawn("monk")?, realm.spawn("monk")?);
    let press = Activation::by_input("attack").target(rival);
    let combo =
        |realm: &Realm| Some(realm.actor(monk).ok()?.specs_of("flurry").next()?.variable(COMBO));

    realm.actor_mut(monk)?.activate(press.clone())?;
    realm.tick(Duration::from_millis(800))?;
    realm.actor_mut(monk)?.release_input("attack");
    realm.tick(Duration::from_secs(5))?;
    assert_eq!((combo(&realm), realm.attribute(rival, "Health")), (Some(3), Some(94.0)));

    realm.actor_mut(monk)?.activate(press)?;
    realm.tick(BETWEEN_STRIKES)?;
    realm.actor_mut(monk)?.apply("stun")?;
    assert_eq!((combo(&realm), realm.attribute(rival, "Health")), (Some(0), Some(90.0)));
    println!("jabs of 1, 2 and 3, a pause, a jab of 4, and then a stun broke the combo");
    Ok(())
}
