//! The JSON Schema of a pack, for completion and hover help in editors.
//!
//! A test holds each table's keys and each list of choices against those that the loader takes.

mod abilities;
mod gear;
mod shapes;

use serde_json::{Value, json};
use shapes::{by_name, described, table, text, texts};

/// What `panoply new` calls the file.
pub(crate) const FILE_NAME: &str = "panoply.schema.json";

/// The newest draft that TOML editors read.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

/// The schema, as the text of a file.
pub(crate) fn file() -> String {
    let mut schema = described("A Panoply content pack, or one file of it.", pack());
    schema["$schema"] = DRAFT.into();
    schema["title"] = "Panoply pack".into();
    schema["definitions"] = json!({
        "tag_query": abilities::tag_query(),
        "effect_query": abilities::effect_query(),
        "magnitude": abilities::magnitude(),
    });
    format!("{schema:#}\n")
}

#[rustfmt::skip]
fn pack() -> Value {
    table([
        ("declared_tags", "Once any tag is declared, using another is an error, parents and built-in tags aside.", texts()),
        ("attribute_sets", "Attributes that an actor has or lacks together. Health and Stamina are built in.", by_name(by_name(abilities::attribute()))),
        ("curves", "Values by level, for magnitudes.", by_name(abilities::curve())),
        ("effects", "Changes to attributes, and whatever comes with them.", by_name(abilities::effect())),
        ("abilities", "What actors can do.", by_name(abilities::ability())),
        ("containers", "Layouts of containers, for actors and for items that hold one.", by_name(gear::container())),
        ("items", "What containers hold, and what that grants.", by_name(gear::item())),
        ("item_sets", "Items that give more together.", by_name(gear::item_set())),
        ("actors", "What actors are spawned from.", by_name(gear::actor())),
        ("redirects", "Renames, which carry old saves over to today's names.", redirects()),
        ("$schema", "Where an editor finds this schema. The loader passes over it.", text()),
    ])
}

fn redirects() -> Value {
    let renames = || by_name(described("Today's name for the old name on the left.", text()));
    table([
        ("items", "Renamed items.", renames()),
        ("effects", "Renamed effects.", renames()),
        ("abilities", "Renamed abilities.", renames()),
        ("attributes", "Renamed attributes.", renames()),
        ("attribute_sets", "Renamed attribute sets.", renames()),
        ("containers", "Renamed layouts, and names that actors give containers.", renames()),
        ("tags", "Renamed tags, each without its children.", renames()),
        ("counters", "Renamed counters.", renames()),
    ])
}
