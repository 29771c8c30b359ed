//! `bevy_gauge`: a modifier set, applied and removed through its system parameter. Reads are by id.

use std::hint::black_box;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_gauge::attribute_id::{AttributeId, Interner};
use bevy_gauge::prelude::*;

use crate::setting::*;

#[inline]
fn read(attributes: &AttributesMut, hero: Entity, stats: [AttributeId; 3]) -> [f64; 3] {
    let hero = attributes.get_attributes(hero).unwrap();
    stats.map(|stat| hero.get(stat).into())
}

pub struct Modifiers {
    app: App,
    state: SystemState<AttributesMut<'static, 'static>>,
    hero: Entity,
    helm: ModifierSet,
    stats: [AttributeId; 3],
    readings: Readings,
}

impl Modifiers {
    pub fn new() -> Self {
        let (mut bases, mut helm) = (ModifierSet::new(), ModifierSet::new());
        for (name, base, bonus) in STATS {
            bases.add(name, base as f32);
            helm.add(name, bonus as f32);
        }
        let mut app = App::new();
        app.add_plugins(AttributesPlugin);
        let hero = app.world_mut().spawn(AttributeInitializer::new(bases)).id();
        app.update();
        let state = SystemState::new(app.world_mut());
        let stats = STATS.map(|(name, ..)| Interner::global().get_or_intern(name));
        Self { app, state, hero, helm, stats, readings: Readings::default() }
    }
}

impl Contender for Modifiers {
    fn run(&mut self, operations: u32) {
        // Fetched once for the batch, as a system gets it once for a frame.
        let mut attributes = self.state.get_mut(self.app.world_mut()).unwrap();
        let read = |attributes: &AttributesMut| read(attributes, self.hero, self.stats);
        for _ in 0..operations {
            self.helm.apply(self.hero, &mut attributes);
            let on = read(&attributes);
            self.helm.remove(self.hero, &mut attributes);
            self.readings.add(on, read(&attributes));
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.readings.outcome()
    }
}

pub struct Read {
    geared: Modifiers,
    last: f64,
}

impl Read {
    pub fn new() -> Self {
        let mut geared = Modifiers::new();
        geared.helm.apply(geared.hero, &mut geared.state.get_mut(geared.app.world_mut()).unwrap());
        Self { geared, last: 0.0 }
    }
}

impl Contender for Read {
    fn run(&mut self, operations: u32) {
        let Modifiers { app, state, hero, stats, .. } = &mut self.geared;
        let attributes = state.get_mut(app.world_mut()).unwrap();
        for _ in 0..operations {
            let hero = black_box(&attributes).get_attributes(*hero).unwrap();
            self.last = black_box(hero.get(stats[0]).into());
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        vec![self.last]
    }
}

/// The fighters of the game's world, without their bounds and pools, which this crate lacks.
pub struct Derived(Modifiers);

impl Derived {
    pub fn new() -> Self {
        let gear = |item| {
            let mut gear = ModifierSet::new();
            bonuses(item).into_iter().for_each(|(stat, by)| gear.add(stat, by as f32));
            gear
        };
        let mut bases = ModifierSet::new();
        ["Strength", "Agility", "Vitality"].into_iter().for_each(|stat| bases.add(stat, 10.0));
        ["MaxHealth", "MaxStamina"].into_iter().for_each(|stat| bases.add(stat, 100.0));
        for (stat, from, factor) in DERIVED {
            bases.add(stat, format!("{from} * {factor:?}").as_str());
        }
        let mut app = App::new();
        app.add_plugins(AttributesPlugin);
        let spawn = |_| app.world_mut().spawn(AttributeInitializer::new(bases.clone())).id();
        let fighters = Vec::from_iter((0..FIGHTERS).map(spawn));
        app.update();
        let mut state = SystemState::<AttributesMut>::new(app.world_mut());
        for &fighter in &fighters {
            let mut attributes = state.get_mut(app.world_mut()).unwrap();
            (0..WORN).for_each(|item| gear(item).apply(fighter, &mut attributes));
        }
        let stats = SHOWN.map(|name| Interner::global().get_or_intern(name));
        let (hero, helm) = (fighters[0], gear(0));
        Self(Modifiers { app, state, hero, helm, stats, readings: Readings::default() })
    }
}

impl Contender for Derived {
    fn run(&mut self, operations: u32) {
        let Modifiers { app, state, hero, helm, stats, readings } = &mut self.0;
        let mut attributes = state.get_mut(app.world_mut()).unwrap();
        for _ in 0..operations {
            helm.remove(*hero, &mut attributes);
            let off = read(&attributes, *hero, *stats);
            helm.apply(*hero, &mut attributes);
            readings.add(read(&attributes, *hero, *stats), off);
        }
    }

    fn outcome(&mut self) -> Vec<f64> {
        self.0.outcome()
    }
}
