//! Effects, compiled.

mod compile;

use std::sync::Arc;

use bitflags::bitflags;
pub(super) use compile::{compile, note_activators, note_idlers};
use definition_kit::{Fragments, ValueName, Visibility};
use gameplay_tags::{Tag, TagQuery, TagSet};

use super::magnitude::{Captures, Magnitude, reads};
use super::{EventClock, Lasting, Modifier, Rank, Span, Test};
use crate::definition::Timing;
use crate::effect::{Measures, measure};
use crate::formula::{Input, Read};
use crate::time::Nanos;
use crate::timer::Phase;
use crate::{
    AbilityId, AttributeId, CallerValues, DurationPolicy, EffectId, EffectQuery, EndsWith,
    Execution, ExpirationPolicy, PeriodPolicy, Requirement, Side, StackBy,
};

#[derive(Debug, Default)]
pub(crate) enum Lifetime {
    #[default]
    Instant,
    Infinite,
    Timed(Span),
}

/// An entry of `on_apply`.
#[derive(Debug)]
pub(crate) struct Sequel {
    pub(crate) effect: EffectId,
    pub(crate) if_source: TagQuery,
    pub(crate) only_if: Test,
}

/// An entry of `values`.
#[derive(Debug)]
pub(crate) struct OwnValue {
    pub(crate) name: ValueName,
    pub(crate) magnitude: Magnitude,
    /// The caller values that it reads.
    needed_values: Vec<ValueName>,
}

/// What becomes of an application to a full stack, once the overflow effects have run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Overflow {
    #[default]
    Refresh,
    Deny,
    Clear,
}

#[derive(Debug, Default)]
pub(crate) struct Stacking {
    pub(crate) by: StackBy,
    pub(crate) limit: Option<u32>,
    pub(crate) duration: DurationPolicy,
    pub(crate) period: PeriodPolicy,
    pub(crate) expiration: ExpirationPolicy,
    pub(crate) on_overflow: Vec<EffectId>,
    pub(crate) overflow: Overflow,
}

bitflags! {
    /// What must be kept up for an effect for as long as it lasts.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Needs: u16 {
        /// It, or an effect that it sets off, may read its source, even one that is despawned.
        const SOURCE = 1;
        /// It reads the tags that its target had when it was applied.
        const TARGET_TAGS = 1 << 1;
        /// It has an `active_if`, a `remove_if` or an `immune_to`, so suppression must judge it.
        const JUDGING = 1 << 2;
        /// A grant of it can be suppressed by its stack limit or by some effect's immunity.
        const JUDGING_AS_GRANT = 1 << 3;
        /// Its instances are on further lists: it counts events, absorbs damage, wards, ends with
        /// its cause, or has a condition that reads attributes.
        const LISTING = 1 << 4;
        /// It, or an effect that it sets off, may need to know which activation applied it.
        const ACTIVATOR = 1 << 5;
        /// It has executions, cues or `sends`, which follow its modifiers as it executes.
        const FINISHING = 1 << 6;
        /// It has `values`, an `apply_if`, a `remove_if`, a `can_apply` or a `chance`.
        const GATES = 1 << 7;
        /// What its period does follows from its target's state alone, and concerns nothing else.
        const IDLING = 1 << 8;
        /// It executes, removes, cancels, sends or applies something as it is applied.
        const REACTING = 1 << 9;
        /// It applies something as it ends.
        const SEQUELS = 1 << 10;
        /// While in force it gives tags, abilities or cues.
        const EXTRAS = 1 << 11;
    }
}

