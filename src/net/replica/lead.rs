//! Running the client's own cooldowns on its own clock.
//!
//! The server starts a cooldown when the request arrives, and the replica hears of it later still.
//! So the replica has it end sooner by that round trip: just as long after the request as it lasts.
//! The next request then arrives as the server's cooldown ends.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ability_system::__private::RunAhead;

use super::Replica;
use crate::net::rights::Rights;
use crate::{ActorId, EffectId, Realm};

/// A longer lead is a server that has stalled, and no round trip.
pub(super) const MOST_LEAD: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default)]
pub(super) struct Lead {
    /// The sum of the replica's ticks. Unlike the realm's clock, no update moves it.
    pub(super) now: Duration,
    /// For each cooldown, its latest start on the client's clock and on the server's.
    pub(super) starts: BTreeMap<(ActorId, EffectId), (Duration, Duration)>,
}

impl Lead {
    pub(super) fn tick(&mut self, time: Duration) {
        self.now = self.now.saturating_add(time);
    }
}

impl Replica {
    /// Has the cooldowns of actors that have just been rebuilt end when they do for the client.
    pub(super) fn hasten_cooldowns(&mut self, rebuilt: &BTreeSet<ActorId>) {
        self.lead.starts.retain(|&(actor, _), _| self.known.owns(actor));
        let system = &mut self.realm.system;
        for (&(actor, cooldown), &(here, there)) in &self.lead.starts {
            let lead = there.saturating_add(self.lead.now - here).saturating_sub(system.elapsed());
            // The next update moves the clock, so this is worked out again then.
            if rebuilt.contains(&actor) && system.hasten(actor, cooldown, lead.min(MOST_LEAD)) {
                self.ahead.insert(actor);
            }
        }
    }

    /// Ends the cooldowns that are due, and gives the actors that had any.
    pub(super) fn end_cooldowns(&mut self) -> BTreeSet<ActorId> {
        let Realm { system, linked, .. } = &mut self.realm;
        let has_ended = |&actor: &ActorId| {
            let is_hastened = |cooldown| self.lead.starts.contains_key(&(actor, cooldown));
            system.end_cooldowns(actor, &is_hastened, linked)
        };
        self.ahead.iter().copied().filter(has_ended).collect()
    }
}
