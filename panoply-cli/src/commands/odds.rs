//! `panoply odds`

use std::io::{self, Write};
use std::path::Path;

use panoply::command::{CommandError, ItemOdds, Query, Value};
use panoply::{Content, Loot, LootError, Realm};

use super::check::escaped;
use super::{Status, complain, tell};
use crate::report::{Table, line, paint, style};
use crate::scenario::{ErrorKind, Failure};

pub(super) fn odds(pack: &Path, table: &str, level: u32, json: bool) -> io::Result<Status> {
    let content = match Content::builder().tolerate_missing_code().path(pack).build() {
        Ok(content) => content,
        Err(error) => {
            tell(error.colored());
            return Ok(Status::from(&error));
        }
    };
    let odds = match Query::Odds(Loot::new(table).level(level)).run(&Realm::new(content)) {
        Ok(Value::Odds(odds)) => odds,
        Ok(other) => unreachable!("odds are answered with odds, not {other:?}"),
        Err(error) => {
            let kind = match error {
                CommandError::Loot(LootError::UnknownTable(_)) => ErrorKind::Malformed,
                _ => ErrorKind::Failed,
            };
            return Ok(complain(&Failure::new(kind, error.to_string())));
        }
    };
    let text = match json {
        true => escaped(&serde_json::to_string_pretty(&odds)?) + "\n",
        false => in_words(&format!("{table} at level {level}"), &odds),
    };
    write!(anstream::stdout(), "{text}").map(|()| Status::Success)
}

fn in_words(title: &str, odds: &[ItemOdds]) -> String {
    if odds.is_empty() {
        return line(format!("{title} gives nothing"));
    }
    let mut table = Table::titled(title);
    table.row(["item", "chance", "mean"].map(|heading| paint(style::FAINT, heading)));
    for it in odds {
        table.row([it.item.clone(), figure(it.chance * 100.0) + "%", figure(it.mean)]);
    }
    table.to_string()
}

/// Six significant digits, so that the rarest drop is not rounded to 0.
fn figure(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded > 0.0 && rounded < 1e-9 { format!("{rounded:e}") } else { rounded.to_string() }
}
