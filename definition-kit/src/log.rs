//! What has happened and left no state behind, for a server to pass on.

use std::collections::VecDeque;
use std::sync::Arc;

/// The latest entries, which are kept only while somebody reads them. A reader needs no mutable
/// access, and there can be several.
#[derive(Debug)]
pub struct Log<T> {
    latest: VecDeque<T>,
    written: u64,
    readers: Arc<()>,
}

/// A reader's place in one [`Log`].
#[derive(Debug)]
pub struct Bookmark {
    read: u64,
    _reader: Arc<()>,
}

impl<T> Log<T> {
    /// How many entries a reader can be behind and miss none.
    pub const KEPT: usize = 32_768;

    /// Whether anybody has a bookmark.
    #[inline]
    pub fn is_read(&self) -> bool {
        Arc::strong_count(&self.readers) > 1
    }

    /// Adds an entry, if anybody reads.
    #[inline]
    pub fn write(&mut self, entry: impl FnOnce() -> T) {
        if self.is_read() {
            self.push(entry);
        }
    }

    #[inline(never)]
    fn push(&mut self, entry: impl FnOnce() -> T) {
        if self.latest.len() == Self::KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back(entry());
        self.written += 1;
    }

    /// Starts reading from here on.
    pub fn bookmark(&self) -> Bookmark {
        Bookmark { read: self.written, _reader: Arc::clone(&self.readers) }
    }

    /// Whether entries after the bookmark have been dropped.
    pub fn has_outrun(&self, bookmark: &Bookmark) -> bool {
        self.written.saturating_sub(bookmark.read) > self.latest.len() as u64
    }

    /// The entries after the bookmark, which moves to the end.
    pub fn read<'a>(&'a self, bookmark: &mut Bookmark) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let unread =
            self.written.saturating_sub(std::mem::replace(&mut bookmark.read, self.written));
        self.latest.range((self.latest.len() as u64).saturating_sub(unread) as usize..)
    }
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { latest: VecDeque::new(), written: 0, readers: Arc::default() }
    }
}

/// A clone has no readers, and so no entries.
impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reader_gets_what_came_after_its_bookmark_and_learns_of_a_gap() {
        let mut log = Log::default();
        log.write(|| unreachable!("nobody reads"));
        let mut early = log.bookmark();
        log.write(|| 1);
        let mut late = log.bookmark();
        log.write(|| 2);
        assert!(log.read(&mut early).eq(&[1, 2]) && log.read(&mut late).eq(&[2]));
        assert_eq!(log.read(&mut early).count(), 0);

        (0..Log::<usize>::KEPT).for_each(|number| log.write(|| number));
        assert!(!log.has_outrun(&early));
        log.write(|| 0);
        assert!(log.has_outrun(&early));
        assert_eq!(log.read(&mut early).next(), Some(&1));
    }
}
