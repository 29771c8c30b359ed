//! Panoply: the public API with its default settings, names resolved once, and events drained.

use std::fmt::Write;
use std::hint::black_box;

use ability_system::{AbilityCatalog, AbilitySystem};
use inventory_core::{Context, Inventory, InventoryCatalogBuilder, ItemDef, LayoutDef, OwnerId};
use panoply::{
    ActorEvent, ActorId, Application, ArchetypeDef, AttributeId, AttributeSetDef, ContainerId,
    Content, EffectDef, EffectId, EventRef, ItemId, ItemKind, ItemView, ModifierDef, NewItem,
    Realm, Transaction,
};

use crate::setting::*;

fn realm() -> Realm {
    let stats = STATS.map(|(name, base, _)| format!("{name} = {base}")).join(", ");
    let adds = |name, value| format!("{{ attribute = '{name}', value = {value} }}");
    let modifiers = STATS.map(|(name, _, bonus)| adds(name, bonus)).join(", ");
    let mut pack = format!(
        r#"
        attribute_sets.Stats = {{ {stats}, Life = {LIFE} }}
        effects.plated = {{ duration = "infinite", modifiers = [{modifiers}] }}
        items.helm = {{ grants = [{{ effect = "plated", states = ["Equipped"] }}] }}
        items.pebble = {{}}
        containers.backpack = {{ type = "Container.Bag", slots = 20000 }}
        containers.paperdoll = {{ type = "Container.Equipment", state = "Equipped", slots = [{{ tag = "Slot.Head" }}] }}
        actors.hero = {{ attribute_sets = ["Stats"], containers = {{ bag = "backpack", worn = "paperdoll" }} }}
        actors.soldier = {{ attribute_sets = ["Stats"] }}
        "#
    );
    for (name, _, bonus) in STATS {
        let modifier = adds(name, bonus);
        writeln!(pack, "effects.{name}_up = {{ duration = 'level', modifiers = [{modifier}] }}")
            .unwrap();
    }
    for (name, ticks, value) in PERIODIC {
        let (period, modifier) = ((TICK * ticks).as_secs_f64(), adds("Life", value));
        writeln!(pack, "[effects.{name}]\nduration = 'infinite'\nperiod = {period}").unwrap();
        writeln!(pack, "modifiers = [{modifier}]").unwrap();
    }
    Realm::new(Content::from_toml(&pack).unwrap())
}

fn stats(catalog: &AbilityCatalog) -> [AttributeId; 3] {
    STATS.map(|(name, ..)| catalog.attributes().id(name).unwrap())
}

pub struct Equip {
    realm: Realm,
    hero: ActorId,
    helm: ItemId,
    bag: ContainerId,
    worn: ContainerId,
    stats: [AttributeId; 3],
    readings: Readings,
}

impl Equip {
    pub fn beside(unrelated: u64) -> Self {
        let mut realm = realm();
        let hero = realm.spawn("hero").unwrap();
        let [bag, worn] = ["bag", "worn"].map(|name| realm.container(hero, name).unwrap());
        if unrelated > 0 {
            realm.give(bag, "pebble", unrelated).unwrap();
        }
        let helm = realm.give(bag, "helm", 1).unwrap();
        let stats = stats(realm.system().catalog());
        Self { realm, hero, helm, bag, worn, stats, readings: Readings::default() }
    }
}

