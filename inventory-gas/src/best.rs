//! The best gear: which piles to wear so that a formula is highest.
//!
//! Each outfit is committed on a copy, so every rule counts and none is written twice.

mod change;
mod search;
mod wardrobe;

use std::cmp::Ordering;

use ability_system::__private::{Formula, FormulaScope, ReferToAbilities};
use ability_system::AbilitySystem;
use definition_kit::{Checker, Problems};
use inventory_core::{ContainerId, ItemId, Transaction};
use wardrobe::{Outfit, Wardrobe};

use crate::LinkedInventory;
use crate::fork::Fork;

/// Up to so many outfits, every one is tried.
const MOST_EXHAUSTIVE: usize = 100_000;

static GOAL: FormulaScope = FormulaScope {
    words: &["target", "base", "up_to", "curve"],
    help: "it cannot roll, and can read the wearer's attributes as `target.X`",
};

/// What a search for the best gear has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BestOutfit {
    /// Puts it on. It is empty if nothing beats what is worn.
    pub transaction: Transaction,
    /// What the formula then comes to, unless no outfit gives a finite number.
    pub value: Option<f64>,
    /// Whether every outfit was tried. If not, a better one may exist.
    pub is_exhaustive: bool,
}

/// Why the best gear was not searched for.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BestError {
    /// The container does not exist.
    #[error("the container does not exist")]
    NoSuchContainer,
    /// The formula has a mistake, or rolls.
    #[error("the formula cannot be used: {0}")]
    BadFormula(Problems),
}

impl BestError {
    /// The refusal's name.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchContainer => "no_such_container",
            Self::BadFormula(_) => "bad_value",
        }
    }
}

impl LinkedInventory {
    /// Finds which of its owner's piles to wear in a container, so that a formula over the linked
    /// actor is highest. It changes nothing.
    ///
    /// Up to 100,000 outfits, it tries them all. Past that it tries 10,000 promising ones, and never
    /// returns a worse one than is worn. Ties go to the fewest piles moved, and then to the oldest.
    pub fn best(
        &self,
        system: &AbilitySystem,
        container: ContainerId,
        formula: &str,
    ) -> Result<BestOutfit, BestError> {
        let container = self.inventory.container(container).ok_or(BestError::NoSuchContainer)?;
        let abilities = self.catalog.abilities();
        let mut checker = Checker::new(abilities.vocabulary());
        let goal = Formula::compile(&mut checker, abilities, &GOAL, formula);
        checker.finish().map_err(BestError::BadFormula)?;

        let wardrobe = Wardrobe::of(self, container);
        let fork = Fork::of(self, system, vec![container.owner()]);
        let mut judge =
            Judge { wardrobe: &wardrobe, goal, copy: quiet_copy(&fork), fork, best: None };
        judge.try_on(&wardrobe.worn);
        let is_exhaustive = wardrobe.has_at_most(MOST_EXHAUSTIVE);
        if is_exhaustive {
            wardrobe.each_outfit(|outfit| _ = judge.try_on(outfit));
        } else {
            search::search(&mut judge);
        }
        let (value, transaction) = judge.best.map(|best| (best.value, best.transaction)).unzip();
        Ok(BestOutfit { transaction: transaction.unwrap_or_default(), value, is_exhaustive })
    }
}

/// Tries outfits on, and keeps the best.
struct Judge<'a> {
    wardrobe: &'a Wardrobe<'a>,
    goal: Formula,
    fork: Fork<'a>,
    copy: (LinkedInventory, AbilitySystem),
    best: Option<Tried>,
}

struct Tried {
    outfit: Outfit,
    value: f64,
    transaction: Transaction,
}

impl Judge<'_> {
    /// What the formula comes to, unless the outfit is refused or gives no number.
    fn try_on(&mut self, outfit: &Outfit) -> Option<f64> {
        let (mut linked, mut system) = self.copy.clone();
        let transaction =
            change::put_on(self.wardrobe, outfit, |it| linked.commit(&mut system, it));
        if self.fork.widen(&system) {
            self.copy = quiet_copy(&self.fork);
            return self.try_on(outfit);
        }
        let transaction = transaction?;
        let wearer = linked.actor_of(&system, self.wardrobe.container.owner());
        let value = Some(self.goal.value(wearer, |_| None)).filter(|value| value.is_finite())?;
        let beats = |best: &Tried| {
            let by_tie = || self.tie_breaker(&best.outfit).cmp(&self.tie_breaker(outfit));
            compare(value, best.value).then_with(by_tie).is_gt()
        };
        if self.best.as_ref().is_none_or(beats) {
            self.best = Some(Tried { outfit: outfit.clone(), value, transaction });
        }
        Some(value)
    }

    /// Lower is better: the piles that move, then the ages of those that are worn, then their order.
    fn tie_breaker(&self, outfit: &Outfit) -> (usize, Vec<ItemId>, Vec<u64>) {
        let id = |piece: &usize| self.wardrobe.pieces[*piece].pile.id();
        let mut oldest_first = Vec::from_iter(outfit.iter().flatten().map(id));
        oldest_first.sort_unstable();
        let by_slot = outfit.iter().map(|piece| piece.as_ref().map_or(u64::MAX, |it| id(it).get()));
        (change::moves(self.wardrobe, outfit), oldest_first, by_slot.collect())
    }
}

/// A copy that keeps no events.
fn quiet_copy(fork: &Fork<'_>) -> (LinkedInventory, AbilitySystem) {
    let (mut linked, mut system) = fork.copy();
    linked.set_event_limit(&mut system, 0);
    (linked, system)
}

/// The same modifiers in another order can differ in their last bits, which is no reason to move.
fn compare(a: f64, b: f64) -> Ordering {
    if (a - b).abs() <= 1e-12 * a.abs().max(b.abs()) { Ordering::Equal } else { a.total_cmp(&b) }
}
