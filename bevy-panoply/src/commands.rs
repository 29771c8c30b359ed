//! Changing actors through `Commands`.

use bevy_ecs::prelude::*;
use panoply::command::Command;
use panoply::net::Request;
use panoply::{
    Activation, ActorId, ActorMut, Application, ContainerName, InputId, Key, NewItem, Realm,
    Transaction,
};

use crate::backlog::submit;
use crate::{AccessError, CommandError, GameRealm};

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
/// On a replica, `commit`, `activate` and `release_input` are sent to the server and predicted, so
/// the same system serves a client and a single-player game.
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

    /// Commits a transaction, over any owners. This entity hears of a refusal.
    fn commit(&mut self, transaction: Transaction) -> &mut Self;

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

    fn commit(&mut self, transaction: Transaction) -> &mut Self {
        queue(self, |_, _| Ok(Command::Transaction(transaction)))
    }

    fn activate(
        &mut self,
        ability: impl Into<Activation>,
        targets: impl IntoIterator<Item = Entity>,
    ) -> &mut Self {
        let (mut activation, targets) = (ability.into(), Vec::from_iter(targets));
        queue(self, move |realm, actor| {
            for target in targets {
                activation = activation.target(realm.id(target)?);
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
                application = application.source(realm.id(source)?);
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
