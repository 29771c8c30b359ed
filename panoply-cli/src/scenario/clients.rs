//! Clients, their requests and their replicas, over a network that loses nothing.

use std::time::Duration;

use gameplay_tags::__private::same_name;
use panoply::net::{
    ClientId, MessageError, Replica, ReplicaEvent, Request, RequestError, RequestId, Server,
};
use panoply::{ItemId, Realm};

use super::parse::Phrase;
use super::session::Session;
use super::statement::{ClientCommand, Statement};
use super::world::{EventTally, World};
use super::{ErrorKind, Failure, Fault, Refusal};

/// The server's side and every client, in the order that they connected.
#[derive(Debug)]
pub(super) struct Network {
    server: Server,
    clients: Vec<Client>,
    /// The clients get the server's new content at the next `sync`.
    pub(super) has_new_content: bool,
    /// The client that has had a hand in the open transaction, and so commits it.
    pub(super) transacting: Option<String>,
}

#[derive(Debug)]
struct Client {
    name: String,
    replica: Replica,
    asked: Vec<Asked>,
    /// Scenarios count the events of the server alone.
    events: EventTally,
}

/// A request that waits for its answer.
#[derive(Debug)]
struct Asked {
    /// `None` while it waits for a handshake. Requests go out only at a `sync`, so one that a
    /// handshake interrupts has not run, and is made again.
    id: Option<RequestId>,
    request: Request,
    /// For the piles that it splits off or buys, each with the id that was predicted for it.
    labels: Vec<(String, Option<ItemId>)>,
}

/// What to do with a request that the replica itself expects to be refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IfHopeless {
    Send,
    Refuse,
}

fn fatal(message: impl ToString) -> Fault {
    Fault::Fatal(Failure::new(ErrorKind::Failed, message.to_string()))
}

fn not_allowed() -> Refusal {
    Refusal::new(RequestError::NotAllowed.reason(), RequestError::NotAllowed)
}

impl Session {
    pub(super) fn client_command(
        &mut self,
        command: &ClientCommand,
        hopeless: IfHopeless,
    ) -> Result<(), Fault> {
        match command {
            ClientCommand::Connect { client, actors } => self.connect(client, actors),
            ClientCommand::Sync => {
                self.network.as_mut().map_or(Ok(()), |network| network.sync(&mut self.world))
            }
            ClientCommand::Request { client, command } => self.request(client, command, hopeless),
        }
    }

    pub(super) fn has_clients(&self) -> bool {
        self.network.is_some()
    }

    /// The realm that a question is put to, and the events that it has raised.
    pub(super) fn asked(&self, client: Option<&str>) -> Result<(&Realm, &EventTally), Fault> {
        let Some(name) = client else {
            return Ok((&self.world.realm, &self.world.events));
        };
        let client = self
            .network
            .iter()
            .flat_map(|network| &network.clients)
            .find(|it| same_name(&it.name, name));
        client
            .map(|client| (client.replica.realm(), &client.events))
            .ok_or_else(|| unconnected(name))
    }

    /// A client that connects again starts over, and keeps its place.
    fn connect(&mut self, name: &str, actors: &[String]) -> Result<(), Fault> {
        let actors: Vec<_> =
            actors.iter().map(|actor| self.world.live_actor(actor)).collect::<Result<_, _>>()?;
        let realm = &self.world.realm;
        let network = self.network.get_or_insert_with(|| Network {
            // This network has no latency to make up for.
            server: Server::new(realm).with_leeway(Duration::ZERO),
            clients: Vec::new(),
            has_new_content: false,
            transacting: None,
        });
        let replica = Replica::new(realm.content().clone());
        let client =
            Client { name: name.into(), replica, asked: Vec::new(), events: EventTally::default() };
        let place = network.clients.iter().position(|other| same_name(&other.name, name));
        let mut rights =
            network.server.connect(ClientId::new(place.unwrap_or(network.clients.len()) as u64));
        actors.into_iter().for_each(|actor| _ = rights.own(actor));
        match place {
            Some(place) => network.clients[place] = client,
            None => network.clients.push(client),
        }
        Ok(())
    }

    pub(super) fn request(
        &mut self,
        name: &str,
        command: &Statement,
        hopeless: IfHopeless,
    ) -> Result<(), Fault> {
        let network = self.network.as_mut().ok_or_else(|| unconnected(name))?;
        let client = network
            .clients
            .iter_mut()
            .find(|it| same_name(&it.name, name))
            .ok_or_else(|| unconnected(name))?;
        let items = match (command, &mut self.transaction) {
            (Statement::Begin, _) => {
                (self.transaction, network.transacting) = (Some(Vec::new()), Some(name.into()));
                return Ok(());
            }
            (Statement::Item(item), Some(waiting)) => {
                waiting.push(item.clone());
                network.transacting = Some(name.into());
                return Ok(());
            }
            (Statement::Item(item), None) => vec![item.clone()],
            (Statement::Commit, _) => {
                network.transacting = None;
                self.transaction.take().unwrap_or_default()
            }
            (Statement::Act(phrase), _) => {
                // A client is told only `not_allowed`, even where a label's thing is gone.
                let (command, findings) = phrase.command(&self.world);
                findings.refusal.filter(|it| it.reason.starts_with("bad_")).map_or(Ok(()), Err)?;
                let request = Request::from_command(command, self.world.realm.content());
                let request = request.ok_or_else(not_allowed)?;
                let labels = Vec::from_iter(findings.new_label.map(|label| (label, None)));
                return Ok(client.ask(request, labels, hopeless, &mut self.world)?);
            }
            _ => return Err(not_allowed().into()),
        };
        let (transaction, labels) = Phrase::transaction(&items, &self.world)?;
        let labels = labels.into_iter().map(|(label, number)| (label, Some(number))).collect();
        Ok(client.ask(transaction.into(), labels, hopeless, &mut self.world)?)
    }