/// A compiled effect.
#[derive(Debug, Default)]
pub struct EffectDefinition {
    pub(super) display_name: Box<str>,
    pub(super) description: Option<Box<str>>,
    pub(super) fragments: Fragments,
    pub(crate) lifetime: Lifetime,
    pub(crate) period: Option<Span>,
    /// The period, if it is a plain number of seconds.
    pub(crate) plain_period: Option<Nanos>,
    /// Its measures, if they are all plain numbers.
    pub(crate) plain_measures: Option<Measures>,
    pub(crate) execute_on_application: bool,
    /// Those that have no `for`.
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) tagged_modifiers: Vec<(Modifier, TagQuery)>,
    pub(crate) executions: Vec<(Arc<dyn Execution>, Captures)>,
    pub(crate) tags: TagSet,
    /// In the order they were written, because their events come in that order.
    pub(crate) grants_tags: Vec<Tag>,
    pub(crate) granted_set: TagSet,
    pub(crate) grants_abilities: Vec<AbilityId>,
    pub(crate) blocks_abilities: Vec<Tag>,
    pub(crate) cancels_abilities: Vec<Tag>,
    /// In the order that they are worked out.
    pub(crate) values: Vec<OwnValue>,
    /// `None` is certainty.
    pub(crate) chance: Option<Magnitude>,
    pub(crate) can_apply: Vec<Arc<dyn Requirement>>,
    /// Whether content lists any. `panoply check` has no game code, so there `can_apply` is empty.
    pub(super) names_can_apply: bool,
    pub(crate) apply_if: Test,
    pub(crate) active_if: Test,
    pub(crate) remove_if: Test,
    pub(crate) immune_to: Vec<EffectQuery>,
    pub(crate) removes: Vec<EffectQuery>,
    pub(crate) on_apply: Vec<Sequel>,
    pub(crate) on_expire: Vec<EffectId>,
    pub(crate) on_remove: Vec<EffectId>,
    pub(crate) on_end: Vec<EffectId>,
    pub(crate) sends: Vec<Tag>,
    pub(crate) cues: Vec<Tag>,
    pub(crate) ends_with: Option<EndsWith>,
    /// The size of its pool, and the damage that this takes.
    pub(crate) absorbs: Option<(Magnitude, TagQuery)>,
    pub(crate) stacking: Option<Stacking>,
    pub(super) replicate: Option<Visibility>,

    /// The caller values that it reads, even those that its `values` supply.
    pub(crate) needed_values: Vec<ValueName>,
    /// One for each of its [lasting modifiers](Self::lasting_modifiers).
    pub(crate) lasting: Box<[Lasting]>,
    pub(crate) snapshots: Vec<Read>,
    /// The attributes that its `active_if` and `remove_if` follow.
    pub(crate) condition_reads: Vec<Read>,
    pub(crate) needs: Needs,
    /// It is the `cooldown` of an ability that names no effect.
    pub(crate) is_own_cooldown: bool,
    /// Some ability has it as its cooldown.
    pub(crate) is_cooldown: bool,
    /// For such a cooldown, its ability's `charges`. Each stack is a charge that is missing.
    pub(crate) charges: u32,
    /// Something in the content grants it.
    pub(crate) grantable: bool,
    /// A condition of the host can depend on it.
    pub(crate) feeds_host: bool,
    /// It only stands for modifiers that are written on an item or an affix.
    pub(super) is_unnamed: bool,
    /// Its place in the order in which suppression is decided.
    pub(crate) rank: Rank,
}

impl EffectDefinition {
    /// The name that players see; without one, the name that it was defined by.
    pub fn display_name(&self) -> &str {
        &self.display_name
    }

    /// Its text for a tooltip as it is written, braces and all.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// Whether it only stands for `bonuses` or `modifiers` that are written on an item or an affix.
    /// Its display name is then theirs.
    pub fn is_unnamed(&self) -> bool {
        self.is_unnamed
    }

    /// The attribute of each of its modifiers, in the order they were written.
    pub fn modified_attributes(&self) -> impl Iterator<Item = AttributeId> {
        self.modifiers.iter().map(|modifier| modifier.attribute)
    }

    /// Its own tags.
    pub fn tags(&self) -> &TagSet {
        &self.tags
    }

    /// The tags that the target has while it is in force.
    pub fn granted_tags(&self) -> &TagSet {
        &self.granted_set
    }

    /// The most clients that may learn of it, of its tags and of its cues.
    pub fn visibility(&self) -> Visibility {
        self.replicate.unwrap_or(Visibility::All)
    }

    /// The game's own values.
    pub fn fragments(&self) -> &Fragments {
        &self.fragments
    }

    /// The modifiers that add to current values while it is in force.
    #[inline]
    pub(crate) fn lasting_modifiers(&self) -> &[Modifier] {
        let executes = self.period.is_some() || matches!(self.lifetime, Lifetime::Instant);
        if executes { &[] } else { &self.modifiers }
    }

    /// The span that its expiry or its periods follow.
    #[inline]
    pub(crate) fn span(&self, phase: Phase) -> Option<&Span> {
        match &self.lifetime {
            _ if phase == Phase::Period => self.period.as_ref(),
            Lifetime::Timed(span) => Some(span),
            Lifetime::Instant | Lifetime::Infinite => None,
        }
    }

    #[inline]
    pub(crate) fn event_clock(&self, phase: Phase) -> Option<&EventClock> {
        self.span(phase)?.event_clock()
    }

    /// The tags that an instance gives. A cooldown gives its tag only while no charge is left.
    #[inline]
    pub(crate) fn tags_at(&self, stacks: u32) -> &[Tag] {
        if stacks < self.charges { &[] } else { &self.grants_tags }
    }

    /// The first caller value for whose lack an application would be refused.
    #[inline(always)]
    pub(crate) fn first_missing(&self, given: &CallerValues) -> Option<ValueName> {
        let has = |&name: &ValueName| given.get(name).is_some();
        if self.values.is_empty() && self.needed_values.iter().all(has) {
            return None;
        }
        self.find_missing(given)
    }

