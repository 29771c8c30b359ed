//! Actors: their state, where it is kept, and the views through which a game reaches it.

mod excerpt;
mod heritage;
mod lifecycle;
mod looks;
mod read;
mod store;
mod tags;
mod watch;
mod write;

use std::sync::Arc;

use gameplay_tags::TagCounts;
pub(crate) use heritage::{Gifts, Heritage, give_lacking, give_missing_bases, set_archetype};
pub(crate) use lifecycle::{
    add_ability_system, begin_despawn, complete_despawn, populate, set_in_play,
};
pub use looks::{Cooldown, CueInForce, EffectKind};
pub use read::ActorView;
pub(crate) use store::Actors;
pub(crate) use tags::{
    LooseTag, count_tags, replace_loose_tags, report_tags, set_loose_tag, show_to_all,
};
use thin_vec::ThinVec;
pub use watch::WatchActors;
pub use write::ActorMut;

use crate::ability::Abilities;
use crate::attribute::Attributes;
use crate::effect::{Anchor, Effects, Instance, LastValues};
use crate::role::Role;
use crate::save::Inert;
use crate::vitals::Life;
use crate::{ActorId, ReplicationMode};

#[derive(Clone, Debug)]
// What a timer reads lies together, in few lines of the cache.
#[repr(C)]
pub(crate) struct Actor {
    pub(crate) attributes: Attributes,
    pub(crate) id: ActorId,
    /// It grows whenever the actor is borrowed to be changed. A period that changes nothing, such
    /// as regeneration at a full pool, leaves it as it is.
    pub(crate) version: u64,
    pub(crate) role: Role,
    /// Its next change is to be [noted](watch).
    pub(crate) is_watched: bool,
    /// Without one the actor has no attributes, effects or abilities, but can still be a source.
    pub(crate) has_ability_system: bool,
    pub(crate) in_play: bool,
    /// The host keeps judging conditions over it.
    pub(crate) has_host_conditions: bool,
    pub(crate) life: Life,
    pub(crate) replication: ReplicationMode,
    pub(crate) effects: Effects,
    /// All its tags: loose ones, and those of effects and running abilities.
    pub(crate) tags: TagCounts,
    /// An actor from a save of format 1 has none.
    pub(crate) heritage: Option<Arc<Heritage>>,
    pub(crate) abilities: Abilities,
    pub(crate) loose_tags: ThinVec<LooseTag>,
    /// What it has that today's content does not define. Most actors have none.
    pub(crate) inert: Option<Box<Inert>>,
    /// The target of each effect on another actor that reads this one as its source. Sorted.
    pub(crate) dependents: ThinVec<ActorId>,
    /// The effects, on any actor, that may count the events of this one. Oldest first.
    pub(crate) listeners: ThinVec<Instance>,
    /// The effects, on any actor, that end with this one or with one of its runs or specs. Sorted.
    pub(crate) tied: ThinVec<(Anchor, Instance)>,
    /// While it is being despawned: what others read in its place.
    pub(crate) last_values: Option<Arc<LastValues>>,
    /// From when and as what it was spawned. It tells the actor from one with the same id in
    /// another system, unless that is its twin.
    pub(crate) spawn_stamp: u64,

    /// During a step: each change of a tag's count.
    pub(crate) recounts: Vec<tags::Recount>,
    /// During a step: it is on the list of actors whose suppression must be judged.
    pub(crate) is_unjudged: bool,
}

impl Actor {
    pub(crate) fn new(id: ActorId) -> Self {
        Self {
            id,
            spawn_stamp: 0,
            heritage: None,
            inert: None,
            has_ability_system: false,
            in_play: true,
            has_host_conditions: false,
            life: Life::default(),
            replication: ReplicationMode::default(),
            attributes: Attributes::default(),
            effects: Effects::default(),
            abilities: Abilities::default(),
            tags: TagCounts::new(),
            loose_tags: ThinVec::new(),
            dependents: ThinVec::new(),
            listeners: ThinVec::new(),
            tied: ThinVec::new(),
            last_values: None,
            role: Role::Authority,
            version: 0,
            is_watched: false,
            recounts: Vec::new(),
            is_unjudged: false,
        }
    }

    /// The actors that a change of this one may reach or read. Some may come twice, or be gone.
    pub(crate) fn ties(&self) -> impl Iterator<Item = ActorId> {
        let sources = self.effects.iter().filter_map(|active| active.spec.context.source);
        let listed = self.listeners.iter().chain(self.tied.iter().map(|tied| &tied.1));
        let reached = self.dependents.iter().copied().chain(listed.map(|instance| instance.1));
        reached.chain(sources).filter(|&other| other != self.id)
    }

    #[inline]
    pub(crate) fn takes_grants(&self) -> bool {
        self.in_play && self.has_ability_system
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
