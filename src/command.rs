//! Everything that a realm can be told or asked, as plain serde data that uses names.
//!
//! Scenarios, network requests and the Bevy plugin all run through this module. A game can use it
//! to log its play and replay it, or to drive a realm from another language.
//!
//! ```
//! use panoply::command::{Command, Outcome, Query, Value};
//! use panoply::{Content, Realm};
//!
//! let mut realm = Realm::new(Content::from_toml("actors.rat.attribute_sets = ['Health']")?);
//! let rat = Command::Spawn("rat".into()).run(&mut realm)?;
//! assert_eq!(rat, Outcome::Actor(0.into()));
//!
//! let bite = r#"{"apply": {"actor": 0, "effect": "damage", "values": {"Damage": 30}}}"#;
//! bite.parse::<Command>()?.run(&mut realm)?;
//!
//! let health: Query = r#"{"attribute": {"actor": 0, "name": "Health"}}"#.parse()?;
//! assert_eq!(health.run(&realm)?, Value::Number(70.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod event;
mod gear;
pub(crate) mod query;
mod run;

use std::str::FromStr;
use std::time::Duration;

use definition_kit::json::{self, is_default};
pub use error::CommandError;
pub use event::NamedEvent;
pub use gear::{AttributeChange, ItemOdds, Sample};
pub use inventory_core::{ContainerPath, InventorySave, NamedOperation};
pub use inventory_gas::NamedDeal;
pub use query::{OfActor, Query, Value};
pub use run::{Outcome, PileOutcome};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::save::{SaveFilter, SpecSave};
use crate::{
    Activation, ActorId, Application, Content, Deal, EffectHandle, GroundDrop, Learning, Loot,
    NewEvent, ReplicationMode, RunHandle, SpecHandle, Transaction,
};

/// One change to a realm. Most variants do what the method of the same name does on a
/// [`Realm`](crate::Realm) or an [`ActorMut`](crate::ActorMut).
///
/// A command that was built from typed values may hold interned ids. It runs as it is, but needs
/// [`by_name`](Self::by_name) before it can be serialized.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Command {
    /// Starts the random numbers again from a seed.
    Seed(#[serde(with = "json::whole")] u64),
    /// Draws a random number.
    Random,
    /// Lets time pass. [`Command::tick`] makes one from a `Duration`.
    Tick {
        /// The time, which is rounded to nanoseconds.
        #[serde(default, deserialize_with = "json::float")]
        seconds: f64,
        /// Nanoseconds on top of that, for a time that a float cannot hold exactly.
        #[serde(default, skip_serializing_if = "is_default")]
        nanos: u32,
    },
    /// Spawns an actor of this archetype.
    Spawn(String),
    /// Removes an actor, and hands back its items.
    Despawn(ActorId),
    /// Gives an actor another container.
    AddContainer {
        /// The actor.
        actor: ActorId,
        /// What the actor calls the container.
        name: String,
        /// The container's layout.
        layout: String,
    },
    /// Makes an owner's items grant to an actor.
    Link {
        /// The actor that has the items.
        owner: ActorId,
        /// The actor that gets their grants.
        actor: ActorId,
    },
    /// Makes an owner's items grant to nobody.
    Unlink(ActorId),
    /// Works out an actor's grants and capacities from scratch.
    Reconcile(ActorId),
    /// Revokes all of an actor's grants.
    EndPlay(ActorId),
    /// Derives an actor's grants again.
    BeginPlay(ActorId),
    /// Commits operations as one transaction.
    Commit(Vec<NamedOperation>),
    /// Commits a typed transaction. [`by_name`](Self::by_name) turns this into a `Commit`.
    #[serde(skip)]
    Transaction(Transaction),
    /// Crafts, buys, sells or takes a step in a trade.
    Deal(NamedDeal),
    /// Carries out a typed deal. [`by_name`](Self::by_name) turns this into a `Deal`.
    #[serde(skip)]
    TypedDeal(Deal),
    /// Puts on the [best](crate::Realm::best) of its owner's gear in a container.
    Best {
        /// The container.
        container: ContainerPath,
        /// What is to be highest.
        formula: String,
    },
    /// Rolls a loot table into a container.
    Drop {
        /// The container.
        into: ContainerPath,
        /// The table, and how it is used.
        #[serde(flatten)]
        loot: Loot,
    },
    /// Rolls a loot table, and hands back what falls.
    RollLoot(Loot),
    /// Drops a pile or a loot table [on the ground](crate::Realm::drop_on_ground).
    DropOnGround(GroundDrop),
    /// [Respawns](crate::Realm::respawn) an actor.
    Respawn {
        /// The actor.
        actor: ActorId,
        /// What it keeps. By default that is its [progress](SaveFilter::progress).
        #[serde(default, skip_serializing_if = "Option::is_none")]
        keep: Option<SaveFilter>,
    },
    /// [Changes the level](crate::Realm::change_level).
    ChangeLevel {
        /// The actors that stay.
        travellers: Vec<ActorId>,
        /// What they keep. By default that is their [progress](SaveFilter::progress).
        #[serde(default, skip_serializing_if = "Option::is_none")]
        keep: Option<SaveFilter>,
    },
    /// Applies a spec that has been in flight.
    ApplySpec {
        /// The target.
        actor: ActorId,
        /// The spec.
        spec: SpecSave,
    },
    /// Sets which clients an actor's active effects reach.
    SetReplication {
        /// The actor.
        actor: ActorId,
        /// The mode.
        mode: ReplicationMode,
    },
    /// Gives the ability system of the named archetype to an actor that has none.
    AddAbilitySystem(OfActor),
    /// Names an actor's archetype, and gives it what that has and it lacks.
    SetArchetype(OfActor),
    /// Gives an actor an attribute set.
    AddAttributeSet(OfActor),
    /// Takes an attribute set away.
    RemoveAttributeSet(OfActor),
    /// Sets a base value.
    SetBase {
        /// The actor.
        actor: ActorId,
        /// The attribute.
        attribute: String,
        /// The new base.
        #[serde(deserialize_with = "json::float")]
        value: f64,
    },
    /// Adds one count of a loose tag.
    AddTag(OfActor),
    /// Adds one count of a loose tag that also reaches the actor's owners.
    AddReplicatedTag(OfActor),
    /// Adds one count of a loose tag that reaches all who see the actor.
    AddPublicTag(OfActor),
    /// Removes one count of a loose tag, the most private first.
    RemoveTag(OfActor),
    /// Applies an effect.
    Apply {
        /// The target.
        actor: ActorId,
        /// The effect, and how it is applied.
        #[serde(flatten)]
        application: Application,
    },
    /// Removes every applied instance of an effect, or some stacks from each.
    RemoveEffects {
        /// The actor.
        actor: ActorId,
        /// The effect.
        effect: String,
        /// How many stacks each instance loses, or `None` for all.
        stacks: Option<u32>,
    },
    /// Removes one applied effect, or some of its stacks.
    RemoveEffect {
        /// The active effect.
        effect: EffectHandle,
        /// How many stacks it loses, or `None` for all.
        stacks: Option<u32>,
    },
    /// Removes every applied effect that has a tag.
    Dispel(OfActor),
    /// Changes an applied effect's level.
    SetEffectLevel {
        /// The active effect.
        effect: EffectHandle,
        /// The new level.
        #[serde(deserialize_with = "json::float")]
        level: f64,
    },
    /// Changes one of an applied effect's caller values.
    SetEffectValue {
        /// The active effect.
        effect: EffectHandle,
        /// The caller value's name.
        name: String,
        /// The new value.
        #[serde(deserialize_with = "json::float")]
        value: f64,
    },
    /// Gives an actor an ability.
    Learn {
        /// The actor.
        actor: ActorId,
        /// The ability, and how it is held.
        #[serde(flatten)]
        learning: Learning,
    },
    /// Takes away every learned spec of an ability.
    Forget(OfActor),
    /// Takes away one learned spec.
    ForgetSpec(SpecHandle),
    /// Binds a spec to an input.
    BindInput {
        /// The spec.
        spec: SpecHandle,
        /// The input.
        input: String,
    },
    /// Starts an ability.
    Activate {
        /// The actor.
        actor: ActorId,
        /// What to start, and on whom.
        #[serde(flatten)]
        activation: Activation,
        /// If this is set, the actor gets the ability at this level for one run only.
        #[serde(default, skip_serializing_if = "is_default", deserialize_with = "json::float")]
        once_at_level: Option<f64>,
        /// Skips the check that the targets and the item still exist, as the typed call does.
        #[serde(default, skip_serializing_if = "is_default")]
        allow_gone: bool,
    },
    /// Lets go of an input.
    ReleaseInput(OfActor),
    /// Cancels every run of an ability.
    Cancel(OfActor),
    /// Cancels one run.
    CancelRun(RunHandle),
    /// Sends an actor a gameplay event.
    SendEvent {
        /// The actor.
        actor: ActorId,
        /// The event.
        #[serde(flatten)]
        event: NewEvent,
        /// Skips the check that the other actor still exists, as the typed call does.
        #[serde(default, skip_serializing_if = "is_default")]
        allow_gone: bool,
    },
}

