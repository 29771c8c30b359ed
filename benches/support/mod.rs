//! The world that the benchmarks of saves and replication share. Tests of bandwidth use it too.

use std::fmt::Write;

use panoply::{ActorId, Content, Realm};

/// An actor has 30 attributes. It wears 6 items, each with a 3-modifier effect, carries 14 more,
/// and is under 4 timed effects, one of which is periodic.
pub(crate) fn content(replication: &str) -> Content {
    let mut pack = format!(
        r#"
        containers.backpack = {{ type = "Container.Bag", slots = 20 }}
        containers.paperdoll = {{ type = "Container.Equipment", state = "Equipped", slots = 8 }}
        items.trinket = {{ counters = {{ Quality = 1 }} }}
        abilities.shout = {{ cooldown = 5 }}
        effects.mending = {{ duration = 3600, period = 1, modifiers = [{{ attribute = "Stat0", value = 1 }}] }}

        [actors.hero]
        attribute_sets = ["Health", "Stats"]
        abilities = ["shout"]
        containers = {{ bag = "backpack", worn = "paperdoll" }}
        replication = "{replication}"

        [attribute_sets.Stats]
        "#
    );
    (0..23).for_each(|n| writeln!(pack, "Stat{n} = {}", 10 + n).unwrap());
    for n in 0..6 {
        let modifiers =
            [1, 2, 3].map(|k| format!("{{ attribute = 'Stat{}', value = {k} }}", 3 * n + k));
        writeln!(
            pack,
            "[effects.boon{n}]\nduration = 'infinite'\nmodifiers = [{}]",
            modifiers.join(", ")
        )
        .unwrap();
        writeln!(
            pack,
            "[items.gear{n}]\ngrants = [{{ effect = 'boon{n}', states = ['Equipped'] }}]"
        )
        .unwrap();
    }
    for n in 0..3 {
        writeln!(pack, "[effects.buff{n}]\nduration = 'level'\ngrants_tags = ['State.Buff{n}']")
            .unwrap();
        writeln!(pack, "modifiers = [{{ attribute = 'Stat{}', value = 5 }}]", 20 + n).unwrap();
    }
    Content::from_toml(&pack).unwrap()
}

pub(crate) fn spawn_geared(realm: &mut Realm) -> ActorId {
    let hero = realm.spawn("hero").unwrap();
    let [bag, worn] = ["bag", "worn"].map(|name| realm.container(hero, name).unwrap());
    for n in 0..6 {
        realm.give(worn, format!("gear{n}"), 1).unwrap();
    }
    realm.give(bag, "trinket", 14).unwrap();
    let mut actor = realm.actor_mut(hero).unwrap();
    actor.apply("mending").unwrap();
    for n in 0..3 {
        actor.apply(panoply::Application::new(format!("buff{n}")).level(3600.0)).unwrap();
    }
    realm.drain_events().for_each(drop);
    hero
}
