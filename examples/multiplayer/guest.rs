//! A client that plays by itself.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use panoply::net::{Replica, ReplicaEvent, Request};
use panoply::{Activation, ActorEvent, Transaction};
use renet::{ConnectionConfig, RenetClient};
use renet_netcode::{ClientAuthentication, NetcodeClientTransport};

use super::game::{self, CHANNEL, Result};

pub(crate) struct Guest {
    pub(crate) replica: Replica,
    renet: RenetClient,
    transport: NetcodeClientTransport,
}

impl Guest {
    pub(crate) fn new(server_addr: SocketAddr, client_id: u64) -> Result<Self> {
        let local =
            if server_addr.ip().is_loopback() { server_addr.ip() } else { [0, 0, 0, 0].into() };
        let protocol_id = game::PROTOCOL_ID;
        let authentication =
            ClientAuthentication::Unsecure { protocol_id, client_id, server_addr, user_data: None };
        Ok(Self {
            replica: Replica::new(game::content()?),
            renet: RenetClient::new(ConnectionConfig::default()),
            transport: NetcodeClientTransport::new(
                game::now()?,
                authentication,
                UdpSocket::bind((local, 0))?,
            )?,
        })
    }

    pub(crate) fn frame(&mut self, elapsed: Duration) -> Result {
        self.renet.update(elapsed);
        self.transport.update(elapsed, &mut self.renet)?;
        self.replica.tick(elapsed);
        while let Some(message) = self.renet.receive_message(CHANNEL) {
            self.replica.receive(&message)?;
        }

        if let Some(request) = self.next_move() {
            self.replica.request(request)?;
        }
        self.narrate();

        if let Some(message) = self.replica.outgoing() {
            self.renet.send_message(CHANNEL, message);
        }
        Ok(self.transport.send_packets(&mut self.renet)?)
    }

    /// This reads the replica, predictions and all, so it never asks for the same thing twice.
    fn next_move(&self) -> Option<Request> {
        let (realm, me) = (self.replica.realm(), self.replica.owned().next()?);
        let (inventory, hand) = (realm.inventory(), realm.container(me, "hand").ok()?);
        if inventory.container(hand)?.pile_count() == 0 {
            let chest =
                inventory.owners().find_map(|owner| inventory.find_container(owner, "loot"))?;
            let sword = inventory.container(chest)?.items().next()?;
            return Some(Transaction::new().equip(sword.id(), hand).into());
        }
        let strike = Activation::new("strike").target(game::ogre(realm)?);
        let can_strike = realm.can_activate(me, strike.clone()).is_ok();
        (can_strike && !self.has_won()).then(|| Request::activate(me, strike))
    }

    fn narrate(&mut self) {
        let catalog = self.replica.realm().system().catalog().clone();
        for event in self.replica.drain_events() {
            match event {
                ReplicaEvent::Connected => println!("connected"),
                ReplicaEvent::Rejected { reason, .. } => println!("the server says no: {reason}"),
                ReplicaEvent::Actor(ActorEvent::DamageReceived { damage, .. }) => {
                    println!("a blow of {}", damage.amount);
                }
                ReplicaEvent::Actor(ActorEvent::AttributeChanged {
                    attribute,
                    new: Some(new),
                    ..
                }) if catalog.attributes().id("Health") == Some(attribute) => {
                    println!("the ogre has {new} health");
                }
                _ => {}
            }
        }
    }

    pub(crate) fn has_won(&self) -> bool {
        let realm = self.replica.realm();
        game::ogre(realm).is_some_and(|ogre| realm.attribute(ogre, "Health") == Some(0.0))
    }

    pub(crate) fn leave(mut self) {
        self.transport.disconnect();
    }
}
