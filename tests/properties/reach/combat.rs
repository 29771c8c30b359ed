//! Notes which of the combat rules a step has put to work.

use panoply::{ActorEvent, ActorView, EffectEvent, ModifierOrigin, Realm, Suppression};
use serde_json::Value;

use crate::common::{Pack, TIE, Verb};

pub(super) const WANTED: &[&str] = &[
    "no_effect",
    "crowded",
    "Event.Kill",
    "Event.Tick",
    "Hit.Crit",
    "a rolled value",
    "a worked-out chance",
    "a formula in apply_if",
    "a worked-out period",
    "a period in events",
    "a granted period in events",
    "a period in events within seconds",
    "a period in seconds within events",
    "an expiry by events",
    "a formula suppresses",
    "a formula suppresses by another actor",
    "a formula removes",
    "a weaker one waits",
    "a weaker one resumes",
    "ends with source",
    "ends with activation",
    "ends with grant",
    "a pool drains",
    "a pool empties",
    "a typed bonus is outdone",
    "an attribute follows",
    "a formula in activate_if",
    "a proc",
    "a cast lands",
    "a cast is cancelled",
    "a charge is missing",
    "a last charge is used",
    "a cooldown in events",
];

pub(super) struct Moment<'a> {
    pub(super) pack: &'a Pack,
    pub(super) verb: Verb,
    pub(super) before: &'a Realm,
    pub(super) after: &'a Realm,
}

impl Moment<'_> {
    fn effect(&self, event: &EffectEvent) -> (&str, &Value) {
        let name = self.after.system().catalog().effects().name(event.effect);
        (name, &self.pack.tree["effects"][name])
    }

    pub(super) fn note_event(&self, event: &ActorEvent, note: &mut impl FnMut(&str)) {
        use ActorEvent::*;

        let (catalog, id) = (self.after.system().catalog(), event.actor());
        let (Ok(before), Ok(after)) = (self.before.actor(id), self.after.actor(id)) else { return };
        let ability = |id| &self.pack.tree["abilities"][catalog.abilities().name(id)];
        let was_cast = |run| before.casts().any(|cast| cast.run == run);
        let was = |it: &EffectEvent| it.handle.and_then(|handle| before.effect(handle));
        let mut when = |holds: bool, what: &str| {
            if holds {
                note(what);
            }
        };
        match event {
            Gameplay { event, .. } => {
                when(true, catalog.tags().name(event.tag));
                when(event.tags.names(catalog.tags()).contains(&"Hit.Crit"), "Hit.Crit");
            }
            EffectDetails { effect, values, .. } => {
                let (definition, roll) = (self.effect(effect).1, catalog.value_names().get("Roll"));
                when(roll.and_then(|it| values.get(it)).is_some(), "a rolled value");
                when(definition["chance"].is_string(), "a worked-out chance");
                when(definition["apply_if"].is_string(), "a formula in apply_if");
            }
            EffectExecuted(it) => {
                let Some(active) = was(it) else { return };
                let [period, duration] = ["period", "duration"].map(|key| &self.effect(it).1[key]);
                let (ticks, turns) = (self.verb == Verb::Tick, self.verb == Verb::Turn);
                when(ticks && period.is_string(), "a worked-out period");
                when(
                    ticks && period.is_number() && duration.is_object(),
                    "a period in seconds within events",
                );
                if turns && period.is_object() {
                    when(true, "a period in events");
                    when(active.is_granted(), "a granted period in events");
                    when(duration.is_number(), "a period in events within seconds");
                }
            }
            EffectSuppressed(it) if was(it).is_some() => {
                let formula = self.effect(it).1["active_if"].as_str().unwrap_or_default();
                when(formula.contains("target."), "a formula suppresses");
                when(
                    formula.contains("source.") && it.source != id,
                    "a formula suppresses by another actor",
                );
            }
            EffectResumed(it) => {
                let was_weaker =
                    was(it).and_then(|it| it.suppression()) == Some(Suppression::Outranked);
                when(
                    was_weaker && self.effect(it).1["stacking"]["by"] == "strongest",
                    "a weaker one resumes",
                );
            }
            EffectRemoved { effect, premature: false, .. } => {
                when(self.effect(effect).1["duration"].is_object(), "an expiry by events");
            }
            EffectRemoved { effect, .. } if self.verb != Verb::Remove => {
                let (name, definition) = self.effect(effect);
                let cause = definition["ends_with"].as_str().unwrap_or_default();
                when(name.ends_with(TIE), &format!("ends with {cause}"));
                when(
                    !cause.is_empty() && self.after.actor(effect.source).is_err(),
                    "ends with source",
                );
                when(
                    [Verb::SetBase, Verb::Fate, Verb::Equip].contains(&self.verb)
                        && definition["absorbs"].is_null()
                        && definition["remove_if"].is_string(),
                    "a formula removes",
                );
            }
            DamageReceived { .. } => {
                for pool in before.effects().filter(|it| it.absorb().is_some()) {
                    match after.effect(pool.handle()) {
                        Some(now) => when(now.absorb() < pool.absorb(), "a pool drains"),
                        None => when(self.verb == Verb::Fate, "a pool empties"),
                    }
                }
            }
            AbilityActivated(it) => {
                when(ability(it.ability)["trigger_from"] == "own_item", "a proc");
                when(ability(it.ability)["activate_if"].is_string(), "a formula in activate_if");
            }
            AbilityCommitted(it) => {
                let (definition, left) = (ability(it.ability), after.charges(it.ability));
                when(was_cast(it.run), "a cast lands");
                when(definition["cooldown"].is_object(), "a cooldown in events");
                if definition["charges"].as_u64() > Some(1) {
                    when(left == Some(1), "a charge is missing");
                    when(left == Some(0), "a last charge is used");
                }
            }
            AbilityCancelled(it) => when(was_cast(it.run), "a cast is cancelled"),
            _ => {}
        }
    }
}

pub(super) fn note_state(actor: ActorView<'_>, note: &mut impl FnMut(&str)) {
    let is_outranked =
        actor.effects().filter(|it| it.suppression() == Some(Suppression::Outranked));
    is_outranked.filter(|it| !it.is_granted()).for_each(|_| note("a weaker one waits"));
    for modifier in actor.attributes().flat_map(|(it, _)| actor.explain(it).unwrap().modifiers) {
        if modifier.bonus_type.is_some() && !modifier.is_tagged && !modifier.counts {
            note("a typed bonus is outdone");
        }
        if matches!(modifier.origin, ModifierOrigin::Follows) && modifier.value != 0.0 {
            note("an attribute follows");
        }
    }
}
