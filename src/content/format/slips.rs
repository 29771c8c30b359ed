//! The usual causes of a syntax error, in text that was typed elsewhere or by habit.

/// How to mend the line that holds this offset, if it has one of the usual slips.
pub(super) fn on_line(text: &str, offset: usize) -> Option<String> {
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line = &text[start..offset + after.find('\n').unwrap_or(after.len())];

    let quotes = has_curly_quotes(line)
        .then(|| "curly quotes are not quotes here: write straight ones, as in \"text\"".into());
    let comma = number_with_a_comma(line).map(|(whole, fraction)| {
        format!("`{whole},{fraction}` has a decimal comma: write `{whole}.{fraction}`")
    });
    let advice: Vec<String> = quotes.into_iter().chain(comma).collect();
    (!advice.is_empty()).then(|| advice.join("; "))
}

/// Whether one stands where a key or a value starts or ends. Within text they are welcome.
fn has_curly_quotes(line: &str) -> bool {
    line.match_indices(['“', '”', '„', '‘', '’', '«', '»']).any(|(at, quote)| {
        let (before, after) = (line[..at].trim_end(), line[at + quote.len()..].trim_start());
        let is_unquoted = before.matches('"').count().is_multiple_of(2);
        let ends_a_value = after.is_empty() || after.starts_with([',', ']', '}']);
        let is_never_closed = ends_a_value && !after.contains('"');
        if is_unquoted { !before.contains('#') } else { is_never_closed }
    })
}

/// The digits on each side of the comma, in a value such as `= 2,5`.
fn number_with_a_comma(line: &str) -> Option<(&str, &str)> {
    line.split(['=', ':']).skip(1).find_map(|value| {
        let (whole, rest) = value.trim_start().split_once(',')?;
        let fraction = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        (whole.parse::<i64>().is_ok() && !fraction.is_empty()).then_some((whole, fraction))
    })
}
