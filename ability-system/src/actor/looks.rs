//! What a game draws of an actor at any moment, as after a load or a join.

use gameplay_tags::{Key, Tag};

use crate::role::Role;
use crate::{AbilityId, ActiveEffect, ActorId, ActorView, Remaining};

/// A cue that has been added, and not yet removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct CueInForce {
    /// The cue's tag.
    pub cue: Tag,
    /// How many effects give it.
    pub count: u32,
    /// The level of the newest of those.
    pub level: f64,
    /// Its source.
    pub source: Option<ActorId>,
}

/// Why an actor has an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectKind {
    /// It was applied in play: a buff or a debuff, as a row of icons shows.
    Buff,
    /// It is the cooldown of some ability.
    Cooldown,
    /// An item or a set grants it.
    Granted,
    /// The actor's archetype gives it, as it does regeneration.
    Innate,
}

/// A cooldown that is running, as a button's sweep shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cooldown {
    /// How long until it is over, or until the next charge comes back.
    pub remaining: Remaining,
    /// How long it takes in all.
    pub total: Remaining,
}

impl Cooldown {
    /// How much of it is left, from 1 down to 0. One with no known end stays at 1.
    pub fn fraction_left(self) -> f64 {
        self.remaining.fraction_of(self.total)
    }
}

impl<'a> ActorView<'a> {
    /// The cues that are in force, such as auras. On a replica they include those of effects that the
    /// client is not sent.
    pub fn cues(self) -> Vec<CueInForce> {
        let mut cues = match &self.state.role {
            Role::Replica(received) => received.other_cues.clone(),
            Role::Authority => Vec::new(),
        };
        self.cues_of_effects().into_iter().for_each(|cue| cue.add_to(&mut cues));
        cues.retain(|cue| cue.count > 0);
        cues
    }

    /// Why it has one of its effects.
    pub fn kind_of(self, effect: ActiveEffect<'_>) -> EffectKind {
        let given =
            self.state.heritage.as_ref().map_or(&[][..], |heritage| &heritage.given.effects);
        match () {
            () if effect.is_granted() => EffectKind::Granted,
            () if effect.definition().is_cooldown => EffectKind::Cooldown,
            () if given.contains(&effect.effect()) && effect.duration() == Remaining::Infinite => {
                EffectKind::Innate
            }
            () => EffectKind::Buff,
        }
    }

    /// Its [buffs and debuffs](EffectKind::Buff), without cooldowns, gear and what it was born with.
    pub fn buffs(self) -> impl Iterator<Item = ActiveEffect<'a>> {
        self.effects().filter(move |&effect| self.kind_of(effect) == EffectKind::Buff)
    }

    /// An ability's cooldown with its whole length, while it runs or a charge is missing.
    pub fn running_cooldown(self, ability: impl Key<AbilityId>) -> Option<Cooldown> {
        let abilities = self.catalog().abilities();
        let def = abilities.get(abilities.id(ability)?)?;
        let (is_waiting, wait) = (self.cooldown_tags(def).next().is_some(), self.wait_for(def));
        // Another effect may give the same tag for longer.
        let blocks = |it: &ActiveEffect<'_>| {
            self.cooldown_tags(def).any(|tag| it.definition().granted_set.has(tag))
        };
        let longest = self.effects().filter(blocks).find(|it| it.remaining() == wait);
        match longest.or_else(|| self.effects_of(def.cooldown?).last()) {
            Some(effect) => {
                Some(Cooldown { remaining: effect.remaining(), total: effect.duration() })
            }
            None => is_waiting.then_some(Cooldown { remaining: wait, total: wait }),
        }
    }
}
