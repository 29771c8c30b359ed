//! What an effect's magnitudes read.

use gameplay_tags::{HasTags, Tag, TagSet};

use super::EffectSpec;
use crate::actor::Actor;
use crate::catalog::Magnitude;
use crate::definition::{Aspect, Timing};
use crate::formula::{Input, Read, truth};
use crate::random::Random;
use crate::role::Duty;
use crate::values::finite;
use crate::{AbilityCatalog, AbilitySystem, AttributeId, Calculation, Side};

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
        let found =
            self.values.binary_search_by_key(&(attribute, aspect), |&(id, aspect, _)| (id, aspect));
        found.map_or(0.0, |at| self.values[at].2)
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
    #[inline]
    pub(crate) fn evaluate(&self, magnitude: &Magnitude, mut random: Option<&mut Random>) -> f64 {
        match magnitude {
            Magnitude::Constant(value) => *value,
            Magnitude::Program(program) => program.evaluate(|input| match (input, &mut random) {
                // On a replica the roll is NaN, so its modifier is skipped.
                (Input::Random, Some(random)) if self.target.role.does(Duty::Roll) => random.next(),
                _ => self.get(input),
            }),
            Magnitude::Custom(code, captures) => {
                code.calculate(&Calculation { inputs: self, captures })
            }
        }
    }

    /// A lasting modifier's value. All that is not finite becomes the one NaN, so that bits
    /// compare.
    #[inline]
    pub(crate) fn lasting(&self, magnitude: &Magnitude) -> f64 {
        finite(self.evaluate(magnitude, None)).unwrap_or(f64::NAN)
    }

    pub(crate) fn get(&self, input: Input) -> f64 {
        match input {
            Input::Level => self.spec.level,
            Input::Curve(curve) => self.catalog.0.curves[curve].at(self.spec.level),
            Input::Value(name) => self.spec.values.get(name).unwrap_or(0.0),
            Input::Attribute(read) => self.read(read),
            Input::HasTag(side, tag, timing) => truth(self.has(side, tag, timing)),
            Input::Random => f64::NAN,
        }
    }

    fn subject(&self, side: Side) -> Subject<'a> {
        match self
            .spec
            .context
            .source
            .filter(|&source| side == Side::Source && source != self.target.id)
        {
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

    fn read(&self, read: Read) -> f64 {
        if read.timing == Timing::Snapshot {
            let mut snapshots = self.spec.captured.iter().flat_map(|captured| &captured.snapshots);
            return snapshots.find(|taken| taken.0 == read).map_or(0.0, |taken| taken.1);
        }
        match self.subject(read.side) {
            Subject::Alive(actor) => actor.attributes.read(read.attribute, read.aspect),
            Subject::Gone(last_values) => last_values.read(read.attribute, read.aspect),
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
