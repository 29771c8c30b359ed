//! `extends` and `abstract`: where mistakes are reported, the limits, and attribute tables.

use std::fmt::Write;

use panoply::{Content, ItemDef};

use crate::support::{attributes_of_hero, brief, item_names, load, mistakes};

fn in_toml(pack: &str) -> Vec<String> {
    mistakes(Content::from_toml(pack))
}

#[test]
fn a_parent_may_be_in_a_later_file_of_another_format_and_in_any_letter_case() {
    let content = load(&[
        ("a.toml", "items.axe = { Extends = 'WEAPON' }\nitems.rock = {}"),
        (
            "b.json",
            r#"{ "items": { "weapon": { "abstract": true }, "maul": { "extends": ["axe"] } } }"#,
        ),
    ]);
    assert_eq!(item_names(&content.unwrap()), ["axe", "rock", "maul"]);
}

#[test]
fn a_mistake_in_a_template_is_reported_once_in_its_own_file() {
    let children = "
        items.axe = { extends = ['tool', 'weapon'], grants = [{ effect = 'own' }] }
        items.maul = { extends = 'weapon' }
        items.pike = { extends = 'maul' }";
    let templates = "[items.weapon]
        wieght = 2
        grants = [
            { effect = 3 },
            { effect = 'shrap' },
        ]
        [items.tool]
        abstract = true
        grants = [{ effect = 'sharp' }]
        [effects.sharp]
        duration = 'infinite'";
    let error = load(&[("a.toml", children), ("b.toml", templates)]).unwrap_err();
    assert_eq!(
        brief(error.diagnostics()),
        [
            "2: items.axe.grants[0].effect: there is no effect `own`",
            "2: items.weapon.wieght: there is no key `wieght` here (did you mean `weight`?)",
            "4: items.weapon.grants[0].effect: found 3, but expected text in quotes",
            "5: items.weapon.grants[1].effect: there is no effect `shrap` (did you mean `sharp`?)",
        ]
    );
    let in_b = error.diagnostics().iter().map(|it| it.file().unwrap().ends_with("b.toml"));
    assert_eq!(Vec::from_iter(in_b), [false, true, true, true]);
    assert!(error.to_string().contains("as inherited by `axe` and 2 more"), "{error}");
}

#[test]
fn a_warning_in_a_template_is_given_once() {
    let pack = "effects.brief = { abstract = true, duration = 0 }
        effects.a.extends = 'brief'
        effects.b.extends = 'brief'";
    let warnings = brief(Content::from_toml(pack).unwrap().warnings());
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].starts_with("1: effects.brief.duration:"), "{warnings:?}");
}

#[test]
fn a_mistake_that_belongs_to_a_child_is_reported_for_each() {
    let pack = "abilities.zap = {}
        items.wand = { counters.Charges = 3, grants = [{ ability = 'zap', consumes = [{ counter = 'Charges' }] }] }
        items.twig = { extends = 'wand', max_stack = 5 }
        items.reed = { extends = 'wand', max_stack = 9 }";
    let found = in_toml(pack).join("\n");
    assert!(found.contains("`twig` stacks") && found.contains("`reed` stacks"), "{found}");
}

#[test]
fn an_abstract_definition_may_be_incomplete_but_not_misspelled() {
    let pack = "containers.bag = { abstract = true, weightles = true, inherit = 3, fragments = 1 }
        containers.box = { abstract = true, slots = [{}] }
        containers.any = { abstract = true, slots = 3 }
        containers.sack = { extends = 'any' }
        containers.crate = { abstract = 'yes' }";
    assert_eq!(
        in_toml(pack),
        [
            "1: containers.bag.weightles: there is no key `weightles` here (did you mean `weightless`?)",
            "1: containers.bag.inherit: found 3, but expected true or false",
            "1: containers.bag.fragments: found 1, but expected a table such as { icon = \"sword.png\" }",
            "2: containers.box.slots[0]: the key `tag` is missing",
            "4: containers.sack: the key `type` is missing",
            "5: containers.crate.abstract: found the text \"yes\", but expected true or false",
        ]
    );
}

#[test]
fn naming_an_abstract_definition_says_that_it_is_abstract() {
    let pack = "effects.aura.abstract = true
        abilities.spell.abstract = true
        containers.bag.abstract = true
        items.ring = { holds = 'bag', grants = [{ effect = 'Aura' }, { ability = 'spell' }] }
        items.gear.abstract = true
        item_sets.all.pieces = ['gear']
        actors.hero.containers.back = 'bag'";
    let found = in_toml(pack);
    assert_eq!(found.len(), 5, "{found:#?}");
    assert!(found.iter().all(|it| it.contains("is abstract")), "{found:#?}");
}

