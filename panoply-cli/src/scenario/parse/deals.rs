//! The grammar of crafting, shops and trade.

use panoply::command::{ContainerPath, NamedDeal};
use panoply::{Craft, Deal, Purchase, Sale, Ware};

use super::Parsed;
use super::arguments::Arguments;

impl Arguments<'_> {
    /// It gives `None` if `word` begins no deal.
    pub(super) fn deal(&mut self, word: &str) -> Parsed<Option<NamedDeal>> {
        Ok(Some(match word {
            "craft" => self.craft()?.into(),
            "buy" => self.purchase()?.into(),
            "sell" => {
                let mut sale = Sale::new(self.container()?, self.pile()?, self.container()?);
                sale.units = self.times()?;
                sale.into()
            }
            "trade" => Deal::Trade(self.container()?, self.container()?),
            "offer" => match (self.pile()?, self.times()?) {
                (pile, Some(units)) => Deal::offer_units(pile, units),
                (pile, None) => Deal::offer(pile),
            },
            "withdraw" => Deal::Withdraw(self.pile()?),
            "accept" => Deal::accept(self.actor()?),
            "decline" => Deal::Decline(self.actor()?),
            _ => return Ok(None),
        }))
    }

    fn craft(&mut self) -> Parsed<Craft<ContainerPath>> {
        let craft = Craft::new(self.container()?, self.word("a recipe")?);
        let mut craft = craft.times(self.times()?.unwrap_or(1));
        while let Some((name, label)) = self.option()? {
            let pile = self.item_id(&self.known_item(label)?);
            craft = match &*name.to_lowercase() {
                "on" if craft.on.is_none() => craft.on(pile),
                "item" => craft.spend(pile),
                _ => return Err(self.unexpected(&name)),
            };
        }
        Ok(craft)
    }

    fn purchase(&mut self) -> Parsed<Purchase<ContainerPath>> {
        let (shop, ware) = self.ware()?;
        let purchase = Purchase::new(shop, ware, self.container()?);
        let mut purchase = purchase.units(self.times()?.unwrap_or(1));
        while let Some(label) = self.option_named("item")? {
            purchase = purchase.spend(self.item_id(&self.known_item(label)?));
        }
        self.pile_label().map(|_| purchase)
    }

    /// A shop, and then the label of a pile in it or else a definition.
    pub(super) fn ware(&mut self) -> Parsed<(ContainerPath, Ware)> {
        let (shop, name) = (self.container()?, self.word("a pile or a definition")?);
        let pile = self.world.and_then(|world| {
            let (inventory, id) = (world.realm.inventory(), *world.labels.items.get(&name)?);
            let lies_in = inventory.item(id).map(|pile| pile.container().id().into());
            let is_defined = inventory.catalog().items().find(&name).is_ok();
            (lies_in == Some(self.container_ref(shop.clone())) || !is_defined).then_some(id)
        });
        Ok((shop, pile.map_or_else(|| name.as_str().into(), Ware::Pile)))
    }

    /// Takes `xN` if that is next.
    fn times(&mut self) -> Parsed<Option<u64>> {
        Ok(self.units()?.map(|units| self.amount(units)))
    }
}
