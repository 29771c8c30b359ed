//! A player who does anything at all, while the realm changes under the widgets.

use std::collections::BTreeMap;

use bevy::picking::pointer::PointerAction;
use bevy::prelude::*;
use bevy_panoply::panoply::save::{Format, RealmSave};
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;
use bevy_panoply_ui::{Part, Slot};
use oorandom::Rand32;

use crate::support::Player;

fn units(player: &Player) -> BTreeMap<String, u32> {
    let (inventory, mut units) = (player.realm().inventory(), BTreeMap::new());
    for pile in inventory.owners().flat_map(|owner| inventory.items(owner)) {
        *units.entry(pile.display_name()).or_default() += pile.units();
    }
    units
}

/// Where each pile is drawn in a widget, and all its text.
fn picture(player: &mut Player, widget: Entity) -> (Vec<Rect>, Vec<String>) {
    let corner = player.rect(widget).min;
    let tiles = player.parts(widget, Part::Tile).into_iter().map(|tile| player.rect(tile));
    (
        tiles.map(|it| Rect::from_corners(it.min - corner, it.max - corner)).collect(),
        player.text_in(widget),
    )
}

#[test]
fn no_unit_is_lost_and_a_widget_that_was_kept_up_looks_like_a_new_one() {
    let mut player = Player::new();
    player.show(ContainerWidget::new(player.smith, "chest").list());
    let kit = [
        ("sword", 1),
        ("shield", 1),
        ("maul", 1),
        ("hook", 1),
        ("cap", 1),
        ("potion", 9),
        ("coin", 150),
    ];
    for (item, units) in kit {
        player.give(("pouch", bevy_panoply_ui::Spot::Anywhere), item, units);
    }
    let (at_first, save) = (units(&player), RealmSave::of(player.realm(), Format::Binary));
    let version =
        |player: &Player| [player.hero, player.smith].map(|it| player.realm().revision(it));
    let (controls, mut random, mut changes) = (Controls::default(), Rand32::new(22), 0);
    let mut below = |count: usize| random.rand_range(0..count as u32) as usize;

    for _ in 0..250 {
        let (before, world) = (version(&player), player.world());
        let mut slots = world.query::<(&Slot, &Tip, &UiGlobalTransform)>();
        let places =
            Vec::from_iter(slots.iter(world).map(|it| (it.2.translation, *it.1 != Tip::Nothing)));
        let piles = Vec::from_iter(places.iter().filter(|it| it.1));
        match below(20) {
            0..=5 => {
                player.move_to(piles[below(piles.len())].0);
                player.pointer(PointerAction::Press(PointerButton::Primary));
                player.move_to(places[below(places.len())].0);
            }
            6..=10 => player.let_go(),
            11 | 12 => player.click(PointerButton::Secondary),
            13..=17 => player.keys([controls.keys[below(14)].0]),
            18 => player.apply("weak"),
            _ => {
                save.load_into(player.world().resource_mut::<GameRealm>().authority().unwrap())
                    .unwrap();
                player.settle();
            }
        }
        changes += usize::from(version(&player) != before);
        assert_eq!(units(&player), at_first);
    }
    assert!(changes > 40, "only {changes} steps did anything");

    player.let_go();
    player.keys([KeyCode::Escape]);
    let world = player.world();
    let widgets = Vec::from_iter(
        world.query::<(Entity, &ContainerWidget)>().iter(world).map(|it| (it.0, it.1.clone())),
    );
    for (kept, widget) in widgets {
        let new = player.show(widget);
        assert_eq!(picture(&mut player, kept), picture(&mut player, new));
        player.world().despawn(new);
    }
}
