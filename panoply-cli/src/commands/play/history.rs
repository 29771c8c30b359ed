//! The steps that `undo` can take back.

use std::collections::VecDeque;
use std::iter::successors;
use std::rc::Rc;

use crate::scenario::parse::Parser;
use crate::scenario::rewind::Moment;
use crate::scenario::session::Session;
use crate::scenario::statement::Statement;
use crate::scenario::{ErrorKind, Failure};

/// Most steps keep a copy of the realm.
const MOST_STEPS: usize = 200;

const LOOKS: [&str; 8] =
    ["get", "show", "explain", "why", "describe", "try-on", "preview", "expect"];

/// A line, and the way back to the moment before it.
#[derive(Clone)]
struct Step {
    line: String,
    is_in_transaction: bool,
    copy: Rc<Moment>,
    /// The spawns and item commands between that copy and this step, which an `undo` does again. A copy
    /// for each would make it quadratic to fill a world.
    replays: Option<Rc<Replay>>,
}

/// Such a line, and those before it.
struct Replay {
    line: String,
    earlier: Option<Rc<Replay>>,
    count: usize,
}

/// So many of them share one copy. It bounds the work of an `undo`.
const MOST_REPLAYS: usize = 1000;

#[derive(Default)]
pub(super) struct History {
    steps: VecDeque<Step>,
    /// The step that is being typed, which may take several lines.
    next: Option<Step>,
    /// The step of the line before, if that can be done again.
    last_replayable: Option<Step>,
    /// Whether a step was taken with a client connected.
    is_cut_off: bool,
}

impl History {
    pub(super) fn before_line(&mut self, line: &str, session: &Session, parser: &Parser) {
        if parser.is_in_content() || parser.is_in_loop() {
            return;
        }
        // These are no steps, so they need no way back.
        if line.split_whitespace().next().is_some_and(|verb| LOOKS.contains(&verb)) {
            self.next = None;
            return;
        }
        let (line, is_in_transaction) = (line.trim().into(), parser.is_in_transaction());
        let replayed =
            self.last_replayable.take().map(|Step { line, copy, replays: earlier, .. }| {
                let count = earlier.as_ref().map_or(1, |replay| replay.count + 1);
                (copy, Some(Rc::new(Replay { line, earlier, count })))
            });
        let replayed =
            replayed.filter(|it| it.1.as_ref().is_some_and(|it| it.count < MOST_REPLAYS));
        let way_back = replayed.or_else(|| Some((Rc::new(session.moment(parser)?), None)));
        self.next = way_back.map(|(copy, replays)| Step { line, is_in_transaction, copy, replays });
    }

    /// A command that changed nothing, such as a query or a refused one, is no step.
    pub(super) fn after_command(&mut self, command: &Statement, is_a_step: bool, parser: &Parser) {
        let Some(next) = self.next.take() else {
            self.is_cut_off |= is_a_step;
            return;
        };
        let is_spawn = matches!(command, Statement::Act(phrase) if phrase.spawned().is_some());
        if is_spawn || matches!(command, Statement::Item(_)) {
            self.last_replayable = Some(next.clone());
        }
        if next.is_in_transaction && !parser.is_in_transaction() {
            // From `begin` to `commit` is one step, or none if the transaction was refused.
            while self.steps.pop_back_if(|step| step.is_in_transaction).is_some() {}
            self.steps.pop_back_if(|_| !is_a_step);
        } else if is_a_step {
            self.steps.push_back(next);
            self.steps.drain(..self.steps.len().saturating_sub(MOST_STEPS));
        }
    }

    /// Gives the first line of the step that it has taken back, which may be a loop that has no `end` yet.
    pub(super) fn undo(
        &mut self,
        session: &mut Session,
        parser: &mut Parser,
    ) -> Result<String, Failure> {
        let refuse = |message: &str| Failure::new(ErrorKind::Failed, message.to_owned());
        if self.is_cut_off {
            return Err(refuse("what was done with a client connected cannot be undone"));
        }
        let step = self.next.take_if(|_| parser.is_in_loop()).or_else(|| self.steps.pop_back());
        let Step { line, copy, replays, .. } =
            step.ok_or_else(|| refuse("there is nothing to undo"))?;
        self.last_replayable = None;
        session.rewind(parser, Rc::unwrap_or_clone(copy));
        let replays =
            Vec::from_iter(successors(replays.as_deref(), |replay| replay.earlier.as_deref()));
        replays.iter().rev().for_each(|replay| session.replay(parser, &replay.line));
        Ok(line)
    }
}
