//! Logs a game's commands as lines of JSON, and replays them to the very same save.

use std::error::Error;
use std::time::Duration;

use panoply::command::{Command, Outcome};
use panoply::save::{Format, RealmSave};
use panoply::{Application, Content, Realm, Transaction};

const PACK: &str = r#"
containers.bag = { type = "Container.Bag", slots = 4 }
items.ruby = {}
actors.hero = { attribute_sets = ["Health"], containers = { bag = "bag" } }

[effects.poison]
duration = 3
period = 1
modifiers = [{ attribute = "IncomingDamage", value = 5 }]
"#;

/// Refused commands are logged too, because a refusal can use up a random number.
fn play(realm: &mut Realm, log: &mut String, command: Command) -> Result<Outcome, Box<dyn Error>> {
    *log += &serde_json::to_string(&command.clone().by_name(realm.content()))?;
    *log += "\n";
    Ok(command.run(realm)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (realm, log) = (&mut Realm::new(Content::from_toml(PACK)?), &mut String::new());
    let poison = realm.system().catalog().effects().id("poison").ok_or("no poison")?;

    play(realm, log, Command::Seed(7))?;
    let Outcome::Actor(hero) = play(realm, log, Command::Spawn("hero".into()))? else {
        return Err("a spawn gives an actor".into());
    };
    let loot = Transaction::new().give(realm.container(hero, "bag")?, "ruby");
    play(realm, log, Command::Transaction(loot))?;
    play(realm, log, Command::Apply { actor: hero, application: Application::new(poison) })?;
    play(realm, log, Command::tick(Duration::from_millis(2_500)))?;
    print!("{log}");

    // This could be another program, on another day: the log has names, and no interned ids.
    let mut replay = Realm::new(Content::from_toml(PACK)?);
    for line in log.lines() {
        if let Err(refusal) = line.parse::<Command>()?.run(&mut replay) {
            println!("refused again: {refusal}");
        }
    }
    assert_eq!(replay.attribute(hero, "Health"), Some(90.0));
    assert_eq!(RealmSave::of(&replay, Format::Binary), RealmSave::of(realm, Format::Binary));
    Ok(())
}
