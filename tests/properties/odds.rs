//! What falls, and what is rolled, comes as often as the rules say.

use std::collections::BTreeMap;

use panoply::{Loot, Realm, Transaction};
use serde_json::{Value, json};

use crate::common::*;

const SAMPLES: u32 = 1_500;

/// The mean of the samples is within five standard errors, and a little, of what is expected.
#[track_caller]
fn assert_near(sum: f64, (mean, variance): (f64, f64), what: &str) {
    let samples = f64::from(SAMPLES);
    let slack = 5.0 * (variance.max(0.0) * samples).sqrt() + 3.0;
    assert!((sum - mean * samples).abs() <= slack, "{what}: {}, not {mean}", sum / samples);
}

#[track_caller]
fn assert_as_often(count: f64, chance: f64, what: &str) {
    assert!(count == 0.0 || chance > 0.0, "{what} should never come");
    assert_near(count, (chance, chance * (1.0 - chance)), what);
}

#[test]
fn the_odds_of_nested_tables_agree_with_what_falls() {
    for roll in 0..u64::from(config(8).cases) {
        let (mut pack, dice) = (Pack::new(roll), &mut Dice::new(roll));
        // A rarity changes no odds, and is the slowest part.
        if roll > 0 {
            pack.strip("loot", &["rarity"]);
        }
        let mut realm = Realm::new(pack.content());
        realm.set_seed(roll);
        let (hero, loot) =
            (realm.spawn("hero").unwrap(), Loot::new("lt0").level(dice.pick(LEVELS)));
        let loot = if dice.one_in(3) { loot } else { loot.finder(hero) };

        // For each item: how often it fell, and the sums of its units and of their squares.
        let mut tally = BTreeMap::<_, [f64; 3]>::new();
        for _ in 0..SAMPLES {
            let mut fallen = BTreeMap::<_, f64>::new();
            for item in realm.roll_loot(loot.clone()).unwrap() {
                let (kind, _) =
                    realm.inventory().catalog().items().find(item.kind().key()).unwrap();
                *fallen.entry(kind).or_default() += item.unit_count() as f64;
            }
            for (item, units) in fallen {
                let [count, sum, squares] = tally.entry(item).or_default();
                (*count, *sum, *squares) = (*count + 1.0, *sum + units, *squares + units * units);
            }
        }
        for odds in realm.odds(loot).unwrap() {
            let [count, sum, squares] = tally.remove(&odds.item).unwrap_or_default();
            let what = format!("{odds:?} in {}", pack.tree["loot"]);
            assert_as_often(count, odds.chance, &what);
            // An item that is seldom seen shows too little of how it varies.
            let least = odds.mean * odds.mean / odds.chance;
            let variance = (squares / f64::from(SAMPLES)).max(least) - odds.mean * odds.mean;
            assert_near(sum, (odds.mean, variance), &what);
        }
        assert!(tally.is_empty(), "{tally:?} have no odds in {}", pack.tree["loot"]);
    }
}

/// The chance of each list of affixes, in the order that they are drawn.
type Chances<'a> = BTreeMap<Vec<&'a str>, f64>;

/// Draws one more from a pool, by weight among those that are free.
fn draw<'a>(
    before: Chances<'a>,
    suited: &[(&'a str, &'a str, f64)],
    affixes: &Value,
) -> Chances<'a> {
    let mut after = Chances::new();
    for (drawn, chance) in before {
        let is_taken =
            |group| drawn.iter().any(|&it| affixes[it]["group"].as_str().unwrap_or(it) == group);
        let free = Vec::from_iter(suited.iter().filter(|it| !is_taken(it.1)));
        let total: f64 = free.iter().map(|it| it.2).sum();
        for &&(name, _, weight) in &free {
            *after.entry([&drawn[..], &[name]].concat()).or_default() += chance * weight / total;
        }
        if free.is_empty() {
            *after.entry(drawn).or_default() += chance;
        }
    }
    after
}

