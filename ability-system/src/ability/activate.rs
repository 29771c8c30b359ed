//! Starting an ability: which spec, whether it may, and its first moments.

use definition_kit::UnknownName;
use gameplay_tags::__private::Resolve;
use smallvec::SmallVec;
use tracing::Level;
use tracing::level_filters::LevelFilter;

use super::activation::copy_targets;
use super::run::call_behavior;
use super::{
    Cause, Choice, Holder, Launch, Run, Spec, Terms, Variables, Waits, cancel_runs, cast,
    give_spec, start_passives,
};
use crate::id::Serial;
use crate::step::{ChainCut, Step, react};
use crate::timer::{Phase, Timer};
use crate::values::finite;
use crate::{
    AbilityDefinition, AbilityId, Activation, ActivationError, ActorEvent, ActorId, ActorView,
    Host, RunEvent, RunHandle, SourceKey, actor, in_place,
};

/// Specs in the order that an activation tries them: by highest level, then those from no item,
/// then by lowest item id.
#[inline]
pub(crate) fn rank_specs<'a>(specs: impl Iterator<Item = &'a Spec>) -> SmallVec<[&'a Spec; 4]> {
    let mut ranked = SmallVec::<[&Spec; 4]>::new();
    specs.for_each(|spec| ranked.push(spec));
    let tie = |spec: &'a Spec| {
        let key = spec.terms.source_key();
        let grant = if let Holder::Grant(index) = spec.holder { Some(index) } else { None };
        (matches!(key, Some(SourceKey::Number(_))), key, grant, spec.serial)
    };
    ranked.sort_unstable_by(|a, b| {
        b.terms.level.total_cmp(&a.terms.level).then_with(|| tie(a).cmp(&tie(b)))
    });
    ranked
}

impl<'a> ActorView<'a> {
    #[inline]
    pub(crate) fn require_host(self, host: &dyn Host) -> Result<(), ActivationError> {
        if self.system.lacks(host) { Err(ActivationError::WrongHost) } else { Ok(()) }
    }

    /// The specs that fit, in the order that they are tried.
    #[inline(always)]
    fn candidates(self, activation: &Activation) -> Result<SmallVec<[&'a Spec; 4]>, UnknownName> {
        let specs = self.state.abilities.specs.iter().filter(|spec| {
            activation.source.as_ref().is_none_or(|key| spec.terms.source_key() == Some(key))
        });
        Ok(match &activation.choice {
            Choice::Ability(ability) => {
                let (ability, _) = self.catalog().abilities().find(ability.key())?;
                rank_specs(specs.filter(|spec| spec.ability == ability))
            }
            Choice::Input(input) => {
                let input = input.find_in(self.catalog().inputs());
                rank_specs(specs.filter(|spec| input.is_some() && spec.input == input))
            }
            Choice::Spec(handle) => rank_specs(
                specs.filter(|spec| (self.id(), spec.serial) == (handle.actor, handle.serial)),
            ),
        })
    }

    /// The ability that an activation is for, even if it would be refused. For an input it is that of
    /// the spec which is tried first.
    pub fn ability_for(self, activation: &Activation) -> Option<AbilityId> {
        match &activation.choice {
            Choice::Ability(ability) => self.catalog().abilities().id(ability.key()),
            _ => Some(self.candidates(activation).ok()?.first()?.ability),
        }
    }

