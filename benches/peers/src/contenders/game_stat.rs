//! `game_stat`: a modifier lasts for as long as its handle is held.

use std::hint::black_box;

use game_stat::prelude::*;

use crate::setting::*;

type Stats = [Stat<2>; 3];

fn bases() -> Stats {
    STATS.map(|(_, base, _)| Stat::new(base as f32))
}

fn put_on(stats: &mut Stats) -> [StatModifierHandle; 3] {
    std::array::from_fn(|stat| stats[stat].add_modifier(StatModifier::Flat(STATS[stat].2 as f32)))
}

pub struct Modifiers {
    stats: Stats,
    readings: Readings,
}

impl Modifiers {
    pub fn new() -> Self {
        Self { stats: bases(), readings: Readings::default() }
    }
}

impl Contender for Modifiers {
    fn run(&mut self, operations: u32) {
        let read = |stats: &Stats| stats.each_ref().map(|stat| stat.value().into());
        for _ in 0..operations {
            let handles = put_on(&mut self.stats);
            let on = read(&self.stats);
            drop(handles);
            self.readings.add(on, read(&self.stats));
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.readings.outcome()
    }
}

pub struct Read {
    stats: Stats,
    _handles: [StatModifierHandle; 3],
    last: f64,
}

impl Read {
    pub fn new() -> Self {
        let mut stats = bases();
        Self { _handles: put_on(&mut stats), stats, last: 0.0 }
    }
}

impl Contender for Read {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            self.last = black_box(black_box(&self.stats)[0].value().into());
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        vec![self.last]
    }
}
