//! One actor's active effects.

use std::slice::from_ref;

use gameplay_tags::__private::search;
use prefetch_index::prefetch_index;
use thin_vec::ThinVec;

use super::{Active, Status};
use crate::catalog::Rank;
use crate::id::Serial;
use crate::timer::Timer;
use crate::{ActorId, EffectId, in_place};

/// Where an instance is among its actor's. Once it has ended, another may get the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EffectKey(u32);

impl EffectKey {
    /// No instance has it.
    pub(crate) const NONE: Self = Self(u32::MAX);

    /// A number for [`Effects::get_likely_at`].
    #[inline]
    pub(super) fn place(self) -> u8 {
        self.0 as u8
    }
}

/// An instance that has ended leaves the list by age at once, if it is among so many of the newest.
const FEW_TO_MOVE: usize = 8;

/// What a search needs of an instance.
#[derive(Clone, Copy, Debug)]
struct Listed {
    serial: Serial,
    effect: EffectId,
    key: EffectKey,
}

#[derive(Clone, Debug, Default)]
// What a timer reads comes first.
#[repr(C)]
pub(crate) struct Effects {
    /// An instance is large, so it is built and dropped where it lies, and stays there while others come
    /// and go. A slab from a library would copy it in and out.
    instances: Vec<Option<Active>>,
    /// Oldest first. One that has ended may stay for a while with no key, so that ending many is linear.
    by_age: Vec<Listed>,
    /// The empty places among those.
    free: ThinVec<EffectKey>,
    /// How many are not granted.
    pub(crate) applied: usize,
    /// Those that are immune to effects, or block abilities. Oldest first.
    pub(crate) wards: ThinVec<Serial>,
    /// Those that have a pool. Oldest first.
    pub(crate) pools: ThinVec<Serial>,
    /// Those that suppression must judge, in the order that it does.
    pub(crate) watched: ThinVec<(Rank, Serial)>,
}

impl Effects {
    /// The newest is the likeliest to be asked for.
    #[inline(always)]
    fn position(&self, serial: Serial) -> Result<usize, usize> {
        match self.by_age.last() {
            Some(newest) if newest.serial == serial => Ok(self.by_age.len() - 1),
            Some(newest) if newest.serial > serial => self.search(serial),
            _ => Err(self.by_age.len()),
        }
    }

    #[inline(never)]
    fn search(&self, serial: Serial) -> Result<usize, usize> {
        search(&self.by_age, serial, |listed| listed.serial)
    }

    #[inline(always)]
    pub(super) fn key(&self, serial: Serial) -> Option<EffectKey> {
        Some(self.by_age.get(self.position(serial).ok()?)?.key)
    }

    #[inline(always)]
    pub(crate) fn at(&self, key: EffectKey) -> Option<&Active> {
        self.instances.get(key.0 as usize)?.as_ref()
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, key: EffectKey) -> Option<&mut Active> {
        self.instances.get_mut(key.0 as usize)?.as_mut()
    }

    #[inline]
    pub(crate) fn get(&self, serial: Serial) -> Option<&Active> {
        self.at(self.key(serial)?)
    }

    /// A number for [`get_likely_at`](Self::get_likely_at).
    pub(super) fn place_of(&self, serial: Serial) -> u8 {
        self.key(serial).map_or(0, EffectKey::place)
    }

    /// Like [`get`](Self::get), but it looks in one place first.
    #[inline(always)]
    pub(crate) fn get_likely_at(&self, place: u8, serial: Serial) -> Option<&Active> {
        self.at(EffectKey(place.into()))
            .filter(|it| it.serial == serial)
            .or_else(|| self.get(serial))
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, serial: Serial) -> Option<&mut Active> {
        self.at_mut(self.key(serial)?)
    }

    /// A timer for an effect that is there.
    #[inline]
    pub(crate) fn timer(&self, actor: ActorId, serial: Serial) -> Option<Timer> {
        let effect = self.key(serial).filter(|&key| key != EffectKey::NONE)?;
        Some(Timer { serial, actor: actor.index(), effect })
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: EffectKey) {
        prefetch_index(&self.instances, key.0 as usize);
    }

