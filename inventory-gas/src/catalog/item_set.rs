//! Item sets, compiled.

use ability_system::__private::LintEffect;
use ability_system::{SourceKey, SourceObject};
use definition_kit::__private::Define;
use definition_kit::Checker;

use super::Tables;
use super::gift::{self, Granted};
use super::grant::Filter;
use super::unnamed::Place;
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
    /// How many distinct pieces it has.
    pub(crate) size: usize,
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
    let mut positions = 0..;
    let bonuses = checker.each("bonuses", &def.bonuses, |checker, bonus| {
        let place = Place::of_set(name, positions.next()?);
        if bonus.pieces == 0 {
            checker.error_at("pieces", "a bonus needs at least 1 piece");
        } else if bonus.pieces > distinct {
            checker.warn(format!("this needs {} pieces, and the set has {distinct}", bonus.pieces));
        }
        let level = checker.finite("level", bonus.level.unwrap_or(1.0));
        let granted = gift::compile(checker, &tables.abilities, place, bonus.gift())?;
        if let (Granted::Effect(id), Some(_)) = (granted, bonus.gift().modifiers)
            && let Some(&value) = tables.abilities.effects()[id].caller_values().first()
        {
            let name = tables.inventory.value_names().name(value);
            checker.warn(format!("a set has no counters or stats, so `{name}` reads 0"));
        }
        Some(Bonus { pieces: bonus.pieces, granted, level })
    });
    let set = ItemSet {
        position,
        size: distinct as usize,
        source_object: SourceObject::new(SourceKey::Name(name.into()), None),
        filter: Filter::compile(checker, &tables.abilities, def.place()),
        bonuses,
    };
    tables.sets.define(id, set);
}
