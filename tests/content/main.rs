//! Reading content packs.

mod refused_packs;
