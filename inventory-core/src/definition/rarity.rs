//! Rarity definitions.

use std::collections::BTreeMap;

use definition_kit::__private::Advise;
use definition_kit::{Checker, Fragments, nearest};
use gameplay_tags::__private::same_name;
use serde::{Deserialize, Serialize};

use super::{UseRange, WholeRange, in_name_order};
use crate::id::AffixPool;

/// The most affixes that a rarity draws from one pool.
const MOST_DRAWS: i64 = 100;

/// How many affixes a roll draws from each pool, and how the item is then named, as it is written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a rarity: a table of `affixes` and `name`")]
#[must_use]
pub struct RarityDef {
    affixes: BTreeMap<String, WholeRange>,
    name: Option<String>,
    #[serde(skip)]
    fragments: Fragments,
}

impl RarityDef {
    /// A rarity with no affixes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws so many affixes from a pool.
    pub fn affixes(mut self, pool: impl Into<String>, count: impl Into<WholeRange>) -> Self {
        self.affixes.insert(pool.into(), count.into());
        self
    }

    /// The pattern of its items' names, such as `{prefix} {item} {suffix}`. A pack spells this
    /// `name`.
    pub fn name_pattern(self, pattern: impl Into<String>) -> Self {
        Self { name: Some(pattern.into()), ..self }
    }

    definition_kit::fragment_methods!();

    pub(crate) fn compile(
        &self,
        checker: &mut Checker,
        name: &str,
        pools: &[&str],
    ) -> RarityDefinition {
        let mut draws = Vec::<(AffixPool, _)>::new();
        checker.at("affixes", |checker| {
            for (key, count) in in_name_order(&self.affixes) {
                let pool = checker.at(key, |checker| refer_to_pool(checker, key, pools));
                if draws.last().is_some_and(|last| last.0 == pool) {
                    (checker.error_at(key, format!("the pool `{key}` is named twice")))
                        .advise("names ignore letter case");
                }
                draws.push((pool, count.checked(checker, key, 0..=MOST_DRAWS)));
            }
        });
        let pattern = (self.name.as_deref())
            .map(|text| checker.at("name", |checker| compile_pattern(checker, text, pools)));
        RarityDefinition { name: name.into(), draws, pattern, fragments: self.fragments.clone() }
    }
}

fn refer_to_pool(checker: &mut Checker, name: &str, pools: &[&str]) -> AffixPool {
    if !pools.iter().any(|pool| same_name(pool, name)) {
        let help = match nearest(name, pools.iter().copied().chain(["item"])) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("give an affix pool = \"{name}\""),
        };
        checker.warn(format!("no affix is in the pool `{name}`")).advise(help);
    }
    checker.vocabulary().names().intern(name)
}

fn compile_pattern(checker: &mut Checker, text: &str, pools: &[&str]) -> Vec<NamePart> {
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        let Some((name, after)) = after.split_once('}') else {
            checker.error("a `{` in this name is never closed").advise("write it as `{item}` is");
            break;
        };
        parts.push(NamePart::Text(before.into()));
        parts.push(match name.trim() {
            name if same_name(name, "item") => NamePart::Item,
            pool => NamePart::FirstOf(refer_to_pool(checker, pool, pools)),
        });
        rest = after;
    }
    parts.push(NamePart::Text(rest.into()));
    parts
}

#[derive(Debug)]
pub(crate) enum NamePart {
    Text(Box<str>),
    Item,
    FirstOf(AffixPool),
}

/// A compiled [`RarityDef`].
#[derive(Debug)]
pub struct RarityDefinition {
    name: Box<str>,
    /// In name order.
    pub(crate) draws: Vec<(AffixPool, WholeRange)>,
    pub(crate) pattern: Option<Vec<NamePart>>,
    fragments: Fragments,
}

impl RarityDefinition {
    /// The name that it is defined under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What is attached for others to interpret, such as a colour.
    pub fn fragments(&self) -> &Fragments {
        &self.fragments
    }
}
