//! The content and code of the game that the samples are saves of.

use std::collections::BTreeMap;
use std::time::Duration;

use panoply::*;
use serde_json::{Value, json};

pub(crate) const BEATS: Variable<u32> = Variable::new("beats");
pub(crate) const NOTES: Variable<Value> = Variable::new("notes");

/// A game's data that JSON cannot hold, and that is saved as RON.
pub(crate) type BeyondJson = (f64, Option<Option<u8>>, BTreeMap<(u8, u8), i128>);

pub(crate) fn content() -> Content {
    content_with(None)
}

pub(crate) fn modded_content() -> Content {
    content_with(Some(include_str!("mod.toml")))
}

fn content_with(the_mod: Option<&str>) -> Content {
    let mut builder = Content::builder();
    builder.toml("pack.toml", include_str!("pack.toml"));
    if let Some(text) = the_mod {
        builder.toml("mod.toml", text);
    }
    builder.behavior("drum", Drum).magnitude("judge", Judge);
    builder.build().unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn data(value: Value) -> Data {
    Data::new(&value).unwrap()
}

/// Hurts its targets each second, and more each time, until an event or a release stops it.
struct Drum;

impl Behavior for Drum {
    fn variables(&self) -> Vec<VariableType> {
        vec![BEATS.declare(), NOTES.declare()]
    }

    fn activate(&self, run: &mut AbilityRun<'_>) {
        if run.commit().is_err() {
            return run.cancel();
        }
        run.set(NOTES, json!([u64::MAX, 2.0, "forte"])).unwrap();
        run.wait(Duration::from_secs(1));
        run.wait_for_event("Event.Stop").unwrap();
        run.wait_for_release();
    }

    fn resume(&self, run: &mut AbilityRun<'_>) {
        if run.cause() != Cause::Time {
            return run.end();
        }
        let beats = run.get(BEATS) + 1;
        run.set(BEATS, beats).unwrap();
        let damage = f64::from(beats) * run.level() + run.value("Tempo").unwrap_or(0.0);
        for target in run.targets().to_vec() {
            _ = run.apply(target, Application::new("damage").value("Damage", damage));
        }
        run.wait(Duration::from_secs(1));
    }
}

/// Depends on the tags that the effect has captured of both sides.
struct Judge;

impl CustomMagnitude for Judge {
    fn calculate(&self, calculation: &Calculation<'_>) -> f64 {
        let (is_grim, is_imp) =
            (calculation.target_has("Mood"), calculation.source_has("Race.Imp"));
        f64::from(1 + 10 * u8::from(is_grim) + 100 * u8::from(is_imp))
    }
}
