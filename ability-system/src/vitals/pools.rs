//! The rules of health and shield, as plain functions on plain numbers.

use serde::{Deserialize, Serialize};

use crate::rounding;

/// Health and shield for something that has no ability system: a crate, a tree, a wall. The
/// `Health` set follows the same rules, by calling these functions.
///
/// ```
/// let mut barrel = ability_system::HealthPools::new(30.0).with_shield(5.0);
/// let damage = barrel.damage(20.0).unwrap();
/// assert_eq!((damage.shield_lost, damage.health_lost, barrel.health()), (5.0, 15.0, 15.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HealthPools {
    pub(super) health: f64,
    pub(super) max_health: f64,
    pub(super) shield: f64,
    pub(super) max_shield: f64,
}

/// What one hit did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Damage {
    /// How much was dealt, even beyond what there was to lose.
    pub amount: f64,
    /// How far the shield fell, with what the pools of effects absorbed.
    pub shield_lost: f64,
    /// How far health fell.
    pub health_lost: f64,
    /// The shield was above 0, and no longer is.
    pub shield_broken: bool,
    /// Health was above 0, and no longer is.
    pub depleted: bool,
}

impl Damage {
    /// What a hit of `amount` did, judged by the pools before and after it.
    #[inline]
    pub(crate) fn between(amount: f64, before: HealthPools, after: HealthPools) -> Self {
        Self {
            amount,
            shield_lost: (before.shield - after.shield).max(0.0),
            health_lost: (before.health - after.health).max(0.0),
            shield_broken: before.shield > 0.0 && after.shield <= 0.0,
            depleted: before.is_alive() && !after.is_alive(),
        }
    }
}

/// Stores `value`, within its bounds, unless it is not finite.
fn put(pool: &mut f64, value: f64, min: f64, max: f64) {
    if value.is_finite() {
        *pool = value.min(max).max(min);
    }
}

/// A number that is not finite changes nothing.
impl HealthPools {
    /// Full health, and no shield.
    pub fn new(max_health: f64) -> Self {
        let mut pools = Self { health: 0.0, max_health: 1.0, shield: 0.0, max_shield: 0.0 };
        pools.set_max_health(max_health);
        Self { health: pools.max_health, ..pools }
    }

    /// With a full shield of this size.
    pub fn with_shield(mut self, max_shield: f64) -> Self {
        self.set_max_shield(max_shield);
        Self { shield: self.max_shield, ..self }
    }

    /// Health, from 0 to its maximum.
    pub fn health(self) -> f64 {
        self.health
    }

    /// The most health, at least 1.
    pub fn max_health(self) -> f64 {
        self.max_health
    }

    /// Shield, from 0 to its maximum.
    pub fn shield(self) -> f64 {
        self.shield
    }

    /// The most shield.
    pub fn max_shield(self) -> f64 {
        self.max_shield
    }

    /// Whether health is above 0.
    #[inline]
    pub fn is_alive(self) -> bool {
        self.health > 0.0
    }

    /// Sets health. This is the only way to revive.
    pub fn set_health(&mut self, health: f64) {
        put(&mut self.health, health, 0.0, self.max_health);
    }

    /// Sets the shield.
    pub fn set_shield(&mut self, shield: f64) {
        put(&mut self.shield, shield, 0.0, self.max_shield);
    }

    /// Sets the most health. A lower maximum pulls health down; a higher one does not heal.
    pub fn set_max_health(&mut self, max: f64) {
        put(&mut self.max_health, max, 1.0, f64::MAX);
        self.set_health(self.health);
    }

    /// Sets the most shield, in the same way.
    pub fn set_max_shield(&mut self, max: f64) {
        put(&mut self.max_shield, max, 0.0, f64::MAX);
        self.set_shield(self.shield);
    }

    /// What the shield would absorb of a hit, and what is left for health.
    #[inline]
    pub(super) fn split(self, amount: f64) -> (f64, f64) {
        let absorbed = if amount < self.shield { amount } else { self.shield };
        (absorbed, amount - absorbed)
    }

    /// Whether this much damage or healing does anything.
    #[inline]
    fn takes(self, amount: f64) -> bool {
        self.is_alive() && amount > 0.0 && amount.is_finite()
    }

    /// Takes damage, shield first. The dead take none, and an amount of 0 or less is none.
    pub fn damage(&mut self, amount: f64) -> Option<Damage> {
        let (before, (absorbed, lost)) = (*self, self.takes(amount).then(|| self.split(amount))?);
        let lower = |pool: f64, by: f64| rounding::snap(pool, pool - by, Some(0.0), None);
        self.set_shield(lower(self.shield, absorbed));
        self.set_health(lower(self.health, lost));
        Some(Damage::between(amount, before, *self))
    }

    /// Heals up to the maximum, and says by how much. The dead are not healed.
    pub fn heal(&mut self, amount: f64) -> f64 {
        let before = self.health;
        if self.takes(amount) {
            let healed = (before + amount).min(self.max_health);
            self.set_health(rounding::snap(before, healed, None, Some(self.max_health)));
        }
        self.health - before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dead_take_neither_damage_nor_healing_until_revived() {
        let mut pools = HealthPools::new(50.0).with_shield(10.0);
        let hit = pools.damage(500.0).unwrap();
        assert!(hit.shield_broken && hit.depleted);
        assert_eq!((hit.shield_lost, hit.health_lost), (10.0, 50.0));
        assert_eq!((pools.damage(1.0), pools.heal(1.0)), (None, 0.0));

        pools.set_health(45.0);
        assert_eq!(pools.heal(20.0), 5.0);
    }

    #[test]
    fn ten_tenths_make_one() {
        let mut pools = HealthPools::new(1.0);
        pools.set_health(0.1);
        (0..9).for_each(|_| _ = pools.heal(0.1));
        assert_eq!(pools.health(), 1.0);
        (0..10).for_each(|_| _ = pools.damage(0.1));
        assert!(!pools.is_alive());
    }

    #[test]
    fn a_lower_maximum_pulls_down_and_nonsense_changes_nothing() {
        let mut pools = HealthPools::new(50.0);
        pools.set_max_health(-3.0);
        pools.set_max_health(80.0);
        assert_eq!(pools.health(), 1.0);

        let before = pools;
        for amount in [f64::NAN, f64::INFINITY, 0.0, -5.0] {
            assert_eq!((pools.damage(amount), pools.heal(amount)), (None, 0.0));
        }
        pools.set_health(f64::NAN);
        assert_eq!(pools, before);
    }
}
