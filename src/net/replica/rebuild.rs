//! Builds the replica's realm from the parts that the server has confirmed. A rollback does the
//! same.

use std::collections::{BTreeMap, BTreeSet};

use ability_system::__private::{Appear, ReceivedActor};
use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{Inconsistent, Reader};
use inventory_core::__private::{SavedHolder, SavedInventory};
use inventory_gas::__private::RebuildGear;

use super::{Replica, ReplicaEvent};
use crate::net::message::Part;
use crate::{ActorId, Realm, ReplicationMode, actor_of, owner_of};

impl Replica {
    /// Makes these actors again, and those that predictions have changed; predicts the pending
    /// requests again; and tells the game how the outcome differs from the last.
    pub(super) fn rebuild(&mut self, mut actors: BTreeSet<ActorId>) -> Result<(), Inconsistent> {
        actors.append(&mut self.ahead);
        self.add_linked(&mut actors);
        self.add_confirmed(&actors)?;
        for position in 0..self.pending.len() {
            self.predict(position);
        }
        actors.extend(&self.ahead);
        self.report(actors);
        Ok(())
    }

    /// An actor's grants are derived from its owners' items, so they are made again together.
    fn add_linked(&self, actors: &mut BTreeSet<ActorId>) {
        let before = self.realm.links().iter().map(|(owner, actor)| (actor_of(owner), actor));
        let mut links: Vec<_> = before.chain(self.known.links()).collect();
        while let Some(at) =
            links.iter().position(|(a, b)| actors.contains(a) || actors.contains(b))
        {
            let (owner, actor) = links.swap_remove(at);
            actors.extend([owner, actor]);
        }
    }

    fn add_confirmed(&mut self, actors: &BTreeSet<ActorId>) -> Result<(), Inconsistent> {
        let Realm { system, linked, .. } = &mut self.realm;
        actors.iter().for_each(|&actor| linked.drop_received(system, actor));

        let mut reader = Reader::new(self.names.table(), &());
        let (mut received, mut predicted) = (Vec::new(), BTreeSet::new());
        let mut containers = BTreeMap::new();
        for (&id, known) in actors.iter().filter_map(|id| self.known.actors.get_key_value(id)) {
            let own = known
                .parts
                .values()
                .filter_map(|part| if let Part::Actor(part) = part { Some(part) } else { None });
            let rebuilt = ReceivedActor::of(system, id, own, &mut reader)?;
            predicted.extend((rebuilt.replication() != ReplicationMode::Minimal).then_some(id));
            received.push(rebuilt);
            // Containers sort before items.
            for part in known.parts.values() {
                match part {
                    Part::Container(container) => {
                        let is_its_own = !matches!(container.of, SavedHolder::Owner(owner, _) if owner.0 != owner_of(id).get());
                        Inconsistent::unless(is_its_own, || {
                            format!("{id} has another's container")
                        })?;
                        containers.insert(&container.of, container.clone());
                    }
                    Part::Item(holder, item) => {
                        let homeless =
                            || Inconsistent::new(format!("{} lies in no container", item.id()));
                        containers.get_mut(holder).ok_or_else(homeless)?.items.push(item.clone());
                    }
                    Part::Actor(_) | Part::Link(_) => {}
                }
            }
        }
        let mut saved = SavedInventory::default();
        saved.containers.extend(containers.into_values());
        let belongings = saved.read(linked.catalog().inventory(), &mut reader)?;
        let links = self.known.links().filter(|(_, actor)| predicted.contains(actor));
        linked.rebuild(
            system,
            received,
            &belongings,
            links.map(|(owner, actor)| (owner_of(owner), actor)),
        )
    }

    /// Raises the events that lead from how these actors were last reported to how they are.
    pub(super) fn report(&mut self, actors: impl IntoIterator<Item = ActorId>) {
        for actor in actors {
            let (old, new) =
                (self.shown.remove(&actor), self.realm.actor(actor).ok().map(|it| it.appearance()));
            if old.is_some() || new.is_some() {
                old.unwrap_or_default().changes(actor, new.as_ref(), |event| {
                    self.events.push(ReplicaEvent::Actor(event))
                });
            }
            self.shown.extend(new.map(|new| (actor, new)));
        }
    }
}
