//! An affix that is still to be added, and the checks that it must pass.

use definition_kit::__private::NewUnknownName;
use definition_kit::json::is_default;
use definition_kit::{UnknownName, ValueName};
use gameplay_tags::__private::Resolve;
use gameplay_tags::{Key, OwnedKey};
use serde::{Deserialize, Serialize};

use super::{Affix, Rolled};
use crate::definition::passes;
use crate::goods::Counters;
use crate::transaction::NamedNumbers;
use crate::{AffixId, InventoryCatalog, ItemDefinition, Refusal, WholeRange};

/// An affix to add, with those of its rolls that are not to be drawn. Its name or id converts into
/// one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct NewAffix {
    affix: OwnedKey<AffixId>,
    #[serde(default, skip_serializing_if = "is_default")]
    rolls: NamedNumbers,
}

impl NewAffix {
    /// An affix whose rolls are all to be drawn.
    pub fn new(affix: impl Key<AffixId>) -> Self {
        Self { affix: affix.to_ref(), rolls: NamedNumbers::default() }
    }

    /// Fixes one roll, which must be within its range.
    pub fn roll(mut self, name: impl Key<ValueName>, value: i64) -> Self {
        self.rolls.push(name, value);
        self
    }

    /// The affix of a pile, to be added to another. Its rolls are in name order, whatever their ids.
    pub(crate) fn like(affix: &Affix, catalog: &InventoryCatalog) -> Self {
        let mut rolls = affix.rolls().to_vec();
        rolls.sort_by_key(|roll| catalog.value_names().name(roll.0));
        rolls.into_iter().fold(Self::new(affix.id), |new, (name, value)| new.roll(name, value))
    }

    pub(crate) fn use_names(&mut self, catalog: &InventoryCatalog) {
        self.affix = self.affix.by_name(|id| catalog.affixes().name(id));
        self.rolls.use_names(catalog.value_names());
    }

    /// Adds it to the affixes of an item. `draw` gives each roll that is not fixed.
    pub(crate) fn add_to(
        &self,
        rolled: &mut Rolled,
        item: Option<&ItemDefinition>,
        catalog: &InventoryCatalog,
        mut draw: impl FnMut(WholeRange) -> Result<i64, Refusal>,
    ) -> Result<(), Refusal> {
        let (affixes, names) = (catalog.affixes(), catalog.value_names());
        let (id, def) = affixes.find(self.affix.key()).map_err(Refusal::UnknownName)?;
        if !passes(item, &def.on) {
            return Err(Refusal::AffixNotAccepted(def.name().into()));
        }
        let mut others = rolled.affixes.iter().filter_map(|other| affixes.get(other.id));
        if let Some(rival) = others.find(|other| other.group == def.group) {
            return Err(Refusal::AffixConflict(rival.name().into()));
        }

        let mut rolls = Counters::default();
        for (key, value) in self.rolls.iter() {
            let found = def.rolls().iter().find(|roll| Some(roll.0) == key.find_in(names));
            let &(name, range) = found.ok_or_else(|| {
                let known = def.rolls().iter().map(|roll| names.name(roll.0));
                Refusal::UnknownName(UnknownName::new("roll", key.name_in(names), known))
            })?;
            if !range.contains(value) {
                return Err(Refusal::BadRoll(Box::new((names.name(name).into(), range))));
            }
            rolls.set(name, Some(value));
        }
        for &(name, range) in def.rolls() {
            if rolls.get(name).is_none() {
                rolls.set(name, Some(draw(range)?));
            }
        }
        rolled.affixes.push(Affix { id, rolls });
        Ok(())
    }
}

impl From<&str> for NewAffix {
    fn from(affix: &str) -> Self {
        Self::new(affix)
    }
}

impl From<AffixId> for NewAffix {
    fn from(affix: AffixId) -> Self {
        Self::new(affix)
    }
}
