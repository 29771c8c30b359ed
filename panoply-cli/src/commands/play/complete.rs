//! Completes the word under the cursor, by what the command's usage has in that position.

use definition_kit::Definitions;
use gameplay_tags::__private::NameMap;
use gameplay_tags::NameId;
use panoply::{ContainerView, owner_of};
use rustyline::completion::Completer;
use rustyline::{Context, Helper, Highlighter, Hinter, Validator};

use crate::scenario::syntax::{self, COMMANDS, Form, QUERIES};
use crate::scenario::world::{COUNTED, World};

#[derive(Helper, Highlighter, Hinter, Validator)]
pub(super) struct Completion {
    world: World,
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.at_end_of(&line[..cursor]))
    }
}

impl Completion {
    pub(super) fn new(world: World) -> Self {
        Self { world }
    }

    /// Where the last word starts, and what it may become.
    fn at_end_of(&self, line: &str) -> (usize, Vec<String>) {
        let before = line.trim_end_matches(|c: char| !c.is_whitespace());
        let typed = line[before.len()..].to_lowercase();
        let words = before.to_lowercase();
        let words: Vec<_> =
            words.split_whitespace().filter(|word| !word.starts_with('@')).collect();

        let mut candidates = self.after(&words, &typed);
        candidates.retain(|candidate| candidate.to_lowercase().starts_with(&typed));
        candidates.sort_unstable();
        candidates.dedup();
        (before.len(), candidates)
    }

    fn after(&self, words: &[&str], typed: &str) -> Vec<String> {
        let (forms, words) = match words {
            [] => return strings(COMMANDS.iter().map(Form::word).chain(["help", "quit"])),
            ["help"] => return strings(COMMANDS.iter().chain(QUERIES).map(Form::word)),
            ["get" | "expect", rest @ ..] => (QUERIES, rest),
            ["refuse", _, rest @ ..] | ["preview", rest @ ..] => (COMMANDS, rest),
            all => (COMMANDS, all),
        };
        let Some(first) = words.first() else { return strings(forms.iter().map(Form::word)) };
        let Some(form) = syntax::find(forms, first) else { return Vec::new() };

        let (required, optional) = form.usage.split_once(" [").unwrap_or((form.usage, ""));
        match required.split(' ').nth(words.len()) {
            Some(argument) => self.fitting(argument, typed),
            None => (optional.split([' ', '[', ']', '.']))
                .flat_map(|argument| self.fitting(argument, typed))
                .collect(),
        }
    }

    /// What can stand for one word of a usage.
    fn fitting(&self, argument: &str, typed: &str) -> Vec<String> {
        let is_literal = |word: &str| !word.is_empty() && !word.contains(char::is_uppercase);
        if let Some((name, value)) = argument.split_once('=') {
            let values =
                if typed.contains('=') { self.fitting(value, "") } else { vec![String::new()] };
            let values = values.into_iter().filter(|_| is_literal(name));
            return values.map(|value| format!("{name}={value}")).collect();
        }
        let choices = argument.split('|');
        choices
            .flat_map(|it| if is_literal(it) { vec![it.into()] } else { self.names(it, typed) })
            .collect()
    }

