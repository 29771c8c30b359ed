//! `panoply inspect`

use std::io::{self, Write};
use std::path::Path;

use panoply::save::{LoadError, Save};

use super::{Status, complain};
use crate::scenario::{ErrorKind, Failure};

pub(super) fn inspect(path: &Path) -> io::Result<Status> {
    let cause = match Save::read(path) {
        Ok(save) => return write!(anstream::stdout(), "{save}").map(|()| Status::Success),
        Err(LoadError::File(error)) => error.to_string(),
        Err(error) => format!("{}: {error}", path.display()),
    };
    Ok(complain(&Failure::new(ErrorKind::Io, cause)))
}
