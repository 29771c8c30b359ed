//! Combat keys that do not go together.

use panoply::Content;

use crate::support::mistakes;

const BASE: &str = "attribute_sets.Body = { Power = 1 }\neffects.poke = {}\n";

#[test]
fn each_is_refused_at_its_key_with_a_way_out() {
    let lasting = |keys: &str| format!("effects.x = {{ duration = 5, {keys} }}");
    let granted = |keys: &str| {
        format!(
            "effects.x = {{ duration = 'infinite', {keys} }}\nitems.ring.grants = [{{ effect = 'x' }}]"
        )
    };
    let ability = |keys: &str| format!("abilities.x = {{ {keys} }}");
    for (pack, cause) in [
        ("attribute_sets.S.A = { meta = true, follows = '1' }".into(), "S.A.follows: a meta"),
        ("attribute_sets.S.A = { follows = 'target.A' }".into(), "S.A.follows: the values of `A`"),
        ("attribute_sets.S.A = { follows = '1d6' }".into(), "cannot roll"),
        ("attribute_sets.S.A = { follows = 'source.Power' }".into(), "`target.Power`"),
        ("attribute_sets.S.A = { follows = 'target.has(Wet)' }".into(), "cannot test a tag"),
        ("effects.x = { ends_with = 'source' }".into(), "x.ends_with: an instant"),
        ("effects.x = { absorbs = { amount = 1 } }".into(), "x.absorbs: an instant"),
        (
            "effects.x.modifiers = [{ attribute = 'Power', value = 1, for = {} }]".into(),
            "`for` is only",
        ),
        (
            lasting(
                "period = 1, modifiers = [{ attribute = 'Power', value = 1, bonus_type = 'luck' }]",
            ),
            "`bonus_type` is only",
        ),
        (
            lasting("modifiers = [{ attribute = 'Power', value = 'tagged(source.Health)' }]"),
            "cannot use `tagged`",
        ),
        (lasting("values = { A = '1d6', B = 'caller.A' }"), "x.values.B: `B` reads `A`"),
        (lasting("values = { Roll = '1d6' }, apply_if = 'Roll > 3'"), "`caller.Roll`"),
        (lasting("remove_if = 'rand() < 0.5'"), "x.remove_if: `remove_if` cannot use `rand()`"),
        (lasting("active_if = 'source.has(Wet)'"), "the source's tags"),
        (lasting("active_if = 'not target.has(Wet)', grants_tags = ['Wet']"), "depends on itself"),
        (
            lasting("stacking = { by = 'strongest', period = 'keep' }"),
            "stacking.period: `period` does not go",
        ),
        (granted("period = 'level'"), "not a plain number"),
        (granted("period = { event = 'Turn', count = 'level' }"), "not a plain number"),
        (granted("period = { event = 'Turn', of = 'source' }"), "events of its source"),
        (granted("ends_with = 'grant'"), "`ends_with`"),
        (ability("charges = 2"), "x.charges: `charges` need"),
        (ability("cooldown = 1, charges = 0"), "never start"),
        (ability("cooldown = 1, recharge = 'all'"), "x.recharge"),
        (ability("pulse = { every = 1 }"), "needs a `duration`"),
        (ability("needs_effect = true"), "x.needs_effect"),
        (ability("activate_if = '1d2 == 1'"), "cannot roll"),
    ] {
        let found = mistakes(Content::from_toml(&format!("{BASE}{pack}")));
        assert!(
            matches!(&found[..], [it] if it.contains(cause) && it.ends_with(')')),
            "{pack}: {found:?}"
        );
    }
}

#[test]
fn a_cast_or_a_pulse_does_not_go_with_a_behavior() {
    let pack =
        "abilities.x = { behavior = 'own', duration = 2, cast_time = 1, pulse = { every = 1 } }";
    let found = mistakes(Content::from_toml(pack));
    let refused = found.iter().filter(|it| it.contains("does not go with a `behavior`"));
    assert_eq!(refused.count(), 2, "{found:?}");
}
