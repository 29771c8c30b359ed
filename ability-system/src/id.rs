//! Ids of definitions, and handles to what lives in an ability system.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU64;

#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use definition_kit::json;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    pub(crate) struct BonusType: "bonus type";
}

/// An actor. A system never gives the id to another, and it is the same after a save and a load.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(
    feature = "reflect",
    reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)
)]
pub struct ActorId(
    /// One more than its generation, which leaves room for `None`, above its index.
    NonZeroU64,
);

const GENERATION: NonZeroU64 = NonZeroU64::new(1 << 32).unwrap();

impl ActorId {
    #[inline]
    pub(crate) fn new(index: u32, generation: u32) -> Self {
        (u64::from(generation) << 32 | u64::from(index)).into()
    }

    #[inline]
    pub(crate) fn index(self) -> u32 {
        self.0.get() as u32
    }

    /// An id that no actor has or will get, to stand for this one in a system that lacks it.
    pub(crate) fn as_absent(self) -> Self {
        Self::new(self.index(), u32::MAX - 1)
    }

    /// How many actors have had its index before.
    #[inline]
    pub(crate) fn generation(self) -> u32 {
        (u64::from(self) >> 32) as u32
    }
}

impl From<ActorId> for u64 {
    #[inline]
    fn from(actor: ActorId) -> Self {
        actor.0.get() - GENERATION.get()
    }
}

/// No actor reaches the last generation, so the numbers from `0xFFFF_FFFF_0000_0000` up all give
/// one id that none has: that of the number before them.
impl From<u64> for ActorId {
    #[inline]
    fn from(bits: u64) -> Self {
        Self(GENERATION.saturating_add(bits))
    }
}

impl Serialize for ActorId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json::id::serialize(&u64::from(*self), serializer)
    }
}

impl<'de> Deserialize<'de> for ActorId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::id::deserialize(deserializer).map(Self::from)
    }
}

impl Ord for ActorId {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.get().rotate_left(32).cmp(&other.0.get().rotate_left(32))
    }
}

impl PartialOrd for ActorId {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation() {
            0 => write!(f, "actor {}", self.index()),
            generation => write!(f, "actor {}v{generation}", self.index()),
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
        #[serde(deny_unknown_fields)]
        #[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
        #[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize))]
        pub struct $name {
            pub(crate) actor: ActorId,
            #[serde(with = "json::id")]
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
