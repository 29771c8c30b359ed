//! Both catalogs, and what joins them, compiled together.

mod builder;
mod change;
mod consume;
mod descriptions;
mod formula;
mod gift;
mod grant;
mod item_set;
mod lint;
mod loot;
mod recipe;
mod rules;
mod shop;
mod starting;
mod stat;
mod unnamed;

use std::sync::Arc;

use ability_system::{AbilityCatalog, ArchetypeId, AttributeId};
pub use builder::{CompileGear, GearCatalogBuilder};
pub use change::ItemChange;
pub use consume::Piles;
pub(crate) use consume::{Consume, Supply};
use definition_kit::{Definitions, UnknownName};
use gameplay_tags::{Key, NameId, Tag};
pub use gift::Granted;
pub(crate) use grant::{Filter, Grant, Values};
use inventory_core::__private::MarkReach;
use inventory_core::{
    AffixId, ContainerName, InventoryCatalog, ItemKind, LayoutId, Operation, Transaction,
};
pub(crate) use item_set::ItemSet;
pub(crate) use loot::{Given, LootEntry, LootTable, Prize};
pub use recipe::{RecipeDefinition, ToolDefinition};
pub(crate) use rules::{AffixRules, ItemRules};
pub(crate) use shop::{Currency, Shop};
pub(crate) use stat::{Stat, StatModifier};

use crate::SourceResolver;

gameplay_tags::name_id! {
    /// An item set.
    pub struct ItemSetId: "item set";
    /// A loot table.
    pub struct LootId: "loot table";
    /// A recipe.
    pub struct RecipeId: "recipe";
}

/// Items, effects and the grants between them. It never changes, and a clone is cheap.
#[derive(Clone, Debug)]
pub struct GearCatalog(Arc<Tables>);

#[derive(Debug)]
struct Tables {
    inventory: InventoryCatalog,
    abilities: AbilityCatalog,
    items: ById<ItemRules>,
    /// Those of an item that grants nothing and asks for nothing.
    no_rules: ItemRules,
    affixes: ById<AffixRules>,
    /// The lowest [index](Grant::index) that a grant of an affix has.
    first_affix_grant: u32,
    /// By that index, counted from the lowest.
    affix_of_grant: Vec<AffixId>,
    sets: Definitions<ItemSetId, ItemSet>,
    loot: Definitions<LootId, LootTable>,
    recipes: Definitions<RecipeId, RecipeDefinition>,
    shops: ById<Shop>,
    starting: ById<Vec<(ContainerName, LayoutId, Given)>>,
    /// Each with the label that an explanation shows for its modifier.
    weight_attributes: ById<(AttributeId, Arc<str>)>,
    containers: ById<Vec<(ContainerName, LayoutId)>>,
    resolver: Option<Arc<dyn SourceResolver>>,
    has_provided_capacities: bool,
    has_requirements: bool,
    /// Some item starts with contents that are rolled.
    rolls_contents: bool,
    /// Whether any transaction could need dice.
    has_rolls: bool,
    mark_reach: MarkReach,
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

    /// The recipes.
    pub fn recipes(&self) -> &Definitions<RecipeId, RecipeDefinition> {
        &self.0.recipes
    }

    /// What the shops of a layout have an endless stock of. `None` if it is no shop.
    pub fn sold_by(&self, layout: LayoutId) -> Option<&[ItemKind]> {
        self.shop(layout).map(|shop| &*shop.sells)
    }

    /// The id of a loot table.
    pub fn loot_id(&self, table: impl Key<LootId>) -> Result<LootId, UnknownName> {
        self.0.loot.find(table).map(|(id, _)| id)
    }

    /// Every loot table with its name, in the order they were written.
    pub fn loot_tables(&self) -> impl Iterator<Item = (LootId, &str)> {
        self.0.loot.iter().map(|(id, _)| (id, self.0.loot.name(id)))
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

    #[inline]
    pub(crate) fn rules_or_none(&self, kind: ItemKind) -> &ItemRules {
        self.rules(kind).unwrap_or(&self.0.no_rules)
    }

    /// `None` for an affix that the content no longer has.
    #[inline]
    pub(crate) fn affix_rules(&self, affix: AffixId) -> Option<&AffixRules> {
        self.0.affixes.get(affix)
    }

    /// The grant that has this index on an item of this kind.
    pub(crate) fn grant(&self, kind: ItemKind, index: u32) -> Option<&Grant> {
        let grants = match index.checked_sub(self.0.first_affix_grant) {
            None => &self.rules(kind)?.grants,
            Some(at) => &self.affix_rules(*self.0.affix_of_grant.get(at as usize)?)?.grants,
        };
        grants.get(index.checked_sub(grants.first()?.index)? as usize)
    }

    pub(crate) fn shop(&self, layout: LayoutId) -> Option<&Shop> {
        self.0.shops.get(layout)
    }

    pub(crate) fn starting_items(
        &self,
        archetype: ArchetypeId,
    ) -> &[(ContainerName, LayoutId, Given)] {
        self.0.starting.get(archetype).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn rolls_contents(&self) -> bool {
        self.0.rolls_contents
    }

    /// Whether a transaction could need dice.
    #[inline]
    pub(crate) fn may_roll(&self, transaction: &Transaction) -> bool {
        self.0.has_rolls
            && (self.0.rolls_contents || transaction.operations().iter().any(Operation::may_roll))
    }

    pub(crate) fn loot(&self) -> &Definitions<LootId, LootTable> {
        &self.0.loot
    }

    #[inline]
    pub(crate) fn has_requirements(&self) -> bool {
        self.0.has_requirements
    }

    /// Which further piles a change can concern, with this content.
    #[inline]
    pub(crate) fn mark_reach(&self) -> MarkReach {
        self.0.mark_reach
    }

    /// Whether a state is `Stored`, or a child of it.
    pub(crate) fn is_stored(&self, state: Tag) -> bool {
        self.inventory().tags().matches(state, self.inventory().stored_state())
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
