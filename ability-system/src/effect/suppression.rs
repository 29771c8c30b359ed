//! Which effects are in force.

use smallvec::SmallVec;

use super::{Active, Departure, EffectSpec, Standing};
use crate::id::Serial;
use crate::step::Step;
use crate::{ActorId, ActorView, EffectHandle, EffectId};

/// Why an effect is not in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Suppression {
    /// The actor's tags fail its `active_if`.
    Condition,
    /// It is granted, and another effect's immunity matches it.
    #[non_exhaustive]
    Immunity {
        /// That effect.
        by: EffectHandle,
    },
    /// It is granted, and better grants of it fill its stack limit.
    Outranked,
}

impl<'a> ActorView<'a> {
    fn watched(self) -> impl Iterator<Item = &'a Active> {
        let effects = &self.state.effects;
        effects.watched.iter().filter_map(|&(_, serial)| effects.get(serial))
    }

    /// The oldest effect in force that is immune to this one, leaving out those of `except`.
    #[inline]
    pub(super) fn immunity_to(
        self,
        spec: &EffectSpec,
        except: Option<EffectId>,
    ) -> Option<&'a Active> {
        let catalog = self.catalog();
        let wards = self.watched().filter(|ward| {
            let queries = &catalog.effects()[ward.spec.effect].immune_to;
            ward.force == Standing::InForce
                && Some(ward.spec.effect) != except
                && queries.iter().any(|query| query.matches_spec(catalog, spec))
        });
        wards.min_by_key(|ward| ward.serial)
    }

    /// What keeps an effect out of force, other than its stack limit.
    pub(super) fn barrier(self, active: &Active) -> Option<Suppression> {
        let def = &self.catalog().effects()[active.spec.effect];
        if !def.active_if.matches(&self) {
            return Some(Suppression::Condition);
        }
        let is_exposed = active.grant.is_some() && def.meets_immunity;
        let ward = is_exposed
            .then(|| self.immunity_to(&active.spec, Some(active.spec.effect)))
            .flatten()?;
        Some(Suppression::Immunity { by: EffectHandle { actor: self.id(), serial: ward.serial } })
    }

    /// Judges whether each instance of one effect is in force.
    fn judge(self, group: &[(u32, Serial)]) -> SmallVec<[(Serial, Standing, bool); 4]> {
        let instances = group.iter().filter_map(|&(_, serial)| self.state.effects.get(serial));
        let mut verdicts = SmallVec::new();
        let mut decide =
            |active: &Active, in_force| verdicts.push((active.serial, active.force, in_force));
        let mut grants = SmallVec::<[&Active; 8]>::new();
        for active in instances {
            match active.grant {
                Some(_) => grants.push(active),
                None => decide(active, self.barrier(active).is_none()),
            }
        }
        if let Some(first) = grants.first() {
            // Grants of one effect differ in nothing that a barrier looks at.
            let limit =
                self.catalog().effects()[first.spec.effect].stack_limit().unwrap_or(u32::MAX);
            let room = if self.barrier(first).is_none() { limit as usize } else { 0 };
            let key = |active: &&'a Active| {
                (active.spec.context.source_object().map(|o| &o.key), active.grant)
            };
            grants.sort_unstable_by(|a, b| {
                b.spec.level.total_cmp(&a.spec.level).then(key(a).cmp(&key(b)))
            });
            grants.iter().enumerate().for_each(|(place, active)| decide(active, place < room));
        }
        verdicts
    }
}

impl Step<'_> {
    /// Settles suppression, then removes together all effects whose `remove_if` holds. If that
    /// changes anything, the actor comes up again.
    pub(crate) fn stabilise_effects(&mut self, id: ActorId) {
        if self.system.actors.get(id).is_none() {
            return;
        }
        // The catalog's order makes one pass enough, whatever tags it changes on the way.
        let mut next = 0;
        while let Some(group) =
            self.system.actors[id].effects.watched[next..].chunk_by(|a, b| a.0 == b.0).next()
        {
            next += group.len();
            for (serial, before, local) in self.view(id).judge(group) {
                let mirror = self.system.actors[id].mirror.as_mut();
                let in_force = mirror.map_or(local, |mirror| mirror.in_force(serial, local));
                let force = if in_force { Standing::InForce } else { Standing::Suppressed };
                if force != before {
                    self.set_force(id, serial, force);
                }
            }
        }
        self.system.actors[id].is_unstable = false;

        let view = self.view(id);
        if view.state.mirror.as_ref().is_some_and(|mirror| mirror.is_pinning) {
            return;
        }
        let doomed = view.watched().filter(|active| {
            let remove_if = &self.catalog.effects()[active.spec.effect].remove_if;
            !remove_if.is_empty() && remove_if.matches(&view)
        });
        let mut doomed: SmallVec<[Serial; 4]> = doomed.map(|active| active.serial).collect();
        doomed.sort_unstable();
        for serial in doomed {
            self.remove_effect(id, serial, Departure::Removed);
        }
    }
}
