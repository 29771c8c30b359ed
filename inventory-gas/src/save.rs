//! Both stores and their links, saved together. Grants are not saved, but derived again.

pub mod v1;

use std::sync::Arc;

use ability_system::__private::{
    Missing, SaveActor, SaveFilter, SaveSystem, SavedActor, SavedSystem, Tally,
};
use ability_system::{AbilitySystem, ActorId, ActorView, NoSuchActor};
use definition_kit::__private::NewInconsistent;
use definition_kit::Problems;
use definition_kit::saved::{
    Inconsistent, NameTable, Reader, Redirect, Report, State, Versioned, Whole, Writer,
};
use inventory_core::__private::{DuplicateItem, Follow, Install, SaveItems, SavedInventory};
use inventory_core::{ExtractedItem, ItemId, OwnerId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::ground::SendGround;
use crate::trade::{SavedTrade, SendTrades};
use crate::{GearCatalog, Ground, LinkedInventory, owner_of};

definition_kit::records! {
    /// Every actor, item and link.
    pub struct SavedWorld {
        /// The actors.
        pub system: SavedSystem,
        /// The items.
        pub inventory: SavedInventory,
        /// Each owner whose items grant to an actor, with that actor.
        links: Vec<(Whole, Whole)>,
        /// The open trades.
        #[serde(default)]
        pub trades: Vec<SavedTrade>,
        /// How many trades have ever been opened.
        #[serde(default)]
        trades_opened: Whole,
        #[serde(default)]
        grounds: Vec<Ground>,
    }

    /// One actor with its containers, and perhaps those of its linked owners.
    pub struct SavedCharacter {
        /// The actor.
        pub actor: SavedActor,
        /// The items.
        pub inventory: SavedInventory,
    }
}

/// Every actor, item and link, for the game to encode in any serde format. Grants are not saved,
/// because a load derives them again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GearSave(Versioned<SavedWorld>);

impl State for SavedWorld {
    const NAME: &str = "GearSave";
    const VERSION: u32 = 2;
    type V1 = v1::SavedWorld;
}

impl GearSave {
    /// Saves both stores, without the events that wait to be drained.
    pub fn of(system: &AbilitySystem, items: &LinkedInventory) -> Self {
        Self(Versioned(items.save(system, &mut Writer::spelling())))
    }

    /// Makes both stores again. A change of content never fails the load: the report lists what
    /// had to be adjusted.
    pub fn load(
        &self,
        catalog: GearCatalog,
    ) -> Result<(AbilitySystem, LinkedInventory, Report), Inconsistent> {
        let names = NameTable::default();
        let mut reader = Reader::new(&names, &());
        let (system, items) = self.0.0.load(&catalog, &mut reader)?;
        Ok((system, items, reader.into_report()))
    }
}

/// Whose containers an actor save takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Owners {
    /// The actor's own.
    #[default]
    Own,
    /// Those of every owner that is linked to it, too.
    Linked,
}

/// Whether the saved ids mean the same in the world where the actor is restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ids {
    /// It is the same world: items keep their ids.
    Keep,
    /// It is another world. Items get new ids, and a source must match by more than its id.
    Renew,
}

/// Why a saved actor was not brought back. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The actor to restore onto is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// The saved actor had an ability system, and this one has none.
    #[error("the save needs an ability system, and the actor has none")]
    NoAbilitySystem,
    /// The save has the containers of more linked owners than the actor has.
    #[error(
        "the save has a linked owner's containers, and the actor has no such owner to take them"
    )]
    NoSuchOwner,
    /// One of the items, or some of its units, is with another owner now.
    #[error(transparent)]
    DuplicateItem(#[from] DuplicateItem),
    /// The save contradicts itself.
    #[error("the save contradicts itself: {0}")]
    Inconsistent(#[from] Inconsistent),
}

impl RestoreError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchActor(error) => error.reason(),
            Self::NoAbilitySystem => "no_ability_system",
            Self::NoSuchOwner => "no_such_owner",
            Self::DuplicateItem(_) => "duplicate_item",
            Self::Inconsistent(_) => "inconsistent",
        }
    }
}

