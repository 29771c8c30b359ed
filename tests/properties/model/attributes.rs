//! Current values, from bases and what is in force.
//!
//! `None` is a value that the present state does not show: one that rests on a snapshot, or on a
//! source that has gone. What reads such a value takes the realm's word for it.

use std::sync::LazyLock;

use panoply::ActorView;
use serde_json::{Value, json};

use super::sheet::number_in;
use super::{Held, Model, Numbers, formula, holds, is_under, list};
use crate::common::TAGGED_READS;

pub(super) const LAST_CHANNEL: u64 = 9;
/// What `follows` and each of the `bonuses` are short for.
static ADD: LazyLock<Value> = LazyLock::new(|| json!({ "op": "add_base" }));

impl<'a> Model<'a> {
    pub(super) fn check_attributes(&self, actor: ActorView<'a>) {
        for (attribute, found) in actor.attributes() {
            let name = actor.catalog().attributes().name(attribute).rsplit('.').next().unwrap();
            let expected = self.current(actor, name);
            assert!(
                is_close(found, expected),
                "{name} of {actor:?} is not {expected:?}: {:#?}",
                actor.explain(name)
            );

            let has_tagged = self.modifiers(actor, name).any(|(_, it, _)| !it["for"].is_null());
            for &tags in TAGGED_READS {
                let found = actor.attribute_for(attribute, tags.iter().copied()).unwrap();
                let expected =
                    if has_tagged { self.clamped(actor, name, Some(tags)) } else { expected };
                assert!(
                    is_close(found, expected),
                    "{name} of {actor:?} for {tags:?} is {found}, not {expected:?}"
                );
            }
        }
    }

    fn written(&self, name: &str) -> &'a Value {
        let mut sets = self.pack["attribute_sets"].as_object().unwrap().values();
        sets.find_map(|set| set.get(name)).unwrap_or(&Value::Null)
    }

    fn bounds(&self, name: &str) -> (Value, Value) {
        match name {
            "Health" | "Shield" | "Stamina" => (json!(0), json!(format!("Max{name}"))),
            "MaxHealth" => (json!(1), Value::Null),
            "MaxShield" | "MaxStamina" => (json!(0), Value::Null),
            _ => (self.written(name)["min"].clone(), self.written(name)["max"].clone()),
        }
    }

    fn current(&self, actor: ActorView<'a>, name: &str) -> Option<f64> {
        let key = (actor.id(), name.to_owned());
        let known = self.values.borrow().get(&key).copied();
        known.unwrap_or_else(|| {
            let value = self.clamped(actor, name, None);
            self.values.borrow_mut().insert(key, value);
            value
        })
    }

    fn base(&self, actor: ActorView<'a>, name: &str) -> Option<f64> {
        let imagined = self.bases.iter().find(|it| it.0.0 == actor.id() && it.0.1 == name);
        imagined.map_or_else(|| actor.base(name), |it| *it.1)
    }

    fn read(&self, actor: ActorView<'a>, name: &str) -> f64 {
        self.current(actor, name).unwrap_or_else(|| {
            self.has_asked_realm.set(true);
            actor.attribute(name).unwrap_or(0.0)
        })
    }

    fn clamped(&self, actor: ActorView<'a>, name: &str, tags: Option<&[&str]>) -> Option<f64> {
        if self.base(actor, name).is_none() {
            return Some(0.0);
        }
        let bound = |bound: Value, none: f64| match bound.as_str() {
            Some(other) if self.base(actor, other).is_some() => self.read(actor, other),
            _ => bound.as_f64().unwrap_or(none),
        };
        let (min, max) = self.bounds(name);
        let value = self.through(actor, name, LAST_CHANNEL, tags)?;
        Some(value.min(bound(max, f64::INFINITY)).max(bound(min, f64::NEG_INFINITY)))
    }

    /// The lasting modifiers on an attribute that are in force, each with its magnitude.
    fn modifiers(
        &self,
        actor: ActorView<'a>,
        name: &str,
    ) -> impl Iterator<Item = (&Held, &'a Value, &'a Value)> {
        let lasting = |it: &&Held| it.is_in_force && self.definition(it)["period"].is_null();
        self.effects[&actor.id()].iter().filter(lasting).flat_map(move |effect| {
            let all = list(&self.definition(effect)["modifiers"]).iter();
            let bonus = self.definition(effect).get(name).map(|value| (effect, &*ADD, value));
            let own = all.filter(move |it| it["attribute"] == name);
            own.map(move |it| (effect, it, &it["value"])).chain(bonus)
        })
    }

    /// A plain read has no `tags`.
    fn through(
        &self,
        actor: ActorView<'a>,
        name: &str,
        last_channel: u64,
        tags: Option<&[&str]>,
    ) -> Option<f64> {
        let Some(base) = self.base(actor, name) else { return Some(0.0) };
        let mut modifiers = Vec::new();
        if let Some(formula) = self.written(name)["follows"].as_str() {
            modifiers.push((&*ADD, self.formula(actor, None, formula)?));
        }
        for (effect, modifier, magnitude) in self.modifiers(actor, name) {
            let query = &modifier["for"];
            if !query.is_null() && !tags.is_some_and(|tags| holds(query, tags)) {
                continue;
            }
            let value = self.magnitude(actor, effect, magnitude)?;
            if modifier["bonus_type"].is_null() {
                modifiers.extend((0..effect.stacks).map(|_| (modifier, value)));
            } else {
                modifiers.push((modifier, value * f64::from(effect.stacks)));
            }
        }
        Some(fold_channels(base + self.burden(actor, name), &modifiers, last_channel))
    }

    fn side(
        &self,
        target: ActorView<'a>,
        effect: Option<&Held>,
        side: &str,
    ) -> Option<ActorView<'a>> {
        if side == "source" { self.realm.actor(effect?.source).ok() } else { Some(target) }
    }

    /// The value of a formula that is written in an effect, or else in an attribute.
    pub(super) fn formula(
        &self,
        target: ActorView<'a>,
        effect: Option<&Held>,
        text: &str,
    ) -> Option<f64> {
        self.formula_over(target, effect, effect.map_or(&Numbers::new(), |it| &it.numbers), text)
    }

    pub(super) fn formula_over(
        &self,
        target: ActorView<'a>,
        effect: Option<&Held>,
        numbers: &Numbers,
        text: &str,
    ) -> Option<f64> {
        formula::evaluate(text, &|word, within, number| {
            let path = if within.is_empty() { word } else { within };
            let (whose, name) = path.split_once('.').unwrap_or_default();
            let actor = self.side(target, effect, whose);
            Some(match word {
                "level" => effect?.level,
                _ if ["caller", "item", "roll", "host"].contains(&whose) => {
                    number_in(numbers, word)
                }
                "curve" => on_curve(&self.pack["curves"][within], number),
                "target.has" => f64::from(self.tags(target).iter().any(|it| is_under(it, within))),
                "base" => self.base(actor?, name).unwrap_or(0.0),
                "up_to" => self.through(actor?, name, number as u64, None)?,
                _ => self.read(actor?, name),
            })
        })
    }

    fn magnitude(&self, target: ActorView<'a>, effect: &Held, written: &Value) -> Option<f64> {
        let number = |key: &str| written[key].as_f64().unwrap();
        if let Some(formula) = written.as_str() {
            self.formula(target, Some(effect), formula)
        } else if let Some(name) = written["attribute"].as_str() {
            let actor = self.side(target, Some(effect), written["from"].as_str().unwrap())?;
            let base = self.base(actor, name).unwrap_or(0.0);
            let read = match (written["up_to_channel"].as_u64(), written["read"].as_str()) {
                (Some(channel), _) => self.through(actor, name, channel, None)?,
                (_, Some("base")) => base,
                (_, Some("bonus")) => self.read(actor, name) - base,
                _ => self.read(actor, name),
            };
            Some(number("coefficient") * (read + number("pre_add")) + number("post_add"))
        } else if let Some(curve) = written["curve"].as_str() {
            Some(number("scale") * on_curve(&self.pack["curves"][curve], effect.level))
        } else if written["set_by_caller"] == "Rank" {
            Some(number_in(&effect.numbers, "item.Rank"))
        } else if written["custom"] == "half_level" {
            Some(effect.level / 2.0)
        } else {
            written.as_f64()
        }
    }
}

