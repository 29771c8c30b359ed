//! Grants, compiled, and what they make of an item.

use ability_system::__private::{Formula, Grantable};
use ability_system::AbilityCatalog;
use definition_kit::{Checker, Fragments, ValueName};
use inventory_core::__private::CompileFilter;
use inventory_core::{AffixDefinition, AffixId, ItemDefinition, Placement, PlacementFilter};

use super::formula::WHEN;
use super::unnamed::Place;
use super::{Consume, Given, Granted, ItemChange, Tables, consume, gift};
use crate::__private::{Bonuses, Grants};
use crate::definition::{LevelDef, PlaceDef, StackMode};
use crate::sheet::Sheet;
use crate::{GrantDef, Verdict};

/// Where an item must be, and in what condition.
#[derive(Debug)]
pub(crate) struct Filter {
    pub(crate) place: PlacementFilter,
    pub(crate) when: Option<Formula>,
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
                checker.at("when", |c| Formula::compile(c, abilities, &WHEN, formula))
            }),
        }
    }

    /// Passes an item, or says why not.
    #[inline(always)]
    pub(crate) fn check(
        &self,
        sheet: &Sheet<'_>,
        affix: Option<AffixId>,
        placement: &Placement<'_>,
    ) -> Result<(), Verdict> {
        self.place.check(placement).map_err(Verdict::Filtered)?;
        let holds = self.when.as_ref().is_none_or(|when| sheet.holds(when, affix, None));
        if holds { Ok(()) } else { Err(Verdict::WhenFails) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Level {
    Fixed(f64),
    Counter(ValueName),
}

/// Which caller values a grant hands on.
#[derive(Debug)]
pub(crate) enum Values {
    /// The item's counters and stats, and over those the rolls of its affix.
    Named,
    /// The same, but that the rolls are `roll.X`.
    Own,
    /// Of those, the ones that its modifiers read. No other counter then disturbs it.
    Only(Box<[ValueName]>),
}

impl Values {
    fn of(granted: Granted, catalog: &AbilityCatalog) -> Self {
        match granted {
            Granted::Effect(id) if catalog.effects()[id].is_unnamed() => {
                let read = catalog.effects()[id].values_of_modifiers();
                read.map_or(Self::Own, |names| Self::Only(names.into()))
            }
            _ => Self::Named,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Grant {
    /// It tells this grant from the others of one item, those of its affixes included.
    pub(crate) index: u32,
    pub(crate) affix: Option<AffixId>,
    pub(crate) values: Values,
    pub(crate) granted: Granted,
    pub(crate) filter: Filter,
    pub(super) level: Level,
    pub(super) stack_mode: StackMode,
    pub(crate) consumes: Vec<Consume>,
    pub(crate) changes: Vec<ItemChange>,
    pub(crate) gives: Given,
}

impl Grant {
    /// A missing counter gives 0, so that a sword that was never enchanted is not a legendary one.
    #[inline]
    pub(crate) fn level(&self, sheet: &Sheet<'_>) -> f64 {
        let level = match self.level {
            Level::Fixed(level) => level,
            Level::Counter(counter) => sheet.number_or_roll(counter, self.affix).unwrap_or(0.0),
        };
        match self.stack_mode {
            StackMode::Once => level,
            StackMode::PerUnit => level * f64::from(sheet.makeup.units()),
        }
    }
}

/// A definition that has grants.
#[derive(Clone, Copy)]
pub(super) enum Giver<'a> {
    Item(&'a ItemDefinition),
    Affix(AffixId, &'a AffixDefinition),
}

impl<'a> Giver<'a> {
    pub(super) fn place(self, grant: Option<usize>) -> Place<'a> {
        match self {
            Self::Item(item) => Place::of_giver("items", item.name(), grant),
            Self::Affix(_, affix) => Place::of_giver("affixes", affix.name(), grant),
        }
    }

    pub(super) fn fragments(self) -> &'a Fragments {
        match self {
            Self::Item(item) => item.fragments(),
            Self::Affix(_, affix) => affix.fragments(),
        }
    }

    pub(super) fn item(self) -> Option<&'a ItemDefinition> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }

    pub(super) fn written_grants(self) -> &'a [GrantDef] {
        self.fragments().get().map_or(&[], |Grants(all)| all)
    }

    pub(super) fn has_bonuses(self) -> bool {
        self.fragments().get().is_some_and(|Bonuses(all)| !all.is_empty())
    }
}

/// A definition's `grants` and then its `bonuses`, numbered from `first`.
pub(super) fn compile_all(
    checker: &mut Checker,
    tables: &Tables,
    giver: Giver<'_>,
    first: u32,
) -> Vec<Grant> {
    let mut positions = 0..;
    let mut grants = checker.each("grants", giver.written_grants(), |checker, def| {
        compile(checker, tables, giver, positions.next(), def)
    });
    if giver.has_bonuses() {
        let def = GrantDef::modifiers([]).states(["Equipped", "Held"]);
        grants.extend(checker.at("bonuses", |checker| compile(checker, tables, giver, None, &def)));
    }
    grants.shrink_to_fit();
    grants.iter_mut().zip(first..).for_each(|(grant, index)| grant.index = index);
    grants
}

fn compile(
    checker: &mut Checker,
    tables: &Tables,
    giver: Giver<'_>,
    position: Option<usize>,
    def: &GrantDef,
) -> Option<Grant> {
    let granted = gift::compile(checker, &tables.abilities, giver.place(position), def.gift());
    let filter = Filter::compile(checker, &tables.abilities, def.place());
    let level = match &def.level {
        None => Level::Fixed(1.0),
        Some(LevelDef::Fixed(level)) => Level::Fixed(checker.finite("level", *level)),
        Some(LevelDef::Counter(name)) => Level::Counter(checker.vocabulary().values().intern(name)),
    };
    let consumes = checker
        .each("consumes", &def.consumes, |c, def| consume::compile(c, tables, giver.item(), def));
    if !def.consumes.is_empty() && def.gift().ability.is_none() {
        checker.error_at("consumes", "only the grant of an ability can consume anything");
    }
    for (key, count) in [("changes", def.changes.len()), ("gives", def.gives.len())] {
        if count > 0 && def.gift().ability.is_none() {
            checker.error_at(key, format!("only the grant of an ability can have `{key}`"));
        }
    }
    let changes = ItemChange::compile_all(checker, &tables.inventory, &def.changes);
    let gives = Given::compile(checker, tables, "gives", &def.gives);
    let affix = if let Giver::Affix(id, _) = giver { Some(id) } else { None };
    let stack_mode = def.stack_mode;
    Some(Grant {
        index: 0,
        affix,
        values: Values::of(granted?, &tables.abilities),
        granted: granted?,
        filter,
        level,
        stack_mode,
        consumes,
        changes,
        gives,
    })
}
