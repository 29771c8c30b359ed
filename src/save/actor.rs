//! Saves of one actor.

use std::path::Path;

use definition_kit::saved::Reader;
use inventory_gas::__private::{Ids, SaveGear, SavedCharacter};

use super::envelope::{self, Body, Header};
use super::redirect::Renames;
use super::{
    FileError, Format, LoadError, Missing, Owners, Report, RestoreError, Save, SaveFilter, Tally,
    file,
};
use crate::{ActorId, ExtractedItem, NoSuchActor, Problems, Realm};

/// Why an actor was not saved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ActorSaveError {
    /// The actor is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// The filter names something unknown, or something twice.
    #[error("the filter has mistakes:\n{0}")]
    Filter(#[from] Problems),
}

impl ActorSaveError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchActor(error) => error.reason(),
            Self::Filter(_) => "bad_filter",
        }
    }
}

/// What a restore or an import did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// What it set.
    pub tally: Tally,
    /// The piles that the actor had and the save does not. They are the game's now.
    pub removed: Vec<ExtractedItem>,
    /// What had to be adjusted to today's content, or to this actor.
    pub report: Report,
}

/// One actor with its containers: a checkpoint, or a character between servers.
///
/// It is a plain value, so a game can read it at once and apply it whenever the actor is ready.
#[derive(Clone, Debug, PartialEq)]
pub struct ActorSave {
    pub(super) header: Header,
    pub(super) character: Box<SavedCharacter>,
}

impl ActorSave {
    /// Saves an actor and its own containers, except what is tagged `Save.NotSaved`.
    pub fn of(realm: &Realm, actor: ActorId, format: Format) -> Result<Self, ActorSaveError> {
        Self::filtered(realm, actor, &SaveFilter::new(), Owners::Own, format)
    }

    /// Saves what a filter lets through, with the containers of `owners`.
    pub fn filtered(
        realm: &Realm,
        actor: ActorId,
        filter: &SaveFilter,
        owners: Owners,
        format: Format,
    ) -> Result<Self, ActorSaveError> {
        let actor = realm.actor(actor)?;
        let (header, character) = format
            .record(|writer| realm.linked.save_actor(&realm.system, actor, filter, owners, writer));
        Ok(Self { header, character: Box::new(character?) })
    }

    /// Counts what it holds. Saving changes nothing, so this also shows what a filter would take.
    pub fn tally(&self) -> Tally {
        self.character.actor.tally()
    }

    /// How many piles it has, at any depth.
    pub fn pile_count(&self) -> usize {
        self.character.inventory.pile_count()
    }

    /// The save in its format.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::encode(&self.header, Body::Actor(&self.character))
    }

    /// Writes it atomically: if this fails or is killed, the earlier file is whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        file::write(path.as_ref(), &self.to_bytes())
    }

    /// Reads a save in either format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        match Save::from_bytes(bytes)? {
            Save::Actor(save) => Ok(save),
            Save::Realm(_) => Err(LoadError::WrongKind { found: "a realm", wanted: "one actor" }),
        }
    }

    /// Reads a file in either format.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::from_bytes(&file::read(path.as_ref())?)
    }

    /// Brings the save back onto a live actor, and removes what the save lacks.
    ///
    /// Items keep their ids, so this is refused if one, or some of its units, has gone to another
    /// owner since the save. Effects and specs that the actor has too are updated, never doubled.
    /// Passives that were running start again, and other abilities come back idle.
    pub fn restore(&self, realm: &mut Realm, actor: ActorId) -> Result<Restored, RestoreError> {
        self.restore_with(realm, actor, Missing::Remove)
    }

    /// Like [`restore`](Self::restore), but `missing` says whether to keep what the save lacks.
    pub fn restore_with(
        &self,
        realm: &mut Realm,
        actor: ActorId,
        missing: Missing,
    ) -> Result<Restored, RestoreError> {
        self.apply(realm, actor, (Ids::Keep, missing))
    }

    /// Brings a save from another realm onto a live actor, and keeps what the save lacks.
    /// Items get new ids. An effect whose source is not here keeps the values that the source had
    /// at the save.
    pub fn import(&self, realm: &mut Realm, actor: ActorId) -> Result<Restored, RestoreError> {
        self.import_with(realm, actor, Missing::Keep)
    }

    /// Like [`import`](Self::import), but `missing` says whether to keep what the save lacks.
    pub fn import_with(
        &self,
        realm: &mut Realm,
        actor: ActorId,
        missing: Missing,
    ) -> Result<Restored, RestoreError> {
        self.apply(realm, actor, (Ids::Renew, missing))
    }

    fn apply(
        &self,
        realm: &mut Realm,
        actor: ActorId,
        how: (Ids, Missing),
    ) -> Result<Restored, RestoreError> {
        let _span = tracing::debug_span!("restore", %actor).entered();
        let Realm { content, system, linked, .. } = realm;
        let renames = Renames(content.clone());
        let mut reader = Reader::new(&self.header.names, &renames);
        let (tally, removed) = linked.restore(system, actor, &self.character, how, &mut reader)?;
        Ok(Restored { tally, removed, report: reader.into_report() })
    }
}
