//! `panoply check`

use std::io::{self, Write};
use std::path::Path;

use panoply::{Content, ContentError};

use super::{Status, tell};
use crate::report::{Text, counted, paint, style};

pub(super) fn check(pack: &Path, json: bool) -> io::Result<Status> {
    let outcome = Content::builder().tolerate_missing_code().path(pack).build();
    let status = outcome.as_ref().map_or_else(Status::from, |_| Status::Success);
    if json {
        let diagnostics =
            outcome.as_ref().map_or_else(ContentError::diagnostics, Content::warnings);
        let written =
            writeln!(io::stdout(), "{}", escaped(&serde_json::to_string_pretty(diagnostics)?));
        // A reader that leaves early must not make a bad pack pass.
        return if status == Status::Success { written.map(|()| status) } else { Ok(status) };
    }
    match outcome {
        Ok(content) => {
            tell_warnings(&content);
            tell(summary(pack, &content));
        }
        Err(error) => tell(error.colored()),
    }
    Ok(status)
}

/// JSON's writer escapes only the control characters below the space.
pub(super) fn escaped(json: &str) -> String {
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    json.chars().map(escape).collect()
}

pub(super) fn tell_warnings(content: &Content) {
    for warning in content.warnings() {
        tell(warning.colored() + "\n");
    }
}

fn summary(pack: &Path, content: &Content) -> Text {
    let (style, warnings) = match content.warnings().len() {
        0 => (style::GOOD, String::new()),
        count => (style::DOUBTFUL, format!(", but for {}", counted(count, "warning"))),
    };
    paint(style, format!("{} is in order{warnings}", pack.display()))
}
