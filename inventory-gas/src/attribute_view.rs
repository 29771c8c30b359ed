//! An attribute for a HUD, which outlasts the body that has it.

use ability_system::{AbilitySystem, ActorId, AttributeId, Gauge};
use gameplay_tags::{Key, OwnedKey};
use inventory_core::OwnerId;

use crate::Links;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Subject {
    Actor(ActorId),
    BodyOf(OwnerId),
}

/// Says which attribute of whom a bar shows. It holds no value, so it stays right when the
/// body dies, respawns, or gets its ability system late.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct AttributeView {
    subject: Subject,
    attribute: OwnedKey<AttributeId>,
    maximum: Option<OwnedKey<AttributeId>>,
}

impl AttributeView {
    /// Follows one actor.
    pub fn of_actor(actor: ActorId, attribute: impl Key<AttributeId>) -> Self {
        Self { subject: Subject::Actor(actor), attribute: attribute.to_ref(), maximum: None }
    }

    /// Follows whichever actor an owner is linked to.
    pub fn of_body(owner: OwnerId, attribute: impl Key<AttributeId>) -> Self {
        Self { subject: Subject::BodyOf(owner), attribute: attribute.to_ref(), maximum: None }
    }

    /// Takes the maximum from this attribute, in place of the attribute's own `max`.
    pub fn out_of(self, maximum: impl Key<AttributeId>) -> Self {
        Self { maximum: Some(maximum.to_ref()), ..self }
    }

    /// The value, maximum and fraction now. `None` while there is no such actor or attribute.
    pub fn read(&self, system: &AbilitySystem, links: &Links) -> Option<Gauge> {
        let actor = match self.subject {
            Subject::Actor(actor) => actor,
            Subject::BodyOf(owner) => links.actor(owner)?,
        };
        let actor = system.actor(actor).ok()?;
        match &self.maximum {
            None => actor.gauge(self.attribute.key()),
            Some(maximum) => Some(Gauge::new(
                actor.attribute(self.attribute.key())?,
                actor.attribute(maximum.key()),
            )),
        }
    }
}
