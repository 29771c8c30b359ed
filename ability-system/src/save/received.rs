//! Actors on a replica, which are built from the parts that a client is sent.

use std::sync::Arc;
use std::time::Duration;

use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{Inconsistent, Name, Reader, Whole};
use gameplay_tags::Tag;

use super::load::{LooseEnds, fill};
use super::mention::Mention;
use super::part::{ActorPart, Audience, Part};
use super::read::{Contents, Reading};
use super::saved_grants::{loading_step, saved_grants};
use super::update::Legacy;
use super::{ActorRecord, TagRecord};
use crate::ability::Holder;
use crate::attribute::Presence;
use crate::id::Serial;
use crate::role::{Pair, Received, Role};
use crate::step::Step;
use crate::time::{self, END_OF_TIME};
use crate::{
    AbilitySystem, ActorId, ArchetypeId, AttributeSetId, CueInForce, Host, ReplicationMode, actor,
    attribute, effect, grant,
};

/// Predicted effects, specs and runs get serials from here up, which no server reaches.
pub(super) const PREDICTED: Serial = 1 << 61;

/// A replica keeps a slot for every id below the highest, so a bad packet must not name a huge one.
const MOST_ACTORS: u32 = 1 << 22;

/// An actor's parts, checked and resolved, and ready to be [rebuilt](RebuildActors::rebuild).
#[derive(Debug)]
pub struct ReceivedActor {
    header: ActorRecord,
    contents: Contents,
    received: Received,
    granted_sets: Vec<AttributeSetId>,
    archetype: Option<ArchetypeId>,
    given_tags: Vec<(Tag, u32)>,
    cues: Vec<(Audience, CueInForce)>,
}

impl ReceivedActor {
    /// Puts an actor's parts together. They must come in the order of their keys.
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
            received: Received { is_rebuilding: true, ..Received::default() },
            granted_sets: Vec::new(),
            archetype: None,
            given_tags: Vec::new(),
            cues: Vec::new(),
        };
        for part in parts {
            this.add(&part.0, &mut reading);
        }
        this.contents = reading.actor(&this.header, &[], PREDICTED)?;
        this.contents.legacy = this.archetype.map(|archetype| {
            let heritage = Arc::clone(&system.catalog.archetypes()[archetype].heritage);
            Legacy { heritage, news: Arc::default() }
        });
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
            Part::Header { ability_system, in_play, replication, archetype } => {
                self.archetype = archetype
                    .as_ref()
                    .and_then(|it| catalog.archetypes().id(reading.reader.text(it)));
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
                self.received
                    .values
                    .insert(reading.attribute(attribute)?, Pair { server, local: server });
            }
            // The two parts of one tag come one after the other.
            Part::Tag { tag: name, count, .. } => match (self.given_tags.last_mut(), tag(name)?) {
                (Some(last), tag) if last.0 == tag => last.1 = last.1.saturating_add(*count),
                (_, tag) => self.given_tags.push((tag, *count)),
            },
            Part::LooseTag { tag, audience, count } => {
                let (tag, to_all) = (tag.clone(), *audience == Audience::All);
                record.tags.push(TagRecord { tag, count: *count, replicated: true, to_all });
            }
            &Part::Cue { ref cue, audience, count, level, source } => {
                let (cue, level) = (tag(cue)?, level.finite()?);
                self.cues.push((audience, CueInForce { cue, count, level, source }));
            }
            Part::Effect { effect, in_force } => {
                self.received
                    .in_force
                    .insert(effect.age.0, Pair { server: *in_force, local: *in_force });
                record.effects.push((**effect).clone());
            }
            Part::Spec(spec) => record.abilities.push((**spec).clone()),
            Part::Run(run) => record.running.push((**run).clone()),
            Part::Id(Mention::SourceOfCue(cue, audience), source) => {
                let key = (*audience, tag(cue)?);
                self.cues.iter_mut().find(|it| (it.0, it.1.cue) == key)?.1.source =
                    Some(source.get());
            }
            Part::Id(mention, id) => record.put_id(mention, *id)?,
        }
        Some(())
    }
}

/// How a replica takes in the server's actors.
#[easy_ext::ext(RebuildActors)]
pub impl AbilitySystem {
    /// Sets a replica's clock. No timer runs there: effects end when the server says so.
    fn set_clock(&mut self, elapsed: Duration) {
        self.now = time::from_duration(elapsed).min(END_OF_TIME - 1);
    }

