//! Random content and random play, for property tests.
//!
//! [`packs`] gives content, [`start`] a realm with geared actors in it, [`steps`] a list of calls,
//! and [`play`] makes one. Every pack uses the same names and a step chooses from what the realm
//! has, so any step can be played in any realm, and a failing list shrinks to the steps that
//! matter.

// Each test binary that includes this module uses a part of it.
#![allow(dead_code, unused_imports)]

mod abilities;
mod affixes;
mod clocks;
mod code;
mod command;
mod conditions;
mod deal;
mod depth;
mod describe;
mod dice;
mod economy;
mod effects;
mod gear;
mod loot;
mod modifiers;
mod pack;
mod staples;
mod step;
mod transaction;

use proptest::test_runner::{Config, RngSeed};

pub(crate) use abilities::TIE;
pub(crate) use affixes::{LEVELS, RARITIES};
pub(crate) use command::command;
pub(crate) use deal::deal;
pub(crate) use depth::STATS;
pub(crate) use describe::{TAGGED_READS, events, rolled, state};
pub(crate) use dice::Dice;
pub(crate) use pack::{Pack, calm_packs, demanding_packs, packs, thrifty_packs};
pub(crate) use staples::{BOND, VIGIL};
pub(crate) use step::{
    Outcome, Step, UNNAMED, Verb, actors, piles, play, populate, start, steps, steps_of,
};
pub(crate) use transaction::transaction;

/// The same `cases` on every run, or as many as `PROPTEST_CASES` says.
pub(crate) fn config(cases: u32) -> Config {
    let asked = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok());
    Config {
        cases: asked.unwrap_or(cases),
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 200,
        ..Config::default()
    }
}
