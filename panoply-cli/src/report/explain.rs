//! How an attribute comes to its value.

use panoply::{ExplainedModifier, Explanation, ModifierOrigin, Realm};

use super::{Table, Text, absent, effect_name, from, line, list, number, paint, style};
use crate::scenario::labels::Labels;

/// Explains a read that brings `tags`, or a plain one if there are none.
pub(crate) fn explain(
    realm: &Realm,
    labels: &Labels,
    label: &str,
    attribute: &str,
    tags: &[String],
) -> String {
    let Ok(actor) = realm.actor(labels.actor(label)) else { return absent(label) };
    let (id, name) = match actor.catalog().attributes().find(attribute) {
        Ok((id, definition)) => (id, definition.name()),
        Err(unknown) => return line(unknown.to_string()),
    };
    if let Some(bad) = tags.iter().find_map(|tag| actor.catalog().tags().intern(tag).err()) {
        return line(bad.to_string());
    }
    let (explanation, read) = match tags {
        [] => (actor.explain(id), String::new()),
        _ => (actor.explain_for(id, tags), format!(" for {}", tags.join(" "))),
    };
    let Some(Explanation { base, modifiers, unclamped, min, max, current, .. }) = explanation
    else {
        return line(format!("`{label}` does not have `{name}`"));
    };

    let mut table = Table::titled(format!("{name} of {label}{read} is {}", number(current)));
    table.row(["base".into(), number(base)]);
    for modifier in &modifiers {
        table.row(row(realm, labels, modifier));
    }
    for (name, bound) in [("min", min), ("max", max)] {
        let Some(bound) = bound else { continue };
        let is_felt = current == bound && unclamped != current;
        let remark = if is_felt { format!("clamps {}", number(unclamped)) } else { String::new() };
        table.row([name.into(), number(bound).into(), paint(style::DOUBTFUL, remark)]);
    }
    table.to_string()
}

fn row(realm: &Realm, labels: &Labels, modifier: &ExplainedModifier) -> [Text; 6] {
    let ExplainedModifier { op, value, stacks, channel, priority, is_tagged, counts, .. } =
        *modifier;
    let (origin, source) = match &modifier.origin {
        ModifierOrigin::Effect { effect, source_object, .. } => {
            (effect_name(realm, *effect), labels.source_name(realm, source_object.as_ref()))
        }
        ModifierOrigin::Host { label, .. } => (&**label, String::new()),
        ModifierOrigin::Follows => ("follows", String::new()),
        _ => ("", String::new()),
    };
    let remarks = [
        (stacks != 1).then(|| format!("{stacks} stacks")),
        (channel != 0).then(|| format!("channel {channel}")),
        (priority != 0).then(|| format!("priority {priority}")),
        modifier.bonus_type.as_ref().map(|name| format!("type {name}")),
        is_tagged.then(|| "only for some tags".into()),
    ];
    let value = if value.is_finite() { number(value) } else { "skipped".into() };
    let remarks = paint(style::FAINT, list(remarks.into_iter().flatten()));
    let verdict = paint(style::DOUBTFUL, if counts { "" } else { "does not count" });
    [op.name().into(), value.into(), origin.into(), from(source).into(), remarks, verdict]
}