impl SavedWorld {
    /// Each linked owner with its actor.
    pub fn links(&self) -> impl Iterator<Item = (OwnerId, ActorId)> + '_ {
        self.links.iter().map(|&(owner, actor)| (OwnerId::new(owner.0), actor.get()))
    }

    /// Makes both stores again, with no events waiting.
    pub fn load(
        &self,
        catalog: &GearCatalog,
        reader: &mut Reader<'_>,
    ) -> Result<(AbilitySystem, LinkedInventory), Inconsistent> {
        let inventory = self.inventory.load(catalog.inventory().clone(), reader)?;
        let mut linked = LinkedInventory::around(inventory, catalog.clone());
        let actors: FxHashSet<ActorId> = self.system.actors().collect();
        for (owner, actor) in self.links() {
            Inconsistent::unless(actors.contains(&actor), || {
                format!("{owner} is linked to {actor}, which is not there")
            })?;
            Inconsistent::unless(linked.links.actor(owner).is_none(), || {
                format!("{owner} is linked twice")
            })?;
            linked.links.set(owner, Some(actor));
        }
        let system = self.system.load(catalog.abilities().clone(), reader, &mut linked)?;
        linked.inventory.owners().for_each(|owner| linked.refresh_capacities(&system, owner));
        linked.trades.opened = self.trades_opened.0;
        self.trades.iter().try_for_each(|trade| linked.resume_trade(trade, reader))?;
        self.grounds.iter().try_for_each(|ground| linked.resume_ground(&system, ground))?;
        linked.forget_events();
        linked.lend(&system, |rules| {
            let inventory = &linked.inventory;
            self.inventory.report_misfits(
                inventory,
                inventory.owners(),
                Some(rules),
                |id| id,
                reader,
            );
        });
        Ok((system, linked))
    }
}

impl LinkedInventory {
    fn other_owners(&self, actor: ActorId) -> impl Iterator<Item = OwnerId> + '_ {
        self.links.owners(actor).iter().copied().filter(move |&owner| owner != owner_of(actor))
    }

    /// Pairs each saved owner with the live owner that takes its containers.
    fn pair_owners(
        &self,
        actor: ActorId,
        own: OwnerId,
        saved: impl Iterator<Item = OwnerId>,
        ids: Ids,
    ) -> Result<Vec<(OwnerId, OwnerId)>, RestoreError> {
        let mut saved: Vec<OwnerId> = saved.filter(|&owner| owner != own).collect();
        let mut live: Vec<OwnerId> = self.other_owners(actor).collect();
        let mut pairs = vec![(own, owner_of(actor))];
        if ids == Ids::Keep {
            let mut free = FxHashSet::from_iter(live.iter().copied());
            pairs.extend(saved.extract_if(.., |owner| free.remove(owner)).map(|same| (same, same)));
            live.retain(|owner| free.contains(owner));
        }
        if saved.len() > live.len() {
            return Err(RestoreError::NoSuchOwner);
        }
        pairs.extend(saved.into_iter().zip(live));
        Ok(pairs)
    }
}

/// Saving and restoring as one part of a larger save.
#[easy_ext::ext(SaveGear)]
pub impl LinkedInventory {
    /// All that cannot be derived, of both stores.
    fn save(&self, system: &AbilitySystem, writer: &mut Writer) -> SavedWorld {
        SavedWorld {
            system: system.save(writer),
            inventory: self.lend(system, |rules| {
                self.inventory.save(self.inventory.owners(), Some(rules), writer)
            }),
            links: self
                .links
                .iter()
                .map(|(owner, actor)| (Whole(owner.get()), Whole::of(actor)))
                .collect(),
            trades: self.save_trades(writer),
            trades_opened: Whole(self.trades.opened),
            grounds: self.grounds().cloned().collect(),
        }
    }

