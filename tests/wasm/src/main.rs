//! Plays a fight, and writes down its events, its saves and what a server would send of it.
//! `scripts/wasm` demands the same transcript natively and as WebAssembly.

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use panoply::net::{ClientId, Replica, Server};
use panoply::save::{Format, RealmSave};
use panoply::{Activation, ActorId, Content, Loot, Purchase, Realm, Transaction};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let transcript = play()?.leak();
    print!("{transcript}");
    // Bare WebAssembly has no standard output, so `run.mjs` finds this note in its memory.
    black_box(format!("<{} bytes at {:p}>", transcript.len(), transcript.as_ptr()).leak());
    Ok(())
}

fn play() -> Outcome<String> {
    let content = Content::from_toml(include_str!("pack.toml"))?;
    let mut realm = Realm::new(content.clone());
    realm.set_seed(7);
    let actors @ [knight, _] = [realm.spawn("knight")?, realm.spawn("scorpion")?];
    let sword = realm.give(realm.container(knight, "bag")?, "sword", 1)?;
    realm.equip(sword, realm.container(knight, "worn")?)?;
    let found = find_loot(&mut realm, knight)?;
    let dealt = go_shopping(&mut realm)?;
    let first_half = fight(&mut realm, actors)?;

    let midway = RealmSave::of(&realm, Format::Binary).to_bytes();
    let (mut realm, _) = RealmSave::from_bytes(&midway)?.load(content)?;
    let second_half = fight(&mut realm, actors)?;

    let end = RealmSave::of(&realm, Format::Binary).to_bytes();
    let json = String::from_utf8(RealmSave::of(&realm, Format::Json).to_bytes())?;
    let sent = join(&mut realm, knight)?;
    let bytes = format!("\nmidway {midway:02x?}\nend {end:02x?}\nsent {sent:02x?}\n");
    Ok([found, dealt, first_half, second_half, json, bytes].concat())
}

/// Drops rolled charms, whose requirement reads Attack. It gives the odds and the tooltips.
fn find_loot(realm: &mut Realm, knight: ActorId) -> Outcome<String> {
    let loot = Loot::new("nest").finder(knight);
    let mut told = format!("{:?}\n", realm.odds(loot.clone())?);
    for charm in realm.drop_loot(realm.container(knight, "neck")?, loot)?.items {
        told += &format!("{:?}\n", realm.describe_for(charm, knight)?);
    }
    Ok(told)
}

/// Buys at a price that needs rounding, crafts with what was bought, and sorts a grid.
fn go_shopping(realm: &mut Realm) -> Outcome<String> {
    let (smith, pedlar) = (realm.spawn("smith")?, realm.spawn("pedlar")?);
    let (bag, stall) = (realm.container(smith, "bag")?, realm.container(pedlar, "stall")?);
    let bought = realm.deal(Purchase::new(stall, "rod", bag).units(3))?;
    let made = realm.craft(bag, "hook")?;
    realm.commit(&Transaction::new().sort(bag))?;
    let piles = realm.inventory().container(bag).into_iter().flat_map(|bag| bag.items());
    let cells = Vec::from_iter(piles.map(|pile| (pile.id(), pile.units(), pile.cell())));
    Ok(format!("{} {:?} {cells:?}\n", bought.total, made.items))
}

/// Twenty seconds in which each attacks whenever it can, and both are hurt. It gives the events,
/// since they show a wrong last bit that is rounded away before it reaches a save.
fn fight(realm: &mut Realm, actors @ [knight, scorpion]: [ActorId; 2]) -> Outcome<String> {
    let before = actors.map(|actor| realm.attribute(actor, "Health"));
    let mut was_hexed = false;
    for _ in 0..1200 {
        let _ = realm.actor_mut(knight)?.activate(Activation::new("strike").target(scorpion));
        let _ = realm.actor_mut(knight)?.activate(Activation::new("curse").target(scorpion));
        let _ = realm.actor_mut(scorpion)?.activate(Activation::new("sting").target(knight));
        realm.tick(Duration::from_secs(1) / 60)?;
        was_hexed |= realm.actor(scorpion)?.effects_of("hex").next().is_some();
    }
    assert!(was_hexed);
    for (actor, before) in actors.into_iter().zip(before) {
        assert!(realm.attribute(actor, "Health") < before);
    }
    Ok(realm.drain_events().map(|event| format!("{event:?}\n")).collect())
}

/// All that a client is sent as it joins, the fingerprint of the content included.
fn join(realm: &mut Realm, actor: ActorId) -> Outcome<Vec<u8>> {
    let (mut server, mut replica) = (Server::new(realm), Replica::new(realm.content().clone()));
    let (client, mut sent) = (ClientId::new(1), Vec::new());
    server.connect(client).own(actor);
    for _ in 0..4 {
        for (_, message) in server.update(realm) {
            replica.receive(&message)?;
            sent.extend(message);
        }
        if let Some(message) = replica.outgoing() {
            server.receive(realm, client, &message)?;
        }
    }
    assert_eq!(replica.realm().attribute(actor, "Health"), realm.attribute(actor, "Health"));
    Ok(sent)
}
