//! What goes around the saved state: the mark, the version and the checksum.
//!
//! Every later format keeps this envelope, so that any release can tell a newer save from a
//! damaged one. A migration goes in [`decode`]: read the old version's own types, and convert.

use std::path::Path;

use definition_kit::saved::{NameTable, Writer};
use inventory_gas::save::{SavedCharacter, SavedWorld};
use serde::{Deserialize, Serialize};

use super::LoadError;

/// The version of the format that this release writes, and the newest that it reads.
pub const VERSION: u32 = definition_kit::saved::VERSION;

/// The first byte is not text, and the line ends show up a transfer that converts them.
const MAGIC: &[u8; 12] = b"\x89PANOPLY\r\n\x1a\n";
const HEADER: usize = MAGIC.len() + 4 + 8;
const CHECKSUM: usize = 4;

/// How a save is written. Either is read without being told which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Compact, with a checksum.
    Binary,
    /// For people to read and edit.
    Json,
}

impl Format {
    /// JSON for a path that ends in `.json`, else binary.
    pub fn for_path(path: impl AsRef<Path>) -> Self {
        let is_json = path.as_ref().extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        if is_json { Self::Json } else { Self::Binary }
    }

    pub(super) fn writer(self) -> Writer {
        match self {
            Self::Binary => Writer::listing(),
            Self::Json => Writer::spelling(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Body<Realm = SavedWorld, Actor = Box<SavedCharacter>> {
    Realm(Realm),
    Actor(Actor),
}

pub(super) type BodyRef<'a> = Body<&'a SavedWorld, &'a SavedCharacter>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Json<B> {
    panoply_save: u32,
    of: B,
}

pub(super) fn encode(format: Format, names: &NameTable, body: BodyRef<'_>) -> Vec<u8> {
    const CANNOT_FAIL: &str = "saved types are plain data, which every format can write";
    if format == Format::Json {
        let mut text = serde_json::to_vec_pretty(&Json { panoply_save: VERSION, of: body })
            .expect(CANNOT_FAIL);
        text.push(b'\n');
        return text;
    }
    let header = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
    let mut bytes = postcard::to_extend(&(names, body), header).expect(CANNOT_FAIL);
    let length = (bytes.len() - HEADER) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Format, NameTable, Body), LoadError> {
    if bytes.starts_with(&MAGIC[..8]) || MAGIC.starts_with(bytes) {
        let (names, body) = decode_binary(bytes)?;
        Ok((Format::Binary, names, body))
    } else {
        Ok((Format::Json, NameTable::default(), decode_json(bytes)?))
    }
}

fn check_version(version: u32) -> Result<(), LoadError> {
    match version {
        VERSION => Ok(()),
        0 => Err(LoadError::damaged("there is no format 0")),
        version => Err(LoadError::Newer { version }),
    }
}

fn decode_binary(bytes: &[u8]) -> Result<(NameTable, Body), LoadError> {
    let (magic, rest) = bytes.split_first_chunk::<12>().ok_or(LoadError::Cut)?;
    if magic != MAGIC {
        return Err(LoadError::damaged(
            "its first bytes have been changed, as by a transfer in text mode",
        ));
    }
    let (version, rest) = rest.split_first_chunk().ok_or(LoadError::Cut)?;
    let (length, rest) = rest.split_first_chunk().ok_or(LoadError::Cut)?;
    let (payload, checksum) = rest.split_last_chunk::<CHECKSUM>().ok_or(LoadError::Cut)?;
    if (payload.len() as u64) < u64::from_le_bytes(*length) {
        return Err(LoadError::Cut);
    }
    if crc32fast::hash(&bytes[..bytes.len() - CHECKSUM]) != u32::from_le_bytes(*checksum) {
        return Err(LoadError::damaged("its checksum does not match"));
    }
    check_version(u32::from_le_bytes(*version))?;
    // Postcard believes no length for which there are not enough bytes left.
    match postcard::take_from_bytes(payload).map_err(LoadError::damaged)? {
        (decoded, []) => Ok(decoded),
        _ => Err(LoadError::damaged("there are bytes after its end")),
    }
}

fn decode_json(bytes: &[u8]) -> Result<Body, LoadError> {
    #[derive(Deserialize)]
    struct Mark {
        panoply_save: Option<u32>,
    }

    // An editor may have added a byte-order mark, or saved it as UTF-16.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let mark = serde_json::from_str::<Mark>(&text);
    let json_error = |error: serde_json::Error| {
        // Where serde_json only skips a number, it calls one that ends in `-` or `.` invalid.
        let ends_in_a_number = text.ends_with(['-', '+', '.', 'e', 'E'])
            && serde_json::from_str::<serde_json::Value>(&text).is_err_and(|it| it.is_eof());
        if error.is_eof() || ends_in_a_number { LoadError::Cut } else { LoadError::damaged(error) }
    };
    match mark {
        Ok(Mark { panoply_save: Some(version) }) => check_version(version)?,
        Err(error) if text.contains("\"panoply_save\"") || error.is_eof() => {
            return Err(json_error(error));
        }
        _ => return Err(LoadError::NotASave),
    }
    if is_malformed {
        return Err(LoadError::damaged("it is not UTF-8: save it as that"));
    }
    serde_json::from_str::<Json<Body>>(&text).map(|json| json.of).map_err(json_error)
}
