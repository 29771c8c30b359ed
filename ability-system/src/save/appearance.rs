//! A replica's events.
//!
//! A replica throws its actors away and makes them again, with its predictions on top. So it tells
//! the game only how the outcome differs from the one before, and a prediction that came true is
//! no difference at all.

use std::mem::take;

use gameplay_tags::{Tag, TagSet};

use super::received::PREDICTED;
use crate::effect::{Active, Status};
use crate::id::Serial;
use crate::time::Nanos;
use crate::{
    ActorEvent, ActorId, ActorView, AttributeId, CallerValues, CueInForce, CuePhase, EffectContext,
    EffectEvent, SpecEvent,
};

/// What a game shows of an actor: its attributes, tags, cues, effects and specs.
#[derive(Clone, Debug, Default)]
pub struct Appearance {
    now: Nanos,
    attributes: Vec<(AttributeId, f64)>,
    /// With their parents.
    tags: Vec<(Tag, u64)>,
    cues: Vec<CueInForce>,
    /// This and the specs are sorted by serial. Their events have the handles that were first told.
    effects: Vec<(Serial, ShownEffect)>,
    specs: Vec<(Serial, SpecEvent)>,
}

#[derive(Clone, Debug)]
struct ShownEffect {
    event: EffectEvent,
    stacks: u32,
    is_in_force: bool,
    expires_at: Option<Nanos>,
    context: EffectContext,
    values: CallerValues,
}

/// What a replica compares in order to raise events.
#[easy_ext::ext(Appear)]
pub impl ActorView<'_> {
    /// How it looks now.
    fn appearance(self) -> Appearance {
        let mut tags = Vec::new();
        for tag in self.tags().flat_map(|(tag, _)| self.catalog().tags().lineage(tag)) {
            let entry = (tag, self.state.tags.count(tag));
            if !tags.contains(&entry) {
                tags.push(entry);
            }
        }
        let cues = self.cues();
        let shown = |active: &Active| (active.serial, ShownEffect::of(active, self.id()));
        let mut effects = Vec::from_iter(self.state.effects.iter().map(shown));
        effects.sort_unstable_by_key(|effect| effect.0);
        let specs = self.state.abilities.specs.iter();
        let mut specs = Vec::from_iter(specs.map(|spec| (spec.serial, spec.event(self.id()))));
        specs.sort_unstable_by_key(|spec| spec.0);
        let (now, attributes) = (self.system.now, self.attributes().collect());
        Appearance { now, attributes, tags, cues, effects, specs }
    }
}

impl ShownEffect {
    fn of(active: &Active, actor: ActorId) -> Self {
        Self {
            event: active.event(actor),
            stacks: active.stacks,
            is_in_force: active.status == Status::InForce,
            expires_at: active.expires_at,
            context: active.spec.context.clone(),
            values: active.spec.values.clone(),
        }
    }

    fn report_since(&mut self, old: Option<&Self>, raise: &mut impl FnMut(ActorEvent)) {
        self.event.handle = old.map_or(self.event.handle, |old| old.event.handle);
        let (effect, new) = (self.event, self.stacks);
        match old {
            None => raise(ActorEvent::EffectAdded(effect)),
            Some(old) if old.stacks == new => {}
            Some(old) => raise(ActorEvent::StacksChanged { effect, old: old.stacks, new }),
        }
        match (old.is_none_or(|old| old.is_in_force), self.is_in_force) {
            (true, false) => raise(ActorEvent::EffectSuppressed(effect)),
            (false, true) => raise(ActorEvent::EffectResumed(effect)),
            _ => {}
        }
    }

    fn removed(self, now: Nanos) -> ActorEvent {
        let Self { event: effect, stacks, context, values, expires_at, .. } = self;
        let premature = expires_at.is_none_or(|at| at > now);
        ActorEvent::EffectRemoved { effect, premature, stacks, context, values }
    }
}

