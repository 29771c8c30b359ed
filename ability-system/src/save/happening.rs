//! Events that leave no state behind, so that a server has to pass them on: executed cues, damage,
//! deaths, and what a run does.

use definition_kit::__private::Log;
use definition_kit::Visibility;
use definition_kit::saved::{Name, Reader, Real, SavedData, Writer};
use gameplay_tags::TagSet;
use serde::{Deserialize, Serialize};

use super::Mentioned;
use crate::catalog::Lifetime;
use crate::effect::Extras;
use crate::id::Serial;
use crate::{
    AbilityCatalog, AbilitySystem, ActorEvent, ActorId, AttributeId, CuePhase, Damage,
    EffectContext, EffectId, ReplicationMode, RunEvent, RunHandle, Shot, SourceKey, SourceObject,
    vitals,
};

/// An event, with who may be told of it.
#[derive(Clone, Debug)]
pub struct Happening {
    event: ActorEvent,
    audiences: Audiences,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Audiences {
    /// Who hears of it at all.
    event: Visibility,
    /// Who is told its tags, its source and its location.
    details: Visibility,
    /// Who is told which effect has dealt damage.
    effect: Visibility,
}

fn includes(audience: Visibility, is_owner: bool) -> bool {
    audience == Visibility::All || is_owner && audience == Visibility::Owner
}

fn narrower(a: Visibility, b: Visibility) -> Visibility {
    if a == Visibility::All || b == Visibility::None { b } else { a }
}

impl Audiences {
    pub(crate) fn just(audience: Visibility) -> Self {
        Self { event: audience, details: audience, effect: audience }
    }

    pub(crate) fn of_attribute(system: &AbilitySystem, attribute: AttributeId) -> Self {
        Self::just(system.catalog.attributes()[attribute].visibility())
    }

    /// A death is seen with `Health`. Its killer is not named if the last blow was hidden.
    pub(crate) fn of_death(system: &AbilitySystem, blow: Option<EffectId>) -> Self {
        let health = system.catalog.0.health.map(|health| Self::of_attribute(system, health));
        let details =
            blow.map_or(Visibility::All, |blow| system.catalog.effects()[blow].visibility());
        Self { details, ..health.unwrap_or(Self::just(Visibility::None)) }
    }

    /// Damage is seen with the pools that it comes from. A lasting effect is named only to those
    /// who are sent it.
    pub(crate) fn of_damage(
        system: &AbilitySystem,
        actor: ActorId,
        pools: [AttributeId; 2],
        effect: EffectId,
    ) -> Self {
        let [health, shield] = pools.map(|pool| Self::of_attribute(system, pool).event);
        let def = &system.catalog.effects()[effect];
        let by_mode = match system.actors[actor].replication {
            _ if matches!(def.lifetime, Lifetime::Instant) => Visibility::All,
            ReplicationMode::Full => Visibility::All,
            ReplicationMode::Mixed => Visibility::Owner,
            ReplicationMode::Minimal => Visibility::None,
        };
        let details = def.visibility();
        Self { event: narrower(health, shield), details, effect: narrower(details, by_mode) }
    }
}

impl AbilitySystem {
    /// Raises an event, and keeps it for a server if there is one.
    #[inline(always)]
    pub(crate) fn emit_and_pass_on(
        &mut self,
        event: ActorEvent,
        audiences: impl FnOnce(&Self) -> Audiences,
    ) {
        let is_muted = self.events.push(event);
        if self.happenings.is_read() {
            self.pass_on(audiences(self));
        }
        if is_muted {
            self.events.retract();
        }
    }

