//! Running a command on a realm.

use std::time::Duration;

use definition_kit::json::{self, is_default};
use serde::{Deserialize, Serialize};

use super::{Command, CommandError, ContainerPath, InventorySave, NamedOperation, OfActor};
use crate::{
    ActivationError, ActorId, EffectHandle, EffectQueryDef, ItemId, Realm, Receipt, Refusal,
    RunHandle, SourceKey, SpecHandle, TagQueryDef, Transaction, actor_of,
};

/// What a command has made or removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// There is nothing to report.
    Done,
    /// The actor that was spawned.
    Actor(ActorId),
    /// The result of each operation of a transaction, in order.
    Piles(Vec<PileOutcome>),
    /// The piles that a despawned actor had. An insert takes each of them back.
    Dropped(Vec<InventorySave>),
    /// The effect that was applied, unless it was instant.
    Effect(EffectHandle),
    /// The spec that was learned.
    Spec(SpecHandle),
    /// The run that was started. It may be over already.
    Run(RunHandle),
    /// How many effects, specs or runs the command found to remove.
    Count(usize),
}

/// What one operation of a transaction did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PileOutcome {
    /// The pile that it made or changed, as [`Receipt::item`] defines it.
    pub item: Option<ItemId>,
    /// The units that a partial give had no room for.
    #[serde(default, skip_serializing_if = "is_default", with = "json::whole")]
    pub rest: u64,
    /// The pile that an extract removed. An insert takes it back.
    #[serde(skip_serializing_if = "is_default")]
    pub extracted: Option<InventorySave>,
}

impl Command {
    /// Carries the command out. A refusal changes no more than that of the typed call would.
    pub fn run(self, realm: &mut Realm) -> Result<Outcome, CommandError> {
        self.perform(realm, &mut Receipt::default())
    }

    /// Runs it for a server or a replica, which hand the typed receipt of a transaction to the
    /// game.
    pub(crate) fn run_for_receipt(self, realm: &mut Realm) -> Result<Receipt, CommandError> {
        let mut receipt = Receipt::default();
        self.perform(realm, &mut receipt).map(|_| receipt)
    }

