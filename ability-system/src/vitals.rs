//! The built-in health and stamina: two sets, their hooks, and four effects.

mod health;
mod life;
mod pools;
mod stamina;

use definition_kit::Checker;
use gameplay_tags::Tag;
pub(crate) use health::DAMAGE;
pub(crate) use health::Set as HealthSet;
pub(crate) use life::{Life, note_health, report_deaths, settle_lives};
pub use pools::{Damage, HealthPools};

use crate::AbilityCatalogBuilder;

/// The attribute that says whether an actor lives.
pub(crate) const HEALTH: &str = "Health.Health";

/// The attributes that are meant to be spent, so that a lasting modifier on one is a likely slip.
pub(crate) const POOLS: [&str; 3] = [HEALTH, "Health.Shield", "Stamina.Stamina"];

pub(crate) fn define(builder: &mut AbilityCatalogBuilder) {
    health::define(builder);
    stamina::define(builder);
}

/// The gameplay events that damage raises, resolved once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DamageTags {
    pub(crate) taken: Option<Tag>,
    dealt: Option<Tag>,
    pub(crate) death: Option<Tag>,
    kill: Option<Tag>,
}

/// Makes the built-in tags usable without a declaration.
pub(crate) fn declare_tags(checker: &mut Checker) -> DamageTags {
    checker.builtin_tag(health::REGEN_BLOCKED);
    checker.builtin_tag(stamina::REGEN_BLOCKED);
    DamageTags {
        taken: checker.builtin_tag("Event.Damage.Taken"),
        dealt: checker.builtin_tag("Event.Damage.Dealt"),
        death: checker.builtin_tag("Event.Death"),
        kill: checker.builtin_tag("Event.Kill"),
    }
}
