//! The states that the samples were saved in. Between them they use every saved field.
//!
//! The scenes use the public API alone, so that any release can write its samples from them.

use std::collections::BTreeMap;
use std::time::Duration;

use ability_system::AbilitySave;
use inventory_core::InventorySave;
use inventory_gas::{GearSave, LinkedInventory};
use panoply::save::{ActorSave, Format, Owners, RealmSave, SaveFilter};
use panoply::*;
use serde::Serialize;
use serde_json::json;

use crate::game::{BeyondJson, content, data, modded_content};

/// Each sample's file name and bytes. The name says which kind of save it is.
pub(crate) fn samples() -> Vec<(String, Vec<u8>)> {
    let mut samples = Vec::new();
    let mut add = |name: &str, save: &dyn Fn(Format) -> Vec<u8>| {
        samples.push((format!("{name}.sav"), save(Format::Binary)));
        // Indentation would be most of the file.
        let json = String::from_utf8(save(Format::Json)).unwrap();
        samples
            .push((format!("{name}.json"), String::from_iter(json.lines().map(str::trim)).into()));
    };
    let (fight, ancient, duel, rolled) = (fight(), ancient(), duel(), rolled());
    let (journey, (siege, arrow)) = (journey(), siege());
    let realms = [
        ("realm-empty", &Realm::new(content())),
        ("realm-fight", &fight),
        ("realm-ancient", &ancient),
        ("realm-duel", &duel),
        ("realm-rolled", &rolled),
        ("realm-market", &market()),
        ("realm-journey", &journey),
        ("realm-siege", &siege),
        ("inert-shade", &without_its_mod()),
        ("realm-random-1", &random_play(1)),
        ("realm-random-2", &random_play(2)),
        ("realm-random-3", &random_play(3)),
    ];
    for (name, realm) in realms {
        add(name, &|format| RealmSave::of(realm, format).to_bytes());
    }
    let only = SaveFilter::new()
        .only_attributes(["Health", "Might", "Mana"])
        .only_effects(["poison", "trance", "awe"])
        .only_abilities(["kick", "chant"])
        .only_tags(["Quest"]);
    let except = SaveFilter::new()
        .except_attributes(["Might"])
        .except_effects(["poison"])
        .except_abilities(["kick"])
        .except_tags(["Mood"])
        .except_tagged(["Effect.Holy"])
        .add_missing_sets();
    let actors = [
        ("actor-linked", &fight, SaveFilter::new(), Owners::Linked),
        ("actor-only", &fight, only, Owners::Own),
        ("actor-except", &fight, except, Owners::Own),
        ("actor-ancient", &ancient, SaveFilter::new(), Owners::Own),
        ("actor-duel", &duel, SaveFilter::new(), Owners::Own),
        ("actor-rolled", &rolled, SaveFilter::new(), Owners::Own),
        ("actor-journey", &journey, SaveFilter::new(), Owners::Own),
    ];
    for (name, realm, filter, owners) in actors {
        let hero = ActorId::from(0);
        let save = |format| ActorSave::filtered(realm, hero, &filter, owners, format).unwrap();
        add(name, &|format| save(format).to_bytes());
    }
    let (system, items) = gear();
    samples.extend(encoded("gear-fight", &GearSave::of(&system, &items)));
    samples.extend(encoded("abilities-fight", &AbilitySave::of(fight.system())));
    samples.extend(encoded("abilities-ancient", &AbilitySave::of(ancient.system())));
    samples.extend(encoded("inventory-fight", &InventorySave::of(fight.inventory())));
    samples.extend(encoded("inventory-alone", &InventorySave::of(&inventory_alone())));
    samples.extend(encoded("spec-siege", &siege.save_spec(&arrow)));
    samples.extend(encoded("pile-parcel", &parcel()));
    samples
}