    fn perform(self, realm: &mut Realm, receipt: &mut Receipt) -> Result<Outcome, CommandError> {
        use Command::*;
        match self {
            Seed(seed) => realm.set_seed(seed),
            Tick { seconds, nanos } => {
                let time = Duration::try_from_secs_f64(seconds);
                let time = time.map_err(|_| CommandError::BadTime(seconds))?;
                realm.tick(time.saturating_add(Duration::from_nanos(nanos.into())))?;
            }
            Spawn(archetype) => return Ok(Outcome::Actor(realm.spawn(archetype)?)),
            Despawn(actor) => {
                let piles = realm.despawn(actor)?;
                let saves = piles.iter().map(|pile| pile.to_save(realm.inventory().catalog()));
                return Ok(Outcome::Dropped(saves.collect()));
            }
            AddContainer { actor, name, layout } => {
                realm.actor(actor)?;
                realm.add_container(actor, name, layout)?;
            }
            Link { owner, actor } => realm.link(owner, actor)?,
            Unlink(owner) => realm.unlink(owner)?,
            Reconcile(actor) => realm.reconcile(actor)?,
            EndPlay(actor) => realm.actor_mut(actor)?.end_play(),
            BeginPlay(actor) => realm.actor_mut(actor)?.begin_play(),
            Commit(operations) => {
                *receipt = commit_named(realm, &operations)?;
                return Ok(piles(realm, receipt, operations.len()));
            }
            Transaction(transaction) => {
                *receipt = realm.commit(&transaction)?;
                return Ok(piles(realm, receipt, transaction.len()));
            }
            SetReplication { actor, mode } => realm.actor_mut(actor)?.set_replication(mode),
            AddAbilitySystem(it) => realm.actor_mut(it.actor)?.add_ability_system(it.name)?,
            AddAttributeSet(set) => realm.actor_mut(set.actor)?.add_attribute_set(set.name)?,
            RemoveAttributeSet(set) => {
                realm.actor_mut(set.actor)?.remove_attribute_set(set.name)?
            }
            SetBase { actor, attribute, value } => {
                realm.actor_mut(actor)?.set_base(attribute, value)?;
            }
            AddTag(tag) => realm.actor_mut(tag.actor)?.add_tag(tag.name)?,
            AddReplicatedTag(tag) => realm.actor_mut(tag.actor)?.add_replicated_tag(tag.name)?,
            RemoveTag(tag) => realm.actor_mut(tag.actor)?.remove_tag(tag.name)?,
            Apply { actor, application } => {
                let handle = realm.actor_mut(actor)?.apply(application)?;
                return Ok(handle.map_or(Outcome::Done, Outcome::Effect));
            }
            RemoveEffects { actor, effect, stacks } => {
                let stacks = stacks.unwrap_or(u32::MAX);
                return Ok(Outcome::Count(realm.actor_mut(actor)?.remove_stacks(effect, stacks)?));
            }
            RemoveEffect { effect, stacks: None } => {
                realm.actor_mut(effect.actor())?.remove(effect)?;
            }
            RemoveEffect { effect, stacks: Some(stacks) } => {
                realm.actor_mut(effect.actor())?.remove_stacks_of(effect, stacks)?;
            }
            Dispel(OfActor { actor, name }) => {
                let query = EffectQueryDef::new().tags(TagQueryDef::new().any([&*name]));
                let query = realm.system().catalog().effect_query(&query)?;
                return Ok(Outcome::Count(realm.actor_mut(actor)?.remove_matching(&query)));
            }
            SetEffectLevel { effect, level } => {
                realm.actor_mut(effect.actor())?.set_effect_level(effect, level)?;
            }
            SetEffectValue { effect, name, value } => {
                realm.actor_mut(effect.actor())?.set_effect_value(effect, name, value)?;
            }
            Learn { actor, learning } => {
                return Ok(Outcome::Spec(realm.actor_mut(actor)?.learn(learning)?));
            }
            Forget(it) => return Ok(Outcome::Count(realm.actor_mut(it.actor)?.forget(it.name)?)),
            ForgetSpec(spec) => {
                let was_there = realm.actor_mut(spec.actor())?.forget_spec(spec);
                was_there.then_some(()).ok_or(CommandError::NoSuchSpec)?;
            }
            BindInput { spec, input } => {
                let is_there = realm.actor_mut(spec.actor())?.bind_input(spec, input);
                is_there.then_some(()).ok_or(CommandError::NoSuchSpec)?;
            }
            Activate { actor, activation, once_at_level, allow_gone } => {
                let mut gone_item = None;
                if !allow_gone {
                    activation.targets().iter().try_for_each(|&it| realm.actor(it).map(drop))?;
                    if let Some(&SourceKey::Number(item)) = activation.required_source() {
                        let is_gone = |&item: &ItemId| realm.inventory().item(item).is_none();
                        gone_item = Some(ItemId::new(item)).filter(is_gone);
                    }
                }
                let run = match once_at_level {
                    Some(level) => realm.actor_mut(actor)?.activate_once(activation, level),
                    None => realm.actor_mut(actor)?.activate(activation),
                };
                // The number could also be a game's own, so it is blamed only if no spec has it.
                return match (run, gone_item) {
                    (Err(ActivationError::NotGranted), Some(it)) => {
                        Err(CommandError::NoSuchItem(it))
                    }
                    (run, _) => Ok(Outcome::Run(run?)),
                };
            }
            ReleaseInput(input) => realm.actor_mut(input.actor)?.release_input(input.name),
            Cancel(it) => return Ok(Outcome::Count(realm.actor_mut(it.actor)?.cancel(it.name)?)),
            CancelRun(run) => {
                let mut actor = realm.actor_mut(run.actor())?;
                actor.view().runs().find(|it| it.0 == run).ok_or(CommandError::NoSuchRun)?;
                actor.cancel_run(run);
            }
            SendEvent { actor, event, allow_gone } => {
                if let Some(other) = event.other_actor().filter(|_| !allow_gone) {
                    realm.actor(other)?;
                }
                realm.actor_mut(actor)?.send_event(event)?;
            }
        }
        Ok(Outcome::Done)
    }
}

fn commit_named(realm: &mut Realm, operations: &[NamedOperation]) -> Result<Receipt, CommandError> {
    let mut transaction = Transaction::new();
    for operation in operations.iter().cloned() {
        transaction = transaction.then(operation.resolve(realm.inventory().catalog(), |it| it)?);
    }
    realm.commit(&transaction).or_else(|error| {
        // The realm can say more than the inventory: that the actor is gone, or what it does have.
        if *error.refusal() == Refusal::NoSuchContainer
            && let Some(ContainerPath::Named(owner, name)) =
                error.operation().and_then(|number| operations[number].container())
        {
            realm.container(actor_of(owner), name)?;
        }
        Err(error.into())
    })
}

fn piles(realm: &Realm, receipt: &Receipt, operations: usize) -> Outcome {
    let outcome = |number| PileOutcome {
        item: receipt.item(number),
        rest: receipt.rest(number),
        extracted: receipt.extracted(number).map(|it| it.to_save(realm.inventory().catalog())),
    };
    Outcome::Piles((0..operations).map(outcome).collect())
}
