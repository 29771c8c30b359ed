//! What the server receives.

use super::client::Session;
use super::{ClientId, Server};
use crate::net::message::{self, MAX_CLIENT_MESSAGE, MessageError, ToServer, Verdict, WINDOW};
use crate::net::{Asker, Request};
use crate::{Realm, Receipt};

/// An honest client sends one message a frame, and may run at several times the server's rate.
const MOST_MESSAGES: u32 = 32;

/// Further requests wait until the client sends them again.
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
        self.follow(realm);
        let session = &mut self.clients.get_mut(&id).ok_or(MessageError::NotConnected)?.session;
        session.messages_since_update = session.messages_since_update.saturating_add(1);
        if session.messages_since_update > MOST_MESSAGES {
            return Err(MessageError::Flooding);
        }
        if bytes.len() > MAX_CLIENT_MESSAGE {
            return Err(MessageError::TooLarge);
        }
        match message::unseal(bytes)? {
            ToServer::Hello { session: current, content }
                if current == session.id && !session.has_shaken_hands =>
            {
                if content != self.content {
                    return Err(MessageError::ContentMismatch);
                }
                (session.has_shaken_hands, session.unanswered, session.joined) =
                    (true, 0, self.published.stamp);
            }
            ToServer::Restart { session: current } if current == session.id => {
                self.last_session += 1;
                *session = Session {
                    messages_since_update: session.messages_since_update,
                    not_before: self.published.stamp.max(session.not_before + BETWEEN_RESTARTS),
                    ..Session::new(self.last_session)
                };
            }
            ToServer::Progress { session: current, acknowledged, first, requests }
                if current == session.id && session.has_shaken_hands =>
            {
                if acknowledged > session.last_sent || requests.len() > WINDOW {
                    return Err(MessageError::Malformed);
                }
                if acknowledged > session.joined {
                    session.acknowledge(acknowledged);
                }
                let Some(done) = session.next_request.checked_sub(first) else {
                    return Ok(Vec::new());
                };
                let new = requests.into_iter().skip(done as usize);
                return Ok(new.map_while(|request| self.answer(realm, id, request)).collect());
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    /// Runs a client's next request, unless it has reached a limit for this update.
    fn answer(&mut self, realm: &mut Realm, id: ClientId, bytes: &[u8]) -> Option<Answer> {
        let client = self.clients.get_mut(&id)?;
        let (session, number) = (&client.session, client.session.next_request);
        if session.requests_since_update >= MOST_REQUESTS
            || session.verdicts.len() >= WINDOW
            || number == u32::MAX
        {
            return None;
        }
        let command = serde_json::from_slice(bytes).map_err(|_| MessageError::Malformed.reason());
        let request = command.and_then(|command| {
            Request::read(command, realm.content(), &session.stand_ins).ok_or("not_allowed")
        });
        let outcome = request.as_ref().map_err(|reason| *reason).and_then(|request| {
            if request.is_too_long() {
                return Err("too_large");
            }
            if !(Asker { realm, rights: client, client: Some(id), request })
                .is_allowed(self.policy.as_deref())
            {
                return Err("not_allowed");
            }
            self.published.take_cues(realm, &mut self.names, None);
            let outcome = request.clone().into_command(realm.content()).run_for_receipt(realm);
            self.published.take_cues(realm, &mut self.names, Some((id, number)));
            outcome.map_err(|error| error.reason())
        });
        tracing::debug!(
            client = id.get(),
            request = number,
            refusal = outcome.as_ref().err(),
            "request"
        );

        let session = &mut client.session;
        let piles = request
            .as_ref()
            .ok()
            .zip(outcome.as_ref().ok())
            .map(|(it, receipt)| it.new_piles(receipt));
        let piles = piles.unwrap_or_default();
        session.stand_ins.learn(number, &piles);
        let verdict = Verdict {
            request: number,
            outcome: outcome.as_ref().map(|_| piles).map_err(|&reason| reason.into()),
        };
        session.verdicts.push_back((self.published.stamp + 1, verdict));
        session.next_request += 1;
        session.requests_since_update += 1;
        Some(Answer { request: request.ok(), outcome })
    }
}
