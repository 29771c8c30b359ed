//! What a client can ask for.

use gameplay_tags::__private::Resolve;
use gameplay_tags::OwnedKey;

use super::message::LONGEST_REQUEST;
use crate::command::{Command, ContainerPath, OfActor};
use crate::{
    AbilityId, Activation, ActorId, Content, InputId, ItemId, ItemRef, Key, Operation, Receipt,
    SourceKey, Transaction, item_key,
};

/// Something that a client asks the server to do. A [`Transaction`] converts into one.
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

    /// The command that carries it out.
    pub fn into_command(self, content: &Content) -> Command {
        let catalog = content.catalog().abilities();
        match self {
            Self::Commit(transaction) => Command::Transaction(transaction),
            // A target may be despawned while the request is on its way, which is no reason to
            // refuse.
            Self::Activate { actor, activation } => {
                Command::Activate { actor, activation, once_at_level: None, allow_gone: true }
            }
            Self::ReleaseInput { actor, input } => {
                let name = input.name_in(catalog.inputs()).into();
                Command::ReleaseInput(OfActor { actor, name })
            }
            Self::Cancel { actor, ability } => {
                let name = ability.name_in(catalog.abilities().names()).into();
                Command::Cancel(OfActor { actor, name })
            }
        }
    }

    /// The request for a command, unless it is of a kind that no client can ask for.
    pub fn from_command(command: Command, content: &Content) -> Option<Self> {
        match command {
            Command::Transaction(transaction) => Some(Self::Commit(transaction)),
            other => Self::read(other, content, &StandIns::default()),
        }
    }

    /// Like `from_command`, but for a command by name, whose stand-in ids become real ones. It adds
    /// nothing to the name tables, so it is safe for whatever a client sends.
    pub(super) fn read(command: Command, content: &Content, ids: &StandIns) -> Option<Self> {
        let catalog = content.catalog().inventory();
        Some(match command {
            Command::Commit(operations) => {
                let real = |item: ItemRef| item.id().map_or(item, |id| ids.real(id).into());
                let mut transaction = Transaction::new();
                for operation in operations {
                    if let Some(ContainerPath::Named(_, name)) = operation.container() {
                        catalog.container_names().get(&name)?;
                    }
                    // A client has no piles of its own to bring.
                    if matches!(operation, Operation::Insert { .. }) {
                        return None;
                    }
                    transaction = transaction.then(operation.resolve(catalog, real).ok()?);
                }
                Self::Commit(transaction)
            }
            Command::Activate { actor, mut activation, once_at_level: None, .. } => {
                if let Some(&SourceKey::Number(item)) = activation.required_source() {
                    activation = activation.source_key(item_key(ids.real(ItemId::new(item))));
                }
                Self::Activate { actor, activation }
            }
            Command::ReleaseInput(input) => Self::release_input(input.actor, input.name),
            Command::Cancel(ability) => Self::cancel(ability.actor, ability.name),
            _ => return None,
        })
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
}

impl From<Transaction> for Request {
    fn from(transaction: Transaction) -> Self {
        Self::Commit(transaction)
    }
}

/// One request of one replica.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub(super) u64);

/// The real ids of piles that had stand-in ids.
///
/// A predicted split gives its pile a stand-in id, and a later request may name that id before the
/// real one is known. So the server and the replica both remember the most recent pairs.
#[derive(Clone, Debug, Default)]
pub(super) struct StandIns(std::collections::BTreeMap<ItemId, ItemId>);

impl StandIns {
    const KEPT: usize = 1024;

    /// The id that a replica gives the first new pile of a request. Real ids never get this high.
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
