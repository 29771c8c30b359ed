//! Taking the server's messages in.

use std::collections::BTreeSet;
use std::time::Duration;

use ability_system::__private::{ExecutedCue, RebuildActors};
use definition_kit::saved::Reader;

use super::known::{Known, KnownActor};
use super::{Phase, Replica, ReplicaEvent};
use crate::net::message::{self, MessageError, Part, ToClient, Update, Verdict};
use crate::net::request::StandIns;
use crate::{ActorEvent, ActorId, Content};

impl Replica {
    /// Takes a message from the server. A late or doubled one is no error.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), MessageError> {
        match message::unseal(bytes)? {
            ToClient::Greeting { session, content } => {
                if session > self.session {
                    self.interrupt_requests();
                    (self.session, self.phase) = (session, Phase::Greeted(content));
                }
                if session == self.session && self.phase == Phase::Greeted(content) {
                    self.owes_reply = true;
                    if content != self.realm.content().fingerprint() {
                        return Err(MessageError::ContentMismatch);
                    }
                }
            }
            ToClient::Update(update) if update.session == self.session => {
                let is_news = match self.phase {
                    Phase::Following(latest) => update.stamp > latest,
                    Phase::Greeted(content) => {
                        update.is_whole && content == self.realm.content().fingerprint()
                    }
                    Phase::Ungreeted | Phase::Lost => false,
                };
                self.owes_reply = true;
                if is_news {
                    self.apply(update)?;
                }
            }
            ToClient::Update(_) => {}
        }
        Ok(())
    }

    fn apply(&mut self, update: Update<'_>) -> Result<(), MessageError> {
        let before = if let Phase::Following(stamp) = self.phase { Some(stamp) } else { None };
        let changed = self.learn(&update)?;
        self.phase = Phase::Following(update.stamp);
        self.realm.system.set_clock(Duration::from_nanos(update.elapsed));

        let (mut played, mut answers) = (Vec::new(), Vec::new());
        for verdict in update.verdicts {
            answers.extend(self.take_verdict(verdict, &mut played));
        }
        if let Err(error) = self.rebuild(changed) {
            answers.into_iter().for_each(|answer| self.events.push(answer));
            self.drop_state(self.realm.content().clone());
            return Err(error.into());
        }
        let connected = before.is_none().then_some(ReplicaEvent::Connected);
        connected.into_iter().chain(answers).for_each(|event| self.events.push(event));

        for sent in update.cues {
            let is_new = Some(update.stamp.saturating_sub(sent.age)) > before;
            let Some(event) = self.cue_event(&sent.cue).filter(|_| is_new) else { continue };
            match played.iter().position(|(request, own)| {
                Some(*request) == sent.request && is_same_cue(own, &event)
            }) {
                Some(at) => _ = played.swap_remove(at),
                None => self.events.push(ReplicaEvent::Actor(event)),
            }
        }
        Ok(())
    }

    /// Brings the known parts up to an update, all or nothing, and says whose have changed.
    fn learn(&mut self, update: &Update<'_>) -> Result<BTreeSet<ActorId>, MessageError> {
        let parts = update
            .actors
            .iter()
            .map(|actor| actor.parts.iter().map(|bytes| message::decode(bytes)).collect());
        let parts: Vec<Vec<Part>> = parts.collect::<Result<_, _>>()?;

        let mut changed: BTreeSet<ActorId> = update.gone.iter().copied().collect();
        if update.is_whole {
            changed.extend(std::mem::take(&mut self.known).actors.into_keys());
        }
        update.gone.iter().for_each(|&actor| self.known.remove(actor));
        let mut reader = Reader::new(self.names.table(), &());
        for (actor, parts) in update.actors.iter().zip(parts) {
            changed.insert(actor.actor);
            if let Some(standing) = &actor.standing {
                let names = self.realm.inventory().catalog().container_names();
                let usable =
                    standing.usable.iter().map(|name| reader.interned(names, name)).collect();
                self.known.insert(
                    actor.actor,
                    KnownActor { is_owned: standing.is_owned, usable, ..KnownActor::default() },
                );
            }
            if let Some(known) = self.known.actors.get_mut(&actor.actor) {
                actor.removed.iter().for_each(|key| _ = known.parts.remove(key));
                known.parts.extend(parts.into_iter().map(|part| (part.key(), part)));
            }
        }
        Ok(changed)
    }

    /// If this answers the oldest pending request, ends that and notes the cues that it played.
    fn take_verdict(
        &mut self,
        verdict: Verdict,
        played: &mut Vec<(u32, ActorEvent)>,
    ) -> Option<ReplicaEvent> {
        let number = verdict.request;
        let pending = self.pending.pop_front_if(|_| number == self.first_pending)?;
        self.first_pending = number.wrapping_add(1);
        played.extend(pending.cues.into_iter().map(|cue| (number, cue)));
        Some(match verdict.outcome {
            Ok(piles) => {
                self.stand_ins.learn(number, &piles);
                ReplicaEvent::Confirmed {
                    request: pending.id,
                    new_piles: StandIns::pairs(number, &piles).collect(),
                }
            }
            Err(reason) => ReplicaEvent::Rejected { request: pending.id, reason },
        })
    }

    pub(super) fn cue_event(&self, cue: &ExecutedCue) -> Option<ActorEvent> {
        cue.event(self.realm.system(), &mut Reader::new(self.names.table(), &()))
    }

    /// Gives up on the requests of a session that is over.
    fn interrupt_requests(&mut self) {
        for pending in std::mem::take(&mut self.pending) {
            self.events
                .push(ReplicaEvent::Rejected { request: pending.id, reason: "interrupted".into() });
        }
        (self.first_pending, self.stand_ins) = (0, StandIns::default());
        // This cannot fail, because the same parts have been rebuilt before.
        let _ = self.rebuild(BTreeSet::new());
    }

    /// Starts again from nothing, and asks the server to.
    pub(super) fn drop_state(&mut self, content: Content) {
        (self.realm, self.known) = (Self::empty_realm(content), Known::default());
        self.ahead = self.shown.keys().copied().collect();
        self.interrupt_requests();
        match self.phase {
            Phase::Following(_) => self.phase = Phase::Lost,
            _ => self.owes_reply = true,
        }
    }
}

fn is_same_cue(a: &ActorEvent, b: &ActorEvent) -> bool {
    let cue = |event: &ActorEvent| {
        if let ActorEvent::Cue { actor, cue, .. } = *event { Some((actor, cue)) } else { None }
    };
    cue(a) == cue(b)
}
