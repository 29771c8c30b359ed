//! The heart of the bridge: work out what items should grant, and make it so.
//!
//! Nothing here knows what happened to an item, only that something may have. So doing it twice,
//! late, or for more items than need it, gives the same result.

use ability_system::{AbilitySystem, ActorId, ActorRef, Change, Grant};
use inventory_core::{Inventory, ItemId, ItemView, OwnerId, Placement};
use smallvec::SmallVec;

use crate::catalog::{Filter, ItemRules};
use crate::item_set::TouchedSets;
use crate::ledger::{Held, Ledger};
use crate::{GearCatalog, Links, Verdict};

/// The actor that an owner's items grant to now, or why there is none.
#[inline]
pub(crate) fn recipient<'a>(
    system: &'a AbilitySystem,
    links: &Links,
    owner: OwnerId,
) -> Result<ActorRef<'a>, Verdict> {
    match links.actor(owner).and_then(|actor| system.actor(actor).ok()) {
        None => Err(Verdict::Unlinked),
        Some(actor) if !actor.has_ability_system() => Err(Verdict::NoAbilitySystem),
        Some(actor) if !actor.is_in_play() => Err(Verdict::OutOfPlay),
        Some(actor) => Ok(actor),
    }
}

/// An item that is in a position to give something.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    item: ItemView<'a>,
    placement: Placement<'a>,
    rules: &'a ItemRules,
    actor: ActorId,
}

pub(crate) struct Reconciler<'a, 'c> {
    pub(crate) catalog: &'a GearCatalog,
    pub(crate) inventory: &'a Inventory,
    pub(crate) links: &'a Links,
    pub(crate) ledger: &'a mut Ledger,
    pub(crate) change: &'a mut Change<'c>,
}

impl<'a> Reconciler<'a, '_> {
    /// Reconciles `items`, which must be sorted. All revoking comes before any granting, and in
    /// both, item sets come last.
    pub(crate) fn items(&mut self, items: &[ItemId]) {
        let mut sets = TouchedSets::new();
        let mut candidates = SmallVec::<[Candidate<'a>; 4]>::new();
        for &item in items {
            let candidate = self.candidate(item);
            self.revoke_lapsed(item, &candidate, &mut sets);
            if let Ok(candidate) = candidate {
                self.count_pieces(candidate, &mut sets);
                candidates.push(candidate);
            }
        }
        self.revoke_bonuses(&mut sets);
        for candidate in candidates {
            self.grant_due(candidate);
        }
        self.grant_bonuses(&sets);
    }

    fn candidate(&self, item: ItemId) -> Result<Candidate<'a>, Verdict> {
        let item = self.inventory.item(item).ok_or(Verdict::Gone)?;
        let rules = self.catalog.rules(item.kind()).ok_or(Verdict::Inert)?;
        let actor = recipient(self.change.system(), self.links, item.owner())?.id();
        Ok(Candidate { item, placement: item.placement().ok_or(Verdict::Inert)?, rules, actor })
    }

    fn revoke_lapsed(
        &mut self,
        item: ItemId,
        candidate: &Result<Candidate<'a>, Verdict>,
        sets: &mut TouchedSets,
    ) {
        let Some(entry) = self.ledger.items.get_mut(&item) else { return };
        let (actor, kind) = (entry.actor, entry.kind);
        let Some(rules) = self.catalog.rules(kind) else { return };
        let judge = |filter: &Filter| match candidate {
            Ok(candidate) if candidate.actor == actor => {
                filter.check(candidate.item, &candidate.placement)
            }
            Ok(_) => Err(Verdict::Gone),
            Err(verdict) => Err(*verdict),
        };
        for (grant, slot) in rules.grants.iter().zip(&mut entry.grants) {
            if let Some(held) = *slot
                && let Err(reason) = judge(&grant.filter)
            {
                let (item, what) = (item.get(), || self.catalog.granted_name(grant.granted));
                tracing::debug!(item, %actor, what = what(), %reason, "revoke");
                held.revoke(self.change, actor);
                *slot = None;
            }
        }
        let lapsed: SmallVec<[_; 2]> = entry
            .sets
            .iter()
            .copied()
            .filter(|&set| judge(&self.catalog.set(set).filter).is_err())
            .collect();
        entry.sets.retain(|set| !lapsed.contains(set));
        if entry.sets.is_empty() && entry.grants.iter().all(Option::is_none) {
            self.ledger.close(item);
        }
        for set in lapsed {
            self.count_piece(actor, set, kind, -1, sets);
        }
    }

    fn count_pieces(
        &mut self,
        Candidate { item, placement, rules, actor }: Candidate<'a>,
        sets: &mut TouchedSets,
    ) {
        for &set in &rules.sets {
            if self.catalog.set(set).filter.check(item, &placement).is_ok() {
                let entry = self.ledger.open(item.id(), item.kind(), actor, rules.grants.len());
                if !entry.sets.contains(&set) {
                    entry.sets.push(set);
                    self.count_piece(actor, set, item.kind(), 1, sets);
                }
            }
        }
    }

    /// Makes the grants that are missing, and brings the others to their present terms.
    fn grant_due(&mut self, Candidate { item, placement, rules, actor }: Candidate<'a>) {
        let grants = rules.grants.iter().enumerate();
        let mut due =
            grants.filter(|(_, grant)| grant.filter.check(item, &placement).is_ok()).peekable();
        if due.peek().is_none() {
            return;
        }
        let source_object = self.catalog.source_object(item);
        let entry = self.ledger.open(item.id(), item.kind(), actor, rules.grants.len());
        for (index, grant) in due {
            let level = grant.level(item);
            let terms =
                Grant::new(&source_object, index as u32).level(level).counters(item.counters());
            if let Some(held) = entry.grants[index] {
                held.update(self.change, terms);
            } else {
                let (item, what) = (item.id().get(), || self.catalog.granted_name(grant.granted));
                tracing::debug!(item, %actor, what = what(), level, reason = "it passes its filters", "grant");
                entry.grants[index] = Held::grant(self.change, actor, grant.granted, terms);
            }
        }
    }
}
