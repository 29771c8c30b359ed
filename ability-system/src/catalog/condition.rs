//! Conditions, compiled.

use std::collections::BTreeSet;

use definition_kit::__private::Advise;
use definition_kit::Checker;
use gameplay_tags::{Tag, TagQuery};

use super::{Tables, magnitude};
use crate::ConditionDef;
use crate::definition::{Side, Timing};
use crate::formula::{Input, Program, Scope};

/// A tag query or a formula.
#[derive(Debug, Default)]
pub(crate) struct Test {
    pub(crate) tags: TagQuery,
    pub(crate) formula: Option<Program>,
}

impl Test {
    /// Whether there is no condition.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.formula.is_none()
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> {
        self.formula.iter().flat_map(Program::inputs)
    }

    /// Every tag that it tests.
    pub(super) fn tested_tags(&self) -> impl Iterator<Item = Tag> {
        let tested = |input| if let Input::HasTag(_, tag, _) = input { Some(tag) } else { None };
        self.tags.tags().into_iter().chain(self.inputs().filter_map(tested))
    }
}

/// The tags that some `active_if` or `remove_if` tests, sorted.
pub(super) fn tested_tags(tables: &Tables) -> Vec<Tag> {
    let tests = tables.effects.iter().flat_map(|(_, def)| [&def.active_if, &def.remove_if]);
    Vec::from_iter(BTreeSet::from_iter(tests.flat_map(Test::tested_tags)))
}

pub(super) fn compile(
    checker: &mut Checker,
    tables: &Tables,
    key: &str,
    scope: Scope,
    def: &ConditionDef,
) -> Test {
    let formula =
        def.formula.as_ref().map(|text| checker.at(key, |c| tables.formula(c, scope, text)));
    Test { tags: checker.query(key, &def.tags), formula }
}

/// Compiles a condition that follows every change.
pub(super) fn compile_live(
    checker: &mut Checker,
    tables: &Tables,
    key: &str,
    def: &ConditionDef,
) -> Test {
    let test = compile(checker, tables, key, Scope::Effect(Timing::Live), def);
    let inputs = Vec::from_iter(test.inputs());
    checker.at(key, |checker| {
        magnitude::check_steady(checker, &format!("`{key}`"), &inputs);
        if inputs.iter().any(|input| matches!(input, Input::HasTag(Side::Source, ..))) {
            (checker.error(format!("`{key}` cannot test the source's tags")))
                .advise("test them once in the effect's `values`, and read that as `caller.X`");
        }
    });
    test
}