    fn names(&self, placeholder: &str, typed: &str) -> Vec<String> {
        let World { realm, labels, .. } = &self.world;
        let (inventory, catalog) = (realm.inventory().catalog(), realm.system().catalog());
        match placeholder {
            "ACTOR" | "OWNER" => keys(&labels.actors),
            "ITEM" => keys(&labels.items),
            "PLACE" if typed.contains(':') => self.slots(),
            "PLACE" | "CONTAINER" => self.containers().map(|(name, _)| name).collect(),
            "ARCHETYPE" => defined(catalog.archetypes()),
            "DEFINITION" => defined(inventory.items()),
            "EFFECT" => defined(catalog.effects()),
            "ABILITY" => defined(catalog.abilities()),
            "ATTRIBUTE" => strings(catalog.attributes().iter().map(|(_, it)| it.name())),
            "COUNTER" => {
                let counters = inventory.items().iter().flat_map(|(_, item)| item.counters());
                strings(counters.map(|counter| catalog.value_names().name(counter.0)))
            }
            "TAG" => {
                let effects = catalog.effects().iter();
                let given =
                    effects.flat_map(|(_, it)| it.tags().iter().chain(it.granted_tags().iter()));
                let held =
                    realm.system().actors().flat_map(|actor| actor.tags()).map(|held| held.0);
                strings(given.chain(held).map(|tag| catalog.tags().name(tag)))
            }
            "STATE" => strings(["Stored", "Equipped", "Held"]),
            "KIND" => strings(COUNTED.map(|(name, _)| name)),
            _ => Vec::new(),
        }
    }

    fn containers(&self) -> impl Iterator<Item = (String, ContainerView<'_>)> {
        let (inventory, labels) = (self.world.realm.inventory(), &self.world.labels);
        let named = labels.actors.iter().flat_map(move |(label, &actor)| {
            inventory.containers(owner_of(actor)).map(move |container| (label, container))
        });
        let held = (labels.items.iter())
            .filter_map(|(label, &item)| Some((label, inventory.item(item)?.contents()?)));
        named
            .chain(held)
            .map(|(label, it)| (format!("{label}.{}", it.name().unwrap_or("contents")), it))
    }

    /// Only the tagged ones: a number needs no help.
    fn slots(&self) -> Vec<String> {
        let tags = self.world.realm.system().catalog().tags();
        let slots = self.containers().flat_map(|(name, container)| {
            let slots = (0..).map_while(move |slot| container.slot_tag(slot));
            slots.map(move |slot| format!("{name}:{}", tags.name(slot)))
        });
        slots.collect()
    }
}

fn strings<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(String::from).collect()
}

fn keys<T>(labels: &NameMap<T>) -> Vec<String> {
    strings(labels.iter().map(|(label, _)| label))
}

fn defined<I: NameId, T>(definitions: &Definitions<I, T>) -> Vec<String> {
    strings(definitions.iter().map(|(id, _)| definitions.name(id)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::starter;
    use crate::scenario::parse::Parser;
    use crate::scenario::session::{Origin, Session};

    fn completions(line: &str) -> Vec<String> {
        let origin = Origin { file: "test".into(), game: starter::builder() };
        let content = origin.content(None).unwrap();
        let (mut session, mut parser) = (Session::new(origin, content), Parser::default());
        for line in ["spawn hero adventurer", "give hero.bag longsword as sword"] {
            session.execute(&parser.line(line).unwrap().unwrap().statement).unwrap();
        }
        Completion::new(session.world).at_end_of(line).1
    }

    #[test]
    fn the_first_word_completes_to_a_command_or_after_get_to_a_query() {
        assert_eq!(completions("EQ"), ["equip"]);
        assert_eq!(completions("refuse no_room gi"), ["give"]);
        assert_eq!(completions("get cool"), ["cooldown"]);
    }

    #[test]
    fn an_argument_completes_to_names_of_its_own_kind() {
        assert_eq!(completions("give "), ["hero.bag", "hero.worn", "sword.contents"]);
        assert_eq!(completions("give hero.bag wolf"), ["wolf_boots", "wolf_helm"]);
        assert_eq!(completions("equip sword hero.worn:slot.f"), ["hero.worn:Slot.Feet"]);
        assert_eq!(completions("expect attr hero st"), ["Stamina", "StaminaRegenRate", "Strength"]);
    }

    #[test]
    fn an_option_completes_to_its_name_and_then_its_value() {
        assert_eq!(completions("activate hero strike "), ["item=", "target="]);
        assert_eq!(completions("activate hero strike target=h"), ["target=hero"]);
    }
}
