//! The grammar of commands.

use super::Parsed;
use super::arguments::{Arguments, number, whole};
use crate::scenario::command::{
    Action, ActorCommand, ClientCommand, Command, ContentSource, ItemCommand, SaveCommand, Whole,
};
use crate::scenario::syntax::COMMANDS;

impl Arguments<'_> {
    pub(super) fn command(&mut self) -> Parsed<Command> {
        if !self.keyword("refuse") {
            return self.plain_command();
        }
        self.usage = "refuse REASON COMMAND";
        let reason = self.word("the reason")?.to_lowercase();
        self.allows_unknown_labels = matches!(&*reason, "no_such_actor" | "no_such_item");
        match self.plain_command()? {
            command @ (Command::Act(_)
            | Command::Commit
            | Command::Save(_)
            | Command::Client(_)) => Ok(Command::Refuse { reason, command: command.into() }),
            _ => Err("only a command that changes something can be refused".into()),
        }
    }

    /// Any command but `refuse`.
    fn plain_command(&mut self) -> Parsed<Command> {
        if let Some(client) = self.client()? {
            let command = self.inner_command()?.into();
            return Ok(Command::Client(ClientCommand::Request { client, command }));
        }
        Ok(match self.form("command", COMMANDS)? {
            "use" => Command::Content(ContentSource::Pack(self.path()?)),
            "get" => Command::Get(self.question()?),
            "expect" => {
                let question = self.question()?;
                self.usage = "expect QUERY = VALUE";
                if !self.keyword("=") {
                    return Err(self.missing("`=`"));
                }
                Command::Expect(question, self.word("the value")?)
            }
            "show" => Command::Show { actor: self.actor()? },
            "explain" => {
                Command::Explain { actor: self.actor()?, attribute: self.word("an attribute")? }
            }
            "why" => Command::Why { item: self.item()? },
            "preview" => Command::Preview(self.inner_command()?.into()),
            "connect" => Command::Client(ClientCommand::Connect {
                client: self.new_label(|scope| &mut scope.clients)?,
                actors: self.rest(Self::actor)?,
            }),
            "sync" => Command::Client(ClientCommand::Sync),
            word => match self.save_command(word)? {
                Some(command) => Command::Save(command),
                None => self.change(word)?,
            },
        })
    }

    /// What follows `preview` or `@CLIENT`.
    fn inner_command(&mut self) -> Parsed<Command> {
        let word = self.form("command", COMMANDS)?;
        self.change(word)
    }

    /// An action, or one end of a transaction.
    fn change(&mut self, word: &str) -> Parsed<Command> {
        Ok(Command::Act(match word {
            "begin" => return Ok(Command::Begin),
            "commit" => return Ok(Command::Commit),
            "seed" => Action::Seed(self.seed()?),
            "tick" => Action::Tick(self.number("the time")?),
            "spawn" => Action::Spawn {
                actor: self.new_label(|scope| &mut scope.actors)?,
                archetype: self.word("an archetype")?,
            },
            _ => match self.item_command(word)? {
                Some(command) => Action::Item(command),
                None => {
                    let read = Self::actor_command(word)
                        .ok_or_else(|| format!("`{word}` cannot follow another command"))?;
                    Action::Actor(self.actor()?, read(self)?)
                }
            },
        }))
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
                actor: (!self.is_empty()).then(|| self.actor()).transpose()?,
            },
            "load" => SaveCommand::Load { name: self.word(NAME)? },
            "restore" => SaveCommand::Restore {
                actor: self.actor()?,
                name: self.word(NAME)?,
                keep_missing: match self.option_named("missing")? {
                    Some(policy) if policy.eq_ignore_ascii_case("keep") => true,
                    Some(policy) if !policy.eq_ignore_ascii_case("remove") => {
                        return Err(self.unexpected(&policy));
                    }
                    _ => false,
                },
            },
            "import" => SaveCommand::Import { actor: self.actor()?, name: self.word(NAME)? },
            _ => return Ok(None),
        }))
    }

    // Items

    fn item_command(&mut self, word: &str) -> Parsed<Option<ItemCommand>> {
        Ok(Some(match word {
            "give" => self.give()?,
            "move" => ItemCommand::Move { item: self.item()?, to: self.place()? },
            "transfer" => ItemCommand::Transfer { item: self.item()?, to: self.place()? },
            "equip" => ItemCommand::Equip { item: self.item()?, to: self.place()? },
            "swap" => ItemCommand::Swap { first: self.item()?, second: self.item()? },
            "split" => ItemCommand::Split {
                item: self.item()?,
                units: whole(&self.word("the number of units")?)?,
                to: self.place()?,
                label: self.item_label()?.ok_or_else(|| self.missing("`as`"))?,
            },
            "merge" => ItemCommand::Merge { from: self.item()?, into: self.item()? },
            "destroy" => ItemCommand::Destroy { item: self.item()?, units: self.units()? },
            "take" => ItemCommand::Take {
                from: self.container()?,
                kind: self.word("a definition")?,
                units: self.units()?.ok_or_else(|| self.missing("`xN`"))?,
            },
            "set-state" => {
                ItemCommand::SetState { item: self.item()?, state: self.word_or_none("a state")? }
            }
            "set-tags" => ItemCommand::SetTags {
                item: self.item()?,
                tags: self.rest(|line| line.word("a tag"))?,
            },
            "set-counter" => ItemCommand::SetCounter {
                item: self.item()?,
                name: self.word("a counter")?,
                value: self.word_or_none("a value")?.as_deref().map(whole).transpose()?,
            },
            "select" => ItemCommand::Select { place: self.place()? },
            _ => return Ok(None),
        }))
    }

    fn give(&mut self) -> Parsed<ItemCommand> {
        let (to, kind) = (self.place()?, self.word("a definition")?);
        let (mut units, mut counters) = (None, Vec::new());
        loop {
            if let Some((name, value)) = self.option()? {
                counters.push((name, whole(&value)?));
            } else if units.is_none()
                && let Some(given) = self.units()?
            {
                units = Some(given);
            } else {
                let units = units.unwrap_or(Whole::Number(1));
                return Ok(ItemCommand::Give {
                    to,
                    kind,
                    units,
                    counters,
                    label: self.item_label()?,
                });
            }
        }
    }

    fn item_label(&mut self) -> Parsed<Option<String>> {
        self.keyword("as").then(|| self.new_label(|scope| &mut scope.items)).transpose()
    }

    fn word_or_none(&mut self, what: &str) -> Parsed<Option<String>> {
        (!self.keyword("none")).then(|| self.word(what)).transpose()
    }

    // Actors

    /// How to read what follows the actor.
    fn actor_command(word: &str) -> Option<fn(&mut Self) -> Parsed<ActorCommand>> {
        use ActorCommand::*;
        Some(match word {
            "despawn" => |_| Ok(Despawn),
            "link" => |line| Ok(Link { to: line.actor()? }),
            "unlink" => |_| Ok(Unlink),
            "end-play" => |_| Ok(EndPlay),
            "begin-play" => |_| Ok(BeginPlay),
            "reconcile" => |_| Ok(Reconcile),
            "set-base" => |line| {
                Ok(SetBase {
                    attribute: line.word("an attribute")?,
                    value: line.number("a value")?,
                })
            },
            "add-tag" => {
                |line| Ok(AddTag { tag: line.word("a tag")?, replicate: line.keyword("replicate") })
            }
            "remove-tag" => |line| Ok(RemoveTag { tag: line.word("a tag")? }),
            "apply" => Self::apply,
            "remove" => |line| {
                let effect = line.word("an effect")?;
                let stacks = line.option_named("stacks")?.as_deref().map(whole).transpose()?;
                Ok(Remove { effect, stacks })
            },
            "dispel" => |line| Ok(Dispel { tag: line.word("a tag")? }),
            "learn" => |line| {
                let ability = line.word("an ability")?;
                let level = line.option_named("level")?.as_deref().map_or(Ok(1.0), number)?;
                Ok(Learn { ability, level })
            },
            "forget" => |line| Ok(Forget { ability: line.word("an ability")? }),
            "activate" => Self::activate,
            "cancel" => |line| Ok(Cancel { ability: line.word("an ability")? }),
            "event" => Self::event,
            _ => return None,
        })
    }

    fn apply(&mut self) -> Parsed<ActorCommand> {
        let effect = self.word("an effect")?;
        let (mut level, mut source, mut values) = (1.0, None, Vec::new());
        while let Some((name, value)) = self.option()? {
            match &*name.to_lowercase() {
                "level" => level = number(&value)?,
                "source" => source = Some(self.known_actor(value)?),
                _ => values.push((name, number(&value)?)),
            }
        }
        Ok(ActorCommand::Apply { effect, level, source, values })
    }

    fn activate(&mut self) -> Parsed<ActorCommand> {
        let ability = self.word("an ability")?;
        let (mut targets, mut item) = (Vec::new(), None);
        while let Some((name, value)) = self.option()? {
            match &*name.to_lowercase() {
                "target" => targets.push(self.known_actor(value)?),
                "item" => item = Some(self.known_item(value)?),
                _ => return Err(self.unexpected(&name)),
            }
        }
        Ok(ActorCommand::Activate { ability, targets, item })
    }

    fn event(&mut self) -> Parsed<ActorCommand> {
        let tag = self.word("a tag")?;
        let (mut other, mut magnitude) = (None, 0.0);
        while let Some((name, value)) = self.option()? {
            match &*name.to_lowercase() {
                "other" => other = Some(self.known_actor(value)?),
                "magnitude" => magnitude = number(&value)?,
                _ => return Err(self.unexpected(&name)),
            }
        }
        Ok(ActorCommand::Event { tag, other, magnitude })
    }
}
