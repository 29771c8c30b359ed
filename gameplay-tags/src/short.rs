//! A list that is cheap to clone.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// A list that holds up to `N` items in place, and shares a longer one among its clones.
///
/// Every hit clones several lists of tags and values. The small vectors of libraries are enums, and
/// take three times as many instructions to clone as these plain fields do.
pub struct ShortList<T, const N: usize> {
    few: [T; N],
    /// How many of `few` count, unless there are `many`.
    length: u32,
    many: Option<Arc<Vec<T>>>,
}

impl<T: Copy, const N: usize> ShortList<T, N> {
    /// An empty list. `filler` is never read.
    #[inline]
    pub const fn new(filler: T) -> Self {
        Self { few: [filler; N], length: 0, many: None }
    }

    /// Whether it has no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Whether dropping it frees nothing.
    #[inline]
    pub fn is_in_place(&self) -> bool {
        self.many.is_none()
    }

    /// Adds an item at the end.
    #[inline]
    pub fn push(&mut self, item: T) {
        match self.few.get_mut(self.length as usize) {
            Some(free) => (*free, self.length) = (item, self.length + 1),
            None => self.push_past_few(item),
        }
    }

    #[cold]
    fn push_past_few(&mut self, item: T) {
        Arc::make_mut(self.many.get_or_insert_with(|| Arc::new(self.few.to_vec()))).push(item);
    }

    /// Adds an item before the one `at` a position.
    #[inline]
    pub fn insert(&mut self, at: usize, item: T) {
        self.push(item);
        let later = &mut self.edit()[at..];
        if later.len() > N {
            return later.rotate_right(1);
        }
        later.iter_mut().fold(item, |earlier, place| std::mem::replace(place, earlier));
    }

    /// Takes out the item `at` a position.
    #[inline]
    pub fn remove(&mut self, at: usize) {
        let Some(many) = &mut self.many else {
            let later = &mut self.few[at..self.length as usize];
            (1..later.len()).for_each(|at| later[at - 1] = later[at]);
            return self.length -= 1;
        };
        Arc::make_mut(many).remove(at);
        if let Ok(few) = many[..].try_into() {
            (self.few, self.many) = (few, None);
        }
    }

    /// The items, to change.
    #[inline(always)]
    pub fn edit(&mut self) -> &mut [T] {
        match &mut self.many {
            Some(many) => &mut Arc::make_mut(many)[..],
            None => &mut self.few[..self.length as usize],
        }
    }
}

/// The shared part goes first, so that the rest is copied straight to where it stays.
impl<T: Copy, const N: usize> Clone for ShortList<T, N> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { many: self.many.clone(), few: self.few, length: self.length }
    }
}

impl<T, const N: usize> Deref for ShortList<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.many {
            Some(many) => many,
            None => &self.few[..N.min(self.length as usize)],
        }
    }
}

impl<T: PartialEq, const N: usize> PartialEq for ShortList<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq, const N: usize> Eq for ShortList<T, N> {}

impl<T: Hash, const N: usize> Hash for ShortList<T, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (**self).hash(hasher);
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for ShortList<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_and_shrinks_as_a_vector_does() {
        let (mut list, mut vector) = (ShortList::<usize, 2>::new(9), Vec::new());
        for item in 0..6 {
            list.insert(item / 2, item);
            vector.insert(item / 2, item);
            assert_eq!(*list, vector);
        }
        for length in (0..6).rev() {
            list.remove(length / 3);
            vector.remove(length / 3);
            assert_eq!((&*list, list.is_in_place()), (&vector[..], length <= 2));
        }
        assert!(list.is_empty());
    }

    #[test]
    fn a_clone_keeps_its_items_whatever_becomes_of_the_list() {
        let (mut list, mut clones) = (ShortList::<u8, 2>::new(9), Vec::new());
        for item in 0..5 {
            list.push(item);
            clones.push(list.clone());
            list.edit()[0] += 1;
        }
        assert_eq!(*list, [5, 1, 2, 3, 4]);
        assert_eq!([&*clones[1], &*clones[3]], [&[1, 1][..], &[3, 1, 2, 3]]);
    }
}