    /// Has the prediction of a request make the same handles each time that it is run.
    fn predict_handles_of(&mut self, request: u32) {
        self.next_serial = PREDICTED + ((u64::from(request) + 1) << 24);
    }

    /// Drops a received actor, and nothing reacts. The host must forget it too.
    fn drop_received(&mut self, actor: ActorId) {
        if self.actors.get(actor).is_some_and(|actor| matches!(actor.role, Role::Replica(_))) {
            self.actors.remove(actor);
            self.actors.free.clear();
        }
    }

    /// Adds actors as the server has them. The host derives the grants that it can, so that it can
    /// predict their removal. The other grants are added as they were sent.
    fn rebuild(
        &mut self,
        mut actors: Vec<ReceivedActor>,
        host: &mut dyn Host,
    ) -> Result<(), Inconsistent> {
        self.next_serial = PREDICTED;
        for ReceivedActor { header, received, .. } in &mut actors {
            let is_free = self.actors.at_mut(header.id().index()).is_none();
            Inconsistent::unless(is_free, || format!("{} is there twice", header.id()))?;
            let role = Role::Replica(Box::new(std::mem::take(received)));
            self.actors.put(actor::Actor { role, ..header.empty() });
        }
        loading_step(self, host, |step| {
            // No host can derive a grant whose item is hidden, so none waits for one.
            let (mut effects, mut specs) = (Vec::new(), Vec::new());
            for actor in &mut actors {
                let (id, mut contents) = (actor.header.id(), std::mem::take(&mut actor.contents));
                let hidden = contents.effects.extract_if(.., |active| {
                    active.grant.is_some() && active.spec.context.source_object.is_none()
                });
                effects.extend(hidden.map(|active| (id, active)));
                let hidden = contents.specs.extract_if(.., |spec| {
                    matches!(spec.holder, Holder::Grant(_)) && spec.terms.source_key().is_none()
                });
                specs.extend(hidden.map(|spec| (id, spec)));
                fill(step, id, contents, &mut LooseEnds::default());
            }
            grant::rederive(step);
            for (actor, active) in saved_grants(step).unclaimed_effects().chain(effects) {
                let def = &step.catalog.effects()[active.spec.effect];
                effect::insert(step, actor, def, active);
            }
            step.recompute();
            for (actor, spec) in saved_grants(step).unclaimed_specs().chain(specs) {
                step.system.actors[actor].abilities.insert_spec(spec);
            }
            actors.iter().for_each(|actor| make_up_the_rest(step, actor));
        });
        for actor in actors {
            if let Role::Replica(received) = &mut self.actors[actor.header.id()].role {
                received.is_rebuilding = false;
            }
        }
        Ok(())
    }
}

/// Adds what the server has and the replica could not derive, and takes away what
/// the replica derived and may not see.
fn make_up_the_rest(step: &mut Step<'_>, rebuilt: &ReceivedActor) {
    let id = rebuilt.header.id();
    step.system.actors[id].abilities.specs.retain(|spec| spec.serial < PREDICTED);
    for &set in &rebuilt.granted_sets {
        attribute::hold_set(step, id, set, |held| held.grants = held.grants.max(1));
    }
    let derived = step.view(id).given_tags();
    for &(tag, count) in &rebuilt.given_tags {
        let own = derived.iter().find(|entry| entry.0 == tag).map_or(0, |entry| entry.1);
        actor::count_tags(step, id, &[tag], u64::from(count).saturating_sub(own) as i64);
    }
    step.recompute();

    let derived = step.view(id).cues_of_effects();
    let actor = &mut step.system.actors[id];
    let Role::Replica(received) = &mut actor.role else { return };
    let rest = |cue: &CueInForce| CueInForce {
        count: cue.count.saturating_sub(CueInForce::count_in(cue.cue, &derived)),
        ..*cue
    };
    let mut sent = Vec::new();
    rebuilt.cues.iter().for_each(|(_, cue)| cue.add_to(&mut sent));
    received.other_cues = sent.iter().map(rest).collect();
    let hidden: Vec<_> =
        actor.attributes.all_present().filter(|id| !received.values.contains_key(id)).collect();
    for attribute in hidden {
        attribute::edit_cell(step, id, attribute, |cell| cell.presence = Presence::Never);
    }
}
