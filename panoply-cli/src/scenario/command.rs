//! What a line of a scenario says. Labels and names are still text here.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub(crate) enum Command {
    Content(ContentSource),
    Act(Action),
    Begin,
    Commit,
    Save(SaveCommand),
    Client(ClientCommand),
    Get(Question),
    Expect(Question, String),
    Refuse { reason: String, command: Box<Command> },
    Show { actor: String },
    Explain { actor: String, attribute: String },
    Why { item: String },
    Preview(Box<Command>),
}

#[derive(Clone, Debug)]
pub(crate) enum ContentSource {
    /// Relative to the scenario.
    Pack(PathBuf),
    Inline {
        first_line: usize,
        toml: String,
    },
}

/// A change to a realm.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Seed(u64),
    Tick(f64),
    Spawn { actor: String, archetype: String },
    Actor(String, ActorCommand),
    Item(ItemCommand),
}

/// What is done to one actor.
#[derive(Clone, Debug)]
pub(crate) enum ActorCommand {
    Despawn,
    Link { to: String },
    Unlink,
    EndPlay,
    BeginPlay,
    Reconcile,
    SetBase { attribute: String, value: f64 },
    AddTag { tag: String, replicate: bool },
    RemoveTag { tag: String },
    Apply { effect: String, level: f64, source: Option<String>, values: Vec<(String, f64)> },
    Remove { effect: String, stacks: Option<Whole> },
    Dispel { tag: String },
    Learn { ability: String, level: f64 },
    Forget { ability: String },
    Activate { ability: String, targets: Vec<String>, item: Option<String> },
    Cancel { ability: String },
    Event { tag: String, other: Option<String>, magnitude: f64 },
}

/// One operation of a transaction.
#[derive(Clone, Debug)]
pub(crate) enum ItemCommand {
    Give {
        to: PlaceName,
        kind: String,
        units: Whole,
        counters: Vec<(String, Whole)>,
        label: Option<String>,
    },
    Move {
        item: String,
        to: PlaceName,
    },
    Transfer {
        item: String,
        to: PlaceName,
    },
    Equip {
        item: String,
        to: PlaceName,
    },
    Swap {
        first: String,
        second: String,
    },
    Split {
        item: String,
        units: Whole,
        to: PlaceName,
        label: String,
    },
    Merge {
        from: String,
        into: String,
    },
    Destroy {
        item: String,
        units: Option<Whole>,
    },
    Take {
        from: ContainerPath,
        kind: String,
        units: Whole,
    },
    SetState {
        item: String,
        state: Option<String>,
    },
    SetTags {
        item: String,
        tags: Vec<String>,
    },
    SetCounter {
        item: String,
        name: String,
        value: Option<Whole>,
    },
    Select {
        place: PlaceName,
    },
}

impl ItemCommand {
    /// The label that it gives to the pile that it makes.
    pub(crate) fn label(&self) -> Option<&str> {
        match self {
            Self::Give { label, .. } => label.as_deref(),
            Self::Split { label, .. } => Some(label),
            _ => None,
        }
    }
}

/// Where a whole number belongs. What is out of range is refused when it is used, as it would be
/// if a game passed it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Whole {
    Number(i128),
    NotFinite,
}

#[derive(Clone, Debug)]
pub(crate) enum ContainerPath {
    /// `actor.name`
    Named { actor: String, name: String },
    /// `item.contents`
    Contents { item: String },
}

#[derive(Clone, Debug)]
pub(crate) struct PlaceName {
    pub(crate) container: ContainerPath,
    /// A number or a tag.
    pub(crate) slot: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum SaveCommand {
    Reload,
    Save { name: String, actor: Option<String> },
    Load { name: String },
    Restore { actor: String, name: String, keep_missing: bool },
    Import { actor: String, name: String },
}

#[derive(Clone, Debug)]
pub(crate) enum ClientCommand {
    Connect {
        client: String,
        actors: Vec<String>,
    },
    Sync,
    /// The command is an action, `begin` or `commit`.
    Request {
        client: String,
        command: Box<Command>,
    },
}

/// A query, put to the server or to a client.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) client: Option<String>,
    pub(crate) query: Query,
}

#[derive(Clone, Debug)]
pub(crate) enum Query {
    /// About something, by `name`, that an actor has.
    Actor {
        actor: String,
        aspect: ActorAspect,
        name: String,
    },
    Container(ContainerPath, ContainerAspect),
    Item(String, ItemAspect),
    Events {
        actor: String,
        kind: EventKind,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ActorAspect {
    Attr,
    Base,
    Tag,
    Effects,
    InForce,
    Stacks,
    Remaining,
    EffectSource,
    Abilities,
    Running,
    Cooldown,
    Level,
    Source,
}

#[derive(Clone, Debug)]
pub(crate) enum ContainerAspect {
    Count(String),
    Piles,
    Capacity,
    Overflow,
    Weight,
}

#[derive(Clone, Debug)]
pub(crate) enum ItemAspect {
    Place,
    Units,
    State,
    Counter(String),
}

/// What the query `events` can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EventKind {
    DamageReceived,
    ShieldBroken,
    OutOfHealth,
    OutOfStamina,
    ImmunityBlocked,
    AbilityActivated,
    AbilityCancelled,
}

impl EventKind {
    pub(crate) const NAMED: [(&str, Self); 7] = [
        ("damage_received", Self::DamageReceived),
        ("shield_broken", Self::ShieldBroken),
        ("out_of_health", Self::OutOfHealth),
        ("out_of_stamina", Self::OutOfStamina),
        ("immunity_blocked", Self::ImmunityBlocked),
        ("ability_activated", Self::AbilityActivated),
        ("ability_cancelled", Self::AbilityCancelled),
    ];
}
