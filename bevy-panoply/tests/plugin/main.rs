//! The plugin in headless apps, through the public API.

mod action;
mod actors;
mod combat;
mod commands;
mod economy;
mod events;
mod gear;
mod idle;
mod mirrors;
mod net;
mod packs;
mod reflection;
mod saves;
mod schedule;
mod support;
mod visuals;
