//! Putting a pile somewhere by force, in a copy of an inventory that is made to try it on.

use super::entry::Source;
use super::{Checked, Commit};
use crate::{ExtractedItem, ItemId, Place, Receipt};

impl Commit<'_> {
    /// Lays as much of a pile as its slot holds there, and destroys what is in the way. Only the
    /// `accepts` of the place can refuse it. The inventory may have the pile elsewhere already.
    pub(crate) fn force_on(mut self, item: &ExtractedItem, place: &Place) -> Checked<ItemId> {
        let target = self.find_target(place, &Receipt::default())?;
        let own = self.store.pile_key(item.id());
        if let Some(own) = own {
            if target.includes(self.store.piles[own].spot) {
                return Ok(item.id());
            }
            self.check_nesting(own, target.container)?;
        }
        let entry = self.entry(Source::Packed(item), target.container)?;
        let spot = entry.place_to_try(target)?;
        let units = item.units().min(entry.slot_limit(spot.slot));
        let occupants = entry.occupants(spot);

        let mut item = item.clone();
        if units < item.units() {
            item.edit().become_new(ItemId::new(self.store.last_id + 1));
        }
        item.edit().units = units;
        own.into_iter().for_each(|own| self.set_units(own, self.store.piles[own].units - units));
        occupants.into_iter().filter(|&it| Some(it) != own).for_each(|it| self.remove(it));
        self.bring_in(&item, spot);
        Vec::from_iter(self.reader().conflicts(spot)).into_iter().for_each(|it| self.remove(it));
        self.publish();
        Ok(item.id())
    }
}
