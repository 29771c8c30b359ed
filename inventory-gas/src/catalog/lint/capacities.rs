//! Warnings about capacities that read an attribute.

use ability_system::__private::LintArchetype;
use definition_kit::__private::Advise;
use definition_kit::Checker;
use inventory_core::__private::{CompileItems, ProviderArguments};
use inventory_core::InventoryCatalogBuilder;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::{Granted, Tables};

/// Warns of each container whose capacity reads an attribute that its archetype cannot have.
pub(in crate::catalog) fn lint(
    checker: &mut Checker,
    tables: &Tables,
    written: &InventoryCatalogBuilder,
) {
    let (catalog, inventory) = (&tables.abilities, &tables.inventory);
    let layouts: FxHashMap<_, _> = (written.layouts())
        .filter_map(|(name, layout)| Some((inventory.layouts().id(name)?, layout)))
        .collect();
    let rules = inventory.items().iter().filter_map(|(kind, _)| tables.items.get(kind));
    let of_affixes = tables.affixes.0.iter().flatten().flat_map(|rules| &rules.grants);
    let of_items = rules.flat_map(|rules| &rules.grants).chain(of_affixes).map(|it| it.granted);
    let of_sets = tables.sets.iter().flat_map(|(_, set)| &set.bonuses).map(|bonus| bonus.granted);
    let granted_sets: FxHashSet<_> = (of_items.chain(of_sets))
        .filter_map(|it| if let Granted::AttributeSet(set) = it { Some(set) } else { None })
        .collect();
    let archetypes = catalog.archetypes();
    let sets_of_anyone: FxHashSet<_> =
        archetypes.iter().filter_map(|(_, archetype)| archetype.innate_sets()).flatten().collect();

    for (id, archetype) in archetypes.iter() {
        let can_have = |set| match archetype.innate_sets() {
            _ if granted_sets.contains(&set) => true,
            Some(sets) => sets.contains(&set),
            // It reads the attributes of whichever actor it is linked to.
            None => sets_of_anyone.contains(&set),
        };
        let containers = tables.containers.get(id).into_iter().flatten();
        for (name, layout) in containers.filter_map(|(name, id)| Some((*name, layouts.get(id)?))) {
            let (actor, name) = (archetypes.name(id), inventory.container_names().name(name));
            for (key, attribute) in layout.arguments_for("attribute") {
                let Ok((_, found)) = catalog.attributes().find(attribute) else { continue };
                if !can_have(found.set()) {
                    let message = format!(
                        "`{key}` of this container reads `{attribute}`, which `{actor}` cannot have"
                    );
                    let set = catalog.attribute_sets().name(found.set());
                    let help = format!("add `{set}` to its `attribute_sets`");
                    checker.within("actors", actor, |checker| {
                        checker.within("containers", name, |c| c.warn(message).advise(help));
                    });
                }
            }
        }
    }
}
