//! The heart of the bridge: work out what items should grant, and make it so.
//!
//! Nothing here knows what happened to an item, only that something may have. So doing it twice,
//! late, or for more items than need it, gives the same result.

use ability_system::__private::{Change, Grant as Terms};
use ability_system::{AbilitySystem, ActorId, ActorView};
use gameplay_tags::__private::search;
use inventory_core::{ContainerId, Inventory, ItemId, ItemKind, ItemView, OwnerId, Placement};
use smallvec::SmallVec;
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::catalog::Grant;
use crate::ledger::{Held, ItemEntry, Ledger};
use crate::requirement::Switches;
use crate::sheet::{Numbers, Sheet};
use crate::{GearCatalog, Links, Verdict};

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

/// A grant that passes its filters, and is to be made or brought to its present terms.
#[derive(Clone, Copy)]
struct Due<'a> {
    item: ItemView<'a>,
    actor: ActorId,
    grant: &'a Grant,
}

pub(crate) struct Reconciler<'a, 'c> {
    pub(crate) catalog: &'a GearCatalog,
    pub(crate) inventory: &'a Inventory,
    pub(crate) links: &'a Links,
    pub(crate) ledger: &'a mut Ledger,
    pub(crate) change: &'a mut Change<'c>,
    pub(crate) switches: Switches<'a>,
}