    #[inline(never)]
    fn find_missing(&self, given: &CallerValues) -> Option<ValueName> {
        let is_missing = |&&name: &&ValueName| {
            !given.lenient
                && given.get(name).is_none()
                && self.values.iter().all(|it| it.name != name)
        };
        let to_work_out = self.values.iter().filter(|value| given.get(value.name).is_none());
        let needed = self.needed_values.iter().find(is_missing);
        needed
            .or_else(|| to_work_out.flat_map(|value| &value.needed_values).find(is_missing))
            .copied()
    }

    /// The effects that it can set off.
    pub(crate) fn sequels(&self) -> impl Iterator<Item = EffectId> {
        let overflow = self.stacking.iter().flat_map(|stacking| &stacking.on_overflow);
        let others = [&self.on_expire, &self.on_remove, &self.on_end].into_iter().flatten();
        self.on_apply.iter().map(|it| it.effect).chain(others.chain(overflow).copied())
    }

    /// Whether it executes, removes, cancels, sends or applies something as it is applied.
    #[inline]
    pub(crate) fn acts_on_application(&self) -> bool {
        self.needs.contains(Needs::REACTING)
    }

    /// Whether its instances are on any list of their target or of their source.
    #[inline]
    pub(crate) fn is_listed(&self) -> bool {
        self.needs.intersects(Needs::SOURCE | Needs::LISTING)
    }

    /// Whether, as a cost, it reads and rolls nothing.
    #[inline]
    pub(crate) fn is_plain_price(&self) -> bool {
        self.values.is_empty() && self.modifiers.iter().all(|it| it.magnitude.constant().is_some())
    }

    /// Whether it is immune to effects, or blocks abilities.
    pub(crate) fn wards(&self) -> bool {
        !(self.immune_to.is_empty() && self.blocks_abilities.is_empty())
    }

    /// Whether it applies something as it ends.
    #[inline]
    pub(crate) fn acts_on_ending(&self) -> bool {
        self.needs.contains(Needs::SEQUELS)
    }

    /// The most stacks that it can have, which is also the most grants of it in force. If it stacks
    /// by `strongest`, the most instances in force.
    #[inline]
    pub fn stack_limit(&self) -> Option<u32> {
        self.stacking.as_ref()?.limit
    }

    /// Whether an application to a full stack does anything but renew it.
    #[inline]
    pub(crate) fn acts_on_overflow(&self) -> bool {
        (self.stacking.as_ref())
            .is_some_and(|it| it.overflow != Overflow::Refresh || !it.on_overflow.is_empty())
    }

    pub(crate) fn ends_with_activation(&self) -> bool {
        self.ends_with == Some(EndsWith::Activation)
    }

    #[inline]
    pub(crate) fn stacks_by(&self) -> Option<StackBy> {
        Some(self.stacking.as_ref()?.by)
    }

    /// All its magnitudes but those of its `values`.
    fn own_magnitudes(&self) -> impl Iterator<Item = &Magnitude> {
        let modifiers = self.modifiers.iter().chain(self.tagged_modifiers.iter().map(|it| &it.0));
        let spans = [Phase::Expiry, Phase::Period].into_iter().filter_map(|phase| self.span(phase));
        (modifiers.map(|modifier| &modifier.magnitude))
            .chain(spans.map(Span::magnitude))
            .chain(self.chance.iter().chain(self.absorbs.iter().map(|it| &it.0)))
    }

    pub(super) fn magnitudes(&self) -> impl Iterator<Item = &Magnitude> {
        self.own_magnitudes().chain(self.values.iter().map(|value| &value.magnitude))
    }

    fn own_inputs(&self) -> impl Iterator<Item = Input> {
        let captures = self.executions.iter().flat_map(|(_, captures)| captures.iter().copied());
        let tests = [&self.apply_if, &self.active_if, &self.remove_if].into_iter();
        (self.own_magnitudes().flat_map(Magnitude::inputs))
            .chain(captures.map(Input::Attribute))
            .chain(tests.chain(self.on_apply.iter().map(|it| &it.only_if)).flat_map(Test::inputs))
    }

    /// Everything that its magnitudes, conditions and executions take from outside.
    pub(crate) fn inputs(&self) -> Vec<Input> {
        self.own_inputs().chain(self.values.iter().flat_map(|it| it.magnitude.inputs())).collect()
    }

    /// Whether its being in force or removed hangs on a formula.
    pub(super) fn has_live_formula(&self) -> bool {
        self.active_if.formula.is_some() || self.remove_if.formula.is_some()
    }

