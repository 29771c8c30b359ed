//! The `Stamina` set.

use gameplay_tags::TagQueryDef;

use crate::catalog::Interests;
use crate::save::Audiences;
use crate::{
    AbilityCatalogBuilder, ActorEvent, AttributeChange, AttributeDef, AttributeHooks,
    AttributeSetDef, EffectDef, ModifierDef,
};

pub(super) const REGEN_BLOCKED: &str = "State.StaminaRegenBlocked";

pub(super) fn define(builder: &mut AbilityCatalogBuilder) {
    let set = AttributeSetDef::new()
        .attribute("Stamina", AttributeDef::new(100.0).min(0.0).max("MaxStamina"))
        .attribute("MaxStamina", AttributeDef::new(100.0).min(0.0))
        .attribute("StaminaRegenRate", 0.0);
    let regen = EffectDef::infinite()
        .period(0.25)
        .modifier(ModifierDef::add("Stamina.Stamina", "target.Stamina.StaminaRegenRate * 0.25"))
        .active_if(TagQueryDef::new().none([REGEN_BLOCKED]));
    let interests = Interests { executed: &[], changed: &["Stamina"] };
    builder
        .attribute_set("Stamina", set)
        .built_in_hooks("Stamina", Hooks, interests)
        .effect("stamina_regen", regen);
}

struct Hooks;

impl AttributeHooks for Hooks {
    fn changed(&self, change: &mut AttributeChange<'_>) {
        if change.old_value() > 0.0 && change.new_value() <= 0.0 {
            let event = ActorEvent::OutOfStamina { actor: change.actor().id() };
            let stamina = change.attribute();
            change.system.emit_and_pass_on(event, |it| Audiences::of_attribute(it, stamina));
        }
    }
}
