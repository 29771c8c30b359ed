//! Numbers as spreadsheets write them: `1234.5`, `1,234.5`, `1.234,5`, `1 234,5` or `10%`.

/// What separates the whole part of a number from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::content) enum Mark {
    Point,
    Comma,
}

impl Mark {
    fn of(symbol: char) -> Option<Self> {
        match symbol {
            '.' => Some(Self::Point),
            ',' => Some(Self::Comma),
            _ => None,
        }
    }

    fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// What a number shows of its decimal mark.
enum Evidence {
    None,
    Decimal(Mark),
    /// As in `1,250`: a fraction, or thousands.
    Ambiguous(Mark),
}

/// The number before a percent sign, if it has one.
fn percentage(text: &str) -> Option<&str> {
    text.strip_suffix('%').map(str::trim_end)
}

fn evidence(text: &str) -> Evidence {
    let text = percentage(text).unwrap_or(text);
    let Some((at, mark)) = text.char_indices().rev().find_map(|(at, c)| Some((at, Mark::of(c)?)))
    else {
        return Evidence::None;
    };
    let (whole, rest) = (text[..at].trim_start_matches(SIGNS), &text[at + 1..]);
    if whole.contains(mark.symbol()) {
        Evidence::Decimal(mark.other())
    } else if is_first_group(whole) && is_later_group(rest) {
        Evidence::Ambiguous(mark)
    } else {
        Evidence::Decimal(mark)
    }
}

const SIGNS: [char; 3] = ['+', '-', MINUS];
const MINUS: char = '\u{2212}';

fn is_first_group(text: &str) -> bool {
    matches!(text.len(), 1..=3) && !text.starts_with('0') && is_digits(text)
}

fn is_later_group(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The finite number that `text` is with this decimal mark.
fn parse(text: &str, decimal: Mark) -> Option<f64> {
    // An exponent rounds once, where a division by 100 would round a second time.
    let (text, scale) = percentage(text).map_or((text, ""), |number| (number, "e-2"));
    let digits = text.strip_prefix(SIGNS).unwrap_or(text);
    let sign = if text.starts_with(['-', MINUS]) { '-' } else { '+' };
    let (whole, fraction) = digits.split_at(digits.find(decimal.symbol()).unwrap_or(digits.len()));

    let is_separator = |c: char| c.is_whitespace() || "'’".contains(c) || Mark::of(c).is_some();
    let groups: Vec<_> = whole.split(is_separator).collect();
    if let [first, later @ ..] = &groups[..]
        && !later.is_empty()
        && !(is_first_group(first) && later.iter().all(|group| is_later_group(group)))
    {
        return None;
    }
    let plain =
        format!("{sign}{}{}{scale}", groups.concat(), fraction.replace(decimal.symbol(), "."));
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether it is a number in any notation.
pub(in crate::content) fn is_number(text: &str) -> bool {
    parse(text, Mark::Point).or_else(|| parse(text, Mark::Comma)).is_some()
}

#[derive(Debug, PartialEq, Eq)]
pub(in crate::content) enum BadNumber {
    NotANumber,
    Ambiguous,
}

/// How one file writes numbers, which decides those that could be read in two ways.
#[derive(Clone, Copy, Debug)]
pub(in crate::content) enum Notation {
    /// Some of its numbers can be read in only one way, and they agree.
    Shown(Mark),
    /// None shows it, but the delimiter suggests it.
    Usual(Mark),
    /// Its numbers disagree.
    Mixed,
}

impl Notation {
    pub(super) const POINT: Self = Self::Shown(Mark::Point);

    /// A workbook's numbers come with a point. Only its text can have a comma, of either meaning.
    pub(super) const OF_WORKBOOKS: Self = Self::Usual(Mark::Point);

    /// Whether some number has a decimal point, so that a comma is no decimal mark.
    pub(super) fn has_points(self) -> bool {
        matches!(self, Self::Shown(Mark::Point))
    }

    /// The notation of a table with this delimiter and these cells.
    pub(super) fn of<'a>(delimiter: u8, cells: impl Iterator<Item = &'a str>) -> Self {
        let mut shown = cells.filter_map(|cell| match evidence(cell) {
            Evidence::Decimal(mark) => parse(cell, mark).map(|_| mark),
            _ => None,
        });
        match shown.next() {
            Some(first) if shown.all(|mark| mark == first) => Self::Shown(first),
            Some(_) => Self::Mixed,
            // A spreadsheet writes semicolons where the comma is taken.
            None if delimiter == b';' => Self::Usual(Mark::Comma),
            None => Self::Usual(Mark::Point),
        }
    }

    pub(in crate::content) fn read(self, text: &str) -> Result<f64, BadNumber> {
        let decimal = match (evidence(text), self) {
            (Evidence::None, _) => Mark::Point,
            (Evidence::Decimal(mark), _) => mark,
            (Evidence::Ambiguous(_), Self::Shown(shown)) => shown,
            (Evidence::Ambiguous(mark), Self::Usual(usual)) if mark == usual => mark,
            (Evidence::Ambiguous(_), _) => return Err(BadNumber::Ambiguous),
        };
        parse(text, decimal).ok_or(BadNumber::NotANumber)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_first(delimiter: u8, cells: &[&str]) -> Result<f64, BadNumber> {
        Notation::of(delimiter, cells.iter().copied()).read(cells[0])
    }

    #[test]
    fn a_number_with_one_reading_is_read_in_any_table() {
        for text in
            ["1234.5", "1234,5", "1,234.5", "1.234,5", "1\u{a0}234,5", "1'234.5", "1.2345E3"]
        {
            assert_eq!(read_first(b',', &[text]), Ok(1234.5), "{text}");
            assert_eq!(read_first(b';', &[text]), Ok(1234.5), "{text}");
        }
        assert_eq!(read_first(b',', &["\u{2212}0,125"]), Ok(-0.125));
        assert_eq!(read_first(b';', &["1.000.000"]), Ok(1e6));
    }

    #[test]
    fn the_other_numbers_and_then_the_delimiter_settle_a_second_reading() {
        assert_eq!(read_first(b';', &["1.250", "0,5"]), Ok(1250.0));
        assert_eq!(read_first(b';', &["1.250", "0.5"]), Ok(1.25));
        assert_eq!(read_first(b';', &["1,250"]), Ok(1.25));
        assert_eq!(read_first(b',', &["1.250"]), Ok(1.25));
        assert_eq!(read_first(b';', &["1.250"]), Err(BadNumber::Ambiguous));
        assert_eq!(read_first(b',', &["1,250"]), Err(BadNumber::Ambiguous));
        assert_eq!(read_first(b',', &["1.250", "0.5", "0,5"]), Err(BadNumber::Ambiguous));
    }

    #[test]
    fn a_percentage_is_the_number_that_its_fraction_would_be() {
        assert_eq!(read_first(b',', &["10%"]), Ok(0.1));
        assert_eq!(read_first(b',', &["-1.1%"]), Ok(-0.011));
        assert_eq!(read_first(b';', &["12,5\u{a0}%"]), Ok(0.125));
        assert_eq!(read_first(b',', &["1,250%"]), Err(BadNumber::Ambiguous));
    }

    #[test]
    fn what_only_looks_like_a_number_is_refused() {
        for text in ["", "-", "--1", "1.2.3", "12 34", "1,23.5", "%", "5%%", "NaN", "inf", "1e999"]
        {
            assert_eq!(read_first(b',', &[text]), Err(BadNumber::NotANumber), "{text}");
        }
    }
}
