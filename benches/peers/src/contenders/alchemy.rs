//! `bevy_alchemy` with `immediate_stats`: each effect is an entity, and stats are reset and worked
//! out again in every frame.

use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, Delay, EffectCommandsExt, EffectTimer, Effecting, Lifetime};
use immediate_stats::{
    ImmediateStatsPlugin, ResetComponentPlugin, Stat, StatContainer, StatSystems,
};

use crate::setting::*;

#[derive(Component, StatContainer)]
struct Stats(Stat, Stat, Stat);

#[derive(Component)]
struct Life(i32);

#[derive(Component, Clone, Copy)]
struct Buff {
    stat: usize,
    ticks: u32,
}

#[derive(Component, Clone, Copy)]
struct Periodic(i32);

#[derive(Resource, Default)]
struct Reapplied(usize);

impl Buff {
    fn effect(self) -> impl Bundle + Clone {
        (self, Lifetime::new(TICK * self.ticks))
    }
}

fn add_buffs(buffs: Query<(&Effecting, &Buff)>, mut targets: Query<&mut Stats>) {
    for (target, buff) in buffs {
        let Stats(armor, attack, speed) = targets.get_mut(target.0).unwrap().into_inner();
        *[armor, attack, speed][buff.stat] += STATS[buff.stat].2 as i32;
    }
}

fn run_periods(effects: Query<(&Effecting, &Delay, &Periodic)>, mut targets: Query<&mut Life>) {
    for (target, delay, periodic) in effects {
        if delay.timer.is_finished() {
            targets.get_mut(target.0).unwrap().0 += periodic.0;
        }
    }
}

fn reapply(
    expiry: On<Despawn, Buff>,
    buffs: Query<(&Effecting, &Buff)>,
    mut reapplied: ResMut<Reapplied>,
    mut commands: Commands,
) {
    let (target, buff) = buffs.get(expiry.entity).unwrap();
    commands.entity(target.0).with_effect(buff.effect());
    reapplied.0 += 1;
}

/// The app, and the observer that applies buffs again.
pub struct Tick(App, Entity);

impl Tick {
    pub fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((
            AlchemyPlugin,
            ImmediateStatsPlugin,
            ResetComponentPlugin::<Stats>::new(),
        ))
        .init_resource::<Time>()
        .init_resource::<Reapplied>()
        .add_systems(Update, (add_buffs.in_set(StatSystems::Modify), run_periods));
        let observer = app.world_mut().add_observer(reapply).id();
        let mut new = Self(app, observer);
        for tick in 0..TICKS_A_SECOND {
            let mut commands = new.0.world_mut().commands();
            for number in spawned_before(tick) {
                let [armor, attack, speed] = STATS.map(|(_, base, _)| Stat::new(base as i32));
                let mut soldier = commands.spawn((Stats(armor, attack, speed), Life(LIFE as i32)));
                for stat in 0..STATS.len() {
                    soldier.with_effect(Buff { stat, ticks: buff_ticks(number, stat) }.effect());
                }
                for (_, ticks, value) in PERIODIC {
                    soldier.with_effect((Periodic(value as i32), Delay::new(TICK * ticks)));
                }
            }
            new.0.world_mut().flush();
            new.run(1);
        }
        new
    }
}

impl Contender for Tick {
    fn run(&mut self, operations: u32) {
        for _ in 0..operations {
            self.0.world_mut().resource_mut::<Time>().advance_by(TICK);
            self.0.update();
        }
    }

    fn halfway(&mut self) -> Vec<f64> {
        self.0.world_mut().despawn(self.1);
        self.run(1);
        self.outcome()
    }

    fn outcome(&mut self) -> Vec<f64> {
        let world = self.0.world_mut();
        let mut totals = vec![0.0; 4];
        for (stats, life) in world.query::<(&Stats, &Life)>().iter(world) {
            let values = [stats.0.total(), stats.1.total(), stats.2.total(), life.0];
            totals.iter_mut().zip(values).for_each(|(total, value)| *total += f64::from(value));
        }
        totals.push(world.resource::<Reapplied>().0 as f64);
        totals
    }
}
