//! An actor as clients are sent it: in small parts, each with its own audience and its own changes.

use definition_kit::Visibility;
use definition_kit::saved::{Name, Real, Whole, Writer};
use gameplay_tags::{Tag, TagCounts};
use serde::{Deserialize, Serialize};

use super::mention::Mention;
use super::write::Saving;
use super::{EffectRecord, ReplicationRecord, RunRecord, SourceKeyRecord, SpecRecord, TermsRecord};
use crate::attribute::Presence;
use crate::effect::{Active, Status};
use crate::formula::Read;
use crate::{ActorId, ActorView, CueInForce, ReplicationMode, Side};

/// One part of an actor. Its times are instants of the system's clock, so it is the same from one
/// tick to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActorPart(pub(super) Part);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Part {
    Header {
        ability_system: bool,
        in_play: bool,
        replication: ReplicationRecord,
        archetype: Option<Name>,
    },
    Set {
        set: Name,
        innate: bool,
    },
    /// There is no current value while the set is away.
    Attribute {
        attribute: Name,
        base: Real,
        current: Option<Real>,
    },
    /// How many times effects and running abilities give a tag.
    Tag {
        tag: Name,
        audience: Audience,
        count: u32,
    },
    LooseTag {
        tag: Name,
        audience: Audience,
        count: u32,
    },
    Cue {
        cue: Name,
        audience: Audience,
        count: u32,
        level: Real,
        source: Option<ActorId>,
    },
    Effect {
        effect: Box<EffectRecord>,
        in_force: bool,
    },
    Spec(Box<SpecRecord>),
    Run(Box<RunRecord>),
    /// An id that has been taken out of another part.
    Id(Mention, Whole),
}

/// The counts of a tag or a cue are sent in two parts, of which an owner gets both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Audience {
    All,
    Owner,
}

const AUDIENCES: [(Audience, Visibility); 2] =
    [(Audience::All, Visibility::All), (Audience::Owner, Visibility::Owner)];

/// Which part of an actor it is: one with the same key replaces it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ActorPartKey(Key);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Key {
    Header,
    Set(Name),
    Attribute(Name),
    Tag(Name, Audience),
    LooseTag(Name, Audience),
    Cue(Name, Audience),
    Aged(Whole),
    /// It sorts after the parts that ids are put back into.
    Id(Mention),
}

impl ActorPartKey {
    /// The part that says whether the actor takes grants at all.
    pub const HEADER: Self = Self(Key::Header);
}

impl ActorPart {
    /// Which part it is.
    pub fn key(&self) -> ActorPartKey {
        ActorPartKey(match &self.0 {
            Part::Header { .. } => Key::Header,
            Part::Set { set, .. } => Key::Set(set.clone()),
            Part::Attribute { attribute, .. } => Key::Attribute(attribute.clone()),
            Part::Tag { tag, audience, .. } => Key::Tag(tag.clone(), *audience),
            Part::LooseTag { tag, audience, .. } => Key::LooseTag(tag.clone(), *audience),
            Part::Cue { cue, audience, .. } => Key::Cue(cue.clone(), *audience),
            Part::Effect { effect, .. } => Key::Aged(effect.age),
            Part::Spec(spec) => Key::Aged(spec.age),
            Part::Run(run) => Key::Aged(run.age),
            Part::Id(mention, _) => Key::Id(mention.clone()),
        })
    }
}

impl TermsRecord {
    /// An item's counters and instance object reach those who see the item, and nobody else.
    fn hide_item(&mut self) {
        self.source_object.iter_mut().for_each(|object| object.tags.clear());
        if self.missing_values_read_zero {
            self.values.clear();
        }
        if let Some(object) =
            self.source_object.as_mut().filter(|object| object.key != SourceKeyRecord::Anonymous)
        {
            object.data = None;
        }
    }
}

