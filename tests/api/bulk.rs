//! Large numbers of things give the results that small numbers would.

use panoply::save::{ActorSave, Format};
use panoply::*;

use crate::support::*;

#[test]
fn a_thousand_modifiers_that_come_and_go_at_once_fold_as_they_would_one_by_one() {
    let pack = r#"
        containers.vault = { type = "Container.Bag", slots = 1000 }
        effects.mighty = { duration = "infinite", modifiers = [{ attribute = "Might", value = "1 / level" }] }
        items.charm.grants = [{ effect = "mighty", level = { counter = "Rank" } }]
    "#;
    let might = |at_once: bool| {
        let Game { mut realm, hero, .. } = Game::new(pack);
        let vault = realm.add_container(hero, "vault", "vault").unwrap();
        let mut commit = |operations: Vec<Transaction>| {
            let each = operations.iter().flat_map(Transaction::operations).cloned();
            let all = [each.fold(Transaction::new(), Transaction::then)];
            let transactions = if at_once { &all[..] } else { &operations };
            let receipts = transactions.iter().map(|it| realm.commit(it).unwrap());
            let items = Vec::from_iter(receipts.flat_map(|it| Vec::from_iter(it.items())));
            (items, realm.attribute(hero, "Might").unwrap())
        };
        let charm = |n: i64| NewItem::new("charm").counter("Rank", 1 + n * n % 97);
        let (charms, all) =
            commit((0..1000).map(|n| Transaction::new().give(vault, charm(n))).collect());
        let changes = charms.iter().zip(1..).map(|(&charm, n)| match n % 3 {
            0 => Transaction::new().destroy(charm),
            _ => Transaction::new().set_counter(charm, "Rank", n),
        });
        [all, commit(changes.collect()).1]
    };
    assert_eq!(might(true), might(false));
    assert!(might(true)[1] > 10.0);
}

#[test]
fn a_give_tops_up_the_first_pile_with_room_however_far_back_it_lies() {
    let pack =
        "containers.vault = { type = 'Container.Bag', slots = 400 }\nitems.coin.max_stack = 10";
    let Game { mut realm, hero, .. } = Game::new(pack);
    let vault = realm.add_container(hero, "vault", "vault").unwrap();
    realm.give(vault, "coin", 3000).unwrap();
    let at = |realm: &Realm, slot| {
        realm.inventory().container(vault).unwrap().item_at(slot).unwrap().id()
    };
    let [near, middle, far] = [5, 200, 250].map(|slot| at(&realm, slot));
    let spend = [far, near, middle]
        .into_iter()
        .fold(Transaction::new(), |it, pile| it.destroy_units(pile, 1));
    realm.commit(&spend).unwrap();

    // A refusal puts the room back.
    assert!(
        realm.commit(&Transaction::new().give(vault, NewItem::new("coin").units(5000))).is_err()
    );
    realm.commit(&Transaction::new().move_to(middle, vault.slot(399))).unwrap();
    assert_eq!([0; 3].map(|_| realm.give(vault, "coin", 1).unwrap()), [near, far, middle]);

    let last = realm.give(vault, "coin", 4).unwrap();
    realm.commit(&Transaction::new().sort(vault)).unwrap();
    assert_eq!(realm.give(vault, "coin", 6).unwrap(), last);
    assert_eq!(realm.inventory().container(vault).unwrap().items().count(), 301);
}

#[test]
fn a_preview_follows_a_change_down_a_long_line_of_actors_and_no_further() {
    let mut pack =
        String::from("items.belt.bonuses = { Stat0 = 1 }\nactors.link.attribute_sets = ['Line']\n");
    for n in 0..40 {
        pack += &format!("attribute_sets.Line.Stat{n} = 0\n");
        let modifier = format!("{{ attribute = 'Stat{}', value = 'source.Stat{n}' }}", n + 1);
        pack += &format!("effects.bond{n} = {{ duration = 9, modifiers = [{modifier}] }}\n");
    }
    let Game { mut realm, hero, foe } = Game::new(&(pack + "attribute_sets.Line.Stat40 = 0"));
    realm.actor_mut(hero).unwrap().add_attribute_set("Line").unwrap();
    let last = (0..40).fold(hero, |source, n| {
        let next = realm.spawn("link").unwrap();
        let bond = Application::new(format!("bond{n}")).source(source);
        realm.actor_mut(next).unwrap().apply(bond).unwrap();
        next
    });
    let wear = Transaction::new().give(realm.container(hero, "worn").unwrap(), "belt");
    let preview = realm.preview(&wear).unwrap();
    assert_eq!(preview.actor(last).unwrap().attribute("Stat40"), Some(1.0));
    assert!(preview.actor(foe).is_none());

    realm.drain_events().for_each(drop);
    realm.commit(&wear).unwrap();
    assert_eq!(preview.events(), Vec::from_iter(realm.drain_events()));
}

#[test]
fn a_restore_reports_each_of_many_tags_once_and_only_if_it_has_changed() {
    let mut game = Game::new("");
    let tag = |n: u32| format!("Seen.Place{n}");
    (0..100).for_each(|n| game.hero().add_tag(tag(n)).unwrap());
    let save = ActorSave::of(&game.realm, game.hero, Format::Binary).unwrap();
    game.hero().remove_tag(tag(7)).unwrap();
    game.hero().add_tag(tag(100)).unwrap();
    game.realm.drain_events().for_each(drop);

    save.restore(&mut game.realm, game.hero).unwrap();
    let table = game.realm.system().catalog().tags().clone();
    let changes = game.realm.drain_events().filter_map(|event| match event {
        Event::Actor(ActorEvent::TagChanged { tag, old, new, .. }) => {
            Some((table.name(tag).to_owned(), old, new))
        }
        _ => None,
    });
    assert_eq!(Vec::from_iter(changes), [(tag(100), 1, 0), (tag(7), 0, 1)]);
}
