//! The ids of other actors and of items that a part names.
//!
//! Each is sent as a part of its own, so that it reaches only the clients that see what it names.

use definition_kit::saved::{Name, Whole};
use serde::{Deserialize, Serialize};

use super::part::{ActorPart, Audience, Part};
use super::{ActorRecord, SourceKeyRecord, SourceRecord, TermsRecord};
use crate::ActorId;

/// What a client must see in order to be sent a part, besides the part's own actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mentioned {
    /// Another actor.
    Actor(ActorId),
    /// The source object with this number, which is an item.
    Object(u64),
}

/// Where an id belongs. Effects, specs and runs are known by their ages.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Mention {
    Source(Whole),
    Causer(Whole),
    Object(Whole),
    /// With its position among the run's targets.
    Target(Whole, u32),
    SourceOfCue(Name, Audience),
}

impl ActorPart {
    /// What the part names, if it is only an id.
    pub fn mentioned(&self) -> Option<Mentioned> {
        match self.0 {
            Part::Id(Mention::Object(_), number) => Some(Mentioned::Object(number.0)),
            Part::Id(_, actor) => Some(Mentioned::Actor(actor.get())),
            _ => None,
        }
    }
}

impl Part {
    /// Takes out each id that a client who sees the actor `own` may not be told.
    pub(super) fn take_ids(&mut self, own: ActorId, mut each: impl FnMut(Mention, Whole)) {
        let (age, terms) = match self {
            Self::Cue { cue, audience, source, .. } => {
                if let Some(source) = source.take_if(|source| *source != own) {
                    each(Mention::SourceOfCue(cue.clone(), *audience), Whole::of(source));
                }
                return;
            }
            Self::Effect { effect, .. } => (effect.age, &mut effect.terms),
            Self::Spec(spec) => (spec.age, &mut spec.terms),
            Self::Run(run) => {
                for (target, position) in run.targets.drain(..).zip(0..) {
                    each(Mention::Target(run.age, position), target);
                }
                (run.age, &mut run.terms)
            }
            _ => return,
        };
        if let Some(source) = terms.source.take_if(|source| *source != Whole::of(own)) {
            each(Mention::Source(age), source);
        }
        if let Some(causer) = terms.extras.as_mut().and_then(|extras| extras.causer.take()) {
            each(Mention::Causer(age), causer);
        }
        if let Some(SourceRecord { key: SourceKeyRecord::Number(number), .. }) = terms.source_object
        {
            terms.source_object = None;
            each(Mention::Object(age), number);
        }
    }
}

impl ActorRecord {
    /// Puts an id back into an effect, a spec or a run. Each list must be in order of age.
    pub(super) fn put_id(&mut self, mention: &Mention, id: Whole) -> Option<()> {
        match *mention {
            Mention::Source(age) => self.terms_of(age)?.source = Some(id),
            Mention::Causer(age) => self.terms_of(age)?.extras.as_mut()?.causer = Some(id),
            Mention::Object(age) => {
                let object =
                    SourceRecord { key: SourceKeyRecord::Number(id), ..SourceRecord::default() };
                self.terms_of(age)?.source_object = Some(object);
            }
            Mention::Target(age, _) => {
                of_age(&mut self.running, age, |it| it.age)?.targets.push(id)
            }
            Mention::SourceOfCue(..) => {}
        }
        Some(())
    }

    fn terms_of(&mut self, age: Whole) -> Option<&mut TermsRecord> {
        (of_age(&mut self.effects, age, |it| it.age).map(|it| &mut it.terms))
            .or_else(|| of_age(&mut self.abilities, age, |it| it.age).map(|it| &mut it.terms))
            .or_else(|| of_age(&mut self.running, age, |it| it.age).map(|it| &mut it.terms))
    }
}

fn of_age<T>(list: &mut [T], age: Whole, age_of: fn(&T) -> Whole) -> Option<&mut T> {
    let at = list.binary_search_by_key(&age, age_of).ok()?;
    list.get_mut(at)
}
