//! Both catalogs, and what joins them, compiled together.

mod builder;
mod grant;
mod item_set;
mod lint;

use std::sync::Arc;

use ability_system::__private::Condition;
use ability_system::{AbilityCatalog, ArchetypeId, AttributeId};
pub use builder::{CompileGear, GearCatalogBuilder};
use definition_kit::Definitions;
use gameplay_tags::NameId;
pub use grant::Granted;
pub(crate) use grant::{Consume, Filter, Grant, Piles};
use inventory_core::{ContainerName, InventoryCatalog, ItemKind, LayoutId};
pub(crate) use item_set::ItemSet;

use crate::SourceResolver;

gameplay_tags::name_id! {
    /// An item set.
    pub struct ItemSetId: "item set";
}

/// Items, effects and the grants between them. It never changes, and a clone is cheap.
#[derive(Clone, Debug)]
pub struct GearCatalog(Arc<Tables>);

#[derive(Debug)]
struct Tables {
    inventory: InventoryCatalog,
    abilities: AbilityCatalog,
    items: ById<ItemRules>,
    sets: Definitions<ItemSetId, ItemSet>,
    /// Each with the label that an explanation shows for its modifier.
    weight_attributes: ById<(AttributeId, Arc<str>)>,
    containers: ById<Vec<(ContainerName, LayoutId)>>,
    resolver: Option<Arc<dyn SourceResolver>>,
    has_provided_capacities: bool,
}

/// All that the bridge needs to know of one kind of item.
#[derive(Debug, Default)]
pub(crate) struct ItemRules {
    pub(crate) grants: Vec<Grant>,
    pub(crate) sets: Vec<ItemSetId>,
    pub(crate) equip_if: Option<Condition>,
}

/// Something for some of the ids of another crate's definitions.
#[derive(Debug)]
struct ById<T>(Vec<Option<T>>);

impl<T> ById<T> {
    #[inline]
    fn get(&self, id: impl NameId) -> Option<&T> {
        self.0.get(id.index())?.as_ref()
    }

    fn slot(&mut self, id: impl NameId) -> &mut Option<T> {
        if self.0.len() <= id.index() {
            self.0.resize_with(id.index() + 1, || None);
        }
        &mut self.0[id.index()]
    }
}

impl GearCatalog {
    /// A builder that has only the built-in health and stamina.
    pub fn builder() -> GearCatalogBuilder {
        GearCatalogBuilder::new()
    }

    /// The items and layouts.
    #[inline]
    pub fn inventory(&self) -> &InventoryCatalog {
        &self.0.inventory
    }

    /// The attributes, effects, abilities and archetypes.
    #[inline]
    pub fn abilities(&self) -> &AbilityCatalog {
        &self.0.abilities
    }

    /// The name of an item set.
    pub fn item_set_name(&self, set: ItemSetId) -> &str {
        self.0.sets.name(set)
    }

    /// The name of what a grant gives.
    pub fn granted_name(&self, granted: Granted) -> &str {
        match granted {
            Granted::Effect(id) => self.abilities().effects().name(id),
            Granted::Ability(id) => self.abilities().abilities().name(id),
            Granted::AttributeSet(id) => self.abilities().attribute_sets().name(id),
        }
    }

    /// `None` for an item that grants nothing and asks for nothing.
    #[inline]
    pub(crate) fn rules(&self, kind: ItemKind) -> Option<&ItemRules> {
        self.0.items.get(kind)
    }

    pub(crate) fn set(&self, set: ItemSetId) -> &ItemSet {
        &self.0.sets[set]
    }

    #[inline]
    pub(crate) fn has_weight_attributes(&self) -> bool {
        !self.0.weight_attributes.0.is_empty()
    }

    #[inline]
    pub(crate) fn weight_attribute(&self, layout: LayoutId) -> Option<&(AttributeId, Arc<str>)> {
        self.0.weight_attributes.get(layout)
    }

    #[inline]
    pub(crate) fn resolver(&self) -> Option<&dyn SourceResolver> {
        self.0.resolver.as_deref()
    }

    #[inline]
    pub(crate) fn has_provided_capacities(&self) -> bool {
        self.0.has_provided_capacities
    }
}

/// What a spawn, a load and the handshake need to know of an archetype.
#[easy_ext::ext(ArchetypeContainers)]
pub impl GearCatalog {
    /// The containers that an actor spawns with.
    fn containers_of(&self, archetype: ArchetypeId) -> &[(ContainerName, LayoutId)] {
        self.0.containers.get(archetype).map_or(&[], Vec::as_slice)
    }
}
