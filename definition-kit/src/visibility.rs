//! Who may see a thing over the network.

use serde::{Deserialize, Serialize};

/// Which clients an attribute or a container reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Visibility {
    /// Every client that sees the actor.
    All,
    /// Only the clients that own the actor.
    Owner,
    /// No client.
    None,
}
