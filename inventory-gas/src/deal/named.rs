//! Deals with names in place of interned ids, so that they mean the same in any program.

use inventory_core::{ContainerId, ContainerPath, ItemId, ItemRef};

use super::{Craft, Deal, Purchase, Sale, Ware};
use crate::GearCatalog;

/// A [`Deal`] that serde can write and read.
pub type NamedDeal = Deal<ContainerPath>;

impl Deal {
    /// The same deal with names in place of the catalog's ids.
    pub fn by_name(self, catalog: &GearCatalog) -> NamedDeal {
        self.convert(
            catalog,
            |item| item,
            |container| ContainerPath::of(container, catalog.inventory()),
        )
    }
}

impl NamedDeal {
    /// The deal to carry out, with each pile that it names passed through `item`. No name is added
    /// to the catalog. An unknown container name gives a container that does not exist.
    pub fn resolve(self, catalog: &GearCatalog, item: impl Fn(ItemId) -> ItemId) -> Deal {
        let host = |host: ItemRef| host.id().map_or(host, |id| item(id).into());
        // Outside a transaction `result_of` names no pile, and neither does the id 0.
        let nowhere = ContainerId::contents_of(ItemId::new(0));
        self.convert(catalog, &item, |path| {
            path.resolve(catalog.inventory(), host).id().unwrap_or(nowhere)
        })
    }
}

impl<Container: Clone> Deal<Container> {
    /// The containers that it names. That of the customer comes first.
    pub fn containers(&self) -> Vec<Container> {
        match self {
            Self::Craft(craft) => vec![craft.into.clone()],
            Self::Buy(Purchase { into, shop, .. })
            | Self::Sell(Sale { into, shop, .. })
            | Self::Trade(into, shop) => {
                vec![into.clone(), shop.clone()]
            }
            Self::Offer { .. } | Self::Withdraw(_) | Self::Accept { .. } | Self::Decline(_) => {
                Vec::new()
            }
        }
    }

    /// The piles that it names as the customer's own.
    pub fn items(&self) -> Vec<ItemId> {
        match self {
            Self::Craft(Craft { on, spend, .. }) => on.iter().chain(spend).copied().collect(),
            Self::Buy(purchase) => purchase.spend.clone(),
            Self::Sell(Sale { item, .. }) | Self::Offer { item, .. } | Self::Withdraw(item) => {
                vec![*item]
            }
            Self::Trade(..) | Self::Accept { .. } | Self::Decline(_) => Vec::new(),
        }
    }

    /// Converts each pile and container, and turns each key into a name.
    fn convert<New>(
        self,
        catalog: &GearCatalog,
        id: impl Fn(ItemId) -> ItemId,
        at: impl Fn(Container) -> New,
    ) -> Deal<New> {
        let ids = |items: Vec<ItemId>| items.into_iter().map(&id).collect();
        match self {
            Self::Craft(Craft { into, recipe, times, on, spend }) => {
                let recipe = recipe.by_name(|id| catalog.recipes().name(id));
                Deal::Craft(Craft {
                    into: at(into),
                    recipe,
                    times,
                    on: on.map(&id),
                    spend: ids(spend),
                })
            }
            Self::Buy(Purchase { shop, ware, into, units, at_most, spend }) => {
                let ware = match ware {
                    Ware::Pile(pile) => Ware::Pile(id(pile)),
                    Ware::Kind(kind) => {
                        Ware::Kind(kind.by_name(|id| catalog.inventory().items().name(id)))
                    }
                };
                Deal::Buy(Purchase {
                    shop: at(shop),
                    ware,
                    into: at(into),
                    units,
                    at_most,
                    spend: ids(spend),
                })
            }
            Self::Sell(Sale { shop, item, into, units, at_least }) => {
                Deal::Sell(Sale { shop: at(shop), item: id(item), into: at(into), units, at_least })
            }
            Self::Trade(first, second) => Deal::Trade(at(first), at(second)),
            Self::Offer { item, units } => Deal::Offer { item: id(item), units },
            Self::Withdraw(item) => Deal::Withdraw(id(item)),
            Self::Accept { actor, seen } => Deal::Accept { actor, seen },
            Self::Decline(actor) => Deal::Decline(actor),
        }
    }
}
