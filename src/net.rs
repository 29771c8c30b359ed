//! Multiplayer: a server that decides, and replicas that follow it and run a little ahead.
//!
//! There is no socket here. A [`Server`] and a [`Replica`] give bytes and take bytes, and converge
//! however many of those are lost, doubled or overtaken.
//!
//! ```
//! use panoply::net::{ClientId, Replica, Server};
//! use panoply::{Content, Realm, Transaction};
//!
//! let content = Content::from_toml(r#"
//!     containers.box = { type = "Container.Bag", slots = 4 }
//!     items.ruby = {}
//!     actors.hero = { containers = { bag = "box" } }
//! "#)?;
//! let mut realm = Realm::new(content.clone());
//! let hero = realm.spawn("hero")?;
//! let bag = realm.container(hero, "bag")?;
//! let ruby = realm.give(bag, "ruby", 1)?;
//!
//! let (alice, mut server, mut replica) = (ClientId::new(1), Server::new(&realm), Replica::new(content));
//! server.connect(alice).own(hero);
//! let mut exchange = |realm: &mut Realm, replica: &mut Replica| {
//!     for _ in 0..3 {
//!         replica.outgoing().into_iter().for_each(|bytes| _ = server.receive(realm, alice, &bytes));
//!         server.update(realm).into_iter().for_each(|(_, bytes)| _ = replica.receive(&bytes));
//!     }
//! };
//! exchange(&mut realm, &mut replica);
//!
//! replica.request(Transaction::new().move_to(ruby, bag.slot(3)))?;
//! assert_eq!(replica.realm().inventory().item(ruby).unwrap().slot(), 3); // predicted
//! exchange(&mut realm, &mut replica);
//! assert_eq!(realm.inventory().item(ruby).unwrap().slot(), 3); // done
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod channel;
mod lossy;
mod message;
pub(crate) mod replica;
mod request;
mod rights;
pub(crate) mod server;
mod update;

pub use lossy::LossyLink;
pub use message::{MAX_CLIENT_MESSAGE, MAX_PAYLOAD, MessageError};
pub use replica::{Prediction, Replica, ReplicaEvent, RequestError, Status};
pub use request::{Request, RequestId};
pub use rights::{Asker, Policy};
pub use server::{Access, Answer, ClientId, ClientMut, ClientStats, Server};
