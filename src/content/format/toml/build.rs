//! Builds a tree from the parser's events. It goes on past mistakes, so that each has a key path.

use std::borrow::Cow;
use std::iter::Peekable;

use toml_parser::decoder::ScalarKind;
use toml_parser::lexer::{Lexer, Token, TokenKind};
use toml_parser::parser::{self, Event, EventKind, EventReceiver, ValidateWhitespace};
use toml_parser::{ErrorSink, Raw, Source};

use super::mistake::{Cause, Mistake, Mistakes, TooDeep};
use super::tables::{Key, Origin, Tables, empty_table, push};
use crate::content::tree::{Depth, Node, Span, Value};

/// The parser wants all its tokens at once, so it is given whole lines of about so many.
const BATCH: usize = 4_096;

type Grammar = fn(&[Token], &mut dyn EventReceiver, &mut dyn ErrorSink);

/// A table that keys go into, unless a mistake has left none, and how deep it lies.
type Target<'a> = (Option<&'a mut Node>, Depth);

pub(super) struct Builder<'a> {
    source: Source<'a>,
    lexer: Lexer<'a>,
    events: Peekable<std::vec::IntoIter<Event>>,
    tables: Tables,
    mistakes: Mistakes,
}

impl<'a> Builder<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let source = Source::new(text);
        Self {
            source,
            lexer: source.lex(),
            events: Vec::new().into_iter().peekable(),
            tables: Tables::default(),
            mistakes: Mistakes::default(),
        }
    }

    /// In the order of the text.
    pub(super) fn into_mistakes(mut self) -> Vec<Mistake> {
        self.mistakes.0.sort_by_key(|mistake| mistake.span.start());
        self.mistakes.0
    }

    /// Reads the text as a file.
    pub(super) fn document(&mut self) -> Result<Node, TooDeep> {
        let mut root = empty_table(Span::default());
        let (mut table, mut depth) = (Some(&mut root), Depth::default());
        while !self.mistakes.is_full() && self.parse_more(BATCH, parser::parse_document)? {
            while let Some(event) = self.events.next() {
                match event.kind() {
                    EventKind::StdTableOpen | EventKind::ArrayTableOpen => {
                        (table, depth) = self.header(event, &mut root)?;
                    }
                    EventKind::SimpleKey => self.pair(event, (table.as_deref_mut(), depth))?,
                    _ => {}
                }
            }
        }
        tidy(&mut root);
        Ok(root)
    }

    /// Reads the text as one value.
    pub(super) fn lone_value(&mut self) -> Result<Node, TooDeep> {
        self.parse_more(usize::MAX, parser::parse_value)?;
        self.value(Depth::default())
    }

    /// Turns at least so many more tokens into events, and returns whether there were any.
    fn parse_more(&mut self, least: usize, grammar: Grammar) -> Result<bool, TooDeep> {
        let (mut tokens, mut open) = (Vec::new(), 0_usize);
        for token in self.lexer.by_ref() {
            tokens.push(token);
            match token.kind() {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => open += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    open = open.saturating_sub(1);
                }
                TokenKind::Newline if open == 0 && tokens.len() >= least => break,
                _ => {}
            }
            if open > Depth::MOST_BRACKETS {
                return Err(TooDeep(token.span().into()));
            }
        }
        tokens.shrink_to_fit();
        let mut events = Vec::new();
        let mut keep = |event: Event| {
            use EventKind::{Comment, Error, Newline, ValueSep, Whitespace};
            if !matches!(event.kind(), Whitespace | Comment | Newline | ValueSep | Error) {
                events.push(event);
            }
        };
        grammar(&tokens, &mut ValidateWhitespace::new(&mut keep, self.source), &mut self.mistakes);
        self.events = events.into_iter().peekable();
        Ok(!tokens.is_empty())
    }

    fn take(&mut self, kinds: &[EventKind]) -> Option<Event> {
        self.events.next_if(|event| kinds.contains(&event.kind()))
    }

    fn header<'t>(&mut self, open: Event, root: &'t mut Node) -> Result<Target<'t>, TooDeep> {
        let Some(first) = self.take(&[EventKind::SimpleKey]) else {
            return Ok((None, Depth::default()));
        };
        let ((table, depth), key) =
            self.path(first, (Some(root), Depth::default()), Origin::Implied)?;
        let close = self.take(&[EventKind::StdTableClose, EventKind::ArrayTableClose]);
        let span = close.map_or(key.span, |close| open.span().append(close.span()).into());
        let (table, depth) = match open.kind() {
            EventKind::StdTableOpen => (table.map(|it| self.tables.start(it, &key, span)), depth),
            _ => (table.map(|it| self.tables.append(it, &key, span)), depth.in_list()),
        };
        Ok((self.reported(table), allowed(depth, span)?))
    }

    /// Reads a key and its value.
    fn pair(&mut self, first: Event, target: Target<'_>) -> Result<(), TooDeep> {
        let ((table, depth), key) = self.path(first, target, Origin::Dotted)?;
        self.take(&[EventKind::KeyValSep]);
        let value = self.value(depth)?;
        let assigned = table.map(|table| self.tables.assign(table, &key, value));
        self.reported(assigned);
        Ok(())
    }

    /// Follows a dotted key to its last part. The depth is that of the value under that part.
    fn path<'t>(
        &mut self,
        first: Event,
        (mut table, mut depth): Target<'t>,
        by: Origin,
    ) -> Result<(Target<'t>, Key), TooDeep> {
        let mut key = self.key(first);
        while self.take(&[EventKind::KeySep]).is_some()
            && let Some(next) = self.take(&[EventKind::SimpleKey])
        {
            depth = allowed(depth.under(&key.text), key.span)?;
            // A part that is missing has been reported, and has no place to tell its table by.
            let is_written = key.span.start() < key.span.end();
            let passed =
                table.filter(|_| is_written).map(|table| self.tables.pass(table, &key, by));
            (table, key) = (self.reported(passed), self.key(next));
        }
        Ok(((table, depth.under(&key.text)), key))
    }

    fn key(&mut self, event: Event) -> Key {
        let mut text = Cow::Borrowed("");
        self.raw(event).decode_key(&mut text, &mut self.mistakes);
        Key { text: (*text).into(), span: event.span().into() }
    }

    /// A value that is missing is null. The parser has reported it.
    fn value(&mut self, depth: Depth) -> Result<Node, TooDeep> {
        use EventKind::{ArrayClose, ArrayOpen, InlineTableClose, InlineTableOpen, Scalar};
        let Some(first) = self.take(&[Scalar, ArrayOpen, InlineTableOpen]) else {
            return Ok(Node::new(Value::Null, Span::default()));
        };
        let span = first.span().into();
        if first.kind() == Scalar {
            return Ok(Node::new(self.scalar(first), span));
        }
        let depth = allowed(depth, span)?;
        let (mut node, close) = if first.kind() == ArrayOpen {
            let mut list = Vec::new();
            let starts_a_value =
                |it: &Event| matches!(it.kind(), Scalar | ArrayOpen | InlineTableOpen);
            while self.events.peek().is_some_and(starts_a_value) {
                push(&mut list, self.value(depth.in_list())?);
            }
            (Node::new(Value::List(list), span), ArrayClose)
        } else {
            let mut table = empty_table(span);
            while let Some(key) = self.take(&[EventKind::SimpleKey]) {
                self.pair(key, (Some(&mut table), depth))?;
            }
            (table, InlineTableClose)
        };
        node.span = first.span().append(self.take(&[close]).unwrap_or(first).span()).into();
        Ok(node)
    }

    fn scalar(&mut self, event: Event) -> Value {
        let (mut text, earlier) = (Cow::Borrowed(""), self.mistakes.0.len());
        let value = match self.raw(event).decode_scalar(&mut text, &mut self.mistakes) {
            ScalarKind::String => Ok(Value::Text((*text).into())),
            ScalarKind::Boolean(value) => Ok(Value::Bool(value)),
            ScalarKind::DateTime => (text.parse::<toml_datetime::Datetime>())
                .map(|time| Value::Text(time.to_string().into()))
                .map_err(|error| Cause::Syntax(error.to_string())),
            ScalarKind::Float => text.parse().map(Value::Float).map_err(|_| Cause::TooLarge),
            ScalarKind::Integer(radix) => (i64::from_str_radix(&text, radix.value()))
                .map(Value::Signed)
                .or_else(|_| u64::from_str_radix(&text, radix.value()).map(Value::Unsigned))
                .map_err(|_| Cause::TooLarge),
        };
        value.unwrap_or_else(|cause| {
            if self.mistakes.0.len() == earlier {
                self.mistakes.add(event.span().into(), cause);
            }
            Value::Null
        })
    }

    fn raw(&self, event: Event) -> Raw<'a> {
        self.source.get(event).expect("events lie in their source")
    }

    fn reported<T>(&mut self, outcome: Option<Result<T, Mistake>>) -> Option<T> {
        outcome?.map_err(|Mistake { span, cause }| self.mistakes.add(span, cause)).ok()
    }
}

/// The depth of a table or a list, if it is within the limit.
fn allowed(depth: Depth, span: Span) -> Result<Depth, TooDeep> {
    if depth.is_too_deep() { Err(TooDeep(span)) } else { Ok(depth) }
}

/// Frees spare room, and puts each table where its own header is.
fn tidy(node: &mut Node) {
    match &mut node.value {
        Value::List(list) => {
            list.shrink_to_fit();
            list.iter_mut().for_each(tidy);
        }
        Value::Table(entries) => {
            entries.shrink_to_fit();
            entries.sort_unstable_by_key(|entry| entry.key_span.start());
            entries.iter_mut().for_each(|entry| tidy(&mut entry.node));
        }
        _ => {}
    }
}
