//! Who may see a part.

use super::client::Client;
use crate::net::rights::{Rights, visibility};
use crate::{ActorId, ContainerName, ContainerView, ItemId, ItemView, Realm, Visibility, actor_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Audience {
    Nobody,
    Owners,
    Everyone,
}

impl From<Visibility> for Audience {
    fn from(visibility: Visibility) -> Self {
        match visibility {
            Visibility::All => Self::Everyone,
            Visibility::Owner => Self::Owners,
            _ => Self::Nobody,
        }
    }
}

/// Which of the clients that see an actor see one thing of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reach {
    audience: Audience,
    /// Also those to whom this container is open.
    container: Option<ContainerName>,
}

impl From<Audience> for Reach {
    fn from(audience: Audience) -> Self {
        Self { audience, container: None }
    }
}

impl Reach {
    /// `None` within a held container that nobody sees.
    pub(super) fn of_container(container: ContainerView<'_>) -> Option<Self> {
        let audience = Audience::from(visibility(container));
        let Some(host) = container.host() else {
            let container = container.id().owner_and_name().map(|named| named.1);
            return Some(Self { audience, container });
        };
        let outer = Self::of_item(host).filter(|_| audience != Audience::Nobody)?;
        Some(outer.at_most(audience))
    }

    fn of_item(item: ItemView<'_>) -> Option<Self> {
        Self::of_container(item.container()).map(|reach| reach.of_pile_in(item))
    }

    /// The reach of a pile that lies in a container with this reach.
    pub(super) fn of_pile_in(self, item: ItemView<'_>) -> Self {
        let container = item.container();
        let is_put_away = container.layout().is_some_and(|layout| layout.shows_only_selected())
            && !item.is_selected();
        if is_put_away { self.at_most(Audience::Owners) } else { self }
    }

    fn at_most(self, audience: Audience) -> Self {
        Self { audience: self.audience.min(audience), ..self }
    }

    /// Whether it includes a client that sees the actor.
    pub(super) fn includes(self, client: &Client, actor: ActorId, is_owned: bool) -> bool {
        self.audience >= if is_owned { Audience::Owners } else { Audience::Everyone }
            || self.container.is_some_and(|name| client.access(actor, name).is_some())
    }
}

/// Which clients see an actor or an item that some part names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sight {
    /// The actor itself, or the one that has the item.
    pub(super) actor: ActorId,
    reach: Reach,
}

impl Sight {
    /// `None` if the actor is gone.
    pub(super) fn of_actor(realm: &Realm, actor: ActorId) -> Option<Self> {
        realm.actor(actor).ok().map(|_| Self { actor, reach: Audience::Everyone.into() })
    }

    /// `None` if the item is gone, or where no client can see it.
    pub(super) fn of_item(realm: &Realm, item: ItemId) -> Option<Self> {
        let item = realm.inventory().item(item)?;
        Some(Self { actor: actor_of(item.owner()), reach: Reach::of_item(item)? })
    }

    pub(super) fn includes(self, client: &Client) -> bool {
        client.sees(self.actor) && self.reach.includes(client, self.actor, client.owns(self.actor))
    }
}
