//! Ids of definitions, and handles to what lives in an ability system.

use std::fmt;

use serde::{Deserialize, Serialize};

gameplay_tags::name_id! {
    /// An attribute, such as `Combat.Armor`.
    pub struct AttributeId: "attribute";
    /// A set of attributes that an actor has or lacks as a whole.
    pub struct AttributeSetId: "attribute set";
    /// The definition of an effect.
    pub struct EffectId: "effect";
    /// The definition of an ability.
    pub struct AbilityId: "ability";
    /// What an actor is spawned from.
    pub struct ArchetypeId: "actor";
    /// A button or action that abilities can be bound to.
    pub struct InputId: "input";
    pub(crate) struct CurveId: "curve";
}

/// An actor. A system never gives the id to another, and it is the same after a save and a load.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct ActorId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl From<ActorId> for u64 {
    #[inline]
    fn from(actor: ActorId) -> Self {
        u64::from(actor.generation) << 32 | u64::from(actor.index)
    }
}

impl From<u64> for ActorId {
    #[inline]
    fn from(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation {
            0 => write!(f, "actor {}", self.index),
            generation => write!(f, "actor {}v{generation}", self.index),
        }
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The age of an effect, a spec or an activation: one count over all actors, never reused.
pub(crate) type Serial = u64;

macro_rules! handles {
    ($($(#[$meta:meta])* $name:ident;)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name {
            pub(crate) actor: ActorId,
            pub(crate) serial: Serial,
        }

        impl $name {
            /// The actor that it is on.
            pub fn actor(self) -> ActorId {
                self.actor
            }
        }
    )+};
}

handles! {
    /// One active effect.
    EffectHandle;
    /// One ability that an actor holds.
    SpecHandle;
    /// One activation of an ability.
    RunHandle;
}
