//! A server and two clients in one process.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_panoply::net::RealmServer;
use bevy_panoply::panoply::net::Access;
use bevy_panoply::panoply::owner_of;
use bevy_panoply::prelude::*;
use bevy_panoply_replicon::{OwnedBy, PanoplyRepliconPlugin, client_id};
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use serde::{Deserialize, Serialize};

const PACK: &str = r#"
    attribute_sets.Combat.Armor = 0
    containers.bag = { type = "Container.Bag", slots = 4 }
    containers.worn = { type = "Container.Equipment", state = "Equipped", slots = 1 }
    items.helm.bonuses = { Armor = 10 }
    effects.blow.modifiers = [{ attribute = "IncomingDamage", value = 100 }]
    abilities.smite.target_effects = ["blow"]
    actors.rat.attribute_sets = ["Health"]
    actors.ground = { ability_system = false, containers = { bag = "bag" } }

    [actors.hero]
    attribute_sets = ["Health", "Combat"]
    abilities = ["smite"]
    containers = { bag = "bag", worn = "worn" }
    items = { bag = ["helm"] }
"#;

/// A component of the game's that replicon carries.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Mark(u8);

/// Hides an entity from the clients that are in another room.
#[derive(Component, PartialEq)]
#[component(immutable)]
struct Room(u8);

impl VisibilityFilter for Room {
    type ClientComponent = Self;
    type Scope = Entity;

    fn is_visible(&self, _: Entity, room: Option<&Self>) -> bool {
        room == Some(self)
    }
}

/// Hides only an entity's mark.
#[derive(Component)]
#[component(immutable)]
struct Masked;

impl VisibilityFilter for Masked {
    type ClientComponent = Self;
    type Scope = SingleComponent<Mark>;

    fn is_visible(&self, _: Entity, _: Option<&Self>) -> bool {
        false
    }
}

#[derive(Resource, Default)]
struct Told(Vec<String>);

fn peer() -> App {
    let plugin = PanoplyRepliconPlugin::default().seeing_past::<Masked>();
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        StatesPlugin,
        RepliconPlugins,
        PanoplyPlugin::default(),
        plugin,
    ))
    .configure_content(|content| content.toml("pack.toml", PACK))
    .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
    .replicate::<Mark>()
    .add_visibility_filter::<Room>()
    .add_visibility_filter::<Masked>()
    .init_resource::<Told>()
    .add_observer(|it: On<Refused>, mut told: ResMut<Told>| told.0.push(it.error.reason().into()))
    .add_observer(|it: On<ActorDied>, marks: Query<&Mark>, mut told: ResMut<Told>| {
        told.0.push(format!("{:?} died", marks.get(it.entity).ok()));
    })
    .add_observer(|it: On<ActorDespawned>, mut told: ResMut<Told>| {
        told.0.push(format!("{:?}", it.why))
    });
    app.finish();
    app.update();
    app
}

fn realm(app: &App) -> &GameRealm {
    app.world().resource()
}

fn marked(app: &mut App, mark: u8) -> Option<Entity> {
    let mut marks = app.world_mut().query::<(Entity, &Mark)>();
    marks.iter(app.world()).find(|it| it.1.0 == mark).map(|it| it.0)
}

fn told(app: &mut App) -> Vec<String> {
    std::mem::take(&mut app.world_mut().resource_mut::<Told>().0)
}

fn order(app: &mut App, mark: u8, queue: impl FnOnce(&mut EntityCommands)) {
    let entity = marked(app, mark).unwrap();
    queue(&mut app.world_mut().commands().entity(entity));
    app.world_mut().flush();
}

/// Moves the first pile of one marked entity's bag into a container of another.
fn take(app: &mut App, from: u8, (to, container): (u8, &str)) {
    let [giver, taker] = [from, to].map(|mark| marked(app, mark).unwrap());
    let realm = realm(app);
    let pile = realm.inventory().items(owner_of(realm.id(giver).unwrap())).next().unwrap().id();
    let transaction = Transaction::new().move_to(pile, realm.container(taker, container).unwrap());
    order(app, to, |it| _ = it.commit(transaction));
}

fn count<C: Component>(app: &mut App) -> usize {
    app.world_mut().query::<&C>().iter(app.world()).count()
}

/// Each client owns the hero that is marked with its number.
struct Party {
    server: App,
    clients: [App; 2],
}

