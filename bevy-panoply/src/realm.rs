//! The realm as a resource.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::time::Duration;

use bevy_ecs::prelude::*;
use panoply::command::{Command, Outcome};
use panoply::net::{Replica, Request, RequestId, Status};
use panoply::save::{self, ReloadError, Report};
use panoply::{
    ActorId, ActorMut, ActorView, AttributeId, ContainerId, ContainerName, Content, Key, Realm,
    Receipt, TickError, Transaction, actor_of, owner_of,
};

use crate::roster::Roster;
use crate::{AccessError, CommandError, Refused};

/// The game's [`Realm`], with its actors addressed by [`Entity`].
///
/// It is there from the start, and empty until the pack has loaded. It dereferences to the realm
/// for all other reading: `inventory()`, `preview(..)`, `content()`.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_panoply::prelude::*;
/// # #[derive(Component)] struct Player;
/// fn drink(mut realm: ResMut<GameRealm>, player: Single<Entity, With<Player>>) -> Result {
///     if realm.attribute(*player, "Health").is_some_and(|health| health < 20.0) {
///         realm.actor_mut(*player)?.activate("drink")?;
///     }
///     Ok(())
/// }
/// # bevy_ecs::system::assert_is_system::<(), (), _>(drink);
/// ```
#[derive(Resource, Debug)]
pub struct GameRealm {
    pub(crate) side: Side,
    pub(crate) roster: Roster,
    pub(crate) refusals: Vec<Refused>,
    /// How many times content has been put in.
    pub(crate) packs: u64,
    /// Increases whenever actors may have come, gone or been replaced without the plugin knowing.
    /// Within one epoch, an actor's version tells whether it has changed.
    pub(crate) epoch: u64,
    /// How many times the game has been replaced by one in which ids mean other actors.
    pub(crate) games: u64,
}

#[derive(Debug)]
pub(crate) enum Side {
    Authority(Box<Realm>),
    Replica {
        replica: Box<Replica>,
        /// The entity that each unanswered request was made for.
        askers: BTreeMap<RequestId, Entity>,
    },
}

/// A run condition: the pack has loaded, and the realm has its definitions.
pub fn pack_is_loaded(realm: Res<GameRealm>) -> bool {
    realm.is_loaded()
}

impl GameRealm {
    pub(crate) fn new() -> Self {
        let content = Content::builder().build().expect("the built-in content compiles");
        Self {
            side: Side::Authority(Box::new(Realm::new(content))),
            roster: Roster::default(),
            refusals: Vec::new(),
            packs: 0,
            epoch: 0,
            games: 0,
        }
    }

    /// Whether the pack has loaded.
    pub fn is_loaded(&self) -> bool {
        self.packs > 0
    }

    /// An entity's actor, as the rest of Panoply names it.
    pub fn id(&self, entity: Entity) -> Result<ActorId, AccessError> {
        self.actor(entity).map(ActorView::id)
    }

