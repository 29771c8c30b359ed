//! Saves that format 1 wrote open for ever, and mean what they meant. The files are of
//! [`mid_fight`], and must never be written again.

use std::path::{Path, PathBuf};

use panoply::save::*;
use panoply::*;

use crate::support::*;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves/format-1").join(name)
}

fn content() -> Content {
    built(Content::builder().path(path("pack.toml")).behavior("drum", Drum))
}

/// A hero, a foe, and the hero's account.
fn cast() -> (Game, ActorId) {
    cast_of(content())
}

fn cast_of(content: Content) -> (Game, ActorId) {
    let mut game = Game::with(content);
    let account = game.realm.spawn("account").unwrap();
    game.realm.link(account, game.hero).unwrap();
    (game, account)
}

fn mid_fight() -> Game {
    let (mut game, account) = cast();
    let (foe, ghost) = (game.foe, game.realm.spawn("hero").unwrap());
    game.realm.set_seed(7);
    let sword = game.give("worn", NewItem::new("sword").instance(data("Biter")));
    let gem = NewItem::new("gem").counter("Cut", 3);
    game.commit(Transaction::new().give(ContainerId::contents_of(sword), gem));
    game.give("worn", "helm");
    game.give("belt", "staff");
    let arrows =
        game.realm.give(game.realm.container(account, "bag").unwrap(), "arrow", 12).unwrap();
    let belt = game.container("belt");
    game.commit(
        Transaction::new()
            .set_tags(arrows, ["Quiver"])
            .set_state(arrows, "Held")
            .select(belt.slot(0)),
    );
    game.hero().set_base("Mana", 11.0).unwrap();
    game.commit(Transaction::new().select(belt.slot(1)));

    game.foe().add_tag("Race.Imp").unwrap();
    let mut hero = game.hero();
    let poison = Application::new("poison").value("Venom", 2.5).source(foe).causer(foe);
    for _ in 0..2 {
        hero.apply(poison.clone().location([1.0, 2.0, 3.0]).payload(data("fang"))).unwrap();
    }
    hero.apply(Application::new("awe").source(foe).source_object(data("banner"))).unwrap();
    hero.apply(Application::new("haunt").source(ghost)).unwrap();
    hero.apply("trance").unwrap();
    hero.add_replicated_tag("Quest.Done").unwrap();
    hero.learn(Learning::new("kick").level(4.0).input("Use")).unwrap();
    hero.activate(Activation::new("drum").target(foe).value("Tempo", 2.0)).unwrap();
    hero.activate("chant").unwrap();
    game.foe().activate_once("echo", 2.0).unwrap();
    game.foe().apply("luck").unwrap();
    game.foe().end_play();
    game.realm.despawn(ghost).unwrap();
    game.tick(1.5);
    game
}

fn assert_the_hero_is_back(game: &mut Game) {
    let values = ["Health", "Armor", "MaxShield", "Load"].map(|name| game.value(name));
    assert_eq!(values, [94.0, 123.0, 10.0, 6.0]);
    let poison = game.view().effects_of("poison").next().unwrap();
    assert_eq!((poison.stacks(), poison.remaining()), (2, seconds(2.5)));
    assert_eq!(text(poison.spec().context().payload()), "fang");
    let drum = game.view().specs_of("drum").next().unwrap();
    assert_eq!(text(drum.source_object().unwrap().data()), "Biter");
    assert_eq!(game.view().cooldown("drum"), Some(seconds(6.5)));
    assert_eq!(game.view().specs_of("kick").next().unwrap().level(), 4.0);
    assert_eq!(["Quest.Done", "State.Trance"].map(|tag| game.view().tag_count(tag)), [1, 1]);
    game.commit(Transaction::new().select(game.container("belt").slot(0)));
    assert_eq!(game.value("Mana"), 11.0);
}

#[test]
fn a_realm_opens_and_the_fight_goes_on() {
    for name in ["realm.sav", "realm.json"] {
        let (mut game, account) = cast();
        assert!(
            RealmSave::read(path(name)).unwrap().load_into(&mut game.realm).unwrap().is_empty()
        );
        // Format 1 does not record archetypes, and lacks nothing else.
        for (actor, archetype) in [(game.hero, "hero"), (game.foe, "hero"), (account, "account")] {
            assert_eq!(game.realm.actor(actor).unwrap().archetype(), None);
            game.realm.actor_mut(actor).unwrap().set_archetype(archetype).unwrap();
        }
        assert_eq!(game.bytes(), mid_fight().bytes(), "{name}");
        assert_the_hero_is_back(&mut game);
        game.tick(0.5);
        let (poison, mend, second_beat) = (5.0, 4.0, 2.0);
        assert_eq!(game.value("Health"), 94.0 - poison + mend - second_beat);
        assert_eq!(game.realm.attribute(game.foe, "Health"), Some(94.0));
    }
}

#[test]
fn an_actor_opens_with_its_abilities_idle() {
    for name in ["actor.sav", "actor.json"] {
        let (mut game, _) = cast();
        let restored =
            ActorSave::read(path(name)).unwrap().restore(&mut game.realm, game.hero).unwrap();
        assert!(restored.report.is_empty(), "{}", restored.report);
        assert_the_hero_is_back(&mut game);
        assert_eq!(game.view().runs().count(), 0);
        game.tick(7.0);
        game.hero().activate(Activation::by_input("Fire")).unwrap();
    }
}