impl Party {
    fn new() -> Self {
        let mut party = Self { server: peer(), clients: [peer(), peer()] };
        party.clients.iter_mut().for_each(|client| party.server.connect_client(client));
        party.spawn_heroes();
        party
    }

    fn spawn_heroes(&mut self) {
        for number in 0..2 {
            let owner = OwnedBy(self.connection(number));
            self.server.world_mut().spawn((Actor::new("hero"), Mark(number as u8), owner));
        }
        self.play(10);
    }

    fn connection(&self, number: usize) -> Entity {
        **self.clients[number].world().resource::<TestClientEntity>()
    }

    fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            self.server.update();
            for client in self
                .clients
                .iter_mut()
                .filter(|it| it.world().contains_resource::<TestClientEntity>())
            {
                self.server.exchange_with_client(client);
                client.update();
                self.server.exchange_with_client(client);
            }
        }
    }

    fn actors_on_clients(&self) -> [usize; 2] {
        self.clients.each_ref().map(|it| realm(it).system().actors().count())
    }
}

#[test]
fn each_actor_has_the_entity_that_replicon_brings_and_no_other() {
    let mut party = Party::new();
    let second = marked(&mut party.server, 1).unwrap();
    let id = realm(&party.server).id(second).unwrap();
    for client in &mut party.clients {
        assert_eq!(marked(client, 1), realm(client).entity(id));
        assert_eq!((count::<Actor>(client), count::<Mark>(client)), (2, 2));
    }
    assert_eq!(Vec::from_iter(realm(&party.clients[1]).replica().unwrap().owned()), [id]);
}

#[test]
fn a_command_is_predicted_carried_out_and_seen_by_the_other_client() {
    let mut party = Party::new();
    let armor = |app: &mut App| marked(app, 0).and_then(|it| realm(app).attribute(it, "Armor"));
    take(&mut party.clients[0], 0, (0, "worn"));
    assert_eq!((armor(&mut party.clients[0]), armor(&mut party.server)), (Some(10.0), Some(0.0)));
    party.play(6);
    assert_eq!((armor(&mut party.server), armor(&mut party.clients[1])), (Some(10.0), Some(10.0)));
}

#[test]
fn a_client_commands_only_what_it_owns_for_as_long_as_it_does() {
    let mut party = Party::new();
    let smite = |party: &mut Party| {
        let victim = marked(&mut party.clients[1], 1).unwrap();
        order(&mut party.clients[1], 0, |it| _ = it.activate("smite", [victim]));
        party.play(6);
        told(&mut party.clients[1])
    };
    assert_eq!(smite(&mut party), ["not_allowed"]);

    let new_owner = OwnedBy(party.connection(1));
    order(&mut party.server, 0, |it| _ = it.insert(new_owner));
    party.play(6);
    assert_eq!(realm(&party.clients[0]).replica().unwrap().owned().count(), 0);
    assert_eq!(smite(&mut party), ["Some(Mark(1)) died"]);
}

#[test]
fn an_actor_is_seen_while_its_entity_is() {
    let mut party = Party::new();
    let [first, second] = [0, 1].map(|number| party.connection(number));
    party.server.world_mut().entity_mut(first).insert(Room(7));
    party.server.world_mut().spawn((Actor::new("rat"), Mark(9), Room(7)));
    for _ in 0..8 {
        party.play(1);
        assert_eq!(party.actors_on_clients()[1], 2);
    }
    assert_eq!(party.actors_on_clients(), [3, 2]);

    party.server.world_mut().entity_mut(first).insert(Room(8));
    party.server.world_mut().entity_mut(second).insert(Room(7));
    party.play(8);
    assert_eq!(party.actors_on_clients(), [2, 3]);
    assert_eq!(
        (told(&mut party.clients[0]), marked(&mut party.clients[0], 9)),
        (vec!["OutOfSight".into()], None)
    );
    let rat = marked(&mut party.clients[1], 9).unwrap();
    assert_eq!(realm(&party.clients[1]).attribute(rat, "Health"), Some(100.0));
}

#[test]
fn an_actor_that_is_hidden_for_a_moment_comes_back_even_if_it_is_the_clients_own() {
    for (mark, frames_hidden) in [(0, 2), (0, 80), (1, 1), (1, 2), (1, 5)] {
        let mut party = Party::new();
        order(&mut party.server, mark, |it| _ = it.insert(Room(1)));
        (0..frames_hidden).for_each(|_| party.server.update());
        party.play(usize::from(mark == 0) * frames_hidden);
        order(&mut party.server, mark, |it| _ = it.remove::<Room>());
        party.server.update();
        party.play(80);
        let client = &mut party.clients[0];
        let health = marked(client, mark).and_then(|it| realm(client).attribute(it, "Health"));
        assert_eq!((health, count::<Actor>(client)), (Some(100.0), 2), "{mark}, {frames_hidden}");
    }
}

