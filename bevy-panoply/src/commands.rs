//! Changing actors through `Commands`.

use bevy_ecs::prelude::*;
use panoply::command::{self, Command, ContainerPath};
use panoply::net::Request;
use panoply::save::SaveFilter;
use panoply::{
    Activation, ActorId, ActorMut, Application, ContainerName, Craft, Deal, EffectSpec, GroundDrop,
    InputId, Key, Loot, NewItem, Realm, RecipeId, Transaction,
};

use crate::backlog::submit;
use crate::{AccessError, CommandError, GameRealm, actor};

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_ecs::system::EntityCommands<'_> {}
}

/// Commands for an entity that is an [`Actor`](crate::Actor).
///
/// Each runs when Bevy applies it. Before the pack has loaded they wait, in order. One that fails
/// is reported as [`Refused`](crate::Refused), even if the entity is gone, and has changed nothing.
/// The exception is `edit_actor`, where the calls before the one that failed stay in effect.
///
/// On a replica, `commit`, `deal`, `craft`, `activate` and `release_input` are sent to the server
/// and predicted, so the same system serves a client and a single-player game.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_panoply::prelude::*;
/// fn ambush(mut commands: Commands) {
///     let hero = commands.spawn(Actor::new("adventurer")).id();
///     commands.spawn(Actor::new("ogre")).give("worn", "club").activate("strike", [hero]);
/// }
/// ```
pub trait ActorCommands: sealed::Sealed {
    /// Puts new items in one of the actor's containers.
    fn give(&mut self, container: impl Key<ContainerName>, item: impl Into<NewItem>) -> &mut Self;

    /// Rolls a loot table into one of the actor's containers: all that falls, or else nothing. The
    /// table's weights read the attributes of the `finder`.
    fn drop_loot(
        &mut self,
        container: impl Key<ContainerName>,
        loot: impl Into<Loot>,
        finder: Option<Entity>,
    ) -> &mut Self;

    /// Puts on the [best](Realm::best) of the actor's gear in one of its containers. A client asks for
    /// the moves that it finds.
    fn wear_best(
        &mut self,
        container: impl Key<ContainerName>,
        formula: impl Into<String>,
    ) -> &mut Self;

    /// Drops a pile or a loot table [on the ground](Realm::drop_on_ground). The actor that holds it gets an
    /// entity, as one from a load does. A client can ask this for a pile of its own.
    fn drop_on_ground(&mut self, drop: GroundDrop) -> &mut Self;

    /// Applies a spec that has been in flight, such as one of a [`Shot`](panoply::Shot).
    fn apply_spec(&mut self, spec: EffectSpec) -> &mut Self;

    /// [Respawns](Realm::respawn) the actor with what a filter takes, or else with its
    /// [progress](SaveFilter::progress). It keeps its entity, its items and its clients.
    fn respawn(&mut self, keep: Option<SaveFilter>) -> &mut Self;

    /// Despawns the actor now, and its entity at the next publish. So
    /// [`ActorDespawned`](crate::ActorDespawned) hands back its items while the entity is still whole.
    fn bury(&mut self) -> &mut Self;

    /// Commits a transaction, over any owners. This entity hears of a refusal.
    fn commit(&mut self, transaction: Transaction) -> &mut Self;

    /// Crafts, buys, sells or takes a step in a trade. This entity hears of a refusal.
    fn deal(&mut self, deal: impl Into<Deal>) -> &mut Self;

    /// Follows a recipe once, into one of the actor's containers. To say more,
    /// [deal](Self::deal) a [`Craft`].
    fn craft(
        &mut self,
        container: impl Key<ContainerName>,
        recipe: impl Key<RecipeId>,
    ) -> &mut Self;

    /// Starts one of the actor's abilities, at any number of targets.
    fn activate(
        &mut self,
        ability: impl Into<Activation>,
        targets: impl IntoIterator<Item = Entity>,
    ) -> &mut Self;

    /// Lets go of one of the actor's inputs.
    fn release_input(&mut self, input: impl Key<InputId>) -> &mut Self;

    /// Applies an effect to the actor, from another actor or else from itself.
    fn apply_effect(&mut self, effect: impl Into<Application>, source: Option<Entity>)
    -> &mut Self;

    /// Makes the actor's items grant to `body`, and to no other.
    fn link_to(&mut self, body: Entity) -> &mut Self;

    /// Does anything else to the actor: `edit_actor(|actor| Ok(actor.add_tag("State.Wet")?))`.
    fn edit_actor(
        &mut self,
        edit: impl FnOnce(&mut ActorMut) -> Result<(), CommandError> + Send + Sync + 'static,
    ) -> &mut Self;
}

