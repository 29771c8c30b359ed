//! One actor's active effects.

use std::ops::{Index, IndexMut};

use gameplay_tags::NameId;
use prefetch_index::prefetch_index;
use thin_vec::ThinVec;

use super::EffectSpec;
use crate::actor::grow_tightly;
use crate::catalog::Rank;
use crate::id::Serial;
use crate::time::{Deadline, Nanos};
use crate::timer::Timer;
use crate::{ActorId, EffectDefinition, EffectEvent, EffectHandle, EffectId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has just landed, and suppression has yet to look at it.
    Undecided,
    InForce,
    Suppressed,
}

/// Its first cache line has all that a period reads.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Active {
    pub(crate) expires_at: Deadline,
    pub(crate) next_period: Deadline,
    pub(crate) serial: Serial,
    pub(crate) stacks: u32,
    pub(crate) force: Standing,
    /// For a granted effect, which of its source object's grants it is.
    pub(crate) grant: Option<u32>,
    pub(crate) spec: EffectSpec,
    /// How long it lasts each time that its duration starts again.
    pub(crate) duration: Nanos,
}

impl Active {
    pub(crate) fn new(serial: Serial, spec: EffectSpec, grant: Option<u32>) -> Self {
        Self {
            serial,
            spec,
            grant,
            stacks: 1,
            force: Standing::Undecided,
            duration: 0,
            expires_at: Deadline::NEVER,
            next_period: Deadline::NEVER,
        }
    }

    #[inline]
    pub(crate) fn event(&self, actor: ActorId) -> EffectEvent {
        self.spec.event(actor, Some(EffectHandle { actor, serial: self.serial }))
    }

    /// Whether it can be suppressed, suppress another, or be removed by a tag.
    #[inline]
    pub(crate) fn is_watched(&self, def: &EffectDefinition) -> bool {
        def.is_conditional || def.is_conditional_as_grant && self.grant.is_some()
    }
}

/// Where an effect is kept, for as long as it lasts. No result may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seat(u32);

impl Seat {
    /// As much of it as a timer has room for.
    #[inline]
    pub(crate) fn hint(self) -> u16 {
        self.0 as u16
    }

    #[inline]
    pub(crate) fn at_hint(hint: u16) -> Self {
        Self(hint.into())
    }
}

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct Effects {
    /// A free one has no deadlines and a blank spec.
    seats: Vec<Active>,
    /// Every seat: first the `taken` ones, oldest effect first, and then the free ones.
    order: Vec<Seat>,
    taken: usize,
    /// No effect here has had a higher serial.
    highest: Serial,
    /// How many are not granted.
    pub(crate) applied: usize,
    /// Those that suppression must look at, in the order that it does.
    pub(crate) watched: ThinVec<(Rank, Serial)>,
}

impl Effects {
    #[inline]
    fn by_age(&self) -> &[Seat] {
        &self.order[..self.taken]
    }

    #[inline]
    pub(crate) fn newest(&self) -> Option<Seat> {
        self.order.get(self.taken.wrapping_sub(1)).copied()
    }

    #[inline(always)]
    pub(crate) fn seat_of(&self, serial: Serial) -> Option<Seat> {
        let newest = self.newest()?;
        if self[newest].serial == serial { Some(newest) } else { self.search(serial) }
    }

    fn search(&self, serial: Serial) -> Option<Seat> {
        let seats = self.by_age();
        Some(seats[seats.binary_search_by_key(&serial, |&seat| self[seat].serial).ok()?])
    }

    #[inline]
    pub(crate) fn get(&self, serial: Serial) -> Option<&Active> {
        self.seat_of(serial).map(|seat| &self[seat])
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, serial: Serial) -> Option<&mut Active> {
        self.seat_of(serial).map(|seat| &mut self[seat])
    }

    /// Whatever is in a seat, taken or not.
    #[inline]
    pub(crate) fn at(&self, seat: Seat) -> Option<&Active> {
        self.seats.get(seat.0 as usize)
    }

    #[inline]
    pub(crate) fn prefetch_order(&self) {
        prefetch_index(&self.order, 0);
    }

    /// The seat of the effect that a timer was set for. If that has ended it may still be there,
    /// and then has no deadlines.
    #[inline(always)]
    pub(crate) fn timed_by(&self, timer: Timer) -> Option<Seat> {
        let mut seat = timer.seat();
        while self.at(seat)?.serial != timer.serial {
            std::hint::cold_path();
            seat = self.search(timer.serial)?;
        }
        Some(seat)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Active> + Clone {
        self.by_age().iter().map(|&seat| &self[seat])
    }

    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&mut Active)) {
        self.order[..self.taken].iter().for_each(|seat| visit(&mut self.seats[seat.0 as usize]));
    }

    /// Takes a seat for an effect of this age, with one stack, no deadlines and a blank spec. The
    /// caller fills that in: an effect is large, and so is written where it stays.
    #[inline(always)]
    pub(crate) fn take_seat(&mut self, serial: Serial, grant: Option<u32>) -> (Seat, &mut Active) {
        let seat = self.order.get(self.taken).copied().unwrap_or_else(|| self.add_seat());
        if serial > self.highest {
            self.highest = serial;
        } else {
            self.sort_in(serial);
        }
        self.taken += 1;
        self.applied += usize::from(grant.is_none());
        let active = &mut self[seat];
        (active.serial, active.grant, active.stacks, active.duration) = (serial, grant, 1, 0);
        (seat, active)
    }

    #[cold]
    fn add_seat(&mut self) -> Seat {
        let seat = Seat(self.seats.len() as u32);
        let blank = EffectSpec::blank(EffectId::from_index(0), 0.0);
        grow_tightly(&mut self.seats);
        self.seats.push(Active::new(0, blank, None));
        self.order.push(seat);
        seat
    }

    /// Moves the first free seat to where an effect that a save brings back belongs.
    #[cold]
    fn sort_in(&mut self, serial: Serial) {
        let at = self.by_age().partition_point(|&seat| self[seat].serial < serial);
        self.order[at..=self.taken].rotate_right(1);
    }

    #[inline(always)]
    pub(super) fn vacate(&mut self, seat: Seat) {
        let active = &mut self[seat];
        (active.expires_at, active.next_period) = (Deadline::NEVER, Deadline::NEVER);
        active.spec.clear();
        self.applied -= usize::from(active.grant.is_none());
        if self.newest() != Some(seat) {
            self.move_last(seat);
        }
        self.taken -= 1;
    }

    fn move_last(&mut self, seat: Seat) {
        let seats = &mut self.order[..self.taken];
        if let Some(at) = seats.iter().position(|&other| other == seat) {
            seats.copy_within(at + 1.., at);
            seats[self.taken - 1] = seat;
        }
    }
}

impl Index<Seat> for Effects {
    type Output = Active;

    #[inline(always)]
    fn index(&self, seat: Seat) -> &Active {
        &self.seats[seat.0 as usize]
    }
}

impl IndexMut<Seat> for Effects {
    #[inline(always)]
    fn index_mut(&mut self, seat: Seat) -> &mut Active {
        &mut self.seats[seat.0 as usize]
    }
}
