//! Loads large packs in each format, and gives the time and the peak of the heap.
//!
//! An argument picks the packs that have it in their names.

#[path = "support/layouts.rs"]
mod layouts;
#[path = "support/packs.rs"]
mod packs;

use std::time::Instant;

use panoply::Content;

const TRIES: usize = 3;

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    for &(name, write) in [packs::ALL, layouts::ALL, layouts::DENSE]
        .into_iter()
        .flatten()
        .filter(|it| it.0.contains(&wanted))
    {
        for count in [5_000, 50_000] {
            let (text, mut pack) = (write(count), Content::builder());
            pack.toml("base.toml", packs::BASE).file(name, text.as_bytes());
            let load = || {
                let start = Instant::now();
                let content = pack.build();
                assert_eq!(content.is_err(), name.starts_with("broken"), "{name}");
                (start.elapsed(), content)
            };
            let time = (0..TRIES).map(|_| load().0).min().unwrap_or_default();
            let mut loaded = None;
            let heap = allocation_counter::measure(|| loaded = Some(load()));
            let [size, peak, kept] =
                [text.len() as f64, heap.bytes_max as f64, heap.bytes_current as f64]
                    .map(|it| it / 1e6);
            println!(
                "{name}, {count}: {size:.1} MB in {time:.2?}, keeps {kept:.0} MB, peak {peak:.0} MB, \
                 {:.1} times the text",
                peak / size
            );
        }
    }
}
