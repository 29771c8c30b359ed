use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use async_channel::Sender;
use bevy_app::prelude::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::{AssetApp, AssetPlugin};
use bevy_panoply::PackError;
use bevy_panoply::prelude::*;

use crate::support::{Game, PACK};

/// Assets in memory, with a watcher that reports each write.
#[derive(Clone, Default)]
pub(crate) struct Disk {
    root: Dir,
    watcher: Arc<OnceLock<Sender<AssetSourceEvent>>>,
}

impl AssetWatcher for Disk {}

impl Disk {
    pub(crate) fn with_pack() -> Self {
        let disk = Self::default();
        disk.write("pack/main.toml", PACK);
        disk
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        self.root.insert_asset_text(Path::new(path), text);
        if let Some(watcher) = self.watcher.get() {
            watcher.try_send(AssetSourceEvent::ModifiedAsset(path.into())).unwrap();
        }
    }

    pub(crate) fn game(&self, plugin: PanoplyPlugin) -> Game {
        let (root, disk) = (self.root.clone(), self.clone());
        let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
        let source = AssetSourceBuilder::new(reader).with_watcher(move |sender| {
            disk.watcher.set(sender).unwrap();
            Some(Box::new(disk.clone()))
        });
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((TaskPoolPlugin::default(), assets));
        Game::with(app, plugin)
    }

    pub(crate) fn loaded_game(&self) -> Game {
        let mut game = self.game(PanoplyPlugin::from_folder("pack"));
        game.await_pack().unwrap();
        game
    }
}

impl Game {
    /// Runs frames until a pack is loaded or rejected. The deadline only keeps a failure from
    /// hanging.
    pub(crate) fn await_pack(&mut self) -> Result<PackLoaded, PackError> {
        let deadline = Instant::now() + Duration::from_secs(60);
        while Instant::now() < deadline {
            self.frame(1);
            if let Some(rejected) = self.heard::<PackRejected>().pop() {
                return Err(rejected.error);
            }
            if let Some(loaded) = self.heard::<PackLoaded>().pop() {
                return Ok(loaded);
            }
        }
        panic!("no pack was loaded or rejected");
    }
}

