//! Many timers at once.

use panoply::*;

use crate::support::*;

const PACK: &str = r#"
effects.drill = { duration = "level", period = 1, modifiers = [{ attribute = "Might", value = 1 }] }
"#;

fn drill(realm: &mut Realm, actor: ActorId, seconds: f64) -> EffectHandle {
    let application = Application::new("drill").level(seconds);
    realm.actor_mut(actor).unwrap().apply(application).unwrap().unwrap()
}

#[test]
fn any_number_of_timers_at_one_instant_each_run_once_and_oldest_first() {
    for count in 1..50 {
        let mut game = Game::new(PACK);
        let mut actors = Vec::from_iter((0..count).map(|_| game.realm.spawn("hero").unwrap()));
        actors.reverse();
        actors.iter().for_each(|&actor| _ = drill(&mut game.realm, actor, 1.5));
        game.tick(5.0);
        let events = game.events();
        for kind in [ActorEventKind::EffectExecuted, ActorEventKind::EffectRemoved] {
            let of_kind = events.iter().filter(|event| event.kind() == kind);
            assert_eq!(Vec::from_iter(of_kind.map(ActorEvent::actor)), actors);
        }
    }
}

#[test]
fn the_timers_of_removed_effects_neither_run_nor_take_others_with_them() {
    let mut game = Game::new(PACK);
    drill(&mut game.realm, game.foe, 3.5);
    for turn in 0..2_000 {
        let removed = drill(&mut game.realm, game.hero, 1.0 + f64::from(turn) / 1_000.0);
        game.hero().remove(removed).unwrap();
    }
    drill(&mut game.realm, game.hero, 4.5);
    game.tick(10.0);
    let might = |actor| game.realm.attribute(actor, "Might");
    assert_eq!([game.foe, game.hero].map(might), [Some(13.0), Some(14.0)]);
    assert_eq!(game.realm.system().next_timer(), None);
}

#[test]
fn an_actor_with_hundreds_of_periodic_effects_runs_each_once() {
    const RUNES: u32 = 260;
    let grants = ["{ effect = 'hum' }"; RUNES as usize].join(", ");
    let mut game = Game::new(&format!(
        r#"
        effects.hum = {{ duration = "infinite", period = 1, modifiers = [{{ attribute = "Might", value = 1 }}] }}
        items.rune = {{ grants = [{grants}] }}
        containers.vault = {{ type = "Container.Bag", slots = {RUNES} }}
        actors.idol = {{ attribute_sets = ["Combat"], containers = {{ bag = "vault" }} }}
        "#
    ));
    let idol = game.realm.spawn("idol").unwrap();
    let bag = game.realm.container(idol, "bag").unwrap();
    game.realm.give(bag, "rune", RUNES.into()).unwrap();
    assert!(game.realm.actor(idol).unwrap().effects().count() > u16::MAX.into());
    game.tick(2.0);
    assert_eq!(game.realm.attribute(idol, "Might"), Some(f64::from(10 + 2 * RUNES * RUNES)));
}
