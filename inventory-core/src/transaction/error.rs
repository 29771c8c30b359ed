//! Why a transaction was refused.

use std::fmt;

use definition_kit::UnknownName;
use gameplay_tags::BadTag;

use crate::{ContainerId, InventoryCatalog, ItemId, ItemKind, WholeRange};

/// The cause of a [`TransactionError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// No pile has that id.
    #[error("there is no such item")]
    NoSuchItem,
    /// The owner has no such container, or the item holds none.
    #[error("there is no such container")]
    NoSuchContainer,
    /// The slot is unknown, or at or past the capacity, which is the limit. In a grid, the pile
    /// would stick out.
    #[error("there is no such slot")]
    NoSuchSlot,
    /// The item's tags fail the `accepts` of the container, of the named slot, or of every slot.
    #[error("the item is not accepted there")]
    NotAccepted,
    /// The named slot holds another pile. In a grid, the pile would cover another.
    #[error("the slot is occupied")]
    SlotOccupied,
    /// No slot is free, or the units do not fit. The limit is the capacity or the `max_stack`.
    #[error("there is no room")]
    NoRoom,
    /// A container would end over its weight limit, and heavier than it was.
    #[error("the container would be too heavy")]
    TooHeavy,
    /// A container would end over one of its `limits`, and higher than it was.
    #[error("the container would hold too many such items")]
    OverLimit,
    /// The item cannot be turned. Its reason is `bad_value`.
    #[error("the item does not rotate")]
    DoesNotRotate,
    /// The pile holds items.
    #[error("the item is not empty")]
    NotEmpty,
    /// A counter would leave the range of an `i64`. Its reason is `bad_value`.
    #[error("the sum does not fit in a counter")]
    CounterOverflow,
    /// Only plain slots and grids can be sorted. Its reason is `not_accepted`.
    #[error("tagged slots cannot be sorted")]
    NotSortable,
    /// A slot that an item's `blocks_slots` keeps empty would end up filled.
    #[error("one item blocks the slot of another")]
    SlotBlocked,
    /// The units are 0, or more than the limit.
    #[error("that number of units is not possible")]
    BadAmount,
    /// The piles differ, or one has an instance object or holds a container.
    #[error("the piles are not alike")]
    NotAlike,
    /// An item would go inside itself.
    #[error("the item would be inside itself")]
    Cycle,
    /// Containers would nest deeper than [`MAX_NESTING`](crate::MAX_NESTING).
    #[error("containers would nest too deep")]
    TooDeep,
    /// An inserted pile has the id and the kind of one that is there.
    #[error("the item is already in the inventory")]
    DuplicateItem,
    /// The item's tags fail the `on` of this affix. Its reason is `not_accepted`.
    #[error("the affix `{0}` does not suit the item")]
    AffixNotAccepted(Box<str>),
    /// The pile has this affix, which is of the same group.
    #[error("the item already has `{0}`, which is of the same group")]
    AffixConflict(Box<str>),
    /// The pile does not have the affix.
    #[error("the item does not have that affix")]
    NoSuchAffix,
    /// This roll is given a value outside this range. Its reason is `bad_value`.
    #[error("the roll `{}` must be from {} to {}", .0.0, .0.1.low(), .0.1.high())]
    BadRoll(Box<(String, WholeRange)>),
    /// An operation must draw random numbers, and no [`Dice`](crate::Dice) were lent.
    #[error("a roll needs `Dice` in the context of the commit")]
    NoDice,
    /// The catalog has no such item, affix, roll or rarity.
    #[error(transparent)]
    UnknownName(UnknownName),
    /// A state or a dynamic tag is malformed.
    #[error(transparent)]
    BadTag(Box<BadTag>),
    /// A [`ContainerRule`](crate::ContainerRule) refused, for this reason.
    #[error("a rule refuses it: {0}")]
    Rule(&'static str),
}

impl Refusal {
    /// Its name in `snake_case`, or the reason that a rule gave. A malformed tag is `bad_value`.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchItem => "no_such_item",
            Self::NoSuchContainer => "no_such_container",
            Self::NoSuchSlot => "no_such_slot",
            Self::NotAccepted | Self::AffixNotAccepted(_) | Self::NotSortable => "not_accepted",
            Self::SlotOccupied => "slot_occupied",
            Self::NoRoom => "no_room",
            Self::TooHeavy => "too_heavy",
            Self::SlotBlocked => "slot_blocked",
            Self::BadAmount => "bad_amount",
            Self::NotAlike => "not_alike",
            Self::Cycle => "cycle",
            Self::TooDeep => "too_deep",
            Self::DuplicateItem => "duplicate_item",
            Self::UnknownName(_) => "unknown_name",
            Self::BadTag(_) | Self::BadRoll(_) | Self::DoesNotRotate | Self::CounterOverflow => {
                "bad_value"
            }
            Self::OverLimit => "over_limit",
            Self::NotEmpty => "not_empty",
            Self::AffixConflict(_) => "affix_conflict",
            Self::NoSuchAffix => "no_such_affix",
            Self::NoDice => "no_dice",
            Self::Rule(reason) => reason,
        }
    }
}

