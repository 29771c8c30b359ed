//! Random calls on grids, beside a naive model of their cells.

mod model;

use std::collections::BTreeSet;

use inventory_core::*;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use self::model::{At, Bag, Call, Item, Model, NEW, Pile, To};
use crate::world::{HERO, describe, tx};

const KINDS: usize = 5;
const BAGS: usize = 3;

/// What a provider answers for the columns and the rows of each bag.
struct Room(Vec<Bag>);

struct Game {
    random: TestRng,
    model: Model,
    inventory: Inventory,
    reached: BTreeSet<String>,
}

fn random_item(random: &mut TestRng) -> Item {
    let (width, height) = (random.random_range(1..4), random.random_range(1..4));
    let fill = if random.random() { 1.0 } else { 0.6 };
    let mut rows = vec![vec![false; width]; height];
    rows.iter_mut().flatten().for_each(|cell| *cell = random.random_bool(fill));
    rows[random.random_range(0..height)][random.random_range(0..width)] = true;
    let max_stack = [1, 3, 5][random.random_range(0..3)];
    Item { rows, rotates: random.random_bool(0.6), max_stack, is_limited: random.random_bool(0.3) }
}

/// Some are wider than the 64 cells that a search tries at a time.
fn random_bag(random: &mut TestRng, is_grid: bool) -> Bag {
    let (columns, rows) = match is_grid {
        false => (random.random_range(1..6), 1),
        true if random.random_bool(0.05) => (random.random_range(30..70), 3),
        true => (random.random_range(1..8), random.random_range(1..7)),
    };
    Bag {
        is_grid,
        columns,
        rows,
        limit: random.random_bool(0.4).then(|| random.random_range(1..7)),
    }
}

fn catalog(model: &Model) -> InventoryCatalog {
    let mut builder = InventoryCatalogBuilder::new();
    builder.provider("room", |argument: &str| {
        let number: usize = argument.parse().unwrap();
        Ok(move |query: &CapacityQuery| {
            let bag = query.context().get::<Room>()?.0[number / 2];
            Some([bag.columns, bag.rows][number % 2] as f64)
        })
    });
    for (number, bag) in model.bags.iter().enumerate() {
        let [columns, rows] =
            [0, 1].map(|side| CapacityDef::provided("room", (2 * number + side).to_string()));
        let mut layout = match bag.is_grid {
            true => LayoutDef::grid("Container.Bag", columns, rows),
            false => LayoutDef::new("Container.Bag", columns),
        };
        if let Some(max) = bag.limit {
            layout = layout.limit(TagQueryDef::new().any(["Limited"]), max);
        }
        builder.layout(&format!("bag{number}"), layout);
    }
    for (kind, item) in model.items.iter().enumerate() {
        let mut written = ItemDef::new().max_stack(item.max_stack);
        written = written.tags([if item.is_limited { "Limited" } else { "Free" }]);
        let draw =
            |row: &Vec<bool>| String::from_iter(row.iter().map(|&it| ['.', '#'][it as usize]));
        written = match item.rows.concat().contains(&false) {
            true => written.shape(item.rows.iter().map(draw)),
            false => written.size(item.rows[0].len() as u16, item.rows.len() as u16),
        };
        builder.item(&format!("it{kind}"), if item.rotates { written.rotates() } else { written });
    }
    builder.build().unwrap()
}

impl Game {
    fn new(seed: u8, round: u8) -> Self {
        let seed: [u8; 32] = std::array::from_fn(|at| if at % 2 == 0 { seed } else { round });
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
        let items = (0..KINDS).map(|_| random_item(&mut random)).collect();
        let bags = (0..BAGS).map(|number| random_bag(&mut random, number < 2)).collect();
        let model = Model { items, bags, piles: Vec::new() };
        let (mut inventory, room) = (Inventory::new(catalog(&model)), Room(model.bags.clone()));
        for name in (0..BAGS).map(|number| format!("bag{number}")) {
            inventory.add_container(HERO, &*name, &*name, Context::new(&[&room])).unwrap();
        }
        Self { random, model, inventory, reached: BTreeSet::new() }
    }

    fn bag(&self, number: usize) -> ContainerId {
        self.inventory.find_container(HERO, &*format!("bag{number}")).unwrap()
    }

    fn random_place(&mut self) -> To {
        let random = &mut self.random;
        let number = random.random_range(0..BAGS);
        let (bag, piles) = (self.model.bags[number], self.model.piles_in(number));
        let turn =
            if bag.is_grid && random.random_bool(0.4) { random.random_range(1..4) } else { 0 };
        let (column, row) = match random.random_range(0..5) {
            0 | 1 => return (number, None),
            2 if !piles.is_empty() => {
                let at = piles[random.random_range(0..piles.len())].at;
                (at.0, at.1)
            }
            _ => (random.random_range(0..=bag.columns), random.random_range(0..bag.rows.max(1))),
        };
        (number, Some((column, row, turn)))
    }

