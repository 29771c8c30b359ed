//! Unreal's tag lists and tag redirects. Every other setting in such a file is passed over.
//!
//! ```ini
//! +GameplayTagList=(Tag="State.Stunned",DevComment="No moving, no casting")
//! +GameplayTagRedirects=(OldTagName="State.Dazed",NewTagName="State.Stunned")
//! ```

use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;
use crate::content::tree::{Entry, Node, Span, Value};

pub(in crate::content) fn parse(file: &File) -> Document {
    let (mut tags, mut redirects) = (Vec::new(), Vec::new());
    let text_node = |text: &str| Node::new(Value::Text(text.into()), file.span_of(text));
    for line in file.text.lines() {
        let Some((key, value)) = line.split_once('=') else { continue };
        // A line with `-` or `!` takes from the engine's own settings, which are not here.
        let key = key.trim().trim_start_matches(['+', '.']).to_ascii_lowercase();
        let field = |name| field(file, value.trim(), name);
        let outcome = match key.as_str() {
            "gameplaytaglist" | "restrictedgameplaytaglist" => {
                field("Tag").map(|tag| tags.push(text_node(tag)))
            }
            "gameplaytagredirects" => field("OldTagName").and_then(|old| {
                redirects.push(Entry::new(old, file.span_of(old), text_node(field("NewTagName")?)));
                Ok(())
            }),
            _ => Ok(()),
        };
        outcome.unwrap_or_else(|error| file.report(error));
    }
    if tags.is_empty() && redirects.is_empty() {
        return Document::Other;
    }
    let nowhere = Span::default();
    let redirects = Node::under("tags", Node::new(Value::Table(redirects), nowhere));
    let entries = vec![
        Entry::new("declared_tags", nowhere, Node::new(Value::List(tags), nowhere)),
        Entry::new("redirects", nowhere, redirects),
    ];
    Document::Pack(Node::new(Value::Table(entries), nowhere))
}

/// The value of one field in `(Name="value",Other=value)`, as a slice of the file's text.
fn field<'a>(file: &File, text: &'a str, name: &str) -> Result<&'a str, Diagnostic> {
    let error = |message: String| file.error(file.span_of(text), message);
    let fields = fields(text).ok_or_else(|| {
        error("this is not a list of fields in round brackets".into())
            .advise(format!("write it as ({name}=\"A.B\"), and close each quote and bracket"))
    })?;
    let mut pairs = fields.into_iter().filter_map(|field| field.split_once('='));
    let (_, value) = (pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)))
        .ok_or_else(|| error(format!("this has no `{name}`")))?;
    Ok(value.trim().trim_matches('"'))
}

/// What lies between the commas in the brackets. A comment in quotes may hold any of those.
fn fields(text: &str) -> Option<Vec<&str>> {
    let text = text.strip_prefix('(')?;
    let (mut fields, mut start, mut is_quoted) = (Vec::new(), 0, false);
    let mut symbols = text.char_indices();
    while let Some((at, symbol)) = symbols.next() {
        match symbol {
            '\\' if is_quoted => _ = symbols.next(),
            '"' => is_quoted = !is_quoted,
            ',' | ')' if !is_quoted => {
                fields.push(&text[start..at]);
                start = at + 1;
                if symbol == ')' {
                    return Some(fields);
                }
            }
            _ => {}
        }
    }
    None
}
