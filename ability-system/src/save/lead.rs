//! A client's own cooldowns, which run ahead of the server's.
//!
//! A request takes time to arrive. So a client that waited for the server to end a cooldown would
//! lose a round trip with each use.

use std::time::Duration;

use super::received::PREDICTED;
use crate::effect::{self, Active};
use crate::id::Serial;
use crate::step::Step;
use crate::time::{self, Nanos};
use crate::{AbilityId, AbilitySystem, ActorId, EffectId, Host};

/// How a replica runs the cooldowns of its client's actors.
#[easy_ext::ext(RunAhead)]
pub impl AbilitySystem {
    /// The effect that is an ability's cooldown.
    fn cooldown_of(&self, ability: AbilityId) -> Option<EffectId> {
        self.catalog.abilities().get(ability)?.cooldown
    }

    /// Has a cooldown end sooner, and returns whether the actor has it.
    fn hasten(&mut self, actor: ActorId, cooldown: EffectId, by: Duration) -> bool {
        let Some(state) = self.actors.get_mut(actor) else { return false };
        let of_cooldown = state.effects.iter().filter(|active| active.spec.effect == cooldown);
        let serials = Vec::from_iter(of_cooldown.map(|active| active.serial));
        for &serial in &serials {
            let timer = state.effects.timer(actor, serial);
            if let Some(at) = timer.and_then(|it| state.effects.timed_by(it)?.expires_at.as_mut()) {
                *at = at.saturating_sub(time::from_duration(by));
            }
        }
        !serials.is_empty()
    }

    /// Ends those of an actor's cooldowns that are due and are predicted or `hastened`, and returns
    /// whether there were any. No other timer runs on a replica.
    fn end_cooldowns(
        &mut self,
        actor: ActorId,
        hastened: &dyn Fn(EffectId) -> bool,
        host: &mut dyn Host,
    ) -> bool {
        let (now, mut has_ended) = (self.now, false);
        // An effect that renews itself can be due again at once, and must not hold up a frame.
        for _ in 0..crate::MOST_PER_ACTOR {
            let Some((at, serial)) = self.first_due(actor, hastened) else { break };
            (self.now, has_ended) = (at, true);
            Step::run(self, host, |step| {
                let timer = step.view(actor).state.effects.timer(actor, serial);
                timer.into_iter().for_each(|timer| effect::expire(step, timer));
            });
            self.now = now;
        }
        has_ended
    }
}

impl AbilitySystem {
    fn first_due(
        &self,
        actor: ActorId,
        hastened: &dyn Fn(EffectId) -> bool,
    ) -> Option<(Nanos, Serial)> {
        let state = self.actors.get(actor)?;
        let is_cooldown = |effect| self.catalog.effects()[effect].is_cooldown;
        let due = |active: &Active| {
            let (at, effect) =
                (active.expires_at.filter(|&at| at <= self.now)?, active.spec.effect);
            let runs = hastened(effect) || active.serial >= PREDICTED && is_cooldown(effect);
            runs.then_some((at, active.serial))
        };
        state.effects.iter().filter_map(due).min()
    }
}
