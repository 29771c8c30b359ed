//! Reads spreadsheets and Unreal's files, and gives them the shape of a pack.

pub(super) mod csv;
pub(super) mod ini;
pub(super) mod json;
mod number;
mod table;

use super::cursor::Cursor;
use super::origins::{ATTRIBUTE_ROWS, Origins};
use super::recipe::Recipe;
use ability_system::__private::CompileAbilities;

/// Adds the rows of an attribute table. They can go into any set, so they fit no table of a pack.
pub(super) fn add_bases<'tree>(
    rows: &Cursor<'tree, '_>,
    origins: &mut Origins<'tree>,
    recipe: &mut Recipe,
) {
    for row in rows.entries() {
        let Some((set, attribute)) = row.key.rsplit_once('.') else {
            let error = rows.key_error(row, format!("the row `{}` names no set", row.key));
            rows.file.report(error.advise("name it `Set.Attribute`, such as `Combat.Armor`"));
            continue;
        };
        if origins.claim(ATTRIBUTE_ROWS, "row", rows, row) {
            let base = rows.at(row).read().unwrap_or_default();
            recipe.gear.abilities().attribute_default(set.trim(), attribute.trim(), base);
        }
    }
}
