//! The grammar of commands.

use std::collections::VecDeque;

use panoply::command::{Command, OfActor};
use panoply::{Activation, Application, Learning, NewEvent, NewItem, Transaction, item_key};

use super::Parsed;
use super::arguments::{Arguments, number, whole};
use crate::scenario::Refusal;
use crate::scenario::statement::{ClientCommand, ContentSource, SaveCommand, Statement};
use crate::scenario::syntax::COMMANDS;
use crate::scenario::words::Word;

impl Arguments<'_> {
    pub(super) fn command(&mut self) -> Parsed<Statement> {
        if !self.keyword("refuse") {
            return self.plain_command();
        }
        self.usage = "refuse REASON COMMAND";
        let reason = self.word("the reason")?.to_lowercase();
        self.allows_unknown_labels = matches!(&*reason, "no_such_actor" | "no_such_item");
        match self.plain_command()? {
            command @ (Statement::Item(_)
            | Statement::Act(_)
            | Statement::Commit
            | Statement::Save(_)
            | Statement::Client(_)) => Ok(Statement::Refuse { reason, command: command.into() }),
            _ => Err("only a command that changes something can be refused".into()),
        }
    }

    /// Any command but `refuse`.
    fn plain_command(&mut self) -> Parsed<Statement> {
        if let Some(client) = self.client()? {
            let command = self.inner_command()?.into();
            return Ok(Statement::Client(ClientCommand::Request { client, command }));
        }
        let ahead = self.words.clone();
        Ok(match self.form("command", COMMANDS)? {
            "use" => Statement::Content(ContentSource::Pack(self.path()?)),
            "get" => Statement::Get(self.question()?),
            "expect" => {
                let question = self.question()?;
                self.usage = "expect QUERY = VALUE";
                if !self.keyword("=") {
                    return Err(self.missing("`=`"));
                }
                Statement::Expect(question, self.word("the value")?)
            }
            "show" => Statement::Show { actor: self.actor_label()? },
            "explain" => Statement::Explain {
                actor: self.actor_label()?,
                attribute: self.word("an attribute")?,
            },
            "why" => Statement::Why { item: self.item_label()? },
            "preview" => Statement::Preview(self.inner_command()?.into()),
            "connect" => Statement::Client(ClientCommand::Connect {
                client: self.new_label(|scope| &mut scope.clients)?,
                actors: self.rest(Self::actor_label)?,
            }),
            "sync" => Statement::Client(ClientCommand::Sync),
            word => match self.save_command(word)? {
                Some(command) => Statement::Save(command),
                None => self.change(word, ahead)?,
            },
        })
    }

    /// What follows `preview` or `@CLIENT`.
    fn inner_command(&mut self) -> Parsed<Statement> {
        let ahead = self.words.clone();
        let word = self.form("command", COMMANDS)?;
        self.change(word, ahead)
    }

    /// A command to the realm, or one end of a transaction.
    fn change(&mut self, word: &str, ahead: VecDeque<Word>) -> Parsed<Statement> {
        Ok(match word {
            "begin" => Statement::Begin,
            "commit" => Statement::Commit,
            _ if self.operation(word, Transaction::new())?.is_some() => {
                Statement::Item(self.phrase(ahead))
            }
            _ => self.realm_command(word).map(|_| Statement::Act(self.phrase(ahead)))?,
        })
    }

    fn seed(&mut self) -> Parsed<u64> {
        let word = self.word("the seed")?;
        word.parse().map_err(|_| format!("`{word}` is not a seed: a whole number below 2^64"))
    }

    fn save_command(&mut self, word: &str) -> Parsed<Option<SaveCommand>> {
        const NAME: &str = "the name of the save";
        Ok(Some(match word {
            "reload" => SaveCommand::Reload,
            "save" => SaveCommand::Save {
                name: self.word(NAME)?,
                actor: (!self.is_empty()).then(|| self.actor_label()).transpose()?,
            },
            "load" => SaveCommand::Load { name: self.word(NAME)? },
            "restore" => SaveCommand::Restore {
                actor: self.actor_label()?,
                name: self.word(NAME)?,
                keep_missing: match self.option_named("missing")? {
                    Some(policy) if policy.eq_ignore_ascii_case("keep") => true,
                    Some(policy) if !policy.eq_ignore_ascii_case("remove") => {
                        return Err(self.unexpected(&policy));
                    }
                    _ => false,
                },
            },
            "import" => SaveCommand::Import { actor: self.actor_label()?, name: self.word(NAME)? },
            _ => return Ok(None),
        }))
    }

    // Items

    /// Adds an item command to a transaction. It gives `None` if `word` is no item command.
    pub(super) fn operation(
        &mut self,
        word: &str,
        so_far: Transaction,
    ) -> Parsed<Option<Transaction>> {
        Ok(Some(match word {
            "give" => so_far.give(self.place()?, self.new_item()?),
            "move" => so_far.move_to(self.item()?, self.place()?),
            "transfer" => so_far.transfer(self.item()?, self.place()?),
            "equip" => so_far.equip(self.item()?, self.place()?),
            "swap" => so_far.swap(self.item()?, self.item()?),
            "split" => {
                let (item, units) = (self.item()?, whole(&self.word("the number of units")?)?);
                let to = self.place()?;
                self.pile_label()?.ok_or_else(|| self.missing("`as`"))?;
                so_far.split(item, self.amount(units), to)
            }
            "merge" => so_far.merge(self.item()?, self.item()?),
            "destroy" => match (self.item()?, self.units()?) {
                (item, Some(units)) => so_far.destroy_units(item, self.amount(units)),
                (item, None) => so_far.destroy(item),
            },
            "take" => {
                let (from, kind) = (self.container()?, self.word("a definition")?);
                let units = self.units()?.ok_or_else(|| self.missing("`xN`"))?;
                so_far.take(self.container_ref(from), kind, self.amount(units))
            }
            "set-state" => match (self.item()?, self.word_or_none("a state")?) {
                (item, Some(state)) => so_far.set_state(item, state),
                (item, None) => so_far.clear_state(item),
            },
            "set-tags" => so_far.set_tags(self.item()?, self.rest(|line| line.word("a tag"))?),
            "set-counter" => {
                let (item, name) = (self.item()?, self.word("a counter")?);
                match self.word_or_none("a value")? {
                    Some(value) => so_far.set_counter(item, name, self.counter(whole(&value)?)),
                    None => so_far.clear_counter(item, name),
                }
            }
            "select" => so_far.select(self.place()?),
            _ => return Ok(None),
        }))
    }

    fn new_item(&mut self) -> Parsed<NewItem> {
        let (mut item, mut units) = (NewItem::new(self.word("a definition")?), None);
        loop {
            if let Some((name, value)) = self.option()? {
                item = item.counter(name, self.counter(whole(&value)?));
            } else if units.is_none()
                && let Some(given) = self.units()?
            {
                units = Some(self.amount(given));
            } else {
                return self.pile_label().map(|_| item.units(units.unwrap_or(1)));
            }
        }
    }

    fn pile_label(&mut self) -> Parsed<Option<String>> {
        self.keyword("as").then(|| self.new_label(|scope| &mut scope.items)).transpose()
    }

    fn word_or_none(&mut self, what: &str) -> Parsed<Option<String>> {
        (!self.keyword("none")).then(|| self.word(what)).transpose()
    }

    // The realm and its actors

    pub(super) fn realm_command(&mut self, word: &str) -> Parsed<Command> {
        use Command::*;
        Ok(match word {
            "seed" => Seed(self.seed()?),
            "tick" => Tick { seconds: self.number("the time")?, nanos: 0 },
            "spawn" => {
                self.new_label(|scope| &mut scope.actors)?;
                Spawn(self.word("an archetype")?)
            }
            "despawn" => Despawn(self.actor()?),
            "link" => Link { owner: self.actor()?, actor: self.actor()? },
            "unlink" => Unlink(self.actor()?),
            "end-play" => EndPlay(self.actor()?),
            "begin-play" => BeginPlay(self.actor()?),
            "reconcile" => Reconcile(self.actor()?),
            "set-base" => {
                let OfActor { actor, name } = self.of_actor("an attribute")?;
                SetBase { actor, attribute: name, value: self.number("a value")? }
            }
            "add-tag" => match (self.of_actor("a tag")?, self.keyword("replicate")) {
                (tag, true) => AddReplicatedTag(tag),
                (tag, false) => AddTag(tag),
            },
            "remove-tag" => RemoveTag(self.of_actor("a tag")?),
            "apply" => Apply { actor: self.actor()?, application: self.application()? },
            "remove" => {
                let OfActor { actor, name } = self.of_actor("an effect")?;
                let stacks = self.option_named("stacks")?.as_deref().map(whole).transpose()?;
                let stacks = stacks.and_then(|stacks| self.amount(stacks).try_into().ok());
                RemoveEffects { actor, effect: name, stacks }
            }
            "dispel" => Dispel(self.of_actor("a tag")?),
            "learn" => {
                let OfActor { actor, name } = self.of_actor("an ability")?;
                let level = self.option_named("level")?.as_deref().map_or(Ok(1.0), number)?;
                Learn { actor, learning: Learning::new(name).level(level) }
            }
            "forget" => Forget(self.of_actor("an ability")?),
            "activate" => {
                let (actor, activation) = (self.actor()?, self.activation()?);
                Activate { actor, activation, once_at_level: None, allow_gone: false }
            }
            "cancel" => Cancel(self.of_actor("an ability")?),
            "event" => SendEvent { actor: self.actor()?, event: self.event()?, allow_gone: false },
            _ => return Err(format!("`{word}` cannot follow another command")),
        })
    }

    fn application(&mut self) -> Parsed<Application> {
        let mut effect = Application::new(self.word("an effect")?);
        while let Some((name, value)) = self.option()? {
            effect = match &*name.to_lowercase() {
                "level" => effect.level(number(&value)?),
                "source" => effect.source(self.live_actor(self.known_actor(value)?)),
                _ => effect.value(name, number(&value)?),
            };
        }
        Ok(effect)
    }

    fn activation(&mut self) -> Parsed<Activation> {
        let (mut ability, mut item) = (Activation::new(self.word("an ability")?), None);
        while let Some((name, value)) = self.option()? {
            match &*name.to_lowercase() {
                "target" => ability = ability.target(self.live_actor(self.known_actor(value)?)),
                "item" => item = Some(self.known_item(value)?),
                _ => return Err(self.unexpected(&name)),
            }
        }
        let Some(label) = item else { return Ok(ability) };
        let item = self.item_id(&label);
        if self.world.is_some_and(|world| world.realm.inventory().item(item).is_none()) {
            let gone = Refusal::new("no_such_item", format!("`{label}` does not exist"));
            self.findings.refusal.get_or_insert(gone);
        }
        Ok(ability.source_key(item_key(item)))
    }

    fn event(&mut self) -> Parsed<NewEvent> {
        let mut event = NewEvent::new(self.word("a tag")?);
        while let Some((name, value)) = self.option()? {
            event = match &*name.to_lowercase() {
                "other" => event.other(self.live_actor(self.known_actor(value)?)),
                "magnitude" => event.magnitude(number(&value)?),
                _ => return Err(self.unexpected(&name)),
            };
        }
        Ok(event)
    }
}
