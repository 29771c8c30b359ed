//! Calls and verdicts that few games need.

use std::time::Duration;

use panoply::save::{ActorSave, Format, Missing, Owners, RealmSave, SaveFilter};
use panoply::*;

use crate::support::{Game, builder, built, data, seconds};

const PACK: &str = r#"
effects.bleed = { duration = 9, stacking = { by = "source" }, tags = ["Wound"] }
effects.awe = { duration = "infinite", modifiers = [{ attribute = "Armor", value = "source.Might" }] }
effects.plated = { duration = "infinite" }
abilities.kick = {}
items.glass = { counters = { Uses = 1 }, grants = [{ effect = "plated", when = "item.Uses > 0" }] }
items.wand = { counters = { Charges = 0 }, grants = [{ ability = "kick", consumes = [{ counter = "Charges" }] }] }
actors.king = { attribute_sets = ["Health", "Combat"], attributes = { Might = 40 } }
"#;

#[test]
fn stacks_can_be_taken_from_one_attackers_effect_or_from_all() {
    let mut game = Game::new(PACK);
    let (hero, foe) = (game.hero, game.foe);
    let handles = [hero, hero, foe, foe].map(|source| {
        game.hero().apply(Application::new("bleed").source(source)).unwrap().unwrap()
    });
    game.hero().remove_stacks_of(handles[2], 1).unwrap();
    assert_eq!(Vec::from_iter(game.view().effects().map(|it| it.stacks())), [2, 1]);
    assert_eq!(game.view().effect(handles[0]).unwrap().duration(), seconds(9.0));
    assert_eq!(game.realm.system().next_timer(), Some(Duration::from_secs(9)));

    assert_eq!(game.hero().remove_all("bleed"), Ok(2));
    assert_eq!(game.hero().remove_stacks_of(handles[0], 1), Err(EffectError::NoSuchEffect));
}

#[test]
fn one_of_two_learned_specs_can_be_forgotten() {
    let mut game = Game::new(PACK);
    let [first, second] = ["monk", "mule"]
        .map(|from| game.hero().learn(Learning::new("kick").source_object(data(from))).unwrap());
    assert!(!game.foe().forget_spec(first));
    assert!(game.hero().forget_spec(first));
    assert!(game.view().spec(first).is_none() && game.view().spec(second).is_some());
}

#[test]
fn the_realm_asks_the_item_whether_an_ability_can_start() {
    let mut game = Game::new(PACK);
    let wand = game.give("worn", "wand");
    assert_eq!(game.realm.can_activate(game.hero, "kick"), Err(ActivationError::ItemCost));
    game.commit(Transaction::new().set_counter(wand, "Charges", 1));
    assert!(game.realm.can_activate(game.hero, "kick").is_ok());
    game.realm.despawn(game.hero).unwrap();
    assert_eq!(game.realm.can_activate(game.hero, "kick").unwrap_err().reason(), "no_such_actor");
}

#[test]
fn why_tells_a_failed_condition_from_a_missing_body() {
    let mut game = Game::new(PACK);
    let glass = game.give("bag", "glass");
    let verdict = |game: &Game| game.realm.why(glass).unwrap().grants[0].verdict;
    game.commit(Transaction::new().set_counter(glass, "Uses", 0));
    assert_eq!(verdict(&game), Verdict::WhenFails);
    game.hero().end_play();
    assert_eq!(verdict(&game), Verdict::OutOfPlay);
    game.realm.unlink(game.hero).unwrap();
    assert_eq!(verdict(&game), Verdict::Unlinked);
}

#[test]
fn muted_events_stay_muted_through_a_load() {
    let mut game = Game::new(PACK);
    let save = RealmSave::of(&game.realm, Format::Binary);
    game.realm.set_muted_events([ActorEventKind::AttributeChanged]);
    save.load_into(&mut game.realm).unwrap();
    game.hero().apply("awe").unwrap();
    assert_eq!(game.kinds(), [ActorEventKind::EffectApplied, ActorEventKind::EffectAdded]);
}

#[test]
fn a_gauge_can_take_any_attribute_as_its_maximum() {
    let game = Game::new(PACK);
    let view = AttributeView::of_actor(game.hero, "Might").out_of("MaxHealth");
    assert_eq!(game.realm.gauge(&view).unwrap().fraction(), 0.1);
}

