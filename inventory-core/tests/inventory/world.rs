//! The content and the two owners that the tests play with.

use inventory_core::*;

pub(crate) const HERO: OwnerId = OwnerId::new(1);
pub(crate) const FRIEND: OwnerId = OwnerId::new(2);

/// What the `size` provider answers, for the hero and for anyone else.
pub(crate) struct Sizes(pub(crate) f64, pub(crate) f64);

pub(crate) fn content() -> InventoryCatalogBuilder {
    let only = |tag| TagQueryDef::new().any([tag]);
    let paperdoll = [
        SlotDef::new("Slot.Hand.Main").accepts(only("Item.Weapon")),
        SlotDef::new("Slot.Hand.Off").accepts(only("Item")),
        SlotDef::new("Slot.Belt").max_stack(3),
    ];
    let size = CapacityDef::provided("size", "").fallback(2.0);
    let mut builder = InventoryCatalogBuilder::new();
    builder
        .provider("size", |_: &str| {
            Ok(|query: &CapacityQuery| {
                let sizes = query.context().get::<Sizes>()?;
                Some(if query.owner() == HERO.get() { sizes.0 } else { sizes.1 })
            })
        })
        .layout("backpack", LayoutDef::new("Container.Bag", 6).max_weight(30))
        .layout("paperdoll", LayoutDef::tagged("Container.Equipment", paperdoll).state("Equipped"))
        .layout("hotbar", LayoutDef::new("Container.Hotbar", 2).selected_state("Held"))
        .layout("pocket", LayoutDef::new("Container.Bag", 3))
        .layout("void", LayoutDef::new("Container.Bag", size.clone()).weightless())
        .layout("sockets", LayoutDef::new("Container.Socket", 2).inherit())
        .layout("elastic", LayoutDef::new("Container.Bag", size))
        .item("arrow", ItemDef::new().tags(["Ammo.Arrow"]).max_stack(10).weight(0.1))
        .item("ingot", ItemDef::new().max_stack(50).weight(4.0))
        .item("gem", ItemDef::new().counter("Cut", 1).counter("Glow", 2))
        .item("pouch", ItemDef::new().weight(1.0).holds("pocket"))
        .item("magic_pouch", ItemDef::new().weight(1.0).holds("void"))
        .item("sword", ItemDef::new().tags(["Item.Weapon"]).weight(3.0).holds("sockets"))
        .item("shield", ItemDef::new().tags(["Item.Shield"]).weight(2.0))
        .item("maul", ItemDef::new().tags(["Item.Weapon"]).blocks_slots(["Slot.Hand"]));
    builder
}

pub(crate) struct World {
    pub(crate) inventory: Inventory,
    pub(crate) bag: ContainerId,
    pub(crate) worn: ContainerId,
    pub(crate) hotbar: ContainerId,
    /// The friend's.
    pub(crate) chest: ContainerId,
}

impl World {
    pub(crate) fn new() -> Self {
        Self::of(content().build().unwrap())
    }

    pub(crate) fn of(catalog: InventoryCatalog) -> Self {
        let mut inventory = Inventory::new(catalog);
        let mut add = |owner, name, layout| {
            inventory.add_container(owner, name, layout, Context::EMPTY).unwrap()
        };
        let (bag, worn) = (add(HERO, "bag", "backpack"), add(HERO, "worn", "paperdoll"));
        let (hotbar, chest) = (add(HERO, "hotbar", "hotbar"), add(FRIEND, "chest", "backpack"));
        Self { inventory, bag, worn, hotbar, chest }
    }

    pub(crate) fn add(&mut self, layout: &str) -> ContainerId {
        self.inventory.add_container(HERO, layout, layout, Context::EMPTY).unwrap()
    }

    #[track_caller]
    pub(crate) fn commit(&mut self, transaction: Transaction) -> Receipt {
        self.inventory.commit(&transaction).unwrap()
    }

    #[track_caller]
    pub(crate) fn refuse(&mut self, reason: &str, transaction: Transaction) -> TransactionError {
        let before = describe(&self.inventory);
        let error = self.inventory.commit(&transaction).unwrap_err();
        assert_eq!(error.reason(), reason);
        assert_eq!(describe(&self.inventory), before);
        error
    }

    #[track_caller]
    pub(crate) fn give(&mut self, to: impl Into<Place>, item: impl Into<NewItem>) -> ItemId {
        self.commit(tx().give(to, item)).item(0).unwrap()
    }

    #[track_caller]
    pub(crate) fn item(&self, item: ItemId) -> ItemView<'_> {
        self.inventory.item(item).unwrap()
    }

    #[track_caller]
    pub(crate) fn container(&self, container: ContainerId) -> ContainerView<'_> {
        self.inventory.container(container).unwrap()
    }

    #[track_caller]
    pub(crate) fn place(&self, item: ItemId) -> (ContainerId, usize) {
        (self.item(item).container().id(), self.item(item).slot())
    }

    pub(crate) fn state(&self, item: ItemId) -> &str {
        self.inventory.catalog().state_name(self.item(item).state())
    }
}

pub(crate) fn tx() -> Transaction {
    Transaction::new()
}

pub(crate) fn units(kind: &str, units: u64) -> NewItem {
    NewItem::new(kind).units(units)
}

pub(crate) fn inside(item: ItemId) -> ContainerId {
    ContainerId::contents_of(item)
}

pub(crate) fn all_items(inventory: &Inventory) -> impl Iterator<Item = ItemView<'_>> {
    inventory.owners().flat_map(|owner| inventory.items(owner))
}

pub(crate) fn all_containers(inventory: &Inventory) -> impl Iterator<Item = ContainerView<'_>> {
    let own = inventory.owners().flat_map(|owner| inventory.containers(owner));
    own.chain(all_items(inventory).filter_map(ItemView::contents))
}

/// All about a pile that a mark has to cover.
pub(crate) fn describe_item(item: ItemView) -> String {
    let placement = item
        .placement()
        .map(|it| (it.container_type(), it.slot_tag(), it.dynamic_tags(), it.state()));
    let pile = (item.id(), item.kind(), item.units(), item.counters(), item.dynamic_tags());
    let place = (item.owner(), item.container().id(), item.slot(), item.own_state());
    format!("{pile:?} {:?} {place:?} {placement:?}", item.instance())
}

/// All that can be read from an inventory.
pub(crate) fn describe(inventory: &Inventory) -> Vec<String> {
    let containers = all_containers(inventory).map(|it| {
        let sizes = (it.pile_count(), it.capacity(), it.overflow(), it.weight(), it.max_weight());
        format!("{:?} {:?} {sizes:?} {:?}", it.id(), it.owner(), it.selected())
    });
    containers.chain(all_items(inventory).map(describe_item)).collect()
}
