//! Actors in the form that saves and replication carry: by name, and apart from the types that the
//! system works with, so that those are free to change.
//!
//! Only what cannot be derived is saved. Current values, tag counts, suppression and grants are
//! worked out again; of a grant only the age, the period clock and the variables are taken.

mod appearance;
mod describe;
mod filter;
mod load;
mod mirror;
mod part;
mod read;
mod restore;
mod returning;
mod standalone;
mod write;

pub(crate) use appearance::CueEntry;
pub use appearance::{Appearance, ExecutedCue};
use definition_kit::Data;
use definition_kit::saved::{Name, Real};
use filter::Filter;
pub use filter::SaveFilter;
pub(crate) use mirror::Mirror;
pub use mirror::Reflection;
pub use part::{ActorPart, ActorPartKey};
pub use restore::{Missing, Restoration, Tally};
pub(crate) use returning::Returning;
use serde::{Deserialize, Serialize};
pub use standalone::AbilitySave;

use crate::definition::Aspect;
use crate::id::Serial;
use crate::random::Random;
use crate::time::Nanos;
use crate::{ActorId, ReplicationMode, Side, SourceObject};

/// A whole system. Times within it are counted from `elapsed`, in nanoseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedSystem {
    elapsed: Nanos,
    random: Random,
    next_age: Serial,
    /// The ids that actors get next, from the back.
    free_ids: Vec<ActorId>,
    /// No id is given with a lower generation.
    least_generation: u32,
    actors: Vec<ActorRecord>,
}

/// One actor by itself, with the filter that chose what it has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedActor {
    filter: Filter<Name, Name, Name, Name>,
    actor: ActorRecord,
    /// The other actors that its effects come from, with their birthmarks.
    sources: Vec<(ActorId, u64)>,
}

impl SavedActor {
    /// The id that it had.
    pub fn id(&self) -> ActorId {
        self.actor.id
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ActorRecord {
    id: ActorId,
    #[serde(default)]
    birthmark: u64,
    ability_system: bool,
    in_play: bool,
    replication: ReplicationMode,
    /// Those that it has whatever its grants.
    #[serde(default)]
    attribute_sets: Vec<Name>,
    #[serde(default)]
    bases: Vec<(Name, Real)>,
    #[serde(default)]
    tags: Vec<TagRecord>,
    #[serde(default)]
    effects: Vec<EffectRecord>,
    #[serde(default)]
    abilities: Vec<SpecRecord>,
    #[serde(default)]
    running: Vec<RunRecord>,
}

impl ActorRecord {
    /// An actor with nothing in it.
    fn bare(id: ActorId) -> Self {
        Self {
            id,
            birthmark: 0,
            ability_system: false,
            in_play: true,
            replication: ReplicationMode::default(),
            attribute_sets: Vec::new(),
            bases: Vec::new(),
            tags: Vec::new(),
            effects: Vec::new(),
            abilities: Vec::new(),
            running: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TagRecord {
    tag: Name,
    count: u32,
    #[serde(default)]
    replicated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TermsRecord {
    level: Real,
    source: Option<ActorId>,
    #[serde(default)]
    source_object: Option<SourceObject>,
    #[serde(default)]
    values: Vec<(Name, Real)>,
    #[serde(default)]
    missing_values_read_zero: bool,
    #[serde(default)]
    extras: Option<Box<ExtrasRecord>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ExtrasRecord {
    causer: Option<ActorId>,
    location: Option<[Real; 3]>,
    payload: Option<Data>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EffectRecord {
    age: Serial,
    effect: Name,
    #[serde(default)]
    grant: Option<u32>,
    terms: TermsRecord,
    stacks: u32,
    #[serde(default)]
    time: Option<TimeRecord>,
    #[serde(default)]
    next_period: Option<Nanos>,
    #[serde(default)]
    source_tags: Vec<Name>,
    #[serde(default)]
    captured: Option<Box<CapturedRecord>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TimeRecord {
    duration: Nanos,
    left: Nanos,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CapturedRecord {
    snapshots: Vec<(Side, ReadRecord)>,
    target_tags: Vec<Name>,
    /// The values and tags of a source that is gone.
    remains: Option<(Vec<ReadRecord>, Vec<Name>)>,
}

type ReadRecord = (Name, Aspect, Real);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum HolderRecord {
    Learned,
    Once,
    Effect(Serial),
    Grant(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SpecRecord {
    age: Serial,
    ability: Name,
    held_by: HolderRecord,
    terms: TermsRecord,
    /// Only where it is not the ability's own.
    #[serde(default)]
    input: Option<Name>,
    #[serde(default)]
    variables: Vec<(Box<str>, Data)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RunRecord {
    age: Serial,
    ability: Name,
    spec: Serial,
    held_by: HolderRecord,
    terms: TermsRecord,
    own_values: Vec<(Name, Real)>,
    targets: Vec<ActorId>,
    input: Option<Name>,
    left: Option<Nanos>,
    waits_for_time: Option<Nanos>,
    waits_for_events: Vec<Name>,
    waits_for_release: bool,
    variables: Vec<(Box<str>, Data)>,
}
