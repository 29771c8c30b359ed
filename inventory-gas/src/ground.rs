//! Loot on the ground: actors that hold what has been dropped, and go once they are empty.

use ability_system::__private::Hosted;
use ability_system::{AbilitySystem, ActorId, ArchetypeId, UnknownName};
use definition_kit::__private::NewInconsistent;
use definition_kit::json::is_default;
use definition_kit::saved::{Inconsistent, Real, Whole};
use gameplay_tags::{Key, OwnedKey};
use inventory_core::{
    ContainerId, ExtractedItem, ItemId, OwnerId, Refusal, Transaction, TransactionError,
};
use serde::{Deserialize, Serialize};

use crate::__private::ArchetypeContainers;
use crate::fork::Fork;
use crate::{GearCatalog, LinkedInventory, Loot, LootError, actor_of, owner_of};

/// What to drop on the ground, where, and for whom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct GroundDrop {
    what: What,
    #[serde(default, skip_serializing_if = "is_default")]
    archetype: Option<OwnedKey<ArchetypeId>>,
    #[serde(default, skip_serializing_if = "is_default")]
    location: Option<[Real; 3]>,
    #[serde(default, skip_serializing_if = "is_default")]
    only_for: Option<Vec<ActorId>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum What {
    Pile {
        item: ItemId,
        units: Option<u32>,
    },
    Loot(Loot),
    AllOf(ActorId),
    #[serde(skip)]
    Items(Vec<ExtractedItem>),
}

impl GroundDrop {
    fn of(what: What) -> Self {
        Self { what, archetype: None, location: None, only_for: None }
    }

    /// A whole pile.
    pub fn pile(item: ItemId) -> Self {
        Self::of(What::Pile { item, units: None })
    }

    /// Some units of a pile.
    pub fn units(item: ItemId, units: u32) -> Self {
        Self::of(What::Pile { item, units: Some(units) })
    }

    /// What a loot table gives.
    pub fn loot(loot: impl Into<Loot>) -> Self {
        Self::of(What::Loot(loot.into()))
    }

    /// All that lies in an actor's own containers.
    pub fn all_of(actor: ActorId) -> Self {
        Self::of(What::AllOf(actor))
    }

    /// Piles that the game holds, such as those that a despawn has handed back. A command with these
    /// cannot be logged.
    pub fn items(items: impl IntoIterator<Item = ExtractedItem>) -> Self {
        Self::of(What::Items(items.into_iter().collect()))
    }

    /// The archetype of the actor that holds it, in its first container. It is `ground` by default.
    pub fn archetype(self, archetype: impl Key<ArchetypeId>) -> Self {
        Self { archetype: Some(archetype.to_ref()), ..self }
    }

    /// Where it lies. Panoply only keeps this, and tells the clients.
    pub fn at(self, location: [f64; 3]) -> Self {
        Self { location: Some(location.map(Real)), ..self }
    }

    /// Opens it only to the clients that own one of these actors. By default it is open to all.
    pub fn only_for(self, actors: impl IntoIterator<Item = ActorId>) -> Self {
        Self { only_for: Some(actors.into_iter().collect()), ..self }
    }

    /// What [`at`](Self::at) has set.
    pub fn location(&self) -> Option<[f64; 3]> {
        self.location.map(|location| location.map(|real| real.0))
    }

    /// The pile, if it drops one that is in the inventory.
    pub fn item(&self) -> Option<ItemId> {
        if let What::Pile { item, .. } = self.what { Some(item) } else { None }
    }

    /// The same with names in place of the catalog's ids, so that it can be serialized.
    pub fn by_name(mut self, catalog: &GearCatalog) -> Self {
        if let What::Loot(loot) = &mut self.what {
            *loot = loot.clone().by_name(catalog);
        }
        let archetypes = catalog.abilities().archetypes();
        Self { archetype: self.archetype.map(|key| key.by_name(|id| archetypes.name(id))), ..self }
    }
}

