//! Finding the ingredients, the tools and the cost that pay for a recipe.

use ability_system::__private::{Appraisal, Bill, Grant, Hosted};
use ability_system::{AbilitySystem, ActorView, AttributeId, SourceKey, SourceObject};
use definition_kit::{Random, UnknownName};
use gameplay_tags::Key;
use inventory_core::{ContainerId, ItemId};
use smallvec::SmallVec;

use super::holdings::Holdings;
use super::matching::{Entries, Matching};
use super::{DealError, Shortage};
use crate::{GearCatalog, LinkedInventory, Piles, RecipeDefinition, RecipeId, ToolDefinition};

/// The most that `craftable` answers, and the most times that `changes` are made at once.
pub(super) const MOST_TIMES: u64 = 65_535;

/// How many choices of tools are tried, where some of them are needed as ingredients.
const MOST_TRIES: usize = 4096;

/// What the owner of a container can craft. Making it looks at each of the owner's piles once. A
/// question then costs only what its recipe names, so keep it for a whole recipe book.
#[derive(Debug)]
pub struct Workbench<'a> {
    catalog: &'a GearCatalog,
    system: &'a AbilitySystem,
    pub(super) actor: Option<ActorView<'a>>,
    pub(super) holdings: Holdings<'a>,
}

/// The piles that pay for a recipe, by their positions in the holdings.
pub(super) struct Paid {
    pub(super) tools: SmallVec<[usize; 2]>,
    pub(super) spent: SmallVec<[(usize, u32); 4]>,
}

