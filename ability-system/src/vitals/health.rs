//! The `Health` set.

use gameplay_tags::{Tag, TagQueryDef, TagSet};

use super::{Damage, HealthPools};
use crate::ability::Sender;
use crate::catalog::Interests;
use crate::effect::{self, Removal};
use crate::save::Audiences;
use crate::{
    AbilityCatalogBuilder, AbilitySystem, ActorEvent, ActorId, AttributeChange, AttributeDef,
    AttributeHooks, AttributeId, AttributeSetDef, EffectDef, EffectSpec, ExecutedModifier,
    GameplayEvent, HookContext, MagnitudeDef, ModifierDef,
};

pub(crate) const DAMAGE: &str = "damage";
pub(super) const REGEN_BLOCKED: &str = "State.RegenBlocked";

// Positions in the set, as `define` writes it.
const HEALTH: usize = 0;
const SHIELD: usize = 2;
const INCOMING_DAMAGE: usize = 5;
const INCOMING_HEALING: usize = 6;

/// The ids at those positions. A table of attributes may add further ones after them.
pub(crate) type Set = [AttributeId; 7];

pub(super) fn define(builder: &mut AbilityCatalogBuilder) {
    let set = AttributeSetDef::new()
        .attribute("Health", AttributeDef::new(100.0).min(0.0).max("MaxHealth"))
        .attribute("MaxHealth", AttributeDef::new(100.0).min(1.0))
        .attribute("Shield", AttributeDef::new(0.0).min(0.0).max("MaxShield"))
        .attribute("MaxShield", AttributeDef::new(0.0).min(0.0))
        .attribute("HealthRegenRate", 0.0)
        .attribute("IncomingDamage", AttributeDef::meta())
        .attribute("IncomingHealing", AttributeDef::meta());
    let deliver = |attribute, value| {
        EffectDef::instant()
            .modifier(ModifierDef::add(attribute, MagnitudeDef::set_by_caller(value)))
    };
    let regen = EffectDef::infinite()
        .period(0.5)
        .modifier(ModifierDef::add("Health.IncomingHealing", "target.Health.HealthRegenRate * 0.5"))
        .active_if(TagQueryDef::new().none([REGEN_BLOCKED]));
    let executed = &["Health", "IncomingDamage", "IncomingHealing"];
    builder
        .attribute_set("Health", set)
        .built_in_hooks("Health", Hooks, Interests { executed, changed: &["Health"] })
        .effect(DAMAGE, deliver("Health.IncomingDamage", "Damage"))
        .effect("heal", deliver("Health.IncomingHealing", "Healing"))
        .effect("health_regen", regen);
}

struct Hooks;

impl AttributeHooks for Hooks {
    fn executed(&self, executed: &mut ExecutedModifier<'_>) {
        let Some(set) = &executed.catalog.0.health_set else { return };
        if executed.attribute() == set[INCOMING_DAMAGE] {
            take_damage(executed, set);
        } else if executed.attribute() == set[INCOMING_HEALING] {
            let amount = executed.amount();
            if amount > 0.0 && pools(executed, set).is_alive() {
                shift(executed, set[HEALTH], amount);
            }
        } else if executed.actor().is_dead() {
            let (actor, spec) = (executed.actor().id(), executed.spec());
            executed.system.announce_death(actor);
            executed.system.blame(actor, spec);
        }
    }

    fn changed(&self, change: &mut AttributeChange<'_>) {
        let (was_alive, is_alive) = (change.old_value() > 0.0, change.new_value() > 0.0);
        if was_alive != is_alive {
            let actor = change.actor().id();
            if was_alive {
                let (event, health) = (ActorEvent::OutOfHealth { actor }, change.attribute());
                change.system.emit_and_pass_on(event, |it| Audiences::of_attribute(it, health));
            }
            change.system.announce_death(actor);
        }
    }
}