impl ActorCommands for EntityCommands<'_> {
    fn give(&mut self, container: impl Key<ContainerName>, item: impl Into<NewItem>) -> &mut Self {
        let (container, item) = (container.to_ref(), item.into());
        queue(self, |realm, actor| {
            let container = Realm::container(realm, actor, container)?;
            // A give is never sent, whatever the game's policy would allow.
            realm.replica().map_or(Ok(()), |_| Err(AccessError::Replica))?;
            Ok(Command::Transaction(Transaction::new().give(container, item)))
        })
    }

    fn drop_loot(
        &mut self,
        container: impl Key<ContainerName>,
        loot: impl Into<Loot>,
        finder: Option<Entity>,
    ) -> &mut Self {
        let (container, mut loot) = (container.to_ref(), loot.into());
        queue(self, move |realm, actor| {
            if let Some(finder) = finder {
                loot = loot.finder(realm.id(finder)?);
            }
            let container = Realm::container(realm, actor, container)?;
            let into = ContainerPath::of(container, realm.inventory().catalog());
            Ok(Command::Drop { into, loot })
        })
    }

    fn wear_best(
        &mut self,
        container: impl Key<ContainerName>,
        formula: impl Into<String>,
    ) -> &mut Self {
        let (container, formula) = (container.to_ref(), formula.into());
        let run = submit(self.id(), move |realm, entity| {
            let container = Realm::container(realm, realm.id(entity)?, container);
            let best = realm.best(container.map_err(AccessError::from)?, &formula);
            let transaction = best.map_err(command::CommandError::from)?.transaction;
            realm.run(entity, Command::Transaction(transaction)).map(drop)
        });
        self.commands_mut().queue(run);
        self
    }

    fn drop_on_ground(&mut self, what: GroundDrop) -> &mut Self {
        queue(self, |_, _| Ok(Command::DropOnGround(what)))
    }

    fn apply_spec(&mut self, spec: EffectSpec) -> &mut Self {
        self.edit_actor(move |actor| Ok(actor.apply_spec(&spec).map(drop)?))
    }

    fn respawn(&mut self, keep: Option<SaveFilter>) -> &mut Self {
        queue(self, |_, actor| Ok(Command::Respawn { actor, keep }))
    }

    fn bury(&mut self) -> &mut Self {
        let bury = submit(self.id(), |realm, entity| {
            let actor = realm.id(entity)?;
            realm.own()?;
            actor::despawn(realm, entity, actor);
            realm.roster.orphan(entity);
            Ok(())
        });
        self.commands_mut().queue(bury);
        self
    }

    fn commit(&mut self, transaction: Transaction) -> &mut Self {
        queue(self, |_, _| Ok(Command::Transaction(transaction)))
    }

    fn deal(&mut self, deal: impl Into<Deal>) -> &mut Self {
        let deal = deal.into();
        queue(self, |_, _| Ok(Command::TypedDeal(deal)))
    }

    fn craft(
        &mut self,
        container: impl Key<ContainerName>,
        recipe: impl Key<RecipeId>,
    ) -> &mut Self {
        let (container, recipe) = (container.to_ref(), recipe.to_ref());
        queue(self, |realm, actor| {
            let into = Realm::container(realm, actor, container)?;
            Ok(Command::TypedDeal(Craft::new(into, recipe).into()))
        })
    }

    fn activate(
        &mut self,
        ability: impl Into<Activation>,
        targets: impl IntoIterator<Item = Entity>,
    ) -> &mut Self {
        let (mut activation, targets) = (ability.into(), Vec::from_iter(targets));
        queue(self, move |realm, actor| {
            for target in targets.into_iter().flat_map(|target| realm.id(target)) {
                activation = activation.target(target);
            }
            Ok(Request::activate(actor, activation).into_command(realm.content()))
        })
    }

    fn release_input(&mut self, input: impl Key<InputId>) -> &mut Self {
        let input = input.to_ref();
        queue(self, |realm, actor| {
            Ok(Request::release_input(actor, input).into_command(realm.content()))
        })
    }

    fn apply_effect(
        &mut self,
        effect: impl Into<Application>,
        source: Option<Entity>,
    ) -> &mut Self {
        let mut application = effect.into();
        queue(self, move |realm, actor| {
            if let Some(source) = source {
                // A source that is gone is an id that no actor has. The target must not stand in for it.
                application =
                    application.source(realm.id(source).unwrap_or(ActorId::from(u64::MAX)));
            }
            Ok(Command::Apply { actor, application })
        })
    }

    fn link_to(&mut self, body: Entity) -> &mut Self {
        queue(self, move |realm, owner| Ok(Command::Link { owner, actor: realm.id(body)? }))
    }

    fn edit_actor(
        &mut self,
        edit: impl FnOnce(&mut ActorMut) -> Result<(), CommandError> + Send + Sync + 'static,
    ) -> &mut Self {
        let edit = submit(self.id(), |realm, entity| edit(&mut realm.actor_mut(entity)?));
        self.commands_mut().queue(edit);
        self
    }
}

/// Queues a command, which is made only when it runs, because its entities may not be actors yet.
/// This is not one of Bevy's entity commands, since those panic if the entity is gone.
fn queue<'a, 'b>(
    commands: &'a mut EntityCommands<'b>,
    make: impl FnOnce(&GameRealm, ActorId) -> Result<Command, AccessError> + Send + Sync + 'static,
) -> &'a mut EntityCommands<'b> {
    let run = submit(commands.id(), |realm, entity| {
        realm.run(entity, make(realm, realm.id(entity)?)?).map(drop)
    });
    commands.commands_mut().queue(run);
    commands
}
