//! Clients, their requests and their replicas, over a network that loses nothing.

use gameplay_tags::same_name;
use panoply::net::{
    ClientId, MessageError, Replica, ReplicaEvent, Request, RequestError, RequestId, Server,
};
use panoply::{Activation, Realm, item_key};

use super::command::{Action, ActorCommand, ClientCommand, Command, ItemCommand, Question};
use super::session::Session;
use super::world::{EventTally, World};
use super::{ErrorKind, Failure, Fault, Refusal};

/// The server's side and every client, in the order that they connected.
#[derive(Debug)]
pub(super) struct Network {
    server: Server,
    clients: Vec<Client>,
    /// The clients get the server's new content at the next `sync`.
    pub(super) has_new_content: bool,
}

#[derive(Debug)]
struct Client {
    name: String,
    replica: Replica,
    /// The labels that its waiting requests give to the piles that they split off.
    labels: Vec<(RequestId, Vec<String>)>,
    /// A replica raises none of the events that scenarios count.
    events: EventTally,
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
    pub(super) fn asked(&self, question: &Question) -> Result<(&Realm, &EventTally), Fault> {
        let Some(name) = &question.client else {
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
            server: Server::new(realm),
            clients: Vec::new(),
            has_new_content: false,
        });
        let replica = Replica::new(realm.content().clone());
        let client = Client {
            name: name.into(),
            replica,
            labels: Vec::new(),
            events: EventTally::default(),
        };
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

    fn request(
        &mut self,
        name: &str,
        command: &Command,
        hopeless: IfHopeless,
    ) -> Result<(), Fault> {
        let mut clients = self.network.iter_mut().flat_map(|network| &mut network.clients);
        let client =
            clients.find(|it| same_name(&it.name, name)).ok_or_else(|| unconnected(name))?;
        let items = match (command, &mut self.transaction) {
            (Command::Begin, _) => {
                self.transaction = Some(Vec::new());
                return Ok(());
            }
            (Command::Act(Action::Item(item)), Some(waiting)) => {
                waiting.push(item.clone());
                return Ok(());
            }
            (Command::Act(Action::Item(item)), None) => vec![item.clone()],
            (Command::Commit, _) => self.transaction.take().unwrap_or_default(),
            (Command::Act(Action::Actor(actor, command)), _) => {
                let request = self.world.actor_request(actor, command).ok_or_else(not_allowed)?;
                return Ok(client.ask(request, hopeless).map(drop)?);
            }
            _ => return Err(not_allowed().into()),
        };
        let request = client.ask(self.world.transaction(&items)?.into(), hopeless)?;
        let labels: Vec<String> =
            items.iter().filter_map(ItemCommand::label).map(String::from).collect();
        let predicted = client.replica.prediction(request).and_then(Result::ok).unwrap_or_default();
        labels
            .iter()
            .zip(predicted)
            .for_each(|(label, &pile)| _ = self.world.labels.items.insert(label, pile));
        client.labels.push((request, labels));
        Ok(())
    }
}

fn unconnected(name: &str) -> Fault {
    fatal(format!("no client `{name}` has connected"))
}

impl World {
    /// `None` for what no client could even ask.
    fn actor_request(&self, actor: &str, command: &ActorCommand) -> Option<Request> {
        let actor = self.labels.actor(actor);
        match command {
            ActorCommand::Activate { ability, targets, item } => {
                let targets = targets.iter().map(|target| self.labels.actor(target));
                let activation =
                    targets.fold(Activation::new(ability.as_str()), Activation::target);
                let source = item.iter().map(|item| item_key(self.labels.item(item)));
                Some(Request::activate(actor, source.fold(activation, Activation::from_source)))
            }
            ActorCommand::Cancel { ability } => Some(Request::cancel(actor, ability.as_str())),
            _ => None,
        }
    }
}

impl Client {
    fn ask(&mut self, request: Request, hopeless: IfHopeless) -> Result<RequestId, Refusal> {
        if hopeless == IfHopeless::Refuse {
            let mut trial = self.replica.clone();
            if let Some(Err(reason)) =
                trial.request(request.clone()).ok().and_then(|id| trial.prediction(id))
            {
                return Err(Refusal::new(reason, "the client's own state does not allow it"));
            }
        }
        self.replica.request(request).map_err(|error| Refusal::new(error.reason(), error))
    }

    fn take_answers(&mut self, world: &mut World) {
        for event in self.replica.drain_events() {
            let ReplicaEvent::Confirmed { request, new_piles, .. } = event else { continue };
            let labels =
                self.labels.iter().filter(|entry| entry.0 == request).flat_map(|entry| &entry.1);
            labels
                .zip(new_piles)
                .for_each(|(label, (_, pile))| _ = world.labels.items.insert(label, pile));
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
            let is_quiet = |(id, client): (u64, &Client)| {
                client.replica.pending() == 0 && self.server.is_up_to_date(ClientId::new(id))
            };
            if (0..).zip(&self.clients).all(is_quiet) {
                self.clients.iter_mut().for_each(|client| client.labels.clear());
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
