//! What a grant would give, worked out for a tooltip.

use gameplay_tags::__private::DenseId;
use gameplay_tags::{Tag, TagQuery};

use super::Grant;
use crate::actor::Actor;
use crate::catalog::{Magnitude, Modifier, Price};
use crate::effect::{Inputs, Moment};
use crate::formula::Input;
use crate::id::BonusType;
use crate::timer::Phase;
use crate::values::finite;
use crate::{AbilityId, AbilitySystem, ActorId, ActorView, AttributeId, EffectId, EffectSpec, Op};

/// Works out the numbers of effects and abilities on the terms of a grant, and changes nothing.
///
/// A number is `None` if it rolls dice, or reads an actor that is not there or is hidden.
#[derive(Clone, Copy, Debug)]
pub struct Appraisal<'a> {
    /// The system.
    pub system: &'a AbilitySystem,
    /// Whom it would be granted to.
    pub wearer: Option<ActorView<'a>>,
    /// The terms.
    pub grant: Grant<'a>,
}

/// One modifier of an effect.
#[derive(Clone, Copy, Debug)]
pub struct AppraisedModifier<'a> {
    /// What it changes.
    pub attribute: AttributeId,
    /// What it does.
    pub op: Op,
    /// Its value.
    pub value: Option<f64>,
    /// Its type of bonus.
    pub bonus_type: Option<&'a str>,
    /// Its `for`.
    pub only_for: Option<&'a TagQuery>,
}

/// A period, a cooldown or a cast time.
#[derive(Clone, Copy, Debug)]
pub struct AppraisedSpan {
    /// How many seconds or events it is.
    pub length: Option<f64>,
    /// The event that it counts, unless it is in seconds.
    pub event: Option<Tag>,
}

impl<'a> Appraisal<'a> {
    /// An effect's modifiers. Those that have a `for` come last.
    pub fn modifiers(self, effect: EffectId) -> Vec<AppraisedModifier<'a>> {
        let (catalog, def) = (&self.system.catalog, &self.system.catalog.effects()[effect]);
        let tagged = def.tagged_modifiers.iter().map(|(modifier, query)| (modifier, Some(query)));
        let appraise = |(modifier, only_for): (&Modifier, _)| AppraisedModifier {
            attribute: modifier.attribute,
            op: modifier.op,
            value: self.value(effect, &modifier.magnitude),
            bonus_type: (modifier.bonus_type)
                .map(|it| catalog.0.bonus_types.name(BonusType::from_index(it.get() - 1))),
            only_for,
        };
        def.modifiers.iter().map(|modifier| (modifier, None)).chain(tagged).map(appraise).collect()
    }

    /// An effect's period, if it has one.
    pub fn period(self, effect: EffectId) -> Option<AppraisedSpan> {
        self.span(effect, Phase::Period)
    }

    /// How much an ability takes of each attribute.
    pub fn cost(self, ability: AbilityId) -> Vec<(AttributeId, Option<f64>)> {
        let cost = self.system.catalog.abilities()[ability].cost;
        cost.map_or_else(Vec::new, |cost| self.price(Price(cost)))
    }

    /// How much a price takes of each attribute.
    pub fn price(self, Price(cost): Price) -> Vec<(AttributeId, Option<f64>)> {
        let modifiers = self.modifiers(cost.effect());
        modifiers.iter().map(|it| (it.attribute, cost.taken(it.op, it.value))).collect()
    }

    /// An ability's cooldown, if it has one that ends.
    pub fn cooldown(self, ability: AbilityId) -> Option<AppraisedSpan> {
        self.span(self.system.catalog.abilities()[ability].cooldown?, Phase::Expiry)
    }

    /// An ability's cast time, if it has one.
    pub fn cast_time(self, ability: AbilityId) -> Option<AppraisedSpan> {
        self.span(self.system.catalog.abilities()[ability].cast_time?, Phase::Expiry)
    }

    fn span(self, effect: EffectId, phase: Phase) -> Option<AppraisedSpan> {
        let span = self.system.catalog.effects()[effect].span(phase)?;
        let event = span.event_clock().map(|clock| clock.event);
        Some(AppraisedSpan { length: self.value(effect, span.magnitude()), event })
    }

    fn value(self, effect: EffectId, magnitude: &Magnitude) -> Option<f64> {
        let (system, def) = (self.system, &self.system.catalog.effects()[effect]);
        let nobody = Actor::new(ActorId::new(u32::MAX, 0));
        let state = self.wearer.map_or(&nobody, |wearer| wearer.state);
        let mut spec = EffectSpec::new(effect, self.grant.terms(state.id));
        if let Some(wearer) = self.wearer {
            system.capture_source(&mut spec);
            spec.capture_target(def, wearer);
        }
        let is_known = |input| match input {
            Input::Value(name) => {
                spec.values.get(name).is_some() || def.values.iter().all(|it| it.name != name)
            }
            Input::Attribute(_) | Input::HasTag(..) => {
                self.wearer.is_some_and(|it| it.knows(input, &spec))
            }
            _ => true,
        };
        let inputs = Inputs::new(system, state, &spec, Moment::OnTheSpot);
        magnitude
            .inputs()
            .into_iter()
            .all(is_known)
            .then(|| finite(inputs.evaluate(magnitude, None)))?
    }
}
