//! The grammar of commands.

use std::collections::VecDeque;

use panoply::command::{Command, OfActor};
use panoply::{
    Activation, Application, ContainerRef, GroundDrop, Learning, Loot, NewAffix, NewEvent, NewItem,
    Place, Transaction, item_key,
};

use super::Parsed;
use super::arguments::{Arguments, number, unknown, whole};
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
            | Statement::WaitFor(_)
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
            "expect" => Statement::Expect(self.check("expect QUERY = VALUE")?),
            "until" => Statement::Until(self.check("until QUERY = VALUE")?),
            "repeat" => Statement::Repeat(self.rounds()?),
            "end" => Statement::End,
            "record" => {
                Statement::Record { name: self.word("a name")?, question: self.question()? }
            }
            "show" => Statement::Show { actor: self.actor_label()? },
            "explain" => Statement::Explain {
                actor: self.actor_label()?,
                attribute: self.word("an attribute")?,
                tags: if self.keyword("for") { self.words_before_equals("a tag")? } else { vec![] },
            },
            "why" => Statement::Why { item: self.item_label()? },
            "describe" => Statement::Describe {
                client: self.client()?,
                item: self.word("an item")?,
                wearer: self.option_named("for")?.map(|it| self.known_actor(it)).transpose()?,
            },
            "try-on" => {
                let client = self.client()?;
                let words = ahead.into_iter().take(1).chain(self.words.clone()).collect();
                self.fitting().map(|_| Statement::TryOn { client, phrase: self.phrase(words) })?
            }
            "label" => self.labelling().map(|_| Statement::Label(self.phrase(ahead)))?,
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

    /// The item and the place of a `try-on`.
    pub(super) fn fitting(&mut self) -> Parsed<(String, Place)> {
        Ok((self.word("an item")?, self.place()?))
    }

    /// What follows `label`: a container, a definition and the label.
    pub(super) fn labelling(&mut self) -> Parsed<(ContainerRef, String, String)> {
        let (container, kind) = (self.container()?, self.word("a definition")?);
        if !self.keyword("as") {
            return Err(self.missing("`as`"));
        }
        Ok((self.container_ref(container), kind, self.new_label(|scope| &mut scope.items)?))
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
            "wait-for" => {
                self.of_actor("an ability").map(|_| Statement::WaitFor(self.phrase(ahead)))?
            }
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
            "transfer" => match (self.item()?, self.place()?, self.keyword("partial")) {
                (item, to, true) => so_far.transfer_partial(item, to),
                (item, to, false) => so_far.transfer(item, to),
            },
            "equip" => match (self.item()?, self.place()?, self.keyword("partial")) {
                (item, to, true) => so_far.equip_partial(item, to),
                (item, to, false) => so_far.equip(item, to),
            },
            "transfer-all" => match (self.whole_container()?, self.whole_container()?) {
                (from, to) if self.keyword("alike") => so_far.transfer_alike(from, to),
                (from, to) => so_far.transfer_all(from, to),
            },
            "sort" => so_far.sort(self.whole_container()?),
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
                let (from, kind) = (self.whole_container()?, self.word("a definition")?);
                let units = self.units()?.ok_or_else(|| self.missing("`xN`"))?;
                so_far.take(from, kind, self.amount(units))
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
            "add-counter" => {
                let (item, name) = (self.item()?, self.word("a counter")?);
                let amount = whole(&self.word("a value")?)?;
                so_far.add_counter(item, name, self.counter(amount))
            }
            "add-affix" => so_far.add_affix(self.item()?, self.new_affix()?),
            "remove-affix" => so_far.remove_affix(self.item()?, self.word("an affix")?),
            "roll" => {
                let (item, rarity) = (self.item()?, self.word("a rarity")?);
                let level = self.option_named("level")?.map_or(Ok(1), |it| self.level(&it))?;
                so_far.roll(item, rarity, level)
            }
            "select" => so_far.select(self.place()?),
            _ => return Ok(None),
        }))
    }

    fn whole_container(&mut self) -> Parsed<ContainerRef> {
        self.container().map(|path| self.container_ref(path))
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

    fn new_affix(&mut self) -> Parsed<NewAffix> {
        let mut affix = NewAffix::new(self.word("an affix")?);
        while let Some((name, value)) = self.option()? {
            affix = affix.roll(name, self.counter(whole(&value)?));
        }
        Ok(affix)
    }

    fn loot(&mut self) -> Parsed<Loot> {
        let mut loot = Loot::new(self.word("a loot table")?);
        while let Some((name, value)) = self.option()? {
            loot = match &*name.to_lowercase() {
                "level" => loot.level(self.level(&value)?),
                "for" => loot.finder(self.live_actor(self.known_actor(value)?)),
                _ => return Err(self.unexpected(&name)),
            };
        }
        self.pile_label().map(|_| loot)
    }

    pub(super) fn pile_label(&mut self) -> Parsed<Option<String>> {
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
            "respawn" => Respawn { actor: self.actor()?, keep: None },
            "change-level" => ChangeLevel { travellers: self.rest(Self::actor)?, keep: None },
            "drop-on-ground" => {
                let drop = GroundDrop::pile(self.pile()?);
                self.keyword("as")
                    .then(|| self.new_label(|scope| &mut scope.actors))
                    .transpose()?;
                DropOnGround(drop)
            }
            "link" => Link { owner: self.actor()?, actor: self.actor()? },
            "unlink" => Unlink(self.actor()?),
            "end-play" => EndPlay(self.actor()?),
            "begin-play" => BeginPlay(self.actor()?),
            "reconcile" => Reconcile(self.actor()?),
            "best" => Best { container: self.container()?, formula: self.word("a formula")? },
            "drop" => Drop { into: self.container()?, loot: self.loot()? },
            "set-base" => {
                let OfActor { actor, name } = self.of_actor("an attribute")?;
                SetBase { actor, attribute: name, value: self.number("a value")? }
            }
            "set-archetype" => SetArchetype(self.of_actor("an archetype")?),
            "add-tag" => {
                let tag = self.of_actor("a tag")?;
                match self.option_named("replicate")?.map(|it| it.to_lowercase()).as_deref() {
                    Some("all") => AddPublicTag(tag),
                    Some("owner") => AddReplicatedTag(tag),
                    Some("none") => AddTag(tag),
                    Some(other) => {
                        return Err(unknown(
                            "audience",
                            other,
                            ["all", "owner", "none"].into_iter(),
                        ));
                    }
                    None if self.keyword("replicate") => AddReplicatedTag(tag),
                    None => AddTag(tag),
                }
            }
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
            _ => Deal(
                self.deal(word)?
                    .ok_or_else(|| format!("`{word}` cannot follow another command"))?,
            ),
        })
    }

    fn application(&mut self) -> Parsed<Application> {
        let name = self.word("an effect")?;
        let id = self.world.and_then(|it| it.realm.system().catalog().effects().id(&name));
        let mut effect = id.map_or_else(|| Application::new(&name), Application::new);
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
        // With an id, a line that a loop plays again has no name to look up.
        let (name, mut item) = (self.word("an ability")?, None);
        let id = self.world.and_then(|it| it.realm.system().catalog().abilities().id(&name));
        let mut ability = id.map_or_else(|| Activation::new(&name), Activation::new);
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
                "tag" => event.tagged(value),
                _ => return Err(self.unexpected(&name)),
            };
        }
        Ok(event)
    }
}
