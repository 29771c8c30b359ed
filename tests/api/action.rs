//! Projectiles, deaths, loot on the ground, respawns, and what a game draws.

use std::time::Duration;

use panoply::save::{Format, RealmSave, SaveFilter};
use panoply::{
    Activation, ActorEvent, ActorId, Application, Content, Deal, EffectKind, Event, GroundDrop,
    Realm, Remaining, Transaction, item_key, owner_of,
};

const PACK: &str = r#"
attribute_sets.Combat = { Power = 10, Experience = 0 }
containers.pack = { type = "Container.Bag", slots = 3 }
containers.hand = { type = "Container.Equipment", state = "Held", slots = 1 }
items.bow = { counters = { Draw = 3 }, bonuses = { MaxHealth = 50 }, grants = [{ ability = "shoot", states = ["Held"] }] }
items.coin = { max_stack = 50 }
loot.purse = { always = [{ item = "coin", units = [1, 40] }] }
loot.hoard = { always = [{ item = "bow", units = 4 }] }
loot.nothing = { entries = [{ weight = 1 }] }
actors.ground = { ability_system = false, containers = { heap = "pack" } }

[effects]
pierce = { modifiers = [{ attribute = "IncomingDamage", value = "source.Power + item.Draw" }] }
cut = { cues = ["Cue.Hit"], modifiers = [{ attribute = "IncomingDamage", value = 60 }] }
doom = { modifiers = [{ attribute = "Health", value = -999 }] }
second_wind = { modifiers = [{ attribute = "Health", value = 1 }] }
glow = { duration = 9, cues = ["Cue.Glow"] }
rest = { duration = 8, grants_tags = ["State.Resting"] }

[abilities]
shoot = { cooldown = 4, launches = ["pierce"] }
swing = { needs_target = false, cast_time = 1, target_effects = ["cut"] }
stab = { target_effects = ["cut"] }
nap = { cooldown = { effect = "rest" } }
cling = { triggers = ["Event.Death"], while_dead = true, cooldown = 99, self_effects = ["second_wind"] }

[actors.hero]
attribute_sets = ["Health", "Combat"]
abilities = ["swing", "stab"]
effects = ["health_regen"]
containers = { bag = "pack", hand = "hand" }
items.hand = ["bow"]
"#;

fn game<const N: usize>() -> (Realm, [ActorId; N]) {
    let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
    let heroes = [(); N].map(|()| realm.spawn("hero").unwrap());
    realm.drain_events().for_each(drop);
    (realm, heroes)
}

fn events(realm: &mut Realm) -> Vec<ActorEvent> {
    realm
        .drain_events()
        .filter_map(|it| if let Event::Actor(it) = it { Some(it) } else { None })
        .collect()
}

fn deaths(realm: &mut Realm) -> Vec<(ActorId, Option<ActorId>)> {
    let death = |it| {
        if let ActorEvent::Died { actor, killer, .. } = it { Some((actor, killer)) } else { None }
    };
    events(realm).into_iter().filter_map(death).collect()
}

#[test]
fn an_arrow_has_its_context_and_lands_after_a_save_though_its_archer_is_gone() {
    let (mut realm, [archer, victim]) = game();
    let bow = realm.inventory().items(owner_of(archer)).next().unwrap().id();
    let shoot = Activation::new("shoot").target(victim).location([1.0, 2.0, 3.0]);
    realm.actor_mut(archer).unwrap().activate(shoot).unwrap();
    let shots = Vec::from_iter(events(&mut realm).into_iter().filter_map(|it| match it {
        ActorEvent::Launched(shot) => Some(shot),
        _ => None,
    }));
    let [shot] = &shots[..] else { panic!("{shots:?}") };
    assert_eq!(
        (&shot.targets[..], shot.context.location()),
        (&[victim][..], Some([1.0, 2.0, 3.0]))
    );
    assert_eq!(shot.context.source_object().unwrap().key(), &item_key(bow));
    assert_eq!(realm.attribute(victim, "Health"), Some(100.0));

    let saved = postcard::to_allocvec(&realm.save_spec(&shot.specs[0])).unwrap();
    realm.despawn(archer).unwrap();
    let renamed =
        format!("redirects.effects.pierce = 'impale'\n{}", PACK.replace("pierce", "impale"));
    let (mut realm, _) =
        RealmSave::of(&realm, Format::Binary).load(Content::from_toml(&renamed).unwrap()).unwrap();
    let saved = postcard::from_bytes(&saved).unwrap();
    let spec = realm.load_spec(&saved).unwrap();
    realm.actor_mut(victim).unwrap().apply_spec(&spec).unwrap();
    assert_eq!(realm.attribute(victim, "Health"), Some(87.0));
    let other = Realm::new(Content::from_toml("").unwrap());
    assert_eq!(other.load_spec(&saved).unwrap_err().reason(), "unknown_name");
}

