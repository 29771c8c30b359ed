//! What the reports print of turns, pools, charges, casts and modifiers that may not count.

use crate::support::{Desk, assert_mentions};

const PACK: &str = r#"+++
[attribute_sets.Stats]
Wit = 14
Power = { follows = "target.Wit / 2" }

[effects]
ward = { duration = { event = "Event.Turn", count = 3 }, absorbs = { amount = 30 } }
primed = { duration = { event = "Event.Hit", if = { all = ["Hit.Melee", "Hit.Crit"] } } }
slow = { duration = 5, stacking = { by = "strongest" } }
cheer = { duration = 5, modifiers = [{ attribute = "Power", value = "level", bonus_type = "morale" }] }
kindled = { duration = 5, modifiers = [{ attribute = "Power", value = 10, for = { all = ["Fire"] } }] }

[abilities]
dash = { charges = 2, cooldown = 4 }
bolt = { cast_time = 1.5 }
rally = { cooldown = { event = "Event.Rest" } }

[actors.mage]
attribute_sets = ["Health", "Stats"]
abilities = ["dash", "bolt", "rally"]
+++
spawn ana mage
"#;

fn play(commands: &str) -> (String, String) {
    let desk = Desk::new().with("a.scenario", format!("{PACK}{commands}"));
    let outcome = desk.panoply(&["run", "a.scenario"]);
    (outcome.stdout, outcome.stderr)
}

#[test]
fn show_has_events_left_pools_charges_and_casts() {
    let (shown, _) = play(
        "apply ana ward\napply ana damage Damage=12\napply ana slow\napply ana slow level=2
        activate ana dash\nactivate ana bolt\nactivate ana rally\ntick 0.5\nshow ana",
    );
    let parts = [
        "ana, archetype mage\n",
        "in force, absorbs 18",
        "3 events left",
        "suppressed by a stronger one",
        "1 of 2 charges  recharges in 3.5 s",
        "casting, 1 s left",
        "cooling down, 1 event left",
    ];
    assert_mentions(&shown, parts);
    assert_mentions(&play("set-base ana Health 0\nshow ana").0, ["archetype mage, dead"]);
}

#[test]
fn explain_says_which_modifiers_count() {
    let (explained, _) = play(
        "apply ana cheer\napply ana cheer level=2\napply ana kindled
        explain ana Power\nexplain ana Power for Fire.Bolt",
    );
    let expected = "\
Power of ana is 9
  base      0
  add_base  7   follows
  add_base  10  kindled  only for some tags  does not count
  add_base  1   cheer    type morale         does not count
  add_base  2   cheer    type morale
Power of ana for Fire.Bolt is 19
  base      0
  add_base  7   follows
  add_base  10  kindled  only for some tags
  add_base  1   cheer    type morale         does not count
  add_base  2   cheer    type morale
";
    assert_eq!(explained, expected);
    assert_mentions(&play("explain ana Power for Fire..Bolt").0, ["is not a tag"]);
}

#[test]
fn a_wrong_tagged_read_is_explained() {
    let (_, failure) = play("apply ana kindled\nexpect attr ana Power for Ice = 17");
    assert_mentions(&failure, ["Power of ana for Ice is 7", "does not count"]);
}

#[test]
fn a_preview_tells_of_turns_pools_charges_and_casts() {
    for (command, change) in [
        ("event ana Event.Turn", "3 events left -> in force, absorbs 30, 2 events left"),
        ("apply ana damage Damage=12", "12 of it absorbed"),
        ("activate ana dash", "2 of 2 charges -> level 1, 1 of 2 charges"),
        ("activate ana bolt", "level 1 -> level 1, casting"),
        ("activate ana rally", "level 1 -> level 1, 1 event left"),
    ] {
        assert_mentions(&play(&format!("apply ana ward\npreview {command}")).0, [change]);
    }
}

#[test]
fn an_event_carries_each_further_tag() {
    let (printed, _) = play(
        "apply ana primed\nevent ana Event.Hit tag=Hit.Melee\nget effects ana primed
        event ana Event.Hit tag=Hit.Melee tag=Hit.Crit\nget effects ana primed",
    );
    assert_eq!(printed, "1\n0\n");
}