#[test]
fn each_bad_parent_is_named_and_causes_no_further_mistakes() {
    let pack = "items.sword = {}
        items.a.extends = ['sword', 'swrod']
        items.b.extends = 'glow'
        items.c.extends = 'coded'
        items.d.extends = 3
        items.e.extends = 'E'
        items.coded_too.abstract = true
        effects.glow.extends = 'lasting'
        items.lamp.grants = [{ effect = 'glow' }]
        containers.f.extends = 'g'
        containers.g.extends = 'f'
        containers.h.extends = 'g'";
    let mut builder = Content::builder();
    builder.item("coded", ItemDef::new()).item("coded_too", ItemDef::new());
    insta::assert_snapshot!(mistakes(builder.toml("pack.toml", pack).build()).join("\n"));
}

#[test]
fn a_parent_is_not_missed_while_a_file_cannot_be_parsed() {
    let files = [("a.toml", "items.axe.extends = 'weapon'"), ("b.toml", "items.weapon = ")];
    assert_eq!(mistakes(load(&files)).len(), 1);
}

/// Items that each extend the next, down to `i{length}`, which has `last`.
fn chain(length: usize, last: &str) -> String {
    let links = (0..length).map(|n| format!("i{n}.extends = 'i{}'\n", n + 1));
    format!("[items]\n{}i{length} = {{ {last} }}", String::from_iter(links))
}

#[test]
fn a_long_chain_or_loop_is_refused_once() {
    assert!(Content::from_toml(&chain(64, "")).is_ok());
    for (last, cause) in [("", "than the limit of 64"), ("extends = 'i0'", "form a loop")] {
        let found = in_toml(&chain(20_000, last));
        assert!(found.len() == 1 && found[0].contains(cause), "{found:?}");
    }
}

#[test]
fn a_template_that_is_reached_in_many_ways_is_merged_once() {
    let mut pack = String::from("[items]\na0.grants = [{ effect = 'lost' }]\nb0 = {}\n");
    for level in 0..32 {
        for side in ["a", "b"] {
            writeln!(pack, "{side}{}.extends = ['a{level}', 'b{level}']", level + 1).unwrap();
        }
    }
    assert_eq!(in_toml(&pack), ["2: items.a0.grants[0].effect: there is no effect `lost`"]);
}

#[test]
fn a_small_file_cannot_inherit_its_way_to_a_huge_pack() {
    let mut pack = format!("[items]\nbig.name = '{}'\n", "x".repeat(1 << 20));
    (0..5_000).for_each(|n| writeln!(pack, "i{n}.extends = 'big'").unwrap());
    let found = in_toml(&pack);
    assert!(found.len() == 1 && found[0].contains("than the limit of 4000000"), "{found:?}");
}

#[test]
fn the_table_of_a_template_reaches_those_that_give_no_base_of_their_own() {
    let pack = "actors.creature = { abstract = true }
        actors.person = { extends = 'creature', attributes.Luck = 2 }
        actors.hero = { extends = 'person', attribute_sets = ['Body'], attributes.Wits = 3 }
        tables.'hero.csv'.actor = 'hero'
        tables.'z.csv'.actor = 'Creature'";
    let content = load(&[
        ("pack.toml", pack),
        ("hero.csv", "Name,BaseValue\nBody.Might,4"),
        ("z.csv", "Name,BaseValue\nBody.Size,10\nBody.Luck,10\nBody.Wits,10\nBody.Might,10"),
    ]);
    let content = content.unwrap();
    assert_eq!(attributes_of_hero(&content, &["Size", "Luck", "Wits", "Might"]), [10., 2., 3., 4.]);
    assert_eq!(content.warnings(), []);
}

#[test]
fn a_mistake_in_the_table_of_a_template_is_told_once_at_its_row() {
    let pack = "actors.creature = { abstract = true, attribute_sets = ['Health'] }
        actors.hero.extends = 'creature'
        actors.rat.extends = 'creature'
        tables.'bases.csv'.actor = 'creature'";
    let files = [("pack.toml", pack), ("bases.csv", "Name,BaseValue\nHealth.IncomingDamage,4")];
    let found = mistakes(load(&files));
    assert!(found.len() == 1 && found[0].starts_with("2: "), "{found:?}");
}
