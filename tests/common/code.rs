//! The game's own code that random packs name.

use std::time::Duration;

use panoply::*;

const BEATS: Variable<u32> = Variable::new("beats");

/// Waits in every way, remembers how often it woke, and wears its item out.
struct Channel;

impl Behavior for Channel {
    fn variables(&self) -> Vec<VariableType> {
        vec![BEATS.declare()]
    }

    fn check(&self, attempt: &ActivationAttempt<'_>) -> Result<(), &'static str> {
        if attempt.targets().len() > 1 { Err("crowded") } else { Ok(()) }
    }

    fn activate(&self, run: &mut AbilityRun<'_>) {
        if run.commit().is_err() {
            return run.cancel();
        }
        let wait = if run.random() < 0.5 { 700 } else { 250 };
        run.wait(Duration::from_millis(wait));
        run.wait_for_event("Event.Poke").unwrap();
        run.wait_for_release();
        run.signal("Event.Poke", None).unwrap();
    }

    fn resume(&self, run: &mut AbilityRun<'_>) {
        let beats = run.get(BEATS).wrapping_add(1);
        run.set(BEATS, beats).unwrap();
        run.apply_effects();
        if let Some(item) = run.item().map(ItemView::id) {
            run.commit_items(&Transaction::new().set_counter(item, "Rank", i64::from(beats % 4)));
        }
        if beats.is_multiple_of(3) { run.end() } else { run.wait(Duration::from_millis(500)) }
    }
}

/// Deals damage by chance. A critical hit tells its source, and stings as well.
struct Strike;

impl Execution for Strike {
    fn captures(&self) -> Vec<Capture> {
        vec![Capture::source("Might"), Capture::target("Armor")]
    }

    fn execute(&self, execution: &mut ExecutionContext<'_>) {
        let damage = execution.captured(0) * execution.random() - execution.captured(1) / 8.0;
        if execution.random() < 0.3 {
            let target = execution.target();
            execution.tag_hit("Hit.Crit");
            execution.send_event(execution.context().source().unwrap_or(target), "Event.Poke.Hard");
            execution.apply(target, "sting");
        }
        execution.modify("IncomingDamage", Op::AddBase, damage);
    }
}

struct HalfLevel;

impl CustomMagnitude for HalfLevel {
    fn calculate(&self, calculation: &Calculation<'_>) -> f64 {
        calculation.level() / 2.0
    }
}

struct Alive;

impl Requirement for Alive {
    fn allows(&self, attempt: &Attempt<'_>) -> bool {
        attempt.target().attribute("Health").is_some_and(|health| health > 0.0)
    }
}

pub(super) fn builder() -> ContentBuilder {
    let mut builder = Content::builder();
    builder.behavior("channel", Channel).execution("strike", Strike);
    builder.magnitude("half_level", HalfLevel).requirement("alive", Alive);
    builder
}