#[test]
fn targets_that_are_gone_are_passed_over_and_a_source_that_is_gone_refuses_nothing() {
    let (mut realm, [hero, gone, there]) = game();
    realm.despawn(gone).unwrap();
    let mut actor = realm.actor_mut(hero).unwrap();
    assert_eq!(
        actor.activate(Activation::new("stab").target(gone)).unwrap_err().reason(),
        "no_target"
    );
    actor.activate(Activation::new("stab").target(gone).target(there)).unwrap();
    actor.activate("swing").unwrap();
    realm.tick(Duration::from_secs(1)).unwrap();
    assert!(events(&mut realm).iter().all(|it| !matches!(it, ActorEvent::AbilityCancelled(_))));

    realm.actor_mut(there).unwrap().apply(Application::new("cut").source(gone)).unwrap();
    assert_eq!(deaths(&mut realm), [(there, Some(gone))]);
}

#[test]
fn a_death_is_told_once_with_its_killer_and_after_all_else() {
    let (mut realm, [killer, struck, doomed, frail, lucky]) = game();
    let hit = |realm: &mut Realm, victim, effect| {
        realm.actor_mut(victim).unwrap().apply(Application::new(effect).source(killer)).unwrap();
    };
    (0..2).for_each(|_| hit(&mut realm, struck, "cut"));
    assert!(matches!(events(&mut realm.clone()).last(), Some(ActorEvent::Died { .. })));
    hit(&mut realm, struck, "cut");
    (0..2).for_each(|_| hit(&mut realm, doomed, "doom"));
    realm.actor_mut(frail).unwrap().set_base("Health", 0.0).unwrap();
    realm.actor_mut(lucky).unwrap().learn("cling").unwrap();
    hit(&mut realm, lucky, "doom");
    assert_eq!(deaths(&mut realm), [(struck, Some(killer)), (doomed, Some(killer)), (frail, None)]);

    let (mut loaded, _) =
        RealmSave::of(&realm, Format::Json).load(realm.content().clone()).unwrap();
    assert_eq!(deaths(&mut loaded), []);
}

#[test]
fn what_is_dropped_lies_on_the_ground_through_a_save_until_it_is_taken() {
    let (mut realm, [hero, other]) = game();
    let bag = realm.container(hero, "bag").unwrap();
    let coins = realm.give(bag, "coin", 30).unwrap();
    let drop = GroundDrop::units(coins, 20).at([1.0, 0.0, 0.0]).only_for([hero]);
    let heap = realm.drop_on_ground(&drop).unwrap().unwrap();

    let (mut realm, _) = RealmSave::of(&realm, Format::Json).load(realm.content().clone()).unwrap();
    let ground = realm.ground(heap).unwrap();
    assert_eq!((ground.location(), ground.dropped_by()), (Some([1.0, 0.0, 0.0]), Some(hero)));
    assert!(ground.is_open_to(hero) && !ground.is_open_to(other));
    let pile = realm.inventory().items(owner_of(heap)).next().unwrap().id();
    realm.commit(&Transaction::new().transfer_units(pile, 5, bag)).unwrap();
    assert!(realm.actor(heap).is_ok());
    realm.commit(&Transaction::new().transfer(pile, bag)).unwrap();
    assert!(realm.actor(heap).is_err() && realm.grounds().count() == 0);
    assert_eq!(realm.inventory().item(coins).unwrap().units(), 30);

    let corpse = realm.drop_on_ground(&GroundDrop::all_of(hero)).unwrap().unwrap();
    let piles = [corpse, hero].map(|it| realm.inventory().items(owner_of(it)).count());
    assert_eq!((piles, realm.attribute(hero, "MaxHealth")), ([2, 0], Some(100.0)));
    assert!(realm.drop_on_ground(&GroundDrop::loot("purse")).unwrap().is_some());
    assert_eq!(realm.drop_on_ground(&GroundDrop::loot("nothing")), Ok(None));
    assert_eq!(realm.system().actors().count(), 4);
}

