//! Affix definitions.

use std::collections::BTreeMap;

use definition_kit::__private::Advise;
use definition_kit::{Checker, Fragments, ValueName};
use gameplay_tags::{TagQuery, TagQueryDef};
use serde::{Deserialize, Serialize};

use super::{UseRange, WholeRange, in_name_order};
use crate::id::{AffixGroup, AffixPool};

/// Any number of such weights add up without overflow.
const HEAVIEST: f64 = 1e15;

/// Something that a pile can be given, such as "Heavy" or "of the Bear", as it is written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an affix: a table of `pool`, `rolls` and so on")]
#[must_use]
pub struct AffixDef {
    name: Option<String>,
    description: Option<String>,
    pool: Option<String>,
    group: Option<String>,
    on: TagQueryDef,
    levels: Option<WholeRange>,
    weight: Option<f64>,
    rolls: BTreeMap<String, WholeRange>,
    #[serde(skip)]
    fragments: Fragments,
}

impl AffixDef {
    /// An affix that suits any item, and is in no pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name that players see.
    pub fn display_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The text for a tooltip. Braces name a roll, or a stat or counter of the item.
    pub fn description(self, text: impl Into<String>) -> Self {
        Self { description: Some(text.into()), ..self }
    }

    /// The pool that rarities draw it from. Without one, it can only be added by name.
    pub fn pool(self, pool: impl Into<String>) -> Self {
        Self { pool: Some(pool.into()), ..self }
    }

    /// An item has at most one affix of a group. By default the group is the affix's own name.
    pub fn group(self, group: impl Into<String>) -> Self {
        Self { group: Some(group.into()), ..self }
    }

    /// Only for items whose tags pass.
    pub fn on(self, on: TagQueryDef) -> Self {
        Self { on, ..self }
    }

    /// It is drawn only at these levels.
    pub fn levels(self, levels: impl Into<WholeRange>) -> Self {
        Self { levels: Some(levels.into()), ..self }
    }

    /// How likely it is beside the others of its pool, in place of 1.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// A number that is drawn as the affix is added.
    pub fn roll(mut self, name: impl Into<String>, range: impl Into<WholeRange>) -> Self {
        self.rolls.insert(name.into(), range.into());
        self
    }

    definition_kit::fragment_methods!();

    pub(crate) fn compile(&self, checker: &mut Checker, name: &str) -> AffixDefinition {
        let weight = self.weight.unwrap_or(1.0);
        let is_possible = (0.0..=HEAVIEST).contains(&weight);
        if !is_possible {
            let message = format!("`weight` is {weight}, and must be from 0 to {HEAVIEST:e}");
            checker.error_at("weight", message);
        }
        let vocabulary = checker.vocabulary().clone();
        AffixDefinition {
            name: name.into(),
            display_name: self.name.as_deref().unwrap_or(name).into(),
            description: self.description.as_deref().map(Into::into),
            pool: self.pool.as_ref().map(|pool| (vocabulary.names().intern(pool), (**pool).into())),
            group: vocabulary.names().intern(self.group.as_deref().unwrap_or(name)),
            on: checker.query("on", &self.on),
            levels: (self.levels)
                .map_or(WholeRange::ALL, |it| it.checked(checker, "levels", 0..=i64::MAX)),
            weight: if is_possible { weight } else { 0.0 },
            rolls: checker.at("rolls", |checker| self.compile_rolls(checker)),
            fragments: self.fragments.clone(),
        }
    }

    fn compile_rolls(&self, checker: &mut Checker) -> Box<[(ValueName, WholeRange)]> {
        let mut rolls = Vec::<(ValueName, _)>::new();
        for (name, range) in in_name_order(&self.rolls) {
            let id = checker.vocabulary().values().intern(name);
            if name.trim().is_empty() {
                checker.error_at(name, "this roll has no name");
            } else if rolls.last().is_some_and(|last| last.0 == id) {
                (checker.error_at(name, format!("the roll `{name}` is defined twice")))
                    .advise("names ignore letter case");
            }
            rolls.push((id, range.checked(checker, name, i64::MIN..=i64::MAX)));
        }
        rolls.into()
    }
}

/// What other definitions need to know of an affix before it is compiled.
#[easy_ext::ext(RollNames)]
pub impl AffixDef {
    /// The names of its rolls.
    fn roll_names(&self) -> Vec<String> {
        self.rolls.keys().cloned().collect()
    }

    /// The name that players see, if it has one.
    fn written_name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

/// A compiled [`AffixDef`].
#[derive(Debug)]
pub struct AffixDefinition {
    name: Box<str>,
    display_name: Box<str>,
    description: Option<Box<str>>,
    pub(crate) pool: Option<(AffixPool, Box<str>)>,
    pub(crate) group: AffixGroup,
    pub(crate) on: TagQuery,
    pub(crate) levels: WholeRange,
    pub(crate) weight: f64,
    rolls: Box<[(ValueName, WholeRange)]>,
    fragments: Fragments,
}

impl AffixDefinition {
    /// The name that it is defined under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that players see, or else the one that it is defined under.
    pub fn display_name(&self) -> &str {
        &self.display_name
    }

    /// Its text for a tooltip as it is written, braces and all.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The pool that rarities draw it from.
    pub fn pool(&self) -> Option<&str> {
        self.pool.as_ref().map(|pool| &*pool.1)
    }

    /// Its rolls with their ranges, in name order.
    pub fn rolls(&self) -> &[(ValueName, WholeRange)] {
        &self.rolls
    }

    /// What is attached for others to interpret.
    pub fn fragments(&self) -> &Fragments {
        &self.fragments
    }
}
