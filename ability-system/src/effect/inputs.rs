//! What an effect's magnitudes read.

use gameplay_tags::{HasTags, Tag, TagSet};
use rustc_hash::FxHashSet;

use super::EffectSpec;
use crate::actor::Actor;
use crate::catalog::Magnitude;
use crate::definition::{Aspect, Timing};
use crate::formula::{Input, Program, Read, truth};
use crate::role::Duty;
use crate::values::finite;
use crate::{AbilityCatalog, AbilitySystem, ActorView, AttributeId, Calculation, EffectId, Side};
use definition_kit::Random;

/// The values and tags that an actor had before it was despawned.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LastValues {
    pub(crate) values: Vec<(AttributeId, Aspect, f64)>,
    pub(crate) tags: TagSet,
}

impl LastValues {
    pub(crate) fn of(actor: &Actor, catalog: &AbilityCatalog) -> Self {
        let mut values = Vec::new();
        for id in actor.attributes.all_present() {
            let channels = catalog.attributes()[id].source_channels.iter().copied();
            for aspect in
                [Aspect::Current, Aspect::Base].into_iter().chain(channels.map(Aspect::UpToChannel))
            {
                values.push((id, aspect, actor.attributes.read(id, aspect)));
            }
        }
        values.sort_unstable_by_key(|&(id, aspect, _)| (id, aspect));
        Self { values, tags: actor.tags.to_set() }
    }

    pub(crate) fn read(&self, attribute: AttributeId, aspect: Aspect) -> f64 {
        if aspect == Aspect::Bonus {
            return self.read(attribute, Aspect::Current) - self.read(attribute, Aspect::Base);
        }
        let aspect = if aspect == Aspect::Tagged { Aspect::Current } else { aspect };
        let found =
            self.values.binary_search_by_key(&(attribute, aspect), |&(id, aspect, _)| (id, aspect));
        found.map_or(0.0, |at| self.values[at].2)
    }
}

/// What a tagged read of a source gave, by the effect that reads and the attribute.
pub(crate) type LastTagged = Vec<(EffectId, AttributeId, f64)>;

impl AbilitySystem {
    /// The tagged reads of its source that a spec, or any effect that it can set off, may make.
    pub(crate) fn last_tagged(&self, spec: &EffectSpec, source: &Actor) -> LastTagged {
        let (mut found, mut seen) = (LastTagged::new(), FxHashSet::default());
        let mut effects = Vec::from_iter(self.catalog.0.reads_with_tags.then_some(spec.effect));
        while let Some(effect) = effects.pop() {
            if seen.insert(effect) {
                let def = &self.catalog.effects()[effect];
                let reads =
                    def.inputs().into_iter().filter(|it| it.is_tagged()).filter_map(Input::read);
                for Read { attribute, .. } in reads.filter(|read| read.side == Side::Source) {
                    let source = ActorView { system: self, state: source };
                    found.push((effect, attribute, source.read_for(attribute, effect, spec)));
                }
                effects.extend(def.sequels());
            }
        }
        found
    }
}

impl EffectSpec {
    /// A read of a source that is gone.
    pub(super) fn last_read(&self, read: Read, last_values: &LastValues) -> f64 {
        let tagged = self.captured.iter().flat_map(|captured| &captured.last_tagged);
        let mut tagged = tagged.filter(|_| read.aspect == Aspect::Tagged);
        let found = tagged.find(|it| (it.0, it.1) == (self.effect, read.attribute));
        found.map_or_else(|| last_values.read(read.attribute, read.aspect), |it| it.2)
    }
}

/// When a magnitude is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    /// Once: an executed modifier, a duration, a cost.
    OnTheSpot,
    /// Whenever what it reads has changed.
    Lasting,
}

enum Subject<'a> {
    Alive(&'a Actor),
    Gone(&'a LastValues),
    Unknown,
}

pub(crate) struct Inputs<'a> {
    pub(crate) catalog: &'a AbilityCatalog,
    system: &'a AbilitySystem,
    target: &'a Actor,
    pub(crate) spec: &'a EffectSpec,
    pub(crate) moment: Moment,
}

