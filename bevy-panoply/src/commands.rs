//! Changing actors through `Commands`.

use bevy_ecs::prelude::*;
use panoply::net::Request;
use panoply::{
    Activation, ActorMut, Application, ContainerName, InputId, Key, NewItem, Transaction,
};

use crate::backlog::submit;
use crate::{CommandError, GameRealm};

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_ecs::system::EntityCommands<'_> {}
}

/// Commands for an entity that is an [`Actor`](crate::Actor).
///
/// Each runs when Bevy applies it. Before the pack has loaded they wait, in order. One that fails
/// is reported as [`Refused`](crate::Refused), even if the entity is gone, and has changed nothing,
/// but for what an `edit_actor` did before the call that failed.
///
/// On a replica, `commit`, `activate` and `release_input` are sent to the server and predicted, so
/// the same system serves a client and a game for one.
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
        queue(self, |realm, entity| {
            let give = Transaction::new().give(realm.container(entity, container)?, item);
            realm.own()?.commit(&give)?;
            Ok(())
        })
    }

    fn commit(&mut self, transaction: Transaction) -> &mut Self {
        queue(self, |realm, entity| {
            realm.id(entity)?;
            if realm.replica().is_some() {
                return realm.request(entity, transaction).map(drop);
            }
            realm.own()?.commit(&transaction)?;
            Ok(())
        })
    }

    fn activate(
        &mut self,
        ability: impl Into<Activation>,
        targets: impl IntoIterator<Item = Entity>,
    ) -> &mut Self {
        let (mut activation, targets) = (ability.into(), Vec::from_iter(targets));
        queue(self, move |realm, entity| {
            for target in targets {
                activation = activation.target(realm.id(target)?);
            }
            if realm.replica().is_some() {
                let request = Request::activate(realm.id(entity)?, activation);
                return realm.request(entity, request).map(drop);
            }
            realm.actor_mut(entity)?.activate(activation)?;
            Ok(())
        })
    }

    fn release_input(&mut self, input: impl Key<InputId>) -> &mut Self {
        let input = input.to_ref();
        queue(self, |realm, entity| {
            if realm.replica().is_some() {
                let request = Request::release_input(realm.id(entity)?, input);
                return realm.request(entity, request).map(drop);
            }
            realm.actor_mut(entity)?.release_input(input);
            Ok(())
        })
    }

    fn apply_effect(
        &mut self,
        effect: impl Into<Application>,
        source: Option<Entity>,
    ) -> &mut Self {
        let mut effect = effect.into();
        queue(self, move |realm, entity| {
            if let Some(source) = source {
                effect = effect.source(realm.id(source)?);
            }
            realm.actor_mut(entity)?.apply(effect)?;
            Ok(())
        })
    }

    fn link_to(&mut self, body: Entity) -> &mut Self {
        queue(self, move |realm, entity| {
            let (owner, body) = (realm.id(entity)?, realm.id(body)?);
            Ok(realm.own()?.link(owner, body)?)
        })
    }

    fn edit_actor(
        &mut self,
        edit: impl FnOnce(&mut ActorMut) -> Result<(), CommandError> + Send + Sync + 'static,
    ) -> &mut Self {
        queue(self, |realm, entity| edit(&mut realm.actor_mut(entity)?))
    }
}

/// It is no entity command, since one of those would panic if the entity were gone.
fn queue<'a, 'b>(
    commands: &'a mut EntityCommands<'b>,
    work: impl FnOnce(&mut GameRealm, Entity) -> Result<(), CommandError> + Send + Sync + 'static,
) -> &'a mut EntityCommands<'b> {
    let entity = commands.id();
    commands.commands_mut().queue(submit(entity, work));
    commands
}
