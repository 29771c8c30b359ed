//! Putting modifiers on an attribute, and taking them off.

use std::hint::cold_path;
use std::mem;

use super::cell::{Cell, FEW, Waiting};
use super::outdate::warn_early_readers;
use super::{Entry, Origin};
use crate::step::Step;
use crate::{ActorId, AttributeId};

/// Each edit of a list moves the entries after it. So the edits of a list that is longer than this
/// wait for each other, or a bulk change would be quadratic.
const MANY: usize = 64;

type Place = (ActorId, AttributeId);

/// The edits that wait.
pub(super) type Edits = Vec<(ActorId, AttributeId, Edit)>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    Insert(Entry),
    Remove(Origin),
}

impl Edit {
    fn origin(&self) -> Origin {
        match *self {
            Self::Insert(Entry { origin, .. }) | Self::Remove(origin) => origin,
        }
    }
}

/// Adds the modifier that `make` gives, on an actor that this step has changed already.
#[inline(always)]
pub(crate) fn add_entry(
    step: &mut Step<'_>,
    actor: ActorId,
    id: AttributeId,
    make: impl FnOnce() -> Entry,
) {
    edit_entries(
        step,
        (actor, id),
        #[inline(always)]
        |cell, waiting| {
            if cell.entries.is_empty() && cell.entries.capacity() > 0 {
                cell.entries.push(make());
            } else {
                cell.insert(&make(), (actor, id), waiting);
            }
        },
    );
}

/// Takes a modifier off, likewise.
#[inline(always)]
pub(crate) fn remove_entry(step: &mut Step<'_>, actor: ActorId, id: AttributeId, origin: Origin) {
    edit_entries(
        step,
        (actor, id),
        #[inline(always)]
        |cell, waiting| match cell.entries[..] {
            [ref only] if only.origin == origin => _ = cell.entries.pop(),
            _ => cell.remove(origin, (actor, id), waiting),
        },
    );
}

/// An independent value has no turn to wait for, and is folded at once. Its event then comes in the
/// order of these calls, so that order must follow from the state.
#[inline(always)]
fn edit_entries(step: &mut Step<'_>, (actor, id): Place, edit: impl FnOnce(&mut Cell, &mut Edits)) {
    let cell = step.system.actors.again(actor).attributes.cells.entry(id, step.catalog);
    let pending = &mut step.system.scratch.values;
    edit(cell, &mut pending.edits);
    if cell.is_independent {
        cell.refold(actor, id, &mut pending.changes);
    } else {
        let def = &step.catalog.attributes()[id];
        let is_new = cell.outdate(actor, def, pending);
        warn_early_readers(step, (actor, id), def, is_new);
    }
}

/// Has even an independent value wait for its turn, before an edit whose order does not follow from
/// the state.
pub(crate) fn wait_for_turn(step: &mut Step<'_>, actor: ActorId, id: AttributeId) {
    step.system.actors[actor].attributes.cells.entry(id, step.catalog).is_independent = false;
}

/// Makes the edits that have waited.
#[cold]
pub(super) fn make_edits(step: &mut Step<'_>) {
    let mut edits = mem::take(&mut step.system.scratch.values.edits);
    edits.sort_by_key(|(actor, id, edit)| (*actor, *id, edit.origin()));
    for of_cell in edits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (actor, id, _) = of_cell[0];
        if let Some(actor) = step.system.actors.get_mut(actor) {
            actor.attributes.cells.entry(id, step.catalog).edit_all(of_cell);
        }
    }
}

impl Cell {
    #[inline(always)]
    fn must_wait(&self) -> bool {
        self.entries.len() > MANY && self.waiting.contains(Waiting::CURRENT)
    }

    #[inline(never)]
    fn insert(&mut self, new: &Entry, (actor, id): Place, waiting: &mut Edits) {
        if self.must_wait() {
            cold_path();
            return waiting.push((actor, id, Edit::Insert(*new)));
        }
        // There are many short lists, so they grow by a quarter where a vector would double.
        if self.entries.len() == self.entries.capacity() {
            self.entries.reserve_exact(1 + self.entries.len() / 4);
        }
        let at = if self.entries.len() > MANY {
            self.place_among_many(new)
        } else {
            self.entries.iter().take_while(|entry| entry.comes_before(new)).count()
        };
        self.entries.insert(at, *new);
        self.is_independent &= self.entries.len() <= FEW;
    }

    #[cold]
    fn place_among_many(&self, new: &Entry) -> usize {
        self.entries.partition_point(|entry| entry.comes_before(new))
    }

    #[inline(never)]
    fn remove(&mut self, origin: Origin, (actor, id): Place, waiting: &mut Edits) {
        if self.must_wait() {
            waiting.push((actor, id, Edit::Remove(origin)));
        } else if let Some(at) = self.entries.iter().position(|entry| entry.origin == origin) {
            self.entries.remove(at);
        }
    }

    /// The edits are sorted by origin. Of those with one origin, the last counts.
    fn edit_all(&mut self, edits: &[(ActorId, AttributeId, Edit)]) {
        let is_edited = |origin| edits.binary_search_by_key(&origin, |it| it.2.origin()).is_ok();
        self.entries.retain(|entry| !is_edited(entry.origin));
        for of_origin in edits.chunk_by(|a, b| a.2.origin() == b.2.origin()) {
            if let [.., (_, _, Edit::Insert(entry))] = *of_origin {
                self.entries.push(entry);
            }
        }
        self.entries.sort_by(Entry::order);
    }
}