/// The model adds in its own order, so the last bits may differ.
pub(super) fn is_close(found: f64, expected: Option<f64>) -> bool {
    let expected = expected.filter(|value| value.abs() < 1e9);
    expected.is_none_or(|it| (found - it).abs() <= 1e-6 * it.abs().max(1.0))
}

/// Of each type and op, only the highest above 0 and the lowest below 0 are left.
fn best_of_each_type(mut modifiers: Vec<(&Value, f64)>) -> Vec<(&Value, f64)> {
    modifiers.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let mut met = Vec::new();
    modifiers.retain(|&(it, value)| {
        let kind = (&it["bonus_type"], &it["op"], value > 0.0);
        let counts = kind.0.is_null() || !met.contains(&kind);
        met.push(kind);
        counts
    });
    modifiers
}

fn on_curve(curve: &Value, level: f64) -> f64 {
    let keys: Vec<(f64, f64)> = serde_json::from_value(curve["keys"].clone()).unwrap();
    let Some(&(from, low)) = keys.iter().rfind(|key| key.0 <= level) else { return keys[0].1 };
    match keys.iter().find(|key| key.0 > level) {
        Some((to, high)) if curve["interpolation"] == "linear" => {
            low + (high - low) * (level - from) / (to - from)
        }
        _ => low,
    }
}

pub(super) fn fold_channels(mut value: f64, modifiers: &[(&Value, f64)], last_channel: u64) -> f64 {
    for channel in (0..=last_channel).filter(|_| !modifiers.is_empty()) {
        let mut in_channel = modifiers.to_vec();
        in_channel.retain(|(it, value)| {
            it["channel"].as_u64().unwrap_or(0) == channel && value.is_finite()
        });
        if !in_channel.is_empty() {
            value = fold(value, &best_of_each_type(in_channel));
        }
    }
    value
}

fn fold(value: f64, modifiers: &[(&Value, f64)]) -> f64 {
    let with =
        |op: &'static str| modifiers.iter().filter(move |(modifier, _)| modifier["op"] == op);
    let values = |op| with(op).map(|&(_, value)| value);
    let combined = |op| 1.0 + values(op).map(|value| value - 1.0).sum::<f64>();
    let divisor = Some(combined("divide_additive")).filter(|it| it.abs() > 1e-9).unwrap_or(1.0);
    let reverses = values("multiply_additive").any(|value| value < 0.0);
    let factor = combined("multiply_additive").max(if reverses { f64::NEG_INFINITY } else { 0.0 });
    let value = (value + values("add_base").sum::<f64>()) * factor / divisor
        * values("multiply_compound").product::<f64>()
        + values("add_final").sum::<f64>();

    let overrides =
        with("override").map(|&(it, value)| (-it["priority"].as_i64().unwrap_or(0), value));
    let value = overrides.min_by(|a, b| a.partial_cmp(b).unwrap()).map_or(value, |winner| winner.1);
    values("at_most").fold(values("at_least").fold(value, f64::max), f64::min)
}
