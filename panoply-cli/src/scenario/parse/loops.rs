//! The grammar of loops, comparisons and variables.

use super::Parsed;
use super::arguments::{Arguments, whole};
use crate::scenario::comparison::Comparison;
use crate::scenario::statement::Check;

impl Arguments<'_> {
    /// What follows `expect` or `until`.
    pub(super) fn check(&mut self, usage: &'static str) -> Parsed<Check> {
        let question = self.question()?;
        self.usage = usage;
        let comparison = Comparison::ALL.into_iter().find(|it| self.keyword(it.sign()));
        let comparison = comparison.ok_or_else(|| self.missing("`=`"))?;
        Ok(Check { question, comparison, value: self.word("the value")? })
    }

    /// What follows `repeat`.
    pub(super) fn rounds(&mut self) -> Parsed<u64> {
        let word = self.word("the number of rounds")?;
        let rounds = whole(&word)?.and_then(|rounds| rounds.try_into().ok());
        rounds.ok_or_else(|| format!("`{word}` is not a possible number of rounds"))
    }

    /// Reads what follows `let`, and gives later lines the variable.
    pub(super) fn variable(&mut self) -> Parsed<()> {
        self.usage = "let NAME = WORD";
        let (name, word) = self.option()?.ok_or_else(|| self.missing("`NAME =`"))?;
        if name.is_empty() || name.contains(['$', '=', ' ']) {
            return Err(format!(
                "`{name}` cannot be a variable: use a name without `$`, `=` or a space"
            ));
        }
        self.finish()?;
        self.scope.variables.set(&name, word);
        Ok(())
    }
}
