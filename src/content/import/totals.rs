//! Warns of a row that only adds up the rows above it, which a spreadsheet often ends with.

use rustc_hash::FxHashMap;

use super::table::Cell;
use crate::content::file::File;

const TOTAL_WORDS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "totale",
    "totaal",
    "summe",
    "gesamt",
    "somme",
    "suma",
    "итого",
    "合計",
];

/// A row's name, and its keys as pairs of a level and a value.
pub(super) type Curve<'a> = (&'a Cell, Vec<[f64; 2]>);

/// The sum of some rows at each level.
#[derive(Default)]
struct Sums {
    rows: usize,
    by_level: FxHashMap<u64, f64>,
}

impl Sums {
    fn add(&mut self, keys: &[[f64; 2]]) {
        self.rows += 1;
        for [level, value] in keys {
            *self.by_level.entry(level.to_bits()).or_default() += value;
        }
    }

    fn are(&self, keys: &[[f64; 2]], tolerance: f64) -> bool {
        let is_the_sum = |[level, value]: &[f64; 2]| {
            let sum = self.by_level.get(&level.to_bits()).unwrap_or(&0.0);
            (sum - value).abs() <= tolerance * value.abs().max(1.0)
        };
        self.rows > 0 && !keys.is_empty() && keys.iter().all(is_the_sum)
    }
}

/// `kind` is what each row defines. In a table of definitions, the columns stand for levels.
pub(super) fn warn(file: &File, kind: &str, curves: &[Curve]) {
    let (mut of_all, mut of_section) = (Sums::default(), Sums::default());
    for (position, (name, keys)) in curves.iter().enumerate() {
        let lower = name.text.to_lowercase();
        let is_total = if lower.split([' ', ':']).any(|word| TOTAL_WORDS.contains(&word)) {
            // A spreadsheet saves its numbers rounded, as it shows them.
            of_all.are(keys, 0.01) || of_section.are(keys, 0.01)
        } else {
            // Among small tables of round numbers, one row is often the sum of two by chance.
            let is_telling = of_all.rows > 2 && keys.iter().filter(|key| key[1] != 0.0).count() > 1;
            position + 1 == curves.len() && is_telling && of_all.are(keys, 1e-9)
        };
        if is_total {
            let message =
                format!("`{}` is the sum of the rows above it, and is read as {kind}", name.text);
            let help = format!("if it is not {kind}, take it out or start its name with `#`");
            file.report(file.warning(name.span, message).advise(help));
            of_section = Sums::default();
        } else {
            of_all.add(keys);
            of_section.add(keys);
        }
    }
}
