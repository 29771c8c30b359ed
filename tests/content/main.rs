//! Reading content packs.

mod any_bytes;
mod builder;
mod combat;
mod definition_tables;
mod folders;
mod in_rust;
mod limits;
mod mistakes;
mod refused_packs;
mod spreadsheets;
mod support;
mod tables;
mod templates;
mod unreal;
mod workbooks;
