//! Times work that could easily be quadratic, at one size and at ten times that.

use std::io::Write;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use panoply::save::{ActorSave, Format, Owners, SaveFilter, hot_reload};
use panoply::{ActorId, Content, Realm};

const PACK: &str = r#"
attribute_sets.Combat = { Armor = 0 }
containers.vault = { type = "Container.Bag", state = "Equipped", slots = 65535 }
items.coin = { max_stack = 10 }
items.charm.grants = [{ effect = "plated" }, { ability = "shout" }]
abilities.shout = {}
actors.hoarder = { attribute_sets = ["Combat"], containers = { bag = "vault" } }
actors.account = { ability_system = false, containers = { bag = "vault" } }

[effects]
plated = { duration = "infinite", modifiers = [{ attribute = "Armor", value = 1 }] }
echo = { duration = 1, on_expire = ["echo"] }
armored_echo = { duration = 1, on_expire = ["armored_echo"], modifiers = [{ attribute = "Armor", value = 1 }] }
"#;

/// A name, the larger size, and what prepares and times the work at a size.
type Case = (&'static str, u64, fn(u64) -> Duration);

const CASES: &[Case] = &[
    ("spawn in `play`", 10_000, |actors| play(actors, |n| format!("spawn hero{n} adventurer\n"))),
    ("spawn and give in `play`", 2_000, |actors| {
        play(actors, |n| format!("spawn hero{n} adventurer\ngive hero{n}.bag ruby\n"))
    }),
    ("give full stacks to one container", 65_000, give_stacks),
    ("link owners to one actor", 40_000, link_owners),
    ("end play with many grants", 65_000, |items| {
        with_grants(items, |realm, hoarder| timed(|| realm.actor_mut(hoarder).unwrap().end_play()))
    }),
    ("despawn with many grants", 65_000, |items| {
        with_grants(items, |realm, hoarder| timed(|| realm.despawn(hoarder).unwrap()))
    }),
    ("restore with many grants", 65_000, |items| with_grants(items, restore)),
    ("restore with grants from ten linked owners", 650_000, |items| {
        let (mut realm, hoarder) = with_owners(10, "charm", items / 10);
        restore(&mut realm, hoarder)
    }),
    ("restore with its linked owners", 40_000, |owners| {
        let (mut realm, hoarder) = with_owners(owners, "coin", 1);
        let save = ActorSave::filtered(
            &realm,
            hoarder,
            &SaveFilter::default(),
            Owners::Linked,
            Format::Binary,
        );
        timed(|| save.unwrap().restore(&mut realm, hoarder).unwrap())
    }),
    ("reload with loose tags", 500_000, |tags| {
        with_tags(tags, |realm, _| timed(|| hot_reload(realm, &realm.content().clone()).unwrap()))
    }),
    ("restore with loose tags", 500_000, |tags| with_tags(tags, restore)),
    ("effects that renew themselves for 20 s", 4_000, |effects| renew(effects, "echo")),
    ("the same, all on one attribute", 4_000, |effects| renew(effects, "armored_echo")),
];

fn timed<R>(work: impl FnOnce() -> R) -> Duration {
    let start = Instant::now();
    let _result = work();
    start.elapsed()
}

fn hoarder() -> (Realm, ActorId) {
    let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
    let hoarder = realm.spawn("hoarder").unwrap();
    (realm, hoarder)
}

fn play(actors: u64, lines: fn(u64) -> String) -> Duration {
    let lines = String::from_iter((0..actors).map(lines));
    let mut play = Command::new(std::env::current_exe().unwrap());
    play.arg("play").stdin(Stdio::piped()).stdout(Stdio::null());
    timed(|| {
        let mut play = play.spawn().unwrap();
        play.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
        assert!(play.wait().unwrap().success());
    })
}

fn give_stacks(stacks: u64) -> Duration {
    let (mut realm, hoarder) = hoarder();
    let bag = realm.container(hoarder, "bag").unwrap();
    timed(|| (0..stacks).for_each(|_| _ = realm.give(bag, "coin", 10).unwrap()))
}

fn link_owners(owners: u64) -> Duration {
    let (mut realm, hoarder) = hoarder();
    let accounts = Vec::from_iter((0..owners).map(|_| realm.spawn("account").unwrap()));
    for &account in &accounts {
        realm.give(realm.container(account, "bag").unwrap(), "coin", 1).unwrap();
    }
    timed(|| accounts.iter().for_each(|&account| realm.link(account, hoarder).unwrap()))
}

fn with_owners(owners: u64, item: &str, units: u64) -> (Realm, ActorId) {
    let (mut realm, hoarder) = hoarder();
    for _ in 0..owners {
        let account = realm.spawn("account").unwrap();
        realm.give(realm.container(account, "bag").unwrap(), item, units).unwrap();
        realm.link(account, hoarder).unwrap();
    }
    (realm, hoarder)
}

fn with_grants(items: u64, work: fn(&mut Realm, ActorId) -> Duration) -> Duration {
    let (mut realm, hoarder) = hoarder();
    realm.give(realm.container(hoarder, "bag").unwrap(), "charm", items).unwrap();
    assert_eq!(realm.attribute(hoarder, "Armor"), Some(items as f64));
    work(&mut realm, hoarder)
}

fn with_tags(tags: u64, work: fn(&mut Realm, ActorId) -> Duration) -> Duration {
    let (mut realm, hoarder) = hoarder();
    let mut actor = realm.actor_mut(hoarder).unwrap();
    (0..tags).for_each(|n| actor.add_tag(format!("Seen.Place{n}")).unwrap());
    work(&mut realm, hoarder)
}

fn restore(realm: &mut Realm, actor: ActorId) -> Duration {
    let save = ActorSave::of(realm, actor, Format::Binary).unwrap();
    timed(|| save.restore(realm, actor).unwrap())
}

fn renew(effects: u64, effect: &str) -> Duration {
    let (mut realm, hoarder) = hoarder();
    let mut actor = realm.actor_mut(hoarder).unwrap();
    (0..effects).for_each(|_| _ = actor.apply(effect).unwrap());
    let time = timed(|| realm.tick(Duration::from_secs(20)).unwrap());
    assert_eq!(realm.actor(hoarder).unwrap().effects().count() as u64, effects);
    time
}

fn main() -> ExitCode {
    // The benchmark starts itself as the command.
    if std::env::args().nth(1).is_some_and(|word| word == "play") {
        return panoply_cli::__private::main();
    }
    for &(name, size, time) in CASES {
        let fastest = |size| (0..3).map(|_| time(size)).min().unwrap_or_default();
        let (small, large) = (fastest(size / 10), fastest(size));
        let times = large.div_duration_f64(small);
        println!("{name}: {small:.1?} for {}, {large:.1?} for {size}, {times:.0} times", size / 10);
    }
    ExitCode::SUCCESS
}