impl<'a> Reconciler<'a, '_> {
    /// Reconciles `items`, which must be sorted, and the weights of `containers`.
    ///
    /// All revoking comes before any granting, and in both, item sets come last.
    #[inline(always)]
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
        for of_item in due.chunk_by(|a, b| a.item.id() == b.item.id()) {
            self.grant(of_item);
        }
        if !self.ledger.touched_sets.is_empty() {
            self.grant_bonuses();
        }
        if !containers.is_empty() && self.catalog.has_weight_attributes() {
            self.weights(containers);
        }
    }

    /// An item that is in a position to give something, with where it lies and to whom it gives.
    #[inline(always)]
    fn candidate(&self, item: ItemId) -> Result<(ItemView<'a>, Placement<'a>, ActorId), Verdict> {
        let item = self.inventory.item(item).ok_or(Verdict::Gone)?;
        if self.catalog.rules(item.kind()).is_none() && item.affixes().is_empty() {
            return Err(Verdict::Gone);
        }
        let (owner, placement) = (item.owner(), item.placement());
        let actor = recipient(self.change.system(), self.links, owner)?.id();
        if self.switches.keep_off(item).is_some() {
            return Err(Verdict::SwitchedOff);
        }
        Ok((item, placement.ok_or(Verdict::Inert)?, actor))
    }

    /// Takes back what an item should no longer give, and notes what is due.
    #[inline(never)]
    fn judge(&mut self, id: ItemId, due: &mut SmallVec<[Due<'a>; 16]>) {
        let (item, placement, actor) = match self.candidate(id) {
            Ok(candidate) => candidate,
            Err(reason) => return self.revoke_all(id, reason),
        };
        let (sheet, first) = (self.catalog.sheet(item), due.len());
        for grant in &sheet.rules.grants {
            if grant.filter.check(&sheet, None, &placement).is_ok() {
                due.push(Due { item, actor, grant });
            }
        }
        if !item.affixes().is_empty() {
            add_affix_grants((item, actor), &sheet, &placement, due);
            due[first..].sort_unstable_by_key(|due| due.grant.index);
        }

        match self.ledger.items.get_mut(&id) {
            Some(entry) if (entry.actor, entry.kind) != (actor, item.kind()) => {
                self.revoke_all(id, Verdict::Gone);
            }
            Some(ItemEntry { grants, .. }) if !grants.is_empty() => {
                let (due, mut kept) = (&due[first..], 0);
                let made = &mut grants[..];
                for at in 0..made.len() {
                    let (index, held) = made[at];
                    if search(due, index, |it| it.grant.index).is_ok() {
                        made[kept] = (index, held);
                        kept += 1;
                    } else {
                        let why = |it: &Grant| it.filter.check(&sheet, it.affix, &placement).err();
                        trace_revoke(
                            self.catalog,
                            self.switches,
                            (id, item.kind(), index),
                            actor,
                            why,
                        );
                        held.revoke(self.change, actor);
                    }
                }
                grants.truncate(kept);
            }
            _ => {}
        }
        if !sheet.rules.sets.is_empty() {
            self.count_pieces(item, &sheet, &placement, actor);
        }
    }

    /// Takes back all that an item gives.
    #[cold]
    fn revoke_all(&mut self, item: ItemId, reason: Verdict) {
        let Some(ItemEntry { actor, kind, grants, sets, .. }) = self.ledger.close(item) else {
            return;
        };
        for (index, held) in grants {
            trace_revoke(self.catalog, self.switches, (item, kind, index), actor, |_| Some(reason));
            held.revoke(self.change, actor);
        }
        sets.into_iter().for_each(|set| self.count_piece(actor, set, kind, -1));
    }

    /// Counts an item towards just those sets whose filters it passes.
    #[inline(never)]
    fn count_pieces(
        &mut self,
        item: ItemView<'_>,
        sheet: &Sheet<'_>,
        placement: &Placement<'_>,
        actor: ActorId,
    ) {
        for &set in &sheet.rules.sets {
            let passes = self.catalog.set(set).filter.check(sheet, None, placement).is_ok();
            if passes != self.ledger.items.get(&item.id()).is_some_and(|it| it.sets.contains(&set))
            {
                let sets = &mut self.ledger.open(item, actor).sets;
                sets.retain(|&other| other != set);
                sets.extend(passes.then_some(set));
                self.count_piece(actor, set, item.kind(), if passes { 1 } else { -1 });
            }
        }
    }

    /// Makes those of one item's grants that are missing, and brings the rest to their terms.
    #[inline(never)]
    fn grant(&mut self, due: &[Due<'_>]) {
        let Due { item, actor, .. } = due[0];
        let (sheet, source_object) = (self.catalog.sheet(item), self.catalog.source_object(item));
        let (made, mut further) = (&mut self.ledger.open(item, actor).grants, Numbers::new());
        let mut at = 0;
        for &Due { grant, .. } in due {
            further.clear();
            let (level, counters) = (grant.level(&sheet), sheet.values_for(grant, &mut further));
            let terms = Terms::new(&source_object, grant.index).level(level);
            let terms = terms.counters(counters).values(&further);
            if let Some((_, held)) = made.get(at).filter(|made| made.0 == grant.index) {
                held.update(self.change, terms);
            } else {
                if self.switches.are_traced() {
                    std::hint::cold_path();
                    let (item, what) = (item.id().get(), self.catalog.granted_name(grant.granted));
                    tracing::debug!(item, %actor, what, level, reason = "it passes its filters", "grant");
                }
                let Some(held) = Held::grant(self.change, actor, grant.granted, terms) else {
                    continue;
                };
                if at == made.len() {
                    made.push((grant.index, held))
                } else {
                    made.insert(at, (grant.index, held))
                }
            }
            at += 1;
        }
    }
}

#[inline(never)]
fn add_affix_grants<'a>(
    (item, actor): (ItemView<'a>, ActorId),
    sheet: &Sheet<'a>,
    placement: &Placement<'_>,
    due: &mut SmallVec<[Due<'a>; 16]>,
) {
    let is_due = |grant: &&Grant| grant.filter.check(sheet, grant.affix, placement).is_ok();
    due.extend(sheet.affix_grants().filter(is_due).map(|grant| Due { item, actor, grant }));
}

/// `why` has no answer if the grant's affix is gone.
#[inline]
fn trace_revoke(
    catalog: &GearCatalog,
    switches: Switches<'_>,
    (item, kind, index): (ItemId, ItemKind, u32),
    actor: ActorId,
    why: impl FnOnce(&Grant) -> Option<Verdict>,
) {
    if switches.are_traced()
        && let Some(grant) = catalog.grant(kind, index)
    {
        std::hint::cold_path();
        let (item, what) = (item.get(), catalog.granted_name(grant.granted));
        tracing::debug!(item, %actor, what, reason = %why(grant).unwrap_or(Verdict::Gone), "revoke");
    }
}
