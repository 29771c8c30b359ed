//! Every snippet in the READMEs and the manual is tested: content and scenarios here, and Rust as a
//! doctest.

use std::fs;
use std::path::{Path, PathBuf};

use panoply::Content;
use panoply_cli::scenario::{Runner, Scenario};
use walkdir::{DirEntry, WalkDir};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A fenced block of a page.
struct Snippet {
    page: PathBuf,
    first_line: usize,
    language: String,
    text: String,
}

fn snippets() -> Vec<Snippet> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target")
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(ROOT).into_iter().filter_entry(is_ours).map(Result::unwrap) {
        if entry.file_type().is_file() && entry.path().extension() == Some("md".as_ref()) {
            found.extend(snippets_of(entry.path()));
        }
    }
    found
}

fn snippets_of(page: &Path) -> Vec<Snippet> {
    let text = fs::read_to_string(page).unwrap();
    let (mut lines, mut found) = (text.lines().zip(1..), Vec::new());
    while let Some((line, number)) = lines.next() {
        if let Some(language) = line.trim_start().strip_prefix("```") {
            let inside = lines.by_ref().take_while(|(line, _)| line.trim() != "```");
            let text = inside.flat_map(|(line, _)| [line, "\n"]).collect();
            let (page, language) = (page.into(), language.into());
            found.push(Snippet { page, first_line: number + 1, language, text });
        }
    }
    found
}

fn written_in(language: &str) -> Vec<Snippet> {
    let mut found = snippets();
    found.retain(|snippet| snippet.language.split(',').next() == Some(language));
    assert!(!found.is_empty(), "no page has any {language}");
    found
}

#[test]
fn no_snippet_is_in_a_language_that_escapes_these_tests() {
    for Snippet { page, first_line, language, .. } in snippets() {
        let known = ["rust", "rust,no_run", "toml", "scenario", "sh", "text"];
        assert!(known.contains(&&*language), "{}:{first_line} is `{language}`", page.display());
    }
}

#[test]
fn each_toml_snippet_is_a_pack_that_loads() {
    for Snippet { page, first_line, text, .. } in written_in("toml") {
        let pack = Content::builder().toml_at(&page.to_string_lossy(), first_line, &text).build();
        pack.unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn each_scenario_snippet_passes() {
    for Snippet { page, first_line, text, .. } in written_in("scenario") {
        // The empty lines make a failure name its line of the page.
        Scenario::parse(page, &("\n".repeat(first_line - 1) + &text))
            .and_then(|scenario| Runner::default().run(&scenario, std::io::sink()))
            .unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn each_page_with_rust_is_among_the_doctests() {
    let mut included = Vec::new();
    let crates =
        fs::read_dir(ROOT).unwrap().map(|entry| entry.unwrap().path()).chain([ROOT.into()]);
    for folder in crates.map(|it| it.join("src")).filter(|it| it.join("lib.rs").exists()) {
        for line in fs::read_to_string(folder.join("lib.rs")).unwrap().lines() {
            if let ["#[doc = include_str!(", page, ")]"] = *Vec::from_iter(line.trim().split('"')) {
                included.push(folder.join(page).canonicalize().unwrap());
            }
        }
    }
    for Snippet { page, .. } in written_in("rust") {
        let page = page.canonicalize().unwrap();
        assert!(included.contains(&page), "no lib.rs includes {}", page.display());
    }
}
