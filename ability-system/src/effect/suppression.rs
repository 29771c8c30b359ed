//! Which effects are in force.

use smallvec::SmallVec;

use super::force::set_status;
use super::{Active, EffectSpec, Removal, Status, remove};
use crate::id::Serial;
use crate::role::Duty;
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
    pub(super) fn immunity_to(
        self,
        spec: &EffectSpec,
        except: Option<EffectId>,
    ) -> Option<&'a Active> {
        let catalog = self.catalog();
        let wards = self.watched().filter(|ward| {
            let queries = &catalog.effects()[ward.spec.effect].immune_to;
            ward.status == Status::InForce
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
        // An applied effect meets immunities only as it is applied.
        let ward =
            active.grant.and_then(|_| self.immunity_to(&active.spec, Some(active.spec.effect)))?;
        Some(Suppression::Immunity { by: EffectHandle { actor: self.id(), serial: ward.serial } })
    }

    /// Judges whether each instance of one effect is in force.
    fn judge(self, group: &[(u32, Serial)]) -> SmallVec<[(Serial, Status, bool); 4]> {
        let instances = group.iter().filter_map(|&(_, serial)| self.state.effects.get(serial));
        let mut verdicts = SmallVec::new();
        let mut decide =
            |active: &Active, in_force| verdicts.push((active.serial, active.status, in_force));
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

/// Decides which of an actor's effects are in force, and then removes together all whose
/// `remove_if` holds. If that changes a tag, the actor is judged again.
pub(crate) fn judge_suppression(step: &mut Step<'_>, id: ActorId) {
    if step.system.actors.get(id).is_none() {
        return;
    }
    // The catalog's order makes one pass enough, whatever tags it changes on the way.
    let mut next = 0;
    while let Some(group) =
        step.system.actors[id].effects.watched[next..].chunk_by(|a, b| a.0 == b.0).next()
    {
        next += group.len();
        for (serial, before, in_force) in step.view(id).judge(group) {
            let in_force = step.system.actors[id].role.in_force(serial, in_force);
            let status = if in_force { Status::InForce } else { Status::Suppressed };
            if status != before {
                set_status(step, id, serial, status);
            }
        }
    }
    step.system.actors[id].is_unjudged = false;

    let view = step.view(id);
    let doomed = view.watched().filter(|active| {
        let remove_if = &step.catalog.effects()[active.spec.effect].remove_if;
        !remove_if.is_empty() && remove_if.matches(&view) && view.state.role.does(Duty::Correct)
    });
    let mut doomed: SmallVec<[Serial; 4]> = doomed.map(|active| active.serial).collect();
    doomed.sort_unstable();
    doomed.into_iter().for_each(|serial| remove(step, id, serial, Removal::Removed));
}
