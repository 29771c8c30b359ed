use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy_panoply::prelude::*;
use bevy_time::{Time, TimeUpdateStrategy, Virtual};

use crate::packs::Disk;
use crate::support::{Game, PACK, TICK};

/// The schedules that have systems whose order is open and matters.
fn ambiguous_schedules(mut game: Game) -> Vec<String> {
    let world = game.world();
    let schedules = world.resource::<Schedules>().iter();
    let mut labels: Vec<_> = schedules.map(|(_, schedule)| schedule.label()).collect();
    // The plugin has nothing in `PreUpdate`, where Bevy's own systems are not all ordered.
    labels.retain(|label| *label != PreUpdate.intern());
    labels.retain(|&label| {
        world.schedule_scope(label, |world, schedule| {
            let ambiguity_detection = LogLevel::Error;
            let settings = ScheduleBuildSettings { ambiguity_detection, ..Default::default() };
            schedule.set_build_settings(settings).initialize(world).is_err()
        })
    });
    labels.iter().map(|label| format!("{label:?}")).collect()
}

fn change_the_realm(_: ResMut<GameRealm>) {}

#[test]
fn no_system_order_is_ambiguous() {
    let mut game = Disk::default().game(PanoplyPlugin::from_folder("pack"));
    game.app.add_systems(FixedUpdate, change_the_realm.in_set(PanoplySystems::Requests));
    assert_eq!(ambiguous_schedules(game), [""; 0]);
}

#[test]
fn the_check_finds_a_system_with_no_order() {
    let mut game = Game::loading();
    game.app.add_systems(FixedUpdate, change_the_realm);
    assert_eq!(ambiguous_schedules(game), ["FixedUpdate"]);
}

#[test]
fn time_passes_in_fixed_steps_by_default() {
    let mut game = Game::new();
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 5 / 2)).update();
    assert_eq!(game.realm().system().elapsed(), TICK * 2);
}

#[test]
fn time_passes_as_the_chosen_schedule_has_it() {
    let mut game = Game::with(App::new(), PanoplyPlugin::default().in_schedule(PostUpdate));
    game.app.configure_content(|content| content.toml("pack.toml", PACK));
    game.frame(0);
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 5 / 2)).update();
    assert_eq!(game.realm().system().elapsed(), TICK * 5 / 2);
}

#[test]
fn a_request_is_done_before_the_tick_and_published_after_it() {
    let mut game = Game::new();
    let rat = game.spawn("rat");
    game.insert(rat, ActorAttributes::default());
    let wound = move |mut commands: Commands| _ = commands.entity(rat).apply_effect("bleed", None);
    let look = move |mirror: Single<&ActorAttributes>, mut commands: Commands| {
        commands.entity(rat).insert(Name::new(format!("{:?}", mirror.get("Health"))));
    };
    let systems = (wound.in_set(PanoplySystems::Requests), look.after(PanoplySystems::Publish));
    game.app.add_systems(FixedUpdate, systems);
    game.frame(1);
    assert_eq!(game.get::<Name>(rat).as_str(), "Some(99.0)");
}

#[test]
fn an_inventory_works_while_time_is_paused() {
    let mut game = Game::new();
    game.world().resource_mut::<Time<Virtual>>().pause();
    let hero = game.spawn("hero");
    game.insert(hero, ActorAttributes::default());
    game.give(hero, "worn", "helm");
    game.frame(5);
    assert_eq!(game.get::<ActorAttributes>(hero).get("Armor"), Some(15.0));
    assert!(game.realm().system().elapsed().is_zero());
}
