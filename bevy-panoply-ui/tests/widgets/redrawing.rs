use bevy::prelude::*;
use bevy_panoply::panoply::save::{Format, RealmSave};
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;
use bevy_panoply_ui::{Part, Spot};

use crate::support::{HEAD, MAIN, OFF, Player, bag, pouch};

/// How often a node has been spawned or changed.
#[derive(Resource, Default)]
struct Touches(usize);

type Touched = Or<(Changed<Node>, Changed<Text>, Changed<BackgroundColor>, Changed<BorderColor>)>;

fn count_touches(player: &mut Player) {
    let count =
        |nodes: Query<(), Touched>, mut touches: ResMut<Touches>| touches.0 += nodes.iter().count();
    player.app.init_resource::<Touches>().add_systems(Last, count);
    player.settle();
    touches(player);
}

fn touches(player: &mut Player) -> usize {
    std::mem::take(&mut player.world().resource_mut::<Touches>().0)
}

#[test]
fn no_node_is_touched_unless_what_it_shows_has_changed() {
    let mut player = Player::new();
    let hero = player.hero;
    player.show((Bar::new(Color::WHITE), AttributeGauge::of_actor(hero, "Strength")));
    player.show((StatLine, AttributeGauge::of_actor(hero, "Armor")));
    player.show(BuffIcons::of(hero));
    player.show(AbilityButton::new(hero, "flare"));
    player.show(RecipeBook::new(hero, "bag"));
    player.give(pouch(0), "potion", 2);
    player.give(bag(0, 0), "helm", 1);
    player.point_at(bag(0, 0));
    count_touches(&mut player);

    player.wait(3.0);
    player.apply("blow");
    assert_eq!(touches(&mut player), 0);
    player.give(pouch(0), "potion", 1);
    assert_eq!(touches(&mut player), 1);
}

#[test]
fn a_widget_follows_a_load_a_theme_and_its_own_replacement() {
    let mut player = Player::new();
    let chest = player.show(ContainerWidget::new(player.smith, "chest").list());
    let save = RealmSave::of(player.realm(), Format::Binary);
    player.give(("chest", Spot::Anywhere), "coin", 4);
    assert_eq!(player.text_in(chest), ["Coi", "4", "Coin"]);
    save.load_into(player.world().resource_mut::<GameRealm>().authority().unwrap()).unwrap();
    player.settle();
    assert!(player.text_in(chest).is_empty());

    player.world().resource_mut::<Theme>().line_width = 111.0;
    player.settle();
    assert_eq!(player.rect(chest).width(), 111.0);

    let doll = ContainerWidget::new(player.hero, "worn");
    player.world().entity_mut(chest).insert(doll);
    player.settle();
    assert_eq!(player.text_in(chest), ["Head", "Main", "Off"]);
    player.world().entity_mut(chest).remove::<ContainerWidget>();
    player.settle();
    assert!(player.parts(chest, Part::Handle).is_empty());
}

#[test]
fn a_widget_is_empty_once_its_actor_is_gone() {
    let mut player = Player::new();
    player.give(HEAD, "cap", 1);
    player.lift(HEAD);
    let hero = player.hero;
    player.world().despawn(hero);
    player.let_go();
    let world = player.world();
    assert_eq!(world.query::<&Part>().iter(world).count(), 0);
}

#[test]
fn a_dolls_slots_go_where_they_are_placed() {
    let mut player = Player::alone();
    player.hero = player.world().spawn(Actor::new("hero")).id();
    player.show(
        ContainerWidget::new(player.hero, "worn")
            .slot_size(36.0)
            .place("Slot.Off", 2.5, 1.0)
            .place("Slot.Head", 0.0, 0.0),
    );
    let corners = [HEAD, MAIN, OFF].map(|at| {
        let handle = player.handle(at);
        player.rect(handle).min - 20.0
    });
    assert_eq!(corners, [vec2(0.0, 0.0), vec2(0.0, 80.0), vec2(100.0, 40.0)]);
}

#[test]
fn an_icon_that_the_game_draws_gets_no_letters_and_lets_the_pointer_through() {
    let mut player = Player::new();
    player.app.add_observer(|icon: On<Add, Icon>, mut commands: Commands| {
        commands.spawn((Node { width: percent(100), ..default() }, ChildOf(icon.entity)));
    });
    player.give(pouch(0), "coin", 1);
    player.lift(pouch(0));
    assert!(player.floating_text().is_empty());
    player.drop_on(pouch(1));
    assert_eq!(player.piles("pouch"), ["coin@1"]);
}
