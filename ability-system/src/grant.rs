//! How a [`Host`](crate::Host) gives things, and takes them back.

mod appraisal;
mod questions;

use std::fmt;
use std::mem;
use std::sync::Arc;

pub use appraisal::{Appraisal, AppraisedModifier, AppraisedSpan};
use definition_kit::ValueName;
use questions::Questions;
pub(crate) use questions::{rederive, reopen};

use crate::ability::{self, Holder, Terms};
use crate::actor::Actor;
use crate::attribute::{self, Entry, HostModifier, Origin};
use crate::effect::{self, Active, Applied, Entering, Removal};
use crate::step::Step;
use crate::timer::Phase;
use crate::values::{CallerValues, finite};
use crate::{
    AbilityId, AbilitySystem, ActorId, AttributeId, AttributeSetId, EffectContext, EffectEvent,
    EffectHandle, EffectId, EffectSpec, RunHandle, SourceObject, SpecHandle,
};

/// The terms on which a host gives an effect or an ability.
#[derive(Clone, Copy, Debug)]
pub struct Grant<'a> {
    source_object: &'a SourceObject,
    index: u32,
    level: f64,
    counters: &'a [(ValueName, i64)],
    values: &'a [(ValueName, f64)],
}

impl<'a> Grant<'a> {
    /// The grant at `index` among those of one source object, at level 1.
    #[inline]
    pub fn new(source_object: &'a SourceObject, index: u32) -> Self {
        Self { source_object, index, level: 1.0, counters: &[], values: &[] }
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

    /// Further caller values, over the counters. They must be finite.
    #[inline]
    pub fn values(self, values: &'a [(ValueName, f64)]) -> Self {
        Self { values, ..self }
    }

    fn terms(self, actor: ActorId) -> Terms {
        let mut terms = self.without_values(actor);
        terms.values.fill_for_grant(self.counters, self.values);
        terms
    }

    #[inline(always)]
    fn without_values(self, actor: ActorId) -> Terms {
        let source_object = Some(self.source_object.clone());
        let context = EffectContext { source: Some(actor), source_object, extras: None };
        Terms { level: self.level, context, values: CallerValues::default() }
    }
}

/// A modifier that a host put on an attribute itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModifierHandle {
    actor: ActorId,
    number: u64,
}

/// A new grant that has a one-time reaction.
#[derive(Clone, Copy, Debug)]
enum NewGrant {
    Effect(EffectHandle),
    Spec(SpecHandle),
}

/// What a step has still to do for the host.
#[derive(Clone, Debug, Default)]
pub(crate) struct PendingGrants {
    /// The host's state may have changed since the last reconcile.
    pub(crate) host_changed: bool,
    /// The actors that began or ended play, got their ability system, or are gone.
    pub(crate) play_changed: Vec<ActorId>,
    /// The runs that the host has paid for since the last reconcile.
    pub(crate) paid: Vec<RunHandle>,
    pub(crate) questions: Questions,
    is_reconciling: bool,
    new: Vec<NewGrant>,
}

impl PendingGrants {
    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.host_changed || !self.play_changed.is_empty()
    }

    /// Whether a run goes on although its spec is revoked. Drinking the last potion takes the
    /// potion's ability away, and must not cancel the drink.
    pub(crate) fn spares(&self, run: RunHandle) -> bool {
        self.is_reconciling && self.paid.contains(&run)
    }
}

