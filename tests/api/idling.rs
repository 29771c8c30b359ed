//! A period that has changed nothing is not worked out again until its actor changes, and the built-in
//! hooks are told only what they care for. A game's hooks switch both off, which must change no result.

use std::time::Duration;

use panoply::*;

use crate::support::*;

const PACK: &str = r#"
[effects]
vigor = { duration = 3, modifiers = [{ attribute = "MaxHealth", value = 20 }, { attribute = "MaxStamina", value = 5 }] }
sealed = { duration = 2, grants_tags = ["State.RegenBlocked"] }
tired.modifiers = [{ attribute = "Stamina", value = -60 }]
revived.modifiers = [{ attribute = "Health", op = "override", value = 50 }]
hurt.modifiers = [{ attribute = "IncomingDamage", value = 70 }]
enraged = { duration = 2, grants_tags = ["State.Enraged"] }
rage = { duration = 6, period = 0.5, modifiers = [{ attribute = "IncomingDamage", value = "if(target.has(State.Enraged), 3, 0)" }] }
broken = { duration = 2, period = 0.5, modifiers = [{ attribute = "Health", value = "0 / (level - 1)" }] }
fickle = { duration = 5, period = 0.5, modifiers = [{ attribute = "Stamina", value = "-floor(rand() * 1.3)" }] }
aegis = { duration = 4, modifiers = [{ attribute = "MaxShield", value = 9 }, { attribute = "Shield", value = 9 }] }
venom = { duration = 4, period = 0.5, modifiers = [{ attribute = "IncomingDamage", value = 1 }] }
leech = { duration = 5, period = 0.5, modifiers = [{ attribute = "Stamina", value = "min(0, source.Health - 90)" }] }

[actors.troll]
attribute_sets = ["Health", "Stamina"]
attributes = { HealthRegenRate = 40, StaminaRegenRate = 40 }
effects = ["health_regen", "stamina_regen"]
"#;

struct Deaf;

impl AttributeHooks for Deaf {}

#[test]
fn hooks_that_do_nothing_change_no_event() {
    let effects = [
        "vigor", "sealed", "tired", "revived", "hurt", "enraged", "rage", "broken", "fickle",
        "leech", "aegis", "venom",
    ];
    let events = |content: Content| {
        let (mut realm, mut dice) = (Realm::new(content.clone()), Realm::new(content));
        let mut roll = |sides: usize| (dice.random() * sides as f64) as usize;
        let trolls = ["troll"; 2].map(|name| realm.spawn(name).unwrap());
        for _ in 0..400 {
            let effect = Application::new(effects[roll(effects.len())]).source(trolls[roll(2)]);
            realm.actor_mut(trolls[roll(2)]).unwrap().apply(effect).unwrap();
            realm.tick(Duration::from_millis(roll(2_000) as u64)).unwrap();
        }
        Vec::from_iter(realm.drain_events())
    };
    let plain = events(content(PACK));
    let hooked = events(built(builder(PACK).hooks("Health", Deaf).hooks("Stamina", Deaf)));
    for kind in
        [ActorEventKind::Died, ActorEventKind::OutOfStamina, ActorEventKind::ModifierSkipped]
    {
        assert!(
            plain.iter().any(|it| matches!(it, Event::Actor(it) if it.kind() == kind)),
            "{kind:?}"
        );
    }
    assert_eq!(plain.len(), hooked.len());
    plain.iter().zip(&hooked).for_each(|(plain, hooked)| assert_eq!(plain, hooked));
}