/// For each of `new`, what it was before; and then those that are gone. One that was predicted is
/// the same as a new one of its definition.
fn pair_up<T>(
    old: Vec<(Serial, T)>,
    new: &[(Serial, T)],
    is_like: impl Fn(&T, &T) -> bool,
) -> (Vec<Option<T>>, Vec<T>) {
    let (mut before, mut unpaired) = (Vec::from_iter(new.iter().map(|_| None)), Vec::new());
    for (serial, old) in old {
        match new.binary_search_by_key(&serial, |it| it.0) {
            Ok(at) if is_like(&old, &new[at].1) => before[at] = Some(old),
            _ => unpaired.push((serial, old)),
        }
    }
    let mut gone = Vec::new();
    for (serial, old) in unpaired {
        let fits = |&at: &usize| before[at].is_none() && is_like(&old, &new[at].1);
        match (serial >= PREDICTED).then(|| (0..new.len()).find(fits)).flatten() {
            Some(at) => before[at] = Some(old),
            None => gone.push(old),
        }
    }
    (before, gone)
}

/// Each key whose value differs, with its value before and after.
fn differences<'a, K: Copy + PartialEq, V: Copy + PartialEq>(
    old: &'a [(K, V)],
    new: &'a [(K, V)],
) -> impl Iterator<Item = (K, Option<V>, Option<V>)> + 'a {
    let find = |list: &[(K, V)], key| list.iter().find(|entry| entry.0 == key).map(|entry| entry.1);
    let gone = old.iter().filter(move |entry| find(new, entry.0).is_none());
    let all = gone.chain(new).map(move |&(key, _)| (key, find(old, key), find(new, key)));
    all.filter(|(_, old, new)| old != new)
}

impl Appearance {
    /// Raises the events that lead from this to `new`, or to the actor's being gone.
    pub fn changes(
        mut self,
        actor: ActorId,
        mut new: Option<&mut Self>,
        mut raise: impl FnMut(ActorEvent),
    ) {
        self.changes_of_effects_and_specs(
            new.as_deref_mut().unwrap_or(&mut Self::default()),
            &mut raise,
        );
        self.changes_of_cues(actor, new.as_ref().map_or(&[], |new| &new.cues), &mut raise);
        let Some(new) = new else { return raise(ActorEvent::Despawned { actor }) };
        for (attribute, old, new) in differences(&self.attributes, &new.attributes) {
            raise(ActorEvent::AttributeChanged { actor, attribute, old, new });
        }
        for (tag, old, new) in differences(&self.tags, &new.tags) {
            let (old, new) = (old.unwrap_or(0), new.unwrap_or(0));
            raise(ActorEvent::TagChanged { actor, tag, old, new });
        }
    }

    fn changes_of_effects_and_specs(&mut self, new: &mut Self, raise: &mut impl FnMut(ActorEvent)) {
        let (effects, removed) =
            pair_up(take(&mut self.effects), &new.effects, |a, b| a.event.effect == b.event.effect);
        let (specs, revoked) =
            pair_up(take(&mut self.specs), &new.specs, |a, b| a.ability == b.ability);
        revoked.into_iter().for_each(|spec| raise(ActorEvent::AbilityRevoked(spec)));
        removed.into_iter().for_each(|effect| raise(effect.removed(new.now)));
        for ((_, effect), old) in new.effects.iter_mut().zip(effects) {
            effect.report_since(old.as_ref(), raise);
        }
        for ((_, spec), old) in new.specs.iter_mut().zip(specs) {
            match old {
                Some(old) => *spec = old,
                None => raise(ActorEvent::AbilityGranted(*spec)),
            }
        }
    }

    fn changes_of_cues(
        &self,
        actor: ActorId,
        cues: &[CueInForce],
        raise: &mut impl FnMut(ActorEvent),
    ) {
        /// The count comes from a packet, so it is capped to keep a bad one from stalling the game.
        const MOST_EVENTS_FOR_A_CUE: u32 = crate::MOST_PER_ACTOR as u32;

        for (phase, these, those) in
            [(CuePhase::Removed, &self.cues[..], cues), (CuePhase::Added, cues, &self.cues)]
        {
            for &CueInForce { cue, count, level, source } in these {
                for _ in 0..count
                    .saturating_sub(CueInForce::count_in(cue, those))
                    .min(MOST_EVENTS_FOR_A_CUE)
                {
                    let context = EffectContext { source, ..EffectContext::default() };
                    let (magnitude, tags) = (0.0, TagSet::new());
                    raise(ActorEvent::Cue { actor, cue, phase, level, magnitude, tags, context });
                }
            }
        }
    }
}