#[test]
fn a_drop_that_is_refused_changes_nothing() {
    let (mut realm, [hero]) = game();
    let bow = realm.inventory().items(owner_of(hero)).next().unwrap().id();
    let before = RealmSave::of(&realm, Format::Binary);
    let refused = [
        (GroundDrop::loot("hoard"), "no_room"),
        (GroundDrop::units(bow, 2), "bad_amount"),
        (GroundDrop::pile(panoply::ItemId::new(99)), "no_such_item"),
        (GroundDrop::pile(bow).archetype("sack"), "unknown_name"),
        (GroundDrop::pile(bow).at([f64::NAN; 3]), "bad_value"),
    ];
    for (drop, reason) in refused {
        assert_eq!(realm.drop_on_ground(&drop).unwrap_err().reason(), reason);
    }
    assert!(
        RealmSave::of(&realm, Format::Binary) == before && realm.drain_events().next().is_none()
    );
}

/// A hero with experience, a learned ability that cools down, a buff and a tag.
fn veteran(realm: &mut Realm, hero: ActorId) {
    let mut actor = realm.actor_mut(hero).unwrap();
    actor.set_base("Experience", 70.0).unwrap();
    actor.learn("nap").unwrap();
    ["nap", "shoot"].into_iter().for_each(|it| _ = actor.activate(it).unwrap());
    actor.apply("glow").unwrap();
    actor.add_tag("Quest.Done").unwrap();
    realm.tick(Duration::from_secs(2)).unwrap();
}

fn effects(realm: &Realm, hero: ActorId) -> Vec<String> {
    let actor = realm.actor(hero).unwrap();
    let mut kinds = Vec::from_iter(actor.effects().map(|it| format!("{:?}", actor.kind_of(it))));
    kinds.sort();
    kinds
}

#[test]
fn a_respawn_keeps_what_its_filter_names_and_fills_health() {
    let (mut realm, [hero]) = game();
    veteran(&mut realm, hero);
    realm.actor_mut(hero).unwrap().apply("doom").unwrap();
    deaths(&mut realm);
    let progress = SaveFilter::progress(realm.system().catalog());
    let cases = [
        (SaveFilter::new(), 70.0, &["Buff", "Cooldown", "Cooldown", "Granted", "Innate"][..]),
        (progress, 70.0, &["Cooldown", "Cooldown", "Granted", "Innate"]),
        (
            SaveFilter::new().only_attributes(["Power"]).only_effects(["glow"]),
            0.0,
            &["Buff", "Granted", "Innate"],
        ),
    ];
    for (keep, experience, kept) in cases {
        let mut realm = realm.clone();
        realm.respawn(hero, &keep).unwrap();
        let values = ["Health", "Experience"].map(|it| realm.attribute(hero, it).unwrap());
        assert_eq!(
            (values, effects(&realm, hero)),
            ([150.0, experience], kept.iter().map(|&it| it.into()).collect())
        );
        let actor = realm.actor(hero).unwrap();
        assert_eq!((actor.abilities().count(), actor.tag_count("Quest.Done")), (4, 1));
        let wait = Duration::from_secs(if kept.contains(&"Cooldown") { 6 } else { 0 });
        assert_eq!(actor.cooldown("nap"), Some(Remaining::Finite(wait)));
        assert_eq!(deaths(&mut realm), []);
    }
    let refusal = realm.respawn(hero, &SaveFilter::new().only_effects(["glwo"])).unwrap_err();
    assert!(refusal.reason() == "bad_filter" && realm.actor(hero).unwrap().is_dead());
}

