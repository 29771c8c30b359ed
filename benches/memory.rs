//! The heap that a geared actor takes, with its share of the realm's tables.

mod support;

use panoply::Realm;

fn main() {
    for actors in [1_000, 10_000] {
        let mut realm = Realm::new(support::content("mixed"));
        let heap = allocation_counter::measure(|| {
            (0..actors).for_each(|_| _ = support::spawn_geared(&mut realm));
        });
        println!("{actors} actors: {} bytes each", heap.bytes_current / actors);
    }
}
