//! Actors: their state, where it is kept, and the views through which a game reaches it.

mod arena;
mod lifecycle;
mod read;
mod tags;
mod write;

use std::sync::Arc;

pub(crate) use arena::Actors;
use gameplay_tags::{Tag, TagCounts};
pub use read::ActorView;
pub(crate) use tags::LooseTag;
use thin_vec::ThinVec;
pub use write::ActorMut;

use crate::ability::Abilities;
use crate::attribute::Attributes;
use crate::effect::{Effects, Remains};
use crate::save::Mirror;
use crate::{ActorId, ReplicationMode};

/// In a large game an actor is seldom in the cache. So all that a period or a read touches is in
/// one cache line, from the end of `attributes` on, and what an application needs follows it.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Actor {
    pub(crate) loose_tags: ThinVec<LooseTag>,
    /// The target of each effect elsewhere that would miss this actor as its source. Sorted.
    pub(crate) dependents: ThinVec<ActorId>,
    pub(crate) attributes: Attributes,
    pub(crate) id: ActorId,
    /// Moves on whenever it is borrowed to be changed.
    pub(crate) version: u64,
    pub(crate) effects: Effects,
    /// On a replica.
    pub(crate) mirror: Option<Box<Mirror>>,
    /// Without it the rest stays empty, but the actor can still be an effect's source.
    pub(crate) has_ability_system: bool,
    pub(crate) in_play: bool,
    pub(crate) is_unstable: bool,
    pub(crate) replication: ReplicationMode,
    /// All its tags: loose ones, and those of effects and running abilities.
    pub(crate) tags: TagCounts,

    /// The counts that tags had before this step changed them.
    pub(crate) tags_before: Vec<(Tag, u64)>,
    pub(crate) abilities: Abilities,
    /// While it is being despawned: what others read in its place.
    pub(crate) remains: Option<Arc<Remains>>,
    /// From when and as what it was spawned. It tells the actor from one with the same id in another
    /// system, unless that is its twin.
    pub(crate) spawn_stamp: u64,
}

impl Actor {
    pub(crate) fn new(id: ActorId) -> Self {
        Self {
            id,
            spawn_stamp: 0,
            has_ability_system: false,
            in_play: true,
            replication: ReplicationMode::default(),
            attributes: Attributes::default(),
            effects: Effects::default(),
            abilities: Abilities::default(),
            tags: TagCounts::new(),
            loose_tags: ThinVec::new(),
            dependents: ThinVec::new(),
            remains: None,
            mirror: None,
            version: 0,
            tags_before: Vec::new(),
            is_unstable: false,
        }
    }

    /// Puts it on the list of actors whose suppression must be looked at.
    #[inline]
    pub(crate) fn unsettle(&mut self, unstable: &mut Vec<ActorId>) {
        if !self.effects.watched.is_empty() && !self.is_unstable {
            self.is_unstable = true;
            unstable.push(self.id);
        }
    }
}

/// Makes room for one more entry. An actor has many short lists, and there are many actors, so
/// they grow by an eighth where a vector would double.
#[inline]
pub(crate) fn grow_tightly<T>(list: &mut Vec<T>) {
    if list.len() == list.capacity() {
        list.reserve_exact(1 + list.len() / 8);
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use std::mem::offset_of;

    use super::*;
    use crate::effect::Active;

    #[test]
    fn what_a_period_touches_is_one_cache_line_of_the_actor_and_one_of_the_effect() {
        let cells = offset_of!(Actor, id) - size_of::<(Box<[u8]>, usize)>();
        let seats_end = offset_of!(Actor, effects) + size_of::<Vec<u8>>();
        assert_eq!(cells / 64, (seats_end - 1) / 64);
        assert!(offset_of!(Active, spec.context.source) < 64);
        assert_eq!((size_of::<Actor>(), size_of::<Active>()), (320, 192));
    }
}
