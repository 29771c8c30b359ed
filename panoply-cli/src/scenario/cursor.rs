//! The order in which steps are played, which `repeat` and `until` decide.

use super::parse::Step;
use super::session::Session;
use super::statement::Statement;
use super::{ErrorKind, Failure};

/// How many rounds an `until` may take, with those of all the loops inside it.
const MOST_ROUNDS: u32 = 100_000;

pub(super) struct Cursor<'a> {
    /// Each loop among them has its `end`.
    steps: &'a [Step],
    at: usize,
    /// The first step of each loop that is running, with the rounds that it has begun.
    loops: Vec<(usize, u64)>,
    /// The same for the outermost `until` that is running, with nested rounds too.
    watched: Option<(usize, u32)>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(steps: &'a [Step]) -> Self {
        Self { steps, at: 0, loops: Vec::new(), watched: None }
    }

    /// The next step to execute. A failure ends the scenario.
    pub(super) fn next(&mut self, session: &mut Session) -> Result<Option<&'a Step>, Failure> {
        while let Some(step) = self.steps.get(self.at) {
            let (start, rounds) = match step.statement {
                Statement::Repeat(_) | Statement::Until(_) => (self.at, 0),
                Statement::End => self.loops.pop().expect("the parser has matched each `end`"),
                _ => {
                    self.at += 1;
                    return Ok(Some(step));
                }
            };
            if self.has_another_round(start, rounds, session)? {
                self.count_round()?;
                self.loops.push((start, rounds + 1));
                self.at = start + 1;
            } else {
                self.watched.take_if(|watched| watched.0 == start);
                self.at = if rounds == 0 { self.end_of(start) } else { self.at } + 1;
            }
        }
        Ok(None)
    }

    fn has_another_round(
        &mut self,
        start: usize,
        rounds: u64,
        session: &mut Session,
    ) -> Result<bool, Failure> {
        let Step { line, text, statement } = &self.steps[start];
        let Statement::Until(check) = statement else {
            return Ok(matches!(statement, Statement::Repeat(wanted) if rounds < *wanted));
        };
        self.watched.get_or_insert((start, 0));
        let (holds, _) = session.test(check).map_err(|it| it.into_failure().at(*line, text))?;
        Ok(!holds)
    }

    fn count_round(&mut self) -> Result<(), Failure> {
        let Some((start, rounds)) = &mut self.watched else { return Ok(()) };
        if *rounds == MOST_ROUNDS {
            let Step { line, text, .. } = &self.steps[*start];
            let message = "this loop has not ended after 100,000 rounds, nested ones included";
            return Err(Failure::new(ErrorKind::Failed, message).at(*line, text));
        }
        *rounds += 1;
        Ok(())
    }

    fn end_of(&self, start: usize) -> usize {
        let mut depth = 0;
        let is_last = |step: &Step| {
            match step.statement {
                Statement::Repeat(_) | Statement::Until(_) => depth += 1,
                Statement::End => depth -= 1,
                _ => {}
            }
            depth == 0
        };
        start + self.steps[start..].iter().position(is_last).expect("each loop has its `end`")
    }
}
