//! The realm as a resource.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::time::Duration;

use bevy_ecs::prelude::*;
use panoply::__private::{WatchRealm, WatchReplica};
use panoply::command::{self, Command, Outcome};
use panoply::net::{Replica, Request, RequestError, RequestId, Status};
use panoply::save::{self, ReloadError, Report, SaveFilter};
use panoply::{
    AbilityId, Activation, ActorId, ActorMut, ActorView, AttributeId, ContainerId, ContainerName,
    Content, Deal, Dealt, ExtractedItem, Key, Loot, NewItem, Realm, Receipt, TickError,
    Transaction, actor_of, owner_of,
};

use crate::roster::{Roster, Spawner};
use crate::watch::Due;
use crate::{AccessError, CommandError, Departure, Refused};

/// The game's [`Realm`], with its actors addressed by [`Entity`].
///
/// It is there from the start, and empty until the pack has loaded. It dereferences to the realm
/// for all other reading: `inventory()`, `can_commit(..)`, `describe(..)`, `price(..)`, `content()`.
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
    /// The ability of the latest activation, for its refusal to name.
    pub(crate) attempted: Option<AbilityId>,
    /// The seed of the next game.
    seed: u64,
    /// How many times content has been put in.
    pub(crate) packs: u64,
    /// Increases whenever actors may have been replaced. Within one epoch, an actor's version tells
    /// whether it has changed.
    pub(crate) epoch: u64,
    /// The actors that may need an entity, or be gone.
    pub(crate) to_enrol: Due<ActorId>,
    /// The actors whose mirrors may be behind.
    pub(crate) to_mirror: Due<ActorId>,
    /// Who spawns the entities of a game, unless that says otherwise.
    spawner: Spawner,
    /// How many times the game has been replaced by one in which ids mean other actors.
    pub(crate) games: u64,
}

#[derive(Debug)]
pub(crate) enum Side {
    Authority(Box<Realm>),
    Replica {
        replica: Box<Replica>,
        /// The entity that each unanswered request was made for, and the ability that it asks for.
        askers: BTreeMap<RequestId, (Entity, Option<AbilityId>)>,
    },
}

/// How far an actor and its items have come. If two are equal, neither has changed between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    epoch: u64,
    /// Its id, its version and that of its items.
    actor: Option<(ActorId, u64, u64)>,
    /// The version of its body.
    body: Option<(ActorId, u64)>,
}

/// A run condition: the pack has loaded, and the realm has its definitions.
pub fn pack_is_loaded(realm: Res<GameRealm>) -> bool {
    realm.is_loaded()
}

impl GameRealm {
    pub(crate) fn new(seed: u64, spawner: Spawner) -> Self {
        let mut realm = Realm::new(panoply::__private::stand_in_content());
        realm.set_seed(seed);
        let mut roster = Roster::default();
        roster.spawner = spawner;
        Self {
            side: Side::Authority(Box::new(realm)),
            roster,
            refusals: Vec::new(),
            attempted: None,
            seed: seed.wrapping_add(1),
            packs: 0,
            epoch: 0,
            to_enrol: Due::All,
            to_mirror: Due::All,
            spawner,
            games: 0,
        }
    }

    /// Whether the pack has loaded.
    pub fn is_loaded(&self) -> bool {
        self.packs > 0
    }

