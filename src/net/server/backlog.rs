//! What a client has yet to be told, and which of that has to be told together.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;

use ability_system::__private::SentHappening;
use definition_kit::__private::Log;
use rustc_hash::{FxHashMap, FxHashSet};

use super::published::{Departure, MEMORY, Stamp};
use crate::net::message;
use crate::net::update::Parting;
use crate::{ActorId, ItemId};

/// Past this many, all that waits is taken for tied.
const MOST_TIES: usize = 16_384;

/// A happening, with the client's own request that has caused it.
type Caused = (Option<u32>, SentHappening);

/// How much of an actor is to be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    Changes,
    /// The changes to its belongings, and all the rest.
    State,
    All,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Wait {
    /// The first update whose changes the client lacks.
    pub(super) since: Stamp,
    pub(super) extent: Extent,
}

/// Something that cannot be sent without the actors that are tied to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Knot {
    /// They have had a transaction together, or one's items grant to the other.
    Actor(ActorId),
    /// The client still has the pile with them.
    Item(ItemId),
    /// The piles of a trade, which may be any.
    AnyItem,
}

#[derive(Debug, Default)]
pub(super) struct Backlog {
    /// The actors that the client has been sent.
    known: FxHashSet<ActorId>,
    gone: Vec<(ActorId, Parting)>,
    waits: FxHashMap<ActorId, Wait>,
    /// Those that wait, longest first.
    queue: BTreeSet<(Stamp, ActorId)>,
    /// Each with the update in which it was last made.
    ties: BTreeMap<(Knot, ActorId), Stamp>,
    is_all_tied: bool,
    happenings: VecDeque<(Stamp, Option<u32>, SentHappening)>,
}

impl Backlog {
    pub(super) fn is_empty(&self) -> bool {
        self.waits.is_empty() && self.gone.is_empty() && self.happenings.is_empty()
    }

    pub(super) fn actors_waiting(&self) -> usize {
        self.waits.len()
    }

    /// Whether the client has an actor, or is to get it.
    pub(super) fn has(&self, actor: ActorId) -> bool {
        self.known.contains(&actor) || self.waits.contains_key(&actor)
    }

    pub(super) fn add(&mut self, actor: ActorId, extent: Extent, now: Stamp) {
        let extent = if self.known.contains(&actor) { extent } else { Extent::All };
        let wait = self.waits.entry(actor).or_insert_with(|| {
            self.queue.insert((now, actor));
            Wait { since: now, extent }
        });
        wait.extent = wait.extent.max(extent);
    }

    /// The client no longer sees an actor.
    pub(super) fn remove(&mut self, actor: ActorId, why: Parting) {
        self.unqueue(actor);
        self.gone.extend(self.known.take(&actor).map(|actor| (actor, why)));
    }

    fn unqueue(&mut self, actor: ActorId) -> Option<Wait> {
        self.waits.remove(&actor).inspect(|wait| _ = self.queue.remove(&(wait.since, actor)))
    }

    /// Notes that two actors must be sent together.
    pub(super) fn tie(&mut self, a: ActorId, b: ActorId, now: Stamp) {
        if self.waits.contains_key(&a) || self.waits.contains_key(&b) {
            self.add_tie(Knot::Actor(a), b, now);
            self.add_tie(Knot::Actor(b), a, now);
        }
    }

    /// Notes that a pile has left an actor. Wherever it turns up, it must not be there twice.
    pub(super) fn tie_item(&mut self, Departure { item, from, came }: Departure, now: Stamp) {
        if self.known.contains(&from) && self.waits.get(&from).is_some_and(|it| came < it.since) {
            self.add_tie(Knot::Item(item), from, now);
        }
    }

    fn add_tie(&mut self, knot: Knot, actor: ActorId, now: Stamp) {
        if self.ties.len() == MOST_TIES {
            let oldest_unsent = self.queue.first().map_or(now, |first| first.0);
            self.ties.retain(|_, made| *made >= oldest_unsent);
            if self.ties.len() > MOST_TIES / 2 {
                self.tie_all();
            }
        }
        if !self.is_all_tied {
            self.ties.insert((knot, actor), now);
        }
    }

    pub(super) fn tie_all(&mut self) {
        (self.ties, self.is_all_tied) = (BTreeMap::new(), true);
    }

    pub(super) fn is_all_tied(&self) -> bool {
        self.is_all_tied
    }

    /// Takes the actors that are tied to something.
    pub(super) fn untie(&mut self, knot: Knot, tied: &mut Vec<ActorId>) {
        let first = if knot == Knot::AnyItem { Knot::Item(ItemId::new(0)) } else { knot };
        let range = (first, ActorId::from(0))..=(knot, ActorId::from(u64::MAX));
        tied.extend(self.ties.extract_if(range, |_, _| true).map(|((_, actor), _)| actor));
    }

    /// Takes the actors that are tied to those that are gone.
    pub(super) fn untie_gone(&mut self, tied: &mut Vec<ActorId>) {
        for at in 0..self.gone.len() {
            self.untie(Knot::Actor(self.gone[at].0), tied);
        }
    }

    pub(super) fn add_happening(
        &mut self,
        cause: Option<u32>,
        happening: SentHappening,
        now: Stamp,
    ) {
        while self.happenings.len() >= Log::<()>::KEPT
            || self.happenings.front().is_some_and(|oldest| oldest.0 + MEMORY <= now)
        {
            self.happenings.pop_front();
        }
        self.add(happening.actor(), Extent::Changes, now);
        self.happenings.push_back((now, cause, happening));
    }

    pub(super) fn longest_waiting(&self) -> Option<ActorId> {
        self.queue.first().map(|first| first.1)
    }

    /// Takes an actor that waits, to send it.
    pub(super) fn take(&mut self, actor: ActorId, now: Stamp) -> Option<Wait> {
        let wait = self.unqueue(actor)?;
        self.known.insert(actor);
        // What was removed so long ago is forgotten.
        Some(if wait.since + MEMORY <= now { Wait { extent: Extent::All, ..wait } } else { wait })
    }

    /// Ends an update. It gives the actors that are gone, and all that has happened to those and to
    /// the ones that `go_first`. What has happened to others follows their state, oldest first, as
    /// far as there is `room`.
    pub(super) fn finish(
        &mut self,
        now: Stamp,
        mut room: usize,
        go_first: impl Fn(ActorId) -> bool,
    ) -> (Vec<(ActorId, Parting)>, Vec<Caused>) {
        if self.waits.is_empty() {
            (self.ties, self.is_all_tied) = Default::default();
        }
        self.gone.sort_unstable();
        let mut due = Vec::new();
        for (stamp, cause, happening) in mem::take(&mut self.happenings) {
            let actor = happening.actor();
            let is_gone = self.gone.binary_search_by_key(&actor, |it| it.0).is_ok();
            let is_urgent = is_gone || go_first(actor);
            if self.waits.get(&actor).is_some_and(|it| it.since <= stamp) || room == 0 && !is_urgent
            {
                self.happenings.push_back((stamp, cause, happening));
            } else if stamp + MEMORY > now && (is_gone || self.known.contains(&actor)) {
                if !is_urgent {
                    room = room.saturating_sub(message::size(&happening));
                }
                due.push((cause, happening));
            }
        }
        (mem::take(&mut self.gone), due)
    }
}
