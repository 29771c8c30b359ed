//! Reads spreadsheets and Unreal's files, and adds what they hold to a pack.

// `csv` splits a file into cells, and `sheet` finds the table under its `header`. `json` gets the same rows
// from a list. `table` makes those rows a tree, which `bases` and `add_curves` add to the recipe as
// the pack's `readings` say. A `workbook` gives the cells of each `worksheet`. Cells with a key column
// go to `definitions` instead, which makes a pack of them.
mod bases;
pub(super) mod csv;
pub(super) mod definitions;
mod header;
pub(super) mod heading;
mod inherited;
pub(super) mod ini;
pub(super) mod json;
pub(super) mod number;
mod readings;
mod sheet;
mod table;
mod totals;
#[cfg(feature = "workbooks")]
pub(super) mod workbook;
pub(super) mod worksheet;

use ability_system::CurveDef;
pub(super) use bases::add_bases;
use readings::Reading;
pub(super) use readings::Readings;

use super::cursor::Cursor;
use super::listing::Listing;
use super::origins::Origins;
use super::recipe::Recipe;

/// Adds the rows of a curve table.
pub(super) fn add_curves<'tree>(
    (root, keys): (&Cursor<'tree, '_>, Vec<Vec<[f64; 2]>>),
    reading: Option<&Reading>,
    origins: &mut Origins<'tree>,
    recipe: &mut Recipe,
    listing: &mut Option<Listing>,
) {
    let Some(rows) = root.get("curves") else { return };
    let prefix = reading.and_then(|reading| reading.prefix.as_deref());
    let interpolation = reading.and_then(|reading| reading.interpolation).unwrap_or_default();
    let help = readings::advice_on_repeats(root.file, "prefix");
    for (row, keys) in rows.node.entries().iter().zip(keys) {
        let name = match prefix.filter(|_| !row.key.is_empty()) {
            Some(prefix) => format!("{prefix}.{}", row.key),
            None => row.key.to_string(),
        };
        if origins.claim_as("curves", &name, "curve", &rows, row, Some(&help)) {
            if let Some(listing) = listing {
                listing.add_curve(&name, &keys, reading.and_then(|it| it.interpolation));
            }
            let curve = CurveDef::new(keys.into_iter().map(<(f64, f64)>::from));
            recipe.gear.abilities().curve(&name, curve.interpolation(interpolation));
        }
    }
}
