//! Saved grants, waiting to be derived again.
//!
//! A load never puts a grant back itself. The host and the effects grant as they always do, and
//! each grant that was in the save takes over its old age, clock and variables.

use std::collections::BTreeMap;

use crate::ability::{Holder, Spec, Terms};
use crate::effect::Active;
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use crate::{AbilityId, AbilitySystem, ActorId, EffectId, Host, SourceKey, SourceObject};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Giver {
    Object(SourceKey),
    Effect(Serial),
}

/// Things by who gave them, what they are, and which of the giver's grants they were.
#[derive(Clone, Debug)]
struct Waiting<I, T>(BTreeMap<(ActorId, Giver, I, u64), Box<T>>);

impl<I: Copy + Ord, T> Waiting<I, T> {
    /// The one at that position or, as the content may have been reordered, any other.
    fn take(&mut self, actor: ActorId, giver: Giver, id: I, position: u64) -> Option<T> {
        let key = |position| (actor, giver.clone(), id, position);
        let found = self.0.remove(&key(position)).or_else(|| {
            let other = self.0.range(key(0)..=key(u64::MAX)).next()?.0.clone();
            self.0.remove(&other)
        });
        found.map(|found| *found)
    }

    fn drain(&mut self) -> impl Iterator<Item = (ActorId, T)> + use<I, T> {
        std::mem::take(&mut self.0).into_iter().map(|(key, thing)| (key.0, *thing))
    }
}

/// The saved grants that have not been derived again yet.
#[derive(Clone, Debug)]
pub(crate) struct SavedGrants {
    effects: Waiting<EffectId, Active>,
    specs: Waiting<AbilityId, Spec>,
}

fn giver_of(holder: Holder, terms: &Terms) -> Option<(Giver, u64)> {
    match holder {
        Holder::Grant(index) => Some((Giver::Object(terms.source_key()?.clone()), index.into())),
        Holder::Effect(serial) => Some((Giver::Effect(serial), 0)),
        Holder::Learned | Holder::Once => None,
    }
}

impl SavedGrants {
    pub(super) fn expect_effect(&mut self, actor: ActorId, active: Active) {
        if let Some((object, index)) = active.spec.context.source_object().zip(active.grant) {
            let key = (actor, Giver::Object(object.key.clone()), active.spec.effect, index.into());
            self.effects.0.insert(key, Box::new(active));
        }
    }

    pub(super) fn expect_spec(&mut self, actor: ActorId, spec: Spec) {
        if let Some((giver, index)) = giver_of(spec.holder, &spec.terms) {
            // An effect can give one ability twice, and then the older comes back first.
            let position = if let Giver::Effect(_) = giver { spec.serial } else { index };
            self.specs.0.insert((actor, giver, spec.ability, position), Box::new(spec));
        }
    }

    /// The age that a granted effect had, and when its next period was due.
    #[cold]
    pub(crate) fn effect(
        &mut self,
        actor: ActorId,
        object: &SourceObject,
        effect: EffectId,
        index: u32,
    ) -> Option<(Serial, Option<Nanos>)> {
        let twin =
            self.effects.take(actor, Giver::Object(object.key.clone()), effect, index.into())?;
        Some((twin.serial, twin.next_period))
    }

    pub(crate) fn spec(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        holder: Holder,
        terms: &Terms,
    ) -> Option<Spec> {
        let (giver, index) = giver_of(holder, terms)?;
        self.specs.take(actor, giver, ability, index)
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
pub(super) fn loading_step<R>(
    system: &mut AbilitySystem,
    host: &mut dyn Host,
    work: impl FnOnce(&mut Step<'_>) -> R,
) -> R {
    let (effects, specs) = (Waiting(BTreeMap::new()), Waiting(BTreeMap::new()));
    system.scratch.saved_grants = Some(SavedGrants { effects, specs });
    system.scratch.grants.host_changed = true;
    system.adopt(host);
    let result = Step::run(system, host, work);
    system.scratch.saved_grants = None;
    result
}

pub(super) fn saved_grants<'a>(step: &'a mut Step<'_>) -> &'a mut SavedGrants {
    step.system.scratch.saved_grants.as_mut().expect("state comes back only in a loading step")
}
