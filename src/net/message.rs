//! What goes over the wire: a byte for the protocol, a message in postcard, and a checksum.

use ability_system::__private::{ActorPart, ActorPartKey, ExecutedCue};
use definition_kit::saved::{Inconsistent, Name, Writer};
use inventory_core::__private::{SavedContainer, SavedHolder, SavedItem};
use inventory_gas::__private::ArchetypeContainers;
use serde::{Deserialize, Serialize};

use crate::{ActorId, Content, ItemId};

/// Both sides must have the same number. Unlike save formats, old protocols are not supported.
const PROTOCOL: u8 = 2;

/// The most bytes that a server takes in one message.
pub const MAX_CLIENT_MESSAGE: usize = 64 * 1024;

/// How many requests of a client may wait for their answers.
pub(super) const WINDOW: usize = 256;

/// The most operations in one request, and the most targets.
pub(super) const LONGEST_REQUEST: usize = 64;

/// Why a message was refused. It has had no effect, and costs other clients nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MessageError {
    /// The server has no such client.
    #[error("the client is not connected")]
    NotConnected,
    /// It is over [`MAX_CLIENT_MESSAGE`].
    #[error("the message is over the limit of 64 KiB")]
    TooLarge,
    /// It fails its checksum, or does not follow the protocol.
    #[error("the message is malformed")]
    Malformed,
    /// It is from another version of the protocol.
    #[error("the other side speaks another version of the protocol")]
    OtherProtocol,
    /// The two sides have different content.
    #[error("the other side has different content")]
    ContentMismatch,
    /// The client has sent more since the last update than any honest one would.
    #[error("the client is over the limit of 32 messages between two updates")]
    Flooding,
    /// The server's state cannot be true. The replica has dropped it, and asks for it again.
    #[error("the server's state contradicts itself: {0}")]
    Inconsistent(#[from] Inconsistent),
}

impl MessageError {
    /// The refusal's name.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NotConnected => "not_connected",
            Self::TooLarge => "too_large",
            Self::Malformed => "malformed",
            Self::OtherProtocol => "other_protocol",
            Self::ContentMismatch => "content_mismatch",
            Self::Flooding => "flooding",
            Self::Inconsistent(_) => "inconsistent",
        }
    }
}

/// Counts a server's updates, from 1.
pub(super) type Stamp = u64;

/// Numbers a handshake and all that follows it. A later one has a higher number.
pub(super) type SessionId = u64;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum ToClient<'a> {
    Greeting { session: SessionId, content: u64 },
    Update(#[serde(borrow)] Update<'a>),
}

/// All that has changed since the update that the client acknowledged. It applies to that state or
/// to any later one, so no update waits for another, and none holds half a transaction.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Update<'a> {
    pub(super) session: SessionId,
    pub(super) stamp: Stamp,
    /// The realm's clock, in nanoseconds.
    pub(super) elapsed: u64,
    /// It holds all that the client sees, and whatever else the client has is gone.
    pub(super) is_whole: bool,
    pub(super) gone: Vec<ActorId>,
    #[serde(borrow)]
    pub(super) actors: Vec<ActorUpdate<'a>>,
    pub(super) verdicts: Vec<Verdict>,
    pub(super) cues: Vec<SentCue>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ActorUpdate<'a> {
    pub(super) actor: ActorId,
    /// If this is set, `parts` holds all of the actor's parts, and not only the changed ones.
    pub(super) standing: Option<Standing>,
    pub(super) removed: Vec<PartKey>,
    /// Each is a [`Part`], encoded once for all clients.
    #[serde(borrow)]
    pub(super) parts: Vec<&'a [u8]>,
}

/// What a client may do with an actor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Standing {
    pub(super) is_owned: bool,
    /// The containers that are open to it to use.
    pub(super) usable: Vec<Name>,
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
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum PartKey {
    Actor(ActorPartKey),
    Link,
    Container(SavedHolder),
    Item(ItemId),
}

impl Part {
    pub(super) fn key(&self) -> PartKey {
        match self {
            Self::Actor(part) => PartKey::Actor(part.key()),
            Self::Link(_) => PartKey::Link,
            Self::Container(container) => PartKey::Container(container.of.clone()),
            Self::Item(_, item) => PartKey::Item(item.id()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Verdict {
    pub(super) request: u32,
    /// The ids of the piles that its splits made, or the reason for its refusal.
    pub(super) outcome: Result<Vec<ItemId>, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SentCue {
    /// How many updates before this one it was executed.
    pub(super) age: u64,
    /// The client's own request that caused it, which may have played it already.
    pub(super) request: Option<u32>,
    pub(super) cue: ExecutedCue,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum ToServer<'a> {
    Hello {
        session: SessionId,
        content: u64,
    },
    Progress {
        session: SessionId,
        /// The latest update that it has.
        acknowledged: Stamp,
        /// The number of the first request here. They follow each other without a gap.
        first: u32,
        /// Each is a `Command` in JSON. The server skips those that it has already run.
        #[serde(borrow)]
        requests: Vec<&'a [u8]>,
    },
    /// It has lost its state, and needs a new session.
    Restart {
        session: SessionId,
    },
}

pub(super) fn encode(value: &impl Serialize, into: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, into).expect("sent types are plain data, which postcard can write")
}

pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, MessageError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(MessageError::Malformed),
    }
}

pub(super) fn seal(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = encode(message, vec![PROTOCOL]);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn unseal<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, MessageError> {
    let (sealed, checksum) = bytes.split_last_chunk().ok_or(MessageError::Malformed)?;
    match sealed.split_first().filter(|_| crc32fast::hash(sealed) == u32::from_le_bytes(*checksum))
    {
        Some((&PROTOCOL, message)) => decode(message),
        Some(_) => Err(MessageError::OtherProtocol),
        None => Err(MessageError::Malformed),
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
