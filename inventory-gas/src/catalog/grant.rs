//! Grants, compiled, and what they make of an item.

use ability_system::__private::{Condition, ConditionScope, Grantable};
use ability_system::{AbilityCatalog, AbilityId, AttributeSetId, EffectId};
use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, ValueName};
use gameplay_tags::Tag;
use inventory_core::__private::CompileFilter;
use inventory_core::{ItemDefinition, ItemKind, ItemView, Placement, PlacementFilter};

use super::Tables;
use crate::definition::{GiftDef, LevelDef, PlaceDef, StackMode};
use crate::{ConsumeDef, GrantDef, Verdict};

/// What a grant, or a set's bonus, gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Granted {
    /// An infinite effect.
    Effect(EffectId),
    /// An ability.
    Ability(AbilityId),
    /// An attribute set.
    AttributeSet(AttributeSetId),
}

/// Where an item must be, and in what condition.
#[derive(Debug)]
pub(crate) struct Filter {
    pub(super) place: PlacementFilter,
    pub(super) when: Option<Condition>,
}

impl Filter {
    pub(super) fn compile(
        checker: &mut Checker,
        abilities: &AbilityCatalog,
        def: PlaceDef<'_>,
    ) -> Self {
        Self {
            place: PlacementFilter::compile(checker, def.containers, def.slots, def.states),
            when: def.when.map(|formula| {
                checker.at("when", |c| {
                    Condition::compile(c, abilities, ConditionScope::Counters, formula)
                })
            }),
        }
    }

    /// Passes an item, or says why not.
    #[inline]
    pub(crate) fn check(
        &self,
        item: ItemView<'_>,
        placement: &Placement<'_>,
    ) -> Result<(), Verdict> {
        self.place.check(placement).map_err(Verdict::Filtered)?;
        let holds = self.when.as_ref().is_none_or(|when| when.holds(item.counters(), None));
        if holds { Ok(()) } else { Err(Verdict::WhenFails) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Level {
    Fixed(f64),
    Counter(ValueName),
}

/// Which other piles an ability draws on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piles {
    Of(ItemKind),
    Tagged(Tag),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Consume {
    Counter(ValueName, u32),
    OwnUnits(u32),
    OtherUnits(Piles, u32),
}

#[derive(Debug)]
pub(crate) struct Grant {
    pub(crate) granted: Granted,
    pub(crate) filter: Filter,
    pub(super) level: Level,
    pub(super) stack_mode: StackMode,
    pub(crate) consumes: Vec<Consume>,
}

impl Grant {
    /// A missing counter gives 0, so that a sword that was never enchanted is not a legendary one.
    #[inline]
    pub(crate) fn level(&self, item: ItemView<'_>) -> f64 {
        let level = match self.level {
            Level::Fixed(level) => level,
            Level::Counter(counter) => item.counter(counter).unwrap_or(0) as f64,
        };
        match self.stack_mode {
            StackMode::Once => level,
            StackMode::PerUnit => level * f64::from(item.units()),
        }
    }
}

pub(super) fn compile(
    checker: &mut Checker,
    tables: &Tables,
    item: &ItemDefinition,
    def: &GrantDef,
) -> Option<Grant> {
    let granted = compile_gift(checker, &tables.abilities, def.gift());
    let filter = Filter::compile(checker, &tables.abilities, def.place());
    let level = match &def.level {
        None => Level::Fixed(1.0),
        Some(LevelDef::Fixed(level)) => Level::Fixed(checker.finite("level", *level)),
        Some(LevelDef::Counter(name)) => Level::Counter(checker.vocabulary().values().intern(name)),
    };
    let consumes =
        checker.each("consumes", &def.consumes, |c, def| compile_consume(c, tables, item, def));
    if !def.consumes.is_empty() && def.gift().ability.is_none() {
        checker.error_at("consumes", "only the grant of an ability can consume anything");
    }
    Some(Grant { granted: granted?, filter, level, stack_mode: def.stack_mode, consumes })
}

pub(super) fn compile_gift(
    checker: &mut Checker,
    catalog: &AbilityCatalog,
    def: GiftDef<'_>,
) -> Option<Granted> {
    match (def.effect, def.ability, def.attribute_set) {
        (Some(name), None, None) => checker.at("effect", |checker| {
            let id = catalog.effects().refer(checker, name)?;
            if let Some(obstacle) = catalog.effects().get(id)?.obstacle_to_granting() {
                checker.error(format!("the effect `{name}` cannot be granted: {obstacle}")).advise(
                    "a granted effect needs duration = \"infinite\", and must depend on nothing but \
                     the present state; `active_if` can switch it on and off",
                );
            }
            Some(Granted::Effect(id))
        }),
        (None, Some(name), None) => {
            checker.at("ability", |c| catalog.abilities().refer(c, name)).map(Granted::Ability)
        }
        (None, None, Some(name)) => checker
            .at("attribute_set", |checker| catalog.attribute_sets().refer(checker, name))
            .map(Granted::AttributeSet),
        _ => {
            checker.error("this needs exactly one of `effect`, `ability` and `attribute_set`");
            None
        }
    }
}

fn compile_consume(
    checker: &mut Checker,
    tables: &Tables,
    item: &ItemDefinition,
    def: &ConsumeDef,
) -> Option<Consume> {
    let amount = def.amount.or(def.units).unwrap_or(1);
    if amount == 0 {
        checker.error("this consumes nothing: the least is 1");
    }
    match (&def.counter, &def.item, &def.tag, def.amount, def.units) {
        (Some(counter), None, None, _, None) => {
            if item.max_stack() > 1 {
                let message =
                    format!("`{}` stacks, so it cannot consume its `{counter}`", item.name());
                checker.error(message).advise(
                    "a pile has one set of counters; set max_stack = 1, or consume { units = 1 }",
                );
            }
            Some(Consume::Counter(checker.vocabulary().values().intern(counter), amount))
        }
        (None, None, None, None, Some(_)) => Some(Consume::OwnUnits(amount)),
        (None, Some(name), None, None, _) => {
            let kind =
                checker.at("item", |checker| tables.inventory.items().refer(checker, name))?;
            Some(Consume::OtherUnits(Piles::Of(kind), amount))
        }
        (None, None, Some(tag), None, _) => {
            Some(Consume::OtherUnits(Piles::Tagged(checker.at("tag", |c| c.tag(tag))?), amount))
        }
        _ => {
            checker
                .error("these keys do not go together")
                .advise("write { counter, amount }, { units }, { item, units } or { tag, units }");
            None
        }
    }
}