impl<'a> Inputs<'a> {
    #[inline]
    pub(crate) fn new(
        system: &'a AbilitySystem,
        target: &'a Actor,
        spec: &'a EffectSpec,
        moment: Moment,
    ) -> Self {
        Self { catalog: &system.catalog, system, target, spec, moment }
    }

    /// Evaluates a magnitude.
    #[inline(always)]
    pub(crate) fn evaluate(&self, magnitude: &Magnitude, random: Option<&mut Random>) -> f64 {
        match magnitude {
            Magnitude::Constant(value) => *value,
            Magnitude::Program(program) => self.run(program, random),
            Magnitude::Custom(code, captures) => {
                code.calculate(&Calculation { inputs: self, captures })
            }
        }
    }

    /// Evaluates a formula. On a replica one that rolls is NaN, so that it is not predicted.
    #[inline]
    pub(super) fn run(&self, program: &Program, mut random: Option<&mut Random>) -> f64 {
        let mut is_known = true;
        let value = program.evaluate(
            #[inline(always)]
            |input| match (input, &mut random) {
                (Input::Random, Some(random)) if self.target.role.does(Duty::Roll) => {
                    random.fraction()
                }
                (Input::Random, _) => {
                    is_known = false;
                    0.0
                }
                _ => self.get(input),
            },
        );
        if is_known { value } else { f64::NAN }
    }

    /// A lasting modifier's value. All that is not finite becomes the one NaN, so that bits
    /// compare.
    #[inline(always)]
    pub(crate) fn lasting(&self, magnitude: &Magnitude) -> f64 {
        finite(self.evaluate(magnitude, None)).unwrap_or(f64::NAN)
    }

    #[inline(always)]
    pub(crate) fn get(&self, input: Input) -> f64 {
        match input {
            Input::HostValue(_) => 0.0,
            Input::Level => self.spec.level,
            Input::Curve(curve) => self.catalog.0.curves[curve].at(self.spec.level),
            Input::Value(name) => self.spec.values.get(name).unwrap_or(0.0),
            Input::Attribute(read) => self.read(read),
            Input::HasTag(side, tag, timing) => truth(self.has(side, tag, timing)),
            Input::Random => f64::NAN,
        }
    }

    #[inline(always)]
    fn subject(&self, side: Side) -> Subject<'a> {
        if side == Side::Target { Subject::Alive(self.target) } else { self.source() }
    }

    fn source(&self) -> Subject<'a> {
        // On a replica, an effect has no source if that is hidden from the client.
        if self.spec.context.source.is_none() && !self.target.role.does(Duty::FollowOthers) {
            return Subject::Unknown;
        }
        match self.spec.context.source.filter(|&source| source != self.target.id) {
            None => Subject::Alive(self.target),
            Some(_) if !self.target.role.does(Duty::FollowOthers) => Subject::Unknown,
            Some(source) => match self.system.actors.get(source) {
                Some(actor) => {
                    actor.last_values.as_deref().map_or(Subject::Alive(actor), Subject::Gone)
                }
                None => self
                    .spec
                    .last_values()
                    .map_or(Subject::Unknown, |last_values| Subject::Gone(last_values)),
            },
        }
    }

    #[inline(always)]
    fn read(&self, read: Read) -> f64 {
        if read.timing == Timing::Snapshot {
            return self
                .spec
                .snapshots()
                .iter()
                .find(|taken| taken.0 == read)
                .map_or(0.0, |taken| taken.1);
        }
        match self.subject(read.side) {
            Subject::Alive(state) => ActorView { system: self.system, state }.read(read, self.spec),
            Subject::Gone(last_values) => self.spec.last_read(read, last_values),
            Subject::Unknown => 0.0,
        }
    }

    pub(crate) fn has(&self, side: Side, tag: Tag, timing: Timing) -> bool {
        match (timing, side) {
            (Timing::Snapshot, Side::Source) => self.spec.source_tags.has(tag),
            (Timing::Snapshot, Side::Target) => {
                self.spec.captured.as_ref().is_some_and(|captured| captured.target_tags.has(tag))
            }
            (Timing::Live, _) => match self.subject(side) {
                Subject::Alive(actor) => actor.tags.has_tag(tag),
                Subject::Gone(last_values) => last_values.tags.has(tag),
                Subject::Unknown => false,
            },
        }
    }
}
