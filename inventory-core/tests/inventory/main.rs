//! The inventory, through its public API.

mod capacity;
mod changes;
mod definitions;
mod extraction;
mod grids;
mod observers;
mod operations;
mod queries;
mod random_play;
mod rules;
mod world;
