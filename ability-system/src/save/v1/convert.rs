//! From format 1 to the present records. Most fields that came later are left at their defaults.

#![allow(clippy::needless_update)]

use definition_kit::saved::v1::{list, pairs};
use definition_kit::saved::{Name, Whole};

use super as old;
use crate::save::filter::Choice;
use crate::save::record as new;

impl From<old::SavedSystem> for new::SavedSystem {
    fn from(old: old::SavedSystem) -> Self {
        Self {
            elapsed: Whole(old.elapsed),
            random: (Whole(old.random.state), Whole(old.random.increment)),
            next_age: Whole(old.next_age),
            free_ids: list(old.free_ids),
            least_generation: old.least_generation,
            actors: list(old.actors),
            ..Self::default()
        }
    }
}

impl From<old::SavedActor> for new::SavedActor {
    fn from(old: old::SavedActor) -> Self {
        let filter = new::SavedFilter {
            attributes: old.filter.attributes.into(),
            effects: old.filter.effects.into(),
            abilities: old.filter.abilities.into(),
            tags: old.filter.tags.into(),
            except_tagged: list(old.filter.except_tagged),
            add_missing_sets: old.filter.add_missing_sets,
            ..new::SavedFilter::default()
        };
        // Format 1 left runs out of an actor save, so each passive counts as running.
        let mut actor = new::ActorRecord::from(old.actor);
        actor.abilities.iter_mut().for_each(|spec| spec.passive = new::PassiveRecord::Interrupted);
        Self { filter, actor, sources: pairs(old.sources), ..Self::default() }
    }
}

impl From<old::Choice> for Choice<Name> {
    fn from(old: old::Choice) -> Self {
        Self { only: old.only.map(list), except: list(old.except), ..Self::default() }
    }
}

impl From<old::ActorRecord> for new::ActorRecord {
    fn from(old: old::ActorRecord) -> Self {
        Self {
            id: Whole(old.id),
            spawn_stamp: Whole(old.birthmark),
            ability_system: old.ability_system,
            in_play: old.in_play,
            replication: match old.replication {
                old::ReplicationMode::Full => new::ReplicationRecord::Full,
                old::ReplicationMode::Mixed => new::ReplicationRecord::Mixed,
                old::ReplicationMode::Minimal => new::ReplicationRecord::Minimal,
            },
            attribute_sets: list(old.attribute_sets),
            bases: pairs(old.bases),
            tags: list(old.tags),
            effects: list(old.effects),
            abilities: list(old.abilities),
            running: list(old.running),
            ..Self::default()
        }
    }
}

impl From<old::TagRecord> for new::TagRecord {
    fn from(old: old::TagRecord) -> Self {
        Self {
            tag: old.tag.into(),
            count: old.count,
            replicated: old.replicated,
            ..Self::default()
        }
    }
}

impl From<old::TermsRecord> for new::TermsRecord {
    fn from(old: old::TermsRecord) -> Self {
        Self {
            level: old.level.into(),
            source: old.source.map(Whole),
            source_object: old.source_object.map(Into::into),
            values: pairs(old.values),
            missing_values_read_zero: old.missing_values_read_zero,
            extras: old.extras.map(|extras| Box::new((*extras).into())),
            ..Self::default()
        }
    }
}

impl From<old::SourceObject> for new::SourceRecord {
    fn from(old: old::SourceObject) -> Self {
        let key = match old.key {
            old::SourceKey::Number(number) => new::SourceKeyRecord::Number(Whole(number)),
            old::SourceKey::Name(name) => new::SourceKeyRecord::Name(name.into()),
            old::SourceKey::Anonymous => new::SourceKeyRecord::Anonymous,
        };
        Self { key, data: old.data.map(Into::into), ..Self::default() }
    }
}

impl From<old::ExtrasRecord> for new::ExtrasRecord {
    fn from(old: old::ExtrasRecord) -> Self {
        Self {
            causer: old.causer.map(Whole),
            location: old.location.map(|location| location.map(Into::into)),
            payload: old.payload.map(Into::into),
            ..Self::default()
        }
    }
}

impl From<old::EffectRecord> for new::EffectRecord {
    fn from(old: old::EffectRecord) -> Self {
        Self {
            age: Whole(old.age),
            effect: old.effect.into(),
            grant: old.grant,
            terms: old.terms.into(),
            stacks: old.stacks,
            time: old.time.map(Into::into),
            next_period: old.next_period.map(Whole),
            source_tags: list(old.source_tags),
            captured: old.captured.map(|captured| Box::new((*captured).into())),
            ..Self::default()
        }
    }
}

impl From<old::TimeRecord> for new::TimeRecord {
    fn from(old: old::TimeRecord) -> Self {
        Self { duration: Whole(old.duration), left: Whole(old.left), ..Self::default() }
    }
}

impl From<old::CapturedRecord> for new::CapturedRecord {
    fn from(old: old::CapturedRecord) -> Self {
        let snapshots = old.snapshots.into_iter().map(|(side, value)| match side {
            old::Side::Source => (new::SideRecord::Source, read(value)),
            old::Side::Target => (new::SideRecord::Target, read(value)),
        });
        Self {
            snapshots: snapshots.collect(),
            target_tags: list(old.target_tags),
            last_values: (old.remains)
                .map(|(values, tags)| (values.into_iter().map(read).collect(), list(tags))),
            ..Self::default()
        }
    }
}

fn read((attribute, aspect, value): old::ReadRecord) -> new::ReadRecord {
    let aspect = match aspect {
        old::Aspect::Current => new::AspectRecord::Current,
        old::Aspect::Base => new::AspectRecord::Base,
        old::Aspect::Bonus => new::AspectRecord::Bonus,
        old::Aspect::UpToChannel(channel) => new::AspectRecord::UpToChannel(channel),
    };
    (attribute.into(), aspect, value.into())
}

impl From<old::HolderRecord> for new::HolderRecord {
    fn from(old: old::HolderRecord) -> Self {
        match old {
            old::HolderRecord::Learned => Self::Learned,
            old::HolderRecord::Once => Self::Once,
            old::HolderRecord::Effect(age) => Self::Effect(Whole(age)),
            old::HolderRecord::Grant(index) => Self::Grant(index),
        }
    }
}

impl From<old::SpecRecord> for new::SpecRecord {
    fn from(old: old::SpecRecord) -> Self {
        Self {
            age: Whole(old.age),
            ability: old.ability.into(),
            held_by: old.held_by.into(),
            terms: old.terms.into(),
            input: old.input.map(Into::into),
            variables: pairs(old.variables),
            passive: new::PassiveRecord::Tried,
            ..Self::default()
        }
    }
}

impl From<old::RunRecord> for new::RunRecord {
    fn from(old: old::RunRecord) -> Self {
        Self {
            age: Whole(old.age),
            ability: old.ability.into(),
            spec: Whole(old.spec),
            held_by: old.held_by.into(),
            terms: old.terms.into(),
            own_values: pairs(old.own_values),
            targets: list(old.targets),
            input: old.input.map(Into::into),
            left: old.left.map(Whole),
            waits_for_time: old.waits_for_time.map(Whole),
            waits_for_events: list(old.waits_for_events),
            waits_for_release: old.waits_for_release,
            variables: pairs(old.variables),
            ..Self::default()
        }
    }
}