    /// Commits the open transaction: as the server, unless any part of it is a client's.
    pub(super) fn commit(&mut self, hopeless: IfHopeless) -> Result<(), Fault> {
        match self.network.as_ref().and_then(|network| network.transacting.clone()) {
            Some(client) => self.request(&client, &Statement::Commit, hopeless),
            None => Ok(self.world.commit(&self.transaction.take().unwrap_or_default())?),
        }
    }
}

fn unconnected(name: &str) -> Fault {
    fatal(format!("no client `{name}` has connected"))
}

impl Client {
    /// Each label has the number of its operation, unless it is for the last.
    fn ask(
        &mut self,
        request: Request,
        labels: Vec<(String, Option<usize>)>,
        hopeless: IfHopeless,
        world: &mut World,
    ) -> Result<(), Refusal> {
        if hopeless == IfHopeless::Refuse {
            let mut trial = self.replica.clone();
            match trial.request(request.clone()).map(|id| trial.prediction(id)?.refusal()) {
                Ok(Some(reason)) => {
                    return Err(Refusal::new(reason, "the client's own state does not allow it"));
                }
                // It owns nothing yet.
                Err(RequestError::NotConnected) => return Err(not_allowed()),
                _ => {}
            }
        }
        let id = match self.replica.request(request.clone()) {
            Err(RequestError::NotConnected) => None,
            outcome => Some(outcome.map_err(|error| Refusal::new(error.reason(), error))?),
        };
        let receipt = id.and_then(|id| self.replica.prediction(id)?.receipt());
        let labels = labels.into_iter().map(|(label, operation)| {
            let pile = receipt.and_then(|it| operation.map_or(it.items().last(), |at| it.item(at)));
            pile.and_then(|pile| world.labels.items.insert(&label, pile));
            (label, pile)
        });
        let labels = labels.collect();
        self.asked.push(Asked { id, request, labels });
        Ok(())
    }

    fn take_answers(&mut self, world: &mut World) {
        for event in self.replica.drain_events().collect::<Vec<_>>() {
            let (id, piles) = match event {
                ReplicaEvent::Confirmed { request, new_piles, .. } => (request, new_piles),
                ReplicaEvent::Rejected { request, reason, .. } if reason == "interrupted" => {
                    self.asked
                        .iter_mut()
                        .for_each(|asked| _ = asked.id.take_if(|id| *id == request));
                    continue;
                }
                ReplicaEvent::Rejected { request, .. } => (request, Vec::new()),
                ReplicaEvent::Connected => {
                    let ask_again = |asked: &mut Asked| {
                        asked.labels.iter_mut().for_each(|(_, predicted)| *predicted = None);
                        self.replica
                            .request(asked.request.clone())
                            .map(|id| asked.id = Some(id))
                            .is_ok()
                    };
                    self.asked.retain_mut(ask_again);
                    continue;
                }
                _ => continue,
            };
            let labels = self
                .asked
                .extract_if(.., |asked| asked.id == Some(id))
                .flat_map(|asked| asked.labels);
            for (position, (label, predicted)) in labels.enumerate() {
                let real = match predicted {
                    Some(pile) if world.realm.inventory().item(pile).is_some() => Some(pile),
                    Some(pile) => piles.iter().find(|pair| pair.0 == pile).map(|pair| pair.1),
                    None => piles.get(position).map(|pair| pair.1),
                };
                // The label of a pile that never came to be stands for an id that nothing has.
                world.labels.items.insert(&label, real.unwrap_or(ItemId::new(0)));
            }
        }
    }
}

impl Network {
    fn sync(&mut self, world: &mut World) -> Result<(), Fault> {
        let has_new_content = std::mem::take(&mut self.has_new_content);
        for Client { replica, .. } in &mut self.clients {
            if has_new_content {
                replica.set_content(world.realm.content())?;
            }
            // The client's own clock has been running too.
            replica.tick(
                world.realm.system().elapsed().saturating_sub(replica.realm().system().elapsed()),
            );
        }
        loop {
            self.exchange(world).map_err(fatal)?;
            let is_in_sync = |(id, client): (u64, &Client)| {
                client.replica.pending_count() == 0 && self.server.is_up_to_date(ClientId::new(id))
            };
            if (0..).zip(&self.clients).all(is_in_sync) {
                return Ok(());
            }
        }
    }

    fn exchange(&mut self, world: &mut World) -> Result<(), MessageError> {
        for (id, client) in (0..).zip(&mut self.clients) {
            if let Some(message) = client.replica.outgoing() {
                self.server.receive(&mut world.realm, ClientId::new(id), &message)?;
                world.events.drain(&mut world.realm);
            }
        }
        for (id, message) in self.server.update(&world.realm) {
            let client = &mut self.clients[id.get() as usize];
            client.replica.receive(&message)?;
            client.take_answers(world);
        }
        Ok(())
    }
}
