//! Reconciling item sets: items keep a count of pieces, and bonuses follow the count.

use ability_system::__private::Grant;
use ability_system::ActorId;
use inventory_core::ItemKind;

use crate::ItemSetId;
use crate::ledger::{Held, Ledger, SetEntry};
use crate::reconcile::Reconciler;

impl Ledger {
    fn set_mut(&mut self, actor: ActorId, set: ItemSetId) -> &mut SetEntry {
        let sets = &mut self.actors.entry(actor).or_default().sets;
        let at = sets.iter().position(|entry| entry.set == set).unwrap_or_else(|| {
            sets.push(SetEntry { set, pieces: Vec::new(), bonuses: Vec::new() });
            sets.len() - 1
        });
        &mut sets[at]
    }

    /// How many distinct pieces of a set count for an actor.
    pub(crate) fn pieces(&self, actor: ActorId, set: ItemSetId) -> usize {
        let entry =
            self.actors.get(&actor).and_then(|fed| fed.sets.iter().find(|entry| entry.set == set));
        entry.map_or(0, |entry| entry.pieces.len())
    }
}

impl Reconciler<'_, '_> {
    pub(crate) fn count_piece(&mut self, actor: ActorId, set: ItemSetId, kind: ItemKind, by: i32) {
        let pieces = &mut self.ledger.set_mut(actor, set).pieces;
        let before =
            pieces.iter().position(|piece| piece.0 == kind).map(|at| pieces.swap_remove(at).1);
        let piles = before.unwrap_or(0).saturating_add_signed(by);
        pieces.extend((piles > 0).then_some((kind, piles)));
        self.ledger.touched_sets.push((self.catalog.set(set).position, actor, set));
    }

    #[cold]
    pub(crate) fn revoke_bonuses(&mut self) {
        self.ledger.touched_sets.sort_unstable();
        self.ledger.touched_sets.dedup();
        for at in 0..self.ledger.touched_sets.len() {
            let (_, actor, id) = self.ledger.touched_sets[at];
            let entry = self.ledger.set_mut(actor, id);
            let pieces = entry.pieces.len();
            for (bonus, slot) in self.catalog.set(id).bonuses.iter().zip(&mut entry.bonuses) {
                if let Some(held) = slot.take_if(|_| pieces < bonus.pieces as usize) {
                    if self.switches.are_traced() {
                        let (set, what) = (
                            self.catalog.item_set_name(id),
                            self.catalog.granted_name(bonus.granted),
                        );
                        tracing::debug!(set, %actor, what, pieces, reason = "too few pieces count", "revoke");
                    }
                    held.revoke(self.change, actor);
                }
            }
        }
    }

    #[cold]
    pub(crate) fn grant_bonuses(&mut self) {
        for at in 0..self.ledger.touched_sets.len() {
            let (_, actor, id) = self.ledger.touched_sets[at];
            let (def, entry) = (self.catalog.set(id), self.ledger.set_mut(actor, id));
            let pieces = entry.pieces.len();
            entry.bonuses.resize(def.bonuses.len(), None);
            for (index, (bonus, slot)) in def.bonuses.iter().zip(&mut entry.bonuses).enumerate() {
                if slot.is_none() && pieces >= bonus.pieces as usize {
                    if self.switches.are_traced() {
                        let (set, what) = (
                            self.catalog.item_set_name(id),
                            self.catalog.granted_name(bonus.granted),
                        );
                        tracing::debug!(set, %actor, what, pieces, reason = "enough pieces count", "grant");
                    }
                    let terms = Grant::new(&def.source_object, index as u32).level(bonus.level);
                    *slot = Held::grant(self.change, actor, bonus.granted, terms);
                }
            }
        }
        self.ledger.touched_sets.clear();
    }
}
