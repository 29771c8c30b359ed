//! What a granted ability uses up, compiled.

use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, ValueName};
use gameplay_tags::Tag;
use inventory_core::__private::CompileFilter;
use inventory_core::{ItemDefinition, ItemKind, PlacementFilter};

use super::Tables;
use crate::ConsumeDef;
use crate::definition::PaidFrom;

/// The items that will do for an ingredient or a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Piles {
    /// Those of one definition.
    Of(ItemKind),
    /// Those whose definition has a tag.
    Tagged(Tag),
}

/// Which other piles an ability draws on, and where they must be.
#[derive(Debug)]
pub(crate) struct Supply {
    pub(crate) piles: Piles,
    pub(crate) from: Option<PaidFrom>,
    pub(crate) place: PlacementFilter,
}

#[derive(Debug)]
pub(crate) enum Consume {
    Counter(ValueName, u32),
    OwnUnits(u32),
    OtherUnits(Supply, u32),
}

pub(super) fn compile(
    checker: &mut Checker,
    tables: &Tables,
    item: Option<&ItemDefinition>,
    def: &ConsumeDef,
) -> Option<Consume> {
    let amount = def.amount.or(def.units).unwrap_or(1);
    if amount == 0 {
        checker.error("this consumes nothing: the least is 1");
    }
    for (key, is_given) in
        [("from", def.from.is_some()), ("containers", !def.containers.is_empty())]
    {
        if is_given && def.item.is_none() && def.tag.is_none() {
            checker
                .error_at(key, format!("`{key}` says where other piles are, and this names none"))
                .advise("add an `item` or a `tag`");
        }
    }
    if let Some(item) =
        item.filter(|it| def.from == Some(PaidFrom::Contents) && it.holds().is_none())
    {
        let message = format!("`{}` holds no container, so this can never be paid", item.name());
        checker.at("from", |checker| checker.warn(message).advise("give the item a `holds`"));
    }
    let place = PlacementFilter::compile(checker, &def.containers, &[], &[]);
    let others = |piles| Consume::OtherUnits(Supply { piles, from: def.from, place }, amount);
    match (&def.counter, &def.item, &def.tag, def.amount, def.units) {
        (Some(counter), None, None, _, None) => {
            if let Some(item) = item.filter(|item| item.max_stack() > 1) {
                let message =
                    format!("`{}` stacks, so it cannot consume its `{counter}`", item.name());
                checker.error(message).advise(
                    "a pile has one set of counters; set max_stack = 1, or consume { units = 1 }",
                );
            }
            Some(Consume::Counter(checker.vocabulary().values().intern(counter), amount))
        }
        (None, None, None, None, Some(_)) => Some(Consume::OwnUnits(amount)),
        (None, Some(name), None, None, _) => {
            let kind =
                checker.at("item", |checker| tables.inventory.items().refer(checker, name))?;
            Some(others(Piles::Of(kind)))
        }
        (None, None, Some(tag), None, _) => {
            Some(others(Piles::Tagged(checker.at("tag", |c| c.tag(tag))?)))
        }
        _ => {
            checker
                .error("these keys do not go together")
                .advise("write { counter, amount }, { units }, { item, units } or { tag, units }");
            None
        }
    }
}
