//! What a frame costs the plugin while no actor changes, with 100 mirrored actors and with 10,000.

use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_panoply::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

const PACK: &str = r#"
    containers.worn = { type = "Container.Equipment", state = "Equipped", slots = 2 }
    items.helm.bonuses = { MaxHealth = 10 }
    effects.blessed = { duration = 1e6, grants_tags = ["State.Blessed"] }

    [actors.guard]
    attribute_sets = ["Health", "Stamina"]
    containers = { worn = "worn" }
    items = { worn = ["helm"] }
"#;
const FRAMES: u32 = 500;
const ROUNDS: usize = 21;

/// Each actor has every mirror, a gauge on another entity, and the visual of a helm.
fn game(actors: usize) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, PanoplyPlugin::default()))
        .configure_content(|content| content.toml("pack.toml", PACK))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let mut commands = app.world_mut().commands();
    for _ in 0..actors {
        let values = (ActorAttributes::default(), ActorTags::default());
        let lists = (ActorCues::default(), ActorBuffs::default(), ActorCooldowns::default());
        let mut guard =
            commands.spawn((Actor::new("guard"), values, lists, EquipmentVisuals::default()));
        let guard = guard.apply_effect("blessed", None).id();
        commands.spawn(AttributeGauge::of_body(guard, "Health"));
    }
    app.world_mut().flush();
    frame_time(&mut app);

    let world = app.world_mut();
    assert_eq!(world.query::<&ItemVisual>().iter(world).count(), actors);
    assert!(world.query::<&ActorBuffs>().iter(world).all(|buffs| buffs.len() == 1));
    app
}

fn frame_time(app: &mut App) -> Duration {
    let start = Instant::now();
    (0..FRAMES).for_each(|_| app.update());
    start.elapsed() / FRAMES
}

fn main() {
    let mut games = [100, 10_000].map(|actors| (actors, game(actors), Vec::new()));
    // They take turns, so that whatever else the machine does slows both.
    for _ in 0..ROUNDS {
        games.iter_mut().for_each(|(_, app, times)| times.push(frame_time(app)));
    }
    let [few, many] = games.map(|(actors, _, mut times)| {
        times.sort();
        println!("{actors:>6} idle actors: {:.1?} a frame", times[ROUNDS / 2]);
        times[ROUNDS / 2]
    });
    println!("{:.2} times", many.div_duration_f64(few));
}
