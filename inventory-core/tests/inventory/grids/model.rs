//! The rules of grids, on a plain list of piles. Every question looks at every cell.

use std::cmp::Reverse;

/// A column, a row, and quarter turns. A list of slots is one row of cells.
pub(super) type At = (usize, usize, usize);
/// A container's number, and perhaps a cell.
pub(super) type To = (usize, Option<At>);
/// The reason, and for `slot_occupied` the piles that are in the way.
pub(super) type Refused = (&'static str, Vec<u64>);
type Checked<T = ()> = Result<T, Refused>;

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) rows: Vec<Vec<bool>>,
    pub(super) rotates: bool,
    pub(super) max_stack: u32,
    pub(super) is_limited: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bag {
    pub(super) is_grid: bool,
    pub(super) columns: usize,
    pub(super) rows: usize,
    pub(super) limit: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pile {
    pub(super) id: u64,
    pub(super) kind: usize,
    pub(super) units: u32,
    pub(super) bag: usize,
    pub(super) at: At,
}

/// The bag of a pile that is lifted.
const HAND: usize = usize::MAX;
/// The ids from here on stand for those that the inventory will choose.
pub(super) const NEW: u64 = 1 << 40;

#[derive(Clone, Copy, Debug)]
pub(super) enum Call {
    Give { kind: usize, units: u32, to: To, partial: bool },
    Move(u64, To),
    Transfer(u64, To),
    TransferUnits(u64, u32, To),
    TransferPartial(u64, To),
    TransferAll { from: usize, to: usize, alike: bool },
    Equip { pile: u64, to: To, partial: bool },
    Swap(u64, u64),
    Split(u64, u32, To),
    Merge(u64, u64),
    Sort(usize),
    Destroy(u64),
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub(super) items: Vec<Item>,
    pub(super) bags: Vec<Bag>,
    /// Oldest first.
    pub(super) piles: Vec<Pile>,
}

fn refuse<T>(reason: &'static str) -> Checked<T> {
    Err((reason, Vec::new()))
}

impl Model {
    /// An item's box as it lies in a bag.
    fn drawing(&self, kind: usize, bag: usize, turns: usize) -> Vec<Vec<bool>> {
        let rows = if self.bags[bag].is_grid { &self.items[kind].rows[..] } else { &[vec![true]] };
        (0..turns).fold(rows.to_vec(), |rows, _| {
            (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| row[x]).collect()).collect()
        })
    }

    fn cells(&self, kind: usize, bag: usize, (x, y, turns): At) -> Vec<(usize, usize)> {
        let mut cells = Vec::new();
        for (row, y) in self.drawing(kind, bag, turns).into_iter().zip(y..) {
            cells.extend(row.into_iter().zip(x..).filter(|it| it.0).map(|it| (it.1, y)));
        }
        cells
    }

    fn sticks_out(&self, kind: usize, bag: usize, (x, y, turns): At) -> bool {
        let drawing = self.drawing(kind, bag, turns);
        x + drawing[0].len() > self.bags[bag].columns || y + drawing.len() > self.bags[bag].rows
    }

    /// In slot order.
    pub(super) fn piles_in(&self, bag: usize) -> Vec<Pile> {
        let mut piles = Vec::from_iter(self.piles.iter().copied().filter(|it| it.bag == bag));
        piles.sort_by_key(|it| (it.at.1, it.at.0));
        piles
    }

    fn covering(&self, bag: usize, cells: &[(usize, usize)]) -> Vec<u64> {
        let covers = |it: &Pile| self.cells(it.kind, bag, it.at).iter().any(|c| cells.contains(c));
        self.piles_in(bag).into_iter().filter(covers).map(|it| it.id).collect()
    }

    pub(super) fn free(&self, bag: usize) -> usize {
        let Bag { columns, rows, .. } = self.bags[bag];
        let covered = self.piles_in(bag).into_iter().flat_map(|it| self.cells(it.kind, bag, it.at));
        let covered = Vec::from_iter(covered);
        (0..columns * rows).filter(|it| !covered.contains(&(it % columns, it / columns))).count()
    }

    pub(super) fn overflow(&self, bag: usize) -> Vec<u64> {
        let (mut taken, mut overflow) = (Vec::new(), Vec::new());
        for pile in self.piles.iter().filter(|it| it.bag == bag) {
            let cells = self.cells(pile.kind, bag, pile.at);
            if self.sticks_out(pile.kind, bag, pile.at) || cells.iter().any(|it| taken.contains(it))
            {
                overflow.push(pile.id);
            } else {
                taken.extend(cells);
            }
        }
        overflow
    }

    fn check_turn(&self, kind: usize, at: At) -> Checked {
        if at.2 == 0 || self.items[kind].rotates { Ok(()) } else { refuse("bad_value") }
    }

    fn check_bounds(&self, kind: usize, bag: usize, at: At) -> Checked {
        self.check_turn(kind, at)?;
        if self.sticks_out(kind, bag, at) { refuse("no_such_slot") } else { Ok(()) }
    }

    pub(super) fn place(&self, kind: usize, (bag, at): To) -> Checked<At> {
        let Some(at) = at else {
            let Bag { columns, rows, is_grid, .. } = self.bags[bag];
            let turns = 0..if is_grid { 4 } else { 1 };
            let mut all = turns.flat_map(|turn| {
                (0..columns * rows).map(move |it| (it % columns, it / columns, turn))
            });
            let found = all.find(|&at| self.place(kind, (bag, Some(at))).is_ok());
            return found.map_or(refuse("no_room"), Ok);
        };
        self.check_bounds(kind, bag, at)?;
        let covering = self.covering(bag, &self.cells(kind, bag, at));
        if covering.is_empty() { Ok(at) } else { Err(("slot_occupied", covering)) }
    }

    fn pile(&mut self, id: u64) -> &mut Pile {
        self.piles.iter_mut().find(|it| it.id == id).unwrap()
    }

    fn lift(&mut self, id: u64) -> Pile {
        let pile = *self.pile(id);
        self.pile(id).bag = HAND;
        pile
    }

    fn lay(&mut self, id: u64, to: To) -> Checked {
        let kind = self.lift(id).kind;
        (self.pile(id).at, self.pile(id).bag) = (self.place(kind, to)?, to.0);
        Ok(())
    }

    fn make(&mut self, kind: usize, units: u32, to: To) -> Checked {
        let (at, id) = (self.place(kind, to)?, NEW + self.piles.len() as u64);
        self.piles.push(Pile { id, kind, units, bag: to.0, at });
        Ok(())
    }

    fn is_there(&mut self, id: u64, (bag, at): To) -> bool {
        let pile = self.pile(id);
        pile.bag == bag && at.is_none_or(|at| at == pile.at)
    }

    /// The piles of a kind that units would join, apart from the one that they come from.
    fn alike(&self, kind: usize, (bag, at): To, giver: Option<u64>) -> Vec<Pile> {
        let mut piles = self.piles_in(bag);
        piles.retain(|it| it.kind == kind && Some(it.id) != giver);
        if let Some(at) = at {
            piles.retain(|it| (it.at.0, it.at.1) == (at.0, at.1));
            piles.truncate(1);
        }
        piles
    }

    fn room(&self, pile: Pile) -> u32 {
        let is_overflow = self.overflow(pile.bag).contains(&pile.id);
        if is_overflow { 0 } else { self.items[pile.kind].max_stack - pile.units }
    }

    fn top_up(&mut self, kind: usize, left: &mut u32, to: To, giver: Option<u64>) -> Checked {
        to.1.map_or(Ok(()), |at| self.check_turn(kind, at))?;
        let alike = self.alike(kind, to, giver);
        for &pile in &alike {
            let units = self.room(pile).min(*left);
            self.pile(pile.id).units += units;
            *left -= units;
        }
        if *left > 0 && to.1.is_some() && !alike.is_empty() { refuse("no_room") } else { Ok(()) }
    }

    fn fill(&mut self, kind: usize, left: &mut u32, to: To, giver: Option<u64>) -> Checked {
        self.top_up(kind, left, to, giver)?;
        while *left > 0 {
            let units = self.items[kind].max_stack.min(*left);
            self.make(kind, units, to)?;
            *left -= units;
            if to.1.is_some() && *left > 0 {
                return refuse("no_room");
            }
        }
        Ok(())
    }

    fn tally(&self, bag: usize) -> u32 {
        let piles = self.piles_in(bag).into_iter();
        piles.filter(|it| self.items[it.kind].is_limited).map(|it| it.units).sum()
    }

    fn allowed(&self, kind: usize, bag: usize) -> u32 {
        let limit = self.bags[bag].limit.filter(|_| self.items[kind].is_limited);
        limit.map_or(u32::MAX, |limit| limit.saturating_sub(self.tally(bag)))
    }

    /// What has moved before a refusal stays moved.
    fn transfer(&mut self, id: u64, left: &mut u32, to: To) -> Checked {
        let (pile, wanted) = (*self.pile(id), *left);
        let mut placed = Ok(());
        if wanted < pile.units {
            placed = self.fill(pile.kind, left, to, Some(id));
        } else if let Err(full) = self.top_up(pile.kind, left, to, Some(id)) {
            placed = Err(full);
        } else if *left > 0 {
            placed = self.lay(id, to);
            if placed.is_ok() {
                self.pile(id).units = std::mem::take(left);
                return Ok(());
            }
        }
        *self.pile(id) = Pile { units: pile.units - (wanted - *left), ..pile };
        placed
    }

    fn transfer_partial(&mut self, id: u64, to: To) -> Checked {
        let pile = *self.pile(id);
        let allowed = if pile.bag == to.0 { u32::MAX } else { self.allowed(pile.kind, to.0) };
        let wanted = pile.units.min(allowed);
        let mut left = wanted;
        match (wanted > 0).then(|| self.transfer(id, &mut left, to)) {
            _ if left < wanted => Ok(()),
            Some(Err((reason, _))) if reason != "slot_occupied" => refuse(reason),
            _ => refuse("no_room"),
        }
    }

    fn equip(&mut self, id: u64, (bag, at): To, partial: bool) -> Checked {
        let pile = self.lift(id);
        let at = match (at, self.place(pile.kind, (bag, None))) {
            (Some(at), _) | (_, Ok(at)) => at,
            (_, Err(full)) if self.bags[bag].is_grid => return Err(full),
            _ => (0, 0, 0),
        };
        self.check_bounds(pile.kind, bag, at)?;
        if let Some(alike) = self.alike(pile.kind, (bag, Some(at)), None).pop().filter(|_| partial)
        {
            *self.pile(id) = pile;
            return self.merge(id, alike.id);
        }
        let displaced = self.covering(bag, &self.cells(pile.kind, bag, at));
        displaced.iter().for_each(|&other| _ = self.lift(other));
        self.lay(id, (bag, Some(at)))?;
        displaced.into_iter().try_for_each(|other| {
            let old = Some((pile.at.0, pile.at.1, 0));
            self.lay(other, (pile.bag, old)).or_else(|_| self.lay(other, (pile.bag, None)))
        })
    }

    fn merge(&mut self, from: u64, into: u64) -> Checked {
        let (giver, taker) = (*self.pile(from), *self.pile(into));
        let units = self.room(taker).min(giver.units);
        if giver.kind != taker.kind {
            return refuse("not_alike");
        } else if units == 0 || from == into {
            return refuse("no_room");
        }
        self.pile(from).units -= units;
        self.pile(into).units += units;
        Ok(())
    }

    fn sort(&mut self, bag: usize) {
        for (kind, item) in self.items.iter().enumerate() {
            let is_alike = |it: &&mut Pile| it.bag == bag && it.kind == kind;
            let piles = Vec::from_iter(self.piles.iter_mut().filter(is_alike));
            let mut left: u32 = piles.iter().map(|it| it.units).sum();
            for pile in piles {
                pile.units = left.min(item.max_stack);
                left -= pile.units;
            }
        }
        self.piles.retain(|it| it.units > 0);
        let (mut sorted, mut piles) = (self.clone(), self.piles_in(bag));
        let area = |it: &Pile| self.cells(it.kind, bag, it.at).len();
        piles.sort_by_key(|it| (Reverse(area(it)), it.kind, Reverse(it.units), it.id));
        piles.iter().for_each(|it| _ = sorted.lift(it.id));
        if piles.iter().all(|it| sorted.lay(it.id, (bag, None)).is_ok()) {
            *self = sorted;
        }
    }

    fn carry_out(&mut self, call: Call) -> Checked {
        use Call::*;
        match call {
            Give { kind, mut units, to, partial: false } => self.fill(kind, &mut units, to, None),
            Give { kind, units, to, .. } => {
                let mut left = units.min(self.allowed(kind, to.0));
                let filled = if left > 0 { self.fill(kind, &mut left, to, None) } else { Ok(()) };
                let lacks_room = |reason| ["no_room", "slot_occupied"].contains(&reason);
                filled.or_else(|error| if lacks_room(error.0) { Ok(()) } else { Err(error) })
            }
            TransferUnits(id, units, _) if units > self.pile(id).units => refuse("bad_amount"),
            Move(pile, to)
            | Transfer(pile, to)
            | TransferUnits(pile, _, to)
            | TransferPartial(pile, to)
            | Equip { pile, to, .. }
                if self.is_there(pile, to) =>
            {
                Ok(())
            }
            Move(id, to) => self.lay(id, to),
            Transfer(id, to) => {
                let mut units = self.pile(id).units;
                self.transfer(id, &mut units, to)
            }
            TransferUnits(id, mut units, to) => self.transfer(id, &mut units, to),
            TransferPartial(id, to) => self.transfer_partial(id, to),
            TransferAll { from, to, alike } => {
                let kinds = Vec::from_iter(self.piles_in(to).iter().map(|it| it.kind));
                let mut piles = self.piles_in(from);
                piles.retain(|it| from != to && (!alike || kinds.contains(&it.kind)));
                piles.iter().for_each(|it| _ = self.transfer_partial(it.id, (to, None)));
                Ok(())
            }
            Equip { pile, to, partial } => self.equip(pile, to, partial),
            Swap(first, second) if first == second => Ok(()),
            Swap(first, second) => {
                let [first, second] = [first, second].map(|id| self.lift(id));
                [(first, second), (second, first)].into_iter().try_for_each(|(pile, other)| {
                    let turn = if self.bags[other.bag].is_grid { pile.at.2 } else { 0 };
                    self.lay(pile.id, (other.bag, Some((other.at.0, other.at.1, turn))))
                })
            }
            Split(id, units, _) if units >= self.pile(id).units => refuse("bad_amount"),
            Split(id, units, to) => {
                self.pile(id).units -= units;
                let kind = self.pile(id).kind;
                self.make(kind, units, to)
            }
            Merge(from, into) => self.merge(from, into),
            Sort(bag) => {
                self.sort(bag);
                Ok(())
            }
            Destroy(id) => {
                self.pile(id).units = 0;
                Ok(())
            }
        }
    }

    /// The state after a call.
    pub(super) fn after(&self, call: Call) -> Checked<Self> {
        let mut next = self.clone();
        next.carry_out(call)?;
        next.piles.retain(|it| it.units > 0);
        let is_over = |bag: usize| {
            self.bags[bag].limit.is_some_and(|it| next.tally(bag) > it.max(self.tally(bag)))
        };
        if (0..self.bags.len()).any(is_over) { refuse("over_limit") } else { Ok(next) }
    }
}
