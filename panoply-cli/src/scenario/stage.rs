//! Plays a scenario many times on content that is compiled once.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use gameplay_tags::__private::NameMap;
use panoply::Content;

use super::parse::Step;
use super::session::{Origin, Session};
use super::statement::{ContentSource, Statement};
use super::{Runner, Scenario, ScenarioError};

/// All the content of a scenario, compiled.
#[derive(Debug)]
pub(crate) struct Stage {
    runner: Runner,
    origin: Arc<Origin>,
    opening: Content,
    /// What replaces it. Content with an error is left for a run to report as it gets there.
    later: Vec<(ContentSource, Content)>,
}

/// The stages so far. There are several only if a variable is in the path of a `use`.
#[derive(Debug, Default)]
pub(crate) struct Stages(Mutex<HashMap<Vec<ContentSource>, Arc<Stage>>>);

impl Stages {
    pub(crate) fn of(&self, scenario: &Scenario) -> Result<Arc<Stage>, ScenarioError> {
        let mut stages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = Vec::from_iter(sources(scenario.steps()).cloned());
        if let Some(stage) = stages.get(&key) {
            return Ok(Arc::clone(stage));
        }
        let stage = Arc::new(Stage::compile(scenario)?);
        stages.insert(key, Arc::clone(&stage));
        Ok(stage)
    }
}

fn sources(steps: &[Step]) -> impl Iterator<Item = &ContentSource> {
    steps.iter().filter_map(|step| match &step.statement {
        Statement::Content(source) => Some(source),
        _ => None,
    })
}

impl Stage {
    fn compile(scenario: &Scenario) -> Result<Self, ScenarioError> {
        let runner = Runner::default();
        let started = runner.start(scenario);
        let (session, steps) =
            started.map_err(|it| ScenarioError::new(&scenario.path, vec![it]))?;
        let opening = session.world.realm.content().clone();
        let compile = |source: &ContentSource| {
            Some((source.clone(), session.origin.content(Some(source)).ok()?))
        };
        let later = sources(steps).filter_map(compile).collect();
        Ok(Self { runner, origin: session.origin, opening, later })
    }

    /// In the order in which the scenario has them.
    pub(crate) fn contents(&self) -> impl Iterator<Item = &Content> {
        [&self.opening].into_iter().chain(self.later.iter().map(|later| &later.1))
    }

    pub(super) fn later_content(&self, source: &ContentSource) -> Option<Content> {
        self.later.iter().find(|later| later.0 == *source).map(|later| later.1.clone())
    }

    /// Plays its scenario in a fresh realm, and gives the records. It prints nothing and writes no file.
    pub(crate) fn play(
        self: &Arc<Self>,
        scenario: &Scenario,
        seed: u64,
        warn: &mut dyn FnMut(String),
    ) -> Result<NameMap<f64>, ScenarioError> {
        let mut session = Session::new(Arc::clone(&self.origin), self.opening.clone());
        session.world.events.is_never_told = true;
        session.stage = Some(Arc::clone(self));
        session.world.start_from_seed(seed);
        let steps = match scenario.steps() {
            [Step { statement: Statement::Content(_), .. }, rest @ ..] => rest,
            all => all,
        };
        self.runner.play(&mut session, steps, &mut io::sink(), warn)?;
        Ok(session.records)
    }
}
