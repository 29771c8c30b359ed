//! Which actors have changed, for code that keeps something in step with many of them.

use crate::{AbilitySystem, ActorId};

/// The actors that have come, gone or changed since the list was last taken. There is no list until
/// it is first asked for, so a system that nobody watches keeps none.
#[derive(Debug, Default)]
pub(super) struct Changed(Option<Vec<ActorId>>);

impl Changed {
    #[cold]
    pub(super) fn note(&mut self, actor: ActorId) {
        self.0.iter_mut().for_each(|list| list.push(actor));
    }
}

/// Whoever watches a system has not seen its clone.
impl Clone for Changed {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// What an engine's plugin needs, to do no work for actors that are idle.
#[easy_ext::ext(WatchActors)]
pub impl AbilitySystem {
    /// The actors that have come, gone or may have changed since the last call, some more than once.
    /// The first call gives `None`, which stands for all.
    fn take_changed_actors(&mut self) -> Option<Vec<ActorId>> {
        let actors = &mut self.actors;
        let changed = actors.changed.0.replace(Vec::new());
        let all = || Vec::from_iter(actors.iter().map(|actor| actor.id));
        for id in changed.clone().unwrap_or_else(all) {
            actors.at_mut_quietly(id.index()).into_iter().for_each(|it| it.is_watched = true);
        }
        changed
    }
}
