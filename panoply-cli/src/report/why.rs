//! How each grant of an item stands.

use panoply::{Granted, ItemView, Realm, Suppression, Verdict};

use super::{Table, absent, counted, number, paint, style};
use crate::scenario::labels::Labels;

pub(crate) fn why(realm: &Realm, labels: &Labels, label: &str) -> String {
    let id = labels.item(label);
    let Some((item, why)) = realm.inventory().item(id).zip(realm.why(id)) else {
        return absent(label);
    };
    let title = title(realm, labels, label, item);
    if why.grants.is_empty() && why.sets.is_empty() {
        return format!("{title}, and has no grants\n");
    }

    let catalog = realm.content().catalog();
    let mut table = Table::titled(title);
    for grant in &why.grants {
        let kind = match grant.granted {
            Granted::Effect(_) => "effect",
            Granted::Ability(_) => "ability",
            _ => "attribute set",
        };
        let (name, level) = (catalog.granted_name(grant.granted), number(grant.level));
        table.row([kind, name, &format!("level {level}"), &verdict(realm, grant.verdict)]);
    }
    for set in &why.sets {
        let verdict = match set.verdict {
            Verdict::InForce => paint(style::GOOD, "counts"),
            other => verdict(realm, other),
        };
        let (name, pieces) = (catalog.item_set_name(set.set), counted(set.pieces, "piece"));
        table.row(["item set", name, &pieces, &verdict]);
    }
    table.to_string()
}

fn title(realm: &Realm, labels: &Labels, label: &str, item: ItemView<'_>) -> String {
    let catalog = realm.inventory().catalog();
    let (kind, state) = (catalog.items().name(item.kind()), catalog.state_name(item.state()));
    format!("{label} ({kind}) is {state} at {}", labels.place_name(realm, item))
}

fn verdict(realm: &Realm, verdict: Verdict) -> String {
    if let Verdict::Suppressed(Suppression::Immunity { by, .. }) = verdict
        && let Some(giver) = realm.actor(by.actor()).ok().and_then(|actor| actor.effect(by))
    {
        let giver = realm.system().catalog().effects().name(giver.effect());
        return paint(style::DOUBTFUL, format!("suppressed by the immunity of `{giver}`"));
    }
    paint(if verdict == Verdict::InForce { style::GOOD } else { style::DOUBTFUL }, verdict)
}
