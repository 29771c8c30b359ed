//! Starting an ability: which spec, whether it may, and its first moments.

use definition_kit::UnknownName;
use gameplay_tags::__private::Resolve;
use smallvec::SmallVec;

use super::commit::{commit, reconcile_payment};
use super::run::call_behavior;
use super::{
    Cause, Choice, Ending, Holder, Launch, Run, Spec, Terms, Variables, Waits, cancel_runs,
    end_run, give_spec, start_passives,
};
use crate::effect::{self, Status};
use crate::id::Serial;
use crate::step::{ChainCut, Step, react};
use crate::timer::{Phase, Timer};
use crate::values::finite;
use crate::{
    AbilityDefinition, Activation, ActorEvent, ActorId, ActorView, AttributeId, Host, Instancing,
    MOST_PER_ACTOR, NoSuchActor, Remaining, RunHandle, SourceKey, actor,
};

/// Why an ability did not start, or did not commit. They are tried in the order listed here.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ActivationError {
    /// The system has an inventory, and was given `()` as its host, which cannot pay item costs.
    #[error("the ability system has an inventory: pass that as the host, and not `()`")]
    WrongHost,
    /// The level, a caller value or the location is not finite.
    #[error("the level, a caller value or the location is not a finite number")]
    BadValue,
    /// The catalog has no such ability.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// The actor is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// The actor has no spec that fits.
    #[error("the actor does not have the ability")]
    NotGranted,
    /// The spec is running, and runs once at a time.
    #[error("the ability is already running")]
    AlreadyActive,
    /// A running ability, or an effect in force, blocks its tags.
    #[error("the ability is blocked")]
    Blocked,
    /// The actor's tags fail `activate_if`.
    #[error("the actor's tags do not allow the ability")]
    Requirements,
    /// The actor has the cooldown's tag.
    #[error("the ability is cooling down")]
    #[non_exhaustive]
    Cooldown {
        /// How long until it is ready.
        remaining: Remaining,
    },
    /// Paying would take a base below its minimum, or the actor lacks the attribute.
    #[error("the actor cannot afford the ability")]
    #[non_exhaustive]
    Cost {
        /// The first attribute that falls short.
        attribute: AttributeId,
    },
    /// What granted the ability cannot pay for it.
    #[error("the item that gives the ability lacks the charges, units or ammunition")]
    ItemCost,
    /// It has `target_effects`, and was given no target.
    #[error("the ability needs a target")]
    NoTarget,
    /// The actor has as many running activations as it can.
    #[error("the actor already has 4,096 running activations, which is the limit")]
    TooMany,
    /// It would have taken a chain past its limit.
    #[error("the chain is past its limit of 32 deep or 10,000 applications and activations")]
    ChainCut,
    /// A behavior tried to commit a run that is over.
    #[error("the run is over")]
    Over,
}

impl ActivationError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::WrongHost => "wrong_host",
            Self::BadValue => "bad_value",
            Self::NoSuchActor(error) => error.reason(),
            Self::UnknownName(_) => "unknown_name",
            Self::NotGranted => "not_granted",
            Self::AlreadyActive => "already_active",
            Self::Blocked => "blocked",
            Self::Requirements => "requirements",
            Self::Cooldown { .. } => "cooldown",
            Self::Cost { .. } => "cost",
            Self::ItemCost => "item_cost",
            Self::NoTarget => "no_target",
            Self::TooMany => "too_many",
            Self::ChainCut => "chain_cut",
            Self::Over => "over",
        }
    }
}

/// Specs in the order that an activation tries them: by highest level, then those from no item,
/// then by lowest item id.
pub(crate) fn rank_specs<'a>(specs: impl Iterator<Item = &'a Spec>) -> SmallVec<[&'a Spec; 4]> {
    let mut specs: SmallVec<[&Spec; 4]> = specs.collect();
    let tie = |spec: &'a Spec| {
        let key = spec.terms.source_key();
        let grant = if let Holder::Grant(index) = spec.holder { Some(index) } else { None };
        (matches!(key, Some(SourceKey::Number(_))), key, grant, spec.serial)
    };
    specs.sort_unstable_by(|a, b| {
        b.terms.level.total_cmp(&a.terms.level).then_with(|| tie(a).cmp(&tie(b)))
    });
    specs
}

impl<'a> ActorView<'a> {
    pub(crate) fn require_host(self, host: &dyn Host) -> Result<(), ActivationError> {
        if self.system.lacks(host) { Err(ActivationError::WrongHost) } else { Ok(()) }
    }

    /// The specs that fit, in the order that they are tried.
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

