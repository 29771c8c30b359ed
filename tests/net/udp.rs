//! The multiplayer example, played over real sockets on loopback.

#[path = "../../examples/multiplayer/game.rs"]
mod game;
#[path = "../../examples/multiplayer/guest.rs"]
mod guest;
#[path = "../../examples/multiplayer/host.rs"]
mod host;

use std::net::UdpSocket;
use std::time::Duration;

#[test]
fn two_clients_arm_themselves_and_fell_the_ogre_over_udp() -> game::Result {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let mut guests =
        [guest::Guest::new(socket.local_addr()?, 1)?, guest::Guest::new(socket.local_addr()?, 2)?];
    let mut host = host::Host::new(socket)?;

    // The game's clock counts frames, so a slow machine plays the same game.
    for _ in 0..2_000 {
        host.frame(game::FRAME)?;
        guests.iter_mut().try_for_each(|guest| guest.frame(game::FRAME))?;
        if guests.iter().all(guest::Guest::has_won) {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }

    let ogre = game::ogre(&host.realm).ok_or("no ogre")?;
    assert_eq!(host.realm.attribute(ogre, "Health"), Some(0.0));
    for guest in guests {
        let hand =
            host.realm.container(guest.replica.owned().next().ok_or("no player")?, "hand")?;
        assert_eq!(host.realm.inventory().container(hand).map(|hand| hand.count("sword")), Some(1));
        assert!(guest.has_won());
        guest.leave();
    }
    Ok(())
}