#[test]
fn an_actor_whose_entity_is_disabled_is_still_seen() {
    let mut party = Party::new();
    order(&mut party.server, 1, |it| _ = it.insert(Disabled));
    party.play(8);
    assert_eq!((party.actors_on_clients(), told(&mut party.clients[0])), ([2, 2], vec![]));
}

#[test]
fn a_filter_of_components_that_is_named_hides_no_actor() {
    let mut party = Party::new();
    party.server.world_mut().spawn((Actor::new("rat"), Mark(9), Masked));
    party.play(8);
    assert_eq!((party.actors_on_clients(), count::<Actor>(&mut party.clients[0])), ([3, 3], 3));
    assert_eq!(marked(&mut party.clients[0], 9), None);
}

#[test]
fn a_death_is_told_while_the_entity_is_whole_though_the_server_buries_at_once() {
    let mut party = Party::new();
    party.server.add_observer(|died: On<ActorDied>, mut commands: Commands| {
        _ = commands.entity(died.entity).bury()
    });
    party.server.world_mut().spawn((Actor::new("rat"), Mark(9)));
    party.play(8);
    order(&mut party.server, 9, |it| _ = it.apply_effect("blow", None));
    party.play(8);
    for client in &mut party.clients {
        assert_eq!(told(client), ["Some(Mark(9)) died", "Despawned"]);
        assert_eq!(marked(client, 9), None);
    }
}

#[test]
fn loot_and_an_opened_bag_reach_the_clients() {
    let mut party = Party::new();
    let (first, second) = (marked(&mut party.server, 0).unwrap(), client_id(party.connection(1)));
    let bag = realm(&party.server).container(first, "bag").unwrap();
    party
        .server
        .world_mut()
        .resource_mut::<RealmServer>()
        .client_mut(second)
        .unwrap()
        .open(bag, Access::Use);
    party.play(6);
    take(&mut party.clients[1], 0, (1, "worn"));
    party.play(6);
    assert_eq!(realm(&party.server).inventory().container(bag).unwrap().pile_count(), 0);

    let hero = marked(&mut party.server, 1).unwrap();
    let drop = GroundDrop::all_of(realm(&party.server).id(hero).unwrap());
    order(&mut party.server, 1, |it| _ = it.drop_on_ground(drop));
    party.play(8);
    let realm = realm(&party.clients[0]);
    let ground = realm.grounds().next().unwrap().actor();
    assert_eq!(
        (realm.entity(ground).is_some(), realm.inventory().items(owner_of(ground)).count()),
        (true, 2)
    );
}

#[test]
fn clients_follow_the_server_into_its_next_game() {
    let mut party = Party::new();
    take(&mut party.clients[0], 0, (0, "worn"));
    party.play(1);
    party.server.world_mut().resource_mut::<GameRealm>().restart();
    party.server.world_mut().spawn((Actor::new("rat"), Mark(9)));
    party.spawn_heroes();
    party.play(10);
    for (number, client) in party.clients.iter_mut().enumerate() {
        let (rat, hero) = (marked(client, 9).unwrap(), marked(client, number as u8).unwrap());
        assert_eq!((count::<Actor>(client), count::<Mark>(client)), (3, 3));
        assert_eq!([rat, hero].map(|it| realm(client).attribute(it, "Armor")), [None, Some(0.0)]);
        assert_eq!(realm(client).replica().unwrap().owned().next(), realm(client).id(hero).ok());
    }
}

#[test]
fn a_client_that_leaves_has_an_empty_realm_and_can_come_back() {
    let mut party = Party::new();
    let id = client_id(party.connection(0));
    party.server.disconnect_client(&mut party.clients[0]);
    party.clients[0].update();
    assert!(party.server.world().resource::<RealmServer>().stats(id).is_none());
    assert!(realm(&party.clients[0]).replica().is_none());
    assert_eq!((party.actors_on_clients(), count::<Mark>(&mut party.clients[0])), ([0, 2], 0));

    party.server.connect_client(&mut party.clients[0]);
    party.play(10);
    assert_eq!((party.actors_on_clients(), count::<Actor>(&mut party.clients[0])), ([2, 2], 2));
}
