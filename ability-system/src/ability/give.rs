//! Giving and revoking specs.

use definition_kit::json::{self, is_default};
use gameplay_tags::__private::Resolve;
use gameplay_tags::{Key, OwnedKey};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Ending, Holder, Owed, Spec, Terms, Variables, end_run};
use crate::effect::{self, Anchor};
use crate::id::Serial;
use crate::step::Step;
use crate::values::finite;
use crate::{
    AbilityCatalog, AbilityId, ActorError, ActorEvent, ActorId, ActorView, InputId, Instancing,
    RunHandle, SourceObject, SpecEvent, SpecHandle,
};

/// An ability to learn, and how. A name or an id is one already, at level 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Learning {
    ability: OwnedKey<AbilityId>,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "json::float")]
    level: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    input: Option<OwnedKey<InputId>>,
    #[serde(skip_serializing_if = "is_default")]
    source_object: Option<SourceObject>,
}

impl Learning {
    /// This ability, at level 1.
    pub fn new(ability: impl Key<AbilityId>) -> Self {
        Self { ability: ability.to_ref(), level: None, input: None, source_object: None }
    }

    /// Its level.
    pub fn level(self, level: f64) -> Self {
        Self { level: Some(level), ..self }
    }

    /// The input that it is bound to, in place of the ability's own.
    pub fn input(self, input: impl Key<InputId>) -> Self {
        Self { input: Some(input.to_ref()), ..self }
    }

    /// What it acts for. Two source objects give two specs.
    pub fn source_object(self, object: impl Into<SourceObject>) -> Self {
        Self { source_object: Some(object.into()), ..self }
    }

    /// The same with names in place of the catalog's ids, so that it can be serialized.
    pub fn by_name(self, catalog: &AbilityCatalog) -> Self {
        let ability = self.ability.by_name(|id| catalog.abilities().name(id));
        let input = self.input.map(|input| input.by_name(|id| catalog.inputs().name(id)));
        Self { ability, input, ..self }
    }

    pub(crate) fn resolve(
        self,
        actor: ActorView<'_>,
    ) -> Result<(AbilityId, Terms, Option<InputId>), ActorError> {
        let (ability, _) = actor.catalog().abilities().find(self.ability)?;
        let mut terms = Terms::plain(actor.id());
        terms.level = finite(self.level.unwrap_or(1.0)).ok_or(ActorError::BadValue)?;
        terms.context.source_object = self.source_object;
        Ok((ability, terms, self.input.map(|input| input.intern_in(actor.catalog().inputs()))))
    }
}

impl<K: Key<AbilityId>> From<K> for Learning {
    fn from(ability: K) -> Self {
        Self::new(ability)
    }
}

impl Spec {
    pub(crate) fn event(&self, actor: ActorId) -> SpecEvent {
        SpecEvent { actor, ability: self.ability, spec: SpecHandle { actor, serial: self.serial } }
    }
}

/// Gives an actor a spec. In a load, it takes over the age and variables that it had.
pub(crate) fn give_spec(
    step: &mut Step<'_>,
    actor: ActorId,
    ability: AbilityId,
    holder: Holder,
    terms: Terms,
) -> Serial {
    let def = &step.catalog.abilities()[ability];
    let saved_grants = step.system.scratch.saved_grants.as_mut();
    let spec = match saved_grants.and_then(|saved| saved.spec(actor, ability, holder, &terms)) {
        Some(saved) => Spec { holder, terms, ..saved },
        None => {
            let (serial, variables) = (step.system.take_serial(), Variables::default());
            let owed = (def.activate_on_grant && holder != Holder::Once).then_some(Owed::Try);
            Spec { serial, ability, holder, terms, input: def.input, variables, owed }
        }
    };
    let (serial, is_passive) = (spec.serial, spec.owed.is_some());
    step.emit(ActorEvent::AbilityGranted(spec.event(actor)));
    step.system.actors[actor].abilities.insert_spec(spec);
    match &mut step.system.scratch.saved_grants {
        _ if !is_passive => {}
        Some(loading) => _ = loading.disturbed.insert(actor),
        None => step.system.scratch.todo.passives.push(SpecHandle { actor, serial }),
    }
    serial
}

/// Gives a learned spec, or updates the one from the same source object.
pub(crate) fn learn(
    step: &mut Step<'_>,
    actor: ActorId,
    ability: AbilityId,
    terms: Terms,
    input: Option<InputId>,
) -> Serial {
    let abilities = &mut step.system.actors[actor].abilities;
    let known = abilities.specs.iter().find(|spec| {
        (spec.ability, spec.holder) == (ability, Holder::Learned)
            && SourceObject::same(spec.terms.context.source_object(), terms.context.source_object())
    });
    let serial = match known.map(|spec| spec.serial) {
        Some(serial) => {
            abilities.set_terms(&terms, |spec| spec.serial == serial);
            serial
        }
        None => give_spec(step, actor, ability, Holder::Learned, terms),
    };
    if let Some(spec) = step.system.actors[actor].abilities.spec_mut(serial) {
        spec.input = input.or(spec.input);
    }
    serial
}

/// Revokes the specs that match and cancels their runs, and returns how many did.
pub(crate) fn revoke_specs(
    step: &mut Step<'_>,
    actor: ActorId,
    matches: impl Fn(&Spec) -> bool,
) -> usize {
    revoke_first_specs(step, actor, (0, usize::MAX), matches)
}

/// Revokes one spec, if it is there.
pub(crate) fn revoke_spec(step: &mut Step<'_>, actor: ActorId, serial: Serial) {
    let specs = &step.system.actors[actor].abilities.specs;
    if let Ok(at) = specs.binary_search_by_key(&serial, |spec| spec.serial) {
        revoke_first_specs(step, actor, (at, 1), |_| true);
    }
}

/// Like [`revoke_specs`], but it looks only `from` a position on, and stops at the `most` that can match.
pub(crate) fn revoke_first_specs(
    step: &mut Step<'_>,
    actor: ActorId,
    (mut from, most): (usize, usize),
    matches: impl Fn(&Spec) -> bool,
) -> usize {
    let specs = &mut step.system.actors[actor].abilities.specs;
    let mut revoked = SmallVec::<[Spec; 1]>::new();
    while revoked.len() < most
        && let Some(passed) = specs.range(from..).position(&matches)
    {
        from += passed;
        revoked.extend(specs.remove(from));
    }
    for spec in &revoked {
        let shares_variables =
            step.catalog.abilities()[spec.ability].instancing == Instancing::PerActor;
        let mut runs = SmallVec::<[Serial; 2]>::new();
        for run in step.system.actors[actor]
            .abilities
            .runs
            .iter_mut()
            .filter(|run| run.spec == spec.serial)
        {
            if shares_variables {
                run.variables = spec.variables.clone();
            }
            runs.push(run.serial);
        }
        for serial in runs {
            if !step.system.scratch.todo.grants.spares(RunHandle { actor, serial }) {
                end_run(step, actor, serial, Ending::Cancelled);
            }
        }
        step.emit(ActorEvent::AbilityRevoked(spec.event(actor)));
        // A restore revokes grants and gives them again, and then sees which are missing.
        match &mut step.system.scratch.saved_grants {
            Some(loading) => _ = loading.disturbed.insert(actor),
            None => effect::end_tied(step, actor, Anchor::Spec(spec.serial)),
        }
    }
    revoked.len()
}
