//! The grammar of queries.

use super::Parsed;
use super::arguments::{Arguments, unknown};
use crate::scenario::command::{
    ActorAspect, ContainerAspect, EventKind, ItemAspect, Query, Question,
};
use crate::scenario::syntax::QUERIES;

impl Arguments<'_> {
    pub(super) fn question(&mut self) -> Parsed<Question> {
        Ok(Question { client: self.client()?, query: self.query()? })
    }

    fn query(&mut self) -> Parsed<Query> {
        use {ActorAspect::*, ContainerAspect::*, ItemAspect::*};
        Ok(match self.form("query", QUERIES)? {
            "attr" => self.about_actor(Attr, "an attribute")?,
            "base" => self.about_actor(Base, "an attribute")?,
            "tag" => self.about_actor(Tag, "a tag")?,
            "effects" => self.about_actor(Effects, "an effect")?,
            "in-force" => self.about_actor(InForce, "an effect")?,
            "stacks" => self.about_actor(Stacks, "an effect")?,
            "remaining" => self.about_actor(Remaining, "an effect")?,
            "effect-source" => self.about_actor(EffectSource, "an effect")?,
            "abilities" => self.about_actor(Abilities, "an ability")?,
            "running" => self.about_actor(Running, "an ability")?,
            "cooldown" => self.about_actor(Cooldown, "an ability")?,
            "level" => self.about_actor(Level, "an ability")?,
            "source" => self.about_actor(Source, "an ability")?,
            "count" => Query::Container(self.container()?, Count(self.word("a definition")?)),
            "piles" => Query::Container(self.container()?, Piles),
            "capacity" => Query::Container(self.container()?, Capacity),
            "overflow" => Query::Container(self.container()?, Overflow),
            "weight" => Query::Container(self.container()?, Weight),
            "place" => Query::Item(self.item()?, Place),
            "units" => Query::Item(self.item()?, Units),
            "state" => Query::Item(self.item()?, State),
            "counter" => Query::Item(self.item()?, Counter(self.word("a counter")?)),
            "events" => Query::Events { actor: self.actor()?, kind: self.event_kind()? },
            word => return Err(self.unexpected(word)),
        })
    }

    fn about_actor(&mut self, aspect: ActorAspect, what: &str) -> Parsed<Query> {
        Ok(Query::Actor { actor: self.actor()?, aspect, name: self.word(what)? })
    }

    fn event_kind(&mut self) -> Parsed<EventKind> {
        let word = self.word("a kind of event")?;
        let kinds = || EventKind::NAMED.into_iter();
        let found = kinds().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        let (_, kind) = found.ok_or_else(|| unknown("event", &word, kinds().map(|kind| kind.0)))?;
        Ok(kind)
    }
}
