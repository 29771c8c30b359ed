//! What goes over the wire: a byte for the protocol, a message in postcard, and a checksum.

use definition_kit::saved::Inconsistent;
use serde::{Deserialize, Serialize};

use super::channel::Packet;

/// Both sides must have the same number. Unlike save formats, old protocols are not supported.
const PROTOCOL: u8 = 5;

/// The most bytes that a server takes in one message, and in one request.
pub const MAX_CLIENT_MESSAGE: usize = 64 * 1024;

/// The most bytes that the payload of a request may take as JSON. Effects keep a payload, so a
/// larger one would let a client grow the server's state, its saves and its updates.
pub const MAX_PAYLOAD: usize = 1024;

/// The sizes to which a game can limit messages.
pub(super) const MESSAGE_SIZES: std::ops::RangeInclusive<usize> = 128..=MAX_CLIENT_MESSAGE;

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
    #[error("the client is over the limit of 512 messages between two updates")]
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

/// Numbers a handshake and all that follows it. A later one has a higher number.
pub(super) type SessionId = u64;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum ToClient<'a> {
    Greeting { session: SessionId, content: u64, message_size: usize },
    Packet(SessionId, #[serde(borrow)] Packet<'a>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum ToServer<'a> {
    Hello {
        session: SessionId,
        content: u64,
    },
    Packet(SessionId, #[serde(borrow)] Packet<'a>),
    /// It has lost its state, and needs a new session.
    Restart {
        session: SessionId,
    },
}

pub(super) fn encode(value: &impl Serialize, into: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, into).expect("sent types are plain data, which postcard can write")
}

/// The bytes that [`encode`] would write.
pub(super) fn size(value: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default())
        .expect("sent types are plain data, which postcard can write")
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
