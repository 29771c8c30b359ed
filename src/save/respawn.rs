//! Starting an actor over. It keeps its id, and so its items, links, entity and clients.

use ability_system::__private::StartOver;
use definition_kit::saved::{NameTable, Reader};

use super::SaveFilter;
use crate::{
    AbilitySystem, ActorId, ArchetypeId, ExtractedItem, NoSuchActor, Problems, Realm, actor_of,
    owner_of,
};

/// The pools that a respawn fills, each with its maximum.
const POOLS: [[&str; 2]; 2] =
    [["Health.Health", "Health.MaxHealth"], ["Stamina.Stamina", "Stamina.MaxStamina"]];

/// Why an actor was not started over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RespawnError {
    /// The actor is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// The filter names something unknown, or something twice.
    #[error("the filter has mistakes:\n{0}")]
    Filter(#[from] Problems),
    /// The content has no archetype for the actor, so there is nothing to start from.
    #[error("{0} has no archetype: give it one with `set_archetype`")]
    NoArchetype(ActorId),
}

impl RespawnError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchActor(error) => error.reason(),
            Self::Filter(_) => "bad_filter",
            Self::NoArchetype(_) => "unknown_name",
        }
    }
}

impl Realm {
    /// Brings an actor back as its archetype spawns it, but with what a filter takes of it now, and
    /// with full `Health` and `Stamina`. [`SaveFilter::progress`] suits most games.
    ///
    /// It is the same actor, so it keeps its items, its links and its clients.
    pub fn respawn(&mut self, actor: ActorId, keep: &SaveFilter) -> Result<(), RespawnError> {
        let archetype = self.check_respawn(actor, keep)?;
        // What is kept must not be dead.
        self.fill_pools(actor);
        self.start_over(actor, archetype, keep);
        self.fill_pools(actor);
        Ok(())
    }

    /// Despawns every actor but the `travellers` and those that are linked with them, and hands back
    /// the items of the despawned. Each that stays starts over with what a filter takes of it, as
    /// in a [respawn](Self::respawn), but its health and stamina are not filled.
    ///
    /// The clock and the random numbers go on, so no level repeats the rolls of another.
    pub fn change_level(
        &mut self,
        travellers: &[ActorId],
        keep: &SaveFilter,
    ) -> Result<Vec<ExtractedItem>, RespawnError> {
        let bodies = travellers.iter().filter_map(|&actor| self.links().actor(owner_of(actor)));
        let bodies = Vec::from_iter(travellers.iter().copied().chain(bodies));
        let owners =
            bodies.iter().flat_map(|&body| self.links().owners(body)).map(|&it| actor_of(it));
        let owners = owners.filter(|&owner| self.actor(owner).is_ok());
        let staying =
            bodies.iter().copied().chain(owners).map(|it| Ok((it, self.check_respawn(it, keep)?)));
        let staying =
            staying.collect::<Result<std::collections::BTreeMap<_, _>, RespawnError>>()?;

        let others = Vec::from_iter(
            self.system.actors().map(|it| it.id()).filter(|it| !staying.contains_key(it)),
        );
        let left =
            others.into_iter().flat_map(|actor| self.despawn(actor).unwrap_or_default()).collect();
        staying.into_iter().for_each(|(actor, archetype)| self.start_over(actor, archetype, keep));
        Ok(left)
    }

    fn check_respawn(
        &self,
        actor: ActorId,
        keep: &SaveFilter,
    ) -> Result<ArchetypeId, RespawnError> {
        let (archetype, catalog) = (self.actor(actor)?.archetype(), self.system.catalog());
        keep.validate(catalog)?;
        archetype
            .filter(|&it| catalog.archetypes().get(it).is_some())
            .ok_or(RespawnError::NoArchetype(actor))
    }

    fn start_over(&mut self, actor: ActorId, archetype: ArchetypeId, keep: &SaveFilter) {
        let mut nursery = AbilitySystem::new(self.system.catalog().clone());
        nursery.set_seed(self.random().to_bits());
        let newborn = nursery.spawn(archetype, &mut ()).ok().and_then(|it| nursery.actor(it).ok());
        let restores = newborn.and_then(|it| self.actor(actor).ok()?.start_over(it, keep));
        let names = NameTable::default();
        let mut reader = Reader::new(&names, &());
        for (restore, missing) in restores.into_iter().flatten() {
            restore.carry_out(&mut self.system, &mut self.linked, missing, &mut reader, |_, _| {});
        }
    }

    fn fill_pools(&mut self, actor: ActorId) {
        for [pool, max] in POOLS {
            if let Some((max, Ok(mut actor))) =
                self.attribute(actor, max).map(|max| (max, self.actor_mut(actor)))
            {
                let _ = actor.set_base(pool, max);
            }
        }
    }
}
