//! What a client is allowed. The replica and the server judge a request with the same code.

use std::fmt;

use inventory_gas::__private::{OwnersIn, PlainDrop};

use super::{Access, ClientId, Request};
use crate::{
    ActivationError, ActorId, ContainerId, ContainerName, ContainerRef, ContainerView, Deal,
    ItemId, ItemRef, Operation, OwnerId, Realm, Visibility, Ware, actor_of, owner_of,
};
use ability_system::__private::{HasValues, ServerOnly};

/// Lets a game allow requests that would otherwise be refused, such as destroying an item. A closure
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
    fn access(&self, actor: ActorId, container: ContainerName) -> Option<Access>;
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

    /// Each actor that the request concerns, once: the one that acts, its targets, and the owners of
    /// the piles and containers that it names.
    ///
    /// So that a guard has somebody to measure from, an owner of the client's comes with its body, if
    /// that is the client's too. If the request names none of the client's actors, all are listed.
    pub fn actors(&self) -> Vec<ActorId> {
        let (linked, inventory) = (&self.realm.linked, self.realm.inventory());
        let of = |owners: Vec<OwnerId>| owners.into_iter().map(actor_of).collect();
        let mut actors: Vec<_> = match self.request {
            Request::Commit(transaction) => of(linked.owners_in(transaction)),
            Request::Deal(deal) => of(linked.owners_in_deal(deal)),
            Request::Drop(drop) => of(drop
                .item()
                .and_then(|it| Some(inventory.item(it)?.owner()))
                .into_iter()
                .collect()),
            Request::Activate { actor, activation } => [&[*actor], activation.targets()].concat(),
            Request::ReleaseInput { actor, .. } | Request::Cancel { actor, .. } => vec![*actor],
        };
        let own = Vec::from_iter(actors.iter().copied().filter(|&it| self.owns(it)));
        let bodies = own.iter().filter_map(|&it| self.realm.links().actor(owner_of(it)));
        actors.extend(bodies.filter(|&it| self.owns(it)));
        if own.is_empty() {
            actors
                .extend(self.realm.system().actors().map(|it| it.id()).filter(|&it| self.owns(it)));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        actors.retain(|&actor| self.realm.actor(actor).is_ok() && seen.insert(actor));
        actors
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
        operation.items().all(holds) && operation.containers().all(is_usable)
    }

    fn reaches(&self, container: ContainerView<'_>) -> bool {
        self.access(container) == Some(Access::Use)
    }

    fn access(&self, container: ContainerView<'_>) -> Option<Access> {
        let is_shown = visibility(container) != Visibility::None;
        let Some((owner, name)) = container.id().owner_and_name() else {
            return self.access(container.host().filter(|_| is_shown)?.container());
        };
        let is_own = is_shown && self.owns(actor_of(owner));
        if is_own { Some(Access::Use) } else { self.rights.access(actor_of(owner), name) }
    }

    /// A deal is paid from all that an owner has, so an open container is not enough for one.
    fn may_deal(&self, deal: &Deal) -> bool {
        let inventory = self.realm.inventory();
        let is_own = |container| {
            let container = inventory.container(container);
            container.is_some_and(|it| self.reaches(it) && self.owns(actor_of(it.owner())))
        };
        let is_open = |shop| inventory.container(shop).is_some_and(|it| self.access(it).is_some());
        let place = |item: ItemId| inventory.item(item).map(|it| it.container().id());
        deal.items().into_iter().all(|item| place(item).is_some_and(is_own))
            && match deal {
                Deal::Craft(craft) => is_own(craft.into),
                Deal::Buy(it) => {
                    let is_elsewhere =
                        matches!(it.ware, Ware::Pile(pile) if place(pile) != Some(it.shop));
                    is_own(it.into) && is_open(it.shop) && !is_elsewhere
                }
                Deal::Sell(it) => is_own(it.into) && is_open(it.shop),
                Deal::Offer { .. } | Deal::Withdraw(_) => true,
                Deal::Accept { actor, seen, .. } => self.owns(*actor) && seen.is_some(),
                Deal::Decline(actor) => self.owns(*actor),
                _ => false,
            }
    }

    /// Whether the request is allowed without a policy. A thing that does not exist is refused just
    /// like one that is somebody else's, so a refusal reveals nothing.
    pub(super) fn is_ordinary(&self) -> bool {
        self.request.payloads().next().is_none() && self.is_allowed_but_for_payload()
    }

    /// Whether the request would need no policy if it had no payload. A policy that allows a
    /// payload checks this too, or else it allows the rest of the request along with it.
    pub fn is_allowed_but_for_payload(&self) -> bool {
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
                        | Sort { .. }
                        | TransferAll { .. }
                );
                is_a_move && self.may_touch(operation)
            }),
            Request::Deal(deal) => self.may_deal(deal),
            Request::Drop(drop) => {
                let pile = drop.item().and_then(|item| self.realm.inventory().item(item));
                drop.is_plain()
                    && pile.is_some_and(|it| {
                        self.reaches(it.container()) && self.owns(actor_of(it.owner()))
                    })
            }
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

    /// The request as it may run, if it may. A target that is out of sight is passed over, just as one
    /// that is gone. If that leaves none for an ability that needs one, it is not allowed.
    pub(super) fn admit(&self, policy: Option<&dyn Policy>) -> Option<Request> {
        if self.is_allowed(policy) {
            return Some(self.request.clone());
        }
        let &Request::Activate { actor, ref activation } = self.request else { return None };
        let activation = activation.clone().retain_targets(|target| self.rights.sees(target));
        let request = Request::activate(actor, activation.clone());
        let is_admitted = Asker { request: &request, ..*self }.is_allowed(policy)
            && self.realm.can_activate(actor, activation) != Err(ActivationError::NoTarget);
        is_admitted.then_some(request)
    }

    fn is_allowed(&self, policy: Option<&dyn Policy>) -> bool {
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
