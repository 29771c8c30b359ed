//! `panoply inspect`, on the files that a scenario saves.

use crate::support::{Desk, RAT, assert_mentions};

fn with_saves() -> Desk {
    let commands = "apply rat damage Damage=30\nsave a.sav\nsave a.json\nsave rat.sav rat";
    let desk = Desk::new().with("save.scenario", format!("{RAT}{commands}"));
    let outcome = desk.panoply(&["run", "save.scenario"]);
    assert_eq!(outcome.status, 0, "{outcome:?}");
    desk
}

#[test]
fn a_save_of_any_kind_is_described_without_its_content() {
    let desk = with_saves();
    for (file, kind) in [("a.sav", "binary"), ("a.json", "JSON"), ("rat.sav", "one actor")] {
        let outcome = desk.panoply(&["inspect", file]);
        assert_eq!(outcome.status, 0, "{outcome:?}");
        assert_mentions(&outcome.stdout, ["format 2", kind, "Health.Health = 70"]);
    }
}

#[test]
fn a_file_that_is_cut_or_missing_is_named_with_the_cause() {
    let desk = with_saves();
    let whole = std::fs::read(desk.path("a.sav")).unwrap();
    let desk = desk.with("cut.sav", &whole[..whole.len() / 2]);
    for parts in [["cut.sav", "cut short"], ["absent.sav", "absent.sav"]] {
        let outcome = desk.panoply(&["inspect", parts[0]]);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
        assert_mentions(&outcome.stderr, parts);
    }
}
