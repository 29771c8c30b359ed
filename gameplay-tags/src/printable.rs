//! Names as they are safe to print.

use std::borrow::Cow;

/// The text with each control character escaped, as `\n` or `\u{1b}`. A name or a path can come
/// from a stranger's file, and a terminal would obey such characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_control(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}

/// Unicode's line separators and its controls of writing direction count too.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
