//! How each grant of an item stands.

use panoply::{Fact, GearCatalog, Granted, ItemId, ItemView, Realm, Suppression, Verdict};

use super::{Table, Text, absent, counted, line, list, note, number, paint, style};
use crate::scenario::labels::Labels;

pub(crate) fn why(realm: &Realm, labels: &Labels, label: &str) -> String {
    let id = labels.item(label);
    let Some((item, why)) = realm.inventory().item(id).zip(realm.why(id)) else {
        return absent(label);
    };
    let title = title(realm, labels, label, item);
    let unmet = why.unmet.as_ref().map(|unmet| {
        let words = format!("requires `{}`, which is unmet", unmet.formula);
        note(&format!("{} {words}", labels.item_name(realm, unmet.item)))
    });
    let unmet = unmet.unwrap_or_default();
    if why.grants.is_empty() && why.sets.is_empty() {
        return line(format!("{title}, and has no grants")) + &unmet;
    }

    let catalog = realm.content().catalog();
    let mut table = Table::titled(title);
    let mut uses = uses(realm, id).into_iter();
    for grant in &why.grants {
        let is_ability = matches!(grant.granted, Granted::Ability(_));
        let (kind, name) = gift(catalog, grant.granted);
        let affix =
            grant.affix.map(|it| format!("affix {}", catalog.inventory().affixes().name(it)));
        table.row([
            kind.into(),
            name.into(),
            format!("level {}", number(grant.level)).into(),
            affix.unwrap_or_default().into(),
            verdict(realm, grant.verdict),
            is_ability.then(|| uses.next()).flatten().unwrap_or_default(),
        ]);
    }
    for set in &why.sets {
        let verdict = match set.verdict {
            Verdict::InForce => paint(style::GOOD, "counts"),
            other => verdict(realm, other),
        };
        let (name, pieces) = (catalog.item_set_name(set.set), counted(set.pieces, "piece"));
        table.row(["item set".into(), name.into(), pieces.into(), Text::default(), verdict]);
    }
    table.to_string() + &unmet
}

/// The `changes` and `gives` of each grant of an ability, in the order of the grants.
fn uses(realm: &Realm, item: ItemId) -> Vec<Text> {
    let mut uses = Vec::<Vec<String>>::new();
    for line in realm.describe(item).into_iter().flat_map(|tooltip| tooltip.lines) {
        match (line.fact, uses.last_mut()) {
            (Fact::Ability { .. }, _) => uses.push(Vec::new()),
            (Fact::OnUse { .. }, Some(last)) => last.push(line.text),
            _ => {}
        }
    }
    uses.into_iter().map(list).collect()
}

/// The kind and the name of what a grant gives. Modifiers with no effect go by their attributes.
fn gift(catalog: &GearCatalog, granted: Granted) -> (&'static str, String) {
    let (abilities, name) = (catalog.abilities(), catalog.granted_name(granted).into());
    match granted {
        Granted::Effect(id) if abilities.effects()[id].is_unnamed() => {
            let modified = abilities.effects()[id].modified_attributes();
            let mut names = Vec::from_iter(modified.map(|it| abilities.attributes()[it].name()));
            names.dedup();
            ("modifiers", names.join(", "))
        }
        Granted::Effect(_) => ("effect", name),
        Granted::Ability(_) => ("ability", name),
        _ => ("attribute set", name),
    }
}

fn title(realm: &Realm, labels: &Labels, label: &str, item: ItemView<'_>) -> String {
    let catalog = realm.inventory().catalog();
    let (kind, state) = (catalog.items().name(item.kind()), catalog.state_name(item.state()));
    format!("{label} ({kind}) is {state} at {}", labels.place_name(realm, item))
}

fn verdict(realm: &Realm, verdict: Verdict) -> Text {
    if let Verdict::Suppressed(Suppression::Immunity { by, .. }) = verdict
        && let Some(giver) = realm.actor(by.actor()).ok().and_then(|actor| actor.effect(by))
    {
        let giver = realm.system().catalog().effects().name(giver.effect());
        return paint(style::DOUBTFUL, format!("suppressed by the immunity of `{giver}`"));
    }
    paint(if verdict == Verdict::InForce { style::GOOD } else { style::DOUBTFUL }, verdict)
}
