//! Actors on a replica: made from the parts that a client is sent, and able to run ahead of them.
//!
//! A replica does not know all that goes into a value. So each mirrored value is *pinned*: it is
//! the server's for as long as the local result is what it was when the server's came, and moves
//! with the local result after that. Where everything is known, a prediction is exact.

use std::time::Duration;

use definition_kit::saved::{Inconsistent, Name, Reader, Whole};
use gameplay_tags::Tag;
use rustc_hash::FxHashMap;

use super::load::LooseEnds;
use super::part::{ActiveCue, ActorPart, Part};
use super::read::{Contents, Reading};
use super::{ActorRecord, TagRecord};
use crate::attribute::Presence;
use crate::id::Serial;
use crate::step::Step;
use crate::time::{self, END_OF_TIME};
use crate::{AbilitySystem, ActorId, AttributeId, AttributeSetId, Host, ReplicationMode};

/// What a replica predicts has ages from here on, which no server reaches.
const PREDICTED: Serial = 1 << 61;

/// An id costs a message a few bytes, and a replica memory for every lower one.
const MOST_ACTORS: u32 = 1 << 22;

#[derive(Clone, Copy, Debug)]
struct Pin<T> {
    server: T,
    /// The local result when the server's came.
    local: T,
}

/// What makes an actor a mirror of the server's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mirror {
    /// The actor is being put together, and local results only set the pins.
    pub(crate) is_pinning: bool,
    values: FxHashMap<AttributeId, Pin<f64>>,
    in_force: FxHashMap<Serial, Pin<bool>>,
    /// The cues of effects that the replica is not sent.
    pub(super) other_cues: Vec<ActiveCue>,
}

impl Mirror {
    /// The current value, given the local result.
    pub(crate) fn value(&mut self, attribute: AttributeId, local: f64) -> f64 {
        let Some(pin) = self.values.get_mut(&attribute) else { return local };
        if self.is_pinning {
            pin.local = local;
        }
        if pin.local == pin.server {
            local
        } else {
            (pin.server + (local - pin.local)).clamp(f64::MIN, f64::MAX)
        }
    }

    /// Whether an effect is in force, given the local verdict.
    pub(crate) fn in_force(&mut self, effect: Serial, local: bool) -> bool {
        let Some(pin) = self.in_force.get_mut(&effect) else { return local };
        if self.is_pinning {
            pin.local = local;
        }
        if local == pin.local { pin.server } else { local }
    }
}

/// An actor's parts, checked and resolved, and ready to be [mirrored](AbilitySystem::mirror).
#[derive(Debug)]
pub struct Reflection {
    header: ActorRecord,
    contents: Contents,
    mirror: Mirror,
    granted_sets: Vec<AttributeSetId>,
    given_tags: Vec<(Tag, u32)>,
    cues: Vec<ActiveCue>,
}

impl Reflection {
    /// Puts an actor's parts together.
    pub fn of<'a>(
        system: &AbilitySystem,
        id: ActorId,
        parts: impl IntoIterator<Item = &'a ActorPart>,
        reader: &mut Reader<'_>,
    ) -> Result<Self, Inconsistent> {
        Inconsistent::unless(id.index() < MOST_ACTORS, || {
            format!("{id} is past the limit of {MOST_ACTORS} actors")
        })?;
        let mut reading = Reading { catalog: &system.catalog, reader, epoch: 0 };
        let mut this = Self {
            header: ActorRecord { id: Whole::of(id), in_play: true, ..ActorRecord::default() },
            contents: Contents::default(),
            mirror: Mirror { is_pinning: true, ..Mirror::default() },
            granted_sets: Vec::new(),
            given_tags: Vec::new(),
            cues: Vec::new(),
        };
        for part in parts {
            this.add(&part.0, &mut reading);
        }
        this.contents = reading.actor(&this.header, PREDICTED)?;
        Ok(this)
    }

    /// Which clients the actor's active effects reach.
    pub fn replication(&self) -> ReplicationMode {
        (&self.header.replication).into()
    }

    fn add(&mut self, part: &Part, reading: &mut Reading<'_, '_>) -> Option<()> {
        let (catalog, record) = (reading.catalog, &mut self.header);
        let mut tag = |name: &Name| reading.reader.tag(catalog.tags(), name);
        match part {
            Part::Header { ability_system, in_play, replication } => {
                (record.ability_system, record.in_play, record.replication) =
                    (*ability_system, *in_play, replication.clone());
            }
            Part::Set { set, innate: true } => record.attribute_sets.push(set.clone()),
            Part::Set { set, innate: false } => {
                self.granted_sets.push(catalog.attribute_sets().id(reading.reader.text(set))?);
            }
            Part::Attribute { attribute, base, current } => {
                record.bases.push((attribute.clone(), *base));
                let server = (*current)?.finite()?;
                self.mirror
                    .values
                    .insert(reading.attribute(attribute)?, Pin { server, local: server });
            }
            Part::Tag { tag: name, count } => self.given_tags.push((tag(name)?, *count)),
            Part::LooseTag { tag, count } => {
                record.tags.push(TagRecord { tag: tag.clone(), count: *count, replicated: true });
            }
            Part::Cue { cue, count, level, source } => {
                self.cues.push(ActiveCue {
                    cue: tag(cue)?,
                    count: *count,
                    level: level.finite()?,
                    source: *source,
                });
            }
            Part::Effect { effect, in_force } => {
                self.mirror
                    .in_force
                    .insert(effect.age.0, Pin { server: *in_force, local: *in_force });
                record.effects.push((**effect).clone());
            }
            Part::Spec(spec) => record.abilities.push((**spec).clone()),
            Part::Run(run) => record.running.push((**run).clone()),
        }
        Some(())
    }
}