    /// The first spec that can start, or else the first one's refusal.
    pub(crate) fn choose_spec(
        self,
        activation: &Activation,
        launch: &Launch<'_>,
        host: &dyn Host,
    ) -> Result<Serial, ActivationError> {
        let mut first_refusal = None;
        for spec in self.candidates(activation)? {
            match self.may_start(spec, launch, host) {
                Ok(()) => return Ok(spec.serial),
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
        Err(first_refusal.unwrap_or(ActivationError::NotGranted))
    }

    fn may_start(
        self,
        spec: &Spec,
        launch: &Launch<'_>,
        host: &dyn Host,
    ) -> Result<(), ActivationError> {
        let def = &self.catalog().abilities()[spec.ability];
        let abilities = &self.state.abilities;
        let runs_alone = def.instancing == Instancing::PerActor || spec.holder == Holder::Once;
        if runs_alone && abilities.all_running().any(|run| run.spec == spec.serial) {
            return Err(ActivationError::AlreadyActive);
        }
        if self.blocks(def) {
            return Err(ActivationError::Blocked);
        }
        if !def.activate_if.matches(&self) {
            return Err(ActivationError::Requirements);
        }
        let terms = launch.over(&spec.terms);
        self.price(def, spec.holder, &terms, &mut self.system.random.clone(), host)?;
        if launch.targets.is_empty() && !def.target_effects.is_empty() {
            return Err(ActivationError::NoTarget);
        }
        if abilities.runs.len() >= MOST_PER_ACTOR {
            return Err(ActivationError::TooMany);
        }
        Ok(())
    }

    fn blocks(self, ability: &AbilityDefinition) -> bool {
        let catalog = self.catalog();
        let by_runs =
            self.state.abilities.all_running().map(|run| &catalog.abilities()[run.ability].blocks);
        let in_force = self.state.effects.iter().filter(|active| active.status == Status::InForce);
        let by_effects =
            in_force.map(|active| &catalog.effects()[active.spec.effect].blocks_abilities);
        !ability.tags.is_empty()
            && by_runs.chain(by_effects).any(|blocked| ability.tags.has_any(blocked))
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
    let launch = activation.launch(step.catalog)?;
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
    let launch = activation.launch(step.catalog)?;
    let terms =
        Terms { level: finite(level).ok_or(ActivationError::BadValue)?, ..Terms::plain(actor) };
    let (Choice::Ability(ability), true) =
        (&activation.choice, step.view(actor).has_ability_system())
    else {
        return Err(ActivationError::NotGranted);
    };
    let (ability, _) = step.catalog.abilities().find(ability.key())?;
    let (holder, variables) = (Holder::Once, Variables::default());
    let spec = Spec { serial: Serial::MAX, ability, holder, terms, input: None, variables };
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

fn start(
    step: &mut Step<'_>,
    actor: ActorId,
    spec: Serial,
    launch: &Launch<'_>,
) -> Result<RunHandle, ActivationError> {
    let (serial, now, older_passives) =
        (step.system.take_serial(), step.system.now, step.system.scratch.passives.len());
    let spec = step.system.actors[actor].abilities.spec(spec).ok_or(ActivationError::NotGranted)?;
    let def = &step.catalog.abilities()[spec.ability];
    let run = Run {
        serial,
        ability: spec.ability,
        spec: spec.serial,
        holder: spec.holder,
        terms: launch.over(&spec.terms),
        own_values: launch.values.clone(),
        targets: launch.targets.into(),
        input: spec.input,
        ends_at: def.duration.filter(|&duration| duration > 0).map(|duration| now + duration),
        waits: Waits::default(),
        variables: Variables::default(),
        ending: None,
        is_busy: false,
    };
    let ability = step.catalog.abilities().name(run.ability);
    let _span = tracing::debug_span!("activation", %actor, ability).entered();
    step.emit(ActorEvent::AbilityActivated(run.event(actor)));
    cancel_runs(step, actor, |_, other| other.tags.has_any(&def.cancels));
    insert_run(step, actor, run);
    step.catch_up();

    if def.behavior.is_some() {
        let cause = launch.event.map_or(Cause::Activated, Cause::Event);
        call_behavior(step, actor, serial, cause, |behavior, run| behavior.activate(run));
    } else {
        play_out(step, actor, serial, def);
    }
    step.catch_up();
    start_passives(step, older_passives);
    Ok(RunHandle { actor, serial })
}

/// Puts a run among the actor's, with its clocks as they are.
pub(crate) fn insert_run(step: &mut Step<'_>, actor: ActorId, run: Run) {
    let Run { serial, ability, ends_at, .. } = run;
    let clocks = [(Phase::End, ends_at), (Phase::Wake, run.waits.until)];
    step.system.actors[actor].abilities.runs.push(run);
    actor::count_tags(step, actor, &step.catalog.abilities()[ability].owned_tags, 1);
    for (phase, at) in clocks {
        at.into_iter()
            .for_each(|at| step.system.set_timer(phase, Timer::of_run(actor, serial), at));
    }
}

/// What an ability with no behavior does.
fn play_out(step: &mut Step<'_>, actor: ActorId, serial: Serial, def: &AbilityDefinition) {
    let Some(run) = step.system.actors[actor].abilities.running(serial) else { return };
    let (terms, targets) = (run.terms.clone(), run.targets.clone());
    if commit(step, actor, serial).is_err() {
        return end_run(step, actor, serial, Ending::Cancelled);
    }
    apply_effects(step, actor, def, &terms, &targets);
    reconcile_payment(step, actor, serial);
    if def.duration == Some(0) {
        end_run(step, actor, serial, Ending::Ended);
    }
}

/// Applies an ability's effects. A refused one undoes nothing, and holds up no other.
pub(super) fn apply_effects(
    step: &mut Step<'_>,
    actor: ActorId,
    def: &AbilityDefinition,
    terms: &Terms,
    targets: &[ActorId],
) {
    let own = def.self_effects.iter().map(|effect| (actor, effect));
    let aimed =
        targets.iter().flat_map(|&target| def.target_effects.iter().map(move |e| (target, e)));
    for (target, &effect) in own.chain(aimed) {
        let _ = effect::apply(step, target, &mut step.system.spec_on_terms(effect, terms));
    }
}
