//! What a grant or a set's bonus gives, compiled.

use ability_system::__private::Grantable;
use ability_system::{AbilityCatalog, AbilityId, AttributeSetId, EffectId};
use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;

use super::unnamed::Place;
use crate::definition::GiftDef;

/// What a grant, or a set's bonus, gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Granted {
    /// An infinite effect.
    Effect(EffectId),
    /// An ability.
    Ability(AbilityId),
    /// An attribute set.
    AttributeSet(AttributeSetId),
}

/// Compiles the gift that is written at `place`.
pub(super) fn compile(
    checker: &mut Checker,
    catalog: &AbilityCatalog,
    place: Place<'_>,
    def: GiftDef<'_>,
) -> Option<Granted> {
    match (def.effect, def.ability, def.attribute_set, def.modifiers) {
        (Some(name), None, None, None) => checker.at("effect", |checker| {
            let id = catalog.effects().refer(checker, name)?;
            if let Some(obstacle) = catalog.effects().get(id)?.obstacle_to_granting() {
                checker.error(format!("the effect `{name}` cannot be granted: {obstacle}")).advise(
                    "a granted effect needs duration = \"infinite\", and must depend on nothing but \
                     the present state; `active_if` can switch it on and off",
                );
            }
            Some(Granted::Effect(id))
        }),
        (None, Some(name), None, None) => {
            checker.at("ability", |c| catalog.abilities().refer(c, name)).map(Granted::Ability)
        }
        (None, None, Some(name), None) => checker
            .at("attribute_set", |checker| catalog.attribute_sets().refer(checker, name))
            .map(Granted::AttributeSet),
        (None, None, None, Some(_)) => {
            let (id, effect) = catalog.effects().find(place.effect()).ok()?;
            if let Some(obstacle) = effect.obstacle_to_granting() {
                (checker.error(format!("this cannot be granted: {obstacle}")))
                    .advise("what gear gives must depend on nothing but the present state");
            }
            Some(Granted::Effect(id))
        }
        _ => {
            checker.error(
                "this needs exactly one of `effect`, `modifiers`, `ability` and `attribute_set`",
            );
            None
        }
    }
}