    /// The first spec that can start, or else the first one's refusal.
    pub(crate) fn choose_spec(
        self,
        activation: &Activation,
        launch: &Launch<'_>,
        host: &dyn Host,
    ) -> Result<Serial, ActivationError> {
        let mut first_refusal = None;
        for spec in &self.candidates(activation)? {
            match self.may_start(spec, launch, host) {
                Ok(()) => return Ok(spec.serial),
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
        Err(first_refusal.unwrap_or(ActivationError::NotGranted))
    }
}

/// What a server checks before it runs a client's activation.
#[easy_ext::ext(ServerOnly)]
pub impl<'a> ActorView<'a> {
    /// Whether an activation names, or could come to, an ability that clients may not ask for.
    fn may_start_server_only(self, activation: &Activation) -> bool {
        let abilities = self.catalog().abilities();
        match &activation.choice {
            Choice::Ability(ability) => {
                abilities.find(ability.key()).is_ok_and(|(_, def)| def.is_server_only())
            }
            _ => self
                .candidates(activation)
                .iter()
                .flatten()
                .any(|spec| abilities[spec.ability].is_server_only()),
        }
    }
}

pub(crate) fn activate(
    step: &mut Step<'_>,
    actor: ActorId,
    activation: &Activation,
) -> Result<RunHandle, ActivationError> {
    let launch = activation.launch(step.system)?;
    let spec = step.view(actor).choose_spec(activation, &launch, step.host)?;
    react(step, actor, |step| start(step, actor, spec, &launch))
        .map_err(|ChainCut| ActivationError::ChainCut)?
}

pub(crate) fn activate_once(
    step: &mut Step<'_>,
    actor: ActorId,
    activation: &Activation,
    level: f64,
) -> Result<RunHandle, ActivationError> {
    let launch = activation.launch(step.system)?;
    let terms =
        Terms { level: finite(level).ok_or(ActivationError::BadValue)?, ..Terms::plain(actor) };
    let (Choice::Ability(ability), true) =
        (&activation.choice, step.view(actor).has_ability_system())
    else {
        return Err(ActivationError::NotGranted);
    };
    let (ability, _) = step.catalog.abilities().find(ability.key())?;
    let (holder, variables) = (Holder::Once, Variables::default());
    let spec =
        Spec { serial: Serial::MAX, ability, holder, terms, input: None, variables, owed: None };
    step.view(actor).may_start(&spec, &launch, step.host)?;
    let start = |step: &mut Step<'_>| {
        let spec = give_spec(step, actor, ability, holder, spec.terms);
        start(step, actor, spec, &launch)
    };
    react(step, actor, start).map_err(|ChainCut| ActivationError::ChainCut)?
}

/// Starts a spec if it is there and can start. There is nobody to tell of a refusal.
pub(super) fn try_start(step: &mut Step<'_>, actor: ActorId, spec: Serial, launch: &Launch<'_>) {
    let Ok(view) = step.system.actor(actor) else { return };
    if view
        .state
        .abilities
        .spec(spec)
        .is_some_and(|spec| view.may_start(spec, launch, step.host).is_ok())
    {
        let _ = react(step, actor, |step| start(step, actor, spec, launch));
    }
}

/// Starts a spec, whatever stands in its way.
pub(super) fn start(
    step: &mut Step<'_>,
    actor: ActorId,
    spec: Serial,
    launch: &Launch<'_>,
) -> Result<RunHandle, ActivationError> {
    let (serial, older_passives) =
        (step.system.take_serial(), step.system.scratch.todo.passives.len());
    let spec = step.system.actors[actor].abilities.spec(spec).ok_or(ActivationError::NotGranted)?;
    let def = &step.catalog.abilities()[spec.ability];
    let (ability, spec, holder, input, terms) =
        (spec.ability, spec.serial, spec.holder, spec.input, launch.over(&spec.terms));
    let _span;
    if Level::DEBUG <= LevelFilter::current() {
        let ability = step.catalog.abilities().name(ability);
        _span = tracing::debug_span!("activation", %actor, ability).entered();
    }
    let handle = RunHandle { actor, serial };
    step.emit_to_owners(ActorEvent::AbilityActivated(RunEvent { actor, ability, run: handle }));
    // A passive that starts again has done most of this before.
    let is_new = launch.cause != Cause::Restarted;
    if is_new && !def.cancels.is_empty() {
        step.because_of(ability, |step| {
            cancel_runs(step, actor, |_, other| other.tags.has_any(&def.cancels));
        });
    }
    let (own_values, targets) = (launch.values.clone(), copy_targets(&launch.targets));
    let run = Run {
        serial,
        ability,
        spec,
        holder,
        terms,
        own_values,
        targets,
        input,
        ends_at: None,
        cast_time: None,
        waits: Waits::default(),
        variables: Variables::default(),
        ending: None,
        is_busy: false,
    };
    in_place::push(&mut step.system.actors[actor].abilities.runs, run);
    step.because_of(ability, |step| {
        own_tags(step, actor, def);
        step.catch_up();

        let outer = step.system.scratch.restarting;
        step.system.scratch.restarting = if is_new { outer } else { Some(serial) };
        let outer_early =
            std::mem::replace(&mut step.system.scratch.early, (serial, launch.early_by));
        if def.behavior.is_some() {
            cast::start_clocks(step, actor, serial);
            call_behavior(step, actor, serial, launch.cause, |behavior, run| {
                behavior.activate(run)
            });
        } else if is_new {
            cast::begin(step, actor, serial, def);
        } else {
            cast::take_effect(step, actor, serial, def);
        }
        (step.system.scratch.restarting, step.system.scratch.early) = (outer, outer_early);
        step.catch_up();
        start_passives(step, older_passives);
    });
    Ok(handle)
}

/// Gives an actor the tags of a run that has been added to it.
#[inline]
fn own_tags(step: &mut Step<'_>, actor: ActorId, def: &AbilityDefinition) {
    actor::count_tags(step, actor, &def.owned_tags, 1);
    if step.catalog.0.cancels_by_tags {
        step.system.scratch.todo.lives.push_back((actor, step.system.scratch.chain.link));
    }
}

/// Puts a saved run among the actor's, with its clocks as they are.
pub(crate) fn insert_run(step: &mut Step<'_>, actor: ActorId, run: Run) {
    let Run { serial, ability, ends_at, .. } = run;
    let clocks = [(Phase::End, ends_at), (Phase::Wake, run.waits.until)];
    step.system.actors[actor].abilities.runs.push(run);
    own_tags(step, actor, &step.catalog.abilities()[ability]);
    for (phase, at) in clocks {
        at.into_iter()
            .for_each(|at| step.system.set_timer(phase, Timer::of_run(actor, serial), at));
    }
}
