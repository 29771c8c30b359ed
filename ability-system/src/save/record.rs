//! The records that hold actors in a save and on the wire.
//!
//! Ids and ages are plain numbers here. Times are in nanoseconds, counted from the moment of the
//! save. `write.rs` fills the records, and `read.rs` reads them.

use std::sync::Arc;

use definition_kit::saved::{Name, Real, SavedData, Whole};
use serde::{Deserialize, Serialize};

use super::filter::Choice;
use crate::ability::Holder;
use crate::definition::Aspect;
use crate::{ReplicationMode, Side, SourceKey};

definition_kit::records! {
    /// A whole system.
    pub struct SavedSystem {
        pub(super) elapsed: Whole,
        /// The state and the increment of a PCG32 generator.
        pub(super) random: (Whole, Whole),
        pub(super) next_age: Whole,
        /// The ids that the next actors get, starting with the last.
        pub(super) free_ids: Vec<Whole>,
        /// No new actor gets an id with a lower generation.
        pub(super) least_generation: u32,
        pub(super) actors: Vec<ActorRecord>,
        /// Actors of one archetype mostly share an entry.
        #[serde(default)]
        pub(super) heritages: Vec<HeritageRecord>,
    }

    /// One actor by itself, with the filter that chose what it has.
    pub struct SavedActor {
        pub(super) filter: SavedFilter,
        pub(super) actor: ActorRecord,
        /// The id and spawn stamp of each other actor that its effects come from.
        pub(super) sources: Vec<(Whole, Whole)>,
        /// It has the actor's one entry, or none.
        #[serde(default)]
        pub(super) heritages: Vec<HeritageRecord>,
    }

    /// An archetype, and all that it has ever given an actor.
    #[derive(Eq, Hash)]
    pub(super) struct HeritageRecord {
        pub(super) archetype: Name,
        #[serde(default)]
        pub(super) attribute_sets: Vec<Name>,
        #[serde(default)]
        pub(super) abilities: Vec<Name>,
        #[serde(default)]
        pub(super) effects: Vec<Name>,
        #[serde(default)]
        pub(super) tags: Vec<Name>,
    }

    pub(super) struct SavedFilter {
        pub(super) attributes: Choice<Name>,
        pub(super) effects: Choice<Name>,
        pub(super) abilities: Choice<Name>,
        pub(super) tags: Choice<Name>,
        pub(super) except_tagged: Vec<Name>,
        pub(super) add_missing_sets: bool,
    }

    pub(super) struct ActorRecord {
        pub(super) id: Whole,
        #[serde(default)]
        pub(super) spawn_stamp: Whole,
        pub(super) ability_system: bool,
        pub(super) in_play: bool,
        pub(super) replication: ReplicationRecord,
        /// Only the actor's own sets, and not those that grants give it.
        #[serde(default)]
        pub(super) attribute_sets: Vec<Name>,
        #[serde(default)]
        pub(super) bases: Vec<(Name, Real)>,
        #[serde(default)]
        pub(super) tags: Vec<TagRecord>,
        #[serde(default)]
        pub(super) effects: Vec<EffectRecord>,
        #[serde(default)]
        pub(super) abilities: Vec<SpecRecord>,
        #[serde(default)]
        pub(super) running: Vec<RunRecord>,
        /// A position in the save's `heritages`.
        #[serde(default)]
        pub(super) heritage: Option<u32>,
    }

    pub(super) struct TagRecord {
        pub(super) tag: Name,
        pub(super) count: u32,
        #[serde(default)]
        pub(super) replicated: bool,
        /// If it is replicated: to all who see the actor, and not just to its owners.
        #[serde(default)]
        pub(super) to_all: bool,
    }

    pub(super) struct TermsRecord {
        pub(super) level: Real,
        pub(super) source: Option<Whole>,
        pub(super) source_object: Option<SourceRecord>,
        #[serde(default)]
        pub(super) values: Vec<(Name, Real)>,
        #[serde(default)]
        pub(super) missing_values_read_zero: bool,
        pub(super) extras: Option<Box<ExtrasRecord>>,
    }

    pub(super) struct SourceRecord {
        pub(super) key: SourceKeyRecord,
        pub(super) data: Option<SavedData>,
        /// What it brings to a read with tags.
        #[serde(default)]
        pub(super) tags: Vec<Name>,
    }

    pub(super) struct ExtrasRecord {
        pub(super) causer: Option<Whole>,
        pub(super) location: Option<[Real; 3]>,
        pub(super) payload: Option<SavedData>,
    }

    pub(super) struct EffectRecord {
        pub(super) age: Whole,
        pub(super) effect: Name,
        pub(super) grant: Option<u32>,
        pub(super) terms: TermsRecord,
        pub(super) stacks: u32,
        pub(super) time: Option<TimeRecord>,
        pub(super) next_period: Option<Whole>,
        #[serde(default)]
        pub(super) source_tags: Vec<Name>,
        pub(super) captured: Option<Box<CapturedRecord>>,
        #[serde(default)]
        pub(super) travel: Option<Box<TravelRecord>>,
        #[serde(default)]
        pub(super) meters: Option<Box<MetersRecord>>,
    }

    pub(super) struct MetersRecord {
        /// A duration that counts events, in those.
        pub(super) events_to_end: Option<TimeRecord>,
        /// A period that counts events, in those.
        pub(super) events_to_period: Option<TimeRecord>,
        /// A period in seconds that was worked out.
        pub(super) period: Option<Whole>,
        pub(super) pool: Option<Real>,
    }

    /// The run and the spec are known by their ages.
    pub(super) struct ActivatorRecord {
        pub(super) actor: Whole,
        pub(super) ability: Name,
        pub(super) run: Whole,
        pub(super) spec: Whole,
        pub(super) held_by: HolderRecord,
    }

    /// An actor here is its id and its spawn stamp.
    pub(super) struct TravelRecord {
        pub(super) first_target: (Whole, Whole),
        pub(super) first_age: Whole,
        pub(super) absent_source: Option<(Whole, Whole)>,
    }

    #[derive(Copy)]
    pub(super) struct TimeRecord {
        pub(super) duration: Whole,
        pub(super) left: Whole,
    }

    pub(super) struct CapturedRecord {
        pub(super) snapshots: Vec<(SideRecord, ReadRecord)>,
        pub(super) target_tags: Vec<Name>,
        /// The values and tags of a source that is gone, or that may be when this is read.
        pub(super) last_values: Option<(Vec<ReadRecord>, Vec<Name>)>,
        /// The tagged reads of such a source, each with the effect that reads and the attribute.
        #[serde(default)]
        pub(super) last_tagged: Vec<(Name, Name, Real)>,
        #[serde(default)]
        pub(super) activator: Option<ActivatorRecord>,
    }

    pub(super) struct SpecRecord {
        pub(super) age: Whole,
        pub(super) ability: Name,
        pub(super) held_by: HolderRecord,
        pub(super) terms: TermsRecord,
        /// Set only if it differs from the input in the ability's definition.
        pub(super) input: Option<Name>,
        #[serde(default)]
        pub(super) variables: Vec<(Box<str>, SavedData)>,
        #[serde(default)]
        pub(super) passive: PassiveRecord,
    }

    pub(super) struct RunRecord {
        pub(super) age: Whole,
        pub(super) ability: Name,
        pub(super) spec: Whole,
        pub(super) held_by: HolderRecord,
        pub(super) terms: TermsRecord,
        pub(super) own_values: Vec<(Name, Real)>,
        pub(super) targets: Vec<Whole>,
        pub(super) input: Option<Name>,
        pub(super) left: Option<Whole>,
        pub(super) waits_for_time: Option<Whole>,
        pub(super) waits_for_events: Vec<Name>,
        pub(super) waits_for_release: bool,
        pub(super) variables: Vec<(Box<str>, SavedData)>,
        /// While it is being cast: how long that takes in all.
        #[serde(default)]
        pub(super) cast_time: Option<Whole>,
    }
}