#[test]
fn a_change_of_level_keeps_travellers_with_their_accounts_and_hands_back_the_rest() {
    let (mut realm, [hero, account, monster]) = game();
    realm.link(account, hero).unwrap();
    veteran(&mut realm, hero);
    realm.actor_mut(hero).unwrap().set_base("Health", 170.0).unwrap();
    let left =
        realm.change_level(&[hero], &SaveFilter::progress(realm.system().catalog())).unwrap();
    assert!(left.len() == 1 && realm.actor(monster).is_err() && realm.actor(account).is_ok());
    let values = ["Health", "MaxHealth", "Experience"].map(|it| realm.attribute(hero, it).unwrap());
    assert_eq!(values, [170.0, 200.0, 70.0]);
    assert_eq!(realm.actor(hero).unwrap().buffs().count(), 0);
}

#[test]
fn cues_buffs_and_cooldowns_can_be_asked_for_after_a_load() {
    let (mut realm, [hero]) = game();
    veteran(&mut realm, hero);
    let (realm, _) = RealmSave::of(&realm, Format::Binary).load(realm.content().clone()).unwrap();
    let actor = realm.actor(hero).unwrap();
    assert_eq!(
        Vec::from_iter(actor.cues().iter().map(|it| actor.catalog().tags().name(it.cue))),
        ["Cue.Glow"]
    );
    assert_eq!(Vec::from_iter(actor.buffs().map(|it| actor.kind_of(it))), [EffectKind::Buff]);
    let left =
        ["shoot", "nap", "stab"].map(|it| actor.running_cooldown(it).map(|it| it.fraction_left()));
    assert_eq!(left, [Some(0.5), Some(0.75), None]);
}

const TALENTS: &str = r#"
items.charm = { grants = [{ ability = "bless", states = ["Held"] }] }
actors.monk = { attribute_sets = ["Health", "Combat"], abilities = ["calm"], containers = { hand = "hand" }, items.hand = ["charm"] }
effects.blessed = { duration = "infinite", ends_with = "grant", modifiers = [{ attribute = "Power", value = 1 }] }
effects.tough = { duration = "infinite", modifiers = [{ attribute = "Power", value = 20 }] }
effects.serene = { duration = "infinite", ends_with = "grant", modifiers = [{ attribute = "Power", value = 300 }] }
effects.aura = { duration = "infinite", ends_with = "activation", modifiers = [{ attribute = "Power", value = 4000 }] }
effects.dazed = { duration = 60, tags = ["Save.NotSaved"], modifiers = [{ attribute = "Power", value = -5 }] }
effects.leech = { duration = 60, period = 1, modifiers = [{ attribute = "IncomingDamage", value = "1 + source.Power" }] }
abilities.bless = { activate_on_grant = true, self_effects = ["blessed"] }
abilities.talent = { activate_on_grant = true, self_effects = ["tough"] }
abilities.calm = { activate_on_grant = true, self_effects = ["serene"] }
abilities.shine = { activate_on_grant = true, duration = 99, self_effects = ["aura"] }
abilities.chant = { tags = ["Save.NotSaved"], cast_time = 9 }
"#;

fn monk() -> (Realm, ActorId) {
    let mut content = Content::builder();
    content.toml("pack", PACK).toml("talents", TALENTS);
    let mut realm = Realm::new(content.build().unwrap());
    let monk = realm.spawn("monk").unwrap();
    ["talent", "shine"].into_iter().for_each(|it| _ = realm.actor_mut(monk).unwrap().learn(it));
    assert_eq!(realm.attribute(monk, "Power"), Some(4331.0));
    (realm, monk)
}

