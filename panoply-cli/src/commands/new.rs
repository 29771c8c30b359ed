//! `panoply new`

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::{Status, starter};
use crate::report::Table;
use crate::schema;

pub(super) fn new(folder: &Path) -> io::Result<Status> {
    let pack = starter::PACK.map(|(name, text)| (name, pointing_to_schema(text)));
    let (tour, story) = starter::TOUR;
    let others = [(tour, story.to_owned()), (schema::FILE_NAME, schema::file())];
    let files = || pack.iter().chain(&others);
    let about = |path: &Path, cause: io::Error| {
        io::Error::new(cause.kind(), format!("{} cannot be written: {cause}", path.display()))
    };

    // Check every file before writing any, so that a refusal does not leave half a pack.
    let mut paths = files().map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(about(&taken, io::Error::new(ErrorKind::AlreadyExists, "it is already there")));
    }
    fs::create_dir_all(folder).map_err(|cause| about(folder, cause))?;
    for (name, text) in files() {
        let path = folder.join(name);
        fs::write(&path, text).map_err(|cause| about(&path, cause))?;
    }

    let argument = as_argument(&folder.display().to_string());
    let mut next = Table::titled(format!("The starter pack is in {argument}"));
    next.row([&format!("panoply check {argument}"), "finds mistakes"]);
    next.row([&format!("panoply run {argument}"), "runs its scenario"]);
    next.row([&format!("panoply play {argument}"), "lets you try things"]);
    write!(anstream::stdout(), "{next}").map(|()| Status::Success)
}

/// The path as it must be typed for a shell to hand it on, and for us to take it for no option.
fn as_argument(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    if cfg!(windows) {
        // Its shells agree only on double quotes, which no path there can hold.
        format!("\"{path}\"")
    } else if path.contains(char::is_control) {
        // Only this form of quotes can spell such a character without printing it.
        format!("$'{}'", path.as_bytes().escape_ascii())
    } else {
        shlex::try_quote(&path).map_or_else(|_| path.clone(), String::from)
    }
}

/// Editors look for this comment on a TOML file's first line.
fn pointing_to_schema(toml: &str) -> String {
    format!("#:schema ./{}\n\n{toml}", schema::FILE_NAME)
}
