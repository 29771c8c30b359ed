//! Effects, compiled.

use std::sync::Arc;

use bitflags::bitflags;
use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, Fragments, ValueName};
use gameplay_tags::{Tag, TagQuery, TagSet};

use super::builder::Code;
use super::magnitude::{self, Captures, Magnitude, check_channel};
use super::{Rank, Tables, refer_to_attribute};
use crate::definition::{DurationDef, Timing};
use crate::formula::{Input, Read};
use crate::time::{self, Nanos, SHORTEST};
use crate::{
    AbilityId, AttributeId, DurationPolicy, EffectDef, EffectId, EffectQuery, Execution,
    ExpirationPolicy, ModifierDef, Op, PeriodPolicy, Requirement, Side, StackBy, StackingDef,
};

#[derive(Debug, Default)]
pub(crate) enum Lifetime {
    #[default]
    Instant,
    Infinite,
    Timed(Magnitude),
}

#[derive(Debug)]
pub(crate) struct Modifier {
    pub(crate) attribute: AttributeId,
    pub(crate) op: Op,
    pub(crate) magnitude: Magnitude,
    pub(crate) channel: u8,
    pub(crate) priority: i32,
    /// The attributes that its value follows.
    pub(crate) live_reads: Vec<Read>,
}

impl Modifier {
    pub(super) fn new(attribute: AttributeId, op: Op, magnitude: Magnitude) -> Self {
        let live_reads = reads(&magnitude.inputs(), Timing::Live);
        Self { attribute, op, magnitude, channel: 0, priority: 0, live_reads }
    }
}

/// What becomes of an application to a full stack, once the overflow effects have run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overflow {
    Refresh,
    Deny,
    Clear,
}

#[derive(Debug)]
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
    pub(crate) struct Needs: u8 {
        /// It, or an effect that it sets off, may read its source, even one that is despawned.
        const SOURCE = 1;
        /// It reads the tags that its target had when it was applied.
        const TARGET_TAGS = 1 << 1;
        /// It has an `active_if`, a `remove_if` or an `immune_to`, so suppression must judge it.
        const JUDGING = 1 << 2;
        /// A grant of it can be suppressed by its stack limit or by some effect's immunity.
        const JUDGING_AS_GRANT = 1 << 3;
    }
}

/// A compiled effect.
#[derive(Debug, Default)]
pub struct EffectDefinition {
    pub(super) display_name: Box<str>,
    pub(super) fragments: Fragments,
    pub(crate) lifetime: Lifetime,
    pub(crate) period: Option<Nanos>,
    pub(crate) execute_on_application: bool,
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) executions: Vec<(Arc<dyn Execution>, Captures)>,
    pub(crate) tags: TagSet,
    /// In the order they were written, because their events come in that order.
    pub(crate) grants_tags: Vec<Tag>,
    pub(crate) granted_set: TagSet,
    pub(crate) grants_abilities: Vec<AbilityId>,
    pub(crate) blocks_abilities: Vec<Tag>,
    pub(crate) cancels_abilities: Vec<Tag>,
    /// `None` is certainty.
    pub(crate) chance: Option<f64>,
    pub(crate) can_apply: Vec<Arc<dyn Requirement>>,
    /// Whether content lists any. `panoply check` has no game code, so there `can_apply` is empty.
    pub(super) names_can_apply: bool,
    pub(crate) apply_if: TagQuery,
    pub(crate) active_if: TagQuery,
    pub(crate) remove_if: TagQuery,
    pub(crate) immune_to: Vec<EffectQuery>,
    pub(crate) removes: Vec<EffectQuery>,
    pub(crate) on_apply: Vec<(EffectId, TagQuery)>,
    pub(crate) on_expire: Vec<EffectId>,
    pub(crate) on_remove: Vec<EffectId>,
    pub(crate) on_end: Vec<EffectId>,
    pub(crate) cues: Vec<Tag>,
    pub(crate) stacking: Option<Stacking>,

    /// The caller values that its magnitudes read.
    pub(crate) needed_values: Vec<ValueName>,
    pub(crate) snapshots: Vec<Read>,
    pub(crate) needs: Needs,
    /// Something in the content grants it.
    pub(crate) grantable: bool,
    /// Its place in the order in which suppression is decided.
    pub(crate) rank: Rank,
}

impl EffectDefinition {
    /// The name that players see; without one, the name that it was defined by.
    pub fn display_name(&self) -> &str {
        &self.display_name
    }

    /// Its own tags.
    pub fn tags(&self) -> &TagSet {
        &self.tags
    }

