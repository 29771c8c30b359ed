//! Unreal's tag lists and tag redirects. Every other setting in such a file is passed over.
//!
//! ```ini
//! +GameplayTagList=(Tag="State.Stunned",DevComment="No moving, no casting")
//! +GameplayTagRedirects=(OldTagName="State.Dazed",NewTagName="State.Stunned")
//! ```

use gameplay_tags::__private::same_name;

use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;
use crate::content::mismatch::is_near_miss;
use crate::content::tree::{Entry, Node, Span, Value};

const TAGS: &str = "GameplayTagList";
const RESTRICTED_TAGS: &str = "RestrictedGameplayTagList";
const REDIRECTS: &str = "GameplayTagRedirects";

/// One of the file's lists, as slices of its text. Each entry is a tag, or an old and a new tag.
struct List<'a> {
    key: &'static str,
    entries: Vec<(&'a str, &'a str)>,
}

impl<'a> List<'a> {
    /// Does what a line says. Its key starts with `-` to take an entry back, and `!` to take all.
    fn edit(&mut self, file: &File, key: &str, value: &'a str) -> Result<(), Diagnostic> {
        if key.starts_with('!') {
            self.entries.clear();
            return Ok(());
        }
        let entry = match self.key {
            REDIRECTS => (field(file, value, "OldTagName")?, field(file, value, "NewTagName")?),
            _ => (field(file, value, "Tag")?, ""),
        };
        if key.starts_with('-') {
            self.entries.retain(|it| !(same_name(it.0, entry.0) && same_name(it.1, entry.1)));
        } else {
            self.entries.push(entry);
        }
        Ok(())
    }
}

pub(in crate::content) fn parse(file: &File) -> Document {
    let mut lists = [TAGS, RESTRICTED_TAGS, REDIRECTS].map(|key| List { key, entries: Vec::new() });
    let mut may_hold_tags = true;
    for line in file.text.lines().map(str::trim) {
        if line.starts_with('[') {
            may_hold_tags = line.to_lowercase().contains("tag");
        } else if !line.is_empty() && !line.starts_with([';', '#', '/']) {
            let (key, value) = line.split_once('=').unwrap_or((line, ""));
            let (name, value) = (key.trim_start_matches(['+', '.', '-', '!']).trim(), value.trim());
            let outcome = match lists.iter_mut().find(|list| same_name(list.key, name)) {
                Some(list) => list.edit(file, key, if value.is_empty() { line } else { value }),
                None => check_other_line(file, line, name, value, may_hold_tags),
            };
            outcome.unwrap_or_else(|error| file.report(error));
        }
    }

    let text_node = |text: &str| Node::new(Value::Text(text.into()), file.span_of(text));
    let [tags, restricted, redirects] = lists.map(|list| list.entries.into_iter());
    let tags: Vec<_> = tags.chain(restricted).map(|(tag, _)| text_node(tag)).collect();
    let redirects: Vec<_> =
        redirects.map(|(old, new)| Entry::new(old, file.span_of(old), text_node(new))).collect();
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

/// Refuses a line that is meant to declare or rename a tag, and would be passed over.
fn check_other_line(
    file: &File,
    line: &str,
    key: &str,
    value: &str,
    may_hold_tags: bool,
) -> Result<(), Diagnostic> {
    let first_word = key.split([' ', '(', ':']).next().unwrap_or(key);
    let has_field = |name| may_hold_tags && field_in(value, name).is_some();
    let meant =
        [TAGS, RESTRICTED_TAGS, REDIRECTS].into_iter().find(|it| is_near_miss(first_word, it));
    let meant =
        meant.or(has_field("Tag").then_some(TAGS)).or(has_field("OldTagName").then_some(REDIRECTS));
    if let Some(meant) = meant {
        let error = file.error(file.span_of(key), format!("there is no setting `{key}`"));
        return Err(error.advise(format!("did you mean `{meant}`? Write `+{meant}=(…)`")));
    }
    let tag = key.trim_matches(['"', ',']);
    let is_one_word = !tag.is_empty() && !tag.contains(char::is_whitespace);
    if may_hold_tags && is_one_word && !line.contains('=') {
        let error = file.error(file.span_of(line), format!("`{tag}` alone declares no tag"));
        return Err(error.advise(format!("write `+{TAGS}=(Tag=\"{tag}\")`")));
    }
    Ok(())
}

/// The value of one field in `(Name="value",Other=value)`, as a slice of the file's text.
fn field<'a>(file: &File, text: &'a str, name: &str) -> Result<&'a str, Diagnostic> {
    let error = |message: String| file.error(file.span_of(text), message);
    let value = field_in(text, name).ok_or_else(|| match fields(text) {
        Some(_) => error(format!("this has no `{name}`")),
        None => error("this is not a list of fields in round brackets".into())
            .advise(format!("write it as ({name}=\"A.B\"), and close each quote and bracket")),
    })?;
    if value.contains(['“', '”', '„']) {
        return Err(
            error("this has curly quotes".into()).advise("write straight ones, as in \"A.B\"")
        );
    }
    Ok(value)
}

fn field_in<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = fields(text)?.into_iter().filter_map(|field| field.split_once('='));
    let (_, value) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
    Some(value.trim().trim_matches('"'))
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
