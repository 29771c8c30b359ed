//! Crafting, shops and trade.

use crate::{
    ActorId, ContainerId, Craft, Deal, DealError, Dealt, Key, Preview, Purchase, Realm, RecipeId,
    Sale, TradeView, Ware, Workbench,
};

impl Realm {
    /// Crafts, buys, sells or takes a step in a trade: all of it or none.
    pub fn deal(&mut self, deal: impl Into<Deal>) -> Result<Dealt, DealError> {
        self.linked.deal(&mut self.system, &deal.into())
    }

    /// What a deal would change, with nothing changed.
    pub fn preview_deal(&self, deal: impl Into<Deal>) -> Result<Preview, DealError> {
        self.linked.preview_deal(&self.system, &deal.into())
    }

    /// Follows a recipe once. To say more, [deal](Self::deal) a [`Craft`].
    pub fn craft(
        &mut self,
        into: ContainerId,
        recipe: impl Key<RecipeId>,
    ) -> Result<Dealt, DealError> {
        self.deal(Craft::new(into, recipe))
    }

    /// Buys one unit. To say more, [deal](Self::deal) a [`Purchase`].
    pub fn buy(
        &mut self,
        shop: ContainerId,
        ware: impl Into<Ware>,
        into: ContainerId,
    ) -> Result<Dealt, DealError> {
        self.deal(Purchase::new(shop, ware, into))
    }

    /// What the owner of a container can craft. Make one for a whole recipe book, since it looks
    /// through the owner's piles only once.
    pub fn workbench(&self, container: ContainerId) -> Result<Workbench<'_>, DealError> {
        self.linked.workbench(&self.system, container)
    }

    /// What a purchase would cost now, whether or not the customer has that much.
    pub fn price(&self, purchase: &Purchase) -> Result<u64, DealError> {
        self.linked.price(&self.system, purchase)
    }

    /// What a sale would earn now.
    pub fn proceeds(&self, sale: &Sale) -> Result<u64, DealError> {
        self.linked.proceeds(&self.system, sale)
    }

    /// An actor's side of the trade that it is in.
    pub fn trade(&self, actor: ActorId) -> Option<TradeView<'_>> {
        self.linked.trade(actor)
    }
}
