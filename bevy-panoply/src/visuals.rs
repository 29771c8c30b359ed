//! Child entities for what is worn and held.

mod derived;

use std::any::Any;
use std::collections::BTreeMap;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use derived::Derived;
use panoply::{
    ActorId, BadTag, Content, ItemId, ItemKind, ItemView, Key, Observer, ObserverHandler,
    PlacementFilter, PlacementFilterDef, Realm, Tag, owner_of,
};

use crate::GameRealm;
use crate::watch::{ANY_NEWCOMER, Due, Ticket, Watch, wake};

/// Keeps one [`ItemVisual`] for each item that its entity wears or holds, as a child of whichever
/// [body](GameRealm::body) that entity has now. If the game despawns the visuals itself, as when it
/// swaps a model, inserting this again brings them back.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_panoply::prelude::*;
/// # #[derive(Component)] struct Model(String);
/// #[derive(serde::Deserialize)]
/// struct MeshPath(String);
///
/// fn dress(added: On<Add, ItemVisual>, visuals: Query<&ItemVisual>, mut commands: Commands) {
///     if let Ok(visual) = visuals.get(added.entity)
///         && let Some(MeshPath(path)) = visual.fragment()
///     {
///         commands.entity(added.entity).insert(Model(path.clone()));
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[component(immutable, on_insert = start, on_remove = stop)]
#[reflect(Component, Clone, Default)]
pub struct EquipmentVisuals {
    containers: Vec<String>,
    slots: Vec<String>,
    states: Vec<String>,
}

/// Shows items in the states `Equipped` and `Held`, wherever they are.
impl Default for EquipmentVisuals {
    fn default() -> Self {
        Self { containers: Vec::new(), slots: Vec::new(), states: names(["Equipped", "Held"]) }
    }
}

/// The filters are those of a grant: each passes if it is empty or any entry matches.
impl EquipmentVisuals {
    /// Shows only items in containers of these types.
    #[must_use]
    pub fn containers(self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { containers: names(tags), ..self }
    }

    /// Shows only items with one of these as their slot's tag or a dynamic tag.
    #[must_use]
    pub fn slots(self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { slots: names(tags), ..self }
    }

    /// Shows items in these states, in place of `Equipped` and `Held`.
    #[must_use]
    pub fn states(self, states: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { states: names(states), ..self }
    }

    fn filter(&self, content: &Content) -> Result<PlacementFilter, BadTag> {
        let def = PlacementFilterDef::new().containers(&self.containers).slots(&self.slots);
        PlacementFilter::new(content.catalog().inventory(), &def.states(&self.states))
    }
}

fn names(names: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

/// One item on a body. The game adds the mesh or the sprite, in an observer of `Add`.
///
/// When the item gets another definition, state or tagged slot, the owner another body, or the game
/// another pack, a new entity takes this one's place, so that one observer covers every case. For
/// any other change to the item, this component is marked `Changed`. That includes its cell, its
/// counters, its affixes, a stat that a gem changes, and whether it or an item that it inherits
/// from is [switched on](panoply::Realm::is_usable).
#[derive(Component, Reflect, Debug)]
#[reflect(Component)]
pub struct ItemVisual {
    owner: Entity,
    item: ItemId,
    /// A copy that is made by reflection has none.
    #[reflect(ignore)]
    look: Option<Look>,
}

#[derive(Debug)]
struct Look {
    kind: ItemKind,
    pose: Pose,
    content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pose {
    state: Tag,
    slot: Option<Tag>,
}

impl Pose {
    fn of(item: ItemView) -> Self {
        // A gem's placement is that of the sword that it is set in.
        Self { state: item.state(), slot: item.placement().and_then(|it| it.slot_tag()) }
    }
}

impl ItemVisual {
    /// The entity that owns the item.
    pub fn owner(&self) -> Entity {
        self.owner
    }

    /// The item.
    pub fn item(&self) -> ItemId {
        self.item
    }

    /// The fragment of this type that the item's definition has.
    pub fn fragment<T: Any>(&self) -> Option<&T> {
        let look = self.look.as_ref()?;
        look.content.catalog().inventory().items().get(look.kind)?.fragments().get()
    }

    /// Whether the item is in this state, such as `Held`.
    pub fn is_in_state(&self, state: impl Key<Tag>) -> bool {
        let Some(look) = &self.look else { return false };
        let wanted = look.content.catalog().inventory().state_tag(state);
        wanted.is_ok_and(|wanted| look.matches(look.pose.state, wanted))
    }

    /// Whether its slot has this tag, such as `Slot.Hand`, or a child of it.
    pub fn is_in_slot(&self, tag: impl Key<Tag>) -> bool {
        let Some(look) = &self.look else { return false };
        let wanted = look.content.catalog().abilities().tags().get(tag);
        look.pose.slot.zip(wanted).is_some_and(|(slot, wanted)| look.matches(slot, wanted))
    }
}

impl Look {
    fn matches(&self, held: Tag, wanted: Tag) -> bool {
        self.content.catalog().abilities().tags().matches(held, wanted)
    }
}

/// What an [`EquipmentVisuals`] shows now.
#[derive(Component, Default)]
#[component(on_insert = wake, on_discard = undress)]
pub(crate) struct Wardrobe {
    fitting: Option<Fitting>,
    observer: Option<Observer>,
    shown: BTreeMap<ItemId, Shown>,
    /// When what is derived was last compared.
    compared: Option<Versions>,
    ticket: Ticket,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Versions {
    /// The realm's epoch, and the owner's version in it.
    items: (u64, u64),
    wearer: Option<u64>,
}

struct Shown {
    visual: Entity,
    pose: Pose,
    derived: Derived,
}

/// When any of this changes, every visual is made again.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Fitting {
    owner: ActorId,
    body: Entity,
    pack: u64,
}

fn start(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).try_insert(Wardrobe::default());
}

fn stop(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).try_remove::<Wardrobe>();
}

