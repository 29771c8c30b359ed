use bevy_ecs::prelude::*;
use bevy_panoply::panoply::command::Command;
use bevy_panoply::panoply::save::{Format, RealmSave};
use bevy_panoply::panoply::{NewEvent, Remaining};
use bevy_panoply::prelude::*;

use crate::support::{Game, TICK};

/// The target, the source and the magnitude of each cue of fire damage.
pub(crate) fn fiery_hits(game: &mut Game) -> Vec<(Entity, Option<Entity>, f64)> {
    let fire = game.realm().system().catalog().tags().get("Damage.Fire").unwrap();
    let hit = |message: ActorMessage| match message.event {
        ActorEvent::Cue { magnitude, tags, .. } if tags.has(fire) => {
            Some((message.entity, message.source, magnitude))
        }
        _ => None,
    };
    game.heard::<ActorMessage>().into_iter().filter_map(hit).collect()
}

#[test]
fn a_cast_fills_its_bar_and_then_uses_a_charge_and_raises_a_cue() {
    let mut game = Game::new();
    let (hero, rat) = (game.spawn("hero"), game.spawn("rat"));
    game.order(hero, |hero| _ = hero.activate("flare", [rat]));
    game.frame(2);
    let caster = game.realm().actor(hero).unwrap();
    let cast = caster.casts().next().unwrap();
    assert_eq!((cast.remaining, cast.duration), (TICK * 3, TICK * 5));
    assert_eq!(caster.charges("flare"), Some(2));

    game.frame(4);
    assert_eq!(fiery_hits(&mut game), [(rat, Some(hero), 12.0)]);
    let caster = game.realm().actor(hero).unwrap();
    assert_eq!(caster.charges("flare"), Some(1));
    assert_eq!(caster.next_charge("flare"), Some(Remaining::Finite(TICK * 49)));
}

#[test]
fn a_pool_takes_damage_until_its_turns_are_up() {
    let mut game = Game::new();
    let rat = game.spawn("rat");
    game.order(rat, |rat| _ = rat.apply_effect("ward", None).apply_effect("blow", None));
    let actor = game.realm().id(rat).unwrap();
    for pool in [20.0, 0.0] {
        let event = NewEvent::new("Event.Turn");
        game.realm_mut().run(rat, Command::SendEvent { actor, event, allow_gone: false }).unwrap();
        assert_eq!(game.realm().actor(rat).unwrap().absorb(), pool);
    }
    assert_eq!(game.attribute(rat, "Health"), Some(100.0));
}

#[test]
fn the_details_of_an_effect_come_once_asked_for_and_even_after_a_load() {
    let mut game = Game::new();
    let (hero, rat) = (game.spawn("hero"), game.spawn("rat"));
    let heat = game.realm().system().catalog().value_names().get("Heat").unwrap();
    let scorch = |game: &mut Game| {
        game.order(rat, |rat| _ = rat.apply_effect("scorch", Some(hero)));
        game.frame(0);
        let details = |message: ActorMessage| match message.event {
            ActorEvent::EffectDetails { values, .. } => {
                Some((message.entity, message.source, values.get(heat)))
            }
            _ => None,
        };
        game.heard::<ActorMessage>().into_iter().filter_map(details).collect::<Vec<_>>()
    };
    assert_eq!(scorch(&mut game), []);

    game.authority().set_effect_details(true);
    RealmSave::of(game.realm(), Format::Binary).load_into(game.authority()).unwrap();
    assert_eq!(scorch(&mut game), [(rat, Some(hero), Some(12.0))]);
}
