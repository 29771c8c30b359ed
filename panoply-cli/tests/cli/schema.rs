//! The schema says what the loader takes.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use boon::{Compiler, SchemaIndex, Schemas};
use panoply::Content;
use panoply_cli::scenario::Scenario;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::*;

/// Like no key or word, so that the loader answers with all that it knows.
const STRANGER: &str = "0000000000000000";

fn schema() -> Value {
    serde_json::from_str(&Desk::new().panoply(&["schema"]).stdout).unwrap()
}

struct Validator(Schemas, SchemaIndex);

impl Validator {
    fn new() -> Self {
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        compiler.add_resource("urn:pack", schema()).unwrap();
        let index = compiler.compile("urn:pack", &mut schemas).unwrap();
        Self(schemas, index)
    }

    fn check(&self, toml: &str) -> Result<(), String> {
        let pack: Value = toml::from_str(toml).map_err(|error| error.to_string())?;
        self.0.validate(&pack, self.1).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn the_example_packs_pass() {
    let validator = Validator::new();
    let folders = ["panoply-cli/starter", "examples/packs", "tests/content/samples"];
    let entries = folders.into_iter().flat_map(|folder| WalkDir::new(in_repository(folder)));
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().into_path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    assert!(files.len() >= 6);
    for file in files {
        assert_eq!(validator.check(&fs::read_to_string(&file).unwrap()), Ok(()), "{file:?}");
    }
}

#[test]
fn the_content_in_every_scenario_passes() {
    let (validator, mut checked) = (Validator::new(), 0);
    for file in Scenario::find(in_repository("tests/scenarios")).unwrap() {
        for toml in fs::read_to_string(&file).unwrap().split("+++").skip(1).step_by(2) {
            assert_eq!(validator.check(toml), Ok(()), "{file:?}");
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn mistakes_of_shape_are_rejected() {
    let validator = Validator::new();
    let modifier = |keys| format!("effects.a.modifiers = [{{ attribute = 'Health', {keys} }}]");
    assert_eq!(validator.check(&modifier("value = 1, op = 'override'")), Ok(()));
    for toml in [
        "effects.a.durration = 2".into(),
        "containers.a.slots = 2".into(),
        "containers.a = { type = 'A' }".into(),
        "containers.a = { type = 'A', slots = 2, grid = [2, 2] }".into(),
        "containers.a = { type = 'A', slots = 2, shop = { sells = [] } }".into(),
        "items.a.size = [2]".into(),
        "recipes.a.takes = [{ units = 2 }]".into(),
        "recipes.a.changes = [{ counter = 'A', set = 1, add = 1 }]".into(),
        "items.a.grants = [{ effect = 'a', ability = 'b' }]".into(),
        "effects.a.chance = 2".into(),
        "effects.a.duration = { curve = 'a', count = 2 }".into(),
        "effects.a = { duration = 1, absorbs = { tags = {} } }".into(),
        "abilities.a = { duration = 1, pulse = { every = 0 } }".into(),
        modifier("value = { event = 'Event.Turn' }"),
        modifier("value = 1, op = 'multiply'"),
        modifier("value = { curve = 'a', pre_add = 1 }"),
    ] {
        assert!(validator.check(&toml).is_err(), "{toml}");
        assert!(Content::from_toml(&toml).is_err(), "{toml}");
    }
}

#[test]
fn a_template_or_its_heir_may_lack_required_keys() {
    let pack = "containers = { a.abstract = true, b.extends = 'a', c.extends = ['a', 'b'] }";
    assert_eq!(Validator::new().check(pack), Ok(()));
}

/// A pack with a stranger in one place, and what the schema offers there.
type Probe = (Value, BTreeSet<String>);

/// A probe for each closed table and each choice within `shape`.
fn probes(shape: &Value, root: &Value, entered: &[&str]) -> Vec<Probe> {
    if let Some(pointer) = shape["$ref"].as_str().filter(|pointer| !entered.contains(pointer)) {
        return probes(root.pointer(&pointer[1..]).unwrap(), root, &[entered, &[pointer]].concat());
    }
    let mut found = Vec::new();
    let mut descend = |inner: &Value, wrap: &dyn Fn(Value) -> Value| {
        found.extend(probes(inner, root, entered).into_iter().map(|(pack, to)| (wrap(pack), to)));
    };
    let keys = shape["properties"].as_object().cloned().unwrap_or_default();
    for (key, inner) in &keys {
        assert!(inner["description"].is_string(), "`{key}` has no hover help");
        descend(inner, &|value| json!({ key: value }));
    }
    for form in ["allOf", "anyOf"].iter().filter_map(|key| shape[key].as_array()).flatten() {
        descend(form, &|value| value);
    }
    shape.get("items").inspect(|inner| descend(inner, &|value| json!([value])));
    shape.get("additionalProperties").inspect(|inner| descend(inner, &|v| json!({ "name": v })));

    if shape["additionalProperties"] == false {
        let mut offered: BTreeSet<_> = keys.keys().cloned().collect();
        // The loader reads the keys of clocks and cooldowns with every magnitude, and then refuses them.
        if offered.contains("formula") {
            offered.extend(["effect", "event", "count", "of", "if"].map(String::from));
        }
        found.push((json!({ STRANGER: 0 }), offered));
    }
    // Any other text in place of a duration's words is a formula.
    if let Some(words) = shape["enum"].as_array().filter(|words| words[0] != "instant") {
        let words = words.iter().map(|word| word.as_str().unwrap().into());
        found.push((STRANGER.into(), words.collect()));
    }
    found
}

#[test]
fn the_keys_and_choices_are_just_those_of_the_loader() {
    let schema = schema();
    let probes = probes(&schema, &schema, &[]);
    assert!(probes.len() > 50);
    for (pack, offered) in probes {
        let error = Content::builder().json("probe.json", &pack.to_string()).build().unwrap_err();
        let mut helps = error.diagnostics().iter().filter_map(|diagnostic| diagnostic.help());
        let known = helps.find_map(|help| help.strip_prefix("choose from "));
        let known = known.unwrap_or_else(|| panic!("no choices are listed for {pack}:\n{error}"));
        let known = known.split(", ").map(|word| word.trim_matches('`').to_owned());
        assert_eq!(offered, known.collect(), "{pack}");
    }
}

#[test]
fn a_new_pack_points_to_the_schema_beside_it() {
    let desk = Desk::new();
    desk.panoply(&["new", "pack"]);
    for name in ["actors", "combat", "gear"] {
        let toml = fs::read_to_string(desk.path(&format!("pack/{name}.toml"))).unwrap();
        let target = toml.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        let written = fs::read(desk.path("pack").join(target)).unwrap();
        assert_eq!(serde_json::from_slice::<Value>(&written).unwrap(), schema());
    }
    assert_eq!(desk.panoply(&["check", "pack"]).status, 0);
}
