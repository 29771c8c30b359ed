//! What the two sides say to each other: updates one way, and requests the other.

use ability_system::__private::{ActorPart, ActorPartKey, SentHappening};
use definition_kit::saved::{Name, Writer};
use inventory_core::__private::{SavedContainer, SavedHolder, SavedItem};
use inventory_gas::__private::{ArchetypeContainers, SavedTrade};
use serde::{Deserialize, Serialize};

use super::message::{self, MessageError};
use crate::{ActorId, Content, Ground, ItemId};

/// How some actors have changed since they were last sent. The first update of a session holds all
/// that the client sees. A replica takes in each one whole, and in order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Update<'a> {
    /// The realm's clock, in nanoseconds.
    pub(super) elapsed: u64,
    pub(super) gone: Vec<(ActorId, Parting)>,
    #[serde(borrow)]
    pub(super) actors: Vec<ActorUpdate<'a>>,
    /// The answers to the client's oldest requests.
    pub(super) verdicts: Vec<Verdict>,
    /// Each with the client's own request that caused it, which may have raised it already.
    pub(super) happenings: Vec<(Option<u32>, SentHappening)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ActorUpdate<'a> {
    pub(super) actor: ActorId,
    pub(super) replaces: Replaces,
    pub(super) removed: Vec<PartKey>,
    /// Each is a [`Part`], encoded once for all clients.
    #[serde(borrow)]
    pub(super) parts: Vec<&'a [u8]>,
}

/// Why a client no longer has an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Parting {
    Despawned,
    OutOfSight,
}

/// Which of the parts that a client has give way to those that it is sent.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Replaces {
    SameKeys,
    /// All but its containers, piles, link and trade.
    State,
    All(Standing),
}

/// What a client may do with an actor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Standing {
    pub(super) is_owned: bool,
    /// The containers that are open to it, each with whether it may use it or only look.
    pub(super) opened: Vec<(Name, bool)>,
}

/// Something of an actor that changes, and is seen, as one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Part {
    Actor(ActorPart),
    /// The actor that its items grant to.
    Link(ActorId),
    /// Without its piles.
    Container(SavedContainer),
    Item(SavedHolder, SavedItem),
    /// Its trade, and what the other side offers.
    Trade(Box<SavedTrade>, Vec<SavedContainer>),
    Ground(Ground),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum PartKey {
    Actor(ActorPartKey),
    Link,
    Container(SavedHolder),
    Item(ItemId),
    Trade,
    Ground,
}

impl Part {
    pub(super) fn key(&self) -> PartKey {
        match self {
            Self::Actor(part) => PartKey::Actor(part.key()),
            Self::Link(_) => PartKey::Link,
            Self::Container(container) => PartKey::Container(container.of.clone()),
            Self::Item(_, item) => PartKey::Item(item.id()),
            Self::Trade(..) => PartKey::Trade,
            Self::Ground(_) => PartKey::Ground,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Verdict {
    /// The ids of the piles that it made, or the reason for its refusal.
    pub(super) outcome: Result<Vec<ItemId>, String>,
    /// For an activation: the time on the realm's clock at which it counts as having begun.
    pub(super) began: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SentRequest {
    /// A `Command` in JSON.
    pub(super) command: Vec<u8>,
    /// How many piles its prediction has made, if the replica expects it to succeed.
    pub(super) expected_piles: Option<usize>,
}

impl Update<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.gone.is_empty()
            && self.actors.is_empty()
            && self.verdicts.is_empty()
            && self.happenings.is_empty()
    }

    /// Its bytes, after their size if they are compressed and after 0 if not. A large update is, as
    /// its actors are much alike.
    pub(super) fn pack(&self) -> Vec<u8> {
        const LARGE: usize = 1_024;
        let plain = message::encode(self, vec![0]);
        if plain.len() < LARGE {
            return plain;
        }
        [message::encode(&(plain.len() - 1), Vec::new()), lz4_flex::compress(&plain[1..])].concat()
    }

    /// What to decode an update from.
    pub(super) fn unpack(packed: &[u8]) -> Result<Vec<u8>, MessageError> {
        /// LZ4 cannot do better, so a larger size is a lie and must not be allocated.
        const BEST_RATIO: usize = 255;
        match postcard::take_from_bytes::<usize>(packed) {
            Ok((0, plain)) => Some(plain.to_vec()),
            Ok((size, rest)) if size / BEST_RATIO <= rest.len() => {
                lz4_flex::decompress(rest, size).ok()
            }
            _ => None,
        }
        .ok_or(MessageError::Malformed)
    }
}

/// Lists the content's names in the order they were written, which is the same on both sides. Any
/// other name is spelled out, so no table tells a client of a name that it may not see.
pub(super) fn dictionary(content: &Content) -> Writer {
    fn list<I: gameplay_tags::NameId, T>(
        writer: &mut Writer,
        definitions: &definition_kit::Definitions<I, T>,
    ) {
        definitions.iter().for_each(|(id, _)| _ = writer.name(definitions.names(), id));
    }

    let (gear, mut writer) = (content.catalog(), Writer::listing());
    let (abilities, inventory) = (gear.abilities(), gear.inventory());
    list(&mut writer, abilities.attributes());
    for (archetype, _) in abilities.archetypes().iter() {
        gear.containers_of(archetype)
            .iter()
            .for_each(|entry| _ = writer.name(inventory.container_names(), entry.0));
    }
    for slot in inventory.layouts().iter().flat_map(|(_, layout)| layout.slots()) {
        writer.tag(abilities.tags(), slot.tag());
    }
    list(&mut writer, abilities.attribute_sets());
    list(&mut writer, inventory.layouts());
    list(&mut writer, abilities.effects());
    list(&mut writer, abilities.abilities());
    list(&mut writer, inventory.items());
    writer.close_table();
    writer
}
