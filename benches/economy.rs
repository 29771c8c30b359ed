//! Grids, sorting and recipe books, beside a plain give.

use std::fmt::Write;
use std::time::{Duration, Instant};

use criterion::Criterion;
use panoply::{Cell, ContainerId, Content, ItemKind, Realm, Transaction};

const KINDS: usize = 200;

fn content() -> Content {
    let mut pack = String::from(
        r#"
        containers.list = { type = "Container.Bag", slots = 600 }
        containers.grid = { type = "Container.Bag", grid = [10, 60] }
        actors.hero.containers = { list = "list", grid = "grid" }
        items.pebble = {}
        items.shield = { size = [2, 3], rotates = true }
        "#,
    );
    for n in 0..KINDS {
        writeln!(pack, "items.k{n} = {{ max_stack = 50, tags = ['Stuff.S{}'] }}", n % 50).unwrap();
    }
    for n in 0..2_000 {
        let (first, second, tag) = (n % KINDS, (n * 7 + 1) % KINDS, n % 50);
        let takes = format!(
            "{{ item = 'k{first}', units = 2 }}, {{ item = 'k{second}' }}, {{ tag = 'Stuff.S{tag}' }}"
        );
        writeln!(pack, "recipes.r{n} = {{ takes = [{takes}], gives = ['pebble'] }}").unwrap();
    }
    Content::from_toml(&pack).unwrap()
}

fn hero(content: &Content, container: &str) -> (Realm, ContainerId) {
    let mut realm = Realm::new(content.clone());
    let hero = realm.spawn("hero").unwrap();
    let container = realm.container(hero, container).unwrap();
    (realm, container)
}

fn kind(realm: &Realm, name: &str) -> ItemKind {
    realm.inventory().catalog().items().id(name).unwrap()
}

/// Each of many alike containers gets one give, so that the clock and the undoing stay out of it.
fn time_give(
    criterion: &mut Criterion,
    name: &str,
    content: &Content,
    container: &str,
    item: &str,
    fill: impl Fn(&mut Realm, ContainerId),
) {
    let mut realm = Realm::new(content.clone());
    let containers = Vec::from_iter((0..16).map(|_| {
        let hero = realm.spawn("hero").unwrap();
        let container = realm.container(hero, container).unwrap();
        fill(&mut realm, container);
        container
    }));
    let (item, mut made) = (kind(&realm, item), Vec::new());
    criterion.bench_function(name, |bencher| {
        bencher.iter_custom(|gives| {
            let (mut spent, rounds) = (Duration::ZERO, gives.div_ceil(16));
            for _ in 0..rounds {
                let start = Instant::now();
                made.extend(containers.iter().map(|&into| realm.give(into, item, 1).unwrap()));
                spent += start.elapsed();
                made.drain(..)
                    .for_each(|it| _ = realm.commit(&Transaction::new().destroy(it)).unwrap());
                realm.drain_events_with(|_| {});
            }
            spent.mul_f64(gives as f64 / (rounds * 16) as f64)
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let content = content();

    let pebbles =
        |count| move |realm: &mut Realm, into| _ = realm.give(into, "pebble", count).unwrap();
    time_give(&mut criterion, "give/plain", &content, "list", "pebble", pebbles(30));
    time_give(&mut criterion, "give/grid", &content, "grid", "shield", pebbles(540));
    // Each row has a hole that is too small, so no row can be passed over as full.
    time_give(&mut criterion, "give/grid_with_holes", &content, "grid", "shield", |realm, grid| {
        let cells = (0..60).flat_map(|row| (0..10).map(move |column| Cell::new(column, row)));
        let is_free = |it: &Cell| {
            if it.row < 57 { it.row > 2 && it.column == it.row * 3 % 10 } else { it.column >= 8 }
        };
        cells
            .filter(|it| !is_free(it))
            .for_each(|it| _ = realm.give(grid.slot(it), "pebble", 1).unwrap());
        assert_eq!(realm.inventory().container(grid).unwrap().free(), 60);
    });

    for container in ["list", "grid"] {
        let (mut realm, bag) = hero(&content, container);
        // Three piles in five are full, and the others merge in pairs.
        for n in 0..500 {
            let (name, units) = (format!("k{}", n * 37 % 100), if n < 300 { 50 } else { 20 });
            let cell = Cell::new(n as u16 % 10, n as u16 / 10);
            let place = if container == "grid" { bag.slot(cell) } else { bag.slot(n) };
            realm.give(place, name, units).unwrap();
        }
        realm.drain_events_with(|_| {});
        let sort = Transaction::new().sort(bag);
        criterion.bench_function(&format!("sort/{container}"), |bencher| {
            let run = |realm: &mut Realm| realm.commit(&sort).unwrap();
            bencher.iter_batched_ref(|| realm.clone(), run, criterion::BatchSize::PerIteration);
        });
    }

    for piles in [200, 600] {
        let (mut realm, bag) = hero(&content, "list");
        (0..200).for_each(|n| _ = realm.give(bag, format!("k{n}"), 50).unwrap());
        (200..piles).for_each(|_| _ = realm.give(bag, "pebble", 1).unwrap());
        let recipes = Vec::from_iter(content.catalog().recipes().iter().map(|(id, _)| id));
        criterion.bench_function(&format!("recipe_book/{piles}"), |bencher| {
            bencher.iter(|| {
                let bench = realm.workbench(bag).unwrap();
                recipes.iter().map(|&recipe| bench.craftable(recipe).unwrap()).sum::<u32>()
            });
        });
    }
    criterion.final_summary();
}
