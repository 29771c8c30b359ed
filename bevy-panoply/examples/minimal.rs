//! A hero with a sword fells an ogre, with no window. Run it with
//! `cargo run -p bevy-panoply --example minimal`.

// A game has all of these from `bevy::prelude::*`, and the plugins from `DefaultPlugins`.
use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_panoply::prelude::*;
use bevy_time::TimePlugin;

#[derive(Component)]
struct Foe(Entity);

fn main() -> AppExit {
    App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, ScheduleRunnerPlugin::default()))
        .add_plugins((AssetPlugin::default(), PanoplyPlugin::from_folder("gameplay")))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, attack.before(PanoplySystems::Requests).run_if(pack_is_loaded))
        .add_observer(|pack: On<PackRejected>, mut exit: MessageWriter<AppExit>| {
            eprintln!("{}", pack.error);
            exit.write(AppExit::error());
        })
        .run()
}

fn spawn(mut commands: Commands) {
    let ogre = commands.spawn(Actor::new("ogre")).observe(suffer).id();
    commands.spawn((Actor::new("hero"), Foe(ogre))).give("hand", "sword");
}

/// The sword grants the ability. While that cools down, the command is refused.
fn attack(hero: Single<(Entity, &Foe)>, mut commands: Commands) {
    let (hero, &Foe(foe)) = *hero;
    commands.entity(hero).activate("strike", [foe]);
}

fn suffer(message: On<ActorMessage>, mut exit: MessageWriter<AppExit>) {
    match message.event {
        ActorEvent::DamageReceived { damage, .. } => println!("The ogre takes {}.", damage.amount),
        ActorEvent::OutOfHealth { .. } => _ = exit.write(AppExit::Success),
        _ => {}
    }
}