    /// Replaces another inventory. This one takes over its undrained events and their limit, and
    /// never reuses an id that it has given out.
    fn succeed(&mut self, mut old: Self) {
        self.inventory.count_on_from(&old.inventory);
        self.trades.opened = self.trades.opened.max(old.trades.opened);
        std::mem::swap(self.inventory.events_mut(), old.inventory.events_mut());
    }

    /// Sets the renames that an insert follows.
    fn set_redirects(&mut self, redirects: Arc<dyn Redirect + Send + Sync>) {
        self.inventory.set_redirects(redirects);
    }

    /// One actor by itself.
    fn save_actor(
        &self,
        system: &AbilitySystem,
        actor: ActorView<'_>,
        filter: &SaveFilter,
        owners: Owners,
        writer: &mut Writer,
    ) -> Result<SavedCharacter, Problems> {
        let others = self.other_owners(actor.id()).filter(|_| owners == Owners::Linked);
        let owners = std::iter::once(owner_of(actor.id())).chain(others);
        Ok(SavedCharacter {
            actor: actor.save(filter, writer)?,
            inventory: self.lend(system, |rules| self.inventory.save(owners, Some(rules), writer)),
        })
    }

    /// Brings a saved actor back onto a live one, and hands back the piles that this removes.
    ///
    /// A saved linked owner's containers go to the owner of the same id if that is linked to the
    /// actor, and else to the lowest linked owner that is still free.
    fn restore(
        &mut self,
        system: &mut AbilitySystem,
        actor: ActorId,
        saved: &SavedCharacter,
        (ids, missing): (Ids, Missing),
        reader: &mut Reader<'_>,
    ) -> Result<(Tally, Vec<ExtractedItem>), RestoreError> {
        let target = system.actor(actor)?;
        if saved.actor.has_ability_system() && !target.has_ability_system() {
            return Err(RestoreError::NoAbilitySystem);
        }
        let mut restoration = saved.actor.read(target, reader)?;
        let mut belongings = saved.inventory.read(self.catalog.inventory(), reader)?;
        let pairs =
            self.pair_owners(actor, owner_of(saved.actor.id()), belongings.owners(), ids)?;
        let heirs = FxHashMap::from_iter(pairs.iter().copied());
        belongings.reassign(|old| heirs.get(&old).copied());
        let owners: Vec<OwnerId> = pairs.into_iter().map(|pair| pair.1).collect();
        let mut new_ids = FxHashMap::default();
        if ids == Ids::Renew {
            new_ids = belongings.renumber(&self.inventory);
            restoration.import(|old| new_ids.get(&ItemId::new(old)).map(|new| new.get()));
        } else {
            belongings.reclaim(&self.inventory, &owners)?;
        }

        // Nothing can fail from here on. A container that the save lacks comes back empty.
        owners.iter().for_each(|&owner| _ = self.end_trade(owner));
        let containers = owners.iter().flat_map(|&owner| self.inventory.containers(owner));
        let emptied: Vec<_> =
            containers.filter_map(|c| Some((c.id().owner_and_name()?, c.layout_id()))).collect();
        let replaced = self.change(system, |inventory, _| {
            owners.iter().flat_map(|&owner| inventory.remove_owner(owner)).collect()
        });
        let tally = restoration.carry_out(system, self, missing, reader, |linked, system| {
            linked.change(system, |inventory, context| {
                let installed = inventory.install(&belongings);
                debug_assert!(installed.is_ok(), "duplicates were checked for");
                for ((owner, name), layout) in emptied {
                    let _ = inventory.add_container(owner, name, layout, context);
                }
            });
        });
        owners.iter().for_each(|&owner| self.refresh_capacities(system, owner));
        self.lend(system, |rules| {
            let new_id = |old| new_ids.get(&old).copied().unwrap_or(old);
            saved.inventory.report_misfits(&self.inventory, owners, Some(rules), new_id, reader);
        });
        Ok((tally, belongings.leftovers(&self.inventory, replaced)))
    }
}