#[test]
fn an_import_does_not_take_a_stranger_for_an_effects_source() {
    let mut home = Game::new(PACK);
    let snake = home.realm.spawn("hero").unwrap();
    home.hero().apply(Application::new("awe").source(snake)).unwrap();
    let save = ActorSave::of(&home.realm, home.hero, Format::Binary).unwrap();

    let mut abroad = Game::new(PACK);
    assert_eq!(abroad.realm.spawn("king"), Ok(snake));
    save.import(&mut abroad.realm, abroad.hero).unwrap();
    assert_eq!(abroad.value("Armor"), 10.0);
}

#[test]
fn an_import_that_removes_spares_what_the_filter_leaves_out() {
    let mut game = Game::new(PACK);
    let filter = SaveFilter::new().except_attributes(["Might"]).except_abilities(["kick"]);
    let save = ActorSave::filtered(&game.realm, game.foe, &filter, Owners::Own, Format::Json);
    game.hero().set_base("Might", 3.0).unwrap();
    game.hero().learn("kick").unwrap();
    game.hero().apply("bleed").unwrap();

    save.unwrap().import_with(&mut game.realm, game.hero, Missing::Remove).unwrap();
    let kept =
        (game.value("Might"), game.view().specs_of("kick").count(), game.view().effects().count());
    assert_eq!(kept, (3.0, 1, 0));
}

/// 1 for a wound, 2 for a wet target and 4 for a causer.
struct Circumstances;

impl CustomMagnitude for Circumstances {
    fn calculate(&self, it: &Calculation<'_>) -> f64 {
        let facts = [it.effect_has("Wound"), it.target_has("Wet"), it.context().causer().is_some()];
        facts.into_iter().zip([1.0, 2.0, 4.0]).filter(|fact| fact.0).map(|fact| fact.1).sum()
    }
}

#[test]
fn custom_code_sees_the_effects_tags_the_targets_and_the_causer() {
    let cut = "effects.cut = { tags = ['Wound'], modifiers = [{ attribute = 'Might', op = 'override', value = { custom = 'it' } }] }";
    let mut game = Game::with(built(builder(cut).magnitude("it", Circumstances)));
    game.hero().apply("cut").unwrap();
    assert_eq!(game.value("Might"), 1.0);
    let foe = game.foe;
    game.hero().add_tag("Wet.Through").unwrap();
    assert!(game.view().has_tag("Wet"));
    game.hero().apply(Application::new("cut").causer(foe)).unwrap();
    assert_eq!(game.value("Might"), 7.0);
}

#[test]
fn a_refusal_names_the_attribute_that_falls_short_and_a_typo_is_not_ready() {
    let mut game = Game::new("abilities.heave = { cost = { Health = 1, Might = 11 } }");
    game.hero().learn("heave").unwrap();
    let might = game.view().catalog().attributes().id("Might").unwrap();
    let refusal = game.hero().activate("heave");
    assert!(matches!(refusal, Err(ActivationError::Cost { attribute, .. }) if attribute == might));
    assert_eq!(["heave", "haeve"].map(|it| game.view().cooldown(it)), [Some(seconds(0.0)), None]);
}

#[test]
fn attribute_sets_can_arrive_in_any_order_and_disturb_none_that_are_there() {
    const SETS: &str = r#"
    attribute_sets.A = { a = 1 }
    attribute_sets.B = { b = 2 }
    attribute_sets.C = { c = 3 }
    effects.up = { duration = "infinite", modifiers = [{ attribute = "b", value = 20 }] }
    items.A = { grants = [{ attribute_set = "A" }] }
    items.B = { grants = [{ attribute_set = "B" }, { effect = "up" }] }
    items.C = { grants = [{ attribute_set = "C" }] }
    actors.blank = { containers = { bag = "backpack" } }
    "#;
    for order in ["ABC", "ACB", "BAC", "BCA", "CAB", "CBA"] {
        let mut realm = Game::new(SETS).realm;
        let blank = realm.spawn("blank").unwrap();
        let bag = realm.container(blank, "bag").unwrap();
        for count in 1..=3 {
            realm.give(bag, &order[count - 1..count], 1).unwrap();
            let expected = [('A', 1.0), ('B', 22.0), ('C', 3.0)]
                .map(|(set, value)| order[..count].contains(set).then_some(value));
            assert_eq!(["a", "b", "c"].map(|name| realm.attribute(blank, name)), expected);
        }
    }
}
