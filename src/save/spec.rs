//! Saves of a spec in flight.

use ability_system::__private::LoadSpec;

use super::SpecSave;
use super::redirect::Renames;
use crate::{ApplyError, EffectSpec, Realm};

impl Realm {
    /// A spec by name, for the game to save with its projectile.
    pub fn save_spec(&self, spec: &EffectSpec) -> SpecSave {
        SpecSave::of(spec, self.system.catalog())
    }

    /// Makes a saved spec again, and follows the pack's redirects.
    pub fn load_spec(&self, save: &SpecSave) -> Result<EffectSpec, ApplyError> {
        save.load_renamed(self.system.catalog(), &Renames(self.content.clone()))
    }
}
