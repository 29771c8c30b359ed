//! Taking the server's messages in.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use ability_system::__private::{RebuildActors, RunAhead};
use definition_kit::saved::Reader;

use super::known::{Known, KnownActor};
use super::predict::Pending;
use super::{Phase, Replica, ReplicaEvent, Status};
use crate::net::Access;
use crate::net::channel::Channel;
use crate::net::message::{self, MESSAGE_SIZES, MessageError, ToClient};
use crate::net::request::StandIns;
use crate::net::update::{Part, Parting, Replaces, Standing, Update, Verdict};
use crate::{ActorEvent, ActorId, Content, owner_of};

/// A request that an update has answered.
struct Answered {
    number: u32,
    pending: Pending,
    began: Option<Duration>,
    event: ReplicaEvent,
}

impl Replica {
    /// Takes a message from the server. A late or doubled one is no error.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), MessageError> {
        let own_content = self.realm.content().fingerprint();
        match message::unseal(bytes)? {
            ToClient::Greeting { message_size, .. } if !MESSAGE_SIZES.contains(&message_size) => {
                return Err(MessageError::Malformed);
            }
            ToClient::Greeting { session, content, message_size } => {
                if session > self.session {
                    self.interrupt_requests();
                    (self.session, self.phase) = (session, Phase::Greeted(content));
                    self.channel = Channel::new(message_size, usize::MAX);
                }
                if session == self.session && self.phase == Phase::Greeted(content) {
                    self.owes_hello = true;
                    self.hear();
                    if content != own_content {
                        return Err(MessageError::ContentMismatch);
                    }
                }
            }
            ToClient::Packet(session, packet)
                if session == self.session
                    && [Phase::Greeted(own_content), Phase::Following].contains(&self.phase) =>
            {
                self.channel.receive(packet)?;
                self.hear();
                while let Some(letter) = self.channel.read() {
                    // Each update builds on the one before, so none can be left out.
                    self.apply(&letter)
                        .inspect_err(|_| self.drop_state(self.realm.content().clone()))?;
                }
            }
            ToClient::Packet(..) => {}
        }
        Ok(())
    }

    fn hear(&mut self) {
        if self.status() == Status::Stale {
            self.events.push(ReplicaEvent::Resumed);
        }
        self.silence = Duration::ZERO;
    }

    fn apply(&mut self, letter: &[u8]) -> Result<(), MessageError> {
        let is_first = std::mem::replace(&mut self.phase, Phase::Following) != Phase::Following;
        let bytes = Update::unpack(letter)?;
        let mut update: Update<'_> = message::decode(&bytes)?;
        let changed = self.learn(&update, is_first)?;
        self.realm.system.set_clock(Duration::from_nanos(update.elapsed));

        let verdicts = update.verdicts.drain(..);
        let mut answers = Vec::from_iter(verdicts.filter_map(|it| self.take_verdict(it, &changed)));
        let (mut reader, catalog) =
            (Reader::new(self.names.table(), &()), self.realm.system().catalog());
        let happenings = (update.happenings.iter()).filter_map(|(cause, happening)| {
            Some((*cause, happening.event(catalog, &mut reader)?))
        });
        // The last blow comes before the actor is gone.
        let (last, others): (Vec<_>, Vec<_>) =
            happenings.partition(|(_, event)| !self.known.actors.contains_key(&event.actor()));
        self.note_cooldowns(&others, &answers);
        self.confirm(last, &mut answers);

        for &(actor, why) in &update.gone {
            if why == Parting::OutOfSight && !self.known.actors.contains_key(&actor) {
                self.events.push(ReplicaEvent::OutOfSight { actor });
            }
        }

        let rebuilt = self.rebuild(changed);
        if is_first && rebuilt.is_ok() {
            self.events.push(ReplicaEvent::Connected);
        }
        answers.iter().for_each(|answer| self.events.push(answer.event.clone()));
        self.confirm(others, &mut answers);
        answers.into_iter().for_each(|answer| self.events.retract(answer.pending.happenings));
        Ok(rebuilt?)
    }

    /// Brings the known parts up to an update, and says whose have changed.
    fn learn(
        &mut self,
        update: &Update<'_>,
        is_first: bool,
    ) -> Result<BTreeSet<ActorId>, MessageError> {
        let mut changed: BTreeSet<ActorId> = update.gone.iter().map(|gone| gone.0).collect();
        if is_first {
            changed.extend(std::mem::take(&mut self.known).actors.into_keys());
        }
        update.gone.iter().for_each(|gone| self.known.remove(gone.0));
        for actor in &update.actors {
            let parts = actor.parts.iter().map(|bytes| message::decode::<Part>(bytes));
            changed.insert(actor.actor);
            if let Replaces::All(standing) = &actor.replaces {
                self.known.insert(actor.actor, self.stranger(standing));
            }
            let known = self.known.actors.get_mut(&actor.actor).ok_or(MessageError::Malformed)?;
            let is_whole_state = matches!(actor.replaces, Replaces::State);
            known.learn(is_whole_state, &actor.removed, parts.collect::<Result<_, _>>()?);
        }
        Ok(changed)
    }

    /// An actor that has no parts yet.
    fn stranger(&self, standing: &Standing) -> KnownActor {
        let mut reader = Reader::new(self.names.table(), &());
        let names = self.realm.inventory().catalog().container_names();
        let opened = standing.opened.iter().rev().map(|(name, may_use)| {
            (reader.interned(names, name), if *may_use { Access::Use } else { Access::Look })
        });
        KnownActor {
            is_owned: standing.is_owned,
            opened: opened.collect(),
            ..KnownActor::default()
        }
    }

    /// Ends the oldest pending request.
    fn take_verdict(&mut self, verdict: Verdict, changed: &BTreeSet<ActorId>) -> Option<Answered> {
        self.posted = self.posted.checked_sub(1)?;
        let (number, pending) = (self.first_pending, self.pending.pop_front()?);
        self.first_pending = number.wrapping_add(1);
        let event = match verdict.outcome {
            Ok(piles) => {
                self.stand_ins.learn(number, &piles);
                let new_piles = Vec::from_iter(StandIns::pairs(number, &piles));
                self.events
                    .items
                    .rename(self.ahead.union(changed).copied().map(owner_of), &new_piles);
                ReplicaEvent::Confirmed { request: pending.id, new_piles }
            }
            Err(mut reason) => {
                // The server says the same of all that a client cannot reach, so as to reveal nothing.
                if reason == "not_allowed"
                    && pending.sought.iter().any(|it| self.known.has_lost(it.0, it.1))
                {
                    reason = "no_such_item".into();
                }
                // The two clocks have come apart, as they do in a pause.
                self.lead.starts.retain(|_, _| reason != "cooldown");
                ReplicaEvent::Rejected { request: pending.id, reason }
            }
        };
        Some(Answered { number, pending, began: verdict.began.map(Duration::from_nanos), event })
    }

    fn note_cooldowns(&mut self, happenings: &[(Option<u32>, ActorEvent)], answers: &[Answered]) {
        for (cause, event) in happenings {
            if let ActorEvent::AbilityActivated(run) = event
                && let Some(answer) = answers.iter().find(|it| Some(it.number) == *cause)
                && let Some((began, cooldown)) =
                    answer.began.zip(self.realm.system().cooldown_of(run.ability))
            {
                self.lead.starts.insert((run.actor, cooldown), (answer.pending.made_at, began));
            }
        }
    }

    fn confirm(&mut self, happenings: Vec<(Option<u32>, ActorEvent)>, answers: &mut [Answered]) {
        for (cause, event) in happenings {
            match answers.iter_mut().find(|answer| Some(answer.number) == cause) {
                Some(answer) => self.events.confirm(event, &mut answer.pending.happenings),
                None => self.events.confirm(event, &mut VecDeque::new()),
            }
        }
    }

    /// Gives up on the requests of a session that is over.
    fn interrupt_requests(&mut self) {
        for Pending { id: request, happenings, .. } in std::mem::take(&mut self.pending) {
            self.events.push(ReplicaEvent::Rejected { request, reason: "interrupted".into() });
            self.events.retract(happenings);
        }
        (self.first_pending, self.posted, self.stand_ins) = (0, 0, StandIns::default());
        self.lead.starts.clear();
        // This cannot fail, because the same parts have been rebuilt before.
        let _ = self.rebuild(BTreeSet::new());
    }

    /// Starts again from nothing, and asks the server to.
    pub(super) fn drop_state(&mut self, content: Content) {
        (self.realm, self.known) = (Self::empty_realm(content), Known::default());
        self.ahead = self.events.actors().collect();
        self.interrupt_requests();
        match self.phase {
            Phase::Following => self.phase = Phase::Lost(0),
            _ => self.owes_hello = true,
        }
    }
}
