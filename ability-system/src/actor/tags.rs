//! An actor's counted tags.

use gameplay_tags::Tag;

use crate::step::Step;
use crate::{AbilitySystem, ActorEvent, ActorId};

/// A tag that the game gave an actor itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LooseTag {
    pub(crate) tag: Tag,
    pub(crate) count: u32,
    pub(crate) replicated: bool,
}

/// Adds each of `tags` that many times, or removes it if `times` is negative.
#[inline]
pub(crate) fn count_tags(step: &mut Step<'_>, actor: ActorId, tags: &[Tag], times: i64) {
    if !tags.is_empty() {
        count_each(step, actor, tags, times);
    }
}

fn count_each(step: &mut Step<'_>, actor: ActorId, tags: &[Tag], times: i64) {
    let table = step.catalog.tags();
    let actor = &mut step.system.actors[actor];
    if actor.tags_before.is_empty() {
        step.system.scratch.retagged.push(actor.id);
    }
    for &tag in tags {
        for each in table.lineage(tag) {
            if !actor.tags_before.iter().any(|before| before.0 == each) {
                actor.tags_before.push((each, actor.tags.count(each)));
            }
        }
        if times < 0 {
            actor.tags.remove(table, tag, times.unsigned_abs() as u32);
        } else {
            actor.tags.add(table, tag, times as u32);
        }
    }
    actor.judge_again(&mut step.system.scratch.unjudged);
}

/// Sets how often a loose tag is held. Once marked to replicate, it stays so for as
/// long as it is held.
pub(crate) fn set_loose_tag(step: &mut Step<'_>, actor: ActorId, new: LooseTag) {
    let loose = &mut step.system.actors[actor].loose_tags;
    let position = loose.iter().position(|loose| loose.tag == new.tag);
    let old = position.map_or(0, |at| loose[at].count);
    match (position, new.count) {
        (None, 0) => return,
        (None, _) => loose.push(new),
        (Some(at), 0) => _ = loose.remove(at),
        (Some(at), _) => {
            loose[at] = LooseTag { replicated: loose[at].replicated || new.replicated, ..new };
        }
    }
    count_tags(step, actor, &[new.tag], i64::from(new.count) - i64::from(old));
}

/// Raises an event for each tag whose count differs from what it was before the step.
#[inline]
pub(crate) fn report_tags(step: &mut Step<'_>) {
    let AbilitySystem { actors, scratch, events, .. } = &mut *step.system;
    for &id in &scratch.retagged {
        let Some(actor) = actors.get_mut(id) else { continue };
        for &(tag, old) in &actor.tags_before {
            let new = actor.tags.count(tag);
            if new != old {
                events.emit(ActorEvent::TagChanged { actor: id, tag, old, new });
            }
        }
        actor.tags_before.clear();
    }
}
