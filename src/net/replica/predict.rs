//! Making requests, and running ahead of their answers.

use std::collections::VecDeque;
use std::time::Duration;

use ability_system::__private::{Happenings, RebuildActors};
use inventory_gas::__private::{OwnersIn, RebuildGear};

use super::lead::MOST_LEAD;
use super::{Phase, Replica};
use crate::command::Command;
use crate::net::message::{MAX_CLIENT_MESSAGE, WINDOW};
use crate::net::request::StandIns;
use crate::net::rights::Rights;
use crate::net::update::SentRequest;
use crate::net::{Asker, Request, RequestId};
use crate::{
    ActorEvent, ActorId, ContainerId, ItemId, ItemView, OwnerId, Receipt, ReplicationMode,
    actor_of, owner_of,
};

/// Why a request was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// The replica is not [connected](super::Status::Connected).
    #[error("the replica does not have the server's state yet")]
    NotConnected,
    /// It is not the client's to ask.
    #[error("the client may not ask for that")]
    NotAllowed,
    /// It has more than 64 operations or targets, or a payload over
    /// [`MAX_PAYLOAD`](crate::net::MAX_PAYLOAD), or takes over 64 KiB.
    #[error(
        "the request is over a limit: 64 operations or targets, 1 KiB of payload, 64 KiB in all"
    )]
    TooLarge,
    /// As many requests as can wait for their answers already do.
    #[error("256 requests are waiting for their answers, which is the limit")]
    TooMany,
}

impl RequestError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NotConnected => "not_connected",
            Self::NotAllowed => "not_allowed",
            Self::TooLarge => "too_large",
            Self::TooMany => "too_many",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pending {
    pub(super) id: RequestId,
    pub(super) bytes: Vec<u8>,
    /// `None` if it is not predicted.
    predicted: Option<Command>,
    /// When it was made, on the client's clock. Its cooldowns count from then, each time it is
    /// predicted again.
    pub(super) made_at: Duration,
    /// What its first prediction made happen.
    pub(super) happenings: VecDeque<ActorEvent>,
    /// The piles of others that it names, each with the actor's container that it lay in.
    pub(super) sought: Vec<(ItemId, ContainerId)>,
    /// The receipt and the new piles of its latest prediction.
    outcome: Option<Result<(Receipt, Vec<ItemId>), &'static str>>,
}

impl Pending {
    pub(super) fn sent(&self) -> SentRequest {
        let expected_piles = self.outcome.iter().flatten().next().map(|(_, piles)| piles.len());
        SentRequest { command: self.bytes.clone(), expected_piles }
    }
}

impl Replica {
    /// Whether the client has the rights to ask for something. It does not say whether the rules would
    /// accept it, which the [realm](Self::realm) does.
    pub fn may_ask(&self, request: &Request) -> bool {
        let mut request = request.clone();
        request.bind_to(&self.realm);
        let asker =
            Asker { realm: &self.realm, rights: &self.known, client: None, request: &request };
        asker.admit(self.policy.as_deref()).is_some()
    }

    /// Asks the server for something, and shows its likely outcome at once.
    ///
    /// A request that the replica's own state would refuse is still sent, unpredicted, because the
    /// server knows more. To grey a button out, ask the [realm](Self::realm).
    pub fn request(&mut self, request: impl Into<Request>) -> Result<RequestId, RequestError> {
        let mut request = request.into();
        if self.phase != Phase::Following {
            return Err(RequestError::NotConnected);
        }
        let content = self.realm.content();
        if let Request::Deal(deal) = request {
            let named = deal.by_name(content.catalog());
            request = named.resolve(content.catalog(), |id| self.stand_ins.real(id)).into();
            request.bind_to(&self.realm);
        }
        let sent = request.into_command(content).by_name(content);
        // The request is read as the server will read it, so that both judge the same thing.
        let request = Request::read(sent.clone(), content, &self.stand_ins)
            .ok_or(RequestError::NotAllowed)?;
        let asker =
            Asker { realm: &self.realm, rights: &self.known, client: None, request: &request };
        let request = asker.admit(self.policy.as_deref()).ok_or(RequestError::NotAllowed)?;
        let sent = match request {
            Request::Activate { .. } => request.clone().into_command(content).by_name(content),
            _ => sent,
        };
        let asker = Asker { request: &request, ..asker };
        let bytes = serde_json::to_vec(&sent).expect("a command by name is plain data");
        if request.is_too_long()
            || request.has_large_payload()
            || bytes.len() > MAX_CLIENT_MESSAGE - 128
        {
            return Err(RequestError::TooLarge);
        }
        if self.pending.len() >= WINDOW {
            return Err(RequestError::TooMany);
        }

        let predicted =
            (asker.is_allowed_but_for_payload() && self.can_predict(&request)).then_some(sent);
        let (id, made_at) = (RequestId(self.requests_made), self.lead.now);
        let sought = self.sought_by(&request);
        self.requests_made += 1;
        self.pending.push_back(Pending {
            id,
            bytes,
            predicted,
            made_at,
            happenings: VecDeque::new(),
            sought,
            outcome: None,
        });

        let (position, mut bookmark) =
            (self.pending.len() - 1, self.realm.system().happenings().bookmark());
        self.predict(position);
        self.events.report(&self.realm, &self.ahead);
        for event in
            self.realm.system().happenings().read(&mut bookmark).filter_map(|it| it.for_owner())
        {
            self.events.predict(event.clone());
            self.pending[position].happenings.push_back(event.clone());
        }
        Ok(id)
    }

