//! The content's redirects, as a reader of saves asks for them.

use std::sync::Arc;

use definition_kit::saved::Redirect;
use gameplay_tags::__private::DenseId;
use inventory_gas::__private::{ArchetypeContainers, SaveGear};
use inventory_gas::LinkedInventory;

use crate::content::RedirectKind;
use crate::{
    AbilityId, AbilitySystem, AffixId, ArchetypeId, AttributeId, AttributeSetId, ContainerName,
    Content, EffectId, ItemKind, LayoutId, RarityId, Realm, Tag, ValueName,
};

const KINDS: [(&str, RedirectKind); 12] = [
    (ItemKind::KIND, RedirectKind::Item),
    (EffectId::KIND, RedirectKind::Effect),
    (AbilityId::KIND, RedirectKind::Ability),
    (AttributeId::KIND, RedirectKind::Attribute),
    (AttributeSetId::KIND, RedirectKind::AttributeSet),
    (LayoutId::KIND, RedirectKind::Container),
    (ContainerName::KIND, RedirectKind::Container),
    (Tag::KIND, RedirectKind::Tag),
    (ValueName::KIND, RedirectKind::Counter),
    (ArchetypeId::KIND, RedirectKind::Archetype),
    (AffixId::KIND, RedirectKind::Affix),
    (RarityId::KIND, RedirectKind::Rarity),
];

pub(super) struct Renames(pub(super) Content);

impl Realm {
    /// A realm of these parts. Items that are inserted into it follow its content's redirects.
    pub(crate) fn of(content: Content, system: AbilitySystem, mut linked: LinkedInventory) -> Self {
        linked.set_redirects(Arc::new(Renames(content.clone())));
        Self { content, system, linked }
    }
}

impl Renames {
    fn some_archetype_has(&self, container: &str) -> bool {
        let catalog = self.0.catalog();
        let name = catalog.inventory().container_names().get(container);
        let archetypes = catalog.abilities().archetypes().iter();
        archetypes.flat_map(|(id, _)| catalog.containers_of(id)).any(|entry| Some(entry.0) == name)
    }
}

impl Redirect for Renames {
    fn follow(&self, kind: &'static str, name: &str) -> Option<&str> {
        // An ability's own cooldown is an effect that is named after it.
        if let Some(ability) = name.strip_prefix("cooldown:").filter(|_| kind == EffectId::KIND) {
            let effects = self.0.catalog().abilities().effects();
            let new = format!("cooldown:{}", self.follow(AbilityId::KIND, ability)?);
            return Some(effects.name(effects.id(new)?));
        }
        let (_, table) = KINDS.iter().find(|entry| entry.0 == kind)?;
        let new = self.0.redirects().get(*table, name)?;
        // One table serves layouts and the names that actors give containers, and a layout `bag`
        // may be renamed while actors go on calling theirs `bag`.
        let is_for_a_layout = || self.some_archetype_has(name) || !self.some_archetype_has(new);
        (kind != ContainerName::KIND || !is_for_a_layout()).then_some(new)
    }
}
