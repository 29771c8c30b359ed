use definition_kit::Vocabulary;

use super::*;

/// The formula's value at level 3, or its mistake.
fn value(text: &str) -> Result<f64, String> {
    let vocabulary = Vocabulary::new();
    let mut checker = Checker::new(&vocabulary);
    let scope = Scope::Effect(Timing::Live);
    let program = parse(
        &mut checker,
        (&Definitions::new(&vocabulary), &Definitions::new(&vocabulary)),
        scope,
        text,
    );
    checker.finish().map_err(|problems| problems.to_string())?;
    Ok(program.evaluate(|_| 3.0))
}

#[test]
fn operators_bind_as_in_arithmetic() {
    for (text, expected) in [
        ("1 + 2 * LEVEL", 7.0),
        ("8 - 2 - 1", 5.0),
        ("8 / 2 / 2", 2.0),
        ("-(1 + 2) * -.5e1", 15.0),
        ("1 + 1 == 2 and not 2 < 1", 1.0),
        ("1 or 1 and 0", 1.0),
        ("if(level >= 3, 10, 1 / 0)", 10.0),
        ("min(4, level, 9) + max(1, 2)", 5.0),
        ("clamp(9, 0, 5) + round(-2.5) + floor(1.9) + ceil(1.1) + abs(-1)", 6.0),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn a_broken_value_is_not_hidden_by_min_or_max() {
    for text in ["max(1, 0 / 0)", "min(0 / 0, 1)", "clamp(0 / 0, 1, 2)"] {
        assert!(value(text).unwrap().is_nan(), "{text}");
    }
}

#[test]
fn a_mistake_names_its_cause() {
    let too_deep = format!("{}1{}", "(".repeat(33), ")".repeat(33));
    for (text, cause) in [
        ("max(1, 2", "ends where `)` is expected"),
        ("2 level", "`level` at character 3"),
        ("levl", "did you mean `level`?"),
        ("infinte", "did you mean `infinite`?"),
        ("host.Charges", "cannot read `host.Charges`"),
        ("roll.Edge", "only an affix's own formulas can"),
        ("clamp(1, 2)", "takes three values"),
        ("pow(1, 2, 3)", "takes two values"),
        ("2 ^ 3", "`pow(a, b)`"),
        ("7 % 3", "`mod(a, b)`"),
        ("(level)d6", "`dice(n, sides)`"),
        ("State.Wet", "`target.has(State.Wet)`"),
        ("d20", "`1d20`"),
        ("curve(growth, 1)", "no curve `growth`"),
        ("1 < 2 < 3", "do not chain"),
        ("1e999", "a finite number"),
        ("", "ends where"),
        (&too_deep, "at most 32 deep"),
    ] {
        let mistake = value(text).unwrap_err();
        assert!(mistake.contains(cause), "{text}: {mistake}");
    }
}
