//! Actors: their state, where it is kept, and the views through which a game reaches it.

mod lifecycle;
mod read;
mod store;
mod tags;
mod write;

use std::sync::Arc;

use gameplay_tags::{Tag, TagCounts};
pub(crate) use lifecycle::{
    add_ability_system, begin_despawn, complete_despawn, populate, set_in_play,
};
pub use read::ActorView;
pub(crate) use store::Actors;
pub(crate) use tags::{LooseTag, count_tags, report_tags, set_loose_tag};
use thin_vec::ThinVec;
pub use write::ActorMut;

use crate::ability::Abilities;
use crate::attribute::Attributes;
use crate::effect::{Effects, LastValues};
use crate::role::Role;
use crate::{ActorId, ReplicationMode};

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub(crate) id: ActorId,
    /// It grows whenever the actor is borrowed to be changed.
    pub(crate) version: u64,
    pub(crate) role: Role,
    /// Without one the actor has no attributes, effects or abilities, but can still be a source.
    pub(crate) has_ability_system: bool,
    pub(crate) in_play: bool,
    pub(crate) replication: ReplicationMode,
    pub(crate) attributes: Attributes,
    pub(crate) effects: Effects,
    pub(crate) abilities: Abilities,
    /// All its tags: loose ones, and those of effects and running abilities.
    pub(crate) tags: TagCounts,
    pub(crate) loose_tags: ThinVec<LooseTag>,
    /// The target of each effect on another actor that reads this one as its source. Sorted.
    pub(crate) dependents: ThinVec<ActorId>,
    /// While it is being despawned: what others read in its place.
    pub(crate) last_values: Option<Arc<LastValues>>,
    /// From when and as what it was spawned. It tells the actor from one with the same id in
    /// another system, unless that is its twin.
    pub(crate) spawn_stamp: u64,

    /// During a step: the counts that its tags had before the step changed them.
    pub(crate) tags_before: Vec<(Tag, u64)>,
    /// During a step: it is on the list of actors whose suppression must be judged.
    pub(crate) is_unjudged: bool,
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
            last_values: None,
            role: Role::Authority,
            version: 0,
            tags_before: Vec::new(),
            is_unjudged: false,
        }
    }

    /// Puts it on the list of actors whose suppression must be judged.
    #[inline]
    pub(crate) fn judge_again(&mut self, unjudged: &mut Vec<ActorId>) {
        if !self.effects.watched.is_empty() && !self.is_unjudged {
            self.is_unjudged = true;
            unjudged.push(self.id);
        }
    }
}