impl ActorView<'_> {
    /// A number that moves on whenever the actor may have changed. Versions from two systems
    /// cannot be compared, even if one is a clone of the other.
    #[inline]
    pub fn version(self) -> u64 {
        self.state.version
    }

    /// Its tags, less the loose ones.
    pub(super) fn given_tags(self) -> TagCounts {
        let mut tags = self.state.tags.clone();
        for loose in self.state.loose_tags.iter().rev() {
            tags.remove(self.catalog().tags(), loose.tag, loose.count);
        }
        tags
    }

    /// Those of the [given tags](Self::given_tags) that reach just these clients.
    fn given_tags_for(self, reach: Visibility) -> TagCounts {
        let table = self.catalog().tags();
        let mut tags = if reach == Visibility::All { self.given_tags() } else { TagCounts::new() };
        for active in self.effects().filter(|it| it.is_in_force()) {
            let def = active.definition();
            let is_private = def.is_own_cooldown && self.replication() != ReplicationMode::Full;
            let own_reach = if is_private { Visibility::Owner } else { def.visibility() };
            for &tag in def.tags_at(active.stacks()).iter().filter(|_| own_reach != Visibility::All)
            {
                if reach == Visibility::All {
                    tags.remove(table, tag, 1);
                } else if reach == own_reach {
                    tags.add(table, tag, 1);
                }
            }
        }
        tags
    }

    /// The cues of the effects in force. A shared cue has its newest effect's level and source.
    pub(crate) fn cues_of_effects(self) -> Vec<CueInForce> {
        self.cues_for(|_| true)
    }

    fn cues_for(self, reaches: impl Fn(Visibility) -> bool) -> Vec<CueInForce> {
        let mut cues = Vec::new();
        for active in
            self.effects().filter(|it| it.is_in_force() && reaches(it.definition().visibility()))
        {
            let (level, source) = (active.spec().level, active.spec().context.source);
            for &cue in &active.definition().cues {
                CueInForce { cue, count: 1, level, source }.add_to(&mut cues);
            }
        }
        cues
    }
}

/// What a server sends of an actor.
#[easy_ext::ext(ActorParts)]
pub impl ActorView<'_> {
    /// Calls `each` with every part that some client may see, and with who may see it.
    fn parts(self, writer: &mut Writer, mut each: impl FnMut(Visibility, ActorPart)) {
        let (actor, catalog) = (self.state, self.catalog());
        let mut saving = Saving { catalog, writer, epoch: 0 };
        let mut send = |visibility, mut part: Part| {
            if visibility != Visibility::None {
                part.take_ids(actor.id, |at, id| each(visibility, ActorPart(Part::Id(at, id))));
                each(visibility, ActorPart(part));
            }
        };
        let (ability_system, in_play, replication) =
            (actor.has_ability_system, actor.in_play, actor.replication);
        let archetype =
            self.archetype().map(|id| saving.writer.name(catalog.archetypes().names(), id));
        send(
            Visibility::All,
            Part::Header { ability_system, in_play, replication: replication.into(), archetype },
        );

        for held in &actor.attributes.sets {
            let set = saving.writer.name(catalog.attribute_sets().names(), held.set);
            send(Visibility::All, Part::Set { set, innate: held.innate });
        }
        for (id, cell) in actor.attributes.iter() {
            let visibility = match catalog.attributes()[id].visibility() {
                // While the set is away, only the owner gets the base, to predict its return.
                Visibility::All if cell.presence == Presence::Away => Visibility::Owner,
                visibility => visibility,
            };
            let attribute = saving.attribute(id);
            send(
                visibility,
                Part::Attribute {
                    attribute,
                    base: Real(cell.base),
                    current: cell.current.get().map(Real),
                },
            );
        }

        for (audience, reach) in AUDIENCES {
            let mut name = |tag| saving.writer.tag(catalog.tags(), tag);
            for (tag, count) in self.given_tags_for(reach).iter() {
                let count = count.try_into().unwrap_or(u32::MAX);
                send(reach, Part::Tag { tag: name(tag), audience, count });
            }
            for loose in actor.loose_tags.iter().filter(|loose| loose.reach == reach) {
                send(reach, Part::LooseTag { tag: name(loose.tag), audience, count: loose.count });
            }
            for CueInForce { cue, count, level, source } in self.cues_for(|it| it == reach) {
                send(
                    reach,
                    Part::Cue { cue: name(cue), audience, count, level: Real(level), source },
                );
            }
        }

        for active in actor.effects.iter() {
            let reach = match (replication, catalog.effects()[active.spec.effect].visibility()) {
                (ReplicationMode::Minimal, _) | (_, Visibility::None) => continue,
                (ReplicationMode::Full, reach) => reach,
                (ReplicationMode::Mixed, _) => Visibility::Owner,
            };
            let effect = Box::new(saving.shown_effect(active, actor.id, reach));
            send(reach, Part::Effect { effect, in_force: active.status == Status::InForce });
        }
        for spec in &actor.abilities.specs {
            let mut spec = saving.spec(spec);
            spec.terms.hide_item();
            send(Visibility::Owner, Part::Spec(Box::new(spec)));
        }
        for run in actor.abilities.all_running() {
            let mut run = RunRecord { waits_for_events: Vec::new(), ..saving.run(run) };
            // Of all its waits, a replica needs only the end of a cast.
            run.waits_for_time.take_if(|_| run.cast_time.is_none());
            run.terms.hide_item();
            send(Visibility::Owner, Part::Run(Box::new(run)));
        }
    }
}

