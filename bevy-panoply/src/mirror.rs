//! Components that copy what the realm has, and are `Changed` only when that is different.
//!
//! The actor of a disabled entity plays on, so its mirrors follow too.

pub(crate) mod lists;

use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use lists::{ActorBuffs, ActorCooldowns, ActorCues};
use panoply::__private::Resolve;
use panoply::{AbilityCatalog, ActorView, AttributeId, Gauge, Key, OwnedKey, Tag};

use crate::GameRealm;
use crate::watch::{ANY_NEWCOMER, Ticket, Watch, wake};

trait Mirror: Component<Mutability = Mutable> {
    fn ticket(&mut self) -> &mut Ticket;

    /// The entity that it names, if that is not its own, and the one whose actor it copies.
    fn subjects(&self, _: &GameRealm) -> [Option<Entity>; 2] {
        [None; 2]
    }

    /// Reads the actor again, and says whether what it shows is different.
    fn copy(&mut self, realm: &GameRealm, own: Entity) -> bool;
}

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (
        follow::<ActorAttributes>,
        follow::<ActorTags>,
        follow::<AttributeGauge>,
        follow::<ActorCues>,
        follow::<ActorBuffs>,
        follow::<ActorCooldowns>,
    )
        .chain()
}

fn follow<M: Mirror>(
    realm: Res<GameRealm>,
    mut watch: ResMut<Watch>,
    mut mirrors: Query<(Entity, &mut M), Allow<Disabled>>,
) {
    let Watch { due, followers, .. } = &mut *watch;
    due.visit(&mut mirrors, |(entity, mut mirror)| {
        let quiet = mirror.bypass_change_detection();
        let subjects = quiet.subjects(&realm);
        followers.enlist(quiet.ticket(), entity, subjects);
        if quiet.copy(&realm, entity) {
            mirror.set_changed();
        }
    });
}

/// Stores a value, and says whether it differs from the one before.
pub(crate) fn replace<T: PartialEq>(held: &mut T, new: T) -> bool {
    std::mem::replace(held, new) != *held
}

/// The current values of its entity's attributes.
///
/// The default has all of them. With [`only`](Self::only), regenerating stamina need not wake a
/// panel that shows armour.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(on_insert = wake)]
#[reflect(Component, Clone, Default)]
pub struct ActorAttributes {
    wanted: Option<Vec<OwnedKey<AttributeId>>>,
    #[reflect(skip_serializing)]
    values: Vec<(AttributeId, f64)>,
    #[reflect(ignore)]
    catalog: Option<AbilityCatalog>,
    #[reflect(ignore)]
    ticket: Ticket,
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

impl Mirror for ActorAttributes {
    fn ticket(&mut self) -> &mut Ticket {
        &mut self.ticket
    }

    fn copy(&mut self, realm: &GameRealm, own: Entity) -> bool {
        let actor = realm.actor(own).ok();
        self.catalog = actor.map(|actor| actor.catalog().clone());
        let values = actor.map(|actor| self.read(actor)).unwrap_or_default();
        replace(&mut self.values, values)
    }
}

/// The tags that its entity has.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(on_insert = wake)]
#[reflect(Component, Clone, Default)]
pub struct ActorTags {
    #[reflect(skip_serializing)]
    counts: Vec<(Tag, u64)>,
    #[reflect(ignore)]
    catalog: Option<AbilityCatalog>,
    #[reflect(ignore)]
    ticket: Ticket,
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

impl Mirror for ActorTags {
    fn ticket(&mut self) -> &mut Ticket {
        &mut self.ticket
    }

    fn copy(&mut self, realm: &GameRealm, own: Entity) -> bool {
        let actor = realm.actor(own).ok();
        self.catalog = actor.map(|actor| actor.catalog().clone());
        replace(&mut self.counts, actor.into_iter().flat_map(ActorView::tags).collect())
    }
}

/// One attribute of some actor, for a bar. It goes on any entity, such as the bar's own.
#[derive(Component, Reflect, Clone, Debug)]
#[component(on_insert = wake)]
#[reflect(Component, Clone)]
pub struct AttributeGauge {
    #[entities]
    named: Entity,
    subject: Subject,
    attribute: OwnedKey<AttributeId>,
    maximum: Option<OwnedKey<AttributeId>>,
    gauge: Option<Gauge>,
    #[reflect(ignore)]
    ticket: Ticket,
}

/// Whose attribute a gauge shows, of the entity that it names.
#[derive(Reflect, Clone, Copy, Debug)]
enum Subject {
    Actor,
    Body,
}

impl AttributeGauge {
    /// Follows one actor.
    pub fn of_actor(actor: Entity, attribute: impl Key<AttributeId>) -> Self {
        Self::new(actor, Subject::Actor, attribute.to_ref())
    }

    /// Follows whichever [body](GameRealm::body) an owner has, through deaths and respawns.
    pub fn of_body(owner: Entity, attribute: impl Key<AttributeId>) -> Self {
        Self::new(owner, Subject::Body, attribute.to_ref())
    }

    /// Takes the maximum from this attribute, in place of the attribute's own `max`.
    #[must_use]
    pub fn out_of(self, maximum: impl Key<AttributeId>) -> Self {
        Self { maximum: Some(maximum.to_ref()), ticket: Ticket::default(), ..self }
    }

    /// The value, maximum and fraction. `None` while there is no such actor or attribute.
    pub fn get(&self) -> Option<Gauge> {
        self.gauge
    }

    /// The entity whose attribute it shows now.
    pub fn actor(&self, realm: &GameRealm) -> Option<Entity> {
        match self.subject {
            Subject::Actor => Some(self.named),
            Subject::Body => realm.body(self.named),
        }
    }

    /// The attribute that it shows.
    pub fn attribute(&self) -> &OwnedKey<AttributeId> {
        &self.attribute
    }

    fn new(named: Entity, subject: Subject, attribute: OwnedKey<AttributeId>) -> Self {
        Self { named, subject, attribute, maximum: None, gauge: None, ticket: Ticket::default() }
    }

    fn read(&self, realm: &GameRealm) -> Option<Gauge> {
        let actor = realm.actor(self.actor(realm)?).ok()?;
        let Some(maximum) = &self.maximum else { return actor.gauge(self.attribute.key()) };
        Some(Gauge::new(actor.attribute(self.attribute.key())?, actor.attribute(maximum.key())))
    }
}

impl Mirror for AttributeGauge {
    fn ticket(&mut self) -> &mut Ticket {
        &mut self.ticket
    }

    fn subjects(&self, realm: &GameRealm) -> [Option<Entity>; 2] {
        [Some(self.named), self.actor(realm).or(Some(ANY_NEWCOMER))]
    }

    fn copy(&mut self, realm: &GameRealm, _: Entity) -> bool {
        let gauge = self.read(realm);
        replace(&mut self.gauge, gauge)
    }
}
