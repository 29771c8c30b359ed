//! No text makes the parser or the runner panic.

use std::sync::LazyLock;

use panoply_cli::scenario::{Runner, Scenario};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::support::in_repository;

const ODD_WORDS: &[&str] = &[
    "",
    "=",
    "\"",
    "'",
    "#",
    "@",
    ".",
    ":",
    "+++",
    "\u{feff}",
    "é",
    "長",
    "\0",
    "\u{1b}[",
    "nan",
    "-1",
    "0",
    "1e308",
    "x0",
    "x4294967296",
    "none",
    "as",
    "\nbegin\n",
    "\ncommit\n",
    "refuse",
    "preview",
];

/// Scenarios that hold their content and name no file.
static SAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let files = Scenario::find(in_repository("tests/scenarios")).unwrap();
    let texts = files.iter().map(|file| std::fs::read_to_string(file).unwrap());
    texts.filter(|text| !text.contains("\nsave ") && !text.contains("\nuse ")).collect()
});

#[derive(Clone, Debug)]
enum Mutation {
    DropLine,
    CopyLine(Index),
    Prefix(&'static str),
    ShowActor,
    OddWord(Index, &'static str),
    Cut(Index),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    use Mutation::*;
    prop_oneof![
        Just(DropLine),
        Just(ShowActor),
        any::<Index>().prop_map(CopyLine),
        any::<Index>().prop_map(Cut),
        prop::sample::select(&["preview ", "refuse cost "][..]).prop_map(Prefix),
        (any::<Index>(), prop::sample::select(ODD_WORDS)).prop_map(|(at, word)| OddWord(at, word)),
    ]
}

fn mutate(lines: &mut Vec<String>, at: usize, mutation: Mutation) {
    let line = lines[at].clone();
    let mut words: Vec<_> = line.split(' ').collect();
    match mutation {
        Mutation::DropLine => lines[at].clear(),
        Mutation::CopyLine(to) => lines.insert(to.index(lines.len()), line),
        Mutation::Prefix(prefix) => lines[at].insert_str(0, prefix),
        Mutation::ShowActor => lines.insert(at, "show hero\nexplain hero Health".into()),
        Mutation::OddWord(position, word) => {
            *position.get_mut(&mut words) = word;
            lines[at] = words.join(" ");
        }
        Mutation::Cut(end) => lines[at] = line.chars().take(end.index(line.len() + 1)).collect(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutated_scenario_never_panics(
        sample: Index,
        mutations in prop::collection::vec((any::<Index>(), mutation()), 1..4),
    ) {
        let (content, commands) = sample.get(&SAMPLES).rsplit_once("+++").unwrap();
        let mut lines: Vec<_> = commands.lines().map(String::from).collect();
        for (at, mutation) in mutations {
            let at = at.index(lines.len());
            mutate(&mut lines, at, mutation);
        }
        let outcome = Scenario::parse("mutant", &format!("{content}+++{}", lines.join("\n")))
            .and_then(|scenario| Runner::default().run(&scenario, std::io::sink()));
        if let Err(error) = outcome {
            prop_assert!(error.to_string().contains("mutant"));
        }
    }
}
