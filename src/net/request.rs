//! What a client can ask for.

use ability_system::save::SentActivation;
use gameplay_tags::OwnedKey;
use inventory_core::save::SentTransaction;
use serde::{Deserialize, Serialize};

use super::message::LONGEST_REQUEST;
use crate::{
    AbilityId, Activation, ActorError, ActorId, Content, InputId, ItemId, Key, Operation, Realm,
    Receipt, Transaction,
};

/// Something that a client asks the server to do. A [`Transaction`] is one already.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// Commit a transaction.
    Commit(Transaction),
    /// Start an ability of an actor.
    #[non_exhaustive]
    Activate {
        /// The actor.
        actor: ActorId,
        /// What to start, and on whom.
        activation: Activation,
    },
    /// Let go of an actor's input.
    #[non_exhaustive]
    ReleaseInput {
        /// The actor.
        actor: ActorId,
        /// The input.
        input: OwnedKey<InputId>,
    },
    /// Cancel every run of an actor's ability. Only a game's [`Policy`](super::Policy) allows this.
    #[non_exhaustive]
    Cancel {
        /// The actor.
        actor: ActorId,
        /// The ability.
        ability: OwnedKey<AbilityId>,
    },
}

impl Request {
    /// Start an ability: a name, an id, or an [`Activation`] that says more.
    pub fn activate(actor: ActorId, ability: impl Into<Activation>) -> Self {
        Self::Activate { actor, activation: ability.into() }
    }

    /// Let go of an input.
    pub fn release_input(actor: ActorId, input: impl Key<InputId>) -> Self {
        Self::ReleaseInput { actor, input: input.to_ref() }
    }

    /// Cancel every run of an ability.
    pub fn cancel(actor: ActorId, ability: impl Key<AbilityId>) -> Self {
        Self::Cancel { actor, ability: ability.to_ref() }
    }

    /// Carries it out, for the server or as a prediction. A refusal is its reason.
    pub(super) fn run(&self, realm: &mut Realm) -> Result<Receipt, &'static str> {
        let gone = |error: crate::NoSuchActor| error.reason();
        match self {
            Self::Commit(transaction) => {
                return realm.commit(transaction).map_err(|error| error.reason());
            }
            Self::Activate { actor, activation } => {
                realm
                    .actor_mut(*actor)
                    .map_err(gone)?
                    .activate(activation.clone())
                    .map_err(|error| error.reason())?;
            }
            Self::ReleaseInput { actor, input } => {
                realm.actor_mut(*actor).map_err(gone)?.release_input(input.key())
            }
            Self::Cancel { actor, ability } => {
                let cancelled = realm.actor_mut(*actor).map_err(gone)?.cancel(ability.key());
                cancelled.map_err(|error| ActorError::from(error).reason())?;
            }
        }
        Ok(Receipt::default())
    }

    /// The piles that its splits made, in order.
    pub(super) fn new_piles(&self, receipt: &Receipt) -> Vec<ItemId> {
        let Self::Commit(transaction) = self else { return Vec::new() };
        let splits = transaction.operations().iter().enumerate();
        splits
            .filter(|(_, it)| matches!(it, Operation::Split { .. }))
            .filter_map(|(at, _)| receipt.item(at))
            .collect()
    }

    pub(super) fn is_too_long(&self) -> bool {
        match self {
            Self::Commit(transaction) => transaction.len() > LONGEST_REQUEST,
            Self::Activate { activation, .. } => activation.targets().len() > LONGEST_REQUEST,
            Self::ReleaseInput { .. } | Self::Cancel { .. } => false,
        }
    }

    /// `None` for what cannot be sent at all.
    pub(super) fn to_sent(&self, content: &Content) -> Option<SentRequest> {
        let (catalog, abilities) = (content.catalog(), content.catalog().abilities());
        Some(match self {
            Self::Commit(transaction) => {
                SentRequest::Commit(transaction.to_sent(catalog.inventory())?)
            }
            Self::Activate { actor, activation } => {
                SentRequest::Activate(*actor, activation.to_sent(abilities))
            }
            Self::ReleaseInput { actor, input } => {
                SentRequest::ReleaseInput(*actor, input.name_in(abilities.inputs()).into())
            }
            Self::Cancel { actor, ability } => {
                SentRequest::Cancel(*actor, ability.name_in(abilities.abilities().names()).into())
            }
        })
    }
}

impl From<Transaction> for Request {
    fn from(transaction: Transaction) -> Self {
        Self::Commit(transaction)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum SentRequest {
    Commit(SentTransaction),
    Activate(ActorId, SentActivation),
    ReleaseInput(ActorId, String),
    Cancel(ActorId, String),
}

impl SentRequest {
    /// `None` if it names a container that cannot exist.
    pub(super) fn read(self, content: &Content, guesses: &Guesses) -> Option<Request> {
        Some(match self {
            Self::Commit(sent) => {
                sent.read(content.catalog().inventory(), |item| guesses.real(item))?.into()
            }
            Self::Activate(actor, sent) => {
                Request::activate(actor, sent.read(|id| guesses.real(ItemId::new(id)).get()))
            }
            Self::ReleaseInput(actor, input) => Request::release_input(actor, input),
            Self::Cancel(actor, ability) => Request::cancel(actor, ability),
        })
    }
}

/// One request of one replica.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub(super) u64);

/// A predicted split gives its pile an id of the replica's own, which a later request may name
/// before the real one is known. Both sides keep the latest of these.
#[derive(Clone, Debug, Default)]
pub(super) struct Guesses(std::collections::BTreeMap<ItemId, ItemId>);

impl Guesses {
    const KEPT: usize = 1024;

    /// The id that a replica gives the first new pile of a request. No server gets this far.
    pub(super) fn first(request: u32) -> ItemId {
        ItemId::new((1 << 61) + u64::from(request) * LONGEST_REQUEST as u64)
    }

    pub(super) fn pairs(request: u32, piles: &[ItemId]) -> impl Iterator<Item = (ItemId, ItemId)> {
        (Self::first(request).get()..)
            .map(ItemId::new)
            .zip(piles.iter().copied())
            .take(LONGEST_REQUEST)
    }

    pub(super) fn learn(&mut self, request: u32, piles: &[ItemId]) {
        self.0.extend(Self::pairs(request, piles));
        while self.0.len() > Self::KEPT {
            self.0.pop_first();
        }
    }

    fn real(&self, item: ItemId) -> ItemId {
        self.0.get(&item).copied().unwrap_or(item)
    }
}
