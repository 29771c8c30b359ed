//! What saved actors get from a content update, and what the report says of it.

use ability_system::AbilitySave;
use panoply::save::AdjustmentKind::*;
use panoply::save::*;
use panoply::*;

use crate::support::*;

const FIRST: &str = r#"
effects.haste.duration = 60
abilities = { nova.cooldown = 60, chant.duration = 60, watch.duration = "infinite" }
actors.squire = { attribute_sets = ["Health"], abilities = ["nova", "chant", "watch"] }
"#;

const SECOND: &str = r#"
attribute_sets.Magic = { Mana = 10 }
effects = { haste.duration = 5, tough.duration = "infinite" }

[abilities]
nova.cooldown = 5
chant.duration = 5
watch = { duration = "infinite", activate_on_grant = true }
kick = {}

[actors.squire]
attribute_sets = ["Health", "Magic"]
attributes = { Mana = 25 }
tags = ["Kind.Squire"]
effects = ["tough"]
abilities = ["nova", "chant", "watch", "kick"]
containers = { bag = "backpack" }
"#;

fn lines(report: &Report) -> Vec<(AdjustmentKind, &str)> {
    report.iter().map(|line| (line.kind, line.name)).collect()
}

fn busy_squire() -> (Realm, ActorId) {
    let mut realm = Realm::new(content(FIRST));
    let squire = realm.spawn("squire").unwrap();
    let mut actor = realm.actor_mut(squire).unwrap();
    actor.apply("haste").unwrap();
    actor.activate("nova").unwrap();
    actor.activate("chant").unwrap();
    (realm, squire)
}

fn archetype_name(actor: ActorView<'_>) -> Option<&str> {
    actor.archetype().map(|id| actor.catalog().archetypes().name(id))
}

#[test]
fn a_report_lists_what_an_actor_gains_and_each_time_that_is_cut_once() {
    let (mut realm, _) = busy_squire();
    assert_eq!(
        lines(&hot_reload(&mut realm, &content(SECOND)).unwrap()),
        [
            (Gained, "Kind.Squire"),
            (Gained, "Magic"),
            (Gained, "Magic.Mana"),
            (Gained, "bag"),
            (Gained, "kick"),
            (Gained, "tough"),
            (NewPassive, "watch"),
            (TimeCut, "chant"),
            (TimeCut, "cooldown:nova"),
            (TimeCut, "haste"),
        ]
    );
    assert_eq!(lines(&hot_reload(&mut realm, &content(SECOND)).unwrap()), []);
}

#[test]
fn the_report_of_an_actor_save_lists_the_same() {
    let (realm, squire) = busy_squire();
    let save = ActorSave::of(&realm, squire, Format::Binary).unwrap();
    let mut realm = Realm::new(content(SECOND));
    let body = realm.spawn("squire").unwrap();
    let mut actor = realm.actor_mut(body).unwrap();
    actor.forget("kick").unwrap();
    actor.remove_all("tough").unwrap();
    actor.remove_tag("Kind.Squire").unwrap();
    assert_eq!(
        lines(&save.import(&mut realm, body).unwrap().report),
        [
            (Gained, "Kind.Squire"),
            (Gained, "Magic"),
            (Gained, "kick"),
            (Gained, "tough"),
            (NewPassive, "watch"),
            (TimeCut, "cooldown:nova"),
            (TimeCut, "haste"),
        ]
    );
}

