//! What `show`, `explain`, `why` and `preview` print.

use crate::support::{assert_mentions, on_starter};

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
