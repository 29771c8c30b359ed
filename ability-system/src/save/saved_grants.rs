//! Saved grants, waiting to be derived again.
//!
//! A load never puts a grant back itself. The host and the effects grant as they always do, and
//! each grant that was in the save takes over its old age, clock and variables.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::ability::{Holder, Spec, Terms};
use crate::effect::Active;
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use crate::timer::Phase;
use crate::{AbilityId, AbilitySystem, ActorId, EffectId, Host, SourceKey};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Giver {
    Object(SourceKey),
    Effect(Serial),
}

/// Who gave a thing, what it is, and which of the giver's grants it was.
type Key<I> = (Giver, I, u64);

/// Things by their actor.
#[derive(Clone, Debug)]
struct Waiting<I, T>(FxHashMap<ActorId, OfActor<I, T>>);

#[derive(Clone, Debug)]
struct OfActor<I, T> {
    /// One that has been taken leaves its key.
    things: Vec<(Key<I>, Option<Box<T>>)>,
    is_sorted: bool,
}

impl<I: Ord, T> OfActor<I, T> {
    fn sorted(&mut self) -> &mut Vec<(Key<I>, Option<Box<T>>)> {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.things.sort_by(|a, b| a.0.cmp(&b.0));
        }
        &mut self.things
    }
}

impl<I: Copy + Ord, T> Waiting<I, T> {
    fn add(&mut self, actor: ActorId, key: Key<I>, thing: T) {
        let own = self.0.entry(actor).or_insert(OfActor { things: Vec::new(), is_sorted: true });
        own.is_sorted &= own.things.last().is_none_or(|last| last.0 <= key);
        own.things.push((key, Some(Box::new(thing))));
    }

    /// An update may have renumbered the giver's grants. So one with the same caller values, such as
    /// the rolls of an affix, comes first, then the one at that position, and then any other.
    fn take(
        &mut self,
        actor: ActorId,
        (giver, id, position): Key<I>,
        has_same_values: impl Fn(&T) -> bool,
    ) -> Option<Box<T>> {
        let things = self.0.get_mut(&actor)?.sorted();
        let first = things.partition_point(|(key, _)| (&key.0, key.1) < (&giver, id));
        let alike =
            things[first..].iter_mut().take_while(|(key, _)| (&key.0, key.1) == (&giver, id));
        let (_, best) = alike.filter(|(_, thing)| thing.is_some()).min_by_key(|(key, thing)| {
            (!thing.as_deref().is_some_and(&has_same_values), key.2 != position)
        })?;
        best.take()
    }

    /// By actor, and then by key.
    fn drain(&mut self) -> impl Iterator<Item = (ActorId, T)> + use<I, T> {
        let mut actors = Vec::from_iter(self.0.drain());
        actors.sort_unstable_by_key(|&(actor, _)| actor);
        actors.into_iter().flat_map(|(actor, mut own)| {
            let things = std::mem::take(own.sorted()).into_iter();
            things.filter_map(move |(_, thing)| Some((actor, *thing?)))
        })
    }
}

/// The saved grants that have not been derived again yet.
#[derive(Clone, Debug)]
pub(crate) struct SavedGrants {
    effects: Waiting<EffectId, Active>,
    specs: Waiting<AbilityId, Spec>,
    /// The actors that the step has killed, revived, given a passive or taken a spec from.
    pub(crate) disturbed: BTreeSet<ActorId>,
}

/// Who has given a spec, and which of its grants that was.
pub(super) fn giver_of(holder: Holder, terms: &Terms) -> Option<(Giver, u64)> {
    match holder {
        Holder::Grant(index) => Some((Giver::Object(terms.source_key()?.clone()), index.into())),
        Holder::Effect(serial) => Some((Giver::Effect(serial), 0)),
        Holder::Learned | Holder::Once => None,
    }
}

impl SavedGrants {
    pub(super) fn expect_effect(&mut self, actor: ActorId, active: Active) {
        if let Some((object, index)) = active.spec.context.source_object().zip(active.grant) {
            let key = (Giver::Object(object.key.clone()), active.spec.effect, index.into());
            self.effects.add(actor, key, active);
        }
    }

    pub(super) fn expect_spec(&mut self, actor: ActorId, spec: Spec) {
        if let Some((giver, index)) = giver_of(spec.holder, &spec.terms) {
            // An effect can give one ability twice, and then the older comes back first.
            let position = if let Giver::Effect(_) = giver { spec.serial } else { index };
            self.specs.add(actor, (giver, spec.ability, position), spec);
        }
    }

    /// The age that a granted effect had, and what was left until its next period.
    #[cold]
    pub(crate) fn effect(
        &mut self,
        actor: ActorId,
        effect: EffectId,
        (terms, index): (&Terms, u32),
        now: Nanos,
    ) -> Option<(Serial, Option<u64>)> {
        let key = (Giver::Object(terms.source_key()?.clone()), effect, index.into());
        let twin =
            self.effects.take(actor, key, |it| it.spec.values.iter().eq(terms.values.iter()))?;
        Some((twin.serial, twin.left(Phase::Period, now)))
    }

    pub(crate) fn spec(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        holder: Holder,
        terms: &Terms,
    ) -> Option<Spec> {
        let (giver, index) = giver_of(holder, terms)?;
        let has_same_values = |it: &Spec| it.terms.values.iter().eq(terms.values.iter());
        self.specs.take(actor, (giver, ability, index), has_same_values).map(|spec| *spec)
    }

    /// The effects that nothing has derived.
    pub(super) fn unclaimed_effects(&mut self) -> impl Iterator<Item = (ActorId, Active)> + use<> {
        self.effects.drain()
    }

    /// The specs that nothing has derived.
    pub(super) fn unclaimed_specs(&mut self) -> impl Iterator<Item = (ActorId, Spec)> + use<> {
        self.specs.drain()
    }
}

/// Runs `work` as a step that brings saved state back, and so skips one-time reactions. As in any
/// step, bases are lowered only at its end, when every grant is back.
///
/// It also returns the actors whose passives or runs may be waiting for such a reaction.
pub(super) fn loading_step<R>(
    system: &mut AbilitySystem,
    host: &mut dyn Host,
    work: impl FnOnce(&mut Step<'_>) -> R,
) -> (R, BTreeSet<ActorId>) {
    let (effects, specs) = (Waiting(FxHashMap::default()), Waiting(FxHashMap::default()));
    system.scratch.saved_grants = Some(SavedGrants { effects, specs, disturbed: BTreeSet::new() });
    system.scratch.todo.grants.host_changed = true;
    system.adopt(host);
    let result = Step::run(system, host, work);
    (result, system.scratch.saved_grants.take().map(|it| it.disturbed).unwrap_or_default())
}

pub(super) fn saved_grants<'a>(step: &'a mut Step<'_>) -> &'a mut SavedGrants {
    step.system.scratch.saved_grants.as_mut().expect("state comes back only in a loading step")
}
