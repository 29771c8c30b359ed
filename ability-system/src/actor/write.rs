//! Changing an actor.

use std::fmt;

use definition_kit::{ValueName, Visibility};
use gameplay_tags::{Key, Tag};

use super::{LooseTag, add_ability_system, set_archetype, set_in_play, set_loose_tag};
use crate::ability::{self, Ending, Holder, Sender, Spec};
use crate::attribute::Writing;
use crate::effect::{self, Removal};
use crate::step::Step;
use crate::values::finite;
use crate::{
    AbilityId, AbilitySystem, Activation, ActivationError, ActorError, ActorId, ActorView,
    Application, ApplyError, ArchetypeId, AttributeId, AttributeSetId, EffectError, EffectHandle,
    EffectId, EffectQuery, EffectSpec, Host, InputId, Learning, NewEvent, ReplicationMode,
    RunHandle, SpecHandle, UnknownName, attribute,
};

/// An actor, to change. When a call returns, all that follows from it has been worked out. A
/// refused call changes nothing.
pub struct ActorMut<'a> {
    pub(crate) system: &'a mut AbilitySystem,
    pub(crate) host: &'a mut dyn Host,
    pub(crate) id: ActorId,
}

impl ActorMut<'_> {
    /// The actor, to read.
    #[inline]
    pub fn view(&self) -> ActorView<'_> {
        ActorView { system: self.system, state: &self.system.actors[self.id] }
    }

    #[inline]
    fn step<R>(&mut self, work: impl FnOnce(&mut Step<'_>, ActorId) -> R) -> R {
        let actor = self.id;
        Step::run(self.system, self.host, |step| work(step, actor))
    }

    fn require_ability_system(&self) -> Result<(), ActorError> {
        self.view().has_ability_system().then_some(()).ok_or(ActorError::NoAbilitySystem)
    }

    /// Gives an actor that has no ability system one, with all that `archetype` puts in it.
    pub fn add_ability_system(
        &mut self,
        archetype: impl Key<ArchetypeId>,
    ) -> Result<(), ActorError> {
        let (archetype, _) = self.system.catalog.archetypes().find(archetype)?;
        if self.view().has_ability_system() {
            return Err(ActorError::HasAbilitySystem);
        }
        self.step(|step, actor| add_ability_system(step, actor, archetype));
        Ok(())
    }

    /// Names its archetype, so that it gains what updates add to that. An actor from a save of
    /// format 1 needs this once.
    ///
    /// The actor at once gains what the archetype has and it lacks, except what an archetype has
    /// given it before. It loses nothing, and keeps its bases.
    pub fn set_archetype(&mut self, archetype: impl Key<ArchetypeId>) -> Result<(), UnknownName> {
        let (archetype, _) = self.system.catalog.archetypes().find(archetype)?;
        self.step(|step, actor| set_archetype(step, actor, archetype));
        Ok(())
    }

    /// Revokes all its grants until it begins play again. Its bases wait as they are, and its
    /// periods are skipped.
    pub fn end_play(&mut self) {
        self.step(|step, actor| set_in_play(step, actor, false));
    }

    /// Derives its grants again.
    pub fn begin_play(&mut self) {
        self.step(|step, actor| set_in_play(step, actor, true));
    }

    /// Sets which clients its active effects reach.
    pub fn set_replication(&mut self, mode: ReplicationMode) {
        self.system.actors[self.id].replication = mode;
    }

    // Attributes and tags

    /// Sets a base, within the attribute's bounds.
    pub fn set_base(
        &mut self,
        attribute: impl Key<AttributeId>,
        value: f64,
    ) -> Result<(), ActorError> {
        let (attribute, value) = self.view().check_base(attribute, value)?;
        self.step(|step, actor| {
            attribute::write_base(step, actor, attribute, Writing::Exact, |_| value)
        });
        Ok(())
    }

    /// Gives it a set to keep, whatever its grants give.
    pub fn add_attribute_set(&mut self, set: impl Key<AttributeSetId>) -> Result<(), ActorError> {
        self.set_innate(set, true)
    }

    /// Takes a set away, unless a grant gives it too. Its bases are kept for its return.
    pub fn remove_attribute_set(
        &mut self,
        set: impl Key<AttributeSetId>,
    ) -> Result<(), ActorError> {
        self.set_innate(set, false)
    }

    fn set_innate(
        &mut self,
        set: impl Key<AttributeSetId>,
        innate: bool,
    ) -> Result<(), ActorError> {
        let (set, _) = self.system.catalog.attribute_sets().find(set)?;
        self.require_ability_system()?;
        self.step(|step, actor| attribute::hold_set(step, actor, set, |held| held.innate = innate));
        Ok(())
    }

    /// Adds one count of a loose tag, which reaches no client.
    pub fn add_tag(&mut self, tag: impl Key<Tag>) -> Result<(), ActorError> {
        self.add_loose_tag(tag, Visibility::None)
    }

    /// Adds one count of a loose tag, which reaches the actor's owners.
    pub fn add_replicated_tag(&mut self, tag: impl Key<Tag>) -> Result<(), ActorError> {
        self.add_loose_tag(tag, Visibility::Owner)
    }

    /// Adds one count of a loose tag, which reaches every client that sees the actor.
    pub fn add_public_tag(&mut self, tag: impl Key<Tag>) -> Result<(), ActorError> {
        self.add_loose_tag(tag, Visibility::All)
    }

    fn add_loose_tag(&mut self, tag: impl Key<Tag>, reach: Visibility) -> Result<(), ActorError> {
        self.require_ability_system()?;
        let held = self.view().state.loose_tag(self.system.catalog.tags().intern(tag)?, reach);
        let count = held.count.saturating_add(1);
        self.step(|step, actor| set_loose_tag(step, actor, LooseTag { count, ..held }));
        Ok(())
    }

    /// Removes one count of a loose tag, if it has any: the one that reaches the fewest clients.
    pub fn remove_tag(&mut self, tag: impl Key<Tag>) -> Result<(), ActorError> {
        self.require_ability_system()?;
        if let Some(held) = self.view().state.most_private(self.system.catalog.tags().intern(tag)?)
        {
            let count = held.count - 1;
            self.step(|step, actor| set_loose_tag(step, actor, LooseTag { count, ..held }));
        }
        Ok(())
    }

    // Effects

    /// Applies an effect: a name, an id, or an [`Application`] that says more. A lasting effect
    /// gives its handle.
    #[inline]
    pub fn apply(
        &mut self,
        effect: impl Into<Application>,
    ) -> Result<Option<EffectHandle>, ApplyError> {
        self.apply_lent(&mut effect.into())
    }

    /// An application is large, so it is lent and not moved.
    fn apply_lent(
        &mut self,
        application: &mut Application,
    ) -> Result<Option<EffectHandle>, ApplyError> {
        let mut spec = EffectSpec::blank(application.effect(self.system)?, 1.0);
        if self.system.catalog.0.reads_with_tags {
            application.source_object.iter_mut().for_each(|object| self.host.tag_object(object));
        }
        application.lay_over(&mut spec, self.system)?;
        self.step(|step, actor| effect::apply(step, actor, &mut spec))
    }

    /// Applies a spec that was [made earlier](AbilitySystem::make_spec).
    pub fn apply_spec(&mut self, spec: &EffectSpec) -> Result<Option<EffectHandle>, ApplyError> {
        self.system.catalog.effects().find(spec.effect)?;
        self.step(|step, actor| effect::apply(step, actor, &mut spec.clone()))
    }

    #[inline]
    fn require_applied(&self, handle: EffectHandle) -> Result<(), EffectError> {
        let active = self.view().effect(handle).ok_or(EffectError::NoSuchEffect)?;
        if active.is_granted() { Err(EffectError::Granted) } else { Ok(()) }
    }

    /// Removes an applied effect, with all its stacks.
    #[inline]
    pub fn remove(&mut self, handle: EffectHandle) -> Result<(), EffectError> {
        self.require_applied(handle)?;
        self.step(|step, actor| effect::remove(step, actor, handle.serial, Removal::Removed));
        Ok(())
    }

    /// Removes every applied instance of an effect, and returns how many there were.
    pub fn remove_all(&mut self, effect: impl Key<EffectId>) -> Result<usize, UnknownName> {
        self.remove_stacks(effect, u32::MAX)
    }

    /// Takes `stacks` from every applied instance of an effect, and returns how many there were.
    /// One that has no more than that is removed.
    pub fn remove_stacks(
        &mut self,
        effect: impl Key<EffectId>,
        stacks: u32,
    ) -> Result<usize, UnknownName> {
        let (effect, _) = self.system.catalog.effects().find(effect)?;
        Ok(self.step(|step, actor| {
            effect::remove_where(step, actor, stacks, |active| active.spec.effect == effect)
        }))
    }

    /// Takes `stacks` from one applied effect. If it has no more than that, it is removed.
    pub fn remove_stacks_of(
        &mut self,
        handle: EffectHandle,
        stacks: u32,
    ) -> Result<(), EffectError> {
        self.require_applied(handle)?;
        self.step(|step, actor| {
            effect::remove_where(step, actor, stacks, |active| active.serial == handle.serial)
        });
        Ok(())
    }

    /// Removes every applied effect that matches, and returns how many there were.
    pub fn remove_matching(&mut self, query: &EffectQuery) -> usize {
        self.step(|step, actor| {
            let catalog = step.catalog;
            effect::remove_where(step, actor, u32::MAX, |active| {
                query.matches_spec(catalog, &active.spec)
            })
        })
    }

    /// Changes an applied effect's level in place. Its clocks run on.
    pub fn set_effect_level(
        &mut self,
        handle: EffectHandle,
        level: f64,
    ) -> Result<(), EffectError> {
        let level = finite(level).ok_or(EffectError::BadValue)?;
        self.require_applied(handle)?;
        self.step(|step, actor| {
            effect::revise(step, actor, handle.serial, |active| active.spec.level = level)
        });
        Ok(())
    }

    /// Changes one of an applied effect's caller values in place. Its clocks run on.
    pub fn set_effect_value(
        &mut self,
        handle: EffectHandle,
        name: impl Key<ValueName>,
        value: f64,
    ) -> Result<(), EffectError> {
        let value = finite(value).ok_or(EffectError::BadValue)?;
        self.require_applied(handle)?;
        let name = name.intern_in(self.system.catalog.value_names());
        self.step(|step, actor| {
            effect::revise(step, actor, handle.serial, |active| {
                active.spec.values.set(name, value)
            });
        });
        Ok(())
    }

    // Abilities

    /// Gives it an ability: a name, an id, or a [`Learning`] that says more. Learning one again
    /// from the same source object only updates its spec.
    pub fn learn(&mut self, ability: impl Into<Learning>) -> Result<SpecHandle, ActorError> {
        let (ability, mut terms, input) = ability.into().resolve(self.view())?;
        terms.context.source_object.iter_mut().for_each(|object| self.host.tag_object(object));
        self.require_ability_system()?;
        let serial = self.step(|step, actor| ability::learn(step, actor, ability, terms, input));
        Ok(SpecHandle { actor: self.id, serial })
    }

    /// Takes away every learned spec of an ability, cancelling its runs, and returns how many there
    /// were. What grants and effects give stays.
    pub fn forget(&mut self, ability: impl Key<AbilityId>) -> Result<usize, UnknownName> {
        let (ability, _) = self.system.catalog.abilities().find(ability)?;
        Ok(self.step(|step, actor| {
            ability::revoke_specs(step, actor, |spec| {
                spec.ability == ability && spec.holder == Holder::Learned
            })
        }))
    }

    /// Takes away one learned spec, cancelling its runs, and returns whether it was there.
    pub fn forget_spec(&mut self, handle: SpecHandle) -> bool {
        let is_it = |spec: &Spec| spec.serial == handle.serial && spec.holder == Holder::Learned;
        handle.actor == self.id
            && self.step(|step, actor| ability::revoke_specs(step, actor, is_it)) > 0
    }

    /// Binds a spec to an input, in place of any other. Says whether the spec is there.
    pub fn bind_input(&mut self, spec: SpecHandle, input: impl Key<InputId>) -> bool {
        let input = input.intern_in(self.system.catalog.inputs());
        let found = self.system.actors[self.id].abilities.spec_mut(spec.serial);
        found.filter(|_| spec.actor == self.id).map(|spec| spec.input = Some(input)).is_some()
    }

    /// Starts an ability: a name, an id, or an [`Activation`] that says more. The run may already
    /// be over when this returns.
    pub fn activate(
        &mut self,
        ability: impl Into<Activation>,
    ) -> Result<RunHandle, ActivationError> {
        let activation = ability.into();
        self.view().require_host(self.host)?;
        self.step(|step, actor| ability::activate(step, actor, &activation))
    }

    /// Gives it an ability for one run only, and starts that.
    pub fn activate_once(
        &mut self,
        ability: impl Into<Activation>,
        level: f64,
    ) -> Result<RunHandle, ActivationError> {
        let activation = ability.into();
        self.view().require_host(self.host)?;
        self.step(|step, actor| ability::activate_once(step, actor, &activation, level))
    }

    /// Wakes the running abilities that wait for this input to be let go.
    pub fn release_input(&mut self, input: impl Key<InputId>) {
        if let Some(input) = input.find_in(self.system.catalog.inputs()) {
            self.step(|step, actor| ability::wake_on_release(step, actor, input));
        }
    }

    /// Cancels every run of an ability, and returns how many there were.
    pub fn cancel(&mut self, ability: impl Key<AbilityId>) -> Result<usize, UnknownName> {
        let (ability, _) = self.system.catalog.abilities().find(ability)?;
        Ok(self
            .step(|step, actor| ability::cancel_runs(step, actor, |run, _| run.ability == ability)))
    }

    /// Cancels one run, if it is still running.
    pub fn cancel_run(&mut self, run: RunHandle) {
        if run.actor == self.id {
            self.step(|step, actor| ability::end_run(step, actor, run.serial, Ending::Cancelled));
        }
    }

    /// Sends it a gameplay event: a tag, or a [`NewEvent`] that says more.
    pub fn send_event(&mut self, event: impl Into<NewEvent>) -> Result<(), ActorError> {
        self.require_ability_system()?;
        let event = event.into().resolve(&self.system.catalog)?;
        self.step(|step, actor| step.system.queue_event(actor, event, Sender::default()));
        Ok(())
    }
}

impl fmt::Debug for ActorMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}
