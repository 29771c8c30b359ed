//! How a [`Host`](crate::Host) gives things, and takes them back.

use std::fmt;
use std::mem;
use std::sync::Arc;

use definition_kit::ValueName;

use crate::ability::{Holder, Terms};
use crate::attribute::{Entry, HostModifier, Origin};
use crate::effect::Departure;
use crate::step::Step;
use crate::time::Deadline;
use crate::values::{CallerValues, finite};
use crate::{
    AbilityId, AbilitySystem, ActorId, AttributeId, AttributeSetId, EffectContext, EffectHandle,
    EffectId, EffectSpec, Op, SourceObject, SpecHandle,
};

/// The terms on which a host gives an effect or an ability.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Grant<'a> {
    source_object: &'a SourceObject,
    index: u32,
    level: f64,
    counters: &'a [(ValueName, i64)],
}

impl<'a> Grant<'a> {
    /// The grant at `index` among those of one source object, at level 1.
    #[inline]
    pub fn new(source_object: &'a SourceObject, index: u32) -> Self {
        Self { source_object, index, level: 1.0, counters: &[] }
    }

    /// Its level. One that is not finite becomes the nearest that is, or 0.
    #[inline]
    pub fn level(self, level: f64) -> Self {
        Self { level: finite(level.clamp(f64::MIN, f64::MAX)).unwrap_or(0.0), ..self }
    }

    /// Its caller values. Any other reads 0.
    #[inline]
    pub fn counters(self, counters: &'a [(ValueName, i64)]) -> Self {
        Self { counters, ..self }
    }

    fn terms(self, actor: ActorId) -> Terms {
        let mut terms = Terms::plain(actor);
        self.write(actor, &mut terms.level, &mut terms.context, &mut terms.values);
        terms
    }

    /// Fills in the parts of blank terms, or of a blank spec.
    #[inline(always)]
    fn write(
        self,
        actor: ActorId,
        level: &mut f64,
        context: &mut EffectContext,
        values: &mut CallerValues,
    ) {
        (*level, context.source) = (self.level, Some(actor));
        context.source_object.get_or_insert_with(|| self.source_object.clone());
        values.set_counters(self.counters);
    }
}

/// A modifier that a host put on an attribute itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct ModifierHandle {
    actor: ActorId,
    number: u64,
}

/// A new grant that has something to do once.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Arrival {
    Effect(EffectHandle),
    Spec(SpecHandle),
}

/// One reconcile. All that is granted and revoked through it is one change: nothing follows
/// from it until it is over. Then the revoked effects set off their chains, and the new grants do what
/// they do once, in the order that they were made.
///
/// Nothing is given to an actor that [cannot take grants](Self::takes_grants), and a handle to
/// something that is gone is passed over.
#[doc(hidden)]
pub struct Change<'a> {
    step: Step<'a>,
    is_empty: bool,
}

impl<'a> Change<'a> {
    /// The system. Its values need not be up to date until this change is over.
    #[inline]
    pub fn system(&self) -> &AbilitySystem {
        self.step.system
    }

    /// The actors that began or ended play, got their ability system or were despawned, since the
    /// last reconcile.
    #[inline]
    pub fn play_changed(&self) -> &[ActorId] {
        &self.step.system.work.play_changed
    }

    /// Whether the actor is there, in play, and has an ability system.
    #[inline]
    pub fn takes_grants(&self, actor: ActorId) -> bool {
        self.step
            .system
            .actors
            .get(actor)
            .is_some_and(|actor| actor.in_play && actor.has_ability_system)
    }

