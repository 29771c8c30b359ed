//! An actor's counted tags.

use definition_kit::Visibility;
use gameplay_tags::__private::{ShiftCounts, search};
use gameplay_tags::{HasTags, Tag};
use rustc_hash::FxHashMap;

use super::Actor;
use crate::step::Step;
use crate::{AbilitySystem, ActorEvent, ActorId, grant};

/// The counts of a tag that the game gave an actor itself, and that reach the same clients.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LooseTag {
    pub(crate) tag: Tag,
    pub(crate) count: u32,
    pub(crate) reach: Visibility,
}

/// A change of a tag's count, in the step that is under way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recount {
    tag: Tag,
    old: u64,
    new: u64,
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
    if actor.recounts.is_empty() {
        step.system.scratch.retagged.push(actor.id);
    }
    let mut is_tested = false;
    for &tag in tags {
        actor.tags.shift(table, tag, times, |each, old, new| {
            actor.recounts.push(Recount { tag: each, old, new });
            is_tested |= (old == 0) != (new == 0)
                && search(&step.catalog.0.tested_tags, each, |&it| it).is_ok();
        });
    }
    let scratch = &mut step.system.scratch;
    if is_tested {
        actor.judge_again(&mut scratch.todo.unjudged);
    }
    if step.catalog.0.cancels_by_tags && !actor.abilities.runs.is_empty() {
        scratch.todo.lives.push_back((actor.id, scratch.chain.link));
    }
    let (id, read) = (actor.id, &step.catalog.0.host_tags);
    if read.iter().any(|&read| tags.iter().any(|&tag| table.matches(tag, read))) {
        grant::reopen(step, id);
    }
}

impl Actor {
    /// How often it holds a loose tag with this reach.
    pub(crate) fn loose_tag(&self, tag: Tag, reach: Visibility) -> LooseTag {
        let held = self.loose_position(tag, reach).map(|at| self.loose_tags[at]);
        held.unwrap_or(LooseTag { tag, count: 0, reach })
    }

    /// The list is in the order of a save. A tag that the actor lacks needs no search of it.
    fn loose_position(&self, tag: Tag, reach: Visibility) -> Option<usize> {
        let is_it = |loose: &LooseTag| (loose.tag, loose.reach) == (tag, reach);
        self.tags.has_tag(tag).then(|| self.loose_tags.iter().position(is_it))?
    }

    /// The counts of a loose tag that reach the fewest clients.
    pub(crate) fn most_private(&self, tag: Tag) -> Option<LooseTag> {
        let reaches = [Visibility::None, Visibility::Owner, Visibility::All];
        reaches.into_iter().map(|reach| self.loose_tag(tag, reach)).find(|held| held.count > 0)
    }
}

/// Sets how often a loose tag is held with one reach.
pub(crate) fn set_loose_tag(step: &mut Step<'_>, actor: ActorId, new: LooseTag) {
    let state = &mut step.system.actors[actor];
    let (position, loose) = (state.loose_position(new.tag, new.reach), &mut state.loose_tags);
    let old = position.map_or(0, |at| loose[at].count);
    match (position, new.count) {
        (None, 0) => return,
        (None, _) => loose.push(new),
        (Some(at), 0) => _ = loose.remove(at),
        (Some(at), _) => loose[at] = new,
    }
    count_tags(step, actor, &[new.tag], i64::from(new.count) - i64::from(old));
}

/// Takes away the loose tags that `go`, and adds `new` ones. None of those may be held by then.
pub(crate) fn replace_loose_tags(
    step: &mut Step<'_>,
    actor: ActorId,
    new: &[LooseTag],
    go: impl Fn(Tag) -> bool,
) {
    let new = new.iter().filter(|loose| loose.count > 0);
    let loose = &mut step.system.actors[actor].loose_tags;
    let old = Vec::from_iter(loose.iter().copied().filter(|loose| go(loose.tag)));
    loose.retain(|loose| !go(loose.tag));
    loose.extend(new.clone().copied());
    // The old are noted first, for the order of events, and subtracted last. So a tag that stays
    // never leaves the sorted counts, which would move all those after it.
    old.iter().for_each(|loose| count_tags(step, actor, &[loose.tag], 0));
    new.for_each(|loose| count_tags(step, actor, &[loose.tag], loose.count.into()));
    old.iter().for_each(|loose| count_tags(step, actor, &[loose.tag], -i64::from(loose.count)));
}

/// Makes one count of a loose tag reach everyone, if the actor has some and none does.
pub(crate) fn show_to_all(step: &mut Step<'_>, actor: ActorId, tag: Tag) {
    let state = &step.system.actors[actor];
    let public = state.loose_tag(tag, Visibility::All);
    if let Some(private) = state.most_private(tag).filter(|_| public.count == 0) {
        set_loose_tag(step, actor, LooseTag { count: 1, ..public });
        set_loose_tag(step, actor, LooseTag { count: private.count - 1, ..private });
    }
}

/// Raises an event for each tag whose count differs from what it was before the step.
#[inline(always)]
pub(crate) fn report_tags(step: &mut Step<'_>) {
    if !step.system.scratch.retagged.is_empty() {
        report_each(step);
    }
}

#[inline(never)]
fn report_each(step: &mut Step<'_>) {
    let AbilitySystem { actors, scratch, events, .. } = &mut *step.system;
    for &id in &scratch.retagged {
        let Some(actor) = actors.get_mut(id) else { continue };
        merge_repeats(&mut actor.recounts);
        for &Recount { tag, old, new } in &actor.recounts {
            if new != old {
                events.emit(ActorEvent::TagChanged { actor: id, tag, old, new });
            }
        }
        actor.recounts.clear();
    }
}

/// Leaves the first of each tag, with the last of its counts.
fn merge_repeats(recounts: &mut Vec<Recount>) {
    // A map would allocate, which a few tags are not worth.
    if recounts.len() > 64 {
        let mut last = FxHashMap::from_iter(recounts.iter().map(|it| (it.tag, it.new)));
        return recounts.retain_mut(|it| last.remove(&it.tag).map(|new| it.new = new).is_some());
    }
    for at in (1..recounts.len()).rev() {
        let Recount { tag, new, .. } = recounts[at];
        if let Some(earlier) = recounts[..at].iter_mut().rfind(|earlier| earlier.tag == tag) {
            earlier.new = new;
            recounts.remove(at);
        }
    }
}
