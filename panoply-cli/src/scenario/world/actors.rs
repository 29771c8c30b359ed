//! Commands to one actor.

use panoply::{
    Activation, ActorId, Application, EffectQuery, EffectQueryDef, Learning, NewEvent, TagQueryDef,
    item_key,
};

use super::World;
use crate::scenario::Refusal;
use crate::scenario::command::ActorCommand;

impl World {
    pub(super) fn command_actor(
        &mut self,
        label: &str,
        command: &ActorCommand,
    ) -> Result<(), Refusal> {
        use ActorCommand::*;
        let id = self.live_actor(label)?;
        match command {
            Despawn => _ = self.realm.despawn(id)?,
            Link { to } => self.realm.link(id, self.live_actor(to)?)?,
            Unlink => self.realm.unlink(id)?,
            EndPlay => self.realm.actor_mut(id)?.end_play(),
            BeginPlay => self.realm.actor_mut(id)?.begin_play(),
            Reconcile => self.realm.reconcile(id)?,
            SetBase { attribute, value } => {
                self.realm.actor_mut(id)?.set_base(attribute.as_str(), *value)?;
            }
            AddTag { tag, replicate: false } => self.realm.actor_mut(id)?.add_tag(tag.as_str())?,
            AddTag { tag, replicate: true } => {
                self.realm.actor_mut(id)?.add_replicated_tag(tag.as_str())?;
            }
            RemoveTag { tag } => self.realm.actor_mut(id)?.remove_tag(tag.as_str())?,
            Apply { effect, level, source, values } => {
                let application = self.application(effect, source.as_deref(), values)?;
                self.realm.actor_mut(id)?.apply(application.level(*level))?;
            }
            Remove { effect, stacks } => {
                let stacks = stacks.map_or(Ok(u64::MAX), |stacks| stacks.amount())?;
                let stacks = stacks.try_into().unwrap_or(u32::MAX);
                self.realm.actor_mut(id)?.remove_stacks(effect.as_str(), stacks)?;
            }
            Dispel { tag } => {
                let query = self.effects_tagged(tag)?;
                self.realm.actor_mut(id)?.remove_matching(&query);
            }
            Learn { ability, level } => {
                self.realm.actor_mut(id)?.learn(Learning::new(ability.as_str()).level(*level))?;
            }
            Forget { ability } => _ = self.realm.actor_mut(id)?.forget(ability.as_str())?,
            Activate { ability, targets, item } => {
                let activation = self.activation(ability, targets, item.as_deref())?;
                self.realm.actor_mut(id)?.activate(activation)?;
            }
            Cancel { ability } => _ = self.realm.actor_mut(id)?.cancel(ability.as_str())?,
            Event { tag, other, magnitude } => {
                let mut event = NewEvent::new(tag.as_str()).magnitude(*magnitude);
                if let Some(other) = other {
                    event = event.other(self.live_actor(other)?);
                }
                self.realm.actor_mut(id)?.send_event(event)?;
            }
        }
        Ok(())
    }

    pub(crate) fn live_actor(&self, label: &str) -> Result<ActorId, Refusal> {
        let actor = self.realm.actor(self.labels.actor(label));
        let gone = format!("`{label}` does not exist");
        actor.map(|actor| actor.id()).map_err(|error| Refusal::new(error.reason(), gone))
    }

    fn application(
        &self,
        effect: &str,
        source: Option<&str>,
        values: &[(String, f64)],
    ) -> Result<Application, Refusal> {
        let mut application = Application::new(effect);
        if let Some(source) = source {
            application = application.source(self.live_actor(source)?);
        }
        Ok(values.iter().fold(application, |it, (name, value)| it.value(name.as_str(), *value)))
    }

    fn activation(
        &self,
        ability: &str,
        targets: &[String],
        item: Option<&str>,
    ) -> Result<Activation, Refusal> {
        let mut activation = Activation::new(ability);
        for target in targets {
            activation = activation.target(self.live_actor(target)?);
        }
        if let Some(label) = item {
            let item = self.realm.inventory().item(self.labels.item(label));
            let gone = || Refusal::new("no_such_item", format!("`{label}` does not exist"));
            activation = activation.source_key(item_key(item.ok_or_else(gone)?.id()));
        }
        Ok(activation)
    }

    fn effects_tagged(&self, tag: &str) -> Result<EffectQuery, Refusal> {
        let query = EffectQueryDef::new().tags(TagQueryDef::new().any([tag]));
        let query = self.realm.system().catalog().effect_query(&query);
        query.map_err(|problems| Refusal::new("bad_value", problems))
    }
}
