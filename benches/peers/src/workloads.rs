//! Who does what, and what Panoply aims at.

use crate::contenders::{alchemy, floor, game, game_stat, gauge, inv_sys, ours};
use crate::setting::{Contender, FIGHTERS};

pub type Entrant = (&'static str, fn() -> Box<dyn Contender>);

pub struct Workload {
    pub name: &'static str,
    /// How many operations one sample has.
    pub batch: u32,
    /// Panoply comes first.
    pub contenders: &'static [Entrant],
    /// A contender, and the most that Panoply's time should be as a multiple of its time.
    pub target: Option<(&'static str, f64)>,
}

const GAUGE: Entrant = ("bevy_gauge", || Box::new(gauge::Modifiers::new()));
const GAME_STAT: Entrant = ("game_stat", || Box::new(game_stat::Modifiers::new()));
const FLOOR: Entrant = ("floor", || Box::new(floor::Modifiers::new()));

pub const WORKLOADS: &[Workload] = &[
    Workload {
        name: "game_equip",
        batch: 2_000,
        contenders: &[
            ("panoply", || Box::new(game::Equip::new())),
            ("bevy_gauge", || Box::new(gauge::Derived::new())),
        ],
        target: Some(("bevy_gauge", 1.0 / 5.0)),
    },
    Workload {
        name: "game_damage",
        batch: FIGHTERS as u32,
        contenders: &[("panoply", || Box::new(game::Damage::new()))],
        target: None,
    },
    Workload {
        name: "game_strike",
        batch: FIGHTERS as u32,
        contenders: &[("panoply", || Box::new(game::Strike::new()))],
        target: None,
    },
    Workload {
        name: "game_frame",
        batch: 64,
        contenders: &[("panoply", || Box::new(game::Frame::with(20)))],
        target: None,
    },
    Workload {
        name: "game_rest",
        batch: 64,
        contenders: &[("panoply", || Box::new(game::Frame::with(0)))],
        target: None,
    },
    Workload {
        name: "equip",
        batch: 2_000,
        contenders: &[("panoply", || Box::new(ours::Equip::beside(0))), GAUGE, GAME_STAT, FLOOR],
        target: Some(("bevy_gauge", 1.0 / 4.0)),
    },
    Workload {
        name: "modifiers",
        batch: 2_000,
        contenders: &[("panoply", || Box::new(ours::Modifiers::new())), GAUGE, GAME_STAT, FLOOR],
        target: Some(("game_stat", 1.0)),
    },
    Workload {
        name: "read",
        batch: 200_000,
        contenders: &[
            ("panoply", || Box::new(ours::Read::new())),
            ("bevy_gauge", || Box::new(gauge::Read::new())),
            ("game_stat", || Box::new(game_stat::Read::new())),
            ("floor", || Box::new(floor::Read::new())),
        ],
        target: Some(("game_stat", 1.0 / 4.0)),
    },
    Workload {
        name: "tick",
        batch: 64,
        contenders: &[
            ("panoply", || Box::new(ours::Tick::new())),
            ("bevy_alchemy", || Box::new(alchemy::Tick::new())),
            ("floor", || Box::new(floor::Tick::new())),
        ],
        target: Some(("bevy_alchemy", 1.0 / 20.0)),
    },
    Workload {
        name: "inventory",
        batch: 5_000,
        contenders: &[
            ("panoply", || Box::new(ours::GiveAndTake::new())),
            ("inv-sys", || Box::new(inv_sys::GiveAndTake::new())),
            ("floor", || Box::new(floor::GiveAndTake::new())),
        ],
        target: Some(("inv-sys", 2.0)),
    },
    Workload {
        name: "equip_beside_10000",
        batch: 2_000,
        contenders: &[
            ("panoply", || Box::new(ours::Equip::beside(10_000))),
            ("beside_10", || Box::new(ours::Equip::beside(10))),
        ],
        target: Some(("beside_10", 1.5)),
    },
    Workload {
        name: "idle_tick_100000",
        batch: 100_000,
        contenders: &[
            ("panoply", || Box::new(ours::IdleTick::of(100_000))),
            ("actors_100", || Box::new(ours::IdleTick::of(100))),
        ],
        target: Some(("actors_100", 1.5)),
    },
];