/// What a server checks in a client's request.
#[easy_ext::ext(PlainDrop)]
pub impl GroundDrop {
    /// The same with another id for its pile.
    fn with_item(mut self, real: impl FnOnce(ItemId) -> ItemId) -> Self {
        if let What::Pile { item, .. } = &mut self.what {
            *item = real(*item);
        }
        self
    }

    /// Whether it says no more than what to drop, and where.
    fn is_plain(&self) -> bool {
        self.archetype.is_none() && self.only_for.is_none()
    }
}

/// Why nothing was dropped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GroundError {
    /// The content has no such archetype.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// The location is not finite.
    #[error("the location is not a finite number")]
    BadLocation,
    /// The archetype has no container, or that does not take what was to be dropped.
    #[error(transparent)]
    Refused(#[from] TransactionError),
    /// The loot table gave nothing.
    #[error(transparent)]
    Loot(#[from] LootError),
}

impl GroundError {
    /// The refusal's name.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::UnknownName(_) => "unknown_name",
            Self::BadLocation => "bad_value",
            Self::Refused(error) => error.reason(),
            Self::Loot(error) => error.reason(),
        }
    }
}

definition_kit::records! {
    /// What is known of something that lies on the ground.
    pub struct Ground {
        actor: Whole,
        location: Option<[Real; 3]>,
        dropped_by: Option<Whole>,
        only_for: Option<Vec<Whole>>,
    }
}

impl Ground {
    /// The actor that holds it.
    pub fn actor(&self) -> ActorId {
        self.actor.get()
    }

    /// Where it lies, if the drop said so.
    pub fn location(&self) -> Option<[f64; 3]> {
        self.location.map(|location| location.map(|real| real.0))
    }

    /// The actor that had it. A replica is not told.
    pub fn dropped_by(&self) -> Option<ActorId> {
        self.dropped_by.map(Whole::get)
    }

    /// Whether every client may take from it. A replica is not told, and sees inside only if its own
    /// client may take.
    pub fn is_open_to_all(&self) -> bool {
        self.only_for.is_none()
    }

    /// Whether the clients that own an actor may take from it.
    pub fn is_open_to(&self, actor: ActorId) -> bool {
        self.only_for.as_ref().is_none_or(|actors| actors.contains(&Whole::of(actor)))
    }
}

impl LinkedInventory {
    /// Spawns an actor with what is dropped in its first container, or changes nothing. That actor is
    /// despawned as soon as a transaction empties it. `None` if there was nothing to drop.
    pub fn drop_on_ground(
        &mut self,
        system: &mut AbilitySystem,
        drop: &GroundDrop,
    ) -> Result<Option<ActorId>, GroundError> {
        if drop.location().is_some_and(|at| !at.iter().all(|it| it.is_finite())) {
            return Err(GroundError::BadLocation);
        }
        let owner = match &drop.what {
            What::Pile { item, .. } => self.inventory.item(*item).map(|pile| pile.owner()),
            What::AllOf(actor) => Some(owner_of(*actor)),
            What::Loot(_) | What::Items(_) => None,
        };
        // A spawn cannot be taken back, so it is all tried on a copy first.
        let fork = Fork::of(self, system, self.concerned_by(drop, owner));
        let (spilled, _, mut copied) = fork.try_out(|linked, system| linked.spill(system, drop));
        if spilled?.is_none() {
            system.generator().clone_from(copied.generator());
            return Ok(None);
        }
        let actor = self.spill(system, drop)?;
        self.grounds.extend(actor.map(|actor| {
            let only_for =
                drop.only_for.as_ref().map(|it| it.iter().copied().map(Whole::of).collect());
            let dropped_by = owner.map(|owner| Whole(owner.get()));
            (
                actor,
                Ground { actor: Whole::of(actor), location: drop.location, dropped_by, only_for },
            )
        }));
        Ok(actor)
    }

    /// What is known of an actor that lies on the ground.
    pub fn ground(&self, actor: ActorId) -> Option<&Ground> {
        self.grounds.get(&actor)
    }

