//! Buying and selling.

use std::collections::BTreeMap;

use ability_system::__private::Price;
use ability_system::{AbilitySystem, ActorView};
use inventory_core::__private::Makeup;
use inventory_core::{
    ContainerId, ContainerView, ItemId, ItemKind, ItemView, NewItem, Refusal, Transaction,
};

use super::holdings::Holdings;
use super::parts::Parts;
use super::{DealError, Plan, Purchase, Sale, Ware};
use crate::catalog::{Currency, Shop};
use crate::{LinkedInventory, Piles};

/// A shop, and who stands before it.
struct Counter<'a> {
    shop: &'a Shop,
    stock: ContainerView<'a>,
    into: ContainerView<'a>,
    customer: Option<ActorView<'a>>,
}

/// What a purchase comes to.
struct Quote {
    total: u64,
    /// The units of the customer's piles that a build path uses up.
    parts: BTreeMap<ItemId, u32>,
}

impl LinkedInventory {
    /// What a purchase would cost now, whether or not the customer has that much.
    pub fn price(&self, system: &AbilitySystem, purchase: &Purchase) -> Result<u64, DealError> {
        let counter = self.counter(system, [purchase.shop, purchase.into])?;
        Ok(self.quote(system, &counter, purchase)?.total)
    }

    /// What a sale would earn now.
    pub fn proceeds(&self, system: &AbilitySystem, sale: &Sale) -> Result<u64, DealError> {
        Ok(self.appraise(system, &self.counter(system, [sale.shop, sale.into])?, sale)?.0)
    }

    pub(super) fn plan_purchase(
        &self,
        system: &AbilitySystem,
        purchase: &Purchase,
    ) -> Result<Plan, DealError> {
        let counter = self.counter(system, [purchase.shop, purchase.into])?;
        let Quote { total, parts: mut spent } = self.quote(system, &counter, purchase)?;
        if purchase.at_most.is_some_and(|seen| total > seen) {
            return Err(DealError::PriceChanged(total));
        }
        let mut bill = None;
        match counter.shop.currency {
            Currency::Item(coin) => {
                self.count_out(&counter, purchase, (coin, total), &mut spent)?
            }
            Currency::Attribute(currency) => {
                let taken = currency.exchange(system, counter.customer, -(total as f64));
                bill = Some(taken.map_err(|error| DealError::unpaid(&self.catalog, error))?);
            }
        }
        let paying = spent.into_iter().fold(Transaction::new(), |so_far, (pile, units)| {
            so_far.destroy_units(pile, units.into())
        });
        let first_gain = paying.len();
        let transaction = match &purchase.ware {
            Ware::Pile(pile) => paying.transfer_units(*pile, purchase.units, purchase.into),
            Ware::Kind(kind) => {
                paying.give(purchase.into, NewItem::new(kind.key()).units(purchase.units))
            }
        };
        Ok(Plan { transaction, first_gain, bill, total })
    }

    pub(super) fn plan_sale(&self, system: &AbilitySystem, sale: &Sale) -> Result<Plan, DealError> {
        let counter = self.counter(system, [sale.shop, sale.into])?;
        let (total, units) = self.appraise(system, &counter, sale)?;
        if sale.at_least.is_some_and(|seen| total < seen) {
            return Err(DealError::PriceChanged(total));
        }
        let mut transaction = match counter.shop.keeps {
            true => Transaction::new().transfer_units(sale.item, units, sale.shop),
            false => Transaction::new().destroy_units(sale.item, units),
        };
        let mut bill = None;
        match counter.shop.currency {
            _ if total == 0 => {}
            Currency::Item(coin) => {
                transaction = transaction.give(sale.into, NewItem::new(coin).units(total))
            }
            Currency::Attribute(currency) => {
                bill = Some(
                    currency
                        .exchange(system, counter.customer, total as f64)
                        .map_err(|_| Refusal::NoRoom)?,
                );
            }
        }
        Ok(Plan { transaction, first_gain: 1, bill, total })
    }

