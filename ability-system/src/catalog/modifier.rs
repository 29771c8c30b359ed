//! Modifiers, compiled.

use std::num::NonZeroU32;

use definition_kit::__private::Advise;
use definition_kit::Checker;
use gameplay_tags::__private::DenseId;
use gameplay_tags::TagQuery;

use super::builder::Code;
use super::magnitude::{self, Magnitude, check_channel};
use super::{Tables, refer_to_attribute};
use crate::attribute::{Class, Entry, Origin};
use crate::definition::Timing;
use crate::formula::{Input, Read};
use crate::{AttributeId, ModifierDef, Op};

#[derive(Debug)]
pub(crate) struct Modifier {
    pub(crate) attribute: AttributeId,
    pub(crate) op: Op,
    pub(crate) magnitude: Magnitude,
    pub(crate) channel: u8,
    pub(crate) priority: i32,
    /// One more than the index of its type, which leaves room for `None`.
    pub(crate) bonus_type: Option<NonZeroU32>,
    /// The attributes that its value follows.
    pub(crate) live_reads: Vec<Read>,
}

impl Modifier {
    pub(super) fn new(attribute: AttributeId, op: Op, magnitude: Magnitude) -> Self {
        let live_reads = magnitude::reads(&magnitude.inputs(), Timing::Live);
        Self { attribute, op, magnitude, channel: 0, priority: 0, bonus_type: None, live_reads }
    }

    /// Its entry for one stack, with a value that has yet to be worked out unless it is a constant.
    pub(crate) fn entry(&self, origin: Origin) -> Entry {
        Entry {
            class: Class::new(self.channel, self.op, self.priority),
            bonus_type: self.bonus_type,
            ..Entry::adding(self.magnitude.constant().unwrap_or(0.0), origin)
        }
    }
}

/// Gives the modifier with its `for`. `lasts` says that its effect is neither instant nor periodic.
pub(super) fn compile(
    checker: &mut Checker,
    tables: &Tables,
    code: &Code,
    def: &ModifierDef,
    lasts: bool,
) -> Option<(Modifier, Option<TagQuery>)> {
    let attribute =
        checker.at("attribute", |c| refer_to_attribute(c, &tables.attributes, &def.attribute));
    let magnitude = checker.at("value", |c| magnitude::compile(c, tables, code, &def.value));
    if lasts {
        checker.at("value", |checker| check_lasting(checker, &magnitude.inputs()));
    }
    for (key, is_given) in
        [("for", def.for_tags.is_some()), ("bonus_type", def.bonus_type.is_some())]
    {
        if is_given && !lasts {
            (checker.error_at(key, format!("`{key}` is only for a lasting modifier")))
                .advise("give the effect a `duration` and no `period`, or leave the key out");
        }
    }
    if lasts && def.bonus_type.is_some() && !matches!(def.op, Op::AddBase | Op::AddFinal) {
        let message = format!("`bonus_type` does not go with `{}`", def.op.name());
        checker.error_at("bonus_type", message).advise(
            "only `add_base` and `add_final` have a type; to let one of several effects count, \
             use stacking = { by = \"strongest\" }",
        );
    }
    let for_tags = def.for_tags.as_ref().map(|query| checker.query("for", query));
    let channel = check_channel(checker, "channel", def.channel)?;
    let bonus_type = def.bonus_type.as_ref().map(|name| tables.bonus_types.intern(name));
    let modifier = Modifier {
        channel,
        priority: if def.op == Op::Override {
            def.priority
        } else {
            -i32::from(bonus_type.is_some())
        },
        bonus_type: bonus_type.and_then(|id| NonZeroU32::new(id.index() as u32 + 1)),
        ..Modifier::new(attribute?, def.op, magnitude)
    };
    Some((modifier, for_tags))
}

fn check_lasting(checker: &mut Checker, inputs: &[Input]) {
    magnitude::check_steady(checker, "a lasting modifier", inputs);
    if inputs.iter().any(|input| matches!(input, Input::HasTag(..))) {
        checker
            .error("a lasting modifier cannot test a tag")
            .advise("give the effect an `active_if`");
    }
}
