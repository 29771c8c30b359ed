//! Format 1 of an ability system. The types are frozen: released saves depend on every detail.

mod convert;

use definition_kit::saved::v1::{Data, Name, Real};
use serde::Deserialize;

/// A whole system. Times within it are counted from `elapsed`, in nanoseconds.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedSystem {
    elapsed: u64,
    random: Random,
    next_age: u64,
    free_ids: Vec<u64>,
    least_generation: u32,
    actors: Vec<ActorRecord>,
}

/// One actor by itself, with the filter that chose what it has.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedActor {
    filter: Filter,
    actor: ActorRecord,
    sources: Vec<(u64, u64)>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ActorRecord {
    id: u64,
    #[serde(default)]
    birthmark: u64,
    ability_system: bool,
    in_play: bool,
    replication: ReplicationMode,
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

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TagRecord {
    tag: Name,
    count: u32,
    #[serde(default)]
    replicated: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TermsRecord {
    level: Real,
    source: Option<u64>,
    #[serde(default)]
    source_object: Option<SourceObject>,
    #[serde(default)]
    values: Vec<(Name, Real)>,
    #[serde(default)]
    missing_values_read_zero: bool,
    #[serde(default)]
    extras: Option<Box<ExtrasRecord>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ExtrasRecord {
    causer: Option<u64>,
    location: Option<[Real; 3]>,
    payload: Option<Data>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct EffectRecord {
    age: u64,
    effect: Name,
    #[serde(default)]
    grant: Option<u32>,
    terms: TermsRecord,
    stacks: u32,
    #[serde(default)]
    time: Option<TimeRecord>,
    #[serde(default)]
    next_period: Option<u64>,
    #[serde(default)]
    source_tags: Vec<Name>,
    #[serde(default)]
    captured: Option<Box<CapturedRecord>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TimeRecord {
    duration: u64,
    left: u64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct CapturedRecord {
    snapshots: Vec<(Side, ReadRecord)>,
    target_tags: Vec<Name>,
    remains: Option<(Vec<ReadRecord>, Vec<Name>)>,
}

type ReadRecord = (Name, Aspect, Real);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum HolderRecord {
    Learned,
    Once,
    Effect(u64),
    Grant(u32),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SpecRecord {
    age: u64,
    ability: Name,
    held_by: HolderRecord,
    terms: TermsRecord,
    #[serde(default)]
    input: Option<Name>,
    #[serde(default)]
    variables: Vec<(Box<str>, Data)>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RunRecord {
    age: u64,
    ability: Name,
    spec: u64,
    held_by: HolderRecord,
    terms: TermsRecord,
    own_values: Vec<(Name, Real)>,
    targets: Vec<u64>,
    input: Option<Name>,
    left: Option<u64>,
    waits_for_time: Option<u64>,
    waits_for_events: Vec<Name>,
    waits_for_release: bool,
    variables: Vec<(Box<str>, Data)>,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Lcg64Xsh32")]
struct Random {
    state: u64,
    increment: u64,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Sieve", deny_unknown_fields)]
struct Filter {
    attributes: Choice,
    effects: Choice,
    abilities: Choice,
    tags: Choice,
    except_tagged: Vec<Name>,
    add_missing_sets: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice {
    only: Option<Vec<Name>>,
    except: Vec<Name>,
}

#[derive(Debug, Deserialize)]
struct SourceObject {
    key: SourceKey,
    #[serde(default)]
    data: Option<Data>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SourceKey {
    Number(u64),
    Name(Box<str>),
    Anonymous,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ReplicationMode {
    Full,
    Mixed,
    Minimal,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Side {
    Source,
    Target,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Aspect {
    Current,
    Base,
    Bonus,
    UpToChannel(u8),
}
