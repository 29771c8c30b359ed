//! Sample saves on disk, each beside the transcript that the release which wrote it gave.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{scenes, transcript};

/// The file names and bytes of the samples in a folder.
pub(crate) fn read(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sample = |path: PathBuf| {
        let name = path.file_name()?.to_str()?.to_owned();
        (!name.ends_with(".txt")).then(|| (name, fs::read(&path).unwrap()))
    };
    let mut samples: Vec<_> = paths.filter_map(sample).collect();
    samples.sort();
    samples
}

/// Both encodings of a scene share one transcript.
pub(crate) fn recorded(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name).with_extension("txt")).unwrap().replace("\r\n", "\n")
}

/// Writes each scene that has no sample yet, and its transcript, with this build.
pub(crate) fn write_missing(folder: &Path) {
    for (name, bytes) in scenes::samples() {
        if folder.join(&name).exists() {
            continue;
        }
        fs::write(folder.join(&name).with_extension("txt"), transcript::of(&name, &bytes)).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
}
