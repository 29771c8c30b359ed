//! A spec that is in flight, saved by itself.

use definition_kit::__private::NewUnknownName;
use definition_kit::saved::{Name, NameTable, Reader, Redirect, State, Versioned, Writer};
use serde::{Deserialize, Serialize};

use super::read::Reading;
use super::write::Saving;
use super::{CapturedRecord, TermsRecord};
use crate::{AbilityCatalog, ApplyError, EffectSpec, UnknownName};

definition_kit::records! {
    struct FlightRecord {
        effect: Name,
        terms: TermsRecord,
        source_tags: Vec<Name>,
        captured: Option<Box<CapturedRecord>>,
    }
}

impl State for FlightRecord {
    const NAME: &str = "SpecSave";
    const VERSION: u32 = 2;
    type V1 = Self;
}

/// An [`EffectSpec`] by name, for the game to save with its projectile in any serde format. It has
/// all that the spec has captured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SpecSave(Versioned<FlightRecord>);

impl SpecSave {
    /// Saves a spec.
    pub fn of(spec: &EffectSpec, catalog: &AbilityCatalog) -> Self {
        let mut saving = Saving { catalog, writer: &mut Writer::spelling(), epoch: 0 };
        Self(Versioned(FlightRecord {
            effect: saving.writer.name(catalog.effects().names(), spec.effect),
            terms: saving.terms(spec.level, &spec.context, &spec.values),
            source_tags: saving.writer.tags(catalog.tags(), &spec.source_tags),
            captured: spec.captured.as_ref().map(|captured| saving.captured(captured).into()),
        }))
    }

    /// Makes the spec again, unless the catalog has no such effect. Its actors' ids are those of the
    /// system that it was saved from.
    pub fn load(&self, catalog: &AbilityCatalog) -> Result<EffectSpec, ApplyError> {
        self.load_renamed(catalog, &())
    }
}

/// Loading with a pack's redirects.
#[easy_ext::ext(LoadSpec)]
pub impl SpecSave {
    /// Makes the spec again, and follows renames.
    fn load_renamed(
        &self,
        catalog: &AbilityCatalog,
        renames: &dyn Redirect,
    ) -> Result<EffectSpec, ApplyError> {
        let (saved, names) = (&self.0.0, NameTable::default());
        let mut reading = Reading { catalog, reader: &mut Reader::new(&names, renames), epoch: 0 };
        let effect = reading.reader.defined(
            catalog.effects(),
            &saved.effect,
            crate::AdjustmentKind::UnknownEffect,
        );
        let effect =
            effect.ok_or_else(|| UnknownName::new("effect", names.text(&saved.effect), []))?;
        let mut spec =
            EffectSpec::new(effect, reading.terms(&saved.terms).ok_or(ApplyError::BadValue)?);
        spec.source_tags = reading.reader.tags(catalog.tags(), &saved.source_tags);
        spec.captured = saved.captured.as_ref().map(|captured| reading.captured(captured).into());
        Ok(spec)
    }
}
