//! The heart of the bridge: work out what items should grant, and make it so.
//!
//! Nothing here knows what happened to an item, only that something may have. So doing it twice,
//! late, or for more items than need it, gives the same result.

use ability_system::{AbilitySystem, ActorId, ActorView, Change, Grant};
use definition_kit::table::{Key, Row};
use inventory_core::{ContainerId, Inventory, ItemId, ItemView, OwnerId, Placement};
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::catalog::{self, ItemRules};
use crate::ledger::{Held, ItemEntry, Ledger};
use crate::{GearCatalog, Granted, Links, Verdict};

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
}

/// A grant that passes its filters, and is to be made or brought to its present terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Due {
    entry: Key<ItemEntry>,
    index: u32,
}

pub(crate) struct Reconciler<'a, 'c> {
    pub(crate) catalog: &'a GearCatalog,
    pub(crate) inventory: &'a Inventory,
    pub(crate) links: &'a Links,
    pub(crate) ledger: &'a mut Ledger,
    /// Empty between reconciles.
    pub(crate) due: &'a mut Vec<Due>,
    pub(crate) change: &'a mut Change<'c>,
}

impl<'a> Reconciler<'a, '_> {
    /// Reconciles `items`, which must be sorted, and the weights of `containers`.
    #[inline(always)]
    pub(crate) fn run(&mut self, items: &[ItemId], containers: &[ContainerId]) {
        if is_tracing() {
            return self.run_in_span(items, containers);
        }
        self.items_and_weights(items, containers);
    }

    #[cold]
    fn run_in_span(&mut self, items: &[ItemId], containers: &[ContainerId]) {
        let _span = tracing::debug_span!("reconcile", items = items.len()).entered();
        self.items_and_weights(items, containers);
    }

    /// All revoking comes before any granting, and in both, item sets come last.
    #[inline(always)]
    fn items_and_weights(&mut self, items: &[ItemId], containers: &[ContainerId]) {
        for &item in items {
            self.judge(item);
        }
        if !self.ledger.touched_sets.is_empty() {
            self.revoke_bonuses();
        }
        (0..self.due.len()).for_each(|at| self.grant(self.due[at]));
        self.due.clear();
        if !self.ledger.touched_sets.is_empty() {
            self.grant_bonuses();
        }
        if !containers.is_empty() && self.catalog.has_weight_attributes() {
            self.weights(containers);
        }
    }

    #[inline(always)]
    fn candidate(&self, item: ItemId) -> Result<Candidate<'a>, Verdict> {
        let item = self.inventory.item(item).ok_or(Verdict::Gone)?;
        let rules = self.catalog.rules(item.kind()).ok_or(Verdict::Inert)?;
        let actor = recipient(self.change.system(), self.links, item.owner())?.id();
        Ok(Candidate { item, placement: item.placement().ok_or(Verdict::Inert)?, rules, actor })
    }

    /// Takes back what an item should no longer give, and notes what is due.
    #[inline(never)]
    fn judge(&mut self, id: ItemId) {
        let Candidate { item, placement, rules, actor } = match self.candidate(id) {
            Ok(candidate) => candidate,
            Err(reason) => return self.revoke_all(id, reason),
        };
        let mut entry = self.ledger.items.find(id);
        let held = entry.map(|entry| &self.ledger.items[entry]);
        if held.is_some_and(|held| (held.actor, held.kind) != (actor, item.kind())) {
            self.revoke_all(id, Verdict::Gone);
            entry = None;
        }
        for (grant, index) in rules.grants.iter().zip(0..) {
            if grant.filter.passes(item, &placement) {
                let open = || self.ledger.open(item, actor, rules.grants.len());
                self.due.push(Due { entry: *entry.get_or_insert_with(open), index });
            } else if let Some(entry) = entry
                && let Some(held) = self.ledger.items[entry].grants[index as usize].take()
            {
                if is_tracing() {
                    self.trace_lapse(id, grant);
                }
                held.revoke(self.change, actor);
            }
        }
        if !rules.sets.is_empty() {
            self.count_pieces(id);
        }
    }

    #[cold]
    fn trace_lapse(&self, id: ItemId, grant: &catalog::Grant) {
        if let Ok(Candidate { item, placement, actor, .. }) = self.candidate(id)
            && let Err(reason) = grant.filter.check(item, &placement)
        {
            trace_revoke(self.catalog, id, actor, grant.granted, reason);
        }
    }

    /// Takes back all that an item gives.
    #[cold]
    fn revoke_all(&mut self, item: ItemId, reason: Verdict) {
        let Some(ItemEntry { actor, kind, grants, sets, .. }) = self.ledger.close(item) else {
            return;
        };
        let rules = self.catalog.rules(kind).map_or(&[][..], |rules| &rules.grants);
        for (grant, held) in rules.iter().zip(grants) {
            if let Some(held) = held {
                trace_revoke(self.catalog, item, actor, grant.granted, reason);
                held.revoke(self.change, actor);
            }
        }
        sets.into_iter().for_each(|set| self.count_piece(actor, set, kind, -1));
    }

    /// Counts an item towards just those sets whose filters it passes.
    #[cold]
    fn count_pieces(&mut self, id: ItemId) {
        let Ok(Candidate { item, placement, rules, actor }) = self.candidate(id) else { return };
        for &set in &rules.sets {
            let passes = self.catalog.set(set).filter.passes(item, &placement);
            let entry = self.ledger.items.find(id);
            if passes != entry.is_some_and(|entry| self.ledger.items[entry].sets.contains(&set)) {
                let entry =
                    entry.unwrap_or_else(|| self.ledger.open(item, actor, rules.grants.len()));
                let sets = &mut self.ledger.items[entry].sets;
                sets.retain(|&other| other != set);
                sets.extend(passes.then_some(set));
                self.count_piece(actor, set, item.kind(), if passes { 1 } else { -1 });
            }
        }
    }

    /// Makes a grant that is missing, or brings it to its present terms.
    #[inline(never)]
    fn grant(&mut self, Due { entry, index }: Due) {
        let entry = &mut self.ledger.items[entry];
        let (id, actor) = (entry.id(), entry.actor);
        let Some(item) = self.inventory.item(id) else { return };
        let Some(rules) = self.catalog.rules(entry.kind) else { return };
        let (grant, slot) = (&rules.grants[index as usize], &mut entry.grants[index as usize]);
        let level = grant.level(item);
        let source_object = self.catalog.source_object(item);
        let terms = Grant::new(&source_object, index).level(level).counters(item.counters());
        if let Some(held) = *slot {
            held.update(self.change, terms);
        } else {
            if is_tracing() {
                trace_grant(self.catalog, id, actor, grant.granted, level);
            }
            *slot = Held::grant(self.change, actor, grant.granted, terms);
        }
    }
}

/// Asked first, this keeps the making of a record out of the way of a game that wants none.
#[inline(always)]
fn is_tracing() -> bool {
    Level::DEBUG <= LevelFilter::current()
}

#[cold]
fn trace_grant(catalog: &GearCatalog, item: ItemId, actor: ActorId, what: Granted, level: f64) {
    let (item, what) = (item.get(), || catalog.granted_name(what));
    tracing::debug!(item, %actor, what = what(), level, reason = "it passes its filters", "grant");
}

#[cold]
fn trace_revoke(catalog: &GearCatalog, item: ItemId, actor: ActorId, what: Granted, why: Verdict) {
    let (item, what) = (item.get(), || catalog.granted_name(what));
    tracing::debug!(item, %actor, what = what(), reason = %why, "revoke");
}
