//! Formulas of a host's own, such as an item's stats and conditions.

use definition_kit::{Checker, ValueName};

use super::{Input, Program, Read, Scope, is_true, parse};
use crate::{AbilityCatalog, ActorView, AttributeId, ConditionDef, TagQuery, TagSet};

/// What a host's [`Formula`] may read, by where it is written.
#[derive(Debug, PartialEq, Eq)]
pub struct FormulaScope {
    /// Some of `item`, `host`, `level`, `target`, `base`, `up_to` and `curve`.
    pub words: &'static [&'static str],
    /// The advice for a formula that reads anything else.
    pub help: &'static str,
}

/// A number that a [`Formula`] asks its host for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// `item.X`, or the value named `roll.X`.
    Item(ValueName),
    /// `host.X`.
    Host(ValueName),
    /// `level`.
    Level,
}

impl Operand {
    fn of(input: Input) -> Option<Self> {
        match input {
            Input::Value(name) => Some(Self::Item(name)),
            Input::HostValue(name) => Some(Self::Host(name)),
            Input::Level => Some(Self::Level),
            _ => None,
        }
    }
}

/// A formula over a host's numbers, and perhaps over one actor as `target`.
#[derive(Clone, Debug)]
pub struct Formula(Program);

impl Formula {
    /// Compiles a formula. Its mistakes go to the checker.
    pub fn compile(
        checker: &mut Checker,
        catalog: &AbilityCatalog,
        scope: &'static FormulaScope,
        text: &str,
    ) -> Self {
        Self(parse(checker, (catalog.attributes(), &catalog.0.curves), Scope::Host(scope), text))
    }

    /// The formula that is just a number.
    pub fn constant(number: f64) -> Self {
        Self(Program::new([super::Instruction::Number(number)]))
    }

    /// What it asks its host for.
    pub fn operands(&self) -> impl Iterator<Item = Operand> + '_ {
        self.0.inputs().filter_map(Operand::of)
    }

    /// The attributes that it reads.
    pub fn attributes(&self) -> impl Iterator<Item = AttributeId> + '_ {
        self.0.inputs().filter_map(Input::read).map(|Read { attribute, .. }| attribute)
    }

    /// Whether all that it reads of an actor can be known here. On the server it can.
    pub fn is_known_for(&self, actor: ActorView<'_>) -> bool {
        self.attributes().all(|id| actor.state.role.knows(&actor.catalog().attributes()[id]))
    }

    /// Whether it tests a tag. A replica cannot tell a tag that is hidden from one that is absent.
    pub fn tests_tags(&self) -> bool {
        self.0.inputs().any(|input| matches!(input, Input::HasTag(..)))
    }

    /// Its value. Whatever is missing reads 0.
    pub fn value(
        &self,
        actor: Option<ActorView<'_>>,
        read: impl Fn(Operand) -> Option<f64>,
    ) -> f64 {
        self.0.evaluate_for(actor.map(|actor| actor.state), |input| read(Operand::of(input)?))
    }

    /// Whether its value is neither 0 nor NaN.
    pub fn holds(
        &self,
        actor: Option<ActorView<'_>>,
        read: impl Fn(Operand) -> Option<f64>,
    ) -> bool {
        is_true(self.value(actor, read))
    }
}

/// A tag query or a formula over one actor, which is asked once.
#[derive(Debug)]
pub struct Gate {
    tags: TagQuery,
    formula: Option<Formula>,
}

impl Gate {
    /// Compiles the condition under `key`.
    pub fn compile(
        checker: &mut Checker,
        catalog: &AbilityCatalog,
        key: &str,
        def: &ConditionDef,
    ) -> Self {
        static SCOPE: FormulaScope = FormulaScope {
            words: &["target", "base", "up_to", "curve"],
            help: "it can read the actor's attributes and tags, as `target.X` and `target.has(Tag)`",
        };
        let compile =
            |text: &String| checker.at(key, |c| Formula::compile(c, catalog, &SCOPE, text));
        Self { formula: def.formula.as_ref().map(compile), tags: checker.query(key, &def.tags) }
    }

    /// Whether it holds. With no actor there are no tags, and attributes read 0.
    pub fn holds(&self, actor: Option<ActorView<'_>>) -> bool {
        actor.map_or_else(|| self.tags.matches(&TagSet::new()), |actor| self.tags.matches(&actor))
            && self.formula.as_ref().is_none_or(|formula| formula.holds(actor, |_| None))
    }
}

const ROLL: &str = "roll.";

/// The caller value that `roll.X` reads. It is apart from `X`, which the item may have too.
pub fn roll_alias(roll: &str) -> String {
    format!("{ROLL}{roll}")
}

/// Whether a caller value is one that [`roll_alias`] names.
pub fn is_roll_alias(value: &str) -> bool {
    value.starts_with(ROLL)
}