    /// Works out what follows from its other fields, once they are all there.
    pub(super) fn with_needs(self) -> Self {
        let has_custom = self.magnitudes().any(|it| matches!(it, Magnitude::Custom(..)));
        let is_unconditional =
            self.active_if.is_empty() && self.remove_if.is_empty() && self.immune_to.is_empty();
        let counts_events =
            [Phase::Expiry, Phase::Period].iter().any(|&it| self.event_clock(it).is_some());
        let tested = Vec::from_iter(self.active_if.inputs().chain(self.remove_if.inputs()));
        let mut needs = Needs::empty();
        needs.set(Needs::SOURCE, self.sequels().next().is_some() || !self.executions.is_empty());
        needs.set(
            Needs::FINISHING,
            !(self.executions.is_empty() && self.cues.is_empty() && self.sends.is_empty()),
        );
        needs.set(
            Needs::GATES,
            !(self.values.is_empty() && self.apply_if.is_empty() && self.remove_if.is_empty())
                || (!self.can_apply.is_empty() || self.chance.is_some()),
        );
        needs.set(
            Needs::REACTING,
            self.execute_on_application
                || !(self.removes.is_empty() && self.cancels_abilities.is_empty())
                || !(self.on_apply.is_empty() && self.sends.is_empty()),
        );
        needs.set(
            Needs::SEQUELS,
            !(self.on_expire.is_empty() && self.on_remove.is_empty() && self.on_end.is_empty()),
        );
        needs.set(
            Needs::EXTRAS,
            !(self.grants_tags.is_empty()
                && self.grants_abilities.is_empty()
                && self.cues.is_empty()),
        );
        needs.set(Needs::TARGET_TAGS, has_custom);
        needs
            .set(Needs::JUDGING, !is_unconditional || self.stacks_by() == Some(StackBy::Strongest));
        needs.set(Needs::JUDGING_AS_GRANT, self.stack_limit().is_some());
        needs.set(
            Needs::LISTING,
            counts_events
                || self.absorbs.is_some()
                || self.wards()
                || self.ends_with.is_some()
                || self.has_live_formula(),
        );

        let inputs = self.inputs();
        for &input in &inputs {
            match input {
                Input::HasTag(Side::Target, _, Timing::Snapshot) => needs |= Needs::TARGET_TAGS,
                Input::HasTag(Side::Source, _, Timing::Live)
                | Input::Attribute(Read { side: Side::Source, .. }) => needs |= Needs::SOURCE,
                _ => {}
            }
        }
        let def = Self {
            needs,
            plain_measures: None,
            needed_values: self.own_inputs().filter_map(Input::value).collect(),
            snapshots: reads(&inputs, Timing::Snapshot),
            condition_reads: reads(&tested, Timing::Live),
            plain_period: self
                .period
                .as_ref()
                .filter(|it| it.event_clock().is_none())
                .and_then(Span::plain_period),
            ..self
        };
        let plain_measures = measure(&def, |it| it.constant().unwrap_or(f64::NAN)).ok();
        Self { plain_measures, ..def }
    }
}

/// What an item needs to know before it grants an effect.
#[easy_ext::ext(Grantable)]
pub impl EffectDefinition {
    /// The caller values that its modifiers read, unless a game's code may read any.
    fn values_of_modifiers(&self) -> Option<&[ValueName]> {
        let has_custom = self.magnitudes().any(|it| matches!(it, Magnitude::Custom(..)));
        (!has_custom).then_some(&self.needed_values)
    }

    /// Why it cannot be granted, if so. A grant must depend on the present state alone.
    fn obstacle_to_granting(&self) -> Option<&'static str> {
        let is_snapshot = |input: &Input| matches!(input, Input::HasTag(_, _, Timing::Snapshot));
        let obstacles = [
            (
                matches!(self.lifetime, Lifetime::Instant),
                "it is instant, so it cannot be taken back",
            ),
            (matches!(self.lifetime, Lifetime::Timed(_)), "it has a duration of its own"),
            (self.chance.is_some(), "it has a `chance`"),
            (!self.values.is_empty(), "it has `values`, which would be rolled again at each equip"),
            (
                self.absorbs.is_some(),
                "it has `absorbs`, and the pool would fill again at each equip",
            ),
            (self.ends_with.is_some(), "it has `ends_with`"),
            (
                self.period.as_ref().is_some_and(|period| period.plain_period().is_none()),
                "its `period` is not a plain number of seconds or events",
            ),
            (
                self.event_clock(Phase::Period).is_some_and(|clock| clock.of == Side::Source),
                "its `period` counts the events of its source",
            ),
            (self.names_can_apply, "it has `can_apply`"),
            (!self.apply_if.is_empty(), "it has `apply_if`"),
            (!self.remove_if.is_empty(), "it has `remove_if`"),
            (
                !self.snapshots.is_empty() || self.inputs().iter().any(is_snapshot),
                "it takes a `snapshot`",
            ),
        ];
        obstacles.into_iter().find_map(|(applies, obstacle)| applies.then_some(obstacle))
    }
}
