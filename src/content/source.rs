//! Finds a pack's files, and turns their bytes into text.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::UTF_8;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use walkdir::{DirEntry, WalkDir};

use super::Diagnostic;
use super::diagnostic::{Place, Position};
use super::file::File;
use super::format::Format;

pub(super) const MOST_MEBIBYTES: u64 = 64;
pub(super) const MOST_BYTES: u64 = MOST_MEBIBYTES << 20;

const SAVE_AS_UTF8: &str = "save the file as UTF-8: in a spreadsheet choose the type \"CSV UTF-8\", \
                            and in an editor choose the encoding under \"Save As\"";

/// Where some of the content comes from.
#[derive(Clone, Debug)]
pub(super) enum Source {
    Path(PathBuf),
    Text { format: Format, name: String, first_line: usize, text: Arc<str> },
    Bytes { path: PathBuf, bytes: Arc<[u8]>, is_from_folder: bool },
}

impl Source {
    /// Each of its files, or the reason why that file cannot be read.
    pub(super) fn open(&self) -> Vec<Result<File, Diagnostic>> {
        match self {
            Self::Path(folder) if folder.is_dir() => read_folder(folder),
            Self::Path(path) => each(read_file(path), false),
            Self::Text { format, name, first_line, text } => {
                let file = || File::new(name, *format, *first_line, text);
                vec![check_size(name, text.len() as u64).map(|()| file())]
            }
            Self::Bytes { path, bytes, is_from_folder } => {
                each(format_of(path).and_then(|it| files(&name(path), it, bytes)), *is_from_folder)
            }
        }
    }
}

fn each(
    files: Result<Vec<File>, Diagnostic>,
    is_from_folder: bool,
) -> Vec<Result<File, Diagnostic>> {
    let mark = |mut file: File| {
        file.is_from_folder = is_from_folder;
        Ok(file)
    };
    files.map_or_else(|error| vec![Err(error)], |files| files.into_iter().map(mark).collect())
}

/// The one file that bytes are, or the sheets of a workbook.
fn files(name: &str, format: Format, bytes: &[u8]) -> Result<Vec<File>, Diagnostic> {
    match format {
        #[cfg(feature = "workbooks")]
        Format::Workbook => {
            check_size(name, bytes.len() as u64)?;
            super::import::workbook::open(name, bytes)
        }
        #[cfg(not(feature = "workbooks"))]
        Format::Workbook => Err(Diagnostic::warning("this workbook is passed over")
            .in_file(name)
            .advise("turn on the Cargo feature `workbooks`, or save each sheet as CSV")),
        _ => Ok(vec![File::new(name, format, 1, &decode(name, bytes)?)]),
    }
}

fn read_folder(folder: &Path) -> Vec<Result<File, Diagnostic>> {
    // Links can lead to one place by many ways, and it is read once.
    let mut seen = HashSet::new();
    let mut is_new = |path: &Path| fs::canonicalize(path).map_or(true, |real| seen.insert(real));
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let wanted = walk.filter_entry(|entry| may_hold_content(entry) && is_new(entry.path()));

    let files = wanted.filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(each(read_file(entry.path()), true)),
        Err(error) => {
            // A loop has no I/O error, and all that it leads to is read anyway.
            let (path, cause) = (error.path().unwrap_or(folder), error.io_error()?);
            let is_missed = !is_hidden(path) && (path.is_dir() || Format::of(path).is_some());
            (is_missed || path == folder)
                .then(|| vec![Err(Diagnostic::unreadable(&name(path), cause))])
        }
    });
    let mut files: Vec<_> = files.flatten().collect();
    if files.is_empty() {
        let warning = Diagnostic::warning("this folder has no content").advise(Format::ADVICE);
        files.push(Err(warning.in_file(&name(folder))));
    }
    files
}

/// Whether a pack would read the file at this path within its folder: it has the extension of one
/// of the formats, and neither it nor a folder on the way is hidden.
pub fn is_pack_file(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    Format::of(path).is_some() && !path.ancestors().any(is_hidden)
}

fn may_hold_content(entry: &DirEntry) -> bool {
    let (kind, path) = (entry.file_type(), entry.path());
    let is_content = kind.is_dir() || (kind.is_file() && Format::of(path).is_some());
    entry.depth() == 0 || (is_content && !is_hidden(path))
}

/// `~$` starts the lock file that Excel keeps beside an open table.
fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"~$")
}

fn name(path: &Path) -> String {
    path.display().to_string()
}

fn read_file(path: &Path) -> Result<Vec<File>, Diagnostic> {
    let name = name(path);
    // Check for a missing file first, which is a more useful error than an unknown extension.
    fs::metadata(path).map_err(|cause| Diagnostic::unreadable(&name, cause))?;
    files(&name, format_of(path)?, &read_bytes(path)?)
}

fn format_of(path: &Path) -> Result<Format, Diagnostic> {
    Format::of(path).ok_or_else(|| {
        Diagnostic::unreadable(&name(path), "its name does not tell its format")
            .advise(Format::ADVICE)
    })
}

/// Reads a text file as a pack's files are read: as UTF-8 unless it has the byte-order mark of
/// UTF-16, and up to 64 MiB.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    decode(&name(path), &read_bytes(path)?)
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let name = name(path);
    let unreadable = |cause: io::Error| Diagnostic::unreadable(&name, cause);
    let size = fs::metadata(path).map_err(unreadable)?.len();
    check_size(&name, size)?;

    // A pipe has no size, and a file can grow.
    let mut bytes = Vec::with_capacity(size as usize);
    let file = fs::File::open(path).map_err(unreadable)?;
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    check_size(name, bytes.len() as u64)?;

    let (text, encoding, is_damaged) = UTF_8.decode(bytes);
    let refusal = |offset: usize, message: String| {
        let before = text[..offset].replace("\r\n", "\n");
        let line = before.matches(['\n', '\r']).count() + 1;
        let column = before.chars().rev().take_while(|c| !['\n', '\r'].contains(c)).count() + 1;
        let position = Some(Position { line, column });
        let place = Place { file: name.into(), position, ..Place::default() };
        Err(Diagnostic::error(message).at(place).advise(SAVE_AS_UTF8))
    };
    if let Some(offset) = text.find('\0') {
        refusal(offset, "this file is not text, or is UTF-16 with no byte-order mark".into())
    } else if is_damaged {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        refusal(offset, format!("this line is not valid {}", encoding.name()))
    } else if is_nfc(&text) {
        Ok(text.into_owned())
    } else {
        // Some programs save `é` as two characters, and the names would look alike but differ.
        Ok(text.nfc().collect())
    }
}

fn check_size(name: &str, bytes: u64) -> Result<(), Diagnostic> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    let message = format!("this file is larger than the limit of {MOST_MEBIBYTES} MiB");
    Err(Diagnostic::error(message).in_file(name).advise("split it into several files in a folder"))
}