fn encoded(name: &str, save: &impl Serialize) -> [(String, Vec<u8>); 2] {
    [
        (format!("{name}.json"), serde_json::to_vec(save).unwrap()),
        (format!("{name}.postcard"), postcard::to_allocvec(save).unwrap()),
    ]
}

/// A hero, an imp and the hero's account, with nothing yet. Actor samples are restored here.
pub(crate) fn cast() -> (Realm, [ActorId; 3]) {
    let mut realm = Realm::new(content());
    let actors = ["hero", "imp", "account"].map(|name| realm.spawn(name).unwrap());
    realm.link(actors[2], actors[0]).unwrap();
    (realm, actors)
}

/// A game's data that JSON tools are likely to spoil.
fn awkward() -> Data {
    data(json!({
        "guid": u64::MAX - 1,
        "debt": i64::MIN,
        "rolls": [1.0, -0.0, 0.1, 1e21, 1e-7, 5e-324, 3],
        "maker": { "name": "Éowyn \"the\"\n🗡", "10": null, "9": true },
    }))
}

fn beyond_json() -> Data {
    let value: BeyondJson = (f64::INFINITY, Some(None), BTreeMap::from([((1, 2), i128::MAX)]));
    Data::new(&value).unwrap()
}

fn commit(realm: &mut Realm, transaction: Transaction) -> Option<ItemId> {
    realm.commit(&transaction).unwrap().item(0)
}

fn give(realm: &mut Realm, to: ContainerId, item: impl Into<NewItem>) -> ItemId {
    commit(realm, Transaction::new().give(to, item)).unwrap()
}

fn fight() -> Realm {
    let (mut realm, [hero, imp, account]) = cast();
    realm.set_seed(7);
    let [ghost, wisp] = ["ghost"; 2].map(|name| realm.spawn(name).unwrap());
    let [bag, worn, belt] = ["bag", "worn", "belt"].map(|it| realm.container(hero, it).unwrap());

    let sword = give(&mut realm, worn, NewItem::new("sword").instance(awkward()));
    give(&mut realm, ContainerId::contents_of(sword), NewItem::new("gem").counter("Cut", 3));
    give(&mut realm, worn, NewItem::new("helm").instance(data(json!("Old Faithful"))));
    give(&mut realm, belt, "staff");
    let outer = give(&mut realm, bag, "bag");
    let inner = give(&mut realm, ContainerId::contents_of(outer), "bag");
    let coins = NewItem::new("coin").units(u32::MAX.into()).counter("Mint", i64::MAX);
    give(&mut realm, ContainerId::contents_of(inner), coins.counter("Debt", i64::MIN));
    give(&mut realm, bag, NewItem::new("arrow").units(50).instance(data(json!({ "tip": 0.5 }))));
    let lost = give(&mut realm, bag, "gem");
    let stash = realm.container(account, "bag").unwrap();
    let arrows = give(&mut realm, stash, NewItem::new("arrow").units(12));
    let holster = realm.container(imp, "belt").unwrap();
    give(&mut realm, holster, "staff");
    let last = give(&mut realm, bag, "gem");
    let tidy = Transaction::new().destroy(lost).destroy(last).select(holster.slot("Slot.Right"));
    commit(&mut realm, tidy.set_tags(arrows, ["Quiver", "Loot.Fresh"]).set_state(arrows, "Held"));
    // The hero keeps this base while the staff, and so its attribute set, is away.
    commit(&mut realm, Transaction::new().select(belt.slot(0)));
    realm.actor_mut(hero).unwrap().set_base("Mana", 11.0).unwrap();
    commit(&mut realm, Transaction::new().select(belt.slot(1)));

    let mut actor = realm.actor_mut(hero).unwrap();
    actor.set_base("Might", 10.1).unwrap();
    actor.add_attribute_set("Stamina").unwrap();
    for tag in ["Mood.Grim", "Mood.Grim"] {
        actor.add_tag(tag).unwrap();
    }
    actor.add_replicated_tag("Quest.Done").unwrap();
    let poison = Application::new("poison").value("Venom", 2.5).source(imp).causer(wisp);
    let poison = poison.location([1.0, -0.0, 0.1]).payload(awkward());
    let named = SourceObject::new(SourceKey::Name("altar".into()), Some(data(json!(4.0))));
    let effects = [
        poison.clone(),
        poison,
        Application::new("awe").source(imp).source_object(data(json!("banner"))),
        Application::new("haunt").source(ghost).causer(hero),
        Application::new("blessed").source_object(named),
        Application::new("plated")
            .level(1e-3)
            .source_object(SourceObject::new(SourceKey::Number(u64::MAX), None)),
        Application::new("judged").source(imp),
    ];
    let plain = ["trance", "calm", "cramp", "fleeting", "luck"].map(Application::new);
    for effect in effects.into_iter().chain(plain) {
        actor.apply(effect).unwrap();
    }
    actor
        .learn(Learning::new("kick").level(4.0).input("Use").source_object(data(json!([]))))
        .unwrap();
    let drum = Activation::by_input("Fire").target(imp).target(hero).value("Tempo", 0.25);
    actor.activate(drum.location([3.0, 2.0, 1e300]).payload(data(json!({ "key": "C" })))).unwrap();
    actor.activate("chant").unwrap();

    let mut actor = realm.actor_mut(imp).unwrap();
    actor.activate_once("echo", 2.0).unwrap();
    actor.apply("luck").unwrap();
    realm.actor_mut(wisp).unwrap().end_play();
    realm.despawn(ghost).unwrap();
    realm.tick(Duration::from_millis(1500)).unwrap();
    realm
}