/// The current values. The maximums are left to the bounds of the attributes.
#[inline(always)]
fn pools(context: &HookContext<'_>, set: &Set) -> HealthPools {
    let attributes = &context.actor().state.attributes;
    let current = |at: usize| attributes.current(set[at]).unwrap_or(0.0);
    let (health, shield) = (current(HEALTH), current(SHIELD));
    HealthPools { health, shield, max_health: f64::MAX, max_shield: f64::MAX }
}

/// Moves a base. If another hook has taken the set away, there is nothing to move.
#[inline(always)]
fn shift(context: &mut HookContext<'_>, attribute: AttributeId, by: f64) {
    if by != 0.0 {
        context.write_base(attribute, |base| (base + by).clamp(f64::MIN, f64::MAX));
    }
}

/// Damage is split by current values and taken from the bases. What is reported is read back, so a
/// shield that comes from a lasting modifier absorbs, and is neither lost nor broken.
fn take_damage(executed: &mut ExecutedModifier<'_>, set: &Set) {
    let (amount, spec, tags) = (executed.amount(), executed.spec(), executed.tags());
    let (actor, before) = (executed.actor, pools(executed, set));
    if !(amount > 0.0 && before.is_alive()) {
        return;
    }
    let mut emptied = Vec::new();
    let rest = effect::absorb(executed.system, actor, amount, tags, &mut emptied);
    let (absorbed, lost) = before.split(rest);
    shift(executed, set[SHIELD], -absorbed);
    shift(executed, set[HEALTH], -lost);
    let mut damage = Damage::between(amount, before, pools(executed, set));
    damage.shield_lost += amount - rest;

    let source = spec.context().source().unwrap_or(actor);
    let lost_from = [set[HEALTH], set[SHIELD]];
    let system = &mut *executed.system;
    let effect = spec.effect();
    let context = spec.context().clone();
    let event = ActorEvent::DamageReceived { actor, damage, effect, context, tags: tags.clone() };
    system.emit_and_pass_on(event, |it| Audiences::of_damage(it, actor, lost_from, effect));

    let kills = damage.depleted && system.has_just_died(actor);
    let hit =
        Hit { actor, source, spec, tags, lost: damage.shield_lost + damage.health_lost, kills };
    let events = &executed.catalog.0.damage_tags;
    hit.tell(executed.system, events.taken, events.dealt);
    if kills {
        hit.tell_of_death(executed.system, events.death, events.kill);
    }
    for &serial in &emptied {
        executed.step(|step| effect::remove(step, actor, serial, Removal::Removed));
    }
}

/// Damage that has been done.
#[derive(Clone, Copy)]
struct Hit<'a> {
    actor: ActorId,
    source: ActorId,
    spec: &'a EffectSpec,
    tags: &'a TagSet,
    lost: f64,
    kills: bool,
}

impl Hit<'_> {
    /// Sends its actor the event of what it has `suffered`, and another source that of what it has `done`.
    #[inline(always)]
    fn tell(&self, system: &mut AbilitySystem, suffered: Option<Tag>, done: Option<Tag>) {
        let &Self { actor, source, .. } = self;
        if let Some(tag) = suffered {
            let other = system.actor(source).is_ok().then_some(source);
            self.send(system, (actor, other), tag, self.kills);
        }
        if let Some(tag) = done.filter(|_| source != actor) {
            self.send(system, (source, Some(actor)), tag, false);
        }
    }

    #[cold]
    fn tell_of_death(self, system: &mut AbilitySystem, death: Option<Tag>, kill: Option<Tag>) {
        system.blame(self.actor, self.spec);
        self.tell(system, death, kill);
    }

    #[inline(always)]
    fn send(
        &self,
        system: &mut AbilitySystem,
        (to, other): (ActorId, Option<ActorId>),
        tag: Tag,
        has_killed: bool,
    ) {
        let sender = Sender { has_killed, ..Sender::of(self.spec) };
        let (payload, tags) = (self.spec.context().payload().cloned(), self.tags.clone());
        system.queue_event(
            to,
            GameplayEvent { tag, other, magnitude: self.lost, tags, payload },
            sender,
        );
    }
}