fn undress(mut world: DeferredWorld, context: HookContext) {
    let Some(mut wardrobe) = world.get_mut::<Wardrobe>(context.entity) else { return };
    let shown = std::mem::take(&mut wardrobe.shown);
    shown.into_values().for_each(|it| world.commands().entity(it.visual).try_despawn());
}

pub(crate) fn follow(
    realm: Res<GameRealm>,
    mut watch: ResMut<Watch>,
    mut owners: Query<(Entity, &EquipmentVisuals, &mut Wardrobe), Allow<Disabled>>,
    mut commands: Commands,
) {
    let Watch { due, have_items_changed, followers, .. } = &mut *watch;
    let due = if *have_items_changed { &Due::All } else { &*due };
    due.visit(&mut owners, |(entity, visuals, wardrobe)| {
        let Wardrobe { fitting, observer, shown, compared, ticket } = wardrobe.into_inner();
        followers.enlist(ticket, entity, [None, realm.body(entity).or(Some(ANY_NEWCOMER))]);
        let now = realm.id(entity).ok().zip(realm.body(entity));
        let now = now.map(|(owner, body)| Fitting { owner, body, pack: realm.packs });
        if std::mem::replace(fitting, now) != now {
            for Shown { visual, .. } in std::mem::take(shown).into_values() {
                commands.entity(visual).try_despawn();
            }
            *observer = now.and_then(|now| match visuals.filter(realm.content()) {
                Ok(filter) => Some(Observer::filtered(owner_of(now.owner), filter)),
                Err(error) => {
                    tracing::error!("entity {entity} shows no equipment: {error}");
                    None
                }
            });
        }
        if let (Some(Fitting { owner, body, .. }), Some(observer)) = (now, observer) {
            let commands = commands.reborrow();
            let mut dresser = Dresser { commands, realm: &realm, owner: entity, body, shown };
            observer.sync(realm.inventory(), &mut dresser);
            let versions = Versions {
                items: (realm.epoch, realm.inventory().version(owner_of(owner))),
                wearer: realm.actor(body).ok().map(|body| body.version()),
            };
            let before = compared.replace(versions);
            if before != Some(versions) {
                dresser.compare_derived(before.is_none_or(|it| it.items != versions.items));
            }
        }
    });
}

struct Dresser<'a> {
    commands: Commands<'a, 'a>,
    realm: &'a Realm,
    owner: Entity,
    body: Entity,
    shown: &'a mut BTreeMap<ItemId, Shown>,
}

impl Dresser<'_> {
    fn compare_derived(&mut self, items_changed: bool) {
        for (&id, shown) in self.shown.iter_mut() {
            if let Some(item) = self.realm.inventory().item(id)
                && shown.derived.refresh(self.realm, item, items_changed)
            {
                self.commands.queue(mark_changed(shown.visual));
            }
        }
    }
}

fn mark_changed(visual: Entity) -> impl Command {
    move |world: &mut World| {
        if let Some(mut visual) = world.get_mut::<ItemVisual>(visual) {
            visual.set_changed();
        }
    }
}

impl ObserverHandler for Dresser<'_> {
    fn entered(&mut self, item: ItemView) {
        let (owner, content, pose) = (self.owner, self.realm.content().clone(), Pose::of(item));
        let look = Some(Look { kind: item.kind(), pose, content });
        let visual = ItemVisual { owner, item: item.id(), look };
        let visual = self.commands.spawn((visual, ChildOf(self.body))).id();
        let derived = Derived::of(self.realm, item);
        self.shown.insert(item.id(), Shown { visual, pose, derived });
    }

    fn changed(&mut self, item: ItemView) {
        match self.shown.get(&item.id()) {
            Some(shown) if shown.pose == Pose::of(item) => {
                self.commands.queue(mark_changed(shown.visual));
            }
            _ => {
                self.left(item.id());
                self.entered(item);
            }
        }
    }

    fn left(&mut self, item: ItemId) {
        if let Some(Shown { visual, .. }) = self.shown.remove(&item) {
            self.commands.entity(visual).try_despawn();
        }
    }
}