/// Charges in use, a cast and a channel under way, clocks that count turns, a pool and tied effects.
fn duel() -> Realm {
    let (mut realm, [hero, imp, _]) = cast();
    let ghost = realm.spawn("ghost").unwrap();
    let worn = realm.container(hero, "worn").unwrap();
    give(&mut realm, worn, "torch");

    let mut actor = realm.actor_mut(hero).unwrap();
    for effect in ["warded", "kindled"] {
        actor.apply(effect).unwrap();
    }
    actor.apply(Application::new("bleeding").source(imp)).unwrap();
    actor.apply(Application::new("burning").source(ghost).level(2.5)).unwrap();
    for ability in ["dash", "meteor", "pin"] {
        actor.learn(ability).unwrap();
    }
    for ability in ["dash", "dash", "meteor", "pin", "ignite"] {
        actor.activate(Activation::new(ability).target(imp)).unwrap();
    }
    actor.send_event("Event.Turn").unwrap();
    realm.actor_mut(imp).unwrap().send_event("Event.Turn").unwrap();
    realm.despawn(ghost).unwrap();
    realm.tick(Duration::from_millis(1500)).unwrap();
    realm
}

/// Rarities, affixes and rolls, on an item that is switched on and on one that is switched off.
fn rolled() -> Realm {
    let (mut realm, [hero, ..]) = cast();
    realm.set_seed(7);
    let [bag, worn] = ["bag", "worn"].map(|it| realm.container(hero, it).unwrap());
    let maul = give(&mut realm, worn, "maul");
    commit(&mut realm, Transaction::new().roll(maul, "rare", 1));
    let mighty = NewAffix::new("mighty").roll("Might", 2).roll("Omen", -(1 << 53) - 1);
    let girdle = give(&mut realm, worn, NewItem::new("girdle").affix(mighty).affix("mending"));
    realm.drop_loot(bag, "hoard").unwrap();
    realm.tick(Duration::from_millis(1500)).unwrap();
    assert_eq!([maul, girdle].map(|it| realm.is_usable(it)), [Some(false), Some(true)]);
    realm
}

