//! Cooldowns and charges.
//!
//! A cooldown is an effect, and an ability waits for its tag. With `charges`, each stack of that
//! effect is a charge that is missing, and it gives the tag only once all are.

use std::time::Duration;

use gameplay_tags::{HasTags, Key, Tag};

use super::Terms;
use crate::effect::{self, Activator, Winding};
use crate::step::Step;
use crate::time::{self, Nanos};
use crate::timer::Phase;
use crate::values::finite;
use crate::{AbilityDefinition, AbilityId, ActiveEffect, ActorId, ActorView, EffectId, Remaining};

impl<'a> ActorView<'a> {
    /// How many charges of an ability are left. One that has no `charges` has 1 while it is ready.
    /// `None` if there is no such ability.
    pub fn charges(self, ability: impl Key<AbilityId>) -> Option<u32> {
        let abilities = self.catalog().abilities();
        let def = abilities.get(abilities.id(ability)?)?;
        if self.cooldown_tags(def).next().is_some() {
            return Some(0);
        }
        let missing = self.recharging(def).map_or(0, ActiveEffect::stacks);
        Some(def.charges().saturating_sub(missing))
    }

    /// How long until an ability's next charge comes back, if it has `charges` and one is missing.
    pub fn next_charge(self, ability: impl Key<AbilityId>) -> Option<Remaining> {
        let abilities = self.catalog().abilities();
        Some(self.recharging(abilities.get(abilities.id(ability)?)?)?.remaining())
    }

    fn recharging(self, ability: &AbilityDefinition) -> Option<ActiveEffect<'a>> {
        let cooldown = ability.cooldown.filter(|&id| self.catalog().effects()[id].charges > 0)?;
        self.effects_of(cooldown).next()
    }

    /// The tags of an ability's cooldown that the actor has. A cooldown that names no effect waits
    /// for its own tag, and for no tag below that.
    #[inline]
    pub(crate) fn cooldown_tags(self, ability: &AbilityDefinition) -> impl Iterator<Item = Tag> {
        let (tags, def) =
            (&self.state.tags, ability.cooldown.map(|id| &self.catalog().effects()[id]));
        let (granted, is_exact) =
            def.map_or((&[][..], false), |it| (&it.grants_tags, it.is_own_cooldown));
        granted.iter().copied().filter(move |&tag| {
            tags.has_tag(tag) && (!is_exact || tags.iter().any(|it| it.0 == tag))
        })
    }

    /// How long until an ability's cooldown is over.
    pub(crate) fn wait_for(self, ability: &AbilityDefinition) -> Remaining {
        let is_exact =
            ability.cooldown.is_some_and(|id| self.catalog().effects()[id].is_own_cooldown);
        let waits = self.cooldown_tags(ability).map(|tag| {
            let givers = self.effects().filter(|active| {
                let def = active.definition();
                active.is_in_force()
                    && if is_exact {
                        def.grants_tags.contains(&tag)
                    } else {
                        def.granted_set.has(tag)
                    }
            });
            // A tag that no effect gives is loose or owned, and has no end that we know of.
            givers.map(ActiveEffect::remaining).max().unwrap_or(Remaining::Infinite)
        });
        waits.max().unwrap_or(Remaining::Finite(Duration::ZERO))
    }

    /// What is left of an ability's cooldown, if an activation may be that early. Otherwise 0.
    #[inline]
    pub(super) fn owed(self, ability: &AbilityDefinition, early_by: Nanos) -> Nanos {
        match (early_by > 0).then(|| self.wait_for(ability)) {
            Some(Remaining::Finite(left)) if time::from_duration(left) <= early_by => {
                time::from_duration(left)
            }
            _ => 0,
        }
    }
}

/// Starts a cooldown, whose formula sees what the cost has left. If that makes it no number, the
/// length that was `billed` stands.
pub(super) fn start(
    step: &mut Step<'_>,
    id: EffectId,
    terms: &Terms,
    activator: Activator,
    billed: f64,
) {
    let (actor, def) = (activator.actor, &step.catalog.effects()[id]);
    let mut spec = step.system.bare_spec(id, terms, Some(activator));
    step.system.capture_source(&mut spec);
    effect::capture_target(step, actor, def, &mut spec);
    let (view, mut random) = (step.view(actor), step.system.random.clone());
    view.roll_values(def, &mut spec, &mut random);
    let measures = effect::measure(def, |magnitude| {
        let value = view.calculate(&spec, magnitude, &mut random);
        let duration = def.span(Phase::Expiry).map(|span| span.magnitude());
        let is_duration = duration.is_some_and(|duration| std::ptr::eq(duration, magnitude));
        if is_duration { finite(value).unwrap_or(billed) } else { value }
    });
    let may_have = view.state.role.may_have(def);
    step.system.random = random;
    // A cooldown that comes to nothing is over as it begins.
    if may_have && let Ok(measures) = &measures {
        effect::apply_unchecked(step, actor, def, &spec, measures);
    }
}

/// Starts a cooldown while `owed` is left of the last, so that it ends as if it had started on time.
pub(super) fn start_early(
    step: &mut Step<'_>,
    actor: ActorId,
    id: EffectId,
    owed: Nanos,
    start: impl FnOnce(&mut Step<'_>),
) {
    let newest = |step: &Step<'_>| {
        let timed = step.view(actor).state.effects.iter().filter(|it| it.expires_at.is_some());
        let newest = timed.filter(|it| it.spec.effect == id).max_by_key(|it| it.serial);
        newest.map(|it| ((it.serial, actor), it.stacks, it.duration))
    };
    // The charges that are about to come back do so first.
    let def = &step.catalog.effects()[id];
    if let Some((instance, stacks, length)) = newest(step).filter(|_| def.charges > 0) {
        effect::run_out(step, instance, def, stacks, length);
    }
    start(step);
    if let Some((instance, _, length)) = newest(step) {
        let setting = (length.saturating_add(owed), length);
        effect::wind(step, instance, Phase::Expiry, setting, Winding::Further);
    }
}
