//! A dedicated server and its clients, as separate processes over UDP with renet.
//!
//! ```sh
//! cargo run --example multiplayer -- server     # in one terminal
//! cargo run --example multiplayer -- client     # in as many others as you like
//! ```
//!
//! Each client takes a sword from the shared chest, draws it, and strikes the ogre until it falls.
//! Both use 127.0.0.1:5757 unless given another address. Connections are not authenticated: see
//! renet's connect tokens before you listen on anything but loopback.

mod game;
mod guest;
mod host;

use std::net::{SocketAddr, UdpSocket};
use std::time::Instant;

use game::{FRAME, Result};

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let role = arguments.next();
    let address: SocketAddr = arguments.next().as_deref().unwrap_or("127.0.0.1:5757").parse()?;
    let mut last_frame = Instant::now();
    let mut wait_for_frame = || {
        std::thread::sleep(FRAME);
        std::mem::replace(&mut last_frame, Instant::now()).elapsed()
    };
    match role.as_deref() {
        Some("server") => {
            let mut host = host::Host::new(UdpSocket::bind(address)?)?;
            println!("listening on {address}");
            loop {
                host.frame(wait_for_frame())?;
            }
        }
        Some("client") => {
            let mut guest = guest::Guest::new(address, std::process::id().into())?;
            while !guest.has_won() {
                guest.frame(wait_for_frame())?;
            }
            println!("the ogre has fallen");
            guest.leave();
            Ok(())
        }
        _ => Err("say `server` or `client`, and perhaps an address".into()),
    }
}