    /// Asks memory for the rest of an instance, and for the lists that it is to leave and join.
    #[inline(always)]
    pub(crate) fn prefetch_ending(&self, key: EffectKey) {
        if let Some(Active { spec, expires_at, .. }) = self.at(key) {
            prefetch_index(from_ref(&spec.context.extras), 0);
            prefetch_index(from_ref(&spec.source_tags), 0);
            prefetch_index(from_ref(expires_at), 0);
        }
        prefetch_index(&self.by_age, 2);
        prefetch_index(&self.free, 0);
    }

    /// The effect that a timer was set for, if it is still there.
    #[inline]
    pub(crate) fn timed_by(&mut self, timer: Timer) -> Option<&mut Active> {
        self.at_mut(timer.effect).filter(|it| it.serial == timer.serial)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Active> + Clone {
        self.by_age.iter().filter_map(|listed| self.at(listed.key))
    }

    /// The instances of one effect, oldest first.
    #[inline]
    pub(super) fn of(&self, effect: EffectId) -> impl Iterator<Item = (EffectKey, &Active)> {
        let listed = self.by_age.iter().filter(move |it| it.effect == effect);
        listed.filter_map(|it| Some((it.key, self.at(it.key)?)))
    }

    /// The wards that are in force, oldest first.
    #[inline]
    pub(crate) fn wards_in_force(&self) -> impl Iterator<Item = &Active> {
        let wards = self.wards.iter().filter_map(|&serial| self.get(serial));
        wards.filter(|ward| ward.status == Status::InForce)
    }

    /// In an order that no result may depend on.
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Active> {
        self.instances.iter_mut().flatten()
    }

    /// Makes room for so many more.
    pub(crate) fn reserve(&mut self, instances: usize) {
        self.instances.reserve_exact(instances);
        self.by_age.reserve_exact(instances);
    }

    /// Stores the instance that `make` gives. The caller must go on to [`enter`](super::enter) it.
    #[inline(always)]
    pub(crate) fn insert(&mut self, make: impl FnOnce() -> Active) -> (EffectKey, &mut Active) {
        let key = self.free.pop().unwrap_or_else(|| self.add_place());
        let active = in_place::fill(&mut self.instances[key.0 as usize], make());
        let (serial, effect) = (active.serial, active.spec.effect);
        self.applied += usize::from(active.grant.is_none());
        if self.by_age.last().is_none_or(|newest| newest.serial < serial) {
            self.by_age.push(Listed { serial, effect, key });
        } else {
            list_older(&mut self.by_age, serial, effect, key);
        }
        (key, active)
    }

    #[inline(never)]
    fn add_place(&mut self) -> EffectKey {
        // There are many short lists of large things, so they grow by a quarter.
        if self.instances.len() == self.instances.capacity() {
            self.instances.reserve_exact(1 + self.instances.len() / 4);
        }
        self.instances.push(None);
        EffectKey(self.instances.len() as u32 - 1)
    }

    /// Strikes an instance out, so that nothing finds it by its serial. The caller must go on to
    /// [`free`](Self::free) it.
    #[inline(always)]
    pub(super) fn unlist(&mut self, serial: Serial) -> Option<(EffectKey, &Active)> {
        let at = self.position(serial).ok()?;
        let key = std::mem::replace(&mut self.by_age.get_mut(at)?.key, EffectKey::NONE);
        let count = self.instances.len() - self.free.len();
        if at + 1 == self.by_age.len() {
            self.by_age.pop();
        } else if at + FEW_TO_MOVE >= self.by_age.len() {
            self.by_age.remove(at);
        } else if self.by_age.len() > count + count / 4 + 2 {
            self.by_age.retain(|listed| listed.key != EffectKey::NONE);
        }
        let active = self.instances.get(key.0 as usize)?.as_ref()?;
        self.applied -= usize::from(active.grant.is_none());
        Some((key, active))
    }

    /// Drops an instance that has been struck out.
    #[inline(always)]
    pub(super) fn free(&mut self, key: EffectKey) {
        self.free.push(key);
        self.instances[key.0 as usize] = None;
    }
}

/// Only a load brings back an effect that is not the newest.
#[inline(never)]
fn list_older(by_age: &mut Vec<Listed>, serial: Serial, effect: EffectId, key: EffectKey) {
    let listed = Listed { serial, effect, key };
    match search(by_age, serial, |other| other.serial) {
        Ok(at) if by_age[at].key == EffectKey::NONE => by_age[at] = listed,
        Ok(at) | Err(at) => by_age.insert(at, listed),
    }
}
