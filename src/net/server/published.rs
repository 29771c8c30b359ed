//! The realm as it was at the last update: every part, encoded once, with when it last changed.
//!
//! A client's update is then just the parts that it may see and that are newer than its
//! acknowledgement, so the server keeps no copy of what any client has.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ability_system::__private::{ActorParts, ExecutedCue, ExecutedCues};
use definition_kit::saved::Writer;
use inventory_core::__private::{SaveItems, SavedHolder};

use super::ClientId;
use crate::net::message::{self, Part, PartKey, Stamp};
use crate::net::rights::visibility;
use crate::{
    ActorId, ActorView, ContainerId, ContainerName, ContainerView, ItemId, OwnerId, Realm,
    Visibility, owner_of,
};

/// For how many updates removals are remembered. A client that is further behind gets everything.
pub(super) const MEMORY: Stamp = 512;

/// For how many updates an executed cue is worth sending.
const CUE_LIFE: Stamp = 64;
const MOST_CUES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Audience {
    Nobody,
    Owners,
    Everyone,
}

impl From<Visibility> for Audience {
    fn from(visibility: Visibility) -> Self {
        match visibility {
            Visibility::All => Self::Everyone,
            Visibility::Owner => Self::Owners,
            _ => Self::Nobody,
        }
    }
}

/// Who sees a part. This is in the part's key, so a part whose reach changes is removed under the
/// old key and added under the new. A client thus hears only of changes that it may see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reach {
    pub(super) audience: Audience,
    /// Also those to whom this container is open.
    pub(super) container: Option<ContainerName>,
}

impl Reach {
    /// `None` within a held container that nobody sees.
    fn of(container: ContainerView<'_>) -> Option<Self> {
        let audience = Audience::from(visibility(container));
        let Some(host) = container.host() else {
            return Some(Self {
                audience,
                container: container.id().owner_and_name().map(|named| named.1),
            });
        };
        let outer = Self::of(host.container()).filter(|_| audience != Audience::Nobody)?;
        Some(Self { audience: audience.min(outer.audience), ..outer })
    }
}

#[derive(Debug)]
pub(super) struct Entry {
    /// `None` once it is removed.
    pub(super) bytes: Option<Box<[u8]>>,
    pub(super) changed: Stamp,
    seen: Stamp,
}

/// The parts that come from one of the stores.
#[derive(Debug, Default)]
pub(super) struct Parts {
    pub(super) entries: BTreeMap<(PartKey, Reach), Entry>,
    pub(super) changed: Stamp,
    /// The store's version when they were taken.
    version: Option<(u64, Option<ActorId>)>,
}

impl Parts {
    fn put(&mut self, reach: Reach, part: &Part, now: Stamp, scratch: &mut Vec<u8>) {
        scratch.clear();
        *scratch = message::encode(part, std::mem::take(scratch));
        let entry = self.entries.entry((part.key(), reach)).or_insert(Entry {
            bytes: None,
            changed: now,
            seen: now,
        });
        entry.seen = now;
        if entry.bytes.as_deref() != Some(scratch) {
            (entry.bytes, entry.changed, self.changed) = (Some(scratch[..].into()), now, now);
        }
    }

    /// Marks as removed whatever has not been put in this update.
    fn sweep(&mut self, now: Stamp) {
        self.entries.retain(|_, entry| {
            if entry.seen != now && entry.bytes.take().is_some() {
                (entry.changed, self.changed) = (now, now);
            }
            entry.bytes.is_some() || entry.changed + MEMORY > now
        });
    }
}

#[derive(Debug, Default)]
pub(super) struct Actor {
    pub(super) spawned: Stamp,
    pub(super) state: Parts,
    pub(super) belongings: Parts,
    seen: Stamp,
}

#[derive(Debug)]
pub(super) struct Cue {
    pub(super) stamp: Stamp,
    pub(super) cause: Option<(ClientId, u32)>,
    pub(super) cue: ExecutedCue,
}

