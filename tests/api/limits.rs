//! Runaway content and bad arguments end in an event or a refusal.

use std::time::Duration;

use panoply::ActorEventKind::*;
use panoply::*;

use crate::support::*;

const PACK: &str = r#"
effects.deep = { modifiers = [{ attribute = "Might", value = 1 }], on_apply = ["deep"] }
effects.wide = { on_apply = ["wide", "wide", "wide"] }
effects.mark.duration = "infinite"
effects.sting.modifiers = [{ attribute = "IncomingDamage", value = 0.001 }]
abilities.thorns = { triggers = ["Event.Damage.Taken"], target_effects = ["sting"], retriggers = true }
abilities.stance = { duration = "infinite", instancing = "per_execution" }
abilities.recurse = { behavior = "recurse", instancing = "per_execution" }
"#;

struct Recurse;

impl Behavior for Recurse {
    fn activate(&self, run: &mut AbilityRun<'_>) {
        let _ = run.actor_mut(run.actor().id()).unwrap().activate("recurse");
        run.end();
    }
}

fn game() -> Game {
    Game::with(built(builder(PACK).behavior("recurse", Recurse)))
}

fn count(kinds: &[ActorEventKind], kind: ActorEventKind) -> usize {
    kinds.iter().filter(|&&it| it == kind).count()
}

#[test]
fn a_chain_is_cut_past_32_deep() {
    let mut game = game();
    game.hero().apply("deep").unwrap();
    assert_eq!(game.value("Might"), 10.0 + 33.0);
    assert_eq!(count(&game.kinds(), ChainCut), 1);
}

#[test]
fn a_chain_is_cut_past_10_000_applications() {
    let mut game = game();
    game.hero().apply("wide").unwrap();
    let kinds = game.kinds();
    assert_eq!((count(&kinds, EffectApplied), count(&kinds, ChainCut)), (10_000, 1));
}

#[test]
fn thorns_that_answer_thorns_are_cut() {
    let mut game = game();
    let foe = game.foe;
    game.hero().learn("thorns").unwrap();
    game.foe().learn("thorns").unwrap();
    game.hero().apply(Application::new("sting").source(foe)).unwrap();
    assert_eq!(count(&game.kinds(), ChainCut), 1);
}

#[test]
fn a_behavior_that_activates_itself_is_cut() {
    let mut game = game();
    game.hero().learn("recurse").unwrap();
    game.hero().activate("recurse").unwrap();
    assert_eq!(count(&game.kinds(), ChainCut), 1);
    assert_eq!(game.view().runs().count(), 0);
}

#[test]
fn an_actor_takes_4096_effects_and_runs_and_no_more() {
    let mut game = game();
    let mut hero = game.hero();
    hero.learn("stance").unwrap();
    for _ in 0..4096 {
        hero.apply("mark").unwrap();
        hero.activate("stance").unwrap();
    }
    assert_eq!(hero.apply("mark").unwrap_err().reason(), "too_many");
    assert_eq!(hero.activate("stance").unwrap_err().reason(), "too_many");
}

#[test]
fn numbers_that_are_not_finite_are_refused_and_change_nothing() {
    let mut game = game();
    let mark = game.hero().apply("mark").unwrap().unwrap();
    game.hero().learn("stance").unwrap();
    let before = game.bytes();
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let mut hero = game.hero();
        let reasons = [
            hero.set_base("Might", bad).unwrap_err().reason(),
            hero.apply(Application::new("mark").level(bad)).unwrap_err().reason(),
            hero.apply(Application::new("mark").value("X", bad)).unwrap_err().reason(),
            hero.apply(Application::new("mark").location([0.0, bad, 0.0])).unwrap_err().reason(),
            hero.set_effect_level(mark, bad).unwrap_err().reason(),
            hero.set_effect_value(mark, "X", bad).unwrap_err().reason(),
            hero.learn(Learning::new("stance").level(bad)).unwrap_err().reason(),
            hero.activate(Activation::new("stance").value("X", bad)).unwrap_err().reason(),
            hero.activate_once("stance", bad).unwrap_err().reason(),
            hero.send_event(NewEvent::new("Event.X").magnitude(bad)).unwrap_err().reason(),
        ];
        assert_eq!(reasons, ["bad_value"; 10]);
    }
    assert!(game.realm.tick(Duration::MAX).is_err());
    assert_eq!(game.bytes(), before);
}

#[test]
fn stale_handles_reach_nothing_that_came_later() {
    let mut game = game();
    let (gone, mark) = (game.foe, game.foe().apply("mark").unwrap().unwrap());
    let (spec, run) = (game.foe().learn("stance").unwrap(), game.foe().activate("stance").unwrap());
    game.realm.despawn(gone).unwrap();
    game.hero = game.realm.spawn("hero").unwrap();
    game.hero().apply("mark").unwrap();
    game.hero().activate_once("stance", 1.0).unwrap();
    let before = game.bytes();

    assert!(game.realm.actor_mut(gone).is_err() && game.realm.despawn(gone).is_err());
    assert!(game.realm.link(gone, game.hero).is_err() && game.realm.link(game.hero, gone).is_err());
    assert_eq!(game.hero().remove(mark), Err(EffectError::NoSuchEffect));
    assert_eq!(game.hero().activate(Activation::by_spec(spec)), Err(ActivationError::NotGranted));
    assert!(!game.hero().bind_input(spec, "Fire"));
    game.hero().cancel_run(run);
    assert_eq!(game.bytes(), before);
}

#[test]
fn a_game_that_never_drains_keeps_only_the_newest_events() {
    let mut game = game();
    game.realm.set_event_limit(3);
    for might in 0..20 {
        game.hero().set_base("Might", f64::from(might)).unwrap();
    }
    let new = |event| if let ActorEvent::AttributeChanged { new, .. } = event { new } else { None };
    assert_eq!(Vec::from_iter(game.events().into_iter().filter_map(new)), [17.0, 18.0, 19.0]);
    assert_eq!(game.realm.dropped_events(), 17);
}
