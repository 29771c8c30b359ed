//! The `Health` set.

use gameplay_tags::TagQueryDef;

use super::{Damage, HealthPools};
use crate::{
    AbilityCatalogBuilder, ActorEvent, AttributeChange, AttributeDef, AttributeHooks, AttributeId,
    AttributeSetDef, EffectDef, ExecutedModifier, GameplayEvent, HookContext, MagnitudeDef,
    ModifierDef,
};

pub(super) const REGEN_BLOCKED: &str = "State.RegenBlocked";

// Positions in the set, as `define` writes it.
const HEALTH: usize = 0;
const MAX_HEALTH: usize = 1;
const SHIELD: usize = 2;
const MAX_SHIELD: usize = 3;
const INCOMING_DAMAGE: usize = 5;
const INCOMING_HEALING: usize = 6;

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
    builder
        .attribute_set("Health", set)
        .hooks("Health", Hooks)
        .effect("damage", deliver("Health.IncomingDamage", "Damage"))
        .effect("heal", deliver("Health.IncomingHealing", "Healing"))
        .effect("health_regen", regen);
}

struct Hooks;

impl AttributeHooks for Hooks {
    fn executed(&self, executed: &mut ExecutedModifier<'_>) {
        if executed.attribute() == executed.siblings()[INCOMING_DAMAGE] {
            take_damage(executed);
        } else if executed.attribute() == executed.siblings()[INCOMING_HEALING] {
            let amount = executed.amount();
            if pools(executed).takes(amount) {
                shift(executed, HEALTH, amount);
            }
        }
    }

    fn changed(&self, change: &mut AttributeChange<'_>) {
        if change.attribute() == change.siblings()[HEALTH]
            && change.old_value() > 0.0
            && change.new_value() <= 0.0
        {
            let actor = change.actor().id();
            change.system.events.emit(ActorEvent::OutOfHealth { actor });
        }
    }
}

/// The current values.
fn pools(context: &HookContext<'_>) -> HealthPools {
    let (actor, set) = (context.actor(), context.siblings());
    let [health, max_health, shield, max_shield] =
        [HEALTH, MAX_HEALTH, SHIELD, MAX_SHIELD].map(|at| actor.attribute(set[at]).unwrap_or(0.0));
    HealthPools { health, max_health, shield, max_shield }
}

/// Moves a base. If another hook has taken the set away, there is nothing to move.
fn shift(context: &mut HookContext<'_>, position: usize, by: f64) {
    let attribute: AttributeId = context.siblings()[position];
    if let Some(base) = context.actor().base(attribute).filter(|_| by != 0.0) {
        let _ = context.set_base(attribute, (base + by).clamp(f64::MIN, f64::MAX));
    }
}

/// Damage is split by current values and taken from the bases. What is reported is read back, so a
/// shield that comes from a lasting modifier absorbs, and is neither lost nor broken.
fn take_damage(executed: &mut ExecutedModifier<'_>) {
    let (amount, spec, before) = (executed.amount(), executed.spec(), pools(executed));
    let Some((absorbed, lost)) = before.split(amount) else { return };
    shift(executed, SHIELD, -absorbed);
    shift(executed, HEALTH, -lost);
    let damage = Damage::between(amount, before, pools(executed));

    let actor = executed.actor().id();
    let source = spec.context().source().unwrap_or(actor);
    let system = &mut *executed.system;
    let context = spec.context().clone();
    system.events.emit(ActorEvent::DamageReceived {
        actor,
        damage,
        effect: spec.effect(),
        context,
    });

    let tags = system.catalog.0.damage_tags;
    for (to, tag, other) in [
        (actor, tags.taken, source),
        (source, tags.dealt.filter(|_| source != actor), actor),
        (actor, tags.death.filter(|_| damage.depleted), source),
    ] {
        let Some(tag) = tag else { continue };
        let event = GameplayEvent {
            tag,
            other: Some(other).filter(|&other| system.actor(other).is_ok()),
            magnitude: damage.shield_lost + damage.health_lost,
            tags: system.catalog.effects()[spec.effect()].tags().clone(),
            payload: spec.context().payload().cloned(),
        };
        system.queue_event(to, event);
    }
}
