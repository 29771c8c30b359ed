//! Files and folders, as they lie on people's disks.

use std::fs;

use panoply::Content;

use crate::support::{PACK_JSON, PACK_TOML, brief, folder, item_names, load, mistakes};

#[test]
fn a_folder_is_read_recursively_in_name_order() {
    let content = load(&[
        ("c.TOML", "items.c = {}"),
        ("b/deep er/x.json", r#"{ "items": { "b": {} } }"#),
        ("a.toml", "items.a = {}"),
    ]);
    assert_eq!(item_names(&content.unwrap()), ["a", "b", "c"]);
}

#[test]
fn a_name_defined_in_two_files_names_both() {
    let error = load(&[("a.toml", "\n[items.axe]"), ("b.toml", "[items.AXE]")]).unwrap_err();
    let report = error.to_string();
    assert!(report.contains("a.toml:2:8") && report.contains("b.toml:1:8"), "{report}");
    assert_eq!(error.diagnostics().len(), 1);
}

#[test]
fn what_is_not_content_is_passed_over() {
    let schema = r#"{ "$schema": "https://json-schema.org/draft/2020-12/schema", "items": {} }"#;
    let content = load(&[
        ("pack.toml", "\"$schema\" = 'pack.schema.json'\nitems.axe = {}"),
        ("pack.schema.json", schema),
        ("save.json", r#"{ "panoply_save": 1, "of": { "items": ["#),
        ("atlas.json", r#"{ "frames": { "axe": { "x": 0 } }, "layers": [] }"#),
        ("names.json", r#"[{ "name": "Ash" }]"#),
        ("releases.json", r#"[{ "tag": "v1.0", "name": "First" }]"#),
        ("duel.scenario", "spawn hero adventurer"),
        ("axe.png", "\0"),
        ("desktop.ini", "[.ShellClassInfo]\nIconResource=axe.ico,0"),
        (".taplo.toml", "include = []"),
        (".git/x.toml", "?"),
        ("~$curves.csv", "\0"),
    ])
    .unwrap();
    assert_eq!(item_names(&content), ["axe"]);
    assert_eq!(brief(content.warnings()), [""; 0]);
}

#[test]
fn json_whose_only_table_is_misspelled_is_not_passed_over() {
    let found = mistakes(load(&[("a.json", r#"{ "itmes": { "axe": { "weight": 1 } } }"#)]));
    assert_eq!(found, ["1: itmes: there is no key `itmes` here (did you mean `items`?)"]);
    for json in
        [r#"{ "itmes": { "axe": {} } }"#, r#"{ "efects": {} }"#, r#"{ "declaredTags": ["A"] }"#]
    {
        assert!(mistakes(load(&[("a.json", json)]))[0].contains("did you mean"), "{json}");
    }
}

#[test]
fn a_folder_without_content_gives_a_warning() {
    assert_eq!(load(&[("notes.txt", "")]).unwrap().warnings().len(), 1);
}

#[test]
fn a_missing_file_or_one_of_another_kind_is_unreadable() {
    let folder = folder(&[("notes.txt", "")]);
    for name in ["missing.toml", "notes.txt"] {
        let error = Content::load(folder.path().join(name)).unwrap_err();
        assert!(error.is_unreadable() && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_by_name() {
    let folder = folder(&[("huge.toml", "")]);
    let file = fs::File::create(folder.path().join("huge.toml")).unwrap();
    file.set_len((64 << 20) + 1).unwrap();
    assert!(mistakes(Content::load(folder.path()))[0].contains("the limit of 64 MiB"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_each_file_is_read_once() {
    let (pack, other) =
        (folder(&[("a/a.toml", "items.a = {}")]), folder(&[("b.toml", "items.b = {}")]));
    let link = |target: &std::path::Path, name| {
        std::os::unix::fs::symlink(target, pack.path().join(name)).unwrap();
    };
    link(pack.path(), "a/loop");
    link(&pack.path().join("a"), "again");
    link(&pack.path().join("itself"), "itself");
    link(other.path(), "other");
    assert_eq!(item_names(&Content::load(pack.path()).unwrap()), ["a", "b"]);
}

#[test]
fn any_usual_encoding_and_line_ending_gives_the_same_names() {
    for (name, text) in [("pack.toml", PACK_TOML), ("pack.json", PACK_JSON)] {
        let marked = format!("\u{feff}{text}");
        let variants: [Vec<u8>; 6] = [
            text.replacen('é', "e\u{301}", 1).into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
        ];
        for bytes in variants {
            assert_eq!(item_names(&load(&[(name, bytes)]).unwrap()), ["épée", "helm"]);
        }
    }
}

#[test]
fn utf16_without_its_mark_is_named_as_the_cause() {
    let bytes: Vec<_> = PACK_TOML.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(mistakes(load(&[("pack.toml", bytes)]))[0].contains("UTF-16"));
}

#[test]
fn a_file_in_a_code_page_is_refused_with_its_line() {
    for name in ["a.toml", "a.json", "a.csv", "a.tsv", "a.ini"] {
        for bytes in [&b"one\r\ntwo\r\n\xcc\xe5\xf7"[..], b"\xef\xbb\xbfone\rtwo\r\xe9p\xe9e"] {
            let found = mistakes(load(&[(name, bytes)]));
            let start = "3: -: this line is not valid UTF-8 (save the file as UTF-8";
            assert!(found.len() == 1 && found[0].starts_with(start), "{found:?}");
        }
    }
}
