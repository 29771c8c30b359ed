//! The lists by which an active effect is found when something happens elsewhere.

use thin_vec::ThinVec;

use super::{Active, Anchor};
use crate::actor::Actor;
use crate::attribute::Node;
use crate::catalog::Needs;
use crate::id::Serial;
use crate::role::Duty;
use crate::step::Step;
use crate::timer::Phase;
use crate::{ActorId, EffectDefinition, Side};

/// Whether something is being set up or taken down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    In,
    Out,
}

impl Way {
    /// Adds an entry to a sorted list, or removes one.
    pub(crate) fn edit<T: Ord>(self, list: &mut ThinVec<T>, entry: T) {
        match (self, list.binary_search(&entry)) {
            (Self::In, Ok(at) | Err(at)) => list.insert(at, entry),
            (Self::Out, Ok(at)) => _ = list.remove(at),
            (Self::Out, Err(_)) => {}
        }
    }
}

/// An actor on whose lists an effect on `target` may be. On a replica that is only `target`.
pub(super) fn reachable<'a>(
    step: &'a mut Step<'_>,
    target: ActorId,
    other: Option<ActorId>,
) -> Option<&'a mut Actor> {
    let may_follow = step.system.actors[target].role.does(Duty::FollowOthers);
    step.system.actors.get_mut(other.filter(|&other| other == target || may_follow)?)
}

/// What decides the lists that an instance is on. It is plain values, so that a rule can hold them
/// while it edits, and need not copy the instance.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub(super) serial: Serial,
    pub(super) source: Option<ActorId>,
    anchor: Option<(ActorId, Anchor)>,
}

impl Active {
    #[inline(always)]
    pub(super) fn listing(&self, def: &EffectDefinition) -> Listing {
        let anchor = self.spec.anchor(def);
        Listing { serial: self.serial, source: self.spec.context.source, anchor }
    }
}

/// Enters an instance on the lists that it needs, or strikes it out.
pub(super) fn list(
    step: &mut Step<'_>,
    way: Way,
    target: ActorId,
    Listing { serial, source, anchor }: Listing,
    def: &EffectDefinition,
) {
    let (instance, other) = ((serial, target), source.filter(|&source| source != target));
    if def.needs.contains(Needs::SOURCE)
        && let Some(source) = reachable(step, target, other)
    {
        way.edit(&mut source.dependents, target);
    }
    // The target's events count once the source is gone, so such a clock is on both lists.
    for clock in [Phase::Period, Phase::Expiry].into_iter().filter_map(|it| def.event_clock(it)) {
        way.edit(&mut step.system.actors[target].listeners, instance);
        if clock.of == Side::Source
            && let Some(source) = reachable(step, target, other)
        {
            way.edit(&mut source.listeners, instance);
        }
    }
    for read in &def.condition_reads {
        let subject = if read.side == Side::Source { source } else { Some(target) };
        if let Some(subject) = reachable(step, target, subject) {
            way.edit(
                &mut subject.attributes.readers,
                (read.attribute, Node::of_conditions(target)),
            );
        }
    }
    if def.absorbs.is_some() {
        way.edit(&mut step.system.actors[target].effects.pools, serial);
    }
    if def.wards() {
        way.edit(&mut step.system.actors[target].effects.wards, serial);
    }
    if let Some((cause, anchor)) = anchor
        && let Some(cause) = reachable(step, target, Some(cause))
    {
        way.edit(&mut cause.tied, (anchor, instance));
    }
}
