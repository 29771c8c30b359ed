//! Moving several piles at once, so that each may take the room that another leaves.

use super::amounts::Filling;
use super::entry::Source;
use super::journal::{Field, Lifted};
use super::{Checked, Commit, Target};
use crate::store::PileKey;
use crate::{ContainerId, ItemId, PileChange, Receipt};

/// Units of a pile, and the container that they go to.
#[derive(Clone, Copy, Debug)]
pub struct Parcel {
    /// The pile.
    pub item: ItemId,
    /// How many of its units.
    pub units: u32,
    /// Where they go.
    pub to: ContainerId,
}

enum InHand {
    Whole(Lifted),
    Some(PileKey, u32),
}

impl Commit<'_> {
    /// Lifts all the parcels, and then brings each in as a transfer would. No two may name one pile,
    /// nor one a pile inside another. The receipt numbers them as it does operations.
    pub(crate) fn exchange(self, parcels: &[Parcel]) -> Checked<Receipt> {
        self.all_or_nothing(|commit, receipt| {
            let mut lifted = Vec::new();
            for &Parcel { item, units, to } in parcels {
                let pile = commit.find_pile(item.into(), receipt)?;
                let (to, held) =
                    (commit.find_container(to.into(), receipt)?, commit.store.piles[pile].units);
                commit.check_amount(pile, units.into(), held)?;
                commit.check_nesting(pile, to)?;
                lifted.push((Target::anywhere_in(to), commit.take_in_hand(pile, units)));
            }
            for (number, (target, in_hand)) in lifted.into_iter().enumerate() {
                let pile = match in_hand {
                    InHand::Whole(lifted) => commit.deliver(lifted, target)?,
                    InHand::Some(pile, units) => commit.hand_over(pile, units, target)?,
                };
                receipt.record_pile(number, commit.store.piles[pile].id);
            }
            commit.judge_final_state()
        })
    }

    fn take_in_hand(&mut self, pile: PileKey, units: u32) -> InHand {
        match self.store.piles[pile].units - units {
            0 => InHand::Whole(self.lift(pile)),
            rest => {
                self.set_units(pile, rest);
                InHand::Some(pile, units)
            }
        }
    }

    fn deliver(&mut self, lifted: Lifted, target: Target) -> Checked<PileKey> {
        let (pile, old) = (lifted.pile, self.store.piles[lifted.pile].units);
        self.check_nesting(pile, target.container)?;
        let mut filling = Filling::new(old.into());
        self.top_up(Source::Pile(pile), target, &mut filling)?;
        let new = filling.portion(u32::MAX);
        if new == 0 {
            self.discard(lifted);
            return Ok(filling.result().unwrap_or(pile));
        } else if new < old {
            // It lies nowhere, so no weight has to follow.
            self.edit(pile, Field::Units(new), PileChange::Units { old, new });
        }
        let spot = self.entry(Source::Pile(pile), target.container)?.place_whole(target, new);
        let before = self.piles_in(target.container);
        self.stow(lifted, spot.map_err(|error| filling.blame(error))?, before).map(|()| pile)
    }
}