impl AbilitySystem {
    /// Sets a replica's clock. No timer runs there: effects end when the server says so.
    #[doc(hidden)]
    pub fn set_clock(&mut self, elapsed: Duration) {
        self.now = time::from_duration(elapsed).min(END_OF_TIME - 1);
    }

    /// Drops a mirrored actor, with no consequences. The host must forget it too.
    #[doc(hidden)]
    pub fn drop_mirror(&mut self, actor: ActorId) {
        if self.actors.get(actor).is_some_and(|actor| actor.mirror.is_some()) {
            self.actors.remove(actor);
            self.actors.free.clear();
        }
    }

    /// Adds actors as the server has them. The host derives the grants that it can, so that it can
    /// predict their going; the others are there as they were sent.
    #[doc(hidden)]
    pub fn mirror(
        &mut self,
        mut actors: Vec<Reflection>,
        host: &mut dyn Host,
    ) -> Result<(), Inconsistent> {
        self.next_serial = self.next_serial.max(PREDICTED);
        for Reflection { header, mirror, .. } in &mut actors {
            let is_free = self.actors.at_mut(header.id().index()).is_none();
            Inconsistent::unless(is_free, || format!("{} is there twice", header.id()))?;
            let mirror = Some(Box::new(std::mem::take(mirror)));
            self.actors.put(crate::actor::Actor { mirror, ..header.empty() });
        }
        self.quiet_step(host, |step| {
            for actor in &mut actors {
                step.fill(
                    actor.header.id(),
                    std::mem::take(&mut actor.contents),
                    &mut LooseEnds::default(),
                );
            }
            step.reconcile();
            for (actor, active) in step.returning().unclaimed_effects() {
                let def = &step.catalog.effects()[active.spec.effect];
                step.insert_effect(actor, def, active);
            }
            step.stabilise();
            for (actor, spec) in step.returning().unclaimed_specs() {
                step.system.actors[actor].abilities.insert_spec(spec);
            }
            actors.iter().for_each(|actor| step.make_up_the_rest(actor));
        });
        for actor in actors {
            self.actors[actor.header.id()]
                .mirror
                .iter_mut()
                .for_each(|mirror| mirror.is_pinning = false);
        }
        Ok(())
    }
}

impl Step<'_> {
    /// Structure: adds what the server has and the replica could not derive, and takes away what
    /// the replica derived and may not see.
    fn make_up_the_rest(&mut self, reflection: &Reflection) {
        let id = reflection.header.id();
        self.system.actors[id].abilities.specs.retain(|spec| spec.serial < PREDICTED);
        for &set in &reflection.granted_sets {
            self.hold_set(id, set, |held| held.grants = held.grants.max(1));
        }
        let derived = self.view(id).given_tags();
        for &(tag, count) in &reflection.given_tags {
            let own = derived.iter().find(|entry| entry.0 == tag).map_or(0, |entry| entry.1);
            self.count_tags(id, &[tag], u64::from(count).saturating_sub(own) as i64);
        }
        self.stabilise();

        let derived = self.view(id).cues_of_effects();
        let actor = &mut self.system.actors[id];
        let Some(mirror) = &mut actor.mirror else { return };
        let rest = |cue: &ActiveCue| ActiveCue {
            count: cue.count.saturating_sub(ActiveCue::count_in(cue.cue, &derived)),
            ..*cue
        };
        mirror.other_cues = reflection.cues.iter().map(rest).collect();
        let hidden: Vec<_> =
            actor.attributes.all_present().filter(|id| !mirror.values.contains_key(id)).collect();
        for attribute in hidden {
            self.edit_cell(id, attribute, |cell| cell.presence = Presence::Never);
        }
    }

    /// Whether what happens to this actor is a guess, which the server will replace. Chance,
    /// executions, periods and triggers wait for the server.
    #[inline]
    pub(crate) fn is_predicting(&self, actor: ActorId) -> bool {
        self.system.actors[actor].mirror.is_some()
    }
}
