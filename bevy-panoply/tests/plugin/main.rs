//! The plugin in headless apps, through the public API.

mod actors;
mod commands;
mod events;
mod mirrors;
mod net;
mod packs;
mod saves;
mod schedule;
mod support;
mod visuals;