/// A refused transaction, which changed nothing: the cause, and what it concerns.
#[derive(Clone, Debug, PartialEq)]
pub struct TransactionError(pub(crate) Box<Details>);

/// Boxed, so that the results of the many checks that pass are small.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    pub(crate) refusal: Refusal,
    pub(crate) operation: Option<usize>,
    pub(crate) item: Option<ItemId>,
    kind: Option<ItemKind>,
    container: Option<ContainerId>,
    slot: Option<usize>,
    limit: Option<f64>,
    in_the_way: Vec<ItemId>,
}

impl TransactionError {
    /// The cause.
    pub fn refusal(&self) -> &Refusal {
        &self.0.refusal
    }

    /// The cause by [name](Refusal::reason): `no_room`.
    pub fn reason(&self) -> &'static str {
        self.0.refusal.reason()
    }

    /// The number of the operation, from 0; none if it was the final state that was refused.
    pub fn operation(&self) -> Option<usize> {
        self.0.operation
    }

    /// The pile concerned. One that the transaction itself had made is gone again.
    pub fn item(&self) -> Option<ItemId> {
        self.0.item
    }

    /// Which item the units concerned are.
    pub fn kind(&self) -> Option<ItemKind> {
        self.0.kind
    }

    /// The container concerned.
    pub fn container(&self) -> Option<ContainerId> {
        self.0.container
    }

    /// The slot concerned.
    pub fn slot(&self) -> Option<usize> {
        self.0.slot
    }

    /// The limit that stood in the way: slots, units, weight or depth, as the [`Refusal`] says.
    pub fn limit(&self) -> Option<f64> {
        self.0.limit
    }

    /// The piles that stand in the way, in slot order: those that occupy or block the place, those
    /// that an equip has no room to stow, or those that fill a limit.
    pub fn in_the_way(&self) -> &[ItemId] {
        &self.0.in_the_way
    }

    /// Its message, with the names of the item and the container.
    pub fn describe<'a>(&'a self, catalog: &'a InventoryCatalog) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| self.write(f, Some(catalog)))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, names: Option<&InventoryCatalog>) -> fmt::Result {
        let container = self.0.container.map(|id| match id.owner_and_name().zip(names) {
            Some(((owner, name), names)) => {
                format!("in `{}` of {owner}", names.container_names().name(name))
            }
            None => format!("in {id}"),
        });
        let details = [
            self.0.kind.zip(names).map(|(kind, names)| format!("`{}`", names.items().name(kind))),
            self.0.item.map(|item| item.to_string()),
            container,
            self.0.slot.map(|slot| format!("slot {slot}")),
            self.0.limit.map(|limit| format!("limit {limit}")),
        ];
        let details: Vec<_> = details.into_iter().flatten().collect();
        write!(f, "{}", self.0.refusal)?;
        if details.is_empty() { Ok(()) } else { write!(f, " ({})", details.join(", ")) }
    }

    #[cold]
    pub(crate) fn about(mut self, item: Option<ItemId>, kind: ItemKind) -> Self {
        (self.0.item, self.0.kind) = (item, Some(kind));
        self
    }

    #[cold]
    pub(crate) fn within(mut self, container: ContainerId) -> Self {
        self.0.container = Some(container);
        self
    }

    #[cold]
    pub(crate) fn at_slot(mut self, slot: usize) -> Self {
        self.0.slot = Some(slot);
        self
    }

    #[cold]
    pub(crate) fn because_of(mut self, piles: impl IntoIterator<Item = ItemId>) -> Self {
        self.0.in_the_way = piles.into_iter().collect();
        self
    }

    #[cold]
    pub(crate) fn limited_to(mut self, limit: f64) -> Self {
        self.0.limit = Some(limit);
        self
    }
}

impl Refusal {
    /// An error that concerns nothing yet.
    #[cold]
    pub(crate) fn error(self) -> TransactionError {
        TransactionError(Box::new(Details {
            refusal: self,
            operation: None,
            item: None,
            kind: None,
            container: None,
            slot: None,
            limit: None,
            in_the_way: Vec::new(),
        }))
    }
}

impl From<Refusal> for TransactionError {
    fn from(refusal: Refusal) -> Self {
        refusal.error()
    }
}

impl fmt::Display for TransactionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, None)
    }
}

impl std::error::Error for TransactionError {}
