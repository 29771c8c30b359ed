//! What the server receives.

use std::time::Duration;

use super::client::Client;
use super::session::{Session, Stage};
use super::{ClientId, Server};
use crate::command::CommandError;
use crate::net::message::{self, MAX_CLIENT_MESSAGE, MessageError, ToServer, WINDOW};
use crate::net::update::{SentRequest, Verdict};
use crate::net::{Asker, Policy, Request};
use crate::{ActivationError, ItemId, Realm, Receipt, Remaining};

/// An honest client that hears nothing soon falls almost silent. Until then it sends at most one
/// message for each request that can wait, and one for each frame in which something arrives.
const MOST_MESSAGES: u32 = 512;

/// Further requests wait for the client's first message after the next update.
const MOST_REQUESTS: u32 = 64;

/// A new session costs the whole state, so a client gets one at most once in this many updates.
const BETWEEN_RESTARTS: u64 = 64;

/// What became of one request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// What the client asked for, unless that could not be read as a request.
    pub request: Option<Request>,
    /// What it did, with any piles that it extracted; or the reason for its refusal.
    pub outcome: Result<Receipt, &'static str>,
}

impl Server {
    /// Takes a message from a client, and runs the requests in it that have not run yet: in order,
    /// each at most once, and each only if the client is allowed.
    ///
    /// A late or doubled message is no error. A game may want to disconnect a client whose
    /// messages do give errors.
    pub fn receive(
        &mut self,
        realm: &mut Realm,
        id: ClientId,
        bytes: &[u8],
    ) -> Result<Vec<Answer>, MessageError> {
        self.receive_guarded(realm, id, bytes, |_| Ok(()))
    }

