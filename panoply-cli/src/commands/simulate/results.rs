//! What a simulation has found, as a table, as CSV and as JSON.

use std::io;

use gameplay_tags::__private::{printable, same_name};
use serde_json::Value;

use super::Stop;
use super::summary::Summary;
use super::variable::Variable;
use crate::commands::check::escaped;
use crate::report::{Table, paint, style};
use crate::spreadsheet::inert;

#[derive(Debug)]
pub(super) struct Results {
    pub(super) variables: Vec<Variable>,
    pub(super) records: Vec<String>,
    pub(super) rows: Vec<Row>,
    pub(super) seeds: u32,
}

/// One combination.
#[derive(Debug)]
pub(super) struct Row {
    /// For each variable, the place of its value.
    pub(super) choices: Vec<usize>,
    /// One for each record.
    pub(super) summaries: Vec<Summary>,
}

impl Row {
    fn figures(&self) -> impl Iterator<Item = f64> {
        self.summaries.iter().flat_map(Summary::figures)
    }
}

impl Results {
    fn headings(&self) -> impl Iterator<Item = String> {
        let figures =
            self.records.iter().flat_map(|name| Summary::FIGURES.map(|it| format!("{name}.{it}")));
        self.variables.iter().map(|it| it.name.clone()).chain(figures)
    }

    fn words(&self, row: &Row) -> impl Iterator<Item = &str> {
        self.variables.iter().zip(&row.choices).map(|(variable, &at)| &*variable.words[at])
    }

    /// Rows that tie keep their order.
    pub(super) fn sort_by(&mut self, heading: &str) -> Result<(), Stop> {
        let Some(column) = self.headings().position(|it| same_name(&it, heading)) else {
            let all = Vec::from_iter(self.headings()).join(", ");
            return Err(Stop::wrong_call(format!(
                "there is no column `{heading}` to sort by; there are: {all}"
            )));
        };
        let variables = &self.variables;
        let key = |row: &Row| match variables.get(column) {
            Some(Variable { numbers: Some(numbers), .. }) => (numbers[row.choices[column]], ""),
            Some(variable) => (0.0, &*variable.words[row.choices[column]]),
            None => (row.figures().nth(column - variables.len()).unwrap_or_default(), ""),
        };
        self.rows.sort_by(|a, b| key(a).0.total_cmp(&key(b).0).then(key(a).1.cmp(key(b).1)));
        Ok(())
    }

    pub(super) fn table(&self) -> String {
        let mut table = Table::default();
        table.row(self.headings().map(|heading| paint(style::FAINT, heading)));
        for row in &self.rows {
            table.row(
                self.words(row).map(String::from).chain(row.figures().map(|it| rounded(it, 6))),
            );
        }
        table.to_string()
    }

    pub(super) fn csv(&self) -> io::Result<String> {
        let cell = |text: &str| printable(&inert(text)).into_owned();
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(self.headings().map(|heading| cell(&heading)))?;
        for row in &self.rows {
            csv.write_record(
                self.words(row).map(cell).chain(row.figures().map(|it| it.to_string())),
            )?;
        }
        String::from_utf8(csv.into_inner().map_err(|it| it.into_error())?).map_err(io::Error::other)
    }

    /// One object on each line, with its keys in the order of the columns.
    pub(super) fn json(&self) -> String {
        let keys: Vec<_> = self.headings().map(Value::from).collect();
        let object = |row: &Row| {
            let words = self.variables.iter().zip(&row.choices).map(|(variable, &at)| {
                let word = &*variable.words[at];
                match &variable.numbers {
                    Some(numbers) => word.parse::<i64>().map_or(numbers[at].into(), Value::from),
                    None => word.into(),
                }
            });
            let values = words.chain(row.figures().map(Value::from));
            let fields = keys.iter().zip(values).map(|(key, value)| format!("{key}: {value}"));
            format!("  {{{}}}", Vec::from_iter(fields).join(", "))
        };
        escaped(&format!("[\n{}\n]\n", Vec::from_iter(self.rows.iter().map(object)).join(",\n")))
    }
}

/// A number for people to read, with so many significant digits. Its whole part is never rounded.
pub(super) fn rounded(number: f64, digits: usize) -> String {
    let short: f64 = format!("{number:.*e}", digits - 1).parse().unwrap_or(number);
    match short.abs() {
        0.0 => "0".into(),
        size if !(1e-6..1e15).contains(&size) => format!("{short:e}"),
        size if size >= 10_f64.powi(digits as i32) => format!("{number:.0}"),
        _ => short.to_string(),
    }
}