impl CueInForce {
    pub(crate) fn add_to(self, cues: &mut Vec<Self>) {
        match cues.iter_mut().find(|other| other.cue == self.cue) {
            Some(other) => *other = Self { count: other.count.saturating_add(self.count), ..self },
            None => cues.push(self),
        }
    }

    pub(super) fn count_in(cue: Tag, cues: &[Self]) -> u32 {
        cues.iter().find(|other| other.cue == cue).map_or(0, |other| other.count)
    }
}

impl Saving<'_> {
    /// An effect without what it has captured of hidden tags and attributes. A replica runs no
    /// periods, so it needs no period clock.
    fn shown_effect(
        &mut self,
        active: &Active,
        target: ActorId,
        reach: Visibility,
    ) -> EffectRecord {
        let mut shown = Active { next_period: None, travel: None, ..active.clone() };
        shown
            .meters
            .iter_mut()
            .for_each(|meters| (meters.period, meters.period_length) = (None, None));
        let spec = &mut shown.spec;
        spec.source_tags = Default::default();
        let is_own = spec.context.source == Some(target);
        let is_shown = |read: &Read| match self.catalog.attributes()[read.attribute].visibility() {
            Visibility::All => true,
            Visibility::Owner => {
                reach == Visibility::Owner && (is_own || read.side == Side::Target)
            }
            _ => false,
        };
        for &snapshot in
            spec.captured.take().iter().flat_map(|it| &it.snapshots).filter(|it| is_shown(&it.0))
        {
            spec.captured_mut().snapshots.push(snapshot);
        }
        // An owner predicts the end of an effect with the end of its own run or spec.
        if let Some(activator) = active.spec.activator().filter(|it| it.actor == target) {
            spec.captured_mut().activator = Some(activator);
        }
        let mut record = self.effect(&shown);
        record.terms.hide_item();
        // An item's ability applied this effect, which keeps its own copy of the item's counters.
        // The replica needs those that the effect reads.
        if shown.grant.is_none() && shown.spec.values.lenient {
            let needed = &self.catalog.effects()[shown.spec.effect].needed_values;
            let values = shown.spec.values.iter().filter(|value| needed.contains(&value.0));
            let values = values.map(|(name, value)| (name, Real(value)));
            record.terms.values = self.writer.values(self.catalog.value_names(), values);
        }
        record
    }
}