#[derive(Debug, Default)]
pub(super) struct Published {
    pub(super) stamp: Stamp,
    pub(super) actors: BTreeMap<ActorId, Actor>,
    /// The actors by the update in which they last changed, so that a client's update looks at no
    /// other.
    by_change: BTreeSet<(Stamp, ActorId)>,
    /// The actors that have been despawned since the last update.
    pub(super) despawned: Vec<ActorId>,
    pub(super) cues: VecDeque<Cue>,
    cues_taken: u64,
    scratch: Vec<u8>,
}

impl Actor {
    /// The actor that its items grant to.
    pub(super) fn link(&self) -> Option<ActorId> {
        self.belongings.version?.1
    }

    pub(super) fn changed(&self) -> Stamp {
        self.state.changed.max(self.belongings.changed)
    }
}

impl Published {
    pub(super) fn new(realm: &Realm) -> Self {
        Self { cues_taken: realm.system().cues_executed(), ..Self::default() }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.actors.keys().copied()
    }

    pub(super) fn changed_since(&self, stamp: Stamp) -> impl Iterator<Item = ActorId> + '_ {
        self.by_change.range((stamp + 1, ActorId::from(0))..).map(|entry| entry.1)
    }

    /// Takes the cues that have been executed since the last call, for the next update.
    pub(super) fn take_cues(
        &mut self,
        realm: &Realm,
        names: &mut Writer,
        cause: Option<(ClientId, u32)>,
    ) {
        let (system, stamp) = (realm.system(), self.stamp + 1);
        self.cues.extend(system.executed_cues(self.cues_taken, names).into_iter().map(|cue| Cue {
            stamp,
            cause,
            cue,
        }));
        self.cues_taken = system.cues_executed();
        while self.cues.len() > MOST_CUES
            || self.cues.front().is_some_and(|cue| cue.stamp + CUE_LIFE < stamp)
        {
            self.cues.pop_front();
        }
    }

    /// Goes on to the next update. Only actors whose version has moved are encoded.
    pub(super) fn advance(&mut self, realm: &Realm, names: &mut Writer) {
        self.take_cues(realm, names, None);
        self.stamp += 1;
        let now = self.stamp;
        realm.system().actors().for_each(|actor| self.publish(realm, actor, names));
        self.despawned.clear();
        self.actors.retain(|&id, actor| {
            if actor.seen != now {
                self.by_change.remove(&(actor.changed(), id));
                self.despawned.push(id);
            }
            actor.seen == now
        });
    }

    fn publish(&mut self, realm: &Realm, actor: ActorView<'_>, names: &mut Writer) {
        let (now, id, scratch) = (self.stamp, actor.id(), &mut self.scratch);
        let published =
            self.actors.entry(id).or_insert_with(|| Actor { spawned: now, ..Actor::default() });
        published.seen = now;
        let before = published.changed();
        let to = |audience| Reach { audience, container: None };

        let version = Some((actor.version(), None));
        if std::mem::replace(&mut published.state.version, version) != version {
            actor.parts(names, |visibility, part| {
                published.state.put(to(visibility.into()), &Part::Actor(part), now, scratch)
            });
            published.state.sweep(now);
        }

        let (inventory, link) = (realm.inventory(), realm.links().actor(owner_of(id)));
        let (version, parts) =
            (Some((inventory.version(owner_of(id)), link)), &mut published.belongings);
        if std::mem::replace(&mut parts.version, version) != version {
            link.into_iter().for_each(|actor| {
                parts.put(to(Audience::Everyone), &Part::Link(actor), now, scratch)
            });
            let shown =
                inventory.show(owner_of(id), names, &|container| Reach::of(container).is_some());
            for mut container in shown {
                let view = match &container.of {
                    SavedHolder::Item(host) => Some(ContainerId::contents_of(ItemId::new(host.0))),
                    SavedHolder::Owner(owner, name) => {
                        inventory.find_container(OwnerId::new(owner.0), names.table().text(name))
                    }
                };
                let Some(reach) = view.and_then(|id| Reach::of(inventory.container(id)?)) else {
                    continue;
                };
                for item in std::mem::take(&mut container.items) {
                    parts.put(reach, &Part::Item(container.of.clone(), item), now, scratch);
                }
                parts.put(reach, &Part::Container(container), now, scratch);
            }
            parts.sweep(now);
        }

        if published.changed() != before {
            self.by_change.remove(&(before, id));
            self.by_change.insert((now, id));
        }
    }
}
