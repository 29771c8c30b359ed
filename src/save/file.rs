//! Saves on disk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use same_file::Handle;

use super::{FileError, LoadError, Save};

pub(super) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    fs::read(path).map_err(|source| FileError { action: "read", path: path.into(), source })
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace(path, |file| file.write_all(bytes)).map_err(|source| FileError {
        action: "write",
        path: path.into(),
        source,
    })
}

/// Writes a draft beside the file, syncs it, and only then gives it the file's name.
///
/// Libraries for this give each draft a random name, so each killed write leaves one behind. This
/// draft has a fixed name, and the next write takes it over.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A link is followed, so that a save that is linked into a synced folder stays there.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let name = path.file_name().ok_or(io::ErrorKind::IsADirectory)?;
    let draft = path.with_file_name(OsString::from_iter([".".as_ref(), name, ".saving".as_ref()]));

    let mut file = lock(&draft)?;
    let finish = || {
        // A draft that is read-only could not be taken over.
        let permissions = fs::metadata(&path).map(|earlier| earlier.permissions());
        if let Some(permissions) = permissions.ok().filter(|it| !it.readonly()) {
            _ = file.set_permissions(permissions);
        }
        file.set_len(0)?;
        write(&mut file)?;
        file.sync_all()?;
        fs::rename(&draft, &path)
    };
    finish().inspect_err(|_| _ = fs::remove_file(&draft))?;
    // This makes the new name outlast a power cut. Not every system can open a folder.
    _ = path.parent().map(|folder| File::open(folder)?.sync_all());
    Ok(())
}

/// Opens the draft, once no other thread or process is writing it.
fn lock(draft: &Path) -> io::Result<File> {
    loop {
        if draft.is_symlink() {
            fs::remove_file(draft)?;
        }
        let file = File::options().write(true).create(true).truncate(false).open(draft)?;
        // Where files cannot be locked, it is better to save than to refuse.
        if file.lock().is_err() {
            return Ok(file);
        }
        // The writer that held the lock may have turned this very file into the save.
        match Handle::from_path(draft) {
            Ok(named) if named == Handle::from_file(file.try_clone()?)? => return Ok(file),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
}

/// Whether a file is there that is not a save. One that is empty, cut short or damaged counts as a
/// save if it starts like one.
pub fn is_other_file(path: &Path) -> bool {
    if !path.is_file() {
        return path.exists();
    }
    let Ok(bytes) = read(path) else { return true };
    let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(64)]).0;
    let first_key = start.trim_start().strip_prefix('{').map(str::trim_start);
    let starts_like_one = bytes.is_empty()
        || bytes.starts_with(b"\x89PANOPLY")
        || first_key.is_some_and(|key| key.starts_with("\"panoply_save\""));
    // A tool may have sorted the keys of a save in JSON.
    !starts_like_one && !matches!(Save::from_bytes(&bytes), Ok(_) | Err(LoadError::Newer { .. }))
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
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn the_next_write_takes_over_what_an_interrupted_one_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("slot.sav");
        let interrupted = std::panic::catch_unwind(|| {
            replace(&path, |file| {
                file.write_all(b"the start of a long save")?;
                std::panic::resume_unwind(Box::new(()))
            })
        });
        assert!(interrupted.is_err() && !path.exists());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        write(&path, b"short").unwrap();
        assert_eq!(read(&path).unwrap(), b"short");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn writers_of_one_file_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("slot.sav");
        std::thread::scope(|scope| {
            for writer in 1..=4_u8 {
                scope.spawn(move || {
                    for _ in 0..10 {
                        write(path, &vec![writer; 1000 * usize::from(writer)]).unwrap();
                        let found = read(path).unwrap();
                        assert_eq!(found, vec![found[0]; 1000 * usize::from(found[0])]);
                    }
                });
            }
        });
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