    fn random_call(&mut self) -> Call {
        let (to, random, piles) = (self.random_place(), &mut self.random, &self.model.piles);
        let (kind, units) = (random.random_range(0..KINDS), random.random_range(1..4));
        let (flag, verb) = (random.random_bool(0.4), random.random_range(0..18));
        if verb < 5 || piles.is_empty() {
            return Call::Give { kind, units: units * (1 + verb % 2), to, partial: flag };
        }
        let [pile, other] = [(); 2].map(|()| piles[random.random_range(0..piles.len())]);
        let twin = piles.iter().rev().find(|it| it.kind == pile.kind && it.id != pile.id);
        match verb {
            5 | 6 => Call::Move(pile.id, to),
            7 => Call::Transfer(pile.id, to),
            8 => Call::TransferUnits(pile.id, units, to),
            9 => Call::TransferPartial(pile.id, to),
            10 => Call::TransferAll { from: pile.bag, to: to.0, alike: flag },
            11 | 12 => Call::Equip { pile: pile.id, to, partial: flag },
            13 => Call::Swap(pile.id, other.id),
            14 => Call::Split(pile.id, units.min(2), to),
            15 => Call::Merge(pile.id, twin.filter(|_| !flag).unwrap_or(&other).id),
            16 => Call::Sort(to.0),
            _ => Call::Destroy(pile.id),
        }
    }

    fn transaction(&self, call: Call) -> Transaction {
        let id = ItemId::new;
        let place = |(number, at): To| match at {
            None => self.bag(number).into(),
            Some((slot, ..)) if !self.model.bags[number].is_grid => self.bag(number).slot(slot),
            Some((x, y, turn)) => {
                self.bag(number).slot(Cell::new(x as u16, y as u16).turned(Turn::ALL[turn]))
            }
        };
        match call {
            Call::Give { kind, units, to, partial } => {
                let item = NewItem::new(&*format!("it{kind}")).units(units.into());
                if partial {
                    tx().give_partial(place(to), item)
                } else {
                    tx().give(place(to), item)
                }
            }
            Call::Move(pile, to) => tx().move_to(id(pile), place(to)),
            Call::Transfer(pile, to) => tx().transfer(id(pile), place(to)),
            Call::TransferUnits(pile, n, to) => tx().transfer_units(id(pile), n.into(), place(to)),
            Call::TransferPartial(pile, to) => tx().transfer_partial(id(pile), place(to)),
            Call::TransferAll { from, to, alike: true } => {
                tx().transfer_alike(self.bag(from), self.bag(to))
            }
            Call::TransferAll { from, to, .. } => tx().transfer_all(self.bag(from), self.bag(to)),
            Call::Equip { pile, to, partial: true } => tx().equip_partial(id(pile), place(to)),
            Call::Equip { pile, to, .. } => tx().equip(id(pile), place(to)),
            Call::Swap(first, second) => tx().swap(id(first), id(second)),
            Call::Split(pile, units, to) => tx().split(id(pile), units.into(), place(to)),
            Call::Merge(from, into) => tx().merge(id(from), id(into)),
            Call::Sort(bag) => tx().sort(self.bag(bag)),
            Call::Destroy(pile) => tx().destroy(id(pile)),
        }
    }

