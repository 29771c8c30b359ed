//! Death and revival.
//!
//! An actor is dead while its `Health` is 0. What follows from that waits until the call, the timer
//! or the triggered activation has done its own work, so a value on the way counts for nothing.

use gameplay_tags::TagSet;

use crate::ability::Sender;
use crate::actor::Actor;
use crate::role::Duty;
use crate::save::Audiences;
use crate::step::Step;
use crate::{
    AbilitySystem, ActorEvent, ActorId, ActorView, AttributeId, EffectSpec, GameplayEvent, ability,
};

/// What the rules last saw of an actor's `Health`. Between steps it follows from that value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Life {
    /// It has no `Health`.
    #[default]
    Without,
    Alive,
    /// It is dead, and its runs have yet to be cancelled.
    Dying,
    Dead,
}

impl Life {
    #[inline(always)]
    fn at(health: Option<f64>) -> Self {
        match health {
            None => Self::Without,
            Some(health) if health > 0.0 => Self::Alive,
            Some(_) => Self::Dead,
        }
    }
}

impl AbilitySystem {
    #[inline]
    fn life_now(&self, actor: &Actor) -> Life {
        Life::at(self.catalog.0.health.and_then(|health| actor.attributes.current(health)))
    }

    /// Looks at an actor's `Health`, and returns whether it has reached 0 since the last look.
    fn look_at_life(&mut self, id: ActorId) -> bool {
        let now = self.life_now(&self.actors[id]);
        let is_loading = self.scratch.saved_grants.is_some();
        let life = &mut self.actors[id].life;
        let before = *life;
        *life = match (before, now) {
            (Life::Without | Life::Alive | Life::Dying, Life::Dead) if !is_loading => Life::Dying,
            _ => now,
        };
        let has_died = (before, *life) == (Life::Alive, Life::Dying);
        if has_died {
            self.scratch.deaths.retain(|death| death.0 != id);
            self.scratch.deaths.push((id, None));
        }
        has_died
    }

    /// Notes the effect that has just taken an actor's `Health` to 0.
    pub(super) fn blame(&mut self, actor: ActorId, spec: &EffectSpec) {
        let death = self.scratch.deaths.iter_mut().rfind(|death| death.0 == actor);
        if let Some((_, blow @ None)) = death {
            *blow = Some((spec.context.source.unwrap_or(actor), spec.effect));
        }
    }

    /// Notes that a change of `Health` began above 0, and returns whether it has ended at 0. The
    /// caller then sends `Event.Death`, and nobody else will.
    pub(super) fn has_just_died(&mut self, actor: ActorId) -> bool {
        self.actors[actor].life = Life::Alive;
        self.look_at_life(actor)
    }

    /// Sends `Event.Death` if `Health` has reached 0 by anything but damage.
    pub(super) fn announce_death(&mut self, actor: ActorId) {
        if let (true, Some(tag)) = (self.look_at_life(actor), self.catalog.0.damage_tags.death) {
            let event = GameplayEvent {
                tag,
                other: None,
                magnitude: 0.0,
                tags: TagSet::new(),
                payload: None,
            };
            self.queue_event(actor, event, Sender::default());
        }
    }

    /// An actor that is dead as it arrives has not died, so it is sent no `Event.Death`.
    pub(crate) fn withhold_death_event(&mut self, actor: ActorId) {
        self.look_at_life(actor);
        self.scratch.deaths.retain(|death| death.0 != actor);
        let death = self.catalog.0.damage_tags.death;
        self.scratch
            .todo
            .gameplay_events
            .retain(|it| it.actor != actor || Some(it.event.tag) != death);
    }
}

impl ActorView<'_> {
    /// Whether its `Health` is 0. An actor that has no `Health` is never dead.
    #[inline]
    pub fn is_dead(self) -> bool {
        self.system.life_now(self.state) == Life::Dead
    }
}

/// Raises an event for each actor that has died in this step, and is dead still.
#[cold]
pub(crate) fn report_deaths(step: &mut Step<'_>) {
    for (actor, blow) in std::mem::take(&mut step.system.scratch.deaths) {
        if step.system.actor(actor).is_ok_and(ActorView::is_dead) {
            let killer = blow.map(|blow| blow.0).filter(|&killer| killer != actor);
            let audiences = |system: &_| Audiences::of_death(system, blow.map(|blow| blow.1));
            step.system.emit_and_pass_on(ActorEvent::Died { actor, killer }, audiences);
        }
    }
}

/// An actor's `Health` has changed.
#[inline(always)]
pub(crate) fn note_health(step: &mut Step<'_>, id: ActorId, health: AttributeId) {
    let actor = &step.system.actors[id];
    if Life::at(actor.attributes.current(health)) != actor.life {
        let scratch = &mut step.system.scratch;
        scratch.todo.lives.push_back((id, scratch.chain.link));
    }
}

/// Cancels the runs of those who have died, and lines up the passives of those who live again. Then
/// cancels the runs whose `cancel_if` holds.
pub(crate) fn settle_lives(step: &mut Step<'_>) {
    while let Some((actor, link)) = step.system.scratch.todo.lives.pop_front() {
        if step.system.actors.get(actor).is_some_and(|it| it.last_values.is_none()) {
            step.go_on_from(link, |step| settle_life(step, actor));
        }
    }
}

fn settle_life(step: &mut Step<'_>, id: ActorId) {
    step.system.announce_death(id);
    if let Some(loading) = &mut step.system.scratch.saved_grants {
        loading.disturbed.insert(id);
    }
    let is_loading = step.is_loading();
    let actor = &mut step.system.actors[id];
    match actor.life {
        Life::Dying => {
            actor.life = Life::Dead;
            if actor.role.does(Duty::Correct) {
                ability::interrupt_runs(step, id, |_, def| !def.while_dead);
                step.catch_up();
            }
        }
        Life::Alive | Life::Without if !is_loading => ability::line_up_passives(step, id),
        _ => {}
    }
    if step.catalog.0.cancels_by_tags {
        ability::cancel_by_tags(step, id);
    }
}
