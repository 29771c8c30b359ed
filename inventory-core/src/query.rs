//! Finding an owner's items.

use gameplay_tags::{Key, Tag};

use crate::{ContainerId, Inventory, ItemKind, ItemView, OwnerId, PlacementFilter, state};

/// Conditions on the items of one owner, at any depth, from [`Inventory::query`].
///
/// An item must meet each kind of condition; giving one kind again replaces it. A name that nothing
/// has matches no item. Container type, slot and state are those of the item's
/// [placement](ItemView::placement).
#[derive(Clone, Debug)]
#[must_use]
pub struct ItemQuery<'a> {
    inventory: &'a Inventory,
    owner: OwnerId,
    kind: Option<ItemKind>,
    tag: Option<Tag>,
    container: Option<ContainerId>,
    filter: PlacementFilter,
    has_unknown_name: bool,
}

impl<'a> ItemQuery<'a> {
    pub(crate) fn new(inventory: &'a Inventory, owner: OwnerId) -> Self {
        Self {
            inventory,
            owner,
            kind: None,
            tag: None,
            container: None,
            filter: PlacementFilter::default(),
            has_unknown_name: false,
        }
    }

    /// Of this definition.
    pub fn kind(mut self, kind: impl Key<ItemKind>) -> Self {
        self.kind = kind.find_in(self.inventory.catalog().items().names());
        self.has_unknown_name |= self.kind.is_none();
        self
    }

    /// Whose definition has this tag, or a child of it.
    pub fn tag(mut self, tag: impl Key<Tag>) -> Self {
        self.tag = self.find_tag(tag);
        self
    }

    /// Directly in this container.
    pub fn container(mut self, container: ContainerId) -> Self {
        self.container = Some(container);
        self
    }

    /// In a container of this type.
    pub fn container_type(mut self, tag: impl Key<Tag>) -> Self {
        self.filter.containers = Vec::from_iter(self.find_tag(tag));
        self
    }

    /// In a slot with this tag, or with this dynamic tag.
    pub fn slot(mut self, tag: impl Key<Tag>) -> Self {
        self.filter.slots = Vec::from_iter(self.find_tag(tag));
        self
    }

    /// In this state, whose name may be short.
    pub fn state(mut self, state: impl Key<Tag>) -> Self {
        let tag =
            state.id_or_name().map_or_else(|name| self.find_tag(&*state::full_name(name)), Some);
        self.filter.states = Vec::from_iter(tag);
        self
    }

    /// Passing this filter, which stands for container type, slot and state together.
    pub fn placed(mut self, filter: &PlacementFilter) -> Self {
        self.filter.clone_from(filter);
        self
    }

    /// The items that match, in the order of [`Inventory::items`].
    pub fn items(self) -> impl Iterator<Item = ItemView<'a>> {
        self.inventory.items(self.owner).filter(move |&item| self.matches(item))
    }

    /// The units of all items that match.
    pub fn units(self) -> u64 {
        self.items().map(|item| u64::from(item.units())).sum()
    }

    fn find_tag(&mut self, tag: impl Key<Tag>) -> Option<Tag> {
        let tag = self.inventory.catalog().tags().get(tag);
        self.has_unknown_name |= tag.is_none();
        tag
    }

    fn matches(&self, item: ItemView) -> bool {
        !self.has_unknown_name
            && self.kind.is_none_or(|kind| item.kind() == kind)
            && self.tag.is_none_or(|tag| item.definition().is_some_and(|it| it.tags().has(tag)))
            && self.container.is_none_or(|container| item.container().id() == container)
            && (self.filter.is_empty()
                || item.placement().is_some_and(|placement| self.filter.check(&placement).is_ok()))
    }
}
