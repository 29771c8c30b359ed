//! Child entities for what is worn and held.

use std::any::Any;
use std::collections::BTreeMap;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use panoply::{
    ActorId, BadTag, Content, ItemId, ItemKind, ItemView, Key, Observer, ObserverHandler,
    PlacementFilter, PlacementFilterDef, Tag, owner_of,
};

use crate::GameRealm;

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
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = start, on_remove = stop)]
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
/// When the item gets another state or tagged slot, the owner another body, or the game another
/// pack, a new entity takes this one's place, so that one observer covers every case. For any other
/// change to the item, such as a counter's, this component is marked `Changed`.
#[derive(Component, Debug)]
pub struct ItemVisual {
    owner: Entity,
    item: ItemId,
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
        self.content.catalog().inventory().items().get(self.kind)?.fragments().get()
    }

    /// Whether the item is in this state, such as `Held`.
    pub fn is_in_state(&self, state: impl Key<Tag>) -> bool {
        let wanted = self.content.catalog().inventory().state_tag(state);
        wanted.is_ok_and(|wanted| self.matches(self.pose.state, wanted))
    }

    /// Whether its slot has this tag, such as `Slot.Hand`, or a child of it.
    pub fn is_in_slot(&self, tag: impl Key<Tag>) -> bool {
        let wanted = self.content.catalog().abilities().tags().get(tag);
        self.pose.slot.zip(wanted).is_some_and(|(slot, wanted)| self.matches(slot, wanted))
    }

    fn matches(&self, held: Tag, wanted: Tag) -> bool {
        self.content.catalog().abilities().tags().matches(held, wanted)
    }
}

/// What an [`EquipmentVisuals`] shows now.
#[derive(Component, Default)]
#[component(on_discard = undress)]
pub(crate) struct Wardrobe {
    fitting: Option<Fitting>,
    observer: Option<Observer>,
    shown: BTreeMap<ItemId, (Entity, Pose)>,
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
    shown.into_values().for_each(|(visual, _)| world.commands().entity(visual).try_despawn());
}

pub(crate) fn follow(
    realm: Res<GameRealm>,
    owners: Query<(Entity, &EquipmentVisuals, &mut Wardrobe)>,
    mut commands: Commands,
) {
    for (entity, visuals, wardrobe) in owners {
        let Wardrobe { fitting, observer, shown } = wardrobe.into_inner();
        let now = realm.id(entity).ok().zip(realm.body(entity));
        let now = now.map(|(owner, body)| Fitting { owner, body, pack: realm.packs });
        if std::mem::replace(fitting, now) != now {
            for (visual, _) in std::mem::take(shown).into_values() {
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
        if let (Some(Fitting { body, .. }), Some(observer)) = (now, observer) {
            let (commands, content) = (commands.reborrow(), realm.content());
            let mut dresser = Dresser { commands, content, owner: entity, body, shown };
            observer.sync(realm.inventory(), &mut dresser);
        }
    }
}

struct Dresser<'a> {
    commands: Commands<'a, 'a>,
    content: &'a Content,
    owner: Entity,
    body: Entity,
    shown: &'a mut BTreeMap<ItemId, (Entity, Pose)>,
}

impl ObserverHandler for Dresser<'_> {
    fn entered(&mut self, item: ItemView) {
        let (owner, content, pose) = (self.owner, self.content.clone(), Pose::of(item));
        let visual = ItemVisual { owner, item: item.id(), kind: item.kind(), pose, content };
        let visual = self.commands.spawn((visual, ChildOf(self.body))).id();
        self.shown.insert(item.id(), (visual, pose));
    }

    fn changed(&mut self, item: ItemView) {
        match self.shown.get(&item.id()) {
            Some(&(visual, pose)) if pose == Pose::of(item) => {
                self.commands.queue(move |world: &mut World| {
                    if let Some(mut visual) = world.get_mut::<ItemVisual>(visual) {
                        visual.set_changed();
                    }
                });
            }
            _ => {
                self.left(item.id());
                self.entered(item);
            }
        }
    }

    fn left(&mut self, item: ItemId) {
        if let Some((visual, _)) = self.shown.remove(&item) {
            self.commands.entity(visual).try_despawn();
        }
    }
}
