//! TOML. `toml_parser` knows its syntax, and the tree is built here: a general one would take forty
//! times the size of the text.

mod build;
mod mistake;
mod tables;
#[cfg(test)]
mod tests;

use build::Builder;
use definition_kit::__private::Segments;
use definition_kit::{KeyPath, Segment};
use mistake::{Cause, Mistake};

use super::{Document, slips};
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::tree::{Entry, Node, Span, Value, too_deep};

/// After one syntax error the parser is guessing, so a long list of them helps nobody.
const MOST_SYNTAX_ERRORS: usize = 10;

pub(super) fn parse(file: &File) -> Result<Document, Diagnostic> {
    let mut builder = Builder::new(&file.text);
    let root = builder.document().map_err(|deep| file.error(deep.0, too_deep()))?;
    let mistakes = builder.into_mistakes();
    if mistakes.is_empty() {
        return Ok(Document::Pack(root));
    }
    let first = mistakes.iter().take(MOST_SYNTAX_ERRORS);
    let mut diagnostics = Vec::from_iter(first.map(|mistake| explain(file, &root, mistake)));
    diagnostics.dedup_by_key(|diagnostic| diagnostic.line());
    diagnostics.into_iter().for_each(|diagnostic| file.report(diagnostic));
    Ok(Document::Malformed)
}

/// The value in a spreadsheet's cell, or why it is none. All of it is at the cell's span.
pub(in crate::content) fn parse_cell(text: &str, span: Span) -> Result<Node, String> {
    fn move_to(node: &mut Node, span: Span) {
        node.span = span;
        match &mut node.value {
            Value::List(list) => list.iter_mut().for_each(|element| move_to(element, span)),
            Value::Table(entries) => entries.iter_mut().for_each(|entry| {
                entry.key_span = span;
                move_to(&mut entry.node, span);
            }),
            _ => {}
        }
    }
    let mut builder = Builder::new(text);
    let mut node = builder.lone_value().map_err(|_| too_deep())?;
    let cause = match builder.into_mistakes().into_iter().next().map(|it| it.cause) {
        Some(Cause::TooLarge) => return Err(TOO_LARGE.into()),
        Some(Cause::Syntax(cause)) => cause,
        Some(Cause::Repeat { .. }) => "duplicate key".into(),
        None => {
            move_to(&mut node, span);
            return Ok(node);
        }
    };
    let cause = slips::on_line(text, 0).unwrap_or(cause);
    Err(format!("this cell starts like a TOML value, but is not one: {cause}"))
}

const TOO_LARGE: &str = "this number is too large";

/// `root` is as much as could be made of the file.
fn explain(file: &File, root: &Node, &Mistake { span, ref cause }: &Mistake) -> Diagnostic {
    let path_of_key_by = |offset| last_key_by(root, offset).unwrap_or_default().0;
    match cause {
        Cause::TooLarge => file.error(span, TOO_LARGE),
        Cause::Repeat { first } => {
            let key = file.written(span).trim_matches(['"', '\'']);
            (file.error(span, format!("`{key}` is defined twice")))
                .under(&path_of_key_by(first.end()))
                .first_defined_at(file.place(*first))
        }
        Cause::Syntax(cause) => (file.error(span, format!("this is not valid TOML: {cause}")))
            .under(&path_of_key_by(span.start()))
            .advise_if(slips::on_line(&file.text, span.start())),
    }
}

/// The path of the last key that is written in full before an offset, and where that key starts.
fn last_key_by(node: &Node, offset: usize) -> Option<(KeyPath, usize)> {
    let within = |segment: Segment, child: &Node| {
        let (rest, start) = last_key_by(child, offset)?;
        Some(([segment].into_iter().chain(rest.segments().iter().cloned()).collect(), start))
    };
    let entries = node.entries().iter().filter_map(|Entry { key, key_span, node, .. }| {
        let itself = || (KeyPath::from_iter([Segment::from(&**key)]), key_span.start());
        let is_before = key_span.start() < offset && key_span.end() <= offset;
        let both = within(Segment::from(&**key), node).into_iter().chain(is_before.then(itself));
        both.max_by_key(|&(_, start)| start)
    });
    let elements = node.elements().iter().enumerate();
    let elements = elements.filter_map(|(index, element)| within(index.into(), element));
    entries.chain(elements).max_by_key(|&(_, start)| start)
}
