//! Lasting modifiers, made ready to be put on attributes.

use definition_kit::__private::Define;

use super::{Magnitude, Modifier, Tables};
use crate::attribute::{Entry, Following, Origin};
use crate::definition::Timing;
use crate::formula::{Input, Program, Read};
use crate::{AttributeId, Side};

/// One lasting modifier of an effect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lasting {
    pub(crate) attribute: AttributeId,
    /// It lacks only its instance and its stacks.
    pub(crate) is_constant: bool,
    pub(crate) entry: Entry,
}

/// Fills each effect's `lasting`, and gathers the formulas that read only their own actor.
pub(super) fn prepare(tables: &mut Tables) {
    let mut formulas = Vec::new();
    let mut number = |formula: &Program| {
        formulas.push(formula.clone());
        formulas.len() as u32 - 1
    };
    for id in Vec::from_iter(tables.attributes.iter().map(|(id, _)| id)) {
        let Some(def) = tables.attributes.get_mut(id) else { continue };
        def.follows_by = def.follows.as_ref().map(&mut number);
    }
    for id in Vec::from_iter(tables.effects.iter().map(|(id, _)| id)) {
        let Some(def) = tables.effects.get_mut(id) else { continue };
        let lasting = |(modifier, index): (&Modifier, u32)| {
            let following = match &modifier.magnitude {
                _ if modifier.live_reads.is_empty() => Following::Nothing,
                Magnitude::Program(formula) if formula.inputs().all(is_of_target) => {
                    Following::Actor(number(formula))
                }
                _ => Following::Effect(0),
            };
            let entry = Entry { following, ..modifier.entry(Origin::effect(0, index)) };
            let is_constant = modifier.magnitude.constant().is_some();
            Lasting { attribute: modifier.attribute, is_constant, entry }
        };
        def.lasting = def.lasting_modifiers().iter().zip(0..).map(lasting).collect();
    }
    tables.formulas = formulas;
}

fn is_of_target(input: Input) -> bool {
    matches!(input, Input::Attribute(Read { side: Side::Target, timing: Timing::Live, .. }))
}
