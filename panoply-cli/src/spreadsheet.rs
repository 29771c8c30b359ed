//! Keeps users' text from becoming a formula when a spreadsheet opens our CSV.

/// The text for a cell. What a spreadsheet would work out gets an apostrophe before it, which a
/// table of definitions takes off again. A plain number, such as `-1.5`, stays as it is.
pub(crate) fn inert(text: &str) -> String {
    let is_a_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    // Text that only looks guarded is guarded too, or it would lose its own apostrophe.
    let bare = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
    let is_live = bare.starts_with(['=', '+', '-', '@']) && !is_a_number;
    if is_live { format!("'{text}") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn only_what_could_be_a_formula_is_guarded() {
        for text in ["=1+1", "+1 Sword", "-item.Damage", "@SUM(A1)", "\t=A1", "'=A1", "-inf"] {
            assert_eq!(inert(text), format!("'{text}"));
        }
        for text in ["", "Sword +1", "-1.5", "'Tis but a scratch"] {
            assert_eq!(inert(text), text);
        }
    }
}