impl Contender for Equip {
    fn run(&mut self, operations: u32) {
        let Self { ref mut realm, hero, helm, bag, worn, stats, .. } = *self;
        for _ in 0..operations {
            realm.commit(&Transaction::new().equip(helm, worn)).unwrap();
            let on = stats.map(|stat| realm.attribute(hero, stat).unwrap());
            realm.commit(&Transaction::new().move_to(helm, bag)).unwrap();
            let off = stats.map(|stat| realm.attribute(hero, stat).unwrap());
            realm.drain_events_with(|event| _ = black_box(event));
            self.readings.add(on, off);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.readings.outcome()
    }
}

pub struct Modifiers {
    system: AbilitySystem,
    hero: ActorId,
    plated: EffectId,
    stats: [AttributeId; 3],
    readings: Readings,
}

impl Modifiers {
    pub fn new() -> Self {
        let (mut set, mut plated) = (AttributeSetDef::new(), EffectDef::infinite());
        for (name, base, bonus) in STATS {
            set = set.attribute(name, base);
            plated = plated.modifier(ModifierDef::add(name, bonus));
        }
        let catalog = AbilityCatalog::builder()
            .attribute_set("Stats", set)
            .effect("plated", plated)
            .archetype("hero", ArchetypeDef::new().attribute_sets(["Stats"]))
            .build()
            .unwrap();
        let (plated, stats) = (catalog.effects().id("plated").unwrap(), stats(&catalog));
        let mut system = AbilitySystem::new(catalog);
        let hero = system.spawn("hero", &mut ()).unwrap();
        Self { system, hero, plated, stats, readings: Readings::default() }
    }
}

impl Contender for Modifiers {
    fn run(&mut self, operations: u32) {
        let Self { ref mut system, hero, plated, stats, .. } = *self;
        for _ in 0..operations {
            let handle = system.actor_mut(hero, &mut ()).unwrap().apply(plated).unwrap().unwrap();
            let on = stats.map(|stat| system.attribute(hero, stat).unwrap());
            system.actor_mut(hero, &mut ()).unwrap().remove(handle).unwrap();
            let off = stats.map(|stat| system.attribute(hero, stat).unwrap());
            system.drain_events_with(|event| _ = black_box(event));
            self.readings.add(on, off);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.readings.outcome()
    }
}

pub struct Read {
    geared: Equip,
    last: f64,
}

impl Read {
    pub fn new() -> Self {
        let mut geared = Equip::beside(0);
        geared.realm.equip(geared.helm, geared.worn).unwrap();
        Self { geared, last: 0.0 }
    }
}

impl Contender for Read {
    fn run(&mut self, operations: u32) {
        let Equip { ref realm, hero, stats, .. } = self.geared;
        for _ in 0..operations {
            self.last = black_box(black_box(realm).attribute(hero, stats[0]).unwrap());
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        vec![self.last]
    }
}

pub struct Tick {
    realm: Realm,
    expired: Vec<(ActorId, EffectId, f64)>,
    reapplied: usize,
}

impl Tick {
    pub fn new() -> Self {
        let mut new = Self { realm: realm(), expired: Vec::new(), reapplied: 0 };
        for tick in 0..TICKS_A_SECOND {
            for number in spawned_before(tick) {
                let soldier = new.realm.spawn("soldier").unwrap();
                let mut soldier = new.realm.actor_mut(soldier).unwrap();
                for (stat, (name, ..)) in STATS.iter().enumerate() {
                    let seconds = (TICK * buff_ticks(number, stat)).as_secs_f64();
                    soldier.apply(Application::new(format!("{name}_up")).level(seconds)).unwrap();
                }
                PERIODIC.iter().for_each(|&(name, ..)| _ = soldier.apply(name).unwrap());
            }
            new.run(1);
        }
        new
    }
}

impl Contender for Tick {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            self.realm.tick(TICK).unwrap();
            self.realm.drain_events_with(|event| {
                if let EventRef::Actor(ActorEvent::EffectRemoved { effect, .. }) = event {
                    self.expired.push((effect.target, effect.effect, effect.level));
                }
            });
            self.reapplied += self.expired.len();
            for (soldier, buff, seconds) in self.expired.drain(..) {
                let mut soldier = self.realm.actor_mut(soldier).unwrap();
                soldier.apply(Application::new(buff).level(seconds)).unwrap();
            }
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        let total = |name| self.realm.system().actors().filter_map(|it| it.attribute(name)).sum();
        let stats = STATS.map(|(name, ..)| total(name));
        [&stats[..], &[total("Life"), self.reapplied as f64]].concat()
    }

    fn halfway(&mut self) -> Vec<f64> {
        self.realm.tick(TICK).unwrap();
        self.outcome()
    }
}

pub struct IdleTick(Realm);

impl IdleTick {
    pub fn of(actors: usize) -> Self {
        const YEAR: f64 = 365.0 * 86_400.0;
        let mut realm = realm();
        for number in 0..actors {
            let soldier = realm.spawn("soldier").unwrap();
            let buff = Application::new("Armor_up").level(YEAR + number as f64);
            realm.actor_mut(soldier).unwrap().apply(buff).unwrap();
        }
        realm.drain_events().for_each(drop);
        Self(realm)
    }
}

impl Contender for IdleTick {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            self.0.tick(black_box(TICK)).unwrap();
            assert_eq!(self.0.drain_events().count(), 0);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        let first = self.0.system().actors().next().unwrap();
        vec![self.0.system().elapsed().as_secs_f64(), first.attribute("Armor").unwrap()]
    }
}

pub struct GiveAndTake {
    inventory: Inventory,
    bag: ContainerId,
    kind: ItemKind,
}

impl GiveAndTake {
    pub fn new() -> Self {
        let mut catalog = InventoryCatalogBuilder::new();
        catalog.layout("backpack", LayoutDef::new("Container.Bag", SLOTS as u32));
        for kind in 0..=FILLED {
            catalog.item(&format!("kind{kind}"), ItemDef::new().max_stack(MAX_STACK));
        }
        let mut inventory = Inventory::new(catalog.build().unwrap());
        let bag = inventory.add_container(OwnerId::new(1), "bag", "backpack", Context::EMPTY);
        let bag = bag.unwrap();
        for kind in 0..FILLED {
            let pile = NewItem::new(format!("kind{kind}")).units(UNITS.into());
            inventory.commit(&Transaction::new().give(bag, pile)).unwrap();
        }
        let kind = inventory.catalog().items().id(format!("kind{FILLED}")).unwrap();
        Self { inventory, bag, kind }
    }

    #[inline]
    fn give(&mut self) {
        let pile = NewItem::new(self.kind).units(UNITS.into());
        self.inventory.commit(&Transaction::new().give(self.bag, pile)).unwrap();
    }
}

impl Contender for GiveAndTake {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            self.give();
            let take = Transaction::new().take(self.bag, self.kind, UNITS.into());
            self.inventory.commit(&take).unwrap();
            self.inventory.drain_events_with(|event| _ = black_box(event));
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        let bag = self.inventory.container(self.bag).unwrap();
        let number = |pile: ItemView| pile.definition().unwrap().name()[4..].parse().unwrap();
        slot_by_slot(|slot| bag.item_at(slot).map(|pile| (number(pile), pile.units())))
    }

    fn halfway(&mut self) -> Vec<f64> {
        self.give();
        self.outcome()
    }
}
