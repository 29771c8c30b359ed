//! A server and two clients in one process, 200 ms apart over links that lose a tenth.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_panoply::net::{
    ClientId, FromClient, FromServer, RealmServer, Replica, ToClient, ToServer,
};
use bevy_panoply::panoply::ActorId;
use bevy_panoply::panoply::net::LossyLink;
use bevy_panoply::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

const TICK: Duration = Duration::from_micros(15_625);

pub(crate) struct Peer(App);

#[derive(Resource)]
struct Heard<E>(Vec<E>);

impl Peer {
    pub(crate) fn new(plugin: PanoplyPlugin) -> Self {
        fn listen<E: Event + Clone>(app: &mut App) {
            app.insert_resource(Heard::<E>(Vec::new()));
            app.add_observer(|event: On<E>, mut heard: ResMut<Heard<E>>| {
                heard.0.push(event.event().clone())
            });
        }
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugin, crate::game::plugin))
            .add_plugins((
                listen::<ActorMessage>,
                listen::<ActorDied>,
                listen::<ActorDespawned>,
                listen::<Refused>,
            ))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .update();
        Self(app)
    }

    pub(crate) fn app(&mut self) -> &mut App {
        &mut self.0
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub(crate) fn realm(&self) -> &GameRealm {
        self.0.world().resource()
    }

    pub(crate) fn entity(&self, actor: ActorId) -> Entity {
        self.realm().entity(actor).expect("the actor has an entity here")
    }

    pub(crate) fn get<C: Component>(&self, actor: ActorId) -> &C {
        self.0.world().get(self.entity(actor)).expect("the entity has the component")
    }

    /// Gives commands to an actor's entity.
    pub(crate) fn order(&mut self, actor: ActorId, give: impl FnOnce(&mut EntityCommands)) {
        let entity = self.entity(actor);
        give(&mut self.world().commands().entity(entity));
        self.world().flush();
    }

    /// Takes the events of a kind.
    pub(crate) fn heard<E: Event>(&mut self) -> Vec<E> {
        std::mem::take(&mut self.world().resource_mut::<Heard<E>>().0)
    }

    pub(crate) fn join(&mut self) {
        let replica = Replica::new(self.realm().content().clone());
        self.world().resource_mut::<GameRealm>().join(replica);
    }

    fn sent<M: Message>(&mut self) -> Vec<M> {
        self.world().resource_mut::<Messages<M>>().drain().collect()
    }
}

pub(crate) struct Table {
    pub(crate) server: Peer,
    pub(crate) clients: [Peer; 2],
    /// For each client: up, and down.
    links: [[LossyLink; 2]; 2],
    pub(crate) is_server_running: bool,
}

impl Table {
    pub(crate) fn new(mut server: Peer, clients: [Peer; 2]) -> Self {
        let host = RealmServer::new(server.realm());
        server.world().insert_resource(host);
        let links = [[1, 2], [3, 4]]
            .map(|seeds| seeds.map(|seed| LossyLink::new(seed).loss(0.1).delay(5..=7)));
        Self { server, clients, links, is_server_running: true }
    }

    pub(crate) fn host(&mut self) -> Mut<'_, RealmServer> {
        self.server.world().resource_mut()
    }

    pub(crate) fn peers(&mut self) -> impl Iterator<Item = &mut Peer> {
        [&mut self.server].into_iter().chain(&mut self.clients)
    }

    pub(crate) fn play(&mut self, seconds: u32) {
        (0..seconds * 64).for_each(|_| self.frame());
    }

    fn frame(&mut self) {
        for ((client, [up, down]), id) in self.clients.iter_mut().zip(&mut self.links).zip(0..) {
            client.world().write_message_batch(down.deliver().into_iter().map(FromServer::new));
            client.0.update();
            client.sent::<ToServer>().into_iter().for_each(|message| up.send(message.bytes));
            let arrived =
                up.deliver().into_iter().map(|bytes| FromClient::new(ClientId::new(id), bytes));
            self.server.world().write_message_batch(arrived);
        }
        if self.is_server_running {
            self.server.0.update();
        }
        for message in self.server.sent::<ToClient>() {
            self.links[message.client.get() as usize][1].send(message.bytes);
        }
    }
}
