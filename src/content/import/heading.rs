//! What the heading of a column says about it.

use super::number::is_number;

/// Words that may stand before a level, as in `Level 5`, or above a column of levels.
const LEVEL_WORDS: [&str; 13] = [
    "level",
    "levels",
    "lvl",
    "lv",
    "l",
    "rank",
    "tier",
    "time",
    "stufe",
    "niveau",
    "nivel",
    "livello",
    "уровень",
];

const NOTE_WORDS: [&str; 8] =
    ["note", "notes", "comment", "comments", "devcomment", "description", "remark", "remarks"];

/// Whether it is one of these words. Unreal's editor puts spaces between the words of a heading.
fn is_one_of(heading: &str, words: &[&str]) -> bool {
    const LONGEST: usize = 40;
    heading.len() <= LONGEST && words.contains(&&*heading.replace([' ', '_'], "").to_lowercase())
}

pub(super) fn is_base(heading: &str) -> bool {
    is_one_of(heading, &["basevalue"])
}

pub(super) fn is_tag(heading: &str) -> bool {
    is_one_of(heading, &["tag", "tags", "gameplaytag"])
}

/// Whether it is the heading of the rows' names, and could not be a row's name itself.
pub(super) fn is_name(heading: &str) -> bool {
    is_one_of(heading, &["---", "name", "rowname"])
}

/// Whether it is a usual first cell of a curve table's header.
pub(super) fn is_corner(heading: &str) -> bool {
    is_name(heading) || is_level_word(heading) || is_one_of(heading, &["", "curve", "attribute"])
}

pub(super) fn is_level_word(heading: &str) -> bool {
    is_one_of(heading, &LEVEL_WORDS)
}

pub(super) fn is_notes(heading: &str) -> bool {
    is_comment(heading) || is_one_of(heading, &NOTE_WORDS)
}

/// Whether a row or a column that starts with this cell is passed over.
pub(in crate::content) fn is_comment(cell: &str) -> bool {
    (cell.starts_with('#') && !is_failed_formula(cell)) || cell.starts_with("//")
}

/// A spreadsheet writes `#DIV/0!`, `#NAME?` or `#N/A` in place of a value that it cannot work out.
pub(in crate::content) fn is_failed_formula(cell: &str) -> bool {
    let Some(word) = cell.strip_prefix('#') else {
        return cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
    };
    let is_one_word = !cell.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    is_one_word && (word.ends_with(['!', '?']) || ["N/A", "NV", "N/D"].contains(&word))
}

/// The word and the number of a level such as `Level 5` or `Lv.5`. The word of `5` is empty.
pub(super) fn split_level(heading: &str) -> Option<(&str, &str)> {
    let rest = heading.trim_start_matches(char::is_alphabetic);
    let word = &heading[..heading.len() - rest.len()];
    let rest = if word.is_empty() {
        rest
    } else {
        rest.strip_prefix(['.', '_', '-', ':']).unwrap_or(rest)
    };
    Some((word, rest.trim_start())).filter(|(_, number)| is_number(number))
}

/// Whether it is a level by itself. With any other word, only the header around it can tell.
pub(super) fn is_level(heading: &str) -> bool {
    split_level(heading).is_some_and(|(word, _)| word.is_empty() || is_level_word(word))
}

/// Whether it reads as `Set.Attribute`, and not as a number or a sentence.
pub(super) fn is_dotted_name(cell: &str) -> bool {
    let is_a_part = |part: &str| part.starts_with(char::is_alphabetic) && !part.contains(' ');
    cell.contains('.') && cell.split('.').all(is_a_part)
}
