//! Builds the replica's realm from the parts that the server has confirmed. A rollback does the
//! same.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use ability_system::__private::ReceivedActor;
use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{Inconsistent, Reader};
use inventory_core::__private::{SavedContainer, SavedHolder, SavedInventory};
use inventory_gas::__private::{RebuildGear, SendGround, SendTrades};

use super::Replica;
use crate::net::update::Part;
use crate::{ActorId, Realm, ReplicationMode, actor_of, owner_of};

impl Replica {
    /// Makes these actors again, and those that predictions have changed; predicts the pending
    /// requests again; and tells the game how the outcome differs from the last.
    pub(super) fn rebuild(&mut self, mut actors: BTreeSet<ActorId>) -> Result<(), Inconsistent> {
        actors.append(&mut self.ahead);
        self.add_linked(&mut actors);
        let mut restocked =
            actors.iter().copied().filter(|&it| !self.has_belongings_of(it)).collect();
        self.add_linked(&mut restocked);
        self.traders = self.known.traders().collect();
        self.add_confirmed(&actors, &restocked)?;
        self.hasten_cooldowns(&actors);
        for position in 0..self.pending.len() {
            self.predict(position);
        }
        self.end_cooldowns();
        actors.extend(&self.ahead);
        self.events.report(&self.realm, &actors);
        Ok(())
    }

    /// Whether the realm has an actor's containers and piles just as the server has confirmed them.
    fn has_belongings_of(&self, actor: ActorId) -> bool {
        let built = self.known.actors.get(&actor).and_then(|known| known.built);
        built == Some(self.realm.inventory().version(owner_of(actor)))
    }

    /// An actor's grants are derived from its owners' items, so they are made again together. So
    /// are both sides of a trade.
    fn add_linked(&self, actors: &mut BTreeSet<ActorId>) {
        let before = self.realm.links().iter().map(|(owner, actor)| (actor_of(owner), actor));
        let mut links: Vec<_> = before.chain(self.known.links()).collect();
        links.extend(self.traders.iter().copied().chain(self.known.traders()));
        while let Some(at) =
            links.iter().position(|(a, b)| actors.contains(a) || actors.contains(b))
        {
            let (owner, actor) = links.swap_remove(at);
            actors.extend([owner, actor]);
        }
    }

    /// Makes actors again, and the belongings of those that are `restocked`.
    fn add_confirmed(
        &mut self,
        actors: &BTreeSet<ActorId>,
        restocked: &BTreeSet<ActorId>,
    ) -> Result<(), Inconsistent> {
        let Realm { system, linked, .. } = &mut self.realm;
        restocked.iter().for_each(|&actor| linked.drop_received(system, actor));
        actors.difference(restocked).for_each(|&actor| linked.drop_received_state(system, actor));

        let mut reader = Reader::new(self.names.table(), &());
        let (mut received, mut predicted) = (Vec::new(), BTreeSet::new());
        let (mut containers, mut grounds) = (BTreeMap::new(), Vec::new());
        for (&id, known) in actors.iter().filter_map(|id| self.known.actors.get_key_value(id)) {
            let rebuilt = ReceivedActor::of(system, id, known.state(), &mut reader)?;
            predicted.extend((rebuilt.replication() != ReplicationMode::Minimal).then_some(id));
            received.push(rebuilt);
            // Containers sort before items.
            for part in restocked.get(&id).into_iter().flat_map(|_| known.parts.values()) {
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
                    Part::Link(body) => linked.tell_link(owner_of(id), *body),
                    Part::Ground(ground) => {
                        grounds.extend(Some(ground).filter(|it| it.actor() == id))
                    }
                    Part::Actor(_) | Part::Trade(..) => {}
                }
            }
        }
        let trades =
            Vec::from_iter(restocked.iter().filter_map(|id| self.known.actors.get(id)?.trade()));
        trades.iter().for_each(|(_, offered)| add_unseen(&mut containers, offered));
        let mut saved = SavedInventory::default();
        saved.containers.extend(containers.into_values());
        let belongings = saved.read(linked.catalog().inventory(), &mut reader)?;
        let links = self.known.links().filter(|(_, actor)| predicted.contains(actor));
        linked.rebuild(
            system,
            received,
            &belongings,
            links.map(|(owner, actor)| (owner_of(owner), actor)),
        )?;
        trades.iter().try_for_each(|(trade, _)| linked.resume_trade(trade, &mut reader))?;
        grounds.into_iter().try_for_each(|ground| linked.resume_ground(system, ground))?;
        for &id in restocked {
            let built = Some(linked.inventory().version(owner_of(id)));
            self.known.actors.entry(id).and_modify(|known| known.built = built);
        }
        Ok(())
    }
}

/// Adds those piles of an offer that the client does not see where they lie.
fn add_unseen<'a>(
    containers: &mut BTreeMap<&'a SavedHolder, SavedContainer>,
    offered: &'a [SavedContainer],
) {
    let seen = BTreeSet::from_iter(containers.values().flat_map(|it| &it.items).map(|it| it.id()));
    for container in offered {
        let mut unseen = container.clone();
        unseen.items.retain(|item| !seen.contains(&item.id()));
        match containers.entry(&container.of) {
            Entry::Occupied(known) => known.into_mut().items.append(&mut unseen.items),
            Entry::Vacant(_)
                if unseen.items.is_empty() && matches!(unseen.of, SavedHolder::Owner(..)) => {}
            Entry::Vacant(new) => _ = new.insert(unseen),
        }
    }
}
