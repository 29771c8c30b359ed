//! Plays every combination and seed, on every core, with an outcome that no timing can change.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gameplay_tags::__private::{NameMap, same_name};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::results::{Results, Row};
use super::summary::Summary;
use super::variable::{self, MOST_COMBINATIONS, Variable};
use super::{Arguments, Stop};
use crate::commands::tell;
use crate::report::Text;
use crate::scenario::stage::{Stage, Stages};
use crate::scenario::variables::Setting;
use crate::scenario::{ErrorKind, Failure, Scenario};

/// How many seeds one thread plays in a row.
const BATCH: u64 = 32;

pub(super) struct Simulation<'a> {
    arguments: &'a Arguments,
    text: String,
    stages: Stages,
    variables: Vec<Variable>,
    combinations: usize,
    /// The place of the earliest run that has failed so far. Later runs are not worth playing.
    first_failure: AtomicU64,
    progress: ProgressBar,
}

/// A combination, ready to be played.
struct Combination {
    number: usize,
    scenario: Scenario,
    stage: Arc<Stage>,
}

/// What some runs have recorded.
#[derive(Default)]
struct Tally {
    runs: u64,
    records: Vec<Record>,
    /// The first one, with its seed.
    warning: Option<(u64, String)>,
}

struct Record {
    name: String,
    summary: Summary,
    /// How many runs came before the first that lacks it.
    unbroken: u64,
}

/// The error is `None` for runs that were left out because an earlier one has failed.
type Played = Result<Tally, Option<Stop>>;

impl Tally {
    fn add_run(&mut self, records: &NameMap<f64>) {
        records.iter().for_each(|(name, &number)| self.add(name, Summary::of(number), 1));
        self.runs += 1;
    }

    /// Adds the runs that come next.
    fn merge(mut self, next: Self) -> Self {
        next.records.iter().for_each(|it| self.add(&it.name, it.summary, it.unbroken));
        Self { runs: self.runs + next.runs, warning: self.warning.or(next.warning), ..self }
    }

    fn add(&mut self, name: &str, summary: Summary, unbroken: u64) {
        match self.records.iter_mut().find(|it| same_name(&it.name, name)) {
            Some(record) => {
                record.summary.merge(summary);
                record.unbroken += if record.unbroken == self.runs { unbroken } else { 0 };
            }
            None => {
                let unbroken = if self.runs == 0 { unbroken } else { 0 };
                self.records.push(Record { name: name.into(), summary, unbroken });
            }
        }
    }
}

impl<'a> Simulation<'a> {
    pub(super) fn prepare(arguments: &'a Arguments) -> Result<Self, Stop> {
        let Arguments { scenario: path, vary, settings, seeds, .. } = arguments;
        let mut names = NameMap::new();
        if let Some(twice) =
            vary.iter().chain(settings).find(|it| names.insert(&it.name, ()).is_some())
        {
            return Err(Stop::wrong_call(format!("`{}` is given more than once", twice.name)));
        }
        let (text, stages) = (Scenario::read(path)?, Stages::default());

        // A tag needs the content, which may depend on the first values of the other variables.
        let mut first_values = settings.clone();
        for values in vary.iter().filter(|it| Variable::tag(&it.word).is_none()) {
            let word = Variable::written(values)?.words.swap_remove(0);
            first_values.push(Setting { name: values.name.clone(), word });
        }
        let stage = stages.of(&Scenario::parse_with(path, &text, &first_values)?)?;
        let variable = |values: &Setting| match Variable::tag(&values.word) {
            Some(tag) => Variable::tagged(&values.name, tag, &stage),
            None => Variable::written(values),
        };
        let variables: Vec<_> = vary.iter().map(variable).collect::<Result<_, _>>()?;

        let combinations = variables.iter().map(|it| it.words.len()).fold(1, usize::saturating_mul);
        if combinations > MOST_COMBINATIONS {
            return Err(Stop::wrong_call("the variables have over a million combinations".into()));
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} runs, {eta} left");
        let progress = ProgressBar::new(combinations as u64 * u64::from(*seeds))
            .with_style(style.expect("the template is well-formed"));
        let first_failure = AtomicU64::new(u64::MAX);
        Ok(Self { arguments, text, stages, variables, combinations, first_failure, progress })
    }