    /// The step, if the actor is there to be changed.
    #[inline]
    fn on(&mut self, actor: ActorId) -> Option<&mut Step<'a>> {
        self.step.system.actors.get(actor)?;
        self.is_empty = false;
        Some(&mut self.step)
    }

    #[inline]
    fn giving_to(&mut self, actor: ActorId) -> Option<&mut Step<'a>> {
        if self.takes_grants(actor) { self.on(actor) } else { None }
    }

    /// Grants an effect that the catalog knows as [grantable](crate::AbilityCatalogBuilder::grantable).
    #[inline]
    pub fn grant_effect(
        &mut self,
        actor: ActorId,
        effect: EffectId,
        grant: Grant<'_>,
    ) -> Option<EffectHandle> {
        let catalog = self.step.catalog;
        let def = catalog.effects().get(effect).filter(|def| def.grantable)?;
        let step = self.giving_to(actor)?;
        let returning = step.system.work.returning.as_mut();
        let saved =
            returning.and_then(|it| it.effect(actor, grant.source_object, effect, grant.index));
        let (serial, due) = saved.unwrap_or_else(|| (step.system.take_serial(), None));

        let (seat, active) = step.system.actors[actor].effects.take_seat(serial, Some(grant.index));
        let spec = &mut active.spec;
        spec.effect = effect;
        grant.write(actor, &mut spec.level, &mut spec.context, &mut spec.values);
        if let Some(next) = def.period.map(|period| step.system.now + period) {
            active.next_period = Deadline::at(due.map_or(next, |due| due.min(next)));
        }
        step.welcome_effect(actor, seat, def);

        let handle = EffectHandle { actor, serial };
        let starts = |&ability: &AbilityId| catalog.abilities()[ability].activate_on_grant;
        if (def.acts_on_application || def.grants_abilities.iter().any(starts)) && !step.is_quiet()
        {
            step.system.work.arrivals.push(Arrival::Effect(handle));
        }
        Some(handle)
    }

    /// Brings a granted effect to new terms in place. Its clock runs on.
    pub fn update_effect(
        &mut self,
        EffectHandle { actor, serial }: EffectHandle,
        grant: Grant<'_>,
    ) {
        let Some(active) = self.step.system.actors.get(actor).and_then(|a| a.effects.get(serial))
        else {
            return;
        };
        let spec = EffectSpec::new(active.spec.effect, grant.terms(actor));
        if active.grant.is_some()
            && active.spec != spec
            && let Some(step) = self.on(actor)
        {
            step.revise(actor, serial, |active| active.spec = spec);
        }
    }

    /// Takes a granted effect back.
    #[inline]
    pub fn revoke_effect(&mut self, EffectHandle { actor, serial }: EffectHandle) {
        if let Some(step) = self.on(actor) {
            step.remove_effect(actor, serial, Departure::Removed);
        }
    }

    /// Grants an ability.
    pub fn grant_ability(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        grant: Grant<'_>,
    ) -> Option<SpecHandle> {
        let def = self.step.catalog.abilities().get(ability)?;
        let step = self.giving_to(actor)?;
        let serial = step.give_spec(actor, ability, Holder::Grant(grant.index), grant.terms(actor));
        let handle = SpecHandle { actor, serial };
        if def.activate_on_grant && !step.is_quiet() {
            step.system.work.arrivals.push(Arrival::Spec(handle));
        }
        Some(handle)
    }

    /// Brings a granted ability to new terms in place. If it is running, it runs on.
    pub fn update_ability(&mut self, SpecHandle { actor, serial }: SpecHandle, grant: Grant<'_>) {
        if let Some(state) = self.step.system.actors.get_mut(actor) {
            state.abilities.set_terms(&grant.terms(actor), |spec| spec.serial == serial);
        }
    }

    /// Takes a granted ability back, and cancels its runs but for one that has just been paid for.
    pub fn revoke_ability(&mut self, SpecHandle { actor, serial }: SpecHandle) {
        if let Some(step) = self.on(actor) {
            step.revoke_specs(actor, |spec| spec.serial == serial);
        }
    }

    /// Adds one grant of an attribute set, which stays while it has any.
    pub fn grant_attribute_set(&mut self, actor: ActorId, set: AttributeSetId) {
        if self.step.catalog.attribute_sets().get(set).is_some()
            && let Some(step) = self.giving_to(actor)
        {
            step.hold_set(actor, set, |held| held.grants += 1);
        }
    }

    /// Takes one grant of an attribute set back.
    pub fn revoke_attribute_set(&mut self, actor: ActorId, set: AttributeSetId) {
        if let Some(step) = self.on(actor) {
            step.hold_set(actor, set, |held| held.grants = held.grants.saturating_sub(1));
        }
    }

    /// Adds an `add_base` modifier that belongs to no effect. An explanation calls it `label`.
    pub fn add_modifier(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        value: f64,
        label: &Arc<str>,
    ) -> Option<ModifierHandle> {
        self.step.catalog.attributes().get(attribute)?;
        let step = self.giving_to(actor)?;
        let number = step.system.next_modifier;
        step.system.next_modifier += 1;
        let modifier = HostModifier { number, attribute, label: Arc::clone(label) };
        step.system.actors[actor].attributes.host_modifiers.push(modifier);
        let entry = Entry::new(Op::AddBase, value + 0.0, Origin::Host(number));
        step.edit_cell(actor, attribute, |cell| cell.insert(entry));
        Some(ModifierHandle { actor, number })
    }

    /// Takes such a modifier away.
    pub fn remove_modifier(&mut self, ModifierHandle { actor, number }: ModifierHandle) {
        let Some(step) = self.on(actor) else { return };
        let modifiers = &mut step.system.actors[actor].attributes.host_modifiers;
        if let Some(at) = modifiers.iter().position(|modifier| modifier.number == number) {
            let attribute = modifiers.swap_remove(at).attribute;
            step.edit_cell(actor, attribute, |cell| cell.remove(Origin::Host(number)));
        }
    }
}

