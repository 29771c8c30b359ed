//! F5 and F9.

use std::path::PathBuf;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_panoply::panoply::save::{Format, RealmSave};
use bevy_panoply::prelude::*;

use crate::herald::News;
use crate::style;

pub fn plugin(app: &mut App) {
    let save = save.pipe(report).run_if(input_just_pressed(KeyCode::F5));
    let load = load.pipe(report).run_if(input_just_pressed(KeyCode::F9));
    // What a load brings has its entities by `Update`, so no frame is drawn empty.
    let keys = (save, load).chain().after(bevy::input::InputSystems);
    app.add_systems(PreUpdate, keys.run_if(pack_is_loaded));
}

type Outcome = Result<&'static str, Box<dyn std::error::Error>>;

fn path() -> PathBuf {
    std::env::temp_dir().join("panoply-armoury.sav")
}

fn save(realm: Res<GameRealm>) -> Outcome {
    RealmSave::of(&realm, Format::Binary).write(path())?;
    Ok("Game saved.")
}

fn load(mut realm: ResMut<GameRealm>) -> Outcome {
    let (loaded, _) = RealmSave::read(path())?.load(realm.content().clone())?;
    // The save may be from another run, in which today's ids were other actors.
    realm.restart_with(loaded);
    Ok("Game loaded.")
}

fn report(In(outcome): In<Outcome>, mut commands: Commands) {
    commands.trigger(match outcome {
        Ok(done) => News(done.into(), style::GOLD),
        Err(error) => News(error.to_string(), style::BAD),
    });
}
