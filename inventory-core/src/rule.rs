//! A game's own conditions for entering a container.

use std::any::Any;
use std::fmt;

use capacity_registry::Context;
use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, Tag, TagSet};

use crate::view::Makeup;
use crate::{
    Affix, ContainerId, ContainerView, ItemDefinition, ItemId, ItemKind, OwnerId, RarityId,
};

/// Decides whether units may enter a slot. A closure over the query is a rule.
///
/// It is asked whenever they would, by any operation: also for a top-up, and for a pile that an
/// equip displaces. It may be asked of slots that are not chosen in the end, so it should only
/// read. An operation that chooses a slot passes over those that a rule refuses. A save and a load
/// ask it of each pile where it lies, to report those that an update has made illegal.
pub trait ContainerRule: Send + Sync + 'static {
    /// Allows the entry, or refuses it with the [reason](crate::TransactionError::reason) to
    /// report.
    fn check(&self, query: &RuleQuery) -> Result<(), &'static str> {
        let _ = query;
        Ok(())
    }

    /// Allows a container as a transaction leaves it, or refuses the whole transaction. It is asked
    /// once for each container in which anything has changed, so it may pass through states that
    /// this would refuse.
    fn check_final(&self, container: ContainerView, context: Context) -> Result<(), &'static str> {
        let _ = (container, context);
        Ok(())
    }
}

impl<F> ContainerRule for F
where
    F: Fn(&RuleQuery) -> Result<(), &'static str> + Send + Sync + 'static,
{
    fn check(&self, query: &RuleQuery) -> Result<(), &'static str> {
        self(query)
    }
}

impl fmt::Debug for dyn ContainerRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ContainerRule")
    }
}

/// May these units enter this slot?
#[derive(Debug)]
pub struct RuleQuery<'a> {
    pub(crate) item: Option<ItemId>,
    pub(crate) origin: Option<ContainerId>,
    pub(crate) makeup: Makeup<'a>,
    pub(crate) definition: Option<&'a ItemDefinition>,
    pub(crate) units: u32,
    pub(crate) container: ContainerView<'a>,
    pub(crate) slot: usize,
    pub(crate) slot_tag: Option<Tag>,
    pub(crate) context: Context<'a>,
}

impl<'a> RuleQuery<'a> {
    /// The pile that the units come from; none for a give.
    #[inline]
    pub fn item(&self) -> Option<ItemId> {
        self.item
    }

    /// The container that they come from; none for a give or an insert.
    #[inline]
    pub fn origin(&self) -> Option<ContainerId> {
        self.origin
    }

    /// Which item they are.
    #[inline]
    pub fn kind(&self) -> ItemKind {
        self.makeup.goods().kind
    }

    /// Their definition, unless the content no longer has it.
    #[inline]
    pub fn definition(&self) -> Option<&'a ItemDefinition> {
        self.definition
    }

    /// Their definition's fragment of a type.
    #[inline]
    pub fn fragment<T: Any>(&self) -> Option<&'a T> {
        self.definition?.fragments().get()
    }

    /// How many would enter.
    #[inline]
    pub fn units(&self) -> u32 {
        self.units
    }

    /// Their counters, sorted by id.
    #[inline]
    pub fn counters(&self) -> &'a [(ValueName, i64)] {
        self.makeup.goods().traits.counters.as_slice()
    }

    /// One of their counters.
    pub fn counter(&self, name: impl Key<ValueName>) -> Option<i64> {
        self.makeup
            .goods()
            .traits
            .counters
            .get(name.find_in(self.container.catalog().value_names())?)
    }

    /// Their rarity.
    pub fn rarity(&self) -> Option<RarityId> {
        self.makeup.rarity()
    }

    /// Their affixes.
    pub fn affixes(&self) -> &'a [Affix] {
        self.makeup.affixes()
    }

    /// Their dynamic tags.
    pub fn dynamic_tags(&self) -> &'a TagSet {
        &self.makeup.goods().traits.tags
    }

    /// Their instance object.
    pub fn instance(&self) -> Option<&'a Data> {
        self.makeup.goods().traits.instance.as_ref()
    }

    /// The container, as the transaction has left it so far. A pile that is about to make way may
    /// still be in it.
    #[inline]
    pub fn container(&self) -> ContainerView<'a> {
        self.container
    }

    /// The container's outermost owner.
    #[inline]
    pub fn owner(&self) -> OwnerId {
        self.container.owner()
    }

    /// The slot, from 0. In a grid it is the number of the top left cell, counted row by row.
    #[inline]
    pub fn slot(&self) -> usize {
        self.slot
    }

    /// The slot's tag, unless it is a plain one.
    #[inline]
    pub fn slot_tag(&self) -> Option<Tag> {
        self.slot_tag
    }

    /// What the caller of the commit has lent.
    #[inline]
    pub fn context(&self) -> Context<'a> {
        self.context
    }
}
