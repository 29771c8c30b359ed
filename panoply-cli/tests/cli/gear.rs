//! What the command prints of affixes, stats and requirements.

use crate::support::{Desk, Outcome, assert_mentions};

const START: &str = r#"+++
attribute_sets.Combat = { Strength = 10, Attack = 0 }
containers.bag = { type = "Container.Bag", slots = 4 }
containers.worn = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Hand", accepts = { any = ["Weapon"] } }] }
actors.hero = { attribute_sets = ["Combat"], containers = { bag = "bag", worn = "worn" } }
abilities.chop = { cooldown = 2 }
rarities.magic = { name = "{prefix} {item}" }
items.stone = {}
items.club = { tags = ["Weapon"], bonuses = { Attack = 3 } }
containers.sockets = { type = "Container.Socket", slots = 2, inherit = true }
items.ruby = { modifies_host = [{ stat = "Damage", value = 2 }], bonuses = { Attack = 1.25 } }
items.mace = { tags = ["Weapon"], holds = "sockets", contents = ["ruby", "ruby"], stats = { Damage = 10 }, bonuses = { Attack = "item.Damage" } }
affixes.cursed = { bonuses = { Attack = "1 / (target.Strength - 10)" } }

[items.axe]
name = "Axe"
tags = ["Weapon"]
stats = { Damage = 10 }
requires = "target.Strength >= 10"
bonuses = { Attack = "item.Damage" }
grants = [{ ability = "chop", states = ["Equipped"] }]

[affixes.heavy]
name = "Heavy"
pool = "prefix"
rolls = { Extra = [1, 9] }
modifies_item = [{ stat = "Damage", value = "roll.Extra" }]
bonuses = { Attack = 1 }
+++
spawn hero hero
give hero.worn axe as blade
roll blade magic
add-affix blade heavy Extra=5
"#;

fn play(commands: &str) -> Outcome {
    let desk = Desk::new().with("test.scenario", format!("{START}{commands}\n"));
    let outcome = desk.panoply(&["run", "test.scenario"]);
    assert!(!format!("{outcome:?}").contains("modifiers:"), "{outcome:?}");
    outcome
}

fn printed(commands: &str) -> String {
    let outcome = play(commands);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn describe_prints_the_tooltip_of_a_pile() {
    let expected = "\
Heavy Axe
  magic
  Damage: 15
  chop (2 s cooldown)
  +15 Attack
  +5 Damage  [heavy]
  +1 Attack  [heavy]
  Requires Strength >= 10
";
    assert_eq!(printed("describe blade"), expected);
}

#[test]
fn describe_takes_a_definition_and_a_wearer() {
    assert_mentions(&printed("describe axe for=hero"), ["Damage: 10", "Strength >= 10\n"]);
    assert_mentions(&printed("set-base hero Strength 9\ndescribe axe for=hero"), ["(unmet)"]);
    assert_mentions(&printed("describe axx"), ["did you mean `axe`"]);
    assert_eq!(printed("destroy blade\ndescribe blade"), "`blade` does not exist\n");
}

#[test]
fn a_client_describes_and_tries_on_what_it_has_been_sent() {
    let stale = "connect al hero\nsync\nremove-affix blade heavy";
    assert_mentions(&printed(&format!("{stale}\ndescribe @al blade")), ["Heavy Axe"]);
    assert_mentions(&printed(&format!("{stale}\ntry-on @al club hero.worn")), ["16 -> 3"]);
    assert_mentions(&printed(&format!("{stale}\nsync\ntry-on @al club hero.worn")), ["10 -> 3"]);
}

#[test]
fn a_definition_is_described_and_tried_on_with_its_fixed_contents() {
    assert_mentions(&printed("describe mace"), ["Damage: 14"]);
    assert_mentions(&printed("try-on mace hero.worn"), ["16 -> 16.5"]);
}

#[test]
fn try_on_compares_with_what_is_worn_and_changes_nothing() {
    let expected = "  hero  - ability chop\n  hero    Attack        16 -> 3\n16\n";
    assert_eq!(printed("try-on club hero.worn\nget attr hero Attack"), expected);
    assert_eq!(printed("try-on blade hero.worn:Slot.Hand"), "nothing would change\n");
    assert_mentions(&printed("try-on stone hero.worn"), ["would be refused for not_accepted"]);
    assert_mentions(&printed("set-base hero Strength 9\ntry-on axe hero.worn"), ["switched off"]);
}

#[test]
fn why_names_the_unmet_formula_and_the_affix_of_each_grant() {
    let expected = "\
blade (axe) is Equipped at hero.worn:Slot.Hand
  ability    chop    level 1               switched off: `requires` is unmet
  modifiers  Attack  level 1               switched off: `requires` is unmet
  modifiers  Attack  level 1  affix heavy  switched off: `requires` is unmet
  note: blade requires `target.Strength >= 10`, which is unmet
";
    assert_eq!(printed("set-base hero Strength 9\nwhy blade"), expected);
}

#[test]
fn modifiers_with_no_effect_go_by_their_item_or_affix() {
    assert_mentions(&printed("explain hero Attack"), ["Axe    from blade", "Heavy  from blade"]);
    assert_mentions(&play("add-affix blade cursed").stderr, ["`cursed` from blade"]);
    assert_mentions(&play("apply hero bonuses").stderr, ["there is no effect `bonuses`"]);
}

#[test]
fn show_and_preview_tell_of_rarity_affixes_stats_and_switching() {
    let shown = printed("set-base hero Strength 9\nshow hero");
    assert_mentions(&shown, ["magic, heavy(Extra=5), Damage=15, switched off"]);
    assert_mentions(&printed("preview set-base hero Strength 9"), ["+ switched off"]);
    let previewed = printed("preview remove-affix blade heavy");
    assert_mentions(&previewed, ["- affix heavy", "15 -> 10", "- effect Heavy from blade"]);
}
