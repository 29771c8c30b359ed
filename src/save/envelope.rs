//! What goes around the saved state: the magic bytes, the version and the checksum.
//!
//! Every format has this envelope, so that any release can tell a newer save from a damaged one.

use std::path::Path;

use definition_kit::saved::{self, DecodeError, NameTable, Writer};
use inventory_gas::__private::{SavedCharacter, SavedWorld};
use serde::{Deserialize, Serialize};

use super::{LoadError, v1};

/// The version of the format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 2;

/// The first byte is not text. The line ends reveal a transfer in text mode, which changes them.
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

    /// Makes a body with `save`, and the header that goes with it.
    pub(super) fn record<B>(self, save: impl FnOnce(&mut Writer) -> B) -> (Header, B) {
        let _span = tracing::debug_span!("save", format = ?self).entered();
        let mut writer = if self == Self::Json { Writer::spelling() } else { Writer::listing() };
        let body = save(&mut writer);
        (Header { format: self, version: VERSION, names: writer.table().clone() }, body)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Body<Realm = SavedWorld, Actor = Box<SavedCharacter>> {
    Realm(Realm),
    Actor(Actor),
}

/// What a save has beside its body.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Header {
    pub(super) format: Format,
    /// The version that it was read from. It is always written as [`VERSION`].
    pub(super) version: u32,
    pub(super) names: NameTable,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Json<B> {
    panoply_save: u32,
    of: B,
}

pub(super) fn encode(header: &Header, body: Body<&SavedWorld, &SavedCharacter>) -> Vec<u8> {
    const CANNOT_FAIL: &str = "saved types are plain data, which every format can write";
    let _span = tracing::debug_span!("encode_save").entered();
    if header.format == Format::Json {
        let mut text = serde_json::to_vec_pretty(&Json { panoply_save: VERSION, of: body })
            .expect(CANNOT_FAIL);
        text.push(b'\n');
        return text;
    }
    let start = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
    let mut bytes = postcard::to_extend(&(&header.names, body), start).expect(CANNOT_FAIL);
    let length = (bytes.len() - HEADER) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Header, Body), LoadError> {
    let _span = tracing::debug_span!("decode_save", bytes = bytes.len()).entered();
    if bytes.starts_with(&MAGIC[..8]) || MAGIC.starts_with(bytes) {
        decode_binary(bytes)
    } else {
        decode_json(bytes)
    }
}

fn check_version(version: u32) -> Result<u32, LoadError> {
    match version {
        0 => Err(LoadError::damaged("there is no format 0")),
        1..=VERSION => Ok(version),
        _ => Err(LoadError::newer(version, format!("this release reads up to format {VERSION}"))),
    }
}

fn decode_binary(bytes: &[u8]) -> Result<(Header, Body), LoadError> {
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
    let version = check_version(u32::from_le_bytes(*version))?;
    let (names, body) = match version {
        1 => v1::from_binary(payload)?,
        _ => saved::decode(payload).map_err(|error| match error {
            DecodeError::Unknown => LoadError::newer(version, error),
            DecodeError::Malformed(cause) => LoadError::damaged(cause),
        })?,
    };
    Ok((Header { format: Format::Binary, version, names }, body))
}

fn decode_json(bytes: &[u8]) -> Result<(Header, Body), LoadError> {
    #[derive(Deserialize)]
    struct Mark {
        panoply_save: Option<u32>,
    }

    // An editor may have added a byte-order mark, or saved it as UTF-16.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let mark = serde_json::from_str::<Mark>(&text);
    let json_error = |error: serde_json::Error| {
        // When serde_json skips a number that is cut short, it reports bad syntax and not the end.
        let ends_in_a_number = text.ends_with(['-', '+', '.', 'e', 'E'])
            && serde_json::from_str::<serde_json::Value>(&text).is_err_and(|it| it.is_eof());
        if error.is_eof() || ends_in_a_number { LoadError::Cut } else { LoadError::damaged(error) }
    };
    let version = match mark {
        Ok(Mark { panoply_save: Some(version) }) => check_version(version)?,
        Err(error) if text.contains("\"panoply_save\"") || error.is_eof() => {
            return Err(json_error(error));
        }
        _ => return Err(LoadError::NotASave),
    };
    if is_malformed {
        return Err(LoadError::damaged("it is not UTF-8: save it as that"));
    }
    let body = match version {
        1 => v1::from_json(&text).map_err(json_error)?,
        _ => serde_json::from_str::<Json<Body>>(&text).map(|json| json.of).map_err(|error| {
            if is_new_word(&error) { LoadError::newer(version, error) } else { json_error(error) }
        })?,
    };
    Ok((Header { format: Format::Json, version, names: NameTable::default() }, body))
}

/// Whether the error is an unknown key or variant that is more than one letter from a known one.
/// Serde gives these only as text: the word and then the known ones, each in backticks.
fn is_new_word(error: &serde_json::Error) -> bool {
    let message = error.to_string();
    let mut words = message.split('`').skip(1).step_by(2);
    let word = words.next().unwrap_or_default().to_lowercase();
    message.starts_with("unknown ") && words.all(|known| strsim::osa_distance(&word, known) > 1)
}