#[test]
fn a_folder_is_read_in_every_format_and_what_is_not_content_is_passed_over() {
    let disk = Disk::with_pack();
    disk.write(
        "pack/more/ogre.json",
        r#"{ "actors": { "ogre": { "attribute_sets": ["Combat"] } } }"#,
    );
    disk.write("pack/defaults.csv", "---,BaseValue\nCombat.Armor,7\n");
    disk.write("pack/editor.json", r#"{ "tabSize": 4 }"#);
    disk.write("pack/.backup/main.toml", PACK);
    disk.write("pack/notes.md", "# Notes");
    let mut game = disk.game(PanoplyPlugin::from_folder("pack"));
    let ogre = game.spawn("ogre");
    game.await_pack().unwrap();
    assert_eq!(game.attribute(ogre, "Armor"), Some(7.0));
}

#[test]
fn a_table_of_definitions_is_read() {
    let disk = Disk::with_pack();
    disk.write("pack/actors.csv", "actor,attribute_sets,attributes.Armor\nogre,Combat,7\n");
    let mut game = disk.game(PanoplyPlugin::from_folder("pack"));
    let ogre = game.spawn("ogre");
    game.await_pack().unwrap();
    assert_eq!(game.attribute(ogre, "Armor"), Some(7.0));
}

#[test]
fn a_pack_says_how_its_tables_are_read_and_a_code_page_is_refused() {
    let disk = Disk::with_pack();
    let ogre = "actors.ogre.attribute_sets = ['Combat']\ntables.'ogre.tsv'.actor = 'ogre'";
    disk.write("pack/more/ogre.toml", ogre);
    disk.write("pack/more/ogre.tsv", "Name\tBaseValue\nCombat.Armor\t7\n");
    let mut game = disk.game(PanoplyPlugin::from_folder("pack"));
    let ogre = game.spawn("ogre");
    game.await_pack().unwrap();
    assert_eq!(game.attribute(ogre, "Armor"), Some(7.0));

    let disk = Disk::with_pack();
    disk.root.insert_asset(Path::new("pack/names.csv"), b"Name,1\n\xc9p\xe9e,2".to_vec());
    let error = disk.game(PanoplyPlugin::from_folder("pack")).await_pack().unwrap_err().to_string();
    assert!(error.contains("names.csv:2") && error.contains("UTF-8"), "{error}");
}

#[test]
fn named_files_are_read_and_reloaded_with_no_listing() {
    let disk = Disk::with_pack();
    disk.write("pack/not_named.toml", "nonsense");
    let mut game = disk.game(PanoplyPlugin::from_files(["pack/main.toml"]));
    let hero = game.spawn("hero");
    game.order(hero, |hero| _ = hero.give("worn", "helm"));
    game.await_pack().unwrap();

    disk.write("pack/main.toml", &PACK.replace("value = 10", "value = 1"));
    game.await_pack().unwrap();
    assert_eq!(game.attribute(hero, "Armor"), Some(6.0));
}

#[test]
fn an_edit_reaches_actors_mirrors_and_visuals_with_the_games_code_still_registered() {
    let disk = Disk::with_pack();
    let mut game = disk.loaded_game();
    let hero = game.spawn("hero");
    game.insert(hero, (ActorAttributes::default(), EquipmentVisuals::default()));
    game.give(hero, "worn", "helm");
    game.frame(1);

    disk.write(
        "pack/main.toml",
        &PACK.replace("value = 10", "value = 30").replace("helm.glb", "new"),
    );
    assert!(game.await_pack().unwrap().report.is_empty());
    assert_eq!(game.get::<ActorAttributes>(hero).get("Armor"), Some(35.0));
    assert_eq!(game.meshes(hero), ["new"]);
    assert_eq!((game.heard::<ActorSpawned>().len(), game.heard::<ActorDespawned>().len()), (1, 0));
}

#[test]
fn a_broken_edit_is_reported_by_line_and_the_game_goes_on_with_the_old_pack() {
    let disk = Disk::with_pack();
    let mut game = disk.loaded_game();
    disk.write("pack/main.toml", &PACK.replace("duration = 1,", "durration = 1,"));
    let Err(PackError::Content(error)) = game.await_pack() else { panic!("it has a mistake") };
    let mistake = &error.diagnostics()[0];
    assert_eq!((mistake.file(), mistake.line()), (Some("pack/main.toml"), Some(5)));

    let hero = game.spawn("hero");
    game.give(hero, "worn", "helm");
    assert_eq!(game.attribute(hero, "Armor"), Some(15.0));

    disk.write("pack/main.toml", &PACK.replace("value = 10", "value = 20"));
    game.await_pack().unwrap();
    assert_eq!(game.attribute(hero, "Armor"), Some(25.0));
}

#[test]
fn actors_wait_and_no_time_passes_until_a_first_pack_that_is_broken_is_mended() {
    let disk = Disk::default();
    disk.write("pack/main.toml", "[actors");
    let mut game = disk.game(PanoplyPlugin::from_folder("pack"));
    let rat = game.spawn("rat");
    assert!(matches!(game.await_pack(), Err(PackError::Content(_))));

    disk.write("pack/main.toml", PACK);
    game.await_pack().unwrap();
    assert_eq!(game.attribute(rat, "Health"), Some(100.0));
    assert!(game.realm().system().elapsed().is_zero());
}

#[test]
fn files_can_be_added_and_removed_and_an_item_outlasts_its_definition() {
    let disk = Disk::with_pack();
    let mut game = disk.loaded_game();
    let hero = game.spawn("hero");
    disk.write("pack/charm.toml", "items.charm.grants = [{ effect = 'plated' }]");
    game.await_pack().unwrap();
    let charm = game.give(hero, "bag", "charm");
    assert_eq!(game.attribute(hero, "Armor"), Some(15.0));

    disk.root.remove_asset(Path::new("pack/charm.toml"));
    assert!(!game.await_pack().unwrap().report.is_empty());
    assert_eq!(game.attribute(hero, "Armor"), Some(5.0));
    assert!(game.realm().inventory().item(charm).is_some());
}

#[test]
fn a_pack_that_cannot_be_had_is_rejected_with_the_cause() {
    let cause = |plugin| {
        let disk = Disk::default();
        disk.write("art/helm.png", "");
        disk.game(plugin).await_pack().unwrap_err().to_string()
    };
    assert!(cause(PanoplyPlugin::from_folder("pak")).starts_with("cannot read `pak`"));
    assert!(cause(PanoplyPlugin::from_folder("art")).starts_with("found no content in `art`"));
    assert!(cause(PanoplyPlugin::from_files(["a.toml"])).starts_with("cannot read `a.toml`"));

    let mut without_assets = Game::with(App::new(), PanoplyPlugin::from_folder("pack"));
    assert!(matches!(without_assets.await_pack(), Err(PackError::NoAssetServer)));
}

#[derive(bevy_asset::Asset, bevy_reflect::TypePath)]
struct Settings;

/// A game's own loader of `.toml` files.
#[derive(bevy_reflect::TypePath)]
struct SettingsLoader;

impl bevy_asset::AssetLoader for SettingsLoader {
    type Asset = Settings;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        _: &mut dyn bevy_asset::io::Reader,
        _: &(),
        _: &mut bevy_asset::LoadContext<'_>,
    ) -> std::io::Result<Settings> {
        Ok(Settings)
    }

    fn extensions(&self) -> &[&str] {
        &["toml"]
    }
}