    /// An actor's entity.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.roster.entity(actor)
    }

    /// The entity that an owner's items grant to: itself, unless it has been
    /// [linked](crate::ActorCommands::link_to) to another.
    pub fn body(&self, owner: Entity) -> Option<Entity> {
        let owner = self.roster.actor(owner)?;
        self.entity(match &self.side {
            Side::Authority(realm) => realm.links().actor(owner_of(owner))?,
            Side::Replica { replica, .. } => replica.body_of(owner)?,
        })
    }

    /// An actor, to read: its attributes, tags, effects and abilities.
    pub fn actor(&self, entity: Entity) -> Result<ActorView<'_>, AccessError> {
        self.check_loaded()?;
        let actor = self.roster.actor(entity).and_then(|id| Realm::actor(self, id).ok());
        actor.ok_or_else(|| {
            if self.is_current() {
                AccessError::NotAnActor(entity)
            } else {
                AccessError::NotConnected
            }
        })
    }

    /// An attribute's current value, if the entity is an actor and has it.
    pub fn attribute(&self, entity: Entity, attribute: impl Key<AttributeId>) -> Option<f64> {
        self.actor(entity).ok()?.attribute(attribute)
    }

    /// The container that an actor has under a name.
    pub fn container(
        &self,
        entity: Entity,
        name: impl Key<ContainerName>,
    ) -> Result<ContainerId, AccessError> {
        Ok(Realm::container(self, self.id(entity)?, name)?)
    }

    /// An actor, to change at once. A replica refuses this, because such changes cannot be sent:
    /// start an ability with [`run`](Self::run) in a system that clients have too.
    pub fn actor_mut(&mut self, entity: Entity) -> Result<ActorMut<'_>, AccessError> {
        let actor = self.id(entity)?;
        self.own()?.actor_mut(actor).map_err(|_| AccessError::NotAnActor(entity))
    }

    /// Commits a transaction at once. A replica sends it to the server, and gives the predicted
    /// receipt, which is empty if it predicts no success. The owner of the first pile or container
    /// in the transaction then hears of a rejection.
    pub fn commit(&mut self, transaction: &Transaction) -> Result<Receipt, CommandError> {
        self.check_loaded()?;
        let Side::Replica { replica, askers } = &mut self.side else {
            return Ok(self.own()?.commit(transaction)?);
        };
        let inventory = replica.realm().inventory();
        let owner = transaction.operations().first().and_then(|first| match first.items().next() {
            Some(item) => Some(inventory.item(item.id()?)?.owner()),
            None => Some(inventory.container(first.container()?.id()?)?.owner()),
        });
        let id = replica.request(transaction.clone())?;
        askers.extend(owner.and_then(|owner| Some((id, self.roster.entity(actor_of(owner))?))));
        self.epoch += 1;
        Ok(replica.prediction(id).and_then(|it| it.receipt()).cloned().unwrap_or_default())
    }

    /// Runs any [command](panoply::command) at once. A replica sends it to the server instead, and
    /// has no outcome to give. `asker` then hears of a rejection.
    pub fn run(
        &mut self,
        asker: Entity,
        command: Command,
    ) -> Result<Option<Outcome>, CommandError> {
        self.check_loaded()?;
        if self.replica().is_some() {
            let request = Request::from_command(command, self.content());
            return self.request(asker, request.ok_or(AccessError::Replica)?).map(|_| None);
        }
        self.epoch += u64::from(matches!(command, Command::Spawn(_) | Command::Despawn(_)));
        Ok(Some(command.run(self.own()?)?))
    }

    /// On a replica: asks the server for anything, and predicts it. The id is that of its
    /// [prediction](Replica::prediction) and its answer. `asker` hears of a refusal.
    pub fn request(
        &mut self,
        asker: Entity,
        request: impl Into<Request>,
    ) -> Result<RequestId, CommandError> {
        let Side::Replica { replica, askers } = &mut self.side else {
            return Err(AccessError::NotConnected.into());
        };
        let id = replica.request(request)?;
        askers.insert(id, asker);
        self.epoch += 1;
        Ok(id)
    }

    /// The whole realm, to change at once: to load a save, or to hand out a container.
    ///
    /// Anything may be done with it, even putting a clone in its place. The next publish looks at
    /// every actor once, gives an entity to each that is new, and despawns those of the gone. An
    /// entity stays with the id that it has.
    pub fn authority(&mut self) -> Result<&mut Realm, AccessError> {
        self.epoch += 1;
        self.own()
    }

    /// Starts again with an empty realm that decides for itself: for a new game, or to leave a
    /// server. See [`restart_with`](Self::restart_with).
    pub fn restart(&mut self) {
        self.restart_with(Realm::new(self.content().clone()));
    }

    /// Goes on with another game, such as a save of another run that was loaded with this realm's
    /// [`content`](Realm::content).
    ///
    /// Its ids may be other actors than today's. So every actor's entity is despawned and each of
    /// its own gets a new one, and a [`RealmServer`](crate::net::RealmServer) is removed, with all
    /// that its clients owned.
    pub fn restart_with(&mut self, realm: Realm) {
        self.replace(Side::Authority(Box::new(realm)));
    }

    /// Becomes this replica, and follows its server from now on. Every actor's entity is despawned.
    ///
    /// Make the replica with this realm's [`content`](Realm::content), even if the pack has yet to
    /// load.
    pub fn join(&mut self, replica: Replica) {
        self.replace(Side::Replica { replica: Box::new(replica), askers: BTreeMap::new() });
    }

    /// The replica, if the realm is one: its status, and the actors that the client owns.
    pub fn replica(&self) -> Option<&Replica> {
        match &self.side {
            Side::Authority(_) => None,
            Side::Replica { replica, .. } => Some(replica),
        }
    }

    /// Like [`authority`](Self::authority), for callers that keep the roster right themselves.
    pub(crate) fn own(&mut self) -> Result<&mut Realm, AccessError> {
        self.check_loaded()?;
        match &mut self.side {
            Side::Authority(realm) => Ok(realm),
            Side::Replica { .. } => Err(AccessError::Replica),
        }
    }

    /// Whether it holds the game's present state. It does not while it waits for a pack or a
    /// server.
    pub(crate) fn is_current(&self) -> bool {
        self.is_loaded() && self.replica().is_none_or(|it| it.status() == Status::Connected)
    }

    pub(crate) fn tick(&mut self, time: Duration) -> Result<(), TickError> {
        match &mut self.side {
            Side::Authority(realm) => realm.tick(time)?,
            Side::Replica { replica, .. } => replica.tick(time),
        }
        Ok(())
    }

    /// The first pack is a hot reload too, so that ids taken before it keep their meaning.
    pub(crate) fn set_content(&mut self, content: &Content) -> Result<Report, ReloadError> {
        let report = match &mut self.side {
            Side::Authority(realm) => save::hot_reload(realm, content)?,
            Side::Replica { replica, .. } => {
                replica.set_content(content)?;
                Report::default()
            }
        };
        self.packs += 1;
        self.epoch += 1;
        Ok(report)
    }

    fn replace(&mut self, side: Side) {
        if let Side::Replica { askers, .. } = std::mem::replace(&mut self.side, side) {
            let error = || CommandError::Rejected { reason: "interrupted".into() };
            self.refusals
                .extend(askers.into_values().map(|entity| Refused { entity, error: error() }));
        }
        self.roster.retain(|_| false);
        self.games += 1;
        self.epoch += 1;
    }

    fn check_loaded(&self) -> Result<(), AccessError> {
        if self.is_loaded() { Ok(()) } else { Err(AccessError::NotLoaded) }
    }
}

impl Deref for GameRealm {
    type Target = Realm;

    fn deref(&self) -> &Realm {
        match &self.side {
            Side::Authority(realm) => realm,
            Side::Replica { replica, .. } => replica.realm(),
        }
    }
}
