//! Components that copy what the realm has, and are `Changed` only when that is different.
//!
//! While an actor has not changed, each costs one look-up in a publish.

use bevy_ecs::prelude::*;
use panoply::__private::Resolve;
use panoply::{AbilityCatalog, ActorId, ActorView, AttributeId, Gauge, Key, OwnedKey, Tag};

use crate::GameRealm;

/// The state that a mirror was last copied from. The default is right while there is no actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Seen(Option<(u64, ActorId, u64)>);

impl Seen {
    /// Notes the actor as it is now, and says whether it may have changed since the last time.
    fn update(&mut self, realm: &GameRealm, actor: Option<ActorView>) -> bool {
        let now = Self(actor.map(|actor| (realm.epoch, actor.id(), actor.version())));
        std::mem::replace(self, now) != now
    }
}

/// The current values of its entity's attributes.
///
/// The default has all of them. With [`only`](Self::only), regenerating stamina need not wake a
/// panel that shows armour.
#[derive(Component, Clone, Debug, Default)]
pub struct ActorAttributes {
    wanted: Option<Vec<OwnedKey<AttributeId>>>,
    values: Vec<(AttributeId, f64)>,
    catalog: Option<AbilityCatalog>,
    seen: Seen,
}

impl ActorAttributes {
    /// Has these attributes and no others.
    pub fn only(attributes: impl IntoIterator<Item: Key<AttributeId>>) -> Self {
        let wanted = attributes.into_iter().map(|attribute| attribute.to_ref()).collect();
        Self { wanted: Some(wanted), ..Self::default() }
    }

    /// An attribute's value, if the actor has it.
    pub fn get(&self, attribute: impl Key<AttributeId>) -> Option<f64> {
        let wanted = self.catalog.as_ref()?.attributes().id(attribute)?;
        self.iter().find(|&(attribute, _)| attribute == wanted).map(|(_, value)| value)
    }

    /// Each attribute with its value.
    pub fn iter(&self) -> impl Iterator<Item = (AttributeId, f64)> + '_ {
        self.values.iter().copied()
    }

    fn read(&self, actor: ActorView) -> Vec<(AttributeId, f64)> {
        let Some(wanted) = &self.wanted else { return actor.attributes().collect() };
        let ids = wanted.iter().filter_map(|name| actor.catalog().attributes().id(name.key()));
        ids.filter_map(|id| Some((id, actor.attribute(id)?))).collect()
    }
}

pub(crate) fn attributes(realm: Res<GameRealm>, mirrors: Query<(Entity, &mut ActorAttributes)>) {
    for (entity, mut mirror) in mirrors {
        let (actor, quiet) = (realm.actor(entity).ok(), mirror.bypass_change_detection());
        if quiet.seen.update(&realm, actor) {
            quiet.catalog = actor.map(|actor| actor.catalog().clone());
            let values = actor.map(|actor| quiet.read(actor)).unwrap_or_default();
            mirror.map_unchanged(|mirror| &mut mirror.values).set_if_neq(values);
        }
    }
}

/// The tags that its entity has.
#[derive(Component, Clone, Debug, Default)]
pub struct ActorTags {
    counts: Vec<(Tag, u64)>,
    catalog: Option<AbilityCatalog>,
    seen: Seen,
}

impl ActorTags {
    /// Whether the actor has this tag, or a child of it.
    pub fn has(&self, tag: impl Key<Tag>) -> bool {
        self.count(tag) > 0
    }

    /// How many times the actor has this tag and its children.
    pub fn count(&self, tag: impl Key<Tag>) -> u64 {
        let Some(table) = self.catalog.as_ref().map(AbilityCatalog::tags) else { return 0 };
        let Some(wanted) = table.get(tag) else { return 0 };
        self.iter().filter(|&(held, _)| table.matches(held, wanted)).map(|(_, count)| count).sum()
    }

    /// Each tag that the actor has itself, with how often, by name.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u64)> + '_ {
        self.counts.iter().copied()
    }
}

pub(crate) fn tags(realm: Res<GameRealm>, mirrors: Query<(Entity, &mut ActorTags)>) {
    for (entity, mut mirror) in mirrors {
        let (actor, quiet) = (realm.actor(entity).ok(), mirror.bypass_change_detection());
        if quiet.seen.update(&realm, actor) {
            quiet.catalog = actor.map(|actor| actor.catalog().clone());
            let counts = actor.into_iter().flat_map(ActorView::tags).collect();
            mirror.map_unchanged(|mirror| &mut mirror.counts).set_if_neq(counts);
        }
    }
}

/// One attribute of some actor, for a bar. It goes on any entity, such as the bar's own.
#[derive(Component, Clone, Debug)]
pub struct AttributeGauge {
    subject: Subject,
    attribute: OwnedKey<AttributeId>,
    maximum: Option<OwnedKey<AttributeId>>,
    gauge: Option<Gauge>,
    seen: Seen,
}

#[derive(Clone, Copy, Debug)]
enum Subject {
    Actor(Entity),
    BodyOf(Entity),
}

impl AttributeGauge {
    /// Follows one actor.
    pub fn of_actor(actor: Entity, attribute: impl Key<AttributeId>) -> Self {
        Self::new(Subject::Actor(actor), attribute.to_ref())
    }

    /// Follows whichever [body](GameRealm::body) an owner has, through deaths and respawns.
    pub fn of_body(owner: Entity, attribute: impl Key<AttributeId>) -> Self {
        Self::new(Subject::BodyOf(owner), attribute.to_ref())
    }

    /// Takes the maximum from this attribute, in place of the attribute's own `max`.
    #[must_use]
    pub fn out_of(self, maximum: impl Key<AttributeId>) -> Self {
        Self { maximum: Some(maximum.to_ref()), seen: Seen::default(), ..self }
    }

    /// The value, maximum and fraction. `None` while there is no such actor or attribute.
    pub fn get(&self) -> Option<Gauge> {
        self.gauge
    }

    fn new(subject: Subject, attribute: OwnedKey<AttributeId>) -> Self {
        Self { subject, attribute, maximum: None, gauge: None, seen: Seen::default() }
    }

    fn read(&self, actor: ActorView) -> Option<Gauge> {
        let Some(maximum) = &self.maximum else { return actor.gauge(self.attribute.key()) };
        Some(Gauge::new(actor.attribute(self.attribute.key())?, actor.attribute(maximum.key())))
    }
}

pub(crate) fn gauges(realm: Res<GameRealm>, mirrors: Query<&mut AttributeGauge>) {
    for mut mirror in mirrors {
        let entity = match mirror.subject {
            Subject::Actor(actor) => Some(actor),
            Subject::BodyOf(owner) => realm.body(owner),
        };
        let actor = entity.and_then(|entity| realm.actor(entity).ok());
        if mirror.bypass_change_detection().seen.update(&realm, actor) {
            let gauge = actor.and_then(|actor| mirror.read(actor));
            mirror.map_unchanged(|mirror| &mut mirror.gauge).set_if_neq(gauge);
        }
    }
}
