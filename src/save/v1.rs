//! What format 1 has inside the envelope. It is frozen: released saves depend on every detail.

use definition_kit::saved::{self, v1::NameTable};
use inventory_gas::__private::v1::{SavedCharacter, SavedWorld};
use serde::Deserialize;

use super::{LoadError, envelope};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Body {
    Realm(SavedWorld),
    Actor(Box<SavedCharacter>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Json {
    #[serde(rename = "panoply_save")]
    _version: u32,
    of: Body,
}

pub(super) fn from_binary(payload: &[u8]) -> Result<(saved::NameTable, envelope::Body), LoadError> {
    match postcard::take_from_bytes::<(NameTable, Body)>(payload).map_err(LoadError::damaged)? {
        ((names, body), []) => Ok((names.into(), body.into())),
        _ => Err(LoadError::damaged("there are bytes after its end")),
    }
}

pub(super) fn from_json(text: &str) -> serde_json::Result<envelope::Body> {
    serde_json::from_str::<Json>(text).map(|json| json.of.into())
}

impl From<Body> for envelope::Body {
    fn from(old: Body) -> Self {
        match old {
            Body::Realm(world) => Self::Realm(world.into()),
            Body::Actor(character) => Self::Actor(Box::new((*character).into())),
        }
    }
}