/// Grids with turned piles and overflow, and an open trade that one side has accepted.
fn market() -> Realm {
    let (mut realm, [hero, ..]) = cast();
    let pedlar = realm.spawn("pedlar").unwrap();
    let [bag, grid] = [hero, pedlar].map(|it| realm.container(it, "bag").unwrap());
    let mut put = |item: &str, cell: Cell| {
        commit(&mut realm, Transaction::new().give(grid.slot(cell), item)).unwrap()
    };
    let pike = put("pike", Cell::new(1, 0).turned(Turn::Quarter));
    put("hook", Cell::new(2, 4).turned(Turn::Half));
    realm.actor_mut(pedlar).unwrap().apply("cramp").unwrap();
    assert_eq!(realm.inventory().container(grid).unwrap().overflow(), 1);

    let arrows = give(&mut realm, bag, NewItem::new("arrow").units(12));
    let offers = [Deal::offer_units(arrows, 5), Deal::offer(pike)];
    for deal in [Deal::Trade(bag, grid)].into_iter().chain(offers).chain([Deal::accept(pedlar)]) {
        realm.deal(deal).unwrap();
    }
    realm
}

/// An actor that has come from another realm and been restored, piles with a past, passives in each
/// state, and loot on the ground.
fn journey() -> Realm {
    let (mut home, [hero, imp, account]) = cast();
    let ghost = home.spawn("ghost").unwrap();
    home.actor_mut(hero).unwrap().apply(Application::new("haunt").source(ghost)).unwrap();
    let traveller = ActorSave::of(&home, hero, Format::Binary).unwrap();
    let (mut realm, _) = cast();
    traveller.import(&mut realm, hero).unwrap();

    let [bag, stash] = [hero, account].map(|it| realm.container(it, "bag").unwrap());
    let helm = give(&mut realm, bag, "helm");
    let arrows = give(&mut realm, bag, NewItem::new("arrow").units(12));
    let checkpoint = ActorSave::of(&realm, hero, Format::Binary).unwrap();
    commit(&mut realm, Transaction::new().split(arrows, 5, bag.slot(3)));
    checkpoint.restore(&mut realm, hero).unwrap();
    let change = Transaction::new().split(arrows, 3, stash).turn_into(ItemRef::ResultOf(0), "bolt");
    commit(&mut realm, change.clear_counter(helm, "Charge"));
    let coins = give(&mut realm, stash, NewItem::new("coin").units(9));
    let drop = GroundDrop::units(coins, 2).at([1.5, 0.0, -2.0]).only_for([hero]);
    realm.drop_on_ground(&drop).unwrap();

    // The hero's vigil runs. The imp's is cut short by its death, and its omen waits for a revival.
    for passive in ["vigil", "omen"] {
        realm.actor_mut(hero).unwrap().learn(passive).unwrap();
    }
    let mut actor = realm.actor_mut(imp).unwrap();
    actor.learn("vigil").unwrap();
    actor.set_base("Health", 0.0).unwrap();
    actor.learn("omen").unwrap();
    realm.tick(Duration::from_millis(1500)).unwrap();
    realm
}

