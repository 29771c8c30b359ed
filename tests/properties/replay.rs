//! The same calls give the same game.

use std::time::Duration;

use proptest::prelude::*;

use crate::common::*;
use crate::support::*;

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn one_long_tick_equals_any_split_of_it(
        pack in packs(),
        steps in steps(60),
        parts in prop::collection::vec(prop_oneof![0..1_500_000_u64, Just(250_000)], 1..10),
    ) {
        let mut whole = played(&pack, &steps);
        let mut split = whole.clone();
        whole.tick(Duration::from_micros(parts.iter().sum())).unwrap();
        for &part in &parts {
            split.tick(Duration::from_micros(part)).unwrap();
        }
        assert_same_lines(&events(&mut whole), &events(&mut split));
        assert_same(&whole, &split);
    }

    #[test]
    fn the_same_seed_and_calls_give_the_same_events(pack in packs(), seed: u64, steps in steps(60)) {
        let (mut first, mut second) = (start(pack.content()), start(pack.renumbered_content()));
        first.set_seed(seed);
        second.set_seed(seed);
        assert_go_on_alike(&mut first, &mut second, &steps);
    }

    #[test]
    fn a_clone_goes_on_like_its_original(pack in packs(), before in steps(40), after in steps(40)) {
        let mut original = played(&pack, &before);
        // What another clone does meanwhile must not reach either.
        play_on(&mut original.clone(), &before);
        let mut clone = original.clone();
        assert_go_on_alike(&mut original, &mut clone, &after);
    }
}
