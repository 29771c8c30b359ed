//! Which effects are in force.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use super::force::set_status;
use super::{Active, EffectSpec, Removal, Status, remove};
use crate::catalog::Rank;
use crate::id::Serial;
use crate::role::Duty;
use crate::step::Step;
use crate::{ActorId, ActorView, EffectHandle, EffectId, StackBy};

/// Why an effect is not in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Suppression {
    /// Its `active_if` does not hold.
    Condition,
    /// It is granted, and another effect's immunity matches it.
    #[non_exhaustive]
    Immunity {
        /// That effect.
        by: EffectHandle,
    },
    /// It is granted or stacks by `strongest`, and better instances of it fill its limit.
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
        self.state.effects.wards_in_force().find(|ward| {
            let queries = &catalog.effects()[ward.spec.effect].immune_to;
            Some(ward.spec.effect) != except
                && queries.iter().any(|query| query.matches_spec(catalog, spec))
        })
    }

    /// What keeps an effect out of force, other than its stack limit.
    pub(super) fn barrier(self, active: &Active) -> Option<Suppression> {
        let def = &self.catalog().effects()[active.spec.effect];
        if !self.passes(&def.active_if, &active.spec, None) {
            return Some(Suppression::Condition);
        }
        // An applied effect meets immunities only as it is applied.
        let ward =
            active.grant.and_then(|_| self.immunity_to(&active.spec, Some(active.spec.effect)))?;
        Some(Suppression::Immunity { by: EffectHandle { actor: self.id(), serial: ward.serial } })
    }

    /// Judges whether each instance of one effect is in force.
    fn judge(self, group: &[(Rank, Serial)]) -> SmallVec<[(Serial, Status, bool); 4]> {
        let instances = group.iter().filter_map(|&(_, serial)| self.state.effects.get(serial));
        let (mut verdicts, mut rivals) = (SmallVec::new(), SmallVec::<[&Active; 8]>::new());
        for active in instances {
            let def = &self.catalog().effects()[active.spec.effect];
            if active.grant.is_some() || def.stacks_by() == Some(StackBy::Strongest) {
                rivals.push(active);
            } else {
                verdicts.push((active.serial, active.status, self.barrier(active).is_none()));
            }
        }
        let Some(first) = rivals.first() else { return verdicts };
        let mut room =
            self.catalog().effects()[first.spec.effect].stack_limit().unwrap_or(u32::MAX);
        // At one level, grants go first by their items, and then applied effects by age.
        let tie = |active: &'a Active| {
            let item = active.grant.and(active.spec.context.source_object()).map(|it| &it.key);
            (active.grant.is_none(), item, active.grant, active.serial)
        };
        rivals.sort_unstable_by(|a, b| {
            b.spec.level.total_cmp(&a.spec.level).then(tie(a).cmp(&tie(b)))
        });
        for active in rivals {
            let in_force = room > 0 && self.barrier(active).is_none();
            room -= u32::from(in_force);
            verdicts.push((active.serial, active.status, in_force));
        }
        verdicts
    }
}

/// Among the waiting conditions, this stands for an actor's `remove_if`s, which come last.
const REMOVALS: Rank = Rank::MAX;

/// Decides which of an actor's effects are in force, and then removes together all whose
/// `remove_if` holds. If that changes a tag, the actor is judged again. For live effects, both
/// wait until [`judge_next_condition`].
pub(crate) fn judge_suppression(step: &mut Step<'_>, id: ActorId) {
    if step.system.actors.get(id).is_none() {
        return;
    }
    // The catalog's order makes one pass enough, whatever tags it changes on the way.
    let (mut next, mut has_live) = (0, false);
    while let Some(&(rank, _)) = step.system.actors[id].effects.watched.get(next) {
        has_live = rank >= step.catalog.0.first_live_rank;
        let group = group_at(&step.system.actors[id].effects.watched, next);
        next = group.end;
        if has_live {
            step.system.scratch.todo.conditions.push(Reverse((rank, id)));
        } else {
            judge_group(step, id, group);
        }
    }
    step.system.actors[id].is_unjudged = false;
    if has_live {
        step.system.scratch.todo.conditions.push(Reverse((REMOVALS, id)));
    } else {
        remove_doomed(step, id);
    }
}

/// Judges the first live effect that waits, on values that are up to date. Returns whether any did.
#[cold]
pub(crate) fn judge_next_condition(step: &mut Step<'_>) -> bool {
    let waiting = &mut step.system.scratch.todo.conditions;
    let Some(next @ Reverse((rank, id))) = waiting.pop() else { return false };
    while waiting.peek() == Some(&next) {
        waiting.pop();
    }
    let Some(actor) = step.system.actors.get(id) else { return true };
    let watched = &actor.effects.watched;
    let start = watched.partition_point(|it| it.0 < rank);
    if rank == REMOVALS {
        remove_doomed(step, id);
    } else if watched.get(start).is_some_and(|it| it.0 == rank) {
        judge_group(step, id, group_at(watched, start));
    }
    true
}

/// The instances of one effect, which begin at `start`.
fn group_at(watched: &[(Rank, Serial)], start: usize) -> Range<usize> {
    start..start + watched[start..].iter().take_while(|it| it.0 == watched[start].0).count()
}

fn judge_group(step: &mut Step<'_>, id: ActorId, group: Range<usize>) {
    let view = step.view(id);
    for (serial, before, in_force) in view.judge(&view.state.effects.watched[group]) {
        let in_force = step.system.actors[id].role.in_force(serial, in_force);
        let status = if in_force { Status::InForce } else { Status::Suppressed };
        if status != before {
            set_status(step, id, serial, status);
        }
    }
}

fn remove_doomed(step: &mut Step<'_>, id: ActorId) {
    let view = step.view(id);
    let doomed = view.watched().filter(|active| {
        view.must_remove(&step.catalog.effects()[active.spec.effect], &active.spec)
            && view.state.role.does(Duty::Correct)
    });
    let mut doomed: SmallVec<[Serial; 4]> = doomed.map(|active| active.serial).collect();
    if !doomed.is_empty() && step.system.scratch.todo.grants.questions.postpone_removals(id) {
        return;
    }
    doomed.sort_unstable();
    doomed.into_iter().for_each(|serial| remove(step, id, serial, Removal::Removed));
}
