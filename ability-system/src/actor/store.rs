//! Where actors are kept.
//!
//! This is not a slot map from a library because ids are visible: which one comes next must follow
//! from state that a save can hold.

use std::ops::{Index, IndexMut};

use super::Actor;
use crate::ActorId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Actors {
    slots: Vec<Option<Box<Actor>>>,
    /// The ids that the empty slots give next, from the back.
    pub(crate) free: Vec<ActorId>,
    /// Keeps new ids clear of those that were given out before a load turned the system back.
    pub(crate) least_generation: u32,
}

impl Actors {
    pub(crate) fn insert(&mut self) -> ActorId {
        let id = self.free.pop().unwrap_or(ActorId::new(self.slots.len() as u32, 0));
        let id =
            ActorId::new(id.index(), id.generation().max(self.least_generation.min(u32::MAX - 1)));
        self.put(Actor::new(id));
        id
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
        let index = actor.id.index() as usize;
        self.reserve(index + 1);
        self.slots[index] = Some(Box::new(actor));
    }

    pub(crate) fn reserve(&mut self, slots: usize) {
        if self.slots.len() < slots {
            self.slots.resize_with(slots, || None);
        }
    }

    pub(crate) fn remove(&mut self, id: ActorId) {
        self.slots[id.index() as usize] = None;
        self.free.push(ActorId::new(id.index(), (id.generation() + 1) % u32::MAX));
    }

    #[inline]
    pub(crate) fn get(&self, id: ActorId) -> Option<&Actor> {
        self.at(id.index()).filter(|actor| actor.id == id)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.at_mut(id.index()).filter(|actor| actor.id == id)
    }

    #[inline]
    pub(crate) fn at(&self, index: u32) -> Option<&Actor> {
        self.slots.get(index as usize)?.as_deref()
    }

    #[inline]
    pub(crate) fn at_mut(&mut self, index: u32) -> Option<&mut Actor> {
        let actor = self.slots.get_mut(index as usize)?.as_deref_mut()?;
        actor.version += 1;
        Some(actor)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Actor> {
        self.slots.iter().filter_map(Option::as_deref)
    }

    pub(crate) fn subset(&self, ids: impl IntoIterator<Item = ActorId>) -> Self {
        let mut subset = Self::default();
        ids.into_iter().filter_map(|id| self.get(id)).for_each(|actor| subset.put(actor.clone()));
        subset
    }
}

const OUTLASTS: &str = "an actor outlasts the step that checked it";

/// For an id that was checked in this step: nothing can despawn an actor in the middle of one.
impl Index<ActorId> for Actors {
    type Output = Actor;

    #[inline]
    fn index(&self, id: ActorId) -> &Actor {
        debug_assert!(self.get(id).is_some(), "{OUTLASTS}");
        self.at(id.index()).expect(OUTLASTS)
    }
}

impl IndexMut<ActorId> for Actors {
    #[inline]
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        debug_assert!(self.get(id).is_some(), "{OUTLASTS}");
        self.at_mut(id.index()).expect(OUTLASTS)
    }
}
