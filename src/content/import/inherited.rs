//! Takes the rows of a template's attribute table to the archetypes that extend it.

use ability_system::__private::CompileAbilities;
use gameplay_tags::__private::{NameMap, same_name};

use crate::content::origins::{Origin, Origins, rows_of};
use crate::content::recipe::Recipe;
use crate::content::templates::{Heir, Heirs, Names};

/// A row of a table that is for one archetype.
pub(super) struct Row<'tree> {
    pub(super) attribute: String,
    pub(super) base: f64,
    pub(super) origin: Origin<'tree>,
}

/// The attribute sets of the archetypes that a table for `actor` reaches.
pub(super) fn sets_reached(actor: &str, heirs: &Heirs, recipe: &mut Recipe) -> NameMap<()> {
    let extends_it = |heir: &Heir| heir.lineage.iter().any(|it| same_name(&it.entry.key, actor));
    let mut reached = NameMap::new();
    for (name, sets) in recipe.gear.abilities().archetype_names() {
        if same_name(name, actor) || heirs.get("actors", name).is_some_and(extends_it) {
            sets.iter().for_each(|set| _ = reached.insert(set, ()));
        }
    }
    reached
}

/// Gives each archetype the rows of its templates. `rows` has them by the name of their archetype.
pub(super) fn hand_down<'tree>(
    rows: &NameMap<Vec<Row<'tree>>>,
    heirs: &Heirs<'tree>,
    origins: &mut Origins<'tree>,
    recipe: &mut Recipe,
) {
    if heirs.is_empty() {
        return;
    }
    let builder = recipe.gear.abilities();
    let archetypes: Vec<_> =
        builder.archetype_names().map(|(name, _)| heirs.get("actors", name)).collect();
    for (position, heir) in archetypes.into_iter().enumerate() {
        let Some(heir @ Heir { lineage, merged }) = heir else { continue };
        let Some((&own, templates)) = lineage.split_last() else { continue };
        let count =
            || templates.iter().filter_map(|it| rows.get(&it.entry.key)).map(Vec::len).sum();
        if !heirs.can_inherit(own, count) {
            return;
        }
        for row in inherited_rows(heir, rows) {
            builder.archetype_base(position, &row.attribute, row.base);
            origins.insert(&rows_of(&merged.key), &row.attribute, row.origin);
        }
    }
}

/// The rows of an archetype's templates, but for those whose base a later layer gives too: in its
/// `attributes`, or in a table of its own.
fn inherited_rows<'a, 'tree>(
    heir: &Heir,
    rows: &'a NameMap<Vec<Row<'tree>>>,
) -> Vec<&'a Row<'tree>> {
    let written = heir.merged.node.entry("attributes").map_or(&[][..], |it| it.node.entries());
    let (mut given, mut inherited) = (Names::of_attributes(), Vec::new());
    for (layer, origin) in heir.lineage.iter().enumerate().rev() {
        let rows = rows.get(&origin.entry.key).map_or(&[][..], Vec::as_slice);
        if layer + 1 < heir.lineage.len() {
            inherited.extend(rows.iter().filter(|row| given.get(&row.attribute).is_none()));
        }
        let written = written.iter().filter(|entry| usize::from(entry.node.layer) == layer);
        let names = written.map(|entry| &*entry.key).chain(rows.iter().map(|row| &*row.attribute));
        names.for_each(|name| given.insert(name, ()));
    }
    inherited
}