impl Command {
    /// A tick of exactly this length.
    pub fn tick(time: Duration) -> Self {
        Self::Tick { seconds: time.as_secs() as f64, nanos: time.subsec_nanos() }
    }

    /// The same command with names in place of the content's interned ids, ready to be logged.
    #[must_use]
    pub fn by_name(mut self, content: &Content) -> Self {
        let (items, abilities) = (content.catalog().inventory(), content.catalog().abilities());
        match &mut self {
            Self::Transaction(typed) => {
                self =
                    Self::Commit(typed.operations().iter().map(|it| it.by_name(items)).collect());
            }
            Self::TypedDeal(typed) => self = Self::Deal(typed.clone().by_name(content.catalog())),
            Self::Drop { loot, .. } | Self::RollLoot(loot) => {
                *loot = loot.clone().by_name(content.catalog());
            }
            Self::DropOnGround(drop) => *drop = drop.clone().by_name(content.catalog()),
            Self::Apply { application: it, .. } => *it = it.clone().by_name(abilities),
            Self::Learn { learning: it, .. } => *it = it.clone().by_name(abilities),
            Self::Activate { activation: it, .. } => *it = it.clone().by_name(abilities),
            Self::SendEvent { event: it, .. } => *it = it.clone().by_name(abilities),
            _ => {}
        }
        self
    }
}

/// Reads a command from JSON.
impl FromStr for Command {
    type Err = CommandError;

    fn from_str(json: &str) -> Result<Self, CommandError> {
        from_json(json)
    }
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, CommandError> {
    serde_json::from_str(json).map_err(|error| {
        // In text, a key or an element too many counts as bad syntax, and the message says only
        // where. Reading it from a parsed value says what is wrong.
        let parsed = serde_json::from_str(json).ok().filter(|_| error.is_syntax());
        CommandError::BadJson(match parsed.map(serde_json::from_value::<T>) {
            Some(Err(cause)) => {
                format!("{cause} at line {} column {}", error.line(), error.column())
            }
            _ => error.to_string(),
        })
    })
}
