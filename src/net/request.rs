//! What a client can ask for.

use gameplay_tags::__private::Resolve;
use gameplay_tags::OwnedKey;
use inventory_gas::__private::{OwnersIn, PlainDrop};

use super::message::{LONGEST_REQUEST, MAX_PAYLOAD};
use crate::command::{Command, CommandError, ContainerPath, OfActor};
use crate::{
    AbilityId, Activation, ActorId, Content, Craft, Data, Deal, DealError, GroundDrop, InputId,
    ItemId, ItemRef, Key, Operation, Purchase, Realm, Receipt, Sale, SourceKey, Transaction,
    item_key,
};

/// Something that a client asks the server to do. A [`Transaction`], a [`Deal`], a [`Craft`], a
/// [`Purchase`], a [`Sale`] and a [`GroundDrop`] each convert into one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// Commit a transaction.
    Commit(Transaction),
    /// Craft, buy, sell or take a step in a trade.
    Deal(Deal),
    /// Drop a pile on the ground.
    Drop(GroundDrop),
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
            Self::Deal(deal) => Command::TypedDeal(deal),
            Self::Drop(drop) => Command::DropOnGround(drop),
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
            Command::TypedDeal(deal) => Some(Self::Deal(deal)),
            other => Self::read(other, content, &StandIns::default()),
        }
    }

    /// Like `from_command`, but for a command by name, whose stand-in ids become real ones. It adds
    /// nothing to the name tables, so it is safe for whatever a client sends.
    pub(super) fn read(command: Command, content: &Content, ids: &StandIns) -> Option<Self> {
        let catalog = content.catalog().inventory();
        let is_known = |path| match path {
            ContainerPath::Named(_, name) => catalog.container_names().get(&name).is_some(),
            ContainerPath::ContentsOf(_) => true,
        };
        Some(match command {
            Command::Commit(operations) => {
                let real = |item: ItemRef| item.id().map_or(item, |id| ids.real(id).into());
                let mut transaction = Transaction::new();
                for operation in operations {
                    // A client has no piles of its own to bring.
                    if matches!(operation, Operation::Insert { .. })
                        || !operation.containers().all(is_known)
                    {
                        return None;
                    }
                    transaction = transaction.then(operation.resolve(catalog, real).ok()?);
                }
                Self::Commit(transaction)
            }
            Command::Deal(deal) => Self::Deal(deal.resolve(content.catalog(), |id| ids.real(id))),
            Command::Activate { actor, mut activation, once_at_level: None, .. } => {
                if let Some(&SourceKey::Number(item)) = activation.required_source() {
                    activation = activation.source_key(item_key(ids.real(ItemId::new(item))));
                }
                Self::Activate { actor, activation }
            }
            Command::DropOnGround(drop) if drop.item().is_some() => {
                Self::Drop(drop.with_item(|id| ids.real(id)))
            }
            Command::ReleaseInput(input) => Self::release_input(input.actor, input.name),
            Command::Cancel(ability) => Self::cancel(ability.actor, ability.name),
            _ => return None,
        })
    }

    /// The game's own data that it brings: the payload of an activation, or the instance objects of
    /// a transaction. Only a game's [`Policy`](super::Policy) allows a request that has any.
    pub fn payloads(&self) -> impl Iterator<Item = &Data> {
        let (payload, operations) = match self {
            Self::Activate { activation, .. } => (activation.payload_data(), &[][..]),
            Self::Commit(transaction) => (None, transaction.operations()),
            Self::Deal(_) | Self::Drop(_) | Self::ReleaseInput { .. } | Self::Cancel { .. } => {
                (None, &[][..])
            }
        };
        payload.into_iter().chain(operations.iter().filter_map(Operation::instance))
    }

    /// Whether any of its payloads is over [`MAX_PAYLOAD`].
    pub(super) fn has_large_payload(&self) -> bool {
        self.payloads()
            .any(|data| !serde_json::to_vec(data).is_ok_and(|it| it.len() <= MAX_PAYLOAD))
    }

    /// Adds the total or the offers that the client sees, so that it gets nothing worse.
    pub(super) fn bind_to(&mut self, seen: &Realm) {
        // What cannot be had at any price that the client knows of must not cost it anything.
        let total = |total, unless_offered| match total {
            Err(DealError::HiddenPrice) => None,
            total => Some(total.unwrap_or(unless_offered)),
        };
        match self {
            Self::Deal(Deal::Buy(it)) if it.at_most.is_none() => {
                it.at_most = total(seen.price(it), 0)
            }
            Self::Deal(Deal::Sell(it)) if it.at_least.is_none() => {
                it.at_least = total(seen.proceeds(it), u64::MAX);
            }
            Self::Deal(Deal::Accept { actor, seen: version @ None, .. }) => {
                *version = Some(seen.trade(*actor).map(|it| it.version()).unwrap_or_default());
            }
            _ => {}
        }
    }

    /// Lets an activation start while this much is left of its cooldown.
    pub(super) fn allow_early(&mut self, by: std::time::Duration) {
        if let Self::Activate { activation, .. } = self {
            *activation = activation.clone().early_by(by);
        }
    }

    /// Carries it out. It gives the receipt, and the first of the piles that were made.
    pub(super) fn run(&self, realm: &mut Realm) -> Result<(Receipt, Vec<ItemId>), CommandError> {
        let first = realm.linked.next_item_id().get();
        let receipt = self.clone().into_command(realm.content()).run_for_receipt(realm)?;
        let made = first..realm.linked.next_item_id().get();
        Ok((receipt, made.map(ItemId::new).take(LONGEST_REQUEST).collect()))
    }

    pub(super) fn is_too_long(&self) -> bool {
        match self {
            Self::Commit(transaction) => transaction.len() > LONGEST_REQUEST,
            Self::Deal(deal) => deal.items().len() > LONGEST_REQUEST,
            Self::Activate { activation, .. } => activation.targets().len() > LONGEST_REQUEST,
            Self::Drop(_) | Self::ReleaseInput { .. } | Self::Cancel { .. } => false,
        }
    }
}

impl From<Transaction> for Request {
    fn from(transaction: Transaction) -> Self {
        Self::Commit(transaction)
    }
}

impl From<GroundDrop> for Request {
    fn from(drop: GroundDrop) -> Self {
        Self::Drop(drop)
    }
}

impl From<Deal> for Request {
    fn from(deal: Deal) -> Self {
        Self::Deal(deal)
    }
}

impl From<Craft> for Request {
    fn from(craft: Craft) -> Self {
        Self::Deal(craft.into())
    }
}

impl From<Purchase> for Request {
    fn from(purchase: Purchase) -> Self {
        Self::Deal(purchase.into())
    }
}

impl From<Sale> for Request {
    fn from(sale: Sale) -> Self {
        Self::Deal(sale.into())
    }
}

/// One request of one replica.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, PartialEq, Hash))]
pub struct RequestId(pub(super) u64);

/// The real ids of piles that had stand-in ids.
///
/// A pile that a prediction makes has a stand-in id, and a later request may name that id before the
/// real one is known. So the server and the replica both remember the most recent pairs.
#[derive(Clone, Debug, Default)]
pub(super) struct StandIns(std::collections::BTreeMap<ItemId, ItemId>);

impl StandIns {
    const KEPT: usize = 1024;

    /// The id that a replica gives the first new pile of a request. Real ids never get this high.
    pub(super) fn first(request: u32) -> ItemId {
        ItemId::new((1 << 61) + (u64::from(request) << 28))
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

    pub(super) fn real(&self, item: ItemId) -> ItemId {
        self.0.get(&item).copied().unwrap_or(item)
    }
}
