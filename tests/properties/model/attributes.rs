//! Current values, from bases and what is in force.
//!
//! `None` is a value that the present state does not show: one that rests on a snapshot, or on a
//! source that has gone.

use panoply::ActorView;
use serde_json::{Value, json};

use super::{Held, Model, list};

const LAST_CHANNEL: u64 = 9;

impl<'a> Model<'a> {
    pub(super) fn check_attributes(&self, actor: ActorView<'a>) {
        for (attribute, found) in actor.attributes() {
            let name = actor.catalog().attributes().name(attribute).rsplit('.').next().unwrap();
            // The model adds in its own order, so the last bits may differ.
            if let Some(expected) = self.current(actor, name).filter(|value| value.abs() < 1e9) {
                let is_close = (found - expected).abs() <= 1e-6 * expected.abs().max(1.0);
                assert!(
                    is_close,
                    "{name} of {actor:?} is not {expected}: {:#?}",
                    actor.explain(name)
                );
            }
        }
    }

    fn bounds(&self, name: &str) -> (Value, Value) {
        match name {
            "Health" | "Shield" | "Stamina" => (json!(0), json!(format!("Max{name}"))),
            "MaxHealth" => (json!(1), Value::Null),
            "MaxShield" | "MaxStamina" => (json!(0), Value::Null),
            _ => {
                let mut sets = self.pack["attribute_sets"].as_object().unwrap().values();
                let written = sets.find_map(|set| set.get(name)).unwrap_or(&Value::Null);
                (written["min"].clone(), written["max"].clone())
            }
        }
    }

    fn current(&self, actor: ActorView<'a>, name: &str) -> Option<f64> {
        if actor.base(name).is_none() {
            return Some(0.0);
        }
        let bound = |bound: Value, none: f64| match bound.as_str() {
            Some(other) if actor.base(other).is_some() => self.current(actor, other),
            _ => Some(bound.as_f64().unwrap_or(none)),
        };
        let (min, max) = self.bounds(name);
        let value = self.through(actor, name, LAST_CHANNEL)?;
        Some(value.min(bound(max, f64::INFINITY)?).max(bound(min, f64::NEG_INFINITY)?))
    }

    fn through(&self, actor: ActorView<'a>, name: &str, last_channel: u64) -> Option<f64> {
        let Some(base) = actor.base(name) else { return Some(0.0) };
        let mut modifiers = Vec::new();
        for effect in &self.effects[&actor.id()] {
            let definition = self.definition(effect);
            if !effect.is_in_force || !definition["period"].is_null() {
                continue;
            }
            for modifier in
                list(&definition["modifiers"]).iter().filter(|it| it["attribute"] == name)
            {
                let value = self.magnitude(actor, effect, &modifier["value"])?;
                modifiers.extend((0..effect.stacks).map(|_| (modifier, value)));
            }
        }
        let mut value = base + self.burden(actor, name);
        for channel in 0..=last_channel {
            let mut in_channel = modifiers.clone();
            in_channel.retain(|(it, value)| {
                it["channel"].as_u64().unwrap_or(0) == channel && value.is_finite()
            });
            value = fold(value, &in_channel);
        }
        Some(value)
    }

    fn magnitude(&self, target: ActorView<'a>, effect: &Held, written: &Value) -> Option<f64> {
        let side = |side: &str| {
            if side == "source" { self.realm.actor(effect.source).ok() } else { Some(target) }
        };
        let number = |key: &str| written[key].as_f64().unwrap();
        if let Some((factor, input)) = written.as_str().and_then(|it| it.split_once(" * ")) {
            let input = match input.trim_end_matches(')').split_once('.') {
                None => effect.level,
                Some(("caller", _)) => effect.rank,
                Some((whose, name)) => match whose.strip_prefix("base(") {
                    Some(whose) => side(whose)?.base(name).unwrap_or(0.0),
                    None => self.current(side(whose)?, name)?,
                },
            };
            Some(factor.parse::<f64>().unwrap() * input)
        } else if let Some(name) = written["attribute"].as_str() {
            let actor = side(written["from"].as_str().unwrap())?;
            let base = actor.base(name).unwrap_or(0.0);
            let read = match (written["up_to_channel"].as_u64(), written["read"].as_str()) {
                (Some(channel), _) => self.through(actor, name, channel)?,
                (_, Some("base")) => base,
                (_, Some("bonus")) => self.current(actor, name)? - base,
                _ => self.current(actor, name)?,
            };
            Some(number("coefficient") * (read + number("pre_add")) + number("post_add"))
        } else if let Some(curve) = written["curve"].as_str() {
            Some(number("scale") * on_curve(&self.pack["curves"][curve], effect.level))
        } else if written["set_by_caller"] == "Rank" {
            Some(effect.rank)
        } else if written["custom"] == "half_level" {
            Some(effect.level / 2.0)
        } else {
            written.as_f64()
        }
    }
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

fn fold(value: f64, modifiers: &[(&Value, f64)]) -> f64 {
    let with =
        |op: &'static str| modifiers.iter().filter(move |(modifier, _)| modifier["op"] == op);
    let values = |op| with(op).map(|&(_, value)| value);
    let combined = |op| 1.0 + values(op).map(|value| value - 1.0).sum::<f64>();
    let divisor = Some(combined("divide_additive")).filter(|it| it.abs() > 1e-9).unwrap_or(1.0);
    let value = (value + values("add_base").sum::<f64>()) * combined("multiply_additive") / divisor
        * values("multiply_compound").product::<f64>()
        + values("add_final").sum::<f64>();

    let overrides =
        with("override").map(|&(it, value)| (-it["priority"].as_i64().unwrap_or(0), value));
    let value = overrides.min_by(|a, b| a.partial_cmp(b).unwrap()).map_or(value, |winner| winner.1);
    values("at_most").fold(values("at_least").fold(value, f64::max), f64::min)
}
