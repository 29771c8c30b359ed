//! What an item is, and what wearing it would change.

use std::collections::BTreeSet;

use panoply::{ActorView, Fact, Line, LineOrigin, Place, Preview, Realm, Subject};

use super::{Table, Text, absent, gained, line, lost, number, paint, style};
use crate::scenario::labels::Labels;

pub(crate) fn describe(realm: &Realm, labels: &Labels, word: &str, wearer: Option<&str>) -> String {
    let item = match subject(realm, labels, word) {
        Ok(item) => item,
        Err(complaint) => return complaint,
    };
    let tooltip = match wearer.map(|label| (label, labels.actor(label))) {
        Some((label, actor)) if realm.actor(actor).is_err() => return absent(label),
        Some((_, actor)) => realm.describe_for(item, actor),
        None => realm.describe(item),
    };
    match tooltip {
        Ok(tooltip) => tooltip.lines.iter().map(|it| line(styled(it))).collect(),
        Err(error) => line(error.to_string()),
    }
}

fn styled(Line { fact, origin, is_active, text, .. }: &Line) -> Text {
    if matches!(fact, Fact::Name { .. }) {
        return paint(style::STRONG, text);
    }
    let mut styled = Text::from(format!("  {text}"));
    if let LineOrigin::Affix(affix) = origin {
        styled = styled + paint(style::FAINT, format!("  [{affix}]"));
    }
    let is_demand = matches!(fact, Fact::Requires { .. } | Fact::EquipIf { .. });
    match is_active {
        true => styled,
        false => {
            styled + paint(style::DOUBTFUL, if is_demand { "  (unmet)" } else { "  (inactive)" })
        }
    }
}

pub(crate) fn try_on(realm: &Realm, labels: &Labels, word: &str, place: Place) -> String {
    let tried = match subject(realm, labels, word).map(|item| realm.try_on(item, place)) {
        Ok(Ok(tried)) => tried,
        Ok(Err(error)) => {
            return line(format!("would be refused for {}: {}", error.reason(), error.refusal()));
        }
        Err(complaint) => return complaint,
    };
    let mut table = Table::default();
    if tried.receipt().item(0).and_then(|item| tried.is_usable(item)) == Some(false) {
        table.row([word.into(), paint(style::DOUBTFUL, "  switched off")]);
    }
    for actor in realm.system().actors().filter(|it| tried.actor(it.id()).is_some()) {
        compare(&mut table, &labels.actor_name(actor.id()), actor, &tried);
    }
    match table.to_string() {
        changes if changes.is_empty() => line("nothing would change"),
        changes => changes,
    }
}

fn compare(table: &mut Table, name: &str, now: ActorView<'_>, tried: &Preview) {
    let Some(then) = tried.actor(now.id()) else { return };
    let catalog = now.catalog();
    let abilities = |actor: ActorView<'_>| {
        BTreeSet::from_iter(actor.abilities().map(|spec| catalog.abilities().name(spec.ability())))
    };
    let (old, new) = (abilities(now), abilities(then));
    old.difference(&new).for_each(|it| table.row([name.into(), lost(&format!("ability {it}"))]));
    new.difference(&old).for_each(|it| table.row([name.into(), gained(&format!("ability {it}"))]));

    let changes = tried.attribute_changes().filter(|change| change.actor == now.id());
    let mut changes =
        Vec::from_iter(changes.map(|it| (catalog.attributes()[it.attribute].name(), it)));
    changes.sort_by_key(|it| it.0);
    for (attribute, change) in changes {
        let [old, new] = [change.old, change.new].map(|it| it.map_or("none".into(), number));
        let change = Text::from(format!("{old} -> ")) + paint(style::STRONG, new);
        table.row([name.into(), format!("  {attribute}").into(), change]);
    }
}

/// The pile of this label, or else the definition of this name. An error is a line to print.
fn subject(realm: &Realm, labels: &Labels, word: &str) -> Result<Subject, String> {
    match labels.items.get(word) {
        Some(&id) => realm.inventory().item(id).map(|_| id.into()).ok_or_else(|| absent(word)),
        None => match realm.inventory().catalog().items().find(word) {
            Ok((kind, _)) => Ok(kind.into()),
            Err(unknown) => Err(line(unknown.to_string())),
        },
    }
}
