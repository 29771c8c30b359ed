//! What actors and items start with, compiled and tried out.

use std::any::Any;

use ability_system::__private::{Dependencies, list};
use definition_kit::__private::Advise;
use definition_kit::Checker;
use inventory_core::__private::{Follow, ProvidedCapacity};
use inventory_core::{Context, Dice, Inventory, ItemKind, LayoutId, OwnerId, Refusal};
use rustc_hash::FxHashMap;

use super::{GearCatalog, Given, LootId, Prize, Tables};
use crate::__private::StartingItems;

pub(super) fn compile(checker: &mut Checker, tables: &mut Tables) {
    let (archetypes, names) =
        (tables.abilities.clone(), tables.inventory.container_names().clone());
    for (id, archetype) in archetypes.archetypes().iter() {
        let Some(StartingItems(written)) = archetype.fragments().get() else { continue };
        let containers = tables.containers.get(id).map_or(&[][..], Vec::as_slice);
        let compile = |checker: &mut Checker, (name, entries): (&String, &Vec<_>)| {
            let given = Given::compile(checker, tables, name, entries);
            let found = containers.iter().find(|it| Some(it.0) == names.get(name));
            if found.is_none() {
                let known = containers.iter().map(|it| names.name(it.0));
                checker.at(&**name, |checker| checker.unknown("container", name, known));
            }
            found.map(|&(name, layout)| (name, layout, given))
        };
        let items = checker.within("actors", archetypes.archetypes().name(id), |checker| {
            checker.at("items", |checker| {
                written.iter().filter_map(|it| compile(checker, it)).collect()
            })
        });
        *tables.starting.slot(id) = Some(items);
    }
    check_loops(checker, tables);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Item(ItemKind),
    Table(LootId),
}

/// An item may not start with another of its kind in it, however that comes about.
fn check_loops(checker: &mut Checker, tables: &Tables) {
    let items = tables.inventory.items();
    let contents = |kind| tables.items.get(kind).map(|it| &it.contents).filter(|it| !it.is_empty());
    let filled = items.iter().filter(|it| contents(it.0).is_some()).map(|it| Source::Item(it.0));
    let sources = Vec::from_iter(filled.chain(tables.loot.iter().map(|it| Source::Table(it.0))));
    let nodes = FxHashMap::from_iter(sources.iter().copied().zip(0..));
    let mut graph = Dependencies::new(sources.len());
    for (node, &source) in sources.iter().enumerate() {
        let (fixed, table) = match source {
            Source::Item(kind) => {
                contents(kind).map_or((&[][..], None), |it| (&it.fixed, it.rolled.as_deref()))
            }
            Source::Table(id) => (&[][..], tables.loot.get(id)),
        };
        let prizes = fixed
            .iter()
            .map(|it| Prize::Item(it.0))
            .chain(table.into_iter().flat_map(|it| it.prizes()));
        let inner = prizes.filter_map(|prize| match prize {
            Prize::Item(kind) | Prize::Rolled(kind, _) => nodes.get(&Source::Item(kind)),
            Prize::Table(id) => nodes.get(&Source::Table(id)),
            Prize::Nothing => None,
        });
        inner.for_each(|&inner| graph.add(inner, node));
    }
    for nodes in graph.order().loops {
        // A loop of tables alone has been reported already.
        let Source::Item(first) = sources[nodes[0]] else { continue };
        let names = list(nodes.iter().map(|&node| match sources[node] {
            Source::Item(kind) => items.name(kind),
            Source::Table(id) => tables.loot.name(id),
        }));
        checker.within("items", items.name(first), |checker| {
            checker.error_at(
                "contents",
                format!("this item could start inside itself, through {names}"),
            );
        });
    }
}

/// Puts the fixed items of each list into an empty container, and blames those that do not fit.
pub(super) fn try_out(checker: &mut Checker, catalog: &GearCatalog) {
    let Tables { inventory, abilities, .. } = &*catalog.0;
    for (kind, item) in inventory.items().iter() {
        if let Some((layout, rules)) = item.holds().zip(catalog.rules(kind)) {
            checker.within("items", item.name(), |checker| {
                try_list(checker, catalog, "contents", layout, &rules.contents);
            });
        }
    }
    for (id, _) in abilities.archetypes().iter() {
        for (name, layout, given) in catalog.starting_items(id) {
            checker.within("actors", abilities.archetypes().name(id), |checker| {
                let name = inventory.container_names().name(*name);
                checker.at("items", |checker| try_list(checker, catalog, name, *layout, given));
            });
        }
    }
}

fn try_list(
    checker: &mut Checker,
    catalog: &GearCatalog,
    key: &str,
    layout: LayoutId,
    given: &Given,
) {
    if given.fixed.is_empty() {
        return;
    }
    let (mut inventory, dice) = (Inventory::new(catalog.inventory().clone()), Dice::new(0));
    let lent: [&dyn Any; 2] = [catalog, &dice];
    let Ok(container) = inventory.add_container(OwnerId::new(0), "", layout, Context::EMPTY) else {
        return;
    };
    let items = Vec::from_iter(given.fixed_items());
    let Err(error) = inventory.stock(container, &items, true, Context::new(&lent)) else { return };

    // An item in the list is blamed for its own contents, and a provider cannot be asked here.
    let layout = &catalog.inventory().layouts()[layout];
    let is_unknown = *error.refusal() == Refusal::TooHeavy && layout.has_provided_capacity();
    if error.container().is_none_or(|it| it == container) && !is_unknown
        || *error.refusal() == Refusal::TooDeep
    {
        let what = error
            .kind()
            .map_or("this".into(), |it| format!("`{}`", catalog.inventory().items().name(it)));
        let cause = match error.refusal() {
            Refusal::BadAmount => "that is more piles than the limit of 100000".into(),
            refusal => refusal.to_string(),
        };
        (checker.error_at(key, format!("{what} does not fit in `{}`: {cause}", layout.name())))
            .advise("change the list or the container; only rolled items may be left out");
    }
}
