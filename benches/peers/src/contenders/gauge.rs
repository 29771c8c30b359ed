//! `bevy_gauge`: a modifier set, applied and removed through its system parameter. Reads are by id.

use std::hint::black_box;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_gauge::attribute_id::{AttributeId, Interner};
use bevy_gauge::prelude::*;

use crate::setting::*;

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
        let read = |attributes: &AttributesMut| {
            let hero = attributes.get_attributes(self.hero).unwrap();
            self.stats.map(|stat| hero.get(stat).into())
        };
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
