//! What commands, labels and queries mean at their edges.

use panoply::{Attempt, Content, Requirement};
use panoply_cli::scenario::{ErrorKind, Runner, Scenario};

use crate::support::{assert_mentions, on_starter};

#[test]
fn a_game_runs_scenarios_with_its_own_code() {
    struct Never;
    impl Requirement for Never {
        fn allows(&self, _: &Attempt<'_>) -> bool {
            false
        }
    }
    let text = "+++
        actors.rat = {}
        effects.charm.can_apply = ['never']
        +++
        spawn rat rat
        refuse custom apply rat charm";
    let mut game = Content::builder();
    game.requirement("never", Never);
    Runner::new(game).run(&Scenario::parse("test", text).unwrap(), std::io::sink()).unwrap();
}

#[test]
fn labels_outlast_their_things_and_ignore_case() {
    on_starter(
        "give HERO.bag longsword as Sword
        despawn Hero
        expect attr hero Armor = none
        expect effects hero physique = 0
        expect piles hero.bag = 0
        expect capacity hero.bag = none
        expect place SWORD = none
        refuse no_such_actor apply hero poison
        refuse no_such_actor give hero.bag ruby
        refuse no_such_item destroy sword
        refuse no_such_item give sword.contents ruby",
    )
    .unwrap();
}

#[test]
fn a_label_works_within_its_transaction_and_is_given_only_on_success() {
    on_starter(
        "give hero.bag iron_helm as thing
        begin
        give hero.bag longsword as thing
        give thing.contents iron_helm
        refuse not_accepted commit
        expect place thing = hero.bag:0
        begin
        give hero.bag longsword as thing
        give thing.contents ruby as gem
        expect place gem = none
        commit
        expect place thing = hero.bag:1
        expect place gem = thing.contents:0",
    )
    .unwrap();
}

#[test]
fn a_pile_answers_to_each_of_its_labels() {
    on_starter(
        "give hero.bag healing_potion as first
        give hero.bag healing_potion as second
        expect source hero drink = first
        expect source hero drink = second",
    )
    .unwrap();
}

#[test]
fn a_pile_with_no_label_goes_by_its_definition_and_id() {
    let commands = "give hero.bag longsword as it
        give it.contents ruby as gem
        give hero.bag ruby as it
        give hero.bag healing_potion
        get place gem
        get source hero drink";
    assert_eq!(on_starter(commands).unwrap(), "longsword[1].contents:0\nhealing_potion[4]\n");
}

#[test]
fn impossible_numbers_are_refused_and_not_malformed() {
    on_starter(
        "give hero.bag ruby as gem
        refuse bad_value tick nan
        refuse bad_value tick -1
        refuse bad_value tick 1e300
        refuse bad_value set-base hero Armor inf
        refuse bad_value apply hero poison level=NaN
        refuse bad_value set-counter gem Rank 9223372036854775808
        refuse bad_amount give hero.bag ruby x-1
        refuse bad_amount destroy gem x99999999999999999999999999999999999999999
        refuse no_such_slot move gem hero.bag:-1
        refuse no_such_slot move gem hero.bag:18446744073709551615
        refuse no_such_container move gem hero.pocket",
    )
    .unwrap();
}

#[test]
fn a_tick_is_rounded_to_microseconds() {
    let printed = on_starter("apply hero poison\ntick 1.2999996\nget remaining hero poison");
    assert_eq!(printed.unwrap(), "3.7\n");
}

#[test]
fn a_long_tick_loses_no_event() {
    let text = "+++
        [effects.drip]
        duration = 'infinite'
        period = 0.001
        modifiers = [{ attribute = 'IncomingDamage', value = 0.0001 }]
        [actors.rat]
        attribute_sets = ['Health']
        effects = ['drip']
        +++
        spawn rat rat
        refuse bad_value tick 1e10
        tick 70
        expect events rat damage_received = 70000";
    Runner::default().run(&Scenario::parse("test", text).unwrap(), std::io::sink()).unwrap();
}

#[test]
fn an_unknown_definition_is_an_error_that_suggests_the_nearest() {
    let error = on_starter("expect attr hero Armour = none\nexpect count hero.bag rubby = 0");
    assert_mentions(&error.unwrap_err().to_string(), ["mean `Armor`?", "mean `ruby`?"]);
}

#[test]
fn a_malformed_line_is_reported_with_its_cause() {
    let cases = [
        ("expect attr heor Armor = 0", "did you mean `hero`?"),
        ("expect attr hero Armor 0", "`=` is missing"),
        ("give hero ruby", "not a container"),
        ("give hero.bag ruby x1.5", "not a whole number"),
        ("give hero.bag ruby 5", "`5` does not belong here"),
        ("tick 0,5", "with a point"),
        ("activate hero strike at=hero", "`at` does not belong here"),
        ("get events hero damage", "did you mean `damage_received`?"),
        ("@alice tick 1", "no client `alice`"),
        ("preview show hero", "cannot follow"),
        ("begin", "no `commit`"),
        ("commit", "no `begin`"),
        ("+++", "no closing"),
    ];
    for (line, cause) in cases {
        let error = on_starter(line).unwrap_err();
        assert_eq!((error.kind(), error.failures()[0].line()), (ErrorKind::Malformed, Some(2)));
        assert_mentions(error.failures()[0].message(), [cause]);
    }
}
