//! Operations on affixes: add, remove, roll.

use std::cell::RefMut;

use definition_kit::Random;
use gameplay_tags::__private::Resolve;
use gameplay_tags::OwnedKey;

use super::journal::Field;
use super::{Checked, Commit};
use crate::affix::{LendRandom, Rolled, draw_rolls};
use crate::definition::UseRange;
use crate::store::PileKey;
use crate::{AffixId, Dice, NewAffix, PileChange, RarityId, Refusal, WholeRange};

impl<'a> Commit<'a> {
    pub(super) fn add_affix(&mut self, pile: PileKey, affix: &NewAffix) -> Checked<PileKey> {
        let (catalog, goods) = (self.catalog, &self.store.piles[pile].goods);
        let (mut rolled, item) = (goods.traits.rolled.clone(), catalog.items().get(goods.kind));
        let added = affix.add_to(&mut rolled, item, catalog, |range| self.draw(range));
        added.map_err(|refusal| self.refuse(refusal, pile))?;
        Ok(self.set_rolled(pile, rolled))
    }

    /// An affix that the content no longer defines can be removed too.
    pub(super) fn remove_affix(
        &mut self,
        pile: PileKey,
        affix: &OwnedKey<AffixId>,
    ) -> Checked<PileKey> {
        let affixes = self.catalog.affixes();
        let mut rolled = self.store.piles[pile].goods.traits.rolled.clone();
        let id = affix.find_in(affixes.names());
        let Some(at) = rolled.affixes.iter().position(|affix| Some(affix.id) == id) else {
            let unknown = affixes.find(affix.key()).err();
            return Err(
                self.refuse(unknown.map_or(Refusal::NoSuchAffix, Refusal::UnknownName), pile)
            );
        };
        rolled.affixes.remove(at);
        Ok(self.set_rolled(pile, rolled))
    }

    pub(super) fn roll(
        &mut self,
        pile: PileKey,
        rarity: &OwnedKey<RarityId>,
        level: u32,
    ) -> Checked<PileKey> {
        let catalog = self.catalog;
        let item = catalog.items().get(self.store.piles[pile].goods.kind);
        let rolled = (catalog.rarities().find(rarity.key()).map_err(Refusal::UnknownName))
            .and_then(|(id, _)| Ok(draw_rolls(catalog, item, (id, level), &mut *self.random()?)));
        let rolled = rolled.map_err(|refusal| self.refuse(refusal, pile))?;
        Ok(self.set_rolled(pile, rolled))
    }

    fn set_rolled(&mut self, pile: PileKey, rolled: Rolled) -> PileKey {
        self.edit(pile, Field::Rolled(rolled), PileChange::Affixes);
        pile
    }

    pub(super) fn draw(&mut self, range: WholeRange) -> Result<i64, Refusal> {
        if range.low() == range.high() {
            return Ok(range.low());
        }
        Ok(range.draw(&mut *self.random()?))
    }

    /// The lent random numbers, which a refusal puts back.
    pub(super) fn random(&mut self) -> Result<RefMut<'a, Random>, Refusal> {
        let random = self.context.get::<Dice>().ok_or(Refusal::NoDice)?.random();
        self.journal.random.get_or_insert_with(|| random.clone());
        Ok(random)
    }
}
