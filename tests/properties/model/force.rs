//! Which effects are in force.

use panoply::{ActorView, Suppression};
use serde_json::Value;

use super::formula::is_true;
use super::{Held, Model, holds, key, list, names};

impl<'a> Model<'a> {
    /// An actor's lasting effects, the strongest first, and none of them in force yet.
    fn lasting_effects(&self, actor: ActorView<'a>) -> Vec<Held> {
        let catalog = actor.catalog();
        let applied = actor.effects().filter(|effect| !effect.is_granted()).map(|effect| {
            let value = |name| effect.spec().value(catalog.value_names().get(name)?);
            Held {
                name: catalog.effects().name(effect.effect()).to_owned(),
                key: key(effect.source_object()),
                level: effect.spec().level(),
                pointer: None,
                numbers: ["Rank", "Roll", "Edge", "Power"]
                    .into_iter()
                    .filter_map(|name| Some((format!("item.{name}"), value(name)?)))
                    .collect(),
                stacks: effect.stacks(),
                source: effect.spec().context().source().unwrap_or(actor.id()),
                applied: Some(effect.handle()),
                is_in_force: false,
            }
        });
        let mut grants = self.grants(actor, "effect");
        grants.sort_by(|a, b| a.key.cmp(&b.key));
        let mut effects: Vec<_> = grants.into_iter().chain(applied).collect();
        effects.sort_by(|a, b| b.level.partial_cmp(&a.level).unwrap());
        effects
    }

    /// Nothing depends on itself, so judging all effects again and again comes to rest.
    pub(super) fn settle(&mut self) {
        let actors = Vec::from_iter(self.realm.system().actors());
        self.effects = actors.iter().map(|&it| (it.id(), self.lasting_effects(it))).collect();
        self.values.get_mut().clear();
        loop {
            let verdicts = Vec::from_iter(actors.iter().map(|&it| (it.id(), self.judge(it))));
            let mut has_changed = false;
            for (actor, verdicts) in verdicts {
                for (effect, verdict) in
                    self.effects.get_mut(&actor).unwrap().iter_mut().zip(verdicts)
                {
                    has_changed |= std::mem::replace(&mut effect.is_in_force, verdict) != verdict;
                }
            }
            if !has_changed {
                return;
            }
            self.values.get_mut().clear();
        }
    }

    fn judge(&self, actor: ActorView<'a>) -> Vec<bool> {
        let mut rivals_in_force = Vec::new();
        let judge = |effect: &'_ Held| {
            let stacking = &self.definition(effect)["stacking"];
            let limit = match stacking["limit"].as_u64() {
                _ if effect.applied.is_some() && stacking["by"] != "strongest" => {
                    return !self.is_suppressed(actor, effect);
                }
                None if stacking["by"] == "strongest" => 1,
                None | Some(0) => usize::MAX,
                Some(limit) => limit as usize,
            };
            let stronger = rivals_in_force.iter().filter(|&name| *name == effect.name).count();
            let is_in_force = stronger < limit && !self.is_suppressed(actor, effect);
            rivals_in_force.extend(is_in_force.then(|| effect.name.clone()));
            is_in_force
        };
        self.effects[&actor.id()].iter().map(judge).collect()
    }

    /// Whether its condition or an immunity keeps it out of force.
    fn is_suppressed(&self, actor: ActorView<'a>, effect: &Held) -> bool {
        let definition = self.definition(effect);
        let matches = |query: &Value| {
            let is_named =
                query["effects"].is_null() || names(&query["effects"]).any(|it| it == effect.name);
            is_named && holds(&query["tags"], &Vec::from_iter(names(&definition["tags"])))
        };
        let mut in_force = self.effects[&actor.id()].iter().filter(|other| other.is_in_force);
        let is_immune = effect.applied.is_none()
            && in_force.any(|other| list(&self.definition(other)["immune_to"]).iter().any(matches));
        let is_active = self.condition(actor, effect, "active_if").unwrap_or_else(|| {
            self.has_asked_realm.set(true);
            let found = effect.applied.and_then(|it| actor.effect(it)).unwrap();
            found.suppression() != Some(Suppression::Condition)
        });
        is_immune || !is_active
    }

    /// `None` if it reads a source that has gone.
    pub(super) fn condition(&self, actor: ActorView<'a>, effect: &Held, key: &str) -> Option<bool> {
        match &self.definition(effect)[key] {
            Value::Null => Some(key == "active_if"),
            Value::String(formula) => self.formula(actor, Some(effect), formula).map(is_true),
            query => Some(holds(query, &self.tags(actor))),
        }
    }
}
