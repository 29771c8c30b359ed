//! Making requests, and running ahead of their answers.

use std::time::Duration;

use super::{Phase, Replica, ReplicaEvent};
use crate::command::Command;
use crate::net::message::{MAX_CLIENT_MESSAGE, WINDOW};
use crate::net::request::StandIns;
use crate::net::{Asker, Request, RequestId};
use crate::{ActorEvent, ActorId, ItemId, Receipt, ReplicationMode, actor_of, owner_of};
use ability_system::__private::{ExecutedCues, RebuildActors};
use inventory_gas::__private::{OwnersIn, RebuildGear};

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
    /// It has more than 64 operations or targets, or would not fit in a message.
    #[error("the request is over the limit of 64 operations or targets, or of 64 KiB")]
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
    /// The time when it was made. Its cooldowns count from then, each time it is predicted again.
    made_at: Duration,
    /// The cues that its first prediction played.
    pub(super) cues: Vec<ActorEvent>,
    /// The receipt and the new piles of its latest prediction.
    outcome: Option<Result<(Receipt, Vec<ItemId>), &'static str>>,
}

impl Replica {
    /// Asks the server for something, and shows its likely outcome at once.
    ///
    /// A request that the replica's own state would refuse is still sent, unpredicted, because the
    /// server knows more. To grey a button out, ask the [realm](Self::realm).
    pub fn request(&mut self, request: impl Into<Request>) -> Result<RequestId, RequestError> {
        let request = request.into();
        if !matches!(self.phase, Phase::Following(_)) {
            return Err(RequestError::NotConnected);
        }
        let content = self.realm.content();
        let sent = request.into_command(content).by_name(content);
        // The request is read as the server will read it, so that both judge the same thing.
        let request = Request::read(sent.clone(), content, &self.stand_ins)
            .ok_or(RequestError::NotAllowed)?;
        let asker =
            Asker { realm: &self.realm, rights: &self.known, client: None, request: &request };
        if !asker.is_allowed(self.policy.as_deref()) {
            return Err(RequestError::NotAllowed);
        }
        let bytes = serde_json::to_vec(&sent).expect("a command by name is plain data");
        if request.is_too_long() || bytes.len() > MAX_CLIENT_MESSAGE - 128 {
            return Err(RequestError::TooLarge);
        }
        if self.pending.len() >= WINDOW {
            return Err(RequestError::TooMany);
        }

        let predicted = (asker.is_ordinary() && self.can_predict(&request)).then_some(sent);
        let (id, made_at) = (RequestId(self.requests_made), self.realm.system().elapsed());
        self.requests_made += 1;
        self.pending.push_back(Pending {
            id,
            bytes,
            predicted,
            made_at,
            cues: Vec::new(),
            outcome: None,
        });

        let cues_before = self.realm.system().cues_executed();
        self.predict(self.pending.len() - 1);
        self.report(self.ahead.clone());
        let cues = self.realm.system().executed_cues(cues_before, &mut self.names);
        let cues: Vec<_> = cues.iter().filter_map(|cue| self.cue_event(cue)).collect();
        cues.iter().for_each(|cue| self.events.push(ReplicaEvent::Actor(cue.clone())));
        self.pending.back_mut().into_iter().for_each(|pending| pending.cues.clone_from(&cues));
        Ok(id)
    }

    /// What the replica expects of a pending request, unless it does not predict it.
    pub fn prediction(&self, request: RequestId) -> Option<Prediction<'_>> {
        let outcome =
            self.pending.iter().find(|pending| pending.id == request)?.outcome.as_ref()?;
        Some(Prediction(outcome.as_ref().map_err(|reason| *reason)))
    }

    /// Nothing of a `minimal` actor is predicted, since its effects are not known.
    fn can_predict(&self, request: &Request) -> bool {
        let is_minimal = |actor: ActorId| {
            self.realm.actor(actor).is_ok_and(|it| it.replication() == ReplicationMode::Minimal)
        };
        match request {
            Request::Commit(transaction) => {
                !self.realm.linked.owners_in(transaction).into_iter().any(|owner| {
                    let fed =
                        self.known.actors.get(&actor_of(owner)).and_then(|known| known.link());
                    is_minimal(actor_of(owner)) || fed.is_some_and(is_minimal)
                })
            }
            Request::Activate { actor, .. } => !is_minimal(*actor),
            Request::ReleaseInput { .. } | Request::Cancel { .. } => false,
        }
    }

    /// Runs one pending request on the realm, and notes which actors that changes.
    pub(super) fn predict(&mut self, position: usize) {
        let pending = &self.pending[position];
        let request = pending
            .predicted
            .clone()
            .and_then(|sent| Request::read(sent, self.realm.content(), &self.stand_ins));
        let Some(request) = request else { return };
        let (now, before) = (self.realm.system().elapsed(), self.versions());
        self.realm.system.set_clock(pending.made_at.min(now));
        self.realm
            .linked
            .predict_ids_from(StandIns::first(self.first_pending.wrapping_add(position as u32)));
        let receipt =
            request.clone().into_command(self.realm.content()).run_for_receipt(&mut self.realm);
        self.realm.system.set_clock(now);
        let outcome = receipt.map(|receipt| (receipt.clone(), request.new_piles(&receipt)));
        self.pending[position].outcome = Some(outcome.map_err(|error| error.reason()));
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

    /// The piles that its splits make. Further requests can name those, and
    /// [`ReplicaEvent::Confirmed`] gives their real ids.
    pub fn new_piles(self) -> &'a [ItemId] {
        self.0.map_or(&[], |(_, piles)| piles)
    }

    /// The receipt that it expects, unless it expects a refusal. New piles have stand-in ids.
    pub fn receipt(self) -> Option<&'a Receipt> {
        self.0.ok().map(|(receipt, _)| receipt)
    }
}
