//! Chains: the limits that stop effects and abilities from setting each other off for ever, and
//! the record of which abilities have led to what is happening now.

use super::Step;
use crate::{AbilityId, ActorEvent, ActorId};

const DEEPEST: u32 = 32;
const MOST_REACTIONS: u32 = 10_000;

/// A place in a chain. Work that waits for its turn keeps one, and goes on from there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    /// Which of the step's chains it is in. A call or a timer begins with chain 0.
    number: u32,
    /// How many reactions lie between the start of the chain and this place.
    pub(crate) depth: u32,
    /// The nearest ability among its causes, as a position in [`Chains::causes`] plus one.
    cause: u32,
}

/// How much of its limit a chain has used.
#[derive(Clone, Copy, Debug, Default)]
struct Spent {
    /// How many applications and activations there have been.
    reactions: u32,
    was_cut: bool,
}

/// The chain that is running.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chain {
    pub(crate) link: Link,
    spent: Spent,
    /// How often hooks have been told of changes.
    pub(crate) hook_rounds: u32,
    /// What is running has waited for its turn, and so is no call's own work.
    is_sequel: bool,
}

/// What a [`Link`] refers to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chains {
    /// By number, what the chains that are not running have spent.
    spent: Vec<Spent>,
    /// Each ability that has run, with the cause before it.
    causes: Vec<(AbilityId, u32)>,
}

impl Chains {
    pub(super) fn clear(&mut self) {
        self.spent.clear();
        self.causes.clear();
    }
}

impl Chain {
    #[inline]
    pub(super) fn is_too_deep(&self) -> bool {
        self.link.depth > DEEPEST
    }
}

/// A chain has reached its limit.
pub(crate) struct ChainCut;

/// Runs an application or an activation as the next in the chain, unless that is at its limit.
#[inline(always)]
pub(crate) fn react<'a, R>(
    step: &mut Step<'a>,
    actor: ActorId,
    reaction: impl FnOnce(&mut Step<'a>) -> R,
) -> Result<R, ChainCut> {
    let chain = &mut step.system.scratch.chain;
    if chain.is_too_deep() || chain.spent.reactions >= MOST_REACTIONS {
        cut_chain(step, actor);
        return Err(ChainCut);
    }
    chain.spent.reactions += 1;
    chain.link.depth += 1;
    let result = reaction(step);
    step.system.scratch.chain.link.depth -= 1;
    Ok(result)
}

/// Tells the game that the chain was cut, unless it has been told.
#[cold]
pub(crate) fn cut_chain(step: &mut Step<'_>, actor: ActorId) {
    if !std::mem::replace(&mut step.system.scratch.chain.spent.was_cut, true) {
        tracing::warn!(%actor, "a chain of effects or abilities was cut at its limit");
        step.emit(ActorEvent::ChainCut { actor });
    }
}

impl<'a> Step<'a> {
    /// Does work that has waited, at the place in its chain where it arose.
    #[inline]
    pub(crate) fn go_on_from(&mut self, link: Link, work: impl FnOnce(&mut Self)) {
        let outer = self.move_to(link);
        let was_sequel = std::mem::replace(&mut self.system.scratch.chain.is_sequel, true);
        work(self);
        self.system.scratch.chain.is_sequel = was_sequel;
        self.move_to(outer);
    }

    /// Does the work for one target of an ability. It gets a chain of its own, unless the ability
    /// is itself a reaction, which could then escape its limit.
    #[inline]
    pub(crate) fn for_target(&mut self, work: impl FnOnce(&mut Self)) {
        let Chain { link, is_sequel, .. } = self.system.scratch.chain;
        if is_sequel || link.depth > 1 {
            return work(self);
        }
        let spent = &mut self.system.scratch.chains.spent;
        let number = spent.len().max(1);
        spent.resize(number + 1, Spent::default());
        self.go_on_from(Link { number: number as u32, ..link }, work);
    }

    /// Returns the place that it has left.
    #[inline]
    fn move_to(&mut self, link: Link) -> Link {
        let (chain, spent) =
            (&mut self.system.scratch.chain, &mut self.system.scratch.chains.spent);
        if link.number != chain.link.number {
            spent[chain.link.number as usize] = chain.spent;
            chain.spent = spent[link.number as usize];
        }
        std::mem::replace(&mut chain.link, link)
    }

    /// Does an ability's work, so that the ability is among the causes of all that follows.
    #[inline(always)]
    pub(crate) fn because_of(&mut self, ability: AbilityId, work: impl FnOnce(&mut Self)) {
        let (outer, causes) =
            (self.system.scratch.chain.link.cause, &mut self.system.scratch.chains.causes);
        causes.push((ability, outer));
        self.system.scratch.chain.link.cause = causes.len() as u32;
        work(self);
        self.system.scratch.chain.link.cause = outer;
    }

    /// Whether an ability has led to what is happening now.
    pub(crate) fn is_caused_by(&self, ability: AbilityId) -> bool {
        let causes = &self.system.scratch.chains.causes;
        let at = |cause: u32| causes.get(cause.checked_sub(1)? as usize);
        std::iter::successors(at(self.system.scratch.chain.link.cause), |it| at(it.1))
            .any(|it| it.0 == ability)
    }
}
