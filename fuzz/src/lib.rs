//! What the fuzz targets share: their samples, and a game in progress.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use panoply::save::{Format, RealmSave};
use panoply::{
    Activation, ActorId, ContainerId, Content, ContentError, ItemId, Realm, Transaction,
};

/// A path from the top of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Puts samples in a target's corpus. They are made at each start, so they follow the formats.
pub fn add_samples(target: &str, samples: impl IntoIterator<Item: AsRef<[u8]>>) {
    let corpus = in_repository("fuzz/corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (number, sample) in samples.into_iter().enumerate() {
        fs::write(corpus.join(format!("sample-{number}")), sample).unwrap();
    }
}

/// A file of the loader's tests.
pub fn content_sample(name: &str) -> Vec<u8> {
    fs::read(in_repository("tests/content/samples").join(name)).unwrap()
}

/// Appends the checksum that saves and messages end with, which a fuzzer would never guess.
pub fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The inverse of [`with_checksum`].
pub fn without_checksum(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len() - size_of::<u32>()]
}

/// Loads bytes as a file of this name, which goes through the decoding of text too.
pub fn load_as(name: &str, bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    report(&Content::load(path));
}

/// Renders every diagnostic, since that slices the source by their positions.
pub fn report(outcome: &Result<Content, ContentError>) {
    match outcome {
        Ok(content) => content.warnings().iter().for_each(|warning| drop(warning.to_string())),
        Err(error) => assert!(!error.diagnostics().is_empty() && !error.to_string().is_empty()),
    }
}

/// The starter pack in the middle of a fight, with sockets, a set, a poison, a pool and a cast.
#[derive(Clone)]
pub struct Fight {
    /// Where it happens.
    pub realm: Realm,
    /// Who has the gear.
    pub hero: ActorId,
    /// Who is poisoned.
    pub ogre: ActorId,
    /// In the hero's hand, with a gem in it.
    pub sword: ItemId,
    /// A pile in the hero's bag.
    pub potions: ItemId,
}

impl Fight {
    /// The same fight each time.
    pub fn start() -> Self {
        static FIGHT: LazyLock<Fight> = LazyLock::new(|| Fight::play().unwrap());
        FIGHT.clone()
    }

    fn play() -> Result<Self, Box<dyn std::error::Error>> {
        let mut pack = Content::builder();
        pack.path(in_repository("panoply-cli/starter")).toml("combat", include_str!("combat.toml"));
        let mut realm = Realm::new(pack.build()?);
        let (hero, ogre) = (realm.spawn("adventurer")?, realm.spawn("ogre")?);
        let (bag, worn) = (realm.container(hero, "bag")?, realm.container(hero, "worn")?);
        realm.actor_mut(hero)?.set_base("Strength", 16.0)?;
        for item in ["wolf_helm", "wolf_boots", "war_belt", "venom_wand"] {
            realm.give(worn, item, 1)?;
        }
        let sword = realm.give(worn, "longsword", 1)?;
        realm.give(ContainerId::contents_of(sword), "ruby", 1)?;
        let potions = realm.give(bag, "healing_potion", 4)?;
        realm.actor_mut(hero)?.activate(Activation::new("venom_bolt").target(ogre))?;
        realm.actor_mut(ogre)?.activate(Activation::new("strike").target(hero))?;
        for ability in ["shelter", "siphon", "ritual"] {
            realm.actor_mut(hero)?.learn(ability)?;
            realm.actor_mut(hero)?.activate(Activation::new(ability).target(ogre))?;
        }
        realm.tick(Duration::from_millis(1500))?;
        Ok(Self { realm, hero, ogre, sword, potions })
    }
}

/// Plays on in a realm that doubtful bytes have shaped. Any call may be refused, but none may
/// panic, and the realm must still make a save that loads.
pub fn play_on(realm: &mut Realm) {
    let actors: Vec<_> = realm.system().actors().map(|actor| actor.id()).take(4).collect();
    _ = realm.tick(Duration::from_millis(1200));
    for &actor in &actors {
        for ability in ["strike", "venom_bolt", "drink"] {
            _ = realm
                .actor_mut(actor)
                .unwrap()
                .activate(Activation::new(ability).target(actors[0]));
        }
        _ = realm.actor_mut(actor).unwrap().send_event("Event.Turn");
        let Ok(bag) = realm.container(actor, "bag") else { continue };
        _ = realm.give(bag, "healing_potion", 2);
        let items = realm.inventory().items(panoply::owner_of(actor));
        for item in items.map(|item| item.id()).take(8).collect::<Vec<_>>() {
            _ = realm.why(item);
            _ = realm.commit(&Transaction::new().transfer(item, bag));
        }
        _ = realm.reconcile(actor);
    }
    _ = realm.tick(Duration::from_secs(5));
    let bytes = RealmSave::of(realm, Format::Binary).to_bytes();
    RealmSave::from_bytes(&bytes).unwrap().load(realm.content().clone()).unwrap();
    actors.into_iter().for_each(|actor| _ = realm.despawn(actor));
}