#[test]
fn a_pack_loads_where_assets_are_processed_with_or_without_a_toml_loader_of_the_games() {
    for has_loader in [false, true] {
        // The processor leaves out a file with no loader. Any other gets a note that names its loader.
        let (disk, processed) = (Disk::with_pack(), Dir::default());
        if has_loader {
            use bevy_asset::meta::{AssetAction, AssetMeta, AssetMetaDyn};
            let loader = <SettingsLoader as bevy_reflect::TypePath>::type_path().into();
            let meta =
                AssetMeta::<SettingsLoader, ()>::new(AssetAction::Load { loader, settings: () });
            processed.insert_asset_text(Path::new("pack/main.toml"), PACK);
            processed.insert_meta(Path::new("pack/main.toml"), AssetMetaDyn::serialize(&meta));
        }
        let reader = |root: Dir| move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
        let source =
            AssetSourceBuilder::new(reader(disk.root)).with_processed_reader(reader(processed));
        let assets = AssetPlugin { mode: bevy_asset::AssetMode::Processed, ..Default::default() };
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((TaskPoolPlugin::default(), assets));
        if has_loader {
            app.init_asset::<Settings>().register_asset_loader(SettingsLoader);
        }
        Game::with(app, PanoplyPlugin::from_folder("pack")).await_pack().unwrap();
    }
}

#[test]
fn a_file_that_is_renamed_over_one_of_the_pack_is_read() {
    let disk = Disk::with_pack();
    let mut game = disk.loaded_game();
    let hero = game.spawn("hero");
    game.give(hero, "worn", "helm");
    disk.root
        .insert_asset_text(Path::new("pack/main.toml"), &PACK.replace("value = 10", "value = 1"));
    let renamed = AssetSourceEvent::RenamedAsset {
        old: "pack/main.toml~".into(),
        new: "pack/main.toml".into(),
    };
    disk.watcher.get().unwrap().try_send(renamed).unwrap();
    game.await_pack().unwrap();
    assert_eq!(game.attribute(hero, "Armor"), Some(6.0));
}
