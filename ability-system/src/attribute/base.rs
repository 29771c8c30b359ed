//! Writing bases, and keeping them within their bounds.

use gameplay_tags::Key;

use super::Node;
use super::cell::Presence;
use super::store::Bounds;
use crate::catalog::Stage;
use crate::step::Step;
use crate::values::finite;
use crate::{ActorError, ActorId, ActorView, AttributeId, BaseWrite};

impl ActorView<'_> {
    pub(crate) fn check_base(
        self,
        attribute: impl Key<AttributeId>,
        value: f64,
    ) -> Result<(AttributeId, f64), ActorError> {
        let (id, def) = self.catalog().attributes().find(attribute)?;
        let value = finite(value).ok_or(ActorError::BadValue)?;
        match self.state.attributes.present(id) {
            None if !self.has_ability_system() => Err(ActorError::NoAbilitySystem),
            None => Err(ActorError::NoSuchAttribute),
            Some(_) if def.meta => Err(ActorError::MetaAttribute),
            Some(_) => Ok((id, value)),
        }
    }

    /// What hooks and bounds make of a new base.
    fn allowed_base(self, attribute: AttributeId, old: f64, mut value: f64) -> f64 {
        for hooks in &self.catalog().attributes()[attribute].hooks {
            let write = BaseWrite { actor: self, attribute, value };
            value = finite(hooks.adjust_base(&write)).unwrap_or(value);
        }
        self.room_for_base(attribute, old).clamp(value)
    }

    /// What the base may be set to. Out of play the maximum may be missing a grant, so a base that
    /// is already above it is left room to stay.
    fn room_for_base(self, attribute: AttributeId, old: f64) -> Bounds {
        let bounds = self.state.attributes.bounds(&self.catalog().attributes()[attribute]);
        let max = bounds.max.map(|max| if self.is_in_play() { max } else { max.max(old) });
        Bounds { max, ..bounds }
    }
}

impl Step<'_> {
    /// Structure: stores a base as it is. If the set is not there, it waits for it.
    pub(crate) fn put_base(&mut self, actor: ActorId, attribute: AttributeId, base: f64) {
        self.edit_cell(actor, attribute, |cell| {
            cell.base = base + 0.0;
            if cell.presence == Presence::Never {
                cell.presence = Presence::Away;
            }
        });
    }

    /// Sets a base, as hooks and bounds allow, and evaluates.
    #[inline(always)]
    pub(crate) fn write_base(&mut self, actor: ActorId, attribute: AttributeId, value: f64) {
        let view = self.view(actor);
        let Some(cell) = view.state.attributes.present(attribute) else { return };
        let value =
            if cell.stands_alone { value } else { view.allowed_base(attribute, cell.base, value) };
        if value != cell.base {
            self.adjust_cell(actor, attribute, |cell| cell.base = value);
            self.evaluate();
        }
    }

    /// Clamps every base, each after whatever bounds it.
    pub(crate) fn clamp_bases(&mut self, actor: ActorId) {
        self.evaluate();
        let attributes = self.catalog.attributes();
        let mut bounded: Vec<_> = (self.system.actors[actor].attributes.all_present())
            .filter(|&id| attributes[id].min.is_some() || attributes[id].max.is_some())
            .filter(|&id| !attributes[id].meta)
            .collect();
        bounded.sort_unstable_by_key(|&id| attributes[id].rank(Stage::Current));
        for attribute in bounded {
            let view = self.view(actor);
            let Some(cell) = view.state.attributes.present(attribute) else { continue };
            let base = view.room_for_base(attribute, cell.base).clamp(cell.base);
            if base != cell.base {
                self.put_base(actor, attribute, base);
                self.evaluate();
            }
        }
    }

    /// Has [`lower_bases`](Self::lower_bases) look at all of an actor's attributes.
    pub(crate) fn recheck_maximums(&mut self, actor: ActorId) {
        for attribute in self.system.actors[actor].attributes.all_present() {
            let def = &self.catalog.attributes()[attribute];
            if def.max.is_some() {
                self.system.work.over_max.push(Node::new(def.rank(Stage::Current), actor));
            }
        }
    }

    /// Lowers each base that is above its maximum. This waits for the end of the step, so that a
    /// maximum that only dips in the middle of one costs nothing.
    #[inline(never)]
    pub(crate) fn lower_bases(&mut self) {
        while let Some(node) = self.system.work.over_max.pop() {
            let (attribute, _) = self.catalog.0.stages[node.rank()];
            let def = &self.catalog.attributes()[attribute];
            if let Some(actor) = self.system.actors.at_mut(node.actor_index())
                && let Some(cell) = actor.attributes.present(attribute)
                && let lowered = actor.attributes.bounds(def).clamp(cell.base)
                && lowered < cell.base
                && actor.in_play
                && actor.mirror.as_ref().is_none_or(|mirror| !mirror.is_pinning)
                && !def.meta
            {
                let actor = actor.id;
                self.put_base(actor, attribute, lowered);
                self.evaluate();
            }
        }
    }

    #[inline]
    pub(crate) fn view(&self, actor: ActorId) -> ActorView<'_> {
        ActorView { system: self.system, state: &self.system.actors[actor] }
    }
}
