//! `panoply list`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use definition_kit::nearest;
use panoply::__private::{Listing, keep_listing, listing_of};
use panoply::Content;

use super::check::{escaped, tell_warnings};
use super::{Status, complain, tell};
use crate::report::{Table, line, paint, style};
use crate::scenario::{ErrorKind, Failure};
use crate::spreadsheet::inert;

/// The arguments of `panoply list`.
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// A content file, or a folder of them
    pack: PathBuf,
    /// A top-level key, such as `items` [default: all of them]
    kind: Option<String>,
    /// Prints one kind as CSV. That of items, affixes, effects, abilities or actors can be a pack's
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Prints a pack in JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn list(Arguments { pack, kind, csv, json }: Arguments) -> io::Result<Status> {
    let content = match load(&pack) {
        Ok(content) => content,
        Err(status) => return Ok(status),
    };
    let listed = select(&content, kind.as_deref()).and_then(|(listing, kinds)| match kinds[..] {
        [_, _, ..] | [] if csv => Err(wrong_call(format!(
            "a CSV holds one kind, so name it after the pack, as in `{}`",
            kinds.first().unwrap_or(&"items")
        ))),
        _ => Ok((listing, kinds)),
    });
    let (listing, kinds) = match listed {
        Ok(listed) => listed,
        Err(failure) => return Ok(complain(&failure)),
    };
    if csv {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in listing.rows(kinds[0]) {
            writer.write_record(row.iter().map(|cell| inert(cell)))?;
        }
        io::stdout().write_all(&writer.into_inner().map_err(|error| error.into_error())?)?;
    } else if json {
        writeln!(io::stdout(), "{}", escaped(&serde_json::to_string_pretty(&listing)?))?;
    } else {
        write!(anstream::stdout(), "{}", tables(&listing, &kinds))?;
    }
    Ok(Status::Success)
}

fn load(pack: &Path) -> Result<Content, Status> {
    let content = keep_listing(&mut Content::builder()).tolerate_missing_code().path(pack).build();
    content.inspect(tell_warnings).map_err(|error| {
        tell(error.colored());
        Status::from(&error)
    })
}

/// What `list` prints at the prompt.
pub(super) fn in_words(content: &Content, kind: Option<&str>) -> Result<String, Failure> {
    select(content, kind).map(|(listing, kinds)| tables(&listing, &kinds))
}

/// The definitions of the kind that was asked for, or else of each kind that the pack has.
fn select(content: &Content, kind: Option<&str>) -> Result<(Listing, Vec<&'static str>), Failure> {
    let listing = listing_of(content).cloned().unwrap_or_default();
    let Some(kind) = kind else {
        let kinds = listing.kinds().collect();
        return Ok((listing, kinds));
    };
    match Listing::all_kinds().find(|known| known.eq_ignore_ascii_case(kind)) {
        Some(kind) => Ok((listing.only(kind), vec![kind])),
        None => Err(wrong_call(match nearest(kind, Listing::all_kinds()) {
            Some(nearest) => format!("there is no kind `{kind}`; did you mean `{nearest}`?"),
            None => {
                let kinds = Vec::from_iter(Listing::all_kinds()).join("`, `");
                format!("there is no kind `{kind}`; choose from `{kinds}`")
            }
        })),
    }
}

fn tables(listing: &Listing, kinds: &[&str]) -> String {
    let table = |kind: &str| {
        let (mut table, mut rows) = (Table::titled(kind), listing.rows(kind).into_iter());
        table.row(rows.next().into_iter().flatten().map(|heading| paint(style::FAINT, heading)));
        rows.for_each(|row| table.row(row));
        table.to_string()
    };
    match (Vec::from_iter(listing.kinds().map(table)), kinds) {
        (tables, [kind]) if tables.is_empty() => line(format!("the pack has no {kind}")),
        (tables, _) if tables.is_empty() => line("the pack defines nothing".to_owned()),
        (tables, _) => tables.join("\n"),
    }
}

fn wrong_call(message: String) -> Failure {
    Failure::new(ErrorKind::Malformed, message)
}