    /// How often it has [restarted](Self::restart_with) or [joined](Self::join) a server. An id that was
    /// taken while this was another number may mean another actor or item now.
    pub fn restarts(&self) -> u64 {
        self.games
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

    /// Something to compare with later, to learn whether an entity's actor, its items or its
    /// [body](Self::body) may have changed. The passing of time alone is no change.
    pub fn revision(&self, entity: Entity) -> Revision {
        let items = |actor| self.inventory().version(owner_of(actor));
        let body = self.body(entity).and_then(|body| self.actor(body).ok());
        Revision {
            epoch: self.epoch,
            actor: self.actor(entity).ok().map(|it| (it.id(), it.version(), items(it.id()))),
            body: body.map(|it| (it.id(), it.version())),
        }
    }

    /// Whether a transaction, a deal or an activation would be accepted, and if not why. On a replica
    /// that includes the client's rights. It changes nothing, and sends nothing.
    pub fn check(&self, request: &Request) -> Result<(), CommandError> {
        self.check_loaded()?;
        if self.replica().is_some_and(|replica| !replica.may_ask(request)) {
            return Err(RequestError::NotAllowed.into());
        }
        match request {
            Request::Commit(transaction) => self.can_commit(transaction)?,
            Request::Deal(deal) => _ = self.preview_deal(deal.clone())?,
            Request::Activate { actor, activation, .. } => {
                _ = self.can_activate(*actor, activation.clone())?;
            }
            _ => {}
        }
        Ok(())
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
        askers.extend(
            owner.and_then(|owner| Some((id, (self.roster.entity(actor_of(owner))?, None)))),
        );
        self.epoch += 1;
        Ok(replica.prediction(id).and_then(|it| it.receipt()).cloned().unwrap_or_default())
    }

    /// Crafts, buys, sells or takes a step in a trade, at once. A replica sends it to the server
    /// instead, and has no outcome to give. `asker` then hears of a rejection.
    pub fn deal(
        &mut self,
        asker: Entity,
        deal: impl Into<Deal>,
    ) -> Result<Option<Dealt>, CommandError> {
        self.check_loaded()?;
        match self.replica() {
            Some(_) => self.request(asker, deal.into()).map(|_| None),
            None => Ok(Some(self.own()?.deal(deal)?)),
        }
    }

    /// Rolls a loot table, and returns what falls for the game to scatter. A replica refuses this.
    pub fn roll_loot(&mut self, loot: impl Into<Loot>) -> Result<Vec<NewItem>, CommandError> {
        Ok(self.own()?.roll_loot(loot).map_err(command::CommandError::from)?)
    }

    /// Runs any [command](panoply::command) at once. A replica sends it to the server instead, and
    /// has no outcome to give. `asker` then hears of a rejection.
    pub fn run(
        &mut self,
        asker: Entity,
        command: Command,
    ) -> Result<Option<Outcome>, CommandError> {
        self.check_loaded()?;
        if let Command::Activate { actor, activation, .. } = &command {
            self.attempted = self.ability_for(*actor, activation);
        }
        if self.replica().is_some() {
            let request = Request::from_command(command, self.content());
            return self.request(asker, request.ok_or(AccessError::Replica)?).map(|_| None);
        }
        match command {
            Command::ChangeLevel { .. } => self.upset(),
            // A link is no part of an actor, so it need not change one.
            Command::Link { owner, .. } | Command::Unlink(owner) => self.to_mirror.add([owner]),
            _ => {}
        }
        Ok(Some(command.run(self.own()?)?))
    }

    /// On a replica: asks the server for anything, and predicts it. The id is that of its
    /// [prediction](Replica::prediction) and its answer. `asker` hears of a refusal.
    pub fn request(
        &mut self,
        asker: Entity,
        request: impl Into<Request>,
    ) -> Result<RequestId, CommandError> {
        let request = request.into();
        let ability = match &request {
            Request::Activate { actor, activation, .. } => self.ability_for(*actor, activation),
            _ => None,
        };
        let Side::Replica { replica, askers } = &mut self.side else {
            return Err(AccessError::NotConnected.into());
        };
        let id = replica.request(request)?;
        askers.insert(id, (asker, ability));
        self.epoch += 1;
        Ok(id)
    }

    /// Goes to another level: it despawns every actor but the `travellers` and those linked with them,
    /// and hands back the items of the despawned. The travellers keep their entities, items and
    /// clients, and what the filter takes. See [`Realm::change_level`].
    pub fn change_level(
        &mut self,
        travellers: impl IntoIterator<Item = Entity>,
        keep: &SaveFilter,
    ) -> Result<Vec<ExtractedItem>, CommandError> {
        let travellers =
            travellers.into_iter().map(|it| self.id(it)).collect::<Result<Vec<_>, _>>()?;
        Ok(self
            .authority()?
            .change_level(&travellers, keep)
            .map_err(command::CommandError::from)?)
    }

    /// The whole realm, to change at once: to load a save, or to hand out a container.
    ///
    /// Anything may be done with it, even putting a clone in its place. The next publish looks at
    /// every actor once, gives an entity to each that is new, and despawns those of the gone. An
    /// entity stays with the id that it has.
    pub fn authority(&mut self) -> Result<&mut Realm, AccessError> {
        self.upset();
        self.own()
    }

    /// Starts again with an empty realm that decides for itself: for a new game, or to leave a
    /// server. Its seed is the one after the last game's. See [`restart_with`](Self::restart_with).
    pub fn restart(&mut self) {
        let mut realm = Realm::new(self.content().clone());
        realm.set_seed(self.seed);
        self.seed = self.seed.wrapping_add(1);
        self.restart_with(realm);
    }

    /// Goes on with another game, such as a save of another run that was loaded with this realm's
    /// [`content`](Realm::content). Such a load is refused until the pack has loaded.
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

    /// Like [`join`](Self::join), for a client whose entities another library brings. Until it
    /// restarts, entities are [left to the game](crate::PanoplyPlugin::leave_entities_to_the_game).
    pub fn join_leaving_entities_to_the_game(&mut self, replica: Replica) {
        self.join(replica);
        self.roster.spawner = Spawner::Game;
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
        self.is_loaded() && self.replica().is_none_or(follows)
    }

    /// Anything may have changed, so the next publish looks at every actor.
    pub(crate) fn upset(&mut self) {
        self.epoch += 1;
        (self.to_enrol, self.to_mirror) = (Due::All, Due::All);
    }

    /// Asks the realm which actors have changed.
    pub(crate) fn collect_changes(&mut self) {
        let changed = match &mut self.side {
            Side::Authority(realm) => realm.take_changed_actors(),
            Side::Replica { replica, .. } => replica.take_changed_actors(),
        };
        let Some(changed) = changed else { return self.upset() };
        self.to_enrol.add(changed.iter().copied());
        self.to_mirror.add(changed);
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
        self.upset();
        Ok(report)
    }

    fn replace(&mut self, side: Side) {
        if let Side::Replica { askers, .. } = std::mem::replace(&mut self.side, side) {
            let error = || CommandError::Rejected { reason: "interrupted".into() };
            let refused = |(entity, ability)| Refused { entity, error: error(), ability };
            self.refusals.extend(askers.into_values().map(refused));
            self.roster.forget_waiting();
        }
        for actor in Vec::from_iter(self.roster.actors()) {
            self.roster.lose(actor, Departure::Replaced);
        }
        self.roster.spawner = self.spawner;
        self.games += 1;
        self.upset();
    }

    fn ability_for(&self, actor: ActorId, activation: &Activation) -> Option<AbilityId> {
        Realm::actor(self, actor).ok()?.ability_for(activation)
    }

    fn check_loaded(&self) -> Result<(), AccessError> {
        if self.is_loaded() { Ok(()) } else { Err(AccessError::NotLoaded) }
    }
}

/// Whether a replica has its server's state, even if that is growing old.
pub(crate) fn follows(replica: &Replica) -> bool {
    matches!(replica.status(), Status::Connected | Status::Stale)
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
