//! Text for people. It is always in colour: whoever prints it strips that where it is unwanted.

mod changes;
mod explain;
mod show;
mod table;
mod why;

pub(crate) use changes::Snapshot;
pub(crate) use explain::explain;
use panoply::command::Value;
use panoply::{ActiveEffect, ItemView, Realm, Remaining};
pub(crate) use show::show;
pub(crate) use table::Table;
pub(crate) use why::why;

use crate::scenario::answer::Answer;

pub(crate) mod style {
    use anstyle::{AnsiColor, Style};

    pub(crate) const STRONG: Style = Style::new().bold();
    pub(crate) const FAINT: Style = Style::new().dimmed();
    pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
    pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
    pub(crate) const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
    pub(crate) const MARGIN: Style = AnsiColor::BrightBlue.on_default().bold();
}

pub(crate) fn paint(style: anstyle::Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A line that adds to a failure.
pub(crate) fn note(text: &str) -> String {
    format!("  {} {text}\n", paint(style::STRONG, "note:"))
}

/// `1 pile`, `2 piles`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number to six decimals, which hides the noise of binary fractions.
fn number(value: f64) -> String {
    Answer::Number(format!("{value:.6}").parse().unwrap_or(value)).to_string()
}

/// Empty for what has no end.
fn time_left(remaining: Remaining) -> String {
    match Value::from(remaining) {
        Value::Number(seconds) => format!("{seconds} s left"),
        _ => String::new(),
    }
}

/// `from sword`, or nothing if there is no source.
fn from(source: String) -> String {
    if source.is_empty() { source } else { format!("from {source}") }
}

/// The parts that are not empty, with commas.
fn list(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// Whether an effect is in force, with its level and stacks unless those are 1.
fn standing(effect: ActiveEffect<'_>) -> String {
    let (level, stacks) = (effect.spec().level(), effect.stacks());
    let parts = [
        Some(if effect.is_in_force() { "in force" } else { "suppressed" }.into()),
        (level != 1.0).then(|| format!("level {}", number(level))),
        (stacks != 1).then(|| format!("{stacks} stacks")),
    ];
    list(parts.into_iter().flatten())
}

/// A pile's counters, by name.
fn counters<'a>(realm: &'a Realm, item: ItemView<'_>) -> Vec<(&'a str, i64)> {
    let names = realm.system().catalog().value_names();
    let named = item.counters().iter().map(|&(name, value)| (names.name(name), value));
    let mut counters: Vec<_> = named.collect();
    counters.sort_unstable();
    counters
}

fn absent(label: &str) -> String {
    format!("`{label}` does not exist\n")
}