impl Workbench<'_> {
    /// How often a recipe could be followed at once, up to 65,535: as far as its `craft_if`,
    /// ingredients, tools and cost go. Room is not asked about.
    pub fn craftable(&self, recipe: impl Key<RecipeId>) -> Result<u32, UnknownName> {
        let (_, recipe) = self.catalog.recipes().find(recipe)?;
        let by_units = recipe.takes.iter().map(|&(piles, units)| {
            let spare =
                self.holdings.matching(piles).iter().map(|&at| self.holdings.piles[at].spare);
            spare.map(u64::from).sum::<u64>() / u64::from(units)
        });
        let most =
            by_units.fold(if recipe.craft_if.holds(self.actor) { MOST_TIMES } else { 0 }, u64::min);
        let is_possible = |times| {
            self.pay(recipe, times, &mut Vec::new()).is_some()
                && self.bill(recipe, times, &mut self.system.next_numbers()).is_ok()
        };
        if most == 0 || is_possible(most) {
            return Ok(most as u32);
        }
        let (mut possible, mut impossible) = (0, most);
        while impossible - possible > 1 {
            // Most recipes that fail do so at once, for want of a tool.
            let times = if possible == 0 { 1 } else { possible.midpoint(impossible) };
            *(if is_possible(times) { &mut possible } else { &mut impossible }) = times;
        }
        Ok(possible as u32)
    }

    /// Which ingredients and tools are lacking, to follow a recipe so many times.
    pub fn shortages(
        &self,
        recipe: impl Key<RecipeId>,
        times: u64,
    ) -> Result<Vec<Shortage>, UnknownName> {
        let (_, recipe) = self.catalog.recipes().find(recipe)?;
        Ok(self.pay_or_blame(recipe, times).err().unwrap_or_default())
    }

    /// How much one craft would take of each of the linked actor's attributes. An amount is `None`
    /// if it rolls, or reads what is not there or is hidden.
    pub fn cost(
        &self,
        recipe: impl Key<RecipeId>,
    ) -> Result<Vec<(AttributeId, Option<f64>)>, UnknownName> {
        let (_, recipe) = self.catalog.recipes().find(recipe)?;
        let no_item = SourceObject::new(SourceKey::Anonymous, None);
        let grant = Grant::new(&no_item, 0);
        let appraisal = Appraisal { system: self.system, wearer: self.actor, grant };
        Ok(recipe.cost.map_or_else(Vec::new, |cost| appraisal.price(cost)))
    }

    pub(super) fn pay_or_blame(
        &self,
        recipe: &RecipeDefinition,
        times: u64,
    ) -> Result<Paid, Vec<Shortage>> {
        let (inventory, mut lacking) = (self.catalog.inventory(), Vec::new());
        let name = |piles| match piles {
            Piles::Of(kind) => inventory.items().name(kind),
            Piles::Tagged(tag) => inventory.tags().name(tag),
        };
        self.pay(recipe, times, &mut lacking).ok_or_else(|| {
            lacking
                .into_iter()
                .map(|(piles, units)| Shortage { piles, name: name(piles).into(), units })
                .collect()
        })
    }

    /// Finds tools and ingredients, or else notes what is `lacking`.
    fn pay(
        &self,
        recipe: &RecipeDefinition,
        times: u64,
        lacking: &mut Vec<(Piles, Option<u64>)>,
    ) -> Option<Paid> {
        let mut paid = Paid { tools: SmallVec::new(), spent: SmallVec::new() };
        self.spend(recipe, times, &mut paid, lacking);
        let is_missing = |tool: &&ToolDefinition| {
            !self.holdings.matching(tool.piles).iter().any(|&at| self.lasts(at, &[*tool], times))
        };
        lacking.extend(recipe.tools.iter().filter(is_missing).map(|tool| (tool.piles, None)));
        let mut tries = MOST_TRIES;
        let is_paid = lacking.is_empty()
            && (recipe.tools.is_empty()
                || self.choose_tools(recipe, times, &mut paid, &mut tries, lacking));
        is_paid.then_some(paid)
    }

    /// Gives each further tool the oldest pile that leaves a way to pay. What is `lacking` is what
    /// the oldest ones leave lacking.
    fn choose_tools(
        &self,
        recipe: &RecipeDefinition,
        times: u64,
        paid: &mut Paid,
        tries: &mut usize,
        lacking: &mut Vec<(Piles, Option<u64>)>,
    ) -> bool {
        let mut unheard = Vec::new();
        let Some(tool) = recipe.tools.get(paid.tools.len()) else {
            return self.spend(
                recipe,
                times,
                paid,
                if lacking.is_empty() { lacking } else { &mut unheard },
            );
        };
        let mut candidates = SmallVec::<[usize; 8]>::from_slice(self.holdings.matching(tool.piles));
        candidates.sort_by_key(|&at| {
            (self.holdings.piles[at].is_named, self.holdings.piles[at].item.id())
        });
        for at in candidates {
            let uses = paid.tools.iter().zip(&recipe.tools).filter(|it| *it.0 == at).map(|it| it.1);
            if *tries > 0
                && self.lasts(at, &SmallVec::<[_; 2]>::from_iter(uses.chain([tool])), times)
            {
                *tries -= 1;
                paid.tools.push(at);
                if self.choose_tools(recipe, times, paid, tries, lacking) {
                    return true;
                }
                paid.tools.pop();
            }
        }
        lacking.extend(lacking.is_empty().then_some((tool.piles, None)));
        false
    }

    /// Whether a pile has enough of each counter to be all these tools.
    fn lasts(&self, at: usize, tools: &[&ToolDefinition], times: u64) -> bool {
        let wear = || tools.iter().flat_map(|tool| &tool.wear);
        wear().all(|&(counter, _)| {
            let amount: i128 = wear().filter(|it| it.0 == counter).map(|it| i128::from(it.1)).sum();
            i128::from(self.holdings.piles[at].item.counter(counter).unwrap_or(0))
                >= amount * i128::from(times)
        })
    }

    /// Chooses the ingredients, given the tools. Returns whether there are enough.
    fn spend(
        &self,
        recipe: &RecipeDefinition,
        times: u64,
        paid: &mut Paid,
        lacking: &mut Vec<(Piles, Option<u64>)>,
    ) -> bool {
        let suited = recipe.takes.iter().enumerate().flat_map(|(entry, &(piles, _))| {
            self.holdings.matching(piles).iter().map(move |&at| (at, 1 << entry))
        });
        let mut suited: SmallVec<[(usize, Entries); 16]> = suited.collect();
        suited.sort_unstable();
        let mut matching =
            Matching::new(recipe.takes.iter().map(|it| times.saturating_mul(it.1.into())));
        paid.spent.clear();
        for entries in suited.chunk_by(|a, b| a.0 == b.0) {
            let (at, suits) = (entries[0].0, entries.iter().fold(0, |all, entry| all | entry.1));
            // One unit of a pile will do as a tool, unless wear changes the counters of them all.
            let uses = paid.tools.iter().zip(&recipe.tools).filter(|it| *it.0 == at);
            let kept = uses.map(|(_, tool)| if tool.wear.is_empty() { 1 } else { u32::MAX }).max();
            let units = matching
                .offer(suits, self.holdings.piles[at].spare.saturating_sub(kept.unwrap_or(0)));
            paid.spent.extend((units > 0).then_some((at, units)));
            if matching.is_met() {
                break;
            }
        }
        let short = recipe.takes.iter().zip(&matching.needed).filter(|it| *it.1 > 0);
        lacking.extend(short.map(|(entry, &units)| (entry.0, Some(units))));
        matching.is_met()
    }

    pub(super) fn bill(
        &self,
        recipe: &RecipeDefinition,
        times: u64,
        random: &mut Random,
    ) -> Result<Option<Bill>, DealError> {
        let Some(cost) = recipe.cost else { return Ok(None) };
        let bill = cost.charge(self.system, self.actor, times, random);
        bill.map(Some).map_err(|error| DealError::unpaid(self.catalog, error))
    }
}

impl LinkedInventory {
    /// What the owner of a container can craft.
    pub fn workbench<'a>(
        &'a self,
        system: &'a AbilitySystem,
        container: ContainerId,
    ) -> Result<Workbench<'a>, DealError> {
        self.workbench_spending(system, container, &[])
    }

    pub(super) fn workbench_spending<'a>(
        &'a self,
        system: &'a AbilitySystem,
        container: ContainerId,
        named: &[ItemId],
    ) -> Result<Workbench<'a>, DealError> {
        let into = self.find(container)?;
        let (actor, holdings) =
            (self.actor_of(system, into.owner()), Holdings::of(self, into, named)?);
        Ok(Workbench { catalog: &self.catalog, system, actor, holdings })
    }
}
