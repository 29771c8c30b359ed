//! Who is looking, and which containers they see.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_panoply::Revision;
use bevy_panoply::panoply::{ContainerId, ContainerView, actor_of, owner_of};
use bevy_panoply::prelude::*;

use crate::ContainerWidget;

/// Marks the entity whose items are the player's. Loot and purchases go to its containers, and
/// tooltips compare with what it wears. Without one, each item is judged by its own owner.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Clone, Default)]
pub struct Viewer;

#[derive(SystemParam)]
pub(crate) struct Screen<'w, 's> {
    pub(crate) realm: Res<'w, GameRealm>,
    viewers: Query<'w, 's, Entity, With<Viewer>>,
    widgets: Query<'w, 's, (Entity, &'static ContainerWidget)>,
    nodes: Query<'w, 's, (&'static InheritedVisibility, &'static ComputedNode)>,
}

impl Screen<'_, '_> {
    pub(crate) fn viewer(&self) -> Option<Entity> {
        self.viewers.iter().find(|&viewer| self.realm.actor(viewer).is_ok())
    }

    pub(crate) fn container(&self, id: ContainerId) -> Option<ContainerView<'_>> {
        self.realm.inventory().container(id)
    }

    pub(crate) fn owner(&self, container: ContainerId) -> Option<Entity> {
        self.realm.entity(actor_of(self.container(container)?.owner()))
    }

    /// Who deals with a container: the viewer, or else its owner.
    pub(crate) fn user(&self, container: ContainerId) -> Option<Entity> {
        self.viewer().or_else(|| self.owner(container))
    }

    /// It differs whenever what is shown of a container may.
    pub(crate) fn revisions(&self, container: Option<ContainerId>) -> [Revision; 2] {
        let owner = container.and_then(|container| self.owner(container));
        [owner, self.viewer()].map(|it| self.realm.revision(it.unwrap_or(Entity::PLACEHOLDER)))
    }

    pub(crate) fn is_shown(&self, node: Entity) -> bool {
        self.nodes.get(node).is_ok_and(|(visibility, node)| visibility.get() && !node.is_empty())
    }

    /// The containers on screen that can be changed, in the order that their widgets were spawned.
    pub(crate) fn shown(&self) -> Vec<ContainerView<'_>> {
        let mut widgets = Vec::from_iter(self.widgets.iter());
        widgets.retain(|&(entity, widget)| self.is_shown(entity) && !widget.is_locked(&self.realm));
        widgets.sort_by_key(|(entity, _)| entity.index_u32());
        widgets.into_iter().filter_map(|(_, widget)| widget.container(&self.realm)).collect()
    }

    /// The containers of an actor that serve a purpose: those on screen, or all if none is.
    pub(crate) fn containers_of(&self, actor: Entity, purpose: Purpose) -> Vec<ContainerView<'_>> {
        let Ok(owner) = self.realm.id(actor).map(owner_of) else { return Vec::new() };
        let serves = |it: &ContainerView<'_>| {
            it.owner() == owner && Purpose::of(&self.realm, *it) == purpose
        };
        let shown = Vec::from_iter(self.shown().into_iter().filter(serves));
        if shown.is_empty() {
            self.realm.inventory().containers(owner).filter(serves).collect()
        } else {
            shown
        }
    }

    /// Whether a container is the viewer's, or there is no viewer.
    pub(crate) fn is_own(&self, container: ContainerView<'_>) -> bool {
        self.user(container.id()) == self.owner(container.id())
    }
}

/// What a container is to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Storage,
    /// Its slots have tags, or what lies in it is in use.
    Doll,
    Hotbar,
    Shop,
}

impl Purpose {
    pub(crate) fn of(realm: &GameRealm, container: ContainerView<'_>) -> Self {
        let catalog = realm.content().catalog();
        let is_in_use = |state| state != catalog.inventory().stored_state();
        match container.layout() {
            _ if catalog.sold_by(container.layout_id()).is_some() => Self::Shop,
            Some(layout) if layout.selected_state().is_some() => Self::Hotbar,
            Some(layout) if !layout.slots().is_empty() || layout.state().is_some_and(is_in_use) => {
                Self::Doll
            }
            _ => Self::Storage,
        }
    }
}
