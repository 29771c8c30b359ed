//! Conditions that the host keeps judging over actors, such as what an item requires.
//!
//! The rules call [`reopen`] when they change something on which such a condition could depend.
//! The next reconcile hands those actors to the host. It tries grants out on copies of them, and
//! gives the real actors only the outcome.

use std::collections::BTreeSet;

use super::{Change, reconcile};
use crate::actor::Actor;
use crate::catalog::Needs;
use crate::role::Duty;
use crate::step::{Link, Step};
use crate::{AbilitySystem, ActorId};

/// What a step has still to do for the host's conditions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Questions {
    /// The actors whose conditions, or whose dependents' conditions, must be judged again.
    open: Vec<ActorId>,
    /// Those that the reconcile under way has judged. Sorted.
    answered: Vec<ActorId>,
    /// The deepest place in a chain at which one was opened.
    link: Option<Link>,
    /// The actors whose `remove_if`s wait for the outcome.
    postponed: Vec<ActorId>,
    /// Saved state is on its way back, so nothing can be judged yet.
    is_too_early: bool,
}

impl Questions {
    #[inline]
    pub(super) fn has_link(&self) -> bool {
        self.link.is_some()
    }

    #[inline]
    pub(super) fn are_pending(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether an actor's `remove_if`s must wait. They are judged again once nothing is open.
    pub(crate) fn postpone_removals(&mut self, actor: ActorId) -> bool {
        self.postponed.extend(self.are_pending().then_some(actor));
        self.are_pending()
    }
}

/// Notes that something has changed on an actor which a condition of the host could depend on.
pub(crate) fn reopen(step: &mut Step<'_>, actor: ActorId) {
    let state = &step.system.actors[actor];
    if !state.has_host_conditions && state.dependents.is_empty() {
        return;
    }
    let (here, pending) = (step.system.scratch.chain.link, &mut step.system.scratch.todo.grants);
    let Questions { open, link, .. } = &mut pending.questions;
    open.extend((open.last() != Some(&actor)).then_some(actor));
    *link = link.filter(|link| link.depth > here.depth).or(Some(here));
    pending.host_changed = true;
}

/// Reconciles at the place in its chain where a question was opened. So items whose reactions
/// switch each other on and off come to the chain's limit.
#[cold]
pub(super) fn reconcile_in_chain(step: &mut Step<'_>) {
    let link = step.system.scratch.todo.grants.questions.link.take();
    step.go_on_from(link.unwrap_or_default(), reconcile);
}

/// Reconciles while saved state is on its way back. The host goes by its saved answers, and judges
/// again when all is there.
pub(crate) fn rederive(step: &mut Step<'_>) {
    step.system.scratch.todo.grants.questions.is_too_early = true;
    reconcile(step);
    step.system.scratch.todo.grants.questions.is_too_early = false;
}

/// Ends a reconcile. What its own edits have opened again, the host has foreseen.
#[cold]
pub(super) fn close(step: &mut Step<'_>) {
    step.recompute();
    let AbilitySystem { actors, scratch, .. } = &mut *step.system;
    let todo = &mut *scratch.todo;
    let Questions { open, answered, link, postponed, .. } = &mut todo.grants.questions;
    open.retain(|actor| answered.binary_search(actor).is_err());
    answered.clear();
    todo.grants.host_changed = !open.is_empty();
    if open.is_empty() {
        *link = None;
        for id in postponed.drain(..) {
            actors.get_mut(id).into_iter().for_each(|it| it.judge_again(&mut todo.unjudged));
        }
    }
}

impl AbilitySystem {
    /// The other actors that this one's conditions can depend on directly.
    fn sources_of<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = ActorId> + 'a {
        let effects = actor.effects.iter().filter(|_| actor.role.does(Duty::FollowOthers));
        let reading = effects.filter(|active| {
            let def = &self.catalog.effects()[active.spec.effect];
            def.feeds_host && def.needs.contains(Needs::SOURCE)
        });
        reading.filter_map(|active| active.spec.context.source).filter(|&it| it != actor.id)
    }

    /// These actors, and all that `next` leads to from them.
    fn spread(
        &self,
        from: impl IntoIterator<Item = ActorId>,
        next: impl Fn(&Actor, &mut Vec<ActorId>),
    ) -> BTreeSet<ActorId> {
        let (mut waiting, mut reached) = (Vec::from_iter(from), BTreeSet::new());
        while let Some(id) = waiting.pop() {
            if let Some(actor) = self.actors.get(id).filter(|_| reached.insert(id)) {
                next(actor, &mut waiting);
            }
        }
        reached
    }
}

impl Change<'_> {
    fn questions(&mut self) -> &mut Questions {
        &mut self.step.system.scratch.todo.grants.questions
    }

    /// Says whether the host keeps judging conditions over an actor, and has them judged again.
    pub fn reopen(&mut self, actor: ActorId, has_conditions: bool) {
        if let Some(state) = self.step.system.actors.get_mut(actor) {
            state.has_host_conditions = has_conditions;
            self.questions().open.push(actor);
        }
    }

    /// The actors that the host must judge together in this reconcile, lowest first: those with
    /// conditions whose answers may have changed, and all that those read.
    pub fn to_judge(&mut self) -> Vec<ActorId> {
        if self.questions().is_too_early {
            return Vec::new();
        }
        let system = &*self.step.system;
        let open = &system.scratch.todo.grants.questions.open;
        let affected = system.spread(open.iter().copied(), |actor, waiting| {
            let reads_it = |other: &Actor| system.sources_of(other).any(|it| it == actor.id);
            let dependents = actor.dependents.iter().filter_map(|&id| system.actors.get(id));
            waiting.extend(dependents.filter(|other| reads_it(other)).map(|other| other.id));
        });
        let asked = affected.iter().copied().filter(|&id| system.actors[id].has_host_conditions);
        let judged =
            system.spread(asked, |actor, waiting| waiting.extend(system.sources_of(actor)));
        // The outcome may change an actor that was only read. Its other readers are then still open.
        let mut answered = Vec::from_iter(affected.into_iter().chain(open.iter().copied()));
        answered.sort_unstable();
        self.questions().answered = answered;
        Vec::from_iter(judged)
    }

    /// Lets `edit` grant and revoke on copies of these actors, and `look` see the
    /// values and tags that would follow. Nothing reacts, and no real actor changes.
    pub fn imagine(
        &mut self,
        actors: &[ActorId],
        edit: impl FnOnce(&mut Change<'_>),
        look: impl FnOnce(&AbilitySystem),
    ) {
        let real = &*self.step.system;
        let mut system = real.around(real.actors.excerpt(actors));
        system.scratch.take_over_values(&real.scratch);
        let pending = &mut system.scratch.todo.grants;
        (pending.is_reconciling, pending.paid) = (true, real.scratch.todo.grants.paid.clone());
        // Open questions keep every `remove_if` waiting.
        pending.questions.open.extend(actors);

        let step = Step { catalog: self.step.catalog, system: &mut system, host: &mut () };
        let mut change = Change { step, is_empty: true };
        edit(&mut change);
        change.step.recompute();
        look(&system);
    }
}
