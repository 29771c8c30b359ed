//! The grammar of queries.

use panoply::ItemId;
use panoply::command::{OfActor, Query};

use super::Parsed;
use super::arguments::{Arguments, unknown};
use crate::scenario::statement::{Question, Subject};
use crate::scenario::syntax::QUERIES;
use crate::scenario::world::COUNTED;

impl Arguments<'_> {
    pub(super) fn question(&mut self) -> Parsed<Question> {
        let (client, ahead) = (self.client()?, self.words.clone());
        let subject = match self.form("query", QUERIES)? {
            "time" => Subject::Time,
            "events" => Subject::Events { actor: self.actor_label()?, kind: self.event_kind()? },
            verb => self.query(verb).map(|_| Subject::Realm(self.phrase(ahead)))?,
        };
        Ok(Question { client, subject })
    }

    pub(super) fn query(&mut self, verb: &str) -> Parsed<Query> {
        use Query::*;
        Ok(match verb {
            "archetype" => Archetype(self.actor()?),
            "attr" => match self.of_actor("an attribute")? {
                OfActor { actor, name } if self.keyword("for") => {
                    AttributeFor { actor, name, tags: self.words_before_equals("a tag")? }
                }
                attribute => Attribute(attribute),
            },
            "absorb" => Absorb(self.actor()?),
            "charges" => Charges(self.of_actor("an ability")?),
            "base" => Base(self.of_actor("an attribute")?),
            "tag" => Tag(self.of_actor("a tag")?),
            "effects" => Effects(self.of_actor("an effect")?),
            "in-force" => InForce(self.of_actor("an effect")?),
            "stacks" => Stacks(self.of_actor("an effect")?),
            "remaining" => Remaining(self.of_actor("an effect")?),
            "effect-source" => EffectSource(self.of_actor("an effect")?),
            "abilities" => Abilities(self.of_actor("an ability")?),
            "running" => Running(self.of_actor("an ability")?),
            "cooldown" => Cooldown(self.of_actor("an ability")?),
            "level" => Level(self.of_actor("an ability")?),
            "source" => Source(self.of_actor("an ability")?),
            "count" => Count { container: self.container()?, kind: self.word("a definition")? },
            "piles" => Piles(self.container()?),
            "capacity" => Capacity(self.container()?),
            "free" => Free(self.container()?),
            "overflow" => Overflow(self.container()?),
            "weight" => Weight(self.container()?),
            "place" => Place(self.pile()?),
            "units" => Units(self.pile()?),
            "state" => State(self.pile()?),
            "counter" => Counter { item: self.pile()?, name: self.word("a counter")? },
            "stat" => Stat { item: self.pile()?, name: self.word("a stat")? },
            "name" => Name(self.pile()?),
            "description" => Description(self.pile()?),
            "rarity" => Rarity(self.pile()?),
            "affixes" => Affixes(self.pile()?),
            "affix" => Affix { item: self.pile()?, affix: self.word("an affix")? },
            "roll" => Roll {
                item: self.pile()?,
                affix: self.word("an affix")?,
                name: self.word("a roll")?,
            },
            "usable" => Usable(self.pile()?),
            "tried" => {
                let (item, (container, slot)) = (self.pile()?, self.named_place()?);
                Tried { item, container, slot, name: self.word("an attribute")? }
            }
            "craftable" => Craftable { into: self.container()?, recipe: self.word("a recipe")? },
            "price" => {
                let (shop, ware) = self.ware()?;
                Price { shop, ware, into: self.container()? }
            }
            "proceeds" => {
                Proceeds { shop: self.container()?, item: self.pile()?, into: self.container()? }
            }
            "trade" => Trade(self.actor()?),
            _ => return Err(self.unexpected(verb)),
        })
    }

    pub(super) fn of_actor(&mut self, what: &str) -> Parsed<OfActor> {
        Ok(OfActor { actor: self.actor()?, name: self.word(what)? })
    }

    pub(super) fn pile(&mut self) -> Parsed<ItemId> {
        self.item_label().map(|label| self.item_id(&label))
    }

    fn event_kind(&mut self) -> Parsed<&'static str> {
        let (word, kinds) = (self.word("a kind of event")?, COUNTED.map(|(name, _)| name));
        let found = kinds.into_iter().find(|name| name.eq_ignore_ascii_case(&word));
        found.ok_or_else(|| unknown("event", &word, kinds.into_iter()))
    }
}
