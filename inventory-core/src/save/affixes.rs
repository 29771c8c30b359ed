//! Reads the affixes and the rarity of a pile. An update takes none of them away.

use definition_kit::saved::{AdjustmentKind, Reader};

use super::{SavedAffix, SavedItem};
use crate::affix::Rolled;
use crate::goods::Counters;
use crate::{Affix, AffixId, InventoryCatalog};

impl SavedItem {
    pub(super) fn rolled(&self, catalog: &InventoryCatalog, reader: &mut Reader<'_>) -> Rolled {
        let rarity = (self.rarity.as_ref())
            .map(|name| reader.kept(catalog.rarities(), name, AdjustmentKind::UnknownRarity));
        let mut rolled = Rolled { rarity, ..Rolled::NONE };
        let (affixes, mut taken) = (catalog.affixes(), Vec::new());
        // An affix that is still defined keeps its name, wherever in the list it comes.
        taken.extend(self.affixes.iter().filter_map(|it| affixes.id(reader.text(&it.affix))));
        for saved in &self.affixes {
            let own = affixes.names().intern(reader.text(&saved.affix));
            let mut id = reader.kept(affixes, &saved.affix, AdjustmentKind::UnknownAffix);
            // If two affixes are redirected to one name, the second keeps its old name.
            if id != own && (taken.contains(&id) || rolled.get(id).is_some()) {
                id = own;
                reader.note(AdjustmentKind::UnknownAffix, affixes.name(own));
            }
            match rolled.get(id) {
                None => rolled.affixes.push(Affix { id, rolls: saved.rolls(id, catalog, reader) }),
                Some(_) => reader.note(AdjustmentKind::ImpossibleValue, affixes.name(id)),
            }
        }
        rolled
    }
}

impl SavedAffix {
    fn rolls(&self, id: AffixId, catalog: &InventoryCatalog, reader: &mut Reader<'_>) -> Counters {
        let names = catalog.value_names();
        let defined = catalog.affixes().get(id).map_or(&[][..], |affix| affix.rolls());
        let mut rolls = Counters::default();
        for (name, value) in &self.rolls {
            // A redirect of a counter must not rename a roll that the affix still has.
            let own =
                names.get(reader.text(name)).filter(|&own| defined.iter().any(|it| it.0 == own));
            rolls.set(own.unwrap_or_else(|| reader.interned(names, name)), Some(value.0));
        }
        for &(name, range) in defined {
            let adjustment = match rolls.get(name) {
                Some(value) if range.contains(value) => continue,
                Some(_) => AdjustmentKind::RollOutOfRange,
                None => {
                    rolls.set(name, Some(range.low()));
                    AdjustmentKind::RollAdded
                }
            };
            reader
                .note(adjustment, &format!("{}.{}", catalog.affixes().name(id), names.name(name)));
        }
        rolls
    }
}
