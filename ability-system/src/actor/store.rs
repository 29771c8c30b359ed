//! Where actors are kept.
//!
//! This is not a slot map from a library because ids are visible: which one comes next must follow
//! from state that a save can hold.

use std::ops::{Index, IndexMut};

use super::Actor;
use super::excerpt::Excerpt;
use super::watch::Changed;
use crate::ActorId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Actors {
    slots: Vec<Option<Box<Actor>>>,
    /// A fork keeps its actors here and has no slots, whose number would follow the highest id.
    excerpt: Option<Box<Excerpt>>,
    /// The ids that the empty slots give next, from the back.
    pub(crate) free: Vec<ActorId>,
    /// Keeps new ids clear of those that were given out before a load turned the system back.
    pub(crate) least_generation: u32,
    pub(super) changed: Changed,
}

impl Actors {
    pub(crate) fn insert(&mut self) -> ActorId {
        let id = self.free.pop().unwrap_or(ActorId::new(self.end(), 0));
        let id =
            ActorId::new(id.index(), id.generation().max(self.least_generation.min(u32::MAX - 1)));
        self.put(Actor::new(id));
        id
    }

    /// Above every index that is in use.
    fn end(&self) -> u32 {
        self.excerpt.as_ref().map_or(self.slots.len() as u32, |excerpt| excerpt.end)
    }

    /// By index: the generation after the last that has been given.
    fn next_generations(&self) -> Vec<u32> {
        let live =
            self.slots.iter().map(|slot| slot.as_ref().map_or(0, |it| it.id.generation() + 1));
        let mut next: Vec<u32> = live.collect();
        self.free.iter().for_each(|id| next[id.index() as usize] = id.generation());
        next
    }

    /// Gives no id from now on that `old` has given.
    pub(crate) fn succeed(&mut self, old: &Self) {
        let own = self.next_generations().into_iter().chain(std::iter::repeat(0));
        let ahead = old.next_generations().into_iter().zip(own).filter(|(old, own)| old > own);
        let least = ahead.map(|(old, _)| old).fold(old.least_generation, u32::max);
        self.least_generation = self.least_generation.max(least);
    }

    pub(crate) fn put(&mut self, actor: Actor) {
        if let Some(excerpt) = &mut self.excerpt {
            return excerpt.put(Box::new(actor));
        }
        let index = actor.id.index() as usize;
        self.reserve(index + 1);
        self.changed.note(actor.id);
        self.slots[index] = Some(Box::new(actor));
    }

    pub(crate) fn reserve(&mut self, slots: usize) {
        if self.slots.len() < slots {
            self.slots.resize_with(slots, || None);
        }
    }

    pub(crate) fn remove(&mut self, id: ActorId) {
        self.slots.get_mut(id.index() as usize).into_iter().for_each(|slot| *slot = None);
        self.excerpt.iter_mut().for_each(|excerpt| excerpt.clear(id.index()));
        self.changed.note(id);
        self.free.push(ActorId::new(id.index(), (id.generation() + 1) % u32::MAX));
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: ActorId) -> Option<&Actor> {
        let actor = self.at(id.index()).filter(|actor| actor.id == id);
        if actor.is_none() {
            std::hint::cold_path();
        }
        actor
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.at_mut(id.index()).filter(|actor| actor.id == id)
    }

    #[inline(always)]
    pub(crate) fn at(&self, index: u32) -> Option<&Actor> {
        self.slots.get(index as usize).map_or_else(|| self.copy_at(index), Option::as_deref)
    }

    #[cold]
    fn copy_at(&self, index: u32) -> Option<&Actor> {
        self.excerpt.as_ref()?.at(index)
    }

    #[inline(always)]
    pub(crate) fn at_mut(&mut self, index: u32) -> Option<&mut Actor> {
        let actor = match self.slots.get_mut(index as usize) {
            Some(slot) => slot.as_deref_mut()?,
            None => copy_at_mut(&mut self.excerpt, index)?,
        };
        actor.version += 1;
        if actor.is_watched {
            actor.is_watched = false;
            self.changed.note(actor.id);
        }
        Some(actor)
    }

    /// For a caller that moves the version on itself if it changes what the game can read, or borrows
    /// a watched actor again.
    #[inline(always)]
    pub(crate) fn at_mut_quietly(&mut self, index: u32) -> Option<&mut Actor> {
        match self.slots.get_mut(index as usize) {
            Some(slot) => slot.as_deref_mut(),
            None => copy_at_mut(&mut self.excerpt, index),
        }
    }

    /// Notes that an actor changes.
    #[inline]
    pub(crate) fn touch(&mut self, id: ActorId) {
        self.at_mut(id.index());
    }

    /// For an actor that this step has borrowed to change before, so that the change has been noted.
    #[inline(always)]
    pub(crate) fn again(&mut self, id: ActorId) -> &mut Actor {
        let actor = self.at_mut_quietly(id.index()).expect(OUTLASTS);
        debug_assert!(actor.id == id && !actor.is_watched);
        actor
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Actor> {
        let copies = self.excerpt.iter().flat_map(|excerpt| excerpt.iter());
        self.slots.iter().filter_map(Option::as_deref).chain(copies)
    }

    /// Copies of those of these actors that are there.
    pub(crate) fn excerpt(&self, ids: &[ActorId]) -> Self {
        let mut excerpt = Box::new(Excerpt::ending_at(self.end()));
        ids.iter().filter_map(|&id| self.get(id)).for_each(|it| excerpt.put(Box::new(it.clone())));
        Self { excerpt: Some(excerpt), ..Self::default() }
    }

    /// For an excerpt: the indices that were looked for in vain.
    pub(crate) fn missed(&self) -> Vec<u32> {
        self.excerpt.as_ref().map_or_else(Vec::new, |it| it.missed().iter().copied().collect())
    }
}

#[cold]
fn copy_at_mut(excerpt: &mut Option<Box<Excerpt>>, index: u32) -> Option<&mut Actor> {
    excerpt.as_mut()?.at_mut(index)
}

const OUTLASTS: &str = "an actor outlasts the step that checked it";

/// For an id that was checked in this step: nothing can despawn an actor in the middle of one.
impl Index<ActorId> for Actors {
    type Output = Actor;

    #[inline(always)]
    fn index(&self, id: ActorId) -> &Actor {
        debug_assert!(self.get(id).is_some(), "{OUTLASTS}");
        self.at(id.index()).expect(OUTLASTS)
    }
}

impl IndexMut<ActorId> for Actors {
    #[inline(always)]
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        debug_assert!(self.get(id).is_some(), "{OUTLASTS}");
        self.at_mut(id.index()).expect(OUTLASTS)
    }
}
