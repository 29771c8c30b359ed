//! What an actor's save takes, and what a restore says.

use panoply::save::*;
use panoply::*;

use crate::support::*;

const PACK: &str = r#"
attribute_sets.Arcane.Focus = 3
effects.bless.duration = 60
effects.curse.duration = 60
effects.lobby = { duration = "infinite", tags = ["Save.NotSaved"] }
abilities.kick = {}
abilities.wave.tags = ["Ability.Emote"]
items.coin = {}
"#;

fn save(game: &Game, filter: &SaveFilter, owners: Owners) -> ActorSave {
    ActorSave::filtered(&game.realm, game.hero, filter, owners, Format::Binary).unwrap()
}

#[test]
fn a_filter_chooses_what_is_saved_and_the_tally_counts_it() {
    let mut game = Game::new(PACK);
    let mut hero = game.hero();
    for effect in ["bless", "curse", "lobby"] {
        hero.apply(effect).unwrap();
    }
    for (ability, tag) in [("kick", "Quest.Done"), ("wave", "Mood.Calm")] {
        hero.learn(ability).unwrap();
        hero.add_tag(tag).unwrap();
    }
    hero.set_base("Might", 20.0).unwrap();
    hero.set_base("Armor", 20.0).unwrap();
    let filter = SaveFilter::new().only_attributes(["Might"]).except_effects(["curse"]);
    let save =
        save(&game, &filter.except_tagged(["Ability.Emote"]).only_tags(["Quest"]), Owners::Own);
    let tally = save.tally();
    assert_eq!([tally.attributes, tally.effects, tally.abilities, tally.tags], [1; 4]);

    game.hero = game.foe;
    game.hero().apply("lobby").unwrap();
    game.hero().apply("curse").unwrap();
    assert_eq!(save.restore(&mut game.realm, game.hero).unwrap().tally, tally);
    assert_eq!((game.value("Might"), game.value("Armor")), (20.0, 0.0));
    assert_eq!(game.view().effects().count(), 3, "what the filter leaves out is not removed");
}

#[test]
fn a_filter_with_an_unknown_or_repeated_name_is_refused() {
    let game = Game::new(PACK);
    for filter in [
        SaveFilter::new().only_effects(["bles"]),
        SaveFilter::new().only_abilities(["kick", "Kick"]),
    ] {
        assert!(filter.validate(game.view().catalog()).is_err());
        let refused =
            ActorSave::filtered(&game.realm, game.hero, &filter, Owners::Own, Format::Json);
        assert_eq!(refused.unwrap_err().reason(), "bad_filter");
    }
}

#[test]
fn a_missing_set_is_reported_unless_the_filter_adds_it() {
    let mut game = Game::new(PACK);
    game.hero().add_attribute_set("Arcane").unwrap();
    game.hero().set_base("Focus", 9.0).unwrap();
    let restored =
        save(&game, &SaveFilter::new(), Owners::Own).restore(&mut game.realm, game.foe).unwrap();
    assert!(restored.report.iter().map(|it| it.kind).eq([AdjustmentKind::MissingAttributeSet]));
    assert_eq!(game.realm.attribute(game.foe, "Focus"), None);

    save(&game, &SaveFilter::new().add_missing_sets(), Owners::Own)
        .restore(&mut game.realm, game.foe)
        .unwrap();
    assert_eq!(game.realm.attribute(game.foe, "Focus"), Some(9.0));
}

#[test]
fn linked_owners_are_saved_on_request_and_newer_piles_are_handed_back() {
    let mut game = Game::new(PACK);
    let account = game.realm.spawn("account").unwrap();
    let bank = game.realm.container(account, "bag").unwrap();
    game.realm.link(account, game.hero).unwrap();
    let old = game.realm.give(bank, "coin", 1).unwrap();
    assert_eq!(save(&game, &SaveFilter::new(), Owners::Own).pile_count(), 0);
    let save = save(&game, &SaveFilter::new(), Owners::Linked);

    game.commit(Transaction::new().destroy(old));
    let new = game.realm.give(bank, "coin", 1).unwrap();
    let restored = save.restore(&mut game.realm, game.hero).unwrap();
    assert!(restored.removed.iter().map(ExtractedItem::id).eq([new]));
    assert!(game.realm.inventory().items(owner_of(account)).map(ItemView::id).eq([old]));
}

#[test]
fn a_source_is_never_mistaken_for_the_victim_or_a_stranger() {
    let pack = r#"effects.curse = { duration = 60, modifiers = [{ attribute = "Armor", value = "source.Might" }] }"#;
    let mut home = Game::new(pack);
    let witch = home.foe;
    home.foe().set_base("Might", 2.0).unwrap();
    home.hero().set_base("Might", 40.0).unwrap();
    home.hero().apply(Application::new("curse").source(witch)).unwrap();
    let save = ActorSave::of(&home.realm, home.hero, Format::Binary).unwrap();

    // The new body has the witch's id and stamp.
    let mut abroad = Game::new(pack);
    save.import(&mut abroad.realm, abroad.foe).unwrap();
    assert_eq!(abroad.realm.attribute(abroad.foe, "Armor"), Some(2.0));

    // In a later run of the program, her id is a stranger's or the victim's.
    for body in 0..2 {
        let mut realm = Realm::new(content(pack));
        realm.tick(std::time::Duration::from_secs(5)).unwrap();
        let actors = [(); 2].map(|()| realm.spawn("hero").unwrap());
        save.restore(&mut realm, actors[body]).unwrap();
        assert_eq!(realm.attribute(actors[body], "Armor"), Some(2.0));
    }
}
