//! The items that an actor or another item starts with.

use capacity_registry::Context;
use definition_kit::Random;

use super::amounts::Filling;
use super::entry::Source;
use super::{Checked, Commit, Target};
use crate::store::{ContainerKey, PileKey, Spot};
use crate::{Cell, ContainerId, ItemKind, NewItem, Receipt, Refusal};

/// The most piles that one container may start with, at any depth.
const MOST_PILES: usize = 100_000;

/// Says what a new item of some kind holds. It gives `None` if it needs random numbers, and has none.
pub type Stocker = fn(ItemKind, Context<'_>, Option<&mut Random>) -> Option<Vec<StartingItem>>;

/// Units that a container starts with.
#[derive(Clone, Debug, PartialEq)]
pub enum StartingItem {
    /// So many plain units. If a provided capacity is too small for them, they are overflow.
    Fixed(ItemKind, u32),
    /// Units that chance has given. What does not fit is left out.
    Rolled(NewItem),
}

impl Commit<'_> {
    /// Fills a container of an owner's. `is_trial` also has the final state judged.
    pub(crate) fn stock(
        self,
        container: ContainerId,
        items: &[StartingItem],
        is_trial: bool,
    ) -> Checked {
        let stocked = self.all_or_nothing(|commit, receipt: &mut Receipt| {
            commit.stock_with(commit.find_container(container.into(), receipt)?, items)?;
            if is_trial { commit.judge_final_state() } else { Ok(()) }
        });
        stocked.map(drop)
    }

    /// Fills the container of a pile that has just been given.
    #[cold]
    pub(super) fn stock_new(&mut self, pile: PileKey) -> Checked {
        let (kind, contents) = (self.store.piles[pile].goods.kind, self.store.piles[pile].contents);
        let Some((stocker, contents)) = self.catalog.stocker().zip(contents) else { return Ok(()) };
        let items = stocker(kind, self.context, self.random().ok().as_deref_mut());
        self.stock_with(contents, &items.ok_or(Refusal::NoDice)?)
    }

    fn stock_with(&mut self, container: ContainerKey, items: &[StartingItem]) -> Checked {
        let outer =
            (self.journal.stocking, std::mem::replace(&mut self.journal.avoids_blocking, true));
        self.journal.stocking.get_or_insert(self.journal.undos.len() + 2 * MOST_PILES);
        let target = Target::anywhere_in(container);
        let stocked = items.iter().try_for_each(|item| match item {
            _ if Some(self.journal.undos.len()) > self.journal.stocking => {
                Err(Refusal::BadAmount.error().limited_to(MOST_PILES as f64))
            }
            StartingItem::Fixed(kind, units) => self.put_in(*kind, *units, target),
            StartingItem::Rolled(item) => match self.give(item, target, true) {
                Err(error) if matches!(error.0.refusal, Refusal::NoDice | Refusal::BadAmount) => {
                    Err(error)
                }
                _ => Ok(()),
            },
        });
        (self.journal.stocking, self.journal.avoids_blocking) = outer;
        stocked
    }

    fn put_in(&mut self, kind: ItemKind, units: u32, target: Target) -> Checked {
        let (definition, key) = (&self.catalog.items()[kind], target.container);
        if definition.holds().is_some() {
            self.check_depth(1, key)?;
        }
        let goods = NewItem::new(kind).goods(self.catalog, kind, definition);
        let mut filling = Filling::new(units.into());
        self.top_up(Source::Outside(&goods, None), target, &mut filling)?;
        match self.fill(&goods, None, target, true, &mut filling) {
            Err(error) if error.0.refusal == Refusal::NoRoom && self.can_grow(key) => {}
            filled => return filled,
        }
        if filling.left > MOST_PILES as u64 * u64::from(definition.max_stack()) {
            return Err(Refusal::BadAmount.error().limited_to(MOST_PILES as f64));
        }
        while filling.left > 0 {
            let container = &self.store.containers[key];
            let cell = container.grid.as_ref().map(|_| Cell::NOWHERE);
            let slot =
                container.slots.next_free(if cell.is_some() { 0 } else { container.limits.slots });
            let units = filling.portion(definition.max_stack());
            let pile = self.create(
                Some(definition),
                goods.clone(),
                units,
                Spot { container: key, slot, cell },
            );
            self.stock_new(pile)?;
            filling.left -= u64::from(units);
        }
        Ok(())
    }

    /// Whether its room comes from a provider, so that no check of the content can know it.
    fn can_grow(&self, container: ContainerKey) -> bool {
        self.reader().container(container).layout().is_some_and(|layout| layout.has_provided_room())
    }
}
