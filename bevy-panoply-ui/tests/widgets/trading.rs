use bevy::picking::pointer::PointerAction;
use bevy::prelude::*;
use bevy_panoply::panoply::ContainerId;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;
use bevy_panoply_ui::{Part, Spot};

use crate::support::{At, HEAD, Player, bag, pouch};

pub(crate) fn potions(player: &Player) -> At {
    ("stall", Spot::Ware(player.realm().inventory().catalog().items().id("potion").unwrap()))
}

fn recipe(player: &Player, name: &str) -> At {
    ("bag", Spot::Recipe(player.realm().content().catalog().recipes().id(name).unwrap()))
}

#[test]
fn taking_from_a_shop_buys_and_putting_into_it_sells() {
    let mut player = Player::new();
    let stall = player.show(ContainerWidget::new(player.smith, "stall"));
    player.give(pouch(0), "coin", 10);
    assert_eq!(player.text_of(stall, Part::Price), ["3"]);
    player.lift(potions(&player));
    player.keys([KeyCode::Equal]);
    player.point_at(bag(2, 2));
    assert_eq!(player.floating_text().last().unwrap(), "Buy for 6");
    assert_eq!(player.lit("bag")[0], [bag(0, 0).1]);
    player.let_go();
    player.right_click(potions(&player));
    assert_eq!([player.piles("bag"), player.piles("pouch")], [["potion*3@0,0"], ["coin@0"]]);
    player.right_click(potions(&player));
    assert_eq!(player.refusals(), ["cost"]);

    // The money for what was worn goes where money can lie.
    player.give(HEAD, "cap", 1);
    player.point_at(HEAD);
    assert_eq!(player.floating_text().last().unwrap(), "Sells for 4");
    player.drag(HEAD, ("stall", Spot::Numbered(2)));
    assert_eq!(player.piles("bag"), ["potion*3@0,0", "coin*4@1,0"]);

    player.drag(("stall", Spot::Numbered(0)), pouch(3));
    assert_eq!(
        (player.refusals(), player.piles("stall")),
        (vec!["cost".into()], vec!["cap@0".into()])
    );
}

#[test]
fn only_the_viewer_is_a_customer() {
    let mut player = Player::new();
    let chest = |column| ("chest", Spot::Cell(column, 0));
    ["chest", "stall"]
        .into_iter()
        .for_each(|it| _ = player.show(ContainerWidget::new(player.smith, it)));
    player.give(chest(0), "cap", 1);
    player.give(chest(1), "coin", 9);
    player.drag(chest(0), ("stall", Spot::Numbered(0)));
    player.drag(potions(&player), chest(2));
    assert_eq!(
        (player.piles("chest"), player.refusals()),
        (vec!["cap@0,0".into(), "coin*9@1,0".into()], vec![])
    );
}

#[test]
fn what_lies_in_an_item_is_shown_and_is_taken_out_only_if_that_is_not_for_sale() {
    for (place, taken) in [(pouch(0), 1), (("stall", Spot::Numbered(0)), 0)] {
        let mut player = Player::new();
        let purse = player.give(place, "purse", 1);
        let coin = Transaction::new().give(ContainerId::contents_of(purse), "coin");
        player.world().resource_mut::<GameRealm>().commit(&coin).unwrap();
        let inside = player.show(ContainerWidget::contents_of(purse));
        assert_eq!(player.text_in(inside), ["Coi"]);
        player.move_to(player.rect(inside).center());
        player.pointer(PointerAction::Press(PointerButton::Primary));
        player.drop_on(bag(0, 0));
        assert_eq!(player.piles("bag").len(), taken);
    }
}

#[test]
fn loot_goes_to_a_hidden_container_only_if_none_is_on_screen() {
    let mut player = Player::alone();
    [player.hero, player.smith] =
        ["hero", "smith"].map(|it| player.world().spawn(Actor::new(it)).id());
    let (hero, chest) = (player.hero, |column| ("chest", Spot::Cell(column, 0)));
    player.world().entity_mut(hero).insert(Viewer);
    player.show(ContainerWidget::new(player.smith, "chest"));
    player.give(chest(0), "cap", 1);
    player.give(chest(1), "helm", 1);
    player.right_click(chest(0));

    player.show(ContainerWidget::new(hero, "pouch"));
    player.give(pouch(0), "coin", 1);
    player.apply("weak");
    player.right_click(chest(1));
    assert_eq!(
        (player.piles("bag"), player.refusals()),
        (vec!["cap@0,0".into()], vec!["no_room".into()])
    );
}

#[test]
fn a_right_click_never_sells() {
    let mut player = Player::new();
    player.show(ContainerWidget::new(player.smith, "stall"));
    player.give(pouch(0), "herb", 1);
    player.right_click(pouch(0));
    assert_eq!(player.piles("pouch"), ["herb@0"]);
}

#[test]
fn a_recipe_is_crafted_by_a_click_a_key_or_a_drop() {
    let mut player = Player::new();
    let book = player.show(RecipeBook::new(player.hero, "bag"));
    player.give(pouch(0), "herb", 5);
    assert_eq!(player.text_of(book, Part::Value), ["x2", "x0"]);
    player.point_at(recipe(&player, "potion"));
    assert_eq!(player.floating_text()[..3], ["Brew", "2 Herb", "Potion"]);
    player.click(PointerButton::Primary);
    player.keys([KeyCode::Tab; 5]);
    player.keys([KeyCode::Enter; 2]);
    assert_eq!(
        (player.piles("bag"), player.refusals()),
        (vec!["potion*2@0,0".into()], vec!["missing_items".into()])
    );

    player.give(pouch(1), "coin", 1);
    player.give(HEAD, "cap", 1);
    player.drag(HEAD, recipe(&player, "forge"));
    assert_eq!(player.piles("worn"), ["helm@0"]);
}
