//! Replication, through the public API.

#[path = "../common/mod.rs"]
mod common;
mod fingerprint;
mod lossy;
mod prediction;
mod requests;
mod sessions;
mod sight;
mod table;
mod udp;
mod visibility;
