//! Random transactions over what a realm has.

use panoply::{
    Cell, ContainerView, Data, ItemId, ItemView, NewItem, Place, Realm, Transaction, Turn,
};

use super::affixes::{LEVELS, RARITIES, new_affix};
use super::gear::{COUNTERS, DYNAMIC_TAGS, ITEMS, STACKING_ITEMS, STATES};
use super::{Dice, Step, Verb, piles};

/// What a step would commit, if it is about items.
pub(crate) fn transaction(realm: &Realm, step: &Step) -> Option<Transaction> {
    let dice = &mut Dice::new(step.roll);
    let verbs = match step.verb {
        Verb::Trade => (0..2 + dice.below(2)).map(|_| dice.pick(Verb::ON_ITEMS)).collect(),
        verb if Verb::ON_ITEMS.contains(&verb) => vec![verb],
        _ => return None,
    };
    let piles = piles(realm);
    Some(verbs.into_iter().fold(Transaction::new(), |so_far, verb| {
        operation(realm, &piles, verb, dice, so_far.clone()).unwrap_or(so_far)
    }))
}

fn operation(
    realm: &Realm,
    piles: &[ItemView<'_>],
    verb: Verb,
    dice: &mut Dice,
    so_far: Transaction,
) -> Option<Transaction> {
    let inventory = realm.inventory();
    let mut owners: Vec<_> = inventory.owners().collect();
    owners.sort();
    let mut containers: Vec<_> = owners.iter().flat_map(|&it| inventory.containers(it)).collect();
    containers.sort_by_key(|container| (container.owner(), container.name()));
    containers.extend(piles.iter().filter_map(|pile| pile.contents()));
    let container = dice.pick_any(&containers)?;
    let to = place(container, dice);
    let units = 1 + dice.below(3) as u64;
    if verb == Verb::Give {
        let item = new_item(dice);
        return Some(if dice.one_in(5) {
            so_far.give_partial(to, item)
        } else {
            so_far.give(to, item)
        });
    }

    let stacks: Vec<_> = piles.iter().copied().filter(|pile| pile.units() > 1).collect();
    let wants_stack = matches!(verb, Verb::Split | Verb::Merge) && !stacks.is_empty();
    let pile = dice.pick_any(if wants_stack { &stacks } else { piles })?;
    let item = if dice.one_in(50) { ItemId::new(9_999) } else { pile.id() };
    Some(match verb {
        Verb::Move => so_far.move_to(item, to),
        Verb::Transfer => so_far.transfer(item, container.id()),
        Verb::Equip => {
            let worn = inventory.find_container(pile.owner(), "worn");
            so_far.equip(
                item,
                worn.and_then(|it| inventory.container(it)).map_or(to, |it| place(it, dice)),
            )
        }
        Verb::Stow => match dice.below(7) {
            0 | 1 => so_far.sort(pile.container().id()),
            2 => so_far.transfer_all(pile.container().id(), container.id()),
            3 => so_far.transfer_alike(pile.container().id(), container.id()),
            4 => so_far.transfer_units(item, units, to),
            5 => so_far.transfer_partial(item, to),
            _ => so_far.equip_partial(item, to),
        },
        Verb::Swap => so_far.swap(item, dice.pick(piles).id()),
        Verb::Split => so_far.split(item, units.min(2), to),
        Verb::Merge => {
            let twins = piles.iter().filter(|it| it.kind() == pile.kind() && it.id() != item);
            let twins: Vec<_> = twins.map(|twin| twin.id()).collect();
            so_far.merge(item, dice.pick_any(&twins).unwrap_or(item))
        }
        Verb::Take => so_far.take(pile.container().id(), pile.kind(), units.min(2)),
        Verb::Destroy if dice.one_in(2) => so_far.destroy_units(item, units),
        Verb::Destroy if dice.one_in(2) => so_far.extract(item),
        Verb::Destroy => so_far.destroy(item),
        Verb::Select => {
            let hotbars = containers.iter().filter(|container| container.name() == Some("belt"));
            let hotbar = dice.pick_any(&hotbars.copied().collect::<Vec<_>>())?.id();
            so_far.select(if dice.one_in(5) { hotbar.into() } else { hotbar.slot(dice.below(2)) })
        }
        Verb::Enchant => match (dice.below(5), dice.pick_any(pile.affixes())) {
            (0 | 1, Some(affix)) => {
                so_far.remove_affix(item, inventory.catalog().affixes().name(affix.id()))
            }
            (0, None) => so_far.remove_affix(item, "af0"),
            (2, _) => so_far.roll(item, dice.pick(RARITIES), dice.pick(LEVELS)),
            (3, _) => so_far.turn_into(item, dice.name("it", ITEMS).as_str()),
            _ => so_far.add_affix(item, new_affix(dice)),
        },
        _ => match dice.below(10) {
            0 | 1 => so_far.set_state(item, dice.pick(STATES)),
            2 => so_far.clear_state(item),
            3 => so_far.set_tags(item, [dice.pick(DYNAMIC_TAGS), dice.pick(DYNAMIC_TAGS)]),
            4 => so_far.clear_counter(item, dice.pick(COUNTERS)).clear_tags(item),
            5 => so_far.set_instance(item, Data::new(&dice.name("engraving", 3)).unwrap()),
            6 => so_far.add_counter(item, dice.pick(COUNTERS), 1),
            _ => so_far.set_counter(item, dice.pick(COUNTERS), dice.below(6) as i64 - 1),
        },
    })
}

fn place(container: ContainerView<'_>, dice: &mut Dice) -> Place {
    match dice.one_in(3) {
        true if container.grid().is_some() => {
            let cell = Cell::new(dice.below(4) as u16, dice.below(4) as u16);
            container.id().slot(cell.turned(dice.pick(&[Turn::None, Turn::None, Turn::Quarter])))
        }
        true => container.id().slot(dice.below(container.capacity().min(8) + 1)),
        false => container.id().into(),
    }
}

fn new_item(dice: &mut Dice) -> NewItem {
    let index = dice.below(ITEMS);
    let units = if index < STACKING_ITEMS { 1 + dice.below(6) as u64 } else { 1 };
    let item = NewItem::new(format!("it{index}").as_str()).units(units);
    let item = if dice.one_in(5) { item.affix(new_affix(dice)) } else { item };
    if dice.one_in(4) { item.counter("Rank", dice.below(4) as i64) } else { item }
}
