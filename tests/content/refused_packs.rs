//! The packs in the `-errors` folders of `tests/scenarios`, each of which has one mistake.

use std::fs;
use std::path::Path;

use panoply::Content;

const FOLDERS: [&str; 3] = ["content-errors", "combat-errors", "rolled-gear-errors"];

/// For each pack in name order: its first line, and the report of its mistakes.
fn reports(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios").join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    let report = |path: &Path| {
        let (name, text) = (path.file_name().unwrap().to_str().unwrap(), fs::read_to_string(path));
        let text = text.unwrap();
        let error = Content::builder().toml(name, &text).build().expect_err(name);
        assert!(!error.is_unreadable());
        (text.lines().next().unwrap().to_string(), error.to_string())
    };
    paths.iter().map(|path| report(path)).collect()
}

#[test]
fn each_is_refused_with_the_names_on_its_first_line() {
    for (first_line, report) in FOLDERS.into_iter().flat_map(reports) {
        for name in first_line.strip_prefix("# error mentions:").unwrap().split_whitespace() {
            assert!(report.contains(name), "`{name}` is not in:\n{report}");
        }
    }
}

#[test]
fn their_messages_stay_as_they_are() {
    for folder in FOLDERS {
        let reports: Vec<_> = reports(folder).into_iter().map(|(_, report)| report).collect();
        insta::assert_snapshot!(folder.replace('-', "_"), reports.join("\n\n\n"));
    }
}
