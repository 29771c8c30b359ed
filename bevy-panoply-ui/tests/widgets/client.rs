use bevy::prelude::*;
use bevy_panoply::net::*;
use bevy_panoply::panoply::net::Access;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::Spot;
use bevy_panoply_ui::prelude::*;

use crate::support::{At, HEAD, Player, bag, pouch};
use crate::trading::potions;

const CLIENT: ClientId = ClientId::new(1);
const CHEST: At = ("chest", Spot::Cell(0, 0));

#[derive(Resource, Default)]
struct Wire(Vec<Vec<u8>>);

/// The client may look into the smith's chest and stall.
struct Session {
    server: Player,
    client: Player,
}

impl Session {
    fn new() -> Self {
        let (mut server, mut client) = (Player::new(), Player::alone());
        let [hero, smith] = [server.hero, server.smith].map(|it| server.realm().id(it).unwrap());
        let mut host = RealmServer::new(server.realm());
        let (chest, stall) = (server.container("chest"), server.container("stall"));
        host.connect(CLIENT).own(hero).open(chest, Access::Look).open(stall, Access::Look);
        let down = |mut sent: MessageReader<ToClient>, mut wire: ResMut<Wire>| {
            wire.0.extend(sent.read().map(|it| it.bytes.clone()))
        };
        server.app.insert_resource(host).init_resource::<Wire>().add_systems(Last, down);

        let replica = Replica::new(client.realm().content().clone());
        client.world().resource_mut::<GameRealm>().join(replica);
        let up = |mut sent: MessageReader<ToServer>, mut wire: ResMut<Wire>| {
            wire.0.extend(sent.read().map(|it| it.bytes.clone()))
        };
        client.app.init_resource::<Wire>().add_systems(Last, up);

        let mut session = Self { server, client };
        session.sync();
        let [hero, smith] = [hero, smith].map(|it| session.client.realm().entity(it).unwrap());
        session.client.take_seat(hero, smith);
        ["chest", "stall"]
            .into_iter()
            .for_each(|it| _ = session.client.show(ContainerWidget::new(smith, it)));
        session
    }

    fn sync(&mut self) {
        let take = |player: &mut Player| {
            std::mem::take(&mut player.world().resource_mut::<Wire>().0).into_iter()
        };
        for _ in 0..4 {
            let up = take(&mut self.client).map(|bytes| FromClient::new(CLIENT, bytes));
            self.server.world().write_message_batch(up);
            self.server.wait(0.02);
            let down = take(&mut self.server).map(FromServer::new);
            self.client.world().write_message_batch(down);
            self.client.wait(0.02);
        }
    }
}

#[test]
fn a_drop_and_a_purchase_show_at_once_and_reach_the_server() {
    let mut session = Session::new();
    session.server.give(pouch(0), "helm", 1);
    session.server.give(pouch(1), "coin", 3);
    session.sync();
    session.client.drag(pouch(0), HEAD);
    session.client.right_click(potions(&session.client));
    assert_eq!(
        [session.client.piles("worn"), session.client.piles("bag")],
        [["helm@0"], ["potion@0,0"]]
    );
    assert!(session.server.piles("worn").is_empty());
    session.sync();
    assert_eq!(
        [session.server.piles("worn"), session.server.piles("bag")],
        [["helm@0"], ["potion@0,0"]]
    );
}

#[test]
fn what_lights_up_follows_the_clients_rights() {
    let mut session = Session::new();
    session.server.give(CHEST, "helm", 1);
    session.sync();
    session.client.lift(CHEST);
    session.client.point_at(HEAD);
    assert_eq!(session.client.lit("worn"), [vec![], vec![HEAD.1]]);

    let chest = session.server.container("chest");
    session
        .server
        .world()
        .resource_mut::<RealmServer>()
        .client_mut(CLIENT)
        .unwrap()
        .open(chest, Access::Use);
    session.sync();
    assert_eq!(session.client.lit("worn"), [vec![HEAD.1], vec![]]);
    session.client.let_go();
    session.sync();
    assert_eq!(session.server.piles("worn"), ["helm@0"]);
}

#[test]
fn a_pile_that_is_only_predicted_can_be_carried_through_its_confirmation() {
    let mut session = Session::new();
    session.server.give(pouch(0), "coin", 8);
    session.sync();
    session.client.lift(pouch(0));
    session.client.keys([KeyCode::KeyX]);
    session.client.drop_on(pouch(1));
    session.client.lift(pouch(1));
    session.sync();
    session.client.drop_on(bag(1, 1));
    session.sync();
    assert_eq!(
        [session.server.piles("pouch"), session.server.piles("bag")],
        [["coin*4@0"], ["coin*4@1,1"]]
    );
}
