//! Puts a question to the server's realm or to a replica's, and checks the answer.

use definition_kit::__private::NewUnknownName;
use panoply::__private::unknown_name;
use panoply::command::{CommandError, Query};
use panoply::{ActorView, Realm, UnknownName};

use super::answer::Answer;
use super::comparison::Comparison;
use super::session::Session;
use super::statement::{Check, Question, Subject};
use super::{ErrorKind, Failure, Fault};
use crate::report;

impl Session {
    /// A scenario reads whatever is gone as absent. A name that it has never had is a mistake.
    pub(super) fn answer(&mut self, question: &Question) -> Result<Answer, Fault> {
        let client = question.client.as_deref();
        let phrase = match &question.subject {
            Subject::Time => return Ok(Answer::Number(self.world.time.as_nanos() as f64 / 1e9)),
            Subject::Events { actor, kind } => {
                let (_, events) = self.asked(client)?;
                return Ok(Answer::Whole(
                    events.count(self.world.labels.actor(actor), kind).into(),
                ));
            }
            Subject::Realm(phrase) => phrase,
        };
        let reading = self.world.read_query(phrase);
        if let Some((actor, attribute)) = reading.attribute.filter(|_| client.is_none())
            && let Some(value) = self.world.realm.attribute(actor, attribute)
        {
            return Ok(Answer::Number(value));
        }
        let (query, (realm, _)) = (&reading.query, self.asked(client)?);
        let value = query.run(realm).unwrap_or_else(|_| query.when_absent());
        // A save from elsewhere can bring things that no content here defines.
        if value == query.when_absent() {
            self.check_name(query)?;
        }
        Ok(Answer::of(value, realm, &self.world.labels))
    }

    /// Whether a check holds, and what was found.
    pub(super) fn test(&mut self, check: &Check) -> Result<(bool, Answer), Fault> {
        let (found, Check { comparison, value, .. }) = (self.answer(&check.question)?, check);
        let Some(holds) = comparison.holds(&found, value) else {
            let message = format!("`{comparison}` compares numbers, and not {found} with {value}");
            return Err(self.unmet(message, &check.question));
        };
        Ok((holds, found))
    }

    pub(super) fn expect(&mut self, check: &Check) -> Result<(), Fault> {
        let Check { question, comparison, value } = check;
        let message = match (self.test(check)?, comparison) {
            ((true, _), _) => return Ok(()),
            ((_, found), Comparison::Equal) => format!("expected {value}, found {found}"),
            ((_, found), _) => format!("expected {comparison} {value}, found {found}"),
        };
        Err(self.unmet(message, question))
    }

    /// Notes a number, and gives the line that tells of it.
    pub(super) fn record(&mut self, name: &str, question: &Question) -> Result<String, Fault> {
        let found = self.answer(question)?;
        let Some(number) = found.number() else {
            return Err(self.unmet(format!("expected a number to record, found {found}"), question));
        };
        self.records.insert(name, number);
        // A simulation prints nothing of its runs.
        Ok(if self.stage.is_some() {
            String::new()
        } else {
            report::line(format!("{name} = {found}"))
        })
    }

    fn unmet(&self, message: String, question: &Question) -> Fault {
        let failure = Failure::new(ErrorKind::Failed, message);
        Fault::Unmet(failure.with_details(self.background(question).unwrap_or_default()))
    }

    fn check_name(&self, query: &Query) -> Result<(), Fault> {
        let was_defined = self.earlier_content.iter().any(|it| unknown_name(query, it).is_none());
        match unknown_name(query, self.world.realm.content()).filter(|_| !was_defined) {
            Some(unknown) => {
                Err(Fault::Unmet(Failure::new(ErrorKind::Failed, unknown.to_string())))
            }
            None => Ok(()),
        }
    }

    /// What helps to see why the answer is not the expected one.
    fn background(&self, question: &Question) -> Result<String, Fault> {
        let Subject::Realm(phrase) = &question.subject else { return Ok(String::new()) };
        let ((query, findings), (realm, _)) =
            (phrase.query(&self.world), self.asked(question.client.as_deref())?);
        Ok(match (&query, query.run(realm)) {
            (_, Err(error @ (CommandError::UnknownName(_) | CommandError::Container(_)))) => {
                report::note(&error.to_string())
            }
            (Query::Attribute(it) | Query::Base(it), _) => {
                report::explain(realm, &self.world.labels, &findings.actor_label, &it.name, &[])
            }
            (Query::AttributeFor { name, tags, .. }, _) => {
                report::explain(realm, &self.world.labels, &findings.actor_label, name, tags)
            }
            _ => misspelling(&query, realm)
                .map(|it| report::note(&it.to_string()))
                .unwrap_or_default(),
        })
    }
}

/// Tags and counters need no definition, so a likely slip is judged by those that are there.
fn misspelling(query: &Query, realm: &Realm) -> Option<UnknownName> {
    let catalog = realm.system().catalog();
    match query {
        Query::Tag(tag) if catalog.tags().get(&tag.name).is_none() => {
            let held = realm.actor(tag.actor).into_iter().flat_map(ActorView::tags);
            Some(UnknownName::new("tag", &tag.name, held.map(|(tag, _)| catalog.tags().name(tag))))
        }
        Query::Counter { item, name } => {
            let item = realm.inventory().item(*item).filter(|item| item.counter(name).is_none())?;
            let held = item.counters().iter().map(|&(held, _)| catalog.value_names().name(held));
            Some(UnknownName::new("counter", name, held))
        }
        _ => None,
    }
}
