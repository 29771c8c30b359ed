//! Saves of a whole realm.

use std::path::Path;

use ability_system::__private::{Hosted, ReferToAbilities};
use definition_kit::__private::NewInconsistent;
use definition_kit::saved::Reader;
use inventory_gas::__private::{SaveGear, SavedWorld};

use super::envelope::{self, Body, Header};
use super::redirect::Renames;
use super::{FileError, Format, Inconsistent, LoadError, Report, Save, file};
use crate::{Content, ContentError, Realm, actor_of};

/// All of a realm that cannot be derived: items, bases, effects with their clocks and snapshots,
/// specs, running abilities, tags, links and the random state. Equal realms give equal bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct RealmSave {
    pub(super) header: Header,
    pub(super) world: Box<SavedWorld>,
}

impl RealmSave {
    /// Saves a realm. The save borrows nothing, so another thread can write it.
    pub fn of(realm: &Realm, format: Format) -> Self {
        let (header, world) = format.record(|writer| realm.linked.save(&realm.system, writer));
        Self { header, world: world.into() }
    }

    /// The save in its format.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::encode(&self.header, Body::Realm(&*self.world))
    }

    /// Writes it atomically: if this fails or is killed, the earlier file is whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        file::write(path.as_ref(), &self.to_bytes())
    }

    /// Reads a save in either format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        match Save::from_bytes(bytes)? {
            Save::Realm(save) => Ok(save),
            Save::Actor(_) => Err(LoadError::WrongKind { found: "one actor", wanted: "a realm" }),
        }
    }

    /// Reads a file in either format.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::from_bytes(&file::read(path.as_ref())?)
    }

    /// Makes the realm again. A change of content never fails the load: the report lists what had
    /// to be adjusted.
    pub fn load(&self, content: Content) -> Result<(Realm, Report), LoadError> {
        if content.is_stand_in {
            return Err(LoadError::NotLoaded);
        }
        Ok(self.open(content)?)
    }

    /// Turns a running realm back to the save. The realm keeps its content, its undrained events
    /// and its muted events, and never reuses an id that it has given out since the save.
    /// If the save is refused, the realm is untouched.
    pub fn load_into(&self, realm: &mut Realm) -> Result<Report, LoadError> {
        let (new, report) = self.load(realm.content.clone())?;
        realm.replace_with(new);
        Ok(report)
    }

    fn open(&self, content: Content) -> Result<(Realm, Report), Inconsistent> {
        let _span = tracing::debug_span!("load").entered();
        let renames = Renames(content.clone());
        let mut reader = Reader::new(&self.header.names, &renames);
        let (system, linked) = self.world.load(content.catalog(), &mut reader)?;
        for owner in linked.inventory().owners().chain(linked.links().iter().map(|link| link.0)) {
            let is_an_actor = system.actor(actor_of(owner)).is_ok();
            Inconsistent::unless(is_an_actor, || format!("{owner} is none of the actors"))?;
        }
        let report = reader.into_report();
        Ok((Realm::of(content, system, linked), report))
    }
}

/// Content for a game to hold while its pack loads. It has only what is built in, so a load over it
/// would leave most of a save out, and is refused.
pub fn stand_in_content() -> Content {
    let mut content = Content::builder().build().expect("the built-in content compiles");
    content.is_stand_in = true;
    content
}

impl Realm {
    fn replace_with(&mut self, new: Self) {
        let old = std::mem::replace(self, new);
        self.system.succeed(old.system);
        self.linked.succeed(old.linked);
    }
}

/// Why a realm goes on with its old content.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// The new content does not compile against the realm's names.
    #[error(transparent)]
    Content(#[from] ContentError),
    /// The realm's own save does not load, which is a fault in Panoply.
    #[error(transparent)]
    Inconsistent(#[from] Inconsistent),
}

/// Replaces the content of a running realm, as a save and a load would.
///
/// Every id that the game has cached keeps its meaning. Take new ones from [`Realm::content`]
/// afterwards, and not from `content`, whose ids are its own. A pack with errors never becomes a
/// [`Content`], so it cannot get this far.
pub fn hot_reload(realm: &mut Realm, content: &Content) -> Result<Report, ReloadError> {
    let content = content.recompile(realm.content.catalog().abilities().vocabulary())?;
    let (new, report) = RealmSave::of(realm, Format::Binary).open(content)?;
    realm.replace_with(new);
    Ok(report)
}
