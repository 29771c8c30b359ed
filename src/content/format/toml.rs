//! TOML.

use definition_kit::__private::Segments;
use definition_kit::{KeyPath, Segment};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Error};
use toml_parser::lexer::TokenKind;

use super::Document;
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::tree::{Entry, MAX_DEPTH, Node, Span, Value, too_deep};

/// After one syntax error the parser is guessing, so a long list of them helps nobody.
const MOST_SYNTAX_ERRORS: usize = 10;

/// Collecting every syntax error takes many times the file's size in memory, so a larger file
/// gets only its first.
const MOST_BYTES_TO_RECOVER: usize = 1 << 20;

pub(super) fn parse(file: &File) -> Result<Document, Diagnostic> {
    check_brackets(file)?;
    match DeTable::parse(&file.text) {
        Ok(root) => Ok(Document::Pack(root_node(file, root.into_inner())?)),
        Err(first) => {
            report_syntax_errors(file, first);
            Ok(Document::Malformed)
        }
    }
}

/// Refuses deep nesting early, because the parser stores every token before it checks any.
fn check_brackets(file: &File) -> Result<(), Diagnostic> {
    let mut depth = 0_usize;
    for token in toml_parser::Source::new(&file.text).lex() {
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(file.error((token.span().start()..token.span().end()).into(), too_deep()));
        }
    }
    Ok(())
}

fn root_node(file: &File, root: DeTable) -> Result<Node, Diagnostic> {
    node(file, Spanned::new(0..0, DeValue::Table(root)), 0)
}

fn node(file: &File, value: Spanned<DeValue>, depth: usize) -> Result<Node, Diagnostic> {
    let span = Span::from(value.span());
    let too_large = || file.error(span, "this number is too large");
    let value = match value.into_inner() {
        DeValue::Array(_) | DeValue::Table(_) if depth > MAX_DEPTH => {
            return Err(file.error(span, too_deep()));
        }
        DeValue::Boolean(value) => Value::Bool(value),
        DeValue::String(text) => Value::Text(text.into()),
        DeValue::Datetime(time) => Value::Text(time.to_string().into()),
        DeValue::Integer(number) => (i64::from_str_radix(number.as_str(), number.radix()))
            .map(Value::Signed)
            .or_else(|_| u64::from_str_radix(number.as_str(), number.radix()).map(Value::Unsigned))
            .map_err(|_| too_large())?,
        DeValue::Float(number) => Value::Float(number.as_str().parse().map_err(|_| too_large())?),
        DeValue::Array(list) => {
            let elements = list.into_iter().map(|element| node(file, element, depth + 1));
            Value::List(elements.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut entries = Vec::with_capacity(table.len());
            for (key, value) in table {
                let value = node(file, value, depth + 1)?;
                entries.push(Entry::new(key.get_ref(), key.span().into(), value));
            }
            entries.sort_by_key(|entry| entry.key_span.start());
            Value::Table(entries)
        }
    };
    Ok(Node::new(value, span))
}

fn report_syntax_errors(file: &File, first: Error) {
    let mut errors = match file.text.len() {
        ..=MOST_BYTES_TO_RECOVER => DeTable::parse_recoverable(&file.text).1,
        _ => vec![first],
    };
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    errors.truncate(MOST_SYNTAX_ERRORS);
    let mut diagnostics: Vec<_> = errors.iter().map(|error| syntax_error(file, error)).collect();
    diagnostics.dedup_by_key(|diagnostic| diagnostic.line());
    diagnostics.into_iter().for_each(|diagnostic| file.report(diagnostic));
}

fn syntax_error(file: &File, error: &Error) -> Diagnostic {
    let Some(range) = error.span() else {
        // The one error that has no place is a dotted key with too many parts.
        let message = error.message().replace("recursion limit", &too_deep());
        return Diagnostic::error(message).in_file(file.name());
    };
    let span = Span::from(range.clone());
    if error.message() == "duplicate key"
        && let Some(key) = file.text.get(range).map(|key| key.trim_matches(['"', '\'']))
    {
        let error = file.error(span, format!("`{key}` is defined twice"));
        let first = redefined_table(file, span)
            .or_else(|| last_entry(&tree_before(file, span.start())?, &|entry| *entry.key == *key));
        return match first {
            Some((path, first)) => error.under(&path).first_defined_at(file.place(first)),
            None => error,
        };
    }
    let path = tree_before(file, span.start()).and_then(|root| last_entry(&root, &|_| true));
    file.error(span, format!("this is not valid TOML: {}", error.message()))
        .under(&path.unwrap_or_default().0)
}

/// As much as the parser can make of the text before an offset.
fn tree_before(file: &File, offset: usize) -> Option<Node> {
    let (root, _) = DeTable::parse_recoverable(file.text.get(..offset)?);
    root_node(file, root.into_inner()).ok()
}

/// If the line at `span` is a `[header]`, the earlier table that it names.
fn redefined_table(file: &File, span: Span) -> Option<(KeyPath, Span)> {
    let line_start = file.text.get(..span.start())?.rfind('\n').map_or(0, |newline| newline + 1);
    let line = file.text[line_start..].lines().next()?.trim_start();
    let header = DeTable::parse(line).ok().filter(|_| line.starts_with('['))?;
    let header = root_node(file, header.into_inner()).ok()?;

    let root = tree_before(file, line_start)?;
    let (mut path, mut table, mut first) = (Vec::new(), &root, None);
    for part in std::iter::successors(header.entries().first(), |part| part.node.entries().first())
    {
        let entry = table.entries().iter().find(|entry| entry.key == part.key)?;
        path.push(Segment::from(&*entry.key));
        (table, first) = (&entry.node, Some(entry.key_span));
    }
    Some((path.into_iter().collect(), first?))
}

/// The path and the key of the wanted entry that was written last.
fn last_entry(node: &Node, is_wanted: &dyn Fn(&Entry) -> bool) -> Option<(KeyPath, Span)> {
    let within = |segment: Segment, child: &Node| {
        let (rest, key) = last_entry(child, is_wanted)?;
        Some(([segment].into_iter().chain(rest.segments().iter().cloned()).collect(), key))
    };
    let entries = node.entries().iter().filter_map(|entry| {
        let itself = || (KeyPath::from_iter([Segment::from(&*entry.key)]), entry.key_span);
        within(Segment::from(&*entry.key), &entry.node).or_else(|| is_wanted(entry).then(itself))
    });
    let elements = node.elements().iter().enumerate();
    let elements = elements.filter_map(|(index, element)| within(index.into(), element));
    entries.chain(elements).max_by_key(|(_, key)| key.start())
}
