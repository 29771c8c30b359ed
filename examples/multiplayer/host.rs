//! The dedicated server.

use std::collections::HashMap;
use std::net::UdpSocket;
use std::time::Duration;

use panoply::net::{Access, ClientId, Server};
use panoply::{ActorId, ContainerId, Realm};
use renet::{ConnectionConfig, DisconnectReason, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use super::game::{self, CHANNEL, Result};

pub(crate) struct Host {
    pub(crate) realm: Realm,
    server: Server,
    chest: ContainerId,
    players: HashMap<u64, ActorId>,
    renet: RenetServer,
    transport: NetcodeServerTransport,
}

impl Host {
    pub(crate) fn new(socket: UdpSocket) -> Result<Self> {
        let mut realm = Realm::new(game::content()?);
        realm.spawn("ogre")?;
        let chest = realm.spawn("chest")?;
        let config = ServerConfig {
            current_time: game::now()?,
            max_clients: 16,
            protocol_id: game::PROTOCOL_ID,
            public_addresses: vec![socket.local_addr()?],
            authentication: ServerAuthentication::Unsecure,
        };
        Ok(Self {
            server: Server::new(&realm),
            chest: realm.container(chest, "loot")?,
            realm,
            players: HashMap::new(),
            renet: RenetServer::new(ConnectionConfig::default()),
            transport: NetcodeServerTransport::new(config, socket)?,
        })
    }

    pub(crate) fn frame(&mut self, elapsed: Duration) -> Result {
        self.renet.update(elapsed);
        self.transport.update(elapsed, &mut self.renet)?;
        while let Some(event) = self.renet.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => self.welcome(client_id)?,
                ServerEvent::ClientDisconnected { client_id, reason } => {
                    self.see_off(client_id, reason)?
                }
            }
        }
        for client in self.renet.clients_id() {
            self.listen_to(client);
        }

        self.realm.tick(elapsed)?;
        self.realm.drain_events().for_each(drop);

        for (client, message) in self.server.update(&self.realm) {
            self.renet.send_message(client.get(), CHANNEL, message);
        }
        self.transport.send_packets(&mut self.renet);
        Ok(())
    }

    /// Each newcomer finds a sword in the chest, and an ogre that is alive.
    fn welcome(&mut self, client: u64) -> Result {
        let player = self.realm.spawn("player")?;
        self.players.insert(client, player);
        self.server.connect(ClientId::new(client)).own(player).open(self.chest, Access::Use);
        if let Err(refusal) = self.realm.give(self.chest, "sword", 1) {
            println!("the chest takes no further sword: {refusal}");
        }
        if let Some(ogre) = game::ogre(&self.realm)
            .filter(|&ogre| self.realm.attribute(ogre, "Health") == Some(0.0))
        {
            self.realm.actor_mut(ogre)?.set_base("Health", 300.0)?;
        }
        println!("client {client} joins as {player}");
        Ok(())
    }

    fn see_off(&mut self, client: u64, reason: DisconnectReason) -> Result {
        let sent = self.server.stats(ClientId::new(client)).map_or(0, |stats| stats.bytes_sent);
        self.server.disconnect(ClientId::new(client));
        if let Some(player) = self.players.remove(&client) {
            self.realm.despawn(player)?;
        }
        println!("client {client} leaves after {sent} bytes: {reason}");
        Ok(())
    }

    fn listen_to(&mut self, client: u64) {
        while let Some(message) = self.renet.receive_message(client, CHANNEL) {
            if let Err(refusal) =
                self.server.receive(&mut self.realm, ClientId::new(client), &message)
            {
                println!("client {client}: {refusal}");
            }
        }
    }
}
