//! An item's stats and their modifiers, compiled.

use ability_system::__private::{Dependencies, Formula, Operand, check_channel, list};
use ability_system::{AbilityCatalog, Op};
use definition_kit::__private::Advise;
use definition_kit::{Checker, ValueName};
use inventory_core::ItemDefinition;
use rustc_hash::FxHashMap;

use super::formula::STAT;
use crate::__private::Stats;
use crate::StatModifierDef;

#[derive(Debug)]
pub(crate) struct Stat {
    pub(crate) name: ValueName,
    pub(crate) base: Formula,
    /// Its place among the stats as they are written.
    pub(crate) position: usize,
}

#[derive(Debug)]
pub(crate) struct StatModifier {
    pub(crate) stat: ValueName,
    pub(crate) op: Op,
    pub(crate) channel: u8,
    pub(crate) priority: i32,
    pub(crate) value: Formula,
}

/// The stats of an item, each after those that it reads.
pub(super) fn compile(
    checker: &mut Checker,
    abilities: &AbilityCatalog,
    item: &ItemDefinition,
) -> Vec<Stat> {
    let Some(Stats(written)) = item.fragments().get() else { return Vec::new() };
    let (mut stats, mut positions) = (Vec::new(), FxHashMap::default());
    for (position, (key, base)) in written.iter().enumerate() {
        let name = checker.vocabulary().values().intern(key);
        if key.trim().is_empty() {
            checker.error_at(key, "this stat has no name");
        } else if positions.insert(name, position).is_some() {
            (checker.error_at(key, format!("the stat `{key}` is defined twice")))
                .advise("names ignore letter case");
        } else if item.counters().iter().any(|counter| counter.0 == name) {
            let message = format!("`{key}` is both a stat and a counter of `{}`", item.name());
            checker
                .error_at(key, message)
                .advise(format!("`item.{key}` could mean either, so rename one"));
        }
        stats.push(Stat { name, base: base.compile(checker, key, abilities, &STAT), position });
    }

    let mut graph = Dependencies::new(stats.len());
    for stat in &stats {
        for operand in stat.base.operands() {
            if let Operand::Item(read) = operand
                && let Some(&read) = positions.get(&read)
            {
                graph.add(read, stat.position);
            }
        }
    }
    let order = graph.order();
    for nodes in &order.loops {
        let keys = || nodes.iter().filter_map(|&node| Some(written.get_index(node)?.0.as_str()));
        let message = match nodes.len() {
            1 => format!("the stat {} reads itself", list(keys())),
            _ => format!("the stats {} form a loop", list(keys())),
        };
        (checker.error_at(keys().next().unwrap_or_default(), message))
            .advise("start from a number or a counter");
    }
    let ranks = FxHashMap::from_iter(order.nodes.into_iter().zip(0..));
    stats.sort_by_key(|stat| ranks.get(&stat.position).copied().unwrap_or(0_usize));
    stats
}

pub(super) fn compile_modifiers(
    checker: &mut Checker,
    key: &str,
    abilities: &AbilityCatalog,
    written: &[StatModifierDef],
) -> Vec<StatModifier> {
    checker.each(key, written, |checker, def| {
        let value = def.value.compile(checker, "value", abilities, &STAT);
        Some(StatModifier {
            stat: checker.vocabulary().values().intern(&def.stat),
            op: def.op,
            channel: check_channel(checker, "channel", def.channel)?,
            priority: def.priority,
            value,
        })
    })
}