#[test]
fn under_the_same_content_a_report_is_empty_and_what_was_taken_stays_away() {
    let mut realm = Realm::new(content(SECOND));
    let [stripped, dead, cursed] = [(); 3].map(|()| realm.spawn("squire").unwrap());
    let mut actor = realm.actor_mut(stripped).unwrap();
    actor.remove_attribute_set("Magic").unwrap();
    actor.forget("kick").unwrap();
    actor.remove_all("tough").unwrap();
    actor.remove_tag("Kind.Squire").unwrap();
    let mut actor = realm.actor_mut(dead).unwrap();
    actor.forget("watch").unwrap();
    actor.set_base("Health", 0.0).unwrap();
    actor.learn("watch").unwrap();
    realm.actor_mut(cursed).unwrap().apply(Application::new("haste").source(dead)).unwrap();

    for format in [Format::Binary, Format::Json] {
        let save = RealmSave::of(&realm, format);
        assert_eq!(lines(&save.load_into(&mut realm).unwrap()), []);
        assert_eq!(RealmSave::of(&realm, format).to_bytes(), save.to_bytes());
        for actor in [stripped, dead, cursed] {
            let save = ActorSave::of(&realm, actor, format).unwrap();
            assert_eq!(lines(&save.restore(&mut realm, actor).unwrap().report), []);
        }
    }
    let actor = realm.actor(stripped).unwrap();
    assert_eq!((actor.attribute("Mana"), actor.specs_of("kick").count()), (None, 0));
    assert_eq!((actor.effects().count(), actor.tag_count("Kind")), (0, 0));
}

#[test]
fn an_archetype_is_followed_through_a_rename_and_waits_through_an_absence() {
    let (mut realm, squire) = busy_squire();
    let renamed = FIRST.replace("actors.squire", "actors.page");
    let report = hot_reload(&mut realm, &content(&renamed)).unwrap();
    assert_eq!(lines(&report), [(UnknownArchetype, "squire")]);
    assert_eq!(archetype_name(realm.actor(squire).unwrap()), None);

    let redirected = renamed + "redirects.actors.squire = 'page'";
    let report = hot_reload(&mut realm, &content(&redirected)).unwrap();
    assert_eq!(lines(&report), [(Redirected, "squire")]);
    assert_eq!(archetype_name(realm.actor(squire).unwrap()), Some("page"));
}

#[test]
fn an_account_whose_archetype_gains_an_ability_system_gains_all_that_is_in_it() {
    let mut realm = Realm::new(content("actors.squire.ability_system = false"));
    let squire = realm.spawn("squire").unwrap();
    hot_reload(&mut realm, &content(SECOND)).unwrap();
    let actor = realm.actor(squire).unwrap();
    assert_eq!((actor.attribute("Mana"), actor.runs().count()), (Some(25.0), 1));
}

#[test]
fn an_ability_system_alone_gains_from_an_update_and_keeps_what_a_missing_mod_defined() {
    let reload = |system: &AbilitySystem, toml| {
        let text = serde_json::to_string(&AbilitySave::of(system)).unwrap();
        let save: AbilitySave = serde_json::from_str(&text).unwrap();
        save.load(content(toml).catalog().abilities().clone()).unwrap()
    };
    let mut system = AbilitySystem::new(content(FIRST).catalog().abilities().clone());
    let squire = system.spawn("squire", &mut ()).unwrap();

    let (mut system, _) = reload(&system, SECOND);
    let mut host = ();
    let mut actor = system.actor_mut(squire, &mut host).unwrap();
    assert_eq!((actor.view().attribute("Mana"), actor.view().runs().count()), (Some(25.0), 1));
    actor.set_base("Mana", 7.0).unwrap();
    actor.learn(Learning::new("kick").level(3.0)).unwrap();

    let (system, report) = reload(&system, "");
    assert_eq!(
        lines(&report),
        [
            (UnknownEffect, "tough"),
            (UnknownAbility, "chant"),
            (UnknownAbility, "kick"),
            (UnknownAbility, "nova"),
            (UnknownAbility, "watch"),
            (UnknownAttribute, "Magic.Mana"),
            (UnknownAttributeSet, "Magic"),
            (UnknownArchetype, "squire"),
        ]
    );
    assert_eq!(system.actor(squire).unwrap().abilities().count(), 0);

    let (system, report) = reload(&system, SECOND);
    assert_eq!(lines(&report), [(Gained, "tough")]);
    let actor = system.actor(squire).unwrap();
    assert_eq!((actor.attribute("Mana"), actor.runs().count()), (Some(7.0), 1));
    assert_eq!(actor.specs_of("kick").next().unwrap().level(), 3.0);
    assert_eq!(archetype_name(actor), Some("squire"));
}
