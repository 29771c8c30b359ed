//! What all contenders are asked to do.

use std::time::Duration;

/// One way of doing a workload.
pub trait Contender {
    /// Makes ready for a batch, as by letting cooldowns pass. This is not timed.
    fn prepare(&mut self) {}

    /// Does the operation so many times. Only this is timed.
    fn run(&mut self, operations: u32);

    /// What all its operations so far have come to. Every contender must give the same.
    fn outcome(&mut self) -> Vec<f64>;

    /// The state halfway through one more operation, for a workload that leaves things as they
    /// were. This is asked last, and every contender must give the same.
    fn halfway(&mut self) -> Vec<f64> {
        Vec::new()
    }
}

/// The attributes, each with its base and with what an item or a buff adds to it.
pub const STATS: [(&str, f64, f64); 3] =
    [("Armor", 5.0, 10.0), ("Attack", 10.0, 2.0), ("Speed", 100.0, 25.0)];

/// The sums of the values that were read with the modifiers on, and with them off.
#[derive(Default)]
pub struct Readings {
    on: [f64; 3],
    off: [f64; 3],
}

impl Readings {
    #[inline]
    pub fn add(&mut self, on: [f64; 3], off: [f64; 3]) {
        for stat in 0..3 {
            self.on[stat] += on[stat];
            self.off[stat] += off[stat];
        }
    }

    pub fn outcome(&self) -> Vec<f64> {
        [self.on, self.off].concat()
    }
}

pub const SLOTS: usize = 40;
pub const FILLED: usize = 30;
pub const MAX_STACK: u32 = 20;
/// How many units are given and taken.
pub const UNITS: u32 = 5;

/// The kind and the units in each slot of a bag, as an outcome.
pub fn slot_by_slot(pile: impl Fn(usize) -> Option<(usize, u32)>) -> Vec<f64> {
    let piles = (0..SLOTS).map(|slot| pile(slot).unwrap_or_default());
    piles.flat_map(|(kind, units)| [kind as f64, units.into()]).collect()
}

pub const TICKS_A_SECOND: usize = 64;
pub const TICK: Duration = Duration::from_micros(1_000_000 / TICKS_A_SECOND as u64);
pub const ACTORS: usize = 10_000;
pub const LIFE: f64 = 1000.0;

/// The periodic effects, each with its period in ticks and what it adds to an actor's life.
pub const PERIODIC: [(&str, u32, f64); 2] = [("poison", 64, -3.0), ("mending", 32, 2.0)];

/// The actors that are spawned before a tick of the first second, which staggers their periods.
pub fn spawned_before(tick: usize) -> impl Iterator<Item = usize> {
    (tick..ACTORS).step_by(TICKS_A_SECOND)
}

/// How many ticks an actor's buff of one stat lasts: 2 to 8 s.
pub fn buff_ticks(actor: usize, stat: usize) -> u32 {
    (128 + (actor * 7 + stat * 131) % 385) as u32
}

pub const FIGHTERS: usize = 1_000;
/// How many items a fighter wears.
pub const WORN: usize = 12;

/// The stats that follow others: each gains another times a factor.
pub const DERIVED: [(&str, &str, f64); 6] = [
    ("Attack", "Strength", 2.0),
    ("Armor", "Agility", 0.5),
    ("MaxHealth", "Vitality", 10.0),
    ("HealthRegenRate", "Vitality", 1.5),
    ("MaxStamina", "Agility", 2.0),
    ("StaminaRegenRate", "Agility", 0.5),
];

/// What a worn item adds: to two of the three stats that others follow, and to armour.
pub fn bonuses(item: usize) -> [(&'static str, f64); 3] {
    let stat = |n: usize| ["Vitality", "Strength", "Agility"][n % 3];
    let size = (item % 4) as f64;
    [(stat(item), 2.0 + size), (stat(item + 1), 1.0 + size), ("Armor", 5.0 + item as f64)]
}

/// The stats that are read with the first item off, and with it on.
pub const SHOWN: [&str; 3] = ["Attack", "Armor", "MaxHealth"];
