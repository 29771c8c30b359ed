//! Running clients' requests, each after the game's guards have had their say.

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemId;
use panoply::__private::ReceiveInSteps;
use panoply::net::{Answer, ClientId, Request, Server};

use super::{FromClient, NetMessage, RealmServer};
use crate::GameRealm;

/// A client's request, as a [guard](crate::PanoplyApp::add_guard) gets it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Asked {
    /// Who asks.
    pub client: ClientId,
    /// What for.
    pub request: Request,
    /// The client's own actors that it concerns, such as the one that strikes or takes. If it names
    /// none, as in a move from one chest to another, these are all that the client owns.
    pub own: Vec<Entity>,
    /// The other actors that it concerns: its targets, and whoever has the piles and containers.
    pub others: Vec<Entity>,
}

type Verdict = Result<(), &'static str>;

#[derive(Resource, Clone, Default)]
pub(crate) struct Guards(pub(crate) Vec<SystemId<In<Asked>, Verdict>>);

pub(crate) fn receive(world: &mut World, mut cursor: Local<MessageCursor<FromClient>>) {
    let messages = Vec::from_iter(cursor.read(world.resource()).cloned());
    for FromClient { client, bytes } in messages {
        if let Some(Err(error)) =
            serve(world, |server, realm| Some(server.take_in(realm, client, &bytes)))
        {
            world.write_message(NetMessage::BadBytes { client: Some(client), error });
            continue;
        }
        while let Some(answer) = answer_next(world, client) {
            world.write_message(NetMessage::Answered { client, answer });
        }
    }
}

fn answer_next(world: &mut World, client: ClientId) -> Option<Answer> {
    let asked = serve(world, |server, realm| {
        let asker = server.upcoming(realm, client)?;
        let (own, others): (Vec<_>, _) = asker.actors().into_iter().partition(|&it| asker.owns(it));
        let [own, others] =
            [own, others].map(|it| it.into_iter().filter_map(|it| realm.entity(it)).collect());
        Some(Asked { client, request: asker.request().clone(), own, others })
    });
    let verdict = asked.map_or(Ok(()), |asked| ask_guards(world, &asked));
    serve(world, |server, realm| server.answer(realm.own().ok()?, client, verdict))
}

fn ask_guards(world: &mut World, asked: &Asked) -> Verdict {
    let guards = world.get_resource::<Guards>().cloned().unwrap_or_default();
    guards.0.into_iter().try_for_each(|guard| {
        world.run_system_with(guard, asked.clone()).unwrap_or_else(|error| {
            tracing::warn!("a request is refused, because a guard cannot run: {error}");
            Err("not_allowed")
        })
    })
}

/// Does something with the server of the present game, if there is one.
fn serve<R>(
    world: &mut World,
    work: impl FnOnce(&mut Server, &mut GameRealm) -> Option<R>,
) -> Option<R> {
    let scope = |world: &mut World, mut server: Mut<RealmServer>| {
        let mut realm = world.get_resource_mut::<GameRealm>()?;
        (server.game == realm.games && realm.replica().is_none())
            .then(|| work(&mut server.server, &mut realm))?
    };
    world.try_resource_scope(scope)?
}
