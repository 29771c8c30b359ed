//! The affixes and the rarity of a pile.

mod draw;
mod new;

use definition_kit::ValueName;
pub use draw::{Dice, LendRandom, RollItems};
pub(crate) use draw::{Pools, draw_rolls};
pub use new::NewAffix;

use crate::goods::Counters;
use crate::{AffixId, RarityId};

/// One affix of a pile, with its rolls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Affix {
    pub(crate) id: AffixId,
    pub(crate) rolls: Counters,
}

impl Affix {
    /// Which affix it is. If the content no longer defines that, it is inert.
    #[inline]
    pub fn id(&self) -> AffixId {
        self.id
    }

    /// Its rolls, sorted by id. That order can differ between runs.
    #[inline]
    pub fn rolls(&self) -> &[(ValueName, i64)] {
        self.rolls.as_slice()
    }

    /// One of its rolls.
    #[inline]
    pub fn roll(&self, name: ValueName) -> Option<i64> {
        self.rolls.get(name)
    }
}

#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct Rolled {
    pub(crate) rarity: Option<RarityId>,
    /// In the order that they came, and none twice.
    pub(crate) affixes: Vec<Affix>,
}

impl Rolled {
    pub(crate) const NONE: Self = Self { rarity: None, affixes: Vec::new() };

    pub(crate) fn get(&self, id: AffixId) -> Option<&Affix> {
        self.affixes.iter().find(|affix| affix.id == id)
    }
}

/// The order of the affixes does not keep piles apart.
impl PartialEq for Rolled {
    fn eq(&self, other: &Self) -> bool {
        (self.rarity, self.affixes.len()) == (other.rarity, other.affixes.len())
            && self.affixes.iter().all(|affix| other.affixes.contains(affix))
    }
}
