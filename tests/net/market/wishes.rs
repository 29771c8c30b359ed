//! What a client of the market asks for.

use panoply::net::Request;
use panoply::{ActorId, Craft, Deal, Purchase, Realm, Sale, Transaction, Ware, owner_of};

use crate::common::{Dice, piles};

/// A request over what a replica shows, predictions included. It never names the diary.
pub(super) fn wish(
    realm: &Realm,
    actor: ActorId,
    merchant: ActorId,
    dice: &mut Dice,
) -> Option<Request> {
    let bag = realm.container(actor, "bag").ok()?;
    let shop = realm.container(merchant, dice.pick(&["stall", "bazaar"])).ok()?;
    let mut own = piles(realm);
    own.retain(|it| it.owner() == owner_of(actor) && it.counter("Text").is_none());
    // The newest is often one that a prediction has made.
    let pile = if dice.one_in(3) { own.last().copied() } else { dice.pick_any(&own) }?;
    let (item, units, new) = (pile.id(), dice.pick(&[1, 1, 2, 3]), Transaction::new());
    if let Some(trade) = realm.trade(actor).filter(|_| !dice.one_in(3)) {
        let deal = match (dice.below(16), trade.offers().next()) {
            (0, _) => Deal::Decline(actor),
            (1, Some((offered, _))) => Deal::Withdraw(offered),
            (2 | 3, _) => Deal::offer_units(item, units),
            (4..11, None) => Deal::offer(item),
            _ => Deal::accept(actor),
        };
        return Some(deal.into());
    }
    Some(match dice.below(12) {
        0 | 1 => Craft::new(bag, dice.pick(&["ingot", "axe"])).times(units.min(2)).into(),
        2 => Craft::new(bag, "ingot").spend(item).into(),
        3..6 => {
            let stock = realm.inventory().container(shop)?.items().map(|it| Ware::from(it.id()));
            let wares = Vec::from_iter(stock.chain(["ore", "wood", "pouch"].map(Ware::from)));
            Purchase::new(shop, dice.pick(&wares), bag).units(units).into()
        }
        6 => Sale::new(shop, item, bag).into(),
        7 => Sale::new(shop, item, bag).units(units).into(),
        8 => new.split(item, units, bag).into(),
        9 => new.sort(bag).into(),
        _ => {
            let pockets = own.iter().filter_map(|it| Some(it.contents()?.id()));
            new.transfer_partial(item, dice.pick(&Vec::from_iter(pockets.chain([bag])))).into()
        }
    })
}