    fn counter<'a>(
        &'a self,
        system: &'a AbilitySystem,
        [shop, into]: [ContainerId; 2],
    ) -> Result<Counter<'a>, DealError> {
        let (stock, into) = (self.find(shop)?, self.find(into)?);
        let shop = self.catalog.shop(stock.layout_id()).ok_or(DealError::NotForSale)?;
        if is_within(into, stock) {
            return Err(DealError::SameHands);
        }
        Ok(Counter { shop, stock, into, customer: self.actor_of(system, into.owner()) })
    }

    fn quote(
        &self,
        system: &AbilitySystem,
        counter: &Counter<'_>,
        purchase: &Purchase,
    ) -> Result<Quote, DealError> {
        let (worth, parts) = match &purchase.ware {
            Ware::Pile(id) => {
                let pile =
                    self.inventory.item(*id).filter(|it| it.container().id() == counter.stock.id());
                (self.worth(pile.ok_or(DealError::NotForSale)?, purchase.units)?, BTreeMap::new())
            }
            Ware::Kind(kind) => {
                let (kind, _) = self.catalog.inventory().items().find(kind.key())?;
                let sample = self.copy_of(&kind.into())?;
                let price = self.unit_price(&sample).filter(|_| counter.shop.sells.contains(&kind));
                let price = price.ok_or(DealError::NotForSale)??;
                (purchase.units > 0).then_some(()).ok_or(Refusal::BadAmount)?;
                Parts::in_container(self, counter.into).take_off((kind, price), purchase.units)?
            }
        };
        Ok(Quote {
            total: total(system, counter, worth, counter.shop.markup, u128::div_ceil)?,
            parts,
        })
    }

    /// The total of a sale, and its units.
    fn appraise(
        &self,
        system: &AbilitySystem,
        counter: &Counter<'_>,
        sale: &Sale,
    ) -> Result<(u64, u64), DealError> {
        let pile = self.inventory.item(sale.item).ok_or(Refusal::NoSuchItem)?;
        if pile.owner() != counter.into.owner() || is_within(pile.container(), counter.stock) {
            return Err(DealError::NotOwn(sale.item));
        } else if !pile.definition().is_some_and(|it| counter.shop.buys.matches(it.tags())) {
            return Err(DealError::NotForSale);
        }
        let units = sale.units.unwrap_or(pile.units().into());
        let worth = self.worth(pile, units)?;
        if sale.into.host() == Some(sale.item) {
            return Err(DealError::SameHands);
        }
        Ok((total(system, counter, worth, counter.shop.pays, |sum, unit| sum / unit)?, units))
    }

    /// The price of some units of a pile, if they can change hands.
    fn worth(&self, pile: ItemView<'_>, units: u64) -> Result<f64, DealError> {
        let price = self.unit_price(pile).ok_or(DealError::NotForSale)?;
        if pile.holds_items() {
            return Err(DealError::NotEmpty(pile.id()));
        } else if !(1..=pile.units().into()).contains(&units) {
            return Err(Refusal::BadAmount.into());
        }
        Ok(price? * units as f64)
    }

    /// `None` if it has no price.
    pub(super) fn unit_price<'a>(
        &'a self,
        pile: impl Into<Makeup<'a>>,
    ) -> Option<Result<f64, DealError>> {
        let sheet = self.catalog.sheet(pile);
        Some(checked(sheet.value(sheet.rules.price.as_ref()?)))
    }

    /// Adds so many coins to what is `spent`.
    fn count_out(
        &self,
        counter: &Counter<'_>,
        purchase: &Purchase,
        (coin, mut left): (ItemKind, u64),
        spent: &mut BTreeMap<ItemId, u32>,
    ) -> Result<(), DealError> {
        let holdings = Holdings::of(self, counter.into, &purchase.spend)?;
        let coins = holdings.matching(Piles::Of(coin)).iter().map(|&at| holdings.piles[at]);
        for pile in coins.filter(|it| !is_within(it.item.container(), counter.stock)) {
            let spare = pile.spare.saturating_sub(spent.get(&pile.item.id()).copied().unwrap_or(0));
            let units = left.min(spare.into());
            if units > 0 {
                *spent.entry(pile.item.id()).or_default() += units as u32;
                left -= units;
            }
        }
        if left == 0 {
            Ok(())
        } else {
            Err(DealError::Cost(self.catalog.inventory().items().name(coin).into()))
        }
    }
}

fn is_within(container: ContainerView<'_>, outer: ContainerView<'_>) -> bool {
    std::iter::successors(Some(container), |it| Some(it.host()?.container()))
        .any(|it| it.id() == outer.id())
}

fn checked(number: f64) -> Result<f64, DealError> {
    if (0.0..f64::INFINITY).contains(&number) { Ok(number) } else { Err(DealError::BadPrice) }
}

/// A worth times one of the shop's factors. It is rounded to millionths before `divide` makes it
/// whole, so that 10 times 1.1 is 11. A total that no `u64` holds is more than anyone has room for.
fn total(
    system: &AbilitySystem,
    counter: &Counter<'_>,
    worth: f64,
    factor: Price,
    divide: fn(u128, u128) -> u128,
) -> Result<u64, DealError> {
    const MILLION: u128 = 1_000_000;
    let factor = checked(factor.factor(system, counter.customer).ok_or(DealError::HiddenPrice)?)?;
    let total = checked(worth * factor)?;
    let millionths = (total.fract() * MILLION as f64).round() as u128;
    Ok((total as u64).saturating_add(divide(millionths, MILLION) as u64))
}