/// A long past, effects that others than the hero have brought or applied, and a spec in flight.
fn siege() -> (Realm, EffectSpec) {
    let (mut realm, [hero, imp, _]) = cast();

    // Past 256 other piles, the purse remembers ranges of ids.
    let bag = realm.container(hero, "bag").unwrap();
    let purse = give(&mut realm, bag, "coin");
    for _ in 0..257 {
        let coin = commit(&mut realm, Transaction::new().give(bag.slot(1), "coin")).unwrap();
        commit(&mut realm, Transaction::new().merge(coin, purse));
    }
    let arrows = give(&mut realm, bag, NewItem::new("arrow").units(12));
    let checkpoint = ActorSave::of(&realm, hero, Format::Binary).unwrap();
    commit(&mut realm, Transaction::new().split(arrows, 5, bag.slot(3)));
    checkpoint.restore(&mut realm, hero).unwrap();

    let (mut home, _) = cast();
    let ghost = home.spawn("ghost").unwrap();
    home.actor_mut(imp).unwrap().apply(Application::new("haunt").source(ghost)).unwrap();
    ActorSave::of(&home, imp, Format::Binary).unwrap().import(&mut realm, imp).unwrap();

    // The snapshot of the bonus of Vast is below every float.
    let mut actor = realm.actor_mut(hero).unwrap();
    actor.set_base("Vast", 1.7e308).unwrap();
    for effect in ["shrunken", "dwarfed"] {
        actor.apply(effect).unwrap();
    }

    let warden = realm.spawn("warden").unwrap();
    let [grid, worn] = ["bag", "worn"].map(|it| realm.container(warden, it).unwrap());
    let cell = Cell::new(1, 2);
    let hook = Transaction::new().give(grid.slot(cell.turned(Turn::ThreeQuarters)), "hook");
    commit(&mut realm, hook.select(grid.slot(cell)));
    realm.drop_on_ground(&GroundDrop::units(arrows, 2).only_for([imp, warden])).unwrap();

    give(&mut realm, worn, "bow");
    let volley = Activation::new("volley").location([4.0, 0.0, 9.5]).payload(beyond_json());
    realm.actor_mut(warden).unwrap().activate(volley).unwrap();
    let launched = realm.drain_events().find_map(|event| match event {
        Event::Actor(ActorEvent::Launched(shot)) => shot.specs.first().cloned(),
        _ => None,
    });
    let arrow = launched.unwrap();
    realm.actor_mut(imp).unwrap().apply_spec(&arrow).unwrap();
    realm.tick(Duration::from_millis(1500)).unwrap();
    (realm, arrow)
}

/// A realm that was loaded while its mod was missing. It keeps an archetype, a set, a base, a
/// passive, layouts, an item, a rarity and an affix that nothing defines.
fn without_its_mod() -> Realm {
    let mut realm = Realm::new(modded_content());
    let shade = realm.spawn("shade").unwrap();
    realm.actor_mut(shade).unwrap().set_base("Gloom", 7.5).unwrap();
    let [worn, vials] = ["worn", "vials"].map(|it| realm.container(shade, it).unwrap());
    give(&mut realm, vials, "gem");
    let relic = give(&mut realm, worn, "relic");
    let coffin = ContainerId::contents_of(relic);
    commit(&mut realm, Transaction::new().give(coffin.slot(Cell::new(1, 0)), "pike"));
    commit(&mut realm, Transaction::new().roll(relic, "cursed", 1));
    RealmSave::of(&realm, Format::Binary).load(content()).unwrap().0
}

/// A pile in the game's hands, with another inside it.
fn parcel() -> ExtractedItem {
    let (mut realm, [hero, ..]) = cast();
    let bag = realm.container(hero, "bag").unwrap();
    let sword = NewItem::new("sword").affix("mending").instance(beyond_json());
    let sword = give(&mut realm, bag, sword);
    give(&mut realm, ContainerId::contents_of(sword), NewItem::new("gem").counter("Cut", 3));
    let receipt = realm.commit(&Transaction::new().extract(sword)).unwrap();
    receipt.extracted(0).unwrap().clone()
}

/// A realm that has run for years and been turned back once, with numbers at their limits.
fn ancient() -> Realm {
    let (mut realm, [hero, imp, _]) = cast();
    realm.tick(Duration::from_nanos((1 << 57) + 1)).unwrap();
    let checkpoint = RealmSave::of(&realm, Format::Binary);
    for _ in 0..3 {
        let ghost = realm.spawn("ghost").unwrap();
        realm.despawn(ghost).unwrap();
    }
    checkpoint.load_into(&mut realm).unwrap();
    let ghosts = ["ghost"; 3].map(|name| realm.spawn(name).unwrap());
    realm.despawn(ghosts[2]).unwrap();
    realm.despawn(ghosts[0]).unwrap();
    realm.unlink(imp).unwrap();

    let mut actor = realm.actor_mut(hero).unwrap();
    actor.apply(Application::new("curse").source(ghosts[1])).unwrap();
    // The bonus of Vast is too large for a float, so the snapshot of it is not finite.
    actor.set_base("Vast", -1.7e308).unwrap();
    for effect in ["swollen", "dwarfed", "luck"] {
        actor.apply(effect).unwrap();
    }
    realm.tick(Duration::from_nanos(3)).unwrap();
    realm
}

