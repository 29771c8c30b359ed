//! Effects that have no name of their own, because a host's definition spells their modifiers out.

use serde::Serialize;

use crate::{EffectDef, ModifierDef};

const PREFIX: &str = "modifiers:";

/// The modifiers of an infinite effect that a host can grant.
#[derive(Clone, Debug, Serialize)]
pub struct UnnamedEffect {
    /// Where it is written, which tells it from all others.
    pub place: String,
    /// What players know its giver as.
    pub display_name: String,
    /// Its modifiers.
    pub modifiers: Vec<ModifierDef>,
    /// If its giver has rolls, their names.
    pub rolls: Option<Vec<String>>,
}

impl UnnamedEffect {
    pub(super) fn definition(&self) -> EffectDef {
        let (name, modifiers) = (Some(self.display_name.clone()), self.modifiers.clone());
        EffectDef { name, modifiers, ..EffectDef::infinite() }
    }
}

/// The name under which the catalog has the effect that is written at this place.
pub fn unnamed_effect(place: &str) -> String {
    format!("{PREFIX}{place}")
}

pub(crate) fn is_unnamed(effect: &str) -> bool {
    effect.starts_with(PREFIX)
}

/// An effect as a message names it: by its name, or else by the place where it is written.
pub(super) fn name_or_place(effect: &str) -> &str {
    effect.strip_prefix(PREFIX).unwrap_or(effect)
}
