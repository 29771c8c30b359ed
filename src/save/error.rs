//! Why a save could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

use gameplay_tags::__private::printable;

use super::Inconsistent;

/// Why a save is refused. No running realm has been touched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The bytes are something else.
    #[error("this is not a Panoply save")]
    NotASave,
    /// It ends too soon.
    #[error("the save is cut short")]
    Cut,
    /// It fails its checksum, or does not follow its format.
    #[error("the save is damaged: {}", printable(cause))]
    #[non_exhaustive]
    Damaged {
        /// What is wrong; for JSON, with the line.
        cause: String,
    },
    /// A later release wrote it: it has a later format, or a field that this release does not know.
    #[error("the save has format {version}, and is from a newer release: {}", printable(cause))]
    #[non_exhaustive]
    Newer {
        /// Its format.
        version: u32,
        /// What this release does not know. For JSON, this gives the key and the line.
        cause: String,
    },
    /// It is of one actor where a realm was asked for, or the other way round.
    #[error("this is a save of {found}, and a save of {wanted} is needed")]
    #[non_exhaustive]
    WrongKind {
        /// What it holds.
        found: &'static str,
        /// What was asked for.
        wanted: &'static str,
    },
    /// It follows the format, but holds something impossible, such as a bag inside itself.
    #[error("the save contradicts itself: {}", printable(&.0.to_string()))]
    Inconsistent(#[from] Inconsistent),
    /// The content is that of a Bevy game whose pack has yet to load. Load the save once it has.
    #[error("the pack has not loaded yet, and a save needs its definitions")]
    NotLoaded,
}

impl LoadError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::File(_) => "unreadable",
            Self::NotASave => "not_a_save",
            Self::Cut => "cut",
            Self::Damaged { .. } => "damaged",
            Self::Newer { .. } => "newer",
            Self::WrongKind { .. } => "wrong_kind",
            Self::Inconsistent(_) => "inconsistent",
            Self::NotLoaded => "not_loaded",
        }
    }

    pub(super) fn newer(version: u32, cause: impl ToString) -> Self {
        Self::Newer { version, cause: cause.to_string() }
    }

    pub(super) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged { cause: cause.to_string() }
    }
}

/// A file could not be read or written. A file that was to be replaced is as it was.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {source}", printable(&path.to_string_lossy()))]
pub struct FileError {
    pub(super) action: &'static str,
    pub(super) path: PathBuf,
    pub(super) source: io::Error,
}

impl FileError {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What went wrong. [`NotFound`](io::ErrorKind::NotFound) usually means that there is no save
    /// yet.
    pub fn kind(&self) -> io::ErrorKind {
        self.source.kind()
    }
}
