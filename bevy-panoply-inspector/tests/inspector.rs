//! The inspector in an egui context with no window, used by clicks and keys.

use bevy::prelude::*;
use bevy_panoply::net::*;
use bevy_panoply::panoply::Realm;
use bevy_panoply::prelude::*;
use bevy_panoply_inspector::bevy_egui::egui;
use bevy_panoply_inspector::{InspectorPlugin, show};

const PACK: &str = r#"
    attribute_sets.Combat.Armor = 5
    containers.bag = { type = "Container.Bag", slots = 4 }
    containers.worn = { type = "Container.Equipment", state = "Equipped", slots = 2 }
    items.helm = { name = "Helm", bonuses = { Armor = 10 } }
    effects.stunned = { duration = 30, grants_tags = ["State.Stunned"] }
    abilities.shout = { activate_if = { none = ["State.Stunned"] } }
    actors.rat.attribute_sets = ["Health"]

    [actors.hero]
    attribute_sets = ["Health", "Combat"]
    abilities = ["shout"]
    containers = { bag = "bag", worn = "worn" }
    items = { worn = ["helm"], bag = ["helm"] }
"#;

struct Developer {
    app: App,
    context: egui::Context,
    /// Each text that was drawn in the last frame, and where.
    texts: Vec<(String, egui::Pos2)>,
}

impl Developer {
    fn new(actors: &[&str]) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            PanoplyPlugin::default().in_schedule(PreUpdate),
            InspectorPlugin::embedded(),
        ))
        .configure_content(|content| content.toml("pack.toml", PACK));
        actors.iter().for_each(|&it| _ = app.world_mut().spawn(Actor::new(it)));
        let context = egui::Context::default();
        context.all_styles_mut(|style| style.animation_time = 0.0);
        let mut developer = Self { app, context, texts: Vec::new() };
        developer.send([]);
        developer
    }

    fn realm(&self) -> &GameRealm {
        self.app.world().resource()
    }

    fn send(&mut self, events: impl IntoIterator<Item = egui::Event>) {
        for event in events.into_iter().map(Some).chain([None, None, None]) {
            self.app.update();
            let screen_rect =
                Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1200.0, 900.0)));
            let input =
                egui::RawInput { screen_rect, events: event.into_iter().collect(), ..default() };
            let mut output = self.context.run_ui(input, |ui| show(ui, self.app.world_mut()));
            output.textures_delta.clear();
            self.texts =
                Vec::from_iter(output.shapes.into_iter().filter_map(|it| match it.shape {
                    egui::Shape::Text(text) => {
                        Some((text.galley.text().into(), text.pos + egui::vec2(4.0, 4.0)))
                    }
                    _ => None,
                }));
        }
    }

    fn shows(&self, words: &str) -> bool {
        let squeeze = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        squeeze(&Vec::from_iter(self.texts.iter().map(|it| it.0.as_str())).join(" "))
            .contains(words)
    }

    #[track_caller]
    fn expect(&self, words: &str) {
        assert!(
            self.shows(words),
            "{words:?} is not in {:#?}",
            Vec::from_iter(self.texts.iter().map(|it| &it.0))
        );
    }

    fn click(&mut self, start: &str) {
        let pos = self.texts.iter().find(|it| it.0.starts_with(start)).expect(start).1;
        let (button, modifiers) = (egui::PointerButton::Primary, default());
        let button = |pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
        self.send([egui::Event::PointerMoved(pos), button(true), button(false)]);
    }

    fn press(&mut self, key: egui::Key) {
        let event = |pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: default(),
        };
        self.send([event(true), event(false)]);
    }

    fn enter(&mut self, line: &str) {
        self.click("A scenario command");
        self.send([egui::Event::Text(line.into())]);
        self.press(egui::Key::Enter);
    }
}

#[test]
fn an_attribute_opens_to_its_explanation_and_an_item_to_why() {
    let mut developer = Developer::new(&["rat", "hero"]);
    assert!(!developer.shows("Armor"));
    developer.click("hero");
    developer.click("Armor");
    developer.expect("Armor of actor[1] is 15 base 5");
    developer.click("Items");
    assert!(!developer.shows("in force"));
    let worn = developer.texts.iter().find(|it| it.0.ends_with("Equipped")).unwrap().0.clone();
    developer.click(&worn);
    developer.expect("in force");
}

#[test]
fn a_command_changes_the_picked_actor_and_the_pages_show_it() {
    let mut developer = Developer::new(&["hero"]);
    developer.enter("apply it stunned");
    for (page, words) in [
        ("Effects", "stunned 1 1"),
        ("Tags", "State.Stunned 1"),
        ("Abilities", "requirements"),
        ("Events", "effect_added effect=stunned"),
    ] {
        developer.click(page);
        developer.expect(words);
    }
}

#[test]
fn the_game_gets_the_events_and_entities_of_a_command() {
    let mut developer = Developer::new(&["hero"]);
    developer.app.add_observer(|died: On<ActorDied>, mut commands: Commands| {
        commands.entity(died.entity).insert(Name::new("Corpse"));
    });
    developer.enter("spawn pest rat");
    developer.enter("apply pest damage Damage=100");
    developer.expect("Corpse actor[1]");
}

#[test]
fn a_mistake_is_answered_and_the_arrow_brings_its_line_back() {
    let mut developer = Developer::new(&["hero"]);
    developer.enter("apply it stuned");
    developer.expect("did you mean `stunned`");
    developer.enter("reload");
    developer.expect("saves are the game's");
    developer.press(egui::Key::ArrowUp);
    assert!(developer.texts.iter().any(|it| it.0 == "reload"));
}

#[test]
fn on_a_client_a_command_is_asked_of_the_server() {
    let (mut server, mut client) = (Developer::new(&["hero"]), Developer::new(&[]));
    let (id, mut host) = (ClientId::new(1), RealmServer::new(server.realm()));
    host.connect(id).own(0.into());
    server.app.insert_resource(host);
    let replica = Replica::new(client.realm().content().clone());
    client.app.world_mut().resource_mut::<GameRealm>().join(replica);
    for _ in 0..6 {
        server.app.update();
        let down =
            Vec::from_iter(server.app.world_mut().resource_mut::<Messages<ToClient>>().drain());
        client
            .app
            .world_mut()
            .write_message_batch(down.into_iter().map(|it| FromServer::new(it.bytes)));
        client.app.update();
        let up =
            Vec::from_iter(client.app.world_mut().resource_mut::<Messages<ToServer>>().drain());
        server
            .app
            .world_mut()
            .write_message_batch(up.into_iter().map(|it| FromClient::new(id, it.bytes)));
    }
    client.send([]);

    client.enter("get attr it Armor");
    client.expect("> get attr it Armor 15");
    client.enter("apply it stunned");
    client.expect("only its server can do that");
    client.enter("transfer-all it.bag it.worn");
    assert_eq!(client.realm().replica().unwrap().pending_count(), 1);
    assert_eq!(Realm::attribute(client.realm(), 0.into(), "Armor"), Some(25.0));
}
