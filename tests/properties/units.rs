//! Coins with serial numbers, beside a realm whose coins have none.

use std::collections::{BTreeMap, BTreeSet};

use panoply::save::{ActorSave, Format, RealmSave};
use panoply::{ActorId, Content, ItemId, Realm, Transaction, actor_of};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::config;

const PACK: &str = r#"
containers.purse = { type = "Container.Bag", slots = 3 }
items.coin.max_stack = 9
actors.person.containers = { bag = "purse" }
"#;

#[derive(Clone, Default)]
struct Pile {
    serials: Vec<usize>,
    /// The checkpoints whose coins may have come to it since they were made.
    touched_by: BTreeSet<usize>,
}

struct Checkpoint {
    actor: ActorId,
    save: ActorSave,
    piles: BTreeMap<ItemId, Pile>,
}

#[derive(Default)]
struct Model {
    piles: BTreeMap<ItemId, Pile>,
    checkpoints: Vec<Checkpoint>,
    /// No restore has happened since the checkpoints from this one on.
    undisturbed: usize,
}

impl Model {
    /// Follows a change in which one pile has given units to others, or lost them.
    fn follow(&mut self, realm: &Realm, giver: ItemId, result: Option<ItemId>) {
        let units = |id| realm.inventory().item(id).map_or(0, |it| it.units() as usize);
        let mut from = self.piles.remove(&giver).unwrap();
        if let Some(new) = result.filter(|&it| it != giver) {
            self.piles.entry(new).or_default();
        }
        for (&id, pile) in &mut self.piles {
            while pile.serials.len() < units(id) {
                pile.serials.push(from.serials.remove(0));
                pile.touched_by.extend(&from.touched_by);
            }
        }
        from.serials.truncate(units(giver));
        self.piles.extend((units(giver) > 0).then_some((giver, from)));
    }

    fn restore(&mut self, realm: &mut Realm, number: usize) {
        let Checkpoint { actor, save, piles } = &self.checkpoints[number];
        let mut others = self.piles.clone();
        others.retain(|&id, _| actor_of(realm.inventory().item(id).unwrap().owner()) != *actor);
        let is_refused = save.restore(realm, *actor).is_err();
        if number >= self.undisturbed {
            assert_eq!(is_refused, others.values().any(|pile| pile.touched_by.contains(&number)));
        }
        if !is_refused {
            others.extend(piles.clone());
            (self.piles, self.undisturbed) = (others, self.checkpoints.len());
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_coin_is_there_twice_and_a_restore_is_refused_only_if_one_may_be(
        moves in prop::collection::vec((0..12, any::<[Index; 3]>()), 80),
    ) {
        let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
        let (actors, mut model) = ([(); 3].map(|()| realm.spawn("person").unwrap()), Model::default());
        for (turn, (kind, [a, b, c])) in moves.into_iter().enumerate() {
            let (actor, units) = (*a.get(&actors), 1 + c.index(3));
            let bag = realm.container(actor, "bag").unwrap();
            let ids = Vec::from_iter(model.piles.keys().copied());
            match kind {
                0 => {
                    let purse = realm.inventory().container(bag).unwrap();
                    let Some(slot) = (0..3).find(|&slot| purse.item_at(slot).is_none()) else { continue };
                    let serials = (4 * turn..4 * turn + 4).collect();
                    model.piles.insert(realm.give(bag.slot(slot), "coin", 4).unwrap(), Pile { serials, ..Pile::default() });
                }
                1 | 2 => {
                    let mut piles = BTreeMap::new();
                    for item in realm.inventory().container(bag).unwrap().items() {
                        let pile = model.piles.get_mut(&item.id()).unwrap();
                        pile.touched_by.insert(model.checkpoints.len());
                        piles.insert(item.id(), pile.clone());
                    }
                    let save = ActorSave::of(&realm, actor, Format::Binary).unwrap();
                    model.checkpoints.push(Checkpoint { actor, save, piles });
                }
                3 | 4 if !model.checkpoints.is_empty() => {
                    let recent = model.checkpoints.len().min(6);
                    model.restore(&mut realm, model.checkpoints.len() - 1 - b.index(recent));
                }
                5 => realm = RealmSave::of(&realm, Format::Binary).load(realm.content().clone()).unwrap().0,
                6.. if !ids.is_empty() => {
                    let (pile, new) = (*b.get(&ids), Transaction::new());
                    let change = match kind {
                        6 | 7 => new.split(pile, units as u64, bag),
                        8 => new.merge(pile, *c.get(&ids)),
                        9 => new.transfer(pile, bag),
                        10 => new.destroy_units(pile, units as u64),
                        _ => new.destroy(pile),
                    };
                    if let Ok(receipt) = realm.commit(&change) {
                        model.follow(&realm, pile, receipt.item(0));
                    }
                }
                _ => {}
            }
            let mut serials = Vec::from_iter(model.piles.values().flat_map(|pile| &pile.serials));
            serials.sort();
            prop_assert!(serials.is_sorted_by(|a, b| a < b), "turn {}: {:?}", turn, serials);
        }
    }
}