/// How a spec stands with `activate_on_grant`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum PassiveRecord {
    /// Its ability did not have that key.
    #[default]
    No,
    Tried,
    Untried,
    /// It was running, and starts again.
    Interrupted,
}

pub(super) type ReadRecord = (Name, AspectRecord, Real);

/// Defines the saved twin of a working enum, with the conversions both ways. The twin fixes the
/// order and names of the variants, so the working enum is free to change its own.
macro_rules! twins {
    ($($twin:ident for $working:ident {
        $($(#[$meta:meta])* $variant:ident $(($value:ident: $type:ty))?),+
    })+) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(super) enum $twin {
            $($(#[$meta])* $variant $(($type))?),+
        }

        impl From<$working> for $twin {
            fn from(working: $working) -> Self {
                match working {
                    $($working::$variant $(($value))? => Self::$variant $(($value.into()))?),+
                }
            }
        }

        impl From<&$twin> for $working {
            fn from(twin: &$twin) -> Self {
                match twin.clone() {
                    $($twin::$variant $(($value))? => Self::$variant $(($value.into()))?),+
                }
            }
        }
    )+};
}

twins! {
    ReplicationRecord for ReplicationMode { Full, #[default] Mixed, Minimal }
    SourceKeyRecord for SourceKey { Number(number: Whole), Name(name: Arc<str>), #[default] Anonymous }
    SideRecord for Side { #[default] Source, Target }
    AspectRecord for Aspect { #[default] Current, Base, Bonus, UpToChannel(channel: u8), Tagged }
    HolderRecord for Holder { #[default] Learned, Once, Effect(age: Whole), Grant(index: u32) }
}