    /// The tags that the target has while it is in force.
    pub fn granted_tags(&self) -> &TagSet {
        &self.granted_set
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

    /// Whether it executes, removes, cancels or applies something as it is applied.
    pub(crate) fn acts_on_application(&self) -> bool {
        self.execute_on_application
            || !(self.removes.is_empty() && self.cancels_abilities.is_empty())
            || !self.on_apply.is_empty()
    }

    /// Whether it applies something as it ends.
    pub(crate) fn acts_on_ending(&self) -> bool {
        !(self.on_expire.is_empty() && self.on_remove.is_empty() && self.on_end.is_empty())
    }

    /// The most stacks that it can have, which is also the most grants of it in force.
    #[inline]
    pub fn stack_limit(&self) -> Option<u32> {
        self.stacking.as_ref()?.limit
    }

    pub(super) fn magnitudes(&self) -> impl Iterator<Item = &Magnitude> {
        let duration =
            if let Lifetime::Timed(seconds) = &self.lifetime { Some(seconds) } else { None };
        self.modifiers.iter().map(|modifier| &modifier.magnitude).chain(duration)
    }

    /// Everything that its magnitudes and executions take from outside.
    pub(super) fn inputs(&self) -> Vec<Input> {
        let captures = self.executions.iter().flat_map(|(_, captures)| captures.iter().copied());
        self.magnitudes()
            .flat_map(Magnitude::inputs)
            .chain(captures.map(Input::Attribute))
            .collect()
    }

    /// Works out what follows from its other fields, once they are all there.
    pub(super) fn with_needs(mut self) -> Self {
        let overflows = self.stacking.as_ref().is_some_and(|it| !it.on_overflow.is_empty());
        let has_custom = self.magnitudes().any(|it| matches!(it, Magnitude::Custom(..)));
        let is_unconditional =
            self.active_if.is_empty() && self.remove_if.is_empty() && self.immune_to.is_empty();
        let mut needs = Needs::empty();
        needs.set(Needs::SOURCE, overflows || !self.on_apply.is_empty() || self.acts_on_ending());
        needs.set(Needs::TARGET_TAGS, has_custom);
        needs.set(Needs::JUDGING, !is_unconditional);
        needs.set(Needs::JUDGING_AS_GRANT, self.stack_limit().is_some());

        let inputs = self.inputs();
        for &input in &inputs {
            match input {
                Input::Value(name) => self.needed_values.push(name),
                Input::HasTag(Side::Target, _, Timing::Snapshot) => needs |= Needs::TARGET_TAGS,
                Input::HasTag(Side::Source, _, Timing::Live)
                | Input::Attribute(Read { side: Side::Source, .. }) => needs |= Needs::SOURCE,
                _ => {}
            }
        }
        Self { needs, snapshots: reads(&inputs, Timing::Snapshot), ..self }
    }
}

/// What an item needs to know before it grants an effect.
#[easy_ext::ext(Grantable)]
pub impl EffectDefinition {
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

fn reads(inputs: &[Input], timing: Timing) -> Vec<Read> {
    let mut reads: Vec<Read> = (inputs.iter())
        .filter_map(|input| match input {
            Input::Attribute(read) if read.timing == timing => Some(*read),
            _ => None,
        })
        .collect();
    reads.sort_by_key(|read| (read.side, read.attribute, read.aspect));
    reads.dedup();
    reads
}

pub(super) fn compile(
    checker: &mut Checker,
    tables: &Tables,
    code: &Code,
    name: &str,
    def: &EffectDef,
) -> EffectDefinition {
    let effects = |c: &mut Checker, key, names| {
        c.each(key, names, |c, n: &String| tables.effects.refer(c, n))
    };
    let queries = |c: &mut Checker, key, queries| {
        c.each(key, queries, |c, query| Some(EffectQuery::compile(c, &tables.effects, query)))
    };
    let lasts = def.period.is_none() && !matches!(def.duration, DurationDef::Instant);
    let grants_tags = checker.tags("grants_tags", &def.grants_tags);
    EffectDefinition {
        display_name: def.name.as_deref().unwrap_or(name).into(),
        fragments: def.fragments.clone(),
        lifetime: checker.at("duration", |c| compile_lifetime(c, tables, code, &def.duration)),
        period: def.period.and_then(|seconds| compile_period(checker, seconds)),
        execute_on_application: def.execute_on_application && def.period.is_some(),
        modifiers: checker.each("modifiers", &def.modifiers, |checker, modifier| {
            let modifier = compile_modifier(checker, tables, code, modifier)?;
            if lasts {
                check_lasting(checker, &modifier);
            }
            Some(modifier)
        }),
        executions: checker.each("executions", &def.executions, |checker, name| {
            let execution = checker.code("execution", name, &code.executions)?;
            let captures = magnitude::compile_captures(checker, tables, &execution.captures());
            Some((Arc::clone(execution), captures))
        }),
        tags: checker.tag_set("tags", &def.tags),
        granted_set: TagSet::of(tables.vocabulary.tags(), grants_tags.iter().copied()),
        grants_tags,
        grants_abilities: checker.each("grants_abilities", &def.grants_abilities, |c, name| {
            tables.abilities.refer(c, name)
        }),
        blocks_abilities: checker.tags("blocks_abilities", &def.blocks_abilities),
        cancels_abilities: checker.tags("cancels_abilities", &def.cancels_abilities),
        chance: def.chance.filter(|&chance| {
            if !(0.0..=1.0).contains(&chance) {
                checker
                    .error_at("chance", format!("the chance is {chance}, and must be from 0 to 1"));
            }
            chance < 1.0
        }),
        can_apply: checker.each("can_apply", &def.can_apply, |checker, name| {
            checker.code("requirement", name, &code.requirements).cloned()
        }),
        names_can_apply: !def.can_apply.is_empty(),
        apply_if: checker.query("apply_if", &def.apply_if),
        active_if: checker.query("active_if", &def.active_if),
        remove_if: checker.query("remove_if", &def.remove_if),
        immune_to: queries(checker, "immune_to", &def.immune_to),
        removes: queries(checker, "removes", &def.removes),
        on_apply: checker.each("on_apply", &def.on_apply, |checker, chain| {
            let if_source = checker.query("if_source", &chain.0.if_source);
            Some((tables.effects.refer(checker, &chain.0.effect)?, if_source))
        }),
        on_expire: effects(checker, "on_expire", &def.on_expire),
        on_remove: effects(checker, "on_remove", &def.on_remove),
        on_end: effects(checker, "on_end", &def.on_end),
        cues: checker.tags("cues", &def.cues),
        stacking: (def.stacking.as_ref())
            .map(|stacking| checker.at("stacking", |c| compile_stacking(c, tables, stacking))),
        ..EffectDefinition::default()
    }
    .with_needs()
}

fn compile_lifetime(c: &mut Checker, tables: &Tables, code: &Code, def: &DurationDef) -> Lifetime {
    match def {
        DurationDef::Instant => Lifetime::Instant,
        DurationDef::Infinite => Lifetime::Infinite,
        DurationDef::Seconds(seconds) => {
            Lifetime::Timed(magnitude::compile(c, tables, code, seconds))
        }
    }
}

fn compile_period(checker: &mut Checker, seconds: f64) -> Option<Nanos> {
    let period = time::from_seconds(seconds).filter(|&period| period >= SHORTEST);
    if period.is_none() {
        let message =
            format!("the period is {seconds}, and must be finite and at least 1 ms (0.001)");
        checker.error_at("period", message);
    }
    period.or(Some(SHORTEST))
}

fn compile_modifier(
    checker: &mut Checker,
    tables: &Tables,
    code: &Code,
    def: &ModifierDef,
) -> Option<Modifier> {
    let attribute =
        checker.at("attribute", |c| refer_to_attribute(c, &tables.attributes, &def.attribute));
    let magnitude = checker.at("value", |c| magnitude::compile(c, tables, code, &def.value));
    let channel = check_channel(checker, "channel", def.channel)?;
    let priority = if def.op == Op::Override { def.priority } else { 0 };
    Some(Modifier { channel, priority, ..Modifier::new(attribute?, def.op, magnitude) })
}

/// A lasting modifier is worked out again and again, and must give the same answer each time.
fn check_lasting(checker: &mut Checker, modifier: &Modifier) {
    let inputs = modifier.magnitude.inputs();
    if inputs.contains(&Input::Random) {
        (checker.error_at("value", "a lasting modifier cannot use `rand()`"))
            .advise("roll the number first, and pass it as a caller value");
    }
    if inputs.iter().any(|input| matches!(input, Input::HasTag(..))) {
        (checker.error_at("value", "a lasting modifier cannot test a tag"))
            .advise("give the effect an `active_if`");
    }
}

fn compile_stacking(checker: &mut Checker, tables: &Tables, def: &StackingDef) -> Stacking {
    Stacking {
        by: def.by,
        limit: (def.limit > 0).then_some(def.limit),
        duration: def.duration,
        period: def.period,
        expiration: def.expiration,
        on_overflow: checker
            .each("overflow", &def.overflow, |c, name| tables.effects.refer(c, name)),
        overflow: match (def.clear_on_overflow, def.deny_overflow) {
            (true, _) => Overflow::Clear,
            (false, true) => Overflow::Deny,
            (false, false) => Overflow::Refresh,
        },
    }
}
