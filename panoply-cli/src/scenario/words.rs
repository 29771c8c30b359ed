//! Splits a line into words.
//!
//! A shell's rules would not do: designers write `packs\base` and `hunter's_bow` unquoted.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Word {
    /// Without its quotes.
    pub(super) text: String,
    /// Whether it is a bare `=`, or the sign of a comparison. Those are words of their own with or
    /// without spaces around them.
    pub(super) is_equals: bool,
    pub(super) span: Range<usize>,
}

/// The words before any comment.
pub(super) fn split(line: &str) -> Result<Vec<Word>, String> {
    let words = split_from(line, 0)?;
    let compares = words.first().is_some_and(|first| {
        ["expect", "until"].iter().any(|verb| first.text.eq_ignore_ascii_case(verb))
    });
    let Some(span) = compares.then(|| sign(line, &words)).flatten() else { return Ok(words) };
    let (before, after) = (split_from(&line[..span.start], 0)?, split_from(line, span.end)?);
    let sign = Word { text: line[span.clone()].into(), is_equals: true, span };
    Ok([before, vec![sign], after].concat())
}

/// Where a line has the sign of its comparison. Elsewhere `<`, `>` and `!` are plain letters.
fn sign(line: &str, words: &[Word]) -> Option<Range<usize>> {
    if let Some(Word { span, .. }) = words.iter().find(|word| word.is_equals) {
        let is_longer = line[..span.start].ends_with(['<', '>', '!']);
        return Some(span.start - usize::from(is_longer)..span.end);
    }
    let written = |word: &Word| &line[word.span.clone()];
    let alone = words.iter().find(|word| matches!(written(word), "<" | ">"));
    alone.into_iter().chain(words).find_map(|word| {
        let mut signs = written(word).match_indices(['<', '>']).map(|(at, _)| word.span.start + at);
        // Text that stops inside quotes cannot be split.
        let at = signs.find(|&at| split_from(&line[..at], word.span.start).is_ok())?;
        Some(at..at + 1)
    })
}

fn split_from(line: &str, start: usize) -> Result<Vec<Word>, String> {
    let mut words = Vec::new();
    let mut rest = line[start..].trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let is_equals = rest.starts_with('=');
        let (text, after) = if is_equals { ("=".into(), &rest[1..]) } else { word(rest)? };
        let span = line.len() - rest.len()..line.len() - after.len();
        words.push(Word { text, is_equals, span });
        rest = after.trim_start();
    }
    Ok(words)
}

/// The word that `text` starts with, and what follows it.
fn word(text: &str) -> Result<(String, &str), String> {
    let mut word = String::new();
    let mut closing = None;
    for (at, c) in text.char_indices() {
        match (closing, c) {
            (Some(quote), _) if c == quote => closing = None,
            (None, '"') => closing = Some('"'),
            (None, '“') => closing = Some('”'),
            (None, '\'') if at == 0 => closing = Some('\''),
            (None, _) if c.is_whitespace() || c == '=' || c == '#' => {
                return Ok((word, &text[at..]));
            }
            _ => word.push(c),
        }
    }
    closing.map_or(Ok((word, "")), |quote| Err(format!("a closing {quote} is missing")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(line: &str) -> Vec<String> {
        split(line).unwrap().into_iter().map(|word| word.text).collect()
    }

    #[test]
    fn quotes_keep_spaces_and_hashes() {
        assert_eq!(
            texts(r#"a "b #c" 'd e' “f g” h."i j" # k"#),
            ["a", "b #c", "d e", "f g", "h.i j"]
        );
        assert!(split("use \"my pack").is_err());
    }

    #[test]
    fn backslashes_and_apostrophes_are_plain_letters() {
        assert_eq!(texts(r"packs\base hunter's_bow"), [r"packs\base", "hunter's_bow"]);
    }

    #[test]
    fn the_sign_of_a_comparison_needs_no_spaces() {
        for sign in ["<", "<=", ">", ">=", "!=", "="] {
            assert_eq!(texts(&format!("until time{sign}3")), ["until", "time", sign, "3"]);
            assert_eq!(texts(&format!("expect 'a<b' {sign} 3")), ["expect", "a<b", sign, "3"]);
        }
        assert_eq!(texts("expect name a<b = <c>"), ["expect", "name", "a<b", "=", "<c>"]);
    }

    #[test]
    fn an_equals_sign_needs_no_spaces() {
        assert_eq!(texts("level=2\tRank = 3"), ["level", "=", "2", "Rank", "=", "3"]);
    }
}
