//! One actor's specs and runs.

use std::collections::VecDeque;

use gameplay_tags::__private::search;
use gameplay_tags::Tag;

use super::{Targets, Variables};
use crate::effect::Activator;
use crate::id::Serial;
use crate::time::Nanos;
use crate::values::CallerValues;
use crate::{AbilityId, ActorId, EffectContext, InputId, RunEvent, RunHandle, SourceKey};

/// What is handed down from a grant to an ability, from that to its effects, and on down a chain.
#[derive(Debug, PartialEq)]
pub(crate) struct Terms {
    pub(crate) level: f64,
    pub(crate) context: EffectContext,
    pub(crate) values: CallerValues,
}

/// Inlined, so that a copy is built where it is wanted. One activation makes several.
impl Clone for Terms {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { context: self.context.clone(), values: self.values.clone(), level: self.level }
    }
}

impl Terms {
    /// Level 1, from the actor itself.
    pub(crate) fn plain(actor: ActorId) -> Self {
        let context = EffectContext { source: Some(actor), ..EffectContext::default() };
        Self { level: 1.0, context, values: CallerValues::default() }
    }

    /// An ability's effects come from the actor that uses it, whoever gave it the ability.
    pub(crate) fn for_ability_of(mut self, actor: ActorId) -> Self {
        self.context.source = Some(actor);
        self.context.extras = None;
        self
    }

    pub(crate) fn source_key(&self) -> Option<&SourceKey> {
        self.context.source_object().map(|object| &object.key)
    }
}

/// What keeps a spec there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Learned,
    /// Its one run.
    Once,
    Effect(Serial),
    /// The host, as this grant of the source object.
    Grant(u32),
}

/// What a spec with `activate_on_grant` waits to do, once its actor is alive and is not loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owed {
    /// It has not had its try.
    Try,
    /// It was running, and starts again.
    Restart,
}

#[derive(Clone, Debug)]
pub(crate) struct Spec {
    pub(crate) serial: Serial,
    pub(crate) ability: AbilityId,
    pub(crate) holder: Holder,
    pub(crate) terms: Terms,
    pub(crate) input: Option<InputId>,
    pub(crate) variables: Variables,
    pub(crate) owed: Option<Owed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Ended,
    Cancelled,
}

/// What a behavior waits for. Each stays until it comes, and comes once. A run with no behavior
/// waits only `until` the end of its cast, or its next pulse.
#[derive(Clone, Debug, Default)]
pub(crate) struct Waits {
    pub(crate) until: Option<Nanos>,
    pub(crate) events: Vec<Tag>,
    pub(crate) release: bool,
}

/// An activation. It has all that it needs, because it can outlast its spec.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) serial: Serial,
    pub(crate) ability: AbilityId,
    pub(crate) spec: Serial,
    pub(crate) holder: Holder,
    /// The spec's terms, with what the activation brought laid over them.
    pub(crate) terms: Terms,
    pub(crate) own_values: CallerValues,
    pub(crate) targets: Targets,
    pub(crate) input: Option<InputId>,
    pub(crate) ends_at: Option<Nanos>,
    /// While it is being cast: how long the cast takes in all.
    pub(crate) cast_time: Option<Nanos>,
    pub(crate) waits: Waits,
    /// Its own for `per_execution`, and its spec's once that is gone.
    pub(crate) variables: Variables,
    /// It is over, and stays only until its behavior has heard.
    pub(crate) ending: Option<Ending>,
    /// Its behavior is in the middle of a callback.
    pub(crate) is_busy: bool,
}

impl Run {
    /// Takes its spec's terms, and lays what the activation brought over them again.
    pub(crate) fn follow(&mut self, spec: &Terms) {
        let extras = self.terms.context.extras.take();
        self.terms = spec.clone();
        self.terms.context.extras = extras;
        self.terms.values.extend(&self.own_values);
    }

    #[inline]
    pub(crate) fn activator(&self, actor: ActorId) -> Activator {
        Activator {
            actor,
            ability: self.ability,
            run: self.serial,
            spec: self.spec,
            holder: self.holder,
        }
    }

    #[inline]
    pub(crate) fn event(&self, actor: ActorId) -> RunEvent {
        RunEvent { actor, ability: self.ability, run: RunHandle { actor, serial: self.serial } }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Abilities {
    /// Oldest first, which is also the order in which many grants are revoked.
    pub(crate) specs: VecDeque<Spec>,
    /// Oldest first.
    pub(crate) runs: Vec<Run>,
}

impl Abilities {
    pub(crate) fn insert_spec(&mut self, spec: Spec) {
        let at = self.specs.partition_point(|other| other.serial < spec.serial);
        // There are many actors with few specs each, so the list grows by an eighth.
        if self.specs.len() == self.specs.capacity() {
            self.specs.reserve_exact(1 + self.specs.len() / 8);
        }
        self.specs.insert(at, spec);
    }

    #[inline]
    pub(crate) fn spec(&self, serial: Serial) -> Option<&Spec> {
        let (older, newer) = self.specs.as_slices();
        let specs = if newer.first().is_some_and(|it| it.serial <= serial) { newer } else { older };
        specs.get(search(specs, serial, |spec| spec.serial).ok()?)
    }

    pub(crate) fn spec_mut(&mut self, serial: Serial) -> Option<&mut Spec> {
        let at = self.specs.binary_search_by_key(&serial, |spec| spec.serial).ok()?;
        self.specs.get_mut(at)
    }

    #[inline]
    pub(crate) fn run_position(&self, serial: Serial) -> Option<usize> {
        search(&self.runs, serial, |run| run.serial).ok()
    }

    /// A run is large and mostly the newest, which is dropped where it lies.
    pub(crate) fn remove_run(&mut self, at: usize) {
        if at + 1 == self.runs.len() {
            self.runs.truncate(at);
        } else {
            self.runs.remove(at);
        }
    }

    /// A run, even one that is over.
    #[inline]
    pub(crate) fn run(&self, serial: Serial) -> Option<&Run> {
        self.runs.get(self.run_position(serial)?)
    }

    #[inline]
    pub(crate) fn run_mut(&mut self, serial: Serial) -> Option<&mut Run> {
        self.run_position(serial).map(|at| &mut self.runs[at])
    }

    #[inline]
    pub(crate) fn running(&self, serial: Serial) -> Option<&Run> {
        self.run(serial).filter(|run| run.ending.is_none())
    }

    pub(crate) fn all_running(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| run.ending.is_none())
    }

    #[inline]
    pub(crate) fn is_running(&self, spec: Serial) -> bool {
        self.all_running().any(|run| run.spec == spec)
    }

    /// Changes the terms of some specs in place, and of their runs.
    pub(crate) fn set_terms(&mut self, terms: &Terms, matches: impl Fn(&Spec) -> bool) {
        for spec in self.specs.iter_mut().filter(|spec| matches(spec) && spec.terms != *terms) {
            spec.terms = terms.clone();
            for run in self.runs.iter_mut().filter(|run| run.spec == spec.serial) {
                run.follow(terms);
            }
        }
    }
}