/// One reconcile. All that is granted and revoked through it is one change, and nothing follows
/// from it until it is over.
///
/// Nothing is given to an actor that [cannot take grants](Self::takes_grants), and a handle to
/// something that is gone is passed over.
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
        &self.step.system.scratch.todo.grants.play_changed
    }

    /// Whether the actor is there, in play, and has an ability system.
    #[inline]
    pub fn takes_grants(&self, actor: ActorId) -> bool {
        self.step.system.actors.get(actor).is_some_and(Actor::takes_grants)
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

    /// Grants an effect that the catalog knows as
    /// [grantable](crate::AbilityCatalogBuilder::grantable).
    #[inline]
    pub fn grant_effect(
        &mut self,
        actor: ActorId,
        effect: EffectId,
        grant: Grant<'_>,
    ) -> Option<EffectHandle> {
        let catalog = self.step.catalog;
        let def = catalog.effects().get(effect).filter(|def| def.grantable)?;
        self.step
            .system
            .actors
            .get(actor)
            .filter(|it| it.takes_grants() && it.role.may_have(def))?;
        self.is_empty = false;
        let step = &mut self.step;
        let (now, saved_grants) = (step.system.now, step.system.scratch.saved_grants.as_mut());
        let saved = saved_grants
            .and_then(|it| it.effect(actor, effect, (&grant.terms(actor), grant.index), now));
        let (serial, left) = saved.unwrap_or_else(|| (step.system.take_serial(), None));
        let (moment, effects) = (step.system.moment(), &mut step.system.actors[actor].effects);
        let (key, active) = effects.insert(
            #[inline(always)]
            || {
                Active::new(
                    serial,
                    EffectSpec::new(effect, grant.without_values(actor)),
                    Some(grant.index),
                )
            },
        );
        // They are set where they lie, which is quicker than to copy them there.
        active.spec.values.fill_for_grant(grant.counters, grant.values);
        if let Some(length) =
            def.period.as_ref().and_then(|it| def.plain_period.or_else(|| it.plain_period()))
        {
            let left = left.map_or(length, |left| left.min(length));
            active.set_clock(def, Phase::Period, (left, length), moment);
        }
        let entering = Entering::of((key, active), def);
        let (handle, level) = (EffectHandle { actor, serial }, grant.level);
        let event =
            EffectEvent { target: actor, source: actor, effect, level, handle: Some(handle) };
        effect::announce_new(step, event);
        effect::enter(step, actor, def, entering);

        let starts = |&ability: &AbilityId| catalog.abilities()[ability].activate_on_grant;
        if (def.acts_on_application() || def.grants_abilities.iter().any(starts))
            && !step.is_loading()
        {
            step.system.scratch.todo.grants.new.push(NewGrant::Effect(handle));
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
            effect::revise(step, actor, serial, |active| active.spec = spec);
        }
    }

    /// Takes a granted effect back.
    #[inline]
    pub fn revoke_effect(&mut self, EffectHandle { actor, serial }: EffectHandle) {
        if let Some(step) = self.on(actor) {
            effect::remove(step, actor, serial, Removal::Removed);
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
        let serial = ability::give_spec(
            step,
            actor,
            ability,
            Holder::Grant(grant.index),
            grant.terms(actor),
        );
        let handle = SpecHandle { actor, serial };
        if def.activate_on_grant && !step.is_loading() {
            step.system.scratch.todo.grants.new.push(NewGrant::Spec(handle));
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
            ability::revoke_spec(step, actor, serial);
        }
    }

    /// Adds one grant of an attribute set, which stays while it has any.
    pub fn grant_attribute_set(&mut self, actor: ActorId, set: AttributeSetId) {
        if self.step.catalog.attribute_sets().get(set).is_some()
            && let Some(step) = self.giving_to(actor)
        {
            attribute::hold_set(step, actor, set, |held| held.grants += 1);
        }
    }

    /// Takes one grant of an attribute set back.
    pub fn revoke_attribute_set(&mut self, actor: ActorId, set: AttributeSetId) {
        if let Some(step) = self.on(actor) {
            attribute::hold_set(step, actor, set, |held| {
                held.grants = held.grants.saturating_sub(1)
            });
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
        attribute::wait_for_turn(step, actor, attribute);
        attribute::add_entry(step, actor, attribute, || {
            Entry::adding(value + 0.0, Origin::host(number))
        });
        Some(ModifierHandle { actor, number })
    }

    /// Takes such a modifier away.
    pub fn remove_modifier(&mut self, ModifierHandle { actor, number }: ModifierHandle) {
        let Some(step) = self.on(actor) else { return };
        let modifiers = &mut step.system.actors[actor].attributes.host_modifiers;
        if let Some(at) = modifiers.iter().position(|modifier| modifier.number == number) {
            let attribute = modifiers.swap_remove(at).attribute;
            attribute::wait_for_turn(step, actor, attribute);
            attribute::remove_entry(step, actor, attribute, Origin::host(number));
        }
    }
}

impl fmt::Debug for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Change").field("play_changed", &self.play_changed()).finish_non_exhaustive()
    }
}

/// Lets the host bring grants up to date. Then the revoked effects apply what follows their end,
/// and the new grants run their one-time reactions, in the order that they were made.
pub(crate) fn reconcile(step: &mut Step<'_>) {
    if step.system.scratch.todo.grants.questions.has_link() {
        return questions::reconcile_in_chain(step);
    }
    let older_passives = step.system.scratch.todo.passives.len();
    let pending = &mut step.system.scratch.todo.grants;
    (pending.host_changed, pending.is_reconciling) = (false, true);
    // The host is busy with this call, and the edits that it makes do not need it.
    let edits = Step { catalog: step.catalog, system: step.system, host: &mut () };
    let mut change = Change { step: edits, is_empty: true };
    step.host.reconcile(&mut change);
    let is_empty = change.is_empty;
    let pending = &mut step.system.scratch.todo.grants;
    pending.is_reconciling = false;
    pending.play_changed.clear();
    pending.paid.clear();
    if pending.questions.are_pending() {
        questions::close(step);
    } else if is_empty {
        return;
    }

    step.recompute();
    let scratch = &step.system.scratch;
    if scratch.todo.grants.new.is_empty() && scratch.todo.passives.len() == older_passives {
        return step.catch_up();
    }
    react_to_new_grants(step, older_passives);
}

#[cold]
fn react_to_new_grants(step: &mut Step<'_>, older_passives: usize) {
    let new_grants = mem::take(&mut step.system.scratch.todo.grants.new);
    let mut passives = ability::take_passives(step, older_passives);
    step.catch_up();
    for new in new_grants {
        let own: Vec<_> = passives.extract_if(.., |spec| came_with(step, *spec, new)).collect();
        if let NewGrant::Effect(EffectHandle { actor, serial }) = new
            && let Some(active) = step.system.actors[actor].effects.get(serial)
        {
            effect::react_to_application(step, actor, &active.spec.clone(), Applied::New(serial));
        }
        ability::start_specs(step, own);
    }
    ability::start_specs(step, passives);
}

fn came_with(step: &Step<'_>, spec: SpecHandle, grant: NewGrant) -> bool {
    match grant {
        NewGrant::Spec(granted) => spec == granted,
        NewGrant::Effect(effect) => (step.system.actors[spec.actor].abilities.spec(spec.serial))
            .is_some_and(|spec| spec.holder == Holder::Effect(effect.serial)),
    }
}
