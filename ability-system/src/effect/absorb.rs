//! Pools that take damage before the shield does.

use gameplay_tags::TagSet;

use super::Status;
use crate::id::Serial;
use crate::{AbilitySystem, ActorId, ActorView, rounding};

impl ActorView<'_> {
    /// How much damage the pools of its effects in force can still take, of any kind.
    pub fn absorb(self) -> f64 {
        let pools = self.state.effects.pools.iter().filter_map(|&it| self.state.effects.get(it));
        let in_force = pools.filter(|active| active.status == Status::InForce);
        in_force.filter_map(|active| active.pool()).fold(0.0, |sum, pool| sum + pool).min(f64::MAX)
    }
}

/// Drains the pools that are meant for a hit with these tags, oldest first. Returns the damage that
/// is left, and notes the effects whose pools it has `emptied`.
#[inline]
pub(crate) fn absorb(
    system: &mut AbilitySystem,
    actor: ActorId,
    mut damage: f64,
    tags: &TagSet,
    emptied: &mut Vec<Serial>,
) -> f64 {
    // This moves the actor's version on even if it has no pool, so a period that deals damage never
    // idles, though it may change no base.
    let effects = &mut system.actors[actor].effects;
    for position in 0..effects.pools.len() {
        if let Some(active) = effects.get_mut(effects.pools[position])
            && let Some((_, meant_for)) = &system.catalog.effects()[active.spec.effect].absorbs
            && let Some(pool) = active.pool()
            && damage > 0.0
            && active.status == Status::InForce
            && meant_for.matches(tags)
        {
            let (taken, less) =
                (pool.min(damage), |of: f64, by: f64| rounding::snap(of, of - by, Some(0.0), None));
            active.meters_mut().pool = Some(less(pool, taken));
            damage = less(damage, taken);
            emptied.extend((less(pool, taken) <= 0.0).then_some(active.serial));
        }
    }
    damage
}
