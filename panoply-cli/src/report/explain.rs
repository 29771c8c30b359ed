//! How an attribute comes to its value.

use panoply::{ExplainedModifier, Explanation, ModifierOrigin, Realm};

use super::{Table, absent, from, list, number, paint, style};
use crate::scenario::labels::Labels;

pub(crate) fn explain(realm: &Realm, labels: &Labels, label: &str, attribute: &str) -> String {
    let Ok(actor) = realm.actor(labels.actor(label)) else { return absent(label) };
    let (id, name) = match actor.catalog().attributes().find(attribute) {
        Ok((id, definition)) => (id, definition.name()),
        Err(unknown) => return format!("{unknown}\n"),
    };
    let Some(Explanation { base, modifiers, unclamped, min, max, current, .. }) = actor.explain(id)
    else {
        return format!("`{label}` does not have `{name}`\n");
    };

    let mut table = Table::titled(format!("{name} of {label} is {}", number(current)));
    table.row(["base".into(), number(base)]);
    for modifier in &modifiers {
        table.row(row(realm, labels, modifier));
    }
    for (name, bound) in [("min", min), ("max", max)] {
        let Some(bound) = bound else { continue };
        let is_felt = current == bound && unclamped != current;
        let remark = if is_felt { format!("clamps {}", number(unclamped)) } else { String::new() };
        table.row([name.into(), number(bound), paint(style::DOUBTFUL, remark)]);
    }
    table.to_string()
}

fn row(realm: &Realm, labels: &Labels, modifier: &ExplainedModifier) -> [String; 5] {
    let ExplainedModifier { op, value, stacks, channel, priority, .. } = *modifier;
    let (origin, source) = match &modifier.origin {
        ModifierOrigin::Effect { effect, source_object, .. } => (
            realm.system().catalog().effects().name(*effect),
            labels.source_name(realm, source_object.as_ref()),
        ),
        ModifierOrigin::Host { label, .. } => (&**label, String::new()),
        _ => ("", String::new()),
    };
    let remarks = [
        (stacks != 1).then(|| format!("{stacks} stacks")),
        (channel != 0).then(|| format!("channel {channel}")),
        (priority != 0).then(|| format!("priority {priority}")),
    ];
    let value = if value.is_finite() { number(value) } else { "skipped".into() };
    let remarks = paint(style::FAINT, list(remarks.into_iter().flatten()));
    [op.name().into(), value, origin.into(), from(source), remarks]
}