#[test]
fn a_respawn_neither_loses_nor_doubles_what_passives_have_given() {
    let (realm, monk) = monk();
    let progress = SaveFilter::progress(realm.system().catalog());
    let cases = [
        (SaveFilter::new(), 4331.0),
        (progress.clone(), 4331.0),
        (progress.clone().except_effects(["tough"]), 4311.0),
        (progress.only_abilities(["calm"]), 311.0),
    ];
    for (keep, power) in cases {
        let mut realm = realm.clone();
        for _ in 0..2 {
            realm.actor_mut(monk).unwrap().apply("doom").unwrap();
            realm.respawn(monk, &keep).unwrap();
            assert_eq!(realm.attribute(monk, "Power"), Some(power), "{keep:?}");
            realm.change_level(&[monk], &keep).unwrap();
            assert_eq!(realm.attribute(monk, "Power"), Some(power), "{keep:?}");
        }
        assert_eq!(deaths(&mut realm).len(), 2);
        let charm = realm.inventory().items(owner_of(monk)).next().unwrap().id();
        realm.drop_on_ground(&GroundDrop::pile(charm)).unwrap();
        assert_eq!(realm.attribute(monk, "Power"), Some(power - 1.0), "{keep:?}");
    }
}

#[test]
fn what_no_save_takes_does_not_outlast_a_respawn() {
    let (mut realm, monk) = monk();
    let mut actor = realm.actor_mut(monk).unwrap();
    actor.apply("dazed").unwrap();
    actor.learn("chant").unwrap();
    actor.activate("chant").unwrap();
    realm.respawn(monk, &SaveFilter::new()).unwrap();
    assert_eq!(realm.attribute(monk, "Power"), Some(4331.0));
    assert_eq!(realm.actor(monk).unwrap().casts().count(), 0);
}

#[test]
fn a_dead_traveller_does_not_die_again() {
    let (mut realm, monk) = monk();
    realm.actor_mut(monk).unwrap().apply("doom").unwrap();
    deaths(&mut realm);
    realm.change_level(&[monk], &SaveFilter::new()).unwrap();
    assert!(realm.actor(monk).unwrap().is_dead());
    let is_a_death =
        |it: &_| matches!(it, ActorEvent::Died { .. } | ActorEvent::OutOfHealth { .. });
    assert!(!events(&mut realm).iter().any(is_a_death));
}

#[test]
fn an_effect_from_a_source_that_never_was_goes_on_through_a_save() {
    let (mut realm, monk) = monk();
    let leech = Application::new("leech").source(ActorId::from(u64::MAX));
    realm.actor_mut(monk).unwrap().apply(leech).unwrap();
    realm.respawn(monk, &SaveFilter::new()).unwrap();
    for format in [Format::Json, Format::Binary] {
        let (mut loaded, _) = RealmSave::of(&realm, format).load(realm.content().clone()).unwrap();
        let mut realm = realm.clone();
        [&mut realm, &mut loaded]
            .into_iter()
            .for_each(|it| it.tick(Duration::from_secs(2)).unwrap());
        assert_eq!(loaded.attribute(monk, "Health"), realm.attribute(monk, "Health"));
    }
}

#[test]
fn ground_that_a_deal_has_emptied_goes_in_the_next_tick() {
    let (mut realm, [hero]) = game();
    let (bag, bow) = (
        realm.container(hero, "bag").unwrap(),
        realm.inventory().items(owner_of(hero)).next().unwrap().id(),
    );
    let heap = realm.drop_on_ground(&GroundDrop::pile(bow)).unwrap().unwrap();
    let into = realm.container(heap, "heap").unwrap();
    for deal in [Deal::Trade(into, bag), Deal::offer(bow), Deal::accept(heap), Deal::accept(hero)] {
        realm.deal(deal).unwrap();
    }
    realm.tick(Duration::from_millis(16)).unwrap();
    assert!(realm.actor(heap).is_err());
    assert_eq!(realm.inventory().item(bow).unwrap().owner(), owner_of(hero));
}
