//! Item sets, compiled.

use ability_system::{SourceKey, SourceObject};
use definition_kit::__private::Define;
use definition_kit::Checker;

use super::grant::{Filter, compile_gift};
use super::{Granted, Tables};
use crate::ItemSetDef;

#[derive(Debug)]
pub(crate) struct Bonus {
    pub(crate) pieces: u32,
    pub(crate) granted: Granted,
    pub(crate) level: f64,
}

#[derive(Debug)]
pub(crate) struct ItemSet {
    /// Its place among the sets as they were written, which is the order of reconciling.
    pub(crate) position: usize,
    pub(crate) source_object: SourceObject,
    pub(crate) filter: Filter,
    pub(crate) bonuses: Vec<Bonus>,
}

pub(super) fn compile(
    checker: &mut Checker,
    tables: &mut Tables,
    name: &str,
    position: usize,
    def: &ItemSetDef,
) {
    let Some(id) = tables.sets.declare(checker, name) else { return };
    let mut distinct = 0;
    for kind in
        checker.each("pieces", &def.pieces, |c, piece| tables.inventory.items().refer(c, piece))
    {
        let sets = &mut tables.items.slot(kind).get_or_insert_default().sets;
        if sets.last() != Some(&id) {
            sets.push(id);
            distinct += 1;
        }
    }
    let bonuses = checker.each("bonuses", &def.bonuses, |checker, bonus| {
        if bonus.pieces == 0 {
            checker.error_at("pieces", "a bonus needs at least 1 piece");
        } else if bonus.pieces > distinct {
            checker.warn(format!("this needs {} pieces, and the set has {distinct}", bonus.pieces));
        }
        let level = checker.finite("level", bonus.level.unwrap_or(1.0));
        let granted = compile_gift(checker, &tables.abilities, bonus.gift())?;
        Some(Bonus { pieces: bonus.pieces, granted, level })
    });
    let set = ItemSet {
        position,
        source_object: SourceObject::new(SourceKey::Name(name.into()), None),
        filter: Filter::compile(checker, &tables.abilities, def.place()),
        bonuses,
    };
    tables.sets.define(id, set);
}
