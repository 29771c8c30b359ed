//! Why an item gives what it gives, and not the rest.

use std::fmt;

use ability_system::{AbilitySystem, Suppression};
use inventory_core::{AffixId, FilterMiss, ItemId};

use crate::catalog::Filter;
use crate::ledger::Held;
use crate::reconcile::recipient;
use crate::{Granted, ItemSetId, LinkedInventory};

/// How one grant stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is granted, and in force.
    InForce,
    /// It is granted, but the effect is suppressed.
    Suppressed(Suppression),
    /// The item is not where one of the filters wants it.
    Filtered(FilterMiss),
    /// The `when` formula does not hold.
    WhenFails,
    /// The `requires` of the item, or of one that it inherits from, is [unmet](Why::unmet).
    SwitchedOff,
    /// The item's owner is linked to no actor.
    Unlinked,
    /// The linked actor has no ability system.
    NoAbilitySystem,
    /// The linked actor is out of play.
    OutOfPlay,
    /// The content no longer has the item's slot, or its container's layout.
    Inert,
    /// The item, or its affix, is no longer with the actor. Only a trace of a revoke says this.
    Gone,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InForce => "in force",
            Self::Suppressed(Suppression::Condition) => "suppressed: `active_if` fails",
            Self::Suppressed(Suppression::Outranked) => {
                "suppressed: stronger instances fill its limit"
            }
            Self::Suppressed(_) => "suppressed by an immunity",
            Self::Filtered(FilterMiss::Containers) => "fails the `containers` filter",
            Self::Filtered(FilterMiss::Slots) => "fails the `slots` filter",
            Self::Filtered(_) => "fails the `states` filter",
            Self::WhenFails => "`when` does not hold",
            Self::SwitchedOff => "switched off: `requires` is unmet",
            Self::Unlinked => "its owner is linked to no actor",
            Self::NoAbilitySystem => "the actor has no ability system",
            Self::OutOfPlay => "the actor is out of play",
            Self::Inert => "its slot or container is no longer in the content",
            Self::Gone => "the item has left the actor",
        })
    }
}

/// One grant of an item.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GrantReport {
    /// What it gives.
    pub granted: Granted,
    /// The affix that it comes from, if not from the item itself.
    pub affix: Option<AffixId>,
    /// The level that it has, or would have.
    pub level: f64,
    /// How it stands.
    pub verdict: Verdict,
}

/// One set that an item is a piece of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetReport {
    /// The set.
    pub set: ItemSetId,
    /// How many distinct pieces count for the linked actor.
    pub pieces: usize,
    /// [`Verdict::InForce`] if this item counts.
    pub verdict: Verdict,
}

/// A requirement that does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unmet {
    /// The item that has it: the one that was asked about, or one that it lies in.
    pub item: ItemId,
    /// Its `requires`, as it is written.
    pub formula: String,
}

/// How everything that an item could give stands.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Why {
    /// Its grants, in the order they were written, then its `bonuses`, then those of its affixes.
    pub grants: Vec<GrantReport>,
    /// Its sets.
    pub sets: Vec<SetReport>,
    /// What keeps it switched off, or would if it were put to use now.
    pub unmet: Option<Unmet>,
}

impl LinkedInventory {
    /// How each grant of an item stands. `None` if there is no such item.
    pub fn why(&self, system: &AbilitySystem, id: ItemId) -> Option<Why> {
        let item = self.inventory.item(id)?;
        let (sheet, off) = (self.catalog.sheet(item), self.switches().keep_off(item));
        let actor = recipient(system, &self.links, item.owner());
        let check = |filter: &Filter, affix| {
            actor?;
            filter.check(&sheet, affix, &item.placement().ok_or(Verdict::Inert)?)?;
            off.map_or(Ok(()), |_| Err(Verdict::SwitchedOff))
        };
        let suppression =
            |index| match self.ledger.items.get(&id)?.grants.iter().find(|it| it.0 == index)? {
                &(_, Held::Effect(handle)) => actor.ok()?.effect(handle)?.suppression(),
                _ => None,
            };
        let grants = sheet.grants().map(|grant| GrantReport {
            granted: grant.granted,
            affix: grant.affix,
            level: grant.level(&sheet),
            verdict: (check(&grant.filter, grant.affix).err())
                .or_else(|| suppression(grant.index).map(Verdict::Suppressed))
                .unwrap_or(Verdict::InForce),
        });
        let sets = sheet.rules.sets.iter().map(|&set| SetReport {
            set,
            pieces: actor.map_or(0, |actor| self.ledger.pieces(actor.id(), set)),
            verdict: check(&self.catalog.set(set).filter, None).err().unwrap_or(Verdict::InForce),
        });
        let unmet =
            off.or((self.is_usable(system, id) == Some(false)).then_some(item)).and_then(|it| {
                let requires = self.catalog.rules(it.kind())?.requires.as_ref()?;
                Some(Unmet { item: it.id(), formula: requires.text.to_string() })
            });
        Some(Why { grants: grants.collect(), sets: sets.collect(), unmet })
    }
}
