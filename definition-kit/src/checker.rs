//! Collects the problems of a compilation.

use std::collections::{BTreeSet, HashSet};

use gameplay_tags::__private::{CompileQuery, NameMap};
use gameplay_tags::{BadTag, Tag, TagQuery, TagQueryDef, TagSet};

use crate::{KeyPath, Problem, Problems, Segment, Severity, Vocabulary, nearest};

/// Finding the nearest name looks at every name, so only this many problems get one.
const MOST_SUGGESTIONS: usize = 200;

/// Follows a compilation through the definitions and notes each problem where it is, so that all
/// of them are reported at once.
#[derive(Debug)]
pub struct Checker {
    vocabulary: Vocabulary,
    path: KeyPath,
    problems: Vec<Problem>,
    missing_code: Severity,
    /// Judged at the end, when every declaration is known.
    tag_uses: Vec<(Tag, KeyPath)>,
    allowed_tags: BTreeSet<Tag>,
    tags_are_declared: bool,
    renamed_tags: NameMap<Box<str>>,
    rolls: Option<Vec<String>>,
}

impl Checker {
    /// A checker for definitions that take their ids from `vocabulary`.
    pub fn new(vocabulary: &Vocabulary) -> Self {
        Self {
            vocabulary: vocabulary.clone(),
            path: KeyPath::default(),
            problems: Vec::new(),
            missing_code: Severity::Error,
            tag_uses: Vec::new(),
            allowed_tags: BTreeSet::new(),
            tags_are_declared: false,
            renamed_tags: NameMap::new(),
            rolls: None,
        }
    }

    /// The name tables.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Makes a name of a game's code that is not registered a warning, for tools that run without
    /// the game.
    pub fn tolerate_missing_code(&mut self) {
        self.missing_code = Severity::Warning;
    }

    /// Runs `check` one key or index further in.
    pub fn at<R>(&mut self, segment: impl Into<Segment>, check: impl FnOnce(&mut Self) -> R) -> R {
        self.path.0.push(segment.into());
        let result = check(self);
        self.path.0.pop();
        result
    }

    /// Runs `check` several keys further in.
    pub fn along<R>(&mut self, keys: &[String], check: impl FnOnce(&mut Self) -> R) -> R {
        match keys {
            [] => check(self),
            [first, rest @ ..] => self.at(&**first, |checker| checker.along(rest, check)),
        }
    }

    /// Whether any error has been noted so far.
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// Runs `check` in the definition `name` of a `table`.
    pub fn within<R>(&mut self, table: &str, name: &str, check: impl FnOnce(&mut Self) -> R) -> R {
        self.at(table, |checker| checker.at(name, check))
    }

    /// Compiles each entry of the list under `key`, leaving out those that fail.
    pub fn each<'a, T, R>(
        &mut self,
        key: &str,
        list: &'a [T],
        mut check: impl FnMut(&mut Self, &'a T) -> Option<R>,
    ) -> Vec<R> {
        if list.is_empty() {
            return Vec::new();
        }
        self.at(key, |checker| {
            let (entries, mut checked) = (list.iter().enumerate(), Vec::with_capacity(list.len()));
            checked.extend(
                entries.filter_map(|(index, entry)| checker.at(index, |c| check(c, entry))),
            );
            checked
        })
    }

    /// Runs `check` on the formulas of something that has rolls of these names.
    pub fn with_rolls<R>(&mut self, names: Vec<String>, check: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.rolls.replace(names);
        let result = check(self);
        self.rolls = outer;
        result
    }

    /// The rolls that a formula can read here, if this is a place for any.
    pub fn rolls(&self) -> Option<&[String]> {
        self.rolls.as_deref()
    }

    /// Runs `check` on something that is checked again elsewhere, and forgets what it notes.
    pub fn unheard<R>(&mut self, check: impl FnOnce(&mut Self) -> R) -> R {
        let (problems, tag_uses) = (self.problems.len(), self.tag_uses.len());
        let result = check(self);
        self.problems.truncate(problems);
        self.tag_uses.truncate(tag_uses);
        result
    }

    /// Moves what has been noted so far. A definition that was made from a part of another is
    /// thereby blamed where that part is written.
    pub fn relocate(&mut self, new_path: impl Fn(&[Segment]) -> Option<KeyPath>) {
        let of_problems = self.problems.iter_mut().map(|problem| &mut problem.path);
        for path in of_problems.chain(self.tag_uses.iter_mut().map(|(_, path)| path)) {
            new_path(&path.0).into_iter().for_each(|new| *path = new);
        }
    }

    /// Notes an error here.
    pub fn error(&mut self, message: impl Into<String>) -> &mut Problem {
        self.note(Severity::Error, message.into())
    }

    /// Notes an error at a key of this place.
    pub fn error_at(&mut self, key: &str, message: impl Into<String>) -> &mut Problem {
        let problem = self.error(message);
        problem.path.0.push(key.into());
        problem
    }

    /// Notes a warning here.
    pub fn warn(&mut self, message: impl Into<String>) -> &mut Problem {
        self.note(Severity::Warning, message.into())
    }

    fn note(&mut self, severity: Severity, message: String) -> &mut Problem {
        self.problems.push_mut(Problem { severity, path: self.path.clone(), message, help: None })
    }

