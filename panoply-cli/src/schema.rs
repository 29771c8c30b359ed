//! The JSON Schema of a pack, for completion and hover help in editors.
//!
//! A test holds each table's keys and each list of choices against those that the loader takes.

mod abilities;
mod economy;
mod gear;
mod rolled;
mod shapes;

use serde_json::{Value, json};
use shapes::{by_name, choice_or_first, described, extensible, table, text, texts};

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
        "span": abilities::span(),
    });
    format!("{schema:#}\n")
}

#[rustfmt::skip]
fn pack() -> Value {
    table([
        ("declared_tags", "Once any tag is declared, using another is an error, parents and built-in tags aside.", texts()),
        ("attribute_sets", "Attributes that an actor has or lacks together. Health and Stamina are built in.", by_name(by_name(abilities::attribute()))),
        ("curves", "Values by level, for magnitudes.", by_name(abilities::curve())),
        ("effects", "Changes to attributes, and whatever comes with them.", by_name(extensible(abilities::effect()))),
        ("abilities", "What actors can do.", by_name(extensible(abilities::ability()))),
        ("containers", "Layouts of containers, for actors and for items that hold one.", by_name(extensible(gear::container()))),
        ("items", "What containers hold, and what that grants.", by_name(extensible(gear::item()))),
        ("affixes", "What an item can be rolled with, such as Heavy or of the Bear.", by_name(extensible(rolled::affix()))),
        ("rarities", "How many affixes a roll draws, and how the item is then named.", by_name(rolled::rarity())),
        ("loot", "Tables of what a monster or a chest may drop.", by_name(rolled::loot())),
        ("recipes", "What can be crafted, or done to an item.", by_name(economy::recipe())),
        ("item_sets", "Items that give more together.", by_name(gear::item_set())),
        ("actors", "What actors are spawned from.", by_name(extensible(gear::actor()))),
        ("redirects", "Renames, which carry old saves over to today's names.", redirects()),
        ("tables", "How curve tables and attribute tables are read, by the name of their file.", by_name(reading())),
        ("$schema", "Where an editor finds this schema. The loader passes over it.", text()),
    ])
}

#[rustfmt::skip]
fn reading() -> Value {
    table([
        ("prefix", "For a curve table: goes before the name of each row, with a dot.", text()),
        ("interpolation", "For a curve table: how each of its curves gets from one key to the next.", choice_or_first(&["linear", "constant", "cubic"])),
        ("actor", "For an attribute table: the archetype whose bases it holds.", text()),
    ])
}

fn redirects() -> Value {
    let renames = || by_name(described("Today's name for the old name on the left.", text()));
    table([
        ("items", "Renamed items.", renames()),
        ("affixes", "Renamed affixes.", renames()),
        ("rarities", "Renamed rarities.", renames()),
        ("effects", "Renamed effects.", renames()),
        ("abilities", "Renamed abilities.", renames()),
        ("attributes", "Renamed attributes.", renames()),
        ("attribute_sets", "Renamed attribute sets.", renames()),
        ("containers", "Renamed layouts, and names that actors give containers.", renames()),
        ("tags", "Renamed tags, each without its children. They apply to content too.", renames()),
        ("counters", "Renamed counters.", renames()),
        ("actors", "Renamed archetypes.", renames()),
    ])
}
