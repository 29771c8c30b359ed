//! Completes the word under the cursor, by what the command's usage has in that position.

use definition_kit::Definitions;
use gameplay_tags::__private::NameMap;
use gameplay_tags::NameId;
use panoply::{ContainerView, owner_of};
use rustyline::completion::Completer;
use rustyline::{Context, Helper, Highlighter, Hinter, Validator};

use crate::report;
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
        // The editor would print such a name as it is.
        candidates.retain(|candidate| !candidate.contains(char::is_control));
        candidates.sort_unstable();
        candidates.dedup();
        (before.len(), candidates)
    }

    fn after(&self, words: &[&str], typed: &str) -> Vec<String> {
        let (forms, words) = match words {
            [] => {
                return strings(
                    COMMANDS.iter().map(Form::word).chain(["help", "list", "undo", "quit"]),
                );
            }
            ["list"] => return strings(panoply::__private::Listing::all_kinds()),
            ["help"] => return strings(COMMANDS.iter().chain(QUERIES).map(Form::word)),
            ["get" | "expect" | "until", rest @ ..] | ["record", _, rest @ ..] => (QUERIES, rest),
            ["refuse", _, rest @ ..] | ["preview", rest @ ..] => (COMMANDS, rest),
            all => (COMMANDS, all),
        };
        let Some(first) = words.first() else { return strings(forms.iter().map(Form::word)) };
        let Some(form) = syntax::find(forms, first) else { return Vec::new() };

        let usage = form.usage.replace(" [@CLIENT]", "");
        let (required, optional) = usage.split_once(" [").unwrap_or((&usage, ""));
        match required.split(' ').nth(words.len()) {
            Some(argument) => self.fitting(argument, typed),
            None if optional.starts_with("for ") => {
                self.fitting(if words[1..].contains(&"for") { "TAG" } else { "for" }, typed)
            }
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
        let gear = realm.content().catalog();
        match placeholder {
            "ACTOR" | "OWNER" => keys(&labels.actors),
            "ITEM" => keys(&labels.items),
            "PLACE" if typed.contains(':') => self.slots(),
            "PLACE" | "CONTAINER" => self.containers().map(|(name, _)| name).collect(),
            "SHOP" => {
                let is_shop = |it: ContainerView<'_>| gear.sold_by(it.layout_id()).is_some();
                self.containers().filter(|it| is_shop(it.1)).map(|(name, _)| name).collect()
            }
            "WHAT" => self.wares(),
            "RECIPE" => defined(gear.recipes()),
            "ARCHETYPE" => defined(catalog.archetypes()),
            "DEFINITION" => defined(inventory.items()),
            "EFFECT" => {
                let named = catalog.effects().iter().filter(|(_, it)| !it.is_unnamed());
                strings(named.map(|(id, _)| catalog.effects().name(id)))
            }
            "AFFIX" => defined(inventory.affixes()),
            "RARITY" => defined(inventory.rarities()),
            "TABLE" => strings(gear.loot_tables().map(|(_, name)| name)),
            "STAT" => {
                let piles = labels.items.iter().filter_map(|(_, &it)| realm.inventory().item(it));
                piles.flat_map(|it| report::stats(realm, it)).map(|(name, _)| name).collect()
            }
            "ROLL" => {
                let piles = labels.items.iter().filter_map(|(_, &it)| realm.inventory().item(it));
                let rolls = piles.flat_map(|it| it.affixes()).flat_map(|affix| affix.rolls());
                strings(rolls.map(|roll| catalog.value_names().name(roll.0)))
            }
            "ABILITY" => defined(catalog.abilities()),
            "ATTRIBUTE" => strings(catalog.attributes().iter().map(|(_, it)| it.name())),
            "COUNTER" => {
                let counters = inventory.items().iter().flat_map(|(_, item)| item.counters());
                strings(counters.map(|counter| catalog.value_names().name(counter.0)))
            }
            "TAG" => strings(catalog.tags().iter().map(|tag| catalog.tags().name(tag))),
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

    /// What the shops sell, and the labels of the piles in them.
    fn wares(&self) -> Vec<String> {
        let World { realm, labels, .. } = &self.world;
        let gear = realm.content().catalog();
        let sold_in = |container: ContainerView<'_>| gear.sold_by(container.layout_id());
        let kinds = self.containers().filter_map(|(_, it)| sold_in(it)).flatten();
        let is_stock = |id| realm.inventory().item(id).and_then(|it| sold_in(it.container()));
        let piles = labels.items.iter().filter(|&(_, &id)| is_stock(id).is_some());
        strings(kinds.map(|&it| gear.inventory().items().name(it)).chain(piles.map(|it| it.0)))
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
        let setup = ["spawn hero adventurer", "give hero.bag longsword as sword"];
        completions_in(starter::builder(), &setup, line)
    }

    fn completions_in(game: panoply::ContentBuilder, setup: &[&str], line: &str) -> Vec<String> {
        let origin = Origin { file: "test".into(), game };
        let content = origin.content(None).unwrap();
        let (mut session, mut parser) = (Session::new(origin, content), Parser::default());
        for line in setup {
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
    fn a_deal_completes_to_recipes_shops_and_wares() {
        let pack = "items = { pie.price = 1, tin = {} }
            recipes.bake.gives = ['pie']
            containers.bag = { type = 'Bag', slots = 1 }
            containers.stall = { type = 'Shop', slots = 1, shop = { currency.item = 'tin', sells = ['pie'] } }
            actors.cook.containers = { bag = 'bag', stall = 'stall' }";
        let completions = |line| {
            let mut game = panoply::Content::builder();
            game.toml("pack.toml", pack);
            completions_in(game, &["spawn cook cook", "give cook.stall tin as old"], line)
        };
        assert_eq!(completions("craft cook.bag "), ["bake"]);
        assert_eq!(completions("craft cook.bag bake "), ["item=", "on="]);
        assert_eq!(completions("buy "), ["cook.stall"]);
        assert_eq!(completions("get price cook.stall "), ["old", "pie"]);
        assert_eq!(completions("transfer-all cook.bag cook.stall "), ["alike"]);
    }

    #[test]
    fn an_option_completes_to_its_name_and_then_its_value() {
        assert_eq!(completions("activate hero strike "), ["item=", "target="]);
        assert_eq!(completions("activate hero strike target=h"), ["target=hero"]);
    }

    #[test]
    fn an_item_to_look_at_is_a_label_or_a_definition() {
        assert_eq!(completions("describe sw"), ["sword"]);
        assert_eq!(completions("try-on iron"), ["iron_helm"]);
        assert_eq!(completions("try-on iron_helm hero.w"), ["hero.worn"]);
    }

    #[test]
    fn the_modifiers_of_an_item_are_not_offered_as_an_effect() {
        assert_eq!(completions("apply hero m"), ["mend"]);
    }

    #[test]
    fn the_tags_of_reads_and_events_complete() {
        assert_eq!(completions("explain hero Attack "), ["for"]);
        assert_eq!(completions("get attr hero Attack for item.we"), ["Item.Weapon"]);
        assert_eq!(completions("event hero event.k"), ["Event.Kill"]);
        assert_eq!(completions("event hero Event.Kill tag=item.we"), ["tag=Item.Weapon"]);
    }
}