    /// Keeps the newest event for the server.
    #[inline(never)]
    fn pass_on(&mut self, audiences: Audiences) {
        if let Some(event) = self.events.newest() {
            self.happenings.write(|| Happening { event: event.clone(), audiences });
        }
    }
}

/// The events that a server passes on.
#[easy_ext::ext(Happenings)]
pub impl AbilitySystem {
    /// The latest of them.
    fn happenings(&self) -> &Log<Happening> {
        &self.happenings
    }
}

/// A [`Happening`], as one client is sent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentHappening {
    actor: ActorId,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Cue {
        cue: Name,
        level: Real,
        magnitude: Real,
        details: Details,
    },
    Damage {
        amounts: [Real; 3],
        shield_broken: bool,
        depleted: bool,
        effect: Option<Name>,
        details: Details,
    },
    OutOfHealth,
    OutOfStamina,
    Died {
        killer: Option<ActorId>,
    },
    Launched {
        run: (Name, Serial),
        level: Real,
        targets: Vec<ActorId>,
        details: Details,
        item: Option<u64>,
        payload: Option<SavedData>,
    },
    Signal {
        run: (Name, Serial),
        tag: Name,
        data: Option<SavedData>,
    },
    Run {
        stage: Stage,
        ability: Name,
        run: Serial,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stage {
    Activated,
    Committed,
    Ended,
    Cancelled,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Details {
    tags: Vec<Name>,
    source: Option<ActorId>,
    location: Option<[Real; 3]>,
}

impl Happening {
    /// The actor that it happened to.
    pub fn actor(&self) -> ActorId {
        self.event.actor()
    }

    /// The event, if the actor's owners are told of it.
    pub fn for_owner(&self) -> Option<&ActorEvent> {
        includes(self.audiences.event, true).then_some(&self.event)
    }

    /// What a client that sees the actor is told, if anything. Another actor or an item is named only
    /// if the client `sees` that too.
    pub fn for_client(
        &self,
        catalog: &AbilityCatalog,
        writer: &mut Writer,
        is_owner: bool,
        sees: impl Fn(Mentioned) -> bool,
    ) -> Option<SentHappening> {
        let sees_actor = |&actor: &ActorId| sees(Mentioned::Actor(actor));
        let is_told = |audience| includes(audience, is_owner);
        let details = |writer: &mut Writer, tags: &TagSet, context: &EffectContext| Details {
            tags: writer.tags(catalog.tags(), tags),
            source: context.source.filter(sees_actor),
            location: context.location().map(|location| location.map(Real)),
        };
        let run = |writer: &mut Writer, stage, event: &RunEvent| Kind::Run {
            stage,
            ability: writer.name(catalog.abilities().names(), event.ability),
            run: event.run.serial,
        };
        let named = |writer: &mut Writer, event: &RunEvent| {
            (writer.name(catalog.abilities().names(), event.ability), event.run.serial)
        };
        let kind = match &self.event {
            _ if !is_told(self.audiences.event) => return None,
            ActorEvent::Cue { cue, level, magnitude, tags, context, .. } => Kind::Cue {
                cue: writer.tag(catalog.tags(), *cue),
                level: Real(*level),
                magnitude: Real(*magnitude),
                details: details(writer, tags, context),
            },
            ActorEvent::DamageReceived { damage, effect, tags, context, .. } => Kind::Damage {
                amounts: [damage.amount, damage.shield_lost, damage.health_lost].map(Real),
                shield_broken: damage.shield_broken,
                depleted: damage.depleted,
                effect: is_told(self.audiences.effect)
                    .then(|| writer.name(catalog.effects().names(), *effect)),
                details: if is_told(self.audiences.details) {
                    details(writer, tags, context)
                } else {
                    Details::default()
                },
            },
            ActorEvent::OutOfHealth { .. } => Kind::OutOfHealth,
            ActorEvent::OutOfStamina { .. } => Kind::OutOfStamina,
            ActorEvent::Died { killer, .. } => Kind::Died {
                killer: killer.filter(|it| sees_actor(it) && is_told(self.audiences.details)),
            },
            ActorEvent::Launched(shot) => Kind::Launched {
                run: named(writer, &shot.run),
                level: Real(shot.level),
                targets: shot.targets.iter().copied().filter(sees_actor).collect(),
                details: details(writer, &TagSet::new(), &shot.context),
                item: match shot.context.source_object().map(|object| &object.key) {
                    Some(&SourceKey::Number(item)) if sees(Mentioned::Object(item)) => Some(item),
                    _ => None,
                },
                payload: shot.context.payload().cloned().map(SavedData),
            },
            ActorEvent::Signal { run, tag, data } => Kind::Signal {
                run: named(writer, run),
                tag: writer.tag(catalog.tags(), *tag),
                data: data.clone().map(SavedData),
            },
            ActorEvent::AbilityActivated(event) => run(writer, Stage::Activated, event),
            ActorEvent::AbilityCommitted(event) => run(writer, Stage::Committed, event),
            ActorEvent::AbilityEnded(event) => run(writer, Stage::Ended, event),
            ActorEvent::AbilityCancelled(event) => run(writer, Stage::Cancelled, event),
            _ => return None,
        };
        Some(SentHappening { actor: self.actor(), kind })
    }
}

impl SentHappening {
    /// The actor that it happened to.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// Its event, unless it is malformed.
    pub fn event(&self, catalog: &AbilityCatalog, reader: &mut Reader<'_>) -> Option<ActorEvent> {
        let actor = self.actor;
        let run_event = |reader: &mut Reader<'_>, ability: &Name, serial: Serial| {
            let ability = catalog.abilities().id(reader.text(ability))?;
            Some(RunEvent { actor, ability, run: RunHandle { actor, serial } })
        };
        Some(match &self.kind {
            Kind::Cue { cue, level, magnitude, details } => ActorEvent::Cue {
                actor,
                cue: reader.tag(catalog.tags(), cue)?,
                phase: CuePhase::Executed,
                level: level.finite()?,
                magnitude: magnitude.finite()?,
                tags: reader.tags(catalog.tags(), &details.tags),
                context: details.context(),
            },
            &Kind::Damage { amounts, shield_broken, depleted, ref effect, ref details } => {
                let [amount, shield_lost, health_lost] = amounts.map(|amount| amount.0);
                let effect = effect.as_ref().map_or(vitals::DAMAGE, |name| reader.text(name));
                ActorEvent::DamageReceived {
                    actor,
                    damage: Damage { amount, shield_lost, health_lost, shield_broken, depleted },
                    effect: catalog.effects().id(effect)?,
                    tags: reader.tags(catalog.tags(), &details.tags),
                    context: details.context(),
                }
            }
            Kind::OutOfHealth => ActorEvent::OutOfHealth { actor },
            Kind::OutOfStamina => ActorEvent::OutOfStamina { actor },
            &Kind::Died { killer } => ActorEvent::Died { actor, killer },
            Kind::Launched { run, level, targets, details, item, payload } => {
                let mut context = details.context();
                context.source_object =
                    item.map(|item| SourceObject::new(SourceKey::Number(item), None));
                if let Some(SavedData(payload)) = payload {
                    Extras::edit(&mut context.extras).payload = Some(payload.clone());
                }
                let (run, level) = (run_event(reader, &run.0, run.1)?, level.finite()?);
                let shot =
                    Shot { run, level, targets: targets.clone(), context, specs: Vec::new() };
                ActorEvent::Launched(shot.into())
            }
            Kind::Signal { run, tag, data } => ActorEvent::Signal {
                run: run_event(reader, &run.0, run.1)?,
                tag: reader.tag(catalog.tags(), tag)?,
                data: data.clone().map(|data| data.0),
            },
            Kind::Run { stage, ability, run } => {
                let event = run_event(reader, ability, *run)?;
                match stage {
                    Stage::Activated => ActorEvent::AbilityActivated(event),
                    Stage::Committed => ActorEvent::AbilityCommitted(event),
                    Stage::Ended => ActorEvent::AbilityEnded(event),
                    Stage::Cancelled => ActorEvent::AbilityCancelled(event),
                }
            }
        })
    }
}

impl Details {
    fn context(&self) -> EffectContext {
        let mut context = EffectContext { source: self.source, ..EffectContext::default() };
        if let Some(location) = self.location {
            Extras::edit(&mut context.extras).location = Some(location.map(|real| real.0));
        }
        context
    }
}