#[test]
fn an_old_actor_save_restores_like_a_new_one_of_the_same_fight() {
    let restored = |save: ActorSave| {
        let (mut game, _) = cast();
        save.restore(&mut game.realm, game.hero).unwrap();
        game.bytes()
    };
    let fight = mid_fight();
    let filter = SaveFilter::new().except_tags(["Mood"]).add_missing_sets();
    for (format, name) in [(Format::Binary, "actor.sav"), (Format::Json, "actor.json")] {
        let new = ActorSave::filtered(&fight.realm, fight.hero, &filter, Owners::Linked, format);
        assert_eq!(
            restored(ActorSave::read(path(name)).unwrap()),
            restored(new.unwrap()),
            "{name}"
        );
    }
}

#[test]
fn the_saves_of_the_lower_crates_open() {
    fn read<T: serde::de::DeserializeOwned>(name: &str) -> T {
        serde_json::from_slice(&std::fs::read(path(name)).unwrap()).unwrap()
    }
    let catalog = content().catalog().clone();
    let save: inventory_gas::GearSave = read("gear.json");
    let (system, items, report) = save.load(catalog.clone()).unwrap();
    assert!(report.is_empty());
    assert_eq!(system.attribute(mid_fight().hero, "Armor"), Some(123.0));

    let save: inventory_core::InventorySave = read("inventory.json");
    let (inventory, _) = save.load(catalog.inventory().clone(), Context::EMPTY).unwrap();
    let piles = |it: &Inventory| it.owners().map(|owner| it.items(owner).count()).sum::<usize>();
    assert_eq!((piles(&inventory), piles(items.inventory())), (5, 5));

    let save: ability_system::AbilitySave = read("abilities.json");
    let (system, _) = save.load(catalog.abilities().clone()).unwrap();
    let hero = system.actors().next().unwrap();
    assert_eq!(hero.effects_of("trance").count(), 1);
}

/// The pack of the saves, with each of these texts replaced.
fn updated(edits: &[(&str, &str)]) -> Content {
    let pack = std::fs::read_to_string(path("pack.toml")).unwrap();
    let pack = edits.iter().fold(pack, |pack, (old, new)| {
        assert!(pack.contains(old), "{old}");
        pack.replace(old, new)
    });
    built(Content::builder().toml("pack.toml", &pack).behavior("drum", Drum))
}

#[test]
fn an_actor_gains_nothing_from_an_update_until_the_game_names_its_archetype() {
    let gifts = r#"hero = { tags = ["Kind.Hero"], abilities = ["kick", "echo"],"#;
    let pouch = r#"belt = "hotbar", pouch = "sockets" }"#;
    let mut game = Game::with(updated(&[("hero = {", gifts), (r#"belt = "hotbar" }"#, pouch)]));
    let report = RealmSave::read(path("realm.sav")).unwrap().load_into(&mut game.realm).unwrap();
    assert!(report.is_empty(), "{report}");
    let gains = |game: &Game| {
        let has_pouch = game.realm.container(game.hero, "pouch").is_ok();
        (game.view().tag_count("Kind.Hero"), game.view().specs_of("echo").count(), has_pouch)
    };
    assert_eq!((game.view().archetype(), gains(&game)), (None, (0, 0, false)));

    game.hero().set_archetype("hero").unwrap();
    assert_eq!(gains(&game), (1, 1, true));
    assert_the_hero_is_back(&mut game);

    game.hero().forget("echo").unwrap();
    game.hero().set_archetype("hero").unwrap();
    RealmSave::of(&game.realm, Format::Binary).load_into(&mut game.realm).unwrap();
    assert_eq!(gains(&game), (1, 0, true));
}

#[test]
fn in_an_actor_save_each_passive_that_can_last_counts_as_running() {
    let (mut game, _) = cast_of(updated(&[
        ("chant = {", r#"chant = { activate_on_grant = true, self_effects = ["luck"],"#),
        ("kick = {}", r#"kick = { activate_on_grant = true, self_effects = ["luck"] }"#),
    ]));
    ActorSave::read(path("actor.sav")).unwrap().restore(&mut game.realm, game.hero).unwrap();
    assert_eq!((game.view().runs().count(), game.view().tag_count("State.Chanting")), (1, 1));
    assert_eq!(game.value("Might"), 10.0);
}

#[test]
fn a_source_whose_values_an_actor_save_lacks_reads_as_0_and_is_reported() {
    let (mut game, _) = cast_of(updated(&[("caller.Venom", "1 + source.Might")]));
    game.realm.despawn(game.foe).unwrap();
    let save = ActorSave::read(path("actor.sav")).unwrap();
    let report = save.import(&mut game.realm, game.hero).unwrap().report;
    let lines = Vec::from_iter(report.iter().map(|line| (line.kind, line.name)));
    assert!(lines.contains(&(AdjustmentKind::UnknownSource, "poison")), "{report}");
    game.tick(0.5);
    let (poison, mend) = (2.0, 4.0);
    assert_eq!(game.value("Health"), 94.0 - poison + mend);
}
