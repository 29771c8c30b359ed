//! The ways to take events, and to have fewer.

use panoply::*;

use crate::support::*;

const PACK: &str = r#"
items.ring = { grants = [{ effect = "shine", states = ["Equipped"] }] }
effects.shine = { duration = "infinite", cues = ["Cue.Shine"], modifiers = [{ attribute = "Might", value = 1 }] }
effects.rush = { duration = 1, period = 0.5, modifiers = [{ attribute = "Might", value = 2 }] }
"#;

/// Raises events of items and of actors, in runs of several lengths.
fn play(game: &mut Game) {
    let ring = game.give("bag", "ring");
    game.give("bag", "ring");
    game.hero().apply(Application::new("rush").payload(data("brew"))).unwrap();
    game.commit(Transaction::new().equip(ring, game.container("worn")));
    game.tick(1.0);
    game.commit(Transaction::new().destroy(ring));
    game.give("bag", "ring");
}

#[test]
fn lent_events_are_those_that_would_be_taken_whatever_was_dropped() {
    for limit in 0..24 {
        let mut game = Game::new(PACK);
        game.realm.set_event_limit(limit);
        for _ in 0..2 {
            play(&mut game);
            let (mut twin, mut lent) = (game.realm.clone(), Vec::new());
            game.realm.drain_events_with(|event| lent.push(Event::from(event)));
            assert_eq!(lent, Vec::from_iter(twin.drain_events()));
            assert_eq!(lent.is_empty(), limit == 0);
            assert_eq!(game.realm.dropped_events(), twin.dropped_events());
            assert_eq!(game.realm.drain_events().count(), 0);
        }
    }
}

#[test]
fn muting_a_kind_leaves_the_others_as_they_were_and_drops_none() {
    let events = |muted: &[ActorEventKind], limit| {
        let mut game = Game::new(PACK);
        game.realm.set_muted_events(muted.iter().copied());
        game.realm.set_event_limit(limit);
        play(&mut game);
        (Vec::from_iter(game.realm.drain_events()), game.realm.dropped_events())
    };
    let (all, _) = events(&[], 100);
    for &kind in ActorEventKind::ALL {
        let mut others = all.clone();
        others.retain(|event| !matches!(event, Event::Actor(event) if event.kind() == kind));
        let of_actors = others.iter().filter(|event| matches!(event, Event::Actor(_))).count();
        assert_eq!(events(&[kind], of_actors), (others, 0), "{kind:?}");
    }
}
