//! Random crafts, purchases, sales and steps of trades.

use panoply::{Craft, Deal, Purchase, Realm, Sale, Ware, owner_of};

use super::economy::RECIPES;
use super::{Dice, Step, Verb, actors, piles};

/// What a step would deal, if it is of that kind and the realm has what it needs.
pub(crate) fn deal(realm: &Realm, step: &Step) -> Option<Deal> {
    Verb::DEALS.contains(&step.verb).then_some(())?;
    let (dice, actors) = (&mut Dice::new(step.roll), actors(realm));
    let having = |name| {
        let found = actors.iter().filter_map(|&it| Some((it, realm.container(it, name).ok()?)));
        Vec::from_iter(found)
    };
    let mut customers = having("bag");
    if step.verb == Verb::Barter && customers.iter().any(|it| realm.trade(it.0).is_some()) {
        customers.retain(|it| realm.trade(it.0).is_some());
    }
    let (actor, bag) = dice.pick_any(&customers)?;
    let own = piles(realm).into_iter().filter(|it| it.owner() == owner_of(actor));
    let pile = dice.pick_any(&Vec::from_iter(own.map(|it| it.id())));
    let times = dice.pick(&[1, 1, 1, 2]);
    Some(match (step.verb, realm.trade(actor)) {
        (Verb::Craft, _) => {
            let mut craft = Craft::new(bag, dice.name("rc", RECIPES).as_str()).times(times);
            if dice.one_in(4) {
                craft.spend.extend(pile);
            } else {
                craft.on = pile;
            }
            craft.into()
        }
        (Verb::Shop, _) => {
            let (_, shop) = dice.pick_any(&having("stall"))?;
            let stock = realm.inventory().container(shop)?.items().map(|it| Ware::from(it.id()));
            let wares = Vec::from_iter(stock.chain(["it1", "it4", "it5"].map(Ware::from)));
            match dice.one_in(2) {
                true => Purchase::new(shop, dice.pick(&wares), bag).units(times).into(),
                false => Sale::new(shop, pile?, bag).into(),
            }
        }
        (_, None) => Deal::Trade(bag, dice.pick(&customers).1),
        (_, Some(trade)) if trade.has_accepted() => Deal::accept(trade.partner().actor()),
        (_, Some(trade)) => match (dice.below(8), trade.offers().next()) {
            (0, _) => Deal::Decline(actor),
            (1, Some((offered, _))) => Deal::Withdraw(offered),
            (1, None) => Deal::offer_units(pile?, times),
            (2..6, None) => Deal::offer(pile?),
            _ => Deal::accept(actor),
        },
    })
}
