//! What a client is allowed. The replica and the server judge a request with the same code.

use std::fmt;

use super::{ClientId, Request};
use crate::{
    ActorId, ContainerId, ContainerRef, ContainerView, ItemRef, Operation, Realm, Visibility,
    actor_of,
};
use ability_system::__private::{HasValues, ServerOnly};

/// Lets a game allow requests that would otherwise be refused, such as dropping an item. A closure
/// can be a policy. Give the same one to the server and to each replica.
pub trait Policy: Send + Sync + 'static {
    /// Whether to allow the [request](Asker::request). Whatever this allows runs as it stands, so
    /// it must check every operation.
    fn allows(&self, asker: &Asker<'_>) -> bool;
}

impl<F: Fn(&Asker<'_>) -> bool + Send + Sync + 'static> Policy for F {
    fn allows(&self, asker: &Asker<'_>) -> bool {
        self(asker)
    }
}

impl fmt::Debug for dyn Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Policy")
    }
}

/// What one side knows of a client's rights.
pub(super) trait Rights {
    fn owns(&self, actor: ActorId) -> bool;
    fn sees(&self, actor: ActorId) -> bool;
    fn is_open_to_use(&self, container: ContainerId) -> bool;
}

/// A request, and the rights of the client that makes it.
pub struct Asker<'a> {
    pub(super) realm: &'a Realm,
    pub(super) rights: &'a dyn Rights,
    pub(super) client: Option<ClientId>,
    pub(super) request: &'a Request,
}

impl<'a> Asker<'a> {
    /// What it asks for.
    pub fn request(&self) -> &'a Request {
        self.request
    }

    /// The server's realm, or the replica's.
    pub fn realm(&self) -> &'a Realm {
        self.realm
    }

    /// Which client it is. A replica does not know.
    pub fn client(&self) -> Option<ClientId> {
        self.client
    }

    /// Whether it owns an actor.
    pub fn owns(&self, actor: ActorId) -> bool {
        self.rights.owns(actor)
    }

    /// Whether it may move things into and out of a container.
    pub fn may_use(&self, container: ContainerId) -> bool {
        self.realm.inventory().container(container).is_some_and(|container| self.reaches(container))
    }

    /// Whether every item and container that an operation names is in its reach.
    pub fn may_touch(&self, operation: &Operation) -> bool {
        let holds = |item: ItemRef| match item.id() {
            Some(id) => {
                self.realm.inventory().item(id).is_some_and(|item| self.reaches(item.container()))
            }
            // An earlier operation has put it somewhere in reach.
            None => true,
        };
        let is_usable = |container: ContainerRef| container.id().is_some_and(|id| self.may_use(id));
        operation.items().all(holds) && operation.container().is_none_or(is_usable)
    }

    fn reaches(&self, container: ContainerView<'_>) -> bool {
        let is_shown = visibility(container) != Visibility::None;
        match container.host() {
            Some(host) => is_shown && self.reaches(host.container()),
            None => {
                self.rights.is_open_to_use(container.id())
                    || is_shown && self.owns(actor_of(container.owner()))
            }
        }
    }

    /// Whether the request is allowed without a policy. A thing that does not exist is refused just
    /// like one that is somebody else's, so a refusal reveals nothing.
    pub(super) fn is_ordinary(&self) -> bool {
        use Operation::*;
        match self.request {
            Request::Commit(transaction) => transaction.operations().iter().all(|operation| {
                let is_a_move = matches!(
                    operation,
                    Move { .. }
                        | Transfer { .. }
                        | Equip { .. }
                        | Swap { .. }
                        | Split { .. }
                        | Merge { .. }
                        | Select { .. }
                );
                is_a_move && self.may_touch(operation)
            }),
            Request::Activate { actor, activation } => {
                let is_seen = |&target: &ActorId| self.rights.sees(target);
                // Caller values are a game's numbers, such as damage, and are not a client's to
                // pick.
                self.owns(*actor)
                    && activation.targets().iter().all(is_seen)
                    && !activation.has_values()
                    && self
                        .realm
                        .actor(*actor)
                        .is_ok_and(|actor| !actor.may_start_server_only(activation))
            }
            Request::ReleaseInput { actor, .. } => self.owns(*actor),
            Request::Cancel { .. } => false,
        }
    }

    pub(super) fn is_allowed(&self, policy: Option<&dyn Policy>) -> bool {
        self.is_ordinary() || policy.is_some_and(|policy| policy.allows(self))
    }
}

impl fmt::Debug for Asker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Asker")
            .field("client", &self.client)
            .field("request", self.request)
            .finish()
    }
}

/// If a container's layout is gone, its owner can still see it, and so empty it.
pub(super) fn visibility(container: ContainerView<'_>) -> Visibility {
    container.layout().map_or(Visibility::Owner, |layout| layout.visibility())
}
