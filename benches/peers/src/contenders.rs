//! Each crate's way of doing the workloads, as its own documentation advises.

pub mod alchemy;
pub mod floor;
pub mod game;
pub mod game_stat;
pub mod gauge;
pub mod inv_sys;
pub mod ours;