fn chances<'a>(tree: &'a Value, rarity: &str, item: &str, level: u64) -> Chances<'a> {
    let mut chances = Chances::from([(Vec::new(), 1.0)]);
    for pool in ["prefix", "suffix"] {
        let suits = |it: &Value| {
            let [low, high] = [0, 1].map(|end| it["levels"][end].as_u64().unwrap_or(level));
            let is_accepted = it["on"].is_null() || it["on"]["any"] == tree["items"][item]["tags"];
            it["pool"] == pool && is_accepted && (low..=high).contains(&level)
        };
        let suited = tree["affixes"].as_object().unwrap().iter().filter(|it| suits(it.1));
        let suited = suited.map(|(name, it)| {
            (
                name.as_str(),
                it["group"].as_str().unwrap_or(name),
                it["weight"].as_f64().unwrap_or(1.0),
            )
        });
        let suited = Vec::from_iter(suited.filter(|it| it.2 > 0.0));
        let count = &tree["rarities"][rarity]["affixes"][pool];
        let [low, high] = [0, 1].map(|end| count.get(end).unwrap_or(count).as_u64().unwrap());
        let mut so_far = std::mem::take(&mut chances);
        for count in 0..=high {
            for (drawn, chance) in so_far.iter().filter(|_| count >= low) {
                *chances.entry(drawn.clone()).or_default() += chance / (high - low + 1) as f64;
            }
            so_far = draw(so_far, &suited, &tree["affixes"]);
        }
    }
    chances
}

#[test]
fn a_roll_draws_affixes_by_weight_among_those_that_are_free() {
    for roll in 0..u64::from(config(6).cases) {
        let (mut pack, dice) = (Pack::new(roll), &mut Dice::new(roll));
        if roll % 2 == 0 {
            // Once this one is drawn, nearly all the weight of its pool is not free.
            pack.tree["affixes"]["af0"]["weight"] = json!(1e4);
            pack.tree["affixes"]["af2"]["weight"] = json!(4);
        }
        let (rarity, level) =
            (if roll % 3 == 2 { RARITIES[0] } else { RARITIES[1] }, dice.pick(LEVELS));
        let (mut realm, kind) = (Realm::new(pack.content()), dice.name("it", 2));
        realm.set_seed(roll);
        let chest = realm.spawn("account").unwrap();
        let item = realm.give(realm.container(chest, "bag").unwrap(), kind.as_str(), 1).unwrap();

        let (catalog, again) =
            (realm.inventory().catalog().clone(), Transaction::new().roll(item, rarity, level));
        let (mut lists, mut powers) = (Chances::new(), BTreeMap::<_, f64>::new());
        for _ in 0..SAMPLES {
            realm.commit(&again).unwrap();
            let pile = realm.inventory().item(item).unwrap();
            let names =
                Vec::from_iter(pile.affixes().iter().map(|it| catalog.affixes().name(it.id())));
            for &name in &names {
                *powers.entry((name, pile.roll(name, "Power").unwrap())).or_default() += 1.0;
            }
            *lists.entry(names).or_default() += 1.0;
        }

        let chances = chances(&pack.tree, rarity, &kind, level.into());
        for (drawn, &chance) in chances.iter().filter(|it| *it.1 > 0.01) {
            assert_as_often(
                lists.get(drawn).copied().unwrap_or(0.0),
                chance,
                &format!("{roll} {drawn:?}"),
            );
        }
        assert!(lists.keys().all(|it| chances.contains_key(it)), "{lists:?} {chances:?}");
        for (name, affix) in pack.tree["affixes"].as_object().unwrap() {
            let [low, high] = [0, 1].map(|end| affix["rolls"]["Power"][end].as_i64().unwrap());
            let chance: f64 =
                chances.iter().filter(|it| it.0.contains(&name.as_str())).map(|it| it.1).sum();
            for power in low..=high {
                let count = powers.remove(&(name.as_str(), power)).unwrap_or(0.0);
                assert_as_often(
                    count,
                    chance / (high - low + 1) as f64,
                    &format!("{roll} {name} {power}"),
                );
            }
        }
        assert!(powers.is_empty(), "{powers:?} are out of range");
    }
}
