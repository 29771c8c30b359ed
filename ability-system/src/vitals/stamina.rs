//! The `Stamina` set.

use gameplay_tags::TagQueryDef;

use crate::{
    AbilityCatalogBuilder, ActorEvent, AttributeChange, AttributeDef, AttributeHooks,
    AttributeSetDef, EffectDef, ModifierDef,
};

pub(super) const REGEN_BLOCKED: &str = "State.StaminaRegenBlocked";

/// Its position in the set, as `define` writes it.
const STAMINA: usize = 0;

pub(super) fn define(builder: &mut AbilityCatalogBuilder) {
    let set = AttributeSetDef::new()
        .attribute("Stamina", AttributeDef::new(100.0).min(0.0).max("MaxStamina"))
        .attribute("MaxStamina", AttributeDef::new(100.0).min(0.0))
        .attribute("StaminaRegenRate", 0.0);
    let regen = EffectDef::infinite()
        .period(0.25)
        .modifier(ModifierDef::add("Stamina.Stamina", "target.Stamina.StaminaRegenRate * 0.25"))
        .active_if(TagQueryDef::new().none([REGEN_BLOCKED]));
    builder.attribute_set("Stamina", set).hooks("Stamina", Hooks).effect("stamina_regen", regen);
}

struct Hooks;

impl AttributeHooks for Hooks {
    fn changed(&self, change: &mut AttributeChange<'_>) {
        if change.attribute() == change.siblings()[STAMINA]
            && change.old_value() > 0.0
            && change.new_value() <= 0.0
        {
            let actor = change.actor().id();
            change.system.events.emit(ActorEvent::OutOfStamina { actor });
        }
    }
}
