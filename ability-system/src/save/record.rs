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
    }

    /// One actor by itself, with the filter that chose what it has.
    pub struct SavedActor {
        pub(super) filter: SavedFilter,
        pub(super) actor: ActorRecord,
        /// The id and spawn stamp of each other actor that its effects come from.
        pub(super) sources: Vec<(Whole, Whole)>,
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
    }

    pub(super) struct TagRecord {
        pub(super) tag: Name,
        pub(super) count: u32,
        #[serde(default)]
        pub(super) replicated: bool,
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
    }

    #[derive(Copy)]
    pub(super) struct TimeRecord {
        pub(super) duration: Whole,
        pub(super) left: Whole,
    }

    pub(super) struct CapturedRecord {
        pub(super) snapshots: Vec<(SideRecord, ReadRecord)>,
        pub(super) target_tags: Vec<Name>,
        /// The values and tags of a source that is gone.
        pub(super) last_values: Option<(Vec<ReadRecord>, Vec<Name>)>,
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
    }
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
    AspectRecord for Aspect { #[default] Current, Base, Bonus, UpToChannel(channel: u8) }
    HolderRecord for Holder { #[default] Learned, Once, Effect(age: Whole), Grant(index: u32) }
}
