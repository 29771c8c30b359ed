//! Giving and revoking specs.

use definition_kit::json::{self, is_default};
use gameplay_tags::{Key, OwnedKey};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Ending, Holder, Launch, Spec, Terms, Variables};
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
    fn event(&self, actor: ActorId) -> SpecEvent {
        SpecEvent { actor, ability: self.ability, spec: SpecHandle { actor, serial: self.serial } }
    }
}

impl Step<'_> {
    /// Structure.
    pub(crate) fn give_spec(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        holder: Holder,
        terms: Terms,
    ) -> Serial {
        let def = &self.catalog.abilities()[ability];
        let returning = self.system.work.returning.as_mut();
        let spec = match returning.and_then(|saved| saved.spec(actor, ability, holder, &terms)) {
            Some(saved) => Spec { holder, terms, ..saved },
            None => {
                let (serial, variables) = (self.system.take_serial(), Variables::default());
                Spec { serial, ability, holder, terms, input: def.input, variables }
            }
        };
        let serial = spec.serial;
        self.emit(ActorEvent::AbilityGranted(spec.event(actor)));
        self.system.actors[actor].abilities.insert_spec(spec);
        if def.activate_on_grant && holder != Holder::Once && !self.is_quiet() {
            self.system.work.fresh.push(SpecHandle { actor, serial });
        }
        serial
    }

    /// Structure: gives a learned spec, or updates the one from the same source object.
    pub(crate) fn learn(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        terms: Terms,
        input: Option<InputId>,
    ) -> Serial {
        let abilities = &mut self.system.actors[actor].abilities;
        let known = abilities.specs.iter().find(|spec| {
            (spec.ability, spec.holder) == (ability, Holder::Learned)
                && SourceObject::same(
                    spec.terms.context.source_object(),
                    terms.context.source_object(),
                )
        });
        let serial = match known.map(|spec| spec.serial) {
            Some(serial) => {
                abilities.set_terms(&terms, |spec| spec.serial == serial);
                serial
            }
            None => self.give_spec(actor, ability, Holder::Learned, terms),
        };
        if let Some(spec) = self.system.actors[actor].abilities.spec_mut(serial) {
            spec.input = input.or(spec.input);
        }
        serial
    }

    /// Structure: revokes the specs that match and cancels their runs, and says how many did.
    pub(crate) fn revoke_specs(
        &mut self,
        actor: ActorId,
        matches: impl Fn(&Spec) -> bool,
    ) -> usize {
        let specs = &mut self.system.actors[actor].abilities.specs;
        let revoked: SmallVec<[Spec; 1]> = specs.extract_if(.., |spec| matches(spec)).collect();
        for spec in &revoked {
            let shares_variables =
                self.catalog.abilities()[spec.ability].instancing == Instancing::PerActor;
            let mut runs = SmallVec::<[Serial; 2]>::new();
            for run in self.system.actors[actor]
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
                let cost_its_grant = self.system.work.is_reconciling
                    && self.system.work.paid.contains(&RunHandle { actor, serial });
                if !cost_its_grant {
                    self.end_run(actor, serial, Ending::Cancelled);
                }
            }
            self.emit(ActorEvent::AbilityRevoked(spec.event(actor)));
        }
        revoked.len()
    }

    /// How many new specs wait to activate on grant. A piece of work notes this as it begins, so
    /// that it starts only those that it has given itself, and none in the middle of its caller.
    #[inline]
    pub(crate) fn fresh_mark(&self) -> usize {
        self.system.work.fresh.len()
    }

    #[inline(never)]
    pub(crate) fn take_fresh(&mut self, mark: usize) -> Vec<SpecHandle> {
        let fresh = &mut self.system.work.fresh;
        if fresh.len() > mark { fresh.drain(mark..).collect() } else { Vec::new() }
    }

    /// Tries the specs that have been given since `mark`.
    #[inline]
    pub(crate) fn start_fresh(&mut self, mark: usize) {
        while self.fresh_mark() > mark {
            let fresh = self.take_fresh(mark);
            self.start_specs(fresh);
        }
    }

    pub(crate) fn start_specs(&mut self, specs: Vec<SpecHandle>) {
        for SpecHandle { actor, serial } in specs {
            self.settle();
            self.try_start(actor, serial, &Launch::default());
        }
    }
}