    /// Like [`receive`](Self::receive), but asks a guard just before each allowed request runs. The
    /// guard can refuse it with a reason of the game's, such as `"out_of_range"`.
    pub fn receive_guarded(
        &mut self,
        realm: &mut Realm,
        id: ClientId,
        bytes: &[u8],
        mut guard: impl FnMut(&Asker<'_>) -> Result<(), &'static str>,
    ) -> Result<Vec<Answer>, MessageError> {
        self.take_in(realm, id, bytes)?;
        let answer = || {
            let verdict = self.upcoming(realm, id).map_or(Ok(()), |asker| guard(&asker));
            self.answer(realm, id, verdict)
        };
        Ok(std::iter::from_fn(answer).collect())
    }
}

/// A request that has been read, and whose rights have been judged.
#[derive(Debug)]
pub(super) struct Admitted {
    number: u32,
    expected_piles: Option<usize>,
    request: Option<Request>,
    verdict: Result<(), &'static str>,
}

/// The steps of [`Server::receive_guarded`], for a guard that needs the realm to itself.
#[easy_ext::ext(ReceiveInSteps)]
pub impl Server {
    /// Takes a message from a client, and runs nothing.
    fn take_in(&mut self, realm: &Realm, id: ClientId, bytes: &[u8]) -> Result<(), MessageError> {
        self.follow(realm);
        let client = self.clients.get_mut(&id).ok_or(MessageError::NotConnected)?;
        client.bytes_received += bytes.len() as u64;
        let session = &mut client.session;
        session.messages_since_update = session.messages_since_update.saturating_add(1);
        if session.messages_since_update > MOST_MESSAGES {
            return Err(MessageError::Flooding);
        }
        if bytes.len() > MAX_CLIENT_MESSAGE {
            return Err(MessageError::TooLarge);
        }
        let has_shaken_hands = !matches!(session.stage, Stage::Greeting { .. });
        match message::unseal(bytes)? {
            ToServer::Hello { session: current, content }
                if current == session.id && !has_shaken_hands =>
            {
                if content != self.content {
                    return Err(MessageError::ContentMismatch);
                }
                session.stage = Stage::Joining;
            }
            ToServer::Restart { session: current } if current == session.id => {
                self.last_session += 1;
                let began = self.published.stamp.max(session.began + BETWEEN_RESTARTS);
                *session = Session {
                    messages_since_update: session.messages_since_update,
                    stage: Stage::Greeting { sent: 0, due: began },
                    began,
                    ..Session::new(self.last_session, session.message_size)
                };
            }
            ToServer::Packet(current, packet) if current == session.id && has_shaken_hands => {
                session.channel.receive(packet)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The request that is answered next, if there is one and it is allowed.
    fn upcoming<'a>(&'a mut self, realm: &'a Realm, id: ClientId) -> Option<Asker<'a>> {
        let client = self.clients.get_mut(&id)?;
        if client.session.admitted.is_none() {
            client.session.admitted = admit(client, id, realm, self.settings.policy.as_deref());
        }
        let request =
            client.session.admitted.as_ref().filter(|it| it.verdict.is_ok())?.request.as_ref()?;
        Some(Asker { realm, rights: client, client: Some(id), request })
    }

    /// Answers the request that [`upcoming`](Self::upcoming) has looked at, with what a guard has said.
    fn answer(
        &mut self,
        realm: &mut Realm,
        id: ClientId,
        guarded: Result<(), &'static str>,
    ) -> Option<Answer> {
        let (client, leeway) = (self.clients.get_mut(&id)?, self.settings.leeway);
        let Admitted { number, expected_piles, mut request, verdict } =
            client.session.admitted.take()?;
        let outcome = verdict.and(guarded).and_then(|()| {
            let request = request.as_mut().ok_or("not_allowed")?;
            self.published.take_happenings(realm, None);
            let outcome = run(request, realm, expected_piles.map_or(Duration::ZERO, |_| leeway));
            self.published.take_happenings(realm, Some((id, number)));
            outcome.map_err(|error| error.reason())
        });
        tracing::debug!(
            client = id.get(),
            request = number,
            refusal = outcome.as_ref().err(),
            "request"
        );

        let (outcome, mut piles, early) = match outcome {
            Ok((receipt, piles, early)) => (Ok(receipt), piles, Some(early)),
            Err(reason) => (Err(reason), Vec::new(), None),
        };
        // Piles are paired in order. After a wrong prediction, a stand-in would name another pile.
        if ![0, piles.len()].contains(&expected_piles.unwrap_or(0)) {
            piles.clear();
        }
        client.session.stand_ins.learn(number, &piles);
        // The client waits out what is past half of the leeway. So one whose clock is fast never
        // uses it all up.
        let began = early
            .filter(|_| !leeway.is_zero() && matches!(request, Some(Request::Activate { .. })))
            .map(|early| (realm.system().elapsed() + early.min(leeway / 2)).as_nanos() as u64);
        let verdict = outcome.as_ref().map(|_| piles).map_err(|&reason| reason.into());
        client.session.verdicts.push(Verdict { outcome: verdict, began });
        Some(Answer { request, outcome })
    }
}

/// Reads a client's next request and judges its rights, unless there is none or it has reached a limit.
fn admit(
    client: &mut Client,
    id: ClientId,
    realm: &Realm,
    policy: Option<&dyn Policy>,
) -> Option<Admitted> {
    let (number, sent) = (client.session.next_request, client.session.next_request()?);
    client.close_lost_grounds(realm);
    let expected_piles = sent.as_ref().and_then(|sent| sent.expected_piles);
    let command = sent.and_then(|sent| serde_json::from_slice(&sent.command).ok());
    let mut request = command.ok_or(MessageError::Malformed.reason()).and_then(|command| {
        Request::read(command, realm.content(), &client.session.stand_ins).ok_or("not_allowed")
    });
    let verdict = request.as_mut().map_err(|reason| *reason).and_then(|request| {
        if request.is_too_long() {
            return Err("too_large");
        }
        let asker = Asker { realm, rights: client, client: Some(id), request };
        *request = asker.admit(policy).ok_or("not_allowed")?;
        if request.has_large_payload() { Err("too_large") } else { Ok(()) }
    });
    Some(Admitted { number, expected_piles, request: request.ok(), verdict })
}

/// Runs a request, and also gives how early it was. An activation that comes within the leeway of
/// its cooldown's end is changed to say so.
fn run(
    request: &mut Request,
    realm: &mut Realm,
    leeway: Duration,
) -> Result<(Receipt, Vec<ItemId>, Duration), CommandError> {
    let (mut outcome, mut early) = (request.run(realm), Duration::ZERO);
    if let Err(CommandError::Activation(ActivationError::Cooldown { remaining, .. })) = outcome
        && let Remaining::Finite(left) = remaining
        && left <= leeway
    {
        request.allow_early(left);
        (outcome, early) = (request.run(realm), left);
    }
    outcome.map(|(receipt, piles)| (receipt, piles, early))
}

impl Session {
    /// Takes the request to run next. The inner `None` is one that cannot be read.
    fn next_request(&mut self) -> Option<Option<SentRequest>> {
        if self.requests_since_update >= MOST_REQUESTS
            || self.verdicts.len() >= WINDOW
            || self.next_request == u32::MAX
        {
            return None;
        }
        // A letter with no request is a client that asks whether the server is there.
        while self.requests.is_empty() {
            let requests = message::decode::<Vec<SentRequest>>(&self.channel.read()?).ok();
            self.requests = match requests.filter(|it| it.len() <= WINDOW) {
                Some(requests) => requests.into_iter().map(Some).collect(),
                None => [None].into(),
            };
        }
        self.next_request += 1;
        self.requests_since_update += 1;
        self.requests.pop_front()
    }
}
