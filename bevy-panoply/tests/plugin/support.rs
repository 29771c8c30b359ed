//! An app that a test drives frame by frame.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_panoply::net::NetMessage;
use bevy_panoply::panoply::{AbilityRun, Behavior, ContainerId, ContentBuilder, Realm};
use bevy_panoply::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

pub(crate) const PACK: &str = include_str!("pack.toml");
pub(crate) const TICK: Duration = Duration::from_millis(100);

#[derive(serde::Deserialize)]
pub(crate) struct Mesh(pub(crate) String);

/// Runs until its input is let go.
struct Hold;

impl Behavior for Hold {
    fn activate(&self, run: &mut AbilityRun<'_>) {
        run.wait_for_release();
    }

    fn resume(&self, run: &mut AbilityRun<'_>) {
        run.end();
    }
}

pub(crate) fn register_code(content: &mut ContentBuilder) -> &mut ContentBuilder {
    content.fragment::<Mesh>("mesh").behavior("hold", Hold)
}

/// The messages that a reader in `Update` has got.
#[derive(Resource)]
struct Heard<M>(Vec<M>);

pub(crate) struct Game {
    pub(crate) app: App,
}

impl Game {
    /// With the pack loaded.
    pub(crate) fn new() -> Self {
        let mut game = Self::loading();
        game.frame(0);
        game
    }

    /// The pack loads in its first frame.
    pub(crate) fn loading() -> Self {
        let mut game = Self::with(App::new(), PanoplyPlugin::default());
        game.app.configure_content(|content| content.toml("pack.toml", PACK));
        game
    }

    pub(crate) fn with(mut app: App, plugin: PanoplyPlugin) -> Self {
        app.configure_content(register_code)
            .add_plugins((TimePlugin, plugin))
            .insert_resource(Time::<Fixed>::from_duration(TICK));
        app.world_mut().resource_mut::<Time<bevy_time::Virtual>>().set_max_delta(TICK * 100);
        let mut game = Self { app };
        game.listen::<ActorSpawned>().listen::<ActorDespawned>().listen::<Refused>();
        game.listen::<ActorMessage>().listen::<InventoryMessage>().listen::<NetMessage>();
        game.listen::<PackLoaded>().listen::<PackRejected>();
        game
    }

    pub(crate) fn listen<M: Message + Clone>(&mut self) -> &mut Self {
        let note = |mut new: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(new.read().cloned());
        };
        self.app.insert_resource(Heard::<M>(Vec::new())).add_systems(Update, note);
        self
    }

    /// The messages since it was last asked.
    pub(crate) fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Heard<M>>().0)
    }

    /// From now on, each actor's entity gets its archetype as its `Name`.
    pub(crate) fn name_by_archetype(&mut self) {
        self.app.add_observer(
            |it: On<ActorSpawned>, realm: Res<GameRealm>, mut commands: Commands| {
                let actor = realm.actor(it.entity).unwrap();
                let name = actor.catalog().archetypes().name(actor.archetype().unwrap());
                commands.entity(it.entity).insert(Name::new(name.to_owned()));
            },
        );
    }

    pub(crate) fn refusals(&mut self) -> Vec<(Entity, String)> {
        let refusals = self.heard::<Refused>().into_iter();
        refusals.map(|refused| (refused.entity, refused.error.reason().into())).collect()
    }

    /// Runs one frame that has this many fixed ticks.
    pub(crate) fn frame(&mut self, ticks: u32) {
        self.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(ticks)).update();
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn realm(&self) -> &GameRealm {
        self.app.world().resource()
    }

    pub(crate) fn realm_mut(&mut self) -> &mut GameRealm {
        self.world().resource_mut::<GameRealm>().into_inner()
    }

    pub(crate) fn authority(&mut self) -> &mut Realm {
        self.realm_mut().authority().unwrap()
    }

    pub(crate) fn spawn(&mut self, archetype: &str) -> Entity {
        self.world().spawn(Actor::new(archetype)).id()
    }

    pub(crate) fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub(crate) fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    /// Queues commands for an entity, and applies them.
    pub(crate) fn order(&mut self, entity: Entity, queue: impl FnOnce(&mut EntityCommands)) {
        queue(&mut self.world().commands().entity(entity));
        self.world().flush();
    }

    pub(crate) fn commit(&mut self, entity: Entity, transaction: Transaction) {
        self.order(entity, |entity| _ = entity.commit(transaction));
    }

    pub(crate) fn container(&self, entity: Entity, name: &str) -> ContainerId {
        self.realm().container(entity, name).unwrap()
    }

    pub(crate) fn give(&mut self, entity: Entity, container: &str, item: &str) -> ItemId {
        self.order(entity, |entity| _ = entity.give(container, item));
        let container = self.realm().inventory().container(self.container(entity, container));
        container.unwrap().items().map(|item| item.id()).max().unwrap()
    }

    pub(crate) fn attribute(&self, entity: Entity, attribute: &str) -> Option<f64> {
        self.realm().attribute(entity, attribute)
    }

    pub(crate) fn actors(&self) -> usize {
        self.realm().system().actors().count()
    }

    /// The entity and the mesh of each visual on a body.
    pub(crate) fn visuals(&self, body: Entity) -> Vec<(Entity, String)> {
        let children = self.app.world().get::<Children>(body).into_iter().flatten();
        let mesh = |child| self.get::<ItemVisual>(child).fragment::<Mesh>().unwrap().0.clone();
        children.map(|&child| (child, mesh(child))).collect()
    }

    pub(crate) fn meshes(&self, body: Entity) -> Vec<String> {
        self.visuals(body).into_iter().map(|(_, mesh)| mesh).collect()
    }
}

/// Counts how often a system in `Update` finds a `C` changed.
#[derive(Resource)]
struct Changes<C>(usize, std::marker::PhantomData<C>);

impl Game {
    pub(crate) fn watch<C: Component>(&mut self) {
        let count = |changed: Query<(), Changed<C>>, mut changes: ResMut<Changes<C>>| {
            changes.0 += changed.iter().count();
        };
        self.app.insert_resource(Changes::<C>(0, Default::default())).add_systems(Update, count);
    }

    /// Since it was last asked.
    pub(crate) fn changes<C: Component>(&mut self) -> usize {
        std::mem::take(&mut self.world().resource_mut::<Changes<C>>().0)
    }
}
