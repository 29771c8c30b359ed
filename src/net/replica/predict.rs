//! Making requests, and running ahead of their answers.

use std::time::Duration;

use super::{Phase, Replica, ReplicaEvent};
use crate::net::message::{self, MAX_CLIENT_MESSAGE, WINDOW};
use crate::net::request::{Guesses, SentRequest};
use crate::net::{Asker, Request, RequestId};
use crate::{ActorEvent, ActorId, ItemId, ReplicationMode, actor_of, owner_of};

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
    predicted: Option<SentRequest>,
    /// The clock when it was made, from which its cooldowns count in every replay.
    made_at: Duration,
    /// The cues that its first prediction played.
    pub(super) cues: Vec<ActorEvent>,
    /// Of its latest prediction.
    outcome: Option<Result<Vec<ItemId>, &'static str>>,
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
        let sent = request.to_sent(self.realm.content()).ok_or(RequestError::NotAllowed)?;
        // It may name a pile by an id that was only predicted, and is known by now.
        let request = sent
            .clone()
            .read(self.realm.content(), &self.guesses)
            .ok_or(RequestError::NotAllowed)?;
        let asker =
            Asker { realm: &self.realm, rights: &self.known, client: None, request: &request };
        if !asker.is_allowed(self.policy.as_deref()) {
            return Err(RequestError::NotAllowed);
        }
        let bytes = message::encode(&sent, Vec::new());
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
        Some(Prediction(outcome.as_deref().map_err(|reason| *reason)))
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
            .and_then(|sent| sent.read(self.realm.content(), &self.guesses));
        let Some(request) = request else { return };
        let (now, before) = (self.realm.system().elapsed(), self.versions());
        self.realm.system.set_clock(pending.made_at.min(now));
        self.realm
            .linked
            .predict_ids_from(Guesses::first(self.first_pending.wrapping_add(position as u32)));
        let receipt = request.run(&mut self.realm);
        self.realm.system.set_clock(now);
        self.pending[position].outcome = Some(receipt.map(|receipt| request.new_piles(&receipt)));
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
pub struct Prediction<'a>(Result<&'a [ItemId], &'static str>);

impl<'a> Prediction<'a> {
    /// The reason, if it expects a refusal.
    pub fn refusal(self) -> Option<&'static str> {
        self.0.err()
    }

    /// The piles that its splits make. Further requests can name those, and
    /// [`ReplicaEvent::Confirmed`] gives their real ids.
    pub fn new_piles(self) -> &'a [ItemId] {
        self.0.unwrap_or_default()
    }
}