    pub(super) fn play(self) -> Result<Results, Stop> {
        let played: Vec<_> =
            (0..self.combinations).into_par_iter().map(|it| self.play_combination(it)).collect();
        self.progress.finish_and_clear();
        let tallies = played.into_iter().collect::<Result<Vec<_>, _>>();
        let tallies =
            tallies.map_err(|stop| stop.expect("the earliest failure is always played"))?;

        let mut warnings =
            tallies.iter().enumerate().filter_map(|(at, it)| Some((at, it.warning.as_ref()?)));
        if let Some((number, (seed, warning))) = warnings.next() {
            tell(format!(
                "{warning}\n\nThat is the first warning. {}\n",
                self.how_to_repeat(number, *seed)
            ));
        }
        let mut names = NameMap::new();
        tallies.iter().flat_map(|it| &it.records).for_each(|it| _ = names.insert(&it.name, ()));
        let records: Vec<String> = names.iter().map(|(name, ())| name.into()).collect();
        let rows =
            tallies.iter().enumerate().map(|(number, tally)| self.row(number, tally, &records));
        let rows = rows.collect::<Result<_, _>>()?;
        Ok(Results { variables: self.variables, records, rows, seeds: self.arguments.seeds })
    }

    fn row(&self, number: usize, tally: &Tally, records: &[String]) -> Result<Row, Stop> {
        let summary =
            |name: &String| match tally.records.iter().find(|it| same_name(&it.name, name)) {
                Some(record) if record.unbroken == tally.runs => Ok(record.summary),
                record => {
                    let message =
                        format!("a run ends without the record `{name}`, which another run has");
                    let seed = record.map_or(0, |it| it.unbroken) + 1;
                    Err(self.failed(Failure::new(ErrorKind::Failed, message).into(), number, seed))
                }
            };
        let summaries = records.iter().map(summary).collect::<Result<_, _>>()?;
        Ok(Row { choices: variable::choices(&self.variables, number), summaries })
    }

    fn play_combination(&self, number: usize) -> Played {
        self.go_on(number, 1)?;
        let scenario =
            Scenario::parse_with(&self.arguments.scenario, &self.text, &self.settings(number));
        let ready = scenario.and_then(|scenario| {
            Ok(Combination { number, stage: self.stages.of(&scenario)?, scenario })
        });
        let combination = ready.map_err(|error| self.failed(error.into(), number, 1))?;
        self.play_seeds(&combination, 1..u64::from(self.arguments.seeds) + 1)
    }

    /// The seeds are always halved at the same places, so sums are rounded alike on any number of cores.
    fn play_seeds(&self, combination: &Combination, seeds: Range<u64>) -> Played {
        let (Combination { number, scenario, stage }, count) =
            (combination, seeds.end - seeds.start);
        self.go_on(*number, seeds.start)?;
        if count > BATCH {
            let middle = seeds.start + count / 2;
            let (first, second) = rayon::join(
                || self.play_seeds(combination, seeds.start..middle),
                || self.play_seeds(combination, middle..seeds.end),
            );
            return Ok(first?.merge(second?));
        }
        let mut tally = Tally::default();
        for seed in seeds {
            let records = stage
                .play(scenario, seed, &mut |text| _ = tally.warning.get_or_insert((seed, text)));
            tally.add_run(&records.map_err(|error| self.failed(error.into(), *number, seed))?);
        }
        self.progress.inc(count);
        Ok(tally)
    }

    /// Where a run comes in the order of the output.
    fn place(&self, number: usize, seed: u64) -> u64 {
        number as u64 * u64::from(self.arguments.seeds) + seed
    }

    fn go_on(&self, number: usize, seed: u64) -> Result<(), Option<Stop>> {
        let is_wanted = self.place(number, seed) < self.first_failure.load(Ordering::Relaxed);
        if is_wanted { Ok(()) } else { Err(None) }
    }

    fn failed(&self, stop: Stop, number: usize, seed: u64) -> Stop {
        self.first_failure.fetch_min(self.place(number, seed), Ordering::Relaxed);
        Stop {
            message: format!("{}\n\n{}", stop.message, self.how_to_repeat(number, seed)),
            ..stop
        }
    }

    fn settings(&self, number: usize) -> Vec<Setting> {
        let chosen = self.variables.iter().zip(variable::choices(&self.variables, number));
        let chosen =
            chosen.map(|(it, at)| Setting { name: it.name.clone(), word: it.words[at].clone() });
        chosen.chain(self.arguments.settings.iter().cloned()).collect()
    }

    fn how_to_repeat(&self, number: usize, seed: u64) -> String {
        // Only a NUL cannot be quoted, and no shell could pass that.
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or(word.into()).into_owned();
        let mut command =
            format!("panoply run {}", quoted(&self.arguments.scenario.to_string_lossy()));
        for Setting { name, word } in self.settings(number) {
            command += &format!(" --let {}={}", quoted(&name), quoted(&word));
        }
        format!("To repeat this run:\n{}", Text::from(format!("{command} --seed {seed}")))
    }
}
