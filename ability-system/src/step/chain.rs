//! The limits that stop effects and abilities from setting each other off for ever.

use super::Step;
use crate::{ActorEvent, ActorId};

const DEEPEST: u32 = 32;
const MOST_REACTIONS: u32 = 10_000;

/// How far the consequences of one call or one timer have gone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chain {
    /// How many reactions lie between the cause and the one that is running.
    pub(crate) depth: u32,
    /// How many applications and activations there have been.
    reactions: u32,
    /// How often hooks have been told of changes.
    pub(crate) hook_rounds: u32,
    was_cut: bool,
}

impl Chain {
    pub(super) fn is_too_deep(&self) -> bool {
        self.depth > DEEPEST
    }
}

/// A chain has reached its limit.
pub(crate) struct ChainCut;

/// Runs an application or an activation as the next in the chain, unless that is at its limit.
#[inline]
pub(crate) fn react<'a, R>(
    step: &mut Step<'a>,
    actor: ActorId,
    reaction: impl FnOnce(&mut Step<'a>) -> R,
) -> Result<R, ChainCut> {
    let chain = &mut step.system.scratch.chain;
    if chain.is_too_deep() || chain.reactions >= MOST_REACTIONS {
        cut_chain(step, actor);
        return Err(ChainCut);
    }
    chain.reactions += 1;
    chain.depth += 1;
    let result = reaction(step);
    step.system.scratch.chain.depth -= 1;
    Ok(result)
}

/// Tells the game that the chain was cut, unless it has been told.
pub(crate) fn cut_chain(step: &mut Step<'_>, actor: ActorId) {
    if !std::mem::replace(&mut step.system.scratch.chain.was_cut, true) {
        tracing::warn!(%actor, "a chain of effects or abilities was cut at its limit");
        step.emit(ActorEvent::ChainCut { actor });
    }
}
