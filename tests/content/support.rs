//! Packs in scratch folders, and short forms of what loading them gives.

use std::fs;

use panoply::content::Diagnostic;
use panoply::{AbilitySystem, Application, Content, ContentBuilder, ContentError};
use tempfile::TempDir;

pub(crate) const PACK_TOML: &str = include_str!("samples/pack.toml");
pub(crate) const PACK_JSON: &str = include_str!("samples/pack.json");
pub(crate) const CURVES_CSV: &str = include_str!("samples/curves.csv");
pub(crate) const CURVES_JSON: &str = include_str!("samples/curves.json");
pub(crate) const ATTRIBUTES_CSV: &str = include_str!("samples/attributes.csv");
pub(crate) const ATTRIBUTES_JSON: &str = include_str!("samples/attributes.json");
pub(crate) const TAGS_INI: &str = include_str!("samples/tags.ini");

pub(crate) fn folder(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("my pack ").tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

pub(crate) fn load(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Content, ContentError> {
    Content::load(folder(files).path())
}

/// Each as `line: key path: message (help)`.
pub(crate) fn brief(diagnostics: &[Diagnostic]) -> Vec<String> {
    let brief = |diagnostic: &Diagnostic| {
        let (line, path) = (diagnostic.line().unwrap_or(0), diagnostic.key_path().unwrap_or("-"));
        let help = diagnostic.help().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{line}: {path}: {}{help}", diagnostic.message())
    };
    diagnostics.iter().map(brief).collect()
}

pub(crate) fn mistakes(result: Result<Content, ContentError>) -> Vec<String> {
    brief(result.unwrap_err().diagnostics())
}

pub(crate) fn item_names(content: &Content) -> Vec<&str> {
    content.catalog().inventory().items().iter().map(|(_, item)| item.name()).collect()
}

/// A curve of a pack at each of these levels.
pub(crate) fn curve_at(mut pack: ContentBuilder, curve: &str, levels: &[f64]) -> Vec<f64> {
    let probe = format!(
        r#"
        attribute_sets.Probe.Reading = 0
        actors.probe.attribute_sets = ["Probe"]
        [[effects.read.modifiers]]
        attribute = "Reading"
        op = "override"
        value.curve = "{curve}"
        "#
    );
    let content = pack.toml("probe.toml", &probe).build().unwrap();
    let mut system = AbilitySystem::new(content.catalog().abilities().clone());
    let probe = system.spawn("probe", &mut ()).unwrap();
    let read = |&level| {
        let read = Application::new("read").level(level);
        system.actor_mut(probe, &mut ()).unwrap().apply(read).unwrap();
        system.attribute(probe, "Reading").unwrap()
    };
    levels.iter().map(read).collect()
}

/// Attributes of a new actor of the archetype `hero`.
pub(crate) fn attributes_of_hero(content: &Content, names: &[&str]) -> Vec<f64> {
    let mut system = AbilitySystem::new(content.catalog().abilities().clone());
    let hero = system.spawn("hero", &mut ()).unwrap();
    names.iter().map(|&name| system.attribute(hero, name).unwrap()).collect()
}
