//! `panoply new`

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::{Status, starter};
use crate::report::Table;

pub(super) fn new(folder: &Path) -> io::Result<Status> {
    let files = || starter::PACK.into_iter().chain([starter::TOUR]);
    let about = |path: &Path, cause: io::Error| {
        io::Error::new(cause.kind(), format!("{} cannot be written: {cause}", path.display()))
    };

    // All are looked for first, so that a refusal leaves no half of a pack.
    let mut paths = files().map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(about(&taken, io::Error::new(ErrorKind::AlreadyExists, "it is already there")));
    }
    fs::create_dir_all(folder).map_err(|cause| about(folder, cause))?;
    for (name, text) in files() {
        let path = folder.join(name);
        fs::write(&path, text).map_err(|cause| about(&path, cause))?;
    }

    let folder = folder.display().to_string();
    let argument = if folder.contains(' ') { format!("\"{folder}\"") } else { folder };
    let mut next = Table::titled(format!("The starter pack is in {argument}"));
    next.row([&format!("panoply check {argument}"), "finds mistakes"]);
    next.row([&format!("panoply run {argument}"), "runs its scenario"]);
    next.row([&format!("panoply play {argument}"), "lets you try things"]);
    write!(anstream::stdout(), "{next}").map(|()| Status::Success)
}
