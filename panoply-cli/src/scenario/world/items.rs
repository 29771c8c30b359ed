//! Commits item commands, and words a refusal with the scenario's labels.

use std::collections::BTreeSet;

use panoply::__private::ExcerptRealm;
use panoply::command::{Command, CommandError, Outcome};
use panoply::{ContainerId, FindContainerError, Inventory, ItemId, TransactionError, actor_of};

use super::World;
use crate::scenario::Refusal;
use crate::scenario::parse::Phrase;

impl World {
    pub(crate) fn commit(&mut self, phrases: &[Phrase]) -> Result<(), Refusal> {
        let (transaction, labels) = Phrase::transaction(phrases, self)?;
        let command = Command::Transaction(transaction).by_name(self.realm.content());
        match self.run(command) {
            Ok(Outcome::Piles(piles)) => {
                for (label, number) in labels {
                    piles[number].item.and_then(|item| self.labels.items.insert(&label, item));
                }
                Ok(())
            }
            Err(CommandError::Transaction(error)) => Err(self.refusal(&error)),
            Err(CommandError::Container(FindContainerError::Actor(gone))) => {
                self.live_actor(&self.labels.actor_name(gone.actor())).map(drop)
            }
            outcome => Ok(outcome.map(drop)?),
        }
    }

    /// A copy of as much as these item commands would reach.
    pub(crate) fn excerpt_for(&self, phrases: &[Phrase]) -> Result<Self, Refusal> {
        let (transaction, _) = Phrase::transaction(phrases, self)?;
        Ok(Self { labels: self.labels.clone(), ..Self::new(self.realm.excerpt_for(&transaction)) })
    }

    /// Runs a drop, and labels the first pile that it makes.
    pub(super) fn drop_as(&mut self, drop: Command, label: &str) -> Result<(), Refusal> {
        let piles = |inventory: &Inventory| {
            let items = inventory.owners().flat_map(|owner| inventory.items(owner));
            BTreeSet::from_iter(items.map(|item| item.id()))
        };
        let before = piles(self.realm.inventory());
        self.run(drop)?;
        let first = piles(self.realm.inventory()).into_iter().find(|id| !before.contains(id));
        // The label of a pile that never came to be stands for an id that nothing has.
        self.labels.items.insert(label, first.unwrap_or(ItemId::new(0)));
        Ok(())
    }

    pub(super) fn refusal(&self, error: &TransactionError) -> Refusal {
        let (realm, labels) = (&self.realm, &self.labels);
        let catalog = realm.inventory().catalog();
        let named = error.container().and_then(ContainerId::owner_and_name);
        let named = named.map(|(owner, name)| (actor_of(owner), name));
        let labelled = labels.items.iter().find(|&(_, &item)| Some(item) == error.item());
        let item =
            labelled.map(|(label, _)| label).or(error.kind().map(|k| catalog.items().name(k)));
        let container = match (named, error.container().and_then(ContainerId::host)) {
            (Some((actor, name)), _) => Some(format!(
                "{}.{}",
                labels.actor_name(actor),
                catalog.container_names().name(name)
            )),
            (_, host) => host.map(|host| format!("{}.contents", labels.item_name(realm, host))),
        };
        let details = [
            item.map(|item| format!("`{item}`")),
            container.map(|container| format!("in `{container}`")),
            error.slot().map(|slot| format!("slot {slot}")),
            error.limit().map(|limit| format!("limit {limit}")),
        ];
        let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let details = if details.is_empty() { details } else { format!(" ({details})") };
        let cause = match error.reason() {
            "requirements" => "the item's `equip_if` does not hold".into(),
            _ => error.refusal().to_string(),
        };
        Refusal::new(error.reason(), cause + &details)
    }
}
