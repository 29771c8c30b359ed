//! What a replica tells the game: each thing once, whether a prediction or the server says it first.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ability_system::__private::{Appear, Appearance};
use inventory_core::__private::ShownItems;

use crate::net::RequestId;
use crate::net::message::WINDOW;
use crate::{ActorEvent, ActorId, InventoryEvent, ItemId, Realm, RunEvent, RunHandle, owner_of};

/// The limit keeps a game that never drains its events from growing.
const MOST_EVENTS: usize = 65_536;

/// Something that a replica tells the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ReplicaEvent {
    /// The server's whole state has come, after a handshake.
    Connected,
    /// Something has happened to an actor that the client sees, or the actor is gone or out of
    /// sight. A prediction raises these at once, and not again when it is confirmed.
    Actor(ActorEvent),
    /// A pile or a container that the client sees has changed, or a pile has come into its sight or
    /// left it. These too are raised once.
    Inventory(InventoryEvent),
    /// An actor is about to be [`Despawned`](ActorEvent::Despawned) here, though the server still has it.
    #[non_exhaustive]
    OutOfSight {
        /// The actor.
        actor: ActorId,
    },
    /// A [`Launched`](ActorEvent::Launched) or a [`Signal`](ActorEvent::Signal) that was predicted has not
    /// happened on the server. It holds that event, so that the game can take its projectile away.
    Retracted(ActorEvent),
    /// The replica has become [stale](super::Status::Stale).
    Stale,
    /// A stale replica has heard from the server again.
    Resumed,
    /// The server has carried a request out.
    #[non_exhaustive]
    Confirmed {
        /// The request.
        request: RequestId,
        /// For each pile that it made, up to 64, the id that the pile had while predicted, and its
        /// real one. It is empty if the prediction made another number of piles.
        new_piles: Vec<(ItemId, ItemId)>,
    },
    /// The server has refused a request, and its prediction is rolled back.
    #[non_exhaustive]
    Rejected {
        /// The request.
        request: RequestId,
        /// The refusal's name. `interrupted` means that a new handshake began before the answer
        /// came; the state that follows shows whether the request had run.
        reason: String,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Events {
    waiting: VecDeque<ReplicaEvent>,
    /// How each actor and its items were last reported.
    actors: BTreeMap<ActorId, Appearance>,
    pub(super) items: ShownItems,
    /// The real handle of each run that was predicted and goes on, with the one that was told.
    runs: VecDeque<(RunHandle, RunHandle)>,
    /// The runs whose end a prediction has told, and the server has not.
    ended: VecDeque<RunHandle>,
}

fn push_within<T>(queue: &mut VecDeque<T>, most: usize, new: T) {
    if queue.len() == most {
        queue.pop_front();
    }
    queue.push_back(new);
}

fn take_first<T>(queue: &mut VecDeque<T>, is_it: impl FnMut(&T) -> bool) -> Option<T> {
    queue.remove(queue.iter().position(is_it)?)
}

/// The run that an event is about, and whether the event ends it.
fn run_of(event: &mut ActorEvent) -> Option<(&mut RunEvent, bool)> {
    match event {
        ActorEvent::AbilityActivated(run) | ActorEvent::AbilityCommitted(run) => Some((run, false)),
        ActorEvent::AbilityEnded(run) | ActorEvent::AbilityCancelled(run) => Some((run, true)),
        ActorEvent::Launched(shot) => Some((&mut shot.run, false)),
        ActorEvent::Signal { run, .. } => Some((run, false)),
        _ => None,
    }
}

/// Whether the server's event is the one that was predicted, though its numbers may differ.
fn is_same(predicted: &ActorEvent, real: &ActorEvent) -> bool {
    use ActorEvent::*;
    predicted.actor() == real.actor()
        && match (predicted, real) {
            (Cue { cue: a, .. }, Cue { cue: b, .. })
            | (Signal { tag: a, .. }, Signal { tag: b, .. }) => a == b,
            (Launched(a), Launched(b)) => a.run.ability == b.run.ability,
            (AbilityActivated(a), AbilityActivated(b))
            | (AbilityCommitted(a), AbilityCommitted(b)) => a.ability == b.ability,
            (AbilityEnded(_) | AbilityCancelled(_), _) => false,
            _ => predicted.kind() == real.kind(),
        }
}

impl Events {
    pub(super) fn push(&mut self, event: ReplicaEvent) {
        push_within(&mut self.waiting, MOST_EVENTS, event);
    }

    pub(super) fn drain(&mut self) -> impl Iterator<Item = ReplicaEvent> + '_ {
        self.waiting.drain(..)
    }

    /// The actors that the game has been told of.
    pub(super) fn actors(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.actors.keys().copied()
    }

    /// Raises the events that lead from how these actors were last reported to how they are.
    pub(super) fn report(&mut self, realm: &Realm, actors: &BTreeSet<ActorId>) {
        let mut push = |event| push_within(&mut self.waiting, MOST_EVENTS, event);
        let owners = actors.iter().copied().map(owner_of);
        self.items.report(realm.inventory(), owners, |event| push(ReplicaEvent::Inventory(event)));
        for &actor in actors {
            let old = self.actors.remove(&actor);
            let mut new = realm.actor(actor).ok().map(|it| it.appearance());
            if old.is_some() || new.is_some() {
                let raise = |event| push(ReplicaEvent::Actor(event));
                old.unwrap_or_default().changes(actor, new.as_mut(), raise);
            }
            self.actors.extend(new.map(|new| (actor, new)));
        }
    }

    /// Gives an event the handle that its run was first told by.
    fn as_told(&self, event: &mut ActorEvent) -> Option<(RunHandle, bool)> {
        let (event, is_end) = run_of(event)?;
        event.run = self.runs.iter().find(|it| it.0 == event.run).map_or(event.run, |it| it.1);
        Some((event.run, is_end))
    }

    /// Raises what the first prediction of a request has made happen.
    pub(super) fn predict(&mut self, mut event: ActorEvent) {
        if let Some((run, true)) = self.as_told(&mut event) {
            if self.ended.contains(&run) {
                return;
            }
            push_within(&mut self.ended, 4 * WINDOW, run);
        }
        self.push(ReplicaEvent::Actor(event));
    }

    /// Raises what the server says has happened, unless it is among what its request has `predicted`.
    pub(super) fn confirm(&mut self, mut event: ActorEvent, predicted: &mut VecDeque<ActorEvent>) {
        if let Some(same) = take_first(predicted, |predicted| is_same(predicted, &event)) {
            if let (ActorEvent::AbilityActivated(real), ActorEvent::AbilityActivated(told)) =
                (event, same)
            {
                push_within(&mut self.runs, 4 * WINDOW, (real.run, told.run));
            }
            return;
        }
        if let Some((run, true)) = self.as_told(&mut event) {
            take_first(&mut self.runs, |it| it.1 == run);
            if take_first(&mut self.ended, |&ended| ended == run).is_some() {
                return;
            }
        }
        self.push(ReplicaEvent::Actor(event));
    }

    /// Takes back what was predicted, and has not happened on the server.
    pub(super) fn retract(&mut self, unconfirmed: VecDeque<ActorEvent>) {
        for event in unconfirmed {
            match event {
                ActorEvent::AbilityActivated(run)
                    if take_first(&mut self.ended, |&it| it == run.run).is_none() =>
                {
                    self.push(ReplicaEvent::Actor(ActorEvent::AbilityCancelled(run)));
                }
                ActorEvent::Launched(_) | ActorEvent::Signal { .. } => {
                    self.push(ReplicaEvent::Retracted(event))
                }
                _ => {}
            }
        }
    }
}
