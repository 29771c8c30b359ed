//! What `show`, `explain`, `why` and `preview` print.

use crate::support::{Desk, assert_mentions, on_starter};

const ARMED: &str = "give hero.worn war_belt as belt
    add-affix belt mighty Might=6
    give hero.worn longsword as sword
    give sword.contents ruby as gem
    give hero.bag wolf_helm as hood";

fn printed(commands: &str) -> String {
    on_starter(&format!("{ARMED}\n{commands}")).unwrap()
}

#[test]
fn explain_lists_each_modifier_with_its_effect_and_item() {
    let expected = "\
Attack of hero is 22.8
  base               5
  add_base           6    Longsword  from sword
  add_base           8    physique
  multiply_additive  1.2  fierce     from gem
";
    assert_eq!(printed("explain hero attack"), expected);
}

#[test]
fn why_names_the_filter_that_fails() {
    let expected = "\
hood (wolf_helm) is Stored at hero.bag:0
  modifiers  Armor  level 1   fails the `states` filter
  item set   wolf   0 pieces  fails the `states` filter
";
    assert_eq!(printed("why hood"), expected);
}

#[test]
fn show_has_attributes_effects_abilities_and_nested_items() {
    let parts = ["base 10", "from belt", "strike", "1 of 12 slots", "Might=6", "as gem"];
    assert_mentions(&printed("show hero"), parts);
}

#[test]
fn a_preview_tells_what_would_change_and_changes_nothing() {
    let expected = "  hood    place                       hero.bag:0 -> hero.worn:Slot.Head
  hood    state                       Stored -> Equipped
  hero  + effect Wolf Helm from hood  in force
  hero    Armor                       0 -> 3
0
";
    assert_eq!(printed("preview equip hood hero.worn\nget attr hero Armor"), expected);
}

#[test]
fn a_preview_of_a_refusal_fails_nothing() {
    assert_mentions(&printed("preview equip gem hero.worn"), ["would be refused", "not_accepted"]);
}

/// Ada's belt weakens Bo through her curse, and is on offer to Cy.
const ENTANGLED: &str = r#"+++
attribute_sets.Combat = { Might = 10, Armor = 0 }
containers.backpack = { type = "Bag", slots = 4 }
containers.paperdoll = { type = "Doll", state = "Equipped", slots = 1 }
items.belt.bonuses = { Might = 5 }
effects.curse = { duration = 9, modifiers = [{ attribute = "Armor", value = "-source.Might" }] }
actors.hero = { attribute_sets = ["Combat"], containers = { bag = "backpack", worn = "paperdoll" } }
actors.ghost = {}
actors.ground = { ability_system = false, containers = { heap = "backpack" } }
+++
spawn ada hero
spawn bo hero
spawn cy hero
spawn di ghost
give ada.bag belt as belt
apply bo curse source=ada
trade ada.bag cy.bag
offer belt
accept cy
give bo.bag belt as spare
drop-on-ground spare as heap
"#;

#[test]
fn a_preview_tells_just_what_the_command_then_does_to_others_too() {
    let play = |line: &str| Desk::new().piping(format!("{ENTANGLED}{line}\n"), &["play"]);
    let before = play("");
    assert_eq!(before.stderr, "");
    let told = |line: &str| play(line).stdout[before.stdout.len()..].to_owned();
    for command in [
        "equip belt ada.worn",
        "move belt bo.bag",
        "give cy.worn belt as sash",
        "move spare bo.bag",
    ] {
        assert_eq!(told(&format!("preview {command}")), told(command));
        // What a loop has changed is found by a look at the whole realm.
        assert_eq!(told(&format!("repeat 1\n{command}\nend")), told(command));
    }
    assert_mentions(&told("preview equip belt ada.worn"), ["-10 -> -15", "accepted -> open"]);
    assert_mentions(&told("preview move spare bo.bag"), ["heap", "gone"]);
    assert_mentions(&told("preview move belt di.bag"), ["no_such_container"]);
}
