//! Comparisons that several properties make.

use panoply::Realm;
use panoply::save::{Format, RealmSave};

use crate::common::{Pack, Step, events, play, start, state};

pub(crate) fn bytes(realm: &Realm) -> Vec<u8> {
    RealmSave::of(realm, Format::Binary).to_bytes()
}

/// A realm after some play, with no events waiting.
pub(crate) fn played(pack: &Pack, steps: &[Step]) -> Realm {
    let mut realm = start(pack.content());
    play_on(&mut realm, steps);
    realm
}

pub(crate) fn play_on(realm: &mut Realm, steps: &[Step]) {
    for step in steps {
        let _ = play(realm, step);
    }
    realm.drain_events().for_each(drop);
}

/// Like `assert_eq!`, but shows only where two long lists part.
#[track_caller]
pub(crate) fn assert_same_lines<T: PartialEq + std::fmt::Debug>(left: &[T], right: &[T]) {
    let shared = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    let from = shared.saturating_sub(6);
    let near = |lines| <[T]>::iter(lines).skip(from).take(12).collect::<Vec<_>>();
    assert!(left == right, "line {shared} differs:\n{:#?}\n{:#?}", near(left), near(right));
}

#[track_caller]
pub(crate) fn assert_same(left: &Realm, right: &Realm) {
    assert_same_lines(&state(left), &state(right));
    if bytes(left) != bytes(right) {
        let json =
            |realm| String::from_utf8(RealmSave::of(realm, Format::Json).to_bytes()).unwrap();
        let (left, right) = (json(left), json(right));
        assert_same_lines(&Vec::from_iter(left.lines()), &Vec::from_iter(right.lines()));
        panic!("the binary saves differ, though those in JSON do not");
    }
}

/// Both realms are the same now, answer each step alike, and are the same afterwards.
pub(crate) fn assert_go_on_alike(left: &mut Realm, right: &mut Realm, steps: &[Step]) {
    assert_same(left, right);
    for step in steps {
        assert_eq!(play(left, step), play(right, step), "{step:?}");
        assert_same_lines(&events(left), &events(right));
    }
    assert_same(left, right);
}
