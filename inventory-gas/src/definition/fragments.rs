//! The fragments, and the builder methods that attach them.

use ability_system::ArchetypeDef;
use indexmap::IndexMap;
use inventory_core::{ItemDef, LayoutDef};
use serde::{Deserialize, Serialize};

use super::GrantDef;

/// An item's `grants`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Grants(pub(crate) Vec<GrantDef>);

/// An item's `equip_if`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EquipIf(pub(crate) String);

/// A layout's `weight_attribute`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WeightAttribute(pub(crate) String);

/// An archetype's `containers`: a layout under each name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Containers(pub(crate) IndexMap<String, String>);

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::ItemDef {}
    impl Sealed for super::LayoutDef {}
    impl Sealed for super::ArchetypeDef {}
}

/// What the bridge adds to an [`ItemDef`].
pub trait ItemGrants: sealed::Sealed {
    /// Adds a grant.
    fn grant(self, grant: GrantDef) -> Self;

    /// A formula over the linked actor, such as `target.Strength >= 15`, that must hold for the
    /// item to enter a tagged slot. It is not checked again.
    fn equip_if(self, formula: &str) -> Self;
}

impl ItemGrants for ItemDef {
    fn grant(self, grant: GrantDef) -> Self {
        let mut grants = self.fragments().get::<Grants>().cloned().unwrap_or_default();
        grants.0.push(grant);
        self.fragment(grants)
    }

    fn equip_if(self, formula: &str) -> Self {
        self.fragment(EquipIf(formula.into()))
    }
}

/// What the bridge adds to a [`LayoutDef`].
pub trait LayoutWeight: sealed::Sealed {
    /// Adds the container's weight to this attribute of the linked actor.
    fn weight_attribute(self, attribute: &str) -> Self;
}

impl LayoutWeight for LayoutDef {
    fn weight_attribute(self, attribute: &str) -> Self {
        self.fragment(WeightAttribute(attribute.into()))
    }
}

/// What the bridge adds to an [`ArchetypeDef`].
pub trait ArchetypeContainers: sealed::Sealed {
    /// Adds a container that the actor spawns with.
    fn container(self, name: &str, layout: &str) -> Self;
}

impl ArchetypeContainers for ArchetypeDef {
    fn container(self, name: &str, layout: &str) -> Self {
        let mut containers = self.fragments().get::<Containers>().cloned().unwrap_or_default();
        containers.0.insert(name.into(), layout.into());
        self.fragment(containers)
    }
}