    /// All that lies on the ground.
    pub fn grounds(&self) -> impl Iterator<Item = &Ground> {
        self.grounds.values()
    }

    /// Despawns what lies on the ground and is empty. A commit does that by itself, but a deal and an
    /// ability do not, so call this after each tick.
    #[inline]
    pub fn clear_empty_ground(&mut self, system: &mut AbilitySystem) {
        if !self.grounds.is_empty() {
            self.sweep_ground(system, self.grounds.keys().copied().map(owner_of).collect());
        }
    }

    /// The owners that a drop reads: its pile's, its finder, and any that has a pile's id already.
    fn concerned_by(&self, drop: &GroundDrop, owner: Option<OwnerId>) -> Vec<OwnerId> {
        let mut owners = Vec::from_iter(owner);
        match &drop.what {
            What::Loot(loot) => owners.extend(loot.finder.map(owner_of)),
            What::Items(items) => items.iter().for_each(|item| owners.extend(self.twins_of(item))),
            What::Pile { .. } | What::AllOf(_) => {}
        }
        owners
    }

    fn spill(
        &mut self,
        system: &mut AbilitySystem,
        drop: &GroundDrop,
    ) -> Result<Option<ActorId>, GroundError> {
        let archetypes = self.catalog.abilities().archetypes();
        let (archetype, _) = drop
            .archetype
            .as_ref()
            .map_or_else(|| archetypes.find("ground"), |it| archetypes.find(it.key()))?;
        let &(name, _) = self
            .catalog
            .containers_of(archetype)
            .first()
            .ok_or(TransactionError::from(Refusal::NoSuchContainer))?;
        let piles = match drop.what {
            What::AllOf(actor) => self
                .inventory
                .containers(owner_of(actor))
                .flat_map(|it| it.items())
                .map(|it| it.id())
                .collect(),
            _ => Vec::new(),
        };
        let actor = system.spawn(archetype, self)?;
        let (into, new) = (ContainerId::named(owner_of(actor), name), Transaction::new());
        let transaction = match &drop.what {
            &What::Pile { item, units: None } => new.move_to(item, into),
            &What::Pile { item, units: Some(units) } => {
                new.transfer_units(item, units.into(), into)
            }
            What::AllOf(_) => {
                piles.into_iter().fold(new, |so_far, pile| so_far.move_to(pile, into))
            }
            What::Items(items) => items.iter().fold(new, |so_far, item| so_far.insert(item, into)),
            What::Loot(loot) => self.drop_loot(system, into, loot.clone()).map(|_| new)?,
        };
        self.commit(system, &transaction)?;
        Ok(self.inventory.items(owner_of(actor)).next().map(|_| actor))
    }

    /// Despawns those of some owners that lie on the ground and are empty.
    #[cold]
    pub(crate) fn sweep_ground(&mut self, system: &mut AbilitySystem, owners: Vec<OwnerId>) {
        for owner in owners {
            let is_empty = self.inventory.items(owner).next().is_none();
            if is_empty && !self.is_replica && self.grounds.contains_key(&actor_of(owner)) {
                let _ = self.despawn(system, actor_of(owner));
            }
        }
    }
}

/// How what lies on the ground is saved and sent.
#[easy_ext::ext(SendGround)]
pub impl LinkedInventory {
    /// What any client that sees the actor is told.
    fn show_ground(&self, actor: ActorId) -> Option<Ground> {
        self.ground(actor).map(|ground| Ground {
            dropped_by: None,
            only_for: None,
            ..ground.clone()
        })
    }

    /// Puts back what was saved or sent.
    fn resume_ground(
        &mut self,
        system: &AbilitySystem,
        ground: &Ground,
    ) -> Result<(), Inconsistent> {
        let actor = ground.actor();
        Inconsistent::unless(system.actor(actor).is_ok(), || {
            format!("{actor} lies on the ground, and is not there")
        })?;
        self.grounds.insert(actor, ground.clone());
        Ok(())
    }
}