impl fmt::Debug for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Change").field("play_changed", &self.play_changed()).finish_non_exhaustive()
    }
}

impl Step<'_> {
    /// Lets the host bring grants up to date, runs what follows, and says whether it did anything.
    #[inline]
    pub(crate) fn reconcile(&mut self) -> bool {
        let mark = self.fresh_mark();
        self.system.work.is_reconciling = true;
        self.system.work.host_changed = false;
        // Structure never asks the host, so the step inside the change needs none.
        let step = Step { catalog: self.catalog, system: self.system, host: &mut () };
        let mut change = Change { step, is_empty: true };
        self.host.reconcile(&mut change);
        let is_empty = change.is_empty;
        self.system.work.play_changed.clear();
        self.system.work.is_reconciling = false;
        self.system.work.paid.clear();
        if is_empty {
            return false;
        }
        if self.system.work.arrivals.is_empty()
            && self.fresh_mark() == mark
            && self.system.work.unstable.is_empty()
        {
            self.settle();
        } else {
            self.welcome_arrivals(mark);
        }
        true
    }

    /// Settles, and then has the new grants do what they do once.
    #[cold]
    fn welcome_arrivals(&mut self, mark: usize) {
        self.stabilise();
        let arrivals = mem::take(&mut self.system.work.arrivals);
        let mut fresh = self.take_fresh(mark);
        self.settle();
        for arrival in arrivals {
            let own: Vec<_> = fresh.extract_if(.., |spec| self.came_with(*spec, arrival)).collect();
            if let Arrival::Effect(EffectHandle { actor, serial }) = arrival
                && let Some(active) = self.system.actors[actor].effects.get(serial)
            {
                let spec = active.spec.clone();
                self.execute_on_application(actor, serial);
                self.set_off(actor, &spec, Some(serial));
            }
            self.start_specs(own);
        }
        self.start_specs(fresh);
    }

    fn came_with(&self, spec: SpecHandle, arrival: Arrival) -> bool {
        match arrival {
            Arrival::Spec(granted) => spec == granted,
            Arrival::Effect(effect) => (self.system.actors[spec.actor].abilities.spec(spec.serial))
                .is_some_and(|spec| spec.holder == Holder::Effect(effect.serial)),
        }
    }
}
