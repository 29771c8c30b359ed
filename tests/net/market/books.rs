//! The market's content, and what each request may do to who has what.

use std::collections::BTreeMap;

use panoply::net::Request;
use panoply::{ActorId, ContainerId, Craft, Deal, ItemView, Realm, Ware, actor_of};

use crate::common::{actors, piles};

pub(super) const PACK: &str = r#"
attribute_sets.Wealth = { Gold = 60, Charm = 0 }
containers.pack = { type = "Container.Bag", grid = [4, 4], replicate = "owner" }
containers.pocket = { type = "Container.Bag", slots = 2 }
containers.stall = { type = "Container.Shop", slots = 4, shop = { currency = { item = "coin" }, sells = ["ore", "pouch"], markup = "2 - target.Charm / 4" } }
containers.bazaar = { type = "Container.Shop", slots = 1, shop = { currency = { attribute = "Gold" }, sells = ["ore", "wood"], pays = "target.Charm / 4", keeps = false } }
items.coin = { max_stack = 25 }
items.ore = { max_stack = 5, price = 3 }
items.wood = { max_stack = 5, price = 2, size = [1, 2], rotates = true }
items.ingot = { max_stack = 3, price = 9 }
items.axe = { shape = ['##', '#.'], rotates = true, counters = { Edge = 2 }, price = "10 + item.Edge" }
items.pouch = { holds = "pocket", price = 4 }
items.diary = {}
recipes.ingot = { takes = [{ item = "ore", units = 2 }], cost = { Gold = 1 }, gives = ["ingot"] }
recipes.axe = { takes = [{ item = "ingot" }, { item = "wood" }], gives = ["axe"] }
actors.merchant = { ability_system = false, containers = { stall = "stall", bazaar = "bazaar" } }

[actors.person]
attribute_sets = ["Wealth"]
containers = { bag = "pack" }
items = { bag = ["axe", "pouch", "wood", { item = "coin", units = 40 }, { item = "ore", units = 7 }] }
"#;

/// The units of each item that each actor has, and its `Gold`.
#[derive(Debug, PartialEq)]
struct Books(BTreeMap<(ActorId, String), i64>);

fn name(pile: ItemView<'_>) -> &str {
    pile.definition().unwrap().name()
}

impl Books {
    fn of(realm: &Realm) -> Self {
        let mut books = Self(BTreeMap::new());
        for pile in piles(realm) {
            books.add(actor_of(pile.owner()), name(pile), pile.units().into());
        }
        for actor in actors(realm) {
            books.add(actor, "Gold", realm.attribute(actor, "Gold").unwrap_or(0.0) as i64);
        }
        books
    }

    fn add(&mut self, actor: ActorId, what: &str, units: i64) {
        *self.0.entry((actor, what.into())).or_default() += units;
        self.0.retain(|_, units| *units != 0);
    }

    fn hand_over(&mut self, pile: ItemView<'_>, units: i64, to: ActorId) {
        self.add(actor_of(pile.owner()), name(pile), -units);
        self.add(to, name(pile), units);
        for inner in pile.contents().into_iter().flat_map(|it| it.items()) {
            self.hand_over(inner, inner.units().into(), to);
        }
    }
}

fn price(item: &str, edge: Option<i64>) -> i64 {
    let prices = [("ore", 3), ("wood", 2), ("ingot", 9), ("axe", 10), ("pouch", 4)];
    prices.into_iter().find(|it| it.0 == item).unwrap().1 + edge.unwrap_or(0)
}

/// Checks a request that has been carried out, and returns what it has cost or earned.
pub(super) fn assert_accounted_for(before: &Realm, after: &Realm, request: &Request) -> u64 {
    let (mut books, inventory, mut total) = (Books::of(before), before.inventory(), 0);
    let owner = |it: ContainerId| actor_of(inventory.container(it).unwrap().owner());
    let is_stall = |it: ContainerId| inventory.container(it).unwrap().name() == Some("stall");
    let money = |shop| if is_stall(shop) { "coin" } else { "Gold" };
    let charm = |it| before.attribute(owner(it), "Charm").unwrap() as i64;
    match request {
        Request::Deal(Deal::Craft(it)) => {
            let lines: &[_] = match it.recipe == Craft::new(it.into, "ingot").recipe {
                true => &[("ore", -2), ("Gold", -1), ("ingot", 1)],
                false => &[("ingot", -1), ("wood", -1), ("axe", 1)],
            };
            lines
                .iter()
                .for_each(|line| books.add(owner(it.into), line.0, line.1 * it.times as i64));
        }
        Request::Deal(Deal::Buy(it)) => {
            let (units, customer) = (it.units as i64, owner(it.into));
            let each = if let Ware::Pile(pile) = it.ware {
                let pile = inventory.item(pile).unwrap();
                books.hand_over(pile, units, customer);
                price(name(pile), pile.counter("Edge"))
            } else {
                let item =
                    ["ore", "wood", "pouch"].into_iter().find(|&item| it.ware == item.into());
                books.add(customer, item.unwrap(), units);
                price(item.unwrap(), None)
            };
            let quarters = if is_stall(it.shop) { 8 - charm(it.into) } else { 4 };
            total = (each * units * quarters + 3) / 4;
            books.add(customer, money(it.shop), -total);
        }
        Request::Deal(Deal::Sell(it)) => {
            let (pile, customer) = (inventory.item(it.item).unwrap(), owner(it.into));
            let units = it.units.unwrap_or(pile.units().into()) as i64;
            match is_stall(it.shop) {
                true => books.hand_over(pile, units, owner(it.shop)),
                false => books.add(customer, name(pile), -units),
            }
            let quarters = if is_stall(it.shop) { 2 } else { charm(it.into) };
            total = price(name(pile), pile.counter("Edge")) * units * quarters / 4;
            books.add(customer, money(it.shop), total);
        }
        Request::Deal(Deal::Accept { actor, .. }) if after.trade(*actor).is_none() => {
            let trade = before.trade(*actor).unwrap();
            for side in [trade, trade.partner()] {
                for (pile, units) in side.offers() {
                    books.hand_over(
                        inventory.item(pile).unwrap(),
                        units.into(),
                        side.partner().actor(),
                    );
                }
            }
        }
        _ => {}
    }
    assert_eq!(Books::of(after), books, "{request:?}");
    total as u64
}

/// A pile with all that it holds. Ids are left out, since a predicted pile has another.
pub(super) fn describe(pile: ItemView<'_>) -> String {
    let inside =
        Vec::from_iter(pile.contents().into_iter().flat_map(|it| it.items()).map(describe));
    format!("{} x{} {:?} {inside:?}", name(pile), pile.units(), pile.counter("Edge"))
}

/// Both offers of an actor's trade.
pub(super) fn offers(realm: &Realm, actor: ActorId) -> Vec<String> {
    let sides = realm.trade(actor).into_iter().flat_map(|it| [it, it.partner()]);
    let lines = sides.flat_map(|side| {
        side.offers().map(move |(pile, units)| {
            let pile = realm.inventory().item(pile).unwrap();
            format!("{}: {units} of {}", side.actor(), describe(pile))
        })
    });
    lines.collect()
}
