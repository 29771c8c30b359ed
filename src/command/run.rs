//! Running a command on a realm.

use std::time::Duration;

use definition_kit::json::{self, is_default};
use serde::{Deserialize, Serialize};

use super::query::container;
use super::{Command, CommandError, ContainerPath, InventorySave, NamedOperation, OfActor};
use crate::save::SaveFilter;
use crate::{
    ActivationError, ActorId, EffectHandle, EffectQueryDef, ItemId, NewItem, Realm, Receipt,
    Refusal, RunHandle, SourceKey, SpecHandle, TagQueryDef, Transaction, actor_of,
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
    /// What fell from a loot table. A give takes each of them.
    Loot(Vec<NewItem>),
    /// What a deal has done.
    Dealt {
        /// The piles that got something that was made, bought, paid out or traded.
        items: Vec<ItemId>,
        /// What a purchase cost, or a sale earned.
        #[serde(default, skip_serializing_if = "is_default", with = "json::whole")]
        total: u64,
    },
    /// The outfit that was put on.
    Outfit {
        /// What the formula comes to, unless no outfit gives a number.
        value: Option<f64>,
        /// Whether every outfit was tried.
        exhaustive: bool,
    },
    /// The effect that was applied, unless it was instant.
    Effect(EffectHandle),
    /// The spec that was learned.
    Spec(SpecHandle),
    /// The run that was started. It may be over already.
    Run(RunHandle),
    /// The random number that was drawn.
    Number(f64),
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
            Random => return Ok(Outcome::Number(realm.random())),
            Tick { seconds, nanos } => {
                let time = Duration::try_from_secs_f64(seconds);
                let time = time.map_err(|_| CommandError::BadTime(seconds))?;
                realm.tick(time.saturating_add(Duration::from_nanos(nanos.into())))?;
            }
            Spawn(archetype) => return Ok(Outcome::Actor(realm.spawn(archetype)?)),
            Despawn(actor) => {
                let piles = realm.despawn(actor)?;
                let saves = piles.iter().map(|pile| pile.to_save());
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
                return Ok(piles(receipt, operations.len()));
            }
            Transaction(transaction) => {
                *receipt = realm.commit(&transaction)?;
                return Ok(piles(receipt, transaction.len()));
            }
            Deal(named) => {
                named.containers().iter().try_for_each(|path| container(realm, path).map(drop))?;
                let typed = named.resolve(realm.content().catalog(), |item| item);
                return TypedDeal(typed).perform(realm, receipt);
            }
            TypedDeal(deal) => {
                let dealt = realm.deal(deal)?;
                *receipt = dealt.receipt;
                return Ok(Outcome::Dealt { items: dealt.items, total: dealt.total });
            }
            Best { container: path, formula } => {
                let best = realm.best(container(realm, &path)?.id(), &formula)?;
                *receipt = realm.commit(&best.transaction)?;
                return Ok(Outcome::Outfit { value: best.value, exhaustive: best.is_exhaustive });
            }
            Drop { into, loot } => {
                let dropped = realm.drop_loot(container(realm, &into)?.id(), loot)?;
                *receipt = dropped.receipt;
                return Ok(fallen(realm, dropped.items));
            }
            RollLoot(loot) => {
                return Ok(realm.roll_loot(loot).map(|items| fallen(realm, items))?);
            }
            DropOnGround(drop) => {
                return Ok(realm.drop_on_ground(&drop)?.map_or(Outcome::Done, Outcome::Actor));
            }
            Respawn { actor, keep } => realm.respawn(actor, &or_progress(keep, realm))?,
            ChangeLevel { travellers, keep } => {
                let piles = realm.change_level(&travellers, &or_progress(keep, realm))?;
                return Ok(Outcome::Dropped(piles.iter().map(|pile| pile.to_save()).collect()));
            }
            ApplySpec { actor, spec } => {
                let spec = realm.load_spec(&spec)?;
                return Ok(realm
                    .actor_mut(actor)?
                    .apply_spec(&spec)?
                    .map_or(Outcome::Done, Outcome::Effect));
            }
            SetReplication { actor, mode } => realm.actor_mut(actor)?.set_replication(mode),
            AddAbilitySystem(it) => realm.actor_mut(it.actor)?.add_ability_system(it.name)?,
            SetArchetype(it) => realm.actor_mut(it.actor)?.set_archetype(it.name)?,
            AddAttributeSet(set) => realm.actor_mut(set.actor)?.add_attribute_set(set.name)?,
            RemoveAttributeSet(set) => {
                realm.actor_mut(set.actor)?.remove_attribute_set(set.name)?
            }
            SetBase { actor, attribute, value } => {
                realm.actor_mut(actor)?.set_base(attribute, value)?;
            }
            AddTag(tag) => realm.actor_mut(tag.actor)?.add_tag(tag.name)?,
            AddReplicatedTag(tag) => realm.actor_mut(tag.actor)?.add_replicated_tag(tag.name)?,
            AddPublicTag(tag) => realm.actor_mut(tag.actor)?.add_public_tag(tag.name)?,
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

fn or_progress(keep: Option<SaveFilter>, realm: &Realm) -> SaveFilter {
    keep.unwrap_or_else(|| SaveFilter::progress(realm.system().catalog()))
}

fn commit_named(realm: &mut Realm, operations: &[NamedOperation]) -> Result<Receipt, CommandError> {
    let mut transaction = Transaction::new();
    for operation in operations.iter().cloned() {
        transaction = transaction.then(operation.resolve(realm.inventory().catalog(), |it| it)?);
    }
    realm.commit(&transaction).or_else(|error| {
        // The realm can say more than the inventory: that the actor is gone, or what it does have.
        let blamed = error.operation().filter(|_| *error.refusal() == Refusal::NoSuchContainer);
        for path in blamed.into_iter().flat_map(|number| operations[number].containers()) {
            if let ContainerPath::Named(owner, name) = path {
                realm.container(actor_of(owner), name)?;
            }
        }
        Err(error.into())
    })
}

fn fallen(realm: &Realm, items: Vec<NewItem>) -> Outcome {
    Outcome::Loot(items.into_iter().map(|item| item.by_name(realm.inventory().catalog())).collect())
}

fn piles(receipt: &Receipt, operations: usize) -> Outcome {
    let outcome = |number| PileOutcome {
        item: receipt.item(number),
        rest: receipt.rest(number),
        extracted: receipt.extracted(number).map(|it| it.to_save()),
    };
    Outcome::Piles((0..operations).map(outcome).collect())
}
