//! The commands that let time pass.

use std::time::Duration;

use panoply::__private::Hosted;
use panoply::Remaining;

use super::World;
use crate::scenario::Refusal;
use crate::scenario::parse::Phrase;

/// A century. The realm's clock ends well after that.
const SURELY_IN_TIME: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// How often the end of a cooldown may move away before `wait-for` takes it to have none.
const MOST_DELAYS: u32 = 100_000;

impl World {
    /// Goes from timer to timer and counts events on the way, so that they never pile up.
    pub(super) fn tick(&mut self, seconds: f64) -> Result<(), Refusal> {
        if !(seconds.is_finite() && seconds >= 0.0) {
            return Err(Refusal::new("bad_value", "time must be finite and not negative"));
        }
        let mut left = Duration::from_micros((seconds * 1e6).round() as u64);
        self.check_clock(left)?;
        loop {
            left -= self.tick_to_next_timer(left)?;
            if left.is_zero() {
                return Ok(());
            }
        }
    }

    /// Looks again after each timer, since one may shorten the cooldown or start it anew.
    pub(crate) fn wait_for(&mut self, phrase: &Phrase) -> Result<(), Refusal> {
        let (actor, ability) = self.read_wait(phrase)?;
        let refusal = |why| Err(Refusal::new("cooldown", why));
        let (mut expected, mut delays) = (Duration::MAX, 0);
        while delays < MOST_DELAYS {
            let left = match self.realm.actor(actor).ok().and_then(|it| it.cooldown(ability)) {
                None | Some(Remaining::Finite(Duration::ZERO)) => return Ok(()),
                Some(Remaining::Finite(left)) => left,
                Some(Remaining::Events(_)) => {
                    return refusal("it counts events, so no wait ends it");
                }
                Some(_) => return refusal("it is infinite, so no wait ends it"),
            };
            delays += u32::from(left > expected);
            self.check_clock(left)?;
            expected = left - self.tick_to_next_timer(left)?;
        }
        refusal("it keeps starting again, so no wait ends it")
    }

    /// A tick is refused whole or not at all, so a copy with no actors tries a long one first.
    fn check_clock(&self, time: Duration) -> Result<(), Refusal> {
        if self.realm.system().elapsed().saturating_add(time) > SURELY_IN_TIME {
            self.realm.system().fork(&[]).tick(time, &mut ())?;
        }
        Ok(())
    }

    /// Gives the time that has passed.
    fn tick_to_next_timer(&mut self, at_most: Duration) -> Result<Duration, Refusal> {
        let time = self.realm.system().next_timer().map_or(at_most, |wait| wait.min(at_most));
        self.realm.tick(time)?;
        self.events.drain(&mut self.realm);
        self.time += time;
        Ok(time)
    }
}
