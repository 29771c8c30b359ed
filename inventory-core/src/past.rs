//! What a pile remembers for the sake of saves: where its units came from, which items they were
//! before, and which counters the game has cleared. None of it keeps piles from merging.
//!
//! Units have no ids, so a restore must assume that any unit of a pile may be among those that left
//! it. Time is counted in *moments*: one passes whenever units go from one pile to another.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use definition_kit::ValueName;
use smallvec::SmallVec;

use crate::{ItemId, ItemKind};

/// Past this many inflows, some are joined, so that a merchant's purse does not grow for ever.
const MOST_INFLOWS: usize = 256;

const MOST_RETURNS: usize = 16;

/// Some units may have left a pile with an id from `first` to `last`, at this moment or earlier.
/// The two ids are the same unless inflows have been joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Inflow {
    pub(crate) first: ItemId,
    pub(crate) last: ItemId,
    pub(crate) at: u64,
}

/// A restore has brought a pile back as it was at an earlier moment. So its units are the same as
/// any that left it in between, which another save may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Return {
    pub(crate) at: u64,
    pub(crate) pile: ItemId,
    pub(crate) saved_at: u64,
}

impl Return {
    fn undoes(&self, inflow: &Inflow) -> bool {
        (inflow.first..=inflow.last).contains(&self.pile)
            && self.saved_at < inflow.at
            && inflow.at <= self.at
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Past {
    pub(crate) inflows: SmallVec<[Inflow; 1]>,
    /// Oldest first.
    pub(crate) returns: Vec<Return>,
    /// The cleared counters that its definition does not have. The others need no record, because
    /// a pile lacks one of those only if it was cleared.
    pub(crate) cleared: Vec<ValueName>,
    /// The items that some of its units were, before they were turned into another.
    pub(crate) former_kinds: BTreeSet<ItemKind>,
}

impl Past {
    /// Notes that units have come from a pile with the past `theirs`.
    pub(crate) fn receive(
        &mut self,
        from: ItemId,
        theirs: &Self,
        at: u64,
        is_live: impl Fn(ItemId) -> bool,
    ) {
        self.inflows.extend_from_slice(&theirs.inflows);
        self.inflows.push(Inflow { first: from, last: from, at });
        self.inflows.sort();
        self.inflows.dedup_by(|later, kept| {
            let is_same = (later.first, later.last) == (kept.first, kept.last);
            if is_same {
                kept.at = later.at;
            }
            is_same
        });
        if self.inflows.len() > MOST_INFLOWS {
            self.join_inflows(is_live);
        }
        self.add_returns(&theirs.returns);
        self.former_kinds.extend(&theirs.former_kinds);
    }

    /// Halves the inflows by joining neighbours. That can only make a restore more cautious, so it
    /// spares wide gaps and piles that still exist, where a save's piles are most likely to be.
    #[cold]
    fn join_inflows(&mut self, is_live: impl Fn(ItemId) -> bool) {
        let old = std::mem::take(&mut self.inflows);
        let is_spared = |inflow: &Inflow| inflow.first == inflow.last && is_live(inflow.first);
        let mut seams: Vec<usize> = (1..old.len()).collect();
        seams.sort_by_cached_key(|&at| {
            let gap = old[at].first.get().saturating_sub(old[at - 1].last.get());
            (is_spared(&old[at - 1]) || is_spared(&old[at]), gap)
        });
        let joined: BTreeSet<usize> =
            seams[..old.len() - MOST_INFLOWS / 2].iter().copied().collect();
        for (at, inflow) in old.into_iter().enumerate() {
            match self.inflows.last_mut().filter(|_| joined.contains(&at)) {
                Some(kept) => {
                    (kept.last, kept.at) = (kept.last.max(inflow.last), kept.at.max(inflow.at))
                }
                None => self.inflows.push(inflow),
            }
        }
    }

    pub(crate) fn add_returns(&mut self, returns: &[Return]) {
        self.returns.extend(returns);
        self.returns.sort_unstable();
        self.returns.dedup();
        self.returns.drain(..self.returns.len().saturating_sub(MOST_RETURNS));
    }

    /// The latest moment that it mentions.
    pub(crate) fn latest(&self) -> u64 {
        let inflows = self.inflows.iter().map(|inflow| inflow.at);
        inflows.chain(self.returns.iter().map(|it| it.at)).max().unwrap_or(0)
    }
}

/// Whether two piles with one id can be the same pile. Each is given as its item and its past. If
/// they have never been the same item, the id was given out in two different realms.
pub(crate) fn can_be_one(first: (ItemKind, &Past), second: (ItemKind, &Past)) -> bool {
    let mut kinds = std::iter::once(&first.0).chain(&first.1.former_kinds);
    kinds.any(|kind| *kind == second.0 || second.1.former_kinds.contains(kind))
}

/// Most piles have no past, and so need no memory for one.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedPast(Option<Arc<Past>>);

static NO_PAST: Past = Past {
    inflows: SmallVec::new_const(),
    returns: Vec::new(),
    cleared: Vec::new(),
    former_kinds: BTreeSet::new(),
};

impl SharedPast {
    /// Copies it first, if it is shared.
    pub(crate) fn edit(&mut self) -> &mut Past {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}

impl From<Past> for SharedPast {
    fn from(past: Past) -> Self {
        Self((past != NO_PAST).then(|| Arc::new(past)))
    }
}

impl Deref for SharedPast {
    type Target = Past;

    fn deref(&self) -> &Past {
        self.0.as_deref().unwrap_or(&NO_PAST)
    }
}

/// The piles of one family of items in a save.
#[derive(Debug, Default)]
pub(crate) struct SavedUnits {
    pub(crate) units: u64,
    ids: BTreeSet<ItemId>,
    inflows: Vec<Inflow>,
    returns: Vec<Return>,
}

impl SavedUnits {
    pub(crate) fn add(&mut self, id: ItemId, units: u32, past: &Past) {
        self.units += u64::from(units);
        self.ids.insert(id);
        self.inflows.extend(&past.inflows);
        self.returns.extend(&past.returns);
    }

    /// Whether some of them may have come to a pile with this past since the save.
    pub(crate) fn may_be_in(&self, past: &Past, saved_at: u64) -> bool {
        let has_flowed_in = past.inflows.iter().any(|inflow| {
            inflow.at > saved_at && self.ids.range(inflow.first..=inflow.last).next().is_some()
        });
        let undoes_any =
            |it: &Return, inflows: &[Inflow]| inflows.iter().any(|flow| it.undoes(flow));
        let mut later = past.returns.iter().filter(|it| it.at > saved_at).peekable();
        has_flowed_in
            || later.peek().is_some()
                && (later.any(|it| undoes_any(it, &self.inflows))
                    || self.returns.iter().any(|it| undoes_any(it, &past.inflows)))
    }
}
