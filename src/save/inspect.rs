//! A save of either kind, and what it holds in words.

use std::fmt;
use std::path::Path;

use gameplay_tags::__private::printable;

use super::envelope::{self, Body, Header};
use super::{ActorSave, Format, LoadError, RealmSave, file};
use crate::{actor_of, owner_of};

/// A save of either kind. Its `Display` says what it holds, and needs no content.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Save {
    /// Of a whole realm.
    Realm(RealmSave),
    /// Of one actor.
    Actor(ActorSave),
}

impl Save {
    /// Reads a save in either format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let (header, body) = envelope::decode(bytes)?;
        Ok(match body {
            Body::Realm(world) => Self::Realm(RealmSave { header, world: Box::new(world) }),
            Body::Actor(character) => Self::Actor(ActorSave { header, character }),
        })
    }

    /// Reads a file in either format.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::from_bytes(&file::read(path.as_ref())?)
    }
}

fn heading(f: &mut fmt::Formatter<'_>, of: &str, header: &Header) -> fmt::Result {
    let format = if header.format == Format::Json { "JSON" } else { "binary" };
    writeln!(f, "A save of {of}: format {}, {format}", header.version)
}

fn indented(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.lines().try_for_each(|line| writeln!(f, "  {}", printable(line)))
}

impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let others = match self {
            Self::Realm(RealmSave { header, world }) => {
                heading(f, "a realm", header)?;
                let (actors, piles) = (world.system.actors().count(), world.inventory.pile_count());
                writeln!(
                    f,
                    "actors: {actors}, piles: {piles}, played: {} s",
                    world.system.elapsed().as_secs_f64()
                )?;
                let links: std::collections::HashMap<_, _> = world.links().collect();
                let mut belongings = world.inventory.describe(&header.names);
                for (owner, side) in world.trades.iter().flat_map(|trade| trade.describe()) {
                    belongings.entry(owner).or_default().push_str(&side);
                }
                for (actor, state) in world.system.describe(&header.names) {
                    match links.get(&owner_of(actor)) {
                        Some(&fed) if fed == actor => writeln!(f, "\n{actor}")?,
                        Some(fed) => writeln!(f, "\n{actor}, linked to {fed}")?,
                        None => writeln!(f, "\n{actor}, linked to nobody")?,
                    }
                    indented(f, &state)?;
                    indented(f, &belongings.remove(&owner_of(actor)).unwrap_or_default())?;
                }
                belongings
            }
            Self::Actor(ActorSave { header, character }) => {
                heading(f, "one actor", header)?;
                let mut belongings = character.inventory.describe(&header.names);
                writeln!(f, "\n{}", character.actor.id())?;
                indented(f, &character.actor.describe(&header.names))?;
                indented(
                    f,
                    &belongings.remove(&owner_of(character.actor.id())).unwrap_or_default(),
                )?;
                belongings
            }
        };
        others.into_iter().try_for_each(|(owner, containers)| {
            writeln!(f, "\nthe containers of {}", actor_of(owner))?;
            indented(f, &containers)
        })
    }
}