    /// What the replica expects of a pending request, unless it does not predict it.
    pub fn prediction(&self, request: RequestId) -> Option<Prediction<'_>> {
        let outcome =
            self.pending.iter().find(|pending| pending.id == request)?.outcome.as_ref()?;
        Some(Prediction(outcome.as_ref().map_err(|reason| *reason)))
    }

    fn sought_by(&self, request: &Request) -> Vec<(ItemId, ContainerId)> {
        let Request::Commit(transaction) = request else { return Vec::new() };
        let items = transaction.operations().iter().flat_map(|it| it.items());
        let piles = items.filter_map(|item| self.realm.inventory().item(item.id()?));
        let outermost = |pile: ItemView<'_>| {
            let around =
                std::iter::successors(Some(pile.container()), |it| Some(it.host()?.container()));
            Some((pile.id(), around.last()?.id()))
        };
        piles
            .filter(|pile| !self.known.owns(actor_of(pile.owner())))
            .filter_map(outermost)
            .collect()
    }

    /// Nothing of a `minimal` actor is predicted, since its effects are not known.
    fn can_predict(&self, request: &Request) -> bool {
        let is_minimal = |actor: ActorId| {
            self.realm.actor(actor).is_ok_and(|it| it.replication() == ReplicationMode::Minimal)
        };
        let are_known = |owners: Vec<OwnerId>| {
            !owners.into_iter().map(actor_of).any(|owner| {
                let fed = self.known.actors.get(&owner).and_then(|known| known.link());
                is_minimal(owner) || fed.is_some_and(is_minimal)
            })
        };
        match request {
            Request::Commit(transaction) => are_known(self.realm.linked.owners_in(transaction)),
            Request::Deal(deal) => are_known(self.realm.linked.owners_in_deal(deal)),
            Request::Activate { actor, .. } => !is_minimal(*actor),
            Request::Drop(_) | Request::ReleaseInput { .. } | Request::Cancel { .. } => false,
        }
    }

    /// Runs one pending request on the realm, and notes which actors that changes.
    pub(super) fn predict(&mut self, position: usize) {
        let pending = &self.pending[position];
        let request = pending
            .predicted
            .clone()
            .and_then(|sent| Request::read(sent, self.realm.content(), &self.stand_ins));
        let Some(mut request) = request else { return };
        // An earlier cooldown may have turned out a little longer, which the server will allow for.
        if matches!(pending.outcome, Some(Ok(_))) {
            request.allow_early(MOST_LEAD / 4);
        }
        let (now, before) = (self.realm.system().elapsed(), self.versions());
        self.realm.system.set_clock(now.saturating_sub(self.lead.now - pending.made_at));
        self.realm.system.predict_handles_of(pending.id.0 as u32);
        self.end_cooldowns();
        self.realm
            .linked
            .predict_ids_from(StandIns::first(self.first_pending.wrapping_add(position as u32)));
        let outcome = request.run(&mut self.realm).map_err(|error| error.reason());
        self.realm.system.set_clock(now);
        // Only the server has the dice.
        self.pending[position].outcome = Some(outcome).filter(|it| *it != Err("no_dice"));
        let changed =
            before.into_iter().zip(self.versions()).filter(|(before, after)| before != after);
        self.ahead.extend(changed.map(|(before, _)| before.0));
    }

    fn versions(&self) -> Vec<(ActorId, u64, u64)> {
        let (actors, inventory) = (self.realm.system().actors(), self.realm.inventory());
        actors
            .map(|actor| (actor.id(), actor.version(), inventory.version(owner_of(actor.id()))))
            .collect()
    }
}

/// What a replica expects of a request that the server has yet to answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction<'a>(Result<&'a (Receipt, Vec<ItemId>), &'static str>);

impl<'a> Prediction<'a> {
    /// The reason, if it expects a refusal.
    pub fn refusal(self) -> Option<&'static str> {
        self.0.err()
    }

    /// The piles that it makes, up to 64. Further requests can name those, and
    /// [`ReplicaEvent::Confirmed`](super::ReplicaEvent::Confirmed) gives their real ids.
    pub fn new_piles(self) -> &'a [ItemId] {
        self.0.map_or(&[], |(_, piles)| piles)
    }

    /// The receipt that it expects, unless it expects a refusal. New piles have stand-in ids.
    pub fn receipt(self) -> Option<&'a Receipt> {
        self.0.ok().map(|(receipt, _)| receipt)
    }
}