    /// Notes that there is no `kind` of this `name`, with the nearest of `known`.
    pub fn unknown<'a>(
        &mut self,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        self.suggest(Severity::Error, format!("there is no {kind} `{name}`"), name, known);
    }

    /// Whether there are still so few problems that advice may look at every name.
    pub fn wants_suggestions(&self) -> bool {
        self.problems.len() < MOST_SUGGESTIONS
    }

    fn suggest<'a>(
        &mut self,
        severity: Severity,
        message: String,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let nearest = self.wants_suggestions().then(|| nearest(name, known));
        self.note(severity, message).help =
            nearest.flatten().map(|nearest| format!("did you mean `{nearest}`?"));
    }

    /// The game's code that is registered under `name`.
    pub fn code<'a, T>(&mut self, kind: &str, name: &str, code: &'a NameMap<T>) -> Option<&'a T> {
        let found = code.get(name);
        if found.is_none() {
            let message = format!("the game has registered no {kind} `{name}`");
            self.suggest(self.missing_code, message, name, code.iter().map(|(name, _)| name));
        }
        found
    }

    /// A number that must be finite; 0 in place of any other.
    pub fn finite(&mut self, key: &str, value: f64) -> f64 {
        if value.is_finite() {
            return value;
        }
        self.error_at(key, format!("`{key}` is {value}, and must be a finite number"));
        0.0
    }

    /// A tag that the definitions use here.
    pub fn tag(&mut self, name: &str) -> Option<Tag> {
        self.use_tag(self.vocabulary.tags().intern(name))
    }

    fn use_tag(&mut self, tag: Result<Tag, BadTag>) -> Option<Tag> {
        let tag = self.current_tag(tag)?;
        self.tag_uses.push((tag, self.path.clone()));
        Some(tag)
    }

    /// The tag after its redirect, if it has one. A malformed tag is an error here.
    fn current_tag(&mut self, tag: Result<Tag, BadTag>) -> Option<Tag> {
        let table = self.vocabulary.tags();
        let tag = tag.and_then(|tag| {
            self.renamed_tags.get(table.name(tag)).map_or(Ok(tag), |new| table.intern(&**new))
        });
        tag.map_err(|error| _ = self.error(error.to_string())).ok()
    }

    /// From now on, definitions that name the tag `old` get `new`.
    pub fn redirect_tag(&mut self, old: &str, new: &str) {
        self.renamed_tags.insert(old, new.into());
    }

    /// The list of tags under `key`, without repeats.
    pub fn tags(&mut self, key: &str, names: &[String]) -> Vec<Tag> {
        let mut seen = HashSet::new();
        self.each(key, names, |checker, name| checker.tag(name).filter(|&tag| seen.insert(tag)))
    }

    /// The list of tags under `key`, as a set.
    pub fn tag_set(&mut self, key: &str, names: &[String]) -> TagSet {
        let tags = self.tags(key, names);
        TagSet::of(self.vocabulary.tags(), tags)
    }

    /// The query under `key`.
    pub fn query(&mut self, key: &str, query: &TagQueryDef) -> TagQuery {
        let table = self.vocabulary.tags().clone();
        query.compile_with(&table, |inner, tag| {
            let depth = self.path.0.len();
            self.path.0.push(key.into());
            self.path.0.extend(inner.iter().flat_map(|&(list, at)| [list.into(), at.into()]));
            let tag = self.use_tag(tag);
            self.path.0.truncate(depth);
            tag
        })
    }

    /// Declares a tag. Once any is declared, using one that is not is an error.
    pub fn declare_tag(&mut self, name: &str) {
        self.tags_are_declared = true;
        self.builtin_tag(name);
    }

    /// A tag that needs no declaration.
    pub fn builtin_tag(&mut self, name: &str) -> Option<Tag> {
        let tag = self.current_tag(self.vocabulary.tags().intern(name));
        self.allowed_tags.extend(tag);
        tag
    }

    /// Whether a tag has been declared so far.
    pub fn is_declared(&self, name: &str) -> bool {
        self.vocabulary.tags().get(name).is_some_and(|tag| self.allowed_tags.contains(&tag))
    }

    /// Ends the compilation, with its warnings or else with all its problems.
    pub fn finish(mut self) -> Result<Vec<Problem>, Problems> {
        if self.tags_are_declared {
            self.check_tag_uses();
        }
        if self.has_errors() { Err(Problems(self.problems)) } else { Ok(self.problems) }
    }

    fn check_tag_uses(&mut self) {
        let table = self.vocabulary.tags().clone();
        let allowed: Vec<Tag> = self.allowed_tags.iter().flat_map(|&t| table.lineage(t)).collect();
        let lookup: HashSet<Tag> = allowed.iter().copied().collect();
        for (tag, path) in std::mem::take(&mut self.tag_uses) {
            if !lookup.contains(&tag) {
                let name = table.name(tag);
                self.path = path;
                let message = format!("the tag `{name}` is not declared");
                self.suggest(
                    Severity::Error,
                    message,
                    name,
                    allowed.iter().map(|&t| table.name(t)),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn once_tags_are_declared_only_they_and_their_parents_may_be_used() {
        let mut checker = Checker::new(&Vocabulary::new());
        let query = TagQueryDef::new().none(["State", "State.Stuned"]);
        checker.within("effects", "daze", |checker| checker.query("active_if", &query));
        checker.declare_tag("State.Stunned");
        assert_eq!(
            checker.finish().unwrap_err().to_string(),
            "effects.daze.active_if.none[1]: the tag `State.Stuned` is not declared \
             (did you mean `State.Stunned`?)"
        );
    }
}
