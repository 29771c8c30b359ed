//! The heart of the bridge: work out what items should grant, and make it so.
//!
//! Nothing here knows what happened to an item, only that something may have. So doing it twice,
//! late, or for more items than need it, gives the same result.

use ability_system::__private::{Change, Grant};
use ability_system::{AbilitySystem, ActorId, ActorView};
use inventory_core::{ContainerId, Inventory, ItemId, ItemView, OwnerId, Placement};
use smallvec::SmallVec;
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::catalog::ItemRules;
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
#[derive(Clone, Copy)]
struct Due<'a> {
    item: ItemView<'a>,
    rules: &'a ItemRules,
    actor: ActorId,
    index: usize,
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
    ///
    /// All revoking comes before any granting, and in both, item sets come last.
    pub(crate) fn run(&mut self, items: &[ItemId], containers: &[ContainerId]) {
        let _span;
        if Level::DEBUG <= LevelFilter::current() {
            _span = tracing::debug_span!("reconcile", items = items.len()).entered();
        }
        let mut due = SmallVec::new();
        for &item in items {
            self.judge(item, &mut due);
        }
        if !self.ledger.touched_sets.is_empty() {
            self.revoke_bonuses();
        }
        due.iter().for_each(|&due| self.grant(due));
        if !self.ledger.touched_sets.is_empty() {
            self.grant_bonuses();
        }
        if !containers.is_empty() && self.catalog.has_weight_attributes() {
            self.weights(containers);
        }
    }

    #[inline]
    fn candidate(&self, item: ItemId) -> Result<Candidate<'a>, Verdict> {
        let item = self.inventory.item(item).ok_or(Verdict::Gone)?;
        let rules = self.catalog.rules(item.kind()).ok_or(Verdict::Inert)?;
        let actor = recipient(self.change.system(), self.links, item.owner())?.id();
        Ok(Candidate { item, placement: item.placement().ok_or(Verdict::Inert)?, rules, actor })
    }

    /// Takes back what an item should no longer give, and notes what is due.
    fn judge(&mut self, id: ItemId, due: &mut SmallVec<[Due<'a>; 16]>) {
        let candidate = match self.candidate(id) {
            Ok(candidate) => candidate,
            Err(reason) => return self.revoke_all(id, reason),
        };
        let Candidate { item, placement, rules, actor } = candidate;
        let mut entry = self.ledger.items.get_mut(&id);
        if entry.as_ref().is_some_and(|entry| (entry.actor, entry.kind) != (actor, item.kind())) {
            self.revoke_all(id, Verdict::Gone);
            entry = None;
        }
        for (index, grant) in rules.grants.iter().enumerate() {
            if let Err(reason) = grant.filter.check(item, &placement) {
                if let Some(held) = entry.as_mut().and_then(|entry| entry.grants[index].take()) {
                    trace_revoke(self.catalog, id, actor, grant.granted, reason);
                    held.revoke(self.change, actor);
                }
            } else {
                due.push(Due { item, rules, actor, index });
            }
        }
        if !rules.sets.is_empty() {
            self.count_pieces(candidate);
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
    fn count_pieces(&mut self, Candidate { item, placement, rules, actor }: Candidate<'_>) {
        for &set in &rules.sets {
            let passes = self.catalog.set(set).filter.check(item, &placement).is_ok();
            if passes != self.ledger.items.get(&item.id()).is_some_and(|it| it.sets.contains(&set))
            {
                let sets = &mut self.ledger.open(item, actor, rules.grants.len()).sets;
                sets.retain(|&other| other != set);
                sets.extend(passes.then_some(set));
                self.count_piece(actor, set, item.kind(), if passes { 1 } else { -1 });
            }
        }
    }

    /// Makes a grant that is missing, or brings it to its present terms.
    fn grant(&mut self, Due { item, rules, actor, index }: Due<'_>) {
        let grant = &rules.grants[index];
        let (level, source_object) = (grant.level(item), self.catalog.source_object(item));
        let terms = Grant::new(&source_object, index as u32).level(level).counters(item.counters());
        match &mut self.ledger.open(item, actor, rules.grants.len()).grants[index] {
            Some(held) => held.update(self.change, terms),
            missing => {
                let (item, what) = (item.id().get(), || self.catalog.granted_name(grant.granted));
                let reason = "it passes its filters";
                tracing::debug!(item, %actor, what = what(), level, reason, "grant");
                *missing = Held::grant(self.change, actor, grant.granted, terms);
            }
        }
    }
}

#[inline]
fn trace_revoke(catalog: &GearCatalog, item: ItemId, actor: ActorId, what: Granted, why: Verdict) {
    let item = item.get();
    tracing::debug!(item, %actor, what = catalog.granted_name(what), reason = %why, "revoke");
}
