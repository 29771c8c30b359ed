//! Which differences between a server's content and a client's the handshake refuses.

use panoply::net::{ClientId, MessageError, Replica, Server, Status};
use panoply::{Content, Realm};

fn content(pack: &str, version: &str) -> Content {
    Content::builder().toml("pack.toml", pack).game_version(version).build().unwrap()
}

/// Whether the client gets in. If it does not, both sides must name the cause.
fn connects(server: Content, client: Content) -> bool {
    let (mut realm, id) = (Realm::new(server), ClientId::new(1));
    let (mut server, mut replica) = (Server::new(&realm), Replica::new(client));
    server.connect(id);
    let greeted = replica.receive(&server.update(&realm)[0].1);
    assert_eq!(server.receive(&mut realm, id, &replica.outgoing().unwrap()).map(drop), greeted);
    if greeted == Err(MessageError::ContentMismatch) {
        return false;
    }
    replica.receive(&server.update(&realm)[0].1).unwrap();
    replica.status() == Status::Connected
}

#[test]
fn another_version_of_the_game_is_refused() {
    let pack = "items.coin = {}";
    assert!(connects(content(pack, "1.4"), content(pack, "1.4")));
    assert!(!connects(content(pack, "1.4"), content(pack, "1.5")));
    assert!(!connects(content(pack, "1.4"), Content::from_toml(pack).unwrap()));
}

#[test]
fn small_differences_in_definitions_are_refused() {
    let bag = "containers.bag = { type = 'Bag', slots = 1 }\n";
    let pairs = [
        ("items = { a = {}, b = {} }", "items = { b = {}, a = {} }"),
        ("items.a = {}", "items.a.counters.Wear = 0"),
        ("items.a.weight = 0.1", "items.a.weight = 0.10000000000000002"),
        ("items.a = {}", "items.a.equip_if = 'target.Health > 0'"),
        ("items.a = {}", "items.a.grants = [{ attribute_set = 'Health' }]"),
        ("effects.a = {}", "effects.a.chance = 0"),
        ("effects.a = {}", "effects.a.duration = 'infinite'"),
        ("effects.a.duration = 1", "effects.a = { duration = 1, stacking = {} }"),
        ("effects.a.apply_if.all = ['A']", "effects.a.apply_if.any = ['A']"),
        ("actors.a = {}", "actors.a.ability_system = false"),
        ("actors.a = {}", "actors.a.replication = 'full'"),
        (
            "actors.a.containers = { x = 'bag', y = 'bag' }",
            "actors.a.containers = { y = 'bag', x = 'bag' }",
        ),
    ];
    for (one, other) in pairs {
        let [server, client] = [one, other].map(|pack| content(&format!("{bag}{pack}"), ""));
        assert!(!connects(server, client), "{one} and {other}");
    }
}

#[test]
fn spelling_and_fragments_may_differ() {
    let plain = "items.a = { weight = 2, max_stack = 5 }";
    let ornate =
        "# A comment.\n[items.a]\nmax_stack = 5\nweight = 2.0\ntags = []\nfragments.icon = 'a.png'";
    assert!(connects(content(plain, ""), content(ornate, "")));
}
