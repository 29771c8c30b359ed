//! Formulas for a host's own conditions.

use definition_kit::{Checker, ValueName};

use super::{Input, Program, Scope, is_true, parse, truth};
use crate::{AbilityCatalog, ActorView};

/// What a [`Condition`] may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConditionScope {
    /// Counters, as `item.X`.
    Counters,
    /// Counters, and an actor's attributes and tags as `target.X` and `target.has(Tag)`.
    CountersAndActor,
}

/// A formula that holds or does not, such as whether an item can be equipped.
#[derive(Clone, Debug)]
pub struct Condition(Program);

impl Condition {
    /// Compiles a formula. Its mistakes go to the checker.
    pub fn compile(
        checker: &mut Checker,
        catalog: &AbilityCatalog,
        scope: ConditionScope,
        formula: &str,
    ) -> Self {
        let scope = match scope {
            ConditionScope::Counters => Scope::Item,
            ConditionScope::CountersAndActor => Scope::ItemAndTarget,
        };
        Self(parse(checker, catalog.attributes(), scope, formula))
    }

    /// The counters that it reads.
    pub fn counters(&self) -> impl Iterator<Item = ValueName> + '_ {
        self.0
            .inputs()
            .filter_map(|input| if let Input::Value(name) = input { Some(name) } else { None })
    }

    /// Whether it holds. Whatever is missing reads 0.
    pub fn holds(&self, counters: &[(ValueName, i64)], actor: Option<ActorView<'_>>) -> bool {
        let actor = actor.map(|actor| actor.state);
        is_true(self.0.evaluate(|input| match (input, actor) {
            (Input::Value(name), _) => {
                counters.iter().find(|entry| entry.0 == name).map_or(0.0, |entry| entry.1 as f64)
            }
            (Input::Attribute(read), Some(actor)) => {
                actor.attributes.read(read.attribute, read.aspect)
            }
            (Input::HasTag(_, tag, _), Some(actor)) => truth(actor.tags.count(tag) > 0),
            _ => 0.0,
        }))
    }
}
