//! Saving and loading, and content that is replaced under a running realm.

use std::path::Path;

use gameplay_tags::__private::NameMap;
use panoply::__private::is_other_file;
use panoply::Content;
use panoply::save::{self, ActorSave, FileError, Format, LoadError, Missing, RealmSave};

use super::session::Session;
use super::statement::SaveCommand;
use super::world::EventTally;
use super::{ErrorKind, Failure, Fault, Refusal};

/// The saves whose names have no dot, and so are no files. A simulation keeps all its saves here.
pub(super) type SavesInMemory = NameMap<Vec<u8>>;

fn is_file(name: &str) -> bool {
    name.contains('.')
}

fn key(name: &str) -> &str {
    name.trim_start_matches("./")
}

impl Session {
    pub(super) fn save_command(&mut self, command: &SaveCommand) -> Result<(), Fault> {
        match command {
            SaveCommand::Reload => {
                let realm = &mut self.world.realm;
                let bytes = RealmSave::of(realm, Format::Binary).to_bytes();
                (*realm, _) = RealmSave::from_bytes(&bytes)?.load(realm.content().clone())?;
                EventTally::listen_to(realm);
            }
            SaveCommand::Save { name, actor } => self.save(name, actor.as_deref())?,
            SaveCommand::Load { name } => {
                let save = self.find(name, RealmSave::read, RealmSave::from_bytes)?;
                save.load_into(&mut self.world.realm)?;
            }
            SaveCommand::Restore { actor, name, keep_missing } => {
                let missing = if *keep_missing { Missing::Keep } else { Missing::Remove };
                let (save, actor) = (self.actor_save(name)?, self.world.live_actor(actor)?);
                save.restore_with(&mut self.world.realm, actor, missing).map_err(Refusal::from)?;
            }
            SaveCommand::Import { actor, name } => {
                let (save, actor) = (self.actor_save(name)?, self.world.live_actor(actor)?);
                save.import(&mut self.world.realm, actor).map_err(Refusal::from)?;
            }
        }
        self.world.events.drain(&mut self.world.realm);
        Ok(())
    }

    pub(super) fn replace_content(&mut self, content: Content) -> Result<(), Fault> {
        let failed = |error: save::ReloadError| Failure::new(ErrorKind::Failed, error.to_string());
        self.earlier_content.push(self.world.realm.content().clone());
        save::hot_reload(&mut self.world.realm, &content).map_err(failed).map_err(Fault::Fatal)?;
        self.world.events.drain(&mut self.world.realm);
        self.network.iter_mut().for_each(|network| network.has_new_content = true);
        Ok(())
    }

    fn save(&mut self, name: &str, actor: Option<&str>) -> Result<(), Fault> {
        let (realm, format) = (&self.world.realm, Format::for_path(name));
        let is_written = is_file(name) && self.stage.is_none();
        let path = is_written.then(|| self.origin.resolve(Path::new(name)));
        if let Some(taken) = path.as_deref().filter(|path| is_other_file(path)) {
            let message =
                format!("{} is not a save, so `save` does not replace it", taken.display());
            return Err(Fault::Fatal(Failure::new(ErrorKind::Io, message)));
        }
        let bytes = if let Some(actor) = actor {
            let save = ActorSave::of(realm, self.world.live_actor(actor)?, format)
                .map_err(Refusal::from)?;
            path.map_or_else(|| Ok(Some(save.to_bytes())), |path| save.write(path).map(|()| None))?
        } else {
            let save = RealmSave::of(realm, format);
            path.map_or_else(|| Ok(Some(save.to_bytes())), |path| save.write(path).map(|()| None))?
        };
        if let Some(bytes) = bytes {
            self.saves.insert(key(name), bytes);
        }
        Ok(())
    }

    fn actor_save(&self, name: &str) -> Result<ActorSave, Fault> {
        self.find(name, ActorSave::read, ActorSave::from_bytes)
    }

    fn find<S>(
        &self,
        name: &str,
        read: fn(std::path::PathBuf) -> Result<S, LoadError>,
        from_bytes: fn(&[u8]) -> Result<S, LoadError>,
    ) -> Result<S, Fault> {
        let kept = self.saves.get(key(name));
        if is_file(name) && kept.is_none() {
            return Ok(read(self.origin.resolve(Path::new(name)))?);
        }
        let missing =
            || Refusal::new("no_such_save", format!("nothing has been saved as `{name}`"));
        Ok(from_bytes(kept.ok_or_else(missing)?)?)
    }
}

impl From<FileError> for Fault {
    fn from(error: FileError) -> Self {
        Self::Fatal(Failure::new(ErrorKind::Io, error.to_string()))
    }
}

impl From<LoadError> for Fault {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::File(error) => error.into(),
            error => Refusal::new(error.reason(), error).into(),
        }
    }
}
