//! Reading content packs.

mod any_bytes;
mod builder;
mod folders;
mod in_rust;
mod limits;
mod mistakes;
mod refused_packs;
mod support;
mod unreal;
