//! Mirrors of an actor's cues, buffs and cooldowns. They hold when each ends and not what is left, so
//! the passing of time does not mark them as `Changed`.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use panoply::{AbilityId, ActorView, CueInForce, EffectId, Realm, Remaining};

use super::{Mirror, replace};
use crate::GameRealm;
use crate::watch::{Ticket, wake};

/// The time of a buff or a cooldown.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Countdown {
    /// A finite one is the time on the realm's clock.
    end: Remaining,
    total: Remaining,
}

impl Countdown {
    fn new(remaining: Remaining, total: Remaining, now: Duration) -> Self {
        let end = if let Remaining::Finite(left) = remaining {
            Remaining::Finite(now + left)
        } else {
            remaining
        };
        Self { end, total }
    }

    /// How long it takes in all.
    pub fn total(self) -> Remaining {
        self.total
    }

    /// What is left of it now.
    pub fn remaining(self, realm: &Realm) -> Remaining {
        match self.end {
            Remaining::Finite(end) => {
                Remaining::Finite(end.saturating_sub(realm.system().elapsed()))
            }
            other => other,
        }
    }

    /// How much of it is left now, from 1 down to 0.
    pub fn fraction_left(self, realm: &Realm) -> f64 {
        self.remaining(realm).fraction_of(self.total)
    }
}

/// One buff or debuff.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Buff {
    /// Its definition.
    pub effect: EffectId,
    /// Its stacks.
    pub stacks: u32,
    /// Whether it is not suppressed.
    pub is_in_force: bool,
    /// Its time.
    pub time: Countdown,
}

macro_rules! lists {
    ($($(#[$meta:meta])+ $name:ident of $entry:ty = $read:expr;)+) => {
        $(
            $(#[$meta])+
            #[derive(Component, Reflect, Clone, Debug, Default)]
            #[component(on_insert = wake)]
            #[reflect(Component, Clone, Default)]
            pub struct $name {
                #[reflect(skip_serializing)]
                entries: Vec<$entry>,
                #[reflect(ignore)]
                ticket: Ticket,
            }

            impl std::ops::Deref for $name {
                type Target = [$entry];

                fn deref(&self) -> &[$entry] {
                    &self.entries
                }
            }

            impl Mirror for $name {
                fn ticket(&mut self) -> &mut Ticket {
                    &mut self.ticket
                }

                fn copy(&mut self, realm: &GameRealm, own: Entity) -> bool {
                    let entries = realm.actor(own).map(|it| $read(it, realm.system().elapsed()));
                    replace(&mut self.entries, entries.unwrap_or_default())
                }
            }
        )+
    };
}

lists! {
    /// The cues that are in force on its entity, such as auras. It is right after a load or a join too.
    ActorCues of CueInForce = |actor: ActorView, _| actor.cues();
    /// Its entity's [buffs and debuffs](ActorView::buffs), without cooldowns and gear.
    ActorBuffs of Buff = buffs;
    /// Each ability of its entity that is cooling down or lacks a charge.
    ActorCooldowns of (AbilityId, Countdown) = cooldowns;
}

fn buffs(actor: ActorView, now: Duration) -> Vec<Buff> {
    Vec::from_iter(actor.buffs().map(|it| Buff {
        effect: it.effect(),
        stacks: it.stacks(),
        is_in_force: it.is_in_force(),
        time: Countdown::new(it.remaining(), it.duration(), now),
    }))
}

fn cooldowns(actor: ActorView, now: Duration) -> Vec<(AbilityId, Countdown)> {
    let mut cooldowns: Vec<(AbilityId, _)> = Vec::new();
    for ability in actor.abilities().map(|spec| spec.ability()) {
        let running =
            actor.running_cooldown(ability).filter(|_| cooldowns.iter().all(|it| it.0 != ability));
        cooldowns.extend(running.map(|it| (ability, Countdown::new(it.remaining, it.total, now))));
    }
    cooldowns
}
