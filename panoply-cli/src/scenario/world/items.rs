//! Item commands, which become the operations of a transaction.

use gameplay_tags::NameMap;
use panoply::{
    ContainerId, ContainerRef, ItemRef, NewItem, Place, Receipt, Transaction, TransactionError,
    actor_of, owner_of,
};

use super::World;
use crate::scenario::Refusal;
use crate::scenario::command::{ContainerPath, ItemCommand, PlaceName};

impl World {
    pub(crate) fn commit(&mut self, commands: &[ItemCommand]) -> Result<(), Refusal> {
        let transaction = self.transaction(commands)?;
        let receipt = self.realm.commit(&transaction).map_err(|error| self.refusal(&error))?;
        self.bind_labels(commands, &receipt);
        self.events.drain(&mut self.realm);
        Ok(())
    }

    /// One operation for each command.
    pub(crate) fn transaction(&self, commands: &[ItemCommand]) -> Result<Transaction, Refusal> {
        let mut names = Names { world: self, results: NameMap::new() };
        let mut transaction = Transaction::new();
        for (operation, command) in commands.iter().enumerate() {
            transaction = names.append(transaction, command)?;
            if let Some(label) = command.label() {
                names.results.insert(label, operation);
            }
        }
        Ok(transaction)
    }

    fn bind_labels(&mut self, commands: &[ItemCommand], receipt: &Receipt) {
        for (operation, command) in commands.iter().enumerate() {
            if let Some((label, item)) = command.label().zip(receipt.item(operation)) {
                self.labels.items.insert(label, item);
            }
        }
    }

    /// A refused transaction in the scenario's own words.
    fn refusal(&self, error: &TransactionError) -> Refusal {
        let (realm, labels) = (&self.realm, &self.labels);
        let catalog = realm.inventory().catalog();
        let named = error.container().and_then(ContainerId::owner_and_name);
        let named = named.map(|(owner, name)| (actor_of(owner), name));

        // The inventory knows nothing of actors, so it cannot tell that one is gone.
        if let Some((actor, name)) = named
            && let Err(missing) = realm.container(actor, name)
        {
            return self.live_actor(&labels.actor_name(actor)).err().unwrap_or(missing.into());
        }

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

/// Resolves labels within one transaction. What is missing is left for the inventory to find, so
/// that it is the first bad operation that gives the reason.
struct Names<'a> {
    world: &'a World,
    /// The labels that earlier operations give, with their numbers.
    results: NameMap<usize>,
}

impl Names<'_> {
    fn append(&self, so_far: Transaction, command: &ItemCommand) -> Result<Transaction, Refusal> {
        use ItemCommand::*;
        Ok(match command {
            Give { to, kind, units, counters, label: _ } => {
                let mut item = NewItem::new(kind.as_str()).units(units.amount()?);
                for (name, value) in counters {
                    item = item.counter(name.as_str(), value.counter()?);
                }
                so_far.give(self.place(to), item)
            }
            Move { item, to } => so_far.move_to(self.item(item), self.place(to)),
            Transfer { item, to } => so_far.transfer(self.item(item), self.place(to)),
            Equip { item, to } => so_far.equip(self.item(item), self.place(to)),
            Swap { first, second } => so_far.swap(self.item(first), self.item(second)),
            Split { item, units, to, label: _ } => {
                so_far.split(self.item(item), units.amount()?, self.place(to))
            }
            Merge { from, into } => so_far.merge(self.item(from), self.item(into)),
            Destroy { item, units: None } => so_far.destroy(self.item(item)),
            Destroy { item, units: Some(units) } => {
                so_far.destroy_units(self.item(item), units.amount()?)
            }
            Take { from, kind, units } => {
                so_far.take(self.container(from), kind.as_str(), units.amount()?)
            }
            SetState { item, state: None } => so_far.clear_state(self.item(item)),
            SetState { item, state: Some(state) } => {
                so_far.set_state(self.item(item), state.as_str())
            }
            SetTags { item, tags } => {
                so_far.set_tags(self.item(item), tags.iter().map(String::as_str))
            }
            SetCounter { item, name, value: None } => {
                so_far.clear_counter(self.item(item), name.as_str())
            }
            SetCounter { item, name, value: Some(value) } => {
                so_far.set_counter(self.item(item), name.as_str(), value.counter()?)
            }
            Select { place } => so_far.select(self.place(place)),
        })
    }

    fn item(&self, label: &str) -> ItemRef {
        let result = self.results.get(label).copied().map(ItemRef::ResultOf);
        result.unwrap_or_else(|| self.world.labels.item(label).into())
    }

    fn container(&self, path: &ContainerPath) -> ContainerRef {
        match path {
            ContainerPath::Contents { item } => self.item(item).contents(),
            ContainerPath::Named { actor, name } => {
                let name = self.world.realm.inventory().catalog().container_names().intern(name);
                ContainerId::named(owner_of(self.world.labels.actor(actor)), name).into()
            }
        }
    }

    fn place(&self, place: &PlaceName) -> Place {
        let container = self.container(&place.container);
        let Some(slot) = place.slot.as_deref() else { return container.into() };
        slot.parse::<usize>().map_or_else(|_| container.slot(slot), |number| container.slot(number))
    }
}
