//! The version of the save format.

use serde::{Deserialize, Serialize};

/// The version that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// The first field of a save that a game encodes itself. It refuses to be read from a later format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == VERSION).then_some(Self).ok_or_else(|| {
            format!("the save has format {version}, and this release reads only format {VERSION}")
        })
    }
}
