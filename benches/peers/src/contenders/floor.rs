//! Plain arrays that do just what each workload asks: no rules, no events, no undoing, no saves.

use std::hint::black_box;

use crate::setting::*;

pub struct Modifiers {
    values: [f64; 3],
    bonuses: [f64; 3],
    readings: Readings,
}

impl Modifiers {
    pub fn new() -> Self {
        let (values, bonuses) = (STATS.map(|stat| stat.1), STATS.map(|stat| stat.2));
        Self { values, bonuses, readings: Readings::default() }
    }

    fn add(&mut self, sign: f64) -> [f64; 3] {
        self.values.iter_mut().zip(self.bonuses).for_each(|(value, bonus)| *value += sign * bonus);
        *black_box(&self.values)
    }
}

impl Contender for Modifiers {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            let (on, off) = (self.add(1.0), self.add(-1.0));
            self.readings.add(on, off);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.readings.outcome()
    }
}

pub struct Read {
    values: [f64; 3],
    last: f64,
}

impl Read {
    pub fn new() -> Self {
        Self { values: Modifiers::new().add(1.0), last: 0.0 }
    }
}

impl Contender for Read {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            self.last = black_box(black_box(&self.values)[0]);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        vec![self.last]
    }
}

#[derive(Clone, Copy)]
enum Timer {
    Period { actor: usize, ticks: u32, value: f64 },
    Expiry { actor: usize, ticks: u32, stat: usize },
}

/// A list of timers for each tick of the next 16 s.
pub struct Tick {
    now: usize,
    wheel: Vec<Vec<Timer>>,
    /// Each actor's stats, and then its life.
    actors: Vec<[f64; 4]>,
    expired: Vec<Timer>,
    reapplied: usize,
}

impl Tick {
    pub fn new() -> Self {
        let values = [STATS[0].1, STATS[1].1, STATS[2].1, LIFE];
        let mut new = Self {
            now: 0,
            wheel: vec![Vec::new(); 1024],
            actors: vec![values; ACTORS],
            expired: Vec::new(),
            reapplied: 0,
        };
        for tick in 0..TICKS_A_SECOND {
            for actor in spawned_before(tick) {
                for (stat, (.., bonus)) in STATS.iter().enumerate() {
                    new.actors[actor][stat] += bonus;
                    new.set(Timer::Expiry { actor, ticks: buff_ticks(actor, stat), stat });
                }
                for (_, ticks, value) in PERIODIC {
                    new.set(Timer::Period { actor, ticks, value });
                }
            }
            new.run(1);
        }
        new
    }

    fn tick(&mut self) {
        self.now += 1;
        while let Some(timer) = self.wheel[self.now % 1024].pop() {
            match timer {
                Timer::Period { actor, value, .. } => {
                    self.actors[actor][3] += value;
                    self.set(timer);
                }
                Timer::Expiry { actor, stat, .. } => {
                    self.actors[actor][stat] -= STATS[stat].2;
                    self.expired.push(timer);
                }
            }
        }
    }

    fn set(&mut self, timer: Timer) {
        let (Timer::Period { ticks, .. } | Timer::Expiry { ticks, .. }) = timer;
        self.wheel[(self.now + ticks as usize) % 1024].push(timer);
    }
}

impl Contender for Tick {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            self.tick();
            while let Some(buff @ Timer::Expiry { actor, stat, .. }) = self.expired.pop() {
                self.actors[actor][stat] += STATS[stat].2;
                self.set(buff);
                self.reapplied += 1;
            }
        }
    }

    fn halfway(&mut self) -> Vec<f64> {
        self.tick();
        self.outcome()
    }

    fn outcome(&mut self) -> Vec<f64> {
        let totals = (0..4).map(|value| self.actors.iter().map(|actor| actor[value]).sum());
        totals.chain([self.reapplied as f64]).collect()
    }
}

/// Each slot's kind and units.
pub struct GiveAndTake([Option<(usize, u32)>; SLOTS]);

impl GiveAndTake {
    pub fn new() -> Self {
        Self(std::array::from_fn(|slot| (slot < FILLED).then_some((slot, UNITS))))
    }

    #[inline]
    fn give(&mut self, kind: usize) {
        let slot = self.find(Some(kind)).or_else(|| self.find(None)).unwrap();
        self.0[slot].get_or_insert((kind, 0)).1 += UNITS;
    }

    fn find(&self, kind: Option<usize>) -> Option<usize> {
        self.0.iter().position(|slot| slot.map(|pile| pile.0) == kind)
    }
}

impl Contender for GiveAndTake {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            let kind = black_box(FILLED);
            self.give(kind);

            let slot = black_box(&self).find(Some(kind)).unwrap();
            self.0[slot] = self.0[slot].map(|pile| (kind, pile.1 - UNITS)).filter(|it| it.1 > 0);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        slot_by_slot(|slot| self.0[slot])
    }

    fn halfway(&mut self) -> Vec<f64> {
        self.give(FILLED);
        self.outcome()
    }
}
