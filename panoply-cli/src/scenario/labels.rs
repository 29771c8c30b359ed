//! What a scenario calls its actors and items.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use gameplay_tags::__private::{NameMap, same_name};
use panoply::command::ContainerPath;
use panoply::{ActorId, GearSource, ItemId, ItemView, Realm, SourceObject, actor_of};

/// A label stays valid after its thing is gone, because ids are never reused. A label that is given
/// again names the newer thing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    pub(crate) actors: Labelled<ActorId>,
    pub(crate) items: Labelled<ItemId>,
    /// Names such as `ruby[3]` that were typed at the prompt, by id. They are not labels.
    pub(crate) printed_items: BTreeMap<u64, String>,
}

/// Ids by label. Clones share them until one gives a label, so a preview need not copy them.
#[derive(Clone, Debug)]
pub(crate) struct Labelled<I>(Arc<NameMap<I>>);

impl<I: Clone> Labelled<I> {
    /// Gives what had the label before.
    pub(crate) fn insert(&mut self, label: &str, id: I) -> Option<I> {
        Arc::make_mut(&mut self.0).insert(label, id)
    }
}

impl<I> Default for Labelled<I> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<I> Deref for Labelled<I> {
    type Target = NameMap<I>;

    fn deref(&self) -> &NameMap<I> {
        &self.0
    }
}

impl Labels {
    /// A label whose command was refused stands for an id that nothing has.
    pub(crate) fn actor(&self, label: &str) -> ActorId {
        let printed = || label.strip_prefix("actor[")?.strip_suffix(']')?.parse().ok();
        self.actors.get(label).copied().unwrap_or_else(|| printed().unwrap_or(u64::MAX).into())
    }

    /// As [`actor`](Self::actor).
    pub(crate) fn item(&self, label: &str) -> ItemId {
        let printed = || self.printed_items.iter().find(|(_, name)| same_name(name, label));
        self.items
            .get(label)
            .copied()
            .unwrap_or_else(|| ItemId::new(printed().map_or(0, |it| *it.0)))
    }

    pub(crate) fn actor_name(&self, actor: ActorId) -> String {
        let label = self.actors.iter().rfind(|&(_, &id)| id == actor);
        label.map_or_else(|| format!("actor[{}]", u64::from(actor)), |(label, _)| label.into())
    }

    /// Every label of a pile, oldest first: a give that tops one up labels it again. A pile with
    /// none goes by its definition and id, as `ruby[3]`.
    pub(crate) fn item_names(&self, realm: &Realm, item: ItemId) -> Vec<String> {
        let labels = self.items.iter().filter(|&(_, &id)| id == item);
        let mut names: Vec<String> = labels.map(|(label, _)| label.into()).collect();
        if names.is_empty() {
            let kinds = realm.inventory().catalog().items();
            let kind = realm.inventory().item(item).map_or("item", |item| kinds.name(item.kind()));
            names.push(format!("{kind}[{}]", item.get()));
        }
        names
    }

    pub(crate) fn item_name(&self, realm: &Realm, item: ItemId) -> String {
        self.item_names(realm, item).swap_remove(0)
    }

    /// The item or item set behind an effect or an ability.
    pub(crate) fn source_names(&self, realm: &Realm, object: Option<&SourceObject>) -> Vec<String> {
        match object.map(GearSource::of) {
            Some(GearSource::Item(item)) => self.item_names(realm, item),
            Some(GearSource::ItemSet(name)) => vec![name.into()],
            _ => Vec::new(),
        }
    }

    /// Empty if there is none.
    pub(crate) fn source_name(&self, realm: &Realm, object: Option<&SourceObject>) -> String {
        self.source_names(realm, object).into_iter().next().unwrap_or_default()
    }

    /// Every way to write a slot of a container.
    pub(crate) fn place_names(&self, realm: &Realm, of: &ContainerPath, slot: &str) -> Vec<String> {
        let (holders, name) = match of {
            ContainerPath::Named(owner, name) => (vec![self.actor_name(actor_of(*owner))], &**name),
            ContainerPath::ContentsOf(host) => {
                (host.id().map(|id| self.item_names(realm, id)).unwrap_or_default(), "contents")
            }
        };
        holders.iter().map(|holder| format!("{holder}.{name}:{slot}")).collect()
    }

    pub(crate) fn place_name(&self, realm: &Realm, item: ItemView<'_>) -> String {
        let container = ContainerPath::of(item.container().id(), realm.inventory().catalog());
        self.place_names(realm, &container, &slot_name(realm, item)).swap_remove(0)
    }
}

/// The tag of a pile's slot, its cell, or the number of a plain slot.
pub(crate) fn slot_name(realm: &Realm, item: ItemView<'_>) -> String {
    let tags = realm.system().catalog().tags();
    let untagged = || item.cell().map_or_else(|| item.slot().to_string(), |cell| cell.to_string());
    item.slot_tag().map_or_else(untagged, |tag| tags.name(tag).into())
}
