//! Saves on disk.

use std::io::{self, Write};
use std::path::Path;

use super::FileError;

pub(super) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    std::fs::read(path).map_err(|source| FileError { action: "read", path: path.into(), source })
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace(path, |file| file.write_all(bytes)).map_err(|source| FileError {
        action: "write",
        path: path.into(),
        source,
    })
}

/// Writes beside the file, syncs, and only then takes its name.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    use atomic_write_file::AtomicWriteFile;

    // A link is followed, so that a save that is linked into a synced folder stays there.
    let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
    write(&mut file)?;
    file.commit()
}

/// Bare WebAssembly has no files. A game there keeps a save's bytes itself.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn replace(_: &Path, _: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earlier_file_is_whole_during_a_write_and_after_one_that_fails() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("slot.sav");
        write(&path, b"earlier").unwrap();

        let failed = replace(&path, |file| {
            file.write_all(b"half of a la")?;
            file.flush()?;
            // This is what a process that is killed now would leave.
            assert_eq!(read(&path).unwrap(), b"earlier");
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(read(&path).unwrap(), b"earlier");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