    /// The inventory's piles, as the model has them.
    fn piles(&self) -> Vec<Pile> {
        let pile = |it: ItemView<'_>| {
            let cell = |it: Cell| -> At { (it.column.into(), it.row.into(), it.turn as usize) };
            Pile {
                id: it.id().get(),
                kind: it.definition().unwrap().name()[2..].parse().unwrap(),
                units: it.units(),
                bag: it.container().name().unwrap()[3..].parse().unwrap(),
                at: it.cell().map_or((it.slot(), 0, 0), cell),
            }
        };
        let mut piles = Vec::from_iter(self.inventory.items(HERO).map(pile));
        piles.sort_by_key(|it| it.id);
        piles
    }

    fn call(&mut self) {
        let (call, room) = (self.random_call(), Room(self.model.bags.clone()));
        let (transaction, before) = (self.transaction(call), describe(&self.inventory));
        let foreseen = self.inventory.can_commit(&transaction, Context::new(&[&room]));
        // A refusal at the end undoes whatever the call has done.
        let doomed = transaction.clone().destroy(ItemId::new(NEW));
        self.inventory.commit_with(&doomed, Context::new(&[&room])).unwrap_err();
        assert_eq!(describe(&self.inventory), before, "{call:?}");

        let done = self.inventory.commit_with(&transaction, Context::new(&[&room])).map(drop);
        assert_eq!(foreseen, done, "{call:?}");
        let done = done.map_err(|error| {
            let covering = error.in_the_way().iter().filter(|_| error.reason() == "slot_occupied");
            (error.reason(), Vec::from_iter(covering.map(|it| it.get())))
        });
        let expected = self.model.after(call);
        assert_eq!(done, expected.clone().map(drop), "{call:?} in {:?}", self.model);

        let (mut next, piles) = (expected.unwrap_or_else(|_| self.model.clone()), self.piles());
        for (new, real) in next.piles.iter_mut().zip(&piles).filter(|it| it.0.id >= NEW) {
            new.id = real.id;
        }
        assert_eq!(piles, next.piles, "{call:?} in {:?}", self.model);
        let verb = String::from_iter(format!("{call:?}").chars().take_while(|c| c.is_alphabetic()));
        self.reached.extend(match done {
            Err((_, piles)) if piles.len() > 1 => Some("several in the way".into()),
            Err((reason, _)) => Some(reason.into()),
            Ok(()) => (piles != self.model.piles).then_some(verb),
        });
        self.model = next;
    }

    fn resize(&mut self) {
        let bag = &mut self.model.bags[self.random.random_range(0..2)];
        *bag = Bag { limit: bag.limit, ..random_bag(&mut self.random, true) };
        self.inventory.refresh_capacities(HERO, Context::new(&[&Room(self.model.bags.clone())]));
    }

    fn reload(&mut self) {
        let (save, room) = (InventorySave::of(&self.inventory), Room(self.model.bags.clone()));
        let save: InventorySave =
            serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap();
        self.inventory = save.load(catalog(&self.model), Context::new(&[&room])).unwrap().0;
    }

    fn reshape_an_item(&mut self) {
        let kind = self.random.random_range(0..KINDS);
        self.model.items[kind].rows = random_item(&mut self.random).rows;
        self.reload();
    }

    /// Turns each grid into slots, and each list of slots into a grid.
    fn convert(&mut self) {
        for bag in &mut self.model.bags {
            *bag = random_bag(&mut self.random, !bag.is_grid);
        }
        self.reload();
        let unplaced =
            |piles: &[Pile]| Vec::from_iter(piles.iter().map(|it| Pile { at: (0, 0, 0), ..*it }));
        assert_eq!(unplaced(&self.piles()), unplaced(&self.model.piles));
        self.model.piles = self.piles();
        for number in 0..BAGS {
            for id in self.model.overflow(number) {
                let kind = self.model.piles.iter().find(|it| it.id == id).unwrap().kind;
                assert!(self.model.place(kind, (number, None)).is_err(), "{id}: {:?}", self.model);
                self.reached.insert("no place after an update".into());
            }
        }
    }

    fn check(&mut self) {
        assert_eq!(self.piles(), self.model.piles);
        for number in 0..BAGS {
            let bag = self.inventory.container(self.bag(number)).unwrap();
            let (overflow, Bag { columns, rows, .. }) =
                (self.model.overflow(number), self.model.bags[number]);
            assert_eq!(
                (bag.capacity(), bag.free(), bag.overflow()),
                (columns * rows, self.model.free(number), overflow.len()),
                "bag {number} of {:?}",
                self.model
            );
            let expected = self.model.piles_in(number).into_iter();
            assert_eq!(
                Vec::from_iter(bag.items().map(|it| (it.id().get(), it.is_overflow()))),
                Vec::from_iter(expected.map(|it| (it.id, overflow.contains(&it.id))))
            );
            self.reached.extend((!overflow.is_empty()).then(|| "overflow".into()));
        }
        let turned = self.model.piles.iter().map(|it| format!("turn {}", it.at.2));
        self.reached.extend(turned);
    }
}

#[test]
fn grids_do_what_a_naive_model_of_cells_does() {
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |it| it.parse().unwrap());
    let mut reached = BTreeSet::new();
    for [seed, round] in (0..cases).map(u16::to_le_bytes) {
        let mut game = Game::new(seed, round);
        for _ in 0..100 {
            match game.random.random_range(0..50) {
                0 => game.resize(),
                1 => game.reshape_an_item(),
                _ => game.call(),
            }
            game.check();
        }
        for _ in 0..2 {
            game.convert();
            game.check();
        }
        reached.append(&mut game.reached);
    }
    let wanted = "Give,Move,Transfer,TransferUnits,TransferPartial,TransferAll,Equip,Swap,Split,\
        Merge,Sort,bad_value,no_such_slot,slot_occupied,no_room,over_limit,not_alike,bad_amount,\
        several in the way,overflow,no place after an update,turn 1,turn 2,turn 3";
    assert_eq!(Vec::from_iter(wanted.split(',').filter(|&it| !reached.contains(it))), [""; 0]);
}
