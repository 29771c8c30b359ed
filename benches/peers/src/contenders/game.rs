//! Panoply in a world like a game's: the public API with its default settings, names resolved once,
//! and events drained.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Duration;

use panoply::{
    AbilityId, Activation, ActorId, Application, AttributeId, Capture, ContainerId, Content,
    EffectId, Execution, ExecutionContext, ItemId, Op, Realm, Transaction, ValueName,
};

use crate::setting::*;

/// Armour takes a share of the attack.
struct Mitigated;

impl Execution for Mitigated {
    fn captures(&self) -> Vec<Capture> {
        vec![Capture::source("Attack").snapshot(), Capture::target("Armor")]
    }

    fn execute(&self, blow: &mut ExecutionContext<'_>) {
        let damage = blow.captured(0) * 100.0 / (100.0 + blow.captured(1));
        blow.modify("IncomingDamage", Op::AddBase, damage);
    }
}

fn content() -> Content {
    let mut pack = String::from(include_str!("game.toml"));
    let derived = DERIVED.map(|(stat, from, factor)| {
        format!("{{ attribute = '{stat}', value = 'target.{from} * {factor}' }}")
    });
    writeln!(pack, "[effects.derived]\nduration = 'infinite'").unwrap();
    writeln!(pack, "modifiers = [{}]", derived.join(", ")).unwrap();
    for n in 0..WORN {
        let adds = bonuses(n).map(|(stat, by)| format!("{{ attribute = '{stat}', value = {by} }}"));
        writeln!(pack, "[effects.boon{n}]\nduration = 'infinite'").unwrap();
        writeln!(pack, "modifiers = [{}]\n[items.gear{n}]", adds.join(", ")).unwrap();
        writeln!(pack, "grants = [{{ effect = 'boon{n}', states = ['Equipped'] }}]").unwrap();
    }
    Content::builder().execution("mitigated", Mitigated).toml("game", &pack).build().unwrap()
}

struct World {
    realm: Realm,
    fighters: Vec<ActorId>,
    strike: AbilityId,
    /// How many blows have been dealt.
    blows: usize,
}

impl World {
    /// Fighters are spawned over a second, which staggers their periods, and then left to heal.
    fn new() -> Self {
        let realm = Realm::new(content());
        let strike = realm.system().catalog().abilities().id("strike").unwrap();
        let mut world = Self { realm, fighters: Vec::new(), strike, blows: 0 };
        for tick in 1..=TICKS_A_SECOND {
            while world.fighters.len() < FIGHTERS * tick / TICKS_A_SECOND {
                world.spawn();
            }
            world.pass(TICK);
        }
        world.pass(Duration::from_secs(10));
        world
    }

    fn spawn(&mut self) {
        let fighter = self.realm.spawn("fighter").unwrap();
        let worn = self.realm.container(fighter, "worn").unwrap();
        (0..WORN).for_each(|n| _ = self.realm.give(worn, format!("gear{n}"), 1).unwrap());
        self.fighters.push(fighter);
    }

    fn pass(&mut self, time: Duration) {
        self.realm.tick(time).unwrap();
        self.drain();
    }

    #[inline]
    fn drain(&mut self) {
        self.realm.drain_events_with(|event| _ = black_box(event));
    }

    /// Each fighter in turn, and its foe.
    #[inline]
    fn next_pair(&mut self) -> (ActorId, ActorId) {
        self.blows += 1;
        (self.fighters[self.blows % FIGHTERS], self.fighters[(self.blows * 7 + 1) % FIGHTERS])
    }

    fn strike(&mut self) {
        let (fighter, foe) = self.next_pair();
        let strike = Activation::new(self.strike).target(foe);
        self.realm.actor_mut(fighter).unwrap().activate(strike).unwrap();
    }

    /// The sums of both pools. Nobody may have died, as the dead cost less.
    fn pools(&self) -> Vec<f64> {
        let all =
            |pool| self.fighters.iter().map(move |&it| self.realm.attribute(it, pool).unwrap());
        assert!(all("Health").all(|health| health > 0.0));
        vec![all("Health").sum(), all("Stamina").sum()]
    }
}

pub struct Equip {
    world: World,
    helm: ItemId,
    bag: ContainerId,
    worn: ContainerId,
    stats: [AttributeId; 3],
    readings: Readings,
}

impl Equip {
    pub fn new() -> Self {
        let world = World::new();
        let (realm, hero) = (&world.realm, world.fighters[0]);
        let [bag, worn] = ["bag", "worn"].map(|name| realm.container(hero, name).unwrap());
        let helm = realm.inventory().container(worn).unwrap().item_at(0).unwrap().id();
        let stats = SHOWN.map(|name| realm.system().catalog().attributes().id(name).unwrap());
        Self { world, helm, bag, worn, stats, readings: Readings::default() }
    }
}

impl Contender for Equip {
    fn run(&mut self, operations: u32) {
        let Self { ref mut world, helm, bag, worn, stats, .. } = *self;
        let hero = world.fighters[0];
        for _ in 0..operations {
            world.realm.commit(&Transaction::new().move_to(helm, bag)).unwrap();
            let off = stats.map(|stat| world.realm.attribute(hero, stat).unwrap());
            world.realm.commit(&Transaction::new().equip(helm, worn)).unwrap();
            let on = stats.map(|stat| world.realm.attribute(hero, stat).unwrap());
            world.drain();
            self.readings.add(on, off);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.readings.outcome()
    }
}

pub struct Damage {
    world: World,
    damage: EffectId,
    amount: ValueName,
}

impl Damage {
    pub fn new() -> Self {
        let world = World::new();
        let catalog = world.realm.system().catalog();
        let damage = catalog.effects().id("damage").unwrap();
        let amount = catalog.value_names().intern("Damage");
        Self { world, damage, amount }
    }
}

impl Contender for Damage {
    fn prepare(&mut self) {
        self.world.pass(Duration::from_secs(1));
    }

    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            let (fighter, foe) = self.world.next_pair();
            let hit = Application::new(self.damage).source(fighter).value(self.amount, 30.0);
            self.world.realm.actor_mut(foe).unwrap().apply(hit).unwrap();
            self.world.drain();
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.world.pools()
    }
}

pub struct Strike(World);

impl Strike {
    pub fn new() -> Self {
        Self(World::new())
    }
}

impl Contender for Strike {
    fn prepare(&mut self) {
        self.0.pass(Duration::from_secs(1));
    }

    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            self.0.strike();
            self.0.drain();
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.0.pools()
    }
}

pub struct Frame {
    world: World,
    strikes: usize,
}

impl Frame {
    pub fn with(strikes: usize) -> Self {
        Self { world: World::new(), strikes }
    }
}

impl Contender for Frame {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            (0..self.strikes).for_each(|_| self.world.strike());
            self.world.pass(TICK);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.world.pools()
    }
}
