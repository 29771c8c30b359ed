//! Reads any serde type from a tree, and goes on past its mistakes.
//!
//! Serde stops at the first error. So the node to blame is reported and dropped, and the value is
//! read again without it, until it reads or is itself dropped.

use std::cell::RefCell;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor,
};
use serde::forward_to_deserialize_any;

use super::Diagnostic;
use super::cursor::{Case, Cursor, Part, find_word};
use super::mismatch::{Mismatch, unexpected};
use super::templates;
use super::tree::{Entry, Fate, Value};
use super::untyped::Wanted;

/// Each attempt starts from the top of the value, so without a limit the time would grow with the
/// square of its size.
const MOST_ATTEMPTS: usize = 100;

impl Cursor<'_, '_> {
    /// Reads one of our own types. If there is nothing left of it, that has been reported.
    pub(super) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        self.read_except(&[])
    }

    /// Reads one of our own types from a table that also has these keys, which are left unread.
    pub(super) fn read_except<T: DeserializeOwned>(&self, keys: &[&'static str]) -> Option<T> {
        self.read_with(Case::Ignored, keys)
    }

    /// Reads a type of the game's, in whose maps `a` and `A` may be two keys.
    pub(super) fn read_foreign<T: DeserializeOwned>(&self) -> Option<T> {
        self.read_with(Case::Matters, &[])
    }

    fn read_with<T: DeserializeOwned>(&self, case: Case, except: &[&'static str]) -> Option<T> {
        for _ in 0..MOST_ATTEMPTS {
            if !self.node.is_kept() {
                return None;
            }
            let attempt = Attempt { case, blame: RefCell::new(None) };
            let reader = Reader { at: *self, attempt: &attempt, except };
            if let Ok(value) = reader.guard(T::deserialize(reader)) {
                return Some(value);
            }
            match attempt.blame.take() {
                Some(Blame::Mistake(mistake)) => self.file.report(mistake),
                Some(Blame::Incomplete) => return None,
                Some(Blame::Consequence) | None => {}
            }
        }
        self.file.report(self.error("this has too many mistakes to list them all"));
        self.node.fate.set(Fate::Dropped);
        None
    }
}

struct Attempt {
    case: Case,
    /// Set where an error first appears. The error cannot carry it, because a type's
    /// `Deserialize` may turn errors into text on their way out.
    blame: RefCell<Option<Blame>>,
}

enum Blame {
    Mistake(Diagnostic),
    /// It follows from a mistake that has been reported.
    Consequence,
    /// A [partial](Part::Partial) definition lacks a key, which is no mistake.
    Incomplete,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    at: Cursor<'a, 'a>,
    attempt: &'a Attempt,
    except: &'a [&'static str],
}

impl<'a> Reader<'a> {
    fn child(&self, at: Cursor<'a, 'a>) -> Self {
        Self { at, attempt: self.attempt, except: &[] }
    }

    /// The keys that this table may have, but that are read elsewhere.
    fn unread_keys(&self) -> impl Iterator<Item = &'static str> + Clone {
        let of_templates: &[_] = if self.at.part == Part::None { &[] } else { &templates::KEYS };
        self.except.iter().chain(of_templates).copied()
    }

    /// Blames this node for an error, unless one within it has been blamed.
    fn guard<T>(&self, result: Result<T, Mismatch>) -> Result<T, Mismatch> {
        result.inspect_err(|mismatch| {
            self.attempt.blame.borrow_mut().get_or_insert_with(|| self.take_blame(mismatch));
        })
    }

    fn take_blame(&self, mismatch: &Mismatch) -> Blame {
        if self.at.part == Part::Partial && matches!(mismatch, Mismatch::MissingKey(_)) {
            return Blame::Incomplete;
        }
        let node = self.at.node;
        node.fate.set(Fate::Dropped);
        let follows = match mismatch {
            Mismatch::MissingKey(key) => node.entry(key).is_some(),
            _ => node.has_lost_a_value(),
        };
        if follows || self.at.is_guessed() {
            return Blame::Consequence;
        }
        Blame::Mistake(self.at.error(mismatch.to_string()).advise_if(mismatch.help()))
    }

    fn visit_list<'de, V: Visitor<'de>>(&self, visitor: V) -> Result<V::Value, Mismatch> {
        let mut elements = Elements(self.at.elements().map(|at| self.child(at)));
        let value = visitor.visit_seq(&mut elements)?;
        let (length, unread) = (self.at.elements().count(), elements.0.count());
        if unread > 0 {
            let expected = format!("a list of {}", length - unread);
            return Err(Mismatch::invalid_length(length, &expected.as_str()));
        }
        Ok(value)
    }

    fn entries(&self, fields: Option<&'static [&'static str]>) -> Entries<'_> {
        self.at.refuse_repeats(self.attempt.case);
        Entries { table: self, rest: self.at.node.entries().iter(), fields, current: None }
    }

    fn refuse<'de, V: Visitor<'de>>(&self, visitor: &V) -> Result<V::Value, Mismatch> {
        Err(Mismatch::invalid_type(unexpected(&self.at.node.value), visitor))
    }

    /// The value. A spreadsheet's cell is first given the type that is wanted.
    fn value(&self, wanted: impl FnOnce() -> Wanted) -> Result<&'a Value, Mismatch> {
        let node = self.at.node;
        if let Value::Cell(cell) = &node.value {
            self.guard(cell.settle(wanted(), node.span))?;
        }
        Ok(node.value.typed())
    }

    /// Many programs write every number with a fraction.
    fn visit_integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        match *self.value(|| Wanted::Number)? {
            Value::Float(number) if number.fract() == 0.0 && number.abs() < EXACT => {
                self.guard(visitor.visit_i64(number as i64))
            }
            _ => self.deserialize_any(visitor),
        }
    }
}

