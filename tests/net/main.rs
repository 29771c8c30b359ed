//! Replication, through the public API.

mod action;
mod budget;
#[path = "../../benches/support/busy.rs"]
mod busy;
#[path = "../common/mod.rs"]
mod common;
mod cooldowns;
mod events;
mod fingerprint;
mod latency;
mod lossy;
mod market;
mod prediction;
mod requests;
mod sessions;
mod sight;
#[path = "../../benches/support/mod.rs"]
mod support;
mod table;
mod udp;
mod visibility;
mod wire;
