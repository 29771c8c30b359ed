//! The heart of the bridge: work out what items should grant, and make it so.
//!
//! Nothing here knows what happened to an item, only that something may have. So doing it twice,
//! late, or for more items than need it, gives the same result.

use ability_system::{AbilitySystem, ActorId, ActorView, Change, Grant};
use inventory_core::{ContainerId, Inventory, ItemId, ItemView, OwnerId, Placement};
use smallvec::SmallVec;
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::catalog::{self, Filter, ItemRules};
use crate::item_set::TouchedSets;
use crate::ledger::{Held, Ledger};
use crate::{GearCatalog, ItemSetId, Links, Verdict};

/// The actor that an owner's items grant to now, or why there is none.
#[inline]
pub(crate) fn recipient<'a>(
    system: &'a AbilitySystem,
    links: &Links,
    owner: OwnerId,
) -> Result<ActorView<'a>, Verdict> {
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
    /// None of its grants before this one is due.
    first_due: usize,
}

pub(crate) struct Reconciler<'a, 'c> {
    pub(crate) catalog: &'a GearCatalog,
    pub(crate) inventory: &'a Inventory,
    pub(crate) links: &'a Links,
    pub(crate) ledger: &'a mut Ledger,
    pub(crate) change: &'a mut Change<'c>,
}

impl<'a> Reconciler<'a, '_> {
    /// Reconciles `items`, which must be sorted, and the weights of `containers`.
    #[inline]
    pub(crate) fn run(&mut self, items: &[ItemId], containers: &[ContainerId]) {
        if Level::DEBUG <= LevelFilter::current() {
            tracing::debug_span!("reconcile", items = items.len()).in_scope(|| self.items(items));
        } else {
            self.items(items);
        }
        if self.catalog.has_weight_attributes() {
            self.weights(containers);
        }
    }

    /// All revoking comes before any granting, and in both, item sets come last.
    fn items(&mut self, items: &[ItemId]) {
        let mut sets = TouchedSets::new();
        let mut candidates = SmallVec::<[Candidate<'a>; 4]>::new();
        for &item in items {
            if let Some(candidate) = self.revoke_lapsed(item, &mut sets) {
                candidates.push(candidate);
            }
        }
        if !sets.is_empty() {
            self.revoke_bonuses(&mut sets);
        }
        candidates.iter().for_each(|candidate| self.grant_due(candidate));
        if !sets.is_empty() {
            self.grant_bonuses(&sets);
        }
    }

    #[inline(always)]
    fn candidate(&self, item: ItemId) -> Result<Candidate<'a>, Verdict> {
        let item = self.inventory.item(item).ok_or(Verdict::Gone)?;
        let rules = self.catalog.rules(item.kind()).ok_or(Verdict::Inert)?;
        let actor = recipient(self.change.system(), self.links, item.owner())?.id();
        Ok(Candidate {
            item,
            placement: item.placement().ok_or(Verdict::Inert)?,
            rules,
            actor,
            first_due: 0,
        })
    }

    /// Takes back what an item should no longer give, and returns it if any grant is due.
    #[inline(always)]
    fn revoke_lapsed(&mut self, item: ItemId, sets: &mut TouchedSets) -> Option<Candidate<'a>> {
        let candidate = self.candidate(item);
        if let Some(entry) = self.ledger.items.get_mut(&item) {
            let (actor, kind) = (entry.actor, entry.kind);
            let stays = match &candidate {
                Ok(it) if it.actor == actor && it.item.kind() == kind => Ok(it),
                Ok(_) => Err(Verdict::Gone),
                Err(verdict) => Err(*verdict),
            };
            let judge = |filter: &Filter| stays.and_then(|it| filter.check(it.item, &it.placement));
            let grants = self.catalog.rules(kind).map_or(&[][..], |rules| &rules.grants);
            for (grant, slot) in grants.iter().zip(&mut entry.grants) {
                if let Some(held) = *slot
                    && let Err(reason) = judge(&grant.filter)
                {
                    let (item, what) = (item.get(), || self.catalog.granted_name(grant.granted));
                    tracing::debug!(item, %actor, what = what(), %reason, "revoke");
                    held.revoke(self.change, actor);
                    *slot = None;
                }
            }
            if !entry.sets.is_empty() {
                let lapses = |set: &ItemSetId| judge(&self.catalog.set(*set).filter).is_err();
                let lapsed: SmallVec<[_; 2]>;
                (lapsed, entry.sets) = entry.sets.iter().copied().partition(lapses);
                for set in lapsed {
                    self.count_piece(actor, set, kind, -1, sets);
                }
            }
            if stays.is_err() {
                self.ledger.close(item);
            }
        }
        let candidate = candidate.ok()?;
        if !candidate.rules.sets.is_empty() {
            self.count_pieces(candidate, sets);
        }
        let passes = |grant: &catalog::Grant| {
            grant.filter.check(candidate.item, &candidate.placement).is_ok()
        };
        let first_due = candidate.rules.grants.iter().position(passes)?;
        Some(Candidate { first_due, ..candidate })
    }

    #[inline(never)]
    fn count_pieces(
        &mut self,
        Candidate { item, placement, rules, actor, .. }: Candidate<'a>,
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
    fn grant_due(&mut self, candidate: &Candidate<'a>) {
        let Candidate { item, ref placement, rules, actor, first_due } = *candidate;

        let source_object = self.catalog.source_object(item);
        let entry = self.ledger.open(item.id(), item.kind(), actor, rules.grants.len());
        for (index, grant) in rules.grants.iter().enumerate().skip(first_due) {
            if index > first_due && grant.filter.check(item, placement).is_err() {
                continue;
            }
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
