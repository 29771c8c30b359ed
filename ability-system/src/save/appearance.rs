//! A replica's events.
//!
//! A replica throws its actors away and makes them again, with its predictions on top. So it tells
//! the game only how the outcome differs from the one before, and a prediction that came true is
//! no difference at all.

use std::collections::VecDeque;

use definition_kit::saved::{Name, Reader, Real, Writer};
use gameplay_tags::Tag;
use serde::{Deserialize, Serialize};

use super::part::ActiveCue;
use crate::effect::Extras;
use crate::role::Role;
use crate::{AbilitySystem, ActorEvent, ActorId, ActorView, AttributeId, CuePhase, EffectContext};

/// What a game shows of an actor: its attributes, tags and cues.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appearance {
    attributes: Vec<(AttributeId, f64)>,
    /// With their parents.
    tags: Vec<(Tag, u64)>,
    cues: Vec<ActiveCue>,
}

/// What a replica compares in order to raise events.
#[easy_ext::ext(Appear)]
pub impl ActorView<'_> {
    /// How it looks now.
    fn appearance(self) -> Appearance {
        let mut tags = Vec::new();
        for tag in self.tags().flat_map(|(tag, _)| self.catalog().tags().lineage(tag)) {
            let entry = (tag, self.state.tags.count(tag));
            if !tags.contains(&entry) {
                tags.push(entry);
            }
        }
        let mut cues = match &self.state.role {
            Role::Replica(received) => received.other_cues.clone(),
            Role::Authority => Vec::new(),
        };
        self.cues_of_effects().into_iter().for_each(|cue| cue.add_to(&mut cues));
        Appearance { attributes: self.attributes().collect(), tags, cues }
    }
}

/// Each key whose value differs, with its value before and after.
fn differences<'a, K: Copy + PartialEq, V: Copy + PartialEq>(
    old: &'a [(K, V)],
    new: &'a [(K, V)],
) -> impl Iterator<Item = (K, Option<V>, Option<V>)> + 'a {
    let find = |list: &[(K, V)], key| list.iter().find(|entry| entry.0 == key).map(|entry| entry.1);
    let gone = old.iter().filter(move |entry| find(new, entry.0).is_none());
    let all = gone.chain(new).map(move |&(key, _)| (key, find(old, key), find(new, key)));
    all.filter(|(_, old, new)| old != new)
}

impl Appearance {
    /// Raises the events that lead from this to `new`, or to the actor's being gone.
    pub fn changes(&self, actor: ActorId, new: Option<&Self>, mut raise: impl FnMut(ActorEvent)) {
        /// The count comes from a packet, so it is capped to keep a bad one from stalling the game.
        const MOST_EVENTS_FOR_A_CUE: u32 = crate::MOST_PER_ACTOR as u32;

        let cues = new.map_or(&[][..], |new| &new.cues);
        for (phase, these, those) in
            [(CuePhase::Removed, &self.cues[..], cues), (CuePhase::Added, cues, &self.cues)]
        {
            for &ActiveCue { cue, count, level, source } in these {
                for _ in 0..count
                    .saturating_sub(ActiveCue::count_in(cue, those))
                    .min(MOST_EVENTS_FOR_A_CUE)
                {
                    let context = EffectContext { source, ..EffectContext::default() };
                    raise(ActorEvent::Cue { actor, cue, phase, level, context });
                }
            }
        }
        let Some(new) = new else { return raise(ActorEvent::Despawned { actor }) };
        for (attribute, old, new) in differences(&self.attributes, &new.attributes) {
            raise(ActorEvent::AttributeChanged { actor, attribute, old, new });
        }
        for (tag, old, new) in differences(&self.tags, &new.tags) {
            raise(ActorEvent::TagChanged {
                actor,
                tag,
                old: old.unwrap_or(0),
                new: new.unwrap_or(0),
            });
        }
    }
}

/// The latest cues that were executed. They leave no state behind, so a server finds them here.
#[derive(Clone, Debug, Default)]
pub(crate) struct CueLog {
    latest: VecDeque<CueEntry>,
    executed: u64,
}

impl CueLog {
    pub(crate) fn push(&mut self, entry: CueEntry) {
        if self.latest.len() == 1024 {
            self.latest.pop_front();
        }
        self.latest.push_back(entry);
        self.executed += 1;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CueEntry {
    pub(crate) actor: ActorId,
    pub(crate) cue: Tag,
    pub(crate) level: f64,
    pub(crate) source: Option<ActorId>,
    pub(crate) location: Option<[f64; 3]>,
}

/// An executed cue, as clients are sent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExecutedCue {
    actor: ActorId,
    cue: Name,
    level: Real,
    source: Option<ActorId>,
    location: Option<[Real; 3]>,
}

impl ExecutedCue {
    /// The actor that it is on.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// Its event, unless it is malformed.
    pub fn event(&self, system: &AbilitySystem, reader: &mut Reader<'_>) -> Option<ActorEvent> {
        let mut context = EffectContext { source: self.source, ..EffectContext::default() };
        if let Some(location) = self.location {
            Extras::edit(&mut context.extras).location = Some(location.map(|real| real.0));
        }
        let (cue, level) = (reader.tag(system.catalog.tags(), &self.cue)?, self.level.finite()?);
        Some(ActorEvent::Cue { actor: self.actor, cue, phase: CuePhase::Executed, level, context })
    }
}

/// The cues that a server passes on.
#[easy_ext::ext(ExecutedCues)]
pub impl AbilitySystem {
    /// How many cues have ever been executed.
    fn cues_executed(&self) -> u64 {
        self.cues.executed
    }

    /// The cues that were executed after the first `since`. Only the last 1,024 are kept.
    fn executed_cues(&self, since: u64, writer: &mut Writer) -> Vec<ExecutedCue> {
        let sent = |entry: &CueEntry| ExecutedCue {
            actor: entry.actor,
            cue: writer.tag(self.catalog.tags(), entry.cue),
            level: Real(entry.level),
            source: entry.source,
            location: entry.location.map(|location| location.map(Real)),
        };
        let older = (self.cues.latest.len() as u64)
            .saturating_sub(self.cues.executed.saturating_sub(since));
        self.cues.latest.range(older as usize..).map(sent).collect()
    }
}