macro_rules! integers {
    ($($method:ident)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            self.visit_integer(visitor)
        }
    )+};
}

/// Requests that matter only to a spreadsheet's cell, since any other value has its own type.
macro_rules! wanting {
    ($($method:ident($($argument:ty),*) $wanted:ident)+) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value, Mismatch> {
            self.value(|| Wanted::$wanted)?;
            self.deserialize_any(visitor)
        }
    )+};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.guard(match self.value(|| Wanted::by(&visitor))? {
            Value::Cell(cell) => visitor.visit_str(&cell.text),
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Signed(number) => visitor.visit_i64(*number),
            Value::Unsigned(number) => visitor.visit_u64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::List(_) => self.visit_list(visitor),
            Value::Table(_) => visitor.visit_map(self.entries(None)),
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.guard(match self.at.node.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.guard(visitor.visit_newtype_struct(self))
    }

    /// Serde would also fill a struct from a list, by position. In a pack that is always a mistake.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.guard(match self.value(|| Wanted::Table)? {
            Value::Table(_) => visitor.visit_map(self.entries(Some(fields))),
            _ => self.refuse(&visitor),
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.guard(match self.value(|| Wanted::Text)? {
            Value::Text(word) => visit_word(word, variants, visitor),
            Value::Table(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(Some(variants))))
            }
            other => Err(Mismatch::of(other, &format!("one of `{}`", variants.join("`, `")))),
        })
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    wanting! {
        deserialize_bool() Flag
        deserialize_f32() Number
        deserialize_f64() Number
        deserialize_str() Text
        deserialize_string() Text
        deserialize_seq() List
        deserialize_tuple(usize) Size
        deserialize_map() Table
    }

    forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple_struct identifier ignored_any
    }
}

fn visit_word<'de, V: Visitor<'de>>(
    word: &str,
    variants: &'static [&'static str],
    visitor: V,
) -> Result<V::Value, Mismatch> {
    let visit = |word| visitor.visit_enum(StrDeserializer::new(word));
    match find_word(word, variants.iter().copied()) {
        Some(variant) => visit(variant),
        // The enum may have a variant for any other word.
        None => visit(word).map_err(|_| Mismatch::unknown_variant(word, variants)),
    }
}

struct Elements<I>(I);

impl<'de, 'a, I: Iterator<Item = Reader<'a>>> SeqAccess<'de> for Elements<I> {
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Mismatch> {
        self.0.next().map(|element| element.guard(seed.deserialize(element))).transpose()
    }

    /// So that a definition's short lists get no spare room.
    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint().1
    }
}

struct Entries<'a> {
    table: &'a Reader<'a>,
    rest: std::slice::Iter<'a, Entry>,
    /// The keys of the type, if it has told them.
    fields: Option<&'static [&'static str]>,
    current: Option<&'a Entry>,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Mismatch> {
        let table = self.table;
        for entry in self.rest.by_ref().filter(|entry| entry.node.is_kept()) {
            let text = match self.fields {
                None => Some(entry.read_as()),
                Some(fields) => (table.at)
                    .recognize(entry, fields.iter().copied().chain(table.unread_keys()))
                    .filter(|key| table.unread_keys().all(|unread| unread != *key)),
            };
            if let Some(text) = text {
                self.current = Some(entry);
                let key = Key { table, entry, text };
                return key.guard(seed.deserialize(key)).map(Some);
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let entry = self.current.take().ok_or_else(|| Mismatch::custom("a value has no key"))?;
        let value = self.table.child(self.table.at.at(entry));
        value.guard(seed.deserialize(value))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

#[derive(Clone, Copy)]
struct Key<'a> {
    table: &'a Reader<'a>,
    entry: &'a Entry,
    text: &'a str,
}

impl Key<'_> {
    fn guard<T>(&self, result: Result<T, Mismatch>) -> Result<T, Mismatch> {
        let (table, entry) = (self.table.at, self.entry);
        let blame = |mismatch: &Mismatch| match mismatch {
            Mismatch::UnknownKey { known } => table.unknown_key(entry, known.iter().copied()),
            _ => {
                entry.node.fate.set(Fate::Stray);
                table.key_error(entry, mismatch.to_string()).advise_if(mismatch.help())
            }
        };
        result.inspect_err(|mismatch| {
            let mut blamed = self.table.attempt.blame.borrow_mut();
            blamed.get_or_insert_with(|| Blame::Mistake(blame(mismatch)));
        })
    }

    /// Keys are always text, also those of a game's map by level.
    fn visit_integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.text.parse() {
            Ok(number) => self.guard(visitor.visit_i64(number)),
            Err(_) => self.deserialize_any(visitor),
        }
    }
}

impl<'de> Deserializer<'de> for Key<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.guard(visitor.visit_str(self.text))
    }

    /// A type that takes a number or a table does not tell its keys, but all ours are lower case.
    /// Names are asked for as strings, and so keep their spelling.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.table.attempt.case {
            Case::Ignored if self.text.contains(char::is_uppercase) => {
                self.guard(visitor.visit_str(&self.text.to_lowercase()))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.guard(visitor.visit_newtype_struct(self))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.guard(visit_word(self.text, variants, visitor))
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct
        map struct ignored_any
    }
}