fn random_play(seed: u64) -> Realm {
    let (mut realm, [hero, imp, _]) = cast();
    realm.set_seed(seed);
    let mut state = seed;
    let mut roll = |sides: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % sides
    };
    for _ in 0..70 {
        let actors: Vec<_> = realm.system().actors().map(ActorView::id).collect();
        let (actor, other) = ([hero, imp][roll(2)], actors[roll(actors.len())]);
        let inventory = realm.inventory();
        let piles: Vec<_> = inventory.owners().flat_map(|owner| inventory.items(owner)).collect();
        let places: Vec<_> = (inventory.owners().flat_map(|owner| inventory.containers(owner)))
            .chain(piles.iter().filter_map(|pile| pile.contents()))
            .map(ContainerView::id)
            .collect();
        let (pile, place) =
            (piles.get(roll(piles.len() + 1)).map(|it| it.id()), places[roll(places.len())]);
        let item = ["sword", "gem", "helm", "staff", "arrow", "bag"][roll(6)];
        let effect =
            ["poison", "awe", "haunt", "trance", "calm", "cramp", "judged", "luck"][roll(8)];
        let effect = Application::new(effect).source(other).value("Venom", roll(9) as f64 / 7.0);
        let ability = Activation::new(["drum", "chant", "kick"][roll(3)]).target(other);
        let change = Transaction::new();
        // Many of these are refused, which is a part of play too.
        match (roll(12), pile) {
            (0..=2, _) => _ = realm.commit(&change.give(place, item)),
            (3, Some(pile)) => _ = realm.commit(&change.equip(pile, place)),
            (4, Some(pile)) => _ = realm.commit(&change.set_counter(pile, "Cut", roll(9) as i64)),
            (5, _) => _ = realm.commit(&change.select(place.slot(roll(2)))),
            (6 | 7, _) => _ = realm.actor_mut(actor).unwrap().apply(effect),
            (8, _) => _ = realm.actor_mut(actor).unwrap().activate(ability),
            (9, _) if actors.len() > 3 => _ = realm.despawn(actors[3]),
            (9, _) => _ = realm.spawn("ghost"),
            _ => realm.tick(Duration::from_micros(roll(900_000) as u64)).unwrap(),
        }
    }
    realm
}

fn gear() -> (AbilitySystem, LinkedInventory) {
    let catalog = content().catalog().clone();
    let mut system = AbilitySystem::new(catalog.abilities().clone());
    let mut items = LinkedInventory::new(catalog);
    let hero = system.spawn("hero", &mut items).unwrap();
    let worn = items.inventory().find_container(owner_of(hero), "worn").unwrap();
    let sword = NewItem::new("sword").instance(awkward());
    items.commit(&mut system, &Transaction::new().give(worn, sword).give(worn, "helm")).unwrap();
    let mut actor = system.actor_mut(hero, &mut items).unwrap();
    actor.apply("luck").unwrap();
    actor.activate(Activation::new("drum").target(hero)).unwrap();
    system.tick(Duration::from_millis(1250), &mut items).unwrap();
    (system, items)
}

/// Without actors, a game chooses the numbers of its owners.
fn inventory_alone() -> Inventory {
    let mut inventory = Inventory::new(content().catalog().inventory().clone());
    for owner in [0, u64::MAX - 2].map(OwnerId::new) {
        let bag = inventory.add_container(owner, "bag", "pouch", Context::EMPTY).unwrap();
        let coins = NewItem::new("coin").units(7).counter("Mint", (1 << 53) + 1);
        inventory.commit(&Transaction::new().give(bag.slot(2), coins)).unwrap();
    }
    inventory
}
